"""Find each document's row in a table of speeches or speakers, by the cells that they share."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..runtime.errors import RobustgramError, some
from .metadata import Rows
from .tables import Table, plain
from .word_lists import is_index_name

IDS = "id", "who", "speaker"  # a table may have these under any name
_PADDED_NUMBER = re.compile(r"0*(\d+?)(?:\.0)?")


def _comparable(cell: str) -> str:
    """A cell without what two programs may write differently, as in #ada and ada, or 03 and 3."""
    text = plain(cell).removeprefix("#")
    number = _PADDED_NUMBER.fullmatch(text)
    return number[1] if number else text


@dataclass(frozen=True)
class KeyJoin:
    """A document's row is the one whose cells at `places` equal the document's cells of `names`."""

    table: Table
    rows: Rows
    names: tuple[str, ...]  # in their plain form
    places: tuple[int, ...]

    @cached_property
    def _rows_by_key(self) -> dict[tuple[str, ...], Rows]:
        found: defaultdict[tuple[str, ...], Rows] = defaultdict(list)
        for line, row in self.rows:
            key = tuple(_comparable(row[at]) for at in self.places)
            # Two rows show that a key repeats. A row that is only given twice does no harm.
            if all(key) and len(found[key]) < 2 and all(row != other for _, other in found[key]):
                found[key].append((line, row))
        return dict(found)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return self.table.named()

    @property
    def columns(self) -> str:
        """The table's columns that make the key, for a message."""
        return " and ".join(self.table.columns[at] or str(at + 1) for at in self.places)

    @property
    def description(self) -> str:
        return f"its {self.columns} to the documents' {' and '.join(self.names)}"

    @property
    def is_by_name(self) -> bool:
        return self.names == tuple(plain(self.table.columns[at]) for at in self.places)

    def key(self, cells: Mapping[str, str]) -> tuple[str, ...]:
        by_name = {plain(name): cell for name, cell in cells.items()}
        return tuple(_comparable(by_name.get(name, "")) for name in self.names)

    def rows_of(self, cells: Mapping[str, str]) -> Rows:
        return self._rows_by_key.get(self.key(cells), [])

    def of(self, cells: Mapping[str, str]) -> dict[str, str] | None:
        """What the table says of the document that has these cells."""
        found = self.rows_of(cells)
        if not found:
            return None
        _, row = found[0]
        return {name: row[at] for name, at in self._columns.items()}

    def check_unique(self) -> None:
        for (line, row), *others in self._rows_by_key.values():
            if others:
                raise RobustgramError(
                    f"{self.table.name}, lines {line} and {others[0][0]}: both have the "
                    f"{self.columns} {some([row[at] for at in self.places])}. "
                    "Give each speech or speaker one row."
                )


def _candidates(
    table: Table,
    rows: Rows,
    documents: Sequence[Mapping[str, str]],
    name_parts: Collection[str],
    told: str,
) -> Iterator[KeyJoin]:
    """The joins worth trying. The first is by all the columns that have one name on both sides."""
    seen = defaultdict(set)  # the documents' cells in each column
    for cells in documents:
        for name, cell in cells.items():
            seen[plain(name)].add(_comparable(cell))
    places: Sequence[int] = range(len(table.columns))
    if told and plain(told) in seen and not table.places_of(told):  # it is the corpus's column
        seen = defaultdict(set, {plain(told): seen[plain(told)]})
    elif told:
        places = [table.place(told, "--file-column")]
    parts = set(map(plain, name_parts))
    shared = []
    renamed = []
    for at in places:
        column = plain(table.columns[at])
        values = {_comparable(row[at]) for _, row in rows} - {""}
        # Numbers under another name, such as a session's and a row's, match too easily.
        are_numbers = all(map(str.isdecimal, values))
        for name, cells_seen in seen.items():
            overlaps = not values.isdisjoint(cells_seen)
            is_id = name in IDS or (column == "id" and name.endswith("id"))
            are_row_numbers = are_numbers and is_index_name(column)
            may_be_key = (is_id and not are_row_numbers) or (name in parts and not are_numbers)
            if name == column and not is_index_name(column) and (overlaps or name in parts):
                shared.append((name, at))
            elif overlaps and (told or may_be_key):
                renamed.append((name, at))
    keys = [shared, [pair for pair in shared if pair[0] != "id"]]
    keys += [] if told and shared else [[pair] for pair in renamed]
    for pairs in dict.fromkeys(tuple(pairs) for pairs in keys if pairs):
        names, key_places = zip(*pairs, strict=True)
        yield KeyJoin(table, rows, names, key_places)


def _disagree(first: KeyJoin, second: KeyJoin, documents: Sequence[Mapping[str, str]]) -> bool:
    both = ((first.rows_of(cells), second.rows_of(cells)) for cells in documents)
    return any(one and other and one != other for one, other in both)


def joined_by_key(
    table: Table,
    rows: Rows,
    documents: Sequence[Mapping[str, str]],
    name_parts: Collection[str] = (),
    told: str = "",
) -> KeyJoin | None:
    """The join that gives most of these documents one row each, if any gives a document a row.

    `name_parts` are the columns of --names, and `told` is the column of --file-column.
    """
    scored: list[tuple[bool, int, KeyJoin]] = []  # whether it is unique, and documents matched
    for join in _candidates(table, rows, documents, name_parts, told):
        counts = [len(join.rows_of(cells)) for cells in documents]
        # Shared columns settle it, but for `id`, which may be a speech's and a speaker's.
        if not scored and any(counts) and join.is_by_name and "id" not in join.names:
            join.check_unique()
            return join
        if any(counts):
            scored.append((max(counts) == 1, sum(map(bool, counts)), join))
    if not scored:
        return None
    _, most, best = max(scored, key=lambda entry: entry[:2])
    best.check_unique()
    for is_unique, matched, rival in scored:
        if is_unique and 2 * matched > most and _disagree(best, rival, documents):
            raise RobustgramError(
                f"{table.name} may join {best.description}, or {rival.description}, and "
                "the two disagree. Name the right column with --file-column."
            )
    return best
