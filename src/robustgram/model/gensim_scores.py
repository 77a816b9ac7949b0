"""Score vectors on word pairs and analogies, with the rules and the results of gensim's methods."""

import os
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ..runtime.arrays import Key, Longs, unit
from ..runtime.errors import RobustgramError
from ..text.word_pairs import read_judgements
from .analogies import accepted_ids, is_answered_right
from .vectors import Vectors, most_frequent_rows

_FindWord: TypeAlias = Callable[[str], int | None]  # a test's word to its word id, if it has one
_UNKNOWN = -1  # in place of a word id
_TOTAL_SECTION = "Total accuracy"


def _word_finder(keys: list[Key], case_insensitive: bool) -> _FindWord:
    """A function that finds a test's word among the keys.

    It tries the word as it is, then in lower case, and in upper case last, since ı and i both
    become I. Where keys differ only in case, the most frequent is found.
    """
    spellings: list[Callable[[str], str]] = [str]
    if case_insensitive:
        spellings += [str.lower, str.upper]
    # A later entry of a dictionary replaces an earlier one, so the most frequent keys come last.
    rarest_first = list(enumerate(map(str, keys)))[::-1]
    tables = []
    for respell in spellings:
        id_by_spelling = {respell(key): word_id for word_id, key in rarest_first}
        tables.append((respell, id_by_spelling))

    def find_word(word: str) -> int | None:
        for respell, id_by_spelling in tables:
            word_id = id_by_spelling.get(respell(word))
            if word_id is not None:
                return word_id
        return None

    return find_word


def _find_word_ids(lines: Iterable[list[str]], find_word: _FindWord) -> Longs:
    """The id of each word of a test's lines, (n_lines, words_per_line), or `_UNKNOWN`."""
    rows = []
    for words in lines:
        word_ids = map(find_word, words)
        rows.append([_UNKNOWN if word_id is None else word_id for word_id in word_ids])
    return np.array(rows)


def score_pairs(
    model: Vectors,
    path: str | os.PathLike[str],
    encoding: str,
    restrict_vocab: int,
    case_insensitive: bool,
    dummy4unknown: bool,
) -> tuple[Any, Any, float]:
    """The work of `evaluate_word_pairs`. With `dummy4unknown`, an unknown word has cosine 0."""
    from scipy.stats import pearsonr, spearmanr  # slow to import

    test = read_judgements(Path(path), encoding=encoding)
    keys = model.index_to_key[most_frequent_rows(restrict_vocab)]
    word_ids = _find_word_ids(test.rows, _word_finder(keys, case_insensitive))
    is_known = (word_ids != _UNKNOWN).all(axis=1)
    is_scored = is_known | dummy4unknown
    if test.scores is None or is_scored.sum() < 2:
        raise RobustgramError(
            f"{path} has no two scored pairs that the vocabulary covers, so no correlation can be "
            "computed. Give a file with a score on each line, and with words that the model has."
        )
    test.warn_if_thin(is_scored.sum())

    # An unknown word's id, −1, picks the last vector. The cosine of such a pair is then set to 0.
    unit_pairs = unit(model.vectors[word_ids])  # (n_pairs, 2, dim)
    cosines = unit_pairs.prod(axis=1).sum(axis=1, dtype=np.float64)
    cosines[~is_known] = 0
    human_scores = np.array(test.scores)[is_scored]
    model_scores = cosines[is_scored]
    percent_unknown = float(100 * np.mean(~is_known))
    pearson = pearsonr(human_scores, model_scores)
    spearman = spearmanr(human_scores, model_scores)
    return pearson, spearman, percent_unknown


def _canonical_ids(keys: list[Key], case_insensitive: bool) -> Longs:
    """For each key (n_words,), the id of the most frequent key that counts as the same word."""
    words = map(str, keys)
    if case_insensitive:
        words = map(str.lower, words)
    first_id: dict[str, int] = {}
    return np.array([first_id.setdefault(word, word_id) for word_id, word in enumerate(words)])


def _list_by_section(
    questions: list[tuple[str, ...]],
    section_names: Sequence[str],
    is_scored: np.ndarray,
    is_right: np.ndarray,
) -> list[dict[str, Any]]:
    """The scored questions of each section, and then of all. Every argument is (n_questions,)."""
    sections: dict[str, dict[str, Any]] = {}
    for name in dict.fromkeys([*section_names, _TOTAL_SECTION]):
        sections[name] = {"section": name, "correct": [], "incorrect": []}
    for index in np.flatnonzero(is_scored).tolist():
        outcome = "correct" if is_right[index] else "incorrect"
        sections[section_names[index]][outcome].append(questions[index])
        sections[_TOTAL_SECTION][outcome].append(questions[index])
    return list(sections.values())


def score_analogies(
    model: Vectors,
    path: str | os.PathLike[str],
    restrict_vocab: int,
    case_insensitive: bool,
    dummy4unknown: bool,
) -> tuple[float, list[dict[str, Any]]]:
    """The work of `evaluate_word_analogies`. With `dummy4unknown`, an unknown word is a miss."""
    test = read_judgements(Path(path))
    if test.kind != "analogy":
        raise RobustgramError(f"{path} has pairs, not analogies. Use evaluate_word_pairs.")
    searched_rows = most_frequent_rows(restrict_vocab)
    keys = model.index_to_key[searched_rows]
    find_word = _word_finder(keys, case_insensitive)
    question_ids = _find_word_ids((words[:3] for words in test.rows), find_word)
    answer_ids = [accepted_ids(words[3], find_word) for words in test.rows]
    has_known_answer = np.array([bool(word_ids) for word_ids in answer_ids])
    is_known = (question_ids != _UNKNOWN).all(axis=1) & has_known_answer
    is_scored = is_known | dummy4unknown
    test.warn_if_thin(is_scored.sum())

    is_right = np.zeros(len(question_ids), bool)
    is_right[is_known] = is_answered_right(
        model.vectors[searched_rows],
        question_ids[is_known],
        list(compress(answer_ids, is_known)),
        _canonical_ids(keys, case_insensitive),
    )
    accuracy = float(is_right.sum() / max(is_scored.sum(), 1))

    if case_insensitive:  # gensim then lists the questions in upper case
        questions = [tuple(map(str.upper, words)) for words in test.rows]
    else:
        questions = [tuple(words) for words in test.rows]
    return accuracy, _list_by_section(questions, test.sections, is_scored, is_right)
