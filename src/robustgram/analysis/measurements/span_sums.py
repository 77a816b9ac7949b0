"""Sum up the words of many stretches of a corpus: their values, or their vectors."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...corpus.encoded import Corpus
from ...kernels.counting import sum_values
from ...runtime import spool
from ...runtime.arrays import Doubles, Floats, Longs, read_only
from ..numeric.codes import batch_slices
from .word_space import WordSpace

_WORDS_AT_A_TIME = 8192


class SpanSums(NamedTuple):
    """Every array is (n_spans,)."""

    weights: Doubles
    values: Doubles  # each times its word's weight
    n_known: Doubles  # the tokens that have a weight


def sum_spans(corpus: Corpus, weights: Floats, values: Floats, cuts: Longs) -> SpanSums:
    """Sum the words' `weights` and `values` (n_words,) between the rising `cuts` (n_spans + 1,)."""
    table = np.column_stack([weights, weights * values])
    sums = np.zeros((len(cuts) - 1, 3))
    for start in range(cuts[0], cuts[-1], spool.BLOCK):
        stop = min(start + spool.BLOCK, cuts[-1])
        first = cuts.searchsorted(start, "right") - 1
        last = cuts.searchsorted(stop)
        block_cuts = cuts[first : last + 1].clip(start, stop) - start
        sum_values(read_only(corpus.ids[start:stop]), table, block_cuts, sums[first:last])
        spool.release_if_large(corpus.ids)
    return SpanSums(*sums.T)


class WordShares(NamedTuple):
    """What share of each of some spans' weight each word has. A span with no weight has zeros."""

    shares: csr_array  # (n_spans, n_distinct)
    word_ids: Longs  # (n_distinct,): the words that occur and have a vector

    def mean_vectors(self, space: WordSpace) -> Floats:
        """Each span's weighted mean (n_spans, dim) of its words' vectors."""
        by_word = self.shares.tocsc()
        means = np.zeros((by_word.shape[0], len(space.centre)), np.float32)
        for block in batch_slices(len(self.word_ids), _WORDS_AT_A_TIME):
            means += by_word[:, block] @ space.vectors(self.word_ids[block])
        return means


def word_shares(corpus: Corpus, space: WordSpace, starts: Longs, stops: Longs) -> WordShares:
    shape = (len(starts), len(corpus.keys))
    sums = csr_array(shape, dtype=np.float32)
    for offsets, spans in spool.span_indices(starts, stops):
        word_ids = spool.take_scattered(corpus.ids, offsets)
        sums += csr_array((space.weights[word_ids], (spans, word_ids)), shape)
    present = np.flatnonzero(sums.sum(axis=0))
    totals = sums.sum(axis=1)
    shares = sums[:, present] / np.where(totals > 0, totals, 1)[:, None]
    return WordShares(csr_array(shares, dtype=np.float32), present)
