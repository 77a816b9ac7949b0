"""Read a square matrix as NumPy, R or a spreadsheet writes it."""

import re
from pathlib import Path

import numpy as np

from ..runtime.arrays import Floats
from ..runtime.errors import RobustgramError
from ..text.files import lines_of, read_text


def _cells(line: str, size: int) -> list[str]:
    """Commas part the cells only if nothing else does. Otherwise they are decimal."""
    spaced = line.split()
    if ";" in line or (len(spaced) >= size > 1 and not spaced[0].endswith(",")):
        cells = re.split(";" if ";" in line else r"\s+", line.replace(",", ".").strip())
    else:
        cells = line.split(",")
    return " ".join(cell.strip().strip('"') for cell in cells).split()


def _are_names(cells: list[str]) -> bool:
    """Whether these are words, or numbers that count up from 0 as pandas gives them."""
    counting = cells == [str(at) for at in range(len(cells))]
    return counting or not any(re.fullmatch(r"[-+.\deE]+", cell) for cell in cells)


def read_square(path: Path, size: int) -> Floats:
    """A matrix with `size` rows and columns. Names of columns and of rows are passed over."""
    shape = f"It needs {size:,} rows of {size:,} numbers, since the vectors have so many."
    rows = []
    for number, line in enumerate(lines_of(read_text(path)), 1):
        if not line.startswith(("#", "sep=")) and (cells := _cells(line, size)):
            rows.append((number, cells))
        if len(rows) > size + 1:
            raise RobustgramError(f"{path} has over {size + 1:,} lines. {shape}")
    if len(rows) < size:
        raise RobustgramError(f"{path} has {len(rows):,} lines. {shape}")
    if len(rows) > size and not _are_names(rows[0][1]):
        raise RobustgramError(f"{path} has {len(rows):,} rows. {shape}")
    matrix, named = np.empty((size, size), np.float32), len(rows[-1][1]) == size + 1
    for at, (number, cells) in enumerate(rows[-size:]):
        if len(cells) != size + named:
            raise RobustgramError(f"{path}, line {number:,}, has {len(cells):,} cells. {shape}")
        try:
            values = np.array(cells[named:], float)
        except ValueError as error:
            raise RobustgramError(f"{path}, line {number:,}: {error}. {shape}") from None
        if not (abs(values) < 1e15).all():
            raise RobustgramError(f"{path}, line {number:,}, has no finite number. {shape}")
        matrix[at] = values
    return matrix
