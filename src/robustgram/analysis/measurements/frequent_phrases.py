"""Find the commonest phrases of a given length, so that they can be counted like words.

A phrase is any run of tokens within a line, and is known by a hash of 64 bits. The phrases are
chosen from the whole corpus, without regard to groups, so the choice biases no comparison.
"""

import math

import numpy as np

from ...corpus.encoded import Corpus
from ...runtime import spool
from ...runtime.arrays import Bits, Bools, Ids, Key, Longs

MOST_PHRASES = 20_000
_MOST_SAMPLED = 1 << 22  # A corpus with more tokens has its phrases chosen from so many of them.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # odd, with bits that look random
_SIEVE_BITS = 22  # of a hash, which rule out most runs of tokens before any search


class FrequentPhrases:
    """The commonest phrases of `length` tokens, as the `Items` of `tallies.py`."""

    def __init__(self, corpus: Corpus, length: int) -> None:
        self._corpus = corpus
        self.length = length
        step = max(math.ceil(len(corpus.ids) / _MOST_SAMPLED), 1)
        offsets = np.arange(0, len(corpus.ids), step)
        offsets = offsets[self._fits_in_line(offsets)]
        columns = [spool.take_scattered(corpus.ids, offsets + place) for place in range(length)]

        hashes, examples, counts = np.unique(_hash(columns), return_index=True, return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[:MOST_PHRASES]
        chosen = np.sort(commonest)
        self._hashes = hashes[chosen]  # (n_phrases,), rising
        self._sieve = np.zeros(1 << _SIEVE_BITS, bool)
        self._sieve[_leading_bits(self._hashes)] = True

        word_ids = np.column_stack([column[examples[chosen]] for column in columns])
        self.names: list[Key] = [
            " ".join(str(corpus.keys[word]) for word in phrase) for phrase in word_ids.tolist()
        ]

    def numbers_in(self, start: int, stop: int) -> Ids:
        """The phrase that starts at each of these token offsets, or `len(names)` if none does."""
        ids = self._corpus.ids[start : stop + self.length - 1]
        n_runs = max(len(ids) - self.length + 1, 0)
        hashes = _hash([ids[place : place + n_runs] for place in range(self.length)])

        candidates = np.flatnonzero(self._sieve[_leading_bits(hashes)])
        found = self._hashes.searchsorted(hashes[candidates]).clip(max=len(self.names) - 1)
        is_phrase = self._hashes[found] == hashes[candidates]
        is_phrase &= self._fits_in_line(start + candidates)
        numbers = np.full(n_runs, len(self.names), np.int32)
        numbers[candidates[is_phrase]] = found[is_phrase]
        return numbers

    def _fits_in_line(self, offsets: Longs) -> Bools:
        lines = self._corpus.lines
        line_stops = lines[lines.searchsorted(offsets, "right")]
        return np.asarray(offsets + self.length <= line_stops)


def _hash(columns: list[Ids]) -> Bits:
    """A hash (n_runs,) of each run of tokens. Column k has the word id at each run's place k."""
    hashes = np.zeros(len(columns[0]), np.uint64)
    for word_ids in columns:
        hashes += word_ids.astype(np.uint64)
        hashes *= _MULTIPLIER
    return hashes


def _leading_bits(hashes: Bits) -> Longs:
    return (hashes >> np.uint64(64 - _SIEVE_BITS)).astype(np.int64)
