"""The random-effects weights of units and clusters."""

import numpy as np


def variance_components(u, v, groups):
    """σ² and τ² of the items u (N, dim) with the weights v (N,). "Weights", steps 1 to 5."""
    members = [groups == group for group in np.unique(groups)]
    N = len(u)
    J = len(members)
    W = np.array([v[rows].sum() for rows in members])
    means = np.array([np.average(u[rows], axis=0, weights=v[rows]) for rows in members])
    grand_mean = np.average(means, axis=0, weights=W)

    within_squares = 0.0
    for rows, mean in zip(members, means, strict=True):
        within_squares += v[rows] @ np.sum((u[rows] - mean) ** 2, axis=1)
    sigma2 = within_squares / (N - J) if N > J else 0.0
    rounding = 1e-5 * np.average(np.sum(means**2, axis=1), weights=W)
    sigma2 = max(sigma2, rounding)
    if J == 1:
        return sigma2, 0.0

    between_squares = W @ np.sum((means - grand_mean) ** 2, axis=1)
    tau2 = max(between_squares - (J - 1) * sigma2, 0) / (W.sum() - W @ W / W.sum())
    return sigma2, tau2


def group_weights(u, v, groups):
    """The weight (J,) of each group, by rising code. "Weights", steps 6 and 7."""
    sigma2, tau2 = variance_components(u, v, groups)
    W = np.array([v[groups == group].sum() for group in np.unique(groups)])
    design_effects = 1 + W * tau2 / sigma2
    weights = W / design_effects
    return weights / weights.mean()


def unit_weights(uses, units):
    """The weight (n_units,) of each unit, from a word's uses (n_uses, dim). "Weights"."""
    return group_weights(uses, np.ones(len(uses)), units)


def cluster_weights(y, w, clusters):
    """The new weight (n,) of each observation, when clusters are allowed for. "Weights"."""
    new_w = np.zeros(len(w))
    for cluster, weight in zip(np.unique(clusters), group_weights(y, w, clusters), strict=True):
        rows = clusters == cluster
        new_w[rows] = weight * w[rows] / w[rows].sum()
    return new_w
