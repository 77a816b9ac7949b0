"""Score a model against people's judgements, with a bootstrap interval.

A line of a test is a pair of words or an analogy question. A model covers a line if all of the
line's words are in its vocabulary, and only covered lines are scored.
"""

import os
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.model import Model, contents_of, with_unseen
from ..model.unseen_words import has_ngrams
from ..model.vectors import Vectors, vocabulary_of
from ..runtime.arrays import Doubles, Key
from ..runtime.errors import counted, warn
from ..runtime.tables import Tabular
from ..text.word_pairs import Judgements, read_judgements
from .measures import Statistic, find_test_words, make_statistic

_RESAMPLES = 1000
_RESAMPLES_PER_BATCH = 50  # scored at a time, to keep temporary arrays small
_INTERVAL_PERCENTILES = (2.5, 97.5)


@dataclass(frozen=True)
class Score(Tabular):
    """How well a model did on one test file. This is the result of `evaluate`.

    A higher `score` is better, and 1 is the best. If `kind` is "similarity", the score is
    Spearman's rank correlation with the scores that people gave. For "analogy" it is the share of
    right answers. For "pairs" it is the mean share of the other words that are further from a
    pair's first word than its second word is.

    `low` and `high` are the score's 95% confidence interval. Of the file's `total` lines, only the
    `covered` ones were scored, since the rest have words that are `missing` from the model.
    `against` is a second model's score, and `difference` is `score` minus `against`.
    """

    test: str  # the file's name
    kind: str  # "similarity", "analogy", or "pairs" for pairs without scores
    score: float | None  # None if too little was covered
    covered: int  # pairs or questions whose words are all in the vocabulary
    total: int
    low: float | None = None  # the score's 95% interval, from resampling the covered lines
    high: float | None = None
    against: float | None = None  # the other model's score. Then only shared lines are covered.
    difference: float | None = None
    difference_low: float | None = None
    difference_high: float | None = None
    missing: tuple[str, ...] = ()  # the test's words that a vocabulary lacks


