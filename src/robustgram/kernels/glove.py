"""GloVe's inner loop: AdaGrad on ½ f (x_i·y_j + b_i + c_j − log X_ij)², one entry at a time.

X_ij counts the word j in the windows of the word i, and f(X_ij) is that count's weight. x and y are
the words' input and output vectors, and b and c are their biases.

As in Stanford's program, a step is u / √(1 + Σu² so far), where u is the gradient times the rate
for a vector, and the gradient itself for a bias. Each vector or bias is followed in memory by its
running sums Σu².

Each non-zero count X_ij is an entry of four fields: i and j as int32, then log X and f(X) as
float32. `int_fields` and `float_fields`, both (n_entries, 4), view the same entries as those two
types.
"""

import math

import numpy as np

from ..runtime.arrays import Bytes, Doubles, Floats, Ids, Longs
from .compiler import kernel
from .lanes import LANES, Code, Float, FloatArray, Int, emitted
from .rows import prefetch_row
from .sampling import random_bits

# The fields of an entry.
_WORD = 0
_CONTEXT = 1
_LOG_COUNT = 2
_WEIGHT = 3
_N_FIELDS = 4

_ENTRIES_AHEAD = 4  # between fetching an entry's rows and using them
_WITHOUT_SIGN = 2**63 - 1  # a mask that makes an int64 non-negative


@emitted()
def _dot(
    code: Code, xs: FloatArray, x_start: Int, ys: FloatArray, y_start: Int, width: Int
) -> Float:
    """Like `rows.dot_rows`, but for a `width` that is only a multiple of LANES."""
    total = code.accumulator()
    with code.loop(width, LANES) as d:
        total[0] = (xs + x_start)[d].fma((ys + y_start)[d], total[0])
    return total[0].total()


@emitted()
def _adagrad_step(
    code: Code, xs: FloatArray, x_start: Int, ys: FloatArray, y_start: Int, width: Int, slope: Float
) -> None:
    """Step on the rows x and y, where u is slope · y for x, and slope · x for y."""
    x = xs + x_start
    y = ys + y_start
    slopes = code.broadcast(slope)
    with code.loop(width, LANES) as d:
        x_step = slopes * y[d]
        y_step = slopes * x[d]
        for row, step in ((x, x_step), (y, y_step)):
            past_squares = row + width
            squares = step.fma(step, past_squares[d])
            past_squares[d] = squares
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
    int_fields: Ids,
    float_fields: Floats,
) -> None:
    """Put the entries of the rows in range(first, last) at random among those of earlier rows.

    Calls that cover all the rows in order make up a Fisher–Yates shuffle.

    `offsets` (n_words + 1,), `columns` (n_entries,) and `values` (n_entries,) are the counts X in
    CSR form. An entry's weight is f(X) = min(X / x_max, 1)^alpha.
    """
    for row in range(first, last):
        for entry in range(offsets[row], offsets[row + 1]):
            slot = (random_bits(seed, entry) & _WITHOUT_SIGN) % (entry + 1)
            for field in range(_N_FIELDS):  # the slot's old entry moves to the end
                int_fields[entry, field] = int_fields[slot, field]
            column = columns[entry]
            int_fields[slot, _WORD] = row
            int_fields[slot, _CONTEXT] = column
            float_fields[slot, _LOG_COUNT] = math.log(values[entry])
            float_fields[slot, _WEIGHT] = min(values[entry] / x_max, 1.0) ** alpha


@kernel
def train_entries(
    xs: Floats,
    ys: Floats,
    width: int,
    biases: Floats,
    learn_biases: bool,
    int_fields: Ids,
    float_fields: Floats,
    rate: float,
    stop: Bytes,
) -> float:
    """Step on each entry, and return the summed loss.

    `xs` and `ys` are flat, (n_words · 2 · width,). `biases` (2, n_words, 2) has b and then c, each
    as a value and its sum of squares. Another thread can end the work early by setting stop[0].
    """
    loss = 0.0
    stride = 2 * width
    for entry in range(len(int_fields)):
        if stop[0]:
            break
        upcoming = min(entry + _ENTRIES_AHEAD, len(int_fields) - 1)
        prefetch_row(xs, int_fields[upcoming, _WORD] * stride, stride)
        prefetch_row(ys, int_fields[upcoming, _CONTEXT] * stride, stride)
        i = int_fields[entry, _WORD]
        j = int_fields[entry, _CONTEXT]
        error = _dot(xs, i * stride, ys, j * stride, width) - float_fields[entry, _LOG_COUNT]
        error += biases[0, i, 0] + biases[1, j, 0]
        slope = float_fields[entry, _WEIGHT] * error
        loss += 0.5 * slope * error
        _adagrad_step(xs, i * stride, ys, j * stride, width, rate * slope)
        if learn_biases:
            for side in range(2):  # b_i, and then c_j: fields 0 and 1 of an entry are i and j
                bias = biases[side, int_fields[entry, side]]
                bias[1] += slope * slope
                bias[0] -= slope / np.sqrt(bias[1] + np.float32(1))
    return loss
