"""Read a square matrix as NumPy, R or a spreadsheet writes it."""

import re
from pathlib import Path

import numpy as np

from ..runtime.arrays import Floats
from ..runtime.errors import RobustgramError
from ..text.files import lines_of, read_text

_NUMBER_LIKE = re.compile(r"[-+.\deE]+")  # only the characters of a number, as in -1.5e3
_SKIPPED_LINES = "#", "sep="  # how a comment starts, and Excel's note of the separator
_TOO_LARGE = 1e15  # a number from here on counts as not finite


def _split_cells(line: str, size: int) -> list[str]:
    """A line's cells, without quotes or empty cells. The matrix has `size` columns.

    A comma is a decimal comma in "0,5;1,5" and in "0,5 1,5". It separates the cells in "0.5,1.5"
    and in "0.5, 1.5".
    """
    fields = line.split()
    is_spaced = len(fields) >= size > 1 and not fields[0].endswith(",")
    if ";" in line:
        cells = line.replace(",", ".").split(";")
    elif is_spaced:
        cells = line.replace(",", ".").split()
    else:
        cells = line.split(",")
    unquoted_cells = (cell.strip().strip('"') for cell in cells)
    return " ".join(unquoted_cells).split()  # drops empty cells, and cuts any cell at its spaces


def _is_header(cells: list[str]) -> bool:
    """Whether the cells are names of columns: words, or 0, 1, 2 and so on as pandas gives."""
    counts_from_zero = cells == [str(column) for column in range(len(cells))]
    return counts_from_zero or not any(map(_NUMBER_LIKE.fullmatch, cells))


def _shape_advice(size: int) -> str:
    return (
        f"The matrix needs {size:,} rows of {size:,} numbers, one for each dimension of the "
        "vectors."
    )


def _read_rows(path: Path, size: int) -> list[tuple[int, list[str]]]:
    """The line number and the cells of each of the matrix's `size` rows, without any header."""
    advice = _shape_advice(size)
    rows = []
    for line_number, line in enumerate(lines_of(read_text(path)), 1):
        if line.startswith(_SKIPPED_LINES):
            continue
        cells = _split_cells(line, size)
        if cells:
            rows.append((line_number, cells))
        if len(rows) > size + 1:
            raise RobustgramError(f"{path} has over {size + 1:,} lines. {advice}")
    if len(rows) < size:
        raise RobustgramError(f"{path} has {len(rows):,} lines. {advice}")
    if len(rows) == size:
        return rows
    _, first_cells = rows[0]
    if not _is_header(first_cells):
        raise RobustgramError(f"{path} has {len(rows):,} rows. {advice}")
    return rows[1:]


def read_square(path: Path, size: int) -> Floats:
    """The matrix (size, size) in a text file. Names of columns and of rows are passed over."""
    advice = _shape_advice(size)
    rows = _read_rows(path, size)
    _, last_cells = rows[-1]
    has_row_names = len(last_cells) == size + 1
    first_column = 1 if has_row_names else 0

    matrix = np.empty((size, size), np.float32)
    for row, (line_number, cells) in enumerate(rows):
        where = f"{path}, line {line_number:,}"
        if len(cells) != first_column + size:
            raise RobustgramError(f"{where}, has {len(cells):,} cells. {advice}")
        try:
            values = np.array(cells[first_column:], float)
        except ValueError as error:
            raise RobustgramError(f"{where}: {error}. {advice}") from None
        if not (abs(values) < _TOO_LARGE).all():
            raise RobustgramError(f"{where}, has a number that is not finite. {advice}")
        matrix[row] = values
    return matrix
