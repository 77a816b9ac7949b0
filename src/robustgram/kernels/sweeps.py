"""Steps that pass over whole matrices, for the penalties that no single window can apply.

Each kernel works on the rows in range(first, last), and has a twin of the same name in sweeps.cu.
The dense matrices are flat, (n_rows · stride,). To follow a gradient for `time` is to take very
many small steps down it, whose learning rates add up to `time`.
"""

import math

import numpy as np

from ..runtime.arrays import Floats, Ids, Longs
from .compiler import kernel
from .rows import add_scaled_row, prefetch_shared_row, scale_row

_ROWS_AHEAD = 3  # between fetching a row and using it


@kernel
def blend(
    first: int,
    last: int,
    stride: int,
    target: Floats,
    base: Floats,
    retained: Floats,
    offsets: Longs,
    columns: Ids,
    values: Floats,
    source: Floats,
) -> None:
    """Set target = diag(retained) · base + sparse · source.

    `retained` (n_rows,) has a factor for each row. `offsets`, `columns` and `values` are the sparse
    matrix (n_rows, n_source_rows) in CSR form.
    """
    for row in range(first, last):
        start = row * stride
        scale_row(target, start, base, start, retained[row], stride)
        for entry in range(offsets[row], offsets[row + 1]):
            upcoming_row = columns[min(entry + _ROWS_AHEAD, len(columns) - 1)]
            prefetch_shared_row(source, upcoming_row * stride, stride)
            add_scaled_row(target, start, source, columns[entry] * stride, values[entry], stride)


@kernel
def relax(
    first: int, last: int, stride: int, rows: Floats, gaps: Floats, strengths: Floats, time: float
) -> None:
    """Follow the gradient of strength · ‖gap‖² for `time`, where gap = row − a fixed point.

    `strengths` (n_rows,) has a value for each row. Both `rows` and `gaps` are brought up to date.
    """
    for row in range(first, last):
        start = row * stride
        change = math.expm1(-2 * strengths[row] * time)
        add_scaled_row(rows, start, gaps, start, change, stride)
        scale_row(gaps, start, gaps, start, 1 + change, stride)


@kernel
def threshold(
    first: int, last: int, stride: int, rows: Floats, strengths: Floats, time: float
) -> None:
    """Follow the gradient of strength · ‖row‖₁ for `time`, which is a soft threshold.

    `strengths` (n_rows,) has a value for each row.
    """
    for row in range(first, last):
        step = np.float32(strengths[row] * time)
        for i in range(np.uint64(row * stride), np.uint64((row + 1) * stride)):
            rows[i] -= min(max(rows[i], -step), step)
