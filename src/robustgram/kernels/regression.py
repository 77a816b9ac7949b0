"""The inner loops of a regression on many words at once.

`rows` (n_observations, dim) has a vector for each observation, one word's after another's. A code
is a number from 0 that says to which group of observations, or to which row of a table, an
observation belongs. An array of the type `Any` may hold float32 or float64.
"""

from typing import Any

from numpy import float32, uint64

from ..runtime.arrays import Doubles, Longs
from .compiler import inline, kernel, reassociated


@inline
def _add_row(target: Any, target_row: int, source: Any, source_row: int, factor: Any) -> None:
    """target[target_row] += factor · source[source_row]"""
    if factor:  # most factors are 0 where columns are dummies or splines
        for d in range(source.shape[1]):
            target[uint64(target_row), uint64(d)] += factor * source[uint64(source_row), uint64(d)]


@reassociated
def _squared_length(rows: Any, row: int) -> Any:
    total = float32(0)
    for d in range(rows.shape[1]):
        value = rows[uint64(row), uint64(d)]
        total += value * value
    return total


@kernel
def scatter(rows: Any, codes: Longs, weights: Any, sums: Any) -> None:
    """Add up weighted rows by code: sums[codes[i] · k + j] += weights[i, j] · rows[i].

    The shapes are `codes` (n_observations,), `weights` (n_observations, k) and `sums`
    (n_codes · k, dim).
    """
    for i in range(len(codes)):
        for j in range(weights.shape[1]):
            _add_row(sums, codes[i] * weights.shape[1] + j, rows, i, weights[i, j])


@kernel
def sum_rows_with_squares(rows: Any, codes: Longs, lengths: Doubles, sums: Any) -> None:
    """Add up rows by code and measure each: sums[codes[i]] += rows[i], lengths[i] = ‖rows[i]‖².
    The shapes are `codes` and `lengths` (n_observations,), and `sums` (n_codes, dim).
    """
    for i in range(len(codes)):
        _add_row(sums, codes[i], rows, i, float32(1))
        lengths[i] = _squared_length(rows, i)


@kernel
def gather(table: Any, codes: Longs, weights: Any, rows: Any) -> None:
    """Add weighted rows of a table to each row: rows[i] += Σ_j weights[i, j] · table[codes[i, j]].

    The shapes are `table` (n_codes, dim), and `codes` and `weights` (n_observations, k).
    """
    for i in range(len(codes)):
        for j in range(codes.shape[1]):
            _add_row(rows, i, table, codes[i, j], weights[i, j])
