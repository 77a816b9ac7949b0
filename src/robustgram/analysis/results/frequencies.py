"""The result of `frequency`."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...reports import figures
from ...runtime.arrays import Key
from ..design.groups import GroupName
from .result import Result, without_columns

_TEST_COLUMNS = (
    "difference",
    "side",
    "log_ratio",
    "log_ratio_low",
    "log_ratio_high",
    "p",
    "q",
    "significant",
)


@dataclass(frozen=True)
class Frequency:
    """How often a word is used in one group. All the rows of a word have the same test."""

    word: Key  # the word that was counted
    group: GroupName  # the group's name, or with `step` the period's first value
    count: int  # the number of the word's uses in the group
    documents: int  # the number of the group's documents that have the word
    rate: float | None  # the word's uses per million tokens of the group
    low: float | None  # the lower end of the rate's 95% confidence interval
    high: float | None  # the upper end of that interval
    span: str  # the group's full label, such as 1900–1919
    tokens: int  # the number of the group's tokens
    all_documents: int  # the number of the group's documents, with the word or without it
    repeats: int  # further uses in repeated text, which `count` leaves out
    note: str  # why the rate has no confidence interval, if it has none
    difference: str = ""  # the clearest one: "rising", "falling", or the group that stands out
    side: str = ""  # the groups that stand out, or for a trend the later half of the periods
    log_ratio: float | None = None  # 1 if the word is twice as frequent on that side as elsewhere
    log_ratio_low: float | None = None  # the lower end of the log ratio's 95% confidence interval
    log_ratio_high: float | None = None  # the upper end of that interval
    p: float | None = None  # how often chance alone would give a difference at least as clear
    q: float | None = None  # p, corrected for the number of words that were asked about
    significant: bool = False  # whether q is at most the false discovery rate


class Frequencies(Result[Frequency]):
    """A row for each word and group, with the groups in order."""

    are_adjusted: bool  # whether the test and its log ratio hold some column fixed

    def __init__(
        self, rows: Iterable[Frequency], by: str, middles: list[float] | None, are_adjusted: bool
    ) -> None:
        """`middles` has the middle of each group, if the groups are numbers or dates."""
        super().__init__(rows)
        self._by = by
        self._middles = middles
        self.are_adjusted = are_adjusted

    def to_dicts(self) -> list[dict[str, Any]]:
        """The rows, without the columns of the test if there are no groups."""
        rows = super().to_dicts()
        return rows if self._by else without_columns(rows, _TEST_COLUMNS)

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the first words' rates over the groups, as PNG, SVG or PDF."""
        figures.check(Path(path))
        from ...reports.frequencies import draw  # it needs Matplotlib, which has just been checked

        draw(self._rows_to_draw("span"), self._by, self._middles, self.are_adjusted, Path(path))
