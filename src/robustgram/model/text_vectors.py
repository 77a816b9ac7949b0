"""Texts as weighted means of their words' vectors (Arora et al. 2017)."""

from numbers import Real

import numpy as np
from scipy.sparse import csr_array

from ..corpus.encoded import Corpus
from ..runtime.arrays import Doubles, Floats, Longs
from ..runtime.errors import UsageError


def _shares(counts: Longs) -> Doubles:
    """Each word's share of the text. Without counts, Zipf's law gives it from the word's rank."""
    sizes = counts if counts.any() else 1 / np.arange(1, len(counts) + 1)
    shares: Doubles = sizes / sizes.sum()
    return shares


def check(smoothing: object) -> None:
    if not (smoothing is None or (isinstance(smoothing, Real) and float(smoothing) > 0)):
        raise UsageError(f"smoothing must be a number above 0, or None, not {smoothing!r}.")


def weighted_means(
    corpus: Corpus, vectors: Floats, counts: Longs, smoothing: float | None
) -> Floats:
    shares, lengths = _shares(counts), np.diff(corpus.documents)
    weights = smoothing / (smoothing + shares) if smoothing else np.ones(len(shares))
    parts = weights[corpus.ids].astype(np.float32), corpus.ids, corpus.documents
    sums = csr_array(parts, (len(lengths), len(vectors))) @ vectors
    means: Floats = sums / np.maximum(lengths, 1)[:, None].astype(np.float32)
    return means
