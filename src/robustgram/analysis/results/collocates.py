"""The result of `collocates`."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...reports import figures
from ...runtime.arrays import Key
from ...runtime.tables import Rows, as_dict
from ..design.groups import GroupName
from .result import Result, without_columns

GAINED = "gained"
LOST = "lost"
_TEST_COLUMNS = ("change", "p", "q")


@dataclass(frozen=True, slots=True)
class Collocate:
    """A word that stands near the word that was asked about, in one group."""

    word: Key  # the word that was asked about
    group: GroupName  # the group's name, or with `step` the period's first value
    collocate: Key  # the word that stands near it
    count: int  # the number of the collocate's uses that stand near the word
    documents: int  # the number of documents that have those uses
    log_dice: float  # about 14 if the two are always together, and 1 less for half as often
    log_ratio: float  # 1 if the collocate is twice as frequent near the word as elsewhere
    word_count: int  # the number of the word's uses in the group
    collocate_count: int  # the number of the collocate's uses in the group, near the word or not
    span: str  # the group's full label, such as 1900–1919
    change: str  # if that is beyond chance: "gained", "lost", or the group where it stands out
    p: float | None  # how often chance alone would make the groups differ as clearly in this pair
    q: float | None  # p, corrected for the number of the word's collocates that were tested


@dataclass(frozen=True)
class CollocateChange:
    """How the tie between a word and a collocate differs between the groups."""

    word: Key  # the word that was asked about
    collocate: Key  # the word that stands near it
    change: str  # "gained", "lost", or the group where the tie is stronger or weaker
    count: int  # the number of the collocate's uses that stand near the word, in all groups
    p: float  # how often chance alone would give a difference at least as clear
    q: float  # p, corrected for the number of the word's collocates that were tested
    significant: bool  # whether q is at most the false discovery rate


class Collocates(Result[Collocate]):
    """A row for each word, group and collocate, with the highest logDice first in each group."""

    changes: Rows[CollocateChange]  # the significant changes, with the clearest of a word first
    tested: dict[Key, int]  # for each word, the number of its collocates that were tested
    uses: dict[Key, dict[str, int]]  # for each word, the number of its uses by each group's label
    fdr: float  # the false discovery rate: the share of the changes that may be so by luck

    def __init__(self, by: str, fdr: float) -> None:
        super().__init__()
        self._by = by
        self._drawn: list[Collocate] = []
        self.changes = Rows()
        self.tested = {}
        self.uses = {}
        self.fdr = fdr

    def keep_for_figure(self, rows: list[Collocate]) -> None:
        """Set the rows that `plot` draws. They follow a few collocates through all the groups."""
        self._drawn = rows

    def to_dicts(self) -> list[dict[str, Any]]:
        """The rows, without the columns of the test if there are no groups."""
        rows = super().to_dicts()
        return rows if self._by else without_columns(rows, _TEST_COLUMNS)

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the logDice of the first word's collocates in each group, as PNG, SVG or PDF."""
        figures.check(Path(path))
        from ...reports.collocates import draw  # it needs Matplotlib, which has just been checked

        uses = {
            word: {self.show_span(span): count for span, count in counts.items()}
            for word, counts in self.uses.items()
        }
        rows = [as_dict(row) | {"span": self.show_span(row.span)} for row in self._drawn]
        draw(rows, uses, self._by, Path(path))
