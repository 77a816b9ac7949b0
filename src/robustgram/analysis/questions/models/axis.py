"""Place words on a scale between two poles, and test two groups of them (Caliskan et al. 2017).

The axis is the direction from the mean vector of one pole's words to that of the other's. The test
is the Word Embedding Association Test (WEAT). A run is a model of a resample of the corpus.
"""

import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ....corpus.vocabulary import Vocabulary
from ....model.model import Model, load
from ....model.vectors import vocabulary_of
from ....runtime.arrays import Doubles, Floats, Key, unit
from ....runtime.errors import RobustgramError, UsageError, counted, list_some, warn
from ...queries.lists import Pairs, Words, read_pairs, read_words
from ...queries.lookup import Lookup
from ...queries.pairs import KnownPairs, find_pairs
from ...queries.query import Query
from ...results.axis import Axis, Position, Weat
from ...results.result import answers_question
from ...statistics.intervals import resampled_interval
from ...statistics.weat import weat_effect_size, weat_p_value
from ...study.choices import File
from .saved_runs import open_runs

_FEWEST_AT_POLE = 3  # words. With fewer, the axis gets a warning.
_FEW_SPLITS = 20  # with only so many ways to part the words into two groups, p is 0.05 at least


@dataclass(frozen=True)
class _Word:
    """A word or a set. Its forms are spelt out, since each run numbers its words anew."""

    name: Key
    forms: list[Key]


_Poles: TypeAlias = tuple[list[_Word], list[_Word]]  # the upper pole (+1), and the lower (−1)


@answers_question
def axis(
    model: Model | File,
    pairs: Pairs | None = None,
    words: Words | None = None,
    versus: Words | None = None,
    *,
    towards: Words | None = None,
    away_from: Words | None = None,
    columns: Sequence[int | str] | None = None,
    runs: File | Iterable[Model] | None = None,
) -> Axis:
    """Place `words` on an axis, which is a scale from −1 to 1 between two lists of words.

    Each of the two lists is a pole. With the `pairs` ("she", "he") and ("woman", "man"), a word
    scores above 0 if it is used more like "she" and "woman", and below 0 if it is used more like
    "he" and "man". If a file of pairs has more than two columns, `columns` says which two to use.
    In place of pairs, `towards` (+1) and `away_from` (−1) may list any number of words for each
    pole.

    With a second list of words, `versus`, the Word Embedding Association Test (WEAT) says whether
    `words` lie higher on the scale than `versus`. For confidence intervals, give `runs`. These are
    models of resamples of the same corpus, or the folder in which `stability` saved such models.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> model = robustgram.train(texts, dim=8, sample=0, threads=1)
    >>> pairs = [("cat", "king"), ("chased", "ruled"), ("the", "our")]
    >>> found = robustgram.axis(model, pairs, ["land", "mouse"])
    >>> [(row.word, row.score > 0) for row in found.words]
    [('mouse', True), ('land', False)]
    """
    if words is None:
        raise UsageError("axis needs the words to place on the axis. Name them with --words.")
    n_poles_given = sum(pole is not None for pole in (towards, away_from))
    n_poles_needed = 2 if pairs is None else 0
    if n_poles_given != n_poles_needed:
        raise UsageError("Give the axis either as --pairs, or as --towards and --away-from.")
    model_name = "the model"
    if not isinstance(model, Model):
        model_name = os.fspath(model)
        model = load(model, mmap=True)

    finder = _WordFinder(vocabulary_of(model), model_name)
    known_pairs = KnownPairs(usable=[], missing=[], duplicates=[])
    if pairs is not None:
        known_pairs = find_pairs(finder.vocabulary, read_pairs(pairs, columns), model_name)
        poles = finder.poles_of(known_pairs)
    else:
        poles = (finder.find(towards), finder.find(away_from))
    _check_poles_differ(poles)
    first_group = finder.find(words)
    second_group = finder.find(versus)
    _check_groups(first_group, second_group, has_test=versus is not None)

    placed = first_group + second_group
    is_paired = pairs is not None
    scores = _scores(model, poles, is_paired, placed)
    run_scores = None  # (n_runs, n_words)
    if runs is not None:
        each_run = [
            _scores(run, poles, is_paired, placed) for run in open_runs(runs, model, model_name)
        ]
        run_scores = np.reshape(each_run, (-1, len(placed)))
    positions = _positions(placed, len(first_group), scores, run_scores)
    _warn_of_small_pole(poles, is_paired)

    upper_names = [word.name for word in poles[0]]
    lower_names = [word.name for word in poles[1]]
    return Axis(
        positions,
        weat=None if versus is None else _weat(scores, len(first_group), run_scores),
        pairs=list(zip(upper_names, lower_names, strict=True)) if is_paired else [],
        missing_pairs=known_pairs.missing,
        duplicate_pairs=known_pairs.duplicates,
        missing_words=finder.missing,
        poles=(upper_names, lower_names),
    )


class _WordFinder:
    """Looks lists of words up in a model, and keeps those that the model lacks."""

    def __init__(self, vocabulary: Vocabulary, model_name: str) -> None:
        self.vocabulary = vocabulary
        self.missing: list[Key] = []
        self._model_name = model_name

    def find(self, words: Words | None) -> list[_Word]:
        if words is None:
            return []
        lookup = Lookup(self.vocabulary, self._model_name)
        queries = lookup.find(read_words(words))
        self.missing += lookup.missing
        return [self._word_of(query) for query in queries]

    def poles_of(self, pairs: KnownPairs) -> _Poles:
        upper_pole = [self._word_of(first) for first, _ in pairs.usable]
        lower_pole = [self._word_of(second) for _, second in pairs.usable]
        return upper_pole, lower_pole

    def _word_of(self, query: Query) -> _Word:
        forms = [self.vocabulary.keys[word_id] for word_id in query.word_ids.tolist()]
        return _Word(query.name, forms)


