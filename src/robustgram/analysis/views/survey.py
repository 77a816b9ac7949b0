"""Work out all the findings of a written page, which has no server to ask later.

All words are ranked. The featured words are those that the user named, and those at the top of the
ranking. Each gets the whole view that `explore` would show, from the same functions. As many other
words as fit get their trace and a passage from each side, which are packed into a compact form.
"""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace

from ...reports import page_data
from ...reports.page_data import Content, DesignSummary, Findings
from ...runtime.arrays import Key
from ...runtime.blas import one_blas_thread
from ...runtime.errors import RobustgramError, logging_warnings
from ...runtime.parallel import Team
from ...runtime.progress import Progress
from ..queries.query import Query
from ..queries.uses import quote_use
from ..questions.trace.directions import Yardsticks
from ..results.comparison import Change
from ..senses.finder import QueryFinder
from ..study.data import StudyData
from .answer import Answer
from .concepts import Search, Seeds, matches_of, score_of
from .counts import collocates_of, frequency_of, keywords_of
from .inquiry import Inquiry
from .packing import Packer
from .passage_samples import telling_uses
from .scope import Scope
from .senses import senses_of
from .traces import find_yardsticks, trace_all, trace_of
from .verdicts import Ranking, SplitFinder, verdict_of
from .word_heading import find_word

MOST_FEATURED = 100  # of the words that differ most
_MOST_POINTS = 400_000  # traced words times groups
_SHORT_WIDTH = 55  # characters on each side, in the passages of the words that are not featured

_TEXTS_HAVE_CHANGED = (
    "The files of the texts have changed since they were read. These results are about the texts "
    "as they were before."
)


@dataclass(frozen=True)
class SurveyRequest:
    inquiry: Inquiry
    may_quote: bool
    words: Sequence[Key] = ()  # to feature, beside those that differ most
    concepts: Sequence[Seeds] = ()
    searches: Sequence[Search] = ()


def survey(
    study: StudyData,
    request: SurveyRequest,
    finder: QueryFinder,
    ranking: Ranking | None = None,
    picking_warnings: Sequence[str] = (),
) -> Findings:
    """The findings. `ranking` is that of this very question, if the caller has it already.

    `picking_warnings` were given when --where picked the documents.
    """
    scope = Scope.of(study, request.inquiry, finder, request.may_quote)
    scope = replace(scope, warnings=[*picking_warnings, *scope.warnings])
    named = finder.find(study, request.words)  # so that a bad word fails before any training
    yardsticks = find_yardsticks(scope)
    scores = [_required(score_of(scope, seeds)) for seeds in request.concepts]
    searches = [_required(matches_of(scope, search)) for search in request.searches]
    findings = Findings(grouping=_summary(scope), scores=scores, searches=searches)
    if not request.inquiry.roles.by:
        return replace(findings, featured=_feature(scope, named, [], ranking=None))

    ranking = ranking or Ranking(scope)
    traced_rows = ranking.rows[: min(page_data.MOST_ROWS, _MOST_POINTS // len(scope.groups))]
    significant_first = sorted(traced_rows, key=lambda row: not row.significant)
    leading = [_query_of(scope, row) for row in significant_first[:MOST_FEATURED]]
    featured = _feature(scope, named, leading, ranking)
    other_rows = [row for row in traced_rows if str(row.word) not in featured]

    table = ranking.table(scope)
    keywords = keywords_of(scope).content
    if "rows" in keywords:
        keywords["rows"] = keywords["rows"][: page_data.MOST_ROWS]
    return replace(
        findings,
        comparison=[replace(table, rows=table.rows[: page_data.MOST_ROWS])],
        featured=featured,
        keywords=keywords,
        packed=_pack(scope, other_rows, yardsticks).for_page(),
    )


def _summary(scope: Scope) -> DesignSummary:
    summary = scope.summary()
    changes = scope.study.sources().changes(quick=True)
    if changes and any(changes):
        return replace(summary, notices=[*summary.notices, _TEXTS_HAVE_CHANGED])
    return summary


def _required(answer: Answer) -> Content:
    """The content of something that the user asked for by name, which may not be missing."""
    if "refusal" in answer.content:
        raise RobustgramError(answer.content["refusal"])
    return answer.content


def _query_of(scope: Scope, row: Change) -> Query:
    return Query.of_word(row.word, scope.study.corpus.vocabulary.word_ids[row.word])


def _feature(
    scope: Scope, named: list[Query], leading: list[Query], ranking: Ranking | None
) -> dict[str, dict[str, Content]]:
    """The parts of each word's view. Only the warnings on `named` words reach the terminal."""
    names = dict.fromkeys(query.name for query in [*named, *leading])
    named_by_user = {query.name for query in named}
    scope.study.get_model_rows()  # any training is shown, before the progress is silenced
    silent_scope = replace(scope, study=replace(scope.study, progress=Progress()))

    def describe(name: Key) -> dict[str, Content]:
        with nullcontext() if name in named_by_user else logging_warnings(show=False):
            return _parts_of_word(silent_scope, name, ranking)

    featured = {}
    with (
        scope.study.progress.bar("Describing words", len(names), "words", keep=False) as advance,
        one_blas_thread(),
        Team(1) as team,  # on whose thread a word's small jobs need no threads of their own
    ):
        for name, parts in zip(names, team.map(describe, names), strict=True):
            featured[str(name)] = parts
            advance(1, "")
    return featured


def _parts_of_word(scope: Scope, name: Key, ranking: Ranking | None) -> dict[str, Content]:
    query, heading = find_word(scope, name)
    answers = {
        "word": heading,
        "verdict": verdict_of(scope, query, lambda: ranking or Ranking(scope)),
        "trace": trace_of(scope, query),
        "frequency": frequency_of(scope, query),
        "collocates": collocates_of(scope, query),
    }
    if not scope.finder.is_sense(query.name):
        answers["senses"] = senses_of(scope, query)
    return {part: answer.content for part, answer in answers.items()}


def _pack(scope: Scope, rows: list[Change], yardsticks: Yardsticks) -> Packer:
    packer = Packer(scope.redaction)
    queries = [_query_of(scope, row) for row in rows]
    traces = trace_all(scope, queries, yardsticks, with_trends=False)
    for query, points in zip(queries, traces, strict=True):
        packer.add_trace(query.name, points)
    if not scope.redaction.may_quote:
        return packer

    splits = SplitFinder(scope)
    words = list(map(splits.judged, rows, queries))
    chosen = telling_uses(scope, splits.comparer, words, in_each_group=False)
    for query, uses in zip(queries, chosen, strict=True):
        for offset in uses.of_sides:
            group = int(scope.groups.codes[scope.study.corpus.document_at(offset)])
            quotation = quote_use(scope.study.quoter, query, offset, _SHORT_WIDTH)
            packer.add_passage(query.name, group, quotation)
    return packer
