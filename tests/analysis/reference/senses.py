"""Sense clusters, and each one's share of a word's uses."""

from itertools import combinations

import numpy as np
from numpy.polynomial import Polynomial
from scipy.stats import t


def unit(x):
    """One vector, scaled to the length 1. "Notation"."""
    return x / np.linalg.norm(x) if x.any() else x


def smoothed(X, documents, most_candidates):
    """The unit vectors X (n_uses, dim), each smoothed. "Smoothing and k-means"."""
    n = min(len(X), most_candidates)
    k = max(5, round(np.sqrt(n) / 2))
    rows = []
    for x, document in zip(X, documents, strict=True):
        candidates = X[:n][documents[:n] != document]
        nearest = candidates[np.argsort(-(candidates @ x))[:k]]
        rows.append(unit(x + unit(nearest.sum(axis=0))))
    return np.array(rows)


def ward_clusters(X, n_clusters):
    """A list of the rows of X in each cluster. "Smoothing and k-means", step 1 of k-means."""

    def cost(pair):
        A, B = pair
        difference = X[A].mean(axis=0) - X[B].mean(axis=0)
        return len(A) * len(B) / (len(A) + len(B)) * (difference @ difference)

    clusters = [[row] for row in range(len(X))]
    while len(clusters) > n_clusters:
        A, B = min(combinations(clusters, 2), key=cost)
        clusters.remove(A)
        clusters.remove(B)
        clusters.append(A + B)
    return clusters


def kmeans(X, v, n_clusters, most_merged):
    """The centres of the clusters that are not empty. "Smoothing and k-means"."""
    clusters = ward_clusters(X[:most_merged], n_clusters)
    for _ in range(50):  # once no use moves, further rounds change nothing
        centres = np.array([unit(v[rows] @ X[rows]) for rows in clusters])
        nearest = np.argmax(X @ centres.T, axis=1)
        clusters = [np.flatnonzero(nearest == centre) for centre in np.unique(nearest)]
    return centres


def expected_squares(m, variances):
    """E_j(v), for one group's cells of the sizes m (n_cells,). "Shares of senses", step 3."""
    total = 0.0
    for c in range(len(m)):
        weights_of_cells = np.eye(len(m))[c] - m[c] / m.sum()
        total += weights_of_cells**2 @ variances / m[c]
    return total


def intraclass_correlation(cells):
    """ρ of one sense. "Shares of senses", steps 1 to 5.

    `cells` has a pair for each group that has uses: the counts k and the sizes m of its cells.
    """
    cells = [(k, m) for k, m in cells if len(m) > 1]
    Q = sum(np.sum((k - m * k.sum() / m.sum()) ** 2 / m) for k, m in cells)
    rho = 0.0
    for _ in range(20):
        independent_part = 0.0
        correlated_part = 0.0
        for k, m in cells:
            p = k.sum() / m.sum()
            u = p * (1 - p) / (1 - np.sum(m * (1 + (m - 1) * rho)) / m.sum() ** 2)
            independent_part += u * expected_squares(m, m)
            correlated_part += u * expected_squares(m, m * (m - 1))
        if correlated_part == 0:
            return 1.0
        rho = np.clip((Q - independent_part) / correlated_part, 0, 1)
    return rho


def adjusted_share(c, has_sense, cells, rho):
    """A share and its effective size, from each use's weight c (n_uses,). "Shares of senses"."""
    cell_sums = np.array([c[cells == cell].sum() for cell in np.unique(cells)])
    n = 1 / ((1 - rho) * c @ c + rho * cell_sums @ cell_sums)
    return np.clip(c @ has_sense, 0, 1), n


def share_intervals(cells):
    """The share and the two ends (n_groups, 3) in each group of `cells`. "Shares of senses"."""
    rho = intraclass_correlation(cells)
    n_cells = sum(len(m) for _, m in cells)
    nu = max(n_cells - len(cells), 1)
    rows = []
    for k, m in cells:
        p_hat = k.sum() / m.sum()
        design_effect = 1 + (m @ m / m.sum() - 1) * rho
        n = m.sum() / design_effect
        rows.append([p_hat, *wilson_interval(p_hat, n, nu)])
    return np.array(rows)


def wilson_interval(p_hat, n, nu):
    """The two ends of a share's interval. "Shares of senses"."""
    p = Polynomial([0, 1])  # the unknown
    equation = (p - p_hat) ** 2 - t.ppf(0.975, nu) ** 2 * p * (1 - p) / n
    return np.clip(equation.roots(), 0, 1)
