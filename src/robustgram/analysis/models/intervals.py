"""Intervals that hold the figure of another such sample of text 95 times in 100.

Two samples differ by √2 times the spread of one, so these are wider than confidence intervals.
"""

import math
from collections.abc import Iterable

import numpy as np
from scipy.special import stdtrit


def reach(variance: float, runs: int) -> float:
    """Half an interval's width, from a statistic's variance over so many resamples."""
    return float(stdtrit(runs - 1, 0.975)) * math.sqrt(2 * variance * (1 + 1 / runs))


def interval(
    values: Iterable[float], centre: float, limit: float = math.inf
) -> tuple[float | None, float | None]:
    """An interval within ±limit, from a statistic's values over resamples."""
    known = np.array([value for value in values if not math.isnan(value)])
    if len(known) < 2:
        return None, None
    half = reach(known.var(ddof=1), len(known))
    return max(centre - half, -limit), min(centre + half, limit)
