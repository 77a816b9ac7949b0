"""What the p-values of many words say together."""

import numpy as np
from scipy.special import expit

from ...runtime.arrays import Doubles
from .effect import RIDGE


def q_values(p: Doubles) -> Doubles:
    """By Benjamini & Yekutieli, which holds though words share documents."""
    order, ranks = np.argsort(p), np.arange(1, len(p) + 1)
    bounds, q = p[order] * len(p) / ranks * (1 / ranks).sum(), np.empty(len(p))
    q[order] = np.minimum.accumulate(bounds[::-1])[::-1].clip(max=1)
    return q


def chances_real(p: Doubles) -> Doubles:
    """The posterior chance that each word differs, by empirical Bayes (Pounds & Morris 2003).

    A share π of words differ, and their p has the density a · p^(a − 1). The others' is uniform.
    Both are integrated out on a grid. With a near 1 the two could not be told apart.
    """
    shares, powers = expit(np.linspace(-8, 5, 40)), np.linspace(0.02, 0.6, 30)
    chances, fits = np.zeros(len(p)), np.empty((len(shares), len(powers)))
    densities = powers[:, None] * p ** (powers[:, None] - 1)
    for at, share in enumerate(shares):
        fits[at] = np.log(share * densities + 1 - share).sum(axis=1)
    weights = np.exp(fits - fits.max())
    for share, own in zip(shares, weights / weights.sum(), strict=True):
        chances += own @ (share * densities / (share * densities + 1 - share))
    return chances


def reliabilities(signals: Doubles, noises: Doubles) -> Doubles:
    """The share of a typical word's mean that would be signal, under each word's noise.

    It depends on how much evidence a word has, and not on what that shows.
    """
    typical = max(float(np.median(signals)), RIDGE)
    return typical / (typical + np.maximum(noises, 0))
