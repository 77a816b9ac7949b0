"""Read files that list words: one, a pair or a group on each line.

People make such files by hand, or save them from a spreadsheet, pandas or R. So a list may have a
title, a header, row numbers and columns of figures, none of which are words.
"""

import csv
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from ..runtime.errors import RobustgramError, counted, list_some, warn
from .files import read_text

Lines: TypeAlias = dict[int, str]  # by their numbers in the file, from 1

_DELIMITERS_BUT_SPACE = "\t;,"
DELIMITERS = _DELIMITERS_BUT_SPACE + " "  # in order of preference
MISSING = "", "na", "n/a", "nan", "null", "none", "-", "?", "#n/a"  # in place of a number
# The usual headers of a column of words. Those of the second kind may well be words of the list.
_WORD_NAMES = "word", "words", "term", "terms"
_ITEM_NAMES = "item", "items", "token", "tokens", "lemma", "keyword", "keywords"

_NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+−]?\d+)?")  # "-1.5", "1,5" or "2e-3"
# A number as a table may show it, such as "$1,200", "(3.5)", "<.001", "12 %" or "1/2/2020".
_FIGURE = re.compile(r"[-+−(<$£€]*\s*[.,]?\d[\d.,:/'\s-]*([eE][-+]?\d+)?\s*[%)€]?")
_INDEX_NAME = re.compile(r"|unnamed: [\d.]+|index|\.\.\.1", re.IGNORECASE)  # also an empty name
# A line of empty cells, such as ';"";', or a hint for Excel, such as "sep=;".
_BLANK_LINE = re.compile(r'(?:[\t;, \xa0]|"")*|"?sep=."?')
# One row of CSV, whose quoted cells may hold line breaks.
_CSV_ROW = re.compile(r'^(?:(?:"(?:[^"]|"")*+"|[^"\t;,\n]*+)(?:[\t;,]|$))+', re.MULTILINE)
# A line as R's write.table writes it, such as '"1" "new york" 0.5', and one cell of such a line.
_R_LINE = re.compile(r'(?:(?:"[^"]*"|[^\s"]+)(?:\s+|$))+')
_R_CELL = re.compile(r'"[^"]*"|\S+')

_MOST_TITLE_LINES = 3  # above a table's first row
_MOST_LINES_ABOVE_NUMBERS = 5  # above the first row that has a row number
_LINES_TRIED = 20  # with each delimiter, before a whole file is split to look for row numbers


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_index_name(name: str) -> bool:
    """Whether pandas or R would give this header to a column of row numbers."""
    return bool(_INDEX_NAME.fullmatch(name))


def is_word_name(name: str) -> bool:
    """Whether this header is a usual one for a column of words."""
    return name.lower() in (*_WORD_NAMES, *_ITEM_NAMES)


# Lines and cells


def split_cells(line: str, delimiter: str, keep_empty: bool = False) -> list[str]:
    """A line's cells, without their quotes and outer spaces. Bad CSV raises `csv.Error`."""
    if delimiter == " ":
        if '"' in line and _R_LINE.fullmatch(line):
            return [cell.strip('"') for cell in _R_CELL.findall(line)]
        return line.split()
    # Quotes come from a spreadsheet only where they pair up. A lone one is part of a word.
    quote = None if line.count('"') % 2 else '"'
    (row,) = csv.reader([line], delimiter=delimiter, skipinitialspace=True, quotechar=quote)
    return [cell.strip() for cell in row if keep_empty or cell.strip()]


def _split_leniently(line: str, delimiter: str) -> list[str]:
    """All of a line's cells, or the whole line as one if it is not CSV."""
    try:
        return split_cells(line, delimiter, keep_empty=True)
    except csv.Error:
        return [line]


def _on_one_line(row: re.Match[str]) -> str:
    """A row of CSV with its cells' line breaks moved below it, so that line numbers stay."""
    text = row[0]
    return text.replace("\n", " ") + "\n" * text.count("\n")


def numbered_lines(path: Path, encoding: str = "utf-8") -> Lines:
    """The lines of a file that are not blank."""
    text = "".join(read_text(path, encoding))
    if path.suffix.lower() == ".csv":
        text = _CSV_ROW.sub(_on_one_line, text)
    return {
        number: line.strip(" \xa0")
        for number, line in enumerate(text.split("\n"), 1)
        if not _BLANK_LINE.fullmatch(line)
    }


def _is_comment(line: str) -> bool:
    """Whether a line is a lone #, or starts with # and a space. A hashtag is a word."""
    return line.strip(DELIMITERS) == "#" or line.strip().startswith("# ")


# Row numbers


def _starts_with_number(row: list[str]) -> bool:
    return len(row) > 1 and row[0].isdecimal()


