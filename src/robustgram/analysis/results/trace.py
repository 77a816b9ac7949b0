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
    """A word in a group, beside one other word or one axis."""

    word: Key
    group: GroupName  # with --step, its lowest value
    count: int
    rate: float  # uses in a million tokens
    documents: int  # the group's documents that have the word
    against: Key | None  # the other word, or the axis
    similarity: float | None  # the cosine of the word's uses in the group with `against`
    low: float | None  # the 95% confidence interval of the similarity
    high: float | None
    neighbours: list[Key]
    note: str  # why there is no similarity, or what to beware of
    span: str = ""  # the group's label, which gives both ends of a range
    usual_low: float | None = None  # how far 9 in 10 words of similar frequency would move
    usual_high: float | None = None
    trend: float | None = None  # the change from the first group to the last, along a fitted line
    trend_low: float | None = None
    trend_high: float | None = None
    trend_p: float | None = None  # how often words of similar frequency have a trend as marked
    firm: list[Key] = field(default_factory=list)  # the neighbours that another sample would have
    repeats: int = 0  # further uses in text that repeats earlier text, which `count` leaves out
    usual_trend: float | None = None  # the size of trend that 95 in 100 such words stay within
    weights: dict[str, float] = field(default_factory=dict)  # of the words of an average
    trend_parts: dict[str, float] = field(default_factory=dict)  # each one's part of the trend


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
