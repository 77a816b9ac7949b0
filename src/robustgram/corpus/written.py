"""A corpus's text as it was written, with anchors that lead from a token to its place in that."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..runtime import spool
from ..runtime.arrays import Bytes, Ids, Longs
from ..runtime.checked import Checked
from ..runtime.spool import Spool
from ..text.mending import HIDDEN_NEWLINE

_ITEM_BOUNDARY = 0xFF  # as in `scan`. With a newline before it, it ends each item.
_EVERY = 16  # raw words from one anchor to the next, at most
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

    def between(self, start: int, stop: int) -> bytes:
        return self.data[start:stop].tobytes()

    def spans(self, first: int, last: int, place: int) -> tuple[Self, int, int, int]:
        """Some items in a row, for `joined`. `place` is where their tokens are to start."""
        return self, int(self.starts[first]), int(self.starts[last + 1]), place


def joined(spans: Iterable[tuple[Written, int, int, int]], tokens: int) -> Written:
    """One text from the `spans` of others, which have so many tokens together."""
    data, starts, breaks, offsets, places = Spool(np.uint8), *(Spool(np.int64) for _ in range(4))
    for text, start, stop, place in spans:
        shift = data.size - start
        for at in range(start, stop, spool.BLOCK):
            data.append(text.data[at : min(at + spool.BLOCK, stop)])
            spool.release(text.data)
        for own, found in ((text.starts, starts), (text.breaks, breaks), (text.offsets, offsets)):
            found.append(own[inside := slice(*own.searchsorted([start, stop]))] + shift)
        places.append(text.places[inside] - text.places[inside.start] + place)
    for found, end in ((starts, data.size), (offsets, data.size), (places, tokens)):
        found.append(np.array([end]))
    return Written(*(own.finish() for own in (data, starts, breaks, offsets, places)))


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
