"""The effect size of a term: how far apart the fitted vectors of its levels lie.

For two levels with the fitted vectors a and b, and with each square debiased,

    effect = ‖a − b‖² / (‖a‖² + ‖b‖² + ridge).

That is 1 − their cosine if they are equally long. With more levels, both sums run over all pairs.
In the code, the numerator and the denominator are both halved.

A term is one part of a regression's formula, such as party, and its levels are its values. A
debiased square is a squared length, less what noise alone adds to it on average. An estimate is Σ
c_i √w_i y_i over a word's observations, and the c_i are its estimator weights.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...runtime.arrays import Bools, Doubles, Floats
from ..numeric.sums import (
    cross_products_by_code,
    multiply_by_code,
    squared_norms,
    sum_vectors_by_code,
)
from .cluster_robust import (
    TINY,
    ClusterScores,
    SquaredLength,
    cluster_scores,
    squared_length,
    squared_length_of_fit,
)
from .intervals import half_width
from .least_squares import Fit

# The ridge is this share of the mean square of a use. Without it, a word whose contexts average
# out to nothing would divide by zero.
RIDGE = 0.03
_LARGEST_EFFECT = 2  # of two vectors that point in opposite directions


@dataclass(frozen=True)
class Effects:
    """The effect of one term on each word. An array with no stated shape is (n_words,)."""

    is_estimable: Bools  # the controls do not determine the term among the word's observations
    unclipped_size: Doubles  # which noise can take below 0
    half_width: Doubles  # of a plain confidence interval around that size
    high: Doubles  # the upper end of the interval. `lower_ends` gives the other.
    divisor: Doubles  # the size is the debiased square of the contrasts over this
    contrast_squares: SquaredLength
    distance: Doubles  # the size without debiasing
    signal: Doubles  # the debiased square of the levels' vectors, averaged over the levels
    noise: Doubles  # what noise adds to that square
    level_vectors: Floats  # (n_words, n_levels, dim)
    level_scores: Floats  # (n_words, n_levels, n_clusters, dim): the scores of those vectors
    contrast_weights: Doubles  # (n_observations, n_contrasts): the estimator weights of a − b
    fit: Fit  # of the controls and the term

    @cached_property
    def size(self) -> Doubles:
        """The effect, from 0 to 2."""
        return self.unclipped_size.clip(0, _LARGEST_EFFECT)


def lower_ends(sizes: Doubles, half_widths: Doubles, needed_shares: Doubles) -> Doubles:
    """The lower ends of effects' intervals, which are above 0 just if the test gives p ≤ 0.05.

    All arrays are (n_words,), and `needed_shares` are as in `Verdicts`.

    Far from 0, the lower end L is the effect e less the plain half-width. But a squared length is
    noisier the larger it is, so an L near 0 needs a smaller margin. At L = 0, that margin is the
    effect that the test needs. Its square grows linearly, up to the plain one at L = needed:

        (e − L)² = needed² + growth · L
    """
    needed = needed_shares * sizes
    margins = np.maximum(half_widths, needed)
    growth = (margins**2 - needed**2) / np.where(needed > 0, needed, np.inf)

    # L is the smaller root of L² − (2e + growth) L + (e² − needed²), in a form that cannot cancel.
    linear = 2 * sizes + growth
    constant = sizes**2 - needed**2
    root = np.sqrt(np.maximum(linear**2 - 4 * constant, 0))
    ends_near_zero = 2 * constant / (linear + root + TINY)
    plain_ends = sizes - margins
    return np.where(plain_ends > needed, plain_ends, ends_near_zero)


def level_contrasts(level_shares: Doubles, lower_terms: Doubles) -> Doubles:
    """Each word's contrasts (n_words, n_levels, n_levels) among the levels of a term.

    Each column is one contrast. Together they measure what is left of the levels' vectors after a
    weighted regression on a constant and on the `lower_terms` (n_levels, n_columns), which are the
    main effects of an interaction. The weights are the `level_shares` (n_words, n_levels).

    The squares of a word's contrasts add up to 1, or to 0 if nothing is left.
    """
    n_levels = len(lower_terms)
    root_shares = np.sqrt(level_shares)[:, :, None]
    x = root_shares * np.column_stack([np.ones(n_levels), lower_terms])
    residual_maker = np.eye(n_levels) - x @ np.linalg.pinv(x, 1e-7)
    contrasts = root_shares * residual_maker
    total_squares = squared_norms(contrasts).sum(axis=1)
    # Dividing by ∞ gives zeros to a word that has nothing left.
    norms = np.sqrt(np.where(total_squares > 1e-12, total_squares, np.inf))
    normalised: Doubles = contrasts / norms[:, None, None]
    return normalised


def estimate_effects(
    control_fit: Fit, columns: Doubles, columns_at_levels: Doubles, contrasts: Doubles
) -> Effects:
    """The effect on each word of a term's `columns` (n_observations, n_columns).

    `control_fit` has the columns that are held fixed. `columns_at_levels` (n_words, n_levels,
    n_columns) has the values that the term's columns take at each level. `contrasts` (n_words,
    n_levels, n_contrasts) are as `level_contrasts` gives them.
    """
    observations = control_fit.observations
    words = observations.words
    n_words = observations.n_words
    fit, coefficient_weights = control_fit.add_columns(columns)

    level_weights, level_offsets = weights_of_levels(
        fit, coefficient_weights, columns, columns_at_levels
    )
    level_vectors = fit.estimates(level_weights)

    # The numerator is the square of the contrasts among those vectors.
    contrast_weights = multiply_by_code(level_weights, words, contrasts)
    numerator = squared_length_of_fit(fit, contrast_weights)

    # The denominator is the mean of their own squares. A level counts as it does in the contrasts.
    level_scales = np.sqrt(squared_norms(contrasts))  # (n_words, n_levels)
    scaled_vectors = level_vectors * level_scales.astype(np.float32)[:, :, None]
    scaled_scores, _ = cluster_scores(fit, level_weights * level_scales[words])
    denominator = squared_length(scaled_vectors.reshape(n_words, -1), scaled_scores)

    ridge = RIDGE * observations.mean_squares / 2
    divisor = np.maximum(denominator.debiased, 0) + ridge
    size = numerator.debiased / divisor
    clipped_size = size.clip(0, _LARGEST_EFFECT)
    distance = numerator.raw / (denominator.raw + ridge)

    # The variance of a ratio, by the delta method.
    influences = numerator.influences - clipped_size[:, None] * denominator.influences
    variance = squared_norms(influences) / divisor**2
    half = half_width(variance, numerator.degrees_of_freedom)

    wanted_contrasts = contrasts.transpose(0, 2, 1) @ level_offsets
    return Effects(
        is_estimable=_is_estimable(fit, columns, contrast_weights, wanted_contrasts),
        unclipped_size=size,
        half_width=half,
        high=np.minimum(clipped_size + half, _LARGEST_EFFECT),
        divisor=divisor,
        contrast_squares=numerator,
        distance=distance.clip(0, _LARGEST_EFFECT),
        signal=denominator.debiased,
        noise=denominator.raw - denominator.debiased,
        level_vectors=level_vectors,
        level_scores=_unscaled_by_level(scaled_scores, level_scales),
        contrast_weights=contrast_weights,
        fit=fit,
    )


def weights_of_levels(
    fit: Fit, coefficient_weights: Doubles, columns: Doubles, columns_at_levels: Doubles
) -> tuple[Doubles, Doubles]:
    """The estimator weights (n_observations, n_levels) of the levels' fitted vectors.

    A level's fitted vector is ȳ + (x_level − x̄)'β, with the controls at their means. The
    `coefficient_weights` (n_observations, n_columns) are the estimator weights of β. The second
    result is x_level − x̄ (n_words, n_levels, n_columns).
    """
    observations = fit.observations
    words = observations.words
    total_weights = observations.sum_by_word(observations.weights)[words]
    shares = observations.weights / total_weights
    column_means = sum_vectors_by_code(words, shares, columns, observations.n_words)
    level_offsets = columns_at_levels - column_means[:, None]
    mean_weights = (fit.root_weights / total_weights)[:, None]
    offset_weights = multiply_by_code(coefficient_weights, words, level_offsets.transpose(0, 2, 1))
    return mean_weights + offset_weights, level_offsets


def _is_estimable(
    fit: Fit, columns: Doubles, contrast_weights: Doubles, wanted_contrasts: Doubles
) -> Bools:
    """Whether each word's contrasts L'β can be estimated without bias, which needs c'X = L'.

    `wanted_contrasts` is L' (n_words, n_contrasts, n_columns).
    """
    observations = fit.observations
    factors = contrast_weights * fit.root_weights[:, None]
    achieved = cross_products_by_code(observations.words, factors, columns, observations.n_words)
    shortfall = squared_norms(achieved - wanted_contrasts).sum(axis=1)
    is_estimable: Bools = shortfall < 1e-6 * squared_norms(wanted_contrasts).sum(axis=1)
    return is_estimable


def _unscaled_by_level(scaled_scores: ClusterScores, level_scales: Doubles) -> Floats:
    """The scores (n_words, n_levels, n_clusters, dim) of the levels' vectors themselves.

    The memory of `scaled_scores` is reused, so they cannot be used afterwards.
    """
    n_words, n_clusters, _ = scaled_scores.vectors.shape
    n_levels = level_scales.shape[1]
    scores = scaled_scores.vectors.reshape(n_words, n_clusters, n_levels, -1).transpose(0, 2, 1, 3)
    divisors = np.where(level_scales > 0, level_scales, 1).astype(np.float32)
    scores /= divisors[:, :, None, None]
    return scores
