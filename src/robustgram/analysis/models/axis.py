"""Place words on a scale made of word pairs, and test two groups of them (Caliskan et al. 2017)."""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ...model.model import Model, contents_of, load
from ...model.vectors import vocabulary_of
from ...runtime.arrays import Doubles, Floats, Key, unit
from ...runtime.errors import RobustgramError, UsageError, counted, some, warn
from ...runtime.tables import Tabular, as_dict
from ..study import queries
from ..study.word_sets import WordSets, find_word_sets, read_word_sets
from .intervals import interval

_Forms: TypeAlias = list[Key]  # that count as one word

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
    poles: tuple[list[Key], list[Key]] = field(default_factory=lambda: ([], []))

    def to_dicts(self) -> list[dict[str, Any]]:
        return [as_dict(word) for word in self.words]


def _vector(model: Model, forms: _Forms) -> Floats | None:
    """The unit vector of a word, or of the mean of its forms, or None if the model has none."""
    known = [form for form in forms if form in model.key_to_index and model[form].any()]
    return unit(unit(model[known]).mean(axis=0)) if known else None


def _scores(model: Model, poles: list[list[_Forms]], paired: bool, words: list[_Forms]) -> Doubles:
    """Each word's cosine with the axis, or NaN if the model lacks it or all of a pole."""
    ends = [[_vector(model, word) for word in pole] for pole in poles]
    if paired:  # a pair counts only if it is whole
        whole = [a is not None and b is not None for a, b in zip(*ends, strict=True)]
        ends = [list(compress(pole, whole)) for pole in ends]
    first, second = ([vector for vector in pole if vector is not None] for pole in ends)
    if not (first and second):
        return np.full(len(words), np.nan)
    direction = unit(np.mean(first, axis=0) - np.mean(second, axis=0))
    vectors = (_vector(model, word) for word in words)
    return np.array([np.nan if vector is None else vector @ direction for vector in vectors], float)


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


def _require_same_corpus(model: Model, run: Model, name: str) -> Model:
    """A run records its corpus's size. Where either lacks that, their words must agree."""
    ours, theirs = contents_of(model).record, contents_of(run).record
    sizes = ours["corpus"].get("tokens"), theirs.get("resampled_tokens")
    if None in sizes or "updates" in ours:
        fewer, more = sorted((model, run), key=len)
        frequent = fewer.index_to_key[: len(fewer) // 2 + 1]
        same = np.mean([key in more for key in frequent]) > 0.98
    else:
        same = sizes[0] == sizes[1]
    if not same:
        raise RobustgramError(
            f"--runs are of other text than {name}, so their spread says nothing of it. Make them "
            "with `robustgram stability --save-models`, from its corpus and flags for reading."
        )
    return run


def axis(
    model: Model | queries.File,
    pairs: queries.Pairs | None = None,
    words: WordSets | None = None,
    versus: WordSets | None = None,
    *,
    towards: WordSets | None = None,
    away_from: WordSets | None = None,
    columns: Sequence[int | str] | None = None,
    runs: queries.File | Iterable[Model] | None = None,
) -> Axis:
    """Place `words` on the scale from the pairs' second words (−1) to their first (+1).

    In place of pairs, `towards` and `away_from` give poles of any size. `columns` picks from a wide
    file of pairs.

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
    if words is None:
        raise UsageError("Name the words to place, with --words.")
    if (towards is None, away_from is None) != (pairs is not None,) * 2:
        raise UsageError("Give the axis either as --pairs, or as --towards and --away-from.")
    name = "the model" if isinstance(model, Model) else os.fspath(model)
    vectors = model if isinstance(model, Model) else load(model, mmap=True)
    vocabulary, missing = vocabulary_of(vectors), list[Key]()

    def found(given: WordSets) -> dict[Key, _Forms]:
        sets, lacked = find_word_sets(vocabulary, read_word_sets(given), name)
        missing.extend(lacked)
        return {word.name: [vocabulary.keys[row] for row in word.rows] for word in sets}

    known = (
        None
        if pairs is None
        else queries.KnownPairs(vocabulary, queries.read_pairs(pairs, columns), name)
    )
    ends = [(vocabulary.keys[a], vocabulary.keys[b]) for a, b in known.rows] if known else []
    named = [list(found(pole).items()) for pole in (towards, away_from) if pole is not None]
    named = named or [[(key, [key]) for key in pole] for pole in zip(*ends, strict=True)]
    poles = [[forms for _, forms in pole] for pole in named]
    ours, theirs = found(words), {} if versus is None else found(versus)
    if both := sorted(ours.keys() & theirs.keys()):
        raise UsageError(f"--words and --versus both have {some(both)}. Keep each in one.")
    if versus is not None and min(len(ours), len(theirs)) < 2:
        raise RobustgramError("The test needs two known words or more in each group. Add some.")

    placed, forms = [*ours, *theirs], [*ours.values(), *theirs.values()]
    scores = _scores(vectors, poles, bool(ends), forms)
    opened = (
        () if runs is None else (_require_same_corpus(vectors, run, name) for run in _opened(runs))
    )
    others = [_scores(run, poles, bool(ends), forms) for run in opened]
    present = np.count_nonzero(~np.isnan(np.reshape(others, (-1, len(placed)))), axis=0)
    if runs is not None and present.max() < 2:
        raise RobustgramError("No two of the runs have these words. Give runs of the same corpus.")
    positions = [
        Position(
            placed[at],
            "words" if at < len(ours) else "versus",
            float(scores[at]),
            *interval((run[at] for run in others), float(scores[at]), limit=1),
            None if runs is None else int(present[at]),
        )
        for at in np.argsort(-scores, kind="stable")
    ]
    if (fewest := min(map(len, poles))) < 3:
        size = counted(fewest, "pair") if ends else f"{counted(fewest, 'word')} at a pole"
        warn(f"An axis of {size} reflects those words' quirks. Add more.")
    weat = None if versus is None else _weat(scores, len(ours), others)
    lacked, repeated = (known.missing, known.duplicates) if known else ([], [])
    first, second = ([key for key, _ in pole] for pole in named)
    return Axis(positions, weat, ends, lacked, repeated, missing, (first, second))
