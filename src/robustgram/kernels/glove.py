"""GloVe's inner loop: AdaGrad on ½ f (x_i·y_j + b_i + c_j − log X_ij)², one entry at a time.

A row is its vector followed by the running sum of its squared steps, and a bias likewise. As in
Stanford's program, a step is u / √(1 + Σu² so far), where u is the gradient times the
rate for a vector, and the gradient itself for a bias.
"""

import math

import numpy as np

from ..runtime.arrays import Bytes, Doubles, Floats, Ids, Longs
from .compiler import kernel
from .lanes import FLOAT, FLOATS, INT, LANES, Code, Pointer, Scalar, emitted
from .rows import prefetch_row
from .sampling import random_bits

_AHEAD = 4


@emitted(FLOAT, FLOATS, INT, FLOATS, INT, INT)
def _dot(code: Code, xs: Pointer, i: Scalar, ys: Pointer, j: Scalar, width: Scalar) -> Scalar:
    total = code.accumulator()
    with code.loop(width, LANES) as d:
        total[0] = (xs + i)[d].fma((ys + j)[d], total[0])
    return total[0].total()


@emitted(None, FLOATS, INT, FLOATS, INT, INT, FLOAT)
def _adagrad(
    code: Code, xs: Pointer, i: Scalar, ys: Pointer, j: Scalar, width: Scalar, slope: Scalar
) -> None:
    x, y, factor = xs + i, ys + j, code.broadcast(slope)
    with code.loop(width, LANES) as d:
        for row, step in ((x, factor * y[d]), (y, factor * x[d])):
            squares = (row + width)[d] = step.fma(step, (row + width)[d])
            row[d] -= step * (squares + 1.0).inverse_root()


@kernel
def shuffle_entries(
    offsets: Longs,
    columns: Ids,
    values: Doubles,
    first: int,
    last: int,
    x_max: float,
    alpha: float,
    seed: int,
    pairs: Ids,
    numbers: Floats,
) -> None:
    """Put the entries of these rows at random among the earlier ones (Fisher and Yates).

    `pairs` and `numbers` view the same records of four: i and j, then log X and f(X).
    """
    for row in range(first, last):
        for at in range(offsets[row], offsets[row + 1]):
            other = (random_bits(seed, at) & (2**63 - 1)) % (at + 1)
            for part in range(4):
                pairs[at, part] = pairs[other, part]
            pairs[other, 0], pairs[other, 1] = row, columns[at]
            numbers[other, 2] = math.log(values[at])
            numbers[other, 3] = min(values[at] / x_max, 1.0) ** alpha


@kernel
def train_entries(
    xs: Floats,
    ys: Floats,
    width: int,
    biases: Floats,
    learn_biases: bool,
    pairs: Ids,
    numbers: Floats,
    rate: float,
    stop: Bytes,
) -> float:
    """Step on each entry, and return the summed loss. biases[0] is b, and biases[1] is c."""
    loss, stride = 0.0, 2 * width
    for at in range(len(pairs)):
        if stop[0]:
            break
        ahead = min(at + _AHEAD, len(pairs) - 1)
        prefetch_row(xs, pairs[ahead, 0] * stride, stride)
        prefetch_row(ys, pairs[ahead, 1] * stride, stride)
        i, j = pairs[at, 0], pairs[at, 1]
        error = _dot(xs, i * stride, ys, j * stride, width) - numbers[at, 2]
        error += biases[0, i, 0] + biases[1, j, 0]
        slope = numbers[at, 3] * error
        loss += 0.5 * slope * error
        _adagrad(xs, i * stride, ys, j * stride, width, rate * slope)
        if learn_biases:
            for side in range(2):
                bias = biases[side, pairs[at, side]]
                bias[1] += slope * slope
                bias[0] -= slope / np.sqrt(bias[1] + np.float32(1))
    return loss
