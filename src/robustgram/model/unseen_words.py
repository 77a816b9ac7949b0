"""Vectors for words that a model never saw, from their character n-grams."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..formats.fasttext import ngram_sums
from ..runtime.arrays import Floats
from ..text.ngrams import ngrams

_FITTED = 20_000  # words


def serving_map(inputs: Floats, served: Floats) -> Floats:
    """The affine map that best turns input vectors into served ones. Its last row is the shift."""
    x, y = inputs[:_FITTED].astype(np.float64), served[:_FITTED].astype(np.float64)
    centred = x - x.mean(axis=0)
    ridge = 1e-9 * np.eye(x.shape[1]) * (np.square(centred).sum() or 1)
    linear = np.linalg.solve(centred.T @ centred + ridge, centred.T @ y)
    return np.vstack([linear, y.mean(axis=0) - x.mean(axis=0) @ linear]).astype(np.float32)


def from_ngrams(word: str, tensors: dict[str, NDArray[Any]]) -> Floats | None:
    """A word's vector from its n-grams, or None if the model has none of them."""
    if "fasttext_buckets" in tensors:
        (total,), (ngram_count,) = ngram_sums([word.encode("utf-8", "replace")], tensors)
        return total / np.float32(ngram_count) if ngram_count else None
    if "ngram_codes" not in tensors:
        return None
    codes, wanted = tensors["ngram_codes"], ngrams([word])[1]
    places = np.minimum(np.searchsorted(codes, wanted), len(codes) - 1)
    places = places[codes[places] == wanted]
    if not len(places):
        return None
    spelt = tensors["ngram_vectors"][places].sum(axis=0) / np.float32(len(places) ** 0.5)
    vector: Floats = spelt @ tensors["ngram_map"][:-1] + tensors["ngram_map"][-1]
    return vector
