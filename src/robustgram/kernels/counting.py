"""Count words, or add up their values, in stretches of a corpus."""

from typing import Any, NamedTuple

from numpy import uint64

from ..runtime.arrays import Doubles, Floats, Ids, Longs
from .compiler import kernel


class Tallies(NamedTuple):
    """What has been counted so far. The matrices are flat, with a column for each counted word."""

    uses: Any  # (n_cells · n_columns,), of the type of the amounts
    texts: Ids  # (n_groups · n_columns,): the number of texts that have the word
    last_texts: Longs  # (n_columns,): the last text that had the word, or −1


@kernel
def count_words(
    ids: Ids,
    columns: Ids,
    spans: tuple[Longs, Longs],
    labels: tuple[Longs, Longs, Longs],
    amounts: Any,
    tallies: Tallies,
) -> None:
    """Add the tokens in some stretches of `ids` (n_tokens,) to the `tallies`.

    `columns` (n_words,) has each word's column. `spans` has each stretch's start and stop in `ids`,
    and `labels` has its cell, its group and its text. The stretches of one text must come together.
    `amounts` says what a token of each stretch adds.
    """
    starts, stops = spans
    cells, groups, texts = labels
    uses, text_counts, last_texts = tallies
    n_columns = len(last_texts)
    for stretch in range(len(starts)):
        cell_start = cells[stretch] * n_columns
        group_start = groups[stretch] * n_columns
        text = texts[stretch]
        amount = amounts[stretch]
        for offset in range(starts[stretch], stops[stretch]):
            column = columns[uint64(ids[uint64(offset)])]
            uses[uint64(cell_start + column)] += amount
            text_counts[uint64(group_start + column)] += last_texts[uint64(column)] != text
            last_texts[uint64(column)] = text


@kernel
def sum_values(ids: Ids, values: Floats, cuts: Longs, sums: Doubles) -> None:
    """Add up two values of each word, over the stretches of `ids` between the rising `cuts`.

    `values` is (n_words, 2), and `sums` is (n_stretches, 3). Its last column counts the tokens
    whose first value is not 0.
    """
    for stretch in range(len(cuts) - 1):
        first_sum = 0.0
        second_sum = 0.0
        n_tokens = 0
        for offset in range(cuts[stretch], cuts[stretch + 1]):
            word = uint64(ids[uint64(offset)])
            first_sum += values[word, 0]
            second_sum += values[word, 1]
            n_tokens += values[word, 0] != 0
        sums[stretch, 0] += first_sum
        sums[stretch, 1] += second_sum
        sums[stretch, 2] += n_tokens
