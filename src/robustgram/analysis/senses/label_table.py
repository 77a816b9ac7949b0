"""Make the rows of a file of labels, and lose nothing that an earlier such file holds."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...text.tables import plain
from .describing import distinctive_words, marked_passage, typical_places
from .labels import ID_LIST, OWN_COLUMNS, Label, Labels, listing
from .sorting import Kinds

Row = dict[str, Any]


def _rows_of_parts(kinds: Kinds) -> dict[int, Row]:
    """A row for each part that has uses, so that a merger can be undone."""
    contexts = kinds.contexts
    rows = {}
    for part, words in enumerate(distinctive_words(kinds, kinds.parts, len(kinds.part_names))):
        members = kinds.parts == part
        if members.any():
            passage, _ = marked_passage(contexts.study, typical_places(kinds, members)[0])
            row = {"word": contexts.word.name, "kind": kinds.part_names[part], "use": ""}
            row |= {"passage": passage, "words": ", ".join(map(str, words))}
            rows[part] = row | listing(contexts.ids[members])
    return rows


def _is_list(column: str) -> bool:
    return bool(ID_LIST.fullmatch(plain(column)))


def _with_ids(cells: Mapping[str, str], ids: Sequence[str]) -> Row:
    """The row, listing these uses in place of those that it did."""
    rest = {column: cell for column, cell in cells.items() if not _is_list(column)}
    return rest | listing(np.array(sorted(ids), "S"))


def _renewed(cells: Mapping[str, str], label: Label, kinds: Kinds) -> Row | None:
    """What becomes of a row that these kinds have followed, or None if its kind's row covers it."""
    part, contexts = kinds.of_lines[label.line]
    named = {**cells, "kind": kinds.part_names[part]}
    if label.whole:
        ids_here = kinds.contexts.ids.astype(str)
        ids_elsewhere = set(label.ids) - set(ids_here)
        return _with_ids(named, [*ids_elsewhere, *ids_here[kinds.parts == part]])
    has_notes = any(cell for column, cell in cells.items() if column not in OWN_COLUMNS)
    has_all_texts = not kinds.contexts.study.corpus.read_with.get("where")
    return None if len(contexts) and has_all_texts and not has_notes else named


def label_rows(every: Sequence[Kinds], given: Labels | None = None) -> list[Row]:
    """The table for these words' kinds. The other words, uses and notes of `given` stay in it."""
    labels = {label.line: label for label in given.rows} if given else {}
    fresh = [_rows_of_parts(kinds) for kinds in every]
    rows: list[Row] = []
    for line, cells in given.table if given else ():
        followers = [at for at, kinds in enumerate(every) if line in kinds.of_lines]
        label = labels.get(line)
        if not label or len(followers) != 1:
            # The row is about another word, or about several, and keeps what it says.
            rows.append(_with_ids(cells, label.ids) if label and label.whole else dict(cells))
            continue
        kinds = every[followers[0]]
        row = _renewed(cells, label, kinds)
        if row is not None and label.whole:
            row = fresh[followers[0]].pop(kinds.of_lines[line][0], {}) | row
        rows += [] if row is None else [row]
    rows += [row for of_word in fresh for row in of_word.values()]
    others = [column for row in rows for column in row if column not in OWN_COLUMNS]
    others = sorted(dict.fromkeys(others), key=_is_list)  # the long lists of IDs come last
    columns = [*OWN_COLUMNS, *others]
    return [{column: row.get(column, "") for column in columns} for row in rows]
