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
    """The share of one sense cluster among a word's uses in one group."""

    word: Key  # the word whose uses were sorted
    kind: str  # the sense cluster's number, or the name that you gave it
    group: GroupName  # the group's name, or with `step` the period's first value
    count: int  # the number of the group's uses that are in this sense cluster
    share: float | None  # the sense cluster's share of the word's uses in the group, from 0 to 1
    low: float | None  # the lower end of the share's 95% confidence interval
    high: float | None  # the upper end of that interval
    span: str  # the group's full label, such as 1900–1919
    documents: int  # the number of the group's documents, or sources, that have the word
    note: str  # why the share has no confidence interval, if it has none
    words: list[Key] = field(default_factory=list)  # the context words that set the cluster apart
    passages: list[str] = field(default_factory=list)  # typical uses, with the word in [brackets]
    places: list[str] = field(default_factory=list)  # the file and line of each passage
    repeats: int = 0  # further uses in repeated text, which `count` leaves out
    p: float | None = None  # how often chance alone would make the groups' shares differ as clearly
    q: float | None = None  # p, corrected for the number of the word's sense clusters


class Senses(Result[Share]):
    """A row for each word, sense cluster and group."""

    def __init__(
        self,
        rows: Iterable[Share] = (),
        by: str = "",
        middles: list[float] | None = None,
        are_adjusted: bool = False,
    ) -> None:
        """`middles` has the middle of each group, if the groups are numbers or dates.

        `are_adjusted` says that some column is held fixed, so that the shares are not plain counts.
        """
        super().__init__(rows)
        self._by = by
        self._middles = middles
        self.are_adjusted = are_adjusted

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw each sense cluster's share over the groups, as PNG, SVG or PDF."""
        figures.check(Path(path))
        from ...reports.shares import draw  # it needs Matplotlib, which has just been checked

        draw(self._rows_to_draw("span"), self._by, self._middles, Path(path), self.are_adjusted)
