"""Spherical k-means, on unit vectors that have been smoothed over their nearest neighbours."""

import math

import numpy as np

from ...kernels.largest import take_largest
from ...kernels.regression import gather
from ...runtime.arrays import Doubles, Floats, Longs, unit
from ...runtime.parallel import Team
from ..numeric.codes import batch_slices
from ..numeric.sums import sum_vectors_by_code

MOST_FITTED = 4000  # vectors that clusters are fitted on, and that neighbours are sought among
_MOST_MERGED = 2000  # vectors that the first centres come from
_MOST_ITERATIONS = 50
_BATCH_SIZE = 512  # vectors that are smoothed at a time


def smooth_over_neighbours(vectors: Floats, documents: Longs, team: Team) -> Floats:
    """Replace each of the `vectors` x (n, dim) by unit(x + unit(the sum of its neighbours)).

    The neighbours are the nearest among the first MOST_FITTED vectors that are from other
    `documents` (n,), since the uses in one document are alike whatever their senses.
    """
    candidates = vectors[:MOST_FITTED]
    candidate_documents = documents[:MOST_FITTED]
    n_neighbours = max(5, round(math.sqrt(len(candidates)) / 2))

    def smooth_batch(rows: slice) -> Floats:
        batch = vectors[rows]
        cosines = batch @ candidates.T
        cosines[documents[rows, None] == candidate_documents] = -np.inf
        neighbours = np.zeros((len(batch), n_neighbours), np.int64)
        neighbour_cosines = np.full(neighbours.shape, -np.inf, np.float32)
        take_largest(cosines, neighbours, neighbour_cosines)  # fills in the last two
        is_neighbour = neighbour_cosines > -np.inf  # there may be too few candidates
        neighbour_sums = np.zeros_like(batch)
        # This adds the vectors of each row's neighbours to `neighbour_sums`.
        gather(candidates, neighbours, is_neighbour.astype(np.float32), neighbour_sums)
        return unit(batch + unit(neighbour_sums))

    return np.vstack(list(team.map(smooth_batch, batch_slices(len(vectors), _BATCH_SIZE))))


def cluster_centres(vectors: Floats, weights: Doubles, clusters: Longs, n_clusters: int) -> Floats:
    """The unit mean (n_clusters, dim) of each cluster. Vectors of the cluster −1 do not count."""
    # With every number raised by 1, the cluster −1 is summed in row 0, which is then dropped.
    sums = sum_vectors_by_code(clusters + 1, weights, vectors, n_clusters + 1)
    return unit(sums[1:])


def nearest_centres(vectors: Floats, centres: Floats) -> Longs:
    """The nearest centre (n,) to each vector. An empty cluster's centre is zeros, and gets none."""
    cosines = np.where(centres.any(axis=1), vectors @ centres.T, -np.inf)
    nearest: Longs = cosines.argmax(axis=1)
    return nearest


def kmeans(vectors: Floats, weights: Doubles, n_clusters: int) -> Floats:
    """The centres (n_clusters, dim) of unit `vectors` (n, dim). Some clusters may be empty."""
    clusters = np.full(len(vectors), -1)  # those that stay −1 have no part in the first centres
    clusters[:_MOST_MERGED] = _ward_clusters(vectors[:_MOST_MERGED], n_clusters)
    for _ in range(_MOST_ITERATIONS):
        centres = cluster_centres(vectors, weights, clusters, n_clusters)
        new_clusters = nearest_centres(vectors, centres)
        if np.array_equal(clusters, new_clusters):
            break
        clusters = new_clusters
    return centres


def _ward_clusters(vectors: Floats, n_clusters: int) -> Longs:
    """Each vector's cluster by Ward's method, which gives k-means a start that needs no seed."""
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to import

    above_diagonal = np.tri(len(vectors), k=-1, dtype=bool).T
    cosines = (vectors @ vectors.T)[above_diagonal]
    distances = np.sqrt((2 - 2 * cosines).clip(0))
    clusters: Longs = fcluster(linkage(distances, "ward"), n_clusters, "maxclust") - 1
    return clusters
