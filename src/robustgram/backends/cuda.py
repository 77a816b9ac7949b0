"""Train on a GPU. The matrices stay there, and the corpus comes a shard at a time.

Each epoch shuffles the shards, and the lines within each. Stale changes to the same row add up and
overshoot, so TURNS limits the warps in flight, and a word that over CROWD would change at once has
its steps and penalties scaled down to match. On an H100 more warps are no faster, and a lower CROWD
lowers CBOW's score.
"""

from collections.abc import Iterable, Iterator
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..corpus.chunks import Grain
from ..corpus.encoded import Corpus
from ..kernels.sampling import CERTAIN, alias_shares
from ..runtime.arrays import Floats, Longs
from ..runtime.spool import blocks
from . import gpu
from .task import Job, Noise, Outcome, Parameters, Task

WARP = 32
PIECE = 128  # tokens: short, so that the warps finish a launch together
SHARD = 2**26  # tokens
MARGIN = 2**16  # tokens on each side of a shard, for windows that reach across its ends
LAUNCH = 2**34  # tokens × window × targets × columns in a launch, which Ctrl-C waits for
WARPS_PER_PROCESSOR = 8
TURNS = 4000  # the fewest tokens for each warp in a run, since learning needs steps in sequence
CROWD = 16.0  # the most warps that may change a word at once at the full rate


def paces(corpus: Corpus, task: Task, noise: Noise, warps: int) -> Floats:
    """The share of each step that a word takes.

    Warps that hold the same row all compute their changes from the same old values, so for the
    most frequent words the sum would overshoot. Scaling all of a word's steps, those of its
    penalties too, leaves the optimum where it is.
    """
    kept = corpus.counts * (task.keep / CERTAIN)
    as_input = kept / kept.sum()
    as_output = (as_input + noise.negative * alias_shares(noise.table)) / (1 + noise.negative)
    others = (warps - 1) * np.maximum(as_input, as_output)
    shares: Floats = (1 / np.maximum(others / CROWD, 1)).astype(np.float32)
    return shares


class Cuda:
    width, stretch = 1, 16

    def __init__(self, parameters: Parameters, task: Task, corpus: Corpus, epochs: int) -> None:
        assert isinstance(task.against, Noise)
        self._cupy, self._task, noise = gpu.cupy(), task, task.against
        self._kernels: dict[str, Any] = {}
        self._changing: list[tuple[NDArray[Any], Any]] = []
        self._held = range(0)
        inputs, outputs, tokens = parameters.inputs, parameters.outputs, len(task.ids)
        self._macros = {"STRIDE": inputs.stride, "WIDTH": inputs.width, "AVERAGE": +task.average}
        reach = min(task.window, max(int(np.diff(ends).max()) for ends in blocks(corpus.lines, 1)))
        room = 2 * (PIECE + reach + WARP)

        with gpu.explained():
            most = self._cupy.cuda.Device().attributes["MultiProcessorCount"] * WARPS_PER_PROCESSOR
            self._warps = max(1, min(most, tokens * epochs // TURNS, SHARD // room))
            self._ids = self._cupy.empty(min(tokens, SHARD + PIECE + 2 * MARGIN), np.int32)
            rooms = self._cupy.empty(self._warps * room, np.int32)
        effort = max(reach, 5) * max(noise.negative + 1, 6) * max(inputs.width, 4 * WARP)
        self.grain = Grain(PIECE, max(LAUNCH // effort, PIECE * self._warps), SHARD, mixed=1)
        self.matrices = self.place(inputs.flat, True), self.place(outputs.flat, True)
        self._constants = (
            *self.matrices,
            *map(self.place, (paces(corpus, task, noise, self._warps), task.shares)),
            *map(np.float32, (task.shrink, task.tie)),
            *(self.place(noise.table), np.int32(len(noise.table)), np.int32(noise.negative)),
            *(self.place(task.keep), np.int32(task.window)),
            *(rooms, np.int64(room), np.int32(PIECE + reach)),
        )

    def place(self, array: NDArray[Any], changes: bool = False) -> Any:
        with gpu.explained():
            placed = self._cupy.asarray(array)
        if changes:
            self._changing.append((array, placed))
        return placed

    def launch(self, kernel: str, rows: int, *arguments: Any) -> None:
        with gpu.explained():
            if kernel not in self._kernels:
                file = "windows.cu" if kernel == "train_windows" else "sweeps.cu"
                source = files("robustgram.kernels").joinpath(file).read_text("utf-8")
                macros = [f"-D{name}={value}" for name, value in self._macros.items()]
                options = "--std=c++17", *(macros if file == "windows.cu" else ())
                self._kernels[kernel] = self._cupy.RawKernel(source, kernel, options=options)
            self._kernels[kernel]((rows,), (WARP,), arguments)

    def _hold(self, pieces: Longs) -> None:
        """Have the pieces' shard on the device."""
        if len(pieces):
            first = int(pieces[0, 1]) // SHARD * SHARD
            stop = min(first + SHARD + PIECE + MARGIN, len(self._task.ids))
            if (wanted := range(max(first - MARGIN, 0), stop)) != self._held:
                self._ids[: len(wanted)].set(self._task.ids[wanted.start : wanted.stop])
                self._held = wanted

    def _start(self, job: Job) -> Any:
        pieces, totals = job.chunk.pieces, self._cupy.zeros(3, np.float64)
        self._hold(pieces)
        arguments = (
            *self._constants,
            *(self._ids, np.int64(self._held.start), np.int64(self._held.stop)),
            *(self._cupy.asarray(pieces), np.int32(len(pieces))),
            *map(np.float32, (job.first_rate, job.last_rate)),
            *map(np.uint64, (job.window_seed, job.negative_seed)),
        )
        self.launch("train_windows", self._warps, *arguments, totals)
        return totals

    def train(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        waiting = iter(jobs)
        job = next(waiting, None)
        while job:
            with gpu.explained():
                totals = self._start(job)
                tokens, job = job.chunk.tokens, next(waiting, None)  # made while the GPU works
                loss, predictions, _ = totals.get()
            yield Outcome(tokens, float(loss), int(predictions))

    def fetch(self) -> None:
        with gpu.explained():
            for array, placed in self._changing:
                placed.get(out=array)
