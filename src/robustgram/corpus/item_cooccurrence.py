"""The largest co-occurrence counts of each item in a log, as a sparse matrix.

A *log* is a corpus of events, such as the songs that each listener played. Its *items*, the songs,
take the place of words. Their ids are in order of popularity, with the most frequent item first.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from ..options import Options
from ..runtime.arrays import Doubles, Longs
from ..runtime.progress import Progress
from .cooccurrence import by_window
from .encoded import Corpus
from .row_blocks import Sparse, row_blocks

KEPT = 500  # the number of counts that are kept for each item
NARROW = 5  # A window up to this wide is narrow, and suits a log in which order matters.
# The names under which a model's file stores the three arrays of the sparse matrix.
_VALUES_TENSOR = "companion_counts"
_COLUMNS_TENSOR = "companion_items"
_ROW_STARTS_TENSOR = "companion_offsets"


def _rank_within_rows(counts: Sparse) -> tuple[Longs, Longs]:
    """Each entry's row (n_entries,), and its rank in that row (n_entries,), from 0.

    The largest count comes first. Ties go to the more popular item, which has the lower id.
    """
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    sorted_positions = np.empty(len(rows), np.int64)
    sorted_positions[np.lexsort((counts.indices, -counts.data, rows))] = np.arange(len(rows))
    # The sort leaves each row where it was, so a rank is the distance from the row's start.
    return rows, sorted_positions - counts.indptr[rows]


def _without_diagonal(block: Sparse, first_row: int) -> Sparse:
    """A block of rows as 32-bit floats, without any item's count with itself."""
    entries = block.tocoo()
    is_kept = entries.row + first_row != entries.col
    values = entries.data[is_kept].astype(np.float32)
    return csr_array((values, (entries.row[is_kept], entries.col[is_kept])), block.shape)


def strongest(counts: Sparse) -> Sparse:
    """The KEPT largest entries of each row of `counts` (n_items, n_items), off the diagonal."""
    parts = []
    for rows, block in row_blocks(counts):
        part = _without_diagonal(block, rows.start)
        _, entry_ranks = _rank_within_rows(part)
        part.data[entry_ranks >= KEPT] = 0
        part.eliminate_zeros()
        parts.append(part)
    return csr_array(vstack(parts))


def count(corpus: Corpus, options: Options) -> Sparse:
    """The strongest co-occurrence counts (n_items, n_items) of a log.

    In a narrow window, a pair d apart counts 1/d. In a wide one, its weight falls off linearly.
    """
    distance = "harmonic" if options.window <= NARROW else "linear"
    return strongest(by_window(corpus, replace(options, distance=distance), Progress(shown=False)))


def ranks(counts: Sparse, steps: Longs) -> Doubles:
    """The rank (n_steps,), from 1, that `counts` (n_items, n_items) give each step's next item.

    A row of `steps` (n_steps, 2) has the ids of the current item and the next. Items are ranked by
    their count with the current item, and then by popularity, which is the order of their ids.
    """
    counts = counts.sorted_indices()
    n_items = counts.shape[0]
    current_ids, next_ids = steps.T
    entry_rows, entry_ranks = _rank_within_rows(counts)

    # The cell (i, j) gets the number i × n_items + j, so that one sorted search finds every step.
    # A last number beyond every cell, with a dummy rank, keeps every search in bounds.
    entry_cells = np.append(entry_rows * n_items + counts.indices, n_items**2)
    step_cells = current_ids * n_items + next_ids
    entry_indices = np.searchsorted(entry_cells, step_cells)
    has_count = entry_cells[entry_indices] == step_cells
    rank_by_count = np.append(entry_ranks, 0)[entry_indices]

    # An item without a count comes after all the more popular items, other than the current one,
    # and after those less popular items that have a count.
    n_more_popular = np.where(current_ids < next_ids, next_ids - 1, next_ids)
    n_less_popular_with_count = counts.indptr[current_ids + 1] - entry_indices
    rank_by_popularity = n_more_popular + n_less_popular_with_count

    next_ranks: Doubles = 1.0 + np.where(has_count, rank_by_count, rank_by_popularity)
    return next_ranks


def as_tensors(counts: Sparse) -> dict[str, NDArray[Any]]:
    """The matrix as three flat arrays, under their names in a model's file."""
    return {
        _VALUES_TENSOR: counts.data,
        _COLUMNS_TENSOR: counts.indices.astype(np.int32),
        _ROW_STARTS_TENSOR: counts.indptr.astype(np.int64),
    }


def stored(tensors: Mapping[str, NDArray[Any]]) -> Sparse | None:
    """The counts (n_items, n_items) among a model's tensors, or None if the model has none."""
    if _VALUES_TENSOR not in tensors:
        return None
    values = np.array(tensors[_VALUES_TENSOR])
    columns = np.array(tensors[_COLUMNS_TENSOR])
    row_starts = np.array(tensors[_ROW_STARTS_TENSOR])
    n_items = len(row_starts) - 1
    return csr_array((values, columns, row_starts), (n_items, n_items))


def renumbered(counts: Sparse, rows: Longs, size: int) -> Sparse:
    """The counts (size, size) under a new vocabulary. `rows` (n_items,) has each item's new id."""
    entries = counts.tocoo()
    return csr_array((entries.data, (rows[entries.row], rows[entries.col])), (size, size))
