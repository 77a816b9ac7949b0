"""What the p-values of many words say together: false discovery rates, and the ranking."""

import numpy as np
from scipy.special import expit

from ...runtime.arrays import Doubles
from .effects import RIDGE

# The values of λ and a that `posterior_chances` tries. The powers stop well below 1, where the beta
# part of its mixture would look like the uniform part.
_UNIFORM_SHARES = expit(np.linspace(8, -5, 40))
_POWERS = np.linspace(0.02, 0.6, 30)


def q_values(p: Doubles) -> Doubles:
    """Adjust `p` (n_tests,) by Benjamini & Hochberg.

    This equals SciPy's `false_discovery_control(p)`. Importing `scipy.stats` for it
    would take longer than a question about a few words does.
    """
    order = np.argsort(p)
    ranks = np.arange(1, len(p) + 1)
    bounds = p[order] * len(p) / ranks

    # A word's q is the lowest bound at its own rank or any later one.
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(bounds[::-1])[::-1].clip(max=1)
    return q


def posterior_chances(p: Doubles) -> Doubles:
    """The posterior chance (n_words,) that each word differs, by empirical Bayes.

    The model is the beta-uniform mixture of Pounds & Morris (2003), in which the p-values have the
    density f(p) = λ + (1 − λ) · a · p^(a − 1). All of f(1) = λ + (1 − λ) · a may be from words that
    do not differ, so a word's chance is 1 − f(1) / f(p). The uniform share λ and the power a are
    integrated out on a grid.
    """
    powers = _POWERS[:, None]
    beta_densities = powers * p ** (powers - 1)  # (n_powers, n_words)

    log_likelihoods = np.empty((len(_UNIFORM_SHARES), len(_POWERS)))
    for row, uniform_share in enumerate(_UNIFORM_SHARES):
        densities = uniform_share + (1 - uniform_share) * beta_densities
        log_likelihoods[row] = np.log(densities).sum(axis=1)
    posterior = np.exp(log_likelihoods - log_likelihoods.max())
    posterior /= posterior.sum()

    chances = np.zeros(len(p))
    for uniform_share, posterior_of_powers in zip(_UNIFORM_SHARES, posterior, strict=True):
        densities = uniform_share + (1 - uniform_share) * beta_densities
        density_at_one = uniform_share + (1 - uniform_share) * powers
        chances += posterior_of_powers @ (1 - density_at_one / densities)
    return chances.clip(0, 1)


def reliabilities(signals: Doubles, noises: Doubles) -> Doubles:
    """The share (n_words,) of a typical word's mean that would be signal, under each word's noise.

    `signals` (n_words,) has the squared length of each word's mean with noise taken out, and
    `noises` (n_words,) has what noise adds to that square. All words are given the median signal.
    So a word's reliability depends on how much evidence it has, and not on what that evidence
    shows.
    """
    typical_signal = max(float(np.median(signals)), RIDGE)
    return typical_signal / (typical_signal + np.maximum(noises, 0))
