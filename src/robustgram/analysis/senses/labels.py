"""Read the table in which a person names and merges senses, or corrects the sense of one use.

It has two sorts of row. The row of a sense cluster lists the IDs of all the cluster's uses, in as
many columns as a spreadsheet's cells need. The row of a single use has that use's ID, or else a
passage. So the table that --uses writes is a table of labels too. Its columns and the messages
say "kind" for what the code calls a sense.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...formats.spreadsheet import unescape_cell
from ...options import resolve
from ...runtime.errors import RobustgramError, list_some
from ...text.entries import Entry
from ...text.readers.job import ReadJob
from ...text.readers.table import BY_ENDING, FORMATS
from ...text.tables import plain
from .use_ids import USE_ID

MOST_SENSES = 100
OUR_COLUMNS = ("word", "kind", "use", "passage", "words")

# A column that lists IDs has a name such as "all uses 1", which R turns into "all.uses.1".
_ID_LIST_COLUMN = re.compile(r"all[ _.]uses[ _.\d]*")
_SAVE_AGAIN = 'In Excel, save it as "CSV UTF-8" or as a workbook, and give that file.'


@dataclass(frozen=True)
class Label:
    """A row of the table."""

    line: int  # in the file
    word: str  # it may be empty, and the row is then about whatever word is asked for
    sense: str
    ids: Sequence[str]  # of the uses that have the sense, or none if a passage says which
    passage: str
    is_cluster: bool  # it lists all the uses of a sense cluster, and does not name single ones


@dataclass(frozen=True)
class Labels:
    file_name: str
    rows: Sequence[Label]  # those that give a sense
    # Every row as it is, with the user's own columns: its line, and its cells by their columns.
    table: Sequence[tuple[int, Mapping[str, str]]] = ()


def is_id_list(column: str) -> bool:
    return bool(_ID_LIST_COLUMN.fullmatch(plain(column)))


def row_error(file_name: str, label: Label, problem: str) -> RobustgramError:
    return RobustgramError(f"{file_name}, line {label.line:,}: {problem}")


def read_labels(path: Path) -> Labels:
    entry = Entry.of(path)
    read_table = FORMATS[BY_ENDING.get(entry.suffix, "csv")].table
    if not read_table:
        raise RobustgramError(f"{path} is not a table. Give --labels a CSV file or a spreadsheet.")
    default_options = resolve({})
    # The hint is a column's name, by which the reader finds the header if a title is above it.
    table = read_table(ReadJob(entry, default_options, hint="kind", decoding_advice=_SAVE_AGAIN))

    names = [plain(column) for column in table.columns]  # in lower case, without outer spaces
    can_identify_uses = "use" in names or "passage" in names or any(map(is_id_list, names))
    if "kind" not in names or not can_identify_uses:
        raise RobustgramError(
            f"{path} has the columns {list_some(table.columns, 12)}. A file of labels needs the "
            "column kind, and either the column use or the column passage. Start from the file "
            "that `senses --save-labels` writes."
        )

    headings = _distinct_headings(table.columns)
    labels = []
    rows_as_they_are = []
    for line, cells in table.rows(list(range(len(names)))):
        rows_as_they_are.append((line, dict(zip(headings, map(unescape_cell, cells), strict=True))))
        label = _read_row(str(path), line, names, cells)
        if label.sense:
            labels.append(label)
    if not labels:
        raise RobustgramError(f"{path} puts no use in a sense cluster. Fill in the column kind.")
    return Labels(str(path), labels, rows_as_they_are)


def _distinct_headings(columns: Sequence[str]) -> list[str]:
    """A distinct name for each column. Our own columns are spelt as we write them."""
    headings: list[str] = []
    for number, column in enumerate(columns, 1):
        heading = plain(column) if plain(column) in OUR_COLUMNS else unescape_cell(column)
        while not heading or heading in headings:
            heading = f"{heading} {number}".strip()
        headings.append(heading)
    return headings


def _read_row(file_name: str, line: int, names: Sequence[str], cells: Sequence[str]) -> Label:
    """Read and check one row, whose columns have these plain `names`."""
    cell_of: dict[str, str] = {}
    listed_ids: list[str] = []
    for name, cell in zip(names, cells, strict=True):
        cell_of.setdefault(
            name, unescape_cell(cell.strip())
        )  # of two columns alike, the first counts
        if is_id_list(name):
            listed_ids += cell.split()
    single_ids = cell_of.get("use", "").split()

    label = Label(
        line,
        word=cell_of.get("word", ""),
        sense=" ".join(cell_of["kind"].split()),
        ids=[use_id.lower() for use_id in single_ids or listed_ids],
        passage=cell_of.get("passage", ""),
        is_cluster=bool(listed_ids) and not single_ids,
    )
    malformed = [use_id for use_id in label.ids if not USE_ID.fullmatch(use_id)]
    problem = ""
    if malformed:
        problem = (
            f"{malformed[0][:40]!r} is not the ID of a use. Copy the ID again from the table that "
            "--uses writes."
        )
    elif listed_ids and single_ids:
        problem = (
            "this row lists the uses of a whole sense cluster, and also names a single use. Give "
            "that use its own row."
        )
    elif label.is_cluster and not label.sense:
        problem = (
            "this sense cluster has no name. Name it in the column kind, or give it the name of "
            "another cluster to merge the two."
        )
    elif label.sense and not (label.ids or label.passage):
        problem = (
            f"this row names the sense cluster {label.sense!r}, but no use. Fill in the column use "
            "or the column passage."
        )
    if problem:
        raise row_error(file_name, label, problem)
    return label
