"""The training loop that Robust Gram, skip-gram and CBOW share. It descends

    Σ_windows ( Σ_predictors h  loss(h, targets)  +  the centre word's share of its penalty )

where the predictors are the vectors of the window's context words, or their mean. The targets are
the centre word and some random words (negatives), or else the nodes on the word's path in a tree.

A step is on a group of one or more neighbouring windows. It is taken in tiles, each of a few
predictors by a few targets. `tile` has that arithmetic, and `steps` has the other parts of a step.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Bytes, Floats
from .compiler import inline, kernel
from .lanes import NATIVE, Registers
from .sampling import CENTRE
from .steps import (
    BOUNDS,
    MEANS,
    Batch,
    FlatParameters,
    Penalty,
    Predictors,
    context_means,
    context_words,
    penalise,
    sliding_reach,
    spread_changes,
    swap_centre,
)
from .tile import GROUP, MOST_PREDICTORS, OWN_MEANS, TARGET_COUNTS, make_tile_step

_WORDS_AHEAD = 11  # between a centre and the word whose input row is fetched during its step


class Loss(NamedTuple):
    """The choices that are compiled into a training loop."""

    euclidean: bool  # the scores are distances, and not dot products
    group: int  # the windows that a tile serves
    registers: Registers = NATIVE
    paced: bool = False  # each row takes only its pace's share of a step. CBOW cannot be paced.


def _make_group_step(loss: Loss) -> Callable[..., float]:
    """The step on one group of windows, which cuts their predictors and targets into tiles."""
    group = loss.group
    step_tile = make_tile_step(loss.euclidean, group, loss.paced, loss.registers)
    most_targets = TARGET_COUNTS[group][-1]

    @inline
    def step_group(
        model: FlatParameters,
        batch: Batch,
        group_number: int,
        average: bool,
        predictors: Predictors,
        rate: float,
        scratch: Floats,
    ) -> float:
        """Step on a group's predictors and targets, and return the loss before the step."""
        start, stop, origin, _ = predictors
        if average:
            predictor_matrix = scratch[MEANS:]
            change_offset = GROUP * model.stride  # the means' changes are kept after the means
        else:
            predictor_matrix = model.inputs
            change_offset = 0
        spans = batch.spans
        weights_stride = len(batch.weights) // group
        total_loss = 0.0
        # Each tile also fetches rows from memory for later: the next group's, and a later word's.
        next_group = min(group_number + 1, len(spans) - 1)
        targets_ahead = spans[next_group, 0] - spans[group_number, 0]
        centre = batch.windows[group_number * group, CENTRE]
        upcoming_predictor = min(centre + _WORDS_AHEAD, len(batch.words) - group)
        while start < stop:
            n_left = stop - start
            if n_left <= MOST_PREDICTORS:
                n_predictors = n_left
            else:  # the last two tiles are about even, since thin ones are slow
                n_predictors = min(MOST_PREDICTORS, (n_left + 1) >> 1)
            for first_target in range(spans[group_number, 0], spans[group_number, 1], most_targets):
                n_targets = min(most_targets, spans[group_number, 1] - first_target)
                has_centres = first_target == spans[group_number, 0]
                are_own_means = average and has_centres and n_predictors == GROUP
                predictor_count = OWN_MEANS if are_own_means else n_predictors
                total_loss += step_tile(
                    inputs=model.inputs,
                    predictor_matrix=predictor_matrix,
                    predictor_ids=batch.words,
                    first_predictor=start,
                    predictor_count=predictor_count,
                    upcoming_predictor=upcoming_predictor,
                    change_offset=change_offset,
                    bounds=scratch[BOUNDS:],
                    first_position=np.float32(start - origin),
                    outputs=model.outputs,
                    biases=model.biases,
                    input_paces=model.input_paces,
                    output_paces=model.output_paces,
                    target_ids=batch.targets,
                    labels=batch.labels,
                    weights=batch.weights,
                    weights_stride=weights_stride,
                    first_target=first_target,
                    target_count=n_targets,
                    upcoming_target=min(
                        first_target + targets_ahead, len(batch.targets) - n_targets
                    ),
                    stride=model.stride,
                    width=model.width,
                    rate=rate,
                    factors=scratch,
                )
            start += n_predictors
        return total_loss

    return step_group


@cache
def trainer(loss: Loss) -> Callable[..., tuple[float, int]]:
    """The training loop for one loss. Each loop is compiled when it is first called."""
    step_group = _make_group_step(loss)
    group = loss.group
    paced = loss.paced

    def train_windows(
        model: FlatParameters,
        batch: Batch,
        penalty: Penalty,
        average: bool,
        first_rate: float,
        last_rate: float,
        scratch: Floats,
        stop_flag: Bytes,
    ) -> tuple[float, int]:
        """Step on each group of windows, and return the summed loss and the number of predictions.

        With `average`, a window predicts from its context's mean, as in CBOW. The learning rate
        goes linearly from `first_rate` to `last_rate`. `scratch` comes as `scratch_size` zeros.
        Another thread can end the work early by setting stop_flag[0].
        """
        total_loss = 0.0
        total_predictions = 0
        total_windows = len(batch.windows)
        slope = (last_rate - first_rate) / max(total_windows, 1)
        for group_number in range(len(batch.spans)):
            if stop_flag[0]:
                break
            first_window = group_number * group
            n_windows = min(group, total_windows - first_window)
            rate = first_rate + slope * first_window

            # A reach other than 0 says that the group's means can be made in one fast pass.
            reach = sliding_reach(batch, first_window, n_windows) if average and group > 1 else 0
            if average:
                predictors = context_means(model, batch, first_window, n_windows, reach, scratch)
            else:
                predictors = context_words(batch, first_window, n_windows, group, scratch)
            total_loss += step_group(model, batch, group_number, average, predictors, rate, scratch)
            total_predictions += predictors.n_predictions
            if average:
                spread_changes(model, batch, first_window, n_windows, reach, scratch)
            elif group == 1:
                swap_centre(batch, first_window)  # undoes the swap in `context_words`

            n_penalised = n_windows if penalty.shrink > 0 or penalty.tie > 0 else 0
            if paced and n_penalised:
                # One centre word takes the whole group's turn, which is the same on average.
                penalise(model, batch, penalty, group_number, first_window, n_windows * rate)
                continue
            for j in range(n_penalised):
                penalise(model, batch, penalty, group_number, first_window + j, rate)
        return total_loss, total_predictions

    # Numba links and caches code by name, so each variant needs a different one.
    lanes, n_registers = loss.registers
    train_windows.__qualname__ += f"_{loss.euclidean}_{group}_{loss.paced}_{lanes}_{n_registers}"
    return kernel(train_windows)
