"""Pick one column out of many ordinary CoNLL-U sentences at once, with NumPy.

The text is an array of UTF-8 bytes. Tabs and line feeds are called separators here, and their
offsets show where each line and cell lies, so no Python code runs for a single word.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Bytes: TypeAlias = NDArray[np.uint8]
_Indices: TypeAlias = NDArray[np.intp]
_Mask: TypeAlias = NDArray[np.bool_]

_TABS_IN_ROW = 9
_ID_BYTES_CHECKED = 5  # enough to reach the hyphen in an ID as long as 1000-1001
_NEW_PARAGRAPH = np.frombuffer(b"# newpar", np.uint8)
_PADDING = b" " * len(_NEW_PARAGRAPH)  # so that a look at a short last line stays in the array


class BulkText(NamedTuple):
    text: str  # a sentence on each line
    n_lines: int  # that were read
    n_non_words: int  # rows of multiword tokens and empty nodes, which were left out


class _Lines(NamedTuple):
    """Where the lines and cells of a text lie."""

    data: _Bytes  # (n_bytes,) the text, between two added line feeds, and then the padding
    separators: _Indices  # (n_separators,) the offset in `data` of each tab and line feed
    feed_before: _Indices  # (n_lines,) the index in `separators` of the line feed before each line
    starts: _Indices  # (n_lines,) the offset in `data` of each line's first byte
    n_tabs: _Indices  # (n_lines,)


def read_in_bulk(chunk: str, column: int) -> BulkText | None:
    """The words in one column of whole sentences, or None if any line needs a closer look.

    The rows must have the ten standard columns, and `column` must be neither the first nor the
    last. `chunk` lacks the line feed of its last line, and that line must be blank.
    """
    lines = _find_lines(chunk)
    first_bytes = lines.data[lines.starts]
    is_blank = first_bytes == ord("\n")
    is_comment = first_bytes == ord("#")
    is_row = _is_digit(first_bytes) & (lines.n_tabs == _TABS_IN_ROW)
    if not (is_blank | is_comment | is_row).all() or not is_blank[-1]:
        return None

    is_word = is_row & _has_whole_number_id(lines)
    follows_row = np.append(False, is_row[:-1])
    # A break puts a line feed in the text: one after a sentence, and another before a paragraph.
    is_break = (is_blank & follows_row) | _starts_paragraph(lines, is_comment)
    starts, stops = _spans_to_keep(lines, is_word, is_break, column)

    # Where a cell is only "_", the word as written (column 1) must stand in, with a warning. That
    # is left to the reader of single lines.
    if column != 1:
        is_underscore = (stops - starts == len("_\t")) & (lines.data[stops - 2] == ord("_"))
        if is_underscore.any():
            return None

    words = _concatenate_spans(lines.data, starts, stops)
    words = words.replace(b" ", b"_")  # so that "10 000" stays one word
    text = words.replace(b"\t\n", b"\n").replace(b"\t", b" ").decode()
    return BulkText(text, len(lines.starts), int(is_row.sum() - is_word.sum()))


def _find_lines(chunk: str) -> _Lines:
    """Locate the separators and the lines.

    One comparison finds both tabs (9) and line feeds (10). It also takes the control bytes 0 to 8
    for tabs, but a row with such a byte then seems to have too many, and is not read in bulk.
    """
    padded = b"".join([b"\n", chunk.encode(), b"\n", _PADDING])
    data = np.frombuffer(padded, np.uint8)
    separators = np.flatnonzero(data <= ord("\n"))
    line_feeds = np.flatnonzero(data.take(separators) == ord("\n"))
    feed_before = line_feeds[:-1]
    starts = separators[feed_before] + 1
    n_tabs = np.diff(line_feeds) - 1
    return _Lines(data, separators, feed_before, starts, n_tabs)


def _is_digit(characters: _Bytes) -> _Mask:
    """Whether each of the `characters` (n,) is a digit. A byte below "0" wraps round to over 9."""
    return characters - ord("0") < 10


def _has_whole_number_id(lines: _Lines) -> _Mask:
    """Whether each line's first cell goes on in digits only, unlike 1-2 and 5.1: (n_lines,)."""
    id_lengths = lines.separators[lines.feed_before + 1] - lines.starts
    is_whole = np.ones(len(lines.starts), bool)
    for offset in range(1, _ID_BYTES_CHECKED):
        longer = np.flatnonzero(id_lengths > offset)  # few IDs have more than two bytes
        is_whole[longer] &= _is_digit(lines.data.take(lines.starts[longer] + offset))
    return is_whole


def _starts_paragraph(lines: _Lines, is_comment: _Mask) -> _Mask:
    """Whether each line is a `# newpar` comment. Both masks are (n_lines,)."""
    comments = np.flatnonzero(is_comment)
    opening_offsets = lines.starts[comments, None] + np.arange(len(_NEW_PARAGRAPH))
    is_new_paragraph = np.zeros_like(is_comment)
    is_new_paragraph[comments] = (lines.data[opening_offsets] == _NEW_PARAGRAPH).all(axis=1)
    return is_new_paragraph


def _spans_to_keep(
    lines: _Lines, is_word: _Mask, is_break: _Mask, column: int
) -> tuple[_Indices, _Indices]:
    """The start and stop offsets (n_spans,) of the bytes that make up the text, in order.

    The masks are (n_lines,). A word's span is its cell in `column` with the tab after that cell.
    A break's span is the line feed before its line.
    """
    kept_lines = np.flatnonzero(is_word | is_break)
    is_word_span = is_word[kept_lines]
    feed_before = lines.feed_before[kept_lines]
    left_separators = np.where(is_word_span, feed_before + column, feed_before)
    right_separators = np.where(is_word_span, left_separators + 1, left_separators)
    starts = lines.separators[left_separators]
    starts[is_word_span] += 1  # past the tab before the cell
    stops = lines.separators[right_separators] + 1
    return starts, stops


def _concatenate_spans(data: _Bytes, starts: _Indices, stops: _Indices) -> bytes:
    """Join `data[start:stop]` for all the `starts` and `stops` (n_spans,), without a loop."""
    lengths = stops - starts
    # A span's shift is its offset in `data` less its offset in the result. The spans 5:7 and 10:13
    # have the shifts 5 and 8, so the offsets are [0, 1, 2, 3, 4] + [5, 5, 8, 8, 8].
    shifts = stops - np.cumsum(lengths)
    offsets = np.arange(lengths.sum()) + np.repeat(shifts, lengths)
    picked: _Bytes = data[offsets]
    return picked.tobytes()
