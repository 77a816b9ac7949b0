"""A corpus's text as it was written, with anchors that lead from a token to its place in that."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..runtime import spool
from ..runtime.arrays import Bytes, Ids, Longs
from ..runtime.checked import Checked
from ..runtime.spool import Spool
from ..text.mending import HIDDEN_NEWLINE
from .origins import Origins

_ITEM_BOUNDARY = 0xFF  # as in `scan`. With a newline before it, it ends each item.
_EVERY = 16  # raw words from one anchor to the next, at most
_RUNS_AT_ONCE, _SHORT_RUN = 1024, 1 << 14  # short runs of items are copied together
_NO_BYTES = np.zeros(0, np.uint8)
_HIDDEN = np.frombuffer(HIDDEN_NEWLINE.encode(), np.uint8)


def anchored(entries: Ids, first: int) -> NDArray[np.bool_]:
    """Which entries of a stream have an anchor: all endings, and a word now and then."""
    found = entries < 0
    found[-first % _EVERY :: _EVERY] = True
    return found


@dataclass(frozen=True, eq=False)
class Written:
    """The items, which are files or rows, in UTF-8. Positions in it are counted in bytes."""

    data: Bytes | Checked
    starts: Longs  # of the items, and the end of the last
    breaks: Longs  # of the lines, with those that a joined word hides
    offsets: Longs  # of the anchors. Every item has one at its start.
    places: Longs  # the number of tokens before each anchor
    # For each item, the lines of its file above it. Only items in the order of reading lack it.
    lines_above: Longs | None = None

    def between(self, start: int, stop: int) -> bytes:
        return self.data[start:stop].tobytes()

    def arrays(self) -> dict[str, Any]:
        return {name: array for name, array in vars(self).items() if array is not None}


def lines_above(text: Written, documents: Longs, origins: Origins) -> Longs:
    """For each item (n_items,), the lines of its file that lie above it."""
    if text.lines_above is not None:
        return text.lines_above
    breaks = text.breaks.searchsorted(text.starts)
    last = text.starts[1:] - 3
    ended = (text.breaks[text.breaks.searchsorted(last)] == last) | (last < text.starts[:-1])
    above = np.append(0, np.cumsum(np.diff(breaks) - ended))[:-1]
    if len(above) == len(origins.rows):
        owners = np.arange(len(above))
    else:  # a lone file's parts are its documents
        places = text.places[text.offsets.searchsorted(text.starts[:-1])]
        owners = documents.searchsorted(places).clip(max=len(origins.rows) - 1)
    starts_file = np.diff(origins.files.codes[owners], prepend=-1) != 0
    starts_file |= np.diff(origins.numbers[owners], prepend=0) < 0
    found: Longs = above - np.maximum.accumulate(above * starts_file)
    return found


def _moved(values: Longs, positions: Longs, starts: Longs, stops: Longs, shifts: Longs) -> Spool:
    """The values whose `positions` lie in each span of bytes in turn, plus that span's shift."""
    moved = Spool(np.int64)
    for at, spans in spool.spanned(positions.searchsorted(starts), positions.searchsorted(stops)):
        moved.append(values[at] + shifts[spans])
        spool.release(values)
    return moved


def of_items(text: Written, items: Longs, old_cuts: Longs, new_cuts: Longs) -> Written:
    """These items in this order, where each is a document. The cuts are the documents' tokens."""
    starts = text.starts[items]
    stops = text.starts[items + 1]
    new_starts = np.append(0, np.cumsum(stops - starts))
    data = Spool(np.uint8)
    firsts = np.flatnonzero(np.diff(items, prepend=-2) != 1)  # of the runs of neighbouring items
    lasts = np.append(firsts[1:], len(items)) - 1
    for batch in np.split(np.arange(len(firsts)), range(_RUNS_AT_ONCE, len(firsts), _RUNS_AT_ONCE)):
        parts = []
        for start, stop in zip(
            starts[firsts[batch]].tolist(), stops[lasts[batch]].tolist(), strict=True
        ):
            if stop - start < _SHORT_RUN:
                parts.append(text.data[start:stop])
                continue
            data.append(np.concatenate([_NO_BYTES, *parts]))
            parts = []
            for at in range(start, stop, spool.BLOCK):
                data.append(text.data[at : min(at + spool.BLOCK, stop)])
                spool.release(text.data)
        data.append(np.concatenate([_NO_BYTES, *parts]))
        spool.release(text.data)
    byte_shifts = new_starts[:-1] - starts
    breaks = _moved(text.breaks, text.breaks, starts, stops, byte_shifts)
    offsets = _moved(text.offsets, text.offsets, starts, stops, byte_shifts)
    places = _moved(text.places, text.offsets, starts, stops, new_cuts[:-1] - old_cuts[items])
    offsets.append(new_starts[-1:])
    places.append(new_cuts[-1:])
    above = None if text.lines_above is None else text.lines_above[items]
    return Written(
        data.finish(), new_starts, breaks.finish(), offsets.finish(), places.finish(), above
    )


