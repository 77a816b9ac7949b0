"""Turn a job into windows and their targets, and train on those."""

import numpy as np

from ..corpus.huffman import Tree
from ..kernels.lanes import LANES
from ..kernels.sampling import draw_windows, lay_paths, target_drawer
from ..kernels.steps import Batch, Penalty, Weights, room_needed
from ..kernels.tile import GROUP, TARGETS
from ..kernels.windows import Loss, trainer
from ..runtime.arrays import Bytes, Floats, Ids, Longs
from .task import Job, Outcome, Task, aligned_zeros

REUSE = 8  # windows, or groups of them, that one draw of negatives serves
GROUP_RATE = 0.03  # the highest for a group, whose step sums its windows' and so overshoots sooner


def lay_windows(task: Task, job: Job) -> tuple[Ids, Ids]:
    pieces = job.chunk.pieces
    ends = pieces.ravel()  # a line's start and the piece's, then the two stops
    beyond = np.minimum(ends[1::2] - ends[::2], task.window).sum()
    words = np.zeros(job.chunk.tokens + beyond + 1 + GROUP, np.int32)
    windows = np.empty((job.chunk.tokens + 1, 3), np.int32)
    count = draw_windows(
        task.ids, pieces, task.short_keep, task.window, task.group, job.window_seed, words, windows
    )
    words = words[: count + beyond + 1 + GROUP]
    words[-GROUP:] = range(GROUP)
    return words, windows[:count]


def choose_targets(
    task: Task, seed: int, words: Ids, windows: Ids
) -> tuple[Longs, Ids, Floats, Floats]:
    """Each group's span in the other three arrays, then the targets, labels and weights.

    Labels and weights are read eight at a time, so they end in zeros.
    """
    against, group = task.against, task.group
    spans = np.empty((-(-len(windows) // group), 2), np.int64)
    if isinstance(against, Tree):
        size = len(spans) * against.longest + LANES
        laid = spans, np.empty(size, np.int32), np.empty(size, "f"), np.empty(size, "f")
        paths = against.spans, against.nodes, against.turns, against.weights
        size = lay_paths(words, windows, paths, laid)
        laid[2][size : size + LANES] = laid[3][size : size + LANES] = 0
        return spans, laid[1][:size], laid[2], laid[3]
    assert against
    used = group + against.negative
    targets = np.empty((len(spans), each := used + -used % TARGETS[group][0]), np.int32)
    numbers = np.empty((1 + group, len(spans) + LANES, each), np.float32)
    numbers[:, len(spans) :] = 0
    drawn = spans, targets, numbers[0], numbers[1:]
    target_drawer(group, REUSE)(words, windows, against.table, against.negative, seed, *drawn)
    return spans, targets.ravel(), numbers[0].ravel(), numbers[1:].ravel()


def batch_of(task: Task, job: Job) -> tuple[Batch, Loss]:
    task = task if job.first_rate <= GROUP_RATE else task.ungrouped
    words, windows = lay_windows(task, job)
    batch = Batch(words, windows, *choose_targets(task, job.negative_seed, words, windows))
    return batch, Loss(task.euclidean, task.group)


def train_batch(
    model: Weights, laid: tuple[Batch, Loss], penalty: Penalty, task: Task, job: Job, stop: Bytes
) -> Outcome:
    (batch, loss), room = laid, aligned_zeros(room_needed(model.stride))
    rates = job.first_rate, job.last_rate
    done = trainer(loss)(model, batch, penalty, task.average, *rates, room, stop)
    return Outcome(job.chunk.tokens, *done)
