"""The order of a window method's work: shuffled chunks at a falling rate, and sweeps between.

A job trains one chunk of the text. A sweep applies the penalties that pass over all the words.
The back end is handed a stretch of jobs at a time. After a stretch no work is under way, so a sweep
may be applied, and the run may be saved.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from ..backends.sweeps import Sweeps
from ..backends.task import PAUSE, Backend, Job, Outcome
from ..corpus.chunks import Chunk, shuffled
from ..corpus.encoded import Corpus
from ..options import Options

_FINAL_RATE_SHARE = 1e-4  # the rate falls linearly from --lr to this share of it
_SWEEPS_PER_EPOCH = 4
_TOKENS_PER_SWEEP = 2000  # a tiny corpus gets fewer sweeps: one for about so many tokens
_SPECTRAL_SWEEPS = 28  # so many are enough for a whole run from a spectral start
_FEWEST_SPECTRAL_SWEEPS_PER_EPOCH = 2


def _sweeps_per_epoch(options: Options) -> int:
    if options.start != "spectral":
        return _SWEEPS_PER_EPOCH
    needed = math.ceil(_SPECTRAL_SWEEPS / options.epochs)
    return min(max(needed, _FEWEST_SPECTRAL_SWEEPS_PER_EPOCH), _SWEEPS_PER_EPOCH)


class Schedule:
    """Hands a back end its jobs, and applies the sweeps between them."""

    def __init__(
        self, corpus: Corpus, options: Options, backend: Backend, sweeps: Sweeps | None
    ) -> None:
        self._corpus = corpus
        self._options = options
        self._backend = backend
        self._sweeps = sweeps
        self._n_tokens = len(corpus.ids)
        self._work_sizes = backend.work_sizes
        self._jobs_per_sweep = backend.jobs_per_stretch
        if sweeps:
            # A sweep waits for all the jobs before it. So that no thread is left idle, their
            # number is made a multiple of the jobs that the back end does at a time, and the
            # chunks are shortened to match.
            n_sweeps = min(
                _sweeps_per_epoch(options), math.ceil(self._n_tokens / _TOKENS_PER_SWEEP)
            )
            tokens_per_sweep = self._n_tokens / n_sweeps
            jobs_per_thread = math.ceil(
                tokens_per_sweep / backend.work_sizes.chunk / backend.parallel_jobs
            )
            self._jobs_per_sweep = jobs_per_thread * backend.parallel_jobs
            tokens_per_job = math.ceil(tokens_per_sweep / self._jobs_per_sweep)
            self._work_sizes = replace(backend.work_sizes, chunk=tokens_per_job)

    def compile(self) -> None:
        """Train on an empty job, so that kernels compile before the progress bar's clock starts."""
        no_text = Chunk(pieces=np.zeros((0, 4), np.int64), tokens_before=0, tokens=0)
        job = Job(no_text, first_rate=0.0, last_rate=0.0, window_seed=0, negative_seed=0)
        list(self._backend.train([job]))

    def train_epoch(self, epoch: int, tokens_done: int) -> Iterator[Outcome]:
        """Train an epoch, less the jobs and sweeps of its first `tokens_done` tokens.

        A resumed run still walks through the jobs that it skips, so that its sweeps come at the
        same points, and with the same strength, as in a run that never stopped.

        This yields each job's outcome, and PAUSE after each stretch that trained something.
        """
        all_jobs = self._jobs(epoch)
        jobs_until_sweep = self._jobs_per_sweep
        rate_sum = 0.0  # the rate, summed over the tokens since the last sweep
        while True:
            stretch_size = min(self._backend.jobs_per_stretch, jobs_until_sweep)
            jobs = list(islice(all_jobs, stretch_size))
            if not jobs:
                return
            jobs_to_train = [job for job in jobs if job.chunk.tokens_before >= tokens_done]
            yield from self._backend.train(jobs_to_train)
            self._corpus.release()  # if the corpus is on disk, free the memory of what was read

            rate_sum += sum((job.first_rate + job.last_rate) / 2 * job.chunk.tokens for job in jobs)
            jobs_until_sweep -= len(jobs)
            last_chunk = jobs[-1].chunk
            tokens_left = self._n_tokens - last_chunk.tokens_before - last_chunk.tokens
            if jobs_until_sweep == 0 and self._is_short_remainder(tokens_left):
                jobs_until_sweep = self._jobs_per_sweep  # put the sweep off to the epoch's end
            if jobs_until_sweep == 0 or tokens_left == 0:
                if jobs_to_train and self._sweeps:
                    self._sweeps.apply(time=rate_sum / self._n_tokens)
                jobs_until_sweep = self._jobs_per_sweep
                rate_sum = 0.0
            if jobs_to_train:
                yield PAUSE

    def _is_short_remainder(self, tokens_left: int) -> bool:
        """Whether the rest of an epoch is too short to be worth a sweep of its own."""
        tokens_per_sweep = self._jobs_per_sweep * self._work_sizes.chunk
        return 0 < tokens_left < tokens_per_sweep / 2

    def _jobs(self, epoch: int) -> Iterator[Job]:
        """The epoch's chunks in a random order, each with its rates and seeds."""
        random = np.random.default_rng([self._options.seed, 1 + epoch])
        window_seed, negative_seed = random.integers(2**63, size=2).tolist()
        turn = 0
        if self._options.start == "spectral":  # so few epochs need their draws spread evenly
            window_seed = int(np.random.default_rng(self._options.seed).integers(2**63))
            turn = epoch
        for chunk in shuffled(self._corpus, self._work_sizes, random):
            yield Job(
                chunk,
                first_rate=self._rate(epoch, chunk.tokens_before),
                last_rate=self._rate(epoch, chunk.tokens_before + chunk.tokens),
                window_seed=window_seed,
                negative_seed=negative_seed ^ chunk.tokens_before,
                turn=turn,
            )

    def _rate(self, epoch: int, tokens_done: int) -> float:
        """The learning rate after so many tokens of this epoch."""
        share_of_run = (epoch + tokens_done / self._n_tokens) / self._options.epochs
        return self._options.lr * (1 - (1 - _FINAL_RATE_SHARE) * share_of_run)
