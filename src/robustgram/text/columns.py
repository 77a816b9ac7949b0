"""A table's column, read once as numbers, dates or text."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..options import Options
from ..runtime.arrays import Doubles
from .selection import matches
from .tables import plain


@dataclass(frozen=True)
class Column:
    name: str
    kind: Literal["number", "date", "text"]
    labels: list[str]  # one spelling for each distinct value, and "" for a cell that has none
    values: Doubles  # numbers, or dates in years with a fraction. NaN for text and missing cells.

    def matching(self, wanted: str) -> NDArray[np.bool_]:
        """Which cells meet a VALUE or LOW..HIGH, as --where would have it."""
        return np.array([matches(plain(label), plain(wanted)) for label in self.labels], bool)

    def show(self, value: float) -> int | float | str:
        """A value as a user would write it: a number, or an ISO date."""
        return int(value) if value == int(value) else float(f"{value:.12g}")


def read_column(name: str, cells: Sequence[str], options: Options) -> Column:
    spellings: dict[str, str] = {}
    labels = [spellings.setdefault(plain(cell), cell.strip()) for cell in cells]
    with suppress(ValueError):
        return Column(name, "number", labels, np.array([float(text or "nan") for text in labels]))
    return Column(name, "text", labels, np.full(len(labels), np.nan))
