"""The training loop that Robust Gram, skip-gram and CBOW share."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy import uint64

from ..arrays import Bytes, Floats, Ids, Longs
from .compiler import inline, kernel
from .lanes import LANES
from .rows import (
    MOST_ROWS,
    clear_row,
    gather_rows,
    mix_rows,
    prefetch_row,
    prefetch_targets,
    scatter_row,
)
from .tile import GROUP, ROWS, SCRATCH, TARGETS, step_distances, step_group, step_products

_AHEAD = 2  # lone windows between fetching a target and using it
_REACH = 8  # words between a centre and the input row that is fetched with it


def room_needed(stride: int) -> int:
    """Floats for a tile's SCRATCH, and for the windows' bounds, means and changes to those."""
    return SCRATCH + 3 * LANES + 2 * GROUP * stride


@inline
def _decay(exponent: float) -> float:
    """e^−exponent − 1"""
    if exponent < 0.05:
        return exponent * (exponent * (0.5 - exponent * (1 / 6 - exponent * (1 / 24))) - 1)
    return math.expm1(-exponent)


@cache
def trainer(euclidean: bool, group: int) -> Callable[..., tuple[float, int]]:
    """The loop for one kind of score and size of group. Each is compiled when it is asked for."""
    across = TARGETS[group][-1]

    def train_windows(
        inputs: Floats,
        outputs: Floats,
        biases: Floats,
        stride: int,
        width: int,
        words: Ids,
        windows: Ids,
        spans: Longs,
        targets: Ids,
        labels: Floats,
        weights: Floats,
        average: bool,
        shares: Floats,
        node_shares: Floats,
        shrink: float,
        tie: float,
        first_rate: float,
        last_rate: float,
        room: Floats,
        stop: Bytes,
    ) -> tuple[float, int]:
        """Step on each group of windows; return the summed loss and the number of predictions.

        A group has a span in `targets`, and each of its windows a row of `weights`.
        `words` ends in 0, 1, 2, which serve as the numbers of the rows of means.
        `node_shares` is empty unless the outputs are a tree's nodes, which shrink on each visit.
        """
        bounds, means = room[SCRATCH:], room[SCRATCH + 3 * LANES :]
        source, moved = (means, GROUP * stride) if average else (inputs, 0)
        apart = len(weights) // group
        loss, predictions, last_word = 0.0, 0, len(words) - 1
        slope = (last_rate - first_rate) / max(len(windows), 1)

        for number in range(len(spans)):
            if stop[0]:
                break
            i = number * group
            size, rate = min(group, len(windows) - i), first_rate + slope * i
            onward = spans[min(number + 1, len(spans) - 1), 0] - spans[number, 0]
            if group == 1:
                later = min(number + 2 * _AHEAD, len(spans) - 1)  # a tree's paths lie far apart
                prefetch_targets(targets, labels, weights, spans[later, 0])
                prefetch_targets(targets, labels, weights, spans[later, 2] - 1)
                ahead = min(number + _AHEAD, len(spans) - 1)
                for at in range(spans[ahead, 0], spans[ahead, 1]):
                    prefetch_row(outputs, targets[uint64(at)] * stride, width)
            for at in range(windows[i, 1] + _REACH, windows[i, 1] + _REACH + group):
                prefetch_row(inputs, words[uint64(min(at, last_word))] * stride, width)

            origin, first, last = windows[i, 1], len(words), 0
            for j in range(3 * GROUP if group > 1 else 0):
                bounds[j] = 0
            for j in range(size):
                window = windows[uint64(i + j)]
                start, centre, end = window[0], uint64(window[1]), window[2]
                word = words[centre]
                if end - start < 2:
                    continue
                if group > 1 and not average:
                    first, last = min(first, start), max(last, end)
                    predictions += end - start - 1
                    for part in range(3):
                        bounds[uint64(3 * j + part)] = window[part] - origin
                    continue
                # With the first word and the centre swapped, the context is in one piece.
                words[centre], words[start] = words[start], word
                if not average:
                    first, last, predictions = start + 1, end, predictions + end - start - 1
                    continue
                for at in range(start + 1, end, MOST_ROWS):
                    rows = inputs, words, at, min(MOST_ROWS, end - at), stride, width
                    gather_rows(*rows, 1 / (end - start - 1), means[j * stride :])
                words[start], words[centre] = words[centre], word
                bounds[3 * j], bounds[3 * j + 1], bounds[3 * j + 2] = j, -1, j + 1
                origin = first = len(words) - GROUP
                last, predictions = first + j + 1, predictions + 1

            while first < last:
                left = last - first  # the last two tiles are about even, since thin ones are slow
                count = left if left <= ROWS else min(ROWS, (left + 1) >> 1)
                for at in range(spans[number, 0], spans[number, 2], across):
                    columns = min(across, spans[number, 2] - at)
                    tile = (
                        source, words, first, count, moved, bounds, np.float32(first - origin),
                        outputs, biases, targets, labels, weights, apart, at, columns, at + onward,
                        stride, width, rate, room,
                    )  # fmt: skip
                    if group > 1:
                        loss += step_group(*tile)
                    else:
                        loss += step_distances(*tile) if euclidean else step_products(*tile)
                first += count

            for j in range(size):
                window = windows[uint64(i + j)]
                start, centre, end = window[0], uint64(window[1]), window[2]
                if group == 1 and not average and end - start > 1:
                    words[centre], words[start] = words[start], words[centre]
                word = words[centre]
                if average:  # as in word2vec, each context word takes the mean's whole change
                    words[centre] = words[start]
                    for at in range(start + 1, end, MOST_ROWS):
                        rows = inputs, words, at, min(MOST_ROWS, end - at), stride, width
                        scatter_row(*rows, means[(GROUP + j) * stride :])
                    words[centre] = word
                    clear_row(means, j * stride, width)
                    clear_row(means, (GROUP + j) * stride, width)

            for j in range(size if shrink > 0 or tie > 0 else 0):
                word = words[uint64(windows[uint64(i + j), 1])]
                if len(node_shares):
                    own = _decay(2 * shrink * rate * shares[word])
                    mix_rows(inputs, inputs, word * stride, own, 0.0, width)
                    for at in range(spans[number, 0], spans[number, 2]):
                        own = _decay(2 * shrink * rate * node_shares[targets[at]] * weights[at])
                        mix_rows(outputs, outputs, targets[at] * stride, own, 0.0, width)
                else:
                    time = rate * shares[word]
                    of_sum = _decay(2 * shrink * time)
                    of_difference = _decay((2 * shrink + 4 * tie) * time)
                    own, other = (of_sum + of_difference) / 2, (of_sum - of_difference) / 2
                    mix_rows(inputs, outputs, word * stride, own, other, width)
        return loss, predictions

    # Numba links cached code by name, so the loops must not share one.
    train_windows.__qualname__ += f"_{group}" + "_euclidean" * euclidean
    return kernel(train_windows)
