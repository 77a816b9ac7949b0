"""Operations on whole rows of flat matrices, for kernels to call.

A flat matrix has the shape (n_rows · stride,), and row r starts at r · stride. An operation covers
the first `width` items of a row, where `width` is a multiple of ROW_LANES. An argument that is
named `start` is an offset in the flat array, and not the number of a row.

The functions here run at compile time, and write instructions as `lanes` explains. Kernels call
them without the argument `code`. `row[d]` is the vector of ROW_LANES floats from column d on.
"""

from .lanes import (
    NATIVE,
    Code,
    ConstByteArray,
    ConstFloatArray,
    ConstIdArray,
    Float,
    FloatArray,
    IdArray,
    Int,
    Lanes,
    add_up,
    emitted,
)

CACHE_LINE_BYTES = 64
CACHE_LINE = 16  # floats or word ids
ROW_LANES = NATIVE.lanes  # the floats that a loop along a row takes at a time
MOST_ROWS = 10  # the most rows whose addresses fit in registers
_PREFETCHED_LINES = 4  # cache lines of word ids
_NEGLIGIBLE = 1e-12  # products of smaller values turn subnormal, which is slow on many processors


def _zero_if_negligible(values: Lanes) -> Lanes:
    return abs(values).if_below(_NEGLIGIBLE, 0.0, values)


@emitted(ROW_LANES)
def prefetch_ids(code: Code, ids: ConstIdArray, start: Int) -> None:
    """Start fetching the 64 ids from `start`."""
    for line in range(_PREFETCHED_LINES):
        (ids + start + line * CACHE_LINE).prefetch(to_write=False)


@emitted(ROW_LANES)
def prefetch_row(code: Code, matrix: FloatArray, start: Int, width: Int) -> None:
    """Start fetching a row for writing, which takes the row out of the other cores' caches."""
    row = matrix + start
    with code.loop(width, CACHE_LINE) as d:
        (row + d).prefetch(to_write=True)


@emitted(ROW_LANES)
def prefetch_shared_row(code: Code, matrix: FloatArray, start: Int, width: Int) -> None:
    """Start fetching a row for reading, which leaves the row in the other cores' caches."""
    row = matrix + start
    with code.loop(width, CACHE_LINE) as d:
        (row + d).prefetch(to_write=False)


@emitted(ROW_LANES)
def prefetch_bytes(code: Code, matrix: ConstByteArray, start: Int, width: Int) -> None:
    """Start fetching a row of bytes for reading."""
    row = matrix + start
    with code.loop(width, CACHE_LINE_BYTES) as d:
        (row + d).prefetch(to_write=False)


@emitted(ROW_LANES)
def clear_row(code: Code, matrix: FloatArray, start: Int, width: Int) -> None:
    row = matrix + start
    with code.loop(width, ROW_LANES) as d:
        row[d] = code.broadcast(0.0)


@emitted(ROW_LANES)
def copy_row(
    code: Code,
    target: FloatArray,
    target_start: Int,
    source: FloatArray,
    source_start: Int,
    width: Int,
) -> None:
    with code.loop(width, ROW_LANES) as d:
        (target + target_start)[d] = (source + source_start)[d]


@emitted(ROW_LANES)
def dot_rows(
    code: Code, xs: FloatArray, x_start: Int, ys: FloatArray, y_start: Int, width: Int
) -> Float:
    """The dot product of a row of `xs` and a row of `ys`."""
    total = code.accumulator()
    x = xs + x_start
    y = ys + y_start
    with code.loop(width, ROW_LANES) as d:
        total[0] = x[d].fma(y[d], total[0])
    return total[0].total()


@emitted(ROW_LANES)
def scale_row(
    code: Code,
    target: FloatArray,
    target_start: Int,
    source: ConstFloatArray,
    source_start: Int,
    factor: Float,
    width: Int,
) -> None:
    """Set a row of `target` to `factor` times a row of `source`."""
    target_row = target + target_start
    source_row = source + source_start
    scale = code.broadcast(factor)
    with code.loop(width, ROW_LANES) as d:
        target_row[d] = _zero_if_negligible(source_row[d] * scale)


