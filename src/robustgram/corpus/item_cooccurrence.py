"""The largest co-occurrence counts of each item in a log, as a sparse matrix."""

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

KEPT = 500  # counts of each item
NARROW = 5  # the widest window for a log whose order says much
_TENSORS = "companion_counts", "companion_items", "companion_offsets"


def _places(counts: Sparse) -> tuple[Longs, Longs]:
    """Each entry's row, and its place there from 0 by falling count. Ties go to popular items."""
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    places = np.empty(len(rows), np.int64)
    places[np.lexsort((counts.indices, -counts.data, rows))] = np.arange(len(rows))
    return rows, places - counts.indptr[rows]


def strongest(counts: Sparse) -> Sparse:
    """The KEPT largest entries of each row, apart from an item's count with itself."""
    parts = []
    for span, block in row_blocks(counts):
        found = block.tocoo()
        others = found.row + span.start != found.col
        entries = found.data[others].astype(np.float32), (found.row[others], found.col[others])
        part = csr_array(entries, block.shape)
        part.data[_places(part)[1] >= KEPT] = 0
        part.eliminate_zeros()
        parts.append(part)
    return csr_array(vstack(parts))


def count(corpus: Corpus, options: Options) -> Sparse:
    """A pair d apart counts 1/d in a narrow window, and falls off linearly in a wide one."""
    distance = "harmonic" if options.window <= NARROW else "linear"
    return strongest(by_window(corpus, replace(options, distance=distance), Progress()))


def ranks(counts: Sparse, steps: Longs) -> Doubles:
    """Each next item's rank from 1: by co-occurrence with the current one, then by popularity."""
    counts, size = counts.sorted_indices(), counts.shape[0]
    (rows, places), (current, following) = _places(counts), steps.T
    cells, wanted = np.append(rows * size + counts.indices, size**2), current * size + following
    at = np.searchsorted(cells, wanted)
    behind = following + (counts.indptr[current + 1] - at) - (current < following)
    found: Doubles = 1.0 + np.where(cells[at] == wanted, np.append(places, 0)[at], behind)
    return found


def as_tensors(counts: Sparse) -> dict[str, NDArray[Any]]:
    parts = counts.data, counts.indices.astype(np.int32), counts.indptr.astype(np.int64)
    return dict(zip(_TENSORS, parts, strict=True))


def stored(tensors: Mapping[str, NDArray[Any]]) -> Sparse | None:
    """The counts among a model's tensors, if it has them."""
    if _TENSORS[0] not in tensors:
        return None
    parts = tuple(np.array(tensors[name]) for name in _TENSORS)
    return csr_array(parts, (len(parts[2]) - 1,) * 2)


def renumbered(counts: Sparse, rows: Longs, size: int) -> Sparse:
    """The counts under a vocabulary of this size, in which the items have these rows."""
    found = counts.tocoo()
    return csr_array((found.data, (rows[found.row], rows[found.col])), (size, size))
