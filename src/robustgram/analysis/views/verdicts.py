"""Whether a word's use differs between the groups, and the passages that show how.

The ranking is the comparison of all words. A single word's verdict is always its row there, so it
allows for the number of words, and does not depend on what was asked before. A set, a phrase or a
sense is not in the ranking, and is tested alone.

A row contrasts two sides, each of which is one or more groups. The split says which those are.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

from ...reports.page_data import Content, Row, Table
from ...runtime.arrays import Key
from ...runtime.errors import RobustgramError, log_warnings, logging_warnings
from ..queries.query import Query
from ..questions.compare.compare import compare_in
from ..questions.compare.comparer import Comparer, Judged, side_names
from ..questions.compare.explaining import Explainer
from ..questions.steps.observer import observer_of
from ..results.comparison import Change, Comparison
from .answer import Answer, part_of_view
from .inquiry import FDR
from .page_rows import change_row
from .passage_samples import quote_uses, random_uses, telling_uses
from .scope import Scope


class Ranking:
    """The comparison of all words, with its warnings."""

    def __init__(self, scope: Scope) -> None:
        with logging_warnings() as warnings:
            self.rows: Comparison = compare_in(
                scope.study, scope.group_design, scope.inquiry.drift, fdr=FDR
            )
        self.warnings = list(warnings)

    @cached_property
    def ranks(self) -> dict[Key, int]:
        """Each word's place, from 1."""
        return {row.word: rank for rank, row in enumerate(self.rows, 1)}

    def table(self, scope: Scope) -> Table:
        table = scope.table([change_row(row, scope.redaction) for row in self.rows])
        own_warnings = [warning for warning in self.warnings if warning not in scope.warnings]
        return replace(
            table,
            tested=self.rows.tested,
            discoveries=self.rows.discoveries,
            fdr=FDR,
            notices=scope.notices(own_warnings),
        )

    def top_with(self, rank: int) -> int:
        """The least --top that keeps the word of a rank. Significant words are kept first."""
        n_significant = sum(row.significant for row in self.rows[:rank])
        if self.rows[rank - 1].significant:
            return n_significant
        return self.rows.discoveries + rank - n_significant


class SplitFinder:
    """Goes back from the rows of a comparison to the splits at which they were made."""

    def __init__(self, scope: Scope) -> None:
        groups = scope.group_design.groups
        design = scope.group_design.for_comparing()
        observer = observer_of(scope.study, design, scope.inquiry.drift)
        self.comparer = Comparer(observer, scope.group_design, scope.study.options.min_count)
        n_splits = len(groups) - 1 if groups.are_ordered or len(groups) == 2 else len(groups)
        self._split_of_sides = {side_names(groups, split): split for split in range(n_splits)}

    def judged(self, row: Change, query: Query) -> Judged:
        return Judged(row, query, self._split_of_sides[row.a, row.b])


@part_of_view
def verdict_of(scope: Scope, query: Query, get_ranking: Callable[[], Ranking]) -> Answer:
    """A word's row with its reasons, and its passages. Without a row, they are drawn at random."""
    if not scope.inquiry.roles.by:
        return _without_verdict(scope, query, reason=None)
    try:
        row, standing, arguments = _test(scope, query, get_ranking)
    except RobustgramError as error:
        return _without_verdict(scope, query, reason=scope.notices([error.args[0]])[0])

    splits = SplitFinder(scope)
    judged = splits.judged(row, query)
    explainer = Explainer(
        scope.study,
        splits.comparer,
        scope.group_design.clusters,
        with_reasons=True,
        with_neighbours=False,
    )
    (explained,) = explainer.explain([judged], n_leading=1)
    # The passages of the sides are given below, with their groups and their files.
    explained = replace(explained, passage_a="", passage_b="")

    content: Content = {"change": change_row(explained, scope.redaction) | standing}
    content["sides"] = []
    content["passages"] = []
    if scope.redaction.may_quote:
        (uses,) = telling_uses(scope, splits.comparer, [judged], in_each_group=True)
        content["sides"] = quote_uses(scope, query, uses.of_sides)
        content["passages"] = quote_uses(scope, query, uses.of_groups)
    return Answer(content, [scope.command("compare", [query], reasons=True, **arguments)])


def _test(
    scope: Scope, query: Query, get_ranking: Callable[[], Ranking]
) -> tuple[Change, Row, dict[str, Any]]:
    """A query's row, its standing among all words, and the arguments of `compare` that give it."""
    if query.offsets is None and scope.study.corpus.keys[query.word_ids[0]] == query.name:
        ranking = get_ranking()
        rank = ranking.ranks.get(query.name)
        if rank:
            log_warnings(ranking.warnings)
            standing = {"rank": rank, "tested": ranking.rows.tested}
            return ranking.rows[rank - 1], standing, {"top": ranking.top_with(rank)}
    # A word that the ranking lacks is too rare, and this raises the error that says so.
    (row,) = compare_in(scope.study, scope.group_design, scope.inquiry.drift, [query], fdr=FDR)
    return row, {"alone": True}, {"words": [query.name]}


def _without_verdict(scope: Scope, query: Query, reason: str | None) -> Answer:
    passages = []
    if scope.redaction.may_quote:
        passages = quote_uses(scope, query, random_uses(scope, query))
    return Answer({"change": None, "reason": reason, "sides": [], "passages": passages})
