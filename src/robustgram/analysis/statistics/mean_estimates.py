"""One word's mean in each group, with its cluster scores, and with any controls held fixed.

A cluster's score is its share of a mean's error. The clusters here are the N_BLOCKS blocks of
`Observations`. Each mean is a weighted sum of the observations, whose weights are its coefficients.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...runtime.arrays import Bools, Doubles, Floats, Longs
from ..numeric.sizes import N_BLOCKS
from ..numeric.sums import cross_products_by_code, squared_norms, sum_by_code, sum_vectors_by_code
from .cluster_robust import TINY, ClusterScores, leverage_adjustments
from .effects import weights_of_levels
from .least_squares import ROUNDING, Fit
from .observations import Observations


class MeanEstimates(NamedTuple):
    means: Floats  # (n_groups, dim)
    # These have a row for each group in place of a word. A group's `weight_squares` add up to 1.
    scores: ClusterScores
    precisions: Doubles  # (n_groups,): 1 / the mean's variance, if a unit of weight has variance 1
    coefficients: csr_array | Doubles  # (n_observations, n_groups)


def plain_means(observations: Observations, groups: Longs) -> MeanEstimates:
    """The weighted mean of each of the `groups` (n_observations,), which are numbered from 0.

    For a plain mean, a cluster's leverage is simply its share of the group's weight.
    """
    group_weights = sum_by_code(groups, observations.weights)
    n_groups = len(group_weights)
    shares = observations.weights / group_weights[groups]
    means = sum_vectors_by_code(groups, shares, observations.vectors, n_groups)

    shape = (n_groups, N_BLOCKS)
    cells = groups * N_BLOCKS + observations.blocks
    cluster_shares = sum_by_code(cells, shares, n_groups * N_BLOCKS)
    adjustments = leverage_adjustments(cluster_shares, cluster_shares**2)
    residuals = observations.vectors - means[groups]
    scores = sum_vectors_by_code(cells, shares * adjustments[cells], residuals, n_groups * N_BLOCKS)
    if observations.baseline:
        baseline_scores = observations.baseline.scores_of(
            observations.documents, groups, shares[:, None]
        )
        scores -= baseline_scores.reshape(scores.shape)
    cluster_scores = ClusterScores(
        scores.reshape(*shape, -1), cluster_shares.reshape(shape), adjustments.reshape(shape)
    )
    coefficients = csr_array((shares, groups, np.arange(len(groups) + 1)))
    return MeanEstimates(means, cluster_scores, group_weights, coefficients)


def are_free_of_controls(control_fit: Fit, groups: Longs) -> Bools:
    """Which observations are in a group that the controls do not pick out by themselves.

    If only one party wrote in some genre, and wrote in no other, then that party cannot be compared
    with the others while the genre is held fixed.
    """
    _, group_numbers = np.unique(groups, return_inverse=True)
    indicators = _indicators(group_numbers)
    unexplained = (control_fit.partial_out(indicators) ** 2).sum(axis=0)
    is_free: Bools = unexplained > ROUNDING * (control_fit.observations.weights @ indicators)
    return is_free[group_numbers]


def adjusted_weights(control_fit: Fit, groups: Longs) -> tuple[Fit, Doubles] | None:
    """The fit with the groups, and the estimator weights (n_observations, n_groups) of their means.

    Each mean is the one that its group would have if its controls stood at their overall means, as
    in an analysis of covariance. The result is None if the controls leave no way to work that out.
    """
    indicators = _indicators(groups)
    n_groups = indicators.shape[1]
    fit, coefficient_weights = control_fit.add_columns(indicators)
    weights, _ = weights_of_levels(fit, coefficient_weights, indicators, np.eye(n_groups)[None])
    # A mean without bias gives its own group the total weight 1, and each other group 0.
    totals = (weights * fit.root_weights[:, None]).T @ indicators
    return (fit, weights) if np.allclose(totals, np.eye(n_groups), atol=1e-3) else None


def adjusted_means(control_fit: Fit, groups: Longs) -> MeanEstimates | None:
    """Like `plain_means`, but with the controls held fixed. See `adjusted_weights`."""
    fit_and_weights = adjusted_weights(control_fit, groups)
    if fit_and_weights is None:
        return None
    fit, weights = fit_and_weights
    observations = fit.observations
    blocks = observations.blocks
    coefficients = weights * fit.root_weights[:, None]

    # These are (N_BLOCKS, n_groups), and the scores are (N_BLOCKS, n_groups, dim).
    weight_squares = sum_vectors_by_code(blocks, np.ones(len(blocks)), weights**2, N_BLOCKS)
    fitted_squares = squared_norms(cross_products_by_code(blocks, weights, fit.basis, N_BLOCKS))
    adjustments = leverage_adjustments(weight_squares, fitted_squares)
    scores = cross_products_by_code(blocks, weights * adjustments[blocks], fit.residuals, N_BLOCKS)

    scores = np.ascontiguousarray(scores.transpose(1, 0, 2))
    if observations.baseline:
        scores -= observations.baseline.scores_of(
            observations.documents, observations.words, coefficients
        )[0]
    precisions = 1 / (weight_squares.sum(axis=0) + TINY)
    cluster_scores = ClusterScores(scores, (weight_squares * precisions).T, adjustments.T)
    return MeanEstimates(fit.estimates(weights)[0], cluster_scores, precisions, coefficients)


def _indicators(groups: Longs) -> Doubles:
    indicators: Doubles = (groups[:, None] == np.arange(groups.max() + 1)).astype(float)
    return indicators
