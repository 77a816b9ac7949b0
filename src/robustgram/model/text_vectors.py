"""Texts as weighted means of their words' vectors (Arora et al. 2017)."""

from numbers import Real
from typing import Literal, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from ..corpus.encoded import Corpus
from ..runtime.arrays import Doubles, Floats, Longs, unit
from ..runtime.errors import UsageError

Smoothing: TypeAlias = float | Literal["auto"] | None


def _shares(counts: Longs) -> Doubles:
    """Each word's share of the text. Without counts, Zipf's law gives it from the word's rank."""
    sizes = counts if counts.any() else 1 / np.arange(1, len(counts) + 1)
    shares: Doubles = sizes / sizes.sum()
    return shares


def check(smoothing: object) -> None:
    number = isinstance(smoothing, Real) and float(smoothing) > 0
    if not (number or smoothing is None or (isinstance(smoothing, str) and smoothing == "auto")):
        raise UsageError(f'smoothing must be a number above 0, "auto" or None, not {smoothing!r}.')


def weighted_means(corpus: Corpus, vectors: Floats, counts: Longs, smoothing: Smoothing) -> Floats:
    shares, lengths = _shares(counts), np.diff(corpus.documents)
    if smoothing == "auto":  # a word counts less if chance would put it in a text of this length
        weights = 1 / (1 + np.repeat(lengths, lengths) * shares[corpus.ids])
    else:
        each = smoothing / (smoothing + shares) if smoothing else np.ones(len(shares))
        weights = each[corpus.ids]
    parts = weights.astype(np.float32), corpus.ids, corpus.documents
    sums = csr_array(parts, (len(lengths), len(vectors))) @ vectors
    if smoothing == "auto":  # a mean square of 1, which classifiers' default penalties expect
        return unit(sums) * np.float32(vectors.shape[1] ** 0.5)
    means: Floats = sums / np.maximum(lengths, 1)[:, None].astype(np.float32)
    return means
