"""A corpus's text as it was written, with anchors that lead from a token to its bytes.

To store the byte offset of every token would take more room than the text. So only anchors are
stored, each of which pairs a byte offset with a token offset. A token is found by tokenising the
few words after the anchor before it. Whatever moves or removes tokens must move the anchors too.

An *item* is a file, a text in a file that has several, or a row. While the text is read, it is a
stream of *entries*: the number of each raw word, and a negative *ending* at each end of a line or
an item. *Cuts* are the rising token offsets that divide a corpus into documents.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..runtime import spool
from ..runtime.arrays import Bytes, Ids, Longs
from ..runtime.checked import Checked
from ..runtime.spool import Spool
from ..text.mending import HIDDEN_NEWLINE
from .origins import Origins

# Each item is followed by a newline and then this byte. The value repeats `scan.ITEM_BOUNDARY`,
# since to import `scan` would load Numba.
_ITEM_BOUNDARY = 0xFF
_BOUNDARY_BYTES = 2
_WORDS_PER_ANCHOR = 16  # raw words from one anchor to the next, at most
# Short runs of neighbouring items are gathered, and are then copied together.
_SHORT_RUN_BYTES = 1 << 14
_RUNS_AT_ONCE = 1024
# Where a word that was hyphenated across two lines has been joined, this stands for the line break.
_HIDDEN_NEWLINE_BYTES = np.frombuffer(HIDDEN_NEWLINE.encode(), np.uint8)


@dataclass(frozen=True, eq=False)
class Written:
    """The text of a corpus's items, which are files or rows, one after another."""

    data: Bytes | Checked  # (n_bytes,) in UTF-8
    starts: Longs  # (n_items + 1,) the byte offset of each item, and the end of the last
    breaks: Longs  # the byte offset of each line break, even one that a joined word hides
    # (n_anchors,) the byte offset of each anchor. Each item has one at its start.
    byte_offsets: Longs
    token_offsets: Longs  # (n_anchors,) the token offset of each anchor
    # (n_items,) how many lines of its file lie above each item. This may be None only while the
    # items are in the order of reading, from which it can be worked out.
    lines_above: Longs | None = None

    def between(self, start: int, stop: int) -> bytes:
        return self.data[start:stop].tobytes()

    def to_arrays(self) -> dict[str, Any]:
        """The fields that are present, by the names under which a study's file stores them."""
        arrays = {
            "data": self.data,
            "starts": self.starts,
            "breaks": self.breaks,
            "offsets": self.byte_offsets,
            "places": self.token_offsets,
        }
        if self.lines_above is not None:
            arrays["lines_above"] = self.lines_above
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        return cls(
            data=arrays["data"],
            starts=arrays["starts"],
            breaks=arrays["breaks"],
            byte_offsets=arrays["offsets"],
            token_offsets=arrays["places"],
            lines_above=arrays.get("lines_above"),
        )


def _has_anchor(entries: Ids, n_earlier_entries: int) -> NDArray[np.bool_]:
    """Which of a stream's `entries` (n,) get an anchor: all endings, and a word now and then."""
    has_anchor = entries < 0
    # The regular anchors are counted from the start of the whole stream, and not of this block.
    first_regular = -n_earlier_entries % _WORDS_PER_ANCHOR
    has_anchor[first_regular::_WORDS_PER_ANCHOR] = True
    return has_anchor


def _hidden_line_breaks(text: Bytes) -> Longs:
    """The byte offsets in `text` (n_bytes,) of the line breaks that are hidden in joined words."""
    candidates = np.flatnonzero(text == _HIDDEN_NEWLINE_BYTES[0])
    characters = text[candidates[:, None] + np.arange(len(_HIDDEN_NEWLINE_BYTES))]
    offsets: Longs = candidates[(characters == _HIDDEN_NEWLINE_BYTES).all(axis=1)]
    return offsets


