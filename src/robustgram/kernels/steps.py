"""The parts of one step of the window methods, which `windows` puts together.

Each word has an input vector x and an output vector y. A step scores predictors against targets.
The predictors are the x of a window's context words (skip-gram), or their mean (CBOW). The targets
are the y of the centre word and of some random words, the negatives. Under the hierarchical softmax
the targets are instead the nodes on the centre word's path through a tree.

A step is on one window, or on a group of neighbouring ones that share their negatives. The
functions here take the group as its `first_window` in the batch and its size, `n_windows`. A full
group has GROUP windows, which is 3, or else every group is a single window, as it is with a tree.
A window's reach is the number of context words on each side of its centre.
"""

import math
from typing import Any, NamedTuple

from numpy import float32, int64, uint64, zeros

from ..runtime.arrays import Floats, Ids, Longs
from .compiler import inline
from .lanes import LANES
from .means import LONGEST_REACH, gather_group, scatter_group
from .rows import MOST_ROWS, clear_row, gather_rows, mix_rows, scatter_row
from .sampling import CENTRE, START, STOP
from .tile import FACTOR_FLOATS, GROUP

# A step works in one array of floats, `scratch`. The first FACTOR_FLOATS are used by `tile.py`,
# which does the arithmetic. The other parts start at the offsets below. The bounds get room for
# LANES windows, since they are read LANES floats at a time.
BOUNDS = FACTOR_FLOATS  # each window's START, CENTRE and STOP among the predictors
MEANS = BOUNDS + 3 * LANES  # CBOW's GROUP rows of means, and GROUP rows of changes to the means

NO_PACES = zeros(0, float32)
_NO_CENTRE = -1  # in the bounds of a window whose only predictor is its mean
_SERIES_LIMIT = 0.05  # below this exponent, four terms of Taylor's series serve for `expm1`


class FlatParameters(NamedTuple):
    """What is learnt. The matrices are flat, and a row has `width` columns in `stride` floats."""

    inputs: Floats  # (n_rows · stride,): the x of each word
    outputs: Floats  # (n_rows · stride,): the y of each word, or of each node of a tree
    biases: Floats  # (n_rows,): of the outputs, under the Euclidean loss
    stride: int
    width: int
    # (n_rows,) each: the share of every step that a row takes. Only a paced loss reads them.
    input_paces: Floats = NO_PACES
    output_paces: Floats = NO_PACES


class Batch(NamedTuple):
    """Windows, and the targets that each group of windows is scored against."""

    # Word ids, and then the numbers 0, 1 and 2. CBOW keeps a mean for each window of a group in the
    # rows of a small matrix, and these are the ids of those rows.
    words: Ids
    windows: Ids  # (n_windows, 3): START, CENTRE and STOP in `words`
    spans: Longs  # (n_groups, 2): each group's start and stop in the next three arrays
    targets: Ids  # (n_targets,): rows of the outputs
    labels: Floats  # the right answer for each target, 1 or 0. A few spare entries follow.
    # How much each target counts in each window of its group, with 0 if it does not count there.
    # This is flat: a run as long as `labels` for the first window, then one for the next.
    weights: Floats


class Penalty(NamedTuple):
    """λ1 and λ2, and the share of a row's penalty that each use of the row carries."""

    shrink: float  # λ1, the strength of the penalty on ‖x‖² + ‖y‖²
    tie: float  # λ2, the strength of the penalty on ‖x − y‖²
    shares: Floats  # (n_input_rows,)
    node_shares: Floats  # (n_output_rows,) if the outputs are a tree's nodes, and otherwise empty
    # (n_input_rows,): the same word's output row. Empty if a word has one row number in both.
    partners: Ids


class Predictors(NamedTuple):
    """The predictors of a step, whose ids are in batch.words[start:stop].

    That stretch may hold the windows' centres too. The bounds in `scratch` say which entries are
    predictors of which window.

    Numba needs the same types from every `return`, so each field must be an int64.
    """

    start: int
    stop: int
    origin: int  # the position in `batch.words` from which the bounds in `scratch` count
    n_predictions: int


def scratch_size(stride: int) -> int:
    """The number of floats that a step works in."""
    return MEANS + 2 * GROUP * stride


