"""The rest of gensim's `KeyedVectors`, for analysis code that was written for it."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..runtime.arrays import Floats, Key, unit
from ..runtime.errors import UnknownWordError, UsageError, counted, list_some, warn
from .gensim_scores import score_analogies, score_pairs
from .vectors import Terms, Vectors, as_term_list, best_words, vocabulary_of

_COSMUL_EPSILON = 1e-6  # keeps the divisor above zero, as in gensim


def known_keys(vectors: Vectors, words: Iterable[Key]) -> list[Key]:
    """Those of the words that have a vector which is not zero. The others get a warning."""
    words = as_term_list(words)
    missing = [word for word in words if word not in vectors or not vectors[word].any()]
    if missing:
        warn(
            f"The result leaves out {counted(len(missing), 'unknown word')}, for which the model "
            f"has no vector: {list_some(missing)}. Check the spelling."
        )
    return [word for word in words if word not in missing]


class KeyedVectors(Vectors):
    """`Vectors` with the further methods that gensim has."""

    def get_index(self, key: Key, default: int | None = None) -> int:
        """Return the number of a word's row in `vectors`.

        An unknown word is an error, unless you give a `default` to return for it. An integer is
        looked up as a key, and is not taken for a row.
        """
        if default is not None and key not in self:
            return default
        return vocabulary_of(self).word_id(key)

    def has_index_for(self, key: Key) -> bool:
        """Whether the word is in the vocabulary."""
        return key in self

    def get_normed_vectors(self) -> Floats:
        """A copy of `vectors` (n_words, dim) with rows of length 1."""
        return unit(self.vectors)

    def similar_by_word(self, word: Key, topn: Any = 10, restrict_vocab: int | None = None) -> Any:
        """The words nearest to one word, as from `most_similar`."""
        return self.most_similar([word], topn=topn, restrict_vocab=restrict_vocab)

    def similar_by_vector(
        self, vector: Floats, topn: Any = 10, restrict_vocab: int | None = None
    ) -> Any:
        """The words nearest to a vector (dim,), as from `most_similar`."""
        return self.most_similar([np.asarray(vector)], topn=topn, restrict_vocab=restrict_vocab)

    def most_similar_cosmul(
        self,
        positive: Terms = None,
        negative: Terms = None,
        topn: int | None = 10,
        restrict_vocab: int | None = None,
    ) -> Any:
        """Like `most_similar`, but the cosines are multiplied (Levy & Goldberg 2014).

        Each cosine is first shifted to lie from 0 to 1. A word's score is the product of its
        cosines with the positive terms, divided by the product of those with the negative terms.
        """
        positive_terms = as_term_list(positive)
        negative_terms = as_term_list(negative)
        if not positive_terms:
            raise UsageError("Give at least one positive word to search for.")

        def shifted_cosines(term: Any) -> Any:
            # As in gensim, a term that is given as a vector keeps its length.
            length = np.linalg.norm(term) if isinstance(term, np.ndarray) else 1
            cosines = self.most_similar([term], topn=None, restrict_vocab=restrict_vocab)
            return (1 + length * cosines) / 2

        numerator = np.prod([shifted_cosines(term) for term in positive_terms], axis=0)
        denominator = np.prod([shifted_cosines(term) for term in negative_terms], axis=0)
        query_word_ids = set()
        for term in positive_terms + negative_terms:
            if not isinstance(term, np.ndarray):
                query_word_ids.add(vocabulary_of(self).word_id(term))
        scores = numerator / (denominator + _COSMUL_EPSILON)
        if topn is None:
            return scores
        return best_words(self.index_to_key, scores, topn, left_out=query_word_ids)

    def n_similarity(self, ws1: Sequence[Key], ws2: Sequence[Key]) -> float:
        """The cosine of two lists' mean vectors. Unknown words are left out, with a warning."""
        if len(ws1) == 0 or len(ws2) == 0:
            raise UsageError(
                "n_similarity was given an empty list. Both lists need at least one word."
            )
        first_words = known_keys(self, ws1)
        second_words = known_keys(self, ws2)
        if not (first_words and second_words):
            raise UnknownWordError(
                "One of the lists has no word that the model knows. Both lists need a word that is "
                "in the vocabulary."
            )
        first_sum = self[first_words].sum(axis=0)
        second_sum = self[second_words].sum(axis=0)
        return float(unit(first_sum) @ unit(second_sum))

    def distance(self, w1: Key, w2: Key) -> float:
        """Return one minus the similarity of two words, which is from 0 for alike to 2."""
        return 1 - self.similarity(w1, w2)

    def distances(self, word_or_vector: Key | Floats, other_words: Iterable[Key] = ()) -> Floats:
        """One minus the cosine with each of the other words, or with every word if none is given.

        The query is a word or a vector (dim,). The result has one number for each word.
        """
        word_ids = [vocabulary_of(self).id_with_vector(word) for word in as_term_list(other_words)]
        cosines = self.most_similar([word_or_vector], topn=None)
        if word_ids:
            cosines = cosines[word_ids]
        return 1 - cosines

    def most_similar_to_given(self, key1: Key, keys_list: Iterable[Key]) -> Key:
        """The word of the list that is nearest to `key1`."""
        candidates: list[Key] = as_term_list(keys_list)
        if not candidates:
            raise UsageError("Give at least one word to search among.")
        nearest = self.distances(key1, candidates).argmin()
        return candidates[nearest]

    def doesnt_match(self, words: Sequence[Key]) -> Key:
        """The word that is furthest from the mean. Unknown words are left out, with a warning."""
        known_words = known_keys(self, words)
        if not known_words:
            raise UsageError(
                "None of these words is in the vocabulary, so they cannot be compared. Check their "
                "spelling."
            )
        unit_vectors = unit(self[known_words])
        similarities = unit_vectors @ unit_vectors.mean(axis=0)
        _, furthest_word = min(zip(similarities.tolist(), known_words, strict=True))
        return furthest_word

    def evaluate_word_pairs(
        self,
        pairs: str | os.PathLike[str],
        delimiter: str = "\t",
        encoding: str = "utf8",
        restrict_vocab: int = 300_000,
        case_insensitive: bool = True,
        dummy4unknown: bool = False,
    ) -> tuple[Any, Any, float]:
        """Compare the cosines of the word pairs in a file with the scores that people gave them.

        The result is Pearson's correlation, Spearman's, and the per cent of pairs that have an
        unknown word. Those pairs are left out, or with `dummy4unknown` get a cosine of 0.
        The file's delimiter is recognised, whatever `delimiter` says.
        """
        return score_pairs(self, pairs, encoding, restrict_vocab, case_insensitive, dummy4unknown)

    def evaluate_word_analogies(
        self,
        analogies: str | os.PathLike[str],
        restrict_vocab: int = 300_000,
        case_insensitive: bool = True,
        dummy4unknown: bool = False,
    ) -> tuple[float, list[dict[str, Any]]]:
        """Answer the analogy questions in a file.

        The result is the share of right answers, and each section's `correct` and `incorrect`
        questions. One with an unknown word is left out, or with `dummy4unknown` counts as wrong.
        """
        return score_analogies(self, analogies, restrict_vocab, case_insensitive, dummy4unknown)
