"""Read spreadsheets and Parquet."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from datetime import datetime, time, timedelta
from functools import cache, partial, reduce
from typing import Any, TypeAlias
from xml.parsers import expat

from ...runtime.errors import RobustgramError, extra, some
from ..archives import zip_members
from ..entries import Entry
from ..tables import TEXT_COLUMNS, Row, Table, gridded, names, plain
from .job import Job

_NEGATIVE = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*>(?:<f[^/]*/f?>)?<v>(-\d+\.?\d*)</v>')
_Range: TypeAlias = tuple[tuple[int, int], tuple[int, int]]  # two corners' rows and columns


def _merged_in_ods(content: Entry) -> dict[str, list[_Range]]:
    """Each sheet's merged cells, which calamine gives only for Excel's files."""
    merged: dict[str, list[_Range]] = defaultdict(list)
    sheet, row, next_row, column = "", 0, 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal sheet, row, next_row, column
        if tag == "table:table":
            sheet, next_row = attributes.get("table:name", ""), 0
        elif tag == "table:table-row":
            row, column = next_row, 0
            next_row += int(attributes.get("table:number-rows-repeated", 1))
        elif tag.endswith("table-cell"):
            if (rows := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                merged[sheet].append(((row, column), (row + rows - 1, column)))
            column += int(attributes.get("table:number-columns-repeated", 1))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with content.open() as file:
        parser.ParseFile(file)
    return merged


def _before_1900(members: list[Entry]) -> dict[tuple[int, int], set[datetime]]:
    """What each negative cell of an Excel file is as a date, which calamine takes for a time."""
    found, parts = defaultdict(set), {str(member.place): member for member in members}
    book = parts["xl/workbook.xml"].whole().getvalue() if "xl/workbook.xml" in parts else b""
    start = (
        datetime(1904, 1, 1) if re.search(rb'date1904="(1|true)', book) else datetime(1899, 12, 30)
    )
    for part in (own for name, own in parts.items() if name.startswith("xl/worksheets/")):
        for letters, row, days in _NEGATIVE.findall(part.whole().getvalue()):
            column = reduce(lambda before, letter: 26 * before + letter - 64, letters, 0)
            found[int(row) - 1, column - 1].add(start + timedelta(max(float(days), -693_000)))
    return found


def _filled(
    sheet: Any, merged: list[_Range], early: Callable[[], Mapping[Any, set[datetime]]]
) -> Iterator[Row]:
    """A sheet's rows, in which every row of a merged cell has its value."""
    starts, carried = defaultdict(list), dict[int, tuple[int, Any]]()
    for (top, left), (bottom, _) in merged:
        starts[top].append((left - sheet.start[1], bottom))
    for row, cells in enumerate(sheet.iter_rows()):
        for at in (at for at, cell in enumerate(cells) if type(cell) is time):
            if dates := early().get((row, at + sheet.start[1])):
                cells[at] = str(min(dates)).removesuffix(" 00:00:00") if len(dates) == 1 else "?"
        for at, bottom in starts.get(row, ()):
            carried |= {at: (bottom, cells[at])} if 0 <= at < len(cells) else {}
        for at, (bottom, value) in carried.items():
            cells[at] = value if row <= bottom else cells[at]
        yield row + 1, cells


def read_sheet(job: Job) -> Table:
    calamine, name = extra("python_calamine", "tables", "Spreadsheets"), job.entry.name
    content, wanted = job.entry.whole(), job.options.sheet
    try:
        with ExitStack() as stack:
            members = zip_members(job.entry, stack) if zipfile.is_zipfile(content) else []
            ods = next((_merged_in_ods(m) for m in members if str(m.place) == "content.xml"), {})
        content.seek(0)
        book = calamine.CalamineWorkbook.from_filelike(content)
        is_ods = any(str(member.place) == "content.xml" for member in members)
        load = partial(book.get_sheet_by_name, load_merged_cells=not is_ods)
        sheets = [sheet for sheet in map(load, book.sheet_names) if sheet.start]
    except (calamine.CalamineError, expat.ExpatError, ValueError) as error:
        raise RobustgramError(
            f"{name} is no readable spreadsheet ({error}). Save it again, or as CSV."
        ) from None
    if wanted and not (sheets := [s for s in sheets if plain(s.name) == plain(wanted)]):
        raise RobustgramError(
            f"{name} has no sheet {wanted!r} with cells. Give --sheet one of "
            f"{some(book.sheet_names, 30)}."
        )

    @cache
    def early() -> Mapping[Any, set[datetime]]:
        with ExitStack() as stack:
            return _before_1900(zip_members(job.entry, stack) if members else [])

    def table(sheet: Any, header: str, hint: str) -> Table:
        rows = _filled(sheet, sheet.merged_cell_ranges or ods.get(sheet.name, []), early)
        return gridded(name, rows, hint, header)

    if not sheets:
        return gridded(name, iter(()), "", "auto")
    hint = "" if job.hint.isdecimal() else job.hint
    sought = {plain(hint)} if hint else TEXT_COLUMNS
    fitting = (s for s in sheets if sought & {*names(table(s, "auto", hint).columns)})
    chosen = next(fitting, sheets[0])
    job.account.note("sheet", chosen.name)
    if others := [sheet.name for sheet in sheets if sheet is not chosen]:
        job.warn(f"read the sheet {chosen.name!r}, and not {some(others)}. --sheet picks one.")
    return table(chosen, job.options.header, job.hint)


def read_parquet(job: Job) -> Table:
    arrow, parquet = (
        extra(name, "tables", "Parquet files") for name in ("pyarrow", "pyarrow.parquet")
    )
    entry = job.entry

    def damaged(error: Exception) -> RobustgramError:
        return RobustgramError(f"{entry.name} is no readable Parquet ({error}). Write it again.")

    try:
        file = parquet.ParquetFile(
            entry.path if entry.path and not entry.packed else entry.whole(),
            coerce_int96_timestamp_unit="us",
        )
    except (arrow.ArrowException, OSError) as error:
        raise damaged(error) from None
    columns = file.schema_arrow.names

    def cells(places: list[int]) -> Iterator[Sequence[Any]]:
        try:
            for batch in file.iter_batches(4096, columns=list({columns[at] for at in places})):
                yield from zip(*(batch[columns[at]].to_pylist() for at in places), strict=True)
        except (arrow.ArrowException, OSError) as error:
            raise damaged(error) from None

    return Table(entry.name, columns, lambda places: enumerate(cells(places), 1))
