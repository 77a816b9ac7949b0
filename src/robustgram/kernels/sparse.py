"""The product of a sparse matrix and a vector, which is most of the work of a truncated SVD.

The matrix is in CSR form: `offsets` (n_rows + 1,), `columns` (n_entries,) and `values`
(n_entries,).
"""

from numpy import float32, uint32, uint64

from ..runtime.arrays import Floats, Ids
from .compiler import kernel


@kernel
def multiply_rows(
    offsets: Ids, columns: Ids, values: Floats, vector: Floats, product: Floats
) -> None:
    """Set `product` (n_rows,) to the matrix times `vector` (n_columns,)."""
    for row in range(len(product)):
        entry = uint64(offsets[row])
        stop = uint64(offsets[row + 1])
        # There are four running sums, since with one each addition would wait for the last.
        sum0 = sum1 = sum2 = sum3 = float32(0)
        while entry + uint64(4) <= stop:
            sum0 += values[entry] * vector[uint32(columns[entry])]
            sum1 += values[entry + uint64(1)] * vector[uint32(columns[entry + uint64(1)])]
            sum2 += values[entry + uint64(2)] * vector[uint32(columns[entry + uint64(2)])]
            sum3 += values[entry + uint64(3)] * vector[uint32(columns[entry + uint64(3)])]
            entry += uint64(4)
        while entry < stop:
            sum0 += values[entry] * vector[uint32(columns[entry])]
            entry += uint64(1)
        product[row] = (sum0 + sum1) + (sum2 + sum3)


@kernel
def multiply_columns(
    offsets: Ids, columns: Ids, values: Floats, vector: Floats, sums: Floats
) -> None:
    """Add to `sums` (n_columns,) the transposed matrix times `vector` (n_rows,)."""
    for row in range(len(vector)):
        factor = vector[row]
        for entry in range(uint64(offsets[row]), uint64(offsets[row + 1])):
            sums[uint32(columns[entry])] += values[entry] * factor
