"""Steps that weight sparse counts before they are factorised. Zeros stay zero throughout."""

from collections.abc import Callable, Iterator

import numpy as np

from ..corpus.cooccurrence import by_window
from ..corpus.encoded import Corpus
from ..corpus.row_blocks import Sparse, rebuilt, row_blocks
from ..corpus.trainable import require_pairs
from ..corpus.word_choice import keep_chances
from ..options import Options
from ..runtime.arrays import Doubles
from ..runtime.progress import Progress
from ..runtime.spool import is_mapped

_WEIGHTED_ENTRY_BYTES = 8  # a float32 and its column


def reciprocal(values: Doubles) -> Doubles:
    """1 / value for each of `values` (n,), and 0 where the value is 0."""
    return 1 / np.where(values > 0, values, np.inf)


def scale(matrix: Sparse, rows: Doubles | None = None, columns: Doubles | None = None) -> None:
    """Multiply `matrix` in place by the factors `rows` (n_rows,) and `columns` (n_columns,)."""
    if rows is not None:
        entries_per_row = np.diff(matrix.indptr)
        matrix.data *= np.repeat(rows, entries_per_row)
    if columns is not None:
        matrix.data *= columns[matrix.indices]


def take_positive_log(matrix: Sparse) -> None:
    """Replace each entry of `matrix` by max(0, its logarithm), and drop those that become 0."""
    np.maximum(matrix.data, 1, out=matrix.data)
    np.log(matrix.data, out=matrix.data)
    matrix.eliminate_zeros()


class ExpectedCounts:
    """The window counts X_ij, each times the chance that both words survive subsampling."""

    def __init__(self, corpus: Corpus, options: Options, progress: Progress) -> None:
        require_pairs(corpus)
        self._counts = by_window(corpus, options, progress, cost=_WEIGHTED_ENTRY_BYTES)
        self._keep_chances = keep_chances(corpus.counts, options.sample)

    def word_totals(self) -> Doubles:
        """The sum (n_words,) of each word's row, and so of its column, since X is symmetric."""
        block_sums = [block @ self._keep_chances for _, block in row_blocks(self._counts)]
        totals: Doubles = self._keep_chances * np.concatenate(block_sums)
        return totals

    def into_weighted(self, weigh: Callable[[Sparse], Sparse]) -> Sparse:
        """The float32 matrix (n_words, n_columns) that `weigh` makes, a block of rows at a time.

        `weigh` takes a block (n_rows, n_words), which it may change. The counts are then dropped
        to free their memory, so this object cannot be used again.
        """

        def weighted_blocks() -> Iterator[Sparse]:
            for rows, block in row_blocks(self._counts):
                expected = block.copy()
                scale(expected, rows=self._keep_chances[rows], columns=self._keep_chances)
                yield weigh(expected)

        matrix = rebuilt(weighted_blocks(), np.float32, on_disk=is_mapped(self._counts.data))
        del self._counts
        return matrix