def _check_groups(first_group: list[_Word], second_group: list[_Word], has_test: bool) -> None:
    shared = {word.name for word in first_group} & {word.name for word in second_group}
    if shared:
        raise UsageError(
            f"--words and --versus both have {list_some(sorted(shared))}. Keep each word in only "
            "one of the two lists."
        )
    if has_test and min(len(first_group), len(second_group)) < 2:
        raise RobustgramError(
            "The test needs two known words or more in each of --words and --versus. Add words "
            "that are in the model's vocabulary."
        )


def _check_poles_differ(poles: _Poles) -> None:
    """Refuse an axis that has no direction, on which every word would score 0."""
    upper_forms, lower_forms = ({frozenset(word.forms) for word in pole} for pole in poles)
    if upper_forms == lower_forms:
        raise UsageError(
            "The two poles have the same words, so there is no axis between them. Keep each word "
            "in only one pole."
        )


def _warn_of_small_pole(poles: _Poles, is_paired: bool) -> None:
    n_words = min(map(len, poles))
    if n_words < _FEWEST_AT_POLE:
        size = counted(n_words, "pair") if is_paired else f"{counted(n_words, 'word')} at a pole"
        warn(
            f"An axis of {size} reflects the quirks of those words as much as the contrast that "
            "you mean. Add more words to the poles."
        )


def _unit_vector(model: Model, word: _Word) -> Floats | None:
    """The direction (dim,) of the mean of a word's forms, or None if the model has none of them."""
    known_forms = [form for form in word.forms if form in model.key_to_index and model[form].any()]
    if not known_forms:
        return None
    return unit(unit(model[known_forms]).mean(axis=0))


def _direction(model: Model, poles: _Poles, is_paired: bool) -> Floats | None:
    """The unit vector (dim,) of the axis, or None if the model lacks all the words of a pole."""
    upper = [_unit_vector(model, word) for word in poles[0]]
    lower = [_unit_vector(model, word) for word in poles[1]]
    if is_paired:  # a pair counts only if the model has both its words
        for pair in range(len(upper)):
            if upper[pair] is None or lower[pair] is None:
                upper[pair] = lower[pair] = None
    upper_vectors = [vector for vector in upper if vector is not None]
    lower_vectors = [vector for vector in lower if vector is not None]
    if not (upper_vectors and lower_vectors):
        return None
    return unit(np.mean(upper_vectors, axis=0) - np.mean(lower_vectors, axis=0))


def _scores(model: Model, poles: _Poles, is_paired: bool, words: list[_Word]) -> Doubles:
    """Each word's cosine (n_words,) with the axis, or NaN if the model lacks either."""
    scores = np.full(len(words), np.nan)
    direction = _direction(model, poles, is_paired)
    for index, word in enumerate(words):
        vector = _unit_vector(model, word)
        if vector is not None and direction is not None:
            scores[index] = vector @ direction
    return scores


def _positions(
    words: list[_Word], n_first: int, scores: Doubles, run_scores: Doubles | None
) -> list[Position]:
    """The rows, with the highest score first. The first `n_first` words are those of --words."""
    if run_scores is not None and np.isfinite(run_scores).sum(axis=0).max() < 2:
        raise RobustgramError(
            "No two of the runs have these words, so there can be no confidence intervals. Give "
            "--runs that were made from the model's own corpus."
        )
    positions = []
    for index in np.argsort(-scores, kind="stable"):
        score = float(scores[index])
        low = high = n_runs = None
        if run_scores is not None:
            low, high = resampled_interval(run_scores[:, index], score, limit=1)
            n_runs = int(np.isfinite(run_scores[:, index]).sum())
        group = "words" if index < n_first else "versus"
        positions.append(Position(words[index].name, group, score, low, high, n_runs))
    return positions


def _weat(scores: Doubles, n_first: int, run_scores: Doubles | None) -> Weat:
    """Test whether the first `n_first` of the `scores` (n_words,) are higher than the rest.

    `run_scores` (n_runs, n_words) give the effect size an interval.
    """
    first_scores, second_scores = np.split(scores, [n_first])
    effect_size = weat_effect_size(first_scores, second_scores)
    if math.isnan(effect_size):
        raise RobustgramError(
            "Every word has the same place on this axis, so the two lists cannot be compared. "
            "Choose other words for the poles."
        )
    n_splits = math.comb(len(scores), n_first)
    if n_splits <= _FEW_SPLITS:
        smallest_p = 1 / n_splits
        warn(
            f"With so few words, p cannot fall below {smallest_p:.2f}, however much the lists "
            "differ. Give 8 words or more in each of --words and --versus."
        )

    low = high = None
    if run_scores is not None:
        run_effects = [weat_effect_size(run[:n_first], run[n_first:]) for run in run_scores]
        # Groups of equal size cannot exceed an effect size of 2, but unequal ones can.
        low, high = resampled_interval(run_effects, effect_size, limit=max(2, abs(effect_size)))
    return Weat(effect_size, low, high, weat_p_value(first_scores, second_scores))
