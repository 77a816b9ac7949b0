"""The score bootstrap for one word."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.optimize import brentq
from scipy.stats import norm

from .noise import cluster_scores, in_block, scores_of_word_alone


@dataclass
class PValue:
    p: float
    least_p: float
    p_sphere: float
    p_signs: float


def noisier_scores(word, H, C):
    """The scores with or without the baseline's, whichever are the noisier. "The test"."""
    alone = scores_of_word_alone(word, H, C)
    with_baseline = cluster_scores(word, H, C)
    return max(with_baseline, alone, key=lambda scores: np.sum(scores.s**2))


def score_products(word, H, C, scores):
    """G (n_blocks, n_blocks). "The test", steps 2 and 3."""
    s = scores.s
    a = scores.a
    sigma2 = np.sum(s**2) / scores.v.sum()
    C_by_block = [in_block(word, C, g) for g in scores.blocks]
    fitted_by_block = [H @ C_g for C_g in C_by_block]
    G = np.zeros((len(s), len(s)))
    for g, h in combinations(range(len(s)), 2):
        overlap = np.vdot(C_by_block[g], fitted_by_block[h])  # tr(C_g' H C_h)
        G[g, h] = np.vdot(s[g], s[h]) + sigma2 * a[g] * a[h] * overlap
        G[h, g] = G[g, h]
    return G


def chance_positive(lambdas):
    """P(Σ λ_j z_j² > 0). "Sign draws and the saddlepoint", steps 3 to 7."""
    if lambdas.min() >= 0:
        return 1.0
    if lambdas.max() <= 0:
        return 0.0

    def slope(x):
        return np.sum(lambdas / (1 - 2 * x * lambdas))

    just_inside = 1 - 1e-12  # the slope is infinite at both ends
    x = brentq(slope, just_inside / (2 * lambdas.min()), just_inside / (2 * lambdas.max()))
    kappa = -np.sum(np.log(1 - 2 * x * lambdas)) / 2
    r = np.sign(x) * np.sqrt(-2 * kappa)
    u = x * np.sqrt(2 * np.sum(lambdas**2 / (1 - 2 * x * lambdas) ** 2))
    if abs(r) < 1e-5:
        return 0.5
    return norm.sf(r + np.log(u / r) / r)


def score_bootstrap(word, H, C, signs):
    """Test that C'Y has the expectation 0. "The test", and "Sign draws and the saddlepoint".

    H (n, n) is the hat matrix without the term, and `signs` (n_draws, 64) has the draws of ε.
    """
    scores = noisier_scores(word, H, C)
    T = np.sum((C.T @ word.Y) ** 2) - np.sum(scores.s**2)
    G = score_products(word, H, C, scores)

    p_signs = np.mean([epsilon @ G @ epsilon >= T for epsilon in signs[:, : len(G)]])

    has_score = scores.s.any(axis=(1, 2))
    n = has_score.sum()
    G = G[has_score][:, has_score]
    lambdas = np.linalg.eigvalsh(np.sqrt(1 + 2 / n) * G - T / n * np.eye(n))
    p_sphere = chance_positive(lambdas)

    n_informative = np.sum(has_score & (scores.a > 0))
    least_p = max(2.0 ** -(n_informative - 1), 1e-10)
    p = max(p_sphere, least_p)
    if p_sphere < 0.15:
        p = max(p, p_signs)
    return PValue(p, least_p, p_sphere, p_signs)
