"""Look-up and queries. The names and results are those of gensim's `KeyedVectors`."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, TypeAlias, overload

import numpy as np

from ..corpus.vocabulary import Vocabulary
from ..runtime.arrays import Floats, Key, inverse_lengths, unit
from ..runtime.errors import UsageError

# One part of a query: a word, a vector (dim,), or either of those with a weight.
Term: TypeAlias = Key | Floats | tuple[Key | Floats, float]
Terms: TypeAlias = Term | Iterable[Term] | None

_KEY_TYPES = str, int, np.integer


def as_term_list(terms: Any) -> list[Any]:
    """A list of terms, from None, from a lone word or vector, or from several terms."""
    if terms is None:
        return []
    is_vector = isinstance(terms, np.ndarray) and terms.ndim == 1 and terms.dtype.kind == "f"
    if is_vector or isinstance(terms, _KEY_TYPES):
        return [terms]
    return list(terms)


def _with_weights(terms: Terms, default_weight: float) -> list[Any]:
    """The terms as pairs of a word or vector and its weight."""
    pairs = []
    for term in as_term_list(terms):
        has_weight = isinstance(term, tuple | list)
        pairs.append(term if has_weight else (term, default_weight))
    return pairs


def most_frequent_rows(restrict_vocab: Any) -> slice:
    """The rows of so many of the most frequent words. None and 0 stand for all the words."""
    if restrict_vocab is None:
        return slice(None)
    if not isinstance(restrict_vocab, int | np.integer) or restrict_vocab < 0:
        raise UsageError(
            "restrict_vocab is a number of the most frequent words, not "
            f"{repr(restrict_vocab)[:60]}. To search among given words, use distances(word, words) "
            "or most_similar_to_given."
        )
    return slice(None) if restrict_vocab == 0 else slice(restrict_vocab)


class Vectors:
    """A vector for each word of a vocabulary."""

    def __init__(self, vocabulary: Vocabulary, vectors: Floats) -> None:
        """`vectors` (n_words, dim) has a row for each word id, and is made read-only."""
        self._vocabulary = vocabulary
        self._vectors = vectors
        self._vectors.flags.writeable = False
        self._inverse_lengths: Floats | None = None  # (n_words,), once a query needs them

    @property
    def vectors(self) -> Floats:
        """A read-only array (n_words, dim), with its rows in the order of `index_to_key`."""
        return self._vectors

    @property
    def vector_size(self) -> int:
        """The number of dimensions."""
        return int(self._vectors.shape[1])

    @property
    def index_to_key(self) -> list[Key]:
        """The words, most frequent first."""
        return self._vocabulary.keys

    @property
    def key_to_index(self) -> dict[Key, int]:
        """Each word's row in `vectors`."""
        return self._vocabulary.word_ids

    def __len__(self) -> int:
        return len(self._vocabulary.keys)

    def __iter__(self) -> Iterator[Key]:
        return iter(self._vocabulary.keys)

    def __contains__(self, key: object) -> bool:
        return self._vocabulary.find(key) is not None

    def __getitem__(self, keys: Key | Iterable[Key]) -> Floats:
        """A word's vector (dim,), or several words' vectors (n_keys, dim).

        An integer is a key, not a row.
        """
        if isinstance(keys, Iterable) and not isinstance(keys, str):
            word_ids = [self._vocabulary.word_id(key) for key in keys]
            return self._vectors[word_ids]
        vector: Floats = self._vectors[self._vocabulary.word_id(keys)]
        return vector

    def get_vector(self, key: Key, norm: bool = False) -> Floats:
        """A word's vector (dim,), of length 1 with `norm`."""
        return unit(self[key]) if norm else self[key]

    def similarity(self, w1: Key, w2: Key, *, unseen: bool = False) -> float:
        """Return how alike the uses of two words are, from −1 to 1. Near 0 they are unrelated.

        The similarity is the cosine of the words' vectors. With `unseen`, a word that the model
        lacks gets a vector from its spelling.
        """
        first = self._vector_to_compare(w1, unseen)
        second = self._vector_to_compare(w2, unseen)
        return float(unit(first) @ unit(second))

    def _vector_to_compare(self, word: Key, unseen: bool) -> Floats:
        """A word's vector (dim,). One that is all zeros has no cosines, so it is an error."""
        if unseen and word not in self:
            return self.get_vector(word)
        vector: Floats = self._vectors[self._vocabulary.id_with_vector(word)]
        return vector

    @overload
    def most_similar(
        self,
        positive: Terms = None,
        negative: Terms = None,
        topn: int = 10,
        *,
        restrict_vocab: int | None = None,
        unseen: bool = False,
    ) -> list[tuple[Key, float]]: ...

    @overload
    def most_similar(
        self,
        positive: Terms = None,
        negative: Terms = None,
        *,
        topn: None,
        restrict_vocab: int | None = None,
        unseen: bool = False,
    ) -> Floats: ...

    def most_similar(
        self,
        positive: Terms = None,
        negative: Terms = None,
        topn: int | None = 10,
        *,
        restrict_vocab: int | None = None,
        unseen: bool = False,
    ) -> list[tuple[Key, float]] | Floats:
        """Return a word's `topn` nearest neighbours, as pairs of a word and its similarity.

        `positive` and `negative` are each a term or a list of terms. A term is a word, a vector, or
        either of those paired with a weight. The positive terms are added and the negative ones are
        subtracted, and the words that are most similar to the result are listed first. The words
        that you gave are not listed.

        `restrict_vocab` searches only that many of the most frequent words. `topn=None` gives the
        similarity (cosine) of every word, as an array (n_words,). With `unseen`, a word that the
        model lacks gets a vector from its spelling.
        """
        query, query_word_ids = self._build_query(positive, negative, unseen)
        rows = most_frequent_rows(restrict_vocab)
        if self._inverse_lengths is None:
            self._inverse_lengths = inverse_lengths(self._vectors)
        scales = self._inverse_lengths[rows]  # 0 for a vector that is all zeros
        cosines: Floats = (self._vectors[rows] @ query) * scales
        if topn is None:
            return cosines
        zero_vector_ids = np.flatnonzero(scales == 0).tolist()
        left_out = query_word_ids.union(zero_vector_ids)
        return best_words(self.index_to_key, cosines, topn, left_out)

    def analogy(self, a: Key, b: Key, c: Key, *, topn: int = 10) -> list[tuple[Key, float]]:
        """The best answers to "a is to b as c is to what?": the words nearest b − a + c."""
        return self.most_similar([b, c], [a], topn)

    def _build_query(
        self, positive: Terms, negative: Terms, unseen: bool
    ) -> tuple[Floats, set[int]]:
        """The terms' weighted sum as a unit vector (dim,), and the ids of the words among them.

        A word counts as a vector of length 1. A term that is given as a vector keeps its length.
        """
        weighted_terms = _with_weights(positive, 1.0) + _with_weights(negative, -1.0)
        if not weighted_terms:
            raise UsageError("Give at least one word to search for.")
        query = np.zeros(self.vector_size, np.float32)
        word_ids = set()
        for term, weight in weighted_terms:
            if isinstance(term, np.ndarray):
                if term.shape != query.shape:
                    raise UsageError(
                        f"A query vector needs the shape {query.shape}, not {term.shape}."
                    )
                query += weight * term
            elif unseen and isinstance(term, str) and term not in self:
                query += weight * self.get_vector(term, norm=True)
            else:
                word_ids.add(self._vocabulary.id_with_vector(term))
                query += weight * unit(self[term])
        return unit(query), word_ids


def vocabulary_of(vectors: Vectors) -> Vocabulary:
    """The vocabulary behind some vectors. This is a function, since attributes would be public."""
    return vectors._vocabulary  # noqa: SLF001 (the class is in this file)


def best_words(
    keys: list[Key], scores: Floats, topn: int, left_out: Collection[int] = ()
) -> list[tuple[Key, float]]:
    """The `topn` keys with the highest `scores` (n_words,), apart from the word ids `left_out`."""
    if not isinstance(topn, int | np.integer):
        raise UsageError(f"topn must be a whole number, not {repr(topn)[:60]}.")
    n_candidates = min(topn + len(left_out), len(scores))
    if topn < 1 or n_candidates == 0:
        return []
    candidates = np.argpartition(-scores, n_candidates - 1)[:n_candidates]
    candidates = np.sort(candidates)  # so that of two equal scores, the more frequent word is first
    ranked_ids = candidates[np.argsort(-scores[candidates], kind="stable")]
    best_ids = [word_id for word_id in ranked_ids if word_id not in left_out][:topn]
    return [(keys[word_id], float(scores[word_id])) for word_id in best_ids]
