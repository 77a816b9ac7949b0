"""Make sequences from a table that has one row for each event."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import count, pairwise
from typing import Any

import numpy as np

from ..options import Options
from ..runtime.arrays import Longs
from ..runtime.errors import RobustgramError
from .columns import Reading, Values
from .values import Value


def _sort(value: Value) -> str:
    """Values of two sorts cannot be put in one order. Years and dates can."""
    if value.kind == "span" or not value.is_year:
        return value.kind
    if value.kind == "number":
        return "year"
    return f"local {value.unknown_zone}" if value.zone is None else "zoned"


def _moment(value: Value) -> tuple[Any, ...]:
    if not value.zone:
        return value.first
    return *(datetime(*value.first[:5]) - value.zone).timetuple()[:5], value.first[5]


def _ranks(values: Values, times: list[str], places: list[str]) -> Longs:
    moments, sorts = [], set()
    for value, time, place in zip(values, times, places, strict=True):
        sorts.add(_sort(value) if value else "year")
        if not value or len(sorts) - ("year" in sorts) > 1:
            raise RobustgramError(
                f"{place}: --order-by cannot place {time[:40]!r}. The column needs "
                "all numbers, or all times written alike, such as 2024-03-01 14:05."
            )
        moments.append(_moment(value))
    ranks = {moment: rank for rank, moment in enumerate(sorted(set(moments)))}
    return np.array([ranks[moment] for moment in moments], np.int64)


def sequences(
    events: Iterable[tuple[str, int, list[str]]], options: Options
) -> Iterator[list[str]]:
    """Each group's items in order of time, from (file, line, [item, group, perhaps time])."""
    numbers: list[dict[str, int]] = [defaultdict(count().__next__) for _ in range(3)]
    columns, places = [array("q") for _ in range(3)], list[str]()
    for name, line, cells in events:
        for cell, known, column in zip(cells, numbers, columns, strict=False):
            column.append(known[cell])
        if len(numbers[2]) > len(places):
            places.append(f"{name}, line {line:,}")
    items, groups, moments = (np.array(column, np.int64) for column in columns)
    order, times = np.argsort(groups, kind="stable"), list(numbers[2])

    def ordered(values: Values) -> bytes:
        return np.lexsort((_ranks(values, times, places)[moments], groups)).tobytes()

    if times:
        reading = Reading(options.order_by, options, lambda: times)
        order = np.frombuffer(reading.decide(times, ordered), np.intp)
    keys = list(numbers[0])
    for start, stop in pairwise([*np.flatnonzero(np.diff(groups[order], prepend=-1)), len(order)]):
        yield [keys[item] for item in items[order[start:stop]].tolist()]
