"""A table's column, read once as numbers, dates or text, for --where, --by and --order-by."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from itertools import compress, islice, product
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..options import Options
from ..runtime.arrays import Doubles, Ids
from ..runtime.errors import RobustgramError, UsageError, counted, some, warn
from . import missing
from .cells import Cells
from .tables import plain
from .values import (
    Meanings,
    Value,
    coded_date,
    first_meaning,
    in_century,
    languages_of,
    meanings,
    packed_date,
    packed_with_year_last,
)

_Result = TypeVar("_Result")
Values: TypeAlias = Sequence[Value | None]
_CHOICES = {"number": ("decimal", "point", "comma"), "date": ("dates", "day-first", "month-first")}
_SURVEYED = 10_000  # cells that show whether numbers are dates in code
_EXACT_IN_A_FLOAT = 2**53
_MISSING = {"na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "?", ".", "unknown", "undated"}
_MISSING |= {"n.d.", "nd", "s.d.", "o.j."}


def _this_year() -> int:
    return datetime.now().year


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


def _padding(cell: str, value: Value) -> int:
    """The zeros that make another code of the same number, as in 1.10 beside 1.1, or 07 and 7."""
    if value.kind != "number":
        return 0
    if value.first[0] % 1:
        return len(cell) - len(cell.rstrip("0")) if "e" not in cell.lower() else 0
    digits = cell.partition(".")[0]
    return len(digits) - len(digits.lstrip("0") or "0") if digits.isdecimal() else 0


class Reading:
    """Settles what one cell cannot: the order of day and month, the decimal mark, the century.

    `survey` gives all the column's cells. It is called only if a result depends on the answer.
    """

    def __init__(self, name: str, options: Options, survey: Callable[[], Iterable[str]]) -> None:
        self.name, self._survey, self._narrowed = name, survey, False
        self._century = options.century
        self._told = {
            kind: choices.index(getattr(options, option))
            for kind, (option, *choices) in _CHOICES.items()
            if getattr(options, option) in choices
        }
        self._open = {k: [self._told[k]] if k in self._told else [0, 1] for k in _CHOICES}

    @cached_property
    def _first_cells(self) -> set[str]:
        return {cell.strip() for cell in islice(self._survey(), _SURVEYED)}

    def _are_dates(self, decode: Callable[[str], str]) -> bool:
        """Whether the column's numbers are all dates in this code, as far as its start shows."""
        cells = self._first_cells
        coded = {cell for cell in cells if decode(cell)}
        rest = list(filter(None, (meanings(cell)[0] for cell in cells - coded - {"0"})))
        if cells and not coded and not any(value.kind == "date" for value in rest):
            return False
        numbers = [value.first[0] for value in rest if value.kind == "number"]
        if decode is packed_date:  # bare years may stand among them
            numbers = [number for number in numbers if not 1000 <= number < 2100 or number % 1]
        misfits = [number for number in numbers if str(number).strip("9")]  # 999999 is for unknown
        # Six digits spell a month by chance too often for any misfit to be forgiven.
        are_long = all(len(cell) > 6 for cell in coded)
        return not misfits or (are_long and decode is not coded_date and len(misfits) < len(coded))

    @cached_property
    def _decode(self) -> Callable[[str], str] | None:
        """What makes dates of the column's numbers, if they are dates."""
        if self._are_dates(packed_date):
            return lambda cell: packed_date(cell) or coded_date(cell)
        if self._are_dates(packed_with_year_last):
            return lambda cell: packed_with_year_last(cell) or packed_date(cell)
        if not self._are_dates(coded_date):
            return None
        example = min(filter(coded_date, self._first_cells))
        warn(f"{self.name!r} is read as time since 1970: {example} is {coded_date(example)} UTC.")
        return coded_date

    def decoded(self, cell: str) -> str:
        """A cell as a date if it is one in code, such as 18540311, and the column is.

        In such a column, a long number that spells no date is unknown.
        """
        digits = cell.partition(".")[0]
        if not (len(digits) >= 6 and digits.isdecimal() and self._decode):
            return cell
        return self._decode(cell) or ("?" if self._has_coded_cells else cell)

    @cached_property
    def _has_coded_cells(self) -> bool:
        return bool(self._decode and any(map(self._decode, self._first_cells)))

    @cached_property
    def _languages(self) -> set[str]:
        """Those in which the most of the column's dates can be read."""
        votes = Counter(language for cell in self._first_cells for language in languages_of(cell))
        most = max(votes.values(), default=0)
        return {language for language, count in votes.items() if count == most}

    def meanings(self, cell: str) -> Meanings:
        """A cell's two meanings, given the language and the century of its column."""
        first, second = meanings(cell)
        if not (first or second) and len(cell) <= 100 and languages_of(cell):
            first, second = meanings(cell, self._languages)
        return self._with_century(first, cell), self._with_century(second, cell)

    def first_meaning(self, cell: str) -> Value | None:
        """One of a cell's meanings in this column, for a caller to whom either will do."""
        first, second = self.meanings(cell)
        return first or second

    def _with_century(self, value: Value | None, cell: str) -> Value | None:
        if not (value and value.century_guessed):
            return value
        if self._century:
            return in_century(value._replace(century_guessed=False), self._century)
        if self._century_is_open:
            raise UsageError(
                f"{self.name!r} has years of two digits, as in {cell!r}, and the column does not "
                "show their century. Give it, as in --century 1900 for the years from 1900 to "
                "1999, or write the years in full."
            )
        return value

    @cached_property
    def _century_is_open(self) -> bool:
        """Whether the column's years would lie as close together in a century other than guessed.

        The years 14 and 45 would be guessed as 2014 and 1945, and may well be 1914 and 1945.
        """
        guessed: set[int] = set()
        written: set[int] = set()
        for cell in set(self._survey()):
            value = first_meaning(cell)
            if value and value.kind == "date":
                (guessed if value.century_guessed else written).add(value.first[0])
        if not guessed:
            return False

        def spread(years: set[int]) -> int:
            return int(max(years | written) - min(years | written))

        centuries = {year // 100 * 100 for year in guessed | written}
        others = [{century + year % 100 for year in guessed} for century in centuries]
        others = [years for years in others if years != guessed and max(years) <= _this_year()]
        return any(spread(years) <= spread(guessed) for years in others)

    @cached_property
    def _all_cells(self) -> set[str]:
        return {plain(cell) for cell in self._survey()}

    def are_two_codes(self, cell: str, wanted: str) -> bool:
        """Whether two spellings of one number are both in the column, as 1.1 and 1.10 may be."""
        value = first_meaning(cell)
        if not value or value != first_meaning(wanted):
            return False
        return _padding(cell, value) != _padding(wanted, value) and wanted in self._all_cells

    def _narrow(self) -> None:
        votes: dict[str, set[int]] = {kind: set() for kind in _CHOICES}
        whole = pointed = False
        for cell in self._survey():
            first, second = meanings(self.decoded(cell))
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
        pairs = list(map(self.meanings, cells))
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
        value = self._reading.first_meaning(text)
        if not self._typed:
            placed = text and not (value and (low or high))
            return low <= text and text[: len(high)] <= high if placed else None
        if not (value or self._ranged):
            return None if low in text.strip("?[]()").split() else False  # as in c. 1855
        if not self._ranged and self._reading.are_two_codes(text, low):
            return False
        if value and value.century_guessed:
            self.century_guessed = cell
        return self._reading.decide([text, low, high], _within)


def warn_of_century(name: str, cell: str) -> None:
    year = _this_year()
    warn(
        f"{name!r} has years of two digits, as in {cell!r}, which are read as {year - 99} to "
        f"{year}. If that is wrong, give the century, as in --century 1800."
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
    has_codes: bool = False  # some of its numbers differ only as labels, as 1.1 and 1.10 do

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
        are_coded = [self._reading.decoded(cell) not in (cell, "?") for cell in self._cells]
        if self.kind != "date" or not any(are_coded):
            return self
        exact = np.full(len(self._cells), np.nan)
        exact[are_coded] = [float(cell) for cell in compress(self._cells, are_coded)]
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


def _missing_markers(name: str, counts: Counter[str], options: Options) -> set[str]:
    """The cells of a column of text that stand for no value. Any that --where asks for stays."""
    markers = {cell for cell in counts if cell in missing.MARKERS}
    for condition in options.where:
        column, _, value = condition.partition("=")
        if plain(column) == plain(name):
            markers = {cell for cell in markers if plain(cell) != plain(value)}
    if "NA" in markers and missing.are_countries(counts.keys() - markers):
        markers.remove("NA")
        warn(
            f"{name!r} seems to hold countries, so 'NA' counts as Namibia. "
            "If it stands for a missing value, empty those cells."
        )
    if markers:
        cells = counted(sum(counts[marker] for marker in markers), "cell")
        warn(
            f"{name!r} has {some(sorted(markers))} in {cells}, which is taken for a missing value. "
            "If it is a group, name each group that you want with --where."
        )
    return markers


def _text_column(
    name: str, cells: list[str], codes: Ids, markers: set[str], reading: Reading
) -> Column:
    """Labels that differ only in case are one, under the spelling that sorts first."""
    spellings: dict[str, str] = {}
    for cell in sorted(set(cells) - markers):
        spellings.setdefault(plain(cell), cell)
    labels = ["" if cell in markers else spellings[plain(cell)] for cell in cells]
    nothing = np.full((len(cells), 2), np.nan)
    return Column(name, "text", labels, codes, nothing[:, 0], nothing, cells, reading)


def _labels(values: dict[str, Value]) -> tuple[dict[str, str], bool]:
    """Each cell's shortest spelling, and whether some cells are codes that numbers would merge."""
    identities = {cell: (value, _padding(cell, value)) for cell, value in values.items()}
    shortest: dict[tuple[Value, int], str] = {}
    for cell in sorted(values, key=lambda cell: (len(cell), cell)):
        shortest.setdefault(identities[cell], cell)
    numbers = [value.first[0] for value, _ in shortest if value.kind == "number"]
    has_codes = len(set(map(float, numbers))) < len(numbers)
    has_codes |= any(abs(number) > _EXACT_IN_A_FLOAT for number in numbers)
    return {cell: shortest[identity] for cell, identity in identities.items()}, has_codes


def read_column(name: str, rows: Cells, options: Options) -> Column:
    """Read cells as numbers or as dates if most are, with a warning of the rest, or as text."""
    cells, counts = [*map(str.strip, rows.distinct), ""], Counter[str]()
    codes = rows.codes % np.int32(len(cells))
    for cell, times in zip(cells, np.bincount(codes).tolist(), strict=False):
        counts[cell] += times
    del counts[""]
    reading = Reading(name, options, lambda: counts)
    meant = {cell: reading.decoded(cell) for cell in counts}
    rough = {cell: reading.first_meaning(decoded) for cell, decoded in meant.items()}
    dates = sum(counts[cell] for cell, value in rough.items() if value and value.kind == "date")
    years = [value.is_year for value in rough.values() if value and value.kind == "number"]
    dated = bool(dates) and years.count(False) <= dates
    fit = [c for c, v in rough.items() if v and v.kind != "span" and _is_of(v, dated)]
    ranges = {c: v for c, v in rough.items() if v and v.kind == "span" and ":" not in c}
    said = [cell for cell in counts if plain(cell) not in _MISSING and cell not in missing.MARKERS]
    sure = 2 * sum(map(counts.__getitem__, [*fit, *filter(_is_written_out, ranges)]))
    if (
        sure <= sum(map(counts.__getitem__, said))
        or not fit
        or len(fit) + len(ranges) == 1 < len(said)
    ):
        column = _text_column(name, cells, codes, _missing_markers(name, counts, options), reading)
        if 2 * sum(map(counts.__getitem__, ranges)) <= sum(map(counts.__getitem__, said)):
            return column
        # Periods such as 1850s are names, and --step can still place them.
        periods = [_ends(ranges[c], False) if c in ranges else (np.nan, np.nan) for c in cells]
        return replace(column, spans=np.array(periods))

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
    label_of, has_codes = _labels(values)
    labels = [label_of.get(cell, "") for cell in cells]
    spans = np.array(
        [_ends(values[cell], dated) if cell in values else (np.nan,) * 2 for cell in cells]
    )
    exact = np.where([cell in ranges for cell in cells], np.nan, spans[:, 0])
    kind: Literal["date", "number"] = "date" if dated else "number"
    return Column(name, kind, labels, codes, exact, spans, cells, reading, has_codes)


def _is_written_out(span: str) -> bool:
    """Whether a range has both its ends in full, unlike a label such as 1850s or 1871-72."""
    return ".." in span or span.count(" ") > 2


def _ends(value: Value, dated: bool) -> tuple[float, float]:
    if not dated:
        return float(value.first[0]), float(value.last[0])
    first = _in_years(value.first)
    return first, max(first, _in_years((*value.last[:3], 0, 0, 0)))


def _is_of(value: Value, dated: bool) -> bool:
    return value.is_year if dated else value.kind == "number"
