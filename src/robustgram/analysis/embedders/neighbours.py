"""The words that are nearest to a mean of uses, and which of them are firm."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...corpus.encoded import Corpus, ranks_of
from ...formats.tensor_file import Tensors
from ...kernels.uses import take_largest
from ...runtime.arrays import Floats, Key, Longs
from ..regression.drift import BLOCKS
from ..study.occurrences import Occurrences
from .protocol import Embedder

NEIGHBOURS = 5
FIRM = 0.95  # of resamples. Being picked flatters a neighbour, so fewer come back in new text.
_RIVALS = 20  # words that compete for those places in a resample
_CANDIDATES, _CANDIDATE_USES = (200, 20_000), 10  # the words that may be named as neighbours
_BATCH, _BLOCK = 256, 4096  # means, and candidates, that are worked on at a time
_GLANCE = 2000  # of a word's places, which for most words show that every group has it
# Two independent samples differ by √2 times the noise of one.
_WEIGHTS = np.random.default_rng(0).normal(0, 2**0.5, (100, BLOCKS)).astype(np.float32)


@dataclass(frozen=True)
class Near:
    words: list[Key]
    firm: list[Key]  # those that another such sample would most likely list too


def candidates(corpus: Corpus, rows: Longs, embedder: Embedder) -> Tensors:
    """The commonest words that have `rows` in the model, and their vectors in the space of uses."""
    known = np.flatnonzero(rows >= 0)
    words = known[
        : np.clip(np.count_nonzero(corpus.counts[known] >= _CANDIDATE_USES), *_CANDIDATES)
    ]
    parts = (words[at : at + _BLOCK] for at in range(0, len(words), _BLOCK))
    vectors = np.vstack([embedder.word_vectors(own) @ embedder.to_model.T for own in parts])
    return {"words": words, "vectors": vectors}


class Presence:
    """Which groups of documents have a word. Each word is looked up once, when it is asked for."""

    def __init__(self, corpus: Corpus, occurrences: Occurrences, groups: Longs, size: int) -> None:
        """`groups` has each document's, or −1."""
        self._documents, self._counts, self._groups = corpus.documents, corpus.counts, groups
        self._occurrences, self._size = occurrences, size
        self._filled = np.bincount(groups + 1, minlength=size + 1)[1:] > 0
        self._known: dict[int, NDArray[np.bool_]] = {}

    def _look_up(self, word: int) -> NDArray[np.bool_]:
        for most in (_GLANCE, None):
            places = self._occurrences.of(np.array([word]), most)
            groups = self._groups[self._documents.searchsorted(places, "right") - 1]
            found = np.bincount(groups + 1, minlength=self._size + 1)[1:] > 0
            if len(places) == self._counts[word] or (found == self._filled).all():
                break
        self._known[word] = found
        return found

    def of(self, words: Longs) -> NDArray[np.bool_]:
        known = self._known
        return np.array([known[w] if w in known else self._look_up(w) for w in words.tolist()])


class Neighbours:
    def __init__(self, corpus: Corpus, words: Longs, vectors: Floats) -> None:
        self._words, self._vectors, self._keys = words, vectors, corpus.keys
        self._ranks = ranks_of(words, len(corpus.keys))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_keys": {word: self._keys[word] for word in self._words.tolist()}}

    def _rivals(
        self, cosines: Floats, groups: NDArray[np.bool_], presence: Presence
    ) -> tuple[Longs, Floats]:
        """Each row's nearest candidates that its groups have, and their cosines, or −∞."""
        rivals = np.zeros((len(cosines), _RIVALS), np.int64)
        nearness = np.full(rivals.shape, -np.inf, np.float32)
        rows, size = np.arange(len(cosines)), 2 * _RIVALS
        while len(rows):
            columns, found = np.zeros((len(rows), size), np.int64), np.empty((len(rows), size), "f")
            found[:] = -np.inf
            take_largest(cosines, columns, found)
            distinct, at = np.unique(columns, return_inverse=True)
            present = presence.of(self._words[distinct])[at.reshape(columns.shape)]
            more = found[:, -1] > -np.inf
            found[~(present & groups[rows, None]).any(axis=2)] = -np.inf
            columns, found = np.hstack([rivals[rows], columns]), np.hstack([nearness[rows], found])
            best = np.argsort(-found, axis=1, kind="stable")[:, :_RIVALS]
            rivals[rows], nearness[rows] = (
                np.take_along_axis(x, best, 1) for x in (columns, found)
            )
            more &= nearness[rows, -1] == -np.inf
            rows, cosines, size = rows[more], cosines[more], min(4 * size, 32 * _RIVALS)
        return rivals, nearness

    def of(
        self,
        means: Floats,
        scores: Floats,
        forms: Sequence[Longs],
        groups: NDArray[np.bool_],
        presence: Presence,
    ) -> list[Near]:
        """For each mean, the nearest words but its own `forms` and those that its `groups` lack.

        `scores` has each block of documents' share of each mean's error. A resample weighs them at
        random, as in the multiplier bootstrap.
        """
        found, step = list[Near](), max(min(_BATCH, 2**15 // groups.shape[1]), 1)
        for batch in (slice(start, start + step) for start in range(0, len(means), step)):
            cosines = means[batch] @ self._vectors.T
            for row, own in zip(cosines, forms[batch], strict=True):
                row[[rank for rank in self._ranks[own].tolist() if rank >= 0]] = -np.inf
            rivals, nearness = self._rivals(cosines, groups[batch], presence)
            errors = scores[batch] @ self._vectors[rivals].transpose(0, 2, 1)
            again = nearness[:, None] + _WEIGHTS[:, : scores.shape[1]] @ errors
            listed = again[:, :, :NEIGHBOURS] >= np.sort(again)[:, :, -NEIGHBOURS, None]
            columns = self._words[rivals], nearness > -np.inf, listed.mean(axis=1) >= FIRM
            for words, real, firm in zip(
                *(c[:, :NEIGHBOURS].tolist() for c in columns), strict=True
            ):
                near = [self._keys[word] for word in words[: sum(real)]]
                found.append(Near(near, [word for word, so in zip(near, firm, strict=False) if so]))
        return found
