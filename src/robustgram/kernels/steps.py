"""The parts of one step of the window methods, which `windows` puts together.

A step is on one window, or on a group of neighbouring ones that share their negatives.
"""

import math
from typing import NamedTuple

from numpy import uint64

from ..runtime.arrays import Floats, Ids, Longs
from .compiler import inline
from .lanes import LANES
from .means import LONGEST_REACH, gather_group, scatter_group
from .rows import (
    MOST_ROWS,
    clear_row,
    gather_rows,
    mix_rows,
    scatter_row,
)
from .tile import GROUP, SCRATCH

# The room that a step works in has a tile's SCRATCH, its windows' bounds, and their means.
BOUNDS, MEANS = SCRATCH, SCRATCH + 3 * LANES


class Weights(NamedTuple):
    """What is learnt. The matrices are flat, and a row has `width` columns in `stride` floats."""

    inputs: Floats
    outputs: Floats
    biases: Floats
    stride: int
    width: int


class Batch(NamedTuple):
    """Windows, and the targets that each group of them is scored against."""

    words: Ids  # it ends in 0, 1, 2, which serve as the numbers of the rows of means
    windows: Ids  # (start, centre, stop) in `words`
    spans: Longs  # for each group: (start, stop) in the next three
    targets: Ids
    labels: Floats
    weights: Floats  # a whole row for each window of a group


class Penalty(NamedTuple):
    """λ1 and λ2, and the share of a row's penalty that each of its uses carries."""

    shrink: float
    tie: float
    shares: Floats
    node_shares: Floats  # empty unless the outputs are a tree's nodes
    partners: Ids  # each input row's output row. It is empty if they have the same numbers.


def room_needed(stride: int) -> int:
    """The floats that a step works in: up to the windows' means, and the changes to those."""
    return MEANS + 2 * GROUP * stride


@inline
def swap_centre(batch: Batch, window: int) -> None:
    """Swap a window's centre with its first word, so that its context is in one piece, or back."""
    words, row = batch.words, batch.windows[uint64(window)]
    start, centre = uint64(row[0]), uint64(row[1])
    words[centre], words[start] = words[start], words[centre]


@inline
def context_words(
    batch: Batch, first: int, size: int, group: int, room: Floats
) -> tuple[int, int, int, int]:
    """Skip-gram's predictors for `size` windows: their start and stop in `words`.

    Also given are the place from which the bounds in `room` count, and the number of predictions.
    A lone window is left with its centre swapped.
    """
    windows = batch.windows
    origin, start, stop, predictions = windows[first, 1], len(batch.words), 0, 0
    if group == 1:
        swap_centre(batch, first)
        start, stop = windows[first, 0] + 1, windows[first, 2]
        return start, stop, origin, stop - start
    for j in range(3 * GROUP):
        room[BOUNDS + j] = 0
    for j in range(size):
        window = windows[uint64(first + j)]
        if window[2] - window[0] > 1:
            start, stop = min(start, window[0]), max(stop, window[2])
            predictions += window[2] - window[0] - 1
            for part in range(3):
                room[uint64(BOUNDS + 3 * j + part)] = window[part] - origin
    return start, stop, origin, predictions


@inline
def sliding_reach(batch: Batch, first: int, size: int) -> int:
    """The reach of a group that `kernels.means` can take, or 0."""
    start = batch.windows[first, 0]
    reach, gaps = batch.windows[first, 1] - start, 0
    for j in range(size):
        window = batch.windows[uint64(first + j)]
        gaps |= (window[0] - start - j) | (window[1] - window[0] - reach)
        gaps |= window[2] - window[1] - reach - 1
    return reach if size == GROUP and gaps == 0 and reach <= LONGEST_REACH else 0


