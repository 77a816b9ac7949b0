"""Turn a log's vectors so that cosines rank items as their co-occurrence counts do.

A window method learns how much more often than by chance two items meet, in x·y. A query asks
which item is likeliest, by the cosine of two served vectors u. So this minimises, for unit vectors,

    − Σ_ab C_ab log( w_b exp(T u_a·u_b) / Σ_{c ≠ a} w_c exp(T u_a·u_c) )

by AdaGrad on the sphere, where C holds those counts. A rare item's cosines are the
noisiest, so it comes first too often by luck. Against that, w_c falls with c's count, and so the
cosines must lean towards popular items. A sparse log gets a lower T, which smooths more.
"""

import numpy as np
from threadpoolctl import threadpool_limits

from ..corpus.row_blocks import Sparse
from ..options import Options
from ..runtime.arrays import Floats, Longs, unit
from ..runtime.progress import Progress

_SHARPNESS = (5, 100), (6, 11)  # events for each item, and T there
_LEAN = 0.3  # w_c is count to minus this power
_RATE = 1.5
_BATCH = 256  # items whose rows make one step
_WHOLE = 4096  # the most items over which the sum is exact
_DRAWN = 1024  # beyond that, the items that stand for those that never co-occur with the batch


def gradient(
    units: Floats, own: Longs, counts: Sparse, weights: Floats, sharpness: float
) -> Floats:
    """The way down for `units`, over T, from the terms of the items `own` among them.

    `counts` has a row for each of those. `weights` are the w_c, and `sharpness` is T.
    """
    chances = np.exp((np.float32(sharpness) * units[own]) @ units.T)
    chances *= weights
    chances[np.arange(len(own)), own] = 0
    chances *= (counts.sum(axis=1) / chances.sum(axis=1))[:, None]
    errors = counts.toarray() - chances
    slopes: Floats = errors.T @ units[own]
    slopes[own] += errors @ units
    slopes -= units * np.einsum("ij,ij->i", slopes, units)[:, None]
    return slopes


def _rivals(rows: Longs, counts: Sparse, random: np.random.Generator) -> tuple[Longs, Floats]:
    """The items that take part in a step, in order, and how many each stands for."""
    weights = np.full(counts.shape[1], counts.shape[1] <= _WHOLE, np.float32)
    weights[rows] = weights[counts.indices] = 1
    if len(rest := np.flatnonzero(weights == 0)):
        drawn = random.choice(rest, min(_DRAWN, len(rest)), replace=False)
        weights[drawn] = len(rest) / len(drawn)
    items = np.flatnonzero(weights)
    return items, weights[items]


def ranked(
    vectors: Floats, counts: Sparse, seen: Longs, options: Options, progress: Progress
) -> Floats:
    """Unit vectors that start from `vectors`. `seen` says how often each item occurred."""
    sharpness = float(np.interp(np.log(seen.mean()), np.log(_SHARPNESS[0]), _SHARPNESS[1]))
    lean = np.maximum(seen, 1).astype(np.float32) ** -_LEAN
    units, size = unit(vectors), len(vectors)
    random, squares = np.random.default_rng(options.seed), np.full(size, 1e-6, np.float32)
    done, work = 0, options.ranking * size
    # One thread, so that the result is the same on any number of them.
    with threadpool_limits(1), progress.bar("Ranking", work, "items") as advance:
        for _ in range(options.ranking):
            for rows in np.array_split(random.permutation(size), -(-size // _BATCH)):
                items, weights = _rivals(rows, batch := counts[rows], random)
                part, own = units[items], np.searchsorted(items, rows)
                slopes = gradient(part, own, batch[:, items], weights * lean[items], sharpness)
                squares[items] += np.einsum("ij,ij->i", slopes, slopes)
                slopes *= (np.float32(_RATE * (1 - done / work)) / np.sqrt(squares[items]))[:, None]
                units[items] = unit(part + slopes)
                done += len(rows)
                advance(len(rows), "")
    return units
