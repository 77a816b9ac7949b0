"""Cut the documents into groups by the values of a column.

A `Column` holds each distinct cell once, and its `codes` say which cell each document has. For each
cell, `exact` has its value, and `spans` has the least and the most that it may be. Those two differ
for a range such as "1850-1859", and for a date without its day. Dates are in years with a fraction.
"""

import math
import re
from dataclasses import replace
from datetime import date, timedelta
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from ...options import Options
from ...runtime.arrays import Doubles
from ...runtime.errors import RobustgramError, UsageError, list_some
from ...text.columns import Column
from ...text.tables import plain
from .columns import levels_of
from .design import LEFT_OUT
from .groups import GroupName, Groups
from .roles import Step

# A step this large cannot mean years. It is meant for seconds since 1970, or for dates such as
# 18540311, as plain numbers.
_TOO_MANY_YEARS = 1000
_MOST_STEPS = 1e12  # from 0 to any value. More would be lost to rounding.
_CALENDAR_CYCLE = 400  # years, after which the Gregorian calendar repeats, weekdays included
_RANGE_OF_YEARS = re.compile(r"(\d{1,4})?(\.\.(\d{1,4})?)?")  # "1925..1964", "..1924" or "1925"


def groups_of_column(column: Column, step: Step, options: Options) -> Groups:
    """The groups of a column: spans of the width `step`, or without a step its distinct values.

    If there is no step and --where has several conditions on the column, each of them is a group.
    Conditions that are ranges of numbers or dates give ordered periods, as a step does.
    """
    conditions = _conditions_on(column, options)
    if len(conditions) > 1 and not step:
        return _by_conditions(column, conditions)

    if not step:
        if column.kind != "text" and not column.has_codes:
            return _by_distinct_values(column)
        levels = levels_of(column)
        return Groups.named(levels.labels, levels.codes)

    # A column of text may still hold ranges, such as "1850-1859".
    if column.kind == "text" and not np.isfinite(column.spans).any():
        labels = list_some(levels_of(column).labels)
        raise UsageError(
            f"--step needs numbers or dates, and {column.name!r} has {labels}. Leave out --step, "
            "or give --by a column of numbers or dates."
        )
    if isinstance(step, str):
        return _by_calendar(column, step)
    return _by_steps(column, step)


def _conditions_on(column: Column, options: Options) -> list[str]:
    """What follows the equals sign in each --where that names this column."""
    conditions = []
    for condition in options.where:
        name, _, wanted = condition.partition("=")
        if plain(name) == plain(column.name):
            conditions.append(wanted.strip())
    return conditions


def _by_conditions(column: Column, conditions: list[str]) -> Groups:
    # (n_conditions, n_documents)
    matches = np.array([column.matching(condition) for condition in conditions])
    for condition, is_match in zip(conditions, matches, strict=True):
        if not is_match.any():
            values = list_some(list(dict.fromkeys(filter(None, column.names))), most=8)
            raise RobustgramError(
                f"No document matches --where {column.name}={condition}. The documents have values "
                f"such as {values}. Correct the condition."
            )
    shared_cells = column.codes[matches.sum(axis=0) > 1]
    if len(shared_cells):
        values = list_some(list(dict.fromkeys(column.names[cell] for cell in shared_cells)))
        raise UsageError(
            f"Both sides would have {column.name} {values}. Change the conditions of --where so "
            "that no document matches more than one of them."
        )
    codes = np.where(matches.any(axis=0), matches.argmax(axis=0), LEFT_OUT)
    groups = replace(Groups.named(conditions, codes), are_conditions=True)
    return _as_periods(column, groups)


def _as_periods(column: Column, groups: Groups) -> Groups:
    """The `groups` of some conditions as periods in order, or unchanged if they are no ranges."""
    has_range = any(".." in condition for condition in groups.ends)
    if not has_range or column.has_codes:
        return groups
    extents = _extents(column, groups)
    if not np.isfinite(extents).all():  # the conditions are on text
        return groups

    order = extents[:, 0].argsort()
    # Of two conditions, the first is side a of a comparison, even if it is the later period.
    keeps_given_order = len(groups) == 2 and order[0] == 1
    if not keeps_given_order:
        groups = replace(groups, middles=extents.mean(axis=1)).select(order)
        extents = extents[order]

    shows_years = _are_years(column, groups)
    show = int if shows_years else column.show
    covered = Groups(
        names=[show(low) for low in extents[:, 0].tolist()],
        ends=[str(show(high)) for high in extents[:, 1].tolist()],
        codes=groups.codes,
    )
    all_spans = combinations_with_replacement(range(len(groups)), 2)
    true_spans = {
        groups.span(first, last): covered.span(first, last)
        for first, last in all_spans
        if first == last or groups.are_ordered
    }
    return replace(groups, covered=covered, true_spans=true_spans)


def _extents(column: Column, groups: Groups) -> Doubles:
    """The least and the most (n_groups, 2) that the documents of each condition have."""
    extents = np.zeros((len(groups), 2))
    for group in range(len(groups)):
        values = column.spans[column.codes[groups.codes == group]]
        extents[group] = values.min(), values.max()
    return np.floor(extents) if _are_years(column, groups) else extents


def _are_years(column: Column, groups: Groups) -> bool:
    """Whether the conditions cut a column of dates only between whole years."""
    return column.kind == "date" and all(map(_RANGE_OF_YEARS.fullmatch, groups.ends))


def _by_distinct_values(column: Column) -> Groups:
    groups = _of_cell_values(column, column.exact)
    names = [column.show(float(value)) for value in groups.names]
    return replace(groups, names=names, ends=[str(name) for name in names])


