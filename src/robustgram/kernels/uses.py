"""Loops over the uses of words: find them, embed them, and find repeats and neighbours."""

import math
from typing import Any, NamedTuple

from numpy import float32, uint64

from ..runtime.arrays import Bits, Bytes, Floats, Ids, Longs
from .compiler import inline, kernel
from .rows import (
    MOST_ROWS,
    add_scaled_row,
    dot_rows,
    gather_bytes,
    prefetch_bytes,
    prefetch_ids,
    scale_row,
)
from .sampling import random_bits


@kernel
def list_uses(ids: Ids, first: int, cursors: Longs, places: Any) -> None:
    """Write each token's place, counted from `first`, at its word's cursor, unless that is −1."""
    for at in range(len(ids)):
        word = uint64(ids[at])
        if cursors[word] >= 0:
            places[uint64(cursors[word])] = first + at
            cursors[word] += 1


class Tables(NamedTuple):
    """What a word adds to the uses that it stands near. The matrices are flat."""

    weights: Floats  # with the scale of the word's row of `contexts`
    rows: Ids  # each word's, in the next two
    contexts: Any  # in bytes, since fetching them is most of the work
    adjacent: Floats
    width: int  # of `contexts`
    narrow: int  # the width of `adjacent`
    nearness: Floats  # the weight of a word at each distance, from 0
    length: float  # of a context


@inline
def _line_of(lines: Longs, place: int) -> int:
    low, size = 0, len(lines) - 1
    while size > 1:
        half = size >> 1
        low += half * (lines[uint64(low + half)] <= place)
        size -= half
    return low


@kernel
def embed_uses(
    ids: Ids,
    lines: Longs,
    places: Longs,
    own: Bytes,
    tables: Tables,
    uses: Floats,
    room: tuple[Ids, Floats],
) -> None:
    """Fill in the row of the use at each place. The rows come as zeros.

    A row has the use's context, the word just before it, and the word just after. The context lies
    along Σ weight · nearness · row, over the words around it in its line, less the word itself and
    the `own`. A use with no context keeps its zeros. The arrays of `room` come as zeros, and hold
    a window's rows and weights, with MOST_ROWS to spare.
    """
    weights, rows, contexts, adjacent, width, narrow, nearness, length = tables
    numbers, factors = room
    window, last = len(nearness) - 1, len(places) - 1
    for i in range(len(places)):
        at, use = places[i], i * (width + 2 * narrow)
        soon, line = places[min(i + 1, last)], _line_of(lines, at)
        prefetch_ids(ids, max(places[min(i + 3, last)] - window, 0))
        for near in range(max(soon - window, 0), min(soon + window + 1, len(ids))):
            prefetch_bytes(contexts, rows[uint64(ids[uint64(near)])] * width, width)
        size, itself = 0, ids[uint64(at)]
        for near in range(max(at - window, lines[line]), min(at + window + 1, lines[line + 1])):
            word = uint64(ids[uint64(near)])
            numbers[uint64(size)] = rows[word]
            factors[uint64(size)] = weights[word] * nearness[uint64(abs(near - at))]
            size += (ids[uint64(near)] != itself) & (own[word] == 0)
        for spare in range(size, size + MOST_ROWS - 1):
            factors[uint64(spare)] = 0
        for first in range(0, size, MOST_ROWS):
            gather_bytes(uses, use, contexts, numbers, factors, first, width)
        square = dot_rows(uses, use, uses, use, width)
        if square > 0:
            scale_row(uses, use, uses, use, length / math.sqrt(square), width)
            for side in range(2):
                if lines[line] <= at + 2 * side - 1 < lines[line + 1]:
                    row = rows[uint64(ids[uint64(at + 2 * side - 1)])] * narrow
                    to = use + width + side * narrow
                    add_scaled_row(uses, to, adjacent, row, float32(1), narrow)


LOOK, ENTER = 1, 2  # what `count_repeats` does with a piece


@kernel
def count_repeats(
    ids: Ids, pieces: Longs, salts: Longs, size: int, seen: Bits, steps: int, repeats: Longs
) -> None:
    """For each piece, count its runs of `size` tokens that earlier pieces of its salt have.

    A piece is a start and a stop. `seen` is a Bloom filter, whose length is a power of two. The
    `steps` say whether a piece is looked up in it, then entered, or both.
    """
    for turn in range(2 * len(pieces)):
        piece, step = turn // 2, steps & (1 + turn % 2)
        for last in range(pieces[piece, 0] + size - 1, pieces[piece, 1] if step else 0):
            mixed: Any = uint64(random_bits(salts[piece], 0))
            for at in range(last + 1 - size, last + 1):
                mixed = (mixed + uint64(ids[uint64(at)])) * uint64(0x9E3779B97F4A7C15)
            bits, mask = uint64(random_bits(mixed, 1)), uint64(0)
            for part in range(4):
                mask |= uint64(1) << ((bits >> uint64(58 - 6 * part)) & uint64(63))
            slot = bits & uint64(len(seen) - 1)
            if step == LOOK:
                repeats[piece] += seen[slot] & mask == mask
            else:
                seen[slot] |= mask


@kernel
def take_largest(values: Floats, columns: Longs, found: Floats) -> None:
    """Move each row's largest values to `found`, which comes as −∞, from the largest down."""
    last = columns.shape[1] - 1
    for row in range(len(values)):
        least = float32(-math.inf)
        for column in range(values.shape[1]):
            value = values[row, uint64(column)]
            if value > least:
                at = last
                while at > 0:
                    if found[row, at - 1] >= value:
                        break
                    found[row, at], columns[row, at] = found[row, at - 1], columns[row, at - 1]
                    at -= 1
                found[row, at], columns[row, at] = value, column
                least = found[row, last]
        for rank in range(last + 1):
            if found[row, rank] > -math.inf:
                values[row, columns[row, rank]] = -math.inf
