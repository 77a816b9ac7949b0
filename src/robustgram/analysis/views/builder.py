"""Build what the page shows of a study, for both `report` and `explore`.

The design is the way in which columns cut the documents into groups. The ranking is the comparison
of all words between those groups. A word's view has three parts:

- its verdict, which is its row of the comparison. A row contrasts two sides, each of which is one
  or more groups. A row's reasons are the context words and the passage that set each side apart.
- its trace, which is its similarity in each group to the yardsticks. Those are the words of
  --against, or an axis. If the user names none, a neighbour or two of the word stand in for them,
  and are called its landmarks. They are chosen without regard to the groups.
- a few of its passages.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...reports.page_data import DesignSummary, GroupSize, Row, Table, name_texts, rows_that_fit
from ...runtime.arrays import Key
from ...runtime.errors import RobustgramError, warn
from ..design.design import LEFT_OUT
from ..design.groups import MOST_GROUPS
from ..design.roles import ColumnRoles
from ..queries.query import Query
from ..questions.compare.compare import compare_in
from ..questions.concordance import passage_of
from ..questions.senses.counting import ShareCounter
from ..questions.steps.arguments import Drift
from ..questions.steps.groups import group_design_of
from ..questions.trace.directions import Directions, Yardsticks
from ..questions.trace.tracer import Line, Tracer
from ..results.comparison import Change, Comparison
from ..senses.describing import typical_passages, words_of_senses
from ..senses.sorting import SortedUses
from ..study.data import StudyData
from .page_rows import change_row, passage_row, share_row
from .passage_samples import SampledPassage, passages_by_group, passages_by_side
from .redaction import Redaction
from .word_view import Verdict, WordView

FDR = 0.05  # the false discovery rate of every page


class ViewBuilder:
    def __init__(
        self, study: StudyData, roles: ColumnRoles, drift: Drift = "remove", may_quote: bool = True
    ) -> None:
        """Read the columns, and refuse a design that a page cannot show. This needs no model."""
        self.redaction = Redaction.for_corpus(study.sources().paths, may_quote)
        self._study = study
        self._roles = roles
        self._drift = drift
        self._texts_name = name_texts(study.corpus.name, study.options.where)
        self._group_design = group_design_of(study, roles)
        self._groups = self._group_design.groups.in_display_order()
        if len(self._groups) > MOST_GROUPS:
            raise RobustgramError(
                f"The column {roles.by!r} has {len(self._groups):,} groups, and a page can "
                f"show at most {MOST_GROUPS:,}. Join dates or numbers into periods with --step, "
                "or pick some of the groups with --where."
            )

    # The design and the ranking

    def design_summary(self, picks_landmarks: bool) -> DesignSummary:
        """The groups with their sizes, and the settings that the page's statement of method needs.

        `picks_landmarks` says that the user has named no yardsticks.
        """
        groups = self._groups
        clusters = self._group_design.clusters
        is_kept = groups.codes != LEFT_OUT
        lengths = np.diff(self._study.corpus.documents)  # (n_documents,) in tokens
        n_documents = np.bincount(groups.codes[is_kept], minlength=len(groups))
        n_tokens = np.bincount(
            groups.codes[is_kept], weights=lengths[is_kept], minlength=len(groups)
        )
        sizes = [
            GroupSize(name, groups.label(group), int(n_documents[group]), int(n_tokens[group]))
            for group, name in enumerate(groups.names)
        ]
        return DesignSummary(
            texts=self._texts_name,
            by=self._roles.by or "",
            step=self._roles.step,
            groups=sizes,
            true_spans=groups.true_spans,
            controls=[control.name for control in self._group_design.controls],
            cluster=clusters.name if clusters else None,
            notes=self._notes(),
            own_model=self._study.model_source.is_own,
            picked_against=picks_landmarks,
            drift=self._drift,
            ordered=groups.are_ordered,
            least=self._study.options.min_count,
        )

    def _notes(self) -> list[str]:
        """What counts as a source and what is held fixed, in the ranking and in the traces."""
        notes = [*self._group_design.notes, *self._group_design.notes_for_describing()]
        return list(dict.fromkeys(notes))

    def rank_all_words(self, with_reasons: bool) -> Comparison:
        return compare_in(
            self._study, self._group_design, self._drift, fdr=FDR, reasons=with_reasons
        )

    def table(self, rows: list[Row], ranking: Comparison | None = None) -> Table:
        """The `rows` as a table for the page. Rows of a comparison need the `ranking`'s totals."""
        table = Table(rows_that_fit(rows), total=len(rows), texts=self._texts_name)
        if ranking is None:
            return table
        return replace(
            table, tested=ranking.tested, discoveries=ranking.discoveries, fdr=ranking.fdr
        )

    def ranking_table(self, ranking: Comparison) -> Table:
        return self.table([change_row(change, self.redaction) for change in ranking], ranking)

    # Words

    def query_of(self, word: Key) -> Query:
        """The query for a word as the corpus spells it, such as one that a result lists."""
        return Query.of_word(word, self._study.corpus.vocabulary.word_ids[word])

    def word_views(
        self,
        featured: Sequence[Query],
        ranking: Comparison | None,
        yardsticks: Yardsticks,
        others: Sequence[Query] = (),
    ) -> list[WordView]:
        """The views of the `featured` words, and then of the `others`.

        A featured word gets the reasons for its verdict, and passages from every group. The others,
        of which there may be thousands, must be in the `ranking`, and get a passage from each side.
        """
        verdicts = self._verdicts(featured, ranking)
        tracer = Tracer(self._study, self._group_design, self._drift)
        queries = [*featured, *others]
        directions, _ = yardsticks.directions_and_poles(self._study, tracer.observer)
        lines = [_line_of(query, verdicts.get(query.name), directions) for query in queries]
        points_by_word = tracer.points(lines, self._study.progress)

        views = []
        for index, (query, points) in enumerate(zip(queries, points_by_word, strict=True)):
            verdict = verdicts.get(query.name)
            against = dict.fromkeys(point.against for point in points if point.against is not None)
            passages = self._passages(query, verdict, is_featured=index < len(featured))
            views.append(WordView(query, verdict, list(against), points, passages))
        return views

    def _verdicts(
        self, featured: Sequence[Query], ranking: Comparison | None
    ) -> dict[Key, Verdict]:
        """The verdict on each word of the ranking, and on each featured word that can have one."""
        verdicts = {row.word: Verdict(row, rank) for rank, row in enumerate(ranking or [], 1)}
        # A featured word is compared again if the ranking lacks the word, or lacks its reasons.
        unexplained = [
            query
            for query in featured
            if query.name not in verdicts or not verdicts[query.name].change.passage_a
        ]
        if not (unexplained and self._roles.by):
            return verdicts
        try:
            explained = compare_in(
                self._study, self._group_design, self._drift, listed=unexplained, reasons=True
            )
        except RobustgramError as error:  # the trace and the passages can still be shown
            warn(error.args[0])
            return verdicts
        for change in explained:
            verdicts[change.word] = _verdict_of(change, verdicts.get(change.word))
        return verdicts

    def _passages(
        self, query: Query, verdict: Verdict | None, is_featured: bool
    ) -> list[SampledPassage]:
        if not self.redaction.may_quote:
            return []
        if is_featured or verdict is None:
            return passages_by_group(self._study, query, self._groups)
        return passages_by_side(self._study, query, self._groups, verdict.change)

    # Senses

    def sense_rows(self, sorted_uses: SortedUses) -> list[Row]:
        """A row for each sense, with its words, its typical passages and its shares."""
        shares = ShareCounter(self._study, self._group_design).shares(sorted_uses)
        words = words_of_senses(sorted_uses)
        rows = []
        for sense, name in enumerate(sorted_uses.sense_names):
            passages = []
            if self.redaction.may_quote:
                quotations = typical_passages(sorted_uses, sorted_uses.context_senses == sense)
                passages = [passage_of(quotation) for quotation in quotations]
            row = {
                "kind": name,
                "words": [str(word) for word in words[sense]],
                "passages": [passage_row(passage, self.redaction) for passage in passages],
                "shares": [share_row(share) for share in shares[sense]],
            }
            rows.append(row)
        return rows


def _verdict_of(explained: Change, ranked: Verdict | None) -> Verdict:
    """The verdict on a word whose row, `explained`, was computed again to get its reasons.

    If the word is in the ranking, it keeps its figures there, which depend on all the other words.
    Otherwise the word counts as tested alone, so its q is its p.
    """
    if ranked:
        ranked_row = ranked.change
        change = replace(
            ranked_row,
            flag=explained.flag,
            drivers_a=explained.drivers_a,
            drivers_b=explained.drivers_b,
            passage_a=explained.passage_a,
            passage_b=explained.passage_b,
        )
        return Verdict(change, ranked.rank)
    is_significant = explained.p is not None and explained.p <= FDR
    return Verdict(replace(explained, q=explained.p, significant=is_significant), rank=None)


def _line_of(query: Query, verdict: Verdict | None, directions: Directions) -> Line:
    """What to trace: a word with the yardsticks' `directions`, or else with its landmarks.

    A word that differs gets two landmarks, and one that may differ only by chance gets one.
    """
    if directions or verdict is None:
        return Line(query.name, [query], directions)
    return Line(query.name, [query], {}, n_landmarks=2 if verdict.change.significant else 1)
