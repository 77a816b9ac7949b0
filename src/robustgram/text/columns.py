"""A table's column, read once as numbers, dates or text, for --where, --by and --order-by.

A cell's `Value` is the interval from its `first` moment to its `last`, each a tuple that starts
with the year. A number stands in the place of the year. A *convention* is a way to read a cell that
has two meanings, such as the day first or the month first. The column's `Reading` settles it.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from itertools import compress
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..options import Options
from ..runtime.arrays import Doubles, Ids
from ..runtime.errors import counted, list_some, warn
from . import missing
from .cells import Cells
from .column_reading import UNKNOWN_DATE, Reading, padding_zeros, warn_of_century
from .conditions import Condition
from .intervals import Moment, Value, iso_day, year_with_same_calendar
from .tables import plain

_LARGEST_EXACT_FLOAT = 2**53  # Beyond this, two whole numbers may be the same float.
# What people and programs write for no value. Such cells do not show that a column is text.
_NO_VALUE = {"na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "?", "."}
_NO_VALUE |= {"unknown", "undated", "n.d.", "nd", "s.d.", "o.j."}


def _stand_in_year(year: int) -> tuple[datetime, timedelta]:
    """The start and length of a year that `datetime` can hold, with the calendar of `year`."""
    start = datetime(year_with_same_calendar(year), 1, 1)
    return start, start.replace(year=start.year + 1) - start


def _in_years(moment: Moment) -> float:
    """A moment as a year with a fraction, so that 2 July 1801 is about 1801.5."""
    year, month, day, hour, minute, second = moment
    year_start, year_length = _stand_in_year(int(year))
    minute_start = datetime(year_start.year, month, day, hour, minute)
    elapsed = minute_start - year_start + timedelta(seconds=float(second))
    return int(year) + elapsed / year_length


@dataclass(frozen=True)
class Column:
    """A column's values, held once for each distinct cell. Dates are in years with a fraction."""

    name: str
    kind: Literal["number", "date", "text"]
    names: list[str]  # for each distinct cell, one spelling of its value, or "" if it has none
    codes: Ids  # (n_rows,): the index of each row's distinct cell
    exact: Doubles  # (n_distinct,): each cell's value, or NaN for text and for a range
    spans: Doubles  # (n_distinct, 2): the least and the most that each cell may be, or NaN
    _cells: Sequence[str] = field(repr=False)  # the distinct cells, as they were written
    _reading: Reading = field(repr=False)
    has_codes: bool = False  # Some of the numbers differ only as labels, as 1.1 and 1.10 do.

    @property
    def labels(self) -> list[str]:
        """Each row's value as it is spelt in `names`."""
        return [self.names[code] for code in self.codes.tolist()]

    @cached_property
    def values(self) -> Doubles:
        """Each row's exact value (n_rows,)."""
        return self.exact[self.codes]

    def as_numbers(self) -> "Column":
        """The column with any dates in code, such as 18540311, as the numbers that they are."""
        is_coded = [self._reading.decoded(cell) not in (cell, UNKNOWN_DATE) for cell in self._cells]
        if self.kind != "date" or not any(is_coded):
            return self
        exact = np.full(len(self._cells), np.nan)
        exact[is_coded] = [float(cell) for cell in compress(self._cells, is_coded)]
        return replace(self, kind="number", exact=exact, spans=np.stack([exact, exact], axis=1))

    def day(self, value: float) -> tuple[int, int, int]:
        """The year, month and day of a date that is given in years with a fraction."""
        years = value + 1e-9  # Rounding must not reach the day before.
        year = math.floor(years)
        year_start, year_length = _stand_in_year(year)
        moment = year_start + (years - year) * year_length
        return year, moment.month, moment.day

    def matching(self, wanted: str) -> NDArray[np.bool_]:
        """Whether each row (n_rows,) meets a VALUE or LOW..HIGH, as --where would have it."""
        condition = Condition(wanted, self._reading)
        cell_matches = np.array([bool(condition.met(cell)) for cell in self._cells], bool)
        return cell_matches[self.codes]

    def show(self, value: float) -> int | float | str:
        """A value as a user would write it: a number, or an ISO date."""
        if self.kind == "date":
            return iso_day(*self.day(value))
        if value == int(value):
            return int(value)
        return float(f"{value:.12g}")


