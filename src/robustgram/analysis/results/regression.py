"""The result of `regress`."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ...formats import exports
from ...runtime.arrays import Floats, Key
from ...text.word_rules import WordRules
from .result import Result


@dataclass(frozen=True)
class Estimate:
    """A word and a term. One that is too rare to judge has None for its figures."""

    word: Key
    term: str
    effect: float | None = None  # 0 for the same use at all levels, 1 for unrelated, 2 at most
    low: float | None = None  # the 95% confidence interval of the effect
    high: float | None = None
    p: float | None = None
    q: float | None = None  # p, corrected for the number of rows
    significant: bool = False
    count: int = 0  # the word's uses
    squared_norm: float | None = None  # of the coefficient, if the term has only one, as in conText
    neighbours: dict[str, list[Key]] = field(default_factory=dict)  # of each level
    firm: dict[str, list[Key]] = field(default_factory=dict)  # neighbours that new text would keep
    note: str = ""  # why there are no figures
    vectors: dict[str, Floats] = field(default_factory=dict, repr=False, compare=False)
    repeats: int = 0  # further uses in text that repeats earlier text, which `count` leaves out
    debiased_norm: float | None = None  # `squared_norm`, less what noise alone adds to it


class Regression(Result[Estimate]):
    """A row for each word and term."""

    def to_dicts(self) -> list[dict[str, Any]]:
        """The rows, without their vectors."""
        rows = super().to_dicts()
        for row in rows:
            del row["vectors"]
        return rows

    def save_vectors(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write the fitted vectors as `Model.export` does, under names such as tax:party=D."""
        vectors: dict[Key, Floats] = {}
        for estimate in self:
            for level, vector in estimate.vectors.items():
                vectors[f"{estimate.word}:{estimate.term}={level.replace(', ', ',')}"] = vector
        matrix = np.array(list(vectors.values()))
        exports.write(Path(path), list(vectors), matrix, WordRules(), format, raw=False)
