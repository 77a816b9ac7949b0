"""Find a fixed phrase, such as "general welfare", in which only one side uses a word.

A word is compared between two sides, such as two periods. A window is a row of the word ids around
one use, so each column is one distance from the use.

The search starts from an anchor: a word that often stands in the same column on one side, and less
often on the other. For "welfare", that might be "general" just before it. The phrase then takes in
the further words that mostly come with the anchor, as in "the general welfare".
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....corpus.encoded import Corpus
from ....runtime.arrays import Doubles, Longs
from ...queries.query import Query
from ...queries.uses import NO_WORD, windows_around
from .reasons import SideOffsets, some_uses

_REACH = 4  # tokens on each side of the use that a phrase may take in
_USE_COLUMN = _REACH  # the column of a window that has the use itself
_ANCHOR_STEPS = (-3, -2, -1, 1, 2, 3)  # where an anchor may stand, in tokens from the use
_LEAST_SHARE = 0.3  # an anchor must stand in this share of one side's uses
_LEAST_LEAD = 0.2  # and that share must exceed the other side's by this much
_FIXED_SHARE = 0.7  # a further word joins if it stands in this share of the uses with the anchor
# Word ids below this are the most frequent words. One of them alone, as in "the war", is no phrase.
_N_GRAMMAR_WORDS = 40
_FEWEST_USES = 3  # that must have the anchor


@dataclass(frozen=True)
class FixedPhrase:
    text: str
    share: float  # of the uses on the side that has more of it
    other_offsets: Longs  # the word's uses outside the phrase, on both sides


class _Anchor(NamedTuple):
    strength: float  # how far its share exceeds the other side's, times the log of its rarity
    column: int
    word: int
    windows: Longs  # (n_uses, width): the windows of its side that have the word in that column


def find_fixed_phrase(corpus: Corpus, query: Query, sides: SideOffsets) -> FixedPhrase | None:
    """The phrase that is most peculiar to one side's uses, if any is common there."""
    first, second = (windows_around(corpus, some_uses(side), _REACH, query) for side in sides)
    anchors = _find_anchors(corpus, first, second) + _find_anchors(corpus, second, first)
    for anchor in sorted(anchors, key=lambda anchor: -anchor.strength):
        words, shares = _commonest_words(anchor.windows)
        columns = _fixed_columns(shares)
        is_telling = anchor.word >= _N_GRAMMAR_WORDS or len(columns) > 2
        if anchor.column in columns and is_telling and len(anchor.windows) >= _FEWEST_USES:
            spellings = [
                query.name if column == _USE_COLUMN else corpus.keys[words[column]]
                for column in columns
            ]
            return _measure_phrase(corpus, query, sides, anchor, " ".join(map(str, spellings)))
    return None


def _find_anchors(corpus: Corpus, windows: Longs, other_windows: Longs) -> list[_Anchor]:
    """The anchors of the side that has `windows` (n_uses, width), against the other side."""
    words, shares = _commonest_words(windows)
    other_shares = (other_windows == words).sum(axis=0) / len(other_windows)
    leads = shares - other_shares
    anchors = []
    for step in _ANCHOR_STEPS:
        column = _USE_COLUMN + step
        if shares[column] >= _LEAST_SHARE and leads[column] >= _LEAST_LEAD:
            word = int(words[column])
            strength = float(leads[column]) * math.log(len(corpus.ids) / corpus.counts[word])
            anchors.append(_Anchor(strength, column, word, windows[windows[:, column] == word]))
    return anchors


def _commonest_words(windows: Longs) -> tuple[Longs, Doubles]:
    """The commonest word (width,) in each column, and its share (width,) of the windows.

    NO_WORD fills a window beyond the ends of its line. Where it is the commonest, the share is 0.
    """
    n_rows, width = windows.shape
    sorted_windows = np.sort(windows, axis=0)
    row_numbers = np.arange(n_rows)[:, None]

    # In a sorted column, each word is one run. This counts how far into its run each row is.
    starts_run = np.ones(windows.shape, bool)
    starts_run[1:] = sorted_windows[1:] != sorted_windows[:-1]
    start_of_run = np.maximum.accumulate(np.where(starts_run, row_numbers, 0))
    run_lengths = row_numbers + 1 - start_of_run

    words = sorted_windows[run_lengths.argmax(axis=0), np.arange(width)]
    shares = np.where(words == NO_WORD, 0, run_lengths.max(axis=0) / n_rows)
    return words, shares


def _fixed_columns(shares: Doubles) -> range:
    """The unbroken stretch of columns around the use in which one word mostly stands."""
    start = _USE_COLUMN
    while start > 0 and shares[start - 1] >= _FIXED_SHARE:
        start -= 1
    stop = _USE_COLUMN + 1
    while stop < len(shares) and shares[stop] >= _FIXED_SHARE:
        stop += 1
    return range(start, stop)


def _measure_phrase(
    corpus: Corpus, query: Query, sides: SideOffsets, anchor: _Anchor, text: str
) -> FixedPhrase:
    """Count, among all the uses of both sides, those that have the anchor."""
    shares = []
    other_offsets = []
    for offsets in sides:
        has_anchor = windows_around(corpus, offsets, _REACH, query)[:, anchor.column] == anchor.word
        shares.append(float(has_anchor.mean()))
        other_offsets.append(offsets[~has_anchor])
    return FixedPhrase(text, max(shares), np.sort(np.concatenate(other_offsets)))