def _first_numbered_row(rows: list[list[str]]) -> int | None:
    """The index of the first row that has a row number, if the first column holds those."""
    top_rows = rows[: _MOST_LINES_ABOVE_NUMBERS + 1]
    start = next((index for index, row in enumerate(top_rows) if _starts_with_number(row)), None)
    if start is None:
        return None
    header = rows[start - 1] if start else []
    body = rows[start:]
    if not all(map(_starts_with_number, body)):
        return None
    if len(header) == len(body[0]) and is_index_name(header[0]):
        return start

    # R gives row numbers no header, so any header is shorter than the rows. Items may be numbers
    # too, so the column is taken for row numbers only if it counts up from 0 or 1 beside words.
    if len(header) >= len(body[0]) or len(body) < 2:
        return None
    numbers = [int(row[0][:18]) for row in body]  # `int` refuses thousands of digits.
    first = numbers[0]
    counts_up = first in (0, 1) and numbers == list(range(first, first + len(body)))
    words_follow = not any(is_number(row[1]) for row in body)
    return start if counts_up and words_follow else None


def without_row_numbers(lines: Lines) -> tuple[Lines, int]:
    """The lines without the row numbers that pandas and R add, and the number of the header's line.

    If there were row numbers, the remaining cells are parted by tabs. The header's line is 0 if
    there are no row numbers, or no header above them.
    """
    line_numbers = [number for number, line in lines.items() if not line.startswith("#")]
    texts = [lines[number] for number in line_numbers]
    for delimiter in DELIMITERS:
        top_rows = [_split_leniently(text, delimiter) for text in texts[:_LINES_TRIED]]
        if _first_numbered_row(top_rows) is None:
            continue
        rows = [_split_leniently(text, delimiter) for text in texts]
        start = _first_numbered_row(rows)
        if start is None:
            continue

        n_columns = len(rows[start]) - 1
        has_header = start > 0 and len(rows[start - 1]) >= n_columns
        header_line = line_numbers[start - 1] if has_header else 0
        bare_lines = {}
        for index, (number, row) in enumerate(zip(line_numbers, rows, strict=True)):
            # A header may or may not have a cell above the row numbers.
            cells = row[1:] if index >= start else row[-n_columns:]
            line = "\t".join(cells)
            if n_columns == 1:
                line += "\t"  # Then the cell will not be cut at a comma or a space.
            if line.strip():
                bare_lines[number] = line
        # A table that was loaded and saved again may have a second column of row numbers.
        bare_lines, _ = without_row_numbers(bare_lines)
        return bare_lines, header_line
    return lines, 0


def _list_lines(path: Path) -> tuple[Lines, int]:
    """A list's lines without comments and row numbers, and the line of any header above those."""
    lines = numbered_lines(path)
    uncommented = {number: line for number, line in lines.items() if not _is_comment(line)}
    return without_row_numbers(uncommented)


# A group of words on each line


def _split_groups(path: Path, lines: Lines, layout: str, sizes: range) -> dict[int, list[str]]:
    """The words on each of these lines, as `read_groups` gives them."""
    delimiters = _DELIMITERS_BUT_SPACE if sizes.start == 1 else DELIMITERS
    groups = {}
    for number, line in lines.items():
        delimiter = next((mark for mark in delimiters if mark in line), "\t")
        try:
            words = split_cells(line, delimiter)
        except csv.Error:
            words = []
        if len(words) not in sizes:
            raise RobustgramError(f"{path}, line {number}: cannot use {line[:80]!r}. {layout}")
        groups[number] = words
    if not groups:
        raise RobustgramError(f"{path} lists no words. {layout}")
    return groups


def read_groups(path: Path, layout: str, sizes: range) -> dict[int, list[str]]:
    """The words on each line by its number, parted by the first of `DELIMITERS` that the line has.

    `sizes` says how many words a line may hold. If it may hold just one, spaces do not part it,
    so that it can be a phrase. `layout` tells the user, in an error, what the file should be like.
    """
    lines, header_line = _list_lines(path)
    body = {number: line.strip() for number, line in lines.items() if number > header_line}
    return _split_groups(path, body, layout, sizes)


# One list of words, which may be a column of a table


class _Grid(NamedTuple):
    """A file's lines as a table of several columns."""

    rows: list[list[str]]  # padded to the length of the first
    n_title_lines: int  # above the first row
    n_even_rows: int  # that were as long as the first without padding


def _as_grid(lines: Lines, delimiter: str) -> _Grid | None:
    """The lines as a table with this delimiter, or None unless most rows are of one length."""
    rows = [_split_leniently(line, delimiter) for line in lines.values()]
    for start, row in enumerate(rows[: _MOST_TITLE_LINES + 1]):
        n_filled = len(row) - row.count("")
        if n_filled > 1:
            body = rows[start:]
            break
    else:
        return None
    width = len(body[0])
    n_even_rows = sum(1 for row in body if len(row) == width)
    if n_even_rows < 2 or 2 * n_even_rows <= len(body):
        return None
    padded_rows = [row + [""] * (width - len(row)) for row in body]
    return _Grid(padded_rows, len(rows) - len(body), n_even_rows)


