"""Place words on a scale made of word pairs, and test two groups of them (Caliskan et al. 2017)."""

import math
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..model.model import Model, load
from ..model.vectors import vocabulary_of
from ..runtime.arrays import Doubles, Key, unit
from ..runtime.errors import RobustgramError, UsageError, counted, some, warn
from ..runtime.tables import Tabular, as_dict
from . import queries
from .intervals import interval

SHUFFLES = 100_000  # with fewer ways to split the words, all are tried


@dataclass(frozen=True)
class Position:
    word: Key
    group: str  # "words" or "versus"
    score: float  # the cosine with the axis: above 0 towards the pairs' first words
    low: float | None
    high: float | None
    runs: int | None  # that have the word and a pair


@dataclass(frozen=True)
class Weat:
    effect_size: float
    low: float | None
    high: float | None
    p: float  # that `words` lean at least so much further to the first words, by chance


@dataclass(frozen=True)
class Axis(Tabular):
    words: list[Position]  # the highest score first
    weat: Weat | None
    pairs: list[tuple[Key, Key]]  # those that were used
    missing_pairs: list[tuple[Key, Key]]
    duplicate_pairs: list[tuple[Key, Key]]
    missing_words: list[Key]

    def to_dicts(self) -> list[dict[str, Any]]:
        return [as_dict(word) for word in self.words]


def _scores(model: Model, pairs: list[tuple[Key, Key]], words: list[Key]) -> Doubles:
    """Each word's cosine with the axis, or NaN if the model lacks it or all of the pairs."""
    scores, rows = np.full(len(words), np.nan), model.key_to_index
    if known := [pair for pair in pairs if all(word in rows for word in pair)]:
        firsts, seconds = (unit(model[side]).mean(axis=0) for side in zip(*known, strict=True))
        there = [at for at, word in enumerate(words) if word in rows]
        scores[there] = unit(model[[words[at] for at in there]]) @ unit(firsts - seconds)
    return scores


def _effect_size(scores: Doubles, first: int) -> float:
    x, y = (part[~np.isnan(part)] for part in np.split(scores, [first]))
    spread = np.concatenate([x, y]).std(ddof=1) if len(x) and len(y) else 0
    return float((x.mean() - y.mean()) / spread) if spread else math.nan


def _weat(scores: Doubles, first: int, runs: list[Doubles]) -> Weat:
    from scipy.stats import permutation_test  # slow to import

    if math.isnan(effect := _effect_size(scores, first)):
        raise RobustgramError("Every word has the same place on this axis. Choose other pairs.")
    if (ways := math.comb(len(scores), first)) <= 20:
        warn(f"With so few words, p cannot fall below {1 / ways:.2f}. Use 8 or more in each group.")
    test = permutation_test(
        np.split(scores, [first]),
        lambda x, y, axis: x.mean(axis) - y.mean(axis),
        n_resamples=SHUFFLES,
        batch=1 + 10**6 // len(scores),
        alternative="greater",
        rng=0,
    )
    bounds = interval((_effect_size(run, first) for run in runs), effect, limit=max(2, abs(effect)))
    return Weat(effect, *bounds, float(test.pvalue))


def _opened(runs: queries.File | Iterable[Model]) -> Iterator[Model]:
    if not isinstance(runs, str | os.PathLike):
        return iter(runs)
    if len(paths := sorted(Path(runs).glob("run-*.model"))) < 2:
        raise RobustgramError(
            f"{runs} is no folder of two runs or more. Make one with `robustgram stability CORPUS "
            "--save-models FOLDER`."
        )
    return (load(path, mmap=True) for path in paths)


def axis(
    model: Model | queries.File,
    pairs: queries.Pairs,
    words: queries.Words,
    versus: queries.Words | None = None,
    *,
    runs: queries.File | Iterable[Model] | None = None,
) -> Axis:
    """Place `words` on the scale from the pairs' second words (−1) to their first (+1).

    With a second group, `versus`, the WEAT tests whether `words` lie higher. `runs` are resampled
    models, or the folder that `stability` saved them in, and give intervals.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> model = robustgram.train(texts, dim=8, sample=0, threads=1)
    >>> pairs = [("cat", "king"), ("chased", "ruled"), ("the", "our")]
    >>> found = robustgram.axis(model, pairs, ["land", "mouse"])
    >>> [(row.word, row.score > 0) for row in found.words]
    [('mouse', True), ('land', False)]
    """
    name = "the model" if isinstance(model, Model) else os.fspath(model)
    vectors = model if isinstance(model, Model) else load(model, mmap=True)
    vocabulary = vocabulary_of(vectors)
    keys, known = vocabulary.keys, queries.KnownPairs(vocabulary, queries.read_pairs(pairs), name)
    lists = [words] if versus is None else [words, versus]
    groups = [queries.known_words(vocabulary, queries.read_words(each), name) for each in lists]
    placed, first = [keys[row] for rows, _ in groups for row in rows], len(groups[0][0])
    if both := sorted(set(placed[:first]) & set(placed[first:])):
        raise UsageError(f"--words and --versus both have {some(both)}. Keep each in one.")
    if versus is not None and min(first, len(placed) - first) < 2:
        raise RobustgramError("The test needs two known words or more in each group. Add some.")

    ends = [(keys[a], keys[b]) for a, b in known.rows]
    scores = _scores(vectors, ends, placed)
    others = [] if runs is None else [_scores(run, ends, placed) for run in _opened(runs)]
    present = np.count_nonzero(~np.isnan(np.reshape(others, (-1, len(placed)))), axis=0)
    if runs is not None and present.max() < 2:
        raise RobustgramError("No two of the runs have these words. Give runs of the same corpus.")
    positions = [
        Position(
            placed[at],
            "words" if at < first else "versus",
            float(scores[at]),
            *interval((run[at] for run in others), float(scores[at]), limit=1),
            None if runs is None else int(present[at]),
        )
        for at in np.argsort(-scores, kind="stable")
    ]
    if len(ends) < 3:
        warn(f"An axis of {counted(len(ends), 'pair')} reflects those words' quirks. Add pairs.")
    weat = None if versus is None else _weat(scores, first, others)
    missing = [word for _, lacked in groups for word in lacked]
    return Axis(positions, weat, ends, known.missing, known.duplicates, missing)
