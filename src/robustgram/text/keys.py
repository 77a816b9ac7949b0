"""Find each document's row in a table of speeches or speakers, by the cells that they share.

Those shared cells are the *key*, such as a speaker's ID, or a country and a year together. A
document is given here as its cells, by column. `find_key_join` works out from a sample of documents
which columns make the key. The *plain* form of a name or cell ignores case and outer spaces.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..runtime.errors import RobustgramError, list_some
from .metadata import Rows
from .tables import Table, plain
from .word_lists import is_index_name

# The columns of documents that hold IDs. A table may have the same IDs under any name.
ID_COLUMNS = "id", "who", "speaker"
_PADDED_NUMBER = re.compile(r"0*(\d+?)(?:\.0)?")  # captures the 3 of "003" or "3.0"


def _comparable(cell: str) -> str:
    """A cell without what two programs may write differently, as in #ada and ada, or 03 and 3."""
    text = plain(cell).removeprefix("#")
    number = _PADDED_NUMBER.fullmatch(text)
    return number[1] if number else text


@dataclass(frozen=True)
class KeyJoin:
    """A join of documents to a table, on one or more pairs of columns that make a key."""

    table: Table
    rows: Rows
    document_columns: tuple[str, ...]  # in their plain form
    table_indices: tuple[int, ...]  # the table's column for each of `document_columns`

    @cached_property
    def _rows_by_key(self) -> dict[tuple[str, ...], Rows]:
        """The rows that have each key. At most two are kept, which shows that a key repeats."""
        rows_by_key: defaultdict[tuple[str, ...], Rows] = defaultdict(list)
        for line, row in self.rows:
            key = tuple(_comparable(row[index]) for index in self.table_indices)
            if not all(key):
                continue
            earlier_rows = rows_by_key[key]
            # A row that is only given twice does no harm.
            if len(earlier_rows) < 2 and all(row != earlier for _, earlier in earlier_rows):
                earlier_rows.append((line, row))
        return dict(rows_by_key)

    @cached_property
    def _indices_by_name(self) -> dict[str, int]:
        return self.table.indices_by_name()

    @property
    def table_side(self) -> str:
        """The table's columns that make the key, for a message."""
        return " and ".join(map(self.table.label_of, self.table_indices))

    @property
    def document_side(self) -> str:
        """The documents' columns that make the key, for a message."""
        return " and ".join(self.document_columns)

    @property
    def description(self) -> str:
        return f"its {self.table_side} to the documents' {self.document_side}"

    @property
    def is_by_name(self) -> bool:
        """Whether the key's columns have the same names on both sides."""
        table_columns = tuple(plain(self.table.columns[index]) for index in self.table_indices)
        return self.document_columns == table_columns

    def key(self, cells: Mapping[str, str]) -> tuple[str, ...]:
        """The key of the document that has these cells. A part that it lacks is empty."""
        by_plain_name = {plain(name): cell for name, cell in cells.items()}
        return tuple(_comparable(by_plain_name.get(name, "")) for name in self.document_columns)

    def matching_rows(self, cells: Mapping[str, str]) -> Rows:
        return self._rows_by_key.get(self.key(cells), [])

    def look_up(self, cells: Mapping[str, str]) -> dict[str, str] | None:
        """What the table says of the document that has these cells, or None if it has no row."""
        rows = self.matching_rows(cells)
        if not rows:
            return None
        _, row = rows[0]
        return {name: row[index] for name, index in self._indices_by_name.items()}

    def check_unique(self) -> None:
        """Fail if two different rows have one key."""
        for rows in self._rows_by_key.values():
            if len(rows) > 1:
                (line, row), (other_line, _) = rows
                key_cells = [row[index] for index in self.table_indices]
                raise RobustgramError(
                    f"{self.table.name}, lines {line} and {other_line}: both have the "
                    f"{self.table_side} {list_some(key_cells)}, so it is unclear which of the two "
                    "rows to use. Give each speech or speaker only one row."
                )


class _ColumnPair(NamedTuple):
    """A column of the documents and a column of the table that may hold the same keys."""

    document_column: str
    table_index: int


class _ScoredJoin(NamedTuple):
    join: KeyJoin
    is_unique: bool  # No document has more than one row.
    n_matched: int  # documents that have a row


def _cells_by_column(documents: Sequence[Mapping[str, str]]) -> dict[str, set[str]]:
    """The documents' distinct cells in each column, in the form in which they are compared."""
    cells_by_column = defaultdict(set)
    for cells in documents:
        for name, cell in cells.items():
            cells_by_column[plain(name)].add(_comparable(cell))
    return dict(cells_by_column)


def _may_be_renamed_key(
    document_column: str, table_column: str, are_numbers: bool, is_name_part: bool
) -> bool:
    """Whether two columns that have cells in common may be one key, whatever their names.

    Numbers under another name, such as a session's and a row's, match too easily. So a table's
    column that holds only numbers (`are_numbers`) must stand for an ID, and must not be the table's
    row numbers. `is_name_part` says that the documents' column comes from the pattern of --names.
    """
    is_id = document_column in ID_COLUMNS or (
        table_column == "id" and document_column.endswith("id")
    )
    if are_numbers:
        return is_id and not is_index_name(table_column)
    return is_id or is_name_part


