"""The result of `compare`."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...reports import figures
from ...runtime.arrays import Key
from ..design.groups import GroupName
from .result import Result

_REASON_COLUMNS = ("drivers_a", "drivers_b", "passage_a", "passage_b")
_TURN_COLUMNS = ("turn", "turn_low", "turn_high")


@dataclass(frozen=True)
class Change:
    """How a word differs between two sides. A word too rare to judge has None for its figures."""

    word: Key  # the word that was compared
    change: float | None  # `distance`, reduced as far as it is in doubt; use it only for ranking
    distance: float | None  # how far the two sides differ, including the noise of this sample
    chance: float | None  # the part of `distance` that is put down to chance: `distance` − `change`
    p: float | None  # how often chance alone would give a difference at least as clear
    q: float | None  # p, corrected for the number of words that were tested
    significant: bool  # whether q is at most the false discovery rate
    count_a: int  # the number of the word's uses on the first side
    count_b: int  # the number of its uses on the second side
    neighbours_a: list[Key]  # the words that are used most like it on the first side
    neighbours_b: list[Key]  # the words that are used most like it on the second side
    a: str = ""  # the first side's name, which varies from word to word with over two groups
    b: str = ""  # the second side's name
    effect: float | None = None  # 0 for the same contexts on both sides, 1 for unrelated, 2 at most
    low: float | None = None  # the lower end of the effect's 95% confidence interval
    high: float | None = None  # the upper end of that interval
    least_p: float | None = None  # the lowest p that this word could have had in this test
    flag: str = ""  # a phrase or sources that may explain the difference, or why there is no figure
    turn: GroupName | None = None  # the change point: the first value after the greatest change
    drivers_a: list[Key] = field(default_factory=list)  # with `reasons`: context words of side a
    drivers_b: list[Key] = field(default_factory=list)  # with `reasons`: context words of side b
    passage_a: str = ""  # with `reasons`: a typical use on the first side
    passage_b: str = ""  # with `reasons`: a typical use on the second side
    turn_low: GroupName | None = None  # the start of the change point's 95% range
    turn_high: GroupName | None = None  # the end of that range
    firm_a: list[Key] = field(default_factory=list)  # the stable neighbours on the first side
    firm_b: list[Key] = field(default_factory=list)  # the stable neighbours on the second side
    repeats: int = 0  # further uses in repeated text, which the counts leave out


class Comparison(Result[Change]):
    """A row for each word, with the largest change first."""

    a: str  # the name of the first side
    b: str  # the name of the second side
    tested: int  # the number of words that were tested
    discoveries: int  # the number of significant words, including any that `top` left out
    fdr: float  # the false discovery rate: the share of significant words that may be so by luck
    groups: list[GroupName]  # the names of all the groups that were compared
    least_p: float  # the lowest p that any of the words could have had

    def __init__(
        self,
        a: str,
        b: str,
        changes: Iterable[Change],
        tested: int,
        discoveries: int,
        fdr: float,
        groups: Sequence[GroupName] = (),
        least_p: float = 0.0,
    ) -> None:
        super().__init__(changes)
        self.a = a
        self.b = b
        self.tested = tested
        self.discoveries = discoveries
        self.fdr = fdr
        self.groups = list(groups)
        self.least_p = least_p

    @property
    def changes(self) -> list[Change]:
        """The rows. A result is itself the list of its rows."""
        return self

    def to_dicts(self) -> list[dict[str, Any]]:
        """The rows, without the columns of reasons or of change points if no row has any."""
        unused_columns: list[str] = []
        if not any(change.passage_a for change in self):
            unused_columns += _REASON_COLUMNS
        if all(change.turn is None for change in self):
            unused_columns += _TURN_COLUMNS
        rows = super().to_dicts()
        for row in rows:
            for column in unused_columns:
                del row[column]
        return rows

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the first words' effects, and their neighbours on each side, as PNG, SVG or PDF."""
        figures.check(Path(path))
        from ...reports.changes import draw  # it needs Matplotlib, which has just been checked

        by = self.question.arguments.get("by", "") if self.question else ""
        rows = self._rows_to_draw("a", "b")
        draw(rows, self.show_span(self.a), self.show_span(self.b), by, self.fdr, Path(path))