class WrittenCollector:
    """Makes a `Written` in two passes over a stream.

    The text and the anchors' byte offsets come from scanning. The anchors' token offsets come
    later, once the vocabulary has decided which tokens count.
    """

    def __init__(self) -> None:
        self._data = Spool(np.uint8)
        self._item_starts = Spool(np.int64, share=0.25)
        self._line_breaks = Spool(np.int64, share=0.25)
        self._byte_offsets = Spool(np.int64, share=0.25)
        self._token_offsets = Spool(np.int64, share=0.25)
        for offsets in (self._item_starts, self._byte_offsets, self._token_offsets):
            offsets.append(np.zeros(1))  # the first item, and its anchor
        self._n_entries_scanned = 0
        self._n_entries_encoded = 0

    def add_text(self, block: bytes, entries: Ids, entry_starts: Longs) -> None:
        """Take a block of text, its `entries` (n,) in the stream, and their byte offsets in it."""
        text = np.frombuffer(block, np.uint8)
        block_start = self._data.size
        self._data.append(text)

        ending_starts = entry_starts[entries < 0]
        line_breaks = ending_starts[text[ending_starts] == ord("\n")]
        if HIDDEN_NEWLINE.encode() in block:
            line_breaks = np.union1d(line_breaks, _hidden_line_breaks(text))
        self._line_breaks.append(block_start + line_breaks)
        item_boundaries = ending_starts[text[ending_starts] == _ITEM_BOUNDARY]
        self._item_starts.append(block_start + item_boundaries + 1)

        has_anchor = _has_anchor(entries, self._n_entries_scanned)
        byte_offsets = block_start + entry_starts[has_anchor]
        byte_offsets[entries[has_anchor] < 0] += 1  # an ending's anchor lies just after it
        self._byte_offsets.append(byte_offsets)
        self._n_entries_scanned += len(entries)

    def add_token_offsets(self, entries: Ids, tokens_per_entry: Ids, first_offset: int) -> None:
        """Take the next `entries` (n,), and how many tokens each gives from `first_offset` on."""
        tokens_before = np.cumsum(tokens_per_entry) - tokens_per_entry
        has_anchor = _has_anchor(entries, self._n_entries_encoded)
        self._token_offsets.append(first_offset + tokens_before[has_anchor])
        self._n_entries_encoded += len(entries)

    def finish(self) -> Written:
        return Written(
            data=self._data.finish(),
            starts=self._item_starts.finish(),
            breaks=self._line_breaks.finish(),
            byte_offsets=self._byte_offsets.finish(),
            token_offsets=self._token_offsets.finish(),
        )


def _lines_per_item(text: Written) -> Longs:
    """The number of lines (n_items,) that each item had in its file."""
    n_lines = np.diff(text.breaks.searchsorted(text.starts))
    # The newline that was added after an item ends a line only if the item left one unfinished.
    last_bytes = text.starts[1:] - _BOUNDARY_BYTES - 1  # the offset of each item's own last byte
    ends_with_break = text.breaks[text.breaks.searchsorted(last_bytes)] == last_bytes
    is_empty = last_bytes < text.starts[:-1]
    n_lines[ends_with_break | is_empty] -= 1
    return n_lines


def _document_of_items(text: Written, documents: Longs, origins: Origins) -> Longs:
    """The document (n_items,) that starts where each item does."""
    n_items = len(text.starts) - 1
    n_documents = len(origins.rows)
    if n_items == n_documents:
        return np.arange(n_items)
    # Otherwise there is a lone file, whose parts are its documents.
    token_offsets = text.token_offsets[text.byte_offsets.searchsorted(text.starts[:-1])]
    document_ids: Longs = documents.searchsorted(token_offsets).clip(max=n_documents - 1)
    return document_ids


def lines_above(text: Written, documents: Longs, origins: Origins) -> Longs:
    """For each item (n_items,), how many lines of its file lie above it.

    `documents` (n_documents + 1,) are the cuts between the corpus's documents.
    """
    if text.lines_above is not None:
        return text.lines_above
    lines_above_in_corpus = np.append(0, np.cumsum(_lines_per_item(text)))[:-1]
    document_ids = _document_of_items(text, documents, origins)
    file_changes = np.diff(origins.files.codes[document_ids], prepend=-1) != 0
    # The texts of a file are numbered, so a lower number shows another file of the same name.
    numbering_restarts = np.diff(origins.numbers[document_ids], prepend=0) < 0
    starts_file = file_changes | numbering_restarts
    # Each item takes the value of the latest item that starts a file, which is the largest so far.
    lines_above_file = np.maximum.accumulate(np.where(starts_file, lines_above_in_corpus, 0))
    lines_above_in_file: Longs = lines_above_in_corpus - lines_above_file
    return lines_above_in_file


