"""conText's embedder: a matrix times the plain mean of the vectors in a window around the use.

This is the à la carte embedding (Khodak et al. 2018) of Rodriguez, Spirling & Stewart 2023, as in
their R package conText. `protocol.py` says what the methods of an embedder do.
"""

from dataclasses import replace

import numpy as np

from ...corpus.encoded import Corpus
from ...kernels.regression import gather
from ...runtime.arrays import Floats, Longs, unit
from ..queries.query import Query
from ..queries.uses import windows_around


class ALaCarteEmbedder:
    is_costly = False

    def __init__(
        self, corpus: Corpus, vectors: Floats, model_rows: Longs, transform: Floats, window: int
    ) -> None:
        """`model_rows` (n_words,) has each word's row in `vectors`, or −1 if it has none."""
        self._corpus = replace(corpus, origins=None, written=None)
        self._vectors = vectors
        # A window has the word id −1 beyond the end of a line, which picks this extra last entry.
        self._model_rows = np.append(model_rows, -1)
        self._transform = transform
        self._window = window
        self.to_model = np.eye(len(transform), dtype=np.float32)

    def embed(self, offsets: Longs, query: Query | None = None) -> Floats:
        rows = self._model_rows[windows_around(self._corpus, offsets, self._window, query)]
        rows[:, self._window] = -1  # the use itself
        has_vector = rows >= 0
        shares = has_vector / np.maximum(has_vector.sum(axis=1, keepdims=True), 1)
        means = np.zeros((len(offsets), self._vectors.shape[1]), np.float32)
        # means[i] += Σ_j shares[i, j] · vectors[rows[i, j]]. A clipped row has the share 0.
        gather(self._vectors, rows.clip(0), shares.astype(np.float32), means)
        return means @ self._transform.T

    def word_vectors(self, word_ids: Longs) -> Floats:
        rows = self._model_rows[word_ids]
        return np.where(rows[:, None] >= 0, unit(self._vectors[rows]), 0)