def _of_cell_values(column: Column, cell_values: Doubles) -> Groups:
    """A group for each value in `cell_values` (n_distinct_cells,), where NaN leaves a cell out.

    The groups are named by those values, and the caller must fill in their `ends`.
    """
    is_known = np.isfinite(cell_values)
    distinct_values = np.unique(cell_values[is_known])
    group_of_cell = np.full(len(cell_values), LEFT_OUT)
    group_of_cell[is_known] = np.searchsorted(distinct_values, cell_values[is_known])
    return Groups(
        names=distinct_values.tolist(),
        ends=[],
        codes=group_of_cell[column.codes],
        middles=distinct_values,
    )


def _by_steps(column: Column, step: float) -> Groups:
    """Spans of the width `step`. A range or a vague date that reaches into two is left out."""
    if step >= _TOO_MANY_YEARS:
        column = column.as_numbers()
    largest = float(np.nanmax(abs(column.spans[:, 0])))
    if largest > _MOST_STEPS * step:
        raise UsageError(
            f"--step {step:g} is too small for {column.name!r}, which has values such as "
            f"{column.show(largest)}. Give a larger step, or leave out --step."
        )
    # Without the 1e-9, a quotient such as 0.3 / 0.1 would fall just short of 3.
    rounded_lows, rounded_highs = (np.floor(column.spans / step + 1e-9) * step).T
    groups = _of_cell_values(column, np.where(rounded_lows == rounded_highs, rounded_lows, np.nan))

    starts = [float(start) for start in groups.names]
    is_whole_step = step == int(step)
    names: list[GroupName] = [
        int(start) if is_whole_step else column.show(start) for start in starts
    ]
    has_whole_values = column.kind == "date" or not np.nansum(column.exact % 1)
    if is_whole_step and has_whole_values:  # as in "1900–1919"
        ends = [str(int(start + step - 1)) for start in starts]
        middles = np.array(starts) + (step - 1) / 2
        groups = replace(groups, names=names, ends=ends, middles=middles)
        return replace(groups, true_spans=_true_spans(column, groups))
    ends = [f"under {column.show(start + step)}" for start in starts]  # as in "0.5 to under 1"
    return replace(groups, names=names, ends=ends, middles=np.array(starts) + step / 2)


def _true_spans(column: Column, groups: Groups) -> dict[str, str]:
    """The spans that have the first or the last of the `groups`, cut to the documents' values."""
    values = column.spans[np.unique(column.codes[groups.codes != LEFT_OUT])]
    if not len(values):
        return {}
    lowest = max(int(groups.names[0]), math.floor(values.min()))
    highest = min(int(groups.ends[-1]), math.floor(values.max()))
    narrowed = replace(
        groups, names=[lowest, *groups.names[1:]], ends=[*groups.ends[:-1], str(highest)]
    )
    last = len(groups) - 1
    outer_spans = [(0, group) for group in range(len(groups))]
    outer_spans += [(group, last) for group in range(len(groups))]
    return {groups.span(*span): narrowed.span(*span) for span in outer_spans}


class _Period(NamedTuple):
    start: str
    end: str
    middle: float  # in years


def _by_calendar(column: Column, unit: str) -> Groups:
    """Quarters, months, weeks or days. A date that is too vague for one of them is left out."""
    if column.kind != "date":
        values = list_some([name for name in column.names if name])
        raise UsageError(
            f"--step {unit} needs dates with days or months, and {column.name!r} has {values}. "
            "Give --by a column of full dates, or give --step a number of years."
        )
    period_of_cell = {}
    for cell in np.flatnonzero(np.isfinite(column.spans).all(axis=1)).tolist():
        earliest, latest = column.spans[cell].tolist()
        period = _period_of(*column.day(earliest), unit)
        if period == _period_of(*column.day(latest), unit):
            period_of_cell[cell] = period

    periods = sorted(set(period_of_cell.values()), key=lambda period: period.middle)
    group_of_period = {period: group for group, period in enumerate(periods)}
    group_of_cell = np.full(len(column.spans), LEFT_OUT)
    for cell, period in period_of_cell.items():
        group_of_cell[cell] = group_of_period[period]
    return Groups(
        names=[period.start for period in periods],
        ends=[period.end for period in periods],
        codes=group_of_cell[column.codes],
        middles=np.array([period.middle for period in periods]),
    )


def _period_of(year: int, month: int, day: int, unit: str) -> _Period:
    """The quarter, month, week or day that a date lies in."""
    year_text = f"{year:05}" if year < 0 else f"{year:04}"
    if unit == "quarter":
        quarter = (month - 1) // 3
        name = f"{year_text}-Q{quarter + 1}"
        return _Period(name, name, year + (quarter + 0.5) * 3 / 12)
    if unit == "month":
        name = f"{year_text}-{month:02}"
        return _Period(name, name, year + (month - 0.5) / 12)

    # `date` holds only the years 1 to 9999, so the date is moved to a year with the same calendar.
    shift = 2000 + year % _CALENDAR_CYCLE - year
    first_day = date(year + shift, month, day)
    last_day = first_day
    if unit == "week":
        first_day -= timedelta(days=first_day.weekday())
        last_day = first_day + timedelta(days=6)
    days_into_year = first_day.timetuple().tm_yday - 1
    return _Period(
        start=f"{first_day.year - shift:04}{first_day:-%m-%d}",
        end=f"{last_day.year - shift:04}{last_day:-%m-%d}",
        middle=first_day.year - shift + days_into_year / 365.25,
    )
