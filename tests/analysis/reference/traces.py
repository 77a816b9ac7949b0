"""One word's means in its groups, and their cosines with one direction."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import t

from .baseline import N_BLOCKS
from .effects import RIDGE
from .least_squares import hat_matrix, indicators
from .noise import cluster_scores, debiased_square, half_width


@dataclass
class GroupCosine:
    """A word's cosine in one group."""

    W: float
    c: np.ndarray  # (n,): the estimator weights of the group's mean
    cosine: float
    influences: np.ndarray  # (64,): φ
    n_blocks: int  # that have the word in this group


@dataclass
class Trend:
    change: float
    low: float
    high: float
    p: float


def group_mean(word, groups, j):
    """The estimator weights c_j (n,) and the scores of group j. "Group means and cosines"."""
    H = hat_matrix(word.scaled(indicators(groups)))
    W = word.w[groups == j].sum()
    c = np.where(groups == j, np.sqrt(word.w) / W, 0)
    return c, cluster_scores(word, H, c[:, None], blocks=range(N_BLOCKS))


def group_cosine(word, groups, j, A, d):
    """The cosine of group j with d (model_dim,). "Group means and cosines", steps 3 to 8."""
    c, scores = group_mean(word, groups, j)
    m = c @ word.Y @ A
    scores = replace(scores, s=scores.s @ A)
    square = debiased_square(m, scores)
    L = np.sqrt(max(square.debiased, 0) + RIDGE * word.mean_square / 2)
    cosine = np.clip(m @ d / L, -1, 1)
    phi = scores.s[:, 0] @ d / L - cosine * square.influences / (2 * L**2)
    in_group = groups == j
    return GroupCosine(word.w[in_group].sum(), c, cosine, phi, len(set(word.blocks[in_group])))


def moderated_half_widths(cosines):
    """Half the interval of each `GroupCosine` in a list. "The moderated interval"."""
    nu = np.array([group.n_blocks - 1 for group in cosines])
    sigma2 = np.array([group.W * np.sum(group.influences**2) for group in cosines])
    halves = []
    for j, group in enumerate(cosines):
        others = np.arange(len(cosines)) != j
        nu_0 = min(nu[others].sum(), 4)
        sigma2_0 = np.average(sigma2[others], weights=nu[others]) if nu_0 > 0 else 0
        V = (nu[j] * sigma2[j] + nu_0 * sigma2_0) / ((nu[j] + nu_0) * group.W)
        halves.append(half_width(V, nu[j] + nu_0))
    return np.array(halves)


def trend(word, cosines, x):
    """The trend of a list of `GroupCosine` along the groups' middles x (n_groups,). "Trends"."""
    W = np.array([group.W for group in cosines])
    z = (x - np.average(x, weights=W)) / (x.max() - x.min())
    k = W * z / np.sum(W * z**2)
    change = k @ [group.cosine for group in cosines]
    influences = k @ [group.influences for group in cosines]
    V = np.sum(influences**2)

    C = k @ [group.c for group in cosines]
    v = np.array([np.sum(C[word.blocks == g] ** 2) for g in np.unique(word.blocks)])
    nu = max(v.sum() ** 2 / np.sum(v**2) - 2, 1)
    half = half_width(V, nu)
    p = 2 * t.sf(abs(change) / np.sqrt(V), nu)
    return Trend(change, change - half, change + half, max(p, 1e-10))


def reference_range(own_mean, cosines, W, j):
    """The two ends of the range in group j. "The reference range".

    `cosines` and W are (n_reference_words, n_groups), and W is 0 where a word has no figure.
    """
    deviations = []
    for cosines_r, W_r in zip(cosines, W, strict=True):
        if np.count_nonzero(W_r) >= 2 and W_r[j] > 0:
            deviations.append(cosines_r[j] - np.average(cosines_r, weights=W_r))
    if len(deviations) < 20:
        return np.array([np.nan, np.nan])
    return own_mean + np.quantile(deviations, [0.05, 0.95])


def without_word_effects(y, w, words, groups):
    """The observations y (n, dim) of several words, pooled. "Pooling a list of words"."""
    word_columns = indicators(words)
    X = np.hstack([word_columns, indicators(groups)])
    root_w = np.sqrt(w)[:, None]
    coefficients = np.linalg.pinv(root_w * X, 1e-9) @ (root_w * y)
    alpha = word_columns @ coefficients[: word_columns.shape[1]]  # (n, dim)
    return y - (alpha - np.average(alpha, axis=0, weights=w))


def stable_neighbours(b, s, candidates, multipliers, n_top):
    """Whether each of the first `n_top` candidates is stable. "Stable neighbours".

    The mean b is (dim,), and its scores s are (n_blocks, dim). The `candidates` (n_candidates, dim)
    come with the nearest first, and `multipliers` (n_resamples, 64) has the draws of ξ.
    """
    times_listed = np.zeros(len(candidates))
    for xi in multipliers[:, : len(s)]:
        b_star = b + xi @ s
        ranking = np.argsort(-(candidates @ b_star))
        times_listed[ranking[:n_top]] += 1
    return times_listed[:n_top] / len(multipliers) >= 0.95
