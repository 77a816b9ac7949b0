"""A design: the terms, the clusters and the groups of a question, as arrays over the documents.

A factor is a variable of the regression, and a term is one factor or the interaction of several.
The clusters, from --cluster, say which documents come from one source, such as one speaker.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...runtime.arrays import Bools, Doubles, Longs
from ..numeric.codes import combine_codes, compact_codes
from .factors import Factor, Levels, Term, values_of
from .splines import choose_knots, positions_among

LEFT_OUT = -1  # the group of a document that does not count


class SparseRows(NamedTuple):
    """A sparse matrix, in which document d has `values[d, k]` in the column `columns[d, k]`."""

    columns: Longs  # (n_documents, n_entries)
    values: NDArray[Any]  # (n_documents, n_entries)


@dataclass(frozen=True, eq=False)
class Design:
    terms: Sequence[Term]  # those that are tested
    clusters: Levels | None
    # (n_documents,): the groups that a word's uses are counted in, or LEFT_OUT. In a formula, they
    # are the combinations of its categories.
    groups: Longs
    is_timeline: bool = False  # the groups are three periods or more
    controls: Sequence[Term] = ()  # those that are fitted, and not tested

    @property
    def all_terms(self) -> list[Term]:
        return [*self.terms, *self.controls]

    @property
    def n_groups(self) -> int:
        return int(self.groups.max()) + 1

    @cached_property
    def is_kept(self) -> Bools:
        """Which documents (n_documents,) count."""
        return np.asarray(self.groups != LEFT_OUT)

    @cached_property
    def fingerprint(self) -> bytes:
        """A hash that two designs share if they differ only in their names and labels."""
        factors = list(chain.from_iterable(self.all_terms))
        if self.clusters:
            factors.append(self.clusters)
        arrays = [self.groups, *map(values_of, factors)]
        term_sizes = [list(map(len, terms)) for terms in (self.terms, self.controls)]
        layout = (self.is_timeline, term_sizes, [array.shape for array in arrays])
        digest = hashlib.sha1(repr(layout).encode(), usedforsecurity=False)
        for array in arrays:
            digest.update(np.ascontiguousarray(array).data)
        return digest.digest()

    @cached_property
    def covariate_patterns(self) -> Longs:
        """A code (n_documents,) that documents share if they agree in group and in every term."""
        # If every document is kept, a slice selects them without copying the arrays.
        kept: Bools | slice = slice(None) if self.is_kept.all() else self.is_kept
        n_kept = int(np.count_nonzero(self.is_kept))
        columns: list[NDArray[Any]] = [self.groups[kept]]
        for factor in dict.fromkeys(chain.from_iterable(self.all_terms)):
            columns.extend(values_of(factor, kept).reshape(n_kept, -1).T)

        # Neighbouring documents mostly agree, so only the first of each run needs to be sorted.
        starts_run = np.arange(n_kept) == 0
        for column in columns:
            starts_run[1:] |= column[1:] != column[:-1]
        codes = [np.unique(column[starts_run], return_inverse=True)[1] for column in columns]
        pattern_of_run = combine_codes(codes, int(starts_run.sum()))

        patterns = np.zeros(len(self.groups), np.int64)
        patterns[kept] = pattern_of_run[starts_run.cumsum() - 1]
        return patterns

    def baseline_matrix(self, lengths: Doubles | None) -> SparseRows:
        """The baseline's design matrix: an intercept, and every term, with splines for numbers.

        Each tested term also interacts with any `lengths` (n_documents,), as centred logarithms.
        The baseline weighs a long document by its length, whereas a frequent word gives it less
        than that. If long documents differ from short ones, and differ in another way in each
        group, such a word would otherwise seem to depart from the baseline.
        """
        n_documents = len(self.groups)
        parts = [reduce(_row_products, map(self._sparse_factor, term)) for term in self.all_terms]
        if lengths is not None:
            length_rows = _dense_rows(lengths[:, None])
            for term in self.terms:
                parts.append(reduce(_row_products, map(_straight_factor, term), length_rows))

        columns: list[NDArray[Any]] = [np.zeros((n_documents, 1), np.int32)]
        values = [np.ones((n_documents, 1), np.float32)]
        for part in parts:
            # The part's columns are numbered without gaps, after those of the parts before it.
            part_columns = compact_codes(part.columns.ravel()).astype(np.int32)
            first_column = columns[-1].max() + 1
            columns.append(part_columns.reshape(n_documents, -1) + first_column)
            values.append(part.values.astype(np.float32, copy=False))
        return SparseRows(np.hstack(columns), np.hstack(values))

    def _sparse_factor(self, factor: Factor) -> SparseRows:
        """One factor's columns. A document that is left out gets harmless values."""
        if isinstance(factor, Levels):
            return _indicator_rows(factor)

        values = np.nan_to_num(factor.values)
        if values.shape[1] > 1:  # it is a curve already
            return _dense_rows(values)

        # In a linear spline, a value is shared between the knots on its two sides. The position
        # 2.25 gives 0.75 to knot 2, and 0.25 to knot 3.
        positions = positions_among(choose_knots(values[self.is_kept, 0]), values)
        lower_knots = positions.astype(np.int64)
        upper_knots = lower_knots + 1
        shares = [upper_knots - positions, positions - lower_knots]
        return SparseRows(np.hstack([lower_knots, upper_knots]), np.hstack(shares))


def _indicator_rows(factor: Levels) -> SparseRows:
    return SparseRows(factor.codes.clip(0)[:, None], np.ones((len(factor.codes), 1), np.float32))


def _dense_rows(values: NDArray[Any]) -> SparseRows:
    n_documents, n_columns = values.shape
    return SparseRows(np.tile(np.arange(n_columns), (n_documents, 1)), values)


def _straight_factor(factor: Factor) -> SparseRows:
    """A factor's columns without a spline: its indicators, or a constant and its numbers."""
    if isinstance(factor, Levels):
        return _indicator_rows(factor)
    ones = np.ones((len(factor.values), 1))
    return _dense_rows(np.hstack([ones, np.nan_to_num(factor.values)]))


def _row_products(first: SparseRows, second: SparseRows) -> SparseRows:
    """The interaction of two matrices, which has the product of every pair of their columns."""
    n_documents = len(first.columns)
    n_second_columns = second.columns.max() + 1
    columns = first.columns[:, :, None] * n_second_columns + second.columns[:, None, :]
    values = first.values[:, :, None] * second.values[:, None, :]
    return SparseRows(columns.reshape(n_documents, -1), values.reshape(n_documents, -1))
