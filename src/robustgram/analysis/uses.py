"""Embed a word's uses by the words around them, and average them by document."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..corpus.encoded import Corpus, keep_chances
from ..kernels.rows import CACHE_LINE
from ..kernels.uses import Tables, embed_uses, list_uses
from ..model.model import Model
from ..model.vectors import vocabulary_of
from ..runtime import spool
from ..runtime.arrays import Doubles, Floats, Longs, inverse_lengths, unit
from ..runtime.errors import RobustgramError, some, warn
from .word_sets import WordSet

WINDOW = 7  # the weights of context words fall linearly over so many places
SAMPLE = 1e-4  # frequent context words count as little as under this subsampling
NEIGHBOUR_DIM = 32  # principal components that the words next to a use are kept to
BESIDE = 2 * NEIGHBOUR_DIM
_NEIGHBOUR_WEIGHT = 0.5  # of each of those words, where a context has the length 1
_STYLE_USES = 300_000
_BLOCK = 4096  # vectors that are centred at a time
_PASSES, _LISTED = 16, 1 << 20  # a sixteenth of all places is held at a time, or so many


@dataclass(frozen=True)
class Embedded:
    """A word's uses, with a row for each document that has one with a context."""

    documents: Longs
    counts: Doubles
    means: Floats  # of the words just before and after the uses, and past BESIDE of their contexts

    @property
    def contexts(self) -> Floats:
        return self.means[:, BESIDE:]


def _principal(
    vectors: Floats, masses: Doubles, spreads: Doubles, width: int
) -> tuple[Floats, Floats]:
    """The vectors less their mean on their first principal axes, and the rotation that gives that.

    The table is padded to `width`, and has a last row of zeros for words that have no vector.
    """
    mean = (masses.astype("f") @ vectors) / np.float32(masses.sum())
    shares, size = (spreads / spreads.sum()).astype("f"), len(vectors)
    blocks = [slice(at, min(at + _BLOCK, size)) for at in range(0, size, _BLOCK)]
    spread = np.zeros((len(mean), len(mean)), np.float32)
    for rows in blocks:
        centred = vectors[rows] - mean
        spread += (centred.T * shares[rows]) @ centred
    axes = np.ascontiguousarray(np.linalg.eigh(spread)[1][:, ::-1][:, :width])
    table = np.zeros((size + 1, width), np.float32)
    for rows in blocks:
        table[rows, : axes.shape[1]] = (vectors[rows] - mean) @ axes
    return table, axes


class Uses:
    """The uses of a corpus's words, in the space of a model's vectors."""

    def __init__(self, corpus: Corpus, model: Model) -> None:
        self.corpus, found = corpus, vocabulary_of(model).find_texts(corpus.keys)
        self.known = np.flatnonzero((found >= 0) & (corpus.counts > 0))  # words that have a vector
        if len(self.known) < 2:
            raise RobustgramError(
                f"--model has none of the words of {corpus.name}, such as {some(corpus.keys)}. It "
                f"has {some(model.index_to_key)}. Give vectors of the same language."
            )
        counts = corpus.counts[self.known].astype(float)
        if (share := counts.sum() / len(corpus.ids)) < 0.5:
            warn(f"The vectors cover only {share:.0%} of {corpus.name}, so contexts are thin.")
        units = model.vectors[found[self.known]]
        units *= inverse_lengths(units)[:, None]
        self.rows = np.full(len(corpus.keys), len(self.known), np.int32)  # of `table`
        self.rows[self.known] = np.arange(len(self.known))
        self.weights = keep_chances(corpus.counts, SAMPLE).astype(np.float32)
        kept = self.weights[self.known] * counts
        self.width = model.vector_size + -model.vector_size % CACHE_LINE
        spreads = kept * self.weights[self.known]
        self.table, self.axes = _principal(units, kept, spreads, self.width)
        near = _principal(units, counts, counts, NEIGHBOUR_DIM)[0]
        self.neighbours = _NEIGHBOUR_WEIGHT * unit(near)
        flat = self.table.ravel(), self.neighbours.ravel()
        self._tables = Tables(self.weights, self.rows, *flat, self.width, NEIGHBOUR_DIM, WINDOW)
        self._nobody = np.zeros(len(corpus.keys), np.uint8)

    def places(self, words: Sequence[WordSet]) -> Iterator[list[tuple[WordSet, Longs]]]:
        """Each word with the places of its uses, in batches that each take one pass to find."""
        corpus = self.corpus
        ends = np.cumsum([corpus.counts[word.rows].sum() for word in words])
        batches = ends // max(_LISTED, len(corpus.ids) // _PASSES)
        for batch in np.unique(batches):
            chosen = [words[at] for at in np.flatnonzero(batches == batch).tolist()]
            rows = np.unique(np.concatenate([word.rows for word in chosen]))
            stops, places = np.full(len(corpus.keys), -1), np.empty(corpus.counts[rows].sum(), int)
            stops[rows] = np.cumsum(corpus.counts[rows]) - corpus.counts[rows]
            for number, block in enumerate(spool.blocks(corpus.ids)):
                list_uses(block, number * spool.BLOCK, stops, places)
            starts, found = stops - corpus.counts, []
            for word in chosen:
                own = [places[starts[row] : stops[row]] for row in word.rows]
                found.append((word, np.sort(np.concatenate(own)) if own[1:] else own[0]))
            yield found

    def owners(self, places: Longs) -> Longs:
        """The document that each place lies in."""
        return self.corpus.documents.searchsorted(places, "right") - 1

    def lines(self, places: Longs) -> Longs:
        """The start and stop of the line that each place lies in."""
        after = self.corpus.lines.searchsorted(places, "right")
        bounds: Longs = self.corpus.lines[after[:, None] + (-1, 0)]
        return bounds

    def styles(self, of: Longs, groups: int) -> Floats:
        """The mean use of any word in each group. `of` has the documents' groups."""
        places = np.arange(0, len(self.corpus.ids), 1 + len(self.corpus.ids) // _STYLE_USES)
        owners = of[self.owners(places)]
        order, means = np.argsort(owners, kind="stable"), np.zeros((groups, self.width), "f")
        found = self.embed(WordSet("", places[:0]), places[order], owners[order])
        means[found.documents] = found.contexts
        return means

    def embed(self, word: WordSet, places: Longs, owners: Longs | None = None) -> Embedded:
        """Average the uses at these places by document, or by other `owners` that do not fall."""
        owners = self.owners(places) if owners is None else owners
        size, own = 1 + int(np.count_nonzero(owners[1:] != owners[:-1])), self._nobody
        if len(word.rows) > 1:
            own = own.copy()
            own[word.rows] = 1
        means, counts = np.zeros((size + 1, BESIDE + self.width), "f"), np.zeros(size)
        text, found = (self.corpus.ids, self.corpus.lines), np.empty(size, np.int64)
        size = embed_uses(*text, places, owners, own, self._tables, means.ravel(), counts, found)
        return Embedded(found[:size], counts[:size], means[:size])
