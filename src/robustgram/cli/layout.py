"""Lay out sentences and tables for a terminal of 100 columns.

A user's text may hold control characters that steer a terminal, as by moving the cursor. The
functions here escape those, so anything that quotes the text is to be printed through them.

A width is counted in the terminal's cells, of which a letter such as 語 takes two.
"""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from rich.cells import cell_len, chop_cells

from ..runtime.terminal import harmless

WIDTH = 100
_GAP = "  "  # between two columns
_NARROWEST_TEXT = 30  # A column of text is wrapped to fit the table, but to no less than this.


def print_line(text: str) -> None:
    """Print text that must stay on one line, such as a path or a command."""
    print(harmless(text).rstrip())


def print_paragraph(text: str, indent: str = "") -> None:
    """Print text on as many lines as it needs, each of which starts with `indent`."""
    for line in _wrap(harmless(text), WIDTH - len(indent)):
        print(f"{indent}{line}".rstrip())


def print_table(rows: Sequence[Sequence[Any]], digits: int = 3) -> None:
    """Print rows in aligned columns, with numbers rounded to `digits` decimals.

    Long text is wrapped within its column. If the columns still do not fit, they are printed as
    several tables, each of which starts with the first column.
    """
    columns = [_make_column(values, digits) for values in zip(*rows, strict=True)]
    for number, part in enumerate(_divide_columns(columns)):
        if number > 0:
            print()
        widths = _fit_widths(part)
        for cells in zip(*(column.cells for column in part), strict=True):
            _print_row(cells, part, widths)


def print_footnotes(*notes: str) -> None:
    """Print the notes that say how to read the tables above them."""
    print("How to read this:")
    for note in notes:
        print_table([["-", note]])


class _Column(NamedTuple):
    cells: list[str]
    has_numbers: bool  # It is then aligned to the right, and is never wrapped.
    full_width: int

    @property
    def least_width(self) -> int:
        return self.full_width if self.has_numbers else min(self.full_width, _NARROWEST_TEXT)


def _make_column(values: Sequence[Any], digits: int) -> _Column:
    cells = [_format_cell(value, digits) for value in values]
    has_numbers = any(isinstance(value, int | float) for value in values)
    return _Column(cells, has_numbers, full_width=max(map(cell_len, cells)))


def _format_cell(value: Any, digits: int) -> str:
    if isinstance(value, float):
        return f"{value:z.{digits}f}"  # "z" drops the minus of a number that rounds to 0
    if value is None:
        return "-"
    return harmless(str(value))


def _table_width(widths: Sequence[int]) -> int:
    return sum(widths) + len(_GAP) * (len(widths) - 1)


def _divide_columns(columns: list[_Column]) -> list[list[_Column]]:
    """The columns of each table that is needed to show them all."""
    if not columns:
        return []
    first, *others = columns
    parts = [[first]]
    for column in others:
        width_with_it = _table_width([each.least_width for each in [*parts[-1], column]])
        if width_with_it > WIDTH and len(parts[-1]) > 1:
            parts.append([first])
        parts[-1].append(column)
    return parts


def _fit_widths(columns: list[_Column]) -> list[int]:
    """Each column's width. The widest columns of text give way until the table fits."""
    for limit in range(WIDTH, _NARROWEST_TEXT - 1, -1):
        widths = [max(column.least_width, min(column.full_width, limit)) for column in columns]
        if _table_width(widths) <= WIDTH:
            break
    return widths


def _print_row(cells: Sequence[str], columns: list[_Column], widths: list[int]) -> None:
    lines_by_cell = map(_wrap, cells, widths)
    for pieces in zip_longest(*lines_by_cell, fillvalue=""):
        padded_pieces = []
        for piece, column, width in zip(pieces, columns, widths, strict=True):
            padding = " " * (width - cell_len(piece))
            padded_pieces.append(padding + piece if column.has_numbers else piece + padding)
        print(_GAP.join(padded_pieces).rstrip())


def _wrap(text: str, width: int) -> list[str]:
    """Break text at its spaces into lines of this width. Only a longer word is itself broken."""
    if cell_len(text) <= width:
        return [text]
    lines = [""]
    for word in text.split():
        longer_line = f"{lines[-1]} {word}".lstrip()
        if cell_len(longer_line) <= width:
            lines[-1] = longer_line
        else:
            lines += chop_cells(word, width)
    return [line for line in lines if line]
