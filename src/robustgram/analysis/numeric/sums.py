"""Sums and matrix products over the rows that share a code.

With these, one call does the same small computation for many words. Wherever an argument is called
`vectors` or `matrices`, it may be in single or double precision, and the result has the same type.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...kernels.regression import gather, scatter
from ...runtime.arrays import Doubles, Longs

Reals: TypeAlias = NDArray[Any]  # in single or double precision


def count_by_code(codes: Longs, n_codes: int = 0) -> Doubles:
    """How many rows have each code. The result is at least `n_codes` long."""
    return np.bincount(codes, minlength=n_codes).astype(float)


def sum_by_code(codes: Longs, values: Reals, n_codes: int = 0) -> Doubles:
    """The sum of the `values` (n_rows,) of each code. The result is at least `n_codes` long."""
    return np.bincount(codes, values, n_codes).astype(float, copy=False)


def sum_vectors_by_code(codes: Longs, weights: Reals, vectors: Reals, n_codes: int) -> Reals:
    """The weighted sum (n_codes, dim) of the `vectors` (n_rows, dim) of each code."""
    return cross_products_by_code(codes, weights[:, None], vectors, n_codes)[:, 0]


def cross_products_by_code(codes: Longs, columns: Reals, vectors: Reals, n_codes: int) -> Reals:
    """X'Y (n_codes, n_columns, dim) over the rows of each code.

    X is `columns` (n_rows, n_columns), and Y is `vectors` (n_rows, dim).
    """
    products = np.zeros((n_codes, columns.shape[1], vectors.shape[1]), vectors.dtype)
    add_cross_products(products, codes, columns, vectors)
    return products


def add_cross_products(totals: Reals, codes: Longs, columns: Reals, vectors: Reals) -> None:
    """Add `cross_products_by_code` to `totals`, which must be contiguous, in place."""
    dim = vectors.shape[1]
    columns = np.ascontiguousarray(columns, vectors.dtype)
    # totals[codes[i], j] += columns[i, j] · vectors[i]
    scatter(np.ascontiguousarray(vectors), codes, columns, totals.reshape(-1, dim))


def multiply_by_code(columns: Reals, codes: Longs, matrices: Reals) -> Reals:
    """Multiply each row of `columns` (n_rows, n_columns) by the matrix of that row's code.

    `matrices` is (n_codes, n_columns, dim), and the result is (n_rows, dim).
    """
    products = np.zeros((len(codes), matrices.shape[2]), matrices.dtype)
    add_products(products, columns, codes, matrices)
    return products


def add_products(totals: Reals, columns: Reals, codes: Longs, matrices: Reals) -> None:
    """Add `multiply_by_code` to `totals` (n_rows, dim), in place."""
    n_codes, n_columns, dim = matrices.shape
    stacked_matrices = np.ascontiguousarray(matrices).reshape(n_codes * n_columns, dim)
    stacked_rows = codes[:, None] * n_columns + np.arange(n_columns)
    weights = np.ascontiguousarray(columns, matrices.dtype)
    # totals[i] += Σ_j weights[i, j] · stacked_matrices[stacked_rows[i, j]]
    gather(stacked_matrices, stacked_rows, weights, totals)


def squared_norms(vectors: Reals) -> Doubles:
    """The squared length of each vector, along the last axis."""
    products = vectors[..., None, :] @ vectors[..., None]  # each is a matrix of 1 × 1
    norms: Doubles = products[..., 0, 0].astype(float)
    return norms
