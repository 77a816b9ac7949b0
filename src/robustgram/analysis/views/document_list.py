"""List the documents with their dates, columns and sizes, and say what is amiss with each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...reports.page_data import Content, Row
from ...runtime.arrays import Bools, Longs
from ...text.tables import is_date_column, plain
from ..study.data import StudyData
from .paging import Paging
from .redaction import Redaction

_PAGE_SIZE = 300  # documents
_CELL_WIDTH = 200  # characters
_OPENING_TOKENS = 150  # of a document, that are shown so that it can be recognised
_TELLING_RUNS = 30  # of words in a copy, by which its original is found
_RUN_LENGTH = 4  # tokens
_MOST_USES = 10_000  # of the first word of such a run, that are looked at
_NAMING_COLUMNS = ("file", "file (metadata)", "folder")  # which only repeat the document's name


@dataclass(frozen=True)
class DocumentList:
    study: StudyData

    @cached_property
    def columns(self) -> list[str]:
        """The columns that say more than the documents' names do, with those of dates first."""
        origins = self.study.corpus.origins
        names = [name for name in origins.columns if name not in _NAMING_COLUMNS] if origins else []
        return sorted(names, key=lambda name: not is_date_column(name))

    @cached_property
    def problems(self) -> dict[str, Bools]:
        """For each thing that can be amiss, which documents (n_documents,) it concerns."""
        corpus = self.study.corpus
        days = corpus.origins.days if corpus.origins else None
        # If no document has a date, that is said once, and not of each.
        is_undated = np.zeros(corpus.n_documents, bool) if days is None else np.isinf(days)
        return {
            "empty": np.diff(corpus.documents) == 0,
            "undated": is_undated,
            "copy": self.study.copies.documents,
        }

    @cached_property
    def _redaction(self) -> Redaction:
        return Redaction.for_corpus(self.study.sources().paths, may_quote=True)

    def name(self, document: int) -> str:
        return self._redaction.file_name(self.study.document_name(document))

    def skipped_files(self) -> list[Row]:
        return [
            {"file": self._redaction.file_name(name), "reason": reason}
            for name, reason in self.study.corpus.skipped
        ]

    def containing(self, text: str) -> Bools:
        """Which documents (n_documents,) have a text in their file's name or in any cell."""
        corpus = self.study.corpus
        is_match = np.full(corpus.n_documents, not text)
        if text and corpus.origins:
            for cells in (corpus.origins.files, *corpus.origins.columns.values()):
                # The last entry is for the code −1 of a missing cell.
                has_text = [plain(text) in plain(cell) for cell in cells.distinct] + [False]
                is_match |= np.array(has_text)[cells.codes]
        return is_match

    def listing(self, is_wanted: Bools, paging: Paging) -> Content:
        """One page of the documents that `is_wanted` (n_documents,) marks, in order of date."""
        documents = np.flatnonzero(is_wanted)
        origins = self.study.corpus.origins
        if origins and origins.days is not None and origins.positions is not None:
            order = np.lexsort((origins.positions[documents], origins.days[documents]))
            documents = documents[order]
        shown, content = paging.cut(documents, _PAGE_SIZE)
        return content | {"columns": self.columns, "rows": list(map(self.row, shown))}

    def row(self, document: int) -> Row:
        corpus = self.study.corpus
        cells = corpus.origins.cells(document) if corpus.origins else {}
        start, stop = corpus.documents[document : document + 2].tolist()
        row = {
            "number": document,
            "name": self.name(document),
            "cells": [cells.get(column, "")[:_CELL_WIDTH] for column in self.columns],
            "tokens": stop - start,
            "problems": [name for name, applies in self.problems.items() if applies[document]],
        }
        original = self._original_of(document) if self.problems["copy"][document] else None
        if original is not None:
            row["original"] = self.name(original)
        return row

    def opening(self, document: int) -> str:
        """The first words of a document, as they were written."""
        start, stop = self.study.corpus.documents[document : document + 2].tolist()
        if start == stop:
            return ""
        last = min(start + _OPENING_TOKENS, stop) - 1
        return " ".join(self.study.quoter.quote(start, last, width=1).match.split())

    def _original_of(self, copy: int) -> int | None:
        """The earlier document that has most of the runs of words that start at a copy's rarest."""
        corpus = self.study.corpus
        start, stop = corpus.documents[copy : copy + 2].tolist()
        if start == stop:
            return None
        run_length = min(_RUN_LENGTH, stop - start)
        run_starts = np.arange(start, stop - run_length + 1)
        first_counts = corpus.counts[corpus.ids[run_starts]]
        is_repeated = first_counts > 1
        rarest_first = run_starts[is_repeated][np.argsort(first_counts[is_repeated], kind="stable")]

        steps = np.arange(run_length)
        votes: list[Longs] = [np.zeros(0, np.int64)]
        for run_start in rarest_first[:_TELLING_RUNS].tolist():
            run = corpus.ids[run_start + steps]
            offsets = self.study.index.of(run[:1], _MOST_USES)
            earlier = offsets[offsets < start]
            has_run = (corpus.ids[earlier[:, None] + steps] == run).all(axis=1)
            votes.append(np.unique(corpus.documents_at(earlier[has_run])))
        documents, n_votes = np.unique(np.concatenate(votes), return_counts=True)
        return int(documents[n_votes.argmax()]) if len(documents) else None
