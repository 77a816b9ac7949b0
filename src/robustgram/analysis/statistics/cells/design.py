"""The cells of a question as arrays, and the sparse matrices that sum over them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ....runtime.arrays import Doubles, Longs
from ...numeric.codes import combine_codes, first_occurrences

TINY = 1e-30  # keeps a divisor above 0
ROUNDING = 1e-9  # a share or a squared contrast that is smaller than this counts as 0


def indicator_matrix(codes: Longs, n_codes: int) -> csr_array:
    """The matrix (n_codes, n_cells) that sums the rows of the cells that have the same code."""
    cells = np.arange(len(codes))
    return csr_array((np.ones(len(codes)), (codes, cells)), shape=(n_codes, len(codes)))


class SourceParts(NamedTuple):
    """A part is the cells of one source in one stratum."""

    sum_cells: csr_array  # (n_parts, n_cells)
    by_source: csr_array  # (n_sources, n_parts)
    strata: Longs  # (n_parts,)


@dataclass(frozen=True, eq=False)
class CellDesign:
    """Every array has a row for each cell. Sources and strata are numbered without gaps."""

    sizes: (
        Doubles  # above 0: the tokens in which words are counted, or the documents that are scored
    )
    groups: Longs
    n_groups: int
    sources: Longs
    # The levels of the categorical control that has most of them, or else 0 for every cell.
    # Subtracting the mean of each stratum is much cheaper than fitting a column for each.
    strata: Longs
    controls: csr_array  # (n_cells, n_columns): the other controls, as indicators and hat functions

    @property
    def has_controls(self) -> bool:
        return bool(self.controls.shape[1] or self.strata.any())

    @property
    def has_split_sources(self) -> bool:
        """Whether some source has several cells, as an author has who wrote in two periods."""
        return bool(self.sources.max() + 1 < len(self.sources))

    @cached_property
    def by_group(self) -> csr_array:
        return indicator_matrix(self.groups, self.n_groups)

    @cached_property
    def by_source(self) -> csr_array:
        return indicator_matrix(self.sources, self.sources.max() + 1)

    @cached_property
    def by_stratum(self) -> csr_array:
        return indicator_matrix(self.strata, self.strata.max() + 1)

    @cached_property
    def source_parts(self) -> SourceParts:
        parts = combine_codes([self.sources, self.strata], len(self.sources))
        first_cells = first_occurrences(parts)
        sources = self.sources[first_cells]
        return SourceParts(
            sum_cells=indicator_matrix(parts, len(first_cells)),
            by_source=indicator_matrix(sources, sources.max() + 1),
            strata=self.strata[first_cells],
        )

    @cached_property
    def controls_by_source(self) -> csr_array:
        """The matrix (n_sources · n_columns, n_cells) that sums each control in each source."""
        return self._controls_within(self.sources)

    @cached_property
    def controls_by_stratum(self) -> csr_array:
        """The matrix (n_strata · n_columns, n_cells) that sums each control in each stratum."""
        return self._controls_within(self.strata)

    def _controls_within(self, codes: Longs) -> csr_array:
        n_cells, n_columns = self.controls.shape
        entries = self.controls.tocoo()
        rows = codes[entries.row] * n_columns + entries.col
        shape = ((codes.max() + 1) * n_columns, n_cells)
        return csr_array((entries.data, (rows, entries.row)), shape)

    @cached_property
    def control_products(self) -> csr_array:
        """The products (n_columns², n_cells) of every pair of the controls' columns."""
        n_columns = self.controls.shape[1]
        firsts, seconds = np.indices((n_columns, n_columns)).reshape(2, -1)
        return csr_array(self.controls[:, firsts].multiply(self.controls[:, seconds]).T)