@inline
def swap_centre(batch: Batch, window: int) -> None:
    """Swap a window's centre with its first word, so that the context is in one piece.

    A second call swaps the two back.
    """
    words = batch.words
    bounds = batch.windows[uint64(window)]
    start = uint64(bounds[START])
    centre = uint64(bounds[CENTRE])
    words[centre], words[start] = words[start], words[centre]


@inline
def context_words(
    batch: Batch, first_window: int, n_windows: int, group: int, scratch: Floats
) -> Predictors:
    """Find skip-gram's predictors, which are the context words of all the group's windows.

    `group` is the size of a full group. If it is 1, the window is left with its centre swapped, and
    the caller must swap it back. Otherwise `scratch` gets the windows' bounds.
    """
    windows = batch.windows
    # `Any` is for mypy, which does not know that Numba takes int and int64 to be one type.
    origin: Any = int64(windows[first_window, CENTRE])
    start = len(batch.words)  # start:stop is empty until a window widens it
    stop: Any = 0
    n_predictions = 0
    if group == 1:
        swap_centre(batch, first_window)
        start = windows[first_window, START] + 1
        stop = int64(windows[first_window, STOP])
        return Predictors(start, stop, origin, stop - start)
    for i in range(3 * GROUP):
        scratch[BOUNDS + i] = 0
    for j in range(n_windows):
        bounds = windows[uint64(first_window + j)]
        if bounds[STOP] - bounds[START] > 1:  # the window has a context
            start = min(start, bounds[START])
            stop = max(stop, bounds[STOP])
            n_predictions += bounds[STOP] - bounds[START] - 1
            for column in range(3):
                scratch[uint64(BOUNDS + 3 * j + column)] = bounds[column] - origin
    return Predictors(start, stop, origin, n_predictions)


@inline
def sliding_reach(batch: Batch, first_window: int, n_windows: int) -> int:
    """The common reach of a group that `kernels.means` can take, or 0 for any other group.

    Such a group is full, and each of its windows is the one before it moved on by a word.
    """
    start = batch.windows[first_window, START]
    reach = batch.windows[first_window, CENTRE] - start
    mismatches = 0  # stays 0 only if every difference below is 0
    for j in range(n_windows):
        bounds = batch.windows[uint64(first_window + j)]
        start_mismatch = bounds[START] - start - j
        left_mismatch = bounds[CENTRE] - bounds[START] - reach
        mismatches |= start_mismatch | left_mismatch
        right_mismatch = bounds[STOP] - bounds[CENTRE] - reach - 1
        mismatches |= right_mismatch
    return reach if n_windows == GROUP and mismatches == 0 and reach <= LONGEST_REACH else 0


@inline
def context_means(
    model: FlatParameters,
    batch: Batch,
    first_window: int,
    n_windows: int,
    reach: int,
    scratch: Floats,
) -> Predictors:
    """Make CBOW's predictors, which are the means of the windows' contexts, in `scratch`.

    `reach` is from `sliding_reach`. The last ids of `batch.words` name the means, and the bounds in
    `scratch` say that window j holds mean j alone.
    """
    origin = len(batch.words) - GROUP
    stop = origin
    n_predictions = 0
    if reach:
        start = batch.windows[first_window, START]
        means = scratch[MEANS:]
        gather_group(model.inputs, batch.words, start, reach, model.stride, model.width, means)
        for j in range(GROUP):
            scratch[BOUNDS + 3 * j + START] = j
            scratch[BOUNDS + 3 * j + CENTRE] = _NO_CENTRE
            scratch[BOUNDS + 3 * j + STOP] = j + 1
        return Predictors(origin, origin + GROUP, origin, GROUP)
    for i in range(3 * GROUP):
        scratch[BOUNDS + i] = 0
    for j in range(n_windows):
        bounds = batch.windows[uint64(first_window + j)]
        context_start = bounds[START] + 1
        context_stop = bounds[STOP]
        mean_start = MEANS + j * model.stride
        clear_row(scratch, mean_start, model.width)
        if context_start < context_stop:
            swap_centre(batch, first_window + j)
            for first in range(context_start, context_stop, MOST_ROWS):
                gather_rows(
                    matrix=model.inputs,
                    row_ids=batch.words,
                    first=first,
                    count=min(MOST_ROWS, context_stop - first),
                    stride=model.stride,
                    width=model.width,
                    total=scratch[mean_start:],
                    factor=1 / (context_stop - context_start),
                )
            swap_centre(batch, first_window + j)
            mean_bounds = scratch[BOUNDS + 3 * j :]
            mean_bounds[START] = j
            mean_bounds[CENTRE] = _NO_CENTRE
            mean_bounds[STOP] = j + 1
            stop = origin + j + 1
            n_predictions += 1
    return Predictors(origin, stop, origin, n_predictions)


