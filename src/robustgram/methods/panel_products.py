"""Multiply a large sparse matrix by a few dense columns at a time, on several threads.

The work is cut into parts by the matrix's size alone, and the parts are added in their order. So a
product is the same on any number of threads.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..backends.task import aligned_zeros
from ..corpus.row_blocks import Sparse
from ..kernels.sparse import PANEL, multiply_columns, multiply_rows
from ..runtime.arrays import Doubles, Floats, Ids
from ..runtime.parallel import Team
from ..runtime.spool import release

# Each part of a transposed product has a panel of its own, which must be cleared and added up.
# That is cheap beside the product, if a part has so many entries for each column.
_ENTRIES_PER_COLUMN = 64
_FEWEST_PART_ENTRIES = 1 << 17
_FEWEST_PARTS = 2
_MOST_PARTS = 16


def _zero_panel(n_rows: int) -> Floats:
    """Zeros (n_rows, PANEL), whose rows start at the starts of cache lines."""
    return aligned_zeros(n_rows * PANEL).reshape(n_rows, PANEL)


def _count_parts(n_entries: int, n_columns: int) -> int:
    """The number of parts, which is a power of two so that it suits the usual numbers of cores."""
    entries_per_part = max(_ENTRIES_PER_COLUMN * n_columns, _FEWEST_PART_ENTRIES)
    n_parts = min(max(n_entries // entries_per_part, _FEWEST_PARTS), _MOST_PARTS)
    return 1 << (n_parts.bit_length() - 1)  # rounded down


class _Piece(NamedTuple):
    """Some neighbouring rows of one block, as the kernels take them."""

    offsets: Ids  # (n_rows + 1,): where each row starts among the block's entries
    columns: Ids
    values: Floats
    rows: slice  # of the whole matrix


def _cut_into_parts(blocks: Sequence[Sparse]) -> list[list[_Piece]]:
    """Share out the rows, so that each part has about as many entries."""
    n_entries = sum(block.nnz for block in blocks)
    n_parts = _count_parts(n_entries, n_columns=blocks[0].shape[1])
    # The entries before each part. A part has the rows that start among its entries.
    entry_cuts = np.linspace(0, n_entries + 1, n_parts + 1)
    parts: list[list[_Piece]] = [[] for _ in range(n_parts)]
    rows_before = 0
    entries_before = 0
    for block in blocks:
        row_cuts = np.searchsorted(block.indptr[:-1], entry_cuts - entries_before)
        for part, (first, stop) in zip(parts, pairwise(row_cuts), strict=True):
            if first < stop:
                rows = slice(rows_before + first, rows_before + stop)
                part.append(_Piece(block.indptr[first : stop + 1], block.indices, block.data, rows))
        rows_before += block.shape[0]
        entries_before += block.nnz
    return parts


class CentredMatrix:
    """A sparse matrix A (n_rows, n_columns), from each of whose rows a mean is subtracted."""

    def __init__(self, blocks: Sequence[Sparse], mean: Doubles | None, team: Team) -> None:
        """`blocks` has the rows in float32, and `mean` is (n_columns,) or None for zeros."""
        self.n_rows: int = sum(block.shape[0] for block in blocks)
        self.n_columns: int = blocks[0].shape[1]
        self._mean = None if mean is None else mean.astype(np.float32)
        self._team = team
        self._parts = _cut_into_parts(blocks)
        self._part_sums = [_zero_panel(self.n_columns) for _ in self._parts]
        self._panel = _zero_panel(self.n_columns)
        self._product = _zero_panel(self.n_rows)  # A times the panel

    def _multiply_piece(self, piece: _Piece) -> Floats:
        """Fill in a piece's rows (n_rows, PANEL) of A times the panel, and return them."""
        product_rows = self._product[piece.rows]
        product_rows[:] = 0 if self._mean is None else -self._mean @ self._panel
        multiply_rows(
            piece.offsets, piece.columns, piece.values, self._panel.ravel(), product_rows.ravel()
        )
        return product_rows

    def _times_panel(self, vectors: Floats, product: Floats) -> None:
        """Set `product` (n_rows, n) to A · vectors, for up to PANEL `vectors` (n_columns, n)."""
        n_vectors = vectors.shape[1]
        self._panel[:, :n_vectors] = vectors

        def multiply_part(part: list[_Piece]) -> None:
            for piece in part:
                product[piece.rows] = self._multiply_piece(piece)[:, :n_vectors]
                release(piece.columns, piece.values)

        list(self._team.map(multiply_part, self._parts))

    def times(self, vectors: Floats) -> Floats:
        """A · vectors (n_rows, n), for any number of `vectors` (n_columns, n)."""
        product = np.empty((self.n_rows, vectors.shape[1]), np.float32)
        for start in range(0, vectors.shape[1], PANEL):
            columns = slice(start, start + PANEL)
            self._times_panel(vectors[:, columns], product[:, columns])
        return product

    def gram_times(self, vectors: Floats) -> Floats:
        """Aᵀ A · vectors (n_columns, n), for up to PANEL `vectors` (n_columns, n).

        The result is overwritten by the next call.
        """
        n_vectors = vectors.shape[1]
        self._panel[:, :n_vectors] = vectors

        def multiply_part(number: int) -> Floats:
            sums = self._part_sums[number]
            sums[:] = 0
            for piece in self._parts[number]:
                product_rows = self._multiply_piece(piece)
                multiply_columns(
                    piece.offsets, piece.columns, piece.values, product_rows.ravel(), sums.ravel()
                )
                release(piece.columns, piece.values)
            return sums

        part_sums = self._team.map(multiply_part, range(len(self._parts)))
        total = next(part_sums)
        for sums in part_sums:
            total += sums
        if self._mean is not None:
            total -= np.outer(self._mean, self._product.sum(axis=0))
        return total[:, :n_vectors]
