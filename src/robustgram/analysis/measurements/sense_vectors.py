"""The vectors that uses are sorted into senses by: a wide context, and a little of a narrow one."""

from typing import NamedTuple

import numpy as np

from ...corpus.word_choice import keep_chances
from ...kernels.regression import gather
from ...model.model import contents_of
from ...runtime.arrays import Floats, Longs, unit
from ...runtime.parallel import Team
from ..numeric.codes import batch_slices
from ..queries.query import Query
from ..queries.uses import windows_around
from ..study.data import StudyData
from .embedders import embedder_of

# These were chosen on CoarseWSD-20, and on pairs of words that were merged into one.
WIDE_WINDOW = 25
NARROW_WINDOW = 3
NARROW_WEIGHT = 0.25
_SAMPLE = 1e-5  # frequent context words count as little as under this subsampling

_N_CENTRAL_WORDS = 20_000  # the most frequent words, on whose mean the vectors are centred
_BATCH_SIZE = 4096  # uses
_DISTANCES = abs(np.arange(-WIDE_WINDOW, WIDE_WINDOW + 1)).clip(1)  # of each column of a window


class ContextWeights(NamedTuple):
    weights: Floats  # (n_model_words,)
    centre: Floats  # (model_dim,): the weighted mean of the words' unit vectors


def context_weights_of(study: StudyData) -> ContextWeights:
    return study.model_cache.get(_make_context_weights, study)


def _make_context_weights(study: StudyData) -> ContextWeights:
    """Weigh the words by the model's counts, or by the corpus's if the model has none.

    The model's are better. In texts that were picked for having a word, that word's most telling
    context words are frequent too.
    """
    model = study.get_model()
    counts = contents_of(model).counts
    if not counts.any():
        rows = study.get_model_rows()
        counts = np.bincount(rows[rows >= 0], study.corpus.counts[rows >= 0], len(model.vectors))
    weights = keep_chances(counts, _SAMPLE).astype(np.float32)
    central_rows = np.argsort(-counts, kind="stable")[:_N_CENTRAL_WORDS]
    shares = (weights * counts)[central_rows].astype(np.float32)
    centre = shares @ unit(model.vectors[central_rows]) / shares.sum()
    return ContextWeights(weights, centre)


def embed_for_senses(study: StudyData, query: Query, offsets: Longs, team: Team) -> Floats:
    """A unit vector (n_uses, dim) for each use of the query, or zeros if the use has no context."""
    batches = [offsets[batch] for batch in batch_slices(len(offsets), _BATCH_SIZE)]
    if study.embedder_choice.function:
        return _embed_by_function(study, query, batches)

    weights = context_weights_of(study)
    vectors = study.get_model().vectors
    # A window has the word id −1 beyond the end of a line, which picks this extra last entry.
    model_rows = np.append(study.get_model_rows(), -1)
    model_rows[query.word_ids] = -1  # the query's own words are no part of its context

    def embed_batch(batch: Longs) -> Floats:
        windows = windows_around(study.corpus, batch, WIDE_WINDOW, query)
        return _embed_windows(model_rows[windows], vectors, weights)

    return np.vstack(list(team.map(embed_batch, batches)))


def _embed_by_function(study: StudyData, query: Query, batches: list[Longs]) -> Floats:
    """The uses' unit vectors (n_uses, dim) from the user's own embedder, centred on their mean."""
    embedder = embedder_of(study)
    uses = unit(np.vstack([embedder.embed(batch, query) for batch in batches]))
    has_context = uses.any(axis=1)
    if has_context.any():  # a transformer's vectors all point much the same way
        uses[has_context] -= uses[has_context].mean(axis=0)
    return unit(uses)


def _embed_windows(window_rows: Longs, vectors: Floats, weights: ContextWeights) -> Floats:
    """A unit vector (n_uses, model_dim) for each use, from the words in the window around it.

    `window_rows` (n_uses, window_width) has each such word's row in `vectors`, or −1 for none.
    """
    has_vector = window_rows >= 0
    used_rows = np.flatnonzero(np.bincount(window_rows[has_vector]))
    if not len(used_rows):
        return np.zeros((len(window_rows), vectors.shape[1]), np.float32)

    # Only the vectors that are used are centred, in a table of their own.
    table = unit(vectors[used_rows]) - weights.centre
    table_row_of = np.zeros(len(vectors) + 1, np.int64)  # the last is for −1
    table_row_of[used_rows] = np.arange(len(used_rows))
    factors = np.where(has_vector, weights.weights[window_rows] / np.sqrt(_DISTANCES), 0)
    factors = factors.astype(np.float32)

    def context_within(reach: int) -> Floats:
        is_within = reach >= _DISTANCES
        table_rows = table_row_of[window_rows.compress(is_within, axis=1)]
        sums = np.zeros((len(window_rows), table.shape[1]), np.float32)
        # sums[i] += Σ_j factors[i, j] · table[table_rows[i, j]], over the columns within reach
        gather(table, table_rows, factors.compress(is_within, axis=1), sums)
        return unit(sums)

    narrow_part = np.float32(NARROW_WEIGHT) * context_within(NARROW_WINDOW)
    return unit(context_within(WIDE_WINDOW) + narrow_part)