@inline
def context_means(
    model: Weights, batch: Batch, first: int, size: int, reach: int, room: Floats
) -> tuple[int, int, int, int]:
    """CBOW's predictors, which are put in `room`. The result is like that of `context_words`."""
    origin = stop = len(batch.words) - GROUP
    predictions = 0
    if reach:
        group = model.inputs, batch.words, batch.windows[first, 0], reach
        gather_group(*group, model.stride, model.width, room[MEANS:])
        for j in range(GROUP):
            room[BOUNDS + 3 * j], room[BOUNDS + 3 * j + 1] = j, -1
            room[BOUNDS + 3 * j + 2] = j + 1
        return origin, origin + GROUP, origin, GROUP
    for j in range(3 * GROUP):
        room[BOUNDS + j] = 0
    for j in range(size):
        window = batch.windows[uint64(first + j)]
        start, end = window[0] + 1, window[2]
        clear_row(room, MEANS + j * model.stride, model.width)
        if start < end:
            swap_centre(batch, first + j)
            for at in range(start, end, MOST_ROWS):
                count, mean = min(MOST_ROWS, end - at), room[MEANS + j * model.stride :]
                rows = model.inputs, batch.words, at, count, model.stride, model.width
                gather_rows(*rows, 1 / (end - start), mean)
            swap_centre(batch, first + j)
            bounds = room[BOUNDS + 3 * j :]
            bounds[0], bounds[1], bounds[2] = j, -1, j + 1
            stop, predictions = origin + j + 1, predictions + 1
    return origin, stop, origin, predictions


@inline
def spread_changes(
    model: Weights, batch: Batch, first: int, size: int, reach: int, room: Floats
) -> None:
    """As in word2vec, give each context word the whole change of its window's mean."""
    if reach:
        group = model.inputs, batch.words, batch.windows[first, 0], reach
        scatter_group(*group, model.stride, model.width, room[MEANS + GROUP * model.stride :])
        return
    for j in range(size):
        window, change = batch.windows[uint64(first + j)], MEANS + (GROUP + j) * model.stride
        swap_centre(batch, first + j)
        for at in range(window[0] + 1, window[2], MOST_ROWS):
            count = min(MOST_ROWS, window[2] - at)
            rows = model.inputs, batch.words, at, count, model.stride, model.width
            scatter_row(*rows, room[change:])
        swap_centre(batch, first + j)
        clear_row(room, change, model.width)


@inline
def _decay(exponent: float) -> float:
    """e^−exponent − 1"""
    if exponent < 0.05:
        return exponent * (exponent * (0.5 - exponent * (1 / 6 - exponent * (1 / 24))) - 1)
    return math.expm1(-exponent)


@inline
def penalise(
    model: Weights, batch: Batch, penalty: Penalty, number: int, window: int, rate: float
) -> None:
    """Follow the gradient of λ1 (‖x‖² + ‖y‖²) + λ2 ‖x − y‖² for a window's centre word.

    Over a time t, x + y shrinks by e^(−2 λ1 t) and x − y by e^(−(2 λ1 + 4 λ2) t). A tree has no y
    for a word, so there the nodes on its path shrink.
    """
    inputs, outputs, _, stride, width = model
    word = batch.words[uint64(batch.windows[uint64(window), 1])]
    if len(penalty.node_shares):
        strength = 2 * penalty.shrink * rate
        own = _decay(strength * penalty.shares[word])
        mix_rows(inputs, word * stride, inputs, word * stride, own, 0.0, width)
        for at in range(batch.spans[number, 0], batch.spans[number, 1]):
            node = batch.targets[at]
            own = _decay(strength * penalty.node_shares[node] * batch.weights[at])
            mix_rows(outputs, node * stride, outputs, node * stride, own, 0.0, width)
    else:
        time = rate * penalty.shares[word]
        of_sum = _decay(2 * penalty.shrink * time)
        of_difference = _decay((2 * penalty.shrink + 4 * penalty.tie) * time)
        own, other = (of_sum + of_difference) / 2, (of_sum - of_difference) / 2
        partner = penalty.partners[word] if len(penalty.partners) else word
        mix_rows(inputs, word * stride, outputs, partner * stride, own, other, width)
