"""Our embedder: a use is the unit sum of the words around it, and the two words next to it."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ...corpus.encoded import Corpus, keep_chances
from ...formats.tensor_file import Tensors
from ...kernels.rows import CACHE_LINE, MOST_ROWS
from ...kernels.uses import Tables, embed_uses
from ...runtime.arrays import Doubles, Floats, Longs, read_only, unit
from ...runtime.spool import in_parts
from ..study.occurrences import Occurrences

# These were chosen on planted changes and on people's judgements. A wide window of rarer words
# follows a change of subject, and the adjacent words follow one of grammar.
WINDOW = 15  # a word weighs one over the root of its distance, up to so many places
SAMPLE = 3e-5  # frequent context words count as little as under this subsampling
CONTEXT_DIM = 160  # principal components. More cost time, and add nothing to those checks.
ADJACENT_DIM, ADJACENT_WEIGHT = 32, 0.3  # whitened components, and their length beside a context's
NEARNESS = np.append(0, np.arange(1, WINDOW + 1) ** -0.5).astype(np.float32)
_LENGTH = (1 + 2 * ADJACENT_WEIGHT**2) ** -0.5  # of a context, so that a whole use has the length 1

_FITTED, _FITTED_USES = 4000, (20, 100)  # words that the map is fitted on, and the uses of each
_FITTED_TOGETHER = 200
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
    costly = False

    def __init__(self, corpus: Corpus, vectors: Floats, rows: Longs, fitted: Tensors) -> None:
        """`rows` has each word's place among the `vectors`, or −1. `fitted` comes from `fit`."""
        self._ids, self._lines = read_only(corpus.ids), read_only(corpus.lines)
        self._vectors, self._rows = vectors, rows
        self._centre, self.to_model = fitted["centre"], fitted["to_model"]
        words = [read_only(fitted[name].ravel()) for name in Tables._fields[:4]]
        widths = fitted["contexts"].shape[1], ADJACENT_DIM
        self.tables = Tables(*words, *widths, NEARNESS, _LENGTH)  # type: ignore[call-arg, arg-type]
        self._width, self._nobody = widths[0] + 2 * ADJACENT_DIM, np.zeros(len(rows), np.uint8)

    def embed(self, places: Longs, forms: Longs) -> Floats:
        own, uses = self._nobody, np.zeros((len(places), self._width), np.float32)
        if len(forms) > 1:
            own = own.copy()
            own[forms] = 1
        room = np.zeros(size := 2 * WINDOW + MOST_ROWS, np.int32), np.zeros(size, np.float32)
        for part in in_parts(self._ids, places):
            found = uses[part]
            embed_uses(self._ids, self._lines, places[part], own, self.tables, found.ravel(), room)
            if found.base is not uses:
                uses[part] = found
        return uses

    def word_vectors(self, words: Longs) -> Floats:
        rows = self._rows[words]
        return np.where(rows[:, None] >= 0, unit(unit(self._vectors[rows]) - self._centre), 0)


def _tables(counts: Longs, vectors: Floats, rows: Longs) -> Tensors:
    known, weights = np.flatnonzero(rows >= 0), keep_chances(counts, SAMPLE).astype("f")
    parts = [slice(at, min(at + _BLOCK, len(known))) for at in range(0, len(known), _BLOCK)]

    def blocks() -> Iterator[Floats]:
        return (unit(vectors[rows[known[part]]]) for part in parts)

    def mean(shares: Any) -> Floats:
        sums = (shares[part].astype("f") @ own for part, own in zip(parts, blocks(), strict=True))
        return np.asarray(sum(sums) / shares.sum(), np.float32)

    tokens, width = counts[known] + 1e-9, min(vectors.shape[1], CONTEXT_DIM)
    width += -width % CACHE_LINE
    principal = _axes(blocks(), weights[known] ** 2 * tokens, width)[0].astype("f")
    axes, variances = _axes(blocks(), tokens, ADJACENT_DIM)
    whiten = (axes / np.sqrt(np.maximum(variances, 1e-5 * variances[0] + 1e-30))).astype("f")
    usual, commonest = mean(weights[known] * tokens), mean(tokens)

    contexts = np.zeros((len(known) + 1, width), np.uint8)
    adjacent = np.zeros((len(known) + 1, ADJACENT_DIM), np.float32)
    for part, block in zip(parts, blocks(), strict=True):
        steps = abs(exact := (block - usual) @ principal).max(axis=1) / 127 + 1e-30
        contexts[part] = np.rint(exact / steps[:, None]).astype(np.int8).view(np.uint8)
        weights[known[part]] *= steps
        adjacent[part] = _LENGTH * ADJACENT_WEIGHT * unit((block - commonest) @ whiten)
    places = np.full(len(rows), len(known), np.int32)  # the tables' last rows are zeros
    places[known] = np.arange(len(known))
    found = {"weights": weights, "rows": places, "contexts": contexts, "adjacent": adjacent}
    to_model = np.pad(principal.T, ((0, 2 * ADJACENT_DIM), (0, 0)))
    return found | {"centre": mean(1.0 * (np.arange(len(known)) < _CENTRAL)), "to_model": to_model}


def fit(corpus: Corpus, counts: Longs, vectors: Floats, rows: Longs, index: Occurrences) -> Tensors:
    """What each word adds to a use, and the map from uses to the model. `counts` weigh the words.

    The map is the ridge regression of words' vectors on their mean uses (Khodak et al. 2018).
    """
    first = ContextEmbedder(corpus, vectors, rows, tables := _tables(counts, vectors, rows))
    words = np.flatnonzero((rows >= 0) & (corpus.counts >= _FITTED_USES[0]))
    words = words[:: 1 + len(words) // _FITTED]
    means = np.zeros((len(words), len(first.to_model)), np.float32)
    places = [index.of(word, _FITTED_USES[1]) for word in words[:, None]]
    for part in (slice(at, at + _FITTED_TOGETHER) for at in range(0, len(words), _FITTED_TOGETHER)):
        starts = np.cumsum([0, *map(len, places[part])])[:-1]
        means[part] = np.add.reduceat(first.embed(np.concatenate(places[part]), words[:0]), starts)
    x, weights = unit(means).astype(float), np.log(corpus.counts[words])
    weighted = x.T * weights / (weights.mean() if len(words) else 1)
    targets = weighted @ first.word_vectors(words) + _RIDGE * first.to_model
    normal = weighted @ x + _RIDGE * np.eye(len(targets))
    return tables | {"to_model": np.linalg.solve(normal, targets).astype("f")}
