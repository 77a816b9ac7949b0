"""The results of `concordance` and of `Study.uses`, whose rows carry their documents' columns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...runtime.arrays import Floats, Key
from ...runtime.errors import import_extra
from ..design.groups import GroupName
from .result import Result


def metadata_column(name: str, taken_names: Mapping[str, Any]) -> str:
    """What a table calls a document's column, which must not hide one of the table's own."""
    while name in taken_names:
        name += " (metadata)"
    return name


def spread_metadata(rows: list[dict[str, Any]]) -> None:
    """Replace each row's `metadata` by a column for each name that any row has in it."""
    names = dict.fromkeys(name for row in rows for name in row["metadata"])
    for row in rows:
        metadata = row.pop("metadata")
        for name in names:
            row[metadata_column(name, row)] = metadata.get(name, "")


@dataclass(frozen=True)
class Passage:
    """One use of a word or phrase, with the text on each side."""

    file: str  # the file that has the use
    line: int  # the line of that file, or the row of a table
    left: str  # the text before the use
    match: str  # the word or phrase, as it was written
    right: str  # the text after the use
    metadata: Mapping[str, str] = field(default_factory=dict, hash=False)  # the document's columns
    group: GroupName | None = None  # the document's group, such as 1900, if `by` was given
    span: str = ""  # the group's full label, such as 1900–1909


class Passages(Result[Passage]):
    """A row for each passage."""

    totals: dict[str, int]  # each group's number of passages, including any that `top` left out
    files: int  # the number of files that have a passage
    empty_groups: list[str]  # the full labels of the groups that have documents, but no passage

    def __init__(self, rows: Iterable[Passage], totals: Mapping[str, int], files: int) -> None:
        super().__init__(rows)
        self.totals = dict(totals)
        self.files = files
        self.empty_groups = []

    def to_dicts(self) -> list[dict[str, Any]]:
        """The rows, with their metadata as further columns."""
        rows = super().to_dicts()
        for row in rows:
            if row["group"] is None:
                del row["group"], row["span"]
        spread_metadata(rows)
        return rows


@dataclass(frozen=True)
class Use:
    """One use of a word, with its passage and its vector."""

    word: Key  # the word that was asked about
    file: str  # the file that has the use
    line: int  # the line of that file, or the row of a table
    document: int  # the document's number, from 1; uses in one document are not independent
    passage: str  # the text around the use
    start: int  # where the word starts in the passage
    stop: int  # where the word stops, so that `passage[start:stop]` is the word
    repeated: bool  # whether the use is in text that copies earlier text
    metadata: Mapping[str, Any] = field(hash=False)  # the document's columns, as text or numbers
    vector: Floats = field(repr=False, compare=False)  # sums up the context; zeros if there is none


class Uses(Result[Use]):
    """A row for each use, in the order of the words and then of the text."""

    @property
    def vectors(self) -> Floats:
        """The matrix (n_uses, dim) of all the rows' vectors."""
        return np.array([use.vector for use in self], np.float32)

    def to_dicts(self) -> list[dict[str, Any]]:
        """The rows, with their metadata as further columns, and the vector as a last one."""
        rows = self._rows_without_vectors()
        for row, use in zip(rows, self, strict=True):
            row["vector"] = use.vector.tolist()
        return rows

    def to_pandas(self) -> Any:
        """The rows as a pandas `DataFrame`, with each vector in the columns v1, v2 and so on."""
        pandas = import_extra("pandas", "tables", "Data frames")
        dim = len(self[0].vector) if self else 0
        vector_columns = [f"v{number}" for number in range(1, dim + 1)]
        table = pandas.DataFrame(self._rows_without_vectors())
        # A column of the user's may be called v1 too, and then gets another name.
        table = table.rename(columns={name: f"{name} (metadata)" for name in vector_columns})
        vectors = pandas.DataFrame(self.vectors, columns=vector_columns)
        return pandas.concat([table, vectors], axis=1)

    def _rows_without_vectors(self) -> list[dict[str, Any]]:
        rows = super().to_dicts()
        spread_metadata(rows)
        for row in rows:
            del row["vector"]
        return rows
