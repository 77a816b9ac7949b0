"""Vectors for words that a model never saw, from their character n-grams.

An *n-gram* is a run of a few letters, and its *code* is an integer that stands for it. A model's
*tensors* are the arrays that training left, by name. Our n-grams predict a word's *input* vector,
as training left it. Queries use *served* vectors, which may have been centred or whitened since.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..formats.fasttext_ngrams import ngram_sums
from ..runtime.arrays import Floats, Longs
from ..text.ngrams import KINDS, ngrams

_WORDS_FITTED = 8000  # the most frequent words, to which the serving map is fitted
_RIDGE = 1e-9  # times the inputs' sum of squares, so that the regression always has a solution


def serving_map(inputs: Floats, served: Floats) -> Floats:
    """The affine map that best turns input vectors into served ones, by least squares.

    `inputs` is (n_words, dim) and `served` is (n_words, served_dim). The map is
    (dim + 1, served_dim): a matrix to multiply by, and a last row to add.
    """
    x = inputs[:_WORDS_FITTED].astype(np.float64)
    y = served[:_WORDS_FITTED].astype(np.float64)
    centred_x = x - x.mean(axis=0)
    sum_of_squares = np.square(centred_x).sum()
    if sum_of_squares == 0:
        sum_of_squares = 1
    ridge = _RIDGE * np.eye(x.shape[1]) * sum_of_squares
    slopes = np.linalg.solve(centred_x.T @ centred_x + ridge, centred_x.T @ y)
    intercept = y.mean(axis=0) - x.mean(axis=0) @ slopes
    return np.vstack([slopes, intercept]).astype(np.float32)


def has_ngrams(tensors: Mapping[str, NDArray[Any]]) -> bool:
    """Whether a model's tensors have vectors of n-grams, either ours or fastText's."""
    return "ngram_codes" in tensors or "fasttext_buckets" in tensors


def _from_fasttext_ngrams(
    words: Sequence[str], tensors: Mapping[str, NDArray[Any]]
) -> tuple[Floats, Longs]:
    """The mean (n_words, dim) of each word's n-grams' vectors, and their number (n_words,)."""
    encoded_words = [word.encode("utf-8", "replace") for word in words]
    sums, ngram_counts = ngram_sums(encoded_words, dict(tensors))
    divisors = np.maximum(ngram_counts, 1).astype(np.float32)
    return sums / divisors[:, None], ngram_counts


def _find_ngrams(words: Sequence[str], model_codes: Longs) -> tuple[Longs, Longs]:
    """The words' n-grams that are among a model's sorted codes (n_model_ngrams,).

    The two results (n_matches,) have the index of each match's word, and its index in the codes.
    """
    # A model holds the codes of one kind of n-gram only, so those of the other kinds find nothing.
    words_and_codes = np.hstack([ngrams(words, kind) for kind in KINDS])
    word_indices, codes = np.unique(words_and_codes, axis=1)  # a word counts each n-gram once
    ngram_ids = np.minimum(np.searchsorted(model_codes, codes), len(model_codes) - 1)
    is_match = model_codes[ngram_ids] == codes
    return word_indices[is_match], ngram_ids[is_match]


def _from_spelling_ngrams(
    words: Sequence[str], tensors: Mapping[str, NDArray[Any]]
) -> tuple[Floats, Longs]:
    """The vectors (n_words, dim) by the n-grams of --spelling, and how many each has (n_words,).

    A word's input vector is the sum of its n-grams' vectors, over the square root of their number.
    The model's `serving_map` turns that into a served vector.
    """
    word_indices, ngram_ids = _find_ngrams(words, tensors["ngram_codes"])
    ngram_vectors = tensors["ngram_vectors"]
    sums = np.zeros((len(words), ngram_vectors.shape[1]), np.float32)
    np.add.at(sums, word_indices, ngram_vectors[ngram_ids])
    ngram_counts = np.bincount(word_indices, minlength=len(words))
    divisors = np.sqrt(np.maximum(ngram_counts, 1), dtype=np.float32)
    input_vectors = sums / divisors[:, None]

    slopes = tensors["ngram_map"][:-1]
    intercept = tensors["ngram_map"][-1]
    return input_vectors @ slopes + intercept, ngram_counts


def vectors_from_ngrams(
    words: Sequence[str], tensors: Mapping[str, NDArray[Any]]
) -> dict[str, Floats]:
    """Each word's vector (dim,) by a model's n-grams. A word with none of those is left out."""
    if not (words and has_ngrams(tensors)):
        return {}
    if "fasttext_buckets" in tensors:
        vectors, ngram_counts = _from_fasttext_ngrams(words, tensors)
    else:
        vectors, ngram_counts = _from_spelling_ngrams(words, tensors)
    return {words[index]: vectors[index] for index in np.flatnonzero(ngram_counts).tolist()}
