"""conText's embedder: a matrix times the plain mean of the vectors in a window around the use.

It is from Khodak et al. 2018, as Rodriguez, Spirling & Stewart 2023 apply it.
"""

import numpy as np

from ...corpus.encoded import Corpus
from ...kernels.regression import gather
from ...runtime.arrays import Floats, Longs, unit
from .protocol import around

WINDOW = 6


class ALaCarteEmbedder:
    costly = False

    def __init__(
        self, corpus: Corpus, vectors: Floats, rows: Longs, transform: Floats, window: int
    ) -> None:
        """`rows` has each word's place among the `vectors`, or −1."""
        self._corpus, self._vectors, self._rows = corpus, vectors, np.append(rows, -1)
        self._transform, self._window = transform, window
        self.to_model = np.eye(len(transform), dtype=np.float32)

    def embed(self, places: Longs, forms: Longs) -> Floats:
        rows = self._rows[around(self._corpus, places, self._window)]
        rows[:, self._window] = -1
        shares = (rows >= 0) / np.maximum((rows >= 0).sum(axis=1, keepdims=True), 1)
        means = np.zeros((len(places), self._vectors.shape[1]), np.float32)
        gather(self._vectors, rows.clip(0), shares.astype("f"), means)
        return means @ self._transform.T

    def word_vectors(self, words: Longs) -> Floats:
        rows = self._rows[words]
        return np.where(rows[:, None] >= 0, unit(self._vectors[rows]), 0)
