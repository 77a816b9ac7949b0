"""Recognise and read vectors in a delimited table, as R, pandas and spreadsheets save one."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice
from typing import TypeAlias

from ..runtime.errors import RobustgramError
from ..text.word_lists import is_word_name
from .spreadsheet import unescape_cell
from .table_layout import Layout, counts_up, find_layout
from .vector_lines import (
    NUMBER,
    SAMPLED_LINES,
    NumberedLine,
    count_trailing_numbers,
    parse_vectors,
    split_fields,
)
from .word_rows import WordRows

_DELIMITERS = ";", "\t", ","  # in the order of trying. The comma is last, as it may be decimal.
# A word in quotes and then a space or a tab, as in `"new york" `. A quote inside is \" or "".
_QUOTED_WORD = re.compile(r'"([^"\\]|\\.|"")*"[ \t]')

_NumberedRow: TypeAlias = tuple[int, list[str]]  # the number of a row's last line, and its cells


def _starts_with_counting_header(first_lines: list[str]) -> bool:
    """Whether the first line is a header such as `word 0 1 2`, and no word's vector."""
    cells = [cell.strip('"') for cell in split_fields(first_lines[0])]
    names = list(dropwhile(lambda cell: not cell or is_word_name(cell), cells))
    if not counts_up(names):
        return False
    # Only two such numbers might be a vector, unless the later lines have fractions.
    return len(names) > 2 or any("." in text for text in first_lines[1:])


def _starts_with_named_header(first_lines: list[str]) -> bool:
    """Whether the first of several lines is a header such as `V1 V2`, with no number in it."""
    fields = split_fields(first_lines[0])
    return len(first_lines) > 1 and len(fields) > 1 and not any(map(NUMBER.fullmatch, fields))


def _body(first_lines: list[str]) -> list[str]:
    """The lines that cannot be a header, or the only line."""
    return first_lines[1:] if len(first_lines) > 1 else first_lines


def _candidate_delimiters(first_lines: list[str]) -> tuple[str, ...]:
    """The delimiters that these lines might have, in the order of trying.

    A space is tried only if quoted words or a header show that the file is a table, such as R's.
    Otherwise a file with spaces is in GloVe's format, which is not read as a table.
    """
    has_quoted_words = len(first_lines) > 1 and all(map(_QUOTED_WORD.match, first_lines))
    is_surely_table = has_quoted_words or _starts_with_counting_header(first_lines)
    if not is_surely_table:
        if count_trailing_numbers(first_lines[0]):  # as in GloVe's format
            return ()
        if not _starts_with_named_header(first_lines):
            return _DELIMITERS
    has_other_delimiter = any(delimiter in first_lines[0] for delimiter in _DELIMITERS)
    if not has_other_delimiter and all(map(count_trailing_numbers, _body(first_lines))):
        return (" ",)  # so any commas in the rows are decimal
    return (*_DELIMITERS, " ")


def _is_table_with(delimiter: str, first_lines: list[str]) -> bool:
    """Whether most lines have this delimiter, and it leaves numbers at or near their ends."""
    body = _body(first_lines)
    n_numbers = 0
    for text in body:
        cells_after_first = text.strip().rstrip(delimiter).split(delimiter)[1:]
        for cell in cells_after_first[-2:]:
            if NUMBER.fullmatch(cell.strip(' "')):
                n_numbers += 1
    numbers_needed = len(body) if delimiter == " " else 1  # so that prose is no table
    lines_with_delimiter = [text for text in first_lines if delimiter in text]
    return n_numbers >= numbers_needed and 2 * len(lines_with_delimiter) > len(first_lines)


def find_delimiter(first_lines: list[str]) -> str | None:
    """The delimiter of a table that starts with these lines, or None if they are no table."""
    for delimiter in _candidate_delimiters(first_lines):
        if _is_table_with(delimiter, first_lines):
            return delimiter
    return None


class _RowReader:
    """Splits lines into cells, and knows which line it has reached, for the sake of errors."""

    def __init__(self, lines: Iterator[NumberedLine], delimiter: str) -> None:
        self._lines = lines
        self._delimiter = delimiter
        self._is_spaced = delimiter == " "
        self.line_number = 0

    def _texts(self) -> Iterator[str]:
        for line_number, text in self._lines:
            self.line_number = line_number
            if self._is_spaced and text[0] == '"':
                text = text.replace('\\"', '""')  # R's write.table has \" where `csv` wants ""
            yield text

    def rows(self) -> Iterator[_NumberedRow]:
        """The rows that are not empty."""
        reader = csv.reader(
            self._texts(), delimiter=self._delimiter, skipinitialspace=self._is_spaced
        )
        for cells in reader:
            if any(cells):
                yield self.line_number, cells


def _number_lines(
    rows: Iterable[_NumberedRow], layout: Layout, words: list[str]
) -> Iterator[NumberedLine]:
    """Yield each row's numbers as a line such as "0.5 -1", and append its word to `words`.

    A missing number becomes "?", and cells past the last column are kept. Either fault then fails
    to parse, with an error that names the line.
    """
    for line_number, row in rows:
        row += [""] * (layout.n_columns - len(row))
        cells = [row[column] for column in layout.number_columns]
        cells += [cell for cell in row[layout.n_columns :] if cell.strip()]
        words.append(unescape_cell(row[layout.word_column]))
        numbers = [cell if cell else "?" for cell in map(str.strip, cells)]
        yield line_number, " ".join(numbers).replace(",", ".")


def read(file_name: str, lines: Iterator[NumberedLine], delimiter: str) -> WordRows:
    """The words and vectors of a table, whose layout is found from its first rows."""
    reader = _RowReader(lines, delimiter)
    rows = reader.rows()
    words: list[str] = []
    try:
        first_rows = list(islice(rows, SAMPLED_LINES))
        layout = find_layout(file_name, [cells for _, cells in first_rows])
        vector_rows = chain(first_rows[layout.first_row :], rows)
        number_lines = _number_lines(vector_rows, layout, words)
        vectors = parse_vectors(file_name, number_lines, dim=len(layout.number_columns))
    except csv.Error as error:
        raise RobustgramError(
            f"{file_name}, line {reader.line_number:,}: {error}. Save the file again as a table "
            "with a word and its numbers in each row."
        ) from None
    return WordRows(words, vectors, "csv")
