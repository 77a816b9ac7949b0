"""Answer many analogy questions at once."""

from collections.abc import Callable, Sequence

import numpy as np

from ..runtime.arrays import Floats, Longs, unit

_CELLS = 1 << 24  # cosines held at a time


def batches(rows: Longs, words: int) -> list[Longs]:
    """The rows in parts whose cosines with so many words fit in memory."""
    return np.array_split(rows, 1 + len(rows) * words // _CELLS)


def accepted(answer: str, find: Callable[[str], int | None]) -> list[int]:
    """The rows that count as this answer: its own, or else those of each word in `her/hers`."""
    rows = [find(answer)] if find(answer) is not None else map(find, answer.split("/"))
    return [row for row in rows if row is not None]


def answered(
    vectors: Floats, questions: Longs, wanted: Sequence[list[int]], same: Longs | None = None
) -> np.ndarray:
    """Whether the word nearest b − a + c, other than those three, is a wanted one.

    `same` gives each row the row that it counts as.
    """
    units, best = unit(vectors), []
    same = np.arange(len(units)) if same is None else same
    others = np.flatnonzero(same != np.arange(len(units)))
    for batch in batches(questions[:, :3], len(units)):
        a, b, c = batch.T
        cosines = (units[b] - units[a] + units[c]) @ units.T
        np.put_along_axis(cosines, same[batch], -np.inf, axis=1)
        asked = (same[others][:, None] == same[batch][:, None]).any(axis=2)
        cosines[:, others] = np.where(asked, -np.inf, cosines[:, others])
        best += same[cosines.argmax(axis=1)].tolist()
    return np.array([row in same[rows] for row, rows in zip(best, wanted, strict=True)], bool)
