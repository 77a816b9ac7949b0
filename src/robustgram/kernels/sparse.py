"""Weight a sparse matrix, and multiply it by a panel, which is most of the work of an SVD.

A panel is a dense matrix of PANEL columns, kept flat. It is so narrow that the rows which are used
most stay in the processor's cache, and so wide that one reading of an entry serves many columns.

The sparse matrix is in CSR form: `offsets` (n_rows + 1,), `columns` (n_entries,) and `values`
(n_entries,).
"""

from numpy import uint32, uint64

from ..runtime.arrays import Doubles, Floats, Ids
from .compiler import kernel
from .lanes import Code, FloatArray, IdArray, Int, emitted

PANEL = 32


@emitted(PANEL)
def _gather_row(
    code: Code,
    columns: IdArray,
    values: FloatArray,
    first_entry: Int,
    n_entries: Int,
    panel: FloatArray,
    product: FloatArray,
    row: Int,
) -> None:
    """Add to a `row` of `product` each entry's value times its column's row of `panel`."""
    product_row = product.row(row, PANEL)
    total = code.accumulator()
    total[0] = product_row[0]
    with code.loop(n_entries) as i:
        value = code.broadcast((values + first_entry).item(i))
        panel_row = panel.row((columns + first_entry).item(i), PANEL)
        total[0] = value.fma(panel_row[0], total[0])
    product_row[0] = total[0]


@emitted(PANEL)
def _scatter_row(
    code: Code,
    columns: IdArray,
    values: FloatArray,
    first_entry: Int,
    n_entries: Int,
    panel: FloatArray,
    product: FloatArray,
    row: Int,
) -> None:
    """Add each entry's value times a `row` of `panel` to its column's row of `product`."""
    panel_row = panel.row(row, PANEL)[0]
    with code.loop(n_entries) as i:
        value = code.broadcast((values + first_entry).item(i))
        product_row = product.row((columns + first_entry).item(i), PANEL)
        product_row[0] = value.fma(panel_row, product_row[0])


@kernel
def multiply_rows(
    offsets: Ids, columns: Ids, values: Floats, panel: Floats, product: Floats
) -> None:
    """Add to `product` (n_rows · PANEL,) the matrix times `panel` (n_columns · PANEL,)."""
    for row in range(len(offsets) - 1):
        n_entries = offsets[row + 1] - offsets[row]
        if n_entries:
            _gather_row(columns, values, offsets[row], n_entries, panel, product, row)


@kernel
def multiply_columns(
    offsets: Ids, columns: Ids, values: Floats, panel: Floats, product: Floats
) -> None:
    """Add to `product` (n_columns · PANEL,) the transpose times `panel` (n_rows · PANEL,)."""
    for row in range(len(offsets) - 1):
        n_entries = offsets[row + 1] - offsets[row]
        if n_entries:
            _scatter_row(columns, values, offsets[row], n_entries, panel, product, row)


@kernel
def scale_entries(
    offsets: Ids,
    columns: Ids,
    values: Floats | Doubles,
    row_factors: Doubles,
    column_factors: Doubles,
) -> None:
    """Multiply each entry by its `row_factors` (n_rows,) and its `column_factors` (n_columns,)."""
    for row in range(len(offsets) - 1):
        row_factor = row_factors[row]
        for entry in range(uint64(offsets[row]), uint64(offsets[row + 1])):
            values[entry] *= row_factor * column_factors[uint32(columns[entry])]


@kernel
def keep_above_one(offsets: Ids, columns: Ids, values: Floats | Doubles) -> int:
    """Move the entries that are over 1 to the front, mend `offsets`, and return their number."""
    n_kept = 0
    start = offsets[0]
    for row in range(len(offsets) - 1):
        stop = offsets[row + 1]
        for entry in range(uint64(start), uint64(stop)):
            value = values[entry]
            columns[uint64(n_kept)] = columns[entry]
            values[uint64(n_kept)] = value
            n_kept += value > 1
        offsets[row + 1] = n_kept
        start = stop
    return n_kept
