"""The views that go by meaning: the score of a concept, and a search for passages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from ...reports.page_data import Content, Row
from ...runtime.arrays import Key
from ...runtime.errors import UsageError
from ..queries.lists import split_list
from ..queries.query import Query
from ..questions.score.concept import Concept, concept_of_seeds
from ..questions.score.score import score_in
from ..questions.search.search import search_in
from ..results.passages import Passage
from ..results.result import Question
from ..results.scores import Pole
from .answer import Answer, part_of_view
from .page_rows import cited_cells, rounded_row
from .scope import Scope

_BEFORE_OPPOSITE = " / "
N_MATCHES = 30  # passages that a search lists


@dataclass(frozen=True)
class Seeds:
    """The words that define a concept, and those of its opposite, if it has one."""

    towards: Sequence[Key]
    away_from: Sequence[Key] = ()

    @classmethod
    def of_text(cls, text: str) -> Self:
        """Read a concept such as "war, army", or with its opposite "war, army / peace"."""
        towards, _, away_from = text.partition(_BEFORE_OPPOSITE)
        seeds = cls(split_list(towards), split_list(away_from))
        if not seeds.towards:
            raise UsageError(f'--score needs some words, as in "war, army", and has {text!r}.')
        return seeds

    def as_text(self) -> str:
        poles = [", ".join(map(str, words)) for words in (self.towards, self.away_from) if words]
        return _BEFORE_OPPOSITE.join(poles)

    def find(self, scope: Scope) -> tuple[Concept, list[Query]]:
        """The concept, and the queries of all its words."""
        towards = scope.finder.find(scope.study, self.towards)
        away_from = scope.finder.find(scope.study, self.away_from)
        return concept_of_seeds(scope.study, towards, away_from), [*towards, *away_from]

    def command(self, scope: Scope, queries: Sequence[Query]) -> Question:
        towards = list(self.towards)
        return scope.command("score", queries, towards=towards, away_from=list(self.away_from))


@dataclass(frozen=True)
class Search:
    text: str
    other_words: bool = False  # only passages that lack the text's words are wanted


@part_of_view
def score_of(scope: Scope, seeds: Seeds, with_documents: bool = False) -> Answer:
    """The groups' scores and what they measure. Each document's score is only for a download."""
    concept, queries = seeds.find(scope)
    result = score_in(scope.study, scope.group_design, concept)
    content: Content = {
        "towards": list(map(str, seeds.towards)),
        "away_from": list(map(str, seeds.away_from)),
        "rows": [rounded_row(row, leave_out=["coded"]) for row in result],
        "test": rounded_row(result.test) if result.test else None,
        "seeds": [rounded_row(seed) for seed in result.seeds],
        "upper": _pole_content(scope, result.upper),
        "lower": _pole_content(scope, result.lower),
    }
    if with_documents:
        content["documents"] = [
            row | {"name": scope.redaction.file_name(row["name"])} for row in result.documents
        ]
    return Answer(content, [seeds.command(scope, queries)])


def _pole_content(scope: Scope, pole: Pole) -> Content:
    passages = pole.passages if scope.redaction.may_quote else []
    return {
        "words": list(map(str, pole.words)),
        "suggestions": list(map(str, pole.suggestions)),
        "passages": [
            rounded_row(replace(passage, file=scope.redaction.file_name(passage.file)))
            for passage in passages
        ],
    }


@part_of_view
def matches_of(scope: Scope, search: Search) -> Answer:
    matches = search_in(scope.study, search.text, N_MATCHES, search.other_words)
    rows: list[Row] = []
    for match in matches:
        origin = Passage(match.file, match.line, "", "", "", match.metadata)
        row = rounded_row(match, leave_out=["metadata"])
        row["file"] = scope.redaction.file_name(match.file)
        row["shared"] = list(map(str, match.shared))
        row["cited"] = cited_cells(origin, scope.cited_columns())
        rows.append(row)
    content = {"text": search.text, "other_words": search.other_words, "rows": rows}
    arguments = {"text": search.text, "top": N_MATCHES, "other_words": search.other_words}
    return Answer(content, [Question("search", arguments)])
