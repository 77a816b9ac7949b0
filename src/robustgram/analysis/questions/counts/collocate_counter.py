"""Count, score and test the collocates of one query.

The query's "windows" are the tokens near its uses. A collocate is gained if the windows have more
of it in later groups, beyond what its rate in each group's whole text would put there by chance. So
a word that merely became commoner everywhere is not gained.
"""

from collections.abc import Iterator

import numpy as np

from ....runtime.arrays import Doubles, Ids, Longs
from ...design.groups import Groups
from ...measurements.tallies import Spans, Words, count_items
from ...measurements.windows import windows_of
from ...numeric.codes import batch_slices
from ...queries.nearby import Reach
from ...queries.query import Query
from ...queries.uses import count_uses_between, offsets_of
from ...results.collocates import GAINED, LOST, CollocateChange
from ...statistics.counts.association import log_dice, log_ratio
from ...statistics.counts.differences import Differences
from ...statistics.discoveries import q_values
from ...study.data import StudyData
from .collocate_rows import Pairs, ScoredPairs
from .counted_text import CountedText
from .judge import join, judge_of

FEWEST_TESTED_USES = 10  # of a collocate near the query, in all groups together
_MOST_COUNTS = 1 << 25  # cells times words in one pass over the windows


class CollocateCounter:
    """The counts are made when the counter is. A collocate needs `min_count` uses in a group."""

    def __init__(
        self,
        study: StudyData,
        text: CountedText,
        groups: Groups,
        query: Query,
        reach: Reach,
        min_count: int,
    ) -> None:
        self._study = study
        self._text = text
        self._groups = groups
        self._query = query
        self._reach = reach
        self._min_count = min_count
        self._offsets = offsets_of(query, study.index)

        uses = count_uses_between(query, study.index, text.stretches.starts, text.stretches.stops)
        self.uses = text.sum_by_group(uses)  # (n_groups,)
        self._group_tokens = text.sum_by_group(text.stretches.lengths)
        self._window_tokens = np.zeros(len(text.cells))  # (n_cells,)
        for spans in self._windows():
            lengths = spans.stops - spans.starts
            self._window_tokens += np.bincount(spans.cells, lengths, len(text.cells))
        self.judge = judge_of(text, groups, self._window_tokens)

        self._pairs = [Pairs(*np.zeros((len(Pairs._fields), 0), np.int64))]  # in case there is none
        self._tested_ids: list[int] = []
        self._differences: list[Differences] = []
        word_ids = self._words_in_windows()
        batch_size = max(_MOST_COUNTS // (len(text.cells) + 4 * len(groups)), 1)
        for batch in batch_slices(len(word_ids), batch_size):
            self._count(word_ids[batch])

    def _windows(self) -> Iterator[Spans]:
        text = self._text
        batches = windows_of(text.frame, text.stretches, self._query, self._offsets, self._reach)
        for starts, stops, stretches in batches:
            cells = text.stretch_cells[stretches]
            groups = text.stretch_groups[stretches]
            yield Spans(starts, stops, cells, groups, text.stretches.texts[stretches])

    def _words_in_windows(self) -> Longs:
        """The ids of the words that stand near the query often enough to be listed or tested."""
        corpus = self._study.corpus
        word_ids = np.arange(self._study.options.drop_top, len(corpus.keys))
        in_one_cell = (spans.in_one_cell() for spans in self._windows())
        counts = count_items(corpus, Words(corpus), word_ids, in_one_cell, shape=(1, 1))
        is_frequent = counts.uses[0] >= min(self._min_count, FEWEST_TESTED_USES)
        frequent_ids: Longs = word_ids[is_frequent]
        return frequent_ids

    def _count(self, word_ids: Longs) -> None:
        """Count a batch of words in the windows and in all the text, and test the frequent ones."""
        corpus = self._study.corpus
        text = self._text
        n_groups = len(self._groups)
        words = Words(corpus)
        near = count_items(corpus, words, word_ids, self._windows(), (len(text.cells), n_groups))
        by_group = text.spans._replace(cells=text.stretch_groups)
        totals = count_items(corpus, words, word_ids, [by_group], (n_groups, n_groups)).uses

        counts = np.zeros((n_groups, len(word_ids)), np.int64)
        for group, cell_counts in zip(text.cells.groups, near.uses, strict=True):
            counts[group] += cell_counts
        listed = np.nonzero(counts >= self._min_count)
        groups, columns = listed
        documents = near.texts[listed].astype(np.int64)
        listed_totals = totals[listed].astype(np.int64)
        self._pairs.append(
            Pairs(groups, word_ids[columns], counts[listed], documents, listed_totals)
        )

        frequent = np.flatnonzero(counts.sum(axis=0) >= FEWEST_TESTED_USES)
        self._test(word_ids[frequent], near.uses[:, frequent], totals[:, frequent])

    def _test(self, word_ids: Longs, counts: Ids, totals: Ids) -> None:
        """`counts` (n_cells, n_words) are in the windows, and `totals` in each group's text."""
        if not (self.judge and len(word_ids)):
            return
        rates = totals / self._group_tokens[:, None].clip(1)  # (n_groups, n_words)

        def by_chance(batch: slice) -> Doubles:
            expected: Doubles = self._window_tokens[:, None] * rates[self._text.cells.groups, batch]
            return expected

        n_threads = self._study.options.threads
        self._differences.append(self.judge.differences(counts, n_threads, by_chance))
        self._tested_ids += word_ids.tolist()

    def tests(self, fdr: float) -> list[CollocateChange]:
        """A row for each collocate that was tested, with the clearest change first."""
        if not self._differences:
            return []
        found = join(self._differences)
        q = q_values(found.p)
        changes = []
        for index in np.argsort(found.p, kind="stable").tolist():
            is_higher = found.log_ratios[index] > 0
            change = CollocateChange(
                word=self._query.name,
                collocate=self._study.corpus.keys[self._tested_ids[index]],
                change=self._describe(found.firsts[index], found.lasts[index], is_higher),
                count=int(found.counts[index] + found.other_counts[index]),
                p=float(found.p[index]),
                q=float(q[index]),
                significant=bool(q[index] <= fdr),
            )
            changes.append(change)
        return changes

    def _describe(self, first: int, last: int, is_higher: bool) -> str:
        """What it means that a run of groups has more of a collocate, or less."""
        assert self.judge
        groups_with_query = self.judge.design.groups
        if self._groups.are_ordered and last >= groups_with_query.max():
            return GAINED if is_higher else LOST
        if self._groups.are_ordered and first <= groups_with_query.min():
            return LOST if is_higher else GAINED
        span = self.judge.shown_span(first, last)
        return f"stronger in {span}" if is_higher else f"weaker in {span}"

    def scores(self) -> ScoredPairs:
        """Each group's collocates, with their logDice and their log ratio."""
        pairs = Pairs(*map(np.concatenate, zip(*self._pairs, strict=True)))
        counts = pairs.counts.astype(float)
        dice = log_dice(counts, self.uses[pairs.groups].astype(float), pairs.totals.astype(float))
        group_windows = np.bincount(self._text.cells.groups, self._window_tokens).astype(float)
        window_tokens = group_windows[pairs.groups]
        other_tokens = self._group_tokens[pairs.groups] - window_tokens
        ratios = log_ratio(counts, window_tokens, pairs.totals - counts, other_tokens)
        keys = self._study.corpus.keys
        return ScoredPairs(self._query.name, self.uses, self._groups, keys, pairs, dice, ratios)
