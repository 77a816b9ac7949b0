"""The rest of gensim's `KeyedVectors`, for analysis code that was written for it."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .arrays import Floats, Key, unit
from .errors import RobustgramError, UsageError, counted, some, warn
from .evaluation.judgements import read_judgements
from .vectors import Terms, Vectors, listed


class KeyedVectors(Vectors):
    def get_index(self, key: Key, default: int | None = None) -> int:
        """A word's row. An integer is a key, never a row."""
        return default if default is not None and key not in self else self._row(key)

    def has_index_for(self, key: Key) -> bool:
        return key in self

    def get_normed_vectors(self) -> Floats:
        """A copy of `vectors` with rows of length 1."""
        return unit(self._vectors)

    def similar_by_word(self, word: Key, topn: Any = 10, restrict_vocab: int | None = None) -> Any:
        return self.most_similar([word], topn=topn, restrict_vocab=restrict_vocab)

    def similar_by_vector(
        self, vector: Floats, topn: Any = 10, restrict_vocab: int | None = None
    ) -> Any:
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
        rows = slice(restrict_vocab or None)

        def shifted(term: Any) -> Any:
            vector = term if isinstance(term, np.ndarray) else unit(self[term])
            return (1 + self._vectors[rows] @ vector * self._scales[rows]) / 2

        above, below = (np.prod([shifted(term) for term in side], axis=0) for side in terms)
        asked = {self._row(t) for side in terms for t in side if not isinstance(t, np.ndarray)}
        scores = above / (below + 1e-6)
        return scores if topn is None else self._best(scores, topn, asked)

    def n_similarity(self, ws1: Sequence[Key], ws2: Sequence[Key]) -> float:
        """The cosine of two lists' mean vectors. Unknown words are left out, with a warning."""
        if not (len(ws1) and len(ws2)):
            raise UsageError("Both lists need a word at least.")
        first, second = (unit(self[self._known(words)].sum(axis=0)) for words in (ws1, ws2))
        return float(first @ second)

    def distance(self, w1: Key, w2: Key) -> float:
        return 1 - self.similarity(w1, w2)

    def doesnt_match(self, words: Sequence[Key]) -> Key:
        """The word that is furthest from the mean. Unknown words are left out, with a warning."""
        if not (known := self._known(words)):
            raise UsageError("None of these words is in the vocabulary.")
        units = unit(self[known])
        return min(zip((units @ units.mean(axis=0)).tolist(), known, strict=True))[1]

    def _known(self, words: Iterable[Key]) -> list[Key]:
        if missing := [word for word in listed(words) if word not in self]:
            warn(f"Left out {counted(len(missing), 'unknown word')}: {some(missing)}.")
        return [word for word in listed(words) if word in self]

    def _among(self, restrict_vocab: int, case_insensitive: bool) -> tuple[Any, dict[str, int]]:
        """How to spell a test word, and the rows of the words that may take part."""
        spell = str.upper if case_insensitive else str
        keys = list(enumerate(self._keys[:restrict_vocab]))
        return spell, {spell(str(key)): row for row, key in reversed(keys)}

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
        spell, rows = self._among(restrict_vocab, case_insensitive)
        places = np.array([[rows.get(spell(word), -1) for word in pair[:2]] for pair in test.rows])
        known = (places >= 0).all(axis=1)
        used = known | dummy4unknown
        if test.scores is None or used.sum() < 2:
            raise RobustgramError(f"{pairs} has no two scored pairs that the vocabulary covers.")
        cosines = unit(self._vectors[places]).prod(axis=1).sum(axis=1, dtype=np.float64) * known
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
        from .evaluation.scores import answers

        test = read_judgements(Path(analogies))
        if test.kind != "analogy":
            raise RobustgramError(f"{analogies} has pairs, not analogies. Use evaluate_word_pairs.")
        spell, rows = self._among(restrict_vocab, case_insensitive)
        questions = [tuple(map(spell, question)) for question in test.rows]
        places = np.array([[rows.get(word, -1) for word in question] for question in questions])
        known, right = (places >= 0).all(axis=1), np.zeros(len(places), bool)
        firsts = np.array([rows[spell(str(key))] for key in self._keys[:restrict_vocab]])
        right[known] = answers(self._vectors[:restrict_vocab], places[known], firsts)

        names = *test.sections, "Total accuracy"
        sections: dict[str, Any] = {
            n: {"section": n, "correct": [], "incorrect": []} for n in names
        }
        for at in np.flatnonzero(known | dummy4unknown).tolist():
            for name in (test.sections[at], names[-1]):
                sections[name]["correct" if right[at] else "incorrect"].append(questions[at])
        return float(right.sum() / max((known | dummy4unknown).sum(), 1)), list(sections.values())
