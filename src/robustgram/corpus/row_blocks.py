"""Work on a sparse matrix a block of rows at a time, so that it can stay on disk."""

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

BLOCK = 1 << 20  # entries, or about that


def _viewing(values: NDArray[Any], columns: Ids, offsets: Longs, width: int) -> Sparse:
    """A matrix that views these arrays. SciPy's constructor would copy and widen them."""
    matrix = csr_array((len(offsets) - 1, width), dtype=values.dtype)
    matrix.data, matrix.indices = values, columns.astype(np.int32, copy=False)
    matrix.indptr = offsets.astype(np.int32) if offsets[-1] < 2**31 else offsets
    return matrix


def row_blocks(
    matrix: Sparse, by: Longs | None = None, size: int = 0
) -> Iterator[tuple[slice, Sparse]]:
    """Each block's rows and a view of them, cut by the matrix's own offsets or those in `by`."""
    offsets = matrix.indptr if by is None else by
    cuts = np.searchsorted(offsets, range(0, offsets[-1], size or BLOCK))
    for first, last in pairwise(np.unique([0, *cuts, matrix.shape[0]])):
        own = matrix.indptr[first : last + 1]
        entries = matrix.data[own[0] : own[-1]], matrix.indices[own[0] : own[-1]]
        yield slice(first, last), _viewing(*entries, own - own[0], matrix.shape[1])
        release(*entries)


def rebuilt(parts: Iterable[Sparse], kind: DTypeLike, on_disk: bool) -> Sparse:
    """The matrix that has these row blocks."""
    values, columns = (Spool(each, 0 if on_disk else math.inf) for each in (kind, np.int32))
    offsets = [np.zeros(1, np.int64)]
    for part in parts:
        offsets.append(part.indptr[1:].astype(np.int64) + values.size)
        values.append(part.data)
        columns.append(part.indices)
    return _viewing(values.finish(), columns.finish(), np.concatenate(offsets), part.shape[1])


def summed(matrices: Sequence[Sparse]) -> Sparse:
    """The sum of some matrices, which is built and kept on disk."""
    offsets = reduce(add, (matrix.indptr.astype(np.int64) for matrix in matrices))
    abreast = zip(*(row_blocks(matrix, offsets) for matrix in matrices), strict=True)
    sums = (reduce(add, (block for _, block in parts)) for parts in abreast)
    return rebuilt(sums, np.float64, on_disk=True)
