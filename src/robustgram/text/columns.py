"""A table's column, read once as numbers, dates or text, for --where, --by and --order-by."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from itertools import islice, product
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..options import Options
from ..runtime.arrays import Doubles, Ids
from ..runtime.errors import RobustgramError, UsageError, counted, warn
from .cells import Cells
from .tables import plain
from .values import Meanings, Value, coded_date, meanings

_Result = TypeVar("_Result")
Values: TypeAlias = Sequence[Value | None]
_CHOICES = {"number": ("decimal", "point", "comma"), "date": ("dates", "day-first", "month-first")}
_SURVEYED = 10_000  # cells that show whether numbers are dates in code
_MISSING = {"na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "?", ".", "unknown", "undated"}
_MISSING |= {"n.d.", "nd", "s.d.", "o.j."}


def _cycle(year: int) -> tuple[datetime, timedelta]:
    """The start and length of a year that `datetime` holds, and that has this year's calendar."""
    start = datetime(2000 + year % 400, 1, 1)
    return start, start.replace(year=start.year + 1) - start


def _in_years(moment: tuple[Any, ...]) -> float:
    year, month, day, hour, minute, second = moment
    start, length = _cycle(int(year))
    gone = datetime(start.year, month, day, hour, minute) - start + timedelta(0, float(second))
    return int(year) + gone / length


def _spelt(value: Value) -> str:
    year, month, day = value.first[:3]
    if value.kind == "number":
        return f"{float(year):.12g}"
    return f"{year:0{4 + (year < 0)}}-{month:02}-{day:02}"


class Reading:
    """Settles whether a column has the day or the month first, and a decimal point or comma.

    `survey` gives all the column's cells. It is called only if a result depends on the answer.
    """

    def __init__(self, name: str, options: Options, survey: Callable[[], Iterable[str]]) -> None:
        self.name, self._survey, self._narrowed = name, survey, False
        self._told = {
            kind: choices.index(getattr(options, option))
            for kind, (option, *choices) in _CHOICES.items()
            if getattr(options, option) in choices
        }
        self._open = {k: [self._told[k]] if k in self._told else [0, 1] for k in _CHOICES}

    @cached_property
    def _coded(self) -> bool:
        """Whether the column's numbers are all dates in code, as far as its start shows."""
        cells = {cell.strip() for cell in islice(self._survey(), _SURVEYED)}
        coded = {cell for cell in cells if coded_date(cell)}
        rest = [own for cell in cells - coded - {"0"} if (own := meanings(cell)[0])]
        compact = all(len(cell.partition(".")[0]) == 8 for cell in coded)
        dated = not cells or coded or any(own.kind == "date" for own in rest)
        found = dated and all(
            own.kind != "number" or (compact and own.is_year and own.first[0] > 999) for own in rest
        )
        if found and coded and not compact:
            example = min(coded)
            warn(
                f"{self.name!r} is read as time since 1970: {example} is {coded_date(example)} UTC."
            )
        return bool(found)

    def decoded(self, cell: str) -> str:
        """A cell as a date if it is one in code, such as 18540311, and the whole column is."""
        return date if (date := coded_date(cell)) and self._coded else cell

    def _narrow(self) -> None:
        votes: dict[str, set[int]] = {kind: set() for kind in _CHOICES}
        whole = pointed = False
        for cell in self._survey():
            first, second = meanings(cell)
            if first and second:
                whole |= cell.isdecimal()
                pointed |= first != second and "." in cell
            elif only := first or second:
                votes[only.kind].add(0 if first else 1)
        # Beside 900, 1,200 is no fraction with three fixed places. 1.125 may well be one.
        votes["number"] = votes["number"] or ({0} if whole and not pointed else set())
        for kind, found in votes.items():
            if len(found) == 1 and kind not in self._told:
                self._open[kind] = list(found)
        self._narrowed = True

    def _picked(self, pair: Meanings, style: dict[str, int]) -> Value | None:
        either = pair[0] or pair[1]
        if not either or pair[0] == pair[1]:
            return either
        return pair[style[either.kind]] or (None if either.kind in self._told else either)

    def decide(self, cells: Sequence[str], judge: Callable[[Values], _Result]) -> _Result:
        """What `judge` makes of these cells' values, which must be the same under every reading."""
        pairs = list(map(meanings, cells))
        both = zip(cells, pairs, strict=True)
        twofold = [(cell, a, b) for cell, (a, b) in both if a and b and a != b]
        for surveyed in (False, True):
            kinds = {a.kind for _, a, _ in twofold}
            ways = (ways if kind in kinds else ways[:1] for kind, ways in self._open.items())
            styles = (dict(zip(self._open, way, strict=True)) for way in product(*ways))
            first, *others = (judge([self._picked(p, style) for p in pairs]) for style in styles)
            if all(other == first for other in others):
                return first
            if not (surveyed or self._narrowed):
                self._narrow()
        cell, a, b = next(found for found in twofold if self._open[found[1].kind][1:])
        option, one, other = _CHOICES[a.kind]
        doubt = "the day or the month first" if a.kind == "date" else "a decimal point or comma"
        raise RobustgramError(
            f"{self.name!r} may have {doubt}, and the result depends on it: {cell!r} is "
            f"{_spelt(a)} with --{option} {one}, and {_spelt(b)} with --{option} {other}. "
            "Give one of them."
        )