class _Census:
    """What kinds of cell a column has, and in how many rows, before any convention is settled."""

    def __init__(self, name: str, rows: Cells, options: Options) -> None:
        # Rows whose file has no such column have the code −1. The modulo turns that into the index
        # of the empty cell that is added at the end.
        self.cells = [*map(str.strip, rows.distinct), ""]
        self.codes = rows.codes % np.int32(len(self.cells))
        row_counts = _rows_per_cell(self.cells, self.codes)
        self.row_counts = row_counts
        self.reading = Reading(name, options, survey=lambda: row_counts)
        # Each cell, with a date such as 18540311 written out as 1854-03-11.
        self.decoded = {cell: self.reading.decoded(cell) for cell in row_counts}

        rough_values: dict[str, Value] = {}  # under either convention
        for cell, text in self.decoded.items():
            value = self.reading.first_meaning(text)
            if value:
                rough_values[cell] = value
        self.has_dates = self._are_dates(rough_values)

        self.single_values: list[str] = []  # the cells that are one date, or else one number
        self.ranges: dict[str, Value] = {}  # the cells that are periods, such as 1850s
        for cell, value in rough_values.items():
            if value.kind == "span":
                if ":" not in cell:  # A time of day is no period.
                    self.ranges[cell] = value
            elif self.has_dates:
                if value.is_year:  # a date, or a number that can be a year
                    self.single_values.append(cell)
            elif value.kind == "number":
                self.single_values.append(cell)
        self._filled_cells = [
            cell
            for cell in row_counts
            if plain(cell) not in _NO_VALUE and cell not in missing.MARKERS
        ]

    def count_rows(self, cells: Iterable[str]) -> int:
        """How many rows have one of these cells."""
        return sum(map(self.row_counts.__getitem__, cells))

    def are_most_rows(self, cells: Iterable[str]) -> bool:
        """Whether these cells are in more than half of the rows that are filled in."""
        return 2 * self.count_rows(cells) > self.count_rows(self._filled_cells)

    def _are_dates(self, values: dict[str, Value]) -> bool:
        """Whether the column holds dates, given the value of each distinct cell that has one.

        Some rows must have dates, and there must be no more distinct numbers that cannot be years
        than there are such rows.
        """
        n_dates = self.count_rows(cell for cell, value in values.items() if value.kind == "date")
        numbers = [value for value in values.values() if value.kind == "number"]
        n_other_numbers = sum(1 for number in numbers if not number.is_year)
        return n_dates > 0 and n_other_numbers <= n_dates

    @property
    def is_text(self) -> bool:
        """Whether the column is read as labels, since too little of it is numbers or dates."""
        if not self.single_values:
            return True
        has_one_value = len(self.single_values) + len(self.ranges) == 1
        if has_one_value and len(self._filled_cells) > 1:
            return True
        full_ranges = filter(_is_written_in_full, self.ranges)
        return not self.are_most_rows([*self.single_values, *full_ranges])


def _rows_per_cell(cells: list[str], codes: Ids) -> Counter[str]:
    """How many rows have each cell that is not empty. `codes` (n_rows,) index into `cells`."""
    row_counts: Counter[str] = Counter()
    for cell, n_rows in zip(cells, np.bincount(codes).tolist(), strict=False):
        row_counts[cell] += n_rows
    del row_counts[""]
    return row_counts


def _is_written_in_full(range_cell: str) -> bool:
    """Whether a range has both its ends in full, unlike a label such as 1850s or 1871-72."""
    return ".." in range_cell or range_cell.count(" ") > 2


def read_column(name: str, rows: Cells, options: Options) -> Column:
    """Read cells as numbers or as dates if most are, with a warning of the rest, or as text."""
    census = _Census(name, rows, options)
    if census.is_text:
        return _text_column(name, census, options)
    return _column_of_values(name, census)


def _text_column(name: str, census: _Census, options: Options) -> Column:
    """A column of labels. Cells that differ only in case share the spelling that sorts first."""
    cells = census.cells
    markers = _missing_markers(name, census, options)
    spellings: dict[str, str] = {}
    for cell in sorted(set(cells) - markers):
        spellings.setdefault(plain(cell), cell)
    labels = ["" if cell in markers else spellings[plain(cell)] for cell in cells]

    spans = np.full((len(cells), 2), np.nan)
    exact = spans[:, 0]
    if census.are_most_rows(census.ranges):
        # Periods such as 1850s are labels, but --step can still place them.
        spans = _spans(cells, census.ranges, as_dates=False)
    return Column(name, "text", labels, census.codes, exact, spans, cells, census.reading)


