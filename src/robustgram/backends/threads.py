"""Train on the processor's threads, which update shared matrices without locks."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..corpus.chunks import Grain
from ..corpus.huffman import Tree
from ..kernels import sweeps
from ..kernels.lanes import LANES
from ..kernels.sampling import draw_windows, target_drawer
from ..kernels.steps import Batch, Penalty, Weights, room_needed
from ..kernels.tile import GROUP, TARGETS
from ..kernels.windows import DISTANCES, GROUPED_PRODUCTS, PRODUCTS, trainer
from ..runtime.arrays import Bytes, Floats, Ids, Longs
from ..runtime.parallel import Team
from . import softmax
from .hot_nodes import HotNodes
from .task import Job, Outcome, Parameters, Task, aligned_zeros

REUSE = 8  # windows, or groups of them, that one draw of negatives serves
GROUP_RATE = 0.03  # the highest for a group, whose step sums its windows' and so overshoots sooner
_SWEPT_ROWS = 256  # the fewest that are worth handing to a thread


def lay_windows(task: Task, job: Job) -> tuple[Ids, Ids]:
    pieces = job.chunk.pieces
    ends = pieces.ravel()  # a line's start and the piece's, then the two stops
    beyond = np.minimum(ends[1::2] - ends[::2], task.window).sum()
    words = np.zeros(job.chunk.tokens + beyond + 1 + GROUP, np.int32)
    words[-GROUP:] = range(GROUP)
    windows = np.empty((job.chunk.tokens + 1, 3), np.int32)
    count = draw_windows(
        task.ids, pieces, task.short_keep, task.window, task.group, job.window_seed, words, windows
    )
    return words, windows[:count]


def choose_targets(
    task: Task, seed: int, words: Ids, windows: Ids
) -> tuple[Longs, Ids, Floats, Floats]:
    """Each group's span in the other three arrays, then the targets, labels and weights."""
    against, group = task.against, task.group
    if isinstance(against, Tree):
        return against.spans[words[windows[:, 1]]], against.nodes, against.turns, against.weights
    assert against
    groups, used = -(-len(windows) // group), group + against.negative
    shape = groups + LANES, used + -used % TARGETS[group][0]
    usual = np.eye(group, shape[1], dtype=np.float32)
    labels = np.repeat(usual.sum(axis=0, keepdims=True), shape[0], axis=0)
    usual[:, group:used] = 1
    weights = np.repeat(usual[:, None], shape[0], axis=1)
    spans, targets = np.empty((groups, 3), np.int64), np.empty(shape, np.int32)
    draw = target_drawer(group, REUSE)
    draw(words, windows, against.table, against.negative, seed, spans, targets, weights)
    return spans, targets.ravel(), labels.ravel(), weights.ravel()


def _train(parameters: Parameters, stop: Bytes, task: Task, job: Job) -> Outcome:
    task = task if job.first_rate <= GROUP_RATE else task.ungrouped
    words, windows = lay_windows(task, job)
    if task.against is None:
        rate = (job.first_rate + job.last_rate) / 2
        return Outcome(job.chunk.tokens, *softmax.step(parameters, task, words, windows, rate))
    inputs, outputs = parameters.inputs, parameters.outputs
    loss = DISTANCES if task.euclidean else PRODUCTS if task.group == 1 else GROUPED_PRODUCTS
    total, predictions = trainer(loss)(
        Weights(inputs.flat, outputs.flat, parameters.biases, inputs.stride, inputs.width),
        Batch(words, windows, *choose_targets(task, job.negative_seed, words, windows)),
        Penalty(task.shrink, task.tie, task.shares, task.node_shares),
        task.average,
        job.first_rate,
        job.last_rate,
        aligned_zeros(room_needed(inputs.stride)),
        stop,
    )
    return Outcome(job.chunk.tokens, total, predictions)


class Threads:
    def __init__(self, parameters: Parameters, task: Task, grain: Grain, team: Team) -> None:
        """Output rows past the vocabulary are taken for copies of a tree's top nodes."""
        self.grain, self._team, self._task = grain, team, task
        self.width, self.matrices = team.size, (parameters.inputs.flat, parameters.outputs.flat)
        self.stretch = 64 * team.size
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
        run, size = getattr(sweeps, kernel), max(_SWEPT_ROWS, rows // (8 * self._team.size))
        starts = range(0, rows, size)
        list(self._team.map(lambda first: run(first, min(first + size, rows), *arguments), starts))

    def fetch(self) -> None:
        """The threads work on the arrays themselves."""
