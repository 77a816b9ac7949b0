"""Why a word's use differs: the context words that drive it, a fixed phrase, and passages."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..runtime.arrays import Doubles, Floats, Key, Longs
from .uses import WINDOW, Uses
from .word_sets import WordSet

_LOOKED_AT = 500  # uses on each side
_REACH = 4  # words on each side of a use that a fixed phrase may take in
_COMMON, _RARER = 0.3, 0.2  # a phrase's least share of a side's uses, and its lead on the other
_FIXED = 0.7  # the share of a phrase's uses that have a further word, if that is part of it
_GRAMMAR = 40  # the most frequent words, of which one alone makes no phrase
_DRIVERS, _SHOWN = 5, 12  # context words for each side, and words on each side of a passage


@dataclass(frozen=True)
class Phrase:
    text: str
    uses: NDArray[np.bool_]  # which of the word's uses are in it


def _some(places: Longs) -> Longs:
    return places[:: 1 + len(places) // _LOOKED_AT].copy()


def _around(uses: Uses, places: Longs, reach: int) -> Longs:
    """The words around each place, and itself in the middle. Past its line they are −1."""
    near, lines = places[:, None] + np.arange(-reach, reach + 1), uses.lines(places)
    inside = (lines[:, :1] <= near) & (near < lines[:, 1:])
    return np.where(inside, uses.corpus.ids.take(near, mode="clip"), -1)


def _commonest(rows: Longs) -> tuple[Longs, Doubles]:
    """The word that fills most of each column, and its share, which is 0 for the end of a line."""
    rows, numbers = np.sort(rows, axis=0), np.arange(len(rows))[:, None]
    starts = np.zeros_like(rows)
    starts[1:] = (rows[1:] != rows[:-1]) * numbers[1:]
    runs = numbers + 1 - np.maximum.accumulate(starts)
    words = rows[runs.argmax(axis=0), np.arange(rows.shape[1])]
    return words, runs.max(axis=0) / len(rows) * (words >= 0)


def fixed_phrase(
    uses: Uses, word: WordSet, places: Longs, first: NDArray[np.bool_]
) -> Phrase | None:
    """The phrase that is most peculiar to one side's uses, if any is common there."""
    sides = [_around(uses, _some(places[side]), _REACH) for side in (first, ~first)]
    seeds = []
    for own, other in (sides, sides[::-1]):
        words, shares = _commonest(own)
        leads = (shares - (other == words).sum(axis=0) / len(other)).tolist()
        for at in (_REACH + step for step in (-3, -2, -1, 1, 2, 3)):
            if shares[at] >= _COMMON and leads[at] >= _RARER:
                weight = leads[at] * float(uses.weights[words[at]]) ** 0.25
                seeds.append((weight, at, own[own[:, at] == words[at]]))
    for _, at, rows in sorted(seeds, key=lambda seed: -seed[0]):
        words, shares = _commonest(rows)
        loose = np.flatnonzero((shares < _FIXED) & (np.arange(len(shares)) != _REACH))
        start = loose[loose < _REACH].max(initial=-1) + 1
        stop = loose[loose > _REACH].min(initial=len(shares))
        telling = words[at] >= _GRAMMAR or stop - start > 2
        if start <= at < stop and telling and len(rows) > 2:
            spelt = [
                word.name if i == _REACH else uses.corpus.keys[words[i]] for i in range(start, stop)
            ]
            inside = _around(uses, places, _REACH)[:, at] == words[at]
            return Phrase(" ".join(map(str, spelt)), inside)
    return None


def drivers(uses: Uses, word: WordSet, sides: Iterable[Longs], gap: Floats) -> list[list[Key]]:
    """For each side, the context words that do most to carry its mean away from the other's."""
    shares = np.zeros((2, len(uses.corpus.keys) + 1))
    spread = np.zeros_like(shares)
    nearness = WINDOW + 1 - abs(np.arange(-WINDOW, WINDOW + 1))
    for side, places in enumerate(map(_some, sides)):
        near, owners = _around(uses, places, WINDOW), uses.owners(places)
        each = np.bincount(owners - owners[0])[owners - owners[0]] ** -0.5
        np.add.at(shares[side], near, np.outer(each / each.sum(), nearness))
        pairs = np.unique(owners[:, None] * shares.shape[1] + near % shares.shape[1])
        spread[side] = np.bincount(pairs % shares.shape[1], minlength=shares.shape[1])
    shares[:, word.rows] = 0
    seen = np.flatnonzero(shares[:, :-1].any(axis=0))
    lead, pull = (
        (shares[0] - shares[1])[seen],
        uses.weights[seen] * (uses.table[uses.rows[seen]] @ gap),
    )
    found = []
    for side, sign in enumerate((1, -1)):
        parts = np.where((sign * lead > 0) & (spread[side, seen] > 1), lead * pull, 0)
        best = np.argsort(-parts)[: min(_DRIVERS, np.count_nonzero(parts > 0))]
        found.append([uses.corpus.keys[row] for row in seen[best]])
    return found


@dataclass(frozen=True)
class Quotation:
    """A use that is typical of its side."""

    document: int
    tokens: list[str]  # the words around it that are in the vocabulary
    word: str


def quotation(uses: Uses, word: WordSet, places: Longs, towards: Floats) -> Quotation:
    """The use whose context lies furthest in a direction, with full contexts preferred."""
    found = uses.embed(word, places := _some(places), np.arange(len(places)))
    near = _around(uses, places[found.documents], _SHOWN)
    best = int((found.contexts @ towards * np.sqrt((near >= 0).mean(axis=1))).argmax())
    keys, place = uses.corpus.keys, places[found.documents[[best]]]
    tokens = [str(keys[row]) for row in near[best] if row >= 0]
    return Quotation(int(uses.owners(place)[0]), tokens, str(keys[near[best, _SHOWN]]))
