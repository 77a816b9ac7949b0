"""The result of `keywords`."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...reports import figures
from ...runtime.arrays import Key
from ..design.groups import GroupName
from .result import Result

RISING = "rising"
FALLING = "falling"


@dataclass(frozen=True, slots=True)
class Keyword:
    """How a word's rate in one group differs from its rate in all the others."""

    word: Key  # the word or the phrase
    group: GroupName  # the group in which the word stands out most, or "rising" or "falling"
    log_ratio: float  # 1 if the word is twice as frequent in `span` as elsewhere, and −1 for half
    low: float  # the lower end of the log ratio's 95% confidence interval
    high: float  # the upper end of that interval
    g2: float  # the log-likelihood G² of the two counts, which takes every token as independent
    p: float  # how often chance alone would give a difference at least as clear
    q: float  # p, corrected for the number of words that were tested
    significant: bool  # whether q is at most the false discovery rate
    count: int  # the number of the word's uses in `span`
    other_count: int  # the number of its uses elsewhere
    rate: float  # its uses per million tokens in `span`
    other_rate: float  # its uses per million tokens elsewhere
    documents: int  # the number of documents that have the word, in all groups
    span: str  # the group, or the periods from it on that stand out. For a trend, the later half.


class Keywords(Result[Keyword]):
    """A row for each word. The significant words come first, from the surest large difference."""

    tested: int  # the number of words that were tested
    discoveries: int  # the number of significant words, including any that `top` left out
    fdr: float  # the false discovery rate: the share of significant words that may be so by luck
    groups: list[GroupName]  # the names of all the groups that were compared
    are_adjusted: (
        bool  # whether the log ratios hold some column fixed, and so are not the plain ones
    )

    def __init__(
        self,
        rows: Iterable[Keyword],
        tested: int,
        discoveries: int,
        fdr: float,
        groups: Sequence[GroupName],
        are_adjusted: bool,
    ) -> None:
        super().__init__(rows)
        self.tested = tested
        self.discoveries = discoveries
        self.fdr = fdr
        self.groups = list(groups)
        self.are_adjusted = are_adjusted

    def by_group(self, most_lists: int | None = None) -> dict[str, list[Keyword]]:
        """The significant words under a heading for each group, with rises and falls first.

        With `most_lists`, only so many are given: the trends, and those whose words rank highest.
        """
        places = {name: place for place, name in enumerate([RISING, FALLING, *self.groups])}
        significant = [row for row in self if row.significant]
        trends_first = sorted(significant, key=lambda row: row.group in self.groups)
        chosen = list(dict.fromkeys(map(self.heading_of, trends_first)))[:most_lists]
        significant.sort(key=lambda row: (places[row.group], row.span, row.log_ratio < 0))
        lists: dict[str, list[Keyword]] = {}
        for row in significant:
            lists.setdefault(self.heading_of(row), []).append(row)
        return {heading: rows for heading, rows in lists.items() if heading in chosen}

    def heading_of(self, row: Keyword) -> str:
        """What a row says of its word, such as "rising" or "more frequent in 1900–1919"."""
        if row.group not in self.groups:
            return str(row.group)
        degree = "more" if row.log_ratio >= 0 else "less"
        return f"{degree} frequent in {self.show_span(row.span)}"

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the log ratios of each group's first words, as PNG, SVG or PDF."""
        figures.check(Path(path))
        from ...reports.keywords import MOST_PANELS, draw  # it needs Matplotlib, as just checked

        rows = self.to_dicts()
        for row, keyword in zip(rows, self, strict=True):
            row["heading"] = self.heading_of(keyword)
        by = self.question.arguments.get("by", "") if self.question else ""
        draw(rows, list(self.by_group(MOST_PANELS)), by, self.fdr, self.are_adjusted, Path(path))
