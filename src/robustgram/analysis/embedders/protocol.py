"""What the regression needs of an embedder."""

from typing import Protocol

import numpy as np

from ...corpus.encoded import Corpus
from ...runtime.arrays import Floats, Longs
from ...runtime.spool import scattered


class Embedder(Protocol):
    costly: bool  # so that no more uses are embedded than a question must have

    def embed(self, places: Longs, forms: Longs) -> Floats:
        """A new row for the use at each place, which is all zeros if it has no context.

        `forms` are the words that count as the one that is used.
        """

    @property
    def to_model(self) -> Floats:
        """The matrix that carries a mean of uses into the space of `word_vectors`."""

    def word_vectors(self, words: Longs) -> Floats:
        """The unit vectors of these words of the corpus. One that has none gets zeros."""


def around(corpus: Corpus, places: Longs, reach: int) -> Longs:
    """The words around each place, and itself in the middle. Past its line they are −1."""
    near, after = (
        places[:, None] + np.arange(-reach, reach + 1),
        corpus.lines.searchsorted(places, "right"),
    )
    inside = (corpus.lines[after - 1, None] <= near) & (near < corpus.lines[after, None])
    return np.where(inside, scattered(corpus.ids, near), -1).astype(np.int64)
