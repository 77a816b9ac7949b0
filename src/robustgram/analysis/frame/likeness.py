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
from ...runtime.arrays import Doubles, Floats, Longs, unit
from ..design.design import LEFT_OUT, Design
from ..numeric.codes import combine_codes, compact_codes, first_occurrences, positions_in_runs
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
        self._vectors = unit(_residuals(frequencies, design, self.documents))
        self._groups = compact_codes(design.groups[self.documents])

        # This is the variance of the cosine of two texts that are picked at random.
        n_texts = len(self._vectors)
        all_squares = float(np.square(self._vectors.T @ self._vectors).sum())
        own_squares = float(squared_norms(self._vectors).sum())
        self._cosine_variance = (all_squares - own_squares) / max(n_texts * (n_texts - 1), 1)

    def likeness(self, codes: Longs) -> Likeness:
        """The likeness of the texts that share one of the `codes` (n_sampled,), numbered from 0."""
        cosines, n_pairs = self._sums_over_pairs(codes)

        # Subtracting a group's mean makes its texts point away from one another a little.
        cells = combine_codes([self._groups, codes], len(codes))
        _, pairs_in_cell = self._sums_over_pairs(cells)
        group_cosines, pairs_in_group = self._sums_over_pairs(self._groups)
        mean_cosines = group_cosines / pairs_in_group.clip(1)
        expected = pairs_in_cell @ mean_cosines[self._groups[first_occurrences(cells)]]

        excess = float(cosines.sum() - expected)
        deviation = float(np.sqrt(n_pairs.sum() * self._cosine_variance))
        return Likeness(excess, deviation > 0 and excess > _STANDARD_DEVIATIONS * deviation)

    def _sums_over_pairs(self, codes: Longs) -> tuple[Doubles, Doubles]:
        """For each code (n_codes,), the sum of the cosines of its pairs, and their number."""
        sizes = np.bincount(codes)
        sums = sum_vectors_by_code(codes, np.ones(len(codes)), self._vectors, len(sizes))
        own_squares = np.bincount(codes, squared_norms(self._vectors))
        return (squared_norms(sums) - own_squares) / 2, sizes * (sizes - 1) / 2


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
