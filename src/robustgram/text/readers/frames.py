"""Read a pandas or Polars frame as a table, without importing either library."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from ...runtime.errors import counted, warn
from ..tables import Row, Table

NAME = "the data frame"  # which stands for a file's name in messages
_ROWS_PER_BATCH = 1 << 16  # that are turned into Python's objects at a time


class Frame(Protocol):
    """A pandas or Polars frame."""

    @property
    def columns(self) -> Any: ...


def is_frame(value: Any) -> bool:
    return bool(_library_of(value, "DataFrame", "LazyFrame"))


def read_frame(frame: Any) -> Table:
    """A frame as a table. The named levels of a pandas index are columns too."""
    if _library_of(frame, "LazyFrame"):
        frame = frame.collect()
    is_polars = _library_of(frame, "DataFrame") == "polars"
    if not is_polars:
        frame = _with_index_as_columns(frame)

    def cells_by_row(columns: list[int]) -> Iterator[Sequence[Any]]:
        for start in range(0, len(frame), _ROWS_PER_BATCH):
            batch = slice(start, start + _ROWS_PER_BATCH)
            if is_polars:
                series = (frame.to_series(column)[batch] for column in columns)
            else:
                series = (frame.iloc[batch, column] for column in columns)
            yield from zip(*map(_python_cells, series), strict=True)

    def numbered_rows(columns: list[int]) -> Iterator[Row]:
        return enumerate(cells_by_row(columns), 1)

    return Table(NAME, [str(name) for name in frame.columns], numbered_rows)


def column_cells(source: Any) -> Any:
    """The cells of a frame's column, with the missing ones empty so that no row's number shifts.

    A `source` that is no column of a frame is returned as it is.
    """
    if not _library_of(source, "Series"):
        return source
    cells = _python_cells(source)
    n_missing = sum(1 for cell in cells if cell is None)
    if n_missing:
        warn(
            f"Nothing is learnt from {counted(n_missing, 'row')} where the column is empty. If "
            "those rows should count, fill in their cells."
        )
    holds_lists = any(isinstance(cell, list) for cell in cells)
    empty_cell: Any = [] if holds_lists else ""
    return [empty_cell if cell is None else cell for cell in cells]


def _library_of(value: Any, *class_names: str) -> str:
    """The library, "pandas" or "polars", of a value that is of one of these classes, or else ""."""
    for base in type(value).__mro__:
        if base.__name__ in class_names:
            library = base.__module__.partition(".")[0]
            if library in ("pandas", "polars"):
                return library
    return ""


def _with_index_as_columns(frame: Any) -> Any:
    """A pandas frame with a further column for each level of its index that has a new name."""
    levels = [name for name in frame.index.names if name and name not in frame.columns]
    if not levels:
        return frame
    index_columns = frame.index.to_frame(index=False)[levels]
    return frame.reset_index(drop=True).join(index_columns)


def _python_cells(series: Any) -> list[Any]:
    """A column's cells as Python's own values, with None for a missing cell."""
    if _library_of(series, "Series") == "polars":
        return [None if cell != cell else cell for cell in series.to_list()]  # NaN != NaN
    cells = []
    for cell, is_missing in zip(series.tolist(), series.isna().tolist(), strict=True):
        if is_missing:
            cell = None
        elif hasattr(cell, "tolist"):  # an array or a scalar of NumPy
            cell = cell.tolist()
        cells.append(list(cell) if type(cell) is tuple else cell)
    return cells
