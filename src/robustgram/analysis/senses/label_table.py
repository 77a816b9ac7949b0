"""Write a file of labels, and lose nothing that an earlier such file holds.

A file of labels is the table in which a person names senses. It has a row for each cluster of a
word's uses, which lists those uses by their IDs, and the person may add rows for single uses.
Clusters that are given the same name are one sense.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from ...formats import destination, output_kinds
from ...formats.spreadsheet import as_text, write_csv
from ..numeric.codes import batch_slices
from .describing import typical_passages, with_brackets, words_of_clusters
from .labels import OUR_COLUMNS, Label, Labels, is_id_list
from .sorting import SortedUses
from .use_ids import UseIds

Row = dict[str, Any]

_IDS_PER_CELL = 2900  # Excel's cells hold 32,767 characters


def save_labels(path: Path, sortings: Sequence[SortedUses], earlier: Labels | None) -> None:
    save_rows(path, label_rows(sortings, earlier))


def save_rows(path: Path, rows: Sequence[Row]) -> None:
    """Write the table as CSV, with a byte-order mark, without which Excel would garble words."""
    with (
        destination.replacing(path, output_kinds.ANY) as draft,
        draft.open("w", encoding="utf-8-sig", newline="") as file,
    ):
        write_table(file, _columns_of(rows), rows)


def write_table(file: TextIO, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Write CSV in which no cell can be taken for a spreadsheet's formula."""

    def cells_of(row: Mapping[str, Any]) -> list[Any]:
        return [as_text(row.get(column, "")) for column in columns]

    write_csv(file, [map(as_text, columns)])
    write_csv(file, map(cells_of, rows))


def label_rows(sortings: Sequence[SortedUses], earlier: Labels | None = None) -> list[Row]:
    """The table for some words' senses. The other words, uses and notes of `earlier` stay in it.

    All the rows have the same columns.
    """
    new_rows = [_rows_of_clusters(sorted_uses) for sorted_uses in sortings]
    rows = _renew_earlier_rows(earlier, sortings, new_rows) if earlier else []
    for rows_of_word in new_rows:
        rows.extend(rows_of_word.values())

    columns = _columns_of(rows)
    return [{column: row.get(column, "") for column in columns} for row in rows]


def _columns_of(rows: Sequence[Row]) -> list[str]:
    all_columns = dict.fromkeys(column for row in rows for column in row)
    other_columns = [column for column in all_columns if column not in OUR_COLUMNS]
    return [*OUR_COLUMNS, *sorted(other_columns, key=is_id_list)]  # the long lists come last


def _rows_of_clusters(sorted_uses: SortedUses) -> dict[int, Row]:
    """A row for each cluster that has uses, by the cluster's number.

    The clusters of one sense keep separate rows, so that a person can undo their merger.
    """
    contexts = sorted_uses.contexts
    rows = {}
    for cluster, words in enumerate(words_of_clusters(sorted_uses)):
        is_member = sorted_uses.context_clusters == cluster
        if not is_member.any():
            continue
        rows[cluster] = {
            "word": contexts.query.name,
            "kind": sorted_uses.cluster_names[cluster],
            "use": "",
            "passage": with_brackets(typical_passages(sorted_uses, is_member)[0]),
            "words": ", ".join(map(str, words)),
            **_id_cells(contexts.ids[is_member]),
        }
    return rows


def _renew_earlier_rows(
    earlier: Labels, sortings: Sequence[SortedUses], new_rows: list[dict[int, Row]]
) -> list[Row]:
    """The rows of an earlier file, brought up to date.

    `new_rows` has the rows of each of the `sortings`, by cluster. A new row that is merged into an
    earlier one is removed from `new_rows`, so that the caller can append those that are left.
    """
    label_of_line = {label.line: label for label in earlier.rows}
    rows = []
    for line, cells in earlier.table:
        label = label_of_line.get(line)
        # These are the indices of the sortings that followed this row.
        followers = [n for n, sorting in enumerate(sortings) if line in sorting.cluster_of_line]
        if not label or len(followers) != 1:
            # The row is about another word, or about several, and keeps what it says.
            rows.append(_with_ids(cells, label.ids) if label and label.is_cluster else dict(cells))
            continue

        sorted_uses = sortings[followers[0]]
        cluster = sorted_uses.cluster_of_line[line]
        renamed = {**cells, "kind": sorted_uses.cluster_names[cluster]}
        if label.is_cluster:
            new_row = new_rows[followers[0]].pop(cluster, {})
            rows.append(new_row | _with_ids(renamed, _ids_now(label, sorted_uses, cluster)))
        elif _must_keep_single_use(cells, sorted_uses):
            rows.append(renamed)
    return rows


def _ids_now(label: Label, sorted_uses: SortedUses, cluster: int) -> list[str]:
    """The IDs that are in a cluster now, and those of its earlier row that these texts lack."""
    ids_in_texts = sorted_uses.contexts.ids.astype(str)
    ids_elsewhere = set(label.ids) - set(ids_in_texts)
    return [*ids_elsewhere, *ids_in_texts[sorted_uses.context_clusters == cluster]]


def _must_keep_single_use(cells: Mapping[str, str], sorted_uses: SortedUses) -> bool:
    """Whether the row of a single use must stay, though its cluster's row now lists the use.

    It stays if the user has added notes to it, or if --where may have left the use out.
    """
    has_notes = any(cell for column, cell in cells.items() if column not in OUR_COLUMNS)
    has_only_some_texts = bool(sorted_uses.contexts.study.corpus.read_with.get("where"))
    return has_notes or has_only_some_texts


def _with_ids(cells: Mapping[str, str], ids: Sequence[str]) -> Row:
    """The row, listing these uses in place of those that it did."""
    other_cells = {column: cell for column, cell in cells.items() if not is_id_list(column)}
    return other_cells | _id_cells(np.array(sorted(ids), "S"))


def _id_cells(ids: UseIds) -> dict[str, str]:
    """The cells "all uses 1", "all uses 2" and so on, which list the IDs between spaces."""
    cells = {}
    for number, part in enumerate(batch_slices(len(ids), _IDS_PER_CELL), 1):
        cells[f"all uses {number}"] = b" ".join(ids[part].tolist()).decode()
    return cells
