"""The noise of a linear estimate, judged by whole clusters.

An estimate is b = Σ c_i y_i, with the estimator weights c. A cluster's score s_g = Σ c_i r_i is its
share of that sum, with the residuals r in place of y. Σ s_g s_g' is then the usual sandwich
estimate of the variance of b. Only its trace, Σ ‖s_g‖², is needed here.

Residuals are smaller than errors, so each score is multiplied by 1 / √(1 − h_g), where
h_g = c_g' H c_g / c_g' c_g is the cluster's leverage along its own estimator weights. This is a
scalar approximation of the CR2 adjustment of Bell & McCaffrey (2002). With one observation in each
cluster it is exactly HC2.

H is the hat matrix of the fit, and c_g has the estimator weights of cluster g. The baseline is the
corpus-wide regression that has been subtracted from y, and it has scores of its own.

The clusters here are the blocks of `Observations`, each of which holds whole clusters.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Doubles, Floats, Longs
from ..numeric.codes import positions_in_runs, run_starts
from ..numeric.sizes import N_BLOCKS
from ..numeric.sums import cross_products_by_code, squared_norms, sum_by_code
from .least_squares import Fit
from .observations import Observations

TINY = 1e-300  # is added to a divisor that is 0 only where the dividend is 0 too
_MOST_EXACT_ESTIMATES = 32


@dataclass(frozen=True)
class ClusterScores:
    """The scores of one estimate for each word. A word with fewer clusters is padded with zeros.

    Several estimates of one word count as a single longer vector, so width = n_estimates · dim.
    """

    vectors: Floats  # (n_words, n_clusters, width): s_g / √(1 − h_g), less the baseline's score
    weight_squares: Doubles  # (n_words, n_clusters): c_g' c_g
    adjustments: Floats  # (n_words, n_clusters): 1 / √(1 − h_g)


@dataclass(frozen=True)
class SquaredLength:
    """The squared length of each word's estimate."""

    raw: Doubles  # (n_words,): ‖b‖², which noise makes too large
    debiased: Doubles  # (n_words,): ‖b‖² − Σ ‖s_g‖²
    degrees_of_freedom: Doubles  # (n_words,)
    influences: Doubles  # (n_words, n_clusters): their squares sum to the variance of `debiased`


def leverage_adjustments(weight_squares: Doubles, fitted_squares: Doubles) -> Floats:
    """Each cluster's 1 / √(1 − h_g), from its c_g' c_g and its c_g' H c_g.

    A cluster gets 0 if it has no weight in the estimate, or if it is fitted exactly.
    """
    residual_squares = weight_squares - fitted_squares
    has_residual = (residual_squares > 1e-5 * weight_squares) & (weight_squares > 1e-20)
    inflation = weight_squares / np.where(has_residual, residual_squares, np.inf)
    return np.sqrt(inflation).astype(np.float32)


def squared_length(estimates: Floats, scores: ClusterScores) -> SquaredLength:
    """The squared length of `estimates` (n_words, width), with and without the bias of noise."""
    raw = squared_norms(estimates)
    score_squares = squared_norms(scores.vectors)
    bias = score_squares.sum(axis=1)

    # Satterthwaite's effective number of clusters is 1 / Σ share².
    shares = scores.weight_squares / (scores.weight_squares.sum(axis=1)[:, None] + TINY)
    effective_clusters = 1 / (squared_norms(shares) + TINY)
    degrees_of_freedom = (effective_clusters - 1).clip(1)

    # The debiased square is a U-statistic, a sum over pairs of different clusters. Its linearised
    # jackknife takes out twice a cluster's product with all the other clusters.
    products_with_estimate = (scores.vectors @ estimates[:, :, None])[:, :, 0]
    products_with_itself = scores.adjustments * (score_squares - shares * bias[:, None])
    influences = 2 * (products_with_estimate - products_with_itself)
    return SquaredLength(raw, raw - bias, degrees_of_freedom, influences)


def squared_length_of_fit(fit: Fit, estimator_weights: Doubles) -> SquaredLength:
    """The sum of the squared lengths of each word's estimates with these weights."""
    estimates = fit.estimates(estimator_weights).reshape(fit.observations.n_words, -1)
    scores, _ = cluster_scores(fit, estimator_weights)
    return squared_length(estimates, scores)


def noise_of_independent_uses(fit: Fit, estimator_weights: Doubles) -> Doubles:
    """What noise would add (n_words,) to the squared length, if all the uses were independent.

    This is the trace of the HC1 sandwich over single uses, which the R package conText subtracts.
    Every use must have the same weight.
    """
    observations = fit.observations
    weight_squares_of_use = squared_norms(estimator_weights) / observations.n_uses
    residual_squares = observations.scatters + squared_norms(fit.residuals)
    n_uses = observations.sum_by_word(observations.n_uses)
    n_coefficients = observations.sum_by_word(squared_norms(fit.basis))
    correction = n_uses / np.maximum(n_uses - n_coefficients, 1)
    noise: Doubles = correction * observations.sum_by_word(weight_squares_of_use * residual_squares)
    return noise


