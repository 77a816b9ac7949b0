"""Each sense's share of a word's uses in each group, with a confidence interval.

A cluster is an independent source, such as a document or an author, and p is a sense's share.

The model is beta-binomial. Two uses in one cluster have the correlation ρ, so the count of a sense
among a cluster's m uses has the variance m (1 + (m − 1) ρ) p (1 − p). A sense has one ρ for all
groups, since the few clusters of one group can agree by luck.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtrit

from ...runtime.arrays import Doubles, Longs
from ..numeric.sums import count_by_code, sum_by_code
from .intervals import UPPER_QUANTILE

_N_ITERATIONS = 20  # of the estimate of ρ


@dataclass(frozen=True)
class Shares:
    """An array with no stated shape is (n_groups, n_senses). A group with no uses has NaN."""

    counts: Longs
    shares: Doubles
    low: Doubles
    high: Doubles
    n_clusters: Longs  # (n_groups,)


class Adjustment(NamedTuple):
    """How to hold some controls fixed. A group's share is then a weighted sum over all the uses."""

    documents: Longs  # (n_uses,): the row of `coefficients` that each use has
    # (n_documents, n_groups): the weight of each single use, or NaN if the group can have no share
    coefficients: Doubles


def estimate_shares(
    senses: Longs,
    groups: Longs,
    clusters: Longs,
    n_groups: int,
    n_senses: int,
    adjustment: Adjustment | None = None,
) -> Shares:
    """The shares, from the sense, group and cluster (n_uses,) of each use."""
    # A cell is the part of a cluster that lies in one group.
    cell_codes, cell_of_use = np.unique(clusters * n_groups + groups, return_inverse=True)
    cell_groups = cell_codes % n_groups
    cell_sizes = count_by_code(cell_of_use)

    counts = np.empty((n_groups, n_senses))
    correlations = np.empty(n_senses)
    for sense in range(n_senses):
        cell_counts = sum_by_code(cell_of_use, senses == sense)
        counts[:, sense] = sum_by_code(cell_groups, cell_counts, n_groups)
        correlations[sense] = intraclass_correlation(cell_counts, cell_sizes, cell_groups, n_groups)

    totals = sum_by_code(cell_groups, cell_sizes, n_groups)[:, None]
    totals = np.where(totals > 0, totals, np.nan)
    shares = counts / totals
    # This is the size of the cell that an average use is in.
    typical_sizes = sum_by_code(cell_groups, cell_sizes**2, n_groups)[:, None] / totals
    # A group's uses are worth as much as so many times fewer independent uses.
    design_effects = 1 + (typical_sizes - 1) * correlations
    effective_sizes = totals / design_effects
    if adjustment:
        shares, effective_sizes = _adjust(adjustment, senses, cell_of_use, correlations)

    n_spare_cells = len(cell_codes) - len(np.unique(cell_groups))
    low, high = _score_interval(shares, effective_sizes, max(n_spare_cells, 1))
    return Shares(
        counts=counts.astype(np.int64),
        shares=shares,
        low=np.where(shares == 0, 0, low),  # rounding must not leave a share outside its interval
        high=np.where(shares == 1, 1, high),
        n_clusters=np.bincount(cell_groups, minlength=n_groups),
    )


def _adjust(
    adjustment: Adjustment, senses: Longs, cell_of_use: Longs, correlations: Doubles
) -> tuple[Doubles, Doubles]:
    """The shares (n_groups, n_senses) with the controls held fixed, and their effective sizes.

    With the weights c, a share has the variance p (1 − p) / n, where 1 / n is
    (1 − ρ) Σ c² over the uses, plus ρ Σ (Σ c)² over the cells.
    """
    documents, coefficients = adjustment
    ones = np.ones(len(documents))
    uses_by_sense = csr_array((ones, (senses, documents)), (len(correlations), len(coefficients)))
    uses_by_cell = csr_array((ones, (cell_of_use, documents)))
    shares = (uses_by_sense @ coefficients).T.clip(0, 1)
    use_squares = uses_by_sense.sum(axis=0) @ coefficients**2
    cell_squares = ((uses_by_cell @ coefficients) ** 2).sum(axis=0)
    variances = np.outer(use_squares, 1 - correlations) + np.outer(cell_squares, correlations)
    return shares, 1 / variances


def _score_interval(
    shares: Doubles, effective_sizes: Doubles, degrees_of_freedom: int
) -> tuple[Doubles, Doubles]:
    """Wilson's interval, whose ends p solve (p − p̂)² = t² p (1 − p) / n."""
    ratio = stdtrit(degrees_of_freedom, UPPER_QUANTILE) ** 2 / effective_sizes
    centre = (shares + ratio / 2) / (1 + ratio)
    half = np.sqrt(ratio * shares * (1 - shares) + ratio**2 / 4) / (1 + ratio)
    return (centre - half).clip(0, 1), (centre + half).clip(0, 1)


def intraclass_correlation(counts: Doubles, sizes: Doubles, groups: Longs, n_groups: int) -> float:
    """Estimate ρ by the method of moments (Williams 1982).

    Each cell has `sizes` uses, of which `counts` have the sense, and lies in one of the `groups`.
    All three are (n_cells,). ρ is chosen so that Σ (count − size · p̂)² / size over the cells
    equals its expectation, which is Σ p (1 − p) (independent_part + ρ · correlated_part) over the
    groups.
    """
    totals = sum_by_code(groups, sizes, n_groups).clip(1)
    shares = sum_by_code(groups, counts, n_groups) / totals
    observed = ((counts - sizes * shares[groups]) ** 2 / sizes).sum()
    size_shares = sizes / totals[groups]

    def expected_by_group(count_variances: Doubles) -> Doubles:
        """The expectation of that sum, if the cells' counts have these variances (n_cells,)."""
        group_variances = sum_by_code(groups, count_variances, n_groups)[groups]
        residual_variances = (
            count_variances * (1 - 2 * size_shares) + size_shares**2 * group_variances
        )
        return sum_by_code(groups, residual_variances / sizes, n_groups)

    n_pairs = sizes * (sizes - 1)
    pairs_by_group = sum_by_code(groups, n_pairs, n_groups)
    independent_part = expected_by_group(sizes)
    correlated_part = expected_by_group(n_pairs)

    # p̂ (1 − p̂) falls short of p (1 − p) by the variance of p̂, which itself depends on ρ.
    correlation = 0.0
    for _ in range(_N_ITERATIONS):
        shrinkage = 1 - (totals + correlation * pairs_by_group) / totals**2
        binomial_variances = shares * (1 - shares) / shrinkage.clip(1e-9)
        slope = binomial_variances @ correlated_part
        if slope < 1e-9:
            return 1.0  # nothing shows that the uses of a cluster are independent
        correlation = (observed - binomial_variances @ independent_part) / slope
        correlation = min(max(correlation, 0), 1)
    return correlation
