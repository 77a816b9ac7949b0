"""Work on a sparse matrix a block of rows at a time, so that it can stay on disk.

SciPy's CSR format has the entries row after row: their values in `data`, their columns in
`indices`, and the index at which each row starts in `indptr`.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from operator import add
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy.sparse import csr_array

from ..runtime.arrays import Ids, Longs
from ..runtime.spool import Spool, release

Sparse: TypeAlias = Any  # a SciPy CSR array

BLOCK = 1 << 20  # about the number of entries in a block


def matrix_viewing(values: NDArray[Any], columns: Ids, row_starts: Longs, n_columns: int) -> Sparse:
    """A matrix that views these arrays. SciPy's constructor would copy and widen them.

    Row i has the `values` and `columns` (n_entries,) from row_starts[i] to row_starts[i + 1].
    """
    matrix = csr_array((len(row_starts) - 1, n_columns), dtype=values.dtype)
    matrix.data = values
    matrix.indices = columns.astype(np.int32, copy=False)
    matrix.indptr = narrowed(row_starts)
    return matrix


def narrowed(row_starts: Longs) -> NDArray[Any]:
    """A matrix's `row_starts` (n_rows + 1,) as 32-bit integers if they fit, like its columns."""
    return row_starts.astype(np.int32) if row_starts[-1] < 2**31 else row_starts


def row_blocks(
    matrix: Sparse, by: Longs | None = None, size: int = 0
) -> Iterator[tuple[slice, Sparse]]:
    """Yield each block's slice of rows, and a matrix that views those rows.

    A block has about `size` entries, or BLOCK if that is 0. To cut several matrices at the same
    rows, give `by` (n_rows + 1,), which then stands for the number of entries before each row.
    """
    n_rows, n_columns = matrix.shape
    entries_before = matrix.indptr if by is None else by
    entries_per_block = size if size else BLOCK
    cuts = np.searchsorted(entries_before, range(0, entries_before[-1], entries_per_block))
    for first_row, stop_row in pairwise(np.unique([0, *cuts, n_rows])):
        row_starts = matrix.indptr[first_row : stop_row + 1]
        values = matrix.data[row_starts[0] : row_starts[-1]]
        columns = matrix.indices[row_starts[0] : row_starts[-1]]
        block = matrix_viewing(values, columns, row_starts - row_starts[0], n_columns)
        yield slice(first_row, stop_row), block
        release(values, columns)


def in_blocks(matrix: Sparse) -> list[Sparse]:
    """Matrices that each view a block of the rows of `matrix`."""
    return [block for _, block in row_blocks(matrix)]


def first_rows(blocks: Iterable[Sparse], n_rows: float) -> Iterator[Sparse]:
    """Blocks that view the first `n_rows` rows of a matrix's `blocks`, or all if it has fewer."""
    for block in blocks:
        if n_rows <= 0:
            return
        n_taken = int(min(n_rows, block.shape[0]))
        row_starts = block.indptr[: n_taken + 1]
        entries = slice(0, row_starts[-1])
        yield matrix_viewing(
            block.data[entries], block.indices[entries], row_starts, block.shape[1]
        )
        n_rows -= n_taken


def rebuilt(parts: Iterable[Sparse], kind: DTypeLike, on_disk: bool) -> Sparse:
    """The matrix, of the dtype `kind`, whose rows are those of one or more `parts` in turn."""
    share_in_memory = 0 if on_disk else math.inf
    values = Spool(kind, share_in_memory)
    columns = Spool(np.int32, share_in_memory)
    row_starts = [np.zeros(1, np.int64)]
    for part in parts:
        row_starts.append(part.indptr[1:].astype(np.int64) + values.size)
        values.append(part.data)
        columns.append(part.indices)
    n_columns = part.shape[1]  # of the last part, since `parts` can be gone through only once
    return matrix_viewing(values.finish(), columns.finish(), np.concatenate(row_starts), n_columns)


def joined(blocks: Sequence[Sparse]) -> Sparse:
    """The matrix, in memory, whose rows are those of one or more `blocks` in turn."""
    row_sizes = np.concatenate([np.diff(block.indptr) for block in blocks])
    return matrix_viewing(
        values=np.concatenate([block.data for block in blocks]),
        columns=np.concatenate([block.indices for block in blocks]),
        row_starts=np.concatenate([[0], np.cumsum(row_sizes)]),
        n_columns=blocks[0].shape[1],
    )


def _summed_blocks(matrices: Sequence[Sparse]) -> Iterator[Sparse]:
    """The blocks of rows of some matrices' sum."""
    entries_before = reduce(add, (matrix.indptr.astype(np.int64) for matrix in matrices))
    block_iterators = [row_blocks(matrix, by=entries_before) for matrix in matrices]
    for same_rows in zip(*block_iterators, strict=True):
        yield reduce(add, (block for _rows, block in same_rows))


def summed(matrices: Sequence[Sparse]) -> Sparse:
    """The sum of some matrices of one shape, which is built and kept on disk."""
    return rebuilt(_summed_blocks(matrices), np.float64, on_disk=True)