def _missing_markers(name: str, census: _Census, options: Options) -> set[str]:
    """The cells of a column of text that stand for no value, except any that --where asks for."""
    markers = {cell for cell in census.row_counts if cell in missing.MARKERS}
    for condition in options.where:
        column, _, wanted = condition.partition("=")
        if plain(column) == plain(name):
            markers = {cell for cell in markers if plain(cell) != plain(wanted)}
    if "NA" in markers and missing.are_countries(census.row_counts.keys() - markers):
        markers.remove("NA")
        warn(
            f"The column {name!r} seems to hold countries, so 'NA' counts as Namibia. If 'NA' "
            "stands for a missing value in your table, empty those cells."
        )
    if markers:
        cells = counted(census.count_rows(markers), "cell")
        warn(
            f"The column {name!r} has {list_some(sorted(markers))} in {cells}, which is taken for "
            "a missing value, so those cells count as empty. If such a value is the name of a real "
            "group, name each group that you want with --where, including that one."
        )
    return markers


def _column_of_values(name: str, census: _Census) -> Column:
    """A column of numbers or of dates, in which any other cell counts as empty."""
    values = _settled_values(census)
    other_cells = [cell for cell in census.row_counts if cell not in values]
    if other_cells:
        warn(
            f"The column {name!r} holds {'dates' if census.has_dates else 'numbers'}, apart from "
            f"{counted(census.count_rows(other_cells), 'cell')} such as {other_cells[0][:40]!r}. "
            "Such cells count as empty, so their documents have no value in this column. To give "
            "them one, write dates as in 1860-12-31, and numbers as in 1200.5."
        )
    short_year_cells = [cell for cell, value in values.items() if value.century_guessed]
    if short_year_cells:
        warn_of_century(name, short_year_cells[0])

    cells = census.cells
    label_of, has_codes = _value_labels(values)
    spans = _spans(cells, values, census.has_dates)
    is_range = [cell in census.ranges for cell in cells]
    return Column(
        name,
        kind="date" if census.has_dates else "number",
        names=[label_of.get(cell, "") for cell in cells],
        codes=census.codes,
        exact=np.where(is_range, np.nan, spans[:, 0]),
        spans=spans,
        _cells=cells,
        _reading=census.reading,
        has_codes=has_codes,
    )


def _settled_values(census: _Census) -> dict[str, Value]:
    """The value of each cell that has one, under the column's conventions."""
    texts = [census.decoded[cell] for cell in census.single_values]
    values = census.reading.decide(texts, judge=list)  # The result is the values themselves.
    pairs = zip(census.single_values, values, strict=True)
    return {cell: value for cell, value in pairs if value} | census.ranges


def _value_labels(values: dict[str, Value]) -> tuple[dict[str, str], bool]:
    """Each cell's label, and whether floats would fail to tell some of the labels apart.

    Floats fail for 1.1 and 1.10, and for very long IDs. Cells that have the same value and the same
    number of `padding_zeros`, as 1790 and 1790.0 do, share the shortest of their spellings.
    """
    identities = {cell: (value, padding_zeros(cell, value)) for cell, value in values.items()}
    shortest_spelling: dict[tuple[Value, int], str] = {}
    for cell in sorted(values, key=lambda cell: (len(cell), cell)):
        shortest_spelling.setdefault(identities[cell], cell)
    label_of = {cell: shortest_spelling[identity] for cell, identity in identities.items()}

    numbers = [value.first[0] for value, _ in shortest_spelling if value.kind == "number"]
    some_would_merge = len(set(map(float, numbers))) < len(numbers)
    some_are_inexact = any(abs(number) > _LARGEST_EXACT_FLOAT for number in numbers)
    return label_of, some_would_merge or some_are_inexact


def _spans(cells: list[str], values: dict[str, Value], as_dates: bool) -> Doubles:
    """The least and the most (n_cells, 2) that each cell may be, or NaN if it has no value.

    A date's span runs from its first moment to the start of its last day. Without `as_dates`,
    a period's span runs from its first year to its last.
    """
    spans = []
    for cell in cells:
        if cell not in values:
            spans.append((np.nan, np.nan))
            continue
        value = values[cell]
        if as_dates:
            start = _in_years(value.first)
            last_midnight = (*value.last[:3], 0, 0, 0)
            spans.append((start, max(start, _in_years(last_midnight))))
        else:
            spans.append((float(value.first[0]), float(value.last[0])))
    return np.array(spans)
