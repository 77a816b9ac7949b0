"""The size of a term: how far apart the fitted vectors of its levels lie.

For two levels with fitted vectors a and b, and each square debiased,

    effect = ‖a − b‖² / (‖a‖² + ‖b‖² + ridge),

which is 1 − their cosine if they are equally long. For more levels, both sums run over all pairs.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...runtime.arrays import Doubles, Floats
from .fit import Fit, half_width
from .sums import crossed, squares, sums_by, times

RIDGE = 0.03  # times a use's mean square. A word with no usual context would divide by zero.


@dataclass(frozen=True)
class Effects:
    """Each array but `parts` has a row for each word."""

    known: NDArray[np.bool_]  # it is not determined by the columns that are held
    size: Doubles  # from 0 to 2
    low: Doubles
    high: Doubles
    distance: Doubles  # the size with the noise left in
    signal: Doubles  # the debiased square of a level's vector, and what noise adds to that
    noise: Doubles
    vectors: Floats  # of the levels
    scores: Floats  # for each level, each block's share of that vector's error
    parts: Doubles  # each row's, in the contrasts whose square is the size's numerator


def contrasts(shares: Doubles, lower: Doubles) -> Doubles:
    """For each word, the contrasts of its levels that their mean and `lower` columns leave.

    Levels count by their shares. A word's contrasts have squares that add up to 1, or to 0.
    """
    root = np.sqrt(shares)[:, :, None]
    explained = root * np.column_stack([np.ones(len(lower)), lower])
    found = root * (np.eye(len(lower)) - explained @ np.linalg.pinv(explained, 1e-7))
    total = squares(found).sum(axis=1)
    scaled: Doubles = found / np.sqrt(np.where(total > 1e-12, total, np.inf))[:, None, None]
    return scaled


def effects(held: Fit, columns: Doubles, levels: Doubles, among: Doubles) -> Effects:
    """The effect of some columns on each word.

    For each word, `levels` has the columns' values at each level, and `among` its `contrasts`.
    """
    rows, (fit, slopes) = held.rows, held.extended(columns)
    words, mass = rows.words, rows.totals(rows.weights)[rows.words]
    offsets = levels - sums_by(words, rows.weights / mass, columns, rows.size)[:, None]
    parts = (held.root / mass)[:, None] + times(slopes, words, offsets.transpose(0, 2, 1))
    apart, wanted = times(parts, words, among), among.transpose(0, 2, 1) @ offsets
    missed = crossed(words, apart * held.root[:, None], columns, rows.size) - wanted
    known = squares(missed).sum(axis=1) < 1e-6 * squares(wanted).sum(axis=1)

    scales, vectors = np.sqrt(squares(among)), fit.estimates(parts)
    scores = fit.scores(parts * scales[words])[0]
    scaled = vectors * scales.astype("f")[:, :, None]
    above, below = fit.square(apart), scores.square(scaled.reshape(rows.size, -1))
    errors = scores.vectors.reshape(rows.size, -1, *vectors.shape[1:]).transpose(0, 2, 1, 3)
    errors /= np.where(scales > 0, scales, 1).astype("f")[:, :, None, None]
    ridge = RIDGE * rows.scales / 2
    size = above.debiased / (divisor := np.maximum(below.debiased, 0) + ridge)
    variance = squares(above.influences - size.clip(0, 2)[:, None] * below.influences) / divisor**2
    half = half_width(variance, above.freedom)
    values = size, size - half, size + half, above.raw / (below.raw + ridge)
    size, low, high, distance = (own.clip(0, 2) for own in values)
    signal, noise = below.debiased, below.raw - below.debiased
    return Effects(known, size, low, high, distance, signal, noise, vectors, errors, apart)
