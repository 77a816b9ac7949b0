"""One word's means in its groups, and their cosines with one direction."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import digamma, polygamma
from scipy.stats import t

from .baseline import N_BLOCKS
from .effects import RIDGE, level_weights
from .least_squares import fit_term, hat_matrix, indicators
from .noise import cluster_scores, debiased_square, half_width


@dataclass
class GroupCosine:
    """A word's cosine in one group."""

    W: float
    v: np.ndarray  # (64,): each block's share of the squared estimator weights
    cosine: float  # not clipped
    influences: np.ndarray  # (64,): φ
    nu: int  # the blocks that have the word in this group, less 1
    unit_variances: np.ndarray  # (model_dim,): of the mean in each dimension, times W


def group_mean(word, groups, j, controls=None):
    """The estimator weights c_j (n,) and the scores of group j. "Group means and cosines".

    The `controls` (n, n_controls), if any, include a constant.
    """
    if controls is None:
        controls = np.ones((len(groups), 1))
    x = indicators(groups)
    C_beta, H = fit_term(word.scaled(x), hat_matrix(word.scaled(controls)))
    c = level_weights(word, C_beta, x, [np.unique(groups) == j])[:, 0]
    c[abs(c) < 1e-12] = 0
    return c, cluster_scores(word, H, c[:, None], blocks=range(N_BLOCKS))


def group_cosines(word, groups, A, d, controls=None):
    """Each group's cosine with d (model_dim,). "Group means and cosines", steps 3 to 8."""
    W, nu, means, all_scores, squares = [], [], [], [], []
    for j in np.unique(groups):
        c, scores = group_mean(word, groups, j, controls)
        W.append(1 / (c @ c))
        nu.append(len(set(word.blocks[groups == j])) - 1)
        means.append(c @ word.Y @ A)
        all_scores.append(replace(scores, s=scores.s @ A * (nu[-1] > 0)))
        squares.append(debiased_square(means[-1], all_scores[-1]))
    noises = np.array([square.noise for square in squares])

    cosines = []
    for j, (m, scores, square) in enumerate(zip(means, all_scores, squares, strict=True)):
        S = square.debiased
        if nu[j] == 0:
            S -= variance_of_others(j, noises, np.array(W), np.array(nu))
        L = np.sqrt(max(S, 0) + RIDGE * word.mean_square / 2)
        cosine = m @ d / L
        through_length = np.clip(cosine, -1, 1) * square.influences / (2 * L**2)
        phi = scores.s[:, 0] @ d / L - through_length
        unit_variances = W[j] * np.sum(scores.s[:, 0] ** 2, axis=0)
        cosines.append(GroupCosine(W[j], scores.v * W[j], cosine, phi, nu[j], unit_variances))
    return cosines


def variance_of_others(j, V, W, nu):
    """V⁰_j, from the groups' variances V (n_groups,). "Borrowing from the other groups"."""
    others = np.arange(len(V)) != j
    if not nu[others].any():
        return 0.0
    return np.average((W * V)[others], weights=nu[others]) / W[j]


def prior_degrees(cosines):
    """d₀, for a list of `GroupCosine`. "Borrowing from the other groups"."""
    measured = [group for group in cosines if group.nu > 0]
    if len(measured) < 2:
        return np.inf
    half_nu = np.array([group.nu / 2 for group in measured])
    omega = 1 / polygamma(1, half_nu)
    Q = []
    for variances in np.column_stack([group.unit_variances for group in measured]):
        e = np.log(variances) - digamma(half_nu) + np.log(half_nu)
        Q.append(omega @ (e - np.average(e, weights=omega)) ** 2)
    tau2 = (np.mean(Q) - len(measured) + 1) / (omega.sum() - omega @ omega / omega.sum())
    return (1 + np.sqrt(1 + 2 * tau2)) / tau2 if tau2 > 0 else np.inf


def moderated_half_widths(cosines):
    """Half the interval of each `GroupCosine` in a list. "Borrowing from the other groups"."""
    nu = np.array([group.nu for group in cosines])
    W = np.array([group.W for group in cosines])
    V = np.array([np.sum(group.influences**2) for group in cosines])
    halves = []
    for j in range(len(cosines)):
        nu_0 = min(nu.sum() - nu[j], prior_degrees(cosines))
        pooled = (nu[j] * V[j] + nu_0 * variance_of_others(j, V, W, nu)) / (nu[j] + nu_0)
        halves.append(half_width(pooled, nu[j] + nu_0))
    return np.array(halves)


def trend(cosines, x):
    """The trend, V and ν of a list of `GroupCosine` along the middles x (n_groups,). "Trends"."""
    W = np.array([group.W for group in cosines])
    z = (x - np.average(x, weights=W)) / (x.max() - x.min())
    k = W * z / np.sum(W * z**2)
    change = k @ [group.cosine for group in cosines]

    u = k**2 / W
    measured_u = u * [group.nu > 0 for group in cosines]
    influences = k @ [group.influences for group in cosines]
    V = np.sum(influences**2) * u.sum() / measured_u.sum()
    v = measured_u @ [group.v for group in cosines]
    return change, V, max(v.sum() ** 2 / np.sum(v**2) - 2, 1)


def trend_p(change, V, nu, reference_changes, reference_V):
    """p and the usual trend, given those of the reference words (n_words,). "Judging a trend"."""
    p_zero = 2 * t.sf(abs(change) / np.sqrt(V), nu)
    tau2 = max(np.mean(reference_changes**2 - reference_V), 0)
    sizes = abs(reference_changes) / np.sqrt(reference_V + tau2)
    p_usual = (1 + np.sum(sizes >= abs(change) / np.sqrt(V + tau2))) / (1 + len(sizes))
    return max(p_zero, p_usual), np.quantile(sizes, 0.95) * np.sqrt(V + tau2)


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
