"""Find, combine and apply changes to rows, for workers that each have a copy of a matrix.

Changes are the rows' `numbers`, which rise, and their `values`. A table's rows may be padded.
"""

from numpy import float32

from ..runtime.arrays import Floats, Longs
from .compiler import kernel


@kernel
def take_changes(table: Floats, agreed: Floats, numbers: Longs, values: Floats) -> int:
    """List the rows that differ from `agreed`, and by how much. Return their number."""
    count = 0
    for number in range(len(agreed)):
        new, old, change, differing = table[number], agreed[number], values[count], 0
        for d in range(len(old)):
            change[d] = new[d] - old[d]
            differing += new[d] != old[d]
        numbers[count] = number
        count += differing > 0
    return count


@kernel
def add_changes(numbers: Longs, values: Floats, table: Floats) -> None:
    for at in range(len(numbers)):
        row, change = table[numbers[at]], values[at]
        for d in range(len(change)):
            row[d] += change[d]


@kernel
def restore_rows(numbers: Longs, agreed: Floats, table: Floats) -> None:
    for number in numbers:
        new, old = table[number], agreed[number]
        for d in range(len(old)):
            new[d] = old[d]


@kernel
def adasum(
    in_a: Longs, all_a: Floats, in_b: Longs, all_b: Floats, numbers: Longs, values: Floats
) -> int:
    """(1 − a·b / 2|a|²) a + (1 − a·b / 2|b|²) b for each row of either. Return their number."""
    i = j = count = 0
    while i < len(in_a) or j < len(in_b):
        has_a = j == len(in_b) or (i < len(in_a) and in_a[i] <= in_b[j])
        has_b = i == len(in_a) or (j < len(in_b) and in_b[j] <= in_a[i])
        numbers[count], both = in_a[i] if has_a else in_b[j], values[count]
        a, b = all_a[i] if has_a else all_b[j], all_b[j] if has_b else all_a[i]
        of_a, of_b = float32(1), float32(0)
        if has_a and has_b:
            ab, aa, bb = float32(0), float32(1e-30), float32(1e-30)
            for d in range(len(a)):
                ab, aa, bb = ab + a[d] * b[d], aa + a[d] * a[d], bb + b[d] * b[d]
            of_a, of_b = float32(1 - ab / (2 * aa)), float32(1 - ab / (2 * bb))
        for d in range(len(a)):
            both[d] = of_a * a[d] + of_b * b[d]
        i, j, count = i + has_a, j + has_b, count + 1
    return count