def _within(values: Values) -> bool | None:
    """Whether a cell lies between two ends, which may be open, or None if it cannot be placed."""
    cell, low, high = values
    if cell is None:
        return None
    known = [value for value in values if value]
    if len({v.kind == "number" for v in known}) > 1 and not all(v.is_year for v in known):
        return None
    if (low and cell.last < low.first) or (high and cell.first > high.last):
        return False
    return None if (low and cell.first < low.first) or (high and cell.last > high.last) else True


class Condition:
    """A VALUE or LOW..HIGH that cells are tested against."""

    def __init__(self, wanted: str, reading: Reading) -> None:
        self._wanted, self._reading = plain(wanted), reading
        low, dots, high = (part.strip() for part in self._wanted.partition(".."))
        self._ranged, self._ends = bool(dots), (low, high) if dots else (low, low)
        typed = {end: any(meanings(end)) for end in self._ends if end}
        self._typed = any(typed.values())
        self.century_guessed = ""  # a cell with a year of two digits
        if unfit := [end for end in typed if self._typed and not reading.decide([end], any)]:
            raise UsageError(
                f"In --where {reading.name}={wanted}, {unfit[0]!r} cannot be read as a number or "
                "a date. Write it as in 1200.5 or 1860-12-31."
            )
        self.met = lru_cache(1 << 16)(self._met)

    def _met(self, cell: str) -> bool | None:
        """Whether a cell meets the condition, or None if it cannot be placed."""
        text, (low, high) = plain(cell), self._ends
        if (text == self._wanted and not self._ranged) or not (self._typed or self._ranged):
            return text == self._wanted
        if self._typed:
            text, low, high = map(self._reading.decoded, (text, low, high))
        value = next(filter(None, meanings(text)), None)
        if not self._typed:
            placed = text and not (value and (low or high))
            return low <= text and text[: len(high)] <= high if placed else None
        if not (value or self._ranged):
            return None if low in text.strip("?[]()").split() else False  # as in c. 1855
        if value and value.century_guessed:
            self.century_guessed = cell
        return self._reading.decide([text, low, high], _within)


def warn_of_century(name: str, cell: str) -> None:
    warn(
        f"{name!r} has years of two digits, as in {cell!r}, which are read as 1969 to 2068. "
        "Write them in full if that is wrong."
    )


