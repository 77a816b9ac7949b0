"""Find the column that dates a corpus's documents, without being told which it is.

A column's `Cells` are its distinct values, and for each document the code of its value. A document
that has no cell in the column has the code −1.
"""

import re
import warnings
from dataclasses import replace
from datetime import date
from itertools import islice

import numpy as np

from ..options import Options
from ..runtime.arrays import Doubles
from ..runtime.errors import RobustgramError, RobustgramWarning
from ..text.cells import Cells
from ..text.column_reading import Reading
from ..text.columns import read_column
from ..text.tables import is_date_column, plain
from ..text.values import without_time
from .origins import Origins

_CELLS_LOOKED_AT = 200  # distinct cells of a column, to tell whether it holds dates
# The share of those that must be dates, in a column with a usual name for dates and in any other.
_LEAST_SHARE_IF_NAMED = 0.5
_LEAST_SHARE_OTHERWISE = 0.9
_FIRST_FOUR_DIGIT_YEAR = 1000
_EARLIEST_YEAR = -10_000
# A column such as "year of birth" dates a person, and not a document.
_ABOUT_A_PERSON = re.compile("birth|born|death|died")


def _holds_dates(name: str, cells: Cells, options: Options) -> bool:
    """Whether most of a column's first cells are dates, or years that have already begun.

    A year needs four digits, unless the column's name ends in "year".
    """
    first_cells = [cell for cell in islice(cells.distinct, _CELLS_LOOKED_AT) if cell.strip()]
    # The century is stated, so that the user is not asked about years of two digits here.
    reading = Reading(name, replace(options, century=2000), survey=lambda: first_cells)
    earliest_year = _EARLIEST_YEAR if plain(name).endswith("year") else _FIRST_FOUR_DIGIT_YEAR
    n_dates = 0
    for cell in first_cells:
        value = reading.first_meaning(reading.decoded(cell))
        if not (value and value.is_year):
            continue
        first_year = value.first[0]
        last_year = value.last[0]
        if last_year >= earliest_year and (value.kind == "date" or first_year <= date.today().year):
            n_dates += 1
    least_share = _LEAST_SHARE_IF_NAMED if is_date_column(name) else _LEAST_SHARE_OTHERWISE
    return n_dates > 0 and n_dates >= least_share * len(first_cells)


def _cells_without_times(name: str, cells: Cells, options: Options) -> Cells:
    """A column with codes such as 18540311 written out as dates, and times of day taken off."""
    reading = Reading(name, options, survey=lambda: cells.distinct)
    distinct_days = Cells.of(without_time(reading.decoded(cell)) for cell in cells.distinct)
    # The code −1 of a missing cell indexes the last entry, so a −1 is put there for it.
    new_code_of = np.append(distinct_days.codes, np.int32(-1))
    return Cells(distinct_days.distinct, new_code_of[cells.codes])


def _read_days(name: str, cells: Cells, options: Options) -> Doubles:
    """Each document's day (n_documents,) in years with a fraction, or NaN if it is unknown.

    A year or a range stands for its first day.
    """
    day_cells = _cells_without_times(name, cells, options)
    try:
        column = read_column(name, day_cells, options)
    except RobustgramError:
        # The cells can be read in two ways, as 01/02/1800 can. Either way gives an order, so one is
        # picked here. The user has to choose only when an analysis uses this column.
        any_reading = replace(options, dates="day-first", decimal="point", century=1900)
        column = read_column(name, day_cells, any_reading)
    days: Doubles = column.spans[column.codes, 0]  # the earliest that each cell may stand for

    # A year of 0 or less, such as −99, stands for "unknown" if all other years are from 1000 on.
    early_values = np.unique(days[days < _FIRST_FOUR_DIGIT_YEAR])
    if len(early_values) == 1 and (days >= _FIRST_FOUR_DIGIT_YEAR).any():
        days[days <= 0] = np.nan
    return days


def _merit(days: Doubles) -> tuple[bool, int, int]:
    """How well `days` (n_documents,) can order a corpus, as a sort key in which larger is better.

    The key is whether the days differ at all, then how many are known, then how many are distinct.
    """
    known_days = days[np.isfinite(days)]
    n_distinct = len(np.unique(known_days))
    return n_distinct > 1, len(known_days), n_distinct


def _best_days(origins: Origins, names: list[str], options: Options, best: Doubles) -> Doubles:
    """The days (n_documents,) of the best of these columns, or `best` if none is better."""
    for name in names:
        cells = origins.column(name, flag="", corpus="")  # these are only for a missing column
        with warnings.catch_warnings():
            # An analysis that uses this column will give any warning that is due.
            warnings.simplefilter("ignore", RobustgramWarning)
            if _holds_dates(name, cells, options):
                best = max(best, _read_days(name, cells, options), key=_merit)
    return best


def days_of_documents(origins: Origins, options: Options) -> Doubles | None:
    """Each document's day (n_documents,) in years with a fraction, or None if no column has any.

    An undated document has infinity. The columns with a usual name for dates are tried first, and
    the others only if those do not tell any documents apart.
    """
    usual_names = []
    other_names = []
    for name in sorted(origins.columns):
        if is_date_column(name):
            usual_names.append(name)
        elif not _ABOUT_A_PERSON.search(plain(name)):
            other_names.append(name)

    days = np.full(len(origins.rows), np.nan)
    days = _best_days(origins, usual_names, options, best=days)
    days_differ, _, _ = _merit(days)
    if not days_differ:
        days = _best_days(origins, other_names, options, best=days)
    if not np.isfinite(days).any():
        return None
    return np.nan_to_num(days, nan=np.inf)
