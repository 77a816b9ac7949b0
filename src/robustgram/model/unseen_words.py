"""Vectors for words that a model never saw, from their character n-grams."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..formats.fasttext import ngram_sums
from ..runtime.arrays import Floats
from ..text.ngrams import KINDS, ngrams

_FITTED = 20_000  # words


def serving_map(inputs: Floats, served: Floats) -> Floats:
    """The affine map that best turns input vectors into served ones. Its last row is the shift."""
    x, y = inputs[:_FITTED].astype(np.float64), served[:_FITTED].astype(np.float64)
    centred = x - x.mean(axis=0)
    ridge = 1e-9 * np.eye(x.shape[1]) * (np.square(centred).sum() or 1)
    linear = np.linalg.solve(centred.T @ centred + ridge, centred.T @ y)
    return np.vstack([linear, y.mean(axis=0) - x.mean(axis=0) @ linear]).astype(np.float32)


def has_ngrams(tensors: Mapping[str, NDArray[Any]]) -> bool:
    return "ngram_codes" in tensors or "fasttext_buckets" in tensors


def from_ngrams(words: Sequence[str], tensors: Mapping[str, NDArray[Any]]) -> dict[str, Floats]:
    """The vectors that their n-grams give these words. A word that has none of them is left out."""
    if not (words and has_ngrams(tensors)):
        return {}
    if "fasttext_buckets" in tensors:
        encoded = [word.encode("utf-8", "replace") for word in words]
        sums, sizes = ngram_sums(encoded, dict(tensors))
        vectors = sums / np.maximum(sizes, 1).astype(np.float32)[:, None]
    else:
        # A model holds the codes of its own kind only, so those of the other kinds find nothing.
        every = np.hstack([ngrams(words, kind) for kind in KINDS])
        (owners, wanted), codes = np.unique(every, axis=1), tensors["ngram_codes"]
        places = np.minimum(np.searchsorted(codes, wanted), len(codes) - 1)
        owners, places = owners[held := codes[places] == wanted], places[held]
        sums = np.zeros((len(words), tensors["ngram_vectors"].shape[1]), np.float32)
        np.add.at(sums, owners, tensors["ngram_vectors"][places])
        sizes = np.bincount(owners, minlength=len(words))
        spelt = sums / np.sqrt(np.maximum(sizes, 1), dtype=np.float32)[:, None]
        vectors = spelt @ tensors["ngram_map"][:-1] + tensors["ngram_map"][-1]
    return {words[at]: vectors[at] for at in np.flatnonzero(sizes).tolist()}
