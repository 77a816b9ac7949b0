"""Carry a mean of uses into the model's space, where it has neighbours (Khodak et al. 2018)."""

import numpy as np
from numpy.typing import NDArray

from ..runtime.arrays import Floats, Key, Longs, unit
from .uses import Uses
from .word_sets import WordSet

NEIGHBOURS = 5
_FITTED, _FITTED_USES = 4000, (20, 100)  # words that the map is fitted on, and the uses of each
_RIDGE = 0.3  # as if so many words in each dimension said that contexts need no map
_CANDIDATES, _CANDIDATE_USES = 20_000, 10  # the words that may be named as neighbours


class Space:
    """`matrix` is the ridge regression of words' vectors on the mean of their uses.

    Both are on the axes of `Uses.table`, so that no second table is held.
    """

    def __init__(self, uses: Uses) -> None:
        self._uses, counts = uses, uses.corpus.counts[uses.known]
        order = np.argsort(-counts, kind="stable")
        self._centre = uses.table[order[:_CANDIDATES]].mean(axis=0)
        frequent = order[: np.count_nonzero(counts >= _FITTED_USES[0])]
        words = [
            WordSet("", uses.known[[row]]) for row in frequent[:: 1 + len(frequent) // _FITTED]
        ]
        means, rows = [np.zeros((0, uses.width), np.float32)], []
        for batch in uses.places(words):
            some = [places[:: 1 + len(places) // _FITTED_USES[1]] for _, places in batch]
            owners = np.repeat(np.arange(len(batch)), list(map(len, some)))
            found = uses.embed(batch[0][0], np.concatenate(some), owners)
            means.append(found.contexts)
            rows += [batch[at][0].rows[0] for at in found.documents]
        x, weights = unit(np.vstack(means)).astype(float), np.log(uses.corpus.counts[rows])
        weighted = x.T * weights / (weights.mean() if rows else 1)
        ridge = _RIDGE * np.eye(uses.width)
        self.matrix: Floats = np.linalg.solve(
            weighted @ x + ridge, weighted @ self.units(np.array(rows, int)) + ridge
        ).astype(np.float32)
        enough = max(np.count_nonzero(counts >= _CANDIDATE_USES), 200)
        self._candidates = uses.known[order[: min(enough, _CANDIDATES)]]
        self._candidate_units = self.units(self._candidates)

    def units(self, words: Longs) -> Floats:
        """The centred unit vectors of these words of the corpus."""
        return unit(self._uses.table[self._uses.rows[words]] - self._centre)

    def neighbours(
        self, words: list[WordSet], contexts: Floats, present: NDArray[np.bool_]
    ) -> list[list[Key]]:
        """For each word and its mean context, the nearest others among those that are `present`."""
        candidates, keys = self._candidates, self._uses.corpus.keys
        absent, places = np.flatnonzero(~present[candidates]), np.full(len(keys), -1)
        places[candidates] = np.arange(len(candidates))
        found: list[list[Key]] = [[] for _ in words]
        for start in range(0, len(words), 128):
            cosines = contexts[start : start + 128] @ self.matrix @ self._candidate_units.T
            cosines[:, absent] = -np.inf
            for row, word in zip(cosines, words[start:], strict=False):
                row[places[word.rows][places[word.rows] >= 0]] = -np.inf
            for _ in range(NEIGHBOURS):  # so few passes are faster than a partition
                for at, best in enumerate(cosines.argmax(axis=1).tolist()):
                    if cosines[at, best] > -np.inf:
                        found[start + at].append(keys[candidates[best]])
                    cosines[at, best] = -np.inf
        return found
