"""Loops over the uses of words: find them, embed them, and find repeats and neighbours.

`ids` (n_tokens,) has the word id of each token, and `places` has token offsets.
"""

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
from .sampling import GOLDEN_GAMMA, random_bits

# What `count_repeats` does with a piece. The two are bits, and may be combined.
LOOK = 1
ENTER = 2

_FILTER_BITS = 4  # the bits that a run of tokens sets in the Bloom filter, all in one slot
_USES_AHEAD = 3  # between fetching a use's tokens and embedding it


@kernel
def list_uses(ids: Ids, first: int, cursors: Longs, places: Any) -> None:
    """Write each token's offset to its word's list in `places`, by a counting sort.

    `ids` is a block of the corpus that starts at the token offset `first`. `cursors` (n_words,) has
    the next free index of each word's list, or −1 for a word that is left out.
    """
    for i in range(len(ids)):
        word = uint64(ids[i])
        if cursors[word] >= 0:
            places[uint64(cursors[word])] = first + i
            cursors[word] += 1


class Tables(NamedTuple):
    """What a word adds to the uses that it stands near. The matrices are flat."""

    weights: Floats  # (n_words,): each word's weight, times the scale of its row of `contexts`
    rows: Ids  # (n_words,): each word's row in the next two matrices
    contexts: Any  # (n_rows · width,): in signed bytes, since fetching these is most of the work
    adjacent: Floats  # (n_rows · narrow,): for a word just before or just after a use
    width: int  # of a row of `contexts`
    narrow: int  # the width of a row of `adjacent`
    nearness: Floats  # (window + 1,): the weight of a word at each distance, from 0
    length: float  # to which a use's context is scaled


@inline
def _line_of(lines: Longs, offset: int) -> int:
    """The line that has the token at `offset`, by a binary search without branches."""
    first = 0
    n_candidates = len(lines) - 1
    while n_candidates > 1:
        half = n_candidates >> 1
        first += half * (lines[uint64(first + half)] <= offset)
        n_candidates -= half
    return first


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
    """Fill in a row of `uses` for the token at each of `places` (n_uses,).

    `uses` is flat, (n_uses · (width + 2 · narrow),), and comes as zeros. A row has the use's
    context, the word just before the use, and the word just after. A use with no context keeps its
    zeros.

    The context lies along Σ weight · nearness · row, over the words around the use in its line.
    The word itself is left out, and so is any word that is non-zero in `own` (n_words,).
    `lines` (n_lines + 1,) has the token offsets at which lines start, and then the last one's stop.

    `room` is scratch for a window's row ids and factors. Both arrays come as zeros, and have
    MOST_ROWS entries to spare.
    """
    weights, rows, contexts, adjacent, width, narrow, nearness, length = tables
    context_rows, factors = room
    window = len(nearness) - 1
    last_use = len(places) - 1
    for i in range(len(places)):
        offset = places[i]
        use_start = i * (width + 2 * narrow)
        next_offset = places[min(i + 1, last_use)]
        line = _line_of(lines, offset)

        # Fetch the tokens around a later use, and the rows of the words around the next use.
        prefetch_ids(ids, max(places[min(i + _USES_AHEAD, last_use)] - window, 0))
        for nearby in range(max(next_offset - window, 0), min(next_offset + window + 1, len(ids))):
            word = uint64(ids[uint64(nearby)])
            prefetch_bytes(contexts, rows[word] * width, width)

        # List the context words' rows and factors.
        n_context = 0
        used_word = ids[uint64(offset)]
        window_start = max(offset - window, lines[line])
        window_stop = min(offset + window + 1, lines[line + 1])
        for nearby in range(window_start, window_stop):
            word = uint64(ids[uint64(nearby)])
            context_rows[uint64(n_context)] = rows[word]
            factors[uint64(n_context)] = weights[word] * nearness[uint64(abs(nearby - offset))]
            n_context += (ids[uint64(nearby)] != used_word) & (own[word] == 0)

        # The rows are added MOST_ROWS at a time, so the list is padded with factors of zero.
        for padding in range(n_context, n_context + MOST_ROWS - 1):
            factors[uint64(padding)] = 0
        for first in range(0, n_context, MOST_ROWS):
            gather_bytes(uses, use_start, contexts, context_rows, factors, first, width)

        square = dot_rows(uses, use_start, uses, use_start, width)
        if square > 0:
            scale_row(uses, use_start, uses, use_start, length / math.sqrt(square), width)
            for side in range(2):  # the token before, and the token after
                neighbour = offset + 2 * side - 1
                if lines[line] <= neighbour < lines[line + 1]:
                    row_start = rows[uint64(ids[uint64(neighbour)])] * narrow
                    side_start = use_start + width + side * narrow
                    add_scaled_row(uses, side_start, adjacent, row_start, float32(1), narrow)


@kernel
def count_repeats(
    ids: Ids, pieces: Longs, salts: Longs, size: int, seen: Bits, steps: int, repeats: Longs
) -> None:
    """For each piece of text, count its runs of `size` tokens that earlier pieces have too.

    `pieces` (n_pieces, 2) has token offsets, start and stop. Only pieces with the same value in
    `salts` (n_pieces,) can match. The counts are added to `repeats` (n_pieces,).

    `seen` is a Bloom filter of runs, whose length is a power of two. `steps` says whether a piece
    is looked up in the filter (LOOK), entered in it (ENTER), or first one and then the other.
    """
    # Each piece gets two passes, one for each step, so that its runs do not match one another.
    for pass_number in range(2 * len(pieces)):
        piece = pass_number // 2
        step = steps & (LOOK + pass_number % 2)  # LOOK, then ENTER, or 0 if that is not wanted
        first_run_end = pieces[piece, 0] + size - 1
        stop = pieces[piece, 1] if step else 0
        for run_end in range(first_run_end, stop):
            run_hash: Any = uint64(random_bits(salts[piece], 0))
            for offset in range(run_end + 1 - size, run_end + 1):
                run_hash = (run_hash + uint64(ids[uint64(offset)])) * GOLDEN_GAMMA

            # The low bits choose a slot. From the top, each six bits choose one of its 64 bits.
            bits = uint64(random_bits(run_hash, 1))
            mask = uint64(0)
            for k in range(_FILTER_BITS):
                bit_number = (bits >> uint64(58 - 6 * k)) & uint64(63)
                mask |= uint64(1) << bit_number
            slot = bits & uint64(len(seen) - 1)
            if step == LOOK:
                repeats[piece] += (seen[slot] & mask) == mask
            else:
                seen[slot] |= mask


@kernel
def take_largest(values: Floats, columns: Longs, found: Floats) -> None:
    """Move the k largest of each row of `values` (n_rows, n_columns) to `found` (n_rows, k).

    `found` comes as −∞, and gets the values from the largest down. `columns` (n_rows, k) gets their
    columns. In `values` they are replaced by −∞, so that another call finds the next largest.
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
                    if found[row, rank - 1] >= value:
                        break
                    smaller_column = columns[row, rank - 1]
                    found[row, rank] = found[row, rank - 1]
                    columns[row, rank] = smaller_column
                    rank -= 1
                found[row, rank] = value
                columns[row, rank] = column
                threshold = found[row, last_rank]
        for rank in range(last_rank + 1):
            if found[row, rank] > -math.inf:
                values[row, columns[row, rank]] = -math.inf
