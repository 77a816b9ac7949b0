"""The words that are nearest to a mean of uses."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...corpus.encoded import Corpus, ranks_of
from ...runtime.arrays import Floats, Key, Longs
from .protocol import Embedder

NEIGHBOURS = 5
_CANDIDATES, _CANDIDATE_USES = (200, 20_000), 10  # the words that may be named as neighbours
_FAR = np.float32(1e30)
_BATCH, _BLOCK = 256, 4096  # means, and candidates, that are worked on at a time


class Neighbours:
    def __init__(self, corpus: Corpus, known: Longs, embedder: Embedder) -> None:
        """`known` are the words that have a vector, the most frequent first."""
        enough = np.count_nonzero(corpus.counts[known] >= _CANDIDATE_USES)
        self._words, self._keys = known[: np.clip(enough, *_CANDIDATES)], corpus.keys
        self._ranks = ranks_of(self._words, len(corpus.keys))
        self._vectors = np.empty((len(self._words), len(embedder.to_model)), np.float32)
        for at in range(0, len(self._words), _BLOCK):
            own = embedder.word_vectors(self._words[at : at + _BLOCK])
            self._vectors[at : at + _BLOCK] = own @ embedder.to_model.T

    def lacking(self, corpus: Corpus, groups: Longs, size: int) -> NDArray[np.bool_]:
        """For each group of documents, which of the candidates it lacks. Group −1 is left out."""
        lacks = np.ones((size + 1, len(self._words) + 1), bool)
        for start, ids, _ in corpus.stretches():
            sizes: Any = np.diff(np.clip(corpus.documents - start, 0, len(ids)))
            lacks[np.repeat(groups.astype(np.int32), sizes), self._ranks[ids]] = False
        return lacks[:-1, :-1]

    def of(self, means: Floats, forms: Sequence[Longs], lacks: Sequence[Any]) -> list[list[Key]]:
        """For each mean, the nearest words but its own `forms` and those that its texts lack."""
        found: list[list[Key]] = []
        for start in range(0, len(means), _BATCH):
            batch = slice(start, start + _BATCH)
            cosines = means[batch] @ self._vectors.T
            for row, own, absent in zip(cosines, forms[batch], lacks[batch], strict=True):
                row[[rank for rank in self._ranks[own].tolist() if rank >= 0]] = -np.inf
                row -= absent * _FAR  # which is faster than a mask
            rows, best = np.arange(len(cosines)), np.empty((len(cosines), NEIGHBOURS), int)
            for rank in range(NEIGHBOURS):  # so few passes are faster than a partition
                columns = cosines.argmax(axis=1)
                best[:, rank] = np.where(
                    cosines[rows, columns] > -_FAR / 2, self._words[columns], -1
                )
                cosines[rows, columns] = -np.inf
            found += [[self._keys[word] for word in own if word >= 0] for own in best.tolist()]
        return found
