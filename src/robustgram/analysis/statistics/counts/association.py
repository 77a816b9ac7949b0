"""The familiar figures of corpus linguistics. They describe counts, and say nothing of chance.

In each function, a word has `count` uses among `tokens`, and `other_count` among `other_tokens`.
The arguments are arrays that broadcast together.
"""

import numpy as np
from scipy.special import xlogy

from ....runtime.arrays import Doubles

MILLION = 1e6  # a rate is given in so many tokens
_COUNT_FOR_ZERO = 0.5


def _without_zeros(counts: Doubles) -> Doubles:
    """The counts with half a use in place of none, so that every ratio is finite (Hardie 2014)."""
    return np.where(counts > 0, counts, _COUNT_FOR_ZERO)


def log_ratio(
    count: Doubles, tokens: Doubles, other_count: Doubles, other_tokens: Doubles
) -> Doubles:
    """The binary logarithm of the ratio of the two rates (Hardie 2014)."""
    rate = _without_zeros(count) / tokens
    other_rate = _without_zeros(other_count) / other_tokens
    ratios: Doubles = np.log2(rate / other_rate)
    return ratios


def log_likelihood(
    count: Doubles, tokens: Doubles, other_count: Doubles, other_tokens: Doubles
) -> Doubles:
    """G² over all four cells of the table of word against side (Dunning 1993)."""
    rate = (count + other_count) / (tokens + other_tokens)
    cells = (
        (count, tokens * rate),
        (other_count, other_tokens * rate),
        (tokens - count, tokens * (1 - rate)),
        (other_tokens - other_count, other_tokens * (1 - rate)),
    )
    total = np.zeros(np.shape(rate))
    for observed, expected in cells:
        total += xlogy(observed, observed / np.where(expected > 0, expected, 1))
    return np.maximum(2 * total, 0)


def log_dice(together: Doubles, count: Doubles, other_count: Doubles) -> Doubles:
    """The logDice of two words with these counts, and so many uses `together` (Rychlý 2008)."""
    scores: Doubles = 14 + np.log2(2 * together / (count + other_count))
    return scores
