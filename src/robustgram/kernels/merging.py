"""Copy rows for a thread or a replica to change, and merge their changes d to a row as

    min(1, BOLDNESS · Σ‖d‖² / ‖Σd‖²) · Σd

which adds changes that are orthogonal. Those that agree are damped, as their sum would overshoot.
"""

from numpy import float32, int32, uint32, uint64

from ..runtime.arrays import Floats, Ids
from .compiler import kernel
from .lanes import FLOAT, FLOATS, INT, Code, Pointer, Scalar, emitted
from .rows import STEP, add_scaled_row, clear_row, dot_rows, prefetch_row, prefetch_shared_row

BOLDNESS = 2.0
_AHEAD = 4  # rows between fetching one and using it


@emitted(None, FLOATS, INT, FLOATS, INT, INT, lanes=STEP)
def _copy_row(
    code: Code, target: Pointer, to: Scalar, source: Pointer, start: Scalar, width: Scalar
) -> None:
    with code.loop(width, STEP) as d:
        (target + to)[d] = (source + start)[d]


@emitted(FLOAT, FLOATS, FLOATS, INT, FLOATS, INT, INT, lanes=STEP)
def _add_change(
    code: Code, total: Pointer, new: Pointer, at: Scalar, old: Pointer, start: Scalar, width: Scalar
) -> Scalar:
    """Add a row's change to the total, and return its squared length."""
    square = code.accumulator()
    with code.loop(width, STEP) as d:
        change = (new + at)[d] - (old + start)[d]
        total[d] += change
        square[0] = change.fma(change, square[0])
    return square[0].total()


@kernel
def borrow_rows(
    numbers: Ids, shared: Floats, stride: int, slots: Ids, rows: Ids, own: Floats
) -> int:
    """Copy the rows that `numbers` names to `own`, in order, and renumber them. Return how many.

    `rows` gets each copy's shared row, and `slots` each shared row's copy, or −1.
    """
    for row in range(len(slots)):
        slots[row] = -1
    for at in range(len(numbers)):
        slots[uint32(numbers[at])] = 0
    count = 0
    for row in range(len(slots)):
        unused = slots[row]
        rows[uint64(count)], slots[row] = row, count | unused
        count += 1 + unused
    for at in range(count):
        prefetch_shared_row(shared, rows[min(at + _AHEAD, count - 1)] * stride, stride)
        prefetch_row(own, (at + _AHEAD) * stride, stride)
        _copy_row(own, at * stride, shared, rows[at] * stride, stride)
    for at in range(len(numbers)):
        numbers[at] = slots[uint32(numbers[at])]
    return count


@kernel
def merge_rows(
    first: int,
    last: int,
    shared: Floats,
    stride: int,
    slots: Ids,
    copies: Floats,
    room: Floats,
) -> None:
    """Merge the changes to these rows. Each replica has a row of `slots`, and one of `copies`."""
    for row in range(first, last):
        prefetch_row(shared, min(row + _AHEAD, last - 1) * stride, stride)
        holders, squares = 0, float32(0)
        for replica in range(len(slots)):
            at = slots[replica, row] * stride
            if at >= 0:
                own = copies[replica]
                prefetch_shared_row(own, at + 2 * stride, stride)
                squares += _add_change(room, own, at, shared, row * stride, stride)
                holders += 1
        if holders:
            whole = dot_rows(room, 0, room, 0, stride) if holders > BOLDNESS else float32(0)
            scale = BOLDNESS * squares / whole if whole > BOLDNESS * squares else 1.0
            add_scaled_row(shared, row * stride, room, 0, scale, stride)
            clear_row(room, 0, stride)


@kernel
def lend_rows(matrix: Floats, stride: int, start: int, before: Floats, numbers: Ids) -> None:
    """Copy the first rows to `before`, and to those from `start`, and lead `numbers` to these."""
    hot = len(before) // stride
    _copy_row(before, 0, matrix, 0, len(before))
    _copy_row(matrix, start * stride, before, 0, len(before))
    for at in range(len(numbers)):
        numbers[at] += int32(start) if numbers[at] < int32(hot) else int32(0)


@kernel
def return_rows(matrix: Floats, stride: int, start: int, before: Floats) -> None:
    """Merge the copies' changes with those to the first rows since `before`, at a BOLDNESS of 1.

    A row that has settled on both sides then keeps its spread, however many threads there are.
    """
    for at in range(0, len(before), stride):
        prefetch_row(matrix, at + _AHEAD * stride, stride)
        own = start * stride + at
        add_scaled_row(matrix, own, before, at, -1.0, stride)
        squares = dot_rows(matrix, own, matrix, own, stride)
        if squares != 0:
            squares += _add_change(matrix[own:], matrix, at, before, at, stride)
            whole = dot_rows(matrix, own, matrix, own, stride)
            add_scaled_row(
                before, at, matrix, own, squares / whole if whole > squares else 1, stride
            )
            _copy_row(matrix, at, before, at, stride)
