"""One gradient step of the logistic loss on a few predictors and a few targets.

With predictors h_j, targets y_k and scores s = h_j·y_k, a pair that stands for w_jk predictions
costs  w_jk · (log(1 + e^s) − label_k·s).  So with

    g_jk = rate · w_jk · (label_k − σ(s_jk))

the step is  h_j += Σ_k g_jk y_k  and  y_k += Σ_j g_jk h_j.
That is three small matrix products (Ji et al. 2016), written out for each shape of tile.
Larger windows take several tiles, so one compilation serves every dimension, window and number of
negatives.

A tile serves one window, or a GROUP of neighbouring ones that share their negatives and most of
their context words. w_jk sums target k's weights in the windows that hold predictor j, so a pair
that several of them have is computed once: at window 5, 72 products in place of 108.

Memory traffic costs as much as the arithmetic. So rows are padded to whole cache lines, and are
fetched a line at a time during an earlier step. Short lines have fewer pairs for each row, and
train more slowly.

The Euclidean score is s = b_k − ‖h_j − y_k‖². Its step adds Σ_j g_jk to b_k, and moves h_j and y_k
towards each other by 2·g_jk times their difference.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

from .lanes import (
    FLOAT,
    FLOATS,
    IDS,
    INT,
    LANES,
    Code,
    Lanes,
    Pointer,
    Registers,
    Scalar,
    emitted,
    totals,
)

GROUP = 3  # with five negatives, their targets fill the lanes
ROWS = 6  # predictors in a tile: they and their changes fill AVX2's sixteen registers
TARGETS = {1: (2, 4, 6), GROUP: (4, 8)}  # the numbers that a tile takes, by its windows
SCRATCH = (ROWS + 2) * LANES  # floats of room for the g_jk

Rows = list[Pointer]


def _sums(
    code: Code, hs: Rows, ys: Rows, soon: Rows, width: Scalar, euclidean: bool, most: int
) -> list[Lanes]:
    """Each pair's dot product or squared distance, in the order (h_0, y_0), (h_0, y_1), ...

    The rows `soon` are fetched meanwhile. Asking for them all at once would stall the processor.
    Up to `most` sums are made in one pass along the rows.
    """
    sums = [[code.accumulator() for _ in ys] for _ in hs]
    across = len(ys) if len(ys) < LANES else LANES // 2
    blocks = -(-len(hs) * across // most)
    down = -(-len(hs) // blocks)
    passes = list(product(range(0, len(hs), down), range(0, len(ys), across)))
    for number, (top, left) in enumerate(passes):
        with code.loop(width, code.lanes) as d:
            columns = [h[d] for h in hs[top : top + down]]
            for k in range(left, left + across):
                column = ys[k][d]
                for j, h in enumerate(columns, top):
                    a, b = [h - column] * 2 if euclidean else (h, column)
                    sums[j][k][0] = a.fma(b, sums[j][k][0])
            for row in soon[number :: len(passes)]:
                (row + d).prefetch()
    return totals([total[0] for row in sums for total in row], max(code.lanes, LANES))


def _logistic(score: Lanes, label: Lanes) -> tuple[Lanes, Lanes]:
    """The loss, and minus its derivative by the score."""
    size = abs(score)
    small = (size.if_below(20.0, size, 20.0) * -math.log2(math.e)).exp2()  # e^−|s|
    sigmoid = score.if_below(0.0, small, 1.0) / (small + 1.0)
    log1p = small.polynomial(0.03215845, -0.13606275, 0.28947478, -0.49190896, 0.99949556)
    softplus = log1p.fma(small, score.if_below(0.0, 0.0, score))
    return softplus - label * score, label - sigmoid


def _update(
    code: Code,
    hs: Rows,
    ys: Rows,
    soon: Rows,
    g: Pointer,
    moved: Scalar,
    width: Scalar,
    euclidean: bool,
) -> None:
    with code.loop(width, code.lanes) as d:
        columns = [h[d] for h in hs]
        changes: dict[int, Lanes] = {}
        for k, y in enumerate(ys):
            before = after = y[d]
            for j, column in enumerate(columns):
                factor = code.broadcast(g.item(j * len(ys) + k))
                if euclidean:
                    pull = factor * (before - column)
                    after, changes[j] = after - pull, changes[j] + pull if k else pull
                else:
                    after = factor.fma(column, after)
                    changes[j] = factor.fma(before, changes[j]) if k else factor * before
            y[d] = after
            for row in soon[k :: len(ys)]:
                (row + d).prefetch()
        for j, h in enumerate(hs):  # read afresh, so that a repeated predictor gets every change
            (h + moved)[d] += changes[j]


def _members(code: Code, bounds: Pointer, first: Scalar) -> Iterator[Lanes]:
    """For each window, 1 in the lanes of the predictors that it holds, counted from `first`."""
    places = code.broadcast(first) + code.lane_numbers()
    for window in range(GROUP):
        start, centre, stop = (
            places - code.broadcast(bounds.item(3 * window + i)) for i in range(3)
        )
        inside = stop.if_below(0.0, abs(centre).if_below(0.5, 0.0, 1.0), 0.0)
        yield start.if_below(0.0, 0.0, inside)


def tile_step(euclidean: bool, group: int, registers: Registers) -> Callable[..., float]:
    """The step for a loss, written for one kind of registers. It runs on any processor."""

    @emitted(
        FLOAT,
        *(FLOATS, FLOATS, IDS, INT, INT, INT, INT, FLOATS, FLOAT),
        *(FLOATS, FLOATS, IDS, FLOATS, FLOATS, INT, INT, INT, INT),
        *(INT, INT, FLOAT, FLOATS),
    )
    def step_tile(
        code: Code,
        table: Pointer,
        inputs: Pointer,
        predictors: Pointer,
        first_predictor: Scalar,
        predictor_count: Scalar,
        next_predictor: Scalar,
        moved: Scalar,
        bounds: Pointer,
        place: Scalar,
        outputs: Pointer,
        biases: Pointer,
        targets: Pointer,
        labels: Pointer,
        weights: Pointer,
        apart: Scalar,
        first_target: Scalar,
        target_count: Scalar,
        next_target: Scalar,
        stride: Scalar,
        width: Scalar,
        rate: Scalar,
        g: Pointer,
    ) -> Scalar:
        """Step on 1 to ROWS rows of `inputs` and some of `outputs`; return the loss before it.

        Rows may repeat. With up to `group` predictors, changes go `moved` floats past their rows.
        `labels` and `weights` are read eight at a time, and need that much room at their ends.
        In a GROUP, the windows' weights lie `apart` floats apart, and `bounds` has each one's
        start, centre and stop, on a scale where the first predictor is at `place`.
        The rows of a later step are fetched meanwhile: `next_predictor`'s of `table`, and
        `next_target`'s of `outputs`.
        """
        wide, most = replace(code, lanes=registers.lanes), registers.number * 3 // 4
        packed = replace(code, lanes=max(registers.lanes, LANES))  # a lane for each pair
        loss, rates = packed.accumulator(), packed.broadcast(rate)
        inputs, outputs = (replace(matrix, lanes=wide.lanes) for matrix in (inputs, outputs))
        labels, by_window = labels + first_target, [weights + first_target]
        while len(by_window) < group:
            by_window.append(by_window[-1] + apart)
        members = list(_members(code, bounds, place)) if group > 1 else []
        for k in code.cases(target_count, TARGETS[group]):
            numbers = [(targets + first_target).item(i) for i in range(k)]
            ys = [outputs.row(number, stride) for number in numbers]
            bs = [biases + number for number in numbers]
            soon = [outputs.row((targets + next_target).item(i), stride) for i in range(k)]
            ahead = [table.row((predictors + next_predictor).item(i), stride) for i in range(group)]
            for j in code.cases(predictor_count, range(1, ROWS + 1)):
                hs = [inputs.row((predictors + first_predictor).item(i), stride) for i in range(j)]
                for at, score in enumerate(_sums(wide, hs, ys, soon, width, euclidean, most)):
                    pairs = range(at * packed.lanes, (at + 1) * packed.lanes)
                    lanes = [pair % k if pair < j * k else LANES for pair in pairs]
                    terms = [own[0].pick(0, lanes) for own in by_window]
                    if group > 1:
                        rows = [min(pair // k, j - 1) for pair in pairs]
                        terms = [w * m.pick(0, rows) for w, m in zip(terms, members, strict=True)]
                    weight = sum(terms[1:], terms[0])
                    if euclidean:
                        score = code.gather([b.item(0) for b in bs]).pick(0, lanes) - score
                    cost, slope = _logistic(score, labels[0].pick(0, lanes))
                    loss[0] = cost.fma(weight, loss[0])
                    factors = slope * (weight * (rates + rates if euclidean else rates))
                    replace(g, lanes=packed.lanes)[pairs[0]] = factors
                if euclidean:
                    steps = sum((g[i * k] for i in range(1, j)), g[0]) * 0.5
                    for lane, bias in enumerate(bs):
                        bias.add_to_item(steps.lane(lane))
                _update(wide, hs, ys, ahead, g, moved if j <= group else 0, width, euclidean)
        return loss[0].total()

    return step_tile
