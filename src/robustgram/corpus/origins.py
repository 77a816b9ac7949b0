"""Where each document of a corpus came from, and what is said of it."""

from array import array
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..runtime.arrays import Doubles, Longs
from ..text.cells import CellCollector, Cells
from ..text.records import Document
from ..text.tables import no_column, plain


@dataclass(frozen=True, eq=False)
class Origins:
    files: Cells
    rows: Longs  # each one's line in a table, or 0
    numbers: Longs  # among the texts of its file, from 1
    columns: Mapping[str, Cells]
    # These two are there if the documents have been put in order of date.
    days: Doubles | None = None  # in years with a fraction. An undated document has infinity.
    positions: Longs | None = None  # each one's place in the order of reading

    @cached_property
    def openings(self) -> NDArray[np.bool_]:
        """Which documents start a text. The others are speeches that go on with one."""
        parts = (
            (np.diff(self.files.codes) == 0) & (np.diff(self.numbers) == 0) & (self.rows[1:] == 0)
        )
        return np.append(True, ~parts)

    def name(self, at: int) -> str:
        row, number = int(self.rows[at]), int(self.numbers[at])
        return Document(self.files[at], row, (), {}, None, number).name

    def position(self, at: int) -> int:
        return at if self.positions is None else int(self.positions[at])

    def cells(self, at: int) -> dict[str, str]:
        return {name: own[at] for name, own in self.columns.items() if own.codes[at] >= 0}

    def column(self, name: str, flag: str, corpus: str) -> Cells:
        """A column by its name, which each file may spell in its own case."""
        alike = [own for own in self.columns if plain(own) == plain(name)]
        if not alike:
            raise no_column(corpus, name, list(self.columns), flag)
        found, *others = (self.columns[own] for own in sorted(alike, key=name.__ne__))
        for other in others:
            distinct, first, second = found.beside(other)
            found = Cells(distinct, np.where(first < 0, second, first))
        return found.taking(np.arange(len(self.rows))) if others else found

    def taking(self, documents: Longs) -> Self:
        columns = {name: own.taking(documents) for name, own in self.columns.items()}
        columns = {name: own for name, own in columns.items() if len(own.distinct)}
        files = self.files.taking(documents)
        taken = type(self)(files, self.rows[documents], self.numbers[documents], columns)
        if self.days is None or self.positions is None:
            return taken
        positions = self.positions[documents].argsort(kind="stable").argsort()
        return replace(taken, days=self.days[documents], positions=positions)

    def divided(self, parts: int) -> Self:
        """The origins of so many parts of the one document."""
        copies = self.taking(np.zeros(parts, np.int64))
        return replace(copies, numbers=np.arange(1, parts + 1), days=None, positions=None)

    def before(self, other: Self, names: tuple[str, str]) -> Self:
        """These documents and then the others, without columns. `names` tell like files apart."""
        first, second = self.files, other.files
        if {*first.distinct} & {*second.distinct}:
            first, second = (
                Cells([f"{file} of {name}" for file in own.distinct], own.codes)
                for own, name in zip((first, second), names, strict=True)
            )
        distinct, *codes = first.beside(second)
        rows, numbers = np.append(self.rows, other.rows), np.append(self.numbers, other.numbers)
        both = type(self)(Cells(distinct, np.concatenate(codes)), rows, numbers, {})
        if self.days is None and other.days is None:
            return both
        # NaN is for a side that has no dates, and so is still in the order of reading.
        sides = (self, other)
        days = [np.full(len(s.rows), np.nan) if s.days is None else s.days for s in sides]
        return replace(both, days=np.concatenate(days))


class OriginCollector:
    def __init__(self) -> None:
        self._files, self._rows, self._numbers = CellCollector(), array("q"), array("q")
        self._columns: defaultdict[str, CellCollector] = defaultdict(CellCollector)

    def add(self, document: Document) -> None:
        self._files.add(at := len(self._rows), document.file)
        self._rows.append(document.row or 0)
        self._numbers.append(document.number)
        for name, cell in document.cells.items():
            self._columns[name].add(at, cell)

    def finish(self) -> Origins | None:
        """None if no document was added, as for token lists and events."""
        if not (size := len(self._rows)):
            return None
        columns = {name: own.finish(size) for name, own in self._columns.items()}
        rows, numbers = (np.array(own, np.int64) for own in (self._rows, self._numbers))
        return Origins(self._files.finish(size), rows, numbers, columns)
