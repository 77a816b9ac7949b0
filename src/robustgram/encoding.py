"""Texts as weighted means of their words' vectors (Arora et al. 2017)."""

from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from .arrays import Doubles, Floats, Longs
from .errors import UsageError
from .model import Model, warn_of_empty
from .text.folding import Function


def _shares(counts: Longs) -> Doubles:
    """Other tools' files have no counts, but list frequent words first, so Zipf's law stands in."""
    sizes = counts if counts.any() else 1 / np.arange(1, len(counts) + 1)
    shares: Doubles = sizes / sizes.sum()
    return shares


def text_vectors(
    model: Model, texts: Iterable[Any], smoothing: float | None, function: Function | None
) -> Floats:
    if not (smoothing is None or (isinstance(smoothing, Real) and smoothing > 0)):
        raise UsageError(f"smoothing must be a number above 0, or None, not {smoothing!r}.")
    # As an iterator, since a text that happens to name a file is still a text.
    corpus = model._encode(iter(texts) if isinstance(texts, Sequence) else texts, True, function)
    warn_of_empty(corpus)
    shares, lengths = _shares(model._contents.counts), np.diff(corpus.documents)
    weights = smoothing / (smoothing + shares) if smoothing else np.ones(len(shares))
    parts = weights[corpus.ids].astype(np.float32), corpus.ids, corpus.documents
    sums = csr_array(parts, (len(lengths), len(model))) @ model.vectors
    means: Floats = sums / np.maximum(lengths, 1)[:, None].astype(np.float32)
    return means
