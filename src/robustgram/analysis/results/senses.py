"""The result of `senses`."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ...reports import figures
from ...runtime.arrays import Key
from ..design.groups import GroupName
from .result import Result


@dataclass(frozen=True)
class Share:
    """A kind of a word's use in a group."""

    word: Key
    kind: str
    group: GroupName  # with --step, its lowest value
    count: int
    share: float | None  # of the word's uses in the group
    low: float | None  # the 95% confidence interval of the share
    high: float | None
    span: str  # the group's label, which gives both ends of a range
    documents: int  # the group's documents that have the word, or with `cluster` its clusters
    note: str  # why there is no interval
    words: list[Key] = field(default_factory=list)  # the context words that set the kind apart
    passages: list[str] = field(default_factory=list)  # typical uses, the word in [brackets]
    places: list[str] = field(default_factory=list)  # the file and line of each passage
    repeats: int = 0  # further uses in text that repeats earlier text, which `count` leaves out
    p: float | None = None  # of the test that this kind has the same share in all the groups
    q: float | None = None  # p, corrected for the number of the word's kinds


class Senses(Result[Share]):
    """A row for each word, kind and group."""

    def __init__(
        self, rows: Iterable[Share] = (), by: str = "", middles: list[float] | None = None
    ) -> None:
        """`middles` has the middle of each group, if the groups are numbers or dates."""
        super().__init__(rows)
        self._by = by
        self._middles = middles

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw each kind's share over the groups, as PNG, SVG or PDF."""
        figures.check(Path(path))
        from ...reports.shares import draw  # it needs Matplotlib, which has just been checked

        draw(self._rows_to_draw("span"), self._by, self._middles, Path(path))
