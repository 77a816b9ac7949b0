"""Measure how far two samples of values, such as the neighbours of two words, are alike."""

import numpy as np

from ...runtime.arrays import Longs


def mixing(first: Longs, second: Longs) -> float:
    """About 1 if the samples (n_first,) and (n_second,) have one source, and near 0 if unrelated.

    Match each item with a random other one that has the same value. This is the number of matches
    that join the two samples, over the number expected if the items were assigned to the samples
    at random. One is added to both, so that samples too small to tell give 1.
    """
    values, codes = np.unique(np.append(first, second), return_inverse=True)
    in_both = np.bincount(codes)
    in_first = np.bincount(codes[: len(first)], minlength=len(values))
    can_match = in_both > 1
    in_both = in_both[can_match]
    in_first = in_first[can_match]

    # These count the matches from the first sample to the second.
    observed = (in_first * (in_both - in_first) / (in_both - 1)).sum()
    n_items = len(codes)
    expected = in_both.sum() * len(first) * len(second) / (n_items * (n_items - 1))
    return float((observed + 1) / (expected + 1))
