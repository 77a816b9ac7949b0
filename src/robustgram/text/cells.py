"""A column of text in which each distinct cell is held once, since rows may be millions."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np

from ..runtime.arrays import Ids, Longs


@dataclass(frozen=True, eq=False)
class Cells:
    distinct: Sequence[str]  # in order of appearance
    codes: Ids  # each row's place among them, or −1 if its file has no such column

    @classmethod
    def of(cls, cells: Iterable[str]) -> Self:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(numbers.__getitem__, cells), np.int32)
        return cls(list(numbers), codes)

    def __getitem__(self, row: int) -> str:
        return self.distinct[code] if (code := int(self.codes[row])) >= 0 else ""

    def taking(self, rows: Longs) -> Self:
        """Only these rows, and the cells that they have."""
        used, firsts = np.unique(codes := self.codes[rows], return_index=True)
        used = used[used >= 0][firsts[used >= 0].argsort()]
        ranks = np.full(len(self.distinct) + 1, -1, np.int32)
        ranks[used] = np.arange(len(used))
        return type(self)([self.distinct[at] for at in used.tolist()], ranks[codes])

    def beside(self, other: Self) -> tuple[list[str], Ids, Ids]:
        """The distinct cells of two columns, and the codes of each among those."""
        both = self.of([*self.distinct, *other.distinct])
        first, second = np.split(both.codes, [len(self.distinct)])
        lacking = np.int32(-1)
        codes = np.append(first, lacking)[self.codes], np.append(second, lacking)[other.codes]
        return list(both.distinct), *codes


class CellCollector:
    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._codes = array("i")

    def _fill(self, rows: int) -> None:
        self._codes.extend([-1] * (rows - len(self._codes)))

    def add(self, row: int, cell: str) -> None:
        if row > len(self._codes):
            self._fill(row)
        self._codes.append(self._numbers[cell])

    def finish(self, rows: int) -> Cells:
        self._fill(rows)
        return Cells(list(self._numbers), np.array(self._codes, np.int32))