def _best_grid(lines: Lines) -> _Grid | None:
    """The lines as a table, by the delimiter that gives the most even rows, if they are a table."""
    grids = filter(None, (_as_grid(lines, delimiter) for delimiter in _DELIMITERS_BUT_SPACE))
    return max(grids, key=lambda grid: grid.n_even_rows, default=None)


def _holds_figures(column: Sequence[str]) -> bool:
    """Whether most of the cells that are filled in are numbers, sums of money or the like."""
    filled = [cell for cell in column if cell.lower() not in MISSING]
    n_figures = sum(1 for cell in filled if _FIGURE.fullmatch(cell))
    return 2 * n_figures > len(filled)


def _has_two_header_rows(rows: list[list[str]]) -> bool:
    """Whether figures start only in a table's third row, and its second names a column of words."""
    has_figures = [any(map(_FIGURE.fullmatch, row)) for row in rows[:3]]
    return has_figures == [False, False, True] and any(map(is_word_name, rows[1]))


def _index_named(header: list[str], names: Sequence[str]) -> int | None:
    return next((index for index, name in enumerate(header) if name.lower() in names), None)


def _column_of_words(path: Path, rows: list[list[str]], has_header: bool) -> list[str] | None:
    """A table's words, or None if nothing shows that it is more than a list.

    The words are in the column with a header such as "word", or else in the only column that does
    not hold figures. `has_header` says that the first row is already known to be a header.
    """
    if _has_two_header_rows(rows):
        rows = rows[1:]
    first_row = rows[0]
    columns = list(zip(*rows[1:], strict=False))  # below the first row

    index = _index_named(first_row, _WORD_NAMES)
    if index is not None:
        return list(columns[index])
    figure_indices = [index for index, column in enumerate(columns) if _holds_figures(column)]
    index = _index_named(first_row, _ITEM_NAMES)
    if index is not None:
        if not has_header and not figure_indices:
            warn(
                f"{path}: the first line was taken for a header, and only the words in the column "
                f"{first_row[index]!r} were read. To read another column, give it the header "
                "'word'."
            )
        return list(columns[index])

    word_indices = [
        index for index, column in enumerate(columns) if index not in figure_indices and any(column)
    ]
    cells_above_figures = [first_row[index] for index in figure_indices]
    if any(cell and not _holds_figures([cell]) for cell in cells_above_figures):
        has_header = True  # Text above a column of figures is the column's name.
    if len(word_indices) == 1:
        index = word_indices[0]
        if has_header:
            return list(columns[index])
        if figure_indices:
            return [first_row[index], *columns[index]]
    if has_header or (figure_indices and word_indices):
        raise RobustgramError(
            f"{path} is a table that starts {list_some(first_row, 8)}, and it is unclear which "
            "column has the words. Give that column the header 'word', or save it in a file of its "
            "own."
        )
    return None


def _lone_header_line(path: Path, lines: Lines, groups: dict[int, list[str]]) -> int:
    """The line of the header of a sheet that has one column, or 0. A title may stand above it.

    `groups` are the words on each of the `lines`.
    """
    n_candidates = min(_MOST_TITLE_LINES + 1, len(groups) - 1)
    for number in list(groups)[:n_candidates]:
        name, *other_cells = groups[number]
        if is_word_name(name) and not other_cells:
            if name.lower() in _ITEM_NAMES:
                warn(
                    f"{path}: {name!r} was taken for a header, so it is not in the list of words. "
                    "If it is one of your words, put a line with 'word' above it."
                )
            return number
        if " " not in lines[number].strip():  # A lone word is no title, so the list has begun.
            break
    return 0


def read_list(path: Path, layout: str, most: int) -> list[str]:
    """The words of a list that has at most `most` on a line, or of a table's column of words.

    `layout` tells the user, in an error, what the file should be like.
    """
    lines, header_line = _list_lines(path)
    grid = _best_grid(lines)
    if grid:
        column = _column_of_words(path, grid.rows, has_header=bool(header_line))
        if column is not None:
            return _checked_words(path, column, grid.n_title_lines, layout)

    is_sheet = path.suffix.lower() in (".csv", ".tsv")
    if is_sheet and grid and len(grid.rows) > 2:
        warn(
            f"{path}: every column was read as words, from the first line on. To use only one "
            "column, give it the header 'word'."
        )
    groups = _split_groups(path, lines, layout, range(1, most + 1))
    if is_sheet and not header_line:
        header_line = _lone_header_line(path, lines, groups)
    words = []
    n_title_lines = 0
    for number, group in groups.items():
        if number > header_line:
            words += group
        elif number < header_line:
            n_title_lines += 1
    return _checked_words(path, words, n_title_lines, layout)


def _checked_words(path: Path, words: list[str], n_title_lines: int, layout: str) -> list[str]:
    """The words that are not empty, with a warning of any title. A list of none is an error."""
    if n_title_lines:
        warn(
            f"{path}: took {counted(n_title_lines, 'line')} above the table for a title, which is "
            "not read. If any of your words are there, move them into the table."
        )
    if not any(words):
        raise RobustgramError(f"{path} lists no words. {layout}")
    return [word for word in words if word]