def joined(first: Written, second: Written) -> Written:
    """One text after the other."""
    size = int(first.starts[-1])
    data, starts, breaks, offsets, places = Spool(np.uint8), *(Spool(np.int64) for _ in range(4))
    for text, byte_shift, token_shift in ((first, 0, 0), (second, size, int(first.places[-1]))):
        end = int(text.starts[-1])
        for at in range(0, end, spool.BLOCK):
            data.append(text.data[at : min(at + spool.BLOCK, end)])
            spool.release(text.data)
        anchors = len(text.offsets) if byte_shift else text.offsets.searchsorted(end)
        starts.append(text.starts[:-1] + byte_shift)
        breaks.append(text.breaks + byte_shift)
        offsets.append(text.offsets[:anchors] + byte_shift)
        places.append(text.places[:anchors] + token_shift)
    starts.append(np.array([data.size]))
    both = Written(
        data.finish(), starts.finish(), breaks.finish(), offsets.finish(), places.finish()
    )
    if first.lines_above is None or second.lines_above is None:
        return both
    return replace(both, lines_above=np.append(first.lines_above, second.lines_above))


class WrittenCollector:
    """It is given each block that is scanned, and later the places of the anchors."""

    def __init__(self) -> None:
        self._data, self._entries = Spool(np.uint8), 0
        self._starts, self._breaks, self._offsets, self.places = (
            Spool(np.int64, share=0.25) for _ in range(4)
        )
        for own in (self._starts, self._offsets, self.places):
            own.append(np.zeros(1))

    def add(self, block: bytes, entries: Ids, starts: Longs) -> None:
        """`starts` has where each of the `entries` that were found in the block starts."""
        text, before = np.frombuffer(block, np.uint8), self._data.size
        endings, anchors = starts[entries < 0], anchored(entries, self._entries)
        breaks = endings[text[endings] == ord("\n")]
        if HIDDEN_NEWLINE.encode() in block:
            hidden = np.flatnonzero(text == _HIDDEN[0])
            hidden = hidden[(text[hidden[:, None] + np.arange(4)] == _HIDDEN).all(axis=1)]
            breaks = np.union1d(breaks, hidden)
        self._breaks.append(before + breaks)
        self._starts.append(before + endings[text[endings] == _ITEM_BOUNDARY] + 1)
        self._offsets.append(before + starts[anchors] + (entries[anchors] < 0))
        self._data.append(text)
        self._entries += len(entries)

    def finish(self) -> Written:
        parts = self._data, self._starts, self._breaks, self._offsets, self.places
        return Written(*(own.finish() for own in parts))


class MovedAnchors:
    """Follows a text's anchors while phrases are joined. One inside a phrase is given up."""

    def __init__(self, text: Written) -> None:
        self._text, self._offsets, self._places = text, Spool(np.int64), Spool(np.int64)
        opening = text.places.searchsorted(0, "right")
        self._offsets.append(text.offsets[:opening])
        self._places.append(text.places[:opening])

    def move(self, start: int, stays: NDArray[np.bool_], after: Longs) -> None:
        """Of the tokens from `start` on, some stay. `after` counts all that have, up to each."""
        text = self._text
        own = slice(*text.places.searchsorted([start, start + len(stays)], "right"))
        kept = np.append(stays, True)[places := text.places[own] - start]
        self._offsets.append(text.offsets[own][kept])
        self._places.append(after[places[kept] - 1])
        spool.release(text.offsets, text.places)

    def finish(self) -> Written:
        return replace(self._text, offsets=self._offsets.finish(), places=self._places.finish())


def without_documents(text: Written, old: Longs, new: Longs) -> Written:
    """The text of a corpus whose documents had the `old` cuts, before some were emptied."""
    places = Spool(np.int64)
    for block in spool.blocks(text.places):
        owners = old.searchsorted(block, "right") - 1
        ends = new.take(owners + 1, mode="clip")
        places.append(np.minimum(new[owners] + block - old[owners], ends))
    return replace(text, places=places.finish())
