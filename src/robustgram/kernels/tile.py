"""One gradient step of the logistic loss on a tile: a few predictors by a few targets.

A predictor h_j is the input vector of a context word, or the mean of a window's. A target y_k is
the output vector of a word to predict (label 1) or of a random word, a negative (label 0). With the
score s = h_j·y_k, a pair that stands for w_jk predictions costs
w_jk · (log(1 + e^s) − label_k·s).  So with the step factors

    g_jk = rate · w_jk · (label_k − σ(s_jk))

the step is  h_j += Σ_k g_jk y_k  and  y_k += Σ_j g_jk h_j.
That is three small matrix products (Ji et al. 2016), written out for each shape of tile.
Larger windows take several tiles, so one compilation serves every dimension, window and number of
negatives.

A tile serves one window, or a GROUP of neighbouring ones that share their negatives and most of
their context words. w_jk sums target k's weights in the windows that hold predictor j, so a pair
that several of them have is computed once: at window 5, 72 products in place of 108.

A word may have a pace, which is the share of each such step that its rows take.

Memory traffic costs as much as the arithmetic. So rows are padded to whole cache lines, and are
fetched a line at a time during an earlier step. Short lines of text have fewer pairs for each row,
and train more slowly.

The Euclidean score is s = b_k − ‖h_j − y_k‖². Its step adds Σ_j g_jk to b_k, and moves h_j and y_k
towards each other by 2·g_jk times their difference.

Everything in this file runs at compile time, and writes instructions as `lanes` explains.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from .lanes import (
    LANES,
    Code,
    Float,
    FloatArray,
    IdArray,
    Int,
    Lanes,
    Pointer,
    Registers,
    Scalar,
    add_up,
    emitted,
    packed_totals,
)

GROUP = 3  # windows in a group: with five negatives, their targets fill the lanes
OWN_MEANS = -GROUP  # stands for a count of predictors, as `step_tile` explains
MOST_PREDICTORS = 6  # in a tile: they and their changes fill AVX2's sixteen registers
# The numbers of targets that a tile can have, by the number of windows that it serves.
TARGET_COUNTS = {1: (2, 4, 6), GROUP: (4, 8)}
# A step's scratch has the g_jk, stored in whole vectors, and then the paces of its rows.
_PREDICTOR_PACES = (MOST_PREDICTORS + 2) * LANES
_TARGET_PACES = _PREDICTOR_PACES + LANES
FACTOR_FLOATS = _TARGET_PACES + LANES

_LARGEST_SCORE = 20.0  # e^−|s| is negligible beyond this, and `exp2` has a limited range
# A polynomial for log(1 + x) / x on 0 ≤ x ≤ 1, with the highest power first.
_LOG1P_COEFFICIENTS = 0.03215845, -0.13606275, 0.28947478, -0.49190896, 0.99949556


class _Tile(NamedTuple):
    """The rows of one tile. Its pairs are in the order (h_0, y_0), (h_0, y_1), ..."""

    predictors: list[Pointer]  # the h_j
    targets: list[Pointer]  # the y_k
    width: Scalar  # the columns of each row
    euclidean: bool
    paced: bool
    # Under CBOW, predictor j is the mean of window j. So of the first targets, which are the
    # windows' centre words, it counts only for target j. This is the number of such targets.
    n_own_targets: int = 0

    def counts(self, j: int, k: int) -> bool:
        """Whether predictor j can have any weight for target k. Other pairs are not computed."""
        return k >= self.n_own_targets or j == k


def _pair_sums(
    code: Code, tile: _Tile, upcoming_rows: list[Pointer], most_sums: int
) -> list[Lanes]:
    """Each pair's dot product or squared distance, packed into vectors with a lane for each pair.

    One pass along the rows makes up to `most_sums` sums, which must fit in registers.
    The `upcoming_rows` are fetched meanwhile, since asking for all at once stalls the processor.
    """
    n_predictors = len(tile.predictors)
    n_targets = len(tile.targets)
    sums = {pair: code.accumulator() for pair in product(range(n_predictors), range(n_targets))}

    targets_per_pass = n_targets if n_targets < LANES else LANES // 2
    n_blocks = math.ceil(n_predictors * targets_per_pass / most_sums)
    predictors_per_pass = math.ceil(n_predictors / n_blocks)
    passes = list(
        product(range(0, n_predictors, predictors_per_pass), range(0, n_targets, targets_per_pass))
    )
    for pass_number, (first_j, first_k) in enumerate(passes):
        with code.loop(tile.width, code.lanes) as d:
            hs = [row[d] for row in tile.predictors[first_j : first_j + predictors_per_pass]]
            for k in range(first_k, first_k + targets_per_pass):
                y = tile.targets[k][d]
                for j, h in enumerate(hs, first_j):
                    if not tile.counts(j, k):
                        continue
                    total = sums[j, k]
                    if tile.euclidean:
                        difference = h - y
                        total[0] = difference.fma(difference, total[0])
                    else:
                        total[0] = h.fma(y, total[0])
            for row in upcoming_rows[pass_number :: len(passes)]:
                (row + d).prefetch()
    return packed_totals([total[0] for total in sums.values()], max(code.lanes, LANES))


def _logistic(score: Lanes, label: Lanes) -> tuple[Lanes, Lanes]:
    """The loss log(1 + e^s) − label · s, and minus its derivative by the score, label − σ(s)."""
    magnitude = abs(score)
    clipped = magnitude.if_below(_LARGEST_SCORE, magnitude, _LARGEST_SCORE)
    decay = (clipped * -math.log2(math.e)).exp2()  # e^−|s|
    sigmoid = score.if_below(0.0, decay, 1.0) / (decay + 1.0)
    log1p_ratio = decay.polynomial(_LOG1P_COEFFICIENTS)
    positive_part = score.if_below(0.0, 0.0, score)
    softplus = log1p_ratio.fma(decay, positive_part)  # log(1 + e^−|s|) + max(s, 0)
    return softplus - label * score, label - sigmoid


def _window_masks(code: Code, bounds: Pointer, first_position: Scalar) -> list[Lanes]:
    """For each window of a group, a vector whose lane j is 1 if the window holds predictor j.

    `bounds` (GROUP · 3,) has each window's start, centre and stop. Predictor j is at
    `first_position` + j. A window holds the positions from its start to its stop, but no centre.
    """
    positions = code.broadcast(first_position) + code.lane_numbers()
    masks = []
    for window in range(GROUP):
        past_start = positions - code.broadcast(bounds.item(3 * window))
        past_centre = positions - code.broadcast(bounds.item(3 * window + 1))
        past_stop = positions - code.broadcast(bounds.item(3 * window + 2))
        off_centre = abs(past_centre).if_below(0.5, 0.0, 1.0)
        before_stop = past_stop.if_below(0.0, off_centre, 0.0)
        masks.append(past_start.if_below(0.0, 0.0, before_stop))
    return masks


def _pairs_of_lanes(tile: _Tile, pairs: range) -> tuple[list[int], list[int]]:
    """The predictor j and the target k of each of the `pairs`, which are the lanes of a vector.

    Lanes past the tile's last pair get the target LANES, for which `Lanes.pick` gives zero.
    """
    predictor_of_lane = []
    target_of_lane = []
    for pair in pairs:
        j, k = divmod(pair, len(tile.targets))
        if j >= len(tile.predictors):
            j = len(tile.predictors) - 1
            k = LANES
        predictor_of_lane.append(j)
        target_of_lane.append(k)
    return predictor_of_lane, target_of_lane


def _pair_weights(
    window_weights: list[Pointer],
    masks: list[Lanes],
    predictor_of_lane: list[int],
    target_of_lane: list[int],
) -> Lanes:
    """Each lane's w_jk. A lone window holds all the predictors, and has no `masks`."""
    terms = [weights[0].pick(target_of_lane) for weights in window_weights]
    for window, mask in enumerate(masks):
        terms[window] *= mask.pick(predictor_of_lane)
    return add_up(terms)