@emitted(ROW_LANES)
def add_scaled_row(
    code: Code,
    target: FloatArray,
    target_start: Int,
    source: ConstFloatArray,
    source_start: Int,
    factor: Float,
    width: Int,
) -> None:
    """Add `factor` times a row of `source` to a row of `target`."""
    target_row = target + target_start
    source_row = source + source_start
    scale = code.broadcast(factor)
    with code.loop(width, ROW_LANES) as d:
        target_row[d] = source_row[d].fma(scale, target_row[d])


@emitted(ROW_LANES)
def mix_rows(
    code: Code,
    xs: FloatArray,
    x_start: Int,
    ys: FloatArray,
    y_start: Int,
    self_factor: Float,
    cross_factor: Float,
    width: Int,
) -> None:
    """Change a row x of `xs` and a row y of `ys` at once. The two may be the same row.

    x gains self_factor · x + cross_factor · y, and y gains self_factor · y + cross_factor · x.
    """
    x_row = xs + x_start
    y_row = ys + y_start
    self_scale = code.broadcast(self_factor)
    cross_scale = code.broadcast(cross_factor)
    with code.loop(width, ROW_LANES) as d:
        x = x_row[d]
        y = y_row[d]
        new_x = x.fma(self_scale, y.fma(cross_scale, x))
        new_y = y.fma(self_scale, x.fma(cross_scale, y))
        x_row[d] = _zero_if_negligible(new_x)
        y_row[d] = _zero_if_negligible(new_y)


@emitted(ROW_LANES)
def gather_rows(
    code: Code,
    matrix: FloatArray,
    row_ids: IdArray,
    first: Int,
    count: Int,
    stride: Int,
    width: Int,
    factor: Float,
    total: FloatArray,
) -> None:
    """Add to `total` (width,) `factor` times the sum of the rows row_ids[first : first + count].

    `count` is from 1 to MOST_ROWS.
    """
    scale = code.broadcast(factor)
    for n_rows in code.cases(count, range(1, MOST_ROWS + 1)):
        rows = matrix.rows(row_ids + first, n_rows, stride)
        with code.loop(width, ROW_LANES) as d:
            total[d] = add_up(row[d] for row in rows).fma(scale, total[d])


@emitted(ROW_LANES)
def scatter_row(
    code: Code,
    matrix: FloatArray,
    row_ids: IdArray,
    first: Int,
    count: Int,
    stride: Int,
    width: Int,
    change: FloatArray,
) -> None:
    """Add `change` (width,) to each of the rows row_ids[first : first + count].

    `count` is from 1 to MOST_ROWS.
    """
    for n_rows in code.cases(count, range(1, MOST_ROWS + 1)):
        rows = matrix.rows(row_ids + first, n_rows, stride)
        with code.loop(width, ROW_LANES) as d:
            change_here = change[d]
            for row in rows:
                row[d] += change_here


@emitted(ROW_LANES)
def gather_bytes(
    code: Code,
    target: FloatArray,
    target_start: Int,
    matrix: ConstByteArray,
    row_ids: IdArray,
    factors: FloatArray,
    first: Int,
    width: Int,
) -> None:
    """Add Σ factors[i] · matrix[row_ids[i]] to a row of `target`, for MOST_ROWS i from `first`.

    `matrix` (n_rows · width,) holds signed bytes.
    """
    rows = matrix.rows(row_ids + first, MOST_ROWS, width)
    scales = [code.broadcast((factors + first).item(i)) for i in range(MOST_ROWS)]
    target_row = target + target_start
    with code.loop(width, ROW_LANES) as d:
        total = target_row[d]
        for row, scale in zip(rows, scales, strict=True):
            total = (row + d).bytes_as_floats().fma(scale, total)
        target_row[d] = total
