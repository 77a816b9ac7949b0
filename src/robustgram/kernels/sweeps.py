"""Steps that pass over whole matrices, for the penalties that no single window can apply.

Each works on rows `first` to `last`, and has a twin of the same name in sweeps.cu.
"""

import math

import numpy as np

from ..runtime.arrays import Floats, Ids, Longs
from .compiler import kernel
from .rows import add_scaled_row, prefetch_shared_row, scale_row

_AHEAD = 3  # rows between fetching one and using it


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
    """target = diag(retained) · base + sparse · source"""
    for row in range(first, last):
        scale_row(target, row * stride, base, row * stride, retained[row], stride)
        for at in range(offsets[row], offsets[row + 1]):
            soon = columns[min(at + _AHEAD, len(columns) - 1)]
            prefetch_shared_row(source, soon * stride, stride)
            add_scaled_row(target, row * stride, source, columns[at] * stride, values[at], stride)


@kernel
def relax(
    first: int, last: int, stride: int, rows: Floats, gaps: Floats, strengths: Floats, time: float
) -> None:
    """Follow the gradient of strength · ‖gap‖² for this long, where gap = row − a fixed point."""
    for row in range(first, last):
        change = math.expm1(-2 * strengths[row] * time)
        add_scaled_row(rows, row * stride, gaps, row * stride, change, stride)
        scale_row(gaps, row * stride, gaps, row * stride, 1 + change, stride)


@kernel
def threshold(
    first: int, last: int, stride: int, rows: Floats, strengths: Floats, time: float
) -> None:
    """Follow the gradient of strength · ‖row‖₁ for this long."""
    for row in range(first, last):
        step = np.float32(strengths[row] * time)
        for at in range(np.uint64(row * stride), np.uint64((row + 1) * stride)):
            rows[at] -= min(max(rows[at], -step), step)
