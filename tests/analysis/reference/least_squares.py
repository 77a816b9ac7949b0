"""One word's observations, and weighted least squares on them."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import pinvh


@dataclass
class Word:
    """The n observations of one word. "Notation"."""

    y: np.ndarray  # (n, dim), with any baseline subtracted
    w: np.ndarray  # (n,)
    blocks: np.ndarray  # (n,)
    mean_square: float = 1.0  # μ
    baseline_design: np.ndarray | None = None  # (n, n_columns): the rows f_i
    baseline_scores: np.ndarray | None = None  # (64, n_columns, dim): Γ

    def scaled(self, columns):
        """The `columns` (n, n_columns), with each row multiplied by √w_i."""
        return np.sqrt(self.w)[:, None] * columns

    @property
    def Y(self):
        return self.scaled(self.y)


def indicators(codes):
    """A column of zeros and ones (n, n_distinct) for each distinct code."""
    return np.column_stack([codes == code for code in np.unique(codes)]).astype(float)


def hat_matrix(Z):
    """H_Z (n, n). "Weighted least squares", step 1."""
    return Z @ np.linalg.pinv(Z, 1e-9)


def fit_term(X, H_Z):
    """C_β (n, n_columns) and H (n, n). "Weighted least squares", steps 2, 3 and 5."""
    X_tilde = X - H_Z @ X
    bread = pinvh(X_tilde.T @ X_tilde, atol=1e-9 * np.sum(X**2), rtol=0)
    C_beta = X_tilde @ bread
    H = H_Z + C_beta @ X_tilde.T
    return C_beta, H
