"""Join neighbouring texts into passages, until rare words no longer run on from one into the next.

If the texts are independent, a rare word comes back in the next text no more often than in one a
little further on. If they are the lines of articles, it comes back in the next far more often.

That excess is called the "spill". Ever larger passages are tried, until no spill is left. The "lag"
of two passages is how far apart they are, so that neighbours have the lag 1.

A "chain" leads from one use of a rare word to its next use, if that follows soon. Passages are cut
where the fewest chains cross, which is mostly where one article ends and another begins. This is
segmentation by lexical chains (Morris & Hirst 1991; Galley et al. 2003).
"""

from typing import NamedTuple

import numpy as np

from ...corpus.copies.spans import is_outside
from ...corpus.encoded import Corpus
from ...runtime import spool
from ...runtime.arrays import Bools, Longs
from ..numeric.codes import run_starts

LARGEST_PASSAGE = 16_000  # tokens
_PASSAGE_SIZES = (250, 500, 1000, 2000, 4000, 8000, LARGEST_PASSAGE)  # that are tried in turn
_STRETCH_TOKENS = 2_000_000  # that are looked at together
_RARE = 20  # uses in a stretch, at most, of a word whose coming back shows that a text runs on
_LONGEST_CHAIN = 2000  # tokens
_FEWEST_RARE_USES = 300  # With fewer, the spill cannot be measured, and nothing is joined.
_MOST_SPILL = 0.015  # Texts are joined if more than this share of the rare uses spill over.
_CHANCE_LAGS = (5, 6, 7, 8)  # passages this far apart show how often a word comes back by chance


class _RareUses(NamedTuple):
    """The uses of the rare words that occur twice or more, sorted by word and then by offset."""

    words: Longs
    offsets: Longs


def passage_starts(
    corpus: Corpus, text_starts: Longs, patterns: Longs, size_limit: float, gaps: Longs
) -> Bools:
    """Which texts (n_texts,) begin a passage, of about `size_limit` tokens at most.

    `text_starts` (n_texts,) has their token offsets. `patterns` (n_texts,) has a code that texts
    must share to be joined, so a change of code always begins a passage. `gaps` (n_gaps, 2) has the
    start and stop of each stretch of tokens to ignore.
    """
    middle_start = max(len(corpus.ids) - _STRETCH_TOKENS, 0) // 2
    uses = _rare_uses(corpus, gaps, middle_start)
    begins_passage = np.ones(len(text_starts), bool)
    if len(uses.words) < _FEWEST_RARE_USES or not _run_on(uses, text_starts):
        return begins_passage

    crossings = _count_crossings(corpus, text_starts, gaps)
    for size in _PASSAGE_SIZES:
        if size > size_limit:
            break
        begins_passage = _cut_at_fewest_crossings(text_starts, crossings, patterns, size)
        if _spill(uses, text_starts[begins_passage]) <= 0:
            break
    return begins_passage


def _run_on(uses: _RareUses, text_starts: Longs) -> bool:
    """Whether the texts, which start at these token offsets, depend on their neighbours.

    A line of a few words is hardly more like the next line than like the fifth, since all are of
    one paragraph. So the spill is measured between the smallest passages too.
    """
    smallest_passages = text_starts[run_starts(text_starts // _PASSAGE_SIZES[0])]
    return max(_spill(uses, text_starts), _spill(uses, smallest_passages)) > _MOST_SPILL


def _count_crossings(corpus: Corpus, text_starts: Longs, gaps: Longs) -> Longs:
    """The number of chains (n_texts,) that cross the start of each text."""
    changes = np.zeros(len(text_starts) + 1, np.int64)  # from one text's start to the next
    for stretch_start in range(0, len(corpus.ids), _STRETCH_TOKENS):
        words, offsets = _rare_uses(corpus, gaps, stretch_start)
        is_chain = (np.diff(words) == 0) & (np.diff(offsets) <= _LONGEST_CHAIN)
        first_crossed = text_starts.searchsorted(np.sort(offsets[:-1][is_chain]), "right")
        first_not_reached = text_starts.searchsorted(np.sort(offsets[1:][is_chain]), "right")
        np.add.at(changes, first_crossed, 1)
        np.add.at(changes, first_not_reached, -1)
        spool.release_if_large(corpus.ids)
    return np.cumsum(changes[:-1])


def _cut_at_fewest_crossings(
    text_starts: Longs, crossings: Longs, patterns: Longs, size: int
) -> Bools:
    """Which texts (n_texts,) begin a passage, if passages have about `size` tokens.

    Of the texts that start nearest to a multiple of `size`, the first with the fewest `crossings`
    (n_texts,) does. So does any text whose pattern differs from that of the text before it.
    """
    nearest_multiples = (text_starts + size // 2) // size
    window_starts = run_starts(nearest_multiples)
    window_sizes = np.diff(window_starts, append=len(text_starts))
    fewest = np.minimum.reduceat(crossings, window_starts)
    candidates = np.flatnonzero(crossings == np.repeat(fewest, window_sizes))

    begins_passage = np.append(True, np.diff(patterns) != 0)
    begins_passage[candidates[candidates.searchsorted(window_starts)]] = True
    return begins_passage


def _rare_uses(corpus: Corpus, gaps: Longs, stretch_start: int) -> _RareUses:
    """The rare uses in the stretch that starts at this token offset."""
    ids = corpus.ids[stretch_start : stretch_start + _STRETCH_TOKENS]
    is_counted = is_outside(gaps, stretch_start + np.arange(len(ids)))
    counts = np.bincount(ids[is_counted], minlength=len(corpus.keys))
    is_rare = (counts > 1) & (counts <= _RARE)
    positions = np.flatnonzero(is_rare[ids] & is_counted)

    # Sorting one number that holds both the word and the position is faster than np.lexsort.
    sort_keys = np.sort(ids[positions].astype(np.int64) * _STRETCH_TOKENS + positions)
    words, positions = np.divmod(sort_keys, _STRETCH_TOKENS)
    return _RareUses(words, stretch_start + positions)


def _spill(uses: _RareUses, starts: Longs) -> float:
    """The share of the rare uses that come back in the next passage, beyond chance.

    `starts` has the token offsets at which the passages begin.
    """
    first = uses.offsets.min()
    last = uses.offsets.max()
    inner_starts = starts[(starts > first) & (starts <= last)]
    n_passages = len(inner_starts) + 1
    passage_of_token = np.cumsum(np.bincount(inner_starts - first, minlength=last - first + 1))
    passages = passage_of_token[uses.offsets - first]

    # Each pair of a word and a passage that has the word gets a code. Two codes of one word differ
    # by the lag of their passages, and codes of different words differ by more than `too_far`.
    longest_lag = max(_CHANCE_LAGS)
    too_far = longest_lag + 1
    codes = uses.words * (n_passages + too_far + 1) + passages
    codes = codes[run_starts(codes)]
    pairs_by_lag = np.zeros(too_far + 1, np.int64)
    # The codes are distinct and sorted, so a pair at the lag k is at most k entries apart.
    for shift in range(1, longest_lag + 1):
        lags = codes[shift:] - codes[:-shift]
        pairs_by_lag += np.bincount(lags.clip(max=too_far), minlength=too_far + 1)

    def pairs_at(lag: int) -> float:
        """The pairs at a lag, scaled up for the passages at the end, which have no partner."""
        return float(pairs_by_lag[lag] * n_passages / max(n_passages - lag, 1))

    by_chance = np.mean([pairs_at(lag) for lag in _CHANCE_LAGS])
    return float(pairs_at(1) - by_chance) / len(uses.words)
