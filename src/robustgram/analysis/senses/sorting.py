"""A word's uses, sorted into senses, and the sorting that needs no labels: k-means."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...runtime.arrays import Doubles, Longs
from ...runtime.blas import one_blas_thread
from ...runtime.errors import RobustgramError, counted
from ..statistics.kmeans import MOST_FITTED, cluster_centres, kmeans, nearest_centres
from .contexts import Contexts

DEFAULT_N_CLUSTERS = 8
UNSORTED = -1  # the cluster and the sense of a context that has no words to go by
_CONTEXTS_PER_CLUSTER = 5  # that a word needs


@dataclass(frozen=True)
class SortedUses:
    """Each context is in a sense cluster. Clusters that have the same name are one sense."""

    contexts: Contexts
    context_clusters: Longs  # (n_contexts,)
    cluster_names: Sequence[str]
    # If the sorting follows a file of labels, this has the cluster of each line that it followed.
    cluster_of_line: Mapping[int, int] = field(default_factory=dict)

    @cached_property
    def sense_names(self) -> list[str]:
        return list(dict.fromkeys(self.cluster_names))

    @cached_property
    def context_senses(self) -> Longs:
        """Each context's index (n_contexts,) in `sense_names`, or UNSORTED."""
        sense_of_cluster = [self.sense_names.index(name) for name in self.cluster_names]
        # UNSORTED is −1, so as an index it picks the entry that is added at the end.
        return np.array([*sense_of_cluster, UNSORTED])[self.context_clusters]

    @property
    def use_senses(self) -> Longs:
        """Each use's index (n_uses,) in `sense_names`, or UNSORTED."""
        return self.context_senses[self.contexts.context_of_use]

    @cached_property
    def typicality(self) -> Doubles:
        """Each context's cosine (n_contexts,) with the centre of its cluster."""
        vectors = self.contexts.vectors
        n_clusters = len(self.cluster_names)
        centres = cluster_centres(vectors, self.contexts.weights, self.context_clusters, n_clusters)
        return np.array(np.einsum("ij,ij->i", vectors, centres[self.context_clusters]), float)


def n_clusters_for(contexts: Contexts) -> int:
    """The default number of clusters, or fewer if a word is rare. It is at least two."""
    n_with_words = int(contexts.vectors.any(axis=1).sum())
    return max(2, min(DEFAULT_N_CLUSTERS, n_with_words // _CONTEXTS_PER_CLUSTER))


def sort_by_kmeans(contexts: Contexts, n_clusters: int = DEFAULT_N_CLUSTERS) -> SortedUses:
    """Sort the contexts into `n_clusters` at most, which are numbered from the commonest."""
    _require_enough(contexts, len(contexts), n_clusters)  # before any model is trained
    with_words = np.flatnonzero(contexts.vectors.any(axis=1))
    _require_enough(contexts, len(with_words), n_clusters)

    fitted = with_words[:MOST_FITTED]  # a random sample, since contexts are in the order of hashes
    clusters = np.full(len(contexts), UNSORTED)
    with one_blas_thread():
        centres = kmeans(contexts.vectors[fitted], contexts.weights[fitted], n_clusters)
        clusters[with_words] = nearest_centres(contexts.vectors, centres)[with_words]

    # Renumber the clusters, so that the one with most uses comes first.
    use_clusters = clusters[contexts.context_of_use]
    n_uses = np.bincount(use_clusters[use_clusters != UNSORTED])
    ranks = np.argsort(-n_uses, kind="stable").argsort()  # [5, 9, 7] uses give [2, 0, 1]
    new_numbers = np.append(ranks, UNSORTED)  # the index UNSORTED, which is −1, picks this last one
    names = [str(number) for number in range(1, np.count_nonzero(n_uses) + 1)]
    return SortedUses(contexts, new_numbers[clusters], names)


def _require_enough(contexts: Contexts, n_contexts: int, n_clusters: int) -> None:
    n_needed = _CONTEXTS_PER_CLUSTER * n_clusters
    if n_contexts >= n_needed:
        return
    n_possible = n_contexts // _CONTEXTS_PER_CLUSTER
    advice = f"Add text, or give --kinds {n_possible}." if n_possible > 1 else "Add text."
    raise RobustgramError(
        f"{contexts.query.name!r} has {counted(n_contexts, 'use')} with different contexts, and "
        f"{n_clusters} sense clusters need {n_needed}. {advice}"
    )
