"""Look-up and queries. The names and results are those of gensim's `KeyedVectors`."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, TypeAlias, overload

import numpy as np

from ..corpus.vocabulary import Vocabulary
from ..runtime.arrays import Floats, Key, inverse_lengths, unit
from ..runtime.errors import UsageError

Term: TypeAlias = Key | Floats | tuple[Key | Floats, float]
Terms: TypeAlias = Term | Iterable[Term] | None

_KEY = str, int, np.integer


def listed(terms: Any) -> list[Any]:
    """A list of terms, from none, a lone word or vector, or several."""
    if terms is None:
        return []
    is_vector = isinstance(terms, np.ndarray) and terms.ndim == 1 and terms.dtype.kind == "f"
    return [terms] if is_vector or isinstance(terms, _KEY) else list(terms)


def first_rows(restrict_vocab: Any) -> slice:
    """The rows of so many of the most frequent words. None and 0 stand for all."""
    if restrict_vocab is None or (
        isinstance(restrict_vocab, int | np.integer) and restrict_vocab >= 0
    ):
        return slice(restrict_vocab or None)
    raise UsageError(
        f"restrict_vocab is a number of the most frequent words, not {repr(restrict_vocab)[:60]}. "
        "To search among given words, use distances(word, words) or most_similar_to_given."
    )


class Vectors:
    """A vector for each word of a vocabulary."""

    def __init__(self, vocabulary: Vocabulary, vectors: Floats) -> None:
        self._vocabulary, self._vectors = vocabulary, vectors
        self._vectors.flags.writeable = False
        self._scales: Floats | None = None  # 1 / each vector's length, once a query needs it

    @property
    def vectors(self) -> Floats:
        """A read-only row for each word, in the order of `index_to_key`."""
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
        return self._vocabulary.rows

    def __len__(self) -> int:
        return len(self._vocabulary.keys)

    def __iter__(self) -> Iterator[Key]:
        return iter(self._vocabulary.keys)

    def __contains__(self, key: object) -> bool:
        return self._vocabulary.find(key) is not None

    def __getitem__(self, keys: Key | Iterable[Key]) -> Floats:
        """A word's vector, or a row for each of several words. An integer is a key, not a row."""
        if isinstance(keys, Iterable) and not isinstance(keys, str):
            return self._vectors[[self._vocabulary.row(key) for key in keys]]
        vector: Floats = self._vectors[self._vocabulary.row(keys)]
        return vector

    def get_vector(self, key: Key, norm: bool = False) -> Floats:
        """A word's vector, of length 1 with `norm`."""
        return unit(self[key]) if norm else self[key]

    def similarity(self, w1: Key, w2: Key, *, unseen: bool = False) -> float:
        """The cosine of two words' vectors. With `unseen`, they come from `get_vector`."""
        first, second = (
            self.get_vector(word)
            if unseen and word not in self
            else self._vectors[self._vocabulary.directed(word)]
            for word in (w1, w2)
        )
        return float(unit(first) @ unit(second))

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
        """The words nearest by cosine to the positive terms minus the negative ones.

        A term is a word, a vector, or either paired with a weight. The query's own words are
        left out. `restrict_vocab` searches only that many of the most frequent words.
        `topn=None` gives the cosine of every word, as an array. With `unseen`, a word that
        the model lacks is placed by its spelling.
        """
        query, asked = self._query(positive, negative, unseen)
        rows = first_rows(restrict_vocab)
        if self._scales is None:
            self._scales = inverse_lengths(self._vectors)
        cosines: Floats = self._vectors[rows] @ query * self._scales[rows]
        if topn is None:
            return cosines
        blank = np.flatnonzero(self._scales[rows] == 0).tolist()
        return best_words(self.index_to_key, cosines, topn, {*asked, *blank})

    def analogy(self, a: Key, b: Key, c: Key, *, topn: int = 10) -> list[tuple[Key, float]]:
        """a is to b as c is to what?"""
        return self.most_similar([b, c], [a], topn)

    def _query(self, positive: Terms, negative: Terms, unseen: bool) -> tuple[Floats, set[int]]:
        terms = [
            term if isinstance(term, tuple | list) else (term, sign)
            for given, sign in ((positive, 1.0), (negative, -1.0))
            for term in listed(given)
        ]
        if not terms:
            raise UsageError("Give at least one word to search for.")
        query, asked = np.zeros(self.vector_size, np.float32), set()
        for term, weight in terms:
            if unseen and isinstance(term, str) and term not in self:
                query += weight * self.get_vector(term, norm=True)
            elif not isinstance(term, np.ndarray):
                asked.add(self._vocabulary.directed(term))
                query += weight * unit(self[term])
            elif term.shape == query.shape:
                query += weight * term
            else:
                raise UsageError(f"A query vector needs the shape {query.shape}, not {term.shape}.")
        return unit(query), asked


def vocabulary_of(vectors: Vectors) -> Vocabulary:
    """The vocabulary behind some vectors. It is no attribute, since it is not public."""
    return vectors._vocabulary  # noqa: SLF001 (the class is in this file)


def best_words(
    keys: list[Key], scores: Floats, topn: int, left_out: Collection[int] = ()
) -> list[tuple[Key, float]]:
    """The `topn` keys with the highest scores, apart from the rows that are left out."""
    if not isinstance(topn, int | np.integer):
        raise UsageError(f"topn must be a whole number, not {repr(topn)[:60]}.")
    wanted = min(topn + len(left_out), len(scores))
    if topn < 1 or not wanted:
        return []
    best = np.sort(np.argpartition(-scores, wanted - 1)[:wanted])
    best = best[np.argsort(-scores[best], kind="stable")]
    return [(keys[row], float(scores[row])) for row in best if row not in left_out][:topn]
