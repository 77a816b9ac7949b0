"""Score a model against people's judgements."""

import os
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from pathlib import Path
from typing import TypeAlias

import numpy as np

from ..corpus.vocabulary import Vocabulary
from ..model.analogies import accepted, answered, batches
from ..model.model import Model, contents_of, with_unseen
from ..model.unseen_words import has_ngrams
from ..model.vectors import Vectors, vocabulary_of
from ..runtime.arrays import Doubles, Floats, Key, Longs, unit
from ..runtime.errors import counted, warn
from ..runtime.tables import Tabular
from ..text.word_pairs import Judgements, read_judgements

RESAMPLES = 1000

# From how often each line is taken, in each of several samples, to the samples' scores.
_Statistic: TypeAlias = Callable[[Longs], Doubles]


@dataclass(frozen=True)
class Score(Tabular):
    test: str  # the file's name
    kind: str  # "similarity", "analogy", or "pairs" for pairs without scores
    score: float | None  # None if too little was covered
    covered: int  # pairs or questions whose words are all in the vocabulary
    total: int
    low: float | None = None  # the 95% bootstrap interval over those
    high: float | None = None
    against: float | None = None  # the other model's score. Then only shared lines are covered.
    difference: float | None = None
    difference_low: float | None = None
    difference_high: float | None = None
    missing: tuple[str, ...] = ()  # the test's words that a vocabulary lacks


def _spearman(first: Doubles, second: Doubles) -> _Statistic:
    def centred_ranks(values: Doubles, taken: Longs) -> Doubles:
        order = np.argsort(values)
        _, starts, groups = np.unique(values[order], return_index=True, return_inverse=True)
        sizes = np.add.reduceat(taken[:, order], starts, axis=1)
        ranks: Doubles = sizes.cumsum(axis=1) - (sizes + len(values)) / 2
        return ranks[:, groups[np.argsort(order)]]

    def statistic(taken: Longs) -> Doubles:
        a, b = centred_ranks(first, taken), centred_ranks(second, taken)
        spread = np.sqrt((taken * a * a).sum(axis=1) * (taken * b * b).sum(axis=1))
        rho: Doubles = (taken * a * b).sum(axis=1) / np.where(spread > 0, spread, np.nan)
        return rho if len(first) > 2 else rho * np.nan

    return statistic


def _nearer_than(vectors: Floats, pairs: Longs) -> Doubles:
    """The share of the other words that are further from a pair's first word than its second is."""
    units, shares = unit(vectors), []
    for batch in batches(pairs, len(units)):
        cosines = units[batch[:, 0]] @ units.T
        wanted = np.take_along_axis(cosines, batch[:, 1:], axis=1)
        np.put_along_axis(cosines, batch, np.inf, axis=1)
        shares.append(
            ((cosines < wanted).sum(1) + (cosines == wanted).sum(1) / 2) / max(len(units) - 2, 1)
        )
    found: Doubles = np.minimum(np.concatenate(shares), 1)
    return found


def _answers(model: Vectors, test: Judgements) -> list[list[int]]:
    return [accepted(question[3], vocabulary_of(model).find_text) for question in test.rows]


def _statistic(model: Vectors, test: Judgements, rows: Longs, covered: np.ndarray) -> _Statistic:
    if test.scores is not None:
        cosines = unit(model.vectors[rows[covered]]).prod(axis=1).sum(axis=1, dtype=np.float64)
        return _spearman(cosines, np.array(test.scores)[covered])
    if test.kind == "analogy":
        wanted = list(compress(_answers(model, test), covered))
        marks = answered(model.vectors, rows[covered], wanted)
    else:
        marks = _nearer_than(model.vectors, rows[covered])
    return lambda taken: taken @ marks.astype(float) / len(marks)


def rows_of(vocabulary: Vocabulary, test: Judgements) -> Longs:
    """Each word's row, or −1. Of an analogy's several answers, the most frequent one stands."""
    rows = vocabulary.find_texts(chain(*test.rows)).reshape(len(test.rows), -1)
    if test.kind == "analogy":
        rows[:, 3] = [min(accepted(q[3], vocabulary.find_text), default=-1) for q in test.rows]
    return rows


