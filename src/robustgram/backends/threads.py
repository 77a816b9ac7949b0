"""Train on the processor's threads, which update shared matrices without locks."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bytes, Floats, Ids, Longs
from ..corpus.chunks import Grain
from ..corpus.huffman import Tree
from ..kernels import sweeps
from ..kernels.lanes import LANES
from ..kernels.sampling import draw_targets, draw_windows
from ..kernels.tile import SCRATCH
from ..kernels.windows import trainer
from ..parallel import Team
from . import softmax
from .hot_nodes import HotNodes
from .task import Job, Noise, Outcome, Parameters, Task, aligned_zeros

REUSE = 8  # windows that one draw of negatives serves
_SWEPT_ROWS = 256  # the fewest that are worth handing to a thread


def lay_windows(task: Task, job: Job) -> tuple[Ids, Ids]:
    pieces = job.chunk.pieces
    beyond = np.minimum(pieces[:, 1::2] - pieces[:, ::2], task.window).sum()
    words = np.zeros(job.chunk.tokens + beyond + 2, np.int32)
    windows = np.empty((job.chunk.tokens + 1, 3), np.int32)
    count = draw_windows(task.ids, pieces, task.keep, task.window, job.window_seed, words, windows)
    return words, windows[:count]


def choose_targets(
    against: Noise | Tree, seed: int, words: Ids, windows: Ids
) -> tuple[Longs, Ids, Floats, Floats]:
    """Each window's span in the other three arrays, then the targets, labels and weights."""
    if isinstance(against, Tree):
        return against.spans[words[windows[:, 1]]], against.nodes, against.turns, against.weights
    shape = len(windows) + LANES, (against.negative + 2) // 2 * 2  # tiles take targets in pairs
    spans, targets = np.empty((len(windows), 3), np.int64), np.empty(shape, np.int32)
    labels, weights = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    labels[:, 0] = 1
    draw_targets(
        words, windows, against.table, against.negative, REUSE, seed, spans, targets, weights
    )
    return spans, targets.ravel(), labels.ravel(), weights.ravel()


def _train(parameters: Parameters, stop: Bytes, task: Task, job: Job) -> Outcome:
    words, windows = lay_windows(task, job)
    if task.against is None:
        rate = (job.first_rate + job.last_rate) / 2
        return Outcome(job.chunk.tokens, *softmax.step(parameters, task, words, windows, rate))
    inputs = parameters.inputs
    loss, predictions = trainer(task.euclidean)(
        inputs.flat,
        parameters.outputs.flat,
        parameters.biases,
        inputs.stride,
        inputs.width,
        words,
        windows,
        *choose_targets(task.against, job.negative_seed, words, windows),
        task.average,
        task.shares,
        task.node_shares,
        task.shrink,
        task.tie,
        job.first_rate,
        job.last_rate,
        aligned_zeros(2 * inputs.stride + SCRATCH),
        stop,
    )
    return Outcome(job.chunk.tokens, loss, predictions)


class Threads:
    def __init__(self, parameters: Parameters, task: Task, grain: Grain, team: Team) -> None:
        """Output rows past the vocabulary are taken for copies of a tree's top nodes."""
        self.grain, self._team, self._task = grain, team, task
        self.width, self.matrices = team.size, (parameters.inputs.flat, parameters.outputs.flat)
        self._train = partial(_train, parameters, team.stop)
        spare = len(parameters.outputs.rows) - len(parameters.inputs.rows)
        self._nodes = HotNodes(parameters.outputs, task, spare // team.size) if spare else None

    def _do(self, job: Job) -> Outcome:
        with self._nodes.borrowed() if self._nodes else nullcontext(self._task) as task:
            return self._train(task, job)

    def train(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        return self._team.map(self._do, jobs)

    def place(self, array: NDArray[Any], changes: bool = False) -> Any:
        return array

    def launch(self, kernel: str, rows: int, *arguments: Any) -> None:
        run, size = getattr(sweeps, kernel), max(_SWEPT_ROWS, rows // (8 * self.width))
        starts = range(0, rows, size)
        list(self._team.map(lambda first: run(first, min(first + size, rows), *arguments), starts))

    def fetch(self) -> None:
        """The threads work on the arrays themselves."""
