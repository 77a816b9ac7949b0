"""Count co-occurrences one row of the matrix at a time, from the token offsets of the row's word.

`text` (n_tokens,) has word ids, with a GAP between lines and at both ends. `token_offsets` has
offsets in `text`, sorted by word.
"""

from numpy import int64, uint64

from ..runtime.arrays import Bytes, Doubles, Ids, Longs
from .compiler import kernel

GAP = -1


@kernel
def list_offsets(text: Ids, first: int, last: int, cursors: Longs, token_offsets: Ids) -> None:
    """Fill `token_offsets` with the offsets in range(first, last), by a counting sort.

    `cursors` (n_words,) comes as the start of each word's list, and ends as the list's stop.
    """
    for offset in range(first, last):
        if text[offset] != GAP:
            token_offsets[cursors[text[offset]]] = offset
            cursors[text[offset]] += 1


@kernel
def count_rows(
    text: Ids,
    starts: Longs,
    token_offsets: Ids,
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
    """Count the context words of each word in `rows`, as rows of a CSR matrix.

    Word w occurs at token_offsets[starts[w]:starts[w + 1]]. A pair of tokens d apart counts
    weights[d − 1], which is positive. `sums` (n_words,), which comes as zeros, and `touched`
    (n_words + 1,) are scratch.

    `sizes` (n_words,) gets the number of entries in each row. Unless `offsets` is empty, `columns`
    and `values` get row w's entries from offsets[w] on. Another thread can end the work early by
    setting stop[0].
    """
    for row in rows:
        n_touched = 0  # the distinct context words so far
        for i in range(starts[row], starts[row + 1]):
            if stop[0]:
                return
            for direction in (-1, 1):
                token_offset = int64(token_offsets[i])
                for weight in weights:
                    token_offset += direction
                    if text[uint64(token_offset)] == GAP:
                        break
                    context_word = uint64(text[uint64(token_offset)])
                    # The word stays in the list only if it is new, which its sum of 0 shows.
                    touched[uint64(n_touched)] = context_word
                    n_touched += sums[context_word] == 0
                    sums[context_word] += weight
        sizes[row] = n_touched
        for i in range(n_touched):
            if len(offsets):
                column = touched[i]
                value = sums[column]
                columns[offsets[row] + i] = column
                values[offsets[row] + i] = value
            sums[touched[i]] = 0