def _update_biases(tile: _Tile, biases: list[Pointer], factors: Pointer) -> None:
    """Add Σ_j g_jk to each target's bias. Under the Euclidean loss, `factors` holds 2·g_jk."""
    n_targets = len(tile.targets)
    changes = add_up(factors[j * n_targets] for j in range(len(tile.predictors))) * 0.5
    for k, bias in enumerate(biases):
        bias.add_to_item(changes.lane(k))


def _update_rows(
    code: Code, tile: _Tile, upcoming_rows: list[Pointer], factors: Pointer, change_offset: Scalar
) -> None:
    """Move the targets and the predictors by the pairs' `factors`, and fetch the `upcoming_rows`.

    A predictor's change is added `change_offset` floats past its row. With 0, the row itself moves.
    CBOW gives more, to collect the changes to its means in rows of their own.
    """
    n_targets = len(tile.targets)
    with code.loop(tile.width, code.lanes) as d:
        hs = [row[d] for row in tile.predictors]
        changes: dict[int, Lanes] = {}  # to each predictor, from the targets so far
        for k, target in enumerate(tile.targets):
            old_y = target[d]
            # A pace scales the whole change. Without one, the terms go straight onto the row.
            y_sum = code.broadcast(0.0) if tile.paced else old_y
            for j, h in enumerate(hs):
                if not tile.counts(j, k):
                    continue
                g = code.broadcast(factors.item(j * n_targets + k))
                if tile.euclidean:
                    pull = g * (old_y - h)
                    y_sum = y_sum - pull
                    changes[j] = changes[j] + pull if j in changes else pull
                else:
                    y_sum = g.fma(h, y_sum)
                    changes[j] = g.fma(old_y, changes[j]) if j in changes else g * old_y
            if tile.paced:
                pace = code.broadcast(factors.item(_TARGET_PACES + k))
                y_sum = pace.fma(y_sum, old_y)
            target[d] = y_sum
            for row in upcoming_rows[k::n_targets]:
                (row + d).prefetch()
        # Each predictor is read afresh, so that one which is repeated gets every change.
        for j, predictor in enumerate(tile.predictors):
            row = predictor + change_offset
            if tile.paced:
                pace = code.broadcast(factors.item(_PREDICTOR_PACES + j))
                row[d] = pace.fma(changes[j], row[d])
            else:
                row[d] += changes[j]


