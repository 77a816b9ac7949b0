"""List the words that are nearest to a mean of uses, and say which of them are stable."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....runtime.arrays import Bools, Floats, Key, Longs
from ...frame.presence import Presence
from ...measurements.nearest_words import Candidates
from ...numeric.codes import batch_slices
from ...statistics.stable_ranks import stays_on_top

_N_LISTED = 5  # neighbours of each mean
_N_RIVALS = 20  # so many of the nearest words compete to be listed, when the text is resampled
_MOST_MEANS = 256  # that are worked on at a time
_MOST_CELLS = 2**15  # limits n_means · n_groups in a batch, since memory grows with that product


class Neighbours(NamedTuple):
    words: list[Key]
    stable: list[Key]  # those that another such sample would most likely list too


@dataclass(frozen=True, eq=False)
class NeighbourLister:
    candidates: Candidates  # the words that may be neighbours, with their vectors
    presence: Presence  # tells which groups a candidate occurs in

    def list_for(
        self, means: Floats, scores: Floats, own_words: Sequence[Longs], groups: Bools
    ) -> list[Neighbours]:
        """The neighbours of each of the `means` (n_means, dim).

        `scores` (n_means, n_clusters, dim) has each cluster's share of each mean's error. A mean's
        `own_words` are not listed. Nor are words that occur in none of the groups that the mean is
        taken over, which `groups` (n_means, n_groups) marks.
        """
        batch_size = max(min(_MOST_MEANS, _MOST_CELLS // groups.shape[1]), 1)
        neighbours = []
        for batch in batch_slices(len(means), batch_size):
            neighbours += self._list_batch(
                means[batch], scores[batch], own_words[batch], groups[batch]
            )
        return neighbours

    def _list_batch(
        self, means: Floats, scores: Floats, own_words: Sequence[Longs], groups: Bools
    ) -> list[Neighbours]:
        def occurs_in_groups(mean_numbers: Longs, candidates: Longs) -> Bools:
            """Whether each of the `candidates` (n, k) occurs in a group of its row's mean (n,)."""
            is_present = self.presence.of(candidates)
            return np.asarray((is_present & groups[mean_numbers, None]).any(axis=2))

        rivals = self.candidates.nearest(means, own_words, occurs_in_groups, _N_RIVALS)
        rival_vectors = self.candidates.vectors[rivals.candidates]  # (n_means, n_rivals, dim)
        similarity_scores = scores @ rival_vectors.transpose(0, 2, 1)
        is_stable = stays_on_top(rivals.similarities, similarity_scores, _N_LISTED).tolist()
        # If too few words qualify, the remaining ranks have no finite similarity.
        n_found = np.isfinite(rivals.similarities[:, :_N_LISTED]).sum(axis=1).tolist()

        neighbours = []
        for mean, candidates in enumerate(rivals.candidates.tolist()):
            words = [self.candidates.keys[candidate] for candidate in candidates[: n_found[mean]]]
            stable = [word for rank, word in enumerate(words) if is_stable[mean][rank]]
            neighbours.append(Neighbours(words, stable))
        return neighbours
