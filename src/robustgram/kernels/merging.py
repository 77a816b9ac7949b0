"""Give each thread its own copies of some rows of a matrix, and merge the changes to the copies.

The changes d that several threads made to one row are merged as

    min(1, BOLDNESS · Σ‖d‖² / ‖Σd‖²) · Σd

This adds changes that are orthogonal. Changes that agree are damped, as their sum would overshoot.

`borrow_rows` and `merge_rows` serve `backends.lockstep`, where a replica is one job that is done on
copies of all the rows that it uses. `lend_rows` and `return_rows` serve `backends.hot_rows`, where
a thread copies only the hot rows, which are the most used ones.

All matrices are flat, (n_rows · stride,), so that row r starts at r · stride.
"""

from numpy import float32, int32, uint32, uint64

from ..runtime.arrays import Floats, Ids
from .compiler import kernel
from .lanes import Code, Float, FloatArray, Int, emitted
from .rows import (
    ROW_LANES,
    add_scaled_row,
    clear_row,
    copy_row,
    dot_rows,
    prefetch_row,
    prefetch_shared_row,
)

BOLDNESS = 2.0
_ROWS_AHEAD = 4  # between fetching a row and using it
_COPIES_AHEAD = 2  # likewise among one replica's copies, when they are merged


@emitted(ROW_LANES)
def _add_change(
    code: Code,
    total: FloatArray,
    new: FloatArray,
    new_start: Int,
    old: FloatArray,
    old_start: Int,
    width: Int,
) -> Float:
    """Add a row's change from `old` to `new` to `total` (width,), and return its squared length."""
    square = code.accumulator()
    with code.loop(width, ROW_LANES) as d:
        change = (new + new_start)[d] - (old + old_start)[d]
        total[d] += change
        square[0] = change.fma(change, square[0])
    return square[0].total()


@kernel
def borrow_rows(
    row_ids: Ids, shared: Floats, stride: int, copy_of_row: Ids, row_of_copy: Ids, copies: Floats
) -> int:
    """Copy each row of `shared` that `row_ids` names to `copies`, and return how many there are.

    The copies keep the order of the rows, and `row_ids` is changed to name the copies.
    `copy_of_row` (n_rows,) gets each shared row's copy, or −1. `row_of_copy` (n_rows + 1,) gets
    each copy's shared row.
    """
    # Mark the rows: 0 for a used one, and −1 for the others.
    for row in range(len(copy_of_row)):
        copy_of_row[row] = -1
    for i in range(len(row_ids)):
        copy_of_row[uint32(row_ids[i])] = 0

    # Number the used rows without a branch. A mark of −1 has every bit set, so it survives the `|`.
    n_copies = 0
    for row in range(len(copy_of_row)):
        mark = copy_of_row[row]
        row_of_copy[uint64(n_copies)] = row
        copy_of_row[row] = n_copies | mark
        n_copies += 1 + mark

    for copy in range(n_copies):
        upcoming_row = row_of_copy[min(copy + _ROWS_AHEAD, n_copies - 1)]
        prefetch_shared_row(shared, upcoming_row * stride, stride)
        prefetch_row(copies, (copy + _ROWS_AHEAD) * stride, stride)
        copy_row(copies, copy * stride, shared, row_of_copy[copy] * stride, stride)
    for i in range(len(row_ids)):
        row_ids[i] = copy_of_row[uint32(row_ids[i])]
    return n_copies


@kernel
def merge_rows(
    first: int,
    last: int,
    shared: Floats,
    stride: int,
    copy_of_row: Ids,
    copies: Floats,
    total: Floats,
) -> None:
    """Merge the replicas' changes into the rows of `shared` in range(first, last).

    `copy_of_row` (n_replicas, n_rows) and `copies` (n_replicas, n_floats) have what `borrow_rows`
    made for each replica. `total` (stride,) is scratch for Σd, and comes as zeros.
    """
    for row in range(first, last):
        prefetch_row(shared, min(row + _ROWS_AHEAD, last - 1) * stride, stride)
        n_changes = 0
        sum_of_squares = float32(0)
        for replica in range(len(copy_of_row)):
            start = copy_of_row[replica, row] * stride
            if start >= 0:  # the replica has a copy of this row
                replica_copies = copies[replica]
                prefetch_shared_row(replica_copies, start + _COPIES_AHEAD * stride, stride)
                square = _add_change(total, replica_copies, start, shared, row * stride, stride)
                sum_of_squares += square
                n_changes += 1
        if n_changes:
            # ‖Σd‖² ≤ n · Σ‖d‖², so a row with no more than BOLDNESS changes is never damped.
            square_of_sum = float32(0)
            if n_changes > BOLDNESS:
                square_of_sum = dot_rows(total, 0, total, 0, stride)
            limit = BOLDNESS * sum_of_squares
            scale = limit / square_of_sum if square_of_sum > limit else 1.0
            add_scaled_row(shared, row * stride, total, 0, scale, stride)
            clear_row(total, 0, stride)


@kernel
def lend_rows(matrix: Floats, stride: int, first_copy: int, snapshot: Floats, row_ids: Ids) -> None:
    """Copy the hot rows, which are the first of `matrix`, to its spare rows from `first_copy` on.

    `snapshot` (n_hot · stride,) gets the hot rows too, as they are now. Each of `row_ids` that
    names a hot row is changed to name the copy.
    """
    n_hot = len(snapshot) // stride
    copy_row(snapshot, 0, matrix, 0, len(snapshot))
    copy_row(matrix, first_copy * stride, snapshot, 0, len(snapshot))
    for i in range(len(row_ids)):
        row_ids[i] += int32(first_copy) if row_ids[i] < int32(n_hot) else int32(0)


@kernel
def return_rows(matrix: Floats, stride: int, first_copy: int, snapshot: Floats) -> None:
    """Merge the changes to the copies from `lend_rows` with other threads' changes to the hot rows.

    There are two changes d: this thread's, and that of all the others since the `snapshot`. They
    are merged with 1 in place of BOLDNESS. A row that only wavers around its optimum then wavers no
    further, however many threads there are. The copies and the `snapshot` are overwritten.
    """
    for start in range(0, len(snapshot), stride):
        prefetch_row(matrix, start + _ROWS_AHEAD * stride, stride)
        # The copy becomes this thread's change.
        copy_start = first_copy * stride + start
        add_scaled_row(matrix, copy_start, snapshot, start, -1.0, stride)
        sum_of_squares = dot_rows(matrix, copy_start, matrix, copy_start, stride)
        if sum_of_squares != 0:
            # The copy gains the other threads' change, and so becomes Σd.
            total = matrix[copy_start:]
            sum_of_squares += _add_change(total, matrix, start, snapshot, start, stride)
            square_of_sum = dot_rows(matrix, copy_start, matrix, copy_start, stride)
            scale = sum_of_squares / square_of_sum if square_of_sum > sum_of_squares else 1
            add_scaled_row(snapshot, start, matrix, copy_start, scale, stride)
            copy_row(matrix, start, snapshot, start, stride)
