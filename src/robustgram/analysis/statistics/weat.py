"""The Word Embedding Association Test (Caliskan et al. 2017), on words' scores along an axis."""

import math

import numpy as np

from ...runtime.arrays import Doubles

N_PERMUTATIONS = 100_000  # with fewer ways to split the words, all ways are tried


def weat_effect_size(first_scores: Doubles, second_scores: Doubles) -> float:
    """The difference of two groups' mean scores, over the standard deviation of all the scores.

    Words whose score is NaN are left out. The result is NaN if no difference can be measured.
    """
    first_scores = first_scores[~np.isnan(first_scores)]
    second_scores = second_scores[~np.isnan(second_scores)]
    if not (len(first_scores) and len(second_scores)):
        return math.nan
    deviation = np.concatenate([first_scores, second_scores]).std(ddof=1)
    if not deviation:
        return math.nan
    return float((first_scores.mean() - second_scores.mean()) / deviation)


def weat_p_value(first_scores: Doubles, second_scores: Doubles) -> float:
    """The one-sided permutation test that the first group's mean score is the higher one."""
    from scipy.stats import permutation_test  # slow to import

    def difference_of_means(first: Doubles, second: Doubles, axis: int) -> Doubles:
        difference: Doubles = first.mean(axis) - second.mean(axis)
        return difference

    n_words = len(first_scores) + len(second_scores)
    test = permutation_test(
        [first_scores, second_scores],
        difference_of_means,
        n_resamples=N_PERMUTATIONS,
        batch=1 + 10**6 // n_words,
        alternative="greater",
        rng=0,
    )
    return float(test.pvalue)
