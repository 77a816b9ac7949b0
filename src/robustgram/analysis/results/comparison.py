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
    """A word's row. One that is too rare to judge has None for its figures."""

    word: Key
    change: float | None  # `distance`, shrunk as far as it is in doubt. It only ranks the words.
    distance: float | None  # the effect with the noise of this sample left in
    chance: float | None  # `distance` less `change`
    p: float | None
    q: float | None  # p, corrected for the number of words
    significant: bool
    count_a: int  # the word's uses on the first side
    count_b: int
    neighbours_a: list[Key]
    neighbours_b: list[Key]
    a: str = ""  # the sides' names, which vary from word to word if there are over two groups
    b: str = ""
    effect: float | None = None  # 0 for the same use on both sides, 1 for unrelated, 2 at most
    low: float | None = None  # the 95% confidence interval of the effect
    high: float | None = None
    least_p: float | None = None  # the lowest p that the word could have had, among those tested
    flag: str = ""  # a phrase or a few sources that explain it, or why there is no figure
    turn: GroupName | None = None  # the first value of a numeric column after the greatest change
    drivers_a: list[Key] = field(default_factory=list)  # with `reasons`: telling context words
    drivers_b: list[Key] = field(default_factory=list)
    passage_a: str = ""  # with `reasons`: a typical use
    passage_b: str = ""
    turn_low: GroupName | None = None  # the range of values that holds the change, 95 times in 100
    turn_high: GroupName | None = None
    firm_a: list[Key] = field(default_factory=list)  # the neighbours that another sample would have
    firm_b: list[Key] = field(default_factory=list)
    repeats: int = 0  # further uses in text that repeats earlier text, which the counts leave out


class Comparison(Result[Change]):
    """A row for each word, with the largest change first."""

    a: str  # the names of the two sides
    b: str
    tested: int  # the number of words that were tested
    discoveries: int  # how many of those are significant, with any that `top` left out
    fdr: float
    groups: list[GroupName]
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
        """The rows, without the columns of reasons or of turns if no row has any."""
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
        """Draw the first words' effects between their neighbours, as PNG, SVG or PDF."""
        figures.check(Path(path))
        from ...reports.changes import draw  # it needs Matplotlib, which has just been checked

        by = self.question.arguments.get("by", "") if self.question else ""
        rows = self._rows_to_draw("a", "b")
        draw(rows, self.show_span(self.a), self.show_span(self.b), by, self.fdr, Path(path))
