"""What the p-values of many words say together."""

from itertools import product

import numpy as np


def q_values(p):
    """The q (m,) of each of the p-values (m,). "The false discovery rate"."""
    m = len(p)
    order = np.argsort(p)
    bounds = [m * p_k / k for k, p_k in enumerate(p[order], start=1)]
    q = np.zeros(m)
    for j, word in enumerate(order):
        q[word] = min(*bounds[j:], 1)
    return q


def reliabilities(signals, noises):
    """Each word's reliability, from its S₂ and N₂ (n_words,). "The ranking"."""
    S = max(np.median(signals), 0.03)
    return S / (S + noises)


def chances_of_differing(p):
    """P(the word differs), for each of the p-values (n_words,). "The ranking"."""

    def f(p, lambda_, a):
        return lambda_ + (1 - lambda_) * a * p ** (a - 1)

    lambdas = 1 / (1 + np.exp(-np.linspace(-5, 8, 40)))
    grid = list(product(lambdas, np.linspace(0.02, 0.6, 30)))
    log_likelihoods = np.array([np.sum(np.log(f(p, lambda_, a))) for lambda_, a in grid])
    posterior = np.exp(log_likelihoods - log_likelihoods.max())
    posterior /= posterior.sum()

    chances = np.zeros(len(p))
    for (lambda_, a), probability in zip(grid, posterior, strict=True):
        chances += probability * (1 - f(1, lambda_, a) / f(p, lambda_, a))
    return chances
