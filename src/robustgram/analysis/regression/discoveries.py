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

    The p-values have the density f(p) = λ + (1 − λ) · a · p^(a − 1). All of f(1) = λ + (1 − λ) · a
    may be from words that do not differ, so a word's chance is 1 − f(1) / f(p). Both λ and a are
    integrated out on a grid. With a near 1 the two parts could not be told apart.
    """
    uniform_shares = expit(np.linspace(8, -5, 40))
    powers = np.linspace(0.02, 0.6, 30)[:, None]
    beta_densities = powers * p ** (powers - 1)  # (n_powers, n_words)
    log_likelihoods = np.array(
        [np.log(share + (1 - share) * beta_densities).sum(axis=1) for share in uniform_shares]
    )
    posterior = np.exp(log_likelihoods - log_likelihoods.max())  # (n_shares, n_powers)
    posterior /= posterior.sum()
    chances = np.zeros(len(p))
    for share, weights in zip(uniform_shares, posterior, strict=True):
        null_shares = share + (1 - share) * powers
        chances += weights @ (1 - null_shares / (share + (1 - share) * beta_densities))
    return chances.clip(0, 1)


def reliabilities(signals: Doubles, noises: Doubles) -> Doubles:
    """The share of a typical word's mean that would be signal, under each word's noise.

    It depends on how much evidence a word has, and not on what that shows.
    """
    typical = max(float(np.median(signals)), RIDGE)
    return typical / (typical + np.maximum(noises, 0))
