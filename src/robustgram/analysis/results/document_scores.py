"""Each document's score, with its columns. Rows are made on demand, since there may be millions."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...corpus.origins import Origins
from ...formats import destination, output_kinds
from ...formats.spreadsheet import as_text, write_csv
from ...runtime.arrays import Bools, Doubles, Longs
from ...runtime.errors import counted
from ...runtime.tables import Tabular
from .passages import metadata_column

FEWEST_KNOWN_TOKENS = 5  # that a document needs for a score


@dataclass(frozen=True, eq=False, repr=False)
class DocumentScores(Tabular):
    """A table with a row for each document. The rows and arrays are in the order of the files."""

    scores: Doubles  # (n_documents,), with NaN for a document that has no score
    standard_errors: Doubles
    _tokens: Longs
    _known_tokens: Longs
    _is_copy: Bools
    _origins: Origins | None
    _entries: Longs  # where each document stands among the `_origins`

    def __len__(self) -> int:
        return len(self.scores)

    def __repr__(self) -> str:
        return f"<The scores of {counted(len(self), 'document')}>"

    def __iter__(self) -> Iterator[dict[str, Any]]:
        origins = self._origins
        columns = origins.columns if origins else {}
        for position, entry in enumerate(self._entries.tolist()):
            has_score = not np.isnan(self.scores[position])
            row = {
                "document": position + 1,
                "name": origins.name(entry) if origins else f"document {position + 1}",
                "score": float(self.scores[position]) if has_score else None,
                "standard_error": float(self.standard_errors[position]) if has_score else None,
                "tokens": int(self._tokens[position]),
                "known_tokens": int(self._known_tokens[position]),
                "repeated": bool(self._is_copy[position]),
                "note": "" if has_score else self._why_no_score(position),
            }
            for name, cells in columns.items():
                row[metadata_column(name, row)] = cells[entry] if cells.codes[entry] >= 0 else ""
            yield row

    def _why_no_score(self, position: int) -> str:
        known = counted(int(self._known_tokens[position]), "word")
        return (
            f"too little text: the model knows {known} of it, and {FEWEST_KNOWN_TOKENS} are needed"
        )

    def to_dicts(self) -> list[dict[str, Any]]:
        return list(self)

    def save(self, path: Path, raw: bool = False) -> None:
        """Write the table as CSV. With `raw`, nothing is changed for the sake of a spreadsheet."""
        with (
            destination.replacing(path, output_kinds.SCORES) as draft,
            draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
        ):
            write_csv(file, (row if raw else map(as_text, row) for row in self._cells()))

    def _cells(self) -> Iterator[list[Any]]:
        for position, row in enumerate(self):
            if position == 0:
                yield list(row)
            yield list(row.values())
