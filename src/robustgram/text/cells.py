"""A column of text in which each distinct cell is held once, since rows may be millions."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np

from ..runtime.arrays import Ids, Longs

_NO_CELL = -1  # the code of a row whose file has no such column


def numbering() -> defaultdict[str, int]:
    """A dictionary that numbers its keys from 0, in the order in which they are first looked up."""
    return defaultdict(count().__next__)


@dataclass(frozen=True, eq=False)
class Cells:
    """A column's cells. The cell of a row is `distinct[codes[row]]`."""

    distinct: Sequence[str]  # in order of appearance
    codes: Ids  # (n_rows,): an index into `distinct`, or −1 if the row's file has no such column

    @classmethod
    def of(cls, cells: Iterable[str]) -> Self:
        code_of = numbering()
        codes = np.fromiter(map(code_of.__getitem__, cells), np.int32)
        return cls(list(code_of), codes)

    def __getitem__(self, row: int) -> str:
        code = int(self.codes[row])
        return self.distinct[code] if code >= 0 else ""

    def taking(self, rows: Longs) -> Self:
        """The column with only the rows whose indices are in `rows` (n_taken,), in that order.

        Distinct cells that none of these rows has are dropped, and the rest are numbered anew.
        """
        old_codes = self.codes[rows]
        used_codes, first_rows = np.unique(old_codes, return_index=True)
        is_cell = used_codes >= 0
        order_of_appearance = first_rows[is_cell].argsort()
        used_codes = used_codes[is_cell][order_of_appearance]

        # The index −1 picks an array's last entry. One extra entry there keeps the code −1 as −1.
        new_code_of = np.full(len(self.distinct) + 1, _NO_CELL, np.int32)
        new_code_of[used_codes] = np.arange(len(used_codes))
        distinct = [self.distinct[code] for code in used_codes.tolist()]
        return type(self)(distinct, new_code_of[old_codes])

    def merged_with(self, other: Self) -> tuple[list[str], Ids, Ids]:
        """The distinct cells of two columns together, and each column's codes among them.

        The codes are (n_rows,) for this column and (n_other_rows,) for `other`. A −1 stays −1.
        """
        merged = self.of([*self.distinct, *other.distinct])
        first_new_codes, second_new_codes = np.split(merged.codes, [len(self.distinct)])
        # The index −1 picks an array's last entry. So with a −1 appended, the code −1 stays −1.
        first_codes = np.append(first_new_codes, np.int32(_NO_CELL))[self.codes]
        second_codes = np.append(second_new_codes, np.int32(_NO_CELL))[other.codes]
        return list(merged.distinct), first_codes, second_codes


class CellCollector:
    """Builds `Cells` from rows that come in order. A row that is passed over has no cell."""

    def __init__(self) -> None:
        self._code_of = numbering()
        self._codes = array("i")

    def _pad_to(self, n_rows: int) -> None:
        self._codes.extend([_NO_CELL] * (n_rows - len(self._codes)))

    def add(self, row: int, cell: str) -> None:
        if row > len(self._codes):
            self._pad_to(row)
        self._codes.append(self._code_of[cell])

    def finish(self, rows: int) -> Cells:
        """The column, given how many rows there are in all."""
        self._pad_to(rows)
        return Cells(list(self._code_of), np.array(self._codes, np.int32))
