"""Learn a direction from coded documents by ridge regression, and judge it by cross-validation."""

from typing import NamedTuple

import numpy as np

from ....runtime.arrays import Doubles, Longs
from ...numeric.codes import compact_codes
from ..cells.design import TINY

_N_FOLDS = 10
_PENALTIES = np.logspace(-3, 1, 17)  # as shares of the vectors' total sum of squares


class Learnt(NamedTuple):
    direction: Doubles  # (dim,): the mean of the folds' directions
    # (n_documents,): each document's score by the fold that did not learn from its source
    held_out_scores: Doubles


class Ridge:
    """The regression on `vectors` (n_documents, dim). Its intercept is not penalised."""

    def __init__(self, vectors: Doubles) -> None:
        centred = vectors - vectors.mean(axis=0)
        self._left, self._singular, self._right = np.linalg.svd(centred, full_matrices=False)
        self._squares = self._singular**2

    def best_penalty(self, codes: Doubles) -> float:
        """The penalty with the least error when each document in turn is left out."""
        centred = codes - codes.mean()
        penalties = _PENALTIES * self._squares.sum() + TINY
        shrinkage = self._squares[:, None] / (self._squares[:, None] + penalties)
        fitted = self._left @ (shrinkage * (self._left.T @ centred)[:, None])
        leverages = self._left**2 @ shrinkage + 1 / len(codes)
        errors = (centred[:, None] - fitted) / np.maximum(1 - leverages, TINY)
        return float(penalties[(errors**2).sum(axis=0).argmin()])

    def directions(self, codes: Doubles, penalty: float) -> Doubles:
        """The slopes (n, dim) for each row of `codes` (n, n_documents)."""
        factors = self._singular / (self._squares + penalty)
        centred = codes - codes.mean(axis=1, keepdims=True)
        slopes: Doubles = (centred @ self._left * factors) @ self._right
        return slopes


def learn(vectors: Doubles, codes: Doubles, sources: Longs) -> Learnt:
    """The `codes` and `sources` are (n_documents,), and there must be several sources."""
    source_numbers = compact_codes(sources)
    shuffled = np.random.default_rng(0).permutation(source_numbers.max() + 1)
    folds = shuffled[source_numbers] % _N_FOLDS
    directions = []
    held_out_scores = np.zeros(len(codes))
    for fold in np.unique(folds):
        is_held_out = folds == fold
        ridge = Ridge(vectors[~is_held_out])
        learnt_codes = codes[~is_held_out]
        (direction,) = ridge.directions(learnt_codes[None], ridge.best_penalty(learnt_codes))
        directions.append(direction)
        # The vectors are centred on the corpus, so the folds' scores need no intercepts to agree.
        held_out_scores[is_held_out] = vectors[is_held_out] @ direction
    return Learnt(np.mean(directions, axis=0), held_out_scores)


def directions_by_chance(vectors: Doubles, codes: Doubles, n_directions: int) -> Doubles:
    """The directions (n_directions, dim) that are learnt if the codes are shuffled."""
    ridge = Ridge(vectors)
    shuffled = np.random.default_rng(0).permuted(np.tile(codes, (n_directions, 1)), axis=1)
    return ridge.directions(shuffled, ridge.best_penalty(codes))
