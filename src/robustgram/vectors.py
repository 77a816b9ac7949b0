"""Look-up and queries. The names and results are those of gensim's `KeyedVectors`."""

import difflib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeAlias, overload

import numpy as np

from .arrays import Floats, Key, inverse_lengths, unit
from .errors import UnknownWordError, UsageError

Term: TypeAlias = Key | Floats | tuple[Key | Floats, float]
Terms: TypeAlias = Term | Iterable[Term] | None

_KEY = str, int, np.integer


def listed(terms: Any) -> list[Any]:
    if terms is None:
        return []
    is_vector = isinstance(terms, np.ndarray) and terms.ndim == 1 and terms.dtype.kind == "f"
    return [terms] if is_vector or isinstance(terms, _KEY) else list(terms)


class Vectors:
    def __init__(self, keys: list[Key], vectors: Floats) -> None:
        self._keys, self._vectors = keys, vectors
        self._vectors.flags.writeable = False

    @property
    def vectors(self) -> Floats:
        """A read-only row for each word, in the order of `index_to_key`."""
        return self._vectors

    @property
    def vector_size(self) -> int:
        return int(self._vectors.shape[1])

    @property
    def index_to_key(self) -> list[Key]:
        """The words, most frequent first."""
        return self._keys

    @cached_property
    def key_to_index(self) -> dict[Key, int]:
        return {key: row for row, key in enumerate(self._keys)}

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Iterator[Key]:
        return iter(self._keys)

    def __contains__(self, key: object) -> bool:
        return self._find(key) is not None

    def __getitem__(self, keys: Key | Iterable[Key]) -> Floats:
        """A word's vector, or a row for each of several words. An integer is a key, not a row."""
        if isinstance(keys, Iterable) and not isinstance(keys, str):
            return self._vectors[[self._row(key) for key in keys]]
        vector: Floats = self._vectors[self._row(keys)]
        return vector

    def get_vector(self, key: Key, norm: bool = False) -> Floats:
        """A word's vector, of length 1 with `norm`. An unseen word may get one by spelling."""
        spelt = self._spelt(key) if isinstance(key, str) and key not in self else None
        vector = self[key] if spelt is None else spelt
        return unit(vector) if norm else vector

    def similarity(self, w1: Key, w2: Key) -> float:
        """The cosine of two words' vectors."""
        return float(unit(self[w1]) @ unit(self[w2]))

    @overload
    def most_similar(
        self,
        positive: Terms = None,
        negative: Terms = None,
        topn: int = 10,
        *,
        restrict_vocab: int | None = None,
    ) -> list[tuple[Key, float]]: ...

    @overload
    def most_similar(
        self,
        positive: Terms = None,
        negative: Terms = None,
        *,
        topn: None,
        restrict_vocab: int | None = None,
    ) -> Floats: ...

    def most_similar(
        self,
        positive: Terms = None,
        negative: Terms = None,
        topn: int | None = 10,
        *,
        restrict_vocab: int | None = None,
    ) -> list[tuple[Key, float]] | Floats:
        """The words nearest by cosine to the positive terms minus the negative ones.

        A term is a word, a vector, or either paired with a weight. The query's own words are
        left out. `restrict_vocab` searches only that many of the most frequent words.
        `topn=None` gives the cosine of every word, as an array.
        """
        query, asked = self._query(positive, negative)
        rows = slice(restrict_vocab or None)
        cosines: Floats = self._vectors[rows] @ query * self._scales[rows]
        return cosines if topn is None else self._best(cosines, topn, asked)

    def _best(self, cosines: Floats, topn: int, asked: set[int]) -> list[tuple[Key, float]]:
        wanted = min(topn + len(asked), len(cosines))
        if topn < 1 or not wanted:
            return []
        best = np.sort(np.argpartition(-cosines, wanted - 1)[:wanted])
        best = best[np.argsort(-cosines[best], kind="stable")]
        return [(self._keys[row], float(cosines[row])) for row in best if row not in asked][:topn]

    def analogy(self, a: Key, b: Key, c: Key, *, topn: int = 10) -> list[tuple[Key, float]]:
        """a is to b as c is to what?"""
        return self.most_similar([b, c], [a], topn)

    def _query(self, positive: Terms, negative: Terms) -> tuple[Floats, set[int]]:
        terms = [
            term if isinstance(term, tuple | list) else (term, sign)
            for given, sign in ((positive, 1.0), (negative, -1.0))
            for term in listed(given)
        ]
        if not terms:
            raise UsageError("Give at least one word to search for.")
        query, asked = np.zeros(self.vector_size, np.float32), set()
        for term, weight in terms:
            if not isinstance(term, np.ndarray):
                asked.add(self._row(term))
                query += weight * unit(self[term])
            elif term.shape == query.shape:
                query += weight * term
            else:
                raise UsageError(f"A query vector needs the shape {query.shape}, not {term.shape}.")
        return unit(query), asked

    def _add(self, keys: Key | Sequence[Key], weights: Any, replace: bool) -> None:
        added = [int(key) if isinstance(key, np.integer) else key for key in listed(keys)]
        rows = np.atleast_2d(np.asarray(weights, np.float32))
        if rows.shape != (len(added), self.vector_size) or not np.isfinite(rows).all():
            raise UsageError(f"Give {self.vector_size} finite numbers for each of the keys.")
        if not all(isinstance(key, type(self._keys[0])) for key in added):
            raise UsageError(f"This model's keys are like {self._keys[0]!r}. Convert the new ones.")
        places = dict(self.key_to_index)
        targets = np.array([places.setdefault(key, len(places)) for key in added], np.int64)
        vectors = np.pad(self._vectors, ((0, len(places) - len(self)), (0, 0)))
        written = (targets >= len(self)) | replace
        vectors[targets[written]] = rows[written]
        Vectors.__init__(self, list(places), vectors)
        for cached in ("key_to_index", "_scales"):
            vars(self).pop(cached, None)

    @cached_property
    def _scales(self) -> Floats:
        return inverse_lengths(self._vectors)

    def _fold(self, word: str) -> str:
        return word

    def _spelt(self, word: str) -> Floats | None:
        return None

    def _find(self, key: Any) -> int | None:
        row = self.key_to_index.get(key)
        if row is None and isinstance(key, str):
            return self.key_to_index.get(self._fold(key))
        return row

    def _typed(self, text: Key) -> Key:
        """The key meant by text from a command line or a file."""
        numbered = isinstance(text, str) and not isinstance(self._keys[0], str)
        return int(text) if numbered and str(text).removeprefix("-").isdecimal() else text

    def _meant(self, text: Key) -> int | None:
        return self._find(self._typed(text))

    def _row(self, key: Any) -> int:
        row = self._find(key)
        if row is None:
            raise UnknownWordError(f"{key!r} is not in the vocabulary. {self._advice(key)}")
        return row

    def _advice(self, key: Any) -> str:
        if isinstance(key, str) != isinstance(self._keys[0], str):
            return f"This model's keys are like {self._keys[0]!r}."
        near = self._near_spellings(key) if isinstance(key, str) else []
        if near:
            return f"Did you mean {', '.join(map(repr, near))}?"
        return "It was not in the corpus, or too rare to be kept."

    def _near_spellings(self, word: str) -> list[str]:
        word = self._fold(word).lower()
        alike = {
            key.lower(): key
            for key in reversed(self._keys[:200_000])
            if isinstance(key, str) and abs(len(key) - len(word)) <= 2
        }

        def remoteness(other: str) -> float:
            # quick_ratio ignores order, which favours swapped letters. Frequent words go first.
            match = difflib.SequenceMatcher(None, other, word)
            rarity = np.log10(10 + self.key_to_index[alike[other]])
            return float(0.05 * rarity - match.ratio() - match.quick_ratio())

        found = difflib.get_close_matches(word, alike, n=200, cutoff=0.66)
        return [alike[other] for other in sorted(found, key=remoteness)[:3]]


class Lexicon(Vectors):
    """Words alone, which are looked up as a model's are."""

    def __init__(self, keys: list[Key], fold: Callable[[str], str]) -> None:
        super().__init__(keys, np.zeros((len(keys), 0), np.float32))
        self._folder = fold

    def _fold(self, word: str) -> str:
        return self._folder(word)
