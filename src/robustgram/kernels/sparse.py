"""The product of a sparse matrix and a vector, which is most of the work of a truncated SVD."""

from numpy import float32, uint32, uint64

from ..runtime.arrays import Floats, Ids
from .compiler import kernel


@kernel
def multiply_rows(offsets: Ids, columns: Ids, values: Floats, vector: Floats, rows: Floats) -> None:
    """Four running sums, since with one each addition waits for the last."""
    for row in range(len(rows)):
        at, stop = uint64(offsets[row]), uint64(offsets[row + 1])
        a = b = c = d = float32(0)
        while at + uint64(4) <= stop:
            a += values[at] * vector[uint32(columns[at])]
            b += values[at + uint64(1)] * vector[uint32(columns[at + uint64(1)])]
            c += values[at + uint64(2)] * vector[uint32(columns[at + uint64(2)])]
            d += values[at + uint64(3)] * vector[uint32(columns[at + uint64(3)])]
            at += uint64(4)
        while at < stop:
            a += values[at] * vector[uint32(columns[at])]
            at += uint64(1)
        rows[row] = (a + b) + (c + d)


@kernel
def multiply_columns(
    offsets: Ids, columns: Ids, values: Floats, vector: Floats, sums: Floats
) -> None:
    """Add the transposed matrix's product to `sums`."""
    for row in range(len(vector)):
        factor = vector[row]
        for at in range(uint64(offsets[row]), uint64(offsets[row + 1])):
            sums[uint32(columns[at])] += values[at] * factor
