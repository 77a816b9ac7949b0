"""Texts as weighted means of their words' vectors (Arora et al. 2017)."""

from numbers import Real
from typing import Literal, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from ..corpus.encoded import Corpus
from ..runtime.arrays import Doubles, Floats, Longs, unit
from ..runtime.errors import UsageError

Smoothing: TypeAlias = float | Literal["auto"] | None


def check_smoothing(smoothing: object) -> None:
    is_positive_number = isinstance(smoothing, Real) and float(smoothing) > 0
    is_auto = isinstance(smoothing, str) and smoothing == "auto"
    if not (is_positive_number or is_auto or smoothing is None):
        raise UsageError(f'smoothing must be a number above 0, "auto" or None, not {smoothing!r}.')


def _word_probabilities(counts: Longs) -> Doubles:
    """Each word's share (n_words,) of the training text, from its count (n_words,).

    Imported vectors have no counts. Zipf's law then gives the share from the word's rank.
    """
    frequencies = counts if counts.any() else 1 / np.arange(1, len(counts) + 1)
    probabilities: Doubles = frequencies / frequencies.sum()
    return probabilities


def _token_weights(corpus: Corpus, probabilities: Doubles, smoothing: Smoothing) -> Doubles:
    """The weight (n_tokens,) of each token, from each word's probability (n_words,)."""
    weights: Doubles
    if smoothing is None:
        weights = np.ones(len(corpus.ids))
    elif smoothing == "auto":
        # A word counts less if chance would put it in a text of this length.
        lengths = np.diff(corpus.documents)
        weights = 1 / (1 + np.repeat(lengths, lengths) * probabilities[corpus.ids])
    else:
        word_weights = smoothing / (smoothing + probabilities)
        weights = word_weights[corpus.ids]
    return weights


def weighted_means(corpus: Corpus, vectors: Floats, counts: Longs, smoothing: Smoothing) -> Floats:
    """A vector for each document, (n_documents, dim), as `Model.encode` describes.

    The corpus has the word ids of a model, with its `vectors` (n_words, dim) and its `counts`
    (n_words,) in the training text.
    """
    n_words, dim = vectors.shape
    lengths = np.diff(corpus.documents)
    weights = _token_weights(corpus, _word_probabilities(counts), smoothing).astype(np.float32)
    document_word_weights = csr_array(
        (weights, corpus.ids, corpus.documents), shape=(len(lengths), n_words)
    )
    sums = document_word_weights @ vectors
    if smoothing == "auto":  # a mean square of 1, which classifiers' default penalties expect
        return unit(sums) * np.float32(dim**0.5)
    means: Floats = sums / np.maximum(lengths, 1)[:, None].astype(np.float32)
    return means
