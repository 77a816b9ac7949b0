"""Train on a GPU. The matrices stay there, and the corpus comes a shard at a time.

A shard is a long stretch of the corpus. Each epoch shuffles the shards, and the lines within each.
A warp is 32 of the GPU's threads that work as one, and it trains one piece of a line at a time. A
launch is one call of the GPU's kernel, in which many warps work through the pieces of a job.

Warps that change the same row at once do not see each other's changes, so their sum can overshoot.
Two limits guard against that. FEWEST_WARP_TOKENS limits the number of warps. And a word that more
than CROWD warps would change at once has its steps and penalties scaled down to match. On an H100
more warps are no faster, and a lower CROWD lowers CBOW's score.
"""

from collections.abc import Iterable, Iterator
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..corpus.chunks import WorkSizes
from ..corpus.encoded import Corpus
from ..kernels.sampling import CERTAIN, alias_shares
from ..runtime.arrays import Floats, Longs
from ..runtime.spool import blocks
from . import gpu
from .task import Job, Noise, Outcome, Parameters, Task

WARP = 32  # threads
PIECE = 128  # tokens: short, so that the warps finish a launch together
SHARD = 2**26  # tokens
MARGIN = 2**16  # tokens on each side of a shard, for windows that reach across its ends
LAUNCH = 2**34  # tokens × window × targets × columns in a launch, which Ctrl-C waits for
WARPS_PER_PROCESSOR = 8
FEWEST_WARP_TOKENS = 4000  # for each warp in a run, since learning needs steps in sequence
CROWD = 16.0  # the most warps that may change a word at once at the full rate

# The least that the kernel in windows.cu works on at a time, which is one tile. A smaller window,
# fewer negatives or a shorter row take as long.
_TILE_PREDICTORS = 5
_TILE_TARGETS = 6
_TILE_COLUMNS = 4 * WARP


def paces(corpus: Corpus, task: Task, noise: Noise, n_warps: int) -> Floats:
    """The share (n_words,) of each step that a word takes, which is 1 for most words.

    Warps that hold the same row all compute their changes from the same old values, so for the
    most frequent words the sum would overshoot. Scaling all of a word's steps, those of its
    penalties too, leaves the optimum where it is.
    """
    kept_counts = corpus.counts * (task.keep_chances / CERTAIN)
    # The chance that an input row in use is this word's, and that an output row in use is.
    as_input = kept_counts / kept_counts.sum()
    as_output = (as_input + noise.negative * alias_shares(noise.table)) / (1 + noise.negative)
    competing_warps = (n_warps - 1) * np.maximum(as_input, as_output)
    shares: Floats = (1 / np.maximum(competing_warps / CROWD, 1)).astype(np.float32)
    return shares if task.paces is None else shares * task.paces


def _longest_line(corpus: Corpus) -> int:
    return max(int(np.diff(starts).max()) for starts in blocks(corpus.lines, overlap=1))


def _launch_tokens(reach: int, noise: Noise, width: int) -> int:
    """The number of tokens whose work amounts to one LAUNCH."""
    n_predictors = max(reach, _TILE_PREDICTORS)
    n_targets = max(noise.negative + 1, _TILE_TARGETS)
    n_columns = max(width, _TILE_COLUMNS)
    return LAUNCH // (n_predictors * n_targets * n_columns)


