"""Find the largest values in each row of a matrix, such as a word's nearest neighbours."""

import math

from numpy import float32, uint64

from ..runtime.arrays import Floats, Longs
from .compiler import kernel


@kernel
def take_largest(values: Floats, columns: Longs, largest: Floats) -> None:
    """Move the k largest of each row of `values` (n_rows, n_columns) to `largest` (n_rows, k).

    `largest` must be filled with −∞, and gets the values from the largest down. `columns`
    (n_rows, k) gets their columns. In `values` they are replaced by −∞, so that another call finds
    the next largest.
    """
    last_rank = columns.shape[1] - 1
    for row in range(len(values)):
        threshold = float32(-math.inf)  # the smallest of the k largest so far
        for column in range(values.shape[1]):
            value = values[row, uint64(column)]
            if value > threshold:
                # Insert the value, and move the smaller ones down by a rank.
                rank = last_rank
                while rank > 0:
                    if largest[row, rank - 1] >= value:
                        break
                    smaller_column = columns[row, rank - 1]
                    largest[row, rank] = largest[row, rank - 1]
                    columns[row, rank] = smaller_column
                    rank -= 1
                largest[row, rank] = value
                columns[row, rank] = column
                threshold = largest[row, last_rank]
        for rank in range(last_rank + 1):
            if largest[row, rank] > -math.inf:
                values[row, columns[row, rank]] = -math.inf