@dataclass(frozen=True)
class Column:
    name: str
    kind: Literal["number", "date", "text"]
    names: list[str]  # for each distinct cell, one spelling of its value, or "" if it has none
    codes: Ids  # each row's place among those
    # Of each distinct cell: a number, or a date in years with a fraction. Text and ranges have NaN.
    exact: Doubles
    spans: Doubles  # the least and the most that it may be
    _cells: Sequence[str] = field(repr=False)
    _reading: Reading = field(repr=False)

    @property
    def labels(self) -> list[str]:
        """Each row's name."""
        return [self.names[code] for code in self.codes.tolist()]

    @cached_property
    def values(self) -> Doubles:
        """Each row's exact value."""
        return self.exact[self.codes]

    def as_numbers(self) -> "Column":
        """The column with any dates in code as the plain numbers that they are."""
        if self.kind != "date" or not any(map(coded_date, self._cells)):
            return self
        exact = np.array([float(own) if coded_date(own) else np.nan for own in self._cells])
        return replace(self, kind="number", exact=exact, spans=np.stack([exact, exact], axis=1))

    def day(self, value: float) -> tuple[int, int, int]:
        year = math.floor(value := value + 1e-9)  # rounding must not reach the day before
        start, length = _cycle(year)
        day = start + (value - year) * length
        return year, day.month, day.day

    def matching(self, wanted: str) -> NDArray[np.bool_]:
        """Which rows meet a VALUE or LOW..HIGH, as --where would have it."""
        met = Condition(wanted, self._reading).met
        return np.array([bool(met(cell)) for cell in self._cells], bool)[self.codes]

    def show(self, value: float) -> int | float | str:
        """A value as a user would write it: a number, or an ISO date."""
        if self.kind != "date":
            return int(value) if value == int(value) else float(f"{value:.12g}")
        return _spelt(Value("date", self.day(value), ()))


def read_column(name: str, rows: Cells, options: Options) -> Column:
    """Read cells as numbers or as dates if most are, with a warning of the rest, or as text."""
    cells, counts = [*map(str.strip, rows.distinct), ""], Counter[str]()
    codes = rows.codes % np.int32(len(cells))
    for cell, times in zip(cells, np.bincount(codes).tolist(), strict=False):
        counts[cell] += times
    del counts[""]
    reading = Reading(name, options, lambda: counts)
    meant = {cell: reading.decoded(cell) for cell in counts}
    rough = {cell: next(filter(None, meanings(own)), None) for cell, own in meant.items()}
    dates = sum(counts[cell] for cell, value in rough.items() if value and value.kind == "date")
    years = [value.is_year for value in rough.values() if value and value.kind == "number"]
    dated = bool(dates) and years.count(False) <= dates
    fit = [c for c, v in rough.items() if v and v.kind != "span" and _is_of(v, dated)]
    ranges = {c: v for c, v in rough.items() if v and v.kind == "span" and ":" not in c}
    said = [cell for cell in counts if plain(cell) not in _MISSING]
    sure = 2 * sum(map(counts.__getitem__, [*fit, *(c for c in ranges if ".." in c)]))
    if (
        sure <= sum(map(counts.__getitem__, said))
        or not fit
        or len(fit) + len(ranges) == 1 < len(said)
    ):
        spellings: dict[str, str] = {}
        labels, nothing = (
            [spellings.setdefault(plain(c), c) for c in cells],
            np.full((len(cells), 2), np.nan),
        )
        return Column(name, "text", labels, codes, nothing[:, 0], nothing, cells, reading)

    read = reading.decide([meant[cell] for cell in fit], list)
    values = {cell: value for cell, value in zip(fit, read, strict=True) if value} | ranges
    if unfit := [cell for cell in counts if cell not in values]:
        warn(
            f"{name!r} holds {'dates' if dated else 'numbers'}, apart from "
            f"{counted(sum(map(counts.__getitem__, unfit)), 'cell')} such as {unfit[0][:40]!r}. "
            "Those count as empty."
        )
    if short := [cell for cell, value in values.items() if value.century_guessed]:
        warn_of_century(name, short[0])
    shortest = {values[cell]: cell for cell in sorted(values, key=len)[::-1]}
    labels = [shortest[values[cell]] if cell in values else "" for cell in cells]
    spans = np.array(
        [_ends(values[cell], dated) if cell in values else (np.nan,) * 2 for cell in cells]
    )
    exact = np.where([cell in ranges for cell in cells], np.nan, spans[:, 0])
    return Column(name, "date" if dated else "number", labels, codes, exact, spans, cells, reading)


def _ends(value: Value, dated: bool) -> tuple[float, float]:
    if not dated:
        return float(value.first[0]), float(value.last[0])
    first = _in_years(value.first)
    return first, max(first, _in_years((*value.last[:3], 0, 0, 0)))


def _is_of(value: Value, dated: bool) -> bool:
    return value.is_year if dated else value.kind == "number"
