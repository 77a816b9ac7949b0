"""Each kind's share of a group's uses, and where that of another such sample would lie.

The model is beta-binomial: uses in one cluster have the correlation ρ, so a cluster of m uses has
the variance v = m (1 + (m − 1) ρ) p (1 − p). One ρ serves a kind in all groups, since a few
clusters can agree by luck.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from ...runtime.arrays import Doubles, Longs
from ..regression.sums import tally

_STEPS = 20


@dataclass(frozen=True)
class Shares:
    """Arrays by group, and then by kind. A group with no uses has NaN."""

    counts: Longs
    shares: Doubles
    low: Doubles
    high: Doubles
    clusters: Longs  # of each group


def _correlation(hits: Doubles, sizes: Doubles, groups: Longs, size: int) -> float:
    """ρ by the method of moments (Williams 1982), from Σ (hits − m p̂)² / m over the clusters."""
    totals = tally(groups, sizes, size).clip(1)
    shares, parts = tally(groups, hits, size) / totals, sizes / totals[groups]

    def expected(own: Doubles) -> Doubles:
        residual = own * (1 - 2 * parts) + parts**2 * tally(groups, own, size)[groups]
        return tally(groups, residual / sizes, size)

    seen = ((hits - sizes * shares[groups]) ** 2 / sizes).sum()
    alone, together, rho = expected(sizes), expected(pairs := sizes * (sizes - 1)), 0.0
    for _ in range(_STEPS):  # p̂ (1 − p̂) falls short of p (1 − p) by the variance of p̂
        left = 1 - (totals + rho * tally(groups, pairs, size)) / totals**2
        spread = shares * (1 - shares) / left.clip(1e-9)
        if spread @ together < 1e-9:
            return 1.0  # nothing shows that a cluster's uses are independent
        rho = min(max((seen - spread @ alone) / (spread @ together), 0), 1)
    return rho


def shares_of(kinds: Longs, groups: Longs, clusters: Longs, shape: tuple[int, int]) -> Shares:
    """From each use's kind, group and cluster. `shape` has the numbers of groups and of kinds."""
    cells, at = np.unique(clusters * shape[0] + groups, return_inverse=True)
    of, sizes = cells % shape[0], tally(at, None)
    hits = [tally(at, kinds == kind) for kind in range(shape[1])]
    rho = np.array([_correlation(own, sizes, of, shape[0]) for own in hits])
    counts = np.column_stack([tally(of, own, shape[0]) for own in hits])
    totals, squares = (tally(of, own, shape[0])[:, None] for own in (sizes, sizes**2))
    totals = np.where(totals > 0, totals, np.nan)
    shares, worth = counts / totals, totals / (1 + (squares / totals - 1) * rho)
    # The score interval for a second sample p (Krishnamoorthy & Peng 2011) solves
    # (p − p̂)² = t² (2 / n) p̄ (1 − p̄), where p̄ is the mean of the two and n what the uses are worth.
    ratio = stdtrit(max(len(cells) - len(np.unique(of)), 1), 0.975) ** 2 / (2 * worth)
    middle = (shares + ratio / 2) / (1 + ratio)
    half = np.sqrt(ratio * shares * (1 - shares) + ratio**2 / 4) / (1 + ratio)
    low, high = ((2 * mean - shares).clip(0, 1) for mean in (middle - half, middle + half))
    low, high = np.where(counts == 0, 0 * low, low), np.where(counts == totals, 1, high)
    return Shares(counts.astype(np.int64), shares, low, high, np.bincount(of, minlength=shape[0]))
