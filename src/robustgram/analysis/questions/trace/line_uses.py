"""Observe the uses of each line of a trace, which follows one word or the average of several.

An observation is the mean vector of a word's uses in one document or passage. A cluster is a set of
those that is independent of the others, and noise is measured between blocks of clusters.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from ....runtime import spool
from ....runtime.arrays import Bools, Doubles, Longs
from ....runtime.progress import Progress
from ...design.group_design import GroupDesign
from ...numeric.codes import run_starts
from ...numeric.sizes import FEWEST_CLUSTERS, FEWEST_DOCUMENTS
from ...numeric.sums import sum_by_code
from ...queries.query import Query
from ...queries.uses import offsets_of
from ...statistics.fixed_effects import is_comparable, pool_words
from ...statistics.group_means import GroupMeans
from ...statistics.mean_estimates import (
    MeanEstimates,
    adjusted_means,
    are_free_of_controls,
    plain_means,
)
from ...statistics.observations import Observations
from ...study.data import StudyData
from ..steps.batches import Batch, QueryUses, map_in_batches, observe_batch
from ..steps.controls import fit_controls
from ..steps.observer import Observer

_Outcome = TypeVar("_Outcome")

_FEWEST_USES = 10  # that a word needs in a group, to get a similarity there


@dataclass(frozen=True)
class LineUses:
    """The uses of all the words of a line, as if they were those of one word."""

    number: int  # the line's index in the list that is worked through
    word_ids: Longs
    offsets: Longs
    observations: Observations
    groups: Longs  # (n_observations,): the group of each observation
    n_uses: Doubles  # (n_groups,): the uses that were sampled and have a context
    n_clusters: Longs  # (n_groups,)
    unlinked_groups: Collection[int]  # left out, since they share no word with the other groups
    # (n_observations,), for an average: the index among the line's words of each one's word
    members: Longs | None = None


class LineMeans(NamedTuple):
    means: GroupMeans
    rows: Longs  # the observations that went into them


class LineObserver:
    def __init__(self, study: StudyData, observer: Observer, group_design: GroupDesign) -> None:
        self.min_uses = max(_FEWEST_USES, study.options.min_count)
        self._study = study
        self._observer = observer
        self._groups = group_design.groups
        self._control_terms = [(control,) for control in group_design.controls]

    def map_lines(
        self,
        lines: Sequence[Sequence[Query]],
        work: Callable[[list[LineUses]], list[_Outcome]],
        progress: Progress | None = None,
        offset_limit: int | None = None,
    ) -> list[_Outcome]:
        """The outcome of `work` for each line, which is a list of queries. See `map_in_batches`."""

        def observe_and_work(batch: Batch) -> list[_Outcome]:
            if all(len(lines[uses.number]) == 1 for uses in batch):
                return work(self._observe_single_words(batch))
            return work([self._observe_pooled(lines[uses.number], uses) for uses in batch])

        unions = [self._union(queries) for queries in lines]
        return map_in_batches(
            self._study, self._observer, unions, observe_and_work, progress, offset_limit
        )

    def has_enough(self, line: LineUses) -> Bools:
        """Which groups (n_groups,) have enough uses and clusters for a figure.

        A group of one or two sources, such as authors, borrows its measure of noise from the other
        groups. So it is enough if all the groups together have a few clusters to spare.
        """
        has_uses = line.n_uses >= self.min_uses
        n_spare_clusters = (line.n_clusters[has_uses] - 1).sum()
        if self._observer.frame.has_clusters and n_spare_clusters >= FEWEST_DOCUMENTS - 1:
            return has_uses
        return has_uses & (line.n_clusters >= FEWEST_DOCUMENTS)

    def group_means(self, line: LineUses) -> LineMeans | None:
        """The line's mean in each group that has enough for a figure, or None if no group has."""
        rows = np.flatnonzero(self.has_enough(line)[line.groups])
        if len(rows) and self._control_terms:
            control_fit = fit_controls(line.observations.select(rows), self._control_terms)
            rows = rows[are_free_of_controls(control_fit, line.groups[rows])]
        if not len(rows):
            return None

        observations = line.observations.select(rows)
        groups = line.groups[rows]
        _, group_numbers = np.unique(groups, return_inverse=True)
        estimates: MeanEstimates | None
        if self._control_terms:
            control_fit = fit_controls(observations, self._control_terms)
            estimates = adjusted_means(control_fit, group_numbers)
        else:
            estimates = plain_means(observations, group_numbers)
        if estimates is None or (line.n_clusters[groups] < FEWEST_CLUSTERS).all():
            return None
        to_model = self._observer.embedder.to_model
        return LineMeans(GroupMeans(observations, groups, estimates, to_model), rows)

    def _union(self, queries: Sequence[Query]) -> Query:
        """One query that finds the uses of all these."""
        if len(queries) == 1:
            return queries[0]
        word_ids = np.unique(np.concatenate([query.word_ids for query in queries]))
        if all(query.offsets is None for query in queries):
            return Query("", word_ids)
        offsets = [offsets_of(query, self._study.index) for query in queries]
        return Query("", word_ids, np.unique(np.concatenate(offsets)))

    def _observe_single_words(self, batch: Batch) -> list[LineUses]:
        """Observe the whole batch at once, and then part the observations by word."""
        observations = observe_batch(self._observer, batch)
        batch_indices = observations.batch_indices[observations.words]
        # The observations of the batch's word i run from bounds[i] to bounds[i + 1].
        bounds = batch_indices.searchsorted(np.arange(len(batch) + 1))
        by_word = [observations.select(slice(start, stop)) for start, stop in pairwise(bounds)]
        return list(map(self._line_uses, batch, by_word))

    def _observe_pooled(self, queries: Sequence[Query], union: QueryUses) -> LineUses:
        """Observe each word of a line, and pool them so that every group has the same mix."""
        word_of_use = spool.take_scattered(self._study.corpus.ids, union.offsets)
        offsets_by_query = []
        for query in queries:
            if query.offsets is None:  # it is a word or a set, and not a phrase or a sense
                offsets_by_query.append(union.offsets[np.isin(word_of_use, query.word_ids)])
            else:
                offsets_by_query.append(query.offsets)
        observations = self._observer.observe(queries, offsets_by_query)
        if not observations:
            return self._line_uses(union, observations)

        groups = self._groups.codes[observations.documents]
        is_kept = is_comparable(observations, groups)
        if not is_kept.all():
            observations = observations.select(is_kept)
        pooled, members = pool_words(observations, groups[is_kept])
        uses = self._line_uses(union, pooled, unlinked_groups=set(groups[~is_kept].tolist()))
        return replace(uses, members=members)

    def _line_uses(
        self, union: QueryUses, observations: Observations, unlinked_groups: Collection[int] = ()
    ) -> LineUses:
        n_groups = len(self._groups)
        groups = self._groups.codes[observations.documents]
        n_clusters = _count_distinct(observations.clusters, groups, n_groups)
        n_blocks = _count_distinct(observations.blocks, groups, n_groups)
        return LineUses(
            number=union.number,
            word_ids=union.query.word_ids,
            offsets=union.offsets,
            observations=observations,
            groups=groups,
            n_uses=sum_by_code(groups, observations.n_uses, n_groups),
            # Clusters that all fall into one block give no measure of noise, so they count as one.
            n_clusters=np.where(n_blocks < FEWEST_CLUSTERS, n_blocks, n_clusters),
            unlinked_groups=unlinked_groups,
        )


def _count_distinct(codes: Longs, groups: Longs, n_groups: int) -> Longs:
    """The number (n_groups,) of distinct `codes` in each group."""
    pairs = np.sort(codes * n_groups + groups)
    distinct_pairs = pairs[run_starts(pairs)]
    return np.bincount(distinct_pairs % n_groups, minlength=n_groups)
