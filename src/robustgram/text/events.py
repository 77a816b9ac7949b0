"""Make sequences from a table that has one row for each event."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from decimal import Decimal
from functools import partial
from itertools import count, pairwise
from typing import Any

import numpy as np

from ..runtime.arrays import Longs
from ..runtime.errors import RobustgramError

_CLOCK = r"(?:(\d\d?)[:.](\d\d)(?::(\d\d(?:\.\d+)?))?\s*([AP]M)?)?"
_LOCAL = re.compile(rf"(?:(\d{{1,4}})[./-](\d\d?)[./-](\d{{1,4}}),?\s*)?{_CLOCK}", re.IGNORECASE)


def _number(text: str) -> Decimal:
    """Read a number exactly, since a float would merge times in nanoseconds."""
    if not re.fullmatch(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d{1,3})?", text):
        raise ValueError(text)
    return Decimal(text.replace(",", "."))


def _local(day_first: bool, text: str) -> tuple[datetime, float]:
    if not (found := _LOCAL.fullmatch(text)):
        raise ValueError(text)
    a, b, c, hour, minute, second, half = found.groups("")
    year, month, day = (a, b, c) if len(a) == 4 else (c, b, a) if day_first else (c, a, b)
    hours = int(hour or 0) % 12 + 12 * (half.upper() == "PM") if half else int(hour or 0)
    full_year = datetime.strptime(year, "%y").year if len(year) == 2 else int(year or 1)
    date = datetime(full_year, int(month or 1), int(day or 1), hours, int(minute or 0))
    return date, float(second or 0)


_READINGS: list[list[Callable[[str], Any]]] = [
    [_number],
    [datetime.fromisoformat],
    [partial(_local, True), partial(_local, False)],
]


def _rankings(times: list[str], places: list[str]) -> list[Longs]:
    """The distinct times' ranks, under each way of reading that fits them all."""
    furthest = 0
    for readings in _READINGS:
        rankings = []
        for reading in readings:
            values: list[Any] = []
            try:
                values.extend(map(reading, times))
                ranks = {value: rank for rank, value in enumerate(sorted(set(values)))}
                rankings.append(np.array([ranks[value] for value in values], np.int64))
            except (ValueError, TypeError):
                furthest = max(furthest, min(len(values), len(times) - 1))
        if rankings:
            return rankings
    raise RobustgramError(
        f"{places[furthest]}: --order-by cannot place {times[furthest][:40]!r}. The column needs "
        "all numbers, or all times written alike, such as 2024-03-01 14:05."
    )


def sequences(events: Iterable[tuple[str, int, list[str]]]) -> Iterator[list[str]]:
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
    if times:
        order, *others = (np.lexsort((r[moments], groups)) for r in _rankings(times, places))
        if others and len(differing := np.flatnonzero(order != others[0])):
            moment = moments[order[differing[0]]]
            raise RobustgramError(
                f"{places[moment]}: {times[moment]!r} may have the day or the month first, and the "
                "order depends on it. Write the dates as in 2024-03-01."
            )
    keys = list(numbers[0])
    for start, stop in pairwise([*np.flatnonzero(np.diff(groups[order], prepend=-1)), len(order)]):
        yield [keys[item] for item in items[order[start:stop]].tolist()]
