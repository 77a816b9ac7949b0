"""A user's embedder: a function from passages, with the word's span in each, to vectors."""

import threading
from functools import cached_property
from typing import Any

import numpy as np

from ...runtime.arrays import Floats, Longs, unit
from ...runtime.errors import RobustgramError, counted
from ..numeric.codes import batch_slices
from ..queries.query import Query
from ..study.choices import EmbedderFunction
from ..study.index import WordIndex
from ..study.quoting import Quoter
from .protocol import Embedder

PASSAGE_WIDTH = 150  # characters on each side of the word
_PASSAGES_PER_CALL = 256
# The vectors of about this many uses are kept, since a question embeds its listed words again.
_MOST_REMEMBERED = 1 << 16
_N_FITTED_WORDS = 3000  # that the map to the model is fitted on
_RIDGE = 0.1  # times the mean diagonal of X'X

_TokenSpan = tuple[int, int]  # the offsets of a use's first and last token


class FunctionEmbedder:
    is_costly = True

    def __init__(
        self,
        function: EmbedderFunction,
        quoter: Quoter,
        default_embedder: Embedder,
        model_rows: Longs,
        index: WordIndex,
    ) -> None:
        """The `function` embeds only uses, so the `default_embedder` supplies the words' vectors.

        `model_rows` (n_words,) has each word's row in the model, or −1 if it has none.
        """
        self._function = function
        self._quoter = quoter
        self._default_embedder = default_embedder
        self._words_with_vectors = np.flatnonzero(model_rows >= 0)
        self._index = index
        self._remembered: dict[_TokenSpan, Floats] = {}
        self._dim = 0  # until the function's first answer shows it
        self._lock = threading.Lock()  # the function need not be safe for threads

    def __getstate__(self) -> dict[str, Any]:
        """A lock cannot be sent to another process, which makes its own."""
        return {name: value for name, value in self.__dict__.items() if name != "_lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._lock = threading.Lock()

    def word_vectors(self, word_ids: Longs) -> Floats:
        return self._default_embedder.word_vectors(word_ids)

    def embed(self, offsets: Longs, query: Query | None = None) -> Floats:
        last_offsets = query.last_tokens(offsets) if query else offsets
        spans = list(zip(offsets.tolist(), last_offsets.tolist(), strict=True))
        with self._lock:
            if len(self._remembered) > _MOST_REMEMBERED:
                self._remembered.clear()
            new_spans = sorted(set(spans) - self._remembered.keys())
            if not new_spans and not self._dim:
                # Even an empty result needs the dimension, so the corpus's first token is embedded.
                new_spans = [(0, 0)]
            for batch in batch_slices(len(new_spans), _PASSAGES_PER_CALL):
                vectors = self._call_function(new_spans[batch]).copy()  # it may reuse its array
                self._remembered.update(zip(new_spans[batch], vectors, strict=True))
            rows = [self._remembered[span] for span in spans]
            return np.array(rows, np.float32).reshape(len(spans), self._dim)

    def _call_function(self, spans: list[_TokenSpan]) -> Floats:
        """Give the function the passages of some uses, and check what it returns."""
        quotations = [self._quoter.quote(first, last, PASSAGE_WIDTH) for first, last in spans]
        passages = [quotation.text for quotation in quotations]
        matches = [quotation.match_span for quotation in quotations]
        answer = self._function(passages, [(match.start, match.stop) for match in matches])
        try:
            vectors = np.asarray(answer, np.float32)
        except (TypeError, ValueError, RuntimeError) as error:
            raise RobustgramError(
                f"The embedder gave no matrix of numbers: {error}. Make the function return a "
                "NumPy array with a row for each passage."
            ) from None

        dim = self._dim
        if not dim and vectors.ndim == 2:
            dim = vectors.shape[1]
        if not dim or vectors.shape != (len(passages), dim):
            raise RobustgramError(
                f"For {counted(len(passages), 'passage')}, the embedder returned an array whose "
                f"shape is {vectors.shape}. Make the function return a row for each passage, "
                "always of the same length."
            )
        is_finite = np.isfinite(vectors).all(axis=1)
        if not is_finite.all():
            raise RobustgramError(
                "The embedder gave numbers that are not finite for "
                f"{passages[is_finite.argmin()]!r}. Make the function return zeros for a use that "
                "is to be left out."
            )
        self._dim = dim
        return vectors

    @cached_property
    def to_model(self) -> Floats:
        """The ridge regression of frequent words' vectors on one use of each word."""
        words = self._words_with_vectors[:_N_FITTED_WORDS]
        middle_uses = []
        for word in words:
            offsets = self._index.of(np.array([word]), limit=100)
            middle_uses.append(offsets[len(offsets) // 2])
        x = self.embed(np.array(middle_uses)).astype(float)
        mean_use = x.mean(axis=0)
        x -= mean_use

        xtx = x.T @ x
        xtx += (_RIDGE * xtx.diagonal().mean() + 1e-30) * np.eye(len(xtx))
        coefficients = np.linalg.solve(xtx, x.T @ self.word_vectors(words))

        # What all uses share must point to no word, so that direction is mapped to zero.
        shared_direction = unit(mean_use)
        coefficients -= np.outer(shared_direction, shared_direction @ coefficients)

        # The map is scaled so that it keeps the length of a typical use.
        stretch = np.linalg.norm(x @ coefficients) / np.linalg.norm(x)
        scaled: Floats = (coefficients / (stretch or 1)).astype(np.float32)
        return scaled
