"""Answer many analogy questions at once."""

import numpy as np

from ..runtime.arrays import Floats, Longs, unit

_CELLS = 1 << 24  # cosines held at a time


def batches(rows: Longs, words: int) -> list[Longs]:
    """The rows in parts whose cosines with so many words fit in memory."""
    return np.array_split(rows, 1 + len(rows) * words // _CELLS)


def answers(vectors: Floats, questions: Longs, same: Longs | None = None) -> np.ndarray:
    """Whether the word nearest b − a + c, other than those three, is the fourth.

    `same` gives each row the row that it counts as.
    """
    units, right = unit(vectors), []
    same = np.arange(len(units)) if same is None else same
    others = np.flatnonzero(same != np.arange(len(units)))
    for batch in batches(questions, len(units)):
        a, b, c, wanted = batch.T
        cosines = (units[b] - units[a] + units[c]) @ units.T
        np.put_along_axis(cosines, batch[:, :3], -np.inf, axis=1)
        asked = (same[others][:, None] == batch[:, None, :3]).any(axis=2)
        cosines[:, others] = np.where(asked, -np.inf, cosines[:, others])
        right.append(same[cosines.argmax(axis=1)] == wanted)
    return np.concatenate(right)
