"""The test of `compare` and `regress`: a score bootstrap of a squared length, over clusters.

This is the wild cluster bootstrap applied to the scores, with no refitting (Kline & Santos 2012).

A cluster's score s_g is its share of an estimate, as `cluster_robust.py` works it out. If a word
differs, the scores of all clusters point the same way, and their products G_gh = s_g·s_h follow a
pattern K that the design gives. If it does not differ, each score is as likely as its opposite.

The statistic asks how far the sum of the products stands out from their scatter around that
pattern. It is put on the scale of a normal variable, so that rare and frequent words can be
compared. It is worked out for the scores as they are, and for many draws of random signs.
`pooled_null.py` turns those into p-values.

C is the matrix of the estimator weights, and C_g has the rows of cluster g. H is the hat matrix.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Doubles, Floats, Longs
from ..numeric.sizes import N_BLOCKS
from ..numeric.sums import Reals, squared_norms
from .cluster_robust import TINY, cluster_scores, weight_overlaps
from .least_squares import Fit

# The draws of all the words are pooled, so each of many words needs only a few.
_POOLED_DRAWS = 1 << 18
_FEWEST_DRAWS = 256
_MOST_DRAWS = 8192
_ROUNDING = 1e-6  # the products are in single precision, so a smaller share of a sum is not exact
_MEETING_RATIO = 1.645  # the 95% quantile of a normal variable
_LEAST_VARIANCE_RATIO = 1e-3  # keeps a divisor above 0 where the controls leave nothing to test


class Evidence(NamedTuple):
    """What one word's scores say."""

    statistic: float  # z
    null_statistics: Floats  # (n_draws,): z under each draw of signs
    chance_of_agreement: float  # the chance that the word's clusters would all agree in sign
    ratio: float  # t, the sum of the products over its standard error, from which z is made
    n_pairs: float  # the effective number of pairs of clusters


@dataclass(frozen=True)
class ScoreTests:
    evidence: list[Evidence]  # for each word
    debiased_squares: Doubles  # (n_words,): ‖C'Y‖² − Σ ‖s_g‖²
    adjustments: Floats  # (n_words, n_clusters): 1 / √(1 − leverage), which the scores have in them


