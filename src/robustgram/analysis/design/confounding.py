"""Say whether what a question compares goes with the documents' dates, or with another column.

A factor is a variable of the regression: `Levels` for categories, and `Numbers` for numbers. Every
array here has a row for each document that counts.
"""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import fdtrc

from ...runtime.arrays import Doubles, Longs
from ..numeric.codes import compact_codes, run_starts
from .factors import FactorValues
from .splines import choose_knots, positions_among

_LEVEL = 0.01  # of the F-test that a factor goes with the date
# If the date explains more of a factor than this, holding it fixed would inflate the variance of
# the factor's effect over tenfold, which is the usual limit for collinearity.
_MOST_EXPLAINED = 0.9
# A spline cannot follow many short levels, such as reigns. They count as following one another if
# more than this share of the documents is in one unbroken run for each level.
_MOST_IN_ONE_RUN = 0.95


class Timing(Enum):
    """How a factor stands to the dates."""

    ALIKE = auto()  # its levels have much the same dates
    CONFOUNDED = auto()  # they overlap in time, but differ in their dates
    SUCCESSIVE = auto()  # they follow one another, so they are periods by another name


class _Explained(NamedTuple):
    share: float  # R², adjusted for the number of columns
    p: float


def timing_of(values: FactorValues, dates: Doubles, clusters: Longs | None) -> Timing:
    """Regress a factor's `values` on a spline of the `dates`, as a control of the date would.

    Numbers are replaced by their ranks, so that a few far values cannot hide a second date.
    """
    if values.ndim == 1 and _share_in_longest_runs(values, dates) > _MOST_IN_ONE_RUN:
        return Timing.SUCCESSIVE
    if values.ndim == 2:
        values = np.column_stack([np.sort(column).searchsorted(column) for column in values.T])
        values = values.astype(float)
    knots = choose_knots(dates, clusters)
    positions = positions_among(knots, dates)
    lower_knots = positions.astype(np.int64)
    upper_shares = positions - lower_knots
    rows = np.tile(np.arange(len(dates)), 2)
    columns = np.concatenate([lower_knots, lower_knots + 1])
    spline = csr_array((np.concatenate([1 - upper_shares, upper_shares]), (rows, columns)))

    xtx = (spline.T @ spline).toarray()
    outcomes = _as_matrix(values)
    xty = (spline.T @ outcomes).toarray()
    fitted_square = float((xty * np.linalg.lstsq(xtx, xty, rcond=1e-10)[0]).sum())
    explained = _explained(outcomes, fitted_square, n_columns=len(knots))
    if explained.share > _MOST_EXPLAINED:
        return Timing.SUCCESSIVE
    return Timing.CONFOUNDED if explained.p < _LEVEL else Timing.ALIKE


def _share_in_longest_runs(codes: Longs, dates: Doubles) -> float:
    """The share of the documents that lie, in order of date, in the longest run of their level."""
    in_order = codes[np.lexsort((codes, dates))]
    starts = run_starts(in_order)
    longest = np.zeros(codes.max() + 1)
    np.maximum.at(longest, in_order[starts], np.diff(starts, append=len(codes)))
    return float(longest.sum() / len(codes))


def share_explained(values: FactorValues, codes: Longs) -> float:
    """How far a factor's `values` are settled by the `codes` of a column, such as the speakers.

    The share is 1 if each speaker keeps to one party, and about 0 if speakers take sides at random
    from one document to the next.
    """
    indicators = _as_matrix(codes)
    outcomes = _as_matrix(values)
    sums = indicators.T @ outcomes  # (n_codes, n_outcomes)
    fitted_square = float((sums * sums).sum(axis=1) @ (1 / indicators.sum(axis=0)))
    return max(_explained(outcomes, fitted_square, n_columns=indicators.shape[1]).share, 0)


def _as_matrix(values: FactorValues) -> csr_array:
    """Numbers (n, n_columns) as they are, or codes (n,) as an indicator for each that occurs."""
    if values.ndim == 2:
        return csr_array(values)
    rows = np.arange(len(values))
    return csr_array((np.ones(len(values)), (rows, compact_codes(values))))


def _explained(outcomes: csr_array, fitted_square: float, n_columns: int) -> _Explained:
    """The analysis of variance, from the sum of the squares of all the fitted values."""
    n_rows, n_outcomes = outcomes.shape
    square = float((outcomes * outcomes).sum())
    total = square - float((outcomes.sum(axis=0) ** 2).sum()) / n_rows
    residual = max(square - fitted_square, 0)
    if n_columns < 2 or n_rows <= n_columns or total <= 0:
        return _Explained(share=0, p=1)
    residual_variance = residual / (n_rows - n_columns)
    share = 1 - residual_variance / (total / (n_rows - 1))
    if residual_variance == 0:
        return _Explained(share, p=0)

    f_ratio = (total - residual) / (n_columns - 1) / residual_variance
    n_contrasts = max(n_outcomes - 1, 1)  # the indicators add up to 1, so one of them is spare
    p = fdtrc(n_contrasts * (n_columns - 1), n_contrasts * (n_rows - n_columns), max(f_ratio, 0))
    return _Explained(share, float(p))
