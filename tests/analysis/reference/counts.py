"""The test of `docs/methods/counts.md`, for one word, with dense matrices and loops."""

import numpy as np
from scipy import stats


def indicators(codes):
    return (codes[:, None] == np.unique(codes)).astype(float)


def expected_counts(y, tokens, strata, controls):
    """ "The working model": one round of scaling to the strata, and one to the other controls."""
    even = tokens * y.sum() / tokens.sum()
    smoothed = (y + 0.1 * even) / 1.1
    mu = even.copy()
    for stratum in np.unique(strata):
        inside = strata == stratum
        mu[inside] *= smoothed[inside].sum() / even[inside].sum()
    if controls.shape[1]:
        factors = [column @ smoothed / (column @ mu) for column in controls.T]
        mu *= [np.average(factors, weights=row) for row in controls]
    return mu


def score_test(y, tokens, sources, strata, controls, z):
    """ "The test": the two-sided p for the contrast z. Every array has a row for each cell."""
    mu = expected_counts(y, tokens, strata, controls)
    members = indicators(sources).T  # (n_sources, n_cells)
    w = mu / np.sqrt(members.T @ (members @ mu))
    x = np.hstack([indicators(strata), controls])
    hat = x @ np.linalg.pinv(x.T @ (w[:, None] * x), 1e-10) @ x.T * w

    def leverage(direction):
        size = w @ direction**2
        return (w * direction) @ hat @ direction / size if size > 1e-20 else 0

    def mean_in_strata(of_sources):
        of_cells = members.T @ of_sources
        means = [np.average(of_cells, weights=w * (strata == stratum)) for stratum in strata]
        return members @ (w * means) / (members @ w)

    r = w * (y / mu - hat @ (y / mu))
    e = z - hat @ z
    e_bar = members @ (w * e) / (members @ w)
    u = e - members.T @ e_bar
    v = mean_in_strata(e_bar**2)
    h = np.array([leverage(member) for member in members])
    h_within = np.array([leverage(member * u) for member in members])
    between = members @ w * v
    within = members @ (w * u**2)
    a = between.sum() / (between @ (1 - h) + 1e-30)
    b = within.sum() / (within @ (1 - h_within) + 1e-30)

    def variance(residuals):
        total = a * v @ (members @ residuals) ** 2 + b * ((members @ (residuals * u)) ** 2).sum()
        return max(total, (w**2 / mu) @ e**2)

    t = r @ e
    rho2 = np.clip(1 - variance(r - w * e * t / (w @ e**2)) / variance(r), 1e-9, 1 - 1e-9)
    nu = t**2 / variance(r) / rho2
    statistic = np.sqrt(-max(nu - 1, 0) * np.log(1 - rho2))
    third = ((members @ r) ** 3 * mean_in_strata(e_bar**3) / (1 - h + 1e-9)).sum()
    skewness = max(np.sign(t) * third / variance(r) ** 1.5, 1e-3)

    chance = 1.0
    for source_v, source_e, source_within in zip(v, e_bar, within, strict=True):
        if source_v > 1e-12:
            chance *= source_v / (source_v + source_e**2)
        elif source_within > 1e-12:
            chance /= 2
    return min(2 * max(stats.pearson3.sf(statistic, skewness), chance), 1)
