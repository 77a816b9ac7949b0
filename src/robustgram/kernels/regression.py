"""The inner loops of a regression on many words at once.

`rows` (n_observations, dim) has a vector for each observation, one word's after another's. A code
is a number from 0 that says to which group of observations, or to which row of a table, an
observation belongs. An array of the type `Any` may hold float32 or float64.
"""

import math
from typing import Any

from numpy import float32, uint64

from ..runtime.arrays import Doubles, Longs
from .compiler import inline, kernel, reassociated

_BISECTIONS = 45
_NEAR_MEAN = 1e-5  # for a smaller |w|, the saddlepoint formula nears 0 / 0, and ½ is given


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


@inline
def _saddlepoint_tail(weights: Doubles) -> float:
    """P(Σ weight · z² > 0) for independent normal z, by the saddlepoint (Kuonen 1999).

    The cumulant function is K(s) = −½ Σ log(1 − 2s · weight), and K'(s) = 0 is found by bisection.
    Then P = 1 − Φ(w + log(v / w) / w), where w = ±√(−2K) and v = s √K''.
    """
    smallest = 0.0
    largest = 0.0
    for weight in weights:
        smallest = min(smallest, weight)
        largest = max(largest, weight)
    if smallest == 0:  # no weight is negative
        return 1.0
    if largest == 0:  # no weight is positive
        return 0.0

    # K is defined between these two poles.
    low = 0.5 / smallest
    high = 0.5 / largest
    s = 0.0
    for _ in range(_BISECTIONS):
        s = (low + high) / 2
        slope = 0.0  # K'(s)
        for weight in weights:
            slope += weight / (1 - 2 * s * weight)
        if slope > 0:
            high = s
        else:
            low = s

    deviance = 0.0  # −2K(s)
    curvature = 0.0  # K''(s)
    for weight in weights:
        deviance += math.log1p(-2 * s * weight)
        curvature += 2 * (weight / (1 - 2 * s * weight)) ** 2
    w = math.copysign(math.sqrt(max(deviance, 0.0)), s)
    v = s * math.sqrt(curvature)
    if abs(w) < _NEAR_MEAN:
        return 0.5
    z_score = w + math.log(v / w) / w
    return math.erfc(z_score / math.sqrt(2)) / 2


@kernel
def saddlepoint_tails(weights: Doubles, chances: Doubles) -> None:
    """Set `chances` (n,) to P(Σ weight · z² > 0) for each row of `weights` (n, n_terms)."""
    for i in range(len(chances)):
        chances[i] = _saddlepoint_tail(weights[i])
