"""Allow for the items of one group being alike: the one-way random-effects model.

The items are uses, and the groups are units of text; or the items are units, and the groups are
clusters. With the variance σ² within groups and τ² between them, the mean of a group of weight W
has the variance σ²/W + τ². That is 1 + W τ²/σ² times the variance of a mean of independent items,
and this factor is the design effect. Both variances are estimated by the analysis of variance.
"""

import numpy as np

from ...runtime.arrays import Doubles, Floats, Longs
from ..numeric.sums import count_by_code, squared_norms, sum_by_code, sum_vectors_by_code

# The vectors are in single precision, so a variance below this share of a mean square is rounding.
_ROUNDING = 1e-5


def relative_precisions(
    means: Floats, weights: Doubles, words: Longs, item_squares: Doubles, item_counts: Doubles
) -> Doubles:
    """The factor (n_groups,) by which each group's weight must be multiplied.

    The factor is 1 / the design effect, scaled so that a word's new weights have the mean 1.

    `means` (n_groups, dim) and `weights` (n_groups,) describe the groups, and `words` (n_groups,)
    says which word each group belongs to. `item_squares` (n_words,) has the weighted sum of the
    squared lengths of each word's items, and `item_counts` (n_words,) has their number.
    """
    n_words = len(item_squares)
    n_groups = count_by_code(words, n_words)
    total_weight = sum_by_code(words, weights, n_words)
    group_squares = sum_by_code(words, weights * squared_norms(means), n_words)

    # σ² is the mean square within groups.
    within_variance = (item_squares - group_squares) / np.maximum(item_counts - n_groups, 1)
    smallest_variance = _ROUNDING * group_squares / total_weight + 1e-30
    within_variance = np.maximum(within_variance, smallest_variance)

    # The sum of squares between groups has the expectation (n_groups − 1) σ² + multiplier · τ².
    weighted_sum = sum_vectors_by_code(words, weights, means, n_words)
    between_squares = group_squares - squared_norms(weighted_sum) / total_weight
    multiplier = total_weight - sum_by_code(words, weights**2, n_words) / total_weight
    excess = np.maximum(between_squares - (n_groups - 1) * within_variance, 0)
    between_variance = excess / np.maximum(multiplier, 1e-9)

    design_effects = 1 + weights * (between_variance / within_variance)[words]
    precisions = 1 / design_effects
    mean_weight = sum_by_code(words, precisions * weights, n_words) / n_groups
    return precisions / mean_weight[words]
