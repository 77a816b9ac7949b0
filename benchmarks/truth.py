"""Check confidence intervals against the true values, on independent samples of real text.

All of Wikipedia's articles are the population, and a sample is a small part of them. A figure's
true value is the one that the same question gives for the population, from tens of times the text.
"""

from contextlib import contextmanager
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from harness import print_row

from robustgram.analysis.questions.steps import observer

_USES_FOR_TRUTH = 50_000  # of one word. A question would look at no more than 4,000.


class Interval(NamedTuple):
    key: object  # the figure has this key in every sample, and among the true values
    low: float
    high: float
    p: float | None = None  # of the test that the interval should agree with


@contextmanager
def looking_at_all_uses():
    """Let questions look at enough of a frequent word's uses to give its true value."""
    with patch.object(observer, "MOST_USES", _USES_FOR_TRUTH):
        yield


def print_coverage(name, intervals, true_values):
    """Print how often the `intervals` miss the `true_values`, which a dictionary has by key.

    The last cell counts the intervals that hold 0 though p ≤ 0.05, or leave it out though p is
    more.
    """
    known = [interval for interval in intervals if true_values.get(interval.key) is not None]
    truths = np.array([true_values[interval.key] for interval in known])
    is_too_high = np.array([interval.low for interval in known]) > truths
    is_too_low = np.array([interval.high for interval in known]) < truths
    disagreements = [
        (interval.p <= 0.05) != (interval.low > 0) for interval in known if interval.p is not None
    ]
    print_row(
        name,
        f"{len(known):,}",
        f"{1 - np.mean(is_too_high | is_too_low):.1%}",
        f"{is_too_high.mean():.1%}",
        f"{is_too_low.mean():.1%}",
        sum(disagreements) if disagreements else "",
    )


COVERAGE_COLUMNS = "Intervals", "Hold the truth", "Too high", "Too low", "Disagree with the test"
