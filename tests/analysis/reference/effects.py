"""The effect of a term on one word."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from .least_squares import fit_term
from .noise import cluster_scores, debiased_square, half_width

RIDGE = 0.03


@dataclass
class Effect:
    size: float
    unclipped_size: float  # e
    half_width: float
    high: float
    divisor: float  # D
    distance: float
    signal: float  # S₂
    noise: float  # N₂
    level_vectors: np.ndarray  # (n_levels, dim)
    level_scores: np.ndarray  # (n_blocks, n_levels, dim), times ‖row l of K‖
    contrast_weights: np.ndarray  # (n, n_contrasts): C_L K


def contrasts(shares, main_effects):
    """K (n_levels, n_levels), given `main_effects` (n_levels, n_columns). "Contrasts"."""
    n_levels = len(shares)
    root_P = np.diag(np.sqrt(shares))
    E = np.column_stack([np.ones(n_levels), main_effects])
    E_tilde = root_P @ E
    K = root_P @ (np.eye(n_levels) - E_tilde @ np.linalg.pinv(E_tilde, 1e-9))
    if np.allclose(K, 0):
        return np.zeros_like(K)
    return K / np.linalg.norm(K)


def level_weights(word, C_beta, x, x_at_levels):
    """C_L (n, n_levels). "The size", step 1."""
    x_mean = np.average(x, axis=0, weights=word.w)
    mean_weights = np.sqrt(word.w) / word.w.sum()
    return np.column_stack([mean_weights + C_beta @ (x_l - x_mean) for x_l in x_at_levels])


def effect(word, H_Z, x, x_at_levels, K):
    """The effect of a term's columns x (n, n_columns). "The size".

    `x_at_levels` is (n_levels, n_columns), and K is (n_levels, n_contrasts).
    """
    C_beta, H = fit_term(word.scaled(x), H_Z)
    C_L = level_weights(word, C_beta, x, x_at_levels)

    C_1 = C_L @ K
    top = debiased_square(C_1.T @ word.Y, cluster_scores(word, H, C_1))
    C_2 = C_L * np.linalg.norm(K, axis=1)
    level_scores = cluster_scores(word, H, C_2)
    bottom = debiased_square(C_2.T @ word.Y, level_scores)

    ridge = RIDGE * word.mean_square / 2
    D = max(bottom.debiased, 0) + ridge
    e = top.debiased / D
    size = np.clip(e, 0, 2)
    V = np.sum((top.influences - size * bottom.influences) ** 2) / D**2
    half = half_width(V, top.degrees_of_freedom)
    distance = (top.debiased + top.noise) / (bottom.debiased + bottom.noise + ridge)
    return Effect(
        size=size,
        unclipped_size=e,
        half_width=half,
        high=min(size + half, 2),
        divisor=D,
        distance=np.clip(distance, 0, 2),
        signal=bottom.debiased,
        noise=bottom.noise,
        level_vectors=C_L.T @ word.Y,
        level_scores=level_scores.s,
        contrast_weights=C_1,
    )


def lower_end(size, half, needed):
    """The lower end L of an effect's interval. "The interval of an effect"."""
    if needed >= size:
        return 0.0

    def squared_margin(L):
        return needed**2 + max(half**2 - needed**2, 0) * min(L / needed, 1)

    return brentq(lambda L: (size - L) ** 2 - squared_margin(L), 0, size)


def is_estimable(word, H_Z, x, x_at_levels, K):
    """Whether the controls leave the contrasts open. "The size"."""
    X = word.scaled(x)
    C_beta, _ = fit_term(X, H_Z)
    C_L = level_weights(word, C_beta, x, x_at_levels)
    offsets = x_at_levels - np.average(x, axis=0, weights=word.w)
    wanted = K.T @ offsets
    achieved = (C_L @ K).T @ X
    return np.linalg.norm(achieved - wanted) < 1e-3 * np.linalg.norm(wanted)
