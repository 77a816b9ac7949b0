"""Latent semantic analysis: A ≈ U Σ Vᵀ, where A is the weighted word-by-document matrix.

The words' vectors are the rows of U Σ^a, where a is --singular-power. The vector of a document
with the weighted counts d is dᵀU, which is its row of VΣ if the document was in the corpus.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..corpus.cooccurrence import by_document
from ..corpus.encoded import Corpus
from ..corpus.row_blocks import Sparse, in_blocks
from ..options import Options
from ..runtime.arrays import Doubles, Floats
from ..runtime.errors import RobustgramError
from ..runtime.progress import Progress
from .factorisation import factorise, require_memory_for_svd
from .fit import Fit, Guidance
from .weighting import reciprocal, scale, take_positive_log


def fit(corpus: Corpus, options: Options, progress: Progress, _: Guidance) -> Fit:
    """The vectors of the words and of the documents, and the weights that `fold_in` needs."""
    document_lengths = np.diff(corpus.documents)
    if np.count_nonzero(document_lengths) < 2:
        raise RobustgramError(
            f"LSA compares documents, and {corpus.name} has only one. Give several files, or "
            "part the documents of one file by blank lines, or put each on a line."
        )
    require_memory_for_svd(len(corpus.keys), len(corpus.documents), corpus, options)
    matrix = by_document(corpus, options)
    word_weights = _word_weights(matrix, corpus.counts.astype(np.float64), options.weighting)
    _apply_weighting(matrix, word_weights, options.weighting)
    matrix.data = matrix.data.astype(np.float32)
    factors = factorise(in_blocks(matrix), options, progress)
    return Fit(
        {
            "inputs": factors.row_vectors(options.singular_power),
            "singular_values": factors.values,
            "word_weights": word_weights,
            "documents": (matrix.T @ factors.left).astype(np.float32),
        }
    )


def fold_in(corpus: Corpus, tensors: Mapping[str, NDArray[Any]], options: Options) -> Floats:
    """The vectors dᵀU (n_documents, dim) of new documents, from the `tensors` that `fit` gave."""
    matrix = by_document(corpus, options)
    _apply_weighting(matrix, tensors["word_weights"], options.weighting)
    # The model keeps U Σ^a and not U, so the product is multiplied by Σ^−a.
    inverse_scales = reciprocal(tensors["singular_values"] ** options.singular_power)
    document_vectors: Floats = (matrix.T @ tensors["inputs"] * inverse_scales).astype(np.float32)
    return document_vectors


def _word_weights(counts: Sparse, word_totals: Doubles, weighting: str) -> Doubles:
    """The factor (n_words,) of the weighting that depends on the word alone.

    `counts` is (n_words, n_documents), and `word_totals` (n_words,) has the sums of its rows.
    """
    n_documents = counts.shape[1]
    weights: Doubles
    if weighting == "entropy":  # 1 − the word's entropy over documents / the highest possible
        terms = counts.copy()
        scale(terms, rows=reciprocal(word_totals))  # p = P(document | word)
        terms.data *= np.log(terms.data)  # p log p
        entropies = -terms.sum(axis=1)
        weights = np.maximum(1 - entropies / np.log(n_documents), 0)
    elif weighting == "tfidf":
        document_frequencies = np.diff(counts.indptr)
        weights = np.log(n_documents / document_frequencies)
    elif weighting == "ppmi":  # 1 / P(word)
        weights = reciprocal(word_totals / word_totals.sum())
    else:
        weights = np.ones(len(word_totals))
    return weights


def _apply_weighting(counts: Sparse, word_weights: Doubles, weighting: str) -> None:
    """Turn `counts` (n_words, n_documents) into A in place, with `word_weights` (n_words,)."""
    if weighting == "ppmi":  # max(0, log P(word | document) / P(word))
        document_totals = counts.sum(axis=0)
        scale(counts, rows=word_weights, columns=reciprocal(document_totals))
        take_positive_log(counts)
    elif weighting != "raw":
        np.log1p(counts.data, out=counts.data)
        scale(counts, rows=word_weights)
    if weighting in ("entropy", "tfidf"):  # so that long documents do not take over
        document_norms = np.sqrt(counts.power(2).sum(axis=0))
        scale(counts, columns=reciprocal(document_norms))
