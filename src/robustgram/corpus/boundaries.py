"""Decide where a corpus's lines and documents end, from the endings that the scanner found.

An *ending* is a code that marks a blank line, or the end of a sentence, a line or an item. An
*item* is a file, a text in a file that has several, or a row. *Cuts* are rising token offsets that
divide the corpus: part i runs from cuts[i] to cuts[i + 1].
"""

from typing import NamedTuple

import numpy as np

from ..kernels import scan
from ..runtime.arrays import Ids, Longs
from ..runtime.spool import blocks
from .cuts import CutCollector


class Boundaries(NamedTuple):
    lines: Longs  # the cuts (n_lines + 1,) at which windows stop
    documents: Longs  # the cuts (n_documents + 1,) between documents
    document_kind: str  # what a document is, in words for the user


class BoundaryFinder:
    """Takes a stream's endings a block at a time. `unit` is the value of --unit.

    What counts as a document is known only at the end, so the cuts are collected for all three
    candidates: items, passages between blank lines, and single lines.
    """

    def __init__(self, unit: str) -> None:
        self._unit = unit
        self._window_stops = CutCollector()
        self._item_ends = CutCollector(keep_empty=True)
        self._passage_ends = CutCollector(keep_empty=True)
        self._line_ends = CutCollector(keep_empty=True)
        # Whether a line ends a passage depends on the next ending, so the latest one has to wait.
        self._pending_offset = np.zeros(0, np.int64)
        self._pending_ending = np.zeros(0, np.int32)

    def add(self, offsets: Longs, endings: Ids) -> None:
        """Take the next `endings` (n,), which are codes of `scan`, and their token offsets (n,)."""
        if self._unit == "line":
            self._window_stops.append(offsets)
        else:  # a sentence or paragraph runs on over a single line break
            self._window_stops.append(offsets[endings != scan.END_OF_LINE])
        is_line_break = endings != scan.END_OF_SENTENCE
        self._add_line_breaks(offsets[is_line_break], endings[is_line_break])

    def _add_line_breaks(self, offsets: Longs, endings: Ids) -> None:
        """Sort the endings (n,) of lines and items into the three candidates for documents."""
        offsets = np.concatenate([self._pending_offset, offsets])
        endings = np.concatenate([self._pending_ending, endings])
        self._pending_offset = offsets[-1:]
        self._pending_ending = endings[-1:]

        # A passage ends with a line that is followed by a blank line, or by the end of the item.
        offsets = offsets[:-1]
        ends_item = endings[:-1] == scan.END_OF_ITEM
        ends_line = endings[:-1] == scan.END_OF_LINE
        another_line_follows = endings[1:] == scan.END_OF_LINE
        self._item_ends.append(offsets[ends_item])
        self._passage_ends.append(offsets[ends_line & ~another_line_follows])
        self._line_ends.append(offsets[ends_line])

    def _choose_documents(self, items_are_documents: bool) -> tuple[Longs, str]:
        """The cuts between documents, and the name of their kind."""
        n_items = self._item_ends.size - 1
        if items_are_documents or n_items > 1:
            return self._item_ends.finish(), "file, text or row"
        n_passages = self._passage_ends.size - 1
        if n_passages > 1:
            return self._passage_ends.finish(), "passage"
        return self._line_ends.finish(), "line"

    def finish(self, n_tokens: int, items_are_documents: bool) -> Boundaries:
        """The boundaries of the whole corpus, once all its endings have been added.

        The documents are the items if there are several, or else the passages if there are several,
        or else the lines. With `items_are_documents`, even a lone item is one document.
        """
        # One more ending lets the pending one through, and closes the last line.
        self.add(np.array([n_tokens]), np.array([scan.END_OF_ITEM], np.int32))
        documents, document_kind = self._choose_documents(items_are_documents)
        window_stops = self._window_stops
        if self._unit == "document":
            window_stops = CutCollector()
            for block in blocks(documents):
                window_stops.append(block)
            window_stops.append(np.array([n_tokens]))
        return Boundaries(window_stops.finish(), documents, document_kind)
