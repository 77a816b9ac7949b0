"""Read one sheet of an Excel or OpenDocument spreadsheet as a table, with calamine."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime, time
from functools import cached_property
from io import BytesIO
from typing import Any, TypeAlias
from xml.parsers import expat

from ...runtime.errors import RobustgramError, import_extra, list_some
from ..archives import zip_members
from ..entries import Entry
from ..headers import has_text_column, table_from_rows
from ..tables import Row, Table, plain
from .job import ReadJob
from .sheet_xml import Cell, CellRange, early_dates_in_xlsx, merged_ranges_in_ods

_Sheet: TypeAlias = Any  # a CalamineSheet. Its `start` is its first filled row and column, or None.


def read_sheet(job: ReadJob) -> Table:
    """The sheet that --sheet names, or else the first with a text column, or else the first."""
    workbook = _open_workbook(job)
    sheets = _candidate_sheets(job, workbook)
    if not sheets:
        # This call raises an error which says that the file is empty.
        return table_from_rows(job.entry.name, iter(()), hint="", header="auto")
    chosen = _choose_sheet(job, workbook, sheets)
    job.log.note("sheet", chosen.name)
    other_names = [sheet.name for sheet in sheets if sheet is not chosen]
    if other_names:
        job.warn(
            f"only the sheet {chosen.name!r} was read, and not {list_some(other_names)}. To read "
            "another sheet, give its name with --sheet."
        )
    return table_from_rows(job.entry.name, workbook.rows(chosen), job.hint, job.options.header)


class _Workbook:
    """A spreadsheet's sheets, with what calamine misses put right."""

    def __init__(self, entry: Entry, content: BytesIO, calamine: Any) -> None:
        self._entry = entry
        self._is_zip = zipfile.is_zipfile(content)  # as all but Excel's old .xls files are
        self._ods_merged_ranges = self._read_ods_merged_ranges()
        content.seek(0)
        book = calamine.CalamineWorkbook.from_filelike(content)
        self.sheet_names: list[str] = book.sheet_names
        self.filled_sheets: list[_Sheet] = []
        is_excel = self._ods_merged_ranges is None
        for name in self.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=is_excel)
            if sheet.start:
                self.filled_sheets.append(sheet)

    def _read_ods_merged_ranges(self) -> dict[str, list[CellRange]] | None:
        """The merged cells by sheet, or None for an Excel file, for which calamine gives them."""
        if not self._is_zip:
            return None
        with ExitStack() as stack:
            for member in zip_members(self._entry, stack):
                if str(member.relative_path) == "content.xml":
                    return merged_ranges_in_ods(member)
        return None

    @cached_property
    def _early_dates(self) -> dict[Cell, set[datetime]]:
        """The dates before 1900, which are sought only once a cell seems to hold a time."""
        if not self._is_zip:
            return {}
        with ExitStack() as stack:
            return early_dates_in_xlsx(zip_members(self._entry, stack))

    def _merged_ranges(self, sheet: _Sheet) -> list[CellRange]:
        if self._ods_merged_ranges is not None:  # calamine raises an error if asked for these
            return self._ods_merged_ranges.get(sheet.name, [])
        ranges: list[CellRange] = sheet.merged_cell_ranges
        return ranges

    def _stored_rows(self, sheet: _Sheet) -> Iterator[list[Any]]:
        """A sheet's rows as calamine gives them. A duration may be too long for Python to hold."""
        row_number = 1
        try:
            with _panic_as_value_error():
                for cells in sheet.iter_rows():
                    yield cells
                    row_number += 1
        except (OverflowError, ValueError) as error:
            raise RobustgramError(
                f"{self._entry.name}, sheet {sheet.name!r}, row {row_number:,}: a cell cannot be "
                f"read ({error}). Correct its value, or format it as text."
            ) from None

    def rows(self, sheet: _Sheet) -> Iterator[Row]:
        """A sheet's rows with their numbers. Every row of a merged cell has that cell's value."""
        _, first_column = sheet.start  # a row's list of cells begins with this column
        merges_by_top_row = defaultdict(list)  # each merge as its cell's index and its bottom row
        for (top_row, column), (bottom_row, _) in self._merged_ranges(sheet):
            merges_by_top_row[top_row].append((column - first_column, bottom_row))

        latest_merges: dict[int, tuple[int, Any]] = {}  # a bottom row and a value, by cell index
        for row, cells in enumerate(self._stored_rows(sheet)):
            for index, cell in enumerate(cells):
                if type(cell) is time:  # calamine gives a date before 1900 as a time of day
                    dates = self._early_dates.get((row, first_column + index))
                    if dates:
                        cells[index] = _date_text(dates)
            # Only the top row of a merged cell has the value. Note it, and copy it downwards.
            for index, bottom_row in merges_by_top_row.get(row, ()):
                if 0 <= index < len(cells):
                    latest_merges[index] = (bottom_row, cells[index])
            for index, (bottom_row, value) in latest_merges.items():
                if row <= bottom_row:
                    cells[index] = value
            yield row + 1, cells


def _date_text(dates: set[datetime]) -> str:
    """A cell's date as text, or "?" if the same cell has different dates on several sheets."""
    if len(dates) > 1:
        return "?"
    (date,) = dates
    return str(date).removesuffix(" 00:00:00")


def _open_workbook(job: ReadJob) -> _Workbook:
    calamine = import_extra("python_calamine", "tables", "Spreadsheets")
    content = job.entry.whole()
    try:
        with _panic_as_value_error():
            return _Workbook(job.entry, content, calamine)
    except (calamine.CalamineError, expat.ExpatError, ValueError, OSError) as error:
        raise RobustgramError(
            f"{job.entry.name} cannot be read as a spreadsheet ({error}). Save it again, or save "
            "it as CSV."
        ) from None


@contextmanager
def _panic_as_value_error() -> Iterator[None]:
    """Make an ordinary error of the panic that some damaged files cause in calamine's Rust code."""
    try:
        yield
    except BaseException as error:
        if type(error).__name__ == "PanicException":  # a class that cannot be imported
            raise ValueError(str(error)) from None
        raise


def _candidate_sheets(job: ReadJob, workbook: _Workbook) -> list[_Sheet]:
    """The sheets that have cells, narrowed to the one that --sheet names if that is given."""
    requested = job.options.sheet
    if not requested:
        return workbook.filled_sheets
    sheets = [sheet for sheet in workbook.filled_sheets if plain(sheet.name) == plain(requested)]
    if not sheets:
        raise RobustgramError(
            f"{job.entry.name} has no sheet {requested!r} with cells. Give --sheet one of "
            f"{list_some(workbook.sheet_names, most=30)}."
        )
    return sheets


def _choose_sheet(job: ReadJob, workbook: _Workbook, sheets: list[_Sheet]) -> _Sheet:
    """The first sheet whose header names the text column, or else the first sheet."""
    hint = "" if job.hint.isdecimal() else job.hint
    for sheet in sheets:
        table = table_from_rows(job.entry.name, workbook.rows(sheet), hint, header="auto")
        if has_text_column(table.columns, hint):
            return sheet
    return sheets[0]
