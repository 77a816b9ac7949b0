"""Confidence intervals of rates, which allow for a word's coming in bursts.

The dispersion φ of a count is its variance over its mean. It is 1 if the tokens are independent,
and about the size of a burst if they are not. A count y then holds as much evidence as y / φ
independent uses, and gets the interval of a Poisson count of that size (Korn & Graubard 1998).
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaincinv, ndtri, stdtrit

from ....runtime.arrays import Doubles, Longs
from ..cells.design import TINY
from ..intervals import UPPER_QUANTILE


class Intervals(NamedTuple):
    lows: Doubles
    highs: Doubles


class Noise(NamedTuple):
    dispersions: Doubles
    degrees: Doubles  # of freedom, with which each dispersion is known


def rate_intervals(uses: Doubles, tokens: Doubles, groups: Longs, n_groups: int) -> Intervals:
    """The 95% interval (n_groups,) of one word's uses per token, or NaN if a group has one source.

    The arrays have an entry for each source in each group in which it has text.
    """
    counts = np.bincount(groups, uses, n_groups).astype(float)
    group_tokens = np.bincount(groups, tokens, n_groups).clip(1)
    shares = tokens / group_tokens[groups]  # a source's share of its group is also its leverage
    squares = (uses - shares * counts[groups]) ** 2 / (1 - shares + TINY)
    variances = np.bincount(groups, squares, n_groups).astype(float)
    degrees = 1 / (np.bincount(groups, shares**2, n_groups) + TINY) - 1
    has_interval = np.bincount(groups, minlength=n_groups) > 1

    noise = moderate(variances * has_interval, counts * has_interval, degrees * has_interval)
    dispersions = noise.dispersions * widening(noise.degrees)
    effective_counts = counts / dispersions
    units = np.where(has_interval, dispersions / group_tokens, np.nan)
    lows = gammaincinv(effective_counts + TINY, 1 - UPPER_QUANTILE)
    highs = gammaincinv(effective_counts + 1, UPPER_QUANTILE)
    return Intervals(lows * units, (highs * units).clip(max=1))


def moderate(variances: Doubles, counts: Doubles, degrees: Doubles) -> Noise:
    """The noise of each group's count. The arrays are (n_groups,) or (n_groups, n_words).

    A group with few uses or none cannot show how large a burst may be. So each group is given one
    more burst, of the size that all the groups together show.
    """
    pooled = np.maximum(variances.sum(axis=0) / (counts.sum(axis=0) + TINY), 1)
    dispersions = (variances + pooled**2) / (counts + pooled)

    # Satterthwaite's degrees of freedom, for the mixture of the group's own and the pooled estimate
    own_shares = counts / (counts + pooled)
    own_part = own_shares**2 / np.maximum(degrees, 1)
    pooled_part = (1 - own_shares) ** 2 / np.maximum(degrees.sum(axis=0), 1)
    return Noise(np.maximum(dispersions, 1), 1 / (own_part + pooled_part))


def widening(degrees: Doubles, quantiles: Doubles | float = UPPER_QUANTILE) -> Doubles:
    """The factor on a variance that turns a normal interval into Student's with these degrees."""
    factors: Doubles = (stdtrit(degrees, quantiles) / ndtri(quantiles)) ** 2
    return factors
