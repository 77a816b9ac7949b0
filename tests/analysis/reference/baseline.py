"""The corpus-wide baseline."""

import numpy as np

N_BLOCKS = 64


def fit_baseline(F, U, blocks):
    """The coefficients γ (n_columns, dim) and scores Γ (64, n_columns, dim). "The baseline".

    F (n_uses, n_columns) is the design, U (n_uses, dim) has the uses, and `blocks` is (n_uses,).
    """
    has_context = U.any(axis=1)
    F = F[has_context]
    U = U[has_context]
    blocks = blocks[has_context]

    ridge = 1e-5 * np.diag(np.diag(F.T @ F) + 1)
    M = np.linalg.inv(F.T @ F + ridge)
    gamma = M @ F.T @ U

    scores = np.zeros((N_BLOCKS, *gamma.shape))
    for g in np.unique(blocks):
        F_g = F[blocks == g]
        U_g = U[blocks == g]
        H_g = F_g @ M @ F_g.T
        scores[g] = M @ F_g.T @ cr2_adjustment(H_g) @ (U_g - F_g @ gamma)
    return gamma, scores


def cr2_adjustment(H_g):
    """The matrix (I − H_g)^−½, with 0 in any direction that is fitted exactly. "The baseline"."""
    leverages, directions = np.linalg.eigh(H_g)
    factors = [1 / np.sqrt(1 - leverage) if leverage < 0.99 else 0 for leverage in leverages]
    return directions @ np.diag(factors) @ directions.T
