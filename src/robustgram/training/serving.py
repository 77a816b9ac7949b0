"""The vectors that a model serves to queries, from the matrices that its method left.

A method leaves *tensors*, which are arrays by name. "inputs" has a vector for each word, and most
methods leave a second one in "outputs". A *log* is a corpus of events, with items in place of
words. A log's "ranked" vectors have been trained further, so that the cosines of items are in the
same order as their co-occurrence counts.
"""

from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import reduce
from typing import Any

import numpy as np

from ..corpus import item_cooccurrence
from ..corpus.encoded import Corpus
from ..corpus.row_blocks import Sparse
from ..formats.tensor_file import Tensors
from ..methods.fit import InitialVectors
from ..methods.ranking import rank_vectors
from ..model.model import Model, contents_of, model_without_added_words
from ..options import Options
from ..runtime.arrays import Floats, Key
from ..runtime.blas import one_blas_thread
from ..runtime.cores import cores
from ..runtime.parallel import Team
from ..runtime.progress import Progress

# Whitening raises small eigenvalues to this share of the largest, so that it does not blow up the
# directions that are nearly empty. The second number keeps them above zero if all vectors are zero.
_RELATIVE_EIGENVALUE_FLOOR = 1e-6
_ABSOLUTE_EIGENVALUE_FLOOR = 1e-30
_ROUNDING_ERROR = 1e-4  # as a share of the largest entry of any vector
_BLOCK_WORDS = 4096


def _whiten(vectors: Floats, degree: float, threads: int) -> Floats:
    """The vectors (n_words, dim) with each singular value raised to the power 1 − degree.

    They keep their axes, and their total sum of squares.
    """
    whitened = np.empty_like(vectors)
    blocks = [slice(start, start + _BLOCK_WORDS) for start in range(0, len(vectors), _BLOCK_WORDS)]
    # The work is shared out in fixed blocks, so that any number of threads gives the same result.
    with one_blas_thread(), Team(threads) as team:
        block_products = team.map(lambda rows: vectors[rows].T @ vectors[rows], blocks)
        inner_products = reduce(np.add, block_products).astype(np.float64)  # (dim, dim)
        # These eigenvalues are the squares of the singular values, in rising order.
        eigenvalues, axes = np.linalg.eigh(inner_products)
        floor = _RELATIVE_EIGENVALUE_FLOOR * eigenvalues[-1] + _ABSOLUTE_EIGENVALUE_FLOOR
        eigenvalues = np.maximum(eigenvalues, floor)
        scales = eigenvalues ** (-degree / 2)
        scales *= np.sqrt(eigenvalues.sum() / (eigenvalues @ scales**2))  # keeps the sum of squares
        transform = ((axes * scales) @ axes.T).astype(np.float32)
        list(team.map(lambda rows: np.matmul(vectors[rows], transform, out=whitened[rows]), blocks))
    return whitened


def _combine_matrices(tensors: Mapping[str, Floats], choice: str) -> Floats:
    """The vectors that --vectors chooses from the "inputs" and "outputs", each (n_words, dim)."""
    if choice == "output":
        return tensors["outputs"]
    if choice == "concat":
        return np.hstack([tensors["inputs"], tensors["outputs"]])
    if choice == "sum":
        return tensors["inputs"] + tensors["outputs"]
    return tensors["inputs"]


def served_vectors(tensors: Mapping[str, Floats], options: Mapping[str, Any]) -> Floats:
    """The vectors (n_words, served_dim) that --vectors, --center and --whiten make of the tensors.

    A log's ranked vectors are served as they are.
    """
    if "ranked" in tensors:
        return tensors["ranked"]
    vectors = _combine_matrices(tensors, options["vectors"])
    if options["center"]:
        vectors = vectors - vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
    if options.get("whiten"):  # the first release's models lack this option
        vectors = _whiten(vectors, options["whiten"], min(options.get("threads", 1), cores()))
    return vectors


def keep_first_words(tensors: Tensors, n_words: int) -> Tensors:
    """The tensors with only `n_words` rows of "inputs" and "outputs".

    The later rows are those of rare words, which were learnt from but are not served.
    """
    kept = dict(tensors)
    if n_words < len(tensors["inputs"]):
        for name in ("inputs", "outputs"):
            kept[name] = tensors[name][:n_words].copy()
    return kept


def _count_cooccurrence(corpus: Corpus, options: Options, n_items: int) -> Sparse:
    """How often (n_items, n_items) each two of the commonest items are within a window."""
    return item_cooccurrence.count(corpus, options)[:n_items, :n_items]


def ranking_tensors(
    tensors: Tensors,
    corpus: Corpus,
    options: Options,
    progress: Progress,
    start: InitialVectors | None,
) -> Tensors:
    """The further tensors of a log of events: "ranked" vectors, and the co-occurrence counts.

    "ranked" has a row for each item of `tensors`. In an update, `start` has the old model's counts
    of items and of pairs, and these are added to the new text's.
    """
    n_items = len(tensors["inputs"])
    cooccurrence = _count_cooccurrence(corpus, options, n_items)
    item_counts = corpus.counts.copy()
    if start and start.cooccurrence is not None:
        # Each matrix has only an item's commonest partners, and their sum is cut back to as many.
        cooccurrence = item_cooccurrence.strongest(cooccurrence + start.cooccurrence)
    if start and start.counts is not None:
        item_counts[start.word_ids] += start.counts
    cooccurrence_tensors = item_cooccurrence.as_tensors(cooccurrence)

    # A narrow window means that the order of events matters, so direct neighbours count twice.
    if options.window <= item_cooccurrence.NARROW:
        direct_steps = replace(options, window=1)
        cooccurrence = cooccurrence + _count_cooccurrence(corpus, direct_steps, n_items)
    vectors = served_vectors(tensors, asdict(options))
    ranked_vectors = rank_vectors(vectors, cooccurrence, item_counts[:n_items], options, progress)
    return cooccurrence_tensors | {"ranked": ranked_vectors}


def altered_words(model: Model) -> list[Key]:
    """The words whose vectors are no longer those that the model's inputs and outputs give.

    Such a vector was replaced by `add_vectors`, or moved by `align`, after training.
    """
    trained = model_without_added_words(model)
    expected = served_vectors(contents_of(trained).tensors, model.options)
    tolerance = _ROUNDING_ERROR * max(expected.max(), -expected.min())
    largest_differences = abs(trained.vectors - expected).max(axis=1)
    altered_ids = np.flatnonzero(largest_differences > tolerance)
    return [trained.index_to_key[word_id] for word_id in altered_ids]
