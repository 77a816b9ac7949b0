"""Find each file's row in a table that describes the files."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TypeAlias

from ..runtime.errors import RobustgramError, counted, some, warn
from .entries import Entry
from .tables import Table, plain
from .word_lists import is_index_name

Rows: TypeAlias = list[tuple[int, list[str]]]  # each with its line
_ENDING = re.compile(r"\.[a-z][a-z0-9]{0,6}$")
_ABSOLUTE = re.compile(r"\s*(?:[/\\]|[A-Za-z]:[/\\]|file:)")
_DEEPEST = 40  # folders of a path that are compared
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


def _path_ends(entries: Sequence[Entry]) -> dict[str, list[int]]:
    """The files that each end of a path may mean. An end holds a file's whole place in the corpus.

    A table's paths may start on another machine, so only their ends can be relied on.
    """
    files = defaultdict(list)
    for file, entry in enumerate(entries):
        parts = Path(entry.name).absolute().parts if entry.path else entry.place.parts
        for length in range(len(entry.place.parts), len(parts) + 1):
            end = plain("/".join(parts[-length:]))
            files[end].append(file)
            files[_ENDING.sub(".*", end)].append(file)  # under any ending
    return files


def _by_path_end(cells: list[str], ends: dict[str, list[int]]) -> dict[int, list[int]]:
    """For each file, the rows whose paths share the longest end with that file's path.

    A cell may list several paths, with semicolons between them.
    """
    likeness: defaultdict[int, dict[int, tuple[bool, int]]] = defaultdict(dict)  # by file and row
    for row, cell in enumerate(cells):
        for path in cell.split(";") if "/" in cell or ";" in cell else ():
            parts = path.strip().split("/")[-_DEEPEST:]
            if not _ENDING.search(parts[-1]):
                continue
            exact = ["/".join(parts[at:]) for at in range(len(parts))]
            renamed = [_ENDING.sub(".*", end) for end in exact]
            end = next((end for end in (*exact, *renamed) if end in ends), "")
            for file in ends.get(end, ()):
                likeness[file][row] = end in exact, end.count("/")
    found = {}
    for file, rows in likeness.items():
        best = max(rows.values())
        found[file] = [row for row, score in rows.items() if score == best]
    return found


def _join(
    place: int, name: str, cells: list[str], aliases: list[list[str]], ends: dict[str, list[int]]
) -> _Join:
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
    taken = {at for found in rows for at in found}
    spare = ["" if at in taken else cell for at, cell in enumerate(cells)]
    for file, found in _by_path_end(spare, ends).items():
        rows[file] = rows[file] or found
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


def described(
    entries: Sequence[Entry], table: Table, rows: Rows, column: str
) -> tuple[str, list[list[str] | None]]:
    """The column that names the files, which is sought unless it is given, and each file's row."""
    every = list(range(len(table.columns)))
    places = [table.place(column, "--file-column")] if column else every
    aliases = list(map(_aliases, entries))
    ends = _path_ends(entries)
    joins = [
        _join(at, table.columns[at], [row[at] for _, row in rows], aliases, ends) for at in places
    ]
    if not (joins := [join for join in joins if join.size]):
        raise RobustgramError(
            f"{table.name} matches no document: no cell of "
            f"{some([table.columns[at] for at in places], 30)} names a file such as "
            f"{some([str(entry.place) for entry in entries], 2)}, and no column is shared with "
            "the documents. Add a column that names the files, or give a column the same name as "
            "the corpus's column or the part of --names that it matches."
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
        if not found:
            continue
        other = owners.setdefault(found[0], entry)
        lists_several = ";" in rows[found[0]][1][best.place]
        if other is not entry and not lists_several:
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
    described_rows: list[list[str] | None] = []
    for entry, found in zip(entries, best.rows, strict=True):
        row = list(rows[found[0]][1]) if found else None
        if row and _ABSOLUTE.match(row[best.place]):  # a study must not tell of its maker's folders
            row[best.place] = str(entry.place)
        described_rows.append(row)
    return best.name or str(best.place + 1), described_rows
