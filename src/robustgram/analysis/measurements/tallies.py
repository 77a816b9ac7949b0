"""Count words or phrases in some spans of a corpus, with a row for each cell of the text."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...corpus.encoded import Corpus, new_ids_of
from ...kernels.counting import Tallies, count_words
from ...runtime import spool
from ...runtime.arrays import Doubles, Ids, Key, Longs, read_only


class Spans(NamedTuple):
    """Stretches of tokens, in order and without overlaps. Every array is (n_spans,)."""

    starts: Longs
    stops: Longs
    cells: Longs
    groups: Longs
    texts: Longs
    amounts: Doubles | None = None  # what a token of each span counts for, if that is not 1

    def in_one_cell(self) -> "Spans":
        zeros = np.zeros_like(self.cells)
        return self._replace(cells=zeros, groups=zeros)


class Items(Protocol):
    """Things that can be counted, which are numbered from 0."""

    @property
    def names(self) -> list[Key]: ...

    @property
    def length(self) -> int:
        """The number of tokens that an item has."""

    def numbers_in(self, start: int, stop: int) -> Ids:
        """The item that starts at each of these token offsets, or `len(names)` if none does."""


@dataclass(frozen=True)
class Words:
    """The words of a corpus as `Items`."""

    corpus: Corpus
    length = 1

    @property
    def names(self) -> list[Key]:
        return self.corpus.keys

    def numbers_in(self, start: int, stop: int) -> Ids:
        return self.corpus.ids[start:stop]


class Counts(NamedTuple):
    uses: NDArray[Any]  # (n_cells, n_chosen): whole numbers, unless the spans have amounts
    texts: Ids  # (n_groups, n_chosen): the number of texts that have each item


def count_items(
    corpus: Corpus,
    items: Items,
    chosen: Longs,
    batches: Iterable[Spans],
    shape: tuple[int, int],
    dtype: DTypeLike = np.int32,
) -> Counts:
    """Count the items with the `chosen` numbers. `shape` has the numbers of cells and of groups."""
    n_cells, n_groups = shape
    n_columns = len(chosen) + 1  # the last column takes all that is not chosen
    columns = new_ids_of(chosen, len(items.names) + 1)
    columns[columns < 0] = len(chosen)
    tallies = Tallies(
        uses=np.zeros(n_cells * n_columns, dtype),
        texts=np.zeros(n_groups * n_columns, np.int32),
        last_texts=np.full(n_columns, -1),
    )
    for spans in batches:
        for block_start in range(0, len(corpus.ids), spool.BLOCK):
            if _count_block(items, columns, spans, block_start, tallies):
                spool.release_if_large(corpus.ids)
    uses = tallies.uses.reshape(n_cells, n_columns)
    texts = tallies.texts.reshape(n_groups, n_columns)
    return Counts(uses[:, :-1], texts[:, :-1])


def _count_block(items: Items, columns: Ids, spans: Spans, start: int, tallies: Tallies) -> bool:
    """Count the items that start in one block of tokens, and say whether any span lay in it."""
    first = spans.stops.searchsorted(start, "right")
    last = spans.starts.searchsorted(start + spool.BLOCK)
    if first >= last:
        return False
    inside = slice(first, last)
    numbers = read_only(items.numbers_in(start, start + spool.BLOCK))
    starts = (spans.starts[inside] - start).clip(min=0)
    stops = (spans.stops[inside] - start - (items.length - 1)).clip(max=len(numbers))
    labels = (spans.cells[inside], spans.groups[inside], spans.texts[inside])
    amounts = np.ones(len(starts), np.int32) if spans.amounts is None else spans.amounts[inside]
    count_words(numbers, columns, (starts, stops), labels, amounts, tallies)
    return True
