"""The groups of a question: their names, their order, and the group of each document."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self, TypeAlias

import numpy as np

from ...runtime.arrays import Doubles, Longs
from ...runtime.errors import RobustgramError, list_some
from .design import LEFT_OUT

GroupName: TypeAlias = str | int | float

MOST_GROUPS = 1000
_WHOLE_NUMBER = re.compile(r"-?\d+")
_DIGITS = re.compile(r"(\d+)")


@dataclass(frozen=True)
class Groups:
    names: list[GroupName]  # a span of values, such as a decade, is known by its first value
    ends: list[str]  # the last value of each, as it is shown to people
    codes: Longs  # (n_documents,): each document's index in `names`, or LEFT_OUT
    middles: Doubles | None = None  # (n_groups,), rising, if the groups are numbers or dates
    are_conditions: bool = False  # they are conditions of --where, and are named by them
    # If those conditions are ranges, the same groups by the first and last values that they hold
    covered: "Groups | None" = None
    column_name: str = ""
    # (n_documents,): each document's value in that column, or the start of its range of values
    document_values: Doubles | None = None
    # What each `span` at an end really covers, such as "1790–1799" for "1780–1799"
    true_spans: dict[str, str] = field(default_factory=dict)

    @classmethod
    def named(cls, names: Sequence[str], codes: Longs) -> Self:
        return cls(list(names), list(names), codes)

    def __len__(self) -> int:
        return len(self.names)

    @property
    def are_ordered(self) -> bool:
        return self.middles is not None

    def label(self, group: int) -> str:
        """One group by both its ends, as in "1900–1919"."""
        return self.span(group, group)

    def span(self, first: int, last: int) -> str:
        """The groups from `first` to `last`, by both their ends."""
        start = str(self.names[first])
        end = self.ends[last]
        if start == end:
            return start
        if self.are_conditions:  # "..1924" and "1925..1964" together are "..1964"
            low, _, _ = start.partition("..")
            _, _, high = end.rpartition("..")
            return f"{low}..{high}"
        if start.isdecimal() and end.isdecimal():
            return f"{start}–{end}"
        return f"{start} to {end}"

    @property
    def first_values(self) -> list[GroupName]:
        """The value at which each of these ordered groups starts."""
        return self.covered.names if self.covered else self.names

    def values_around(self, earliest: int, latest: int) -> tuple[GroupName, GroupName]:
        """The range of values that holds a change, if one of these groups is the first after it.

        A group of several years may hold the change anywhere in it. A change late in one such group
        also looks like a change at the start of the next. So the range runs from the start of the
        group before the `earliest`, to the end of the `latest`.
        """
        if self.covered:
            return self.covered.values_around(earliest, latest)
        if self._is_span(earliest - 1):
            earliest -= 1
        if not self._is_span(latest):
            return self.names[earliest], self.names[latest]
        end = self.ends[latest].removeprefix("under ")  # a span of fractions ends as in "under 2.5"
        if isinstance(self.names[latest], str):  # it is a date
            return self.names[earliest], end
        return self.names[earliest], int(end) if _WHOLE_NUMBER.fullmatch(end) else float(end)

    def _is_span(self, group: int) -> bool:
        return self.ends[group] != str(self.names[group])

    def select(self, chosen: Longs) -> Self:
        """Only the `chosen` groups, in that order. The documents of the others are left out."""
        # LEFT_OUT is −1, so as an index it picks the extra last entry, and stays LEFT_OUT.
        new_codes = np.full(len(self) + 1, LEFT_OUT)
        new_codes[chosen] = np.arange(len(chosen))
        return replace(
            self,
            names=[self.names[group] for group in chosen],
            ends=[self.ends[group] for group in chosen],
            codes=new_codes[self.codes],
            middles=None if self.middles is None else self.middles[chosen],
            covered=self.covered.select(chosen) if self.covered else None,
        )

    def in_display_order(self) -> Self:
        """The groups sorted by name, so that "Part 2" comes before "part 10".

        Numbers, dates and the conditions of --where keep the order that they have.
        """
        if self.are_ordered or self.are_conditions:
            return self
        order = sorted(range(len(self)), key=lambda group: _natural_key(self.names[group]))
        return self.select(np.array(order, int))

    def coarsened(self) -> Self:
        """At most MOST_GROUPS groups, for which neighbouring numbers or dates are joined."""
        if len(self) <= MOST_GROUPS:
            return self
        if not self.are_ordered:
            raise RobustgramError(
                f"--by gives {len(self):,} groups, such as {list_some(self.names)}, and at most "
                f"{MOST_GROUPS:,} can be compared. Choose another column, or pick some of the "
                "groups with --where."
            )
        n_joined = math.ceil(len(self) / MOST_GROUPS)
        first_groups = np.arange(0, len(self), n_joined)
        last_groups = np.minimum(first_groups + n_joined, len(self)) - 1
        ends = [self.ends[group] for group in last_groups]
        # Rounding down leaves the code −1 as it is.
        return replace(self.select(first_groups), ends=ends, codes=self.codes // n_joined)


def _natural_key(name: GroupName) -> list[str | int]:
    """The text and the numbers of a name, which alternate. "Part 10" gives ["part ", 10, ""]."""
    parts = _DIGITS.split(str(name).casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
