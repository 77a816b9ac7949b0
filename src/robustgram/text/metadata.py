"""Find each file's row in a table that describes the files.

Each column is tried as the one that names the files, and the best is taken. A *tail* is the end of
a path, as "b/c.txt" is of "a/b/c.txt", and a *stem* is a path without its ending. In the helpers,
`file` is an index into the corpus's entries, and `row` is an index into the table's rows. Paths
and cells are compared in their *plain* form, which ignores case and outer spaces.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeAlias

from ..runtime.errors import RobustgramError, counted, list_some, warn
from .entries import Entry
from .tables import Table, plain
from .word_lists import is_index_name

Rows: TypeAlias = list[tuple[int, list[str]]]  # each row's line, and its cells
_ENDING = re.compile(r"\.[a-z][a-z0-9]{0,6}$")  # such as ".txt"
_ANY_ENDING = ".*"  # stands in a path for whatever ending it had
_ABSOLUTE_PATH = re.compile(r"\s*(?:[/\\]|[A-Za-z]:[/\\]|file:)")  # starts "/", "C:\" or "file:"
_MOST_PATH_PARTS = 40  # that are compared
# The usual names of a column of files, such as "file", "filename" or "doc_id".
_FILE_COLUMN = re.compile(r"(file|path|document|doc)[ _.-]?(name|id|path)?")
_COMPANION_TABLE = re.compile(r"(.+)[-_.]meta\.[ct]sv", re.IGNORECASE)  # such as "a-meta.tsv"


class _Aliases(NamedTuple):
    """The ways in which a table may name a file, in plain form and from the most exact."""

    with_ending: list[str]  # such as "texts/1850/a.txt", "1850/a.txt" and "a.txt"
    without_ending: list[str]  # such as "1850/a" and "a"


@dataclass(frozen=True)
class _FileJoin:
    """How one column of the table matches the files."""

    column_index: int
    column: str
    rows_of_files: list[list[int]]  # for each file, the indices of the rows that name it
    is_by_number: bool  # Only bare numbers match, as row numbers may by chance.

    @property
    def n_matched(self) -> int:
        """How many files have a row."""
        return sum(1 for rows in self.rows_of_files if rows)

    @property
    def is_unique(self) -> bool:
        """Whether no file has more than one row."""
        return all(len(rows) < 2 for rows in self.rows_of_files)

    def contradicts(self, other: "_FileJoin") -> bool:
        """Whether the two columns give some file different rows."""
        pairs = zip(self.rows_of_files, other.rows_of_files, strict=True)
        return any(rows and other_rows and rows != other_rows for rows, other_rows in pairs)


def _tails(parts: Sequence[str]) -> list[str]:
    """A path and each of its ends, from the longest: "a/b/c", "b/c" and "c"."""
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _aliases(entry: Entry) -> _Aliases:
    """The ways in which a table may name this file. It may leave out an ending such as .gz."""
    whole_path = PurePosixPath(entry.name.replace("\\", "/"))
    unpacked_path = (
        entry.relative_path.with_suffix("") if entry.is_compressed else entry.relative_path
    )
    with_ending: list[str] = []
    for path in (whole_path, entry.relative_path, unpacked_path):
        with_ending += map(plain, _tails(path.parts))
    without_ending = [plain(str(unpacked_path.with_suffix(""))), plain(unpacked_path.stem)]
    return _Aliases(with_ending, without_ending)


def _files_by_tail(entries: Sequence[Entry]) -> dict[str, list[int]]:
    """The indices of the files that each tail may mean. "b/c.txt" is also listed as "b/c.*".

    A table's paths may start on another machine, so only their tails can be relied on. A tail
    must hold at least the file's whole path within the corpus.
    """
    files_by_tail = defaultdict(list)
    for file, entry in enumerate(entries):
        parts = Path(entry.name).absolute().parts if entry.path else entry.relative_path.parts
        for length in range(len(entry.relative_path.parts), len(parts) + 1):
            tail = plain("/".join(parts[-length:]))
            files_by_tail[tail].append(file)
            files_by_tail[_ENDING.sub(_ANY_ENDING, tail)].append(file)
    return files_by_tail


def _rows_of_first(names: Iterable[str], rows_by_name: Mapping[str, list[int]]) -> list[int]:
    """The rows of the first of these names that has any."""
    for name in names:
        if name in rows_by_name:
            return rows_by_name[name]
    return []


def _match_by_name(cells: list[str], aliases: list[_Aliases]) -> list[list[int]]:
    """For each file, the rows that name it. Of its aliases, the first that any row has is used."""
    rows_by_cell = defaultdict(list)
    for row, cell in enumerate(cells):
        rows_by_cell[cell].append(row)
    return [
        _rows_of_first(chain(names.with_ending, names.without_ending), rows_by_cell)
        for names in aliases
    ]


def _match_by_stem(cells: Mapping[int, str], aliases: list[_Aliases]) -> dict[int, list[int]]:
    """For each file, the rows that name it under another ending, as a.xml does a.txt."""
    rows_by_stem = defaultdict(list)
    for row, cell in cells.items():
        ending = _ENDING.search(cell)
        if ending:
            rows_by_stem[cell[: ending.start()]].append(row)
    if not rows_by_stem:
        return {}
    rows_of_files = {}
    for file, names in enumerate(aliases):
        stems = (_ENDING.sub("", name) for name in names.with_ending)
        rows_of_files[file] = _rows_of_first(stems, rows_by_stem)
    return rows_of_files


class _Likeness(NamedTuple):
    """How well a path in a table fits a file's path. A greater one fits better."""

    has_same_ending: bool
    n_shared_folders: int


