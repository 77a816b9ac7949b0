"""Read named columns of a table as text: CSV, TSV, spreadsheets, JSON Lines or Parquet."""

import csv
import io
import json
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, TypeAlias

from ..runtime.errors import RobustgramError, extra, some, warn
from .entries import Entry, check_expansion
from .files import Decoding, lines_of

Row: TypeAlias = tuple[int, Sequence[Any]]  # with its line or row number
_TOP = 30  # rows among which the header is sought
_SHEETS = ".xlsx", ".xlsm", ".xls", ".ods"
_JSON = ".jsonl", ".ndjson", ".json"
SUFFIXES = ".csv", ".tsv", ".parquet", *_SHEETS, *_JSON


def plain(name: str) -> str:
    """The form in which names are matched, whatever their case, accents' form and spaces."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def _text(cell: Any) -> str:
    if isinstance(cell, float):  # a spreadsheet holds 7 as 7.0
        return "" if cell != cell else str(int(cell) if cell.is_integer() else cell)
    return "" if cell is None else str(cell)


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    _rows: Callable[[list[int]], Iterable[Row]]  # the cells at these places

    def place(self, column: str, flag: str) -> int:
        places = [at for at, name in enumerate(self.columns) if name == column]
        places = places or [
            at for at, name in enumerate(self.columns) if plain(name) == plain(column)
        ]
        if len(places) != 1:
            fault = "several columns" if places else "no column"
            raise RobustgramError(
                f"{self.name} has {fault} named {column!r}. "
                f"Give {flag} one of {some(self.columns, 30)}."
            )
        return places[0]

    def rows(self, places: list[int]) -> Iterator[tuple[int, list[str]]]:
        """Each row's number, and its cells at these places as text. A table is read only once."""
        for number, cells in self._rows(places):
            for place, cell in zip(places, cells, strict=True):
                if isinstance(cell, list | dict | bytes):
                    raise RobustgramError(
                        f"{self.name}, row {number:,}: {self.columns[place]!r} holds "
                        f"{repr(cell)[:40]}, not text. Choose another column, or flatten it."
                    )
            yield number, [cell if type(cell) is str else _text(cell) for cell in cells]


def _width(cells: Sequence[Any]) -> int:
    return sum(1 for cell in cells if _text(cell).strip())


def _header(top: Sequence[Row], hint: str) -> int | None:
    """The first row that names the hinted column, or else that is about as full as the rows are."""
    widths = [_width(cells) for _, cells in top]
    full = max(Counter(filter(None, widths)).most_common(1), default=(0, 0))[0]
    named = [at for at, (_, cells) in enumerate(top) if hint and plain(hint) in _names(cells)]
    wide = [at for at, width in enumerate(widths) if width >= max(min(full, 2), full - 1, 1)]
    return next(iter([at for at in named if at in wide] or named or wide), None)


def _names(cells: Sequence[Any]) -> list[str]:
    return [plain(_text(cell)) for cell in cells]


def _gridded(name: str, rows: Iterator[Row], hint: str) -> Table:
    top = list(islice(rows, _TOP))
    if (at := _header(top, hint)) is None:
        raise RobustgramError(f"{name} is empty. Give a table with a header and rows.")
    columns = [_text(cell).strip() for cell in top[at][1]]

    def picked(places: list[int]) -> Iterator[Row]:
        for number, cells in chain(top[at + 1 :], rows):
            if len(cells) != len(columns):
                if _width(cells[len(columns) :]):
                    raise RobustgramError(
                        f"{name}, line {number:,}: found {len(cells)} cells under {len(columns)} "
                        "columns. Put quotes around a cell that holds the separator."
                    )
                cells = [*cells, *[""] * len(columns)]
            if any(str(cell).strip() for cell in cells):
                yield number, [cells[place] for place in places]

    return Table(name, columns, picked)


