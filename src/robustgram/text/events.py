"""Make sequences from a table that has one row for each event.

An event is an *item*, such as a product, in a *group*, such as a shopping basket, perhaps at a
*time*. The items of a group make one sequence, which is then treated as the words of a line are.
"""

from array import array
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from ..options import Options
from ..runtime.arrays import Longs
from ..runtime.errors import RobustgramError
from .cells import numbering
from .column_reading import Reading, Values
from .intervals import Moment, Value, year_with_same_calendar

# A file's name, a line in that file, and that line's item, group and perhaps time.
Event: TypeAlias = tuple[str, int, list[str]]


class _EventTable(NamedTuple):
    """All events, with each distinct item, group and time numbered in order of appearance."""

    item_ids: Longs  # (n_events,): indices into `items`
    group_ids: Longs  # (n_events,)
    time_ids: Longs  # (n_events,): indices into `times`, or empty if events have no times
    items: list[str]
    times: list[str]
    time_locations: list[str]  # the file and line where each of `times` first appears


def _collect(events: Iterable[Event]) -> _EventTable:
    """Read all events into arrays of ids, since they may be too many to hold as strings."""
    id_of_item = numbering()
    id_of_group = numbering()
    id_of_time = numbering()
    item_ids = array("q")
    group_ids = array("q")
    time_ids = array("q")
    time_locations = []
    for file_name, line, cells in events:
        item_ids.append(id_of_item[cells[0]])
        group_ids.append(id_of_group[cells[1]])
        if len(cells) > 2:
            time = cells[2]
            if time not in id_of_time:
                time_locations.append(f"{file_name}, line {line:,}")
            time_ids.append(id_of_time[time])
    return _EventTable(
        np.array(item_ids, np.int64),
        np.array(group_ids, np.int64),
        np.array(time_ids, np.int64),
        list(id_of_item),
        list(id_of_time),
        time_locations,
    )


def _time_scale(value: Value) -> str:
    """The name of the scale that a value lies on. Values on two scales cannot be put in order.

    The scales are "span", "number", "zoned" for dates with a known time zone, and a "local" one for
    each unknown zone or none. The exception is "year", a whole number that fits any scale.
    """
    # `is_year` is true of all dates, so the second test finds numbers such as 2.5 or 50000.
    if value.kind == "span" or not value.is_year:
        return value.kind
    if value.kind == "number":
        return "year"
    if value.zone is None:
        return f"local {value.unknown_zone}"
    return "zoned"


def _start_in_utc(value: Value) -> Moment:
    """A value's first moment, moved to UTC if its zone is known."""
    if not value.zone:
        return value.first
    year, month, day, hour, minute, second = value.first
    # A `datetime` holds only the years 1 to 9999, so a year with the same calendar stands in.
    stand_in_year = year_with_same_calendar(year)
    utc = datetime(stand_in_year, month, day, hour, minute) - value.zone
    utc_year = year + utc.year - stand_in_year
    return utc_year, utc.month, utc.day, utc.hour, utc.minute, second


def _time_ranks(values: Values, table: _EventTable) -> Longs:
    """The rank (n_times,) of each of the table's times, given their values. Ties share a rank."""
    moments = []
    scales = set()
    for value, time, location in zip(values, table.times, table.time_locations, strict=True):
        if value:
            scale = _time_scale(value)
            if scale != "year":
                scales.add(scale)
        if not value or len(scales) > 1:
            raise RobustgramError(
                f"{location}: --order-by cannot place {time[:40]!r} in order with the other cells "
                "of its column. Make the cells all numbers, or all times that are written alike, "
                "such as 2024-03-01 14:05."
            )
        moments.append(_start_in_utc(value))
    rank_of = {moment: rank for rank, moment in enumerate(sorted(set(moments)))}
    return np.array([rank_of[moment] for moment in moments], np.int64)


def _event_order(table: _EventTable, options: Options) -> Longs:
    """The events' indices (n_events,), sorted by group, then by any time, then as they came."""
    if not table.times:
        return np.argsort(table.group_ids, kind="stable")

    def order_as_bytes(values: Values) -> bytes:
        """The order under one reading of the times, in a form that `decide` can compare."""
        event_ranks = _time_ranks(values, table)[table.time_ids]
        return np.lexsort((event_ranks, table.group_ids)).tobytes()

    # Times such as 01/02/2024 have two readings. `decide` fails if the order depends on which is
    # meant, and neither the options nor the other times settle that.
    reading = Reading(options.order_by, options, survey=lambda: table.times)
    return np.frombuffer(reading.decide(table.times, order_as_bytes), np.intp)


def sequences(events: Iterable[Event], options: Options) -> Iterator[list[str]]:
    """Each group's items, in order of time."""
    table = _collect(events)
    items = table.items
    order = _event_order(table, options)
    # A group starts wherever the id changes. No id is −1, so the first event starts one too.
    group_starts = np.flatnonzero(np.diff(table.group_ids[order], prepend=-1))
    for start, stop in pairwise([*group_starts, len(order)]):
        item_ids = table.item_ids[order[start:stop]]
        yield [items[item_id] for item_id in item_ids.tolist()]
