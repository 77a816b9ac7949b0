"""What is made of sparse counts before they are factorised. Zeros stay zero throughout."""

from collections.abc import Callable, Iterator

import numpy as np

from ..corpus.cooccurrence import by_window
from ..corpus.encoded import Corpus, keep_chances, require_pairs
from ..corpus.row_blocks import Sparse, rebuilt, row_blocks
from ..options import Options
from ..runtime.arrays import Doubles
from ..runtime.progress import Progress
from ..runtime.spool import is_mapped


def inverse(values: Doubles) -> Doubles:
    """1 / value, and 0 for 0."""
    return 1 / np.where(values > 0, values, np.inf)


def scale(matrix: Sparse, rows: Doubles | None = None, columns: Doubles | None = None) -> None:
    if rows is not None:
        matrix.data *= np.repeat(rows, np.diff(matrix.indptr))
    if columns is not None:
        matrix.data *= columns[matrix.indices]


class Expected:
    """Window counts, each times the chance that both words survive subsampling."""

    def __init__(self, corpus: Corpus, options: Options, progress: Progress) -> None:
        require_pairs(corpus)
        self._counts = by_window(corpus, options, progress, cost=8)
        self._keep = keep_chances(corpus.counts, options.sample)

    def totals(self) -> Doubles:
        sums: Doubles = np.concatenate(
            [block @ self._keep for _, block in row_blocks(self._counts)]
        )
        return self._keep * sums

    def weighted(self, weigh: Callable[[Sparse], Sparse]) -> Sparse:
        """What `weigh` makes of each row block, which it may change. The counts are used up."""

        def parts() -> Iterator[Sparse]:
            for rows, block in row_blocks(self._counts):
                scale(part := block.copy(), self._keep[rows], self._keep)
                yield weigh(part)

        matrix = rebuilt(parts(), np.float32, on_disk=is_mapped(self._counts.data))
        del self._counts
        return matrix


def positive_log(matrix: Sparse) -> None:
    np.log(np.maximum(matrix.data, 1, out=matrix.data), out=matrix.data)
    matrix.eliminate_zeros()
