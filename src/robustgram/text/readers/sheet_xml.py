"""Look in a spreadsheet's XML for two things that calamine misses.

They are the merged cells of an OpenDocument file, and the dates before 1900 of an Excel file.
"""

import re
from collections import defaultdict
from datetime import datetime, timedelta
from typing import TypeAlias
from xml.parsers import expat

from ..entries import Entry

Cell: TypeAlias = tuple[int, int]  # a row and a column, each from 0
CellRange: TypeAlias = tuple[Cell, Cell]  # the top left and the bottom right

# <c r="B7" s="1"><v>-36522</v>, as its column's letters, its row and its value
_NEGATIVE_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*>(?:<f[^/]*/f?>)?<v>(-\d+\.?\d*)</v>')
_COUNTS_FROM_1904 = re.compile(rb'date1904="(1|true)')  # a workbook's setting
_EARLIEST_DAY = -693_000  # which is near the year 1, the first that `datetime` has


def merged_ranges_in_ods(content: Entry) -> dict[str, list[CellRange]]:
    """The cells that span several rows, by sheet, from an OpenDocument file's content.xml."""
    finder = _MergedCellFinder()
    parser = expat.ParserCreate()
    parser.StartElementHandler = finder.start_element
    with content.open() as file:
        parser.ParseFile(file)
    return finder.ranges_by_sheet


class _MergedCellFinder:
    """Keeps count of rows and columns, since one element may stand for many that are alike."""

    def __init__(self) -> None:
        self.ranges_by_sheet: dict[str, list[CellRange]] = defaultdict(list)
        self._sheet = ""
        self._row = 0
        self._next_row = 0
        self._column = 0

    def start_element(self, tag: str, attributes: dict[str, str]) -> None:
        """Move on to a sheet, row or cell, and note a cell that spans rows."""
        if tag == "table:table":
            self._sheet = attributes.get("table:name", "")
            self._next_row = 0
        elif tag == "table:table-row":
            self._row = self._next_row
            self._column = 0
            self._next_row += int(attributes.get("table:number-rows-repeated", 1))
        elif tag.endswith("table-cell"):
            n_rows = int(attributes.get("table:number-rows-spanned", 1))
            if n_rows > 1:
                top = (self._row, self._column)
                bottom = (self._row + n_rows - 1, self._column)
                self.ranges_by_sheet[self._sheet].append((top, bottom))
            self._column += int(attributes.get("table:number-columns-repeated", 1))


def early_dates_in_xlsx(members: list[Entry]) -> dict[Cell, set[datetime]]:
    """What each negative cell of an Excel file is as a date. Calamine takes it for a time of day.

    `members` are the files in the zip. Sheets are not told apart, so a cell may get several dates.
    """
    members_by_name = {str(member.relative_path): member for member in members}
    day_zero = _day_zero(members_by_name.get("xl/workbook.xml"))
    dates = defaultdict(set)
    for name, member in members_by_name.items():
        if not name.startswith("xl/worksheets/"):
            continue
        for letters, row_number, days in _NEGATIVE_CELL.findall(member.whole().getvalue()):
            cell = (int(row_number) - 1, _column_number(letters) - 1)
            dates[cell].add(day_zero + timedelta(max(float(days), _EARLIEST_DAY)))
    return dates


def _day_zero(workbook: Entry | None) -> datetime:
    """The date from which a workbook counts its days."""
    if workbook and _COUNTS_FROM_1904.search(workbook.whole().getvalue()):
        return datetime(1904, 1, 1)
    return datetime(1899, 12, 30)


def _column_number(letters: bytes) -> int:
    """1 for A, 26 for Z, and 27 for AA."""
    number = 0
    for letter in letters:
        number = 26 * number + (letter - ord("A") + 1)
    return number
