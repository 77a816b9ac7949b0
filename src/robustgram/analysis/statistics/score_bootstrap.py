"""The test of `compare` and `regress`: a score bootstrap of a squared length, over clusters.

This is the wild cluster bootstrap applied to the scores, with no refitting (Kline & Santos 2012).

A cluster's score s_g is its share of an estimate, as `cluster_robust.py` works it out. G is the
matrix of the products s_g·s_h, with zeros on its diagonal.

Under the null hypothesis, each cluster's score s_g is as likely as −s_g. The statistic is the
debiased ‖Σ s_g‖², and its null distribution is that of Σ_{g≠h} ε_g ε_h s_g·s_h for random signs ε.
Draws of signs do not reach the far tail. But if ε is uniform on a sphere, the null distribution is
a ratio of quadratic forms in normal variables, whose tail a saddlepoint approximation gives. The
p-value is the larger of the two.
"""

from typing import NamedTuple

import numpy as np

from ...kernels.regression import saddlepoint_tails
from ...runtime.arrays import Bools, Doubles, Longs
from ..numeric.sizes import N_BLOCKS
from ..numeric.sums import Reals, squared_norms
from .cluster_robust import TINY, cluster_scores
from .least_squares import Fit

SMALLEST_P = 1e-10  # a bound, since no text can show that the tail is right so far out

# Signs are drawn only if the saddlepoint's p is below this. Above it, the verdict is the same.
_DRAW_SIGNS_BELOW = 0.15
_N_DRAWS = 2000
SIGNS = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), (_N_DRAWS, N_BLOCKS))


class PValues(NamedTuple):
    p: Doubles  # (n_words,)
    smallest_possible: Doubles  # (n_words,): the lowest p that each word's clusters could give


def smallest_possible_p(n_clusters: Longs | int) -> Doubles:
    """The chance that so many clusters all agree in sign."""
    n_signs = np.clip(n_clusters, 1, N_BLOCKS)
    chance: Doubles = np.maximum(0.5 ** (n_signs - 1), SMALLEST_P)
    return chance


def score_bootstrap_test(null_fit: Fit, estimator_weights: Doubles) -> PValues:
    """Test, for each word, that the estimates with these weights all have the expectation 0.

    `null_fit` has every column that is not under test, and the `estimator_weights`
    (n_observations, n_estimates) must be orthogonal to those columns.
    """
    # The corpus-wide baseline has been subtracted from each word, but it weighs the documents
    # differently from the word. If long documents differ from short ones, that leaves a small bias.
    # The test would find this bias if the noise that both share were allowed to cancel.
    scores, projections = cluster_scores(null_fit, estimator_weights, baseline_may_cancel=False)
    diagonal = np.arange(scores.vectors.shape[1])
    score_products = _gram_matrices(scores.vectors)  # s_g·s_h (n_words, n_clusters, n_clusters)
    score_squares = score_products[:, diagonal, diagonal]
    noise = score_squares.sum(axis=1)
    statistic = squared_norms(null_fit.estimates(estimator_weights)).sum(axis=1) - noise

    # Fitting makes the residuals of different clusters point away from one another. That lowers
    # s_g·s_h by σ² c_g' H c_h on average, which is added back.
    error_variance = noise / (scores.weight_squares.sum(axis=1) + TINY)
    adjusted_projections = projections * scores.adjustments[:, :, None]
    score_products += error_variance[:, None, None] * _gram_matrices(adjusted_projections)
    score_products[:, diagonal, diagonal] = 0

    has_score = score_squares > 0
    p = _saddlepoint_p(score_products, statistic, has_score)
    for word in np.flatnonzero(p < _DRAW_SIGNS_BELOW).tolist():
        p[word] = max(p[word], _sign_flip_p(score_products[word], statistic[word]))

    n_informative = (has_score & (scores.adjustments > 0)).sum(axis=1)
    floor = smallest_possible_p(n_informative)
    return PValues(np.maximum(p, floor), floor)


def _gram_matrices(vectors: Reals) -> Doubles:
    """The dot products (n_words, n, n) among each word's `vectors` (n_words, n, width)."""
    products: Doubles = (vectors @ vectors.transpose(0, 2, 1)).astype(float)
    return products


def _sign_flip_p(score_products: Doubles, statistic: float) -> float:
    """The share of the drawn signs ε with ε'Gε ≥ `statistic`, where G is one word's products."""
    signs = SIGNS[:, : len(score_products)]
    null_statistics = np.einsum("ij,ij->i", signs @ score_products.astype(np.float32), signs)
    return float(np.mean(null_statistics >= statistic))


def _saddlepoint_p(score_products: Doubles, statistic: Doubles, has_score: Bools) -> Doubles:
    """P(ε'Gε ≥ `statistic`) for each word, where ε is uniform on a sphere.

    With n clusters, ε = √n z / ‖z‖ for standard normal z. Such ε give ε'Gε a variance that is
    1 + 2/n times smaller than signs do, so G is scaled up to match. The event is then
    z'(G − I · statistic / n) z ≥ 0, whose chance depends only on that matrix's eigenvalues.
    """
    n_clusters = has_score.sum(axis=1).clip(1)
    quadratic_forms = score_products * np.sqrt(1 + 2 / n_clusters)[:, None, None]
    diagonal = np.arange(has_score.shape[1])
    threshold = statistic / n_clusters
    quadratic_forms[:, diagonal, diagonal] = np.where(has_score, -threshold[:, None], 0)
    eigenvalues = np.asarray(np.linalg.eigvalsh(quadratic_forms), float)
    p = np.empty(len(statistic))
    saddlepoint_tails(eigenvalues, p)  # fills in p
    return p
