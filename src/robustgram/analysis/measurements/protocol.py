"""What the analyses need of an embedder, which turns each use of a word into a vector."""

from typing import Protocol

from ...runtime.arrays import Floats, Longs
from ..queries.query import Query


class Embedder(Protocol):
    is_costly: bool  # if so, no more uses are embedded than a question must have

    def embed(self, offsets: Longs, query: Query | None = None) -> Floats:
        """A new vector (n_uses, dim) for the use at each offset, or zeros if it has no context.

        The uses are those of the `query`. Without one, each is a use of the word that stands there.
        """

    @property
    def to_model(self) -> Floats:
        """The matrix (dim, model_dim) that maps a mean of uses into the space of `word_vectors`."""

    def word_vectors(self, word_ids: Longs) -> Floats:
        """The unit vectors (n_words, model_dim) of some words. A word that has none gets zeros."""