class Cuda:
    """The `Backend` that does each job as one launch of `train_windows` in windows.cu."""

    parallel_jobs = 1
    jobs_per_stretch = 16

    def __init__(self, parameters: Parameters, task: Task, corpus: Corpus, epochs: int) -> None:
        noise = task.against
        assert isinstance(noise, Noise)
        inputs = parameters.inputs
        self._cupy = gpu.cupy()
        self._task = task
        self._macros = {
            "STRIDE": inputs.stride,
            "WIDTH": inputs.width,
            "AVERAGE": int(task.average),
        }
        self._kernels: dict[str, Any] = {}
        self._fetched_back: list[tuple[NDArray[Any], Any]] = []  # pairs of host and device arrays
        self._shard_offsets = range(0)  # of the tokens that are on the device

        n_tokens = len(task.ids)
        reach = min(task.window, _longest_line(corpus))
        scratch_per_warp = 2 * (PIECE + reach + WARP)
        with gpu.explaining_errors():
            n_processors = self._cupy.cuda.Device().attributes["MultiProcessorCount"]
            most_warps = min(
                n_processors * WARPS_PER_PROCESSOR,
                n_tokens * epochs // FEWEST_WARP_TOKENS,
                SHARD // scratch_per_warp,  # so that the scratch is no larger than a shard
            )
            self._n_warps = max(1, most_warps)
            self._shard = self._cupy.empty(min(n_tokens, SHARD + PIECE + 2 * MARGIN), np.int32)
            scratch = self._cupy.empty(self._n_warps * scratch_per_warp, np.int32)

        chunk_tokens = max(_launch_tokens(reach, noise, inputs.width), PIECE * self._n_warps)
        self.work_sizes = WorkSizes(PIECE, chunk_tokens, SHARD, mixed=1)
        self.matrices = (
            self.to_device(inputs.flat, fetch_back=True),
            self.to_device(parameters.outputs.flat, fetch_back=True),
        )
        # The first arguments of `train_windows`, which are the same for every job.
        self._run_arguments = (
            *self.matrices,
            self.to_device(paces(corpus, task, noise, self._n_warps)),
            self.to_device(task.penalty_shares),
            np.float32(task.shrink),
            np.float32(task.tie),
            self.to_device(noise.table),
            np.int32(len(noise.table)),
            np.int32(noise.negative),
            self.to_device(task.keep_chances),
            np.int32(task.window),
            scratch,
            np.int64(scratch_per_warp),
            np.int32(PIECE + reach),  # where a piece's first word goes in a warp's scratch
        )

    def to_device(self, array: NDArray[Any], fetch_back: bool = False) -> Any:
        with gpu.explaining_errors():
            on_device = self._cupy.asarray(array)
        if fetch_back:
            self._fetched_back.append((array, on_device))
        return on_device

    def _compile(self, kernel: str) -> Any:
        """The CUDA kernel of this name. Only `train_windows` is compiled for the rows' sizes."""
        options = ["--std=c++17"]
        if kernel == "train_windows":
            file_name = "windows.cu"
            options += [f"-D{name}={value}" for name, value in self._macros.items()]
        else:
            file_name = "sweeps.cu"
        source = files("robustgram.kernels").joinpath(file_name).read_text("utf-8")
        return self._cupy.RawKernel(source, kernel, options=tuple(options))

    def launch(self, kernel: str, n_rows: int, *arguments: Any) -> None:
        """Start a kernel on `n_rows` blocks, each of one warp."""
        with gpu.explaining_errors():
            if kernel not in self._kernels:
                self._kernels[kernel] = self._compile(kernel)
            self._kernels[kernel]((n_rows,), (WARP,), arguments)

    def _load_shard(self, pieces: Longs) -> None:
        """Put the shard that has the `pieces` (n_pieces, 4) on the device, unless it is there."""
        if not len(pieces):
            return
        first_token = int(pieces[0, 1])
        shard_start = first_token // SHARD * SHARD
        start = max(shard_start - MARGIN, 0)
        stop = min(shard_start + SHARD + PIECE + MARGIN, len(self._task.ids))
        offsets = range(start, stop)
        if offsets != self._shard_offsets:
            self._shard[: len(offsets)].set(self._task.ids[start:stop])
            self._shard_offsets = offsets

    def _start(self, job: Job) -> Any:
        """Start a job without waiting for it.

        Returns the device's array (3,) that gets the loss, the number of predictions, and a counter
        from which the warps take the number of their next piece.
        """
        pieces = job.chunk.pieces
        totals = self._cupy.zeros(3, np.float64)
        self._load_shard(pieces)
        job_arguments = (
            self._shard,
            np.int64(self._shard_offsets.start),
            np.int64(self._shard_offsets.stop),
            self._cupy.asarray(pieces),
            np.int32(len(pieces)),
            np.float32(job.first_rate),
            np.float32(job.last_rate),
            np.uint64(job.window_seed),
            np.uint64(job.turn),
            np.uint64(job.negative_seed),
        )
        self.launch("train_windows", self._n_warps, *self._run_arguments, *job_arguments, totals)
        return totals

    def train(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        """Do the jobs one after another. Each next job is made while the GPU works."""
        remaining = iter(jobs)
        job = next(remaining, None)
        while job is not None:
            with gpu.explaining_errors():
                totals = self._start(job)
                next_job = next(remaining, None)
                loss, n_predictions, _ = totals.get()
            yield Outcome(job.chunk.tokens, float(loss), int(n_predictions))
            job = next_job

    def fetch(self) -> None:
        with gpu.explaining_errors():
            for array, on_device in self._fetched_back:
                on_device.get(out=array)
