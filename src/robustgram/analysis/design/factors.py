"""The factors of a regression, and the columns of the design matrix that they give."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...runtime.arrays import Bools, Doubles, Longs
from ..numeric.codes import combine_codes


@dataclass(frozen=True, eq=False)
class Levels:
    """A categorical factor: a column of names."""

    name: str
    labels: list[str]
    codes: Longs  # (n_documents,): each document's index in `labels`, or −1 if it has no value
    # (n_documents,): the documents without a value that the user has already been told about
    already_reported: Bools | None = None

    def is_missing(self) -> Bools:
        return self.codes < 0


@dataclass(frozen=True, eq=False)
class Numbers:
    """A numeric factor: a column of numbers, or the columns of a curve such as bs(year, df=4)."""

    name: str
    values: Doubles  # (n_documents, n_columns), centred and scaled. NaN marks a missing value.
    # A result shows the factor's effect at a few points, from its low end to its high end. These
    # are the names (n_points,) of those points, such as "1810" and "1990".
    labels: list[str]
    points: Doubles  # (n_points, n_columns): `values` at those points
    width: float  # from the low end to the high end, in the column's own unit
    variables: frozenset[str]  # the names of the columns that it is made from
    # Whether it is a bare column such as year, and no expression such as np.log(year). As a
    # control, a bare column is fitted by a spline, and not only by a straight line.
    is_plain_column: bool = False
    already_reported: Bools | None = None  # as for `Levels`

    def is_missing(self) -> Bools:
        return np.asarray(np.isnan(self.values).any(axis=1))


Factor: TypeAlias = Levels | Numbers
Term: TypeAlias = tuple[Factor, ...]  # one factor, or the interaction of several

# The codes (n,) of a categorical factor, or the values (n, n_columns) of a numeric one.
FactorValues: TypeAlias = NDArray[Any]


def term_name(term: Term) -> str:
    return ":".join(factor.name for factor in term)


def values_of(factor: Factor, documents: Longs | Bools | slice = slice(None)) -> FactorValues:
    if isinstance(factor, Levels):
        return factor.codes[documents]
    return factor.values[documents]


def plain_numeric_factor(term: Term) -> Numbers | None:
    """The term's factor, if the term is nothing but one plain column of numbers."""
    factor = term[0]
    if len(term) == 1 and isinstance(factor, Numbers) and factor.is_plain_column:
        return factor
    return None


def cell_codes(term: Term, documents: Longs) -> Longs:
    """A code from 0 for each of the `documents`, for its combination of the term's categories."""
    codes = [factor.codes[documents] for factor in term if isinstance(factor, Levels)]
    return combine_codes(codes, len(documents))


def interaction_columns(factors: Sequence[FactorValues]) -> Doubles:
    """The columns (n, n_columns) of the design matrix for the interaction of some factors.

    There is an indicator for each combination of categories that occurs, and each indicator is
    multiplied by every column of every numeric factor.
    """
    n_rows = len(factors[0])
    cells = combine_codes([codes for codes in factors if codes.ndim == 1], n_rows)
    columns: Doubles = (cells[:, None] == np.arange(cells.max() + 1)).astype(float)
    for values in factors:
        if values.ndim == 2:
            columns = (columns[:, :, None] * values[:, None, :]).reshape(n_rows, -1)
    return columns
