"""Work out all the findings of a written page, which has no server to ask later.

All words are ranked, and as many as fit are traced. The featured words, which are those that the
user named and those at the top of the ranking, also get more passages, and their senses. The other
words' traces and passages are packed into a compact form.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ...reports import page_data
from ...reports.page_data import Findings, Row, Table
from ...runtime.arrays import Key
from ...runtime.errors import RobustgramError
from ..design.roles import ColumnRoles
from ..queries.query import Query
from ..questions.steps.arguments import Drift
from ..questions.steps.limits import warn_if_unwritten
from ..questions.trace.directions import Yardsticks
from ..results.comparison import Change, Comparison
from ..senses.finder import QueryFinder
from ..study.data import StudyData
from .builder import ViewBuilder
from .packing import Packer
from .page_rows import change_row
from .word_view import WordView

MOST_FEATURED = 100  # of the words that differ most, which get more passages, and senses
_MOST_POINTS = 400_000  # traced words times groups


@dataclass(frozen=True)
class SurveyRequest:
    roles: ColumnRoles
    drift: Drift
    words: Sequence[Key]  # to feature, beside those that differ most
    against: Sequence[Key]  # the words to which every trace measures the similarity
    may_quote: bool


def survey(study: StudyData, request: SurveyRequest, finder: QueryFinder) -> Findings:
    """Compare the groups, trace the tested words, and sort the uses of the featured words."""
    builder = ViewBuilder(study, request.roles, request.drift, request.may_quote)
    design = builder.design_summary(picks_landmarks=not request.against)
    named = finder.find(study, request.words)
    yardsticks = Yardsticks(against=finder.find(study, request.against))

    ranking = builder.rank_all_words(with_reasons=True)
    traced_rows = ranking[: min(page_data.MOST_ROWS, _MOST_POINTS // len(design.groups))]
    featured = _choose_featured(builder, named, traced_rows)
    others = [builder.query_of(row.word) for row in traced_rows if row.word not in featured]
    views = builder.word_views(list(featured.values()), ranking, yardsticks, others)
    featured_views = views[: len(featured)]

    trace_rows = []
    passage_rows = []
    for view in featured_views:
        trace_rows += view.trace_rows(builder.redaction)
        passage_rows += view.passage_rows(builder.redaction)
    if request.may_quote:
        warn_if_unwritten(study)  # without the text as written, passages are made of tokens
    comparison, unlisted = _comparison_with(builder, ranking, featured_views)
    return Findings(
        comparison=[comparison],
        unlisted=unlisted,
        trace=[builder.table(trace_rows)],
        concordance=[builder.table(passage_rows)] if request.may_quote else [],
        grouping=design,
        kinds=_senses_of(study, builder, finder, list(featured.values())),
        packed=_pack(builder, views[len(featured) :]).for_page(),
    )


def _choose_featured(
    builder: ViewBuilder, named: list[Query], rows: list[Change]
) -> dict[Key, Query]:
    """The words that the user named, the top significant `rows`, and the top `rows` overall."""
    significant_rows = [row for row in rows if row.significant]
    featured = {query.name: query for query in named}
    for row in significant_rows[:MOST_FEATURED] + rows[:MOST_FEATURED]:
        featured.setdefault(row.word, builder.query_of(row.word))
    return featured


def _comparison_with(
    builder: ViewBuilder, ranking: Comparison, views: list[WordView]
) -> tuple[Table, list[Row]]:
    """The ranking's table, and the rows of the featured words that are not in that table.

    A featured word that is in the table gets the row from its view, which has its reasons.
    """
    table = builder.ranking_table(ranking)
    unlisted = []
    verdicts = [view.verdict for view in views if view.verdict is not None]
    for verdict in verdicts:
        if verdict.rank is not None and verdict.rank <= len(table.rows):
            table.rows[verdict.rank - 1] = change_row(verdict.change, builder.redaction)
        else:
            unlisted.append(verdict.page_row(builder.redaction))
    return table, unlisted


def _senses_of(
    study: StudyData, builder: ViewBuilder, finder: QueryFinder, queries: list[Query]
) -> dict[str, list[Row]]:
    """The rows of each word's senses: the user's named ones, or else clusters of its uses."""
    senses = {}
    with study.progress.bar("Sorting uses", len(queries), "words", keep=False) as advance:
        for query in queries:
            if finder.has_senses(study, query.name):
                senses[str(query.name)] = builder.sense_rows(finder.named_senses(study, query))
            else:
                with suppress(RobustgramError):  # the word has too few uses to be sorted
                    sorted_uses = finder.senses_or_clusters(study, query)
                    senses[str(query.name)] = builder.sense_rows(sorted_uses)
            advance(1, "")
    return senses


def _pack(builder: ViewBuilder, views: list[WordView]) -> Packer:
    packer = Packer(builder.redaction)
    for view in views:
        packer.add_trace(view.query.name, view.points)
    for view in views:
        for group, passage in view.passages:
            packer.add_passage(view.query.name, group, passage)
    return packer
