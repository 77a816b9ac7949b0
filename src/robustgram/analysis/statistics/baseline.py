"""The corpus-wide baseline: the regression, on the design, of the uses of words drawn at random.

The language as a whole changes between groups. Subtracting the baseline from a word's observations
leaves what is particular to that word. The flag `--drift` calls the baseline "the drift".

The baseline is estimated from the same documents as the word. Its noise therefore adds to the noise
of a word that does not follow its documents' subjects, and cancels some of the noise of a word that
does. So the baseline keeps its own cluster scores, which are subtracted from the word's scores, as
in a difference of differences.

A block is one of the N_BLOCKS independent parts of the text, and its score is its share of the
error of an estimate. X is the design matrix, Y has the uses' vectors, β the coefficients and r the
residuals.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import splu

from ...kernels.regression import gather
from ...runtime import memory
from ...runtime.arrays import Doubles, Floats, Longs
from ...runtime.parallel import Team
from ..numeric.codes import batch_slices
from ..numeric.sizes import N_BLOCKS
from ..numeric.sums import add_cross_products, squared_norms, sum_vectors_by_code

# Every term's columns add up to a constant, so X'X is singular. This ridge picks one solution.
_RIDGE = 1e-5
_EXACT_FIT = 0.99  # a leverage above this means that a block alone decides a coefficient
_FEWEST_ESTIMATES = 6  # whose scores are worked out at a time


class RandomUses(NamedTuple):
    """A batch of the uses that the baseline is fitted on."""

    vectors: Floats  # (n_uses, dim), with zeros for a use that has no context
    documents: Longs  # (n_uses,)
    blocks: Longs  # (n_uses,)


@dataclass(frozen=True)
class Baseline:
    """A fitted baseline.

    Its design matrix X is sparse. Document d has the value `entry_values[d, k]` in the column
    `entry_columns[d, k]`, for each k, and has 0 in every other column.
    """

    entry_columns: Longs  # (n_documents, n_entries)
    entry_values: Floats  # (n_documents, n_entries)
    coefficients: Floats  # (n_columns, dim)
    scores: Floats  # (n_columns, N_BLOCKS, dim): each block's share of each coefficient's error

    def subtract_from(self, vectors: Floats, documents: Longs) -> None:
        """Subtract the fitted value of each of the `documents` from its vector, in place."""
        columns = self.entry_columns[documents].astype(np.int64)
        # This adds −Σ_k value[k] · coefficients[column[k]] to each vector.
        gather(self.coefficients, columns, -self.entry_values[documents], vectors)

    def scores_of(self, documents: Longs, owners: Longs, estimator_weights: Doubles) -> Floats:
        """The baseline's scores (n_owners, n_estimates, N_BLOCKS, dim) for linear estimates.

        Each owner, such as a word, has the estimates Σ c_i y_i over its observations i. The
        `estimator_weights` (n_observations, n_estimates) are the c_i, and `documents` and `owners`
        are (n_observations,). The baseline's part in such an estimate is (Σ c_i x_i)'β, so its
        score is the same combination of the scores of β.
        """
        loadings, used_scores = self._combinations(documents, owners, estimator_weights)
        scores: Floats = loadings @ used_scores
        return scores.reshape(-1, estimator_weights.shape[1], N_BLOCKS, self.scores.shape[2])

    def subtract_scores(
        self,
        totals: Floats,
        targets: Longs,
        documents: Longs,
        owners: Longs,
        estimator_weights: Doubles,
    ) -> None:
        """Subtract each vector that `scores_of` would give from a row of `totals`, in place.

        `targets` (n_owners, n_estimates, N_BLOCKS) has those rows, and a row may occur many times.
        """
        loadings, used_scores = self._combinations(documents, owners, estimator_weights)
        targets = targets.reshape(-1, N_BLOCKS)
        # A few estimates at a time stay in the processor's cache.
        batch_size = max(_FEWEST_ESTIMATES, len(used_scores))
        minus_one = -np.ones((batch_size * N_BLOCKS, 1), np.float32)
        for batch in batch_slices(len(loadings), batch_size):
            rows = targets[batch].ravel()
            scores = (loadings[batch] @ used_scores).reshape(len(rows), -1)
            add_cross_products(totals, rows, minus_one[: len(rows)], scores)

    def _combinations(
        self, documents: Longs, owners: Longs, estimator_weights: Doubles
    ) -> tuple[Floats, Floats]:
        """The two factors of `scores_of`, for the n_used columns of X that the `documents` have.

        They are (n_owners · n_estimates, n_used), and (n_used, N_BLOCKS · dim).
        """
        n_owners = owners.max() + 1
        n_estimates = estimator_weights.shape[1]
        columns = self.entry_columns[documents]
        is_used = np.bincount(columns.ravel()) > 0  # this is faster than np.unique, which sorts
        used_columns = np.flatnonzero(is_used)
        entry_slots = (np.cumsum(is_used) - 1)[columns]  # indices into `used_columns`
        n_used = len(used_columns)

        # These are Σ c_i x_i, for each owner and column of X.
        loadings = np.zeros((n_owners * n_used, n_estimates))
        for slots, values in zip(entry_slots.T, self.entry_values[documents].T, strict=True):
            cells = owners * n_used + slots
            loadings += sum_vectors_by_code(cells, values, estimator_weights, len(loadings))
        by_estimate = loadings.reshape(n_owners, n_used, n_estimates).transpose(0, 2, 1)

        uses_every_column = n_used == len(self.scores)
        used_scores = self.scores if uses_every_column else self.scores[used_columns]
        return by_estimate.astype(np.float32).reshape(-1, n_used), used_scores.reshape(n_used, -1)


class _CollapsedDesign(NamedTuple):
    """The rows of X, with one row for all the uses that share a document and a block.

    Each row is multiplied by the root of the number of those uses, which leaves X'X as it was.
    """

    entry_columns: Longs  # (n_rows, n_entries)
    entry_values: Doubles  # (n_rows, n_entries)
    blocks: Longs  # (n_rows,)


def fit_baseline(
    entry_columns: Longs, entry_values: Doubles, uses: Iterable[RandomUses], dim: int, team: Team
) -> Baseline:
    """Fit the baseline by ordinary least squares. The entries are as in `Baseline`."""
    n_columns = int(entry_columns.max()) + 1
    memory.require(  # raises an error if so many bytes are not free
        8 * n_columns * (N_BLOCKS * dim + 2 * n_columns),
        f"Estimating the general change across {n_columns:,} groups",
        "Use columns with fewer values, or give --drift keep.",
    )
    xty_by_block, design = _accumulate(entry_columns, entry_values, uses, n_columns, dim)
    bread = _inverse_of_xtx(design, n_columns)
    coefficients = bread @ xty_by_block.sum(axis=0, dtype=float)

    def score_of(block: int) -> Doubles:
        return _block_score(design, block, xty_by_block[block], coefficients, bread)

    scores = np.zeros((n_columns, N_BLOCKS, dim), np.float32)
    filled_blocks = np.unique(design.blocks).tolist()
    for block, score in zip(filled_blocks, team.map(score_of, filled_blocks), strict=True):
        scores[:, block] = score
    return Baseline(
        entry_columns,
        entry_values.astype(np.float32, copy=False),
        np.ascontiguousarray(coefficients, np.float32),
        scores,
    )


def _accumulate(
    entry_columns: Longs,
    entry_values: Doubles,
    uses: Iterable[RandomUses],
    n_columns: int,
    dim: int,
) -> tuple[Floats, _CollapsedDesign]:
    """Go through the uses once. Return each block's X'Y (N_BLOCKS, n_columns, dim), and X."""
    xty_by_block = np.zeros((N_BLOCKS, n_columns, dim), np.float32)
    document_blocks = [np.zeros(0, np.int64)]  # a code for each use that has a context
    for batch in uses:
        has_context = squared_norms(batch.vectors) > 0
        document_blocks.append((batch.documents * N_BLOCKS + batch.blocks)[has_context])
        for entry in range(entry_columns.shape[1]):
            cells = batch.blocks * n_columns + entry_columns[batch.documents, entry]
            values = entry_values[batch.documents, entry][:, None].copy()
            add_cross_products(xty_by_block, cells, values, batch.vectors)

    distinct_codes, n_uses = np.unique(np.concatenate(document_blocks), return_counts=True)
    documents, blocks = np.divmod(distinct_codes, N_BLOCKS)
    scaled_values = entry_values[documents] * np.sqrt(n_uses)[:, None]
    return xty_by_block, _CollapsedDesign(entry_columns[documents], scaled_values, blocks)


def _inverse_of_xtx(design: _CollapsedDesign, n_columns: int) -> Doubles:
    """(X'X + a small ridge)⁻¹ (n_columns, n_columns), which is the bread of the sandwich."""
    n_rows, n_entries = design.entry_values.shape
    row_starts = np.arange(n_rows + 1) * n_entries
    x = csr_array(
        (design.entry_values.ravel(), design.entry_columns.ravel(), row_starts),
        shape=(n_rows, n_columns),
    )
    xtx = x.T @ x
    ridge = diags_array(_RIDGE * (xtx.diagonal() + 1))
    inverse: Doubles = splu((xtx + ridge).tocsc()).solve(np.eye(n_columns))
    return inverse


def _block_score(
    design: _CollapsedDesign, block: int, xty: Floats, coefficients: Doubles, bread: Doubles
) -> Doubles:
    """The score (X'X)⁻¹ X_g' (I − H_g)^−½ r_g (n_columns, dim) of a block g, whose X'Y is `xty`."""
    rows = np.flatnonzero(design.blocks == block)

    # Only the columns in which the block has a value take part, so X_g can be dense.
    columns, entry_slots = np.unique(design.entry_columns[rows], return_inverse=True)
    x = np.zeros((len(rows), len(columns)))
    row_numbers = np.arange(len(rows))[:, None]
    np.add.at(x, (row_numbers, entry_slots.reshape(len(rows), -1)), design.entry_values[rows])

    xtx = x.T @ x
    xtr = xty[columns] - xtx @ coefficients[columns]
    adjusted_xtr = _leverage_adjusted(xtr, xtx, bread[columns][:, columns])
    score: Doubles = bread[:, columns] @ adjusted_xtr
    return score


def _leverage_adjusted(xtr: Doubles, xtx: Doubles, bread: Doubles) -> Doubles:
    """Turn a block's X_g' r_g into X_g' (I − H_g)^−½ r_g: CR2, of Bell & McCaffrey (2002).

    `xtr` is (n_columns, dim), and `xtx` is the block's X_g'X_g. The hat matrix H_g has a row for
    every use, so it is never formed. With bread = LL', the small matrix L' X_g'X_g L has the same
    eigenvalues as H_g, apart from zeros.
    """
    root = np.linalg.cholesky(bread)
    leverages, axes = np.linalg.eigh(root.T @ xtx @ root)
    # A direction that is fitted exactly has no residual to scale up, and gets the factor 0.
    factors = np.where(leverages < _EXACT_FIT, 1 - leverages, np.inf) ** -0.5
    along_axes = (root @ axes).T @ xtr
    adjusted: Doubles = np.linalg.solve(root.T, axes * factors) @ along_axes
    return adjusted
