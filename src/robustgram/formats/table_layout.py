"""Find the words and the numbers in a table of vectors, as R, pandas and spreadsheets save one."""

import csv
import re
from dataclasses import dataclass

from ..runtime.errors import list_some, warn
from ..text.word_lists import is_index_name, is_word_name
from .vector_lines import NUMBER

_DIMENSION_NAME = re.compile(r"\D*\d+")  # a header such as 0, V1 or dim_1
# A number with two or more decimals, such as -0.25. One such as 3 or 2.0 might be a word.
_FRACTION = re.compile(r"-?\d+[.,]\d\d+(e[-+]?\d+)?", re.IGNORECASE)
_MISSING = "", "NA"


@dataclass(frozen=True)
class Layout:
    """Where a table has its words and numbers. Rows and columns are counted from 0."""

    first_row: int  # the first that holds a vector, below any title and header
    word_column: int
    number_columns: list[int]
    n_columns: int


def counts_up(cells: list[str]) -> bool:
    """Whether these cells are 0, 1, 2 or 1, 2, 3 and so on, as unnamed columns' headers are."""
    if len(cells) < 2:
        return False
    numerals = [str(number) for number in range(len(cells) + 1)]
    return cells in (numerals[:-1], numerals[1:])


def _trim_row(row: list[str]) -> list[str]:
    """The row without white space around its cells, and without empty cells at its end."""
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _count_title_rows(file_name: str, rows: list[list[str]]) -> int:
    """The number of rows above the first that has several cells."""
    for index, row in enumerate(rows):
        if len(row) > 1:
            titles = [title_row[0] for title_row in rows[:index] if title_row]
            if titles:
                warn(
                    f"{file_name}: took {list_some(titles)} for a title, and read only the table "
                    "below it."
                )
            return index
    raise csv.Error("there is no column of numbers")


def _is_header(row: list[str], rows_below: list[list[str]]) -> bool:
    """Whether a table's first row names the columns, and is not a word with its vector."""
    first_cell = row[0]
    numbers = [cell for cell in row[1:] if NUMBER.fullmatch(cell)]
    if not first_cell or not numbers:
        return True
    # A row with numbers is a header only if they count up, as in "word,0,1,2" or "0,1,2,3".
    if not (counts_up(numbers) or counts_up([first_cell, *numbers])):
        return False
    if len(numbers) > 2 or is_word_name(first_cell):
        return True
    # A word with the vector 1, 2 looks like unnamed columns, unless the rows have fractions.
    return not all(_has_only_whole_numbers(other_row) for other_row in rows_below)


def _has_only_whole_numbers(row: list[str]) -> bool:
    """Whether the cells after the first are all digits."""
    return all(cell.isdecimal() for cell in row[1:])


def _find_header(file_name: str, rows: list[list[str]]) -> list[str]:
    """A name for each column, or an empty list if the first of the rows is no header."""
    header, *rows_below = rows
    if not _is_header(header, rows_below):
        return []
    first_name = header[0]
    is_usual = is_index_name(first_name) or is_word_name(first_name) or first_name.isdecimal()
    if NUMBER.fullmatch(header[-1]) and not is_usual:
        warn(
            f"{file_name}: took the row of {first_name!r} for a header, because its numbers count "
            "up like the numbers of columns. If that row is a word's vector, add a header above it."
        )
    if rows_below and all(len(row) == len(header) + 1 for row in rows_below):
        return ["", *header]  # R gives the rows' names no header
    return header


def _is_mostly_text(body: list[list[str]], column: int) -> bool:
    cells = [row[column] for row in body if column < len(row)]
    texts = [cell for cell in cells if cell not in _MISSING and not NUMBER.fullmatch(cell)]
    return 2 * len(texts) > len(body)


def _find_word_column(header: list[str], body: list[list[str]], n_columns: int) -> int:
    """The first column with a header such as `word`, or else the first with text, or else 0."""
    for column, name in enumerate(header):
        if is_word_name(name):
            return column
    for column in range(n_columns):
        if _is_mostly_text(body, column):
            return column
    return 0


def _number_columns_by_header(file_name: str, header: list[str], word_column: int) -> list[int]:
    """The columns of numbers, without row numbers, or a column such as `count` beside V1, V2."""
    columns = []
    for column, name in enumerate(header):
        has_row_numbers = column < word_column and is_index_name(name)
        if column != word_column and not has_row_numbers:
            columns.append(column)
    dimensions = [column for column in columns if _DIMENSION_NAME.fullmatch(header[column])]
    has_dimensions_among_others = 1 < len(dimensions) < len(columns)
    if not has_dimensions_among_others:
        return columns
    unused = [header[column] for column in columns if column not in dimensions]
    warn(
        f"{file_name}: left out the columns {list_some(unused)}, because their names are not "
        "numbered like those of the vectors' dimensions. If they are dimensions, rename them."
    )
    return dimensions


def _number_columns_by_content(
    body: list[list[str]], word_column: int, n_columns: int
) -> list[int]:
    """The columns of numbers in a table with no header, without any row numbers."""
    columns = [column for column in range(n_columns) if column != word_column]
    has_row_numbers = word_column == 1 and all(row[0].isdecimal() for row in body)
    return columns[1:] if has_row_numbers else columns


def _has_word(row: list[str], word_column: int) -> bool:
    if word_column >= len(row):
        return False
    cell = row[word_column]
    return cell != "" and not _FRACTION.fullmatch(cell)


def find_layout(file_name: str, first_rows: list[list[str]]) -> Layout:
    """The layout of a table that starts with these rows. `csv.Error` says that there is none."""
    rows = [_trim_row(row) for row in first_rows]
    n_title_rows = _count_title_rows(file_name, rows)
    header = _find_header(file_name, rows[n_title_rows:])
    first_row = n_title_rows + 1 if header else n_title_rows
    body = rows[first_row:]

    n_columns = len(header) if header else len(body[0])
    word_column = _find_word_column(header, body, n_columns)
    if header:
        number_columns = _number_columns_by_header(file_name, header, word_column)
    else:
        number_columns = _number_columns_by_content(body, word_column, n_columns)

    if len(body) > 1 and not any(_has_word(row, word_column) for row in body):
        raise csv.Error("there is no column of words")
    if not number_columns:
        raise csv.Error("there is no column of numbers")
    return Layout(first_row, word_column, number_columns, n_columns)
