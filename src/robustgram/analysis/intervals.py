"""An interval from a statistic's values over resamples."""

import math
from collections.abc import Iterable

import numpy as np
from scipy.special import stdtrit


def interval(
    values: Iterable[float], centre: float, limit: float = math.inf
) -> tuple[float | None, float | None]:
    """95% by Student's t, within ±limit. Percentiles of twenty runs would be too narrow."""
    known = np.array([value for value in values if not math.isnan(value)])
    if len(known) < 2:
        return None, None
    reach = float(stdtrit(len(known) - 1, 0.975) * known.std(ddof=1))
    return max(centre - reach, -limit), min(centre + reach, limit)
