"""The truncated SVD, U Σ Vᵀ, of a sparse matrix, which is never made dense."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from ..corpus.encoded import Corpus
from ..corpus.row_blocks import Sparse, row_blocks
from ..kernels.sparse import multiply_columns, multiply_rows
from ..options import Options
from ..runtime.arrays import Doubles, Floats
from ..runtime.errors import RobustgramError, warn
from ..runtime.parallel import Team
from ..runtime.progress import Advance, Progress
from ..runtime.spool import release
from .fit import require_memory

# For the progress bar: the solver multiplies the matrix by about so many vectors per dimension.
_PRODUCTS_PER_DIMENSION = 9
_TOLERANCE = 1e-2  # svds squares this
_NEGLIGIBLE = 1e-5  # a singular value up to this share of the largest counts as zero


@dataclass(frozen=True)
class Factors:
    """matrix ≈ U Σ Vᵀ. Columns past the matrix's rank are zero."""

    left: Floats  # U (n_rows, dim)
    values: Floats  # the diagonal (dim,) of Σ, largest first
    right: Floats  # V (n_columns, dim)

    def row_vectors(self, power: float) -> Floats:
        """U Σ^a (n_rows, dim), where a is `power`."""
        return self.left * self.values ** np.float32(power)

    def column_vectors(self, power: float) -> Floats:
        """V Σ^a (n_columns, dim), where a is `power`."""
        return self.right * self.values ** np.float32(power)


def require_memory_for_svd(n_rows: int, n_columns: int, corpus: Corpus, options: Options) -> None:
    """Refuse a matrix for which ARPACK's basis, the factors and the model would not fit."""
    rank = min(options.dim, n_rows, n_columns)
    solver_bytes = 40 * (n_rows + n_columns) * rank
    result_bytes = 8 * (n_rows + n_columns) * options.dim
    require_memory(solver_bytes + result_bytes, corpus, options)


def factorise(
    matrix: Sparse, options: Options, progress: Progress, mean: Doubles | None = None
) -> Factors:
    """The SVD of `matrix` (n_rows, n_columns), with `mean` (n_columns,) subtracted from each row.

    The entries of `matrix` are turned to float32 in place.
    """
    if not any(block.data.any() for _, block in row_blocks(matrix)):
        raise RobustgramError(
            "There is nothing to factorise, so no vectors can be made. Every weighted count is "
            "zero, because no word occurs in one context more than in another. Add text, or choose "
            "another --weighting."
        )
    if mean is None:
        mean = np.zeros(matrix.shape[1])
    left, values, right = _truncated_svd(matrix, mean, options, progress)

    rank = len(values)
    n_spare = options.dim - rank
    if n_spare:
        warn(
            f"The counts have rank {rank}, which means that they can fill only that many "
            f"dimensions. The last {n_spare} of {options.dim} dimensions are zero, and add "
            f"nothing. Add text, or choose --dim {rank}."
        )
    # A singular vector's sign is arbitrary. Make the largest entry in each column of U positive.
    largest_rows = np.abs(left).argmax(axis=0)
    signs = np.sign(left[largest_rows, np.arange(rank)])
    spare_columns = ((0, 0), (0, n_spare))
    return Factors(
        left=np.pad((left * signs).astype(np.float32), spare_columns),
        values=np.pad(values, (0, n_spare)).astype(np.float32),
        right=np.pad((right * signs).astype(np.float32), spare_columns),
    )


def _truncated_svd(
    matrix: Sparse, mean: Doubles, options: Options, progress: Progress
) -> tuple[Doubles, Doubles, Doubles]:
    """U (n_rows, rank), the singular values (rank,) and V (n_columns, rank), by ARPACK.

    The values are in falling order. The rank is --dim, or the matrix's own if that is lower.
    """
    from scipy.sparse.linalg import svds  # slow to import

    n_values = min(options.dim, *matrix.shape)
    n_products = _PRODUCTS_PER_DIMENSION * n_values
    with (
        progress.bar("Factorising", n_products, "products", keep=False) as advance,
        threadpool_limits(1),
        Team(1) as solver,  # ARPACK runs on a thread of its own, so that Ctrl-C works
        Team(options.threads) as team,
    ):
        operator = solver.run(lambda: _CentredMatrix(matrix, mean, team, advance).as_operator())
        random = np.random.default_rng(options.seed)
        left, values, right_transposed = solver.run(
            lambda: svds(operator, n_values, tol=_TOLERANCE, rng=random)
        )
    rank = np.count_nonzero(values > _NEGLIGIBLE * values.max())
    order = np.argsort(-values)[:rank]
    # The last row of each factor belongs to the operator's padding.
    return left[:-1, order], values[order], right_transposed.T[:-1, order]


class _CentredMatrix:
    """A sparse matrix less `mean` in each row, as its products with vectors.

    It is padded with a last row and column of zeros. ARPACK finds at most one value fewer than a
    side's length, so the padding lets it reach the full rank.
    """

    def __init__(self, matrix: Sparse, mean: Doubles, team: Team, advance: Advance) -> None:
        """`matrix` (n_rows, n_columns) is turned to float32 in place. `mean` is (n_columns,)."""
        matrix.data = matrix.data.astype(np.float32, copy=False)
        self._blocks = list(row_blocks(matrix))
        self._n_rows, self._n_columns = matrix.shape
        self._mean = mean
        self._team = team
        self._advance = advance

    def as_operator(self) -> Any:
        """The matrix as a `LinearOperator` of SciPy."""
        from scipy.sparse.linalg import LinearOperator  # slow to import

        padded_shape = (self._n_rows + 1, self._n_columns + 1)
        return LinearOperator(padded_shape, self._times, self._transposed_times, dtype=float)

    def _times(self, padded_vector: Doubles) -> Doubles:
        """The product (n_rows + 1,) of the matrix with a vector (n_columns + 1,)."""
        vector = padded_vector.ravel()[:-1]
        single_precision = vector.astype(np.float32)
        product = np.empty(self._n_rows, np.float32)

        def multiply_block(rows_and_block: tuple[slice, Sparse]) -> None:
            rows, block = rows_and_block
            multiply_rows(block.indptr, block.indices, block.data, single_precision, product[rows])
            release(block.indices, block.data)

        list(self._team.map(multiply_block, self._blocks))
        self._advance(1, "")
        return np.append(product - self._mean @ vector, 0)

    def _transposed_times(self, padded_vector: Doubles) -> Doubles:
        """The product (n_columns + 1,) of the transposed matrix with a vector (n_rows + 1,)."""
        vector = padded_vector.ravel()[:-1].astype(np.float32)
        product = -self._mean * padded_vector[:-1].sum()

        def multiply_block(rows_and_block: tuple[slice, Sparse]) -> Floats:
            rows, block = rows_and_block
            block_product = np.zeros(self._n_columns, np.float32)
            multiply_columns(block.indptr, block.indices, block.data, vector[rows], block_product)
            release(block.indices, block.data)
            return block_product

        for block_product in self._team.map(multiply_block, self._blocks):
            product += block_product
        self._advance(1, "")
        return np.append(product, 0)
