"""How well scores agree with a person's coding, with intervals by the jackknife over sources."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from ....runtime.arrays import Doubles, Longs
from ...numeric.codes import compact_codes
from ..intervals import half_width

_MOST_BLOCKS = 100  # More sources than this are left out in so many blocks.
_NEARLY_ONE = 1 - 1e-6


class Figure(NamedTuple):
    value: float
    low: float | None  # there is no interval if one source has all the variation of the coding
    high: float | None


def correlation(scores: Doubles, codes: Doubles, sources: Longs) -> Figure:
    """Pearson's r, with its interval on Fisher's scale. The arguments are (n_documents,)."""

    def measure(scores: Doubles, codes: Doubles) -> float:
        return float(np.corrcoef(scores, codes)[0, 1]) if np.ptp(scores) else 0.0

    def to_scale(values: Doubles) -> Doubles:
        return np.arctanh(_NEARLY_ONE * values)

    return _with_interval(measure, to_scale, np.tanh, scores, codes, sources)


def area_under_curve(scores: Doubles, codes: Doubles, sources: Longs) -> Figure:
    """The chance that a document coded 1 has a higher score than one coded 0."""

    def measure(scores: Doubles, codes: Doubles) -> float:
        lower = np.sort(scores[codes == 0])
        higher = scores[codes == 1]
        n_beaten = (lower.searchsorted(higher) + lower.searchsorted(higher, "right")) / 2
        return float(n_beaten.mean() / len(lower))

    def to_scale(values: Doubles) -> Doubles:
        logits: Doubles = logit(0.5 + _NEARLY_ONE * (values - 0.5))
        return logits

    return _with_interval(measure, to_scale, expit, scores, codes, sources)


def _with_interval(
    measure: Callable[[Doubles, Doubles], float],
    to_scale: Callable[[Doubles], Doubles],
    from_scale: Callable[[Doubles], Doubles],
    scores: Doubles,
    codes: Doubles,
    sources: Longs,
) -> Figure:
    value = measure(scores, codes)
    blocks = compact_codes(sources) % _MOST_BLOCKS
    n_blocks = int(blocks.max()) + 1
    values_without = []
    for block in range(n_blocks):
        is_kept = blocks != block
        if len(np.unique(codes[is_kept])) < 2:
            return Figure(value, None, None)
        values_without.append(measure(scores[is_kept], codes[is_kept]))

    variance = (n_blocks - 1) * to_scale(np.array(values_without)).var()
    if variance == 0:  # the agreement is perfect, and the data cannot say how far it might fall
        return Figure(value, None, None)
    half = float(half_width(variance, n_blocks - 1))
    low, high = from_scale(to_scale(np.array(value)) + np.array([-half, half])).tolist()
    return Figure(value, low, high)
