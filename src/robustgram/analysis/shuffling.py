"""Test whether a word's uses differ between groups, by shuffling its units within their strata.

The statistic is the squared length of each group's summed residuals, less what each unit adds by
itself. For a numeric column it is summed over the places where the column could be cut in two.
"""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..kernels.contrasts import moments, shuffle_groups
from ..runtime.arrays import Doubles, Longs
from .design import Units

FIRST = 200  # shuffles that every word gets
_ENOUGH = 10  # shuffles that match the real groups, after which p is known well enough
_BINS = 12  # of a numeric column
_TAIL = 0.1  # the share of the shuffles, up to 200, that the tail is fitted to


@dataclass(frozen=True)
class Verdict:
    p: float
    z: float  # the statistic, in standard deviations of the shuffles from their mean
    least: float  # the lowest p that so few units could give
    counted: bool  # p is a count of shuffles, and not read from the fitted tail


def least_p(groups: Longs, strata: Longs, ordered: bool) -> float:
    """The share of all ways to deal the units that give the same groups as the real way."""

    def orders(sizes: Iterable[int]) -> float:
        return sum(math.lgamma(size + 1) for size in sizes if size > 1)

    sizes = [size for size in np.bincount(groups).tolist() if size]
    if np.count_nonzero(strata):
        cells = np.bincount(strata * len(sizes) + groups)
        ways = orders(np.bincount(strata).tolist()) - orders(cells[cells > 1].tolist())
    else:  # one stratum, whose cells are the groups
        ways = orders([len(groups)]) - orders(sizes)
    if ordered:  # the reverse order is no different
        ways -= math.log(2) * (sizes == sizes[::-1])
    else:  # nor are groups of one size that trade names
        ways -= orders(Counter(sizes).values())
    return min(max(math.exp(-ways), 1e-300), 1.0)


def binned(groups: Longs, ordered: bool) -> Longs:
    """The groups numbered from 0. Many values of a numeric column are put in equal bins."""
    sizes = np.bincount(groups)
    codes: Longs = groups
    if np.count_nonzero(sizes) < len(sizes):
        codes, sizes = ((sizes > 0).cumsum() - 1)[groups], sizes[sizes > 0]
    if len(sizes) == 2:  # the last group is not summed, so the larger is made that
        return codes if sizes[0] <= sizes[1] else 1 - codes
    if not ordered or len(sizes) <= _BINS:
        return codes
    middles = (np.cumsum(sizes) - sizes / 2) * _BINS // len(groups)
    return binned(middles.astype(np.int64)[codes], ordered)


@lru_cache(maxsize=2048)
def _terms(sizes: tuple[int, ...], ordered: bool) -> tuple[Doubles, float]:
    """Each group's scale and discount, as `shuffle_groups` takes them, and the scales' sum."""
    shares = np.array(sizes) / sum(sizes)
    shares = shares[:-1].cumsum() if ordered else shares
    terms = np.empty((len(shares), 2))
    terms[:, 0], terms[:, 1] = 1 / (shares * (1 - shares) if ordered else shares), 1 - 2 * shares
    return terms, float(terms[:, 0].sum())


def _from_tail(null: Doubles, real: float) -> float:
    """The chance of a spread beyond the shuffles, if their tail is exponential.

    A shuffle's tail is bounded, and so falls faster in the end. The scale is taken a standard
    error high, so that this errs towards too large a p.
    """
    size = min(round(_TAIL * len(null)), 200)
    edge, *top = np.sort(null)[-size - 1 :].tolist()
    scale = (sum(top) / size - edge) * (1 + size**-0.5)
    return float(size / len(null) * math.exp(-(real - edge) / scale)) if scale > 0 else 0.0


def shuffle(units: Units, ordered: bool, seed: int, most: int = FIRST) -> Verdict:
    """Shuffle until ten shuffles match the real groups, or `most` are done."""
    groups, (vectors, squares) = binned(units.groups, ordered), units.residuals()
    sizes = tuple(np.bincount(groups).tolist())
    ordered |= len(sizes) == 2
    terms, scale = _terms(sizes, ordered)
    firsts, width = units.strata.searchsorted(units.strata), vectors.shape[1]
    room = np.empty(len(terms) * width, np.float32), np.empty(len(terms))
    null, matches, slack = np.zeros(0), 0, 1e-5 * squares.sum() * scale
    while matches < _ENOUGH and len(null) < most:
        spreads = np.empty(1 + min(max(FIRST, 3 * len(null)), most - len(null)))
        dealt = groups.astype(np.int32), firsts, terms, bool(ordered), seed + (len(null) << 32)
        shuffle_groups(vectors.ravel(), squares, width, *dealt, *room, spreads)
        real, null = spreads[0], np.concatenate((null, spreads[1:]))
        matches = int(np.count_nonzero(null >= real - slack))
    least, counted = least_p(groups, units.strata, ordered), matches >= _ENOUGH
    p = (matches + 1) / (len(null) + 1)
    p = p if counted else max(_from_tail(null, real), matches / len(null))
    mean, variance = moments(null)
    deviation = math.sqrt(variance)
    z = (real - mean) / deviation if deviation > slack else 0.0
    return Verdict(min(max(p, least), 1.0), float(z), least, counted)