class _Grid(NamedTuple):
    """A grid with a row for each word, in whose first cells are the blocks that have the word."""

    shape: tuple[int, int]  # (n_words, the most blocks that any word has)
    cell_of_observation: Longs  # (n_observations,): an index into the flattened grid
    # (n_words, N_BLOCKS): the cell of every block. A block that lacks the word still has a score in
    # the baseline, so it is merged into the cell of a block that has the word.
    cell_of_block: Longs


def _grid_of(observations: Observations) -> _Grid:
    first_rows = run_starts(observations.word_blocks)  # one for each combination of word and block
    words = observations.words[first_rows]
    blocks = observations.blocks[first_rows]
    columns = positions_in_runs(words)
    blocks_per_word = np.bincount(words)
    n_columns = int(blocks_per_word.max())

    # Every block is first given one of the word's columns in turn. Then the blocks that have the
    # word get their own.
    column_of_block = np.arange(N_BLOCKS) % blocks_per_word[:, None]
    column_of_block[words, blocks] = columns
    row_starts = np.arange(observations.n_words) * n_columns
    return _Grid(
        shape=(observations.n_words, n_columns),
        cell_of_observation=(row_starts[words] + columns)[observations.word_blocks],
        cell_of_block=row_starts[:, None] + column_of_block,
    )


def cluster_scores(fit: Fit, estimator_weights: Doubles) -> tuple[ClusterScores, Doubles]:
    """The scores of the estimates that have `estimator_weights` (n_observations, n_estimates).

    The second result has each cluster's Q_g' c_g (n_words, n_clusters, n_estimates · n_basis), the
    coordinates of its estimator weights in the fit's basis, whose square is c_g' H c_g.
    """
    observations = fit.observations
    grid = _grid_of(observations)
    cells = grid.cell_of_observation
    n_words, n_clusters = grid.shape
    n_cells = n_words * n_clusters

    weight_squares = sum_by_code(cells, squared_norms(estimator_weights), n_cells)
    projections = cross_products_by_code(cells, estimator_weights, fit.basis, n_cells)
    fitted_squares = squared_norms(projections).sum(axis=1)
    adjustments = leverage_adjustments(weight_squares, fitted_squares)

    adjusted_weights = estimator_weights * adjustments[cells, None]
    scores = cross_products_by_code(cells, adjusted_weights, fit.residuals, n_cells)
    if observations.baseline:
        _subtract_baseline_scores(scores, fit, estimator_weights, grid)

    result = ClusterScores(
        vectors=scores.reshape(n_words, n_clusters, -1),
        weight_squares=weight_squares.reshape(grid.shape),
        adjustments=adjustments.reshape(grid.shape),
    )
    return result, projections.reshape(n_words, n_clusters, -1)


def _subtract_baseline_scores(
    scores: Floats, fit: Fit, estimator_weights: Doubles, grid: _Grid
) -> None:
    """Subtract the baseline's scores from `scores` (n_cells, n_estimates, dim), in place."""
    observations = fit.observations
    assert observations.baseline
    # Each block's score goes to the row of its cell and its estimate.
    n_estimates = estimator_weights.shape[1]
    estimate_numbers = np.arange(n_estimates)[:, None]
    targets = grid.cell_of_block[:, None, :] * n_estimates + estimate_numbers
    coefficients = estimator_weights * fit.root_weights[:, None]
    observations.baseline.subtract_scores(
        scores, targets, observations.documents, observations.words, coefficients
    )


def weight_overlaps(observations: Observations, estimator_weights: Doubles) -> Doubles:
    """How far each two clusters inform the same estimates: tr(C_g'C_g C_h'C_h).

    C_g has cluster g's rows of the `estimator_weights` (n_observations, n_estimates). The result is
    (n_words, n_clusters, n_clusters), with the clusters in the order of their scores.
    """
    if estimator_weights.shape[1] <= _MOST_EXACT_ESTIMATES:
        information = cross_products_by_cluster(observations, estimator_weights, estimator_weights)
    else:
        # So many estimates are those of as many groups, which are nearly uncorrelated. C_g'C_g
        # would fill the memory, and its diagonal stands in for it.
        ones = np.ones((len(observations), 1))
        information = cross_products_by_cluster(observations, ones, estimator_weights**2)
    overlaps: Doubles = information @ information.transpose(0, 2, 1)
    return overlaps


def cross_products_by_cluster(observations: Observations, x: Doubles, y: Doubles) -> Doubles:
    """Each cluster's X_g'Y_g, flattened to (n_words, n_clusters, n_x_columns · n_y_columns)."""
    grid = _grid_of(observations)
    n_words, n_clusters = grid.shape
    products = cross_products_by_code(grid.cell_of_observation, x, y, n_words * n_clusters)
    return products.reshape(n_words, n_clusters, -1)
