"""The training loop that Robust Gram, skip-gram and CBOW share. It descends

    Σ_windows ( Σ_predictors h  loss(h, targets)  +  the centre word's share of its penalty )

where the predictors are the window's context words, or their mean.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Bytes, Floats
from .compiler import inline, kernel
from .lanes import NATIVE, Registers
from .steps import (
    BOUNDS,
    MEANS,
    Batch,
    Penalty,
    Weights,
    context_means,
    context_words,
    penalise,
    sliding_reach,
    spread_changes,
    swap_centre,
)
from .tile import GROUP, ROWS, TARGETS, tile_step

_REACH = 11  # words between a centre and the input row that is fetched with it


class Loss(NamedTuple):
    euclidean: bool  # its scores are distances, and not products
    group: int  # the windows that a tile serves
    registers: Registers = NATIVE


def _in_tiles(loss: Loss) -> Callable[..., float]:
    step_tile, group, across = tile_step(*loss), loss.group, TARGETS[loss.group][-1]

    @inline
    def step(
        model: Weights,
        batch: Batch,
        number: int,
        average: bool,
        first: int,
        last: int,
        origin: int,
        rate: float,
        room: Floats,
    ) -> float:
        """Step on some predictors and the targets of group `number`; return the loss before it."""
        source, moved = (room[MEANS:], GROUP * model.stride) if average else (model.inputs, 0)
        spans, apart, total = batch.spans, len(batch.weights) // group, 0.0
        onward = spans[min(number + 1, len(spans) - 1), 0] - spans[number, 0]
        soon = min(batch.windows[number * group, 1] + _REACH, len(batch.words) - group)
        while first < last:
            left = last - first  # the last two tiles are about even, since thin ones are slow
            count = left if left <= ROWS else min(ROWS, (left + 1) >> 1)
            for at in range(spans[number, 0], spans[number, 1], across):
                targets = min(across, spans[number, 1] - at)
                total += step_tile(
                    model.inputs, source, batch.words, first, count, soon, moved,
                    room[BOUNDS:], np.float32(first - origin),
                    model.outputs, model.biases, batch.targets, batch.labels, batch.weights,
                    apart, at, targets, min(at + onward, len(batch.targets) - targets),
                    model.stride, model.width, rate, room,
                )  # fmt: skip
            first += count
        return total

    return step


@cache
def trainer(loss: Loss) -> Callable[..., tuple[float, int]]:
    """The loop for one loss. Each is compiled when it is first called."""
    step, group = _in_tiles(loss), loss.group

    def train_windows(
        model: Weights,
        batch: Batch,
        penalty: Penalty,
        average: bool,
        first_rate: float,
        last_rate: float,
        room: Floats,
        stop: Bytes,
    ) -> tuple[float, int]:
        """Step on each group of windows; return the summed loss and the number of predictions."""
        total, predictions, windows = 0.0, 0, len(batch.windows)
        slope = (last_rate - first_rate) / max(windows, 1)
        for number in range(len(batch.spans)):
            if stop[0]:
                break
            window = number * group
            size, rate = min(group, windows - window), first_rate + slope * window
            reach = sliding_reach(batch, window, size) if average and group > 1 else 0
            if average:
                first, last, origin, made = context_means(model, batch, window, size, reach, room)
            else:
                first, last, origin, made = context_words(batch, window, size, group, room)
            total += step(model, batch, number, average, first, last, origin, rate, room)
            predictions += made
            if average:
                spread_changes(model, batch, window, size, reach, room)
            elif group == 1:
                swap_centre(batch, window)

            for each in range(size if penalty.shrink > 0 or penalty.tie > 0 else 0):
                penalise(model, batch, penalty, number, window + each, rate)
        return total, predictions

    # Numba links and caches code by name.
    train_windows.__qualname__ += "_{}_{}_{}_{}".format(*loss[:2], *loss.registers)
    return kernel(train_windows)
