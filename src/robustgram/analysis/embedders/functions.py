"""A user's embedder: a function from passages, with the word's span in each, to vectors."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from ...runtime.arrays import Floats, Longs, unit
from ...runtime.errors import RobustgramError, counted
from ..passages.quoting import Quoter
from ..study.occurrences import Occurrences
from .protocol import Embedder

Function: TypeAlias = Callable[[list[str], list[tuple[int, int]]], Any]

WIDTH = 150  # characters of a passage on each side of the word
_BATCH = 256  # passages in one call
_REMEMBERED = 1 << 16  # uses, since a question comes back to the words that it lists
_FITTED, _RIDGE = 3000, 0.1  # words that the map is fitted on, and its shrinkage


class FunctionEmbedder:
    costly = True

    def __init__(
        self, function: Function, quoter: Quoter, usual: Embedder, rows: Longs, index: Occurrences
    ) -> None:
        """`rows` has each word's place in the model, or −1."""
        self._function, self._quoter, self._index = function, quoter, index
        self._known, self.word_vectors = np.flatnonzero(rows >= 0), usual.word_vectors
        self._seen: dict[int, Floats] = {}
        self._lock, self._width = threading.Lock(), 0

    def __getstate__(self) -> dict[str, Any]:
        return {name: part for name, part in vars(self).items() if name != "_lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    def _called(self, places: list[int]) -> Floats:
        quoted = [self._quoter.passage(place, place, WIDTH) for place in places]
        texts = [p.left + p.match + p.right for p in quoted]
        given = self._function(texts, [(len(p.left), len(p.left + p.match)) for p in quoted])
        try:
            vectors = np.asarray(given, np.float32)
        except (TypeError, ValueError, RuntimeError) as error:
            raise RobustgramError(
                f"The embedder gave no matrix of numbers: {error}. Return a NumPy array."
            ) from None
        width = self._width or (vectors.shape[-1] if vectors.ndim == 2 else 0)
        if not width or vectors.shape != (len(texts), width):
            raise RobustgramError(
                f"For {counted(len(texts), 'passage')} the embedder's shape is {vectors.shape}. "
                "Return a row for each passage, always of the same length."
            )
        if not (finite := np.isfinite(vectors).all(axis=1)).all():
            raise RobustgramError(
                f"The embedder gave numbers that are not finite for {texts[finite.argmin()]!r}. "
                "Return zeros for a use that is to be left out."
            )
        self._width = width
        return vectors

    def embed(self, places: Longs, forms: Longs) -> Floats:
        with self._lock:  # the function need not be safe for threads
            if len(self._seen) > _REMEMBERED:
                self._seen.clear()
            fresh = sorted({*places.tolist()} - self._seen.keys()) or [0] * (not self._width)
            for part in (fresh[at : at + _BATCH] for at in range(0, len(fresh), _BATCH)):
                self._seen |= zip(part, self._called(part).copy(), strict=True)
            found = [self._seen[place] for place in places.tolist()]
            return np.array(found, np.float32).reshape(len(places), self._width)

    @cached_property
    def to_model(self) -> Floats:
        """The ridge regression of words' vectors on one use of each."""
        words = self._known[:_FITTED]
        places = [(own := self._index.of(word, 100))[len(own) // 2] for word in words[:, None]]
        uses = self.embed(np.array(places), words[:0]).astype(float)
        uses -= (mean := uses.mean(axis=0))
        normal = uses.T @ uses
        normal += (_RIDGE * normal.diagonal().mean() + 1e-30) * np.eye(len(normal))
        found = np.linalg.solve(normal, uses.T @ self.word_vectors(words))
        found -= np.outer(along := unit(mean), along @ found)  # what all uses share names no word
        return (found / (np.linalg.norm(uses @ found) / np.linalg.norm(uses) or 1)).astype("f")
