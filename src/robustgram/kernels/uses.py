"""Loops over the uses of words: find them, embed them, and shuffle their documents."""

import math
from typing import Any

from numpy import float32, uint64

from ..runtime.arrays import Bits, Bytes, Doubles, Floats, Ids, Longs
from .compiler import kernel
from .lanes import FLOAT, FLOATS, INT, LANES, Code, Pointer, Scalar, emitted
from .rows import add_scaled_row, clear_row, prefetch_shared_row
from .sampling import random_bits

_LOW = (1 << 32) - 1


@emitted(FLOAT, FLOATS, INT, INT)
def _square(code: Code, matrix: Pointer, start: Scalar, width: Scalar) -> Scalar:
    total, row = code.accumulator(), matrix + start
    with code.loop(width, LANES) as d:
        total[0] = row[d].fma(row[d], total[0])
    return total[0].total()


@kernel
def list_uses(ids: Ids, first: int, cursors: Longs, places: Longs) -> None:
    """Write each token's place, counted from `first`, at its word's cursor, unless that is −1."""
    for at in range(len(ids)):
        word = uint64(ids[at])
        if cursors[word] >= 0:
            places[uint64(cursors[word])] = first + at
            cursors[word] += 1


@kernel
def add_uses(
    ids: Ids,
    places: Longs,
    lines: Longs,
    owners: Longs,
    own: Bytes,
    weights: Floats,
    rows: Ids,
    table: Floats,
    width: int,
    window: int,
    use: Floats,
    sums: Floats,
    counts: Doubles,
) -> None:
    """Add each use's vector to its owner's row of `sums`, and count it, if it has a context.

    The vector is the unit vector along Σ weight · (window + 1 − distance) · row of `table`, over
    the words around the use, within its row of `lines`. The word itself and the `own` are left out.
    """
    for i in range(len(places)):
        at, soon = places[i], places[min(i + 1, len(places) - 1)]
        for near in range(max(soon - window, 0), min(soon + window + 1, len(ids))):
            prefetch_shared_row(table, rows[uint64(ids[uint64(near)])] * width, width)
        clear_row(use, 0, width)
        for near in range(max(at - window, lines[i, 0]), min(at + window + 1, lines[i, 1])):
            word = uint64(ids[uint64(near)])
            if ids[uint64(near)] != ids[uint64(at)] and not own[word]:
                weight = weights[word] * float32(window + 1 - abs(near - at))
                add_scaled_row(use, 0, table, rows[word] * width, weight, width)
        square = _square(use, 0, width)
        if square > 0:
            add_scaled_row(sums, owners[i] * width, use, 0, 1 / math.sqrt(square), width)
            counts[owners[i]] += 1


@kernel
def add_neighbours(
    ids: Ids,
    places: Longs,
    lines: Longs,
    owners: Longs,
    rows: Ids,
    table: Floats,
    width: int,
    sums: Floats,
) -> None:
    """Add the rows of the words just before and after each use to its owner's pair of sums."""
    for i in range(len(places)):
        for side in range(2):
            near = places[i] + 2 * side - 1
            if lines[i, 0] <= near < lines[i, 1]:
                row, to = rows[uint64(ids[uint64(near)])], 2 * owners[i] + side
                add_scaled_row(sums, to * width, table, row * width, float32(1), width)


@kernel
def shuffle_groups(
    vectors: Floats,
    squares: Doubles,
    width: int,
    groups: Ids,
    firsts: Longs,
    terms: Doubles,
    ordered: bool,
    seed: int,
    sums: Floats,
    owns: Doubles,
    spreads: Doubles,
) -> None:
    """Give the groups' spread as they are, and then after each of a run of shuffles.

    A group's term is scale · (‖Σ x‖² − discount · Σ ‖x‖²), over its vectors x or, if `ordered`,
    those of all groups up to it. `terms` has the scales and discounts, and later groups have none.
    Item i is shuffled among those from firsts[i] on, which is where its stratum starts.
    """
    for number in range(len(spreads)):
        for i in range(len(groups) if number else 0):
            bits = random_bits(seed, number * len(groups) + i) & _LOW
            other = uint64(firsts[i] + ((bits * (i + 1 - firsts[i])) >> 32))
            groups[i], groups[other] = groups[other], groups[i]
        for group in range(len(terms)):
            clear_row(sums, group * width, width)
            owns[group] = 0
        for i in range(len(groups)):
            if groups[i] < len(terms):
                add_scaled_row(sums, groups[i] * width, vectors, i * width, float32(1), width)
                owns[uint64(groups[i])] += squares[i]
        spread = 0.0
        for group in range(len(terms)):
            if ordered and group:
                add_scaled_row(sums, group * width, sums, (group - 1) * width, float32(1), width)
                owns[group] += owns[group - 1]
            square = _square(sums, group * width, width)
            spread += terms[group, 0] * (square - terms[group, 1] * owns[group])
        spreads[number] = spread


@kernel
def count_repeats(
    ids: Ids, pieces: Longs, salts: Longs, size: int, seen: Bits, repeats: Longs
) -> None:
    """For each piece, count its runs of `size` tokens, and those in earlier pieces of its salt.

    A piece is a start and a stop. `seen` is a Bloom filter, whose length is a power of two.
    """
    for turn in range(2 * len(pieces)):  # a piece is looked up, and then put in
        piece, looking = turn // 2, turn % 2 == 0
        for last in range(pieces[piece, 0] + size - 1, pieces[piece, 1]):
            mixed: Any = uint64(random_bits(salts[piece], 0))
            for at in range(last + 1 - size, last + 1):
                mixed = (mixed + uint64(ids[uint64(at)])) * uint64(0x9E3779B97F4A7C15)
            bits, mask = uint64(random_bits(mixed, 1)), uint64(0)
            for part in range(4):
                mask |= uint64(1) << ((bits >> uint64(58 - 6 * part)) & uint64(63))
            slot = bits & uint64(len(seen) - 1)
            if looking:
                repeats[piece, 0] += 1
                repeats[piece, 1] += seen[slot] & mask == mask
            else:
                seen[slot] |= mask
