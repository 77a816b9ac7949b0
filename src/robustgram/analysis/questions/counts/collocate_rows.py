"""Rank the collocates of one query, and make the rows of the result."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ....runtime.arrays import Doubles, Key, Longs
from ...design.groups import Groups
from ...numeric.codes import first_occurrences, positions_in_runs, run_numbers
from ...results.collocates import Collocate, CollocateChange

_MOST_DRAWN = 30  # collocates in a figure


class Pairs(NamedTuple):
    """A "pair" is one collocate in one group. Every array is (n_pairs,)."""

    groups: Longs
    word_ids: Longs
    counts: Longs  # near the query
    documents: Longs
    totals: Longs  # in all the group's text


@dataclass(frozen=True, eq=False)
class ScoredPairs:
    word: Key  # the name of the query
    uses: Longs  # (n_groups,): those of the query
    groups: Groups
    keys: list[Key]  # the corpus's words
    pairs: Pairs
    log_dice: Doubles  # (n_pairs,)
    log_ratios: Doubles  # (n_pairs,)

    @cached_property
    def _order(self) -> Longs:
        """The pairs by group, and then by falling logDice."""
        return np.lexsort((self.pairs.word_ids, -self.log_dice, self.pairs.groups))

    def _places(self, ranked: Longs) -> Longs:
        """The place in its group's list of each of some pairs, which are in `_order`."""
        return positions_in_runs(run_numbers(self.pairs.groups[ranked]))

    def first(self, top: int | None) -> Longs:
        """The first `top` pairs of each group, or all of them."""
        return self._order[self._places(self._order) < top] if top else self._order

    def to_draw(self) -> Longs:
        """The groups' leading collocates, each with its pairs in all the groups.

        The groups pick in turn, and pass over collocates with a single use while they have others.
        The collocates are then sorted by the group that picked them.
        """
        word_ids = self.pairs.word_ids
        is_attested = self.pairs.counts[self._order] > 1
        ranked = self._order[is_attested] if is_attested.any() else self._order
        in_turn = ranked[self._places(ranked).argsort(kind="stable")]
        picked = in_turn[np.sort(first_occurrences(word_ids[in_turn]))][:_MOST_DRAWN]
        picked = picked[self.pairs.groups[picked].argsort(kind="stable")]
        parts = [np.flatnonzero(word_ids == word_id) for word_id in word_ids[picked].tolist()]
        return np.concatenate(parts) if parts else picked

    def rows(self, chosen: Longs, tests: Mapping[Key, CollocateChange]) -> list[Collocate]:
        """The rows of the `chosen` pairs. `tests` has the test of each collocate that had one."""
        labels = [self.groups.label(group) for group in range(len(self.groups))]
        uses = self.uses.tolist()
        columns = [*self.pairs, self.log_dice, self.log_ratios]
        values = zip(*(column[chosen].tolist() for column in columns), strict=True)

        rows = []
        for group, word_id, count, documents, total, log_dice, log_ratio in values:
            test = tests.get(self.keys[word_id])
            row = Collocate(
                word=self.word,
                group=self.groups.names[group],
                collocate=self.keys[word_id],
                count=count,
                documents=documents,
                log_dice=log_dice,
                log_ratio=log_ratio,
                word_count=uses[group],
                collocate_count=total,
                span=labels[group],
                change=test.change if test and test.significant else "",
                p=test.p if test else None,
                q=test.q if test else None,
            )
            rows.append(row)
        return rows