def _records(name: str, lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    # Tab-separated files often have quotes that mean nothing, so only an open one is refused.
    reader, number = csv.reader(lines, delimiter=delimiter, strict=delimiter in ",;"), 1
    try:
        for cells in reader:
            spans = delimiter == "\t" and reader.line_num > number
            if spans and any("\n" in cell and "\t" in cell for cell in cells):
                raise csv.Error("a quote is never closed")
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise RobustgramError(
            f"{name}, line {number:,}: {error}. Put quotes around the cell, and double any in it."
        ) from None


def _delimited(name: str, lines: Iterator[str], hint: str) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    sample = list(islice(lines, 200))

    def fit(delimiter: str) -> tuple[bool, bool, int]:
        top = [(0, cells) for cells in islice(csv.reader(sample, delimiter=delimiter), _TOP)]
        if (at := _header(top, hint)) is None:
            return False, False, 0
        header, below = top[at][1], [len(cells) for _, cells in top[at + 1 :] if cells]
        even = 2 * below.count(len(header)) >= len(below) and len(header) > 1
        return plain(hint) in _names(header) and bool(hint), even, len(header)

    delimiter = max("\x1f,;\t|", key=fit)  # the first is for a table of one column
    return _gridded(name, _records(name, chain(sample, lines), delimiter), hint)


def _json_lines(name: str, lines: Iterator[str], hint: str) -> Table:
    def objects() -> Iterator[tuple[int, dict[str, Any]]]:
        for number, line in enumerate(lines, 1):
            value = None
            with suppress(ValueError, RecursionError):
                value = json.loads(line, parse_float=str, strict=False)
            if isinstance(value, dict):
                yield number, value
            elif line.strip():
                raise RobustgramError(
                    f"{name}, line {number:,}: {line.strip()[:40]!r} is no JSON object. "
                    "Save it as JSON Lines, with one whole object on each line."
                )

    top = list(islice(rest := objects(), 1000))
    columns = list({key: None for _, record in top for key in record})

    def picked(places: list[int]) -> Iterator[Row]:
        return ((n, [record.get(columns[at]) for at in places]) for n, record in chain(top, rest))

    return Table(name, columns, picked)


def _whole(entry: Entry) -> io.BytesIO:
    with entry.open() as file:
        return io.BytesIO(file.read())


def _sheet(entry: Entry, hint: str) -> Table:
    calamine, content = extra("python_calamine", "tables", "Spreadsheets"), _whole(entry)
    try:
        if zipfile.is_zipfile(content):
            sizes = (info.file_size for info in zipfile.ZipFile(content).infolist())
            check_expansion(entry.name, entry.size, sum(sizes))
        content.seek(0)
        book = calamine.CalamineWorkbook.from_filelike(content)
        sheets = [sheet for sheet in map(book.get_sheet_by_name, book.sheet_names) if sheet.start]
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise RobustgramError(
            f"{entry.name} is no readable spreadsheet ({error}). Save it again, or as CSV."
        ) from None
    tables = [_gridded(entry.name, enumerate(sheet.iter_rows(), 1), hint) for sheet in sheets]
    chosen = next(
        (at for at, t in enumerate(tables) if hint and plain(hint) in _names(t.columns)), 0
    )
    if others := [sheet.name for at, sheet in enumerate(sheets) if at != chosen]:
        warn(f"{entry.name}: read the sheet {sheets[chosen].name!r}, and not {some(others)}.")
    return tables[chosen] if tables else _gridded(entry.name, iter(()), hint)


def _parquet(entry: Entry) -> Table:
    arrow, parquet = (
        extra(name, "tables", "Parquet files") for name in ("pyarrow", "pyarrow.parquet")
    )

    def damaged(error: Exception) -> RobustgramError:
        return RobustgramError(f"{entry.name} is no readable Parquet ({error}). Write it again.")

    try:
        file = parquet.ParquetFile(entry.path if entry.path and not entry.packed else _whole(entry))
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


def open_table(
    entry: Entry, decoding: Decoding, hint: str = "", seen: Callable[[int], None] | None = None
) -> Table:
    """Open a table. `hint` is an expected column, which helps to find a header below a title."""
    if entry.suffix in _SHEETS:
        return _sheet(entry, hint)
    if entry.suffix == ".parquet":
        return _parquet(entry)
    lines = lines_of(decoding.read(entry, seen))
    return (_json_lines if entry.suffix in _JSON else _delimited)(entry.name, lines, hint)
