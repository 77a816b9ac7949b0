"""Intervals from bootstrap runs of a whole model, and the WEAT."""

from itertools import combinations

import numpy as np
from scipy.stats import t


def without_nan(x):
    return x[~np.isnan(x)]


def run_interval(x, centre, limit):
    """The interval from a figure's values x (n_runs,). "Ranges over resamples"."""
    x = without_nan(x)
    n = len(x)
    V = np.sum((x - x.mean()) ** 2) / (n - 1)
    half = t.ppf(0.975, n - 1) * np.sqrt(2 * V * (1 + 1 / n))
    return np.clip([centre - half, centre + half], -limit, limit)


def luck(x, is_picked):
    """The bias, and V̄. "The winner's curse", steps 1 to 3.

    Both arrays are (n_runs, n_neighbours). The cosines x are NaN where a run lacks a word.
    """
    leads = []
    variances = []
    for x_k, is_picked_k in zip(x.T, is_picked.T, strict=True):
        if not is_picked_k.any() or len(without_nan(x_k)) < 2:
            continue
        variances.append(np.var(without_nan(x_k), ddof=1))
        for r in np.flatnonzero(is_picked_k):
            other_runs = np.arange(len(x_k)) != r
            leads.append(x_k[r] - without_nan(x_k[other_runs]).mean())
    return np.mean(leads), np.mean(variances)


def picked_interval(x_k, bias, mean_variance):
    """The interval of one neighbour's cosines (n,). "The winner's curse", steps 4 and 5."""
    n = len(x_k)
    V = (np.var(x_k, ddof=1) + mean_variance) / 2
    half = t.ppf(0.975, n - 1) * np.sqrt(2 * V * (1 + 1 / n))
    low = x_k.mean() - bias - half
    high = max(x_k.mean() - bias + half, x_k.mean())
    return np.clip([low, high], -1, 1)


def weat_effect_size(first, second):
    """The effect size, from the scores of two lists of words. "The WEAT", steps 1 and 2."""
    difference = first.mean() - second.mean()
    return difference / np.std([*first, *second], ddof=1)


def weat_p_value(first, second):
    """The exact p-value, from the scores of two lists of words. "The WEAT", step 3."""
    scores = np.concatenate([first, second])
    differences = []
    for words in combinations(range(len(scores)), len(first)):
        is_first = np.isin(np.arange(len(scores)), words)
        differences.append(scores[is_first].mean() - scores[~is_first].mean())
    observed = first.mean() - second.mean()
    return np.mean(np.array(differences) >= observed)
