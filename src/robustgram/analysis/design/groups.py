"""The design of `compare` and `trace`: groups of documents, with controls and clusters."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Self, TypeAlias

import numpy as np

from ...options import Options
from ...runtime.arrays import Doubles, Longs
from ...runtime.errors import RobustgramError, UsageError, counted, some
from ...text.columns import Column
from ...text.tables import plain
from .columns import complete, decides, factor_of, levels_of, numbers_of, require_values
from .factors import Design, Factor, Levels

Name: TypeAlias = str | int | float
Step: TypeAlias = float | str | None
MOST_GROUPS = 1000
_UNITS, _MONTHS = ("quarter", "month", "week", "day"), {"quarter": 3, "month": 1}
_NO_YEARS = 1000  # a step that is meant for seconds since 1970 or for 18540311 as plain numbers


def _step_named(text: str) -> Step:
    word = text.strip().lower().removesuffix("s")
    with suppress(ValueError):
        return float({"year": 1, "decade": 10, "century": 100}.get(word, text))
    return word if word in _UNITS else text


@dataclass(frozen=True)
class GroupColumns:
    """The columns that a comparison is by."""

    by: str | None
    step: Step = None
    controls: Sequence[str] = ()
    cluster: str | None = None

    def __post_init__(self) -> None:
        if isinstance(step := self.step, str):
            object.__setattr__(self, "step", step := _step_named(step))
        if not (step in (None, *_UNITS) or (isinstance(step, int | float) and 0 < step < np.inf)):
            raise UsageError(
                f"--step must be a number above 0, or one of {', '.join(_UNITS)}, not {step!r}."
            )
        if not self.by and (step or self.controls or self.cluster):
            flag = "--step" if step else "--control" if self.controls else "--cluster"
            raise UsageError(f"{flag} goes with --by COLUMN.")

    @property
    def columns(self) -> dict[str, str]:
        """Each column, with the flag that names it."""
        named = [(self.by, "--by"), *((name, "--control") for name in self.controls)]
        return {name: flag for name, flag in [*named, (self.cluster, "--cluster")] if name}


@dataclass(frozen=True)
class Groups:
    names: list[Name]  # a span of values is known by its first
    lasts: list[str]  # where each one ends, for people
    of: Longs  # each document's group, or −1 if it is left out
    middles: Doubles | None = None  # if they are values of a numeric or dated column, which rise
    picked: bool = False  # they are conditions of --where, in the order given
    column: str = ""  # that they are the values of
    values: Doubles | None = None  # each document's in that column, or the start of its range

    @classmethod
    def named(cls, names: Sequence[str], of: Longs) -> Self:
        return cls(list(names), list(names), of)

    @property
    def ordered(self) -> bool:
        return self.middles is not None

    def span(self, first: int, last: int) -> str:
        """The groups from one to another, by both their ends."""
        start, end = str(self.names[first]), self.lasts[last]
        if start == end:
            return start
        return f"{start}–{end}" if (start + end).isdecimal() else f"{start} to {end}"

    def taking(self, chosen: Longs) -> Self:
        """Only these groups, in this order."""
        ranks = np.full(len(self.names) + 1, -1)
        ranks[chosen] = np.arange(len(chosen))
        names, lasts = ([own[at] for at in chosen] for own in (self.names, self.lasts))
        middles = None if self.middles is None else self.middles[chosen]
        return replace(self, names=names, lasts=lasts, of=ranks[self.of], middles=middles)


def _by_conditions(column: Column, conditions: list[str]) -> Longs:
    members = np.array([column.matching(wanted) for wanted in conditions])
    for wanted, found in zip(conditions, members, strict=True):
        if not found.any():
            held = some(list(dict.fromkeys(filter(None, column.names))), 8)
            raise RobustgramError(
                f"No document matches --where {column.name}={wanted}. Others have {held}."
            )
    if shared := {column.names[at]: None for at in column.codes[members.sum(axis=0) > 1]}:
        raise UsageError(f"Both sides would have {column.name} {some(list(shared))}. Part them.")
    return np.where(members.any(axis=0), members.argmax(axis=0), -1)


def _calendar(column: Column, unit: str, values: Doubles) -> list[tuple[str, str, float]]:
    """The first and last day of the period that each date lies in, and its middle in years."""
    found = []
    for year, month, day in map(column.day, values.tolist()):
        prefix = f"{year:0{4 + (year < 0)}}"
        if months := _MONTHS.get(unit):
            at = (month - 1) // months
            name = f"{prefix}-Q{at + 1}" if months > 1 else f"{prefix}-{at + 1:02}"
            found.append((name, name, year + (at + 0.5) * months / 12))
            continue
        shift = 2000 + year % 400 - year  # to a year of the same calendar that `date` holds
        first = date(year + shift, month, day)
        first -= timedelta(first.weekday() if unit == "week" else 0)
        ends = first, first + timedelta(6 if unit == "week" else 0)
        start, end = (f"{own.year - shift:04}{own:-%m-%d}" for own in ends)
        found.append((start, end, first.year - shift + (first.timetuple().tm_yday - 1) / 365.25))
    return found


def _by_calendar(column: Column, unit: str) -> Groups:
    if column.kind != "date":
        raise UsageError(
            f"--step {unit} needs dates with days or months, and {column.name!r} has "
            f"{some([*filter(None, column.names)])}. Give a column of dates, or a number of years."
        )
    known = np.flatnonzero(np.isfinite(column.spans).all(axis=1))
    firsts, lasts = (_calendar(column, unit, ends) for ends in column.spans[known].T)
    placed = {at: a for at, a, b in zip(known.tolist(), firsts, lasts, strict=True) if a == b}
    periods = sorted(set(placed.values()), key=lambda period: period[2])
    ranks, of = {period: at for at, period in enumerate(periods)}, np.full(len(column.spans), -1)
    of[list(placed)] = [ranks[period] for period in placed.values()]
    names, ends, middles = ([period[at] for period in periods] for at in range(3))
    return Groups(list(names), list(map(str, ends)), of[column.codes], np.array(middles))


def _by_values(column: Column, step: float | None) -> Groups:
    """A range of years, or a date without its day, counts if all of it lies in one step."""
    column = column.as_numbers() if step and step >= _NO_YEARS else column
    values = own = column.exact
    if step:
        if (largest := float(np.nanmax(abs(column.spans[:, 0])))) > 1e12 * step:
            raise UsageError(
                f"--step {step:g} is too small for {column.name!r}, which has values such as "
                f"{column.show(largest)}. Give a larger one, or leave it out."
            )
        firsts, lasts = (np.floor(ends / step + 1e-9) * step for ends in column.spans.T)
        values = np.where(firsts == lasts, firsts, np.nan)  # 1e-9, or 0.3 / 0.1 falls short of 3
    known = np.isfinite(values)
    distinct, of = np.unique(values[known]), np.full(len(known), -1)
    of[known] = np.searchsorted(distinct, values[known])
    starts, of = distinct.tolist(), of[column.codes]
    if not step:
        names = list(map(column.show, starts))
        return Groups(names, list(map(str, names)), of, distinct)
    whole = step == int(step)
    names = [int(first) if whole else column.show(first) for first in starts]
    if whole and (column.kind == "date" or not np.nansum(own % 1)):
        ends = [str(int(v + step - 1)) for v in starts]
        return Groups(names, ends, of, distinct + (step - 1) / 2)
    ends = [f"under {column.show(v + step)}" for v in starts]
    return Groups(names, ends, of, distinct + step / 2)


def by_column(column: Column, step: Step, options: Options) -> Groups:
    """The groups of a column: its conditions in --where if there are several, or its values."""
    conditions = (condition.partition("=") for condition in options.where)
    own = [value.strip() for name, _, value in conditions if plain(name) == plain(column.name)]
    if len(own) > 1 and not step:
        return replace(Groups.named(own, _by_conditions(column, own)), picked=True)
    has_periods = column.kind == "text" and np.isfinite(column.spans).any()
    if (column.kind != "text" and (step or not column.has_codes)) or (step and has_periods):
        return _by_calendar(column, step) if isinstance(step, str) else _by_values(column, step)
    levels = levels_of(column)
    if step:
        raise UsageError(
            f"--step needs numbers or dates, and {column.name!r} has {some(levels.labels)}."
        )
    return Groups.named(levels.labels, levels.codes)


def in_order(groups: Groups) -> Groups:
    """The groups, with mere names sorted, and any numbers in those by their size."""
    if groups.ordered or groups.picked:
        return groups

    def key(at: int) -> list[str | int]:
        parts = re.split(r"(\d+)", str(groups.names[at]).casefold())
        return [int(part) if number % 2 else part for number, part in enumerate(parts)]

    return groups.taking(np.array(sorted(range(len(groups.names)), key=key), int))


def coarsened(groups: Groups) -> Groups:
    """The groups, with the values of a numeric column joined into at most MOST_GROUPS."""
    if (size := len(groups.names)) <= MOST_GROUPS:
        return groups
    if not groups.ordered:
        raise RobustgramError(
            f"--by gives {size:,} groups, such as {some(groups.names)}, and at most "
            f"{MOST_GROUPS:,} can be compared. Choose another column, or pick some with --where."
        )
    starts = np.arange(0, size, each := math.ceil(size / MOST_GROUPS))
    lasts = [groups.lasts[min(start + each, size) - 1] for start in starts.tolist()]
    return replace(groups.taking(starts), lasts=lasts, of=groups.of // each)


@dataclass(frozen=True)
class Grouped:
    """The groups of a question, and the columns that it holds fixed or counts as one."""

    groups: Groups
    controls: Sequence[Factor] = ()
    clusters: Levels | None = None

    @classmethod
    def of(cls, columns: Mapping[str, Column], asked: GroupColumns, options: Options) -> Self:
        """A document that lacks one of the columns is left out."""
        assert asked.by
        require_values(columns, asked.columns)
        groups = by_column(columns[asked.by], asked.step, options)
        controls = [factor_of(columns[name]) for name in asked.controls]
        clusters = levels_of(columns[asked.cluster]) if asked.cluster else None
        factors = [Levels(asked.by, [], groups.of), *controls, *filter(None, [clusters])]
        of = np.where(complete(factors, len(groups.of)), groups.of, -1)
        if len(found := np.flatnonzero(np.bincount(of + 1)[1:])) < 2:
            if np.count_nonzero(np.bincount(groups.of + 1)[1:]) > 1:
                others = {n: flag for n, flag in asked.columns.items() if n != asked.by}
                names = " and ".join(f"{flag} {name}" for name, flag in others.items())
                raise RobustgramError(
                    f"There is nothing to compare: under two groups of {asked.by!r} have documents "
                    f"with a value for {names}. Fill in the empty cells, or leave that out."
                )
            named = f", {groups.names[found[0]]!r}" if len(found) else ""
            raise RobustgramError(
                f"There is nothing to compare: {asked.by!r} has {counted(len(found), 'group')}"
                f"{named}. Choose another column for --by"
                f"{', or a smaller --step' if asked.step else ''}."
            )
        for control in controls:
            if decides(control, of):
                raise RobustgramError(
                    f"--control {control.name} is the same as the groups of {asked.by!r}, or "
                    "decides them, so the two cannot be told apart. Leave it out."
                )
        column = columns[asked.by]
        groups = replace(groups, of=of, column=asked.by, values=column.spans[column.codes, 0])
        return cls(groups.taking(found), controls, clusters)

    def design(self, smooth: bool) -> Design:
        """With `smooth`, the drift through ordered groups is a spline, and not each one's mean."""
        of, ordered = self.groups.of, self.groups.ordered
        by: Factor = Levels("", self.groups.lasts, of)
        if ordered and smooth:
            ranks = np.where(of < 0, np.nan, of)
            by = numbers_of("", ranks[:, None], ranks, int, ())
        terms = [(factor,) for factor in (by, *self.controls)]
        return Design(terms, self.clusters, of, ordered and len(self.groups.names) > 2)
