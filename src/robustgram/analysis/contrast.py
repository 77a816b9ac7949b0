"""How far a word's uses on two sides lie apart, without the bias of small samples."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..kernels.contrasts import along_drift, distances, fit_splits, moments, regress
from ..runtime.arrays import Floats, Longs
from .design import Units, informative, sums_by
from .intervals import around
from .uses import BESIDE

FEWEST_DOCUMENTS, FEWEST_UNITS = 3, 2  # that must have a word, on each side
_STEADY = 0.005  # added to each inner product, lest a word with no usual context divide by zero


@dataclass(frozen=True)
class Contrast:
    distance: float  # 1 − the cosine of the sides' mean contexts
    effect: float  # the same, less what the noise in those means adds
    low: float
    high: float
    own: float  # the share of the shift that is not the way in which all words' contexts shift
    means: Floats  # the sides' mean contexts
    deciding: int | None  # a document without which half of the effect is gone


def on_first(groups: Longs, split: int, ordered: bool) -> NDArray[np.bool_]:
    """Which of these groups are on the first side: one group, or those up to it."""
    return groups <= split if ordered else groups == split


def best_split(units: Units, ordered: bool, least: int) -> int | None:
    """The group that differs most from the others, or if `ordered` that ends the first side.

    It is None if no split leaves `least` uses in enough documents on each side.
    """
    if not len(codes := units.groups):
        return None
    sizes, fit = np.zeros((size := codes.max() + 1, 3)), np.empty(size, np.int64)
    needs = least, FEWEST_DOCUMENTS, FEWEST_UNITS
    fit = fit[: fit_splits(codes, units.uses, units.documents, ordered, needs, sizes, fit)]
    if len(fit) < 2 or np.count_nonzero(sizes[:, 2]) == 2:
        return int(fit[0]) if len(fit) else None
    (vectors, squares), weights = units.residuals(), np.bincount(codes, units.weights)
    sums = sums_by(codes, np.ones(len(codes)), vectors)
    owns = np.bincount(codes, squares)
    sums, below = (sums.cumsum(axis=0), owns.cumsum()) if ordered else (sums, owns)
    share = (weights.cumsum() if ordered else weights)[fit] / weights.sum()
    noise = (1 - 2 * share) * below[fit] + share**2 * owns.sum()
    gains = ((sums[fit] ** 2).sum(axis=1) - noise) / (share * (1 - share))
    return int(fit[gains.argmax()])


def _own_share(square: float, along: float, size: float) -> float:
    """The part of a gap's fair square that is left without as much of the drift as fits it.

    `along` is the gap's product with the drift, and `size` the drift's with itself.
    """
    times = min(max(along / max(size, 1e-30), 0), 1)
    return 1 - min((2 * along - times * size) * times / max(square, 1e-30), 1)


def contrast(units: Units, first: NDArray[np.bool_], styles: Floats) -> Contrast | None:
    """Regress the contexts on the side within strata. None if too few units are comparable.

    The sides' means are sums Σ c_i y_i, whose inner products are too large by Σ c_i c'_i times the
    variance of y_i. That is estimated from the other units alone (Kline, Saggio & Sølvsten 2020),
    which comes to using only pairs of different documents. `styles` has each group's mean use of
    any word.
    """
    units, rows = informative(units, first.astype(np.int64))
    x, stride = first[rows].astype(float), units.means.shape[1]
    if (fewest := min(size := int(np.count_nonzero(x)), len(x) - size)) < FEWEST_UNITS:
        return None
    parts, products = np.empty((len(x), 4)), np.zeros((len(x) + 2, 3))
    means = np.zeros((2, stride - BESIDE), np.float32)
    vectors = units.means.ravel(), units.centred(stride).ravel(), stride, BESIDE
    regress(*vectors, x, units.weights, units.strata, parts, means.ravel(), products)

    (aa, bb, ab), fair = products[:2].tolist()
    distances(products[1:], _STEADY, effects := np.empty(len(x) + 1))
    effect, without = float(effects[0]), effects[1:]
    low, high = around(effect, moments(without)[1], len(x), fewest)
    weakest = without.argmin()
    deciding = int(units.firsts[weakest]) if 2 * max(without[weakest], 1e-9) < effect else None
    drift = along_drift(units.groups, parts, styles.ravel(), means.ravel(), np.zeros_like(means[0]))
    own = _own_share(fair[0] + fair[1] - 2 * fair[2], *drift)
    distance = 1 - ab / max((aa * bb) ** 0.5, 1e-30)
    return Contrast(distance, effect, low, min(high, 2.0), own, means, deciding)
