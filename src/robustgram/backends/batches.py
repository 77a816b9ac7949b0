"""Turn a job, which is a chunk of text, into a batch of windows and their targets, and train on it.

A window's targets are what its context is scored against: its centre word and some random words
(negatives), or else the nodes on the centre word's path through a tree. A group is `task.group`
neighbouring windows, which share their negatives and are trained in one step.
"""

import math

import numpy as np

from ..corpus.huffman import Tree
from ..kernels.lanes import LANES
from ..kernels.sampling import Targets, copy_paths, draw_windows, target_drawer
from ..kernels.steps import Batch, FlatParameters, Penalty, scratch_size
from ..kernels.tile import GROUP, TARGET_COUNTS
from ..kernels.windows import Loss, trainer
from ..runtime.arrays import Bytes, Ids
from .task import Job, Noise, Outcome, Task, aligned_zeros, round_up

REUSE = 8  # windows, or groups of them, that one draw of negatives serves
PACED_REUSE = 4  # likewise for lone windows with paces, where it makes two seeds agree more
# The highest learning rate at which windows are grouped. A group's step is the sum of its windows'
# steps, and so overshoots sooner. Where words have paces, those hold back the frequent words, which
# are the ones that would overshoot.
GROUP_RATE = 0.03


def lay_windows(task: Task, job: Job) -> tuple[Ids, Ids]:
    """Subsample the job's text, and return its `words` and `windows` as a `Batch` has them.

    `words` has the word ids of the tokens that stay. A row of `windows` (n_windows, 3) is a start,
    a centre and a stop in `words`.
    """
    pieces = job.chunk.pieces
    # A piece is the offsets (line start, start, stop, line stop). Taken in pairs, they give the
    # number of its line's tokens before the piece, and the number after it.
    bounds = pieces.ravel()
    rest_of_line = bounds[1::2] - bounds[::2]
    n_context = np.minimum(rest_of_line, task.window).sum()
    n_extra = n_context + 1 + GROUP  # the kernel may write one more word than it keeps

    words = np.zeros(job.chunk.tokens + n_extra, np.int32)
    windows = np.empty((job.chunk.tokens + 1, 3), np.int32)
    n_windows = draw_windows(
        task.ids,
        pieces,
        task.short_keep_chances,
        task.window,
        task.group,
        job.window_seed,
        job.turn,
        words,
        windows,
    )
    words = words[: n_windows + n_extra]
    words[-GROUP:] = range(GROUP)  # CBOW's kernel looks up its rows of means by these ids
    return words, windows[:n_windows]


def _tree_targets(tree: Tree, n_groups: int, words: Ids, windows: Ids) -> Targets:
    """The nodes on the path of each window's centre word."""
    capacity = n_groups * tree.longest + LANES
    targets = Targets(
        spans=np.empty((n_groups, 2), np.int64),
        ids=np.empty(capacity, np.int32),
        labels=np.empty(capacity, np.float32),
        weights=np.empty(capacity, np.float32),
    )
    paths = Targets(tree.spans, tree.nodes, tree.turns, tree.weights)
    n_nodes = copy_paths(words, windows, paths, targets)
    targets.labels[n_nodes : n_nodes + LANES] = 0
    targets.weights[n_nodes : n_nodes + LANES] = 0
    return targets._replace(ids=targets.ids[:n_nodes])


def _sampled_targets(
    noise: Noise, group: int, reuse: int, n_groups: int, seed: int, words: Ids, windows: Ids
) -> Targets:
    """Each group's centre words and negatives, padded to a number that the kernel can take."""
    row_size = round_up(group + noise.negative, TARGET_COUNTS[group][0])
    spans = np.empty((n_groups, 2), np.int64)
    ids = np.empty((n_groups, row_size), np.int32)
    # One plane has the labels, and then there is a plane of weights for each window of a group.
    labels_and_weights = np.empty((1 + group, n_groups + LANES, row_size), np.float32)
    labels_and_weights[:, n_groups:] = 0
    labels = labels_and_weights[0]
    weights = labels_and_weights[1:]
    draw_targets = target_drawer(group, reuse, noise.negative, row_size)
    draw_targets(words, windows, noise.table, seed, spans, ids, labels, weights)
    return Targets(spans, ids.ravel(), labels.ravel(), weights.ravel())


def choose_targets(task: Task, seed: int, words: Ids, windows: Ids) -> Targets:
    """The targets of each group of the windows from `lay_windows`.

    Labels and weights are read LANES at a time, so they end in zeros.
    """
    n_groups = math.ceil(len(windows) / task.group)
    if isinstance(task.against, Tree):
        return _tree_targets(task.against, n_groups, words, windows)
    assert task.against  # the exact softmax draws no targets
    reuse = PACED_REUSE if task.paces is not None and task.group == 1 else REUSE
    return _sampled_targets(task.against, task.group, reuse, n_groups, seed, words, windows)


def make_batch(task: Task, job: Job) -> tuple[Batch, Loss]:
    """The job's windows and targets, and the loss whose training loop takes them."""
    if job.first_rate > GROUP_RATE and task.paces is None:
        task = task.ungrouped
    words, windows = lay_windows(task, job)
    targets = choose_targets(task, job.negative_seed, words, windows)
    return Batch(words, windows, *targets), Loss(
        task.euclidean, task.group, paced=task.paces is not None
    )


def train_batch(
    model: FlatParameters,
    batch: Batch,
    loss: Loss,
    penalty: Penalty,
    task: Task,
    job: Job,
    stop_flag: Bytes,
) -> Outcome:
    """Train `model` on the job's batch. Another thread can end the work by setting stop_flag[0]."""
    scratch = aligned_zeros(scratch_size(model.stride))
    train_windows = trainer(loss)
    total_loss, n_predictions = train_windows(
        model, batch, penalty, task.average, job.first_rate, job.last_rate, scratch, stop_flag
    )
    return Outcome(job.chunk.tokens, total_loss, n_predictions)
