"""Read CSV and TSV, whichever delimiter they really have."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from ...runtime.errors import RobustgramError
from ..headers import TOP_ROWS, find_header, has_text_column, table_from_rows
from ..tables import Row, Table
from .job import ReadJob

# If several delimiters fit equally well, the earliest here wins. \x1f is ASCII's unit separator,
# which hardly any file has. It comes first so that a table of one column is left uncut.
_DELIMITERS = "\x1f", ",", ";", "\t", "|"
_LINES_SAMPLED = 200  # to choose the delimiter
_LARGEST_CELL = 2**31 - 1  # characters, the most that `csv` allows on every system


class _Fit(NamedTuple):
    """How well a delimiter suits a file. Fits are compared field by field, in this order."""

    finds_text_column: bool
    has_even_rows: bool  # there are several columns, and half the rows or more have that many
    is_even_and_usual: bool  # and the delimiter is also the one that the format implies
    n_columns: int


def read_csv(job: ReadJob) -> Table:
    return _read_table(job, usual_delimiter=None)


def read_tsv(job: ReadJob) -> Table:
    return _read_table(job, usual_delimiter="\t")


def _read_table(job: ReadJob, usual_delimiter: str | None) -> Table:
    """Read a file with the delimiter that suits its first lines best."""
    csv.field_size_limit(max(csv.field_size_limit(), _LARGEST_CELL))
    lines = job.lines()
    sample = list(islice(lines, _LINES_SAMPLED))
    fits = {}
    for delimiter in _DELIMITERS:
        is_usual = delimiter == usual_delimiter
        quotes = ['"', None] if delimiter == "\t" else ['"']  # with tabs, a quote may be plain text
        trials = [_fit(sample, job.hint, delimiter, quote, is_usual) for quote in quotes]
        fits[delimiter] = max(trials)
    delimiter = max(fits, key=fits.__getitem__)

    all_lines = chain(sample, lines)
    if delimiter in (",", ";"):
        rows = _strictly_quoted_rows(job.entry.name, all_lines, delimiter)
    else:
        rows = _loosely_quoted_rows(all_lines, delimiter, fits[delimiter].n_columns)
    return table_from_rows(job.entry.name, rows, job.hint, job.options.header)


def _fit(sample: list[str], hint: str, delimiter: str, quote: str | None, is_usual: bool) -> _Fit:
    """Parse the first lines with this delimiter and quote, and judge the table that results.

    `hint` is the name or number of the column that the user expects, or "". `is_usual` says
    whether the file's format implies this delimiter, as TSV implies the tab.
    """
    reader = csv.reader(sample, delimiter=delimiter, quotechar=quote)
    top_rows = [(0, cells) for cells in islice(reader, TOP_ROWS)]  # line numbers do not matter
    header_index = find_header(top_rows, hint)
    if header_index is None:
        return _Fit(
            finds_text_column=False, has_even_rows=False, is_even_and_usual=False, n_columns=0
        )
    _, header = top_rows[header_index]
    n_columns = len(header)
    widths = [len(cells) for _, cells in top_rows[header_index + 1 :] if cells]
    is_even = n_columns > 1 and 2 * widths.count(n_columns) >= len(widths)

    names_text_column = not hint.isdecimal() and has_text_column(header, hint)
    # Among uneven rows, a common name such as "text" may be chance, unless the user asked for it.
    is_credible = is_even or bool(hint) or n_columns == 1
    return _Fit(names_text_column and is_credible, is_even, is_even and is_usual, n_columns)


def _strictly_quoted_rows(file_name: str, lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """Each row with the number of its first line. A stray quote is an error."""
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    line_number = 1
    try:
        for cells in reader:
            yield line_number, cells
            line_number = reader.line_num + 1
    except csv.Error as error:
        raise RobustgramError(
            f"{file_name}, line {line_number:,}: the table cannot be read here ({error}). Put "
            "double quotes around the cell, and write each double quote inside the cell twice."
        ) from None


def _loosely_quoted_rows(lines: Iterator[str], delimiter: str, n_columns: int) -> Iterator[Row]:
    """Each row with the number of its first line. A stray quote is part of the text.

    Most tab-separated files do not quote. So a row with a quote is tried as CSV, in which a cell
    may span lines. If that fails, its first line is simply split, and the others are read again.
    """
    to_read_again: list[str] = []  # with the next line last

    def lines_of_row(row_lines: list[str]) -> Iterator[str]:
        """Feed `csv` a row's first line, and any more that it asks for.

        `row_lines` starts with only the first line. Each further line that is taken from the file
        is appended to it, so that the caller can count those lines or put them back.
        """
        first_line = row_lines[0]
        yield first_line
        first_is_whole_row = delimiter == "\t" and first_line.count("\t") + 1 == n_columns > 1
        while True:
            line = to_read_again.pop() if to_read_again else next(lines, "")
            if not line:
                return
            row_lines.append(line)
            if first_is_whole_row and line.count("\t") + 1 == n_columns:
                return  # both lines are whole rows, so no cell spans them
            yield line

    line_number = 1
    while True:
        line = to_read_again.pop() if to_read_again else next(lines, "")
        if not line:
            return
        row_lines = [line]
        cells = line.rstrip("\n").split(delimiter) if line != "\n" else []
        if '"' in line:
            try:
                cells = next(csv.reader(lines_of_row(row_lines), delimiter=delimiter, strict=True))
            except csv.Error:
                to_read_again += reversed(row_lines[1:])
                del row_lines[1:]
        yield line_number, cells
        line_number += len(row_lines)
