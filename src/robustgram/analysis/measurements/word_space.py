"""The words' vectors as `score` and `search` use them, and what each word says of a direction.

A word weighs a / (a + its share of the corpus), so that the commonest count for little (Arora et
al. 2017). Its vector is scaled to length 1, and centred on the weighted mean of all the tokens.
"""

from dataclasses import dataclass

import numpy as np

from ...runtime import spool
from ...runtime.arrays import Floats, Longs, unit
from ..numeric.codes import batch_slices
from ..study.data import StudyData

_SMOOTHING = 1e-3  # the a above
_BLOCK_SIZE = 8192  # vectors at a time, so that a memory-mapped model is never copied whole


@dataclass(frozen=True, eq=False)
class WordSpace:
    word_ids: Longs  # those of the words that have a vector, rising
    weights: Floats  # (n_words,), with 0 for a word that has no vector
    centre: Floats  # (dim,)
    _model_vectors: Floats
    _model_rows: Longs  # (n_words,)

    def vectors(self, word_ids: Longs) -> Floats:
        """The centred vectors (n, dim) of some words that have one."""
        return self.centred(self._model_vectors[self._model_rows[word_ids]])

    def centred(self, model_vectors: Floats) -> Floats:
        return unit(model_vectors) - self.centre

    def project(self, directions: Floats, word_ids: Longs) -> Floats:
        """How far (n, n_directions) each word lies along `directions` (n_directions, dim)."""
        projections = np.empty((len(word_ids), len(directions)), np.float32)
        for block in batch_slices(len(word_ids), _BLOCK_SIZE):
            projections[block] = self.vectors(word_ids[block]) @ directions.T
            spool.release_if_large(self._model_vectors)
        return projections

    def for_all_words(self, values: Floats) -> Floats:
        """The `values` of the `word_ids`, with 0 for every other word (n_words,)."""
        spread = np.zeros(len(self.weights), np.float32)
        spread[self.word_ids] = values
        return spread


def signed_squares(projections: Floats) -> Floats:
    """What words add to a score. Most lie a little way along any direction by accident.

    The square lets the few that lie far along it count for more than all those together.
    """
    return projections * abs(projections)


def weight_of_share(shares: Floats) -> Floats:
    return np.asarray(_SMOOTHING / (_SMOOTHING + shares), np.float32)


def word_space_of(study: StudyData) -> WordSpace:
    """The study's space. The first call may have to train its model."""
    return study.model_cache.get(_make_word_space, study)


def _make_word_space(study: StudyData) -> WordSpace:
    model_vectors = study.get_vectors()
    model_rows = study.get_model_rows()
    counts = study.counts_without_copies
    shares = (counts / counts.sum()).astype(np.float32)
    weights = weight_of_share(shares) * (model_rows >= 0)

    word_ids = np.flatnonzero(weights)
    masses = (shares * weights)[word_ids]
    total = np.zeros(model_vectors.shape[1], np.float32)
    for block in batch_slices(len(word_ids), _BLOCK_SIZE):
        total += masses[block] @ unit(model_vectors[model_rows[word_ids[block]]])
        spool.release_if_large(model_vectors)
    return WordSpace(word_ids, weights, total / masses.sum(), model_vectors, model_rows)