def _copy_long_span(text: Written, start: int, stop: int, target: Spool) -> None:
    """Append some bytes of the text to `target`, without having them all in memory at once."""
    for block_start in range(start, stop, spool.BLOCK):
        target.append(text.data[block_start : min(block_start + spool.BLOCK, stop)])
        spool.release(text.data)


def _copy_spans(text: Written, spans: Iterable[tuple[int, int]], target: Spool) -> None:
    """Append these spans of bytes to `target`. Short ones are gathered and appended together."""
    no_bytes = np.zeros(0, np.uint8)
    short_parts = [no_bytes]
    for start, stop in spans:
        if stop - start < _SHORT_RUN_BYTES:
            short_parts.append(text.data[start:stop])
        else:
            target.append(np.concatenate(short_parts))
            short_parts = [no_bytes]
            _copy_long_span(text, start, stop, target)
    target.append(np.concatenate(short_parts))
    spool.release(text.data)


def _bytes_of_items(text: Written, items: Longs) -> Bytes:
    """The bytes of the items with these numbers (n,), one after another."""
    # A run of items that were neighbours is copied as one span. The −2 makes the first item start
    # a run, even if it is item 0.
    run_firsts = np.flatnonzero(np.diff(items, prepend=-2) != 1)
    run_lasts = np.append(run_firsts[1:], len(items)) - 1
    data = Spool(np.uint8)
    for first_run in range(0, len(run_firsts), _RUNS_AT_ONCE):
        batch = slice(first_run, first_run + _RUNS_AT_ONCE)
        starts = text.starts[items[run_firsts[batch]]]
        stops = text.starts[items[run_lasts[batch]] + 1]
        _copy_spans(text, zip(starts.tolist(), stops.tolist(), strict=True), data)
    return data.finish()


def _gather_shifted(
    values: Longs, byte_offsets: Longs, starts: Longs, stops: Longs, shifts: Longs
) -> Spool:
    """For each span of bytes in turn, the values that lie in the span, plus the span's shift.

    `values` (n,) lie at the rising `byte_offsets` (n,). `starts`, `stops` and `shifts` are each
    (n_spans,).
    """
    gathered = Spool(np.int64)
    first_indices = byte_offsets.searchsorted(starts)
    stop_indices = byte_offsets.searchsorted(stops)
    for indices, span_ids in spool.span_indices(first_indices, stop_indices):
        gathered.append(values[indices] + shifts[span_ids])
        spool.release(values)
    return gathered


def select_items(text: Written, items: Longs, old_cuts: Longs, new_cuts: Longs) -> Written:
    """The text of only these `items` (n,), in this order, where each item is a document.

    `old_cuts` (n_items + 1,) divide the corpus's documents before the selection, and `new_cuts`
    (n + 1,) after it.
    """
    data = _bytes_of_items(text, items)
    starts = text.starts[items]
    stops = text.starts[items + 1]
    new_starts = np.append(0, np.cumsum(stops - starts))
    byte_shifts = new_starts[:-1] - starts
    token_shifts = new_cuts[:-1] - old_cuts[items]

    line_breaks = _gather_shifted(text.breaks, text.breaks, starts, stops, byte_shifts)
    byte_offsets = _gather_shifted(text.byte_offsets, text.byte_offsets, starts, stops, byte_shifts)
    token_offsets = _gather_shifted(
        text.token_offsets, text.byte_offsets, starts, stops, token_shifts
    )
    byte_offsets.append(new_starts[-1:])  # a last anchor marks the end of the text
    token_offsets.append(new_cuts[-1:])
    return Written(
        data=data,
        starts=new_starts,
        breaks=line_breaks.finish(),
        byte_offsets=byte_offsets.finish(),
        token_offsets=token_offsets.finish(),
        lines_above=None if text.lines_above is None else text.lines_above[items],
    )


