"""Count words in stretches of a corpus."""

from typing import NamedTuple

from numpy import uint64

from ..runtime.arrays import Ids, Longs
from .compiler import kernel


class Tallies(NamedTuple):
    """What has been counted so far. The matrices are flat, with a column for each counted word."""

    uses: Ids  # (n_cells · n_columns,)
    texts: Ids  # (n_groups · n_columns,): the number of texts that have the word
    last_texts: Longs  # (n_columns,): the last text that had the word, or −1


@kernel
def count_words(
    ids: Ids,
    columns: Ids,
    spans: tuple[Longs, Longs],
    labels: tuple[Longs, Longs, Longs],
    tallies: Tallies,
) -> None:
    """Add the tokens in some stretches of `ids` (n_tokens,) to the `tallies`.

    `columns` (n_words,) has each word's column. `spans` has each stretch's start and stop in `ids`,
    and `labels` has its cell, its group and its text. The stretches of one text must come together.
    """
    starts, stops = spans
    cells, groups, texts = labels
    uses, text_counts, last_texts = tallies
    n_columns = len(last_texts)
    for stretch in range(len(starts)):
        cell_start = cells[stretch] * n_columns
        group_start = groups[stretch] * n_columns
        text = texts[stretch]
        for offset in range(starts[stretch], stops[stretch]):
            column = columns[uint64(ids[uint64(offset)])]
            uses[uint64(cell_start + column)] += 1
            text_counts[uint64(group_start + column)] += last_texts[uint64(column)] != text
            last_texts[uint64(column)] = text
