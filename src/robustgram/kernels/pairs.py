"""Count co-occurrences one row of the matrix at a time, from the places of the row's word."""

import numpy as np

from ..runtime.arrays import Bytes, Doubles, Ids, Longs
from .compiler import kernel

GAP = -1  # stands between lines


@kernel
def list_places(text: Ids, first: int, last: int, cursors: Longs, places: Ids) -> None:
    """A counting sort of the places from `first` to `last` by word. `cursors` start each list."""
    for at in range(first, last):
        if text[at] != GAP:
            places[cursors[text[at]]] = at
            cursors[text[at]] += 1


@kernel
def count_rows(
    text: Ids,
    starts: Longs,
    places: Ids,
    weights: Doubles,
    rows: Longs,
    sums: Doubles,
    touched: Ids,
    sizes: Longs,
    offsets: Longs,
    columns: Ids,
    values: Doubles,
    stop: Bytes,
) -> None:
    """Give each of `rows` its size and, unless `offsets` is empty, its entries from its offset.

    `text` starts and ends with a GAP. A pair d apart counts weights[d − 1], which is positive.
    `sums` is a row of zeros, and `touched` has room for one more than that.
    """
    for row in rows:
        size = 0
        for i in range(starts[row], starts[row + 1]):
            if stop[0]:
                return
            for direction in (-1, 1):
                at = np.int64(places[i])
                for weight in weights:
                    at += direction
                    if text[np.uint64(at)] == GAP:
                        break
                    other = np.uint64(text[np.uint64(at)])
                    touched[np.uint64(size)] = other
                    size += sums[other] == 0
                    sums[other] += weight
        sizes[row] = size
        for i in range(size):
            if len(offsets):
                columns[offsets[row] + i], values[offsets[row] + i] = touched[i], sums[touched[i]]
            sums[touched[i]] = 0
