"""Count co-occurrences one row of the matrix at a time, from the token offsets of the row's word.

`text` (n_tokens,) has word ids, with a GAP between lines and at both ends. `token_offsets` has
offsets in `text`, sorted by word.
"""

from numpy import int64, uint64

from ..runtime.arrays import Bytes, Doubles, Floats, Ids, Longs
from .compiler import kernel
from .rows import prefetch_ids

GAP = -1
WHOLE_PLACE = 1 << 32
_OCCURRENCES_AHEAD = 8  # between fetching the text around an occurrence and using it
_IDS_BEFORE = 24  # the fetched text starts so many tokens before the occurrence


@kernel
def list_offsets(
    text: Ids, first: int, last: int, cursors: Longs, advances: Longs, token_offsets: Ids
) -> None:
    """Fill `token_offsets` with the offsets in range(first, last), by a counting sort.

    `cursors` (n_words,) comes as the start of each word's list, and each occurrence moves it on by
    the word's entry in `advances` (n_words,). Both count in units of 1 / WHOLE_PLACE. With less
    than a whole place, some occurrences overwrite others, and an evenly spaced sample is left.
    """
    for offset in range(uint64(first), uint64(last)):
        if text[offset] != GAP:
            word = uint64(text[offset])
            token_offsets[uint64(cursors[word]) // uint64(WHOLE_PLACE)] = offset
            cursors[word] += advances[word]


@kernel
def count_rows(
    text: Ids,
    starts: Longs,
    token_offsets: Ids,
    weights: Doubles,
    rows: Longs,
    row_scales: Doubles,
    sums: Doubles,
    offsets: Longs,
    columns: Ids,
    values: Floats | Doubles,
    stop: Bytes,
) -> None:
    """Count the context words of each word in `rows` (n_rows,), as the rows of a CSR matrix.

    Word w occurs at token_offsets[starts[w]:starts[w + 1]]. A pair of tokens d apart counts
    weights[d − 1], which is positive. Each row is then multiplied by its word's entry in
    `row_scales` (n_words,). `sums` (n_columns,) is scratch, and comes as zeros. The last column
    counts its own word, and all the later ones.

    `offsets` (n_rows + 1,), which comes as zeros, `columns` and `values` get the matrix. `columns`
    needs room for one more than its entries. Another thread can end the work early by setting
    stop[0].
    """
    n_entries = 0
    last_column = len(sums) - 1
    last_occurrence = len(token_offsets) - 1
    for row, word in enumerate(rows):
        for i in range(starts[word], starts[word + 1]):
            if stop[0]:
                return
            upcoming_offset = token_offsets[min(i + _OCCURRENCES_AHEAD, last_occurrence)]
            prefetch_ids(text, upcoming_offset - _IDS_BEFORE)
            for direction in (-1, 1):
                token_offset = int64(token_offsets[i])
                for weight in weights:
                    token_offset += direction
                    context_word = text[uint64(token_offset)]
                    if context_word == GAP:
                        break
                    column = uint64(min(context_word, last_column))
                    # The column stays in the row only if it is new, which a sum of 0 shows.
                    columns[uint64(n_entries)] = column
                    n_entries += sums[column] == 0
                    sums[column] += weight
        offsets[row + 1] = n_entries
        scale = row_scales[word]
        for entry in range(uint64(offsets[row]), uint64(n_entries)):
            column = uint64(columns[entry])
            values[entry] = scale * sums[column]
            sums[column] = 0
