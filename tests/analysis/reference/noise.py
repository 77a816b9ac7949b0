"""Cluster scores, and the debiased square of an estimate."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import t


@dataclass
class Scores:
    """Each array has a row for each block."""

    blocks: list
    s: np.ndarray  # (n_blocks, n_estimates, dim)
    v: np.ndarray  # (n_blocks,)
    a: np.ndarray  # (n_blocks,)


@dataclass
class Square:
    noise: float  # N
    debiased: float  # S
    influences: np.ndarray  # (n_blocks,): ψ
    degrees_of_freedom: float  # ν


def half_width(variance, degrees_of_freedom):
    """Half the width of a confidence interval. "Notation"."""
    return t.ppf(0.975, degrees_of_freedom) * np.sqrt(variance)


def in_block(word, C, g):
    """C_g, which is C with zeros in the rows of all other blocks. "Cluster scores"."""
    return np.where((word.blocks == g)[:, None], C, 0)


def leverage_adjustment(C_g, H):
    """a_g. "Cluster scores", steps 2 and 3."""
    v_g = np.sum(C_g**2)
    if v_g <= 1e-20:
        return 0.0
    h_g = np.trace(C_g.T @ H @ C_g) / v_g
    if 1 - h_g <= 1e-5:
        return 0.0
    return 1 / np.sqrt(1 - h_g)


def scores_of_word_alone(word, H, C, blocks=None):
    """The scores of C'Y, for C (n, n_estimates). "Cluster scores", steps 1 to 4.

    They are those of the blocks that have the word, unless other `blocks` are asked for.
    """
    if blocks is None:
        blocks = np.unique(word.blocks)
    R = word.Y - H @ word.Y
    s = []
    v = []
    a = []
    for g in blocks:
        C_g = in_block(word, C, g)
        a_g = leverage_adjustment(C_g, H)
        s.append(a_g * C_g.T @ R)
        v.append(np.sum(C_g**2))
        a.append(a_g)
    return Scores(list(blocks), np.array(s), np.array(v), np.array(a))


def cluster_scores(word, H, C, blocks=None):
    """The scores of C'Y, less those of any baseline. "Cluster scores", step 5."""
    scores = scores_of_word_alone(word, H, C, blocks)
    if word.baseline_scores is None:
        return scores
    F_w = word.scaled(word.baseline_design)
    s = scores.s.copy()
    for h, Gamma_h in enumerate(word.baseline_scores):
        position = scores.blocks.index(h) if h in scores.blocks else h % len(scores.blocks)
        s[position] -= C.T @ F_w @ Gamma_h
    return replace(scores, s=s)


def debiased_square(b, scores):
    """The square of an estimate b (n_estimates, dim). "The debiased square"."""
    N = np.sum(scores.s**2)
    S = np.sum(b**2) - N
    pi = scores.v / scores.v.sum()
    psi = []
    for s_g, a_g, pi_g in zip(scores.s, scores.a, pi, strict=True):
        psi.append(2 * (np.sum(s_g * b) - a_g * (np.sum(s_g**2) - pi_g * N)))
    nu = max(1 / np.sum(pi**2) - 1, 1)
    return Square(N, S, np.array(psi), nu)
