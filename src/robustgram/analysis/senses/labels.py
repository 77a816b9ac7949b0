"""The table in which a person names and merges kinds, and gives single uses theirs.

A row of a kind lists the IDs of all its uses, in as many columns as a spreadsheet's cells need. A
row of one use has its ID, or else a passage. So the table that --uses writes is one of labels too.
"""

import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...corpus.encoded import Corpus
from ...formats import destination, output_kinds
from ...formats.spreadsheet import as_text, from_text, write_csv
from ...options import resolve
from ...runtime.arrays import Longs
from ...runtime.errors import RobustgramError, some
from ...text.entries import Entry
from ...text.readers.job import Job
from ...text.readers.table import BY_ENDING, FORMATS
from ...text.tables import plain
from ..embedders.protocol import around

UseIds: TypeAlias = NDArray[np.bytes_]

MOST_KINDS = 100
OWN_COLUMNS = "word", "kind", "use", "passage", "words"
_LETTERS, _REACH = 10, 25  # of an ID, which has no digit to be misread, and words on each side
_ID = re.compile(f"[a-z]{{{_LETTERS}}}")
ID_LIST = re.compile(r"all[ _.]uses[ _.\d]*")  # the name of a column that lists IDs
_IN_CELL = 2900  # IDs. Excel's cells hold 32,767 characters.
_SAVE_AGAIN = 'In Excel, save it as "CSV UTF-8" or as a workbook, and give that file.'
_BATCH = 1 << 14


def ids_of(corpus: Corpus, places: Longs) -> UseIds:
    """A hash of the words around each use in its line. Files hold these, so it cannot change."""
    found, codes = np.empty(len(places), np.uint64), np.zeros(len(corpus.keys) + 1, np.uint64)
    for part in (slice(at, at + _BATCH) for at in range(0, len(places), _BATCH)):
        near = around(corpus, places[part], _REACH)
        for word in np.unique(near[(near >= 0) & (codes[near] == 0)]).tolist():
            codes[word] = 1 + zlib.crc32(str(corpus.keys[word]).encode(errors="replace"))
        mixed = np.zeros(len(near), np.uint64)
        for column in codes[near].T:
            mixed = (mixed ^ column) * np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> np.uint64(32)
        found[part] = mixed
    digits = found[:, None] // np.uint64(26) ** np.arange(_LETTERS, dtype=np.uint64) % np.uint64(26)
    return (digits + ord("a")).astype(np.uint8).view(f"S{_LETTERS}").ravel()


@dataclass(frozen=True)
class Label:
    """A row of the table."""

    line: int
    word: str
    kind: str
    ids: Sequence[str]
    passage: str
    whole: bool  # it lists a kind's uses, and does not name single ones


@dataclass(frozen=True)
class Labels:
    name: str
    rows: Sequence[Label]
    # The file as it is, with the user's own columns: each line, and its cells by their columns.
    table: Sequence[tuple[int, Mapping[str, str]]] = ()

    def error(self, row: Label, message: str) -> RobustgramError:
        return RobustgramError(f"{self.name}, line {row.line:,}: {message}")


def _headings(columns: Sequence[str]) -> list[str]:
    """A distinct name for each column. Ours are spelt as we write them."""
    headings: list[str] = []
    for at, name in enumerate(columns, 1):
        heading = plain(name) if plain(name) in OWN_COLUMNS else from_text(name)
        headings.append(
            heading if heading and heading not in headings else f"{heading} {at}".strip()
        )
    return headings


def read_labels(path: Path) -> Labels:
    read = FORMATS[BY_ENDING.get((entry := Entry.of(path)).suffix, "csv")].table
    if not read:
        raise RobustgramError(f"{path} is no table. Give --labels a CSV file or a spreadsheet.")
    table = read(Job(entry, resolve({}), hint="kind", cure=_SAVE_AGAIN))
    names = [plain(name) for name in table.columns]
    lists = [at for at, name in enumerate(names) if ID_LIST.fullmatch(name)]
    if "kind" not in names or not (lists or {"use", "passage"} & {*names}):
        raise RobustgramError(
            f"{path} has the columns {some(table.columns, 12)}. It needs kind, and use or passage. "
            "Start from the file that `senses --save-labels` writes."
        )
    rows: list[Label] = []
    as_it_is: list[tuple[int, Mapping[str, str]]] = []
    labels = Labels(str(path), rows, as_it_is)
    headings = _headings(table.columns)
    for line, cells in table.rows(list(range(len(names)))):
        as_it_is.append((line, dict(zip(headings, map(from_text, cells), strict=True))))
        own = {n: from_text(cell.strip()) for n, cell in zip(names[::-1], cells[::-1], strict=True)}
        every, single = " ".join(cells[at] for at in lists).split(), own.get("use", "").split()
        ids, kind = [key.lower() for key in single or every], " ".join(own["kind"].split())
        row = Label(
            line, own.get("word", ""), kind, ids, own.get("passage", ""), not single and bool(every)
        )
        if wrong := [key for key in ids if not _ID.fullmatch(key)]:
            raise labels.error(row, f"{wrong[0][:40]!r} is no use's ID. Copy it again from --uses.")
        if every and single:
            raise labels.error(
                row, "it lists a kind's uses and names one more. Give that its own row."
            )
        if row.whole and not kind:
            raise labels.error(row, "the kind has no name. Give it one, or that of another kind.")
        if kind and not (ids or row.passage):
            raise labels.error(
                row, f"the kind {kind!r} has no use. Fill in the use or the passage."
            )
        rows += [row] if kind else []
    if not rows:
        raise RobustgramError(f"{path} gives no use a kind. Fill in the column kind.")
    return labels


def listing(ids: UseIds) -> dict[str, str]:
    """The cells that list a kind's uses."""
    parts = enumerate(ids[at : at + _IN_CELL] for at in range(0, len(ids), _IN_CELL))
    return {f"all uses {at + 1}": b" ".join(part.tolist()).decode() for at, part in parts}


def write_rows(file: Any, names: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    write_csv(file, [map(as_text, names)])
    write_csv(file, ([as_text(row.get(name, "")) for name in names] for row in rows))


def write_labels(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    """With a byte-order mark, without which Excel would garble the words."""
    names = list({name: None for row in rows for name in row})
    with (
        destination.replacing(path, output_kinds.ANY) as draft,
        draft.open("w", encoding="utf-8-sig", newline="") as file,
    ):
        write_rows(file, names, rows)
