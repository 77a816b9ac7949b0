"""Where each document of a corpus came from, and its metadata.

A file holds one or more *texts*. A text is usually one document, but a debate or a play may have a
document for each of its *speeches*.

A column of metadata is kept as `Cells`: its distinct values, and for each document the code of its
value. A document that has no cell in the column has the code −1.
"""

from array import array
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..runtime.arrays import Doubles, Longs
from ..text.cells import CellCollector, Cells
from ..text.records import Document
from ..text.tables import no_column, plain

_N_EXAMPLES = 3  # values of each column, in its description


@dataclass(frozen=True, eq=False)
class Origins:
    """Each field has an entry for every document (n_documents,), as has each of the columns."""

    files: Cells  # the name of the document's file
    rows: Longs  # its line in a table, or 0 if it is no row
    numbers: Longs  # its number among the texts of its file, from 1. A text's speeches share one.
    columns: Mapping[str, Cells]
    # These two are there if the documents have been put in order of date.
    days: Doubles | None = None  # in years with a fraction. An undated document has infinity.
    positions: Longs | None = None  # the document's position in the order of reading

    @cached_property
    def starts_text(self) -> NDArray[np.bool_]:
        """Which documents (n_documents,) start a text. The others are its later speeches."""
        same_file = np.diff(self.files.codes) == 0
        same_number = np.diff(self.numbers) == 0
        is_row = self.rows[1:] != 0
        continues_text = same_file & same_number & ~is_row
        return np.append(True, ~continues_text)

    def name(self, document: int) -> str:
        """The name in messages of document number `document`, such as "letters.csv, row 12"."""
        row = int(self.rows[document])
        number = int(self.numbers[document])
        return Document(self.files[document], row, blocks=(), cells={}, number=number).name

    def describe_columns(self) -> dict[str, dict[str, Any]]:
        """For each column, the number of its distinct values, and the first few of them."""
        descriptions = {}
        for name, cells in self.columns.items():
            n_values = len(cells.distinct)
            examples = [cells.distinct[index] for index in range(min(_N_EXAMPLES, n_values))]
            descriptions[name] = {"values": n_values, "first": examples}
        return descriptions

    def position(self, document: int) -> int:
        """The position of document number `document` in the order of reading."""
        return document if self.positions is None else int(self.positions[document])

    def cells(self, document: int) -> dict[str, str]:
        """The cells of document number `document`, in the columns that its file has."""
        return {
            name: column[document]
            for name, column in self.columns.items()
            if column.codes[document] >= 0
        }

    def column(self, name: str, flag: str, corpus: str) -> Cells:
        """A column by its name, which each file may spell in its own case.

        The `flag` that asks for the column and the name of the `corpus` are for the error message.
        """
        spellings = [spelling for spelling in self.columns if plain(spelling) == plain(name)]
        if not spellings:
            raise no_column(corpus, name, list(self.columns), flag)
        if len(spellings) == 1:
            return self.columns[spellings[0]]
        spellings.sort(key=lambda spelling: spelling != name)  # the exact spelling goes first
        merged = self.columns[spellings[0]]
        for spelling in spellings[1:]:
            merged = _fill_gaps(merged, self.columns[spelling])
        return merged.taking(np.arange(len(self.rows)))  # this drops the cells that no row has

    def select_documents(self, documents: Longs) -> Self:
        """The origins of the documents with these numbers (n,), without columns they all lack."""
        columns = {}
        for name, column in self.columns.items():
            cells = column.taking(documents)
            if len(cells.distinct):
                columns[name] = cells
        files = self.files.taking(documents)
        subset = type(self)(files, self.rows[documents], self.numbers[documents], columns)
        if self.days is None or self.positions is None:
            return subset
        # The positions are numbered anew from 0, so that 7, 2, 4 become 2, 0, 1.
        reading_order = self.positions[documents].argsort(kind="stable")
        return replace(subset, days=self.days[documents], positions=reading_order.argsort())

    def divided(self, n_parts: int) -> Self:
        """The origins of a lone document's parts, which are numbered from 1."""
        copies = self.select_documents(np.zeros(n_parts, np.int64))  # document 0, once for each
        return replace(copies, numbers=np.arange(1, n_parts + 1), days=None, positions=None)

    def followed_by(self, other: Self, names: tuple[str, str]) -> Self:
        """These documents followed by the other corpus's, with the columns that both have.

        `names` are those of the two corpora. If a file's name occurs in both, every file's name
        gets that of its corpus added, as in "a.txt of letters".
        """
        first_files = self.files
        second_files = other.files
        if set(first_files.distinct) & set(second_files.distinct):
            first_files = _with_corpus_name(first_files, names[0])
            second_files = _with_corpus_name(second_files, names[1])
        shared_names = [name for name in self.columns if name in other.columns]
        both = type(self)(
            files=_joined(first_files, second_files),
            rows=np.append(self.rows, other.rows),
            numbers=np.append(self.numbers, other.numbers),
            columns={
                name: _joined(self.columns[name], other.columns[name]) for name in shared_names
            },
        )
        if self.days is None and other.days is None:
            return both
        return replace(both, days=np.concatenate([_days_or_nan(self), _days_or_nan(other)]))


def _joined(first: Cells, second: Cells) -> Cells:
    """A column with the rows of `first`, and then those of `second`."""
    distinct, first_codes, second_codes = first.merged_with(second)
    return Cells(distinct, np.concatenate([first_codes, second_codes]))


def _fill_gaps(column: Cells, fallback: Cells) -> Cells:
    """A column in which the rows that lack a cell take the one in `fallback`."""
    distinct, codes, fallback_codes = column.merged_with(fallback)
    return Cells(distinct, np.where(codes < 0, fallback_codes, codes))


def _with_corpus_name(files: Cells, corpus_name: str) -> Cells:
    return Cells([f"{file} of {corpus_name}" for file in files.distinct], files.codes)


def _days_or_nan(origins: Origins) -> Doubles:
    """The days (n_documents,). NaN marks a corpus without dates, still in the order of reading."""
    if origins.days is None:
        return np.full(len(origins.rows), np.nan)
    return origins.days


class OriginCollector:
    """Makes `Origins` from documents as they are read."""

    def __init__(self) -> None:
        self._files = CellCollector()
        self._rows = array("q")
        self._numbers = array("q")
        self._columns: defaultdict[str, CellCollector] = defaultdict(CellCollector)

    def add(self, document: Document) -> None:
        """Note the origin of the next document."""
        document_id = len(self._rows)
        self._files.add(document_id, document.file)
        self._rows.append(document.row or 0)
        self._numbers.append(document.number)
        for name, cell in document.cells.items():
            self._columns[name].add(document_id, cell)

    def finish(self) -> Origins | None:
        """The origins, or None if no document was added, as for token lists and events."""
        n_documents = len(self._rows)
        if not n_documents:
            return None
        return Origins(
            files=self._files.finish(n_documents),
            rows=np.array(self._rows, np.int64),
            numbers=np.array(self._numbers, np.int64),
            columns={name: column.finish(n_documents) for name, column in self._columns.items()},
        )
