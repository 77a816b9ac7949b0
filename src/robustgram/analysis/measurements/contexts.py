"""Our embedder. A use's vector has three parts: its context, the word before, and the word after.

The context is the weighted sum of the words around the use, scaled to a fixed length.
`protocol.py` says what the methods of an embedder do.
"""

from dataclasses import replace

import numpy as np

from ...corpus.encoded import Corpus
from ...kernels.rows import MOST_ROWS
from ...kernels.uses import Tables, embed_uses
from ...runtime.arrays import Bytes, Floats, Ids, Longs, read_only, unit
from ...runtime.spool import in_parts
from ..numeric.codes import batch_slices
from ..queries.query import Query
from ..queries.uses import NO_WORD, windows_around
from ..study.index import WordIndex
from .context_tables import (
    ADJACENT_DIM,
    CONTEXT_LENGTH,
    DISTANCE_WEIGHTS,
    WINDOW,
    ContextTables,
    make_context_tables,
)

# The map from uses to the model is fitted on some words of every frequency.
_MOST_FITTED_WORDS = 4000
_FEWEST_USES = 20  # of such a word
_MOST_USES = 100  # that are embedded of each
_WORDS_PER_BATCH = 200
_RIDGE = 0.3  # the pull towards the plain map, which weighs as much as 0.3 words in each dimension


class ContextEmbedder:
    is_costly = False

    def __init__(
        self, corpus: Corpus, vectors: Floats, model_rows: Longs, tables: ContextTables
    ) -> None:
        """`model_rows` (n_words,) has each word's row in `vectors`, or −1 if it has none."""
        self._corpus = replace(corpus, origins=None, written=None)
        self._vectors = vectors
        self._model_rows = model_rows
        self._centre = tables.centre
        self._no_words = np.zeros(len(model_rows), np.uint8)
        self._kernel_tables = Tables(
            weights=read_only(tables.weights),
            table_rows=read_only(tables.table_rows),
            contexts=read_only(tables.contexts.ravel()),
            adjacent=read_only(tables.adjacent.ravel()),
            context_dim=tables.contexts.shape[1],
            adjacent_dim=ADJACENT_DIM,
            distance_weights=DISTANCE_WEIGHTS,
            context_length=CONTEXT_LENGTH,
        )
        self.to_model = tables.to_model

    def embed(self, offsets: Longs, query: Query | None = None) -> Floats:
        # A query's own words are no part of its context. The kernel always skips the word of the
        # use itself, so only a query of several words needs to mark them in `is_excluded`.
        is_excluded = self._no_words
        if query and len(query.word_ids) > 1:
            is_excluded = is_excluded.copy()
            is_excluded[query.word_ids] = 1
        if not (query and query.is_phrase):
            return self._embed_tokens(self._corpus.ids, self._corpus.lines, offsets, is_excluded)

        # The kernel knows only single tokens. So each use of a phrase becomes a line of its own,
        # in which the phrase has shrunk to its first word.
        windows = windows_around(self._corpus, offsets, WINDOW, query)
        is_word = windows != NO_WORD
        lines = np.append(0, np.cumsum(is_word.sum(axis=1)))
        offsets_in_lines = lines[:-1] + is_word[:, :WINDOW].sum(axis=1)
        ids = windows[is_word].astype(np.int32)
        return self._embed_tokens(ids, lines, offsets_in_lines, is_excluded)

    def _embed_tokens(self, ids: Ids, lines: Longs, offsets: Longs, is_excluded: Bytes) -> Floats:
        """The vectors (n_uses, dim) of the tokens at `offsets` in `ids`, which `lines` divides."""
        ids = read_only(ids)
        lines = read_only(lines)
        uses = np.zeros((len(offsets), len(self.to_model)), np.float32)
        scratch_size = 2 * WINDOW + MOST_ROWS
        scratch = (np.zeros(scratch_size, np.int32), np.zeros(scratch_size, np.float32))
        # If `ids` is a large file, each part selects the offsets in one stretch of that file.
        for part in in_parts(ids, offsets):
            rows = uses[part]
            embed_uses(
                ids, lines, offsets[part], is_excluded, self._kernel_tables, rows.ravel(), scratch
            )
            if rows.base is not uses:  # `part` is an array of indices, so `rows` is a copy
                uses[part] = rows
        return uses

    def word_vectors(self, word_ids: Longs) -> Floats:
        rows = self._model_rows[word_ids]
        centred = unit(unit(self._vectors[rows]) - self._centre)
        return np.where(rows[:, None] >= 0, centred, 0)


def fit_context_tables(
    corpus: Corpus, counts: Longs, vectors: Floats, model_rows: Longs, index: WordIndex
) -> ContextTables:
    """The embedder's tables, with the map from uses to the model. `counts` weigh the words.

    The map is the ridge regression of words' vectors on their mean uses (Khodak et al. 2018). The
    ridge pulls it towards the plain map that only undoes the projection.
    """
    tables = make_context_tables(counts, vectors, model_rows)
    embedder = ContextEmbedder(corpus, vectors, model_rows, tables)
    words = np.flatnonzero((model_rows >= 0) & (corpus.counts >= _FEWEST_USES))
    words = words[:: 1 + len(words) // _MOST_FITTED_WORDS]

    x = unit(_sum_uses(embedder, index, words)).astype(float)  # (n_words, dim)
    y = embedder.word_vectors(words)  # (n_words, model_dim)
    weights = np.log(corpus.counts[words])
    mean_weight = weights.mean() if len(words) else 1
    xtw = x.T * weights / mean_weight
    xtwx = xtw @ x + _RIDGE * np.eye(len(xtw))
    xtwy = xtw @ y + _RIDGE * tables.to_model
    return replace(tables, to_model=np.linalg.solve(xtwx, xtwy).astype(np.float32))


def _sum_uses(embedder: ContextEmbedder, index: WordIndex, words: Longs) -> Floats:
    """The sum (n_words, dim) of the vectors of some uses of each word."""
    sums = np.zeros((len(words), len(embedder.to_model)), np.float32)
    for batch in batch_slices(len(words), _WORDS_PER_BATCH):
        offsets_by_word = [index.of(np.array([word]), _MOST_USES) for word in words[batch]]
        first_uses = np.cumsum([0, *map(len, offsets_by_word)])[:-1]
        uses = embedder.embed(np.concatenate(offsets_by_word))
        sums[batch] = np.add.reduceat(uses, first_uses)
    return sums