def _files_at(path: str, files_by_tail: Mapping[str, list[int]]) -> dict[int, _Likeness]:
    """The files that share the longest tail with a path, and how well they fit it.

    Files with another ending are considered only if no file fits with the path's own ending.
    """
    parts = path.strip().split("/")[-_MOST_PATH_PARTS:]
    if not _ENDING.search(parts[-1]):
        return {}
    exact_tails = _tails(parts)
    loose_tails = [_ENDING.sub(_ANY_ENDING, tail) for tail in exact_tails]
    for tail in (*exact_tails, *loose_tails):
        if tail in files_by_tail:
            likeness = _Likeness(tail in exact_tails, tail.count("/"))
            return dict.fromkeys(files_by_tail[tail], likeness)
    return {}


def _match_by_tail(
    cells: Mapping[int, str], files_by_tail: Mapping[str, list[int]]
) -> dict[int, list[int]]:
    """For each file, the rows whose paths share the longest end with that file's path.

    A cell may list several paths, with semicolons between them.
    """
    likenesses: defaultdict[int, dict[int, _Likeness]] = defaultdict(dict)  # by file, then row
    for row, cell in cells.items():
        if "/" not in cell and ";" not in cell:
            continue
        for path in cell.split(";"):
            for file, likeness in _files_at(path, files_by_tail).items():
                likenesses[file][row] = likeness
    rows_of_files = {}
    for file, likeness_of_row in likenesses.items():
        best = max(likeness_of_row.values())
        rows_of_files[file] = [row for row, likeness in likeness_of_row.items() if likeness == best]
    return rows_of_files


def _unmatched_cells(cells: list[str], rows_of_files: list[list[int]]) -> dict[int, str]:
    """The cells of the rows that name no file so far, by the index of their row."""
    matched_rows = set(chain.from_iterable(rows_of_files))
    return {row: cell for row, cell in enumerate(cells) if row not in matched_rows}


def _fill_gaps(rows_of_files: list[list[int]], weaker_matches: Mapping[int, list[int]]) -> None:
    """Give each file that has no row so far its rows from a weaker way of matching."""
    for file, rows in weaker_matches.items():
        if not rows_of_files[file]:
            rows_of_files[file] = rows


def _join_each_column(
    entries: Sequence[Entry], table: Table, rows: Rows, column_indices: Iterable[int]
) -> list[_FileJoin]:
    """How each of these columns matches the files: by name, else by stem, else by a path's end."""
    aliases = list(map(_aliases, entries))
    files_by_tail = _files_by_tail(entries)
    joins = []
    for index in column_indices:
        cells = [plain(row[index].replace("\\", "/").removeprefix("./")) for _, row in rows]
        rows_of_files = _match_by_name(cells, aliases)
        spare_cells = _unmatched_cells(cells, rows_of_files)
        _fill_gaps(rows_of_files, _match_by_stem(spare_cells, aliases))
        spare_cells = _unmatched_cells(cells, rows_of_files)
        _fill_gaps(rows_of_files, _match_by_tail(spare_cells, files_by_tail))
        is_by_number = all(cells[row].isdecimal() for row in chain.from_iterable(rows_of_files))
        joins.append(_FileJoin(index, table.columns[index], rows_of_files, is_by_number))
    return joins


def _contenders(joins: list[_FileJoin], leader: _FileJoin) -> list[_FileJoin]:
    """The columns that may be the one that names the files. `leader` matches the most files."""
    if not leader.is_by_number:
        return [
            join for join in joins if join.n_matched == leader.n_matched and not join.is_by_number
        ]
    # A column in which numbers repeat, such as a volume's, does not contend.
    unique_joins = [join for join in joins if join.is_unique]
    if not unique_joins:
        return [leader]
    # Numbers may match by chance, so names are preferred if they match at least half as many files.
    joins_by_name = [
        join
        for join in unique_joins
        if not join.is_by_number and 2 * join.n_matched >= leader.n_matched
    ]
    return joins_by_name or unique_joins


