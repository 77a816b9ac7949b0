"""A table of a word's uses, for users' own statistics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...runtime.arrays import Floats, Key
from ...runtime.errors import extra
from ...text.columns import read_column
from ...text.missing import MARKERS
from ..embedders.functions import WIDTH
from ..study.copies import outside
from ..study.data import StudyData
from ..study.word_sets import WordSet
from .concordance import WithMetadata, warn_if_unwritten

_BATCH = 4096  # uses that are embedded at a time


@dataclass(frozen=True)
class Use:
    word: Key
    file: str
    line: int  # or a table's row
    document: int  # from 1. Uses in one document are not independent, so cluster by it.
    passage: str
    start: int  # of the word in the passage
    stop: int
    repeated: bool  # it lies in text that repeats earlier text
    metadata: Mapping[str, Any] = field(hash=False)  # its document's cells, with numbers as such
    vector: Floats = field(repr=False, compare=False)  # all zeros if it has no context


class Uses(WithMetadata[Use]):
    """A row for each use, in the order of the words and then of the text."""

    @property
    def vectors(self) -> Floats:
        return np.array([use.vector for use in self], np.float32)

    def to_dicts(self) -> list[dict[str, Any]]:
        rows = super().to_dicts()
        for row in rows:
            row["vector"] = row.pop("vector").tolist()
        return rows

    def to_pandas(self) -> Any:
        """The rows as a pandas `DataFrame`, with each vector in the columns v1, v2 and so on."""
        pandas, vectors = extra("pandas", "tables", "Data frames"), self.vectors
        names = [f"v{at + 1}" for at in range(vectors.shape[1])] if self else []
        table = pandas.DataFrame(super().to_dicts()).drop(columns="vector", errors="ignore")
        table = table.rename(columns={name: f"{name} (metadata)" for name in names})
        return pandas.concat([table, pandas.DataFrame(vectors, columns=names)], axis=1)


def _numbers(study: StudyData) -> dict[str, Any]:
    """The values of the columns in which every cell is a number or empty."""
    found = {}
    for name, cells in study.corpus.origins.columns.items() if study.corpus.origins else ():
        if all(map(_is_plain_number, cells.distinct)):
            found[name] = read_column(name, cells, study.options)
    return {
        name: column
        for name, column in found.items()
        if column.kind == "number" and not column.has_codes
    }


def _is_plain_number(cell: str) -> bool:
    digits = cell.strip().removeprefix("-")
    is_code = len(digits) > 15 or (digits[:1] == "0" and digits[1:2].isdecimal())
    if not digits or digits in MARKERS:
        return True
    return digits.replace(".", "", 1).isdecimal() and not is_code


def uses_in(study: StudyData, words: Sequence[WordSet]) -> Uses:
    warn_if_unwritten(study)
    found, quoter, gaps = Uses(), study.quoter, study.copies.spans(study.corpus)
    numbers = _numbers(study)
    for word in words:
        every = study.places(word)
        every = every[study.listing_order(every)]
        for places in (every[at : at + _BATCH] for at in range(0, len(every), _BATCH)):
            vectors, fresh = study.embedder.embed(places, word.rows), outside(gaps, places)
            for place, vector, once in zip(places.tolist(), vectors, fresh.tolist(), strict=True):
                own, document = quoter.passage(place, place, WIDTH), quoter.document(place)
                cells: dict[str, Any] = dict(own.metadata)
                for name, column in numbers.items():
                    cells[name] = None if np.isnan(v := column.values[document]) else column.show(v)
                text, span = (
                    own.left + own.match + own.right,
                    (len(own.left), len(own.left + own.match)),
                )
                origin = own.file, own.line, study.document_number(document)
                found.append(Use(word.name, *origin, text, *span, not once, cells, vector))
    return found
