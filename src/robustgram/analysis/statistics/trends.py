"""Judge a word's trend along some directions, beside the trends of words of similar frequency.

Over centuries nearly every word moves a little along any direction. So a trend that is merely not 0
says little. Its p-value is the share of reference words whose trends stand out as far.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from ...runtime.arrays import Doubles, Floats
from .intervals import half_width

FEWEST_REFERENCES = 20  # that must have a trend. With fewer, no p could be as low as 0.05.
_SMALLEST_P = 1e-10  # a bound, since no text can show that the tail is right so far out
_USUAL_SHARE = 0.95


@dataclass(frozen=True)
class Trend:
    """The linear trend of a word's unit mean. Its product with a direction is that of a cosine."""

    change: Floats  # (model_dim,): from the first group to the last, along the fitted line
    influences: Floats  # (N_BLOCKS, model_dim): each cluster's share of the error of that change
    degrees_of_freedom: float


class TrendFigures(NamedTuple):
    """Every array is (n_directions,)."""

    change: Doubles
    low: Doubles
    high: Doubles
    p: Doubles
    usual: Doubles  # the size that 95 in 100 reference words stay within, or NaN if there are none


class ReferenceTrends:
    """The trends of some reference words."""

    def __init__(self, trends: Sequence[Trend]) -> None:
        self.n_words = len(trends)
        self._changes = np.array([trend.change for trend in trends])
        self._influences = np.array([trend.influences for trend in trends])

    def along(self, directions: Floats) -> tuple[Doubles, Doubles]:
        """The changes (n_words, n_directions) of the words' cosines, and their variances."""
        changes = (self._changes @ directions.T).astype(float)
        variances = np.square(self._influences @ directions.T, dtype=float).sum(axis=1)
        return changes, variances


def judge_trend(
    trend: Trend, directions: Floats, references: ReferenceTrends, own_row: int | None = None
) -> TrendFigures:
    """The figures of a trend along unit `directions` (n_directions, model_dim).

    If the word is itself one of the `references`, `own_row` says which, and it is left out of them.
    With too few references, p only tests whether the trend is 0.
    """
    change = (trend.change @ directions.T).astype(float)
    variance = np.square(trend.influences @ directions.T, dtype=float).sum(axis=0) + 1e-30
    half = half_width(variance, trend.degrees_of_freedom)
    p = 2 * stdtr(trend.degrees_of_freedom, -abs(change) / np.sqrt(variance))
    usual = np.full(len(directions), np.nan)

    if references.n_words > FEWEST_REFERENCES:
        changes, variances = references.along(directions)
        if own_row is not None:
            changes = np.delete(changes, own_row, axis=0)
            variances = np.delete(variances, own_row, axis=0)
        # A word's trend is its true trend plus noise. This is the variance of the true trends.
        true_variance = np.maximum((changes**2 - variances).mean(axis=0), 0)
        reference_sizes = abs(changes) / np.sqrt(variances + true_variance + 1e-30)
        spread = np.sqrt(variance + true_variance)
        n_as_large = (reference_sizes >= abs(change) / spread).sum(axis=0)
        # The larger p counts, so a trend whose interval holds 0 is never called remarkable.
        p = np.maximum(p, (1 + n_as_large) / (1 + len(changes)))
        usual = np.quantile(reference_sizes, _USUAL_SHARE, axis=0) * spread
    return TrendFigures(change, change - half, change + half, np.maximum(p, _SMALLEST_P), usual)
