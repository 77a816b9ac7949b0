"""The data that the page's scripts read. `page/types.d.ts` describes it from their side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..runtime.arrays import Key

Row = dict[str, Any]  # only the cells that the page shows, without the empty ones
Content = dict[str, Any]  # an answer, in the form that `Answers` in page/types.d.ts gives

MOST_ROWS = 20_000  # of each table


@dataclass(frozen=True)
class Preface:
    """What the page's author says of it."""

    title: str | None
    description: str | None
    source: str | None
    opening_word: Key | None


@dataclass(frozen=True)
class Table:
    """The result of one command."""

    rows: list[Row]  # those that fit on the page
    total: int  # rows before that cut
    texts: str  # which texts it is from, if that is known
    file: str = ""  # the JSON file that it was read from, if any
    # A comparison knows these three, unless it was read from JSON.
    tested: int | None = None
    discoveries: int | None = None
    fdr: float | None = None
    notices: list[str] = field(default_factory=list)  # the warnings that came with the result


@dataclass(frozen=True)
class GroupSize:
    group: str | int | float  # the group's value, or with a step its lowest value
    span: str  # both ends of the group, such as "1900–1919"
    documents: int
    tokens: int


@dataclass(frozen=True)
class DesignSummary:
    """How a corpus was cut into groups and compared, where the page is made straight from it."""

    texts: str  # the name of the corpus
    where: list[str]  # the conditions that picked the documents
    by: str
    step: float | str | None
    # What words are measured against. With none of these, each has two neighbours of its own.
    against: list[str]
    towards: list[str]
    away_from: list[str]
    groups: list[GroupSize]
    true_spans: dict[str, str]  # such as "1790–1799" for the span "1780–1799"
    controls: list[str]
    cluster: str | None
    notes: list[str]  # sentences that say what counts as a source, and what is held fixed
    notices: list[str]  # the warnings that concern the question as a whole
    own_model: bool  # the vectors were trained on these texts
    drift: str  # "remove" if the corpus-wide baseline was subtracted, or else "keep"
    ordered: bool  # the groups are numbers or dates
    least: int  # uses that a word needs on each side


@dataclass(frozen=True)
class Findings:
    """All that the page shows beside the model."""

    comparison: list[Table] = field(default_factory=list)  # one at most
    stability: list[Table] = field(default_factory=list)
    trace: list[Table] = field(default_factory=list)
    concordance: list[Table] = field(default_factory=list)
    grouping: DesignSummary | None = None
    packed: Mapping[str, Any] | None = None  # most words' traces and passages, in a compact form
    # The rest are the very answers that the server of `explore` would give.
    featured: Mapping[str, Mapping[str, Content]] = field(default_factory=dict)  # by word and part
    keywords: Content | None = None
    scores: list[Content] = field(default_factory=list)
    searches: list[Content] = field(default_factory=list)


def rows_that_fit(rows: list[Row]) -> list[Row]:
    """The first MOST_ROWS rows. A word that would keep only some of its rows keeps none.

    If that would leave nothing, as when the rows name no word, they are simply cut.
    """
    if len(rows) <= MOST_ROWS:
        return rows
    cut_word = rows[MOST_ROWS].get("word")
    whole_words = [row for row in rows[:MOST_ROWS] if row.get("word") != cut_word]
    return whole_words or rows[:MOST_ROWS]


def name_texts(corpus_name: str, where: Sequence[str]) -> str:
    """A corpus's name without its folders, and any --where, as in "letters.csv (year=1900)"."""
    name = Path(corpus_name).name or corpus_name
    return f"{name} ({', '.join(where)})" if where else name
