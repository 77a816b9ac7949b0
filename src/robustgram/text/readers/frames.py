"""Read a pandas or Polars frame as a table, without importing either."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from ...runtime.errors import counted, warn
from ..tables import Table

NAME = "the data frame"
_BATCH = 1 << 16  # rows that are turned into Python's objects at a time


class Frame(Protocol):
    """A pandas or Polars frame."""

    @property
    def columns(self) -> Any: ...


def _library(value: Any, *kinds: str) -> str:
    """Which of the two libraries has made a value, if it is of one of these kinds."""
    homes = (c.__module__.partition(".")[0] for c in type(value).__mro__ if c.__name__ in kinds)
    return next((home for home in homes if home in ("pandas", "polars")), "")


def is_frame(value: Any) -> bool:
    return bool(_library(value, "DataFrame", "LazyFrame"))


def _cells_of(series: Any) -> list[Any]:
    """A column's cells as Python's own values, with None for those that are missing."""
    if _library(series, "Series") == "polars":
        return [None if cell != cell else cell for cell in series.to_list()]
    pairs = zip(series.tolist(), series.isna().tolist(), strict=True)
    cells = (None if gone else c.tolist() if hasattr(c, "tolist") else c for c, gone in pairs)
    return [list(cell) if type(cell) is tuple else cell for cell in cells]


def filled(source: Any) -> Any:
    """A column's cells, with the missing ones empty so that the rest keep their places.

    Anything that is no column of a frame is given back as it is.
    """
    if not _library(source, "Series"):
        return source
    cells = _cells_of(source)
    if missing := sum(cell is None for cell in cells):
        warn(f"Nothing is learnt from {counted(missing, 'row')} where the column is empty.")
    nothing: Any = [] if any(isinstance(cell, list) for cell in cells) else ""
    return [nothing if cell is None else cell for cell in cells]


def read_frame(frame: Any) -> Table:
    frame = frame.collect() if _library(frame, "LazyFrame") else frame
    polars = _library(frame, "DataFrame") == "polars"
    if not polars and (named := [n for n in frame.index.names if n and n not in frame.columns]):
        index = frame.index.to_frame(index=False)[named]
        frame = frame.reset_index(drop=True).join(index)

    def cells(places: list[int]) -> Iterator[Sequence[Any]]:
        for start in range(0, len(frame), _BATCH):
            rows = slice(start, start + _BATCH)
            parts = (frame.to_series(at)[rows] if polars else frame.iloc[rows, at] for at in places)
            yield from zip(*map(_cells_of, parts), strict=True)

    return Table(NAME, list(map(str, frame.columns)), lambda places: enumerate(cells(places), 1))
