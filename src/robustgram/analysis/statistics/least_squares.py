"""Weighted least squares of each word's vectors on some columns.

Multiplying every observation by the root of its weight turns weighted least squares into ordinary
least squares, so the basis, the residuals and the estimator weights here are all on that scale.

Columns are added in steps, by the Frisch-Waugh-Lovell theorem: the coefficient of a new column is
that of a regression on what is left of the column when the earlier ones are partialled out.

Every estimate is linear in the observations: Σ c_i √w_i y_i. The c_i are its estimator weights. For
a coefficient they are a row of (X'X)⁻¹X', and `cluster_robust.py` gets the noise from them.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...runtime.arrays import Doubles, Floats, Longs
from ..numeric.codes import positions_in_runs
from ..numeric.sums import (
    Reals,
    add_products,
    cross_products_by_code,
    multiply_by_code,
    squared_norms,
    sum_by_code,
)
from .observations import Observations

# If partialling out leaves less than this share of a column's square, the rest is only rounding.
ROUNDING = 1e-9


@dataclass(frozen=True)
class Fit:
    """The regressions of a batch of words, each on its own observations."""

    observations: Observations
    root_weights: Doubles  # (n_observations,)
    # The basis Q (n_observations, n_basis) spans the columns that have been fitted, so the hat
    # matrix is QQ'. Within one word's rows, each of its columns is orthonormal or all zeros.
    basis: Doubles
    residuals: Floats  # (n_observations, dim)

    @classmethod
    def of_means(cls, observations: Observations, strata: Longs | None = None) -> Self:
        """Fit each word's mean, or with `strata` (n_observations,) its mean in each stratum.

        A stratum is one value of a category that is held fixed, such as one genre.
        """
        root_weights = np.sqrt(observations.weights)
        basis = _indicator_basis(observations, root_weights, strata)
        residuals = observations.vectors * root_weights.astype(np.float32)[:, None]
        _subtract_projection(residuals, basis, observations)
        return cls(observations, root_weights, basis, residuals)

    def partial_out(self, columns: Reals) -> Doubles:
        """What the fit leaves unexplained of more `columns` (n_observations, n_columns)."""
        remainder: Doubles = np.multiply(columns, self.root_weights[:, None], order="C")
        _subtract_projection(remainder, self.basis, self.observations)
        return remainder

    def add_columns(self, columns: Doubles) -> tuple[Self, Doubles]:
        """Fit more `columns` (n_observations, n_columns).

        Returns the new fit, and the estimator weights (n_observations, n_columns) of the new
        columns' coefficients. Columns that are collinear get the coefficients of least norm.
        """
        observations = self.observations
        words = observations.words
        x = self.partial_out(columns)

        # With X'X = V Λ V' for each word, X V Λ^−½ is an orthonormal basis of the new columns.
        xtx = cross_products_by_code(words, x, x, observations.n_words)
        eigenvalues, eigenvectors = np.linalg.eigh(xtx)
        total_squares = observations.sum_by_word(observations.weights * squared_norms(columns))
        is_identified = eigenvalues > ROUNDING * total_squares[:, None]
        # Dividing by ∞ turns a direction that is not identified into a column of zeros.
        root_eigenvalues = np.sqrt(np.where(is_identified, eigenvalues, np.inf))
        whitening = eigenvectors / root_eigenvalues[:, None, :]
        new_basis = multiply_by_code(x, words, whitening)

        residuals = self.residuals.copy()
        _subtract_projection(residuals, new_basis, observations)
        basis = np.hstack([self.basis, new_basis])
        fit = type(self)(observations, self.root_weights, basis, residuals)

        # X (X'X)⁻¹ = (X V Λ^−½) (V Λ^−½)'
        estimator_weights = multiply_by_code(new_basis, words, whitening.transpose(0, 2, 1))
        return fit, estimator_weights

    def controlling_for(self, columns: Doubles) -> Self:
        """Fit more `columns`, of which there may be none, without asking for their coefficients."""
        if columns.shape[1] == 0:
            return self
        fit, _ = self.add_columns(columns)
        return fit

    def estimates(self, estimator_weights: Doubles) -> Floats:
        """Σ c_i √w_i y_i (n_words, n_estimates, dim), for c (n_observations, n_estimates)."""
        observations = self.observations
        factors = estimator_weights * self.root_weights[:, None]
        return cross_products_by_code(
            observations.words, factors, observations.vectors, observations.n_words
        )


def _indicator_basis(
    observations: Observations, root_weights: Doubles, strata: Longs | None
) -> Doubles:
    """The basis (n_observations, n_basis) with a column for each stratum that a word occurs in.

    The strata do not overlap, so their indicators are orthogonal and only need scaling.
    """
    words = observations.words
    if strata is None:
        cells = words
        basis_columns = np.zeros_like(words)
    else:
        # A cell is a combination of word and stratum. Each word's cells fill the first columns.
        n_strata = strata.max() + 1
        cell_codes, cells = np.unique(words * n_strata + strata, return_inverse=True)
        word_of_cell = cell_codes // n_strata
        basis_columns = positions_in_runs(word_of_cell)[cells]
    column_norms = np.sqrt(sum_by_code(cells, observations.weights))
    basis = np.zeros((len(observations), basis_columns.max() + 1))
    basis[np.arange(len(observations)), basis_columns] = root_weights / column_norms[cells]
    return basis


def _subtract_projection(vectors: Reals, basis: Doubles, observations: Observations) -> None:
    """Replace `vectors` Y (n_observations, dim) by Y − QQ'Y, word by word and in place."""
    words = observations.words
    coordinates = cross_products_by_code(words, basis, vectors, observations.n_words)
    add_products(vectors, -basis, words, coordinates)
