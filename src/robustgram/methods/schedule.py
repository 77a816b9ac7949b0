"""The order of a window method's work: shuffled chunks at a falling rate, and sweeps between."""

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

_FINAL_RATE = 1e-4  # as a share of the first
_SWEEPS = 4  # in an epoch, but with
_SWEEP_TOKENS = 2000  # at least so many tokens between two


class Schedule:
    def __init__(
        self, corpus: Corpus, options: Options, backend: Backend, sweeps: Sweeps | None
    ) -> None:
        self._options, self._backend, self._sweeps = options, backend, sweeps
        self._tokens, self._grain = len(corpus.ids), backend.grain
        self._corpus, self._batch = corpus, backend.stretch
        if sweeps:  # it waits for the jobs before it, so they are made to finish together
            between = self._tokens / min(_SWEEPS, math.ceil(self._tokens / _SWEEP_TOKENS))
            self._batch = math.ceil(between / backend.grain.chunk / backend.width) * backend.width
            self._grain = replace(backend.grain, chunk=math.ceil(between / self._batch))

    def compile(self) -> None:
        """Train on an empty job, so that kernels compile before the progress bar's clock starts."""
        list(self._backend.train([Job(Chunk(np.zeros((0, 4), np.int64), 0, 0), 0.0, 0.0, 0, 0)]))

    def _jobs(self, epoch: int) -> Iterator[Job]:
        def rate(done: int) -> float:
            share = (epoch + done / self._tokens) / self._options.epochs
            return self._options.lr * (1 - (1 - _FINAL_RATE) * share)

        random = np.random.default_rng([self._options.seed, 1 + epoch])
        window_seed, negative_seed = random.integers(2**63, size=2).tolist()
        for chunk in shuffled(self._corpus, self._grain, random):
            rates = rate(chunk.before), rate(chunk.before + chunk.tokens)
            yield Job(chunk, *rates, window_seed, negative_seed ^ chunk.before)

    def epoch(self, number: int, done: int) -> Iterator[Outcome]:
        """Train an epoch, less the jobs and sweeps of its first `done` tokens."""
        jobs, left, time = self._jobs(number), self._batch, 0.0
        while stretch := list(islice(jobs, min(self._backend.stretch, left))):
            fresh = [job for job in stretch if job.chunk.before >= done]
            yield from self._backend.train(fresh)
            self._corpus.release()
            time += sum((job.first_rate + job.last_rate) / 2 * job.chunk.tokens for job in stretch)
            left, last = left - len(stretch), stretch[-1].chunk
            rest = self._tokens - last.before - last.tokens
            if not left and 0 < rest < self._batch * self._grain.chunk / 2:
                left = self._batch  # a remainder is not worth a sweep of its own
            if not (left and rest):
                if fresh and self._sweeps:
                    self._sweeps.apply(time / self._tokens)
                left, time = self._batch, 0.0
            if fresh:
                yield PAUSE
