"""The result of `score`."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...reports import figures
from ...runtime.arrays import Key
from ...runtime.tables import as_dict
from ..design.groups import GroupName
from .document_scores import DocumentScores
from .result import Result, without_columns


@dataclass(frozen=True)
class GroupScore:
    """The mean score of one group's documents."""

    group: GroupName  # the group's name, or with `step` the period's first value
    score: float | None  # 0 is the mean of all documents, and 1 is a standard deviation above it
    low: float | None  # the lower end of the score's 95% confidence interval
    high: float | None  # the upper end of that interval
    span: str  # the group's full label, such as 1900–1919
    documents: int  # the number of the group's documents that have a score, without copies
    note: str  # why the row lacks a figure, if it does
    coded: int = 0  # with `random_sample`: the number of the group's documents that were coded
    corrected: float | None = None  # with `random_sample`: the mean code, if all were coded
    corrected_low: float | None = None  # the lower end of its 95% confidence interval
    corrected_high: float | None = None  # the upper end of that interval


@dataclass(frozen=True)
class Difference:
    """How the groups differ most clearly."""

    difference: str  # "rising", "falling", or the group that stands out
    change: float  # from the first period to the last, or that group's score less the others'
    change_low: float  # the lower end of the change's 95% confidence interval
    change_high: float  # the upper end of that interval
    p: float  # how often chance alone would give a difference at least as clear
    usual_p: float | None = None  # the share of random concepts whose difference is as clear
    remarkable: bool | None = None  # whether both `p` and `usual_p` are at most 0.05


@dataclass(frozen=True)
class Seed:
    """One of the words that define the concept. A pole's only word has no figures."""

    word: Key  # the word, set or phrase
    pole: str  # "towards" or "away from"
    uses: int  # the number of its uses in the corpus
    fit: float | None  # the share of common words that fit the other seeds less well than it does
    correlation_without: float | None  # of the documents' scores, with those that lack this seed
    decides: bool = False  # whether the scores or the verdict would be quite different without it


@dataclass(frozen=True)
class ScoredPassage:
    """A passage that is among the highest or the lowest."""

    passage: str  # as it was written
    file: str  # the file that has the passage
    line: int  # the line of that file, or the row of a table


@dataclass(frozen=True)
class Pole:
    """What the score measures at one of its ends."""

    words: list[Key] = field(default_factory=list)  # those that weigh most in the corpus's scores
    suggestions: list[Key] = field(default_factory=list)  # further seeds to consider
    passages: list[ScoredPassage] = field(default_factory=list)  # the most extreme


@dataclass(frozen=True)
class Agreement:
    """How well scores agree with the coding. Each figure has the ends of its 95% interval."""

    coded: int  # the number of coded documents that have a score
    correlation: float  # Pearson's r, from −1 to 1
    correlation_low: float | None  # the lower end
    correlation_high: float | None  # the upper end
    auc: float | None = None  # for two codes: how often the higher code has the higher score
    auc_low: float | None = None  # the lower end
    auc_high: float | None = None  # the upper end


class Scores(Result[GroupScore]):
    """A row for each group, with the groups in order."""

    concept: str  # the seed words, or the column that the direction was learnt from
    documents: DocumentScores  # each document's score, with its columns
    test: Difference | None  # the trend, or the clearest difference between the groups
    corrected_test: Difference | None  # with `random_sample`: the same for the corrected estimates
    seeds: list[Seed]  # how each of the words that you gave fits the others
    upper: Pole  # what a high score stands for
    lower: Pole  # what a low score stands for
    agreement: Agreement | None  # with `coded`: that of the scores
    learnt_agreement: Agreement | None  # with `coded`: that of a direction learnt from the coding
    counted_code: str  # if there are two codes, the one that counts as 1

    def __init__(
        self,
        rows: Iterable[GroupScore],
        documents: DocumentScores,
        concept: str,
        by: str,
        middles: list[float] | None,
    ) -> None:
        """`middles` has the middle of each group, if the groups are numbers or dates."""
        super().__init__(rows)
        self.documents = documents
        self.concept = concept
        self._by = by
        self._middles = middles
        self.test = None
        self.corrected_test = None
        self.seeds = []
        self.upper = Pole()
        self.lower = Pole()
        self.agreement = None
        self.learnt_agreement = None
        self.counted_code = ""

    def to_dicts(self) -> list[dict[str, Any]]:
        """The rows, each with the columns of the tests and of the agreement, if there are any."""
        shared: dict[str, Any] = {}
        if self.test:
            shared |= as_dict(self.test)
        if self.corrected_test:
            columns = as_dict(self.corrected_test)
            del columns["usual_p"], columns["remarkable"]
            shared |= {f"corrected_{name}": value for name, value in columns.items()}
        if self.agreement:
            shared |= as_dict(self.agreement)
            del shared["coded"]

        rows = super().to_dicts()
        is_corrected = any(group.coded for group in self)
        if not is_corrected:
            rows = without_columns(rows, ["coded", "corrected", "corrected_low", "corrected_high"])
        return [row | shared for row in rows]

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw each group's score, and any corrected estimate, as PNG, SVG or PDF."""
        figures.check(Path(path))
        from ...reports.scores import draw  # it needs Matplotlib, which has just been checked

        rows = self._rows_to_draw("span")
        draw(rows, self.concept, self.counted_code, self._by, self._middles, Path(path))
