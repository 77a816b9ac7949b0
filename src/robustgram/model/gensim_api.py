"""The rest of gensim's `KeyedVectors`, for analysis code that was written for it."""

import os
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from ..runtime.arrays import Floats, Key, Longs, unit
from ..runtime.errors import RobustgramError, UsageError, counted, some, warn
from ..text.word_pairs import read_judgements
from .analogies import accepted, answered
from .vectors import Terms, Vectors, best_words, first_rows, listed, vocabulary_of


def known_keys(vectors: Vectors, words: Iterable[Key]) -> list[Key]:
    """The words that have a vector. The others get a warning."""
    words = listed(words)
    if missing := [word for word in words if word not in vectors or not vectors[word].any()]:
        warn(f"Left out {counted(len(missing), 'unknown word')}: {some(missing)}.")
    return [word for word in words if word not in missing]


def _finder(keys: list[Key], case_insensitive: bool) -> Callable[[str], int | None]:
    """A way to find a test word's row. Case is folded last, since ı and i both become I."""
    spellings: list[Callable[[str], str]] = (
        [str, str.lower, str.upper] if case_insensitive else [str]
    )
    backwards = list(enumerate(map(str, keys)))[::-1]  # so that the most frequent stays
    tables = [(spell, {spell(key): row for row, key in backwards}) for spell in spellings]
    return lambda word: next((rows[s(word)] for s, rows in tables if s(word) in rows), None)


def _places(lines: Iterable[list[str]], find: Callable[[str], int | None]) -> Longs:
    return np.array([[-1 if row is None else row for row in map(find, line)] for line in lines])


