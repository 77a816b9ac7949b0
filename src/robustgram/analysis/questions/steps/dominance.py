"""Find out whether a few documents or authors have most of a word's uses."""

import numpy as np

from ....runtime.arrays import Bools, Longs
from ...statistics.observations import Observations

_FEW_SOURCES = 5  # the effective number of clusters, below which the uses are those of a few


def dominant_document(observations: Observations, is_member: Bools) -> int | None:
    """The document that has over half of the uses, or None if no document has.

    The `observations` are of one word, and only those that `is_member` (n_observations,) marks
    count.
    """
    n_uses = observations.n_uses * is_member
    largest = int(n_uses.argmax())
    if 2 * n_uses[largest] > n_uses.sum():
        return int(observations.documents[largest])
    return None


def main_sources(observations: Observations, is_member: Bools) -> Longs | None:
    """The fewest clusters that together have over half of the uses, if the sources are few.

    The result (n_main,) has the clusters' codes, with the largest cluster first. It is None if the
    uses are spread widely enough. The arguments are as for `dominant_document`.
    """
    clusters, cluster_numbers = np.unique(observations.clusters, return_inverse=True)
    n_uses = np.bincount(cluster_numbers, observations.n_uses * is_member)
    # The effective number of clusters is (Σ n)² / Σ n².
    if n_uses.sum() ** 2 >= _FEW_SOURCES * (n_uses @ n_uses):
        return None
    largest_first = np.argsort(-n_uses, kind="stable")
    running_total = n_uses[largest_first].cumsum()
    n_main = 1 + np.count_nonzero(2 * running_total <= n_uses.sum())
    main_clusters: Longs = clusters[largest_first[:n_main]]
    return main_clusters
