"""Steps that weight sparse counts before they are factorised. Zeros stay zero throughout."""

from collections.abc import Callable

import numpy as np

from ..corpus.cooccurrence import EXACT, Thrift, by_window_in_blocks
from ..corpus.encoded import Corpus
from ..corpus.row_blocks import Sparse, in_blocks, rebuilt
from ..corpus.trainable import require_pairs
from ..corpus.word_choice import keep_chances
from ..kernels.sparse import keep_above_one, scale_entries
from ..options import Options
from ..runtime.arrays import Doubles, Floats
from ..runtime.parallel import Team
from ..runtime.progress import Progress
from ..runtime.spool import is_mapped, release

# P(j) comes from counts to this power. That lifts rare contexts, whose PMI would be too high.
_CONTEXT_SMOOTHING = 0.75


def reciprocal(values: Doubles) -> Doubles:
    """1 / value for each of `values` (n,), and 0 where the value is 0."""
    return 1 / np.where(values > 0, values, np.inf)


def scale(matrix: Sparse, rows: Doubles | None = None, columns: Doubles | None = None) -> None:
    """Multiply `matrix` in place by the factors `rows` (n_rows,) and `columns` (n_columns,)."""
    n_rows, n_columns = matrix.shape
    if rows is None:
        rows = np.ones(n_rows)
    if columns is None:
        columns = np.ones(n_columns)
    scale_entries(matrix.indptr, matrix.indices, matrix.data, rows, columns)


def take_positive_log(matrix: Sparse) -> None:
    """Replace each entry of `matrix` by max(0, its logarithm), and drop those that become 0."""
    n_entries = keep_above_one(matrix.indptr, matrix.indices, matrix.data)
    matrix.indices = matrix.indices[:n_entries]
    matrix.data = matrix.data[:n_entries]
    np.log(matrix.data, out=matrix.data)


class ExpectedCounts:
    """The window counts X_ij, each times the chance that both words survive subsampling."""

    def __init__(
        self, corpus: Corpus, options: Options, progress: Progress, thrift: Thrift = EXACT
    ) -> None:
        require_pairs(corpus)
        self._threads = options.threads
        self._blocks = by_window_in_blocks(corpus, options, progress, thrift)
        self._keep_chances = keep_chances(corpus.counts, options.sample)
        self._n_columns = self._blocks[0].shape[1]

    def word_totals(self) -> Doubles:
        """The sum (n_words,) of each word's row, and so of its column, since X is symmetric."""

        def row_sums(block: Sparse) -> Floats:
            sums: Floats = block @ self._keep_chances[: self._n_columns].astype(block.dtype)
            release(block.indices, block.data)
            return sums

        with Team(self._threads) as team:
            block_sums = list(team.map(row_sums, self._blocks))
        totals: Doubles = self._keep_chances * np.concatenate(block_sums)
        return totals

    def into_weighted(
        self,
        weigh: Callable[[Sparse], Sparse],
        rows: Doubles | float = 1.0,
        columns: Doubles | float = 1.0,
    ) -> list[Sparse]:
        """The float32 matrix (n_words, n_columns) that `weigh` makes, as blocks of rows.

        `weigh` takes a block of rows, which it may change. Its entries have first been multiplied
        by the factors `rows` (n_words,) and `columns` (n_columns,). The counts are used up to spare
        memory, so this object cannot be used again.
        """
        blocks = self._blocks
        del self._blocks
        on_disk = is_mapped(blocks[0].data)
        block_stops = np.cumsum([block.shape[0] for block in blocks])
        row_factors = np.split(self._keep_chances * rows, block_stops)
        column_factors = self._keep_chances[: self._n_columns] * columns

        def weigh_block(number: int) -> Sparse:
            block = blocks[number]
            blocks[number] = None
            if on_disk:
                mapped_block = block
                block = mapped_block.astype(np.float32)
                release(mapped_block.indices, mapped_block.data)
            scale(block, row_factors[number], column_factors)
            return weigh(block)

        with Team(self._threads) as team:
            weighted_blocks = team.map(weigh_block, range(len(blocks)))
            if on_disk:
                return in_blocks(rebuilt(weighted_blocks, np.float32, on_disk=True))
            return list(weighted_blocks)

    def into_positive_pmi(self, least_ratio: float = 1.0) -> list[Sparse]:
        """The matrix max(0, log(P(j | i) / P(j) / least_ratio)), as `into_weighted` gives it."""
        word_totals = self.word_totals()
        context_weights = word_totals**_CONTEXT_SMOOTHING
        column_factors = context_weights.sum() / least_ratio * reciprocal(context_weights)
        if self._n_columns < len(word_totals):  # the last column pools many words, and is dropped
            column_factors[self._n_columns - 1] = 0

        def weigh(block: Sparse) -> Sparse:
            take_positive_log(block)
            return block

        return self.into_weighted(weigh, reciprocal(word_totals), column_factors[: self._n_columns])