def joined(first: Written, second: Written) -> Written:
    """One text followed by the other."""
    data = Spool(np.uint8)
    item_starts = Spool(np.int64)
    line_breaks = Spool(np.int64)
    byte_offsets = Spool(np.int64)
    token_offsets = Spool(np.int64)

    def append(text: Written, token_shift: int) -> None:
        """Add a text after the bytes so far, and after `token_shift` tokens."""
        byte_shift = data.size
        n_bytes = int(text.starts[-1])
        _copy_long_span(text, 0, n_bytes, data)
        item_starts.append(text.starts[:-1] + byte_shift)
        line_breaks.append(text.breaks + byte_shift)
        # The anchor at the end of the first text is left out, since the second starts with one.
        is_first = byte_shift == 0
        n_anchors = text.byte_offsets.searchsorted(n_bytes) if is_first else len(text.byte_offsets)
        byte_offsets.append(text.byte_offsets[:n_anchors] + byte_shift)
        token_offsets.append(text.token_offsets[:n_anchors] + token_shift)

    append(first, token_shift=0)
    append(second, token_shift=int(first.token_offsets[-1]))
    item_starts.append(np.array([data.size]))
    both = Written(
        data=data.finish(),
        starts=item_starts.finish(),
        breaks=line_breaks.finish(),
        byte_offsets=byte_offsets.finish(),
        token_offsets=token_offsets.finish(),
    )
    if first.lines_above is None or second.lines_above is None:
        return both
    return replace(both, lines_above=np.append(first.lines_above, second.lines_above))


class AnchorMover:
    """Moves a text's anchors while tokens are removed, as they are when phrases are joined.

    An anchor just before a token that is removed, such as one inside a phrase, is given up.
    """

    def __init__(self, text: Written) -> None:
        self._text = text
        self._byte_offsets = Spool(np.int64)
        self._token_offsets = Spool(np.int64)
        # The anchors before the first token never move.
        n_before_first_token = text.token_offsets.searchsorted(0, "right")
        self._byte_offsets.append(text.byte_offsets[:n_before_first_token])
        self._token_offsets.append(text.token_offsets[:n_before_first_token])

    def move(self, start: int, is_kept: NDArray[np.bool_], offsets_after: Longs) -> None:
        """Move the anchors that follow each token of the block that begins at the offset `start`.

        `is_kept` (n,) says which of the block's tokens stay, and `offsets_after` (n,) is the new
        token offset just after each of them.
        """
        text = self._text
        first, last = text.token_offsets.searchsorted([start, start + len(is_kept)], "right")
        offsets_in_block = text.token_offsets[first:last] - start
        # An anchor stays if the token after it does. The True is for an anchor at the block's end.
        anchor_stays = np.append(is_kept, True)[offsets_in_block]
        self._byte_offsets.append(text.byte_offsets[first:last][anchor_stays])
        self._token_offsets.append(offsets_after[offsets_in_block[anchor_stays] - 1])
        spool.release(text.byte_offsets, text.token_offsets)

    def finish(self) -> Written:
        byte_offsets = self._byte_offsets.finish()
        return replace(
            self._text, byte_offsets=byte_offsets, token_offsets=self._token_offsets.finish()
        )


def with_documents_emptied(text: Written, old_cuts: Longs, new_cuts: Longs) -> Written:
    """The same text, with its anchors moved to suit a corpus in which some documents were emptied.

    `old_cuts` and `new_cuts` (n_documents + 1,) divide the documents before and after the change.
    """
    token_offsets = Spool(np.int64)
    for old_offsets in spool.blocks(text.token_offsets):
        document_ids = old_cuts.searchsorted(old_offsets, "right") - 1
        new_offsets = new_cuts[document_ids] + old_offsets - old_cuts[document_ids]
        # All the anchors of an emptied document fall on its end, which is also its start.
        document_ends = new_cuts.take(document_ids + 1, mode="clip")
        token_offsets.append(np.minimum(new_offsets, document_ends, out=new_offsets))
    return replace(text, token_offsets=token_offsets.finish())