def _look_up_paces(paces: Pointer, row_ids: Pointer, n_rows: int, found: Pointer) -> None:
    """Copy to `found` the paces of the first `n_rows` of `row_ids`."""
    for i in range(n_rows):
        (found + i).set_item(paces.item(row_ids.item(i)))


def make_tile_step(
    euclidean: bool, group: int, paced: bool, registers: Registers
) -> Callable[..., float]:
    """The step on a tile that serves `group` windows. Only a `paced` step reads the paces.

    The step is tuned for one kind of registers, but runs on any processor.
    """

    predictor_cases = [*range(1, MOST_PREDICTORS + 1)]
    if group > 1:
        predictor_cases.append(OWN_MEANS)

    @emitted()
    def step_tile(
        code: Code,
        inputs: FloatArray,
        predictor_matrix: FloatArray,
        predictor_ids: IdArray,
        first_predictor: Int,
        predictor_count: Int,
        upcoming_predictor: Int,
        change_offset: Int,
        bounds: FloatArray,
        first_position: Float,
        outputs: FloatArray,
        biases: FloatArray,
        input_paces: FloatArray,
        output_paces: FloatArray,
        target_ids: IdArray,
        labels: FloatArray,
        weights: FloatArray,
        weights_stride: Int,
        first_target: Int,
        target_count: Int,
        upcoming_target: Int,
        stride: Int,
        width: Int,
        rate: Float,
        factors: FloatArray,
    ) -> Float:
        """Step on one tile, and return its loss before the step. Rows may repeat.

        The predictors are 1 to MOST_PREDICTORS rows of the flat `predictor_matrix`, which
        `predictor_ids` names from `first_predictor` on. In a tile with up to `group` predictors,
        their changes go `change_offset` floats past their rows. A `predictor_count` of OWN_MEANS
        says that they are a group's means, and that its centre words are the first targets.
        `_window_masks` explains `bounds` and `first_position`, which only a GROUP uses.

        The targets are rows of the flat `outputs`, which `target_ids` names from `first_target`
        on. `labels` has an entry for each of `target_ids`. So has each window's row of `weights`,
        and these rows lie `weights_stride` apart. Both arrays are read LANES at a time, and need
        that much room at their ends.

        The rows of a later step are fetched meanwhile: those of `inputs` from `upcoming_predictor`
        on, and those of `outputs` from `upcoming_target` on. `factors` (FACTOR_FLOATS,) is scratch.
        """
        row_code = replace(code, lanes=registers.lanes)  # a lane for each column
        pair_code = replace(code, lanes=max(registers.lanes, LANES))  # a lane for each pair
        predictor_matrix = replace(predictor_matrix, lanes=row_code.lanes)
        outputs = replace(outputs, lanes=row_code.lanes)
        pair_factors = replace(factors, lanes=pair_code.lanes)
        most_sums = registers.n_registers * 3 // 4  # the other registers hold the rows' values

        loss = pair_code.accumulator()
        rates = pair_code.broadcast(rate)
        labels += first_target
        window_weights = [weights + first_target]
        while len(window_weights) < group:
            window_weights.append(window_weights[-1] + weights_stride)
        masks = _window_masks(code, bounds, first_position) if group > 1 else []

        for n_targets in code.cases(target_count, TARGET_COUNTS[group]):
            output_ids = [(target_ids + first_target).item(k) for k in range(n_targets)]
            targets = [outputs.row(output_id, stride) for output_id in output_ids]
            target_biases = [biases + output_id for output_id in output_ids]
            if paced:
                first_id = target_ids + first_target
                _look_up_paces(output_paces, first_id, n_targets, factors + _TARGET_PACES)
            upcoming_outputs = outputs.rows(target_ids + upcoming_target, n_targets, stride)
            upcoming_inputs = inputs.rows(predictor_ids + upcoming_predictor, group, stride)

            for case in code.cases(predictor_count, predictor_cases):
                n_predictors = abs(case)
                input_ids = predictor_ids + first_predictor
                predictors = predictor_matrix.rows(input_ids, n_predictors, stride)
                tile = _Tile(predictors, targets, width, euclidean, paced, max(-case, 0))
                if paced:
                    _look_up_paces(input_paces, input_ids, n_predictors, factors + _PREDICTOR_PACES)

                for i, score in enumerate(_pair_sums(row_code, tile, upcoming_outputs, most_sums)):
                    pairs = range(i * pair_code.lanes, (i + 1) * pair_code.lanes)
                    predictor_of_lane, target_of_lane = _pairs_of_lanes(tile, pairs)
                    weight = _pair_weights(window_weights, masks, predictor_of_lane, target_of_lane)
                    if euclidean:
                        bias_vector = code.vector([bias.item(0) for bias in target_biases])
                        score = bias_vector.pick(target_of_lane) - score
                    cost, slope = _logistic(score, labels[0].pick(target_of_lane))
                    loss[0] = cost.fma(weight, loss[0])
                    pair_rates = rates + rates if euclidean else rates  # for 2·g_jk, or g_jk
                    pair_factors[pairs.start] = slope * (weight * pair_rates)

                if euclidean:
                    _update_biases(tile, target_biases, factors)
                # Only CBOW has an offset, and it has at most one predictor for each window.
                offset = change_offset if n_predictors <= group else 0
                _update_rows(row_code, tile, upcoming_inputs, factors, offset)
        return loss[0].total()

    return step_tile