class _Estimate(NamedTuple):
    """A value and its 95% percentile interval. What cannot be computed is None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


def evaluate(
    model: Vectors,
    test_file: str | os.PathLike[str],
    *,
    columns: Sequence[int | str] | None = None,
    against: Vectors | None = None,
    unseen: bool = False,
) -> Score:
    """Score a model on a file of word pairs, with scores or without, or of analogy questions.

    A pair or a question is scored only if the model has all of its words. `against` is a second
    model to compare with. Both models must then have the words, and the result gives the difference
    between their scores. If the file has further columns, `columns` picks the ones to read, by
    their names or their numbers from 1. With `unseen`, a word that a model lacks is given a vector
    from its spelling.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> model = robustgram.train(texts, dim=8, sample=0, threads=1)
    >>> import pathlib, tempfile
    >>> folder = pathlib.Path(tempfile.mkdtemp())
    >>> _ = (folder / "pairs.csv").write_text("cat,mouse,9\\nking,land,8\\ncat,king,1\\nelf,imp,7")
    >>> result = robustgram.evaluate(model, folder / "pairs.csv")
    >>> result.covered, result.total, result.score > 0
    (3, 4, True)
    """
    test = read_judgements(Path(test_file), columns)
    if unseen and isinstance(model, Model):
        model = with_unseen(model, chain(*test.rows))
    # A first model without n-grams is refused, but the other model is then scored as it is.
    if unseen and isinstance(against, Model) and has_ngrams(contents_of(against).tensors):
        against = with_unseen(against, chain(*test.rows))
    result = score(model, test, against=against, resamples=_RESAMPLES)

    lost_to_case = _count_covered_lines(model, test.lowered()) - _count_covered_lines(model, test)
    if lost_to_case > 0:
        warn(
            f"{test.path}: this model keeps case, so {counted(lost_to_case, 'line')} could not be "
            "scored merely because of capital letters. Lower-case the file to include them."
        )
    if result.score is None:
        warn(
            f"{test.path} has no score: the vocabulary covers {result.covered} of "
            f"{counted(result.total, 'line')}, which are too few or too alike. Use a test file "
            "with more of the model's words."
        )
    else:
        test.warn_if_thin(result.covered)
    return result


def score(
    model: Vectors,
    test: Judgements,
    among: Container[Key] | None = None,
    against: Vectors | None = None,
    resamples: int = 0,
) -> Score:
    """Score a model on a test that has been read. Without `resamples` there is no interval.

    With `among`, a line is covered only if all its words are in that set too. With `against`, a
    line is covered only if both models have its words, and the result compares the two models.
    """
    models = [model] if against is None else [model, against]
    ids_by_model = [find_test_words(vocabulary_of(vectors), test) for vectors in models]
    # (n_lines, words_per_line): whether every model has the word
    is_known = np.all([word_ids >= 0 for word_ids in ids_by_model], axis=0)
    missing = _missing_words(test, is_known)
    if among is not None:
        is_allowed = np.array([key in among for key in model.index_to_key])
        # An unknown word's id of −1 picks the last entry, but `is_known` is False there already.
        is_known &= is_allowed[ids_by_model[0]]
    is_covered = is_known.all(axis=1)
    n_covered = int(is_covered.sum())

    if n_covered:
        statistics = [
            make_statistic(vectors, test, word_ids, is_covered)
            for vectors, word_ids in zip(models, ids_by_model, strict=True)
        ]
        scores = _bootstrap(statistics, n_covered, resamples)
    else:
        scores = np.full((len(models), 1), np.nan)

    estimate = _estimate(scores[0])
    result = Score(
        test=test.path.name,
        kind=test.kind,
        score=estimate.value,
        covered=n_covered,
        total=len(is_covered),
        low=estimate.low,
        high=estimate.high,
        missing=missing,
    )
    if against is None:
        return result
    difference = _estimate(scores[0] - scores[1])
    return replace(
        result,
        against=_estimate(scores[1]).value,
        difference=difference.value,
        difference_low=difference.low,
        difference_high=difference.high,
    )


def _count_covered_lines(model: Vectors, test: Judgements) -> int:
    is_known = find_test_words(vocabulary_of(model), test) >= 0
    return int(is_known.all(axis=1).sum())


def _missing_words(test: Judgements, is_known: NDArray[np.bool_]) -> tuple[str, ...]:
    """The test's words at which `is_known` (n_lines, words_per_line) is False, each listed once."""
    words = [test.rows[line][position] for line, position in np.argwhere(~is_known)]
    return tuple(dict.fromkeys(words))


def _bootstrap(statistics: list[Statistic], n_lines: int, resamples: int) -> Doubles:
    """The scores (n_models, 1 + n_resamples): on the test itself, and then on each resample.

    Every model is scored on the same resamples, so that their differences are paired.
    """
    every_line_once = np.ones((1, n_lines), int)
    score_batches = [[statistic(every_line_once) for statistic in statistics]]
    random = np.random.default_rng(0)
    for _ in range(0, resamples, _RESAMPLES_PER_BATCH):
        times_drawn = np.empty((_RESAMPLES_PER_BATCH, n_lines), np.int64)
        for sample in range(_RESAMPLES_PER_BATCH):
            drawn_lines = random.integers(n_lines, size=n_lines)
            times_drawn[sample] = np.bincount(drawn_lines, minlength=n_lines)
        score_batches.append([statistic(times_drawn) for statistic in statistics])
    return np.concatenate(score_batches, axis=1)


def _estimate(scores: Doubles) -> _Estimate:
    """Sum up `scores` (1 + n_resamples,), a row of `_bootstrap`, in which NaN means no score."""
    if np.isnan(scores[0]):
        return _Estimate()
    value = float(scores[0])
    resampled = scores[1:]
    resampled = resampled[~np.isnan(resampled)]
    if not len(resampled):
        return _Estimate(value)
    low, high = np.percentile(resampled, _INTERVAL_PERCENTILES).tolist()
    return _Estimate(value, low, high)
