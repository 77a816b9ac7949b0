"""When a word changed, if it changed in one step: the range of its change point.

The posterior of a split, under a flat prior, is proportional to exp(gain / 2σ²), where the gain is
the sum of squares that the split explains. Moving a split adds noise only along the difference
between its two sides, so σ² is the variance of the residuals in that one direction.

The groups are in order, such as years. Split k puts the groups up to k on the first side, and the
later ones on the second.
"""

import numpy as np

from ...runtime.arrays import Doubles, Longs
from ..numeric.codes import run_starts
from ..numeric.sums import squared_norms, sum_by_code, sum_vectors_by_code
from .least_squares import Fit

_TAILS = np.array([0.025, 0.975])


def change_point_ranges(
    control_fit: Fit, gains: Doubles, best_splits: Longs, best_column: Doubles
) -> Longs:
    """The central 95% (n_words, 2) of the posterior of the first group after each word's change.

    `gains` (n_words, n_splits) has −∞ for a split that cannot be judged. `best_column`
    (n_observations,) marks the first side of each word's best split. It must have the controls
    partialled out, and the length 1 for each word. The range always holds the best split.
    """
    finite_gains = np.maximum(gains, -1e30)  # −∞ would give NaN in the arithmetic below
    best_gains = finite_gains[np.arange(len(best_splits)), best_splits]

    # The best gain is the debiased squared length of the difference, so dividing by it gives σ².
    # If that gain is not above 0, the posterior is flat.
    unscaled_variances = _variance_along_difference(control_fit, best_column)
    half_precisions = np.maximum(best_gains, 0) / (2 * unscaled_variances + 1e-30)

    shortfalls = finite_gains - finite_gains.max(axis=1, keepdims=True)
    likelihoods = np.exp(shortfalls * half_precisions[:, None])
    cumulative = np.where(np.isfinite(gains), likelihoods, 0).cumsum(axis=1)
    thresholds = cumulative[:, -1:, None] * _TAILS  # (n_words, 1, 2)
    # The number of splits whose running total is below a threshold is the split that reaches it.
    lowest_splits, highest_splits = (cumulative[:, :, None] < thresholds).sum(axis=1).T

    # Split k ends with group k, so the first group after the change is k + 1.
    lowest_groups = np.minimum(lowest_splits, best_splits) + 1
    highest_groups = np.maximum(highest_splits, best_splits) + 1
    return np.column_stack([lowest_groups, highest_groups])


def _variance_along_difference(control_fit: Fit, best_column: Doubles) -> Doubles:
    """The variance (n_words,) of the residuals' dot products with the difference of the sides.

    The variance is taken over observations and over clusters, and the larger of the two counts.
    """
    observations = control_fit.observations
    words = observations.words
    differences = sum_vectors_by_code(
        words, best_column, control_fit.residuals, observations.n_words
    )
    products = np.einsum("ij,ij->i", control_fit.residuals, differences[words])
    # Take out what the best split itself explains.
    residual_products = products - best_column * squared_norms(differences)[words]

    observation_squares = observations.sum_by_word(residual_products**2)
    cluster_sums = sum_by_code(observations.word_blocks, residual_products)
    word_of_cluster = words[run_starts(observations.word_blocks)]
    cluster_squares = sum_by_code(word_of_cluster, cluster_sums**2)

    leverages = squared_norms(control_fit.basis)
    degrees_of_freedom = np.maximum(observations.sum_by_word(1 - leverages) - 1, 1)
    variances: Doubles = np.maximum(observation_squares, cluster_squares) / degrees_of_freedom
    return variances
