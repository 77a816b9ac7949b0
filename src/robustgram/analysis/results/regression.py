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
    """How one term shapes a word's use. A word too rare to judge has None for its figures."""

    word: Key  # the word that was tested
    term: str  # the term of the formula, such as "party"
    effect: float | None = None  # 0 for the same contexts at all levels, 1 for unrelated, 2 at most
    low: float | None = None  # the lower end of the effect's 95% confidence interval
    high: float | None = None  # the upper end of that interval
    p: float | None = None  # how often chance alone would give a difference at least as clear
    q: float | None = None  # p, corrected for the number of rows that were tested
    significant: bool = False  # whether q is at most the false discovery rate
    count: int = 0  # the number of the word's uses
    squared_norm: float | None = None  # of the term's single coefficient, as in conText
    neighbours: dict[str, list[Key]] = field(default_factory=dict)  # the neighbours at each level
    firm: dict[str, list[Key]] = field(default_factory=dict)  # the stable neighbours at each level
    note: str = ""  # why the row has no figures, if it has none
    vectors: dict[str, Floats] = field(default_factory=dict, repr=False, compare=False)
    repeats: int = 0  # further uses in repeated text, which `count` leaves out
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
