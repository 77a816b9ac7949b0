"""Find, combine and apply changes to rows, for workers that each have a copy of a matrix.

A set of changes is two arrays: `row_ids` (n_changed,), which rise, and `values` (n_changed, dim).
`agreed` (n_rows, dim) is the matrix on which all copies last agreed. A `matrix` (n_rows, dim or
more) may have padded rows.
"""

from numpy import float32

from ..runtime.arrays import Floats, Longs
from .compiler import kernel

_TINY = 1e-30  # added to a squared length, so that a change of zero can be divided by


@kernel
def find_changes(matrix: Floats, agreed: Floats, row_ids: Longs, values: Floats) -> int:
    """List the rows that differ from `agreed`, and by how much. Return the number of such rows.

    `row_ids` and `values` are filled in, and need room for every row.
    """
    n_changed = 0
    for row_id in range(len(agreed)):
        new = matrix[row_id]
        old = agreed[row_id]
        change = values[n_changed]
        n_differences = 0
        for d in range(len(old)):
            change[d] = new[d] - old[d]
            n_differences += new[d] != old[d]
        row_ids[n_changed] = row_id
        n_changed += n_differences > 0  # the next row overwrites one that has not changed
    return n_changed


@kernel
def add_changes(row_ids: Longs, values: Floats, matrix: Floats) -> None:
    """matrix[row_ids, :dim] += values"""
    for i in range(len(row_ids)):
        row = matrix[row_ids[i]]
        change = values[i]
        for d in range(len(change)):
            row[d] += change[d]


@kernel
def restore_rows(row_ids: Longs, agreed: Floats, matrix: Floats) -> None:
    """matrix[row_ids, :dim] = agreed[row_ids]"""
    for row_id in row_ids:
        new = matrix[row_id]
        old = agreed[row_id]
        for d in range(len(old)):
            new[d] = old[d]


@kernel
def adasum(
    a_row_ids: Longs,
    a_values: Floats,
    b_row_ids: Longs,
    b_values: Floats,
    row_ids: Longs,
    values: Floats,
) -> int:
    """Merge two sets of changes into `row_ids` and `values`, and return the number of rows.

    A row with two changes a and b gets  (1 − a·b / 2|a|²) a + (1 − a·b / 2|b|²) b.
    This is Adasum, which adds orthogonal changes and averages parallel ones. A row with one change
    keeps that change.
    """
    i = 0  # the next change of set a
    j = 0  # the next change of set b
    n_merged = 0
    while i < len(a_row_ids) or j < len(b_row_ids):
        # Take the lowest row that is left, from whichever sets have it.
        in_a = j == len(b_row_ids) or (i < len(a_row_ids) and a_row_ids[i] <= b_row_ids[j])
        in_b = i == len(a_row_ids) or (j < len(b_row_ids) and b_row_ids[j] <= a_row_ids[i])
        row_ids[n_merged] = a_row_ids[i] if in_a else b_row_ids[j]
        merged = values[n_merged]

        # A lone change stands for both a and b, with the factors 1 and 0.
        a = a_values[i] if in_a else b_values[j]
        b = b_values[j] if in_b else a_values[i]
        a_factor = float32(1)
        b_factor = float32(0)
        if in_a and in_b:
            dot = float32(0)
            a_square = float32(_TINY)
            b_square = float32(_TINY)
            for d in range(len(a)):
                dot += a[d] * b[d]
                a_square += a[d] * a[d]
                b_square += b[d] * b[d]
            a_factor = float32(1 - dot / (2 * a_square))
            b_factor = float32(1 - dot / (2 * b_square))
        for d in range(len(a)):
            merged[d] = a_factor * a[d] + b_factor * b[d]
        i += in_a
        j += in_b
        n_merged += 1
    return n_merged