class KeyedVectors(Vectors):
    def get_index(self, key: Key, default: int | None = None) -> int:
        """A word's row. An integer is a key, never a row."""
        return default if default is not None and key not in self else vocabulary_of(self).row(key)

    def has_index_for(self, key: Key) -> bool:
        """Whether the word is in the vocabulary."""
        return key in self

    def get_normed_vectors(self) -> Floats:
        """A copy of `vectors` with rows of length 1."""
        return unit(self.vectors)

    def similar_by_word(self, word: Key, topn: Any = 10, restrict_vocab: int | None = None) -> Any:
        """The words nearest to one word, as from `most_similar`."""
        return self.most_similar([word], topn=topn, restrict_vocab=restrict_vocab)

    def similar_by_vector(
        self, vector: Floats, topn: Any = 10, restrict_vocab: int | None = None
    ) -> Any:
        """The words nearest to a vector, as from `most_similar`."""
        return self.most_similar([np.asarray(vector)], topn=topn, restrict_vocab=restrict_vocab)

    def most_similar_cosmul(
        self,
        positive: Terms = None,
        negative: Terms = None,
        topn: int | None = 10,
        restrict_vocab: int | None = None,
    ) -> Any:
        """Rank by a product of cosines, shifted to 0..1 (Levy & Goldberg 2014)."""
        if not (terms := [listed(positive), listed(negative)])[0]:
            raise UsageError("Give at least one positive word to search for.")

        def shifted(term: Any) -> Any:
            length = np.linalg.norm(term) if isinstance(term, np.ndarray) else 1
            cosines = self.most_similar([term], topn=None, restrict_vocab=restrict_vocab)
            return (1 + length * cosines) / 2

        above, below = (np.prod([shifted(term) for term in side], axis=0) for side in terms)
        asked = {
            vocabulary_of(self).row(t)
            for side in terms
            for t in side
            if not isinstance(t, np.ndarray)
        }
        scores = above / (below + 1e-6)
        return scores if topn is None else best_words(self.index_to_key, scores, topn, asked)

    def n_similarity(self, ws1: Sequence[Key], ws2: Sequence[Key]) -> float:
        """The cosine of two lists' mean vectors. Unknown words are left out, with a warning."""
        if not (len(ws1) and len(ws2)):
            raise UsageError("Both lists need a word at least.")
        first, second = (unit(self[known_keys(self, words)].sum(axis=0)) for words in (ws1, ws2))
        return float(first @ second)

    def distance(self, w1: Key, w2: Key) -> float:
        """One less the cosine of two words' vectors."""
        return 1 - self.similarity(w1, w2)

    def distances(self, word_or_vector: Key | Floats, other_words: Iterable[Key] = ()) -> Floats:
        """One less the cosine with each of the other words, or with every word if none is given."""
        rows = [vocabulary_of(self).directed(word) for word in listed(other_words)]
        cosines = self.most_similar([word_or_vector], topn=None)
        return 1 - (cosines[rows] if rows else cosines)

    def most_similar_to_given(self, key1: Key, keys_list: Iterable[Key]) -> Key:
        """The word of the list that is nearest to `key1`."""
        given: list[Key] = listed(keys_list)
        if not given:
            raise UsageError("Give at least one word to search among.")
        return given[self.distances(key1, given).argmin()]

    def doesnt_match(self, words: Sequence[Key]) -> Key:
        """The word that is furthest from the mean. Unknown words are left out, with a warning."""
        if not (known := known_keys(self, words)):
            raise UsageError("None of these words is in the vocabulary.")
        units = unit(self[known])
        return min(zip((units @ units.mean(axis=0)).tolist(), known, strict=True))[1]

    def evaluate_word_pairs(
        self,
        pairs: str | os.PathLike[str],
        delimiter: str = "\t",
        encoding: str = "utf8",
        restrict_vocab: int = 300_000,
        case_insensitive: bool = True,
        dummy4unknown: bool = False,
    ) -> tuple[Any, Any, float]:
        """Pearson's and Spearman's results, and the per cent of pairs with an unknown word.

        The file's delimiter is recognised, whatever `delimiter` says.
        """
        from scipy.stats import pearsonr, spearmanr  # slow to import

        test = read_judgements(Path(pairs), encoding=encoding)
        find = _finder(self.index_to_key[first_rows(restrict_vocab)], case_insensitive)
        places = _places(test.rows, find)
        known = (places >= 0).all(axis=1)
        used = known | dummy4unknown
        if test.scores is None or used.sum() < 2:
            raise RobustgramError(f"{pairs} has no two scored pairs that the vocabulary covers.")
        test.warn_if_thin(used.sum())
        cosines = unit(self.vectors[places]).prod(axis=1).sum(axis=1, dtype=np.float64) * known
        both = np.array(test.scores)[used], cosines[used]
        return pearsonr(*both), spearmanr(*both), float(100 * np.mean(~known))

    def evaluate_word_analogies(
        self,
        analogies: str | os.PathLike[str],
        restrict_vocab: int = 300_000,
        case_insensitive: bool = True,
        dummy4unknown: bool = False,
    ) -> tuple[float, list[dict[str, Any]]]:
        """The share answered, and each section's `correct` and `incorrect` questions."""
        test = read_judgements(Path(analogies))
        if test.kind != "analogy":
            raise RobustgramError(f"{analogies} has pairs, not analogies. Use evaluate_word_pairs.")
        searched = first_rows(restrict_vocab)
        find = _finder(keys := self.index_to_key[searched], case_insensitive)
        places = _places((question[:3] for question in test.rows), find)
        wanted = [accepted(question[3], find) for question in test.rows]
        known = (places >= 0).all(axis=1) & np.array([bool(rows) for rows in wanted])
        test.warn_if_thin((known | dummy4unknown).sum())
        fold, shown = (str.lower, str.upper) if case_insensitive else (str, str)
        firsts: dict[str, int] = {}
        same = np.array([firsts.setdefault(fold(str(key)), row) for row, key in enumerate(keys)])
        right, vectors = np.zeros(len(places), bool), self.vectors[searched]
        right[known] = answered(vectors, places[known], [*compress(wanted, known)], same)

        questions = [tuple(map(shown, question)) for question in test.rows]
        names = *test.sections, "Total accuracy"
        sections: dict[str, Any] = {
            n: {"section": n, "correct": [], "incorrect": []} for n in names
        }
        for at in np.flatnonzero(known | dummy4unknown).tolist():
            for name in (test.sections[at], names[-1]):
                sections[name]["correct" if right[at] else "incorrect"].append(questions[at])
        return float(right.sum() / max((known | dummy4unknown).sum(), 1)), list(sections.values())