def _samples(statistics: list[_Statistic], lines: int, resamples: int) -> Doubles:
    """A row for each model: its score, and then its scores on the same resampled lines."""
    random, parts = np.random.default_rng(0), [[s(np.ones((1, lines), int)) for s in statistics]]
    for _ in range(0, resamples, 50):
        taken = np.array(
            [np.bincount(random.integers(lines, size=lines), minlength=lines) for _ in range(50)]
        )
        parts.append([statistic(taken) for statistic in statistics])
    return np.concatenate(parts, axis=1)


def _summary(samples: Doubles) -> list[float | None]:
    """The score and its interval."""
    if np.isnan(samples[0]):
        return [None] * 3
    usable = samples[1:][~np.isnan(samples[1:])]
    ends = np.percentile(usable, (2.5, 97.5)).tolist() if len(usable) else [None, None]
    return [float(samples[0]), *ends]


def score(
    model: Vectors,
    test: Judgements,
    among: Container[Key] | None = None,
    against: Vectors | None = None,
    resamples: int = 0,
) -> Score:
    """Score a model on a test. With `among`, only lines whose words are all in it count."""
    models = [model] if against is None else [model, against]
    rows = [rows_of(vocabulary_of(each), test) for each in models]
    known = np.all([places >= 0 for places in rows], axis=0)
    missing = tuple({test.rows[line][at]: None for line, at in np.argwhere(~known)})
    if among is not None:
        known &= np.array([key in among for key in model.index_to_key])[rows[0]]
    covered = known.all(axis=1)
    samples = np.full((len(models), 1), np.nan)
    if lines := int(covered.sum()):
        statistics = [_statistic(m, test, r, covered) for m, r in zip(models, rows, strict=True)]
        samples = _samples(statistics, lines, resamples)
    value, low, high = _summary(samples[0])
    other = (
        [None] * 4
        if against is None
        else [_summary(samples[1])[0], *_summary(samples[0] - samples[1])]
    )
    return Score(
        test.path.name, test.kind, value, lines, len(covered), low, high,
        other[0], other[1], other[2], other[3], missing,
    )  # fmt: skip


def evaluate(
    model: Vectors,
    test_file: str | os.PathLike[str],
    *,
    columns: Sequence[int | str] | None = None,
    against: Vectors | None = None,
    unseen: bool = False,
) -> Score:
    """Score a model on a file of word pairs, with scores or without, or of analogy questions.

    Only pairs and questions whose words are all in the vocabulary count. With `against`, only
    those that both models cover do, and the result has the difference. `columns` picks some of a
    wider file's, by their names or their numbers from 1. With `unseen`, words that a model lacks
    are placed by their spelling.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> model = robustgram.train(texts, dim=8, sample=0, threads=1)
    >>> import pathlib, tempfile
    >>> folder = pathlib.Path(tempfile.mkdtemp())
    >>> _ = (folder / "pairs.csv").write_text("cat,mouse,9\\nking,land,8\\ncat,king,1\\nelf,imp,7")
    >>> found = robustgram.evaluate(model, folder / "pairs.csv")
    >>> found.covered, found.total, found.score > 0
    (3, 4, True)
    """
    test = read_judgements(Path(test_file), columns)
    if unseen and isinstance(model, Model):
        model = with_unseen(model, chain(*test.rows))
    if unseen and isinstance(against, Model) and has_ngrams(contents_of(against).tensors):
        against = with_unseen(against, chain(*test.rows))
    result = score(model, test, against=against, resamples=RESAMPLES)
    as_typed, lowered = (
        (rows_of(vocabulary_of(model), t) >= 0).all(axis=1).sum() for t in (test, test.lowered())
    )
    if lowered > as_typed:
        warn(
            f"{test.path}: this model keeps case, so capital letters alone left out "
            f"{counted(lowered - as_typed, 'line')}. Lower-case the file to include them."
        )
    if result.score is None:
        warn(
            f"{test.path} has no score: the vocabulary covers {result.covered} of "
            f"{counted(result.total, 'line')}, which are too few or too alike."
        )
    else:
        test.warn_if_thin(result.covered)
    return result