def _column_pairs(
    table: Table,
    rows: Rows,
    documents: Sequence[Mapping[str, str]],
    name_parts: Collection[str],
    stated_column: str,
) -> tuple[list[_ColumnPair], list[_ColumnPair]]:
    """The pairs of columns that may be in a key, as two lists.

    In the first list, a pair has the same name in the documents and in the table. In the second,
    the names differ and some cells match. The arguments are those of `find_key_join`.
    """
    document_cells = _cells_by_column(documents)
    table_indices: Sequence[int] = range(len(table.columns))
    if stated_column:  # It may be a column of the documents, or one of the table.
        stated_name = plain(stated_column)
        if stated_name in document_cells and not table.indices_of(stated_column):
            document_cells = {stated_name: document_cells[stated_name]}
        else:
            table_indices = [table.index_of(stated_column, "--file-column")]

    plain_parts = set(map(plain, name_parts))
    same_named = []
    renamed = []
    for index in table_indices:
        table_column = plain(table.columns[index])
        table_cells = {_comparable(row[index]) for _, row in rows} - {""}
        are_numbers = all(map(str.isdecimal, table_cells))
        for column, cells in document_cells.items():
            overlaps = not table_cells.isdisjoint(cells)
            is_name_part = column in plain_parts
            has_same_name = column == table_column and not is_index_name(table_column)
            may_be_key = _may_be_renamed_key(column, table_column, are_numbers, is_name_part)
            if has_same_name and (overlaps or is_name_part):
                same_named.append(_ColumnPair(column, index))
            elif overlaps and (stated_column or may_be_key):
                renamed.append(_ColumnPair(column, index))
    return same_named, renamed


def _candidate_joins(
    table: Table, rows: Rows, same_named: list[_ColumnPair], renamed: list[_ColumnPair]
) -> Iterator[KeyJoin]:
    """The joins worth trying, in order.

    The first is on all the columns that have the same name on both sides. The second leaves `id`
    out of that key, since a document's `id` may be a speech's where the table's is a speaker's.
    Each of the rest is on one pair of columns with different names.
    """
    without_id = [pair for pair in same_named if pair.document_column != "id"]
    keys = [tuple(same_named), tuple(without_id)]
    keys += [(pair,) for pair in renamed]
    for key in dict.fromkeys(keys):
        if key:
            document_columns, table_indices = zip(*key, strict=True)
            yield KeyJoin(table, rows, document_columns, table_indices)


def _disagree(first: KeyJoin, second: KeyJoin, documents: Sequence[Mapping[str, str]]) -> bool:
    """Whether two joins give some document different rows."""
    for cells in documents:
        first_rows = first.matching_rows(cells)
        second_rows = second.matching_rows(cells)
        if first_rows and second_rows and first_rows != second_rows:
            return True
    return False


def _best_join(scored: list[_ScoredJoin], documents: Sequence[Mapping[str, str]]) -> KeyJoin:
    """The join that matches the most documents, among those that give no document two rows.

    It is an error if another join matches over half as many, and gives a document another row.
    """
    best = max(scored, key=lambda candidate: (candidate.is_unique, candidate.n_matched))
    best.join.check_unique()
    for rival in scored:
        is_close = rival.is_unique and 2 * rival.n_matched > best.n_matched
        if is_close and _disagree(best.join, rival.join, documents):
            raise RobustgramError(
                f"The table {best.join.table.name} can be matched to the documents in two ways: by "
                f"matching {best.join.description}, or {rival.join.description}. The two ways "
                "disagree about which row describes a document. Name the right column with "
                "--file-column."
            )
    return best.join


def find_key_join(
    table: Table,
    rows: Rows,
    documents: Sequence[Mapping[str, str]],
    name_parts: Collection[str] = (),
    stated_column: str = "",
) -> KeyJoin | None:
    """The join that gives most of these documents one row each, or None if none gives any a row.

    `name_parts` are the columns of --names, and `stated_column` is that of --file-column.
    """
    same_named, renamed = _column_pairs(table, rows, documents, name_parts, stated_column)
    if stated_column and same_named:
        renamed = []
    scored: list[_ScoredJoin] = []
    for join in _candidate_joins(table, rows, same_named, renamed):
        row_counts = [len(join.matching_rows(cells)) for cells in documents]
        n_matched = len(row_counts) - row_counts.count(0)
        if not n_matched:
            continue
        # If the first join that matches is on columns of the same names, no other is tried. The
        # name `id` is too weak for that, as it may be a speech's here and a speaker's there.
        if not scored and join.is_by_name and "id" not in join.document_columns:
            join.check_unique()
            return join
        scored.append(_ScoredJoin(join, max(row_counts) == 1, n_matched))
    return _best_join(scored, documents) if scored else None