def _best_join(table_name: str, joins: list[_FileJoin]) -> _FileJoin:
    """The column that names the most files, preferring one with a header such as "file".

    It is an error if only row numbers match, or if two contenders give a file different rows.
    """
    leader = max(joins, key=lambda join: (join.n_matched, not join.is_by_number))
    contenders = _contenders(joins, leader)
    named_for_files = [join for join in contenders if _FILE_COLUMN.fullmatch(plain(join.column))]
    if named_for_files:
        contenders = named_for_files
    contenders = [
        join for join in contenders if not (join.is_by_number and is_index_name(join.column))
    ]
    if not contenders:
        number = leader.column_index + 1
        raise RobustgramError(
            f"{table_name}: only column {number} fits the files' names, but that column seems to "
            "hold row numbers, so the files might get the wrong rows. Add a column with the files' "
            f"names, or give --file-column {number} if the files really are named by these numbers."
        )
    best = max(contenders, key=lambda join: join.n_matched)
    for rival in contenders:
        if rival.contradicts(best):
            raise RobustgramError(
                f"{table_name}: both {best.column!r} and {rival.column!r} may name the files, but "
                "the two columns disagree about which row describes a file. Name the right column "
                "with --file-column."
            )
    return best


def _check_one_to_one(entries: Sequence[Entry], table: Table, rows: Rows, join: _FileJoin) -> None:
    """Fail if a file has two rows, or if a row that does not list several paths fits two files."""
    first_file_of_row: dict[int, Entry] = {}
    for entry, row_indices in zip(entries, join.rows_of_files, strict=True):
        if not row_indices:
            continue
        line, cells = rows[row_indices[0]]
        if len(row_indices) > 1:
            second_line, _ = rows[row_indices[1]]
            raise RobustgramError(
                f"{table.name}, lines {line} and {second_line}: both name {entry.name}, so it is "
                "unclear which row describes that file. Give the file only one row. If the rows "
                "describe separate speeches in the file, add a column with the speeches' IDs."
            )
        first_file = first_file_of_row.setdefault(row_indices[0], entry)
        lists_several = ";" in cells[join.column_index]
        if first_file is not entry and not lists_several:
            raise RobustgramError(
                f"{table.name}, line {line}: the name in this row may mean {first_file.name} or "
                f"{entry.name}. Write the file's folder and ending in the row too, so that only "
                "one file fits."
            )


def _warn_of_unmatched(entries: Sequence[Entry], table: Table, rows: Rows, join: _FileJoin) -> None:
    """Warn of files that have no row, and of rows that have no file."""
    matches = zip(entries, join.rows_of_files, strict=True)
    files = [str(entry.relative_path) for entry, row_indices in matches if not row_indices]
    if files:
        warn(
            f"{table.name} has no row for {counted(len(files), 'file')}: {list_some(files)}. The "
            "table's columns are empty for such files, so they belong to none of its groups or "
            "periods. Add a row for each, or check how the names are spelt in the table."
        )
    matched_rows = set(chain.from_iterable(join.rows_of_files))
    lines = [line for index, (line, _) in enumerate(rows) if index not in matched_rows]
    if lines:
        warn(
            f"{table.name} names no file of the corpus on {counted(len(lines), 'line')}: "
            f"{list_some(lines)}. Those rows are not used. Check whether a file is missing from "
            "the corpus, or its name is misspelt in the table."
        )


def _row_for(entry: Entry, cells: list[str], file_column_index: int) -> list[str]:
    """A copy of a file's row, in which an absolute path to the file is made relative.

    Results that are shared then do not reveal the folders of the user's machine.
    """
    row = list(cells)
    if _ABSOLUTE_PATH.match(row[file_column_index]):
        row[file_column_index] = str(entry.relative_path)
    return row


def match_files(
    entries: Sequence[Entry], table: Table, rows: Rows, stated_column: str
) -> tuple[str, list[list[str] | None]]:
    """The column that names the files, and each file's row, or None for a file that has none.

    The column is sought unless `stated_column`, that of --file-column, gives it.
    """
    column_indices: Sequence[int] = range(len(table.columns))
    if stated_column:
        column_indices = [table.index_of(stated_column, "--file-column")]
    joins = _join_each_column(entries, table, rows, column_indices)
    joins = [join for join in joins if join.n_matched]
    if not joins:
        columns = [table.columns[index] for index in column_indices]
        files = [str(entry.relative_path) for entry in entries]
        raise RobustgramError(
            f"{table.name} matches no document: no cell of {list_some(columns, 30)} names a file "
            f"such as {list_some(files, 2)}, and the table shares no column with the documents. "
            "Add a column with the files' names. Or rename a column of the table, so that it has "
            "the same name as the matching column of the corpus, or the matching part of --names."
        )
    join = joins[0] if stated_column else _best_join(table.name, joins)
    _check_one_to_one(entries, table, rows, join)
    _warn_of_unmatched(entries, table, rows, join)

    file_rows: list[list[str] | None] = []
    for entry, row_indices in zip(entries, join.rows_of_files, strict=True):
        if row_indices:
            _, cells = rows[row_indices[0]]
            file_rows.append(_row_for(entry, cells, join.column_index))
        else:
            file_rows.append(None)
    return table.label_of(join.column_index), file_rows


def companion_tables(entries: Iterable[Entry]) -> dict[str, Entry]:
    """The tables that each describe one file, as a-meta.tsv does a.txt, by that file's stem."""
    tables = {}
    for entry in entries:
        match = _COMPANION_TABLE.fullmatch(entry.relative_path.name)
        if match:
            tables[match[1]] = entry
    return tables
