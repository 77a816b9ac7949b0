"""Score a model against people's judgements."""

import os
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Doubles, Floats, Key, Longs
from ..errors import counted, warn
from ..vectors import Vectors, unit
from .judgements import Judgements, read_judgements

_CELLS = 1 << 24  # cosines held at a time


@dataclass(frozen=True)
class Score:
    test: str  # the file's name
    kind: str  # "similarity" or "analogy"
    score: float | None  # Spearman's rho or the share answered; None if too little was covered
    covered: int  # pairs or questions whose words are all in the vocabulary
    total: int


def _spearman(vectors: Floats, pairs: Longs, judged: Doubles) -> float | None:
    from scipy.stats import spearmanr  # slow to import

    cosines = (unit(vectors[pairs[:, 0]]) * unit(vectors[pairs[:, 1]])).sum(axis=1)
    if len(pairs) < 3 or np.ptp(cosines) == 0 or np.ptp(judged) == 0:
        return None
    return float(spearmanr(cosines, judged).statistic)


def _accuracy(vectors: Floats, questions: Longs) -> float | None:
    """a is to b as c is to the word nearest b − a + c, other than those three."""
    if not len(questions):
        return None
    units, right = unit(vectors), 0
    for batch in np.array_split(questions, 1 + len(questions) * len(units) // _CELLS):
        a, b, c, answers = batch.T
        cosines = (units[b] - units[a] + units[c]) @ units.T
        np.put_along_axis(cosines, batch[:, :3], -np.inf, axis=1)
        right += int(np.sum(cosines.argmax(axis=1) == answers))
    return right / len(questions)


def _rows(model: Vectors, words: list[list[str]]) -> Longs:
    """Each word's row, or −1."""
    distinct = {word for row in words for word in row}
    found = {word: model._meant(word) for word in distinct}
    return np.array([[-1 if found[w] is None else found[w] for w in row] for row in words])


def score(model: Vectors, test: Judgements, among: Container[Key] | None = None) -> Score:
    """With `among`, only on the pairs or questions whose words are all in it."""
    rows = _rows(model, test.rows)
    if among is not None:
        rows[~np.array([key in among for key in model.index_to_key])[rows]] = -1
    covered = (rows >= 0).all(axis=1)
    if test.scores is None:
        kind, value = "analogy", _accuracy(model.vectors, rows[covered])
    else:
        judged = np.array(test.scores)[covered]
        kind, value = "similarity", _spearman(model.vectors, rows[covered], judged)
    return Score(test.path.name, kind, value, int(covered.sum()), len(rows))


def evaluate(model: Vectors, test_file: str | os.PathLike[str]) -> Score:
    """Score a model on a file of word pairs with scores, or of analogy questions.

    Only pairs and questions whose words are all in the vocabulary count, so compare two models'
    scores only where `covered` is about the same.
    """
    test = read_judgements(Path(test_file))
    result = score(model, test)
    lowered = _rows(model, test.lowered().rows)
    missed = int((lowered >= 0).all(axis=1).sum()) - result.covered
    if missed > 0:
        warn(
            f"{test.path}: this model keeps case, so capital letters alone left out "
            f"{counted(missed, 'line')}. Lower-case the file to include them."
        )
    if result.score is None:
        warn(
            f"{test.path} has no score: the vocabulary covers {result.covered} of "
            f"{counted(result.total, 'line')}, which are too few or too alike."
        )
    return result
