"""Latent semantic analysis: A ≈ U Σ Vᵀ, where A is the weighted word-by-document matrix.

Words are the rows of U Σ^a. A document with the weighted counts d is dᵀU, which is its row of VΣ
if it was in the corpus.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..corpus.cooccurrence import by_document
from ..corpus.encoded import Corpus
from ..corpus.row_blocks import Sparse
from ..options import Options
from ..runtime.arrays import Doubles, Floats
from ..runtime.errors import RobustgramError
from ..runtime.progress import Progress
from .factorisation import factorise, require_room
from .fit import Fit, Guidance
from .weighting import inverse, positive_log, scale


def _word_weights(counts: Sparse, totals: Doubles, weighting: str) -> Doubles:
    documents, spread = counts.shape[1], np.diff(counts.indptr)
    weights: Doubles = np.ones(len(totals))
    if weighting == "entropy":  # 1 − the entropy of the word over documents, out of its most
        shares = counts.copy()
        scale(shares, rows=inverse(totals))
        shares.data *= np.log(shares.data)
        weights = np.maximum(1 + shares.sum(axis=1) / np.log(documents), 0)
    elif weighting == "tfidf":
        weights = np.log(documents / spread)
    elif weighting == "ppmi":
        weights = inverse(totals / totals.sum())
    return weights


def _weigh(counts: Sparse, weights: Doubles, weighting: str) -> None:
    if weighting == "ppmi":  # max(0, log P(word | document) / P(word))
        scale(counts, weights, inverse(counts.sum(axis=0)))
        positive_log(counts)
    elif weighting != "raw":
        np.log1p(counts.data, out=counts.data)
        scale(counts, rows=weights)
    if weighting in ("entropy", "tfidf"):  # so that long documents do not take over
        scale(counts, columns=inverse(np.sqrt(counts.power(2).sum(axis=0))))


def fit(corpus: Corpus, options: Options, progress: Progress, _: Guidance) -> Fit:
    if np.count_nonzero(np.diff(corpus.documents)) < 2:
        raise RobustgramError(
            f"LSA compares documents, and {corpus.name} has only one. Give several files, or "
            "part the documents of one file by blank lines, or put each on a line."
        )
    require_room(len(corpus.keys), len(corpus.documents), corpus, options)
    matrix = by_document(corpus, options)
    weights = _word_weights(matrix, corpus.counts.astype(np.float64), options.weighting)
    _weigh(matrix, weights, options.weighting)
    factors = factorise(matrix, options, progress)
    return Fit(
        {
            "inputs": factors.scaled(factors.left, options.singular_power),
            "singular_values": factors.values,
            "word_weights": weights,
            "documents": (matrix.T @ factors.left).astype(np.float32),
        }
    )


def fold_in(corpus: Corpus, tensors: Mapping[str, NDArray[Any]], options: Options) -> Floats:
    matrix = by_document(corpus, options)
    _weigh(matrix, tensors["word_weights"], options.weighting)
    unscale = inverse(tensors["singular_values"] ** options.singular_power)
    documents: Floats = (matrix.T @ tensors["inputs"] * unscale).astype(np.float32)
    return documents
