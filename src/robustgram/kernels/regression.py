"""The inner loops of a regression on many words at once. Their rows follow one another."""

import math
from typing import Any

from numpy import float32, uint64

from ..runtime.arrays import Doubles, Longs
from .compiler import inline, kernel, reassociated


@inline
def _add(target: Any, to: int, source: Any, row: int, factor: Any) -> None:
    if factor:  # most are 0 where columns are dummies or splines
        for d in range(source.shape[1]):
            target[uint64(to), uint64(d)] += factor * source[uint64(row), uint64(d)]


@reassociated
def _square(rows: Any, row: int) -> Any:
    total = float32(0)
    for d in range(rows.shape[1]):
        total += rows[uint64(row), uint64(d)] * rows[uint64(row), uint64(d)]
    return total


@kernel
def scatter(rows: Any, codes: Longs, weights: Any, sums: Any) -> None:
    """sums[codes[i] · k + j] += weights[i, j] · rows[i], where `weights` has k columns."""
    for i in range(len(codes)):
        for j in range(weights.shape[1]):
            _add(sums, codes[i] * weights.shape[1] + j, rows, i, weights[i, j])


@kernel
def pool(rows: Any, codes: Longs, lengths: Doubles, sums: Any) -> None:
    """lengths[i] = ‖rows[i]‖², and sums[codes[i]] += rows[i]"""
    for i in range(len(codes)):
        _add(sums, codes[i], rows, i, float32(1))
        lengths[i] = _square(rows, i)


@kernel
def gather(table: Any, codes: Longs, weights: Any, rows: Any) -> None:
    """rows[i] += Σ_j weights[i, j] · table[codes[i, j]]"""
    for i in range(len(codes)):
        for j in range(codes.shape[1]):
            _add(rows, i, table, codes[i, j], weights[i, j])


@inline
def _chance_positive(weights: Doubles) -> float:
    """P(Σ weight · z² > 0) for independent normal z, by the saddlepoint (Kuonen 1999).

    The cumulant function is K(s) = −½ Σ log(1 − 2s · weight), and K'(s) = 0 is found by bisection.
    Then P = 1 − Φ(w + log(v / w) / w), where w = ±√(−2K) and v = s √K''.
    """
    least = most = 0.0
    for weight in weights:
        least, most = min(least, weight), max(most, weight)
    if least == 0 or most == 0:
        return 1.0 if least == 0 else 0.0
    low, high, s = 0.5 / least, 0.5 / most, 0.0
    for _ in range(45):
        s, slope = (low + high) / 2, 0.0
        for weight in weights:
            slope += weight / (1 - 2 * s * weight)
        low, high = (low, s) if slope > 0 else (s, high)
    level = curve = 0.0
    for weight in weights:
        level += math.log1p(-2 * s * weight)
        curve += 2 * (weight / (1 - 2 * s * weight)) ** 2
    w, v = math.copysign(math.sqrt(max(level, 0.0)), s), s * math.sqrt(curve)
    return 0.5 if abs(w) < 1e-5 else math.erfc((w + math.log(v / w) / w) / math.sqrt(2)) / 2


@kernel
def chances_positive(weights: Doubles, chances: Doubles) -> None:
    """`_chance_positive` of each row."""
    for i in range(len(chances)):
        chances[i] = _chance_positive(weights[i])
