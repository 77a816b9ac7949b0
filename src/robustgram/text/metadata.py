"""Find each file's row in a table that describes the files, or each speech's in one of those."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import PurePosixPath
from typing import TypeAlias

from ..runtime.errors import RobustgramError, counted, some, warn
from .entries import Entry
from .tables import Table, plain
from .word_lists import is_index_name

Rows: TypeAlias = list[tuple[int, list[str]]]  # each with its line
_ENDING = re.compile(r"\.[a-z][a-z0-9]{0,6}$")
_FILE_COLUMN = re.compile(r"(file|path|document|doc)[ _.-]?(name|id|path)?")


@dataclass(frozen=True)
class _Join:
    """What one column makes of the files."""

    place: int
    name: str
    rows: list[list[int]]  # for each file, those that name it
    by_number: bool  # only bare numbers match, as row numbers may by chance

    @property
    def size(self) -> int:
        return sum(map(bool, self.rows))

    def differs(self, other: "_Join") -> bool:
        return any(a and b and a != b for a, b in zip(self.rows, other.rows, strict=True))


def _aliases(entry: Entry) -> list[str]:
    """The ways in which a table may name a file, from the most exact."""
    place = entry.place.with_suffix("") if entry.packed else entry.place
    paths = PurePosixPath(entry.name.replace("\\", "/")), entry.place, place
    tails = ["/".join(path.parts[at:]) for path in paths for at in range(len(path.parts))]
    return [plain(name) for name in (*tails, str(place.with_suffix("")), place.stem)]


def _join(place: int, name: str, cells: list[str], aliases: list[list[str]]) -> _Join:
    cells = [plain(cell.replace("\\", "/").removeprefix("./")) for cell in cells]
    named = defaultdict(list)
    for at, cell in enumerate(cells):
        named[cell].append(at)
    rows = [next((named[alias] for alias in each if alias in named), []) for each in aliases]
    # A row that names no file may name one under another ending, as a.xml does a.txt.
    taken, renamed = {at for found in rows for at in found}, defaultdict(list)
    for at, cell in enumerate(cells):
        if at not in taken and (ending := _ENDING.search(cell)):
            renamed[cell[: ending.start()]].append(at)
    for file, each in enumerate(aliases if renamed else ()):
        stems = (_ENDING.sub("", alias) for alias in each[:-2])
        rows[file] = rows[file] or next((renamed[stem] for stem in stems if stem in renamed), [])
    return _Join(place, name, rows, all(cells[at].isdecimal() for found in rows for at in found))


def _chosen(table: str, joins: list[_Join]) -> _Join:
    """The column that names the most files, unless it may do so by chance."""
    best = max(joins, key=lambda join: (join.size, not join.by_number))
    if best.by_number:  # a column in which numbers repeat, such as a volume's, is no rival
        rivals = [j for j in joins if all(len(rows) < 2 for rows in j.rows)] or [best]
        rivals = [j for j in rivals if not j.by_number and 2 * j.size >= best.size] or rivals
    else:
        rivals = [join for join in joins if join.size == best.size and not join.by_number]
    rivals = [join for join in rivals if _FILE_COLUMN.fullmatch(plain(join.name))] or rivals
    rivals = [j for j in rivals if not (j.by_number and is_index_name(j.name))]
    if not rivals:
        raise RobustgramError(
            f"{table}: only column {best.place + 1} fits the files' names, and it seems to hold "
            f"row numbers. Add a column of the names, or give --file-column {best.place + 1}."
        )
    best = max(rivals, key=lambda join: join.size)
    if others := [join.name for join in rivals if join.differs(best)]:
        raise RobustgramError(
            f"{table}: both {best.name!r} and {others[0]!r} may name the files, and they give "
            "them different rows. Pick one with --file-column."
        )
    return best


def described_by(table: Entry) -> str:
    """The name of the file that a table describes alone, as a-meta.tsv does a.txt, or else ""."""
    found = re.fullmatch(r"(.+)[-_.]meta\.[ct]sv", table.place.name, re.IGNORECASE)
    return found[1] if found else ""


@dataclass(frozen=True)
class RowsById:
    """A table whose rows are of speeches or speakers."""

    cell: str  # of a document, which has the ID
    column: str
    rows: dict[str, dict[str, str]]

    def of(self, cells: Mapping[str, str]) -> dict[str, str] | None:
        return self.rows.get(_key(cells.get(self.cell, "")))


def _key(cell: str) -> str:
    return plain(cell).removeprefix("#")


def joined_by_id(
    table: str, columns: Mapping[str, int], rows: Rows, documents: Sequence[Mapping[str, str]]
) -> RowsById | None:
    """The join by which most of these documents get a row of their own, if any does."""
    best, most = None, 0
    for cell, (name, at) in product(("id", "who"), columns.items()):
        keys = Counter(_key(row[at]) for _, row in rows)
        found = [keys[key] for own in documents if (key := _key(own.get(cell, "")))]
        if max(found, default=0) == 1 and sum(found) > most:
            best, most = (cell, name, at), sum(found)
    if not best:
        return None
    cell, name, at = best
    lines: dict[str, int] = {}
    for line, row in rows:
        if (key := _key(row[at])) and lines.setdefault(key, line) != line:
            raise RobustgramError(
                f"{table}, lines {lines[key]} and {line}: both have the {name} {row[at]!r}. Give "
                "each speech or speaker one row."
            )
    cells = {_key(row[at]): {n: row[p] for n, p in columns.items()} for _, row in rows if row[at]}
    return RowsById(cell, name, cells)


def described(
    entries: Sequence[Entry], table: Table, rows: Rows, column: str
) -> tuple[str, list[list[str] | None]]:
    """The column that names the files, which is sought unless it is given, and each file's row."""
    every = list(range(len(table.columns)))
    places = [table.place(column, "--file-column")] if column else every
    aliases = list(map(_aliases, entries))
    joins = [_join(at, table.columns[at], [row[at] for _, row in rows], aliases) for at in places]
    if not (joins := [join for join in joins if join.size]):
        raise RobustgramError(
            f"{table.name} matches no document: no cell of "
            f"{some([table.columns[at] for at in places], 30)} names a file such as "
            f"{some([str(entry.place) for entry in entries], 2)}. Add a column that does."
        )
    best = joins[0] if column else _chosen(table.name, joins)
    owners: dict[int, Entry] = {}
    for entry, found in zip(entries, best.rows, strict=True):
        if len(found) > 1:
            first, second = (rows[at][0] for at in found[:2])
            raise RobustgramError(
                f"{table.name}, lines {first} and {second}: both name {entry.name}. "
                "Give it one row, or if the rows are of its speeches, a column of their IDs."
            )
        if found and (other := owners.setdefault(found[0], entry)) is not entry:
            raise RobustgramError(
                f"{table.name}, line {rows[found[0]][0]}: it may mean {other.name} or "
                f"{entry.name}. Give the folder and the ending too."
            )
    if lacking := [str(e.place) for e, found in zip(entries, best.rows, strict=True) if not found]:
        warn(f"{table.name} has no row for {counted(len(lacking), 'file')}: {some(lacking)}.")
    if spare := [number for at, (number, _) in enumerate(rows) if at not in owners]:
        warn(
            f"{table.name} names no file of the corpus on {counted(len(spare), 'line')}: "
            f"{some(spare)}."
        )
    return best.name or str(best.place + 1), [rows[at[0]][1] if at else None for at in best.rows]
