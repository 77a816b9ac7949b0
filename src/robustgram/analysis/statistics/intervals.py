"""The two kinds of 95% interval.

A confidence interval holds the true value 95 times in 100. The range over resamples, which only
`stability` and `axis` give, holds the figure of another such corpus as often. Two samples differ by
√2 times the standard error of one, so that range is wider by this factor.
"""

import math
from collections.abc import Iterable

import numpy as np
from scipy.special import stdtrit

from ...runtime.arrays import Doubles, Longs

UPPER_QUANTILE = 0.975  # of a two-sided interval of 95%


def half_width(variance: Doubles, degrees_of_freedom: Doubles | Longs | float) -> Doubles:
    """Half the width of the confidence interval of each figure that has this sampling variance."""
    t_quantile = stdtrit(degrees_of_freedom, UPPER_QUANTILE)
    half: Doubles = t_quantile * np.sqrt(variance)
    return half


def resampled_half_width(variance: float, n_runs: int) -> float:
    """Half the width of the range of a figure that has this variance over bootstrap runs.

    The factor 1 + 1 / n_runs allows for the centre being estimated from the runs too.
    """
    t_quantile = float(stdtrit(n_runs - 1, UPPER_QUANTILE))
    return t_quantile * math.sqrt(2 * variance * (1 + 1 / n_runs))


def resampled_interval(
    values: Iterable[float], centre: float, limit: float = math.inf
) -> tuple[float | None, float | None]:
    """The interval around `centre`, within ±`limit`, from a figure's values in bootstrap runs.

    A run that lacks the figure has NaN. With fewer than two other runs, there is no interval.
    """
    known_values = np.array([value for value in values if not math.isnan(value)])
    if len(known_values) < 2:
        return None, None
    half = resampled_half_width(known_values.var(ddof=1), len(known_values))
    return max(centre - half, -limit), min(centre + half, limit)
