"""Join neighbouring texts into passages, until rare words no longer run on from one into the next.

If the texts are independent, a rare word comes back in the next text no more often than in one a
little further on. If they are the lines of articles, it comes back in the next far more often.

That excess is called the "spill". Ever larger passages are tried, until the spill is small. The
"lag" of two passages is how far apart they are, so that neighbours have the lag 1.
"""

from typing import NamedTuple

import numpy as np

from ...corpus.copies.spans import is_outside
from ...corpus.encoded import Corpus
from ...runtime.arrays import Bools, Longs
from ..numeric.codes import run_starts

LARGEST_PASSAGE = 16_000  # tokens
_PASSAGE_SIZES = (250, 500, 1000, 2000, 4000, 8000, LARGEST_PASSAGE)  # that are tried in turn
_SAMPLE_TOKENS = 2_000_000  # from the middle of the corpus
_RARE = 20  # uses in that sample, at most, of a word whose coming back shows that a text runs on
_FEWEST_RARE_USES = 300  # With fewer, the spill cannot be measured, and nothing is joined.
_MOST_SPILL = 0.015  # the share of rare uses that may come back in the next passage beyond chance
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
    uses = _rare_uses(corpus, gaps)
    if len(uses.words) < _FEWEST_RARE_USES:
        return np.ones(len(text_starts), bool)

    # The sizes are tried only on the texts that the sample of rare uses comes from.
    first, last = text_starts.searchsorted([uses.offsets.min(), uses.offsets.max()], "right")
    in_sample = slice(max(first - 1, 0), last + 1)
    sample_starts = text_starts[in_sample]

    size = 1  # so that each text is a passage
    for next_size in _PASSAGE_SIZES:
        if next_size > size_limit:
            break
        begins_passage = _cut_at_multiples(sample_starts, patterns[in_sample], size)
        if _spill(uses, sample_starts[begins_passage]) <= _MOST_SPILL:
            break
        size = next_size
    return _cut_at_multiples(text_starts, patterns, size)


def _cut_at_multiples(text_starts: Longs, patterns: Longs, size: int) -> Bools:
    """Which texts (n_texts,) begin a passage, if passages have about `size` tokens.

    A text does if it is the first to start at or after a multiple of `size`, or if its pattern
    differs from that of the text before it.
    """
    passes_multiple = np.diff(text_starts // size) != 0
    changes_pattern = np.diff(patterns) != 0
    return np.append(True, passes_multiple | changes_pattern)


def _rare_uses(corpus: Corpus, gaps: Longs) -> _RareUses:
    sample_start = max(len(corpus.ids) - _SAMPLE_TOKENS, 0) // 2
    ids = corpus.ids[sample_start : sample_start + _SAMPLE_TOKENS]
    is_counted = is_outside(gaps, sample_start + np.arange(len(ids)))
    counts = np.bincount(ids[is_counted], minlength=len(corpus.keys))
    is_rare = (counts > 1) & (counts <= _RARE)
    positions = np.flatnonzero(is_rare[ids] & is_counted)

    # Sorting one number that holds both the word and the position is faster than np.lexsort.
    sort_keys = np.sort(ids[positions].astype(np.int64) * _SAMPLE_TOKENS + positions)
    words, positions = np.divmod(sort_keys, _SAMPLE_TOKENS)
    return _RareUses(words, sample_start + positions)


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
