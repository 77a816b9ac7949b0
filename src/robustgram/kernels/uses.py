"""Loops over the uses of words: find them, and embed them.

A use is one occurrence of a word in the corpus. To embed a use is to make a vector for it from the
words around it. `ids` (n_tokens,) has the word id of each token.
"""

import math
from typing import Any, NamedTuple

from numpy import float32, uint64

from ..runtime.arrays import Bytes, Floats, Ids, Longs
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

_USES_AHEAD = 3  # between fetching a use's tokens and embedding it


@kernel
def list_uses(ids: Ids, first: int, cursors: Longs, token_offsets: Any) -> None:
    """Write each token's offset to its word's list in `token_offsets`, by a counting sort.

    `ids` is a block of the corpus that starts at the token offset `first`. `cursors` (n_words,) has
    the next free index of each word's list, or −1 for a word that is left out.
    """
    for i in range(len(ids)):
        word = uint64(ids[i])
        if cursors[word] >= 0:
            token_offsets[uint64(cursors[word])] = first + i
            cursors[word] += 1


class Tables(NamedTuple):
    """What a word adds to the uses that it stands near. The matrices are flat."""

    weights: Floats  # (n_words,): each word's weight, times the scale of its row of `contexts`
    table_rows: Ids  # (n_words,): each word's row in the next two matrices
    contexts: Any  # (n_rows · context_dim,): signed bytes, as fetching them is most of the work
    adjacent: Floats  # (n_rows · adjacent_dim,): for a word just before or just after a use
    context_dim: int  # the width of a row of `contexts`
    adjacent_dim: int  # the width of a row of `adjacent`
    distance_weights: Floats  # (window + 1,): the weight of a word at each distance, from 0
    context_length: float  # the length to which the vector of a use's context is scaled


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
    token_offsets: Longs,
    is_excluded: Bytes,
    tables: Tables,
    uses: Floats,
    scratch: tuple[Ids, Floats],
) -> None:
    """Fill in a row of `uses` for the token at each of `token_offsets` (n_uses,).

    `uses` is flat, (n_uses · (context_dim + 2 · adjacent_dim),), and comes as zeros. A row has the
    use's context, the word just before the use, and the word just after. A use with no context
    keeps its zeros.

    The context is Σ weight · distance weight · row, over the words around the use in its line,
    scaled to `context_length`. The word itself is left out, and so is any word that is non-zero in
    `is_excluded` (n_words,). `lines` (n_lines + 1,) has the token offsets at which lines start, and
    then the last one's stop.

    `scratch` has room for a window's row ids and factors. Both arrays come as zeros, and have
    MOST_ROWS entries to spare.
    """
    weights = tables.weights
    table_rows = tables.table_rows
    contexts = tables.contexts
    adjacent = tables.adjacent
    context_dim = tables.context_dim
    adjacent_dim = tables.adjacent_dim
    distance_weights = tables.distance_weights
    context_length = tables.context_length
    context_rows, factors = scratch
    window = len(distance_weights) - 1
    last_use = len(token_offsets) - 1
    for i in range(len(token_offsets)):
        offset = token_offsets[i]
        use_start = i * (context_dim + 2 * adjacent_dim)
        next_offset = token_offsets[min(i + 1, last_use)]
        line = _line_of(lines, offset)

        # Fetch the tokens around a later use, and the rows of the words around the next use.
        prefetch_ids(ids, max(token_offsets[min(i + _USES_AHEAD, last_use)] - window, 0))
        for nearby in range(max(next_offset - window, 0), min(next_offset + window + 1, len(ids))):
            word = uint64(ids[uint64(nearby)])
            prefetch_bytes(contexts, table_rows[word] * context_dim, context_dim)

        # List the context words' rows and factors. A word that is left out is written too, but is
        # not counted, and so is overwritten.
        n_context = 0
        used_word = ids[uint64(offset)]
        window_start = max(offset - window, lines[line])
        window_stop = min(offset + window + 1, lines[line + 1])
        for nearby in range(window_start, window_stop):
            word = uint64(ids[uint64(nearby)])
            context_rows[uint64(n_context)] = table_rows[word]
            factors[uint64(n_context)] = (
                weights[word] * distance_weights[uint64(abs(nearby - offset))]
            )
            n_context += (ids[uint64(nearby)] != used_word) & (is_excluded[word] == 0)

        # The rows are added MOST_ROWS at a time, so the list is padded with factors of zero.
        for padding in range(n_context, n_context + MOST_ROWS - 1):
            factors[uint64(padding)] = 0
        for first in range(0, n_context, MOST_ROWS):
            gather_bytes(uses, use_start, contexts, context_rows, factors, first, context_dim)

        square = dot_rows(uses, use_start, uses, use_start, context_dim)
        if square > 0:
            scale_row(
                uses, use_start, uses, use_start, context_length / math.sqrt(square), context_dim
            )
            for side in range(2):  # the token before, and the token after
                neighbour = offset + 2 * side - 1
                if lines[line] <= neighbour < lines[line + 1]:
                    row_start = table_rows[uint64(ids[uint64(neighbour)])] * adjacent_dim
                    side_start = use_start + context_dim + side * adjacent_dim
                    add_scaled_row(uses, side_start, adjacent, row_start, float32(1), adjacent_dim)
