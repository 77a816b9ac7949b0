"""Measure whether the texts that share a value, such as a speaker, are more alike than others.

A text is a document, or all the speeches of a play. Its profile is how much more or less it uses
each common word than the design predicts, as a unit vector. This needs no model. The likeness of a
column is the sum of the cosines of all pairs of texts that share a value of it.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import splu

from ...corpus.encoded import Corpus
from ...runtime import spool
from ...runtime.arrays import Floats, Longs, unit
from ..design.design import LEFT_OUT, Design
from ..numeric.codes import first_occurrences, positions_in_runs
from ..numeric.sums import squared_norms, sum_vectors_by_code
from .sampling import sampling_rates, thin_evenly

_MOST_TEXTS = 20_000
_MOST_TOKENS = 500_000  # of all the texts together
_N_COMMON_WORDS = 2048
_DIM = 256  # The common words are folded into so many dimensions, with signs that alternate.
_RIDGE = 1e-6  # picks one solution, since the columns of a design are collinear
_STANDARD_DEVIATIONS = 3  # by which a likeness must exceed chance


class Likeness(NamedTuple):
    excess: float  # the sum of the cosines, less what chance would give
    is_beyond_chance: bool


class Profiles:
    """The profiles of all the texts, or of an even sample of them."""

    def __init__(self, corpus: Corpus, design: Design, texts: Longs) -> None:
        """`texts` (n_documents,) has each document's text from 0, or LEFT_OUT."""
        kept_documents = np.flatnonzero(texts != LEFT_OUT)
        first_documents = kept_documents[first_occurrences(texts[kept_documents])]
        sampled_texts = thin_evenly(np.zeros(len(first_documents), np.int64), _MOST_TEXTS)
        # (n_sampled,): the first document of each sampled text, which has that text's columns
        self.documents = first_documents[sampled_texts]

        documents = kept_documents[np.isin(texts[kept_documents], sampled_texts)]
        rows = sampled_texts.searchsorted(texts[documents])
        frequencies = _folded_frequencies(corpus, documents, rows)
        deviations = frequencies - frequencies.mean(axis=0)

        # Fitting the design makes texts that it fits alike point away from one another. Random
        # vectors as long as the texts' own, which are fitted in the same way, show how far.
        noise = np.random.default_rng(0).standard_normal(deviations.shape, np.float32)
        noise *= np.linalg.norm(deviations, axis=1, keepdims=True)
        self._vectors = unit(_residuals(frequencies, design, self.documents))
        self._random_vectors = unit(_residuals(noise, design, self.documents))

        # This is the variance of the cosine of two texts that are picked at random, plus that of
        # two random vectors.
        n_texts = len(self._vectors)
        all_squares = float(np.square(self._vectors.T @ self._vectors).sum())
        own_squares = float(squared_norms(self._vectors).sum())
        self._cosine_variance = (all_squares - own_squares) / max(n_texts * (n_texts - 1), 1)
        self._cosine_variance += 1 / _DIM

    def likeness(self, codes: Longs) -> Likeness:
        """The likeness of the texts that share one of the `codes` (n_sampled,), numbered from 0."""
        excess = _sum_over_pairs(self._vectors, codes) - _sum_over_pairs(
            self._random_vectors, codes
        )
        sizes = np.bincount(codes)
        n_pairs = sizes @ (sizes - 1) / 2
        deviation = float(np.sqrt(n_pairs * self._cosine_variance))
        return Likeness(excess, deviation > 0 and excess > _STANDARD_DEVIATIONS * deviation)


def _sum_over_pairs(vectors: Floats, codes: Longs) -> float:
    """The sum of the dot products of all pairs of `vectors` (n, dim) that share a code (n,)."""
    sums = sum_vectors_by_code(codes, np.ones(len(codes)), vectors, codes.max() + 1)
    return float(squared_norms(sums).sum() - squared_norms(vectors).sum()) / 2


def _folded_frequencies(corpus: Corpus, documents: Longs, rows: Longs) -> Floats:
    """The relative frequencies (n_rows, _DIM) of the common words, in evenly spaced tokens.

    `rows` has the row that each of the `documents` adds to. Each word is scaled by the root of its
    count in the corpus, so that chance moves all words about equally.
    """
    lengths = np.diff(corpus.documents)[documents]
    n_draws = np.ceil(lengths * sampling_rates(lengths, _MOST_TOKENS)).astype(np.int64)
    owners = np.repeat(np.arange(len(documents)), n_draws)
    tokens_into_document = positions_in_runs(owners) * lengths[owners] // n_draws[owners]
    offsets = corpus.documents[documents[owners]] + tokens_into_document
    words = spool.take_scattered(corpus.ids, offsets).astype(np.int64)

    signs = np.where(words // _DIM % 2, -1, 1)
    values = np.where(words < _N_COMMON_WORDS, signs / np.sqrt(corpus.counts[words]), 0)
    n_rows = int(rows.max()) + 1
    sums = np.bincount(rows[owners] * _DIM + words % _DIM, values, n_rows * _DIM)
    frequencies = sums.reshape(n_rows, _DIM) / np.bincount(rows, n_draws)[:, None]
    return frequencies.astype(np.float32)


def _residuals(vectors: Floats, design: Design, documents: Longs) -> Floats:
    """What the design leaves unexplained of the `vectors` (n, dim) of these `documents` (n,)."""
    matrix = design.baseline_matrix(lengths=None)
    columns = matrix.columns[documents]
    row_starts = np.arange(len(documents) + 1) * columns.shape[1]
    x = csr_array((matrix.values[documents].ravel().astype(float), columns.ravel(), row_starts))
    xtx = x.T @ x + _RIDGE * eye_array(x.shape[1])
    coefficients = splu(xtx.tocsc()).solve(x.T @ vectors)
    residuals: Floats = (vectors - x @ coefficients).astype(np.float32)

    # Of a text that the design fits exactly, only rounding and the ridge are left.
    residuals[squared_norms(residuals) < 1e-8 * squared_norms(vectors)] = 0
    return residuals
