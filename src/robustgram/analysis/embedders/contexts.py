"""Our embedder: a use is the unit sum of the words around it, and the two words next to it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ...corpus.encoded import Corpus, keep_chances
from ...kernels.rows import CACHE_LINE
from ...kernels.uses import Tables, embed_uses
from ...runtime.arrays import Doubles, Floats, Longs, unit
from ..study.occurrences import places_of

# These were chosen on planted changes and on people's judgements. A wide window of rarer words
# follows a change of subject, and the adjacent words follow one of grammar.
WINDOW = 15  # a word weighs one over the root of its distance, up to so many places
SAMPLE = 3e-5  # frequent context words count as little as under this subsampling
CONTEXT_DIM = 160  # principal components. More cost time, and add nothing to those checks.
ADJACENT_DIM, ADJACENT_WEIGHT = 32, 0.3  # whitened components, and their length beside a context's
NEARNESS = np.append(0, np.arange(1, WINDOW + 1) ** -0.5).astype(np.float32)

_FITTED, _FITTED_USES = 4000, (20, 100)  # words that the map is fitted on, and the uses of each
_RIDGE = 0.3  # as if so many words in each dimension said that contexts need no map
_CENTRAL = 20_000  # the most frequent words, on whose mean the word vectors are centred
_BLOCK = 4096  # vectors that are worked on at a time


def _axes(blocks: Iterable[Floats], shares: Any, size: int) -> tuple[Doubles, Doubles]:
    """The first principal axes of weighted vectors, as columns, and the variances along them."""
    spread, mean, at = 0, 0, 0
    for block in blocks:
        weighted = block.T * (shares[at : (at := at + len(block))] / shares.sum()).astype("f")
        spread, mean = spread + weighted @ block, mean + weighted.sum(axis=1)
    variances, axes = np.linalg.eigh(spread - np.outer(mean, mean).astype(float))
    missing = max(size - len(variances), 0)
    return np.pad(axes[:, ::-1][:, :size], ((0, 0), (0, missing))), np.pad(
        variances[::-1][:size], (0, missing)
    )


class ContextEmbedder:
    def __init__(self, corpus: Corpus, counts: Longs, vectors: Floats, rows: Longs) -> None:
        """`rows` has each word's place among the `vectors`, or −1, and `counts` has its uses."""
        self._corpus, self._vectors, self._rows = corpus, vectors, rows
        known, weights = np.flatnonzero(rows >= 0), keep_chances(counts, SAMPLE).astype("f")
        parts = [slice(at, min(at + _BLOCK, len(known))) for at in range(0, len(known), _BLOCK)]

        def blocks() -> Iterator[Floats]:
            return (unit(vectors[rows[known[part]]]) for part in parts)

        def mean(shares: Any) -> Floats:
            sums = (
                shares[part].astype("f") @ own for part, own in zip(parts, blocks(), strict=True)
            )
            return np.asarray(sum(sums) / shares.sum(), np.float32)

        tokens, width = counts[known] + 1e-9, min(vectors.shape[1], CONTEXT_DIM)
        width += -width % CACHE_LINE
        self.axes = _axes(blocks(), weights[known] ** 2 * tokens, width)[0].astype("f")
        axes, variances = _axes(blocks(), tokens, ADJACENT_DIM)
        whiten = (axes / np.sqrt(np.maximum(variances, 1e-5 * variances[0] + 1e-30))).astype("f")
        usual, commonest = mean(weights[known] * tokens), mean(tokens)
        self._centre = mean(1.0 * (np.arange(len(known)) < _CENTRAL))

        length = (1 + 2 * ADJACENT_WEIGHT**2) ** -0.5  # so that a whole use has the length 1
        contexts, adjacent = (np.zeros((len(known) + 1, n), "f") for n in (width, ADJACENT_DIM))
        for part, block in zip(parts, blocks(), strict=True):
            contexts[part] = (block - usual) @ self.axes
            adjacent[part] = length * ADJACENT_WEIGHT * unit((block - commonest) @ whiten)
        places = np.full(len(rows), len(known), np.int32)  # the tables' last rows are zeros
        places[known] = np.arange(len(known))
        flat = contexts.ravel(), adjacent.ravel()
        self.tables = Tables(weights, places, *flat, width, ADJACENT_DIM, NEARNESS, length)
        self._width, self._nobody = width + 2 * ADJACENT_DIM, np.zeros(len(rows), np.uint8)

    def embed(self, places: Longs, forms: Longs) -> Floats:
        own, uses = self._nobody, np.zeros((len(places), self._width), np.float32)
        if len(forms) > 1:
            own = own.copy()
            own[forms] = 1
        embed_uses(self._corpus.ids, self._corpus.lines, places, own, self.tables, uses.ravel())
        return uses

    def word_vectors(self, words: Longs) -> Floats:
        rows = self._rows[words]
        return np.where(rows[:, None] >= 0, unit(unit(self._vectors[rows]) - self._centre), 0)

    @cached_property
    def to_model(self) -> Floats:
        """The ridge regression of words' vectors on the mean of their uses (Khodak et al. 2018)."""
        corpus, (fewest, most) = self._corpus, _FITTED_USES
        words = np.flatnonzero((self._rows >= 0) & (corpus.counts >= fewest))
        words = words[:: 1 + len(words) // _FITTED]
        means = np.zeros((len(words), self._width), np.float32)
        found = (places for batch in places_of(corpus, list(words[:, None])) for places in batch)
        for mean, places in zip(means, found, strict=True):
            mean += self.embed(places[:: 1 + len(places) // most].copy(), words[:0]).sum(axis=0)
        x, weights = unit(means).astype(float), np.log(corpus.counts[words])
        weighted = x.T * weights / (weights.mean() if len(words) else 1)
        targets = weighted @ self.word_vectors(words)
        targets[: self.tables.width] += _RIDGE * self.axes.T
        return np.linalg.solve(weighted @ x + _RIDGE * np.eye(self._width), targets).astype("f")