@inline
def spread_changes(
    model: FlatParameters,
    batch: Batch,
    first_window: int,
    n_windows: int,
    reach: int,
    scratch: Floats,
) -> None:
    """As in word2vec, give each context word the whole change of its window's mean.

    The changes in `scratch` are then cleared for the next step.
    """
    if reach:  # `scatter_group` does the clearing too
        start = batch.windows[first_window, START]
        changes = scratch[MEANS + GROUP * model.stride :]
        scatter_group(model.inputs, batch.words, start, reach, model.stride, model.width, changes)
        return
    for j in range(n_windows):
        bounds = batch.windows[uint64(first_window + j)]
        change_start = MEANS + (GROUP + j) * model.stride
        swap_centre(batch, first_window + j)
        for first in range(bounds[START] + 1, bounds[STOP], MOST_ROWS):
            count = min(MOST_ROWS, bounds[STOP] - first)
            change = scratch[change_start:]
            scatter_row(model.inputs, batch.words, first, count, model.stride, model.width, change)
        swap_centre(batch, first_window + j)
        clear_row(scratch, change_start, model.width)


@inline
def _decay(exponent: float) -> float:
    """e^−exponent − 1, which is the relative change of a value that decays exponentially."""
    if exponent < _SERIES_LIMIT:
        return exponent * (exponent * (0.5 - exponent * (1 / 6 - exponent * (1 / 24))) - 1)
    return math.expm1(-exponent)


@inline
def penalise(
    model: FlatParameters,
    batch: Batch,
    penalty: Penalty,
    group_number: int,
    window: int,
    rate: float,
) -> None:
    """Follow the gradient of λ1 (‖x‖² + ‖y‖²) + λ2 ‖x − y‖² for a window's centre word.

    Over a time t, x + y shrinks by e^(−2 λ1 t) and x − y by e^(−(2 λ1 + 4 λ2) t). A tree has no y
    for a word, so there the nodes on the word's path shrink.
    """
    inputs, outputs, _, stride, width, paces, _ = model
    word = batch.words[uint64(batch.windows[uint64(window), CENTRE])]
    if len(penalty.node_shares):  # the outputs are a tree's nodes
        # `mix_rows` adds to each of two rows a multiple of itself and a multiple of the other.
        # Here the two are one row, and the second multiple is 0, so it is multiplied by 1 + decay.
        strength = 2 * penalty.shrink * rate
        decay = _decay(strength * penalty.shares[word])
        mix_rows(inputs, word * stride, inputs, word * stride, decay, 0.0, width)
        for k in range(batch.spans[group_number, 0], batch.spans[group_number, 1]):
            node = batch.targets[k]
            decay = _decay(strength * penalty.node_shares[node] * batch.weights[k])
            mix_rows(outputs, node * stride, outputs, node * stride, decay, 0.0, width)
    else:
        time = rate * penalty.shares[word]
        if len(paces):
            time *= paces[word]
        sum_decay = _decay(2 * penalty.shrink * time)
        difference_decay = _decay((2 * penalty.shrink + 4 * penalty.tie) * time)
        # x is half of (x + y) + (x − y), so it gains self_factor · x + cross_factor · y.
        self_factor = (sum_decay + difference_decay) / 2
        cross_factor = (sum_decay - difference_decay) / 2
        partner = penalty.partners[word] if len(penalty.partners) else word
        mix_rows(inputs, word * stride, outputs, partner * stride, self_factor, cross_factor, width)