def draws_per_word(n_words: int) -> int:
    """How many draws of signs each word needs, if so many words are tested."""
    return min(max(_POOLED_DRAWS // max(n_words, 1), _FEWEST_DRAWS), _MOST_DRAWS)


@cache
def random_signs() -> Floats:
    """A table (n_draws, N_BLOCKS) of +1 and −1, which is the same in every run."""
    signs = np.array([-1, 1], np.float32)
    return np.random.default_rng(0).choice(signs, (_MOST_DRAWS, N_BLOCKS))


def score_bootstrap(null_fit: Fit, estimator_weights: Doubles, n_draws: int) -> ScoreTests:
    """Test, for each word, that the estimates with these weights all have the expectation 0.

    `null_fit` has every column that is not under test, and the `estimator_weights`
    (n_observations, n_estimates) must be orthogonal to those columns.
    """
    observations = null_fit.observations
    scores, projections = cluster_scores(null_fit, estimator_weights)
    products = _gram_matrices(scores.vectors)  # (n_words, n_clusters, n_clusters)
    noise = _take_out_diagonals(products).sum(axis=1)
    debiased_squares = squared_norms(null_fit.estimates(estimator_weights)).sum(axis=1) - noise

    # Fitting makes the residuals of different clusters point away from one another. That lowers
    # s_g·s_h by σ² tr(C_g' H C_h) on average, which is added back.
    couplings = _gram_matrices(projections * scores.adjustments[:, :, None])
    _take_out_diagonals(couplings)
    error_variance = noise / (scores.weight_squares.sum(axis=1) + TINY)
    products += error_variance[:, None, None] * couplings

    overlaps = weight_overlaps(observations, estimator_weights)
    design = _describe_design(overlaps, couplings, scores.weight_squares, scores.adjustments)

    # Random signs give the sum of the products more variance than fitted residuals leave it.
    observed_sums = debiased_squares / np.sqrt(design.variance_ratios)
    n_uses = observations.sum_by_word(observations.n_uses).astype(np.int64)
    sums, fits = _sums_under_signs(products, design.pattern, n_uses, n_draws)
    sums[:, 0] = observed_sums

    ratios = _standardise(sums, fits, products, design.pattern)
    statistics = _on_normal_scale(ratios[:, :1], design.n_pairs)[:, 0]
    null_statistics = _draws_on_normal_scale(ratios[:, 1:], design)
    evidence = map(
        Evidence,
        statistics.tolist(),
        null_statistics,
        chance_of_agreement(design.n_pairs).tolist(),
        ratios[:, 0].tolist(),
        design.n_pairs.tolist(),
    )
    return ScoreTests(list(evidence), debiased_squares, scores.adjustments)


def _on_normal_scale(ratios: Floats, n_pairs: Doubles) -> Floats:
    """The statistics z for the `ratios` t (n_words, n), by Student's t with `n_pairs` degrees."""
    degrees = n_pairs[:, None].astype(np.float32)
    squares = np.maximum(degrees - 1, 0) * np.log1p(ratios**2 / np.maximum(degrees, 1))
    statistics: Floats = np.sign(ratios) * np.sqrt(squares)
    return statistics


def ratios_at(statistic: float, n_pairs: Doubles) -> Doubles:
    """The ratio t (n_words,) at which words with these `n_pairs` would get this `statistic` z."""
    exponents = statistic**2 / np.maximum(n_pairs - 1, TINY)
    ratios: Doubles = np.sqrt(n_pairs * np.expm1(np.minimum(exponents, 100)))
    return ratios


def effective_clusters(n_pairs: Doubles) -> Doubles:
    """The number n of equal clusters that would make so many pairs, n (n − 1) / 2."""
    n_clusters: Doubles = (1 + np.sqrt(1 + 8 * n_pairs)) / 2
    return n_clusters


def chance_of_agreement(n_pairs: Doubles) -> Doubles:
    """The chance that all the clusters agree in sign, if they make so many pairs."""
    chances: Doubles = 0.5 ** (effective_clusters(n_pairs) - 1)
    return chances


class _DesignFacts(NamedTuple):
    """What follows from each word's design alone, if all its observations are equally noisy."""

    pattern: Doubles  # (n_words, n_clusters, n_clusters): K, with zeros on its diagonal
    variance_ratios: Doubles  # (n_words,): the statistic's true variance over that under signs
    n_plain_pairs: Doubles  # (n_words,): the effective number of pairs, before any fitting
    n_pairs: Doubles  # (n_words,): what the fitting leaves of them


def _describe_design(
    overlaps: Doubles, couplings: Doubles, weight_squares: Doubles, adjustments: Floats
) -> _DesignFacts:
    """The first two arrays are (n_words, n_clusters, n_clusters), and the `overlaps` are changed.

    `overlaps` has tr(C_g'C_g C_h'C_h), to which the variance of s_g·s_h is proportional.
    `couplings` has tr(C_g' H C_h), times both clusters' `adjustments` (n_words, n_clusters).
    """
    own_overlaps = _take_out_diagonals(overlaps)
    own_total = own_overlaps.sum(axis=1)
    pair_total = overlaps.sum(axis=(1, 2))

    # These are the variances of the statistic under random signs, and in truth.
    weight_products = weight_squares[:, :, None] * weight_squares[:, None, :]
    squared_correlations = couplings**2 / (weight_products + TINY)
    sign_variances = pair_total + (overlaps * squared_correlations).sum(axis=(1, 2))
    leverage_odds = np.maximum(adjustments.astype(float) ** 2 - 1, 0)  # h / (1 − h)
    true_variances = sign_variances - 2 * (leverage_odds * own_overlaps).sum(axis=1)
    variance_ratios = np.maximum(true_variances / (sign_variances + TINY), _LEAST_VARIANCE_RATIO)

    # Satterthwaite's effective number of pairs is then lowered, since the controls use up some
    # clusters. Without any fitting, the true variance would be `pair_total`.
    plain_pairs = pair_total**2 / (2 * (overlaps**2).sum(axis=(1, 2)) + TINY)
    lost_variances = pair_total - true_variances
    share_left = (own_total / np.maximum(own_total + lost_variances, TINY)).clip(0, 1)

    pattern = overlaps * adjustments[:, :, None] * adjustments[:, None, :]
    return _DesignFacts(pattern, variance_ratios, plain_pairs, plain_pairs * share_left**2)


def _draws_on_normal_scale(ratios: Floats, design: _DesignFacts) -> Floats:
    """Like `_on_normal_scale`, for the `ratios` (n_words, n_draws) under random signs.

    The draws are not fitted again, so they keep all their pairs, and their tail is shorter than
    that of the word's own ratio. Their spread is the same, so the two scales are made to meet.
    """
    meeting_points = np.full((len(ratios), 1), _MEETING_RATIO, np.float32)
    own_scale = _on_normal_scale(meeting_points, design.n_pairs)
    draws_scale = _on_normal_scale(meeting_points, design.n_plain_pairs)
    factors = np.divide(own_scale, draws_scale, out=np.zeros_like(own_scale), where=draws_scale > 0)
    statistics: Floats = factors * _on_normal_scale(ratios, design.n_plain_pairs)
    return statistics


def _sums_under_signs(
    products: Doubles, pattern: Doubles, n_uses: Longs, n_draws: int
) -> tuple[Floats, Floats]:
    """Σ ε_g ε_h G_gh and Σ ε_g ε_h G_gh K_gh, each (n_words, 1 + n_draws), for the signs ε.

    The first column is for the scores as they are. Words share documents, so they should not share
    their draws too. Each word's draws are therefore multiplied by one more row of signs, which its
    number of uses `n_uses` (n_words,) picks.
    """
    n_words, n_clusters, _ = products.shape
    table = random_signs()[:, :n_clusters]
    signs = np.ascontiguousarray(table[:n_draws])
    word_signs = table[-1 - n_uses % len(table)]  # (n_words, n_clusters)
    word_flips = word_signs[:, :, None] * word_signs[:, None, :]

    results = []
    for matrices in (products, products * pattern):
        sums = np.empty((n_words, 1 + n_draws), np.float32)
        sums[:, 0] = matrices.sum(axis=(1, 2))
        flipped = (matrices * word_flips).astype(np.float32)
        sums[:, 1:] = np.einsum("wdc,dc->wd", signs @ flipped, signs)
        results.append(sums)
    return results[0], results[1]


def _standardise(sums: Floats, fits: Floats, products: Doubles, pattern: Doubles) -> Floats:
    """Divide the `sums` (n_words, n) by their standard errors, which gives the ratios t.

    A true difference would inflate the plain estimate 2 Σ G_gh² of the variance. So the multiple of
    the pattern K that fits the products best is first taken out of them. `fits` has Σ G_gh K_gh.
    """
    total_squares = (products**2).sum(axis=(1, 2))[:, None]
    pattern_squares = (pattern**2).sum(axis=(1, 2))[:, None]
    explained_squares = np.maximum(fits.astype(float), 0) ** 2 / (pattern_squares + TINY)
    residual_squares = np.maximum(total_squares - explained_squares, _ROUNDING * total_squares)
    # Dividing by ∞ gives 0 to a word that has no pair of scores.
    standard_errors = np.sqrt(np.where(total_squares > 0, 2 * residual_squares, np.inf))
    ratios: Floats = (sums / standard_errors).astype(np.float32)
    return ratios


def _gram_matrices(vectors: Reals) -> Doubles:
    """The dot products (n_words, n, n) among each word's `vectors` (n_words, n, width)."""
    products: Doubles = (vectors @ vectors.transpose(0, 2, 1)).astype(float)
    return products


def _take_out_diagonals(matrices: Doubles) -> Doubles:
    """Set the diagonals of `matrices` (n_words, n, n) to 0, and return what they were."""
    diagonal = np.arange(matrices.shape[1])
    values = matrices[:, diagonal, diagonal]
    matrices[:, diagonal, diagonal] = 0
    return values
