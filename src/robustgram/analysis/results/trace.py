"""The result of `trace`."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...reports import figures
from ...runtime.arrays import Key
from ..design.groups import GroupName
from .result import Result


@dataclass(frozen=True)
class Point:
    """A word in one group, measured against one other word or one axis."""

    word: Key  # the word that was followed
    group: GroupName  # the group's name, or with `step` the period's first value
    count: int  # the number of the word's uses in the group
    rate: float  # the word's uses per million tokens of the group
    documents: int  # the number of the group's documents that have the word
    against: Key | None  # the word or the axis that the word is measured against
    similarity: float | None  # how much the word is used like `against` here, from −1 to 1
    low: float | None  # the lower end of the similarity's 95% confidence interval
    high: float | None  # the upper end of that interval
    neighbours: list[Key]  # the words that are used most like the word in this group
    note: str  # why the row has no similarity, or what to beware of
    span: str = ""  # the group's full label, such as 1900–1919
    usual_low: float | None = None  # the lower end of the range of 90% of similarly frequent words
    usual_high: float | None = None  # the upper end of that range
    trend: float | None = None  # the change from the first group to the last, along a fitted line
    trend_low: float | None = None  # the lower end of the trend's 95% confidence interval
    trend_high: float | None = None  # the upper end of that interval
    trend_p: float | None = None  # the share of similarly frequent words whose trend is as clear
    firm: list[Key] = field(default_factory=list)  # the stable neighbours
    repeats: int = 0  # further uses in repeated text, which `count` leaves out
    usual_trend: float | None = None  # 95% of similarly frequent words have a smaller trend
    weights: dict[str, float] = field(default_factory=dict)  # each word's weight in an average
    trend_parts: dict[str, float] = field(default_factory=dict)  # each word's part of the trend


class Trace(Result[Point]):
    """A row for each word, group and `against` word, with the groups in order."""

    def __init__(
        self,
        points: Iterable[Point] = (),
        by: str = "",
        middles: list[float] | None = None,
        drift: str = "remove",
        poles: tuple[list[Key], list[Key]] | None = None,
    ) -> None:
        """`middles` has the middle of each group, if the groups are numbers or dates.

        `poles` has the words of `towards` and of `away_from`, if the trace has an axis.
        """
        super().__init__(points)
        self._by = by
        self._middles = middles
        self._drift = drift
        self._poles = poles

    def to_dicts(self) -> list[dict[str, Any]]:
        """The rows, without the columns of an average unless the trace is of one."""
        rows = super().to_dicts()
        if not any(point.weights for point in self):
            for row in rows:
                del row["weights"], row["trend_parts"]
        return rows

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the first words' similarities and rates over the groups, as PNG, SVG or PDF."""
        figures.check(Path(path))
        from ...reports.traces import draw  # it needs Matplotlib, which has just been checked

        rows = self._rows_to_draw("span")
        draw(rows, self._by, self._middles, self._drift, self._poles, Path(path))
