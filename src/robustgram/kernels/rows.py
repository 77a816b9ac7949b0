"""Operations on whole rows of the flat matrices. `width` is a multiple of `STEP`."""

from collections.abc import Callable
from functools import partial

from .lanes import (
    BYTES,
    FLOAT,
    FLOATS,
    IDS,
    INT,
    NATIVE,
    TABLE,
    TEXT,
    Code,
    Pointer,
    Scalar,
    emitted,
)

CACHE_LINE = 16  # floats
STEP = NATIVE.lanes
MOST_ROWS = 10  # rows whose addresses fit in registers
_wide = partial(emitted, lanes=STEP)
_NEGLIGIBLE = 1e-12  # products of smaller values turn subnormal, which is slow on many processors


@_wide(None, TEXT, INT)
def prefetch_ids(code: Code, ids: Pointer, start: Scalar) -> None:
    for line in range(4):
        (ids + start + line * CACHE_LINE).prefetch(to_write=False)


def _prefetcher(to_write: bool) -> Callable[..., None]:
    @_wide(None, FLOATS, INT, INT)
    def prefetch(code: Code, matrix: Pointer, start: Scalar, width: Scalar) -> None:
        row = matrix + start
        with code.loop(width, CACHE_LINE) as d:
            (row + d).prefetch(to_write)

    return prefetch


# A row that is fetched for writing is taken out of the other cores' caches.
prefetch_row, prefetch_shared_row = _prefetcher(to_write=True), _prefetcher(to_write=False)


@_wide(None, FLOATS, IDS, INT, INT, INT, INT, FLOAT, FLOATS)
def gather_rows(
    code: Code,
    matrix: Pointer,
    numbers: Pointer,
    first: Scalar,
    count: Scalar,
    stride: Scalar,
    width: Scalar,
    factor: Scalar,
    total: Pointer,
) -> None:
    """total += factor · the sum of 1 to MOST_ROWS rows"""
    scale = code.broadcast(factor)
    for size in code.cases(count, range(1, MOST_ROWS + 1)):
        rows = [matrix.row((numbers + first).item(j), stride) for j in range(size)]
        with code.loop(width, STEP) as d:
            total[d] = sum((row[d] for row in rows[1:]), rows[0][d]).fma(scale, total[d])


@_wide(None, FLOATS, IDS, INT, INT, INT, INT, FLOATS)
def scatter_row(
    code: Code,
    matrix: Pointer,
    numbers: Pointer,
    first: Scalar,
    count: Scalar,
    stride: Scalar,
    width: Scalar,
    change: Pointer,
) -> None:
    """Add `change` to each of 1 to MOST_ROWS rows."""
    for size in code.cases(count, range(1, MOST_ROWS + 1)):
        rows = [matrix.row((numbers + first).item(j), stride) for j in range(size)]
        with code.loop(width, STEP) as d:
            column = change[d]
            for row in rows:
                row[d] += column


@_wide(FLOAT, FLOATS, INT, FLOATS, INT, INT)
def dot_rows(
    code: Code, one: Pointer, start: Scalar, other: Pointer, other_start: Scalar, width: Scalar
) -> Scalar:
    total, a, b = code.accumulator(), one + start, other + other_start
    with code.loop(width, STEP) as d:
        total[0] = a[d].fma(b[d], total[0])
    return total[0].total()


@_wide(None, FLOATS, INT, INT)
def clear_row(code: Code, matrix: Pointer, start: Scalar, width: Scalar) -> None:
    row = matrix + start
    with code.loop(width, STEP) as d:
        row[d] = code.broadcast(0.0)


@_wide(None, FLOATS, INT, FLOATS, INT, FLOAT, FLOAT, INT)
def mix_rows(
    code: Code,
    inputs: Pointer,
    x_start: Scalar,
    outputs: Pointer,
    y_start: Scalar,
    own: Scalar,
    other: Scalar,
    width: Scalar,
) -> None:
    """x, y += own·x + other·y, own·y + other·x"""
    xs, ys, a, b = inputs + x_start, outputs + y_start, code.broadcast(own), code.broadcast(other)
    with code.loop(width, STEP) as d:
        x, y = xs[d], ys[d]
        for row, mixed in ((xs, x.fma(a, y.fma(b, x))), (ys, y.fma(a, x.fma(b, y)))):
            row[d] = abs(mixed).if_below(_NEGLIGIBLE, 0.0, mixed)


def _scaler(add: bool) -> Callable[..., None]:
    @_wide(None, FLOATS, INT, TABLE, INT, FLOAT, INT)
    def scale(
        code: Code,
        target: Pointer,
        to: Scalar,
        source: Pointer,
        start: Scalar,
        factor: Scalar,
        width: Scalar,
    ) -> None:
        """A row of target becomes, or gains, factor · a row of source."""
        row, other, times = target + to, source + start, code.broadcast(factor)
        with code.loop(width, STEP) as d:
            if add:
                row[d] = other[d].fma(times, row[d])
            else:
                row[d] = abs(scaled := other[d] * times).if_below(_NEGLIGIBLE, 0.0, scaled)

    return scale


scale_row, add_scaled_row = _scaler(add=False), _scaler(add=True)


@_wide(None, BYTES, INT, INT)
def prefetch_bytes(code: Code, matrix: Pointer, start: Scalar, width: Scalar) -> None:
    row = matrix + start
    with code.loop(width, 4 * CACHE_LINE) as d:
        (row + d).prefetch(to_write=False)


@_wide(None, FLOATS, INT, BYTES, IDS, FLOATS, INT, INT)
def gather_bytes(
    code: Code,
    target: Pointer,
    to: Scalar,
    matrix: Pointer,
    numbers: Pointer,
    factors: Pointer,
    first: Scalar,
    width: Scalar,
) -> None:
    """A row of target gains Σ factor · row, over MOST_ROWS rows of signed bytes."""
    rows = [matrix.row((numbers + first).item(j), width) for j in range(MOST_ROWS)]
    times = [code.broadcast((factors + first).item(j)) for j in range(MOST_ROWS)]
    total = target + to
    with code.loop(width, STEP) as d:
        found = total[d]
        for row, factor in zip(rows, times, strict=True):
            found = (row + d).widened().fma(factor, found)
        total[d] = found
