"""Measure and test a batch of words, each at the split of the groups where it differs most.

A split parts the groups into two sides, and is known by a group's number. If the groups are
ordered, the first side of split k is every group up to k. Otherwise it is group k alone.

A word has two numbers here. Its batch index is its place in the batch. The observations drop the
words that are too rare and number the rest from 0, and a variable called `word` has that number.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....runtime.arrays import Bools, Longs
from ...design.group_design import GroupDesign
from ...design.groups import Groups
from ...queries.query import Query
from ...results.comparison import Change
from ...statistics.effects import Effects
from ...statistics.observations import Observations
from ...statistics.score_bootstrap import Evidence
from ...statistics.splits import BestSplits, Splitter, is_on_first_side, without_rare_words
from ..steps.batches import Batch, observe_batch
from ..steps.controls import make_splitter
from ..steps.neighbours import Neighbours
from ..steps.observer import Observer


@dataclass(frozen=True, slots=True)
class Judged:
    """A word's row, and the split at which its sides were compared."""

    row: Change
    query: Query
    split: int


@dataclass(frozen=True, slots=True)
class Finding(Judged):
    """What can be known of a word from that word alone, before it is ranked among the others."""

    evidence: Evidence
    half_width: float  # of a plain confidence interval around the effect
    signal: float  # the squared length of a side's mean vector, with noise taken out
    noise: float  # what noise adds to that square. The ranking trusts a noisy word less.


def side_names(groups: Groups, split: int) -> tuple[str, str]:
    """The names of the two sides of a split."""
    last_group = len(groups) - 1
    if groups.are_ordered or len(groups) == 2:
        return groups.span(0, split), groups.span(split + 1, last_group)
    return groups.label(split), "the others"


def with_neighbours_of_sides(row: Change, sides: tuple[Neighbours, Neighbours]) -> Change:
    first, second = sides
    return replace(
        row,
        neighbours_a=first.words,
        firm_a=first.stable,
        neighbours_b=second.words,
        firm_b=second.stable,
    )


class Comparer:
    def __init__(self, observer: Observer, group_design: GroupDesign, min_uses: int) -> None:
        self.observer = observer
        self.groups = group_design.groups
        self.has_controls = bool(group_design.controls)
        self.min_uses = min_uses
        self._group_design = group_design
        each_group = np.arange(len(self.groups))
        # (n_splits, n_groups): which groups are on the first side of each split
        self.first_sides = is_on_first_side(
            each_group, each_group[:, None], self.groups.are_ordered
        )

    def measure(
        self, batch: Batch, n_draws: int, with_neighbours: bool = False
    ) -> list[Finding | None]:
        """Each word's finding, or None if the word is too rare. The test draws `n_draws` signs."""
        findings: list[Finding | None] = [None] * len(batch)
        observations = self.observe(batch)
        if not observations:
            return findings
        splitter, is_eligible = self.splitter(observations)
        best = splitter.best(is_eligible, n_draws)

        judged_words = np.flatnonzero(best.is_judged)
        batch_indices = observations.batch_indices[judged_words].tolist()
        queries = [batch[index].query for index in batch_indices]
        neighbours = []
        if with_neighbours and queries:
            neighbours = self.neighbours(best.effects, judged_words, queries, best.splits)

        for number, word in enumerate(judged_words.tolist()):
            _, query, offsets = batch[batch_indices[number]]
            split = int(best.splits[word])
            row = self._with_figures(self.row_of_counts(query, offsets, split), best, word)
            if neighbours:
                row = with_neighbours_of_sides(row, neighbours[number])
            findings[batch_indices[number]] = Finding(
                row,
                query,
                split,
                evidence=best.evidence[word],
                half_width=best.effects.half_width[word],
                signal=best.effects.signal[word],
                noise=best.effects.noise[word],
            )
        return findings

    def observe(self, batch: Batch) -> Observations:
        """The observations of a batch, less the words that are plainly too rare for two sides."""
        observations = observe_batch(self.observer, batch)
        groups = self.groups.codes[observations.documents]
        return without_rare_words(observations, groups, self.min_uses)

    def splitter(self, observations: Observations) -> tuple[Splitter, Bools]:
        """A splitter with the controls fitted, and the splits (n_words, n_splits) it can judge."""
        return make_splitter(observations, self._group_design, self.min_uses)

    def neighbours(
        self, effects: Effects, words: Longs, queries: Sequence[Query], splits: Longs
    ) -> list[tuple[Neighbours, Neighbours]]:
        """The neighbours on both sides, for some `words` of the `effects` and their `queries`.

        `splits` has an entry for every word of the `effects`.
        """
        # In each of these arrays, a word's first side is followed by its second.
        both_sides = (np.repeat(words, 2), np.tile([0, 1], len(words)))
        means = effects.level_vectors[both_sides]
        scores = effects.level_scores[both_sides]
        first_sides = self.first_sides[splits[words]]
        groups = np.concatenate(np.stack([first_sides, ~first_sides], axis=1))
        own_words = [query.word_ids for query in queries for _side in range(2)]
        listed = self.observer.neighbours.list_for(means, scores, own_words, groups)
        return list(zip(listed[0::2], listed[1::2], strict=True))

    def row_of_counts(self, query: Query, offsets: Longs, split: int) -> Change:
        """A row that has the word's counts on the sides of a split, and no figures yet."""
        frame = self.observer.frame
        counts, repeats = frame.count_uses_and_repeats(offsets)
        count_a = int(counts @ self.first_sides[split])
        name_a, name_b = side_names(self.groups, split)
        return Change(
            query.name,
            change=None,
            distance=None,
            chance=None,
            p=None,
            q=None,
            significant=False,
            count_a=count_a,
            count_b=int(counts.sum()) - count_a,
            neighbours_a=[],
            neighbours_b=[],
            a=name_a,
            b=name_b,
            repeats=int(repeats.sum()),
        )

    def _with_figures(self, row: Change, best: BestSplits, word: int) -> Change:
        """The row with the figures of a word's best split. Its `turn` is the change point."""
        turn = turn_low = turn_high = None
        if self.groups.are_ordered:
            earliest, latest = best.change_point_ranges[word]
            turn = self.groups.first_values[best.splits[word] + 1]
            turn_low, turn_high = self.groups.values_around(earliest, latest)
        return replace(
            row,
            effect=float(best.effects.size[word]),
            high=float(best.effects.high[word]),
            distance=float(best.effects.distance[word]),
            turn=turn,
            turn_low=turn_low,
            turn_high=turn_high,
        )
