"""Turn the evidence of all the tested words into p-values, through one null distribution.

A word's own draws of signs cannot show a chance below that of all its clusters agreeing, which with
30 speakers is too large to survive a correction for thousands of words. But the statistic has much
the same null distribution for every word. So the draws of all words are pooled, as in Storey &
Tibshirani (2003), and a word's p is the share of them that reach its statistic.

The number of words times p is then the number of words that chance would take so far, which is just
what a false discovery rate needs. A word that is tested alone gets the p of its own draws.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Doubles
from .score_bootstrap import Evidence, ratios_at

LEVEL = 0.05  # of the test that the 95% intervals agree with


class Verdicts(NamedTuple):
    """Every array is (n_words,)."""

    p: Doubles
    least_p: Doubles  # the lowest p that the word could have had
    # The share of the word's effect that would have been just enough for p ≤ LEVEL. It is below 1
    # if the word has such a p, and is 1 otherwise.
    needed_shares: Doubles


def judge(evidence: Sequence[Evidence]) -> Verdicts:
    """The p-values of words that are tested together. There must be one word at least."""
    n_words = len(evidence)
    statistics = np.array([word.statistic for word in evidence], np.float32)
    pool = np.concatenate([word.null_statistics for word in evidence])
    pool.sort()
    n_reaching = len(pool) - pool.searchsorted(statistics)
    p_of_draws = (1 + n_reaching) / (1 + len(pool))

    # One pattern of signs is the one that was observed, and it gives each word its own statistic.
    # Few draws may miss that pattern, so p is never less than what it alone contributes.
    chances = np.array([word.chance_of_agreement for word in evidence])
    order = np.argsort(-statistics, kind="stable")
    n_as_large = np.searchsorted(-statistics[order], -statistics, "right")
    p_of_agreement = np.cumsum(chances[order])[n_as_large - 1] / n_words

    p = np.maximum(p_of_draws, p_of_agreement).clip(max=1)
    least_p = np.maximum(1 / (1 + len(pool)), chances / n_words)

    critical_statistic = max(float(pool[int((1 - LEVEL) * len(pool))]), 0)
    needed_ratios = ratios_at(critical_statistic, np.array([word.n_pairs for word in evidence]))
    ratios = np.array([word.ratio for word in evidence])
    passes = (p <= LEVEL) & (ratios > 0)
    needed_shares = np.ones(n_words)
    just_below_one = 1 - 1e-6  # since the critical statistic and p may differ by a draw
    needed_shares[passes] = np.minimum(needed_ratios[passes] / ratios[passes], just_below_one)
    return Verdicts(p, least_p, needed_shares)
