"""Spherical k-means on use vectors that have been smoothed over their nearest neighbours."""

import math

import numpy as np

from ...kernels.regression import gather
from ...kernels.uses import take_largest
from ...runtime.arrays import Doubles, Floats, Longs, unit
from ...runtime.parallel import Team
from ..regression.sums import sums_by

FITTED = 4000  # uses that kinds are fitted on, and that any use's neighbours are among
_BATCH = 512  # uses that are smoothed at a time
_MERGED, _STEPS = 2000, 50  # uses that the first centres come from, and steps of k-means


def smoothed(uses: Floats, documents: Longs, team: Team) -> Floats:
    """unit(x + unit(Σ of x's nearest uses in other documents)), among the first FITTED."""
    known, owners = uses[:FITTED], documents[:FITTED]
    size = max(5, round(math.sqrt(len(known)) / 2))

    def batch(start: int) -> Floats:
        cosines = (own := uses[start : start + _BATCH]) @ known.T
        cosines[documents[start : start + _BATCH, None] == owners] = -np.inf
        nearest, found = (
            np.zeros((len(own), size), np.int64),
            np.full((len(own), size), -np.inf, "f"),
        )
        take_largest(cosines, nearest, found)
        near = np.zeros_like(own)
        gather(known, nearest, (found > -np.inf).astype(np.float32), near)
        return unit(own + unit(near))

    return np.vstack(list(team.map(batch, range(0, len(uses), _BATCH))))


def centres_of(vectors: Floats, weights: Doubles, parts: Longs, size: int) -> Floats:
    """The unit mean of each part. Vectors of the part −1 have none."""
    return unit(sums_by(parts + 1, weights, vectors, size + 1)[1:])


def nearest_centres(vectors: Floats, centres: Floats) -> Longs:
    """A part that has no vectors has a centre of zeros, and gets none."""
    found: Longs = np.where(centres.any(axis=1), vectors @ centres.T, -np.inf).argmax(axis=1)
    return found


def kmeans(vectors: Floats, weights: Doubles, size: int) -> Floats:
    """The centres of up to `size` parts. It starts from Ward's clusters, and so needs no seed."""
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to import

    first, parts = vectors[:_MERGED], np.full(len(vectors), -1)
    cosines = (first @ first.T)[np.tri(len(first), k=-1, dtype=bool).T]
    tree = linkage(np.sqrt((2 - 2 * cosines).clip(0)), "ward")
    parts[: len(first)] = fcluster(tree, size, "maxclust") - 1
    for _ in range(_STEPS):
        centres = centres_of(vectors, weights, parts, size)
        if np.array_equal(parts, parts := nearest_centres(vectors, centres)):
            break
    return centres
