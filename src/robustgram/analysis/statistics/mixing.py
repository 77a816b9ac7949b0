"""Measure how far two samples of values, such as the neighbours of two words, are alike.

Match each item with a random other one that has the same value. If the samples have one source,
as many matches join the two samples as chance would give. If they are unrelated, few do.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Longs


class Matches(NamedTuple):
    """The matches that lead from the first sample to the second."""

    observed: float
    expected: float  # if the items were assigned to the two samples at random


def count_matches(first: Longs, second: Longs) -> Matches:
    """The matches between two samples of values, (n_first,) and (n_second,)."""
    values, codes = np.unique(np.append(first, second), return_inverse=True)
    in_both = np.bincount(codes)
    in_first = np.bincount(codes[: len(first)], minlength=len(values))
    can_match = in_both > 1
    in_both = in_both[can_match]
    in_first = in_first[can_match]

    observed = (in_first * (in_both - in_first) / (in_both - 1)).sum()
    n_items = len(codes)
    expected = in_both.sum() * len(first) * len(second) / (n_items * (n_items - 1))
    return Matches(float(observed), float(expected))


def mixing(matches: Sequence[Matches]) -> float:
    """The observed matches over the expected ones, summed over some pairs of samples.

    One is added to both sums, so that samples too small to tell give about 1.
    """
    observed = sum(each.observed for each in matches)
    expected = sum(each.expected for each in matches)
    return (observed + 1) / (expected + 1)
