"""Sums and products over rows that have codes."""

from typing import Any

import numpy as np

from ...kernels.regression import gather, scatter
from ...runtime.arrays import Doubles, Longs


def tally(codes: Longs, values: Any, size: int = 0) -> Doubles:
    """For each code, the sum of the values that have it, or with None their number."""
    return np.bincount(codes, values, size).astype(float, copy=False)


def crossed(codes: Longs, columns: Any, vectors: Any, size: int, onto: Any = None) -> Any:
    """For each of `size` codes, the matrix columns' · vectors of its rows, `onto` any others."""
    columns = np.ascontiguousarray(columns, vectors.dtype)
    shape = size, columns.shape[1], vectors.shape[1]
    sums = np.zeros(shape, vectors.dtype) if onto is None else onto
    scatter(np.ascontiguousarray(vectors), codes, columns, sums.reshape(-1, shape[2]))
    return sums


def sums_by(codes: Longs, weights: Doubles, vectors: Any, size: int) -> Any:
    """For each of `size` codes, the weighted sum of the vectors that have it."""
    return crossed(codes, weights[:, None], vectors, size)[:, 0]


def times(columns: Any, codes: Longs, matrices: Any, onto: Any = None) -> Any:
    """Each row of the columns times the matrix of its code. That is added `onto` any vectors."""
    size, each, width = matrices.shape
    found = np.zeros((len(codes), width), matrices.dtype) if onto is None else onto
    table = np.ascontiguousarray(matrices).reshape(size * each, width)
    weights = np.ascontiguousarray(columns, table.dtype)
    gather(table, codes[:, None] * each + np.arange(each), weights, found)
    return found


def squares(vectors: Any) -> Doubles:
    """The squared lengths along the last axis."""
    found: Doubles = (vectors[..., None, :] @ vectors[..., None])[..., 0, 0].astype(float)
    return found


def runs(*columns: Longs) -> Longs:
    """A number from 0 for each run of equal rows of these columns."""
    numbers = np.zeros(len(columns[0]), np.int64)
    np.cumsum(np.any([own[1:] != own[:-1] for own in columns], axis=0), out=numbers[1:])
    return numbers


def firsts(codes: Longs) -> Longs:
    """Where each run of equal codes starts."""
    fresh = np.ones(len(codes), bool)
    np.not_equal(codes[1:], codes[:-1], out=fresh[1:])
    return fresh.nonzero()[0]


def within(owners: Longs) -> Longs:
    """Each item's place among those of its owner. The owners are numbered `runs`."""
    places: Longs = np.arange(len(owners)) - firsts(owners)[owners]
    return places
