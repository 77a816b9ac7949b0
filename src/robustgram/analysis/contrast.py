"""How far a word's uses on two sides lie apart, without the bias of small samples."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..runtime.arrays import Doubles, Floats, Longs
from .design import Units, informative, means_by, residuals, sums_by
from .intervals import around

FEWEST_DOCUMENTS, FEWEST_UNITS = 3, 2  # that must have a word, on each side
_MOST_DRIFT = 1.0  # times the shift of all words, that a word's shift may be put down to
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
    found, codes = np.unique(units.groups, return_inverse=True)
    if len(found) < 2:
        return None
    each = units.uses, units.documents, np.ones(len(codes)), units.weights
    sizes = np.stack([np.bincount(codes, column) for column in each], axis=1)
    first = np.cumsum(sizes, axis=0) if ordered else sizes
    fewest = np.minimum(first, sizes.sum(axis=0) - first)
    fit = np.flatnonzero((fewest[:, :3] >= (least, FEWEST_DOCUMENTS, FEWEST_UNITS)).all(axis=1))
    if len(fit) < 2 or len(found) == 2:
        return int(found[fit[0]]) if len(fit) else None
    vectors = residuals(units, units.tested)
    sums = sums_by(codes, np.ones(len(codes)), vectors)
    owns = np.bincount(codes, np.einsum("ij,ij->i", vectors, vectors))
    sums, below = (np.cumsum(sums, axis=0), np.cumsum(owns)) if ordered else (sums, owns)
    share = first[fit, 3] / units.weights.sum()
    noise = (1 - 2 * share) * below[fit] + share**2 * owns.sum()
    gains = ((sums[fit] ** 2).sum(axis=1) - noise) / (share * (1 - share))
    return int(found[fit[gains.argmax()]])


def _distance(products: Doubles) -> Doubles:
    """One less the cosine, from rows of a·a, b·b and a·b."""
    aa, bb = np.maximum(products[:2], 0) + _STEADY
    cosine: Doubles = (products[2] + _STEADY) / np.sqrt(aa * bb)
    return 1 - np.maximum(cosine, -1)


def contrast(units: Units, first: NDArray[np.bool_], styles: Floats) -> Contrast | None:
    """Regress the contexts on the side within strata. None if too few units are comparable.

    The sides' means are sums Σ c_i y_i, whose inner products are too large by Σ c_i c'_i times the
    variance of y_i. That is estimated from the other units alone (Kline, Saggio & Sølvsten 2020),
    which comes to using only pairs of different documents.
    """
    units, rows = informative(units, first.astype(np.int64))
    x, w, y, strata = first[rows].astype(float), units.weights, units.contexts, units.strata
    if (fewest := int(min(x.sum(), len(x) - x.sum()))) < FEWEST_UNITS:
        return None
    totals = np.bincount(strata, w)[strata]
    within = x - np.bincount(strata, w * x)[strata] / totals
    slope, mean = w * within / (w @ within**2), w / w.sum()
    shares = np.stack([mean + (1 - mean @ x) * slope, mean - (mean @ x) * slope])
    means = shares.astype(np.float32) @ y

    errors = y - means_by(strata, w, y)[strata] - np.outer(within.astype("f"), means[0] - means[1])
    errors /= np.maximum(1 - w / totals - slope * within, 1e-3).astype("f")[:, None]
    one, other = [0, 1, 0], [0, 1, 1]  # the factors of a·a, b·b and a·b
    both, along = shares[one] * shares[other], means @ errors.T
    noises = both * np.einsum("ij,ij->i", y, errors)
    raw = (means @ means.T)[one, other].astype(float)
    fair = raw - noises.sum(axis=1)
    # Leaving out unit i moves a mean by its share times its error.
    moved = both * np.einsum("ij,ij->i", errors, errors) + noises
    moved -= shares[one] * along[other] + shares[other] * along[one]
    effect, without = float(_distance(fair)), _distance(fair[:, None] + moved)
    low, high = around(effect, without, fewest)
    deciding = (
        int(units.firsts[without.argmin()]) if 0 < 2 * max(without.min(), 1e-9) < effect else None
    )
    gap, drift = means[0] - means[1], slope.astype("f") @ styles[units.groups]
    along_drift = float(gap @ drift)
    times = min(max(along_drift / max(float(drift @ drift), 1e-30), 0), _MOST_DRIFT)
    shared = (2 * along_drift - times * float(drift @ drift)) * times
    own = 1 - min(shared / max(fair[0] + fair[1] - 2 * fair[2], 1e-30), 1)
    distance = 1 - raw[2] / max(np.sqrt(raw[0] * raw[1]), 1e-30)
    return Contrast(float(distance), effect, low, min(high, 2.0), own, means, deciding)
