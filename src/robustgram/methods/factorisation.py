"""The truncated SVD of a sparse matrix, which is never made dense."""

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

_PRODUCTS = 9  # about so many for each dimension, for the progress bar
_TOLERANCE = 1e-2  # svds squares this


@dataclass(frozen=True)
class Factors:
    """matrix ≈ left · diag(values) · rightᵀ. Columns past the matrix's rank are zero."""

    left: Floats
    values: Floats
    right: Floats

    def scaled(self, side: Floats, power: float) -> Floats:
        return side * self.values ** np.float32(power)


def require_room(rows: int, columns: int, corpus: Corpus, options: Options) -> None:
    """Refuse a matrix for which ARPACK's basis, the factors and the model would not fit."""
    rank = min(options.dim, rows, columns)
    require_memory(
        40 * (rows + columns) * rank + 8 * (rows + columns) * options.dim, corpus, options
    )


def _operator(matrix: Sparse, shift: Doubles, team: Team, advance: Advance) -> Any:
    """The matrix less `shift` in each row, with a last row and column of zeros.

    Those let ARPACK, which finds one value fewer than a side's length, reach the full rank.
    """
    from scipy.sparse.linalg import LinearOperator  # slow to import

    matrix.data = matrix.data.astype(np.float32, copy=False)
    parts = list(row_blocks(matrix))

    def times(v: Doubles) -> Doubles:
        narrow, product = v.ravel()[:-1].astype(np.float32), np.empty(matrix.shape[0], np.float32)

        def multiply(part: tuple[slice, Sparse]) -> None:
            rows, block = part
            multiply_rows(block.indptr, block.indices, block.data, narrow, product[rows])
            release(block.indices, block.data)

        list(team.map(multiply, parts))
        advance(1, "")
        return np.append(product - shift @ v.ravel()[:-1], 0)

    def transposed_times(u: Doubles) -> Doubles:
        narrow, total = u.ravel()[:-1].astype(np.float32), -shift * u[:-1].sum()

        def multiply(part: tuple[slice, Sparse]) -> Floats:
            (rows, block), product = part, np.zeros(matrix.shape[1], np.float32)
            multiply_columns(block.indptr, block.indices, block.data, narrow[rows], product)
            release(block.indices, block.data)
            return product

        for product in team.map(multiply, parts):
            total += product
        advance(1, "")
        return np.append(total, 0)

    return LinearOperator(np.add(matrix.shape, 1), times, transposed_times, dtype=float)


def factorise(
    matrix: Sparse, options: Options, progress: Progress, mean: Doubles | None = None
) -> Factors:
    """The SVD of the matrix, with `mean` taken from each row. The matrix is left in float32."""
    from scipy.sparse.linalg import svds

    if not any(block.data.any() for _, block in row_blocks(matrix)):
        raise RobustgramError(
            "There is nothing to factorise: every weighted count is zero, as no word prefers one "
            "context to another. Add text, or choose another --weighting."
        )
    rank = min(options.dim, *matrix.shape)
    shift = np.zeros(matrix.shape[1]) if mean is None else mean
    with (
        progress.bar("Factorising", _PRODUCTS * rank, "products", keep=False) as advance,
        threadpool_limits(1),
        Team(1) as solver,
        Team(options.threads) as team,
    ):
        operator = solver.run(lambda: _operator(matrix, shift, team, advance))
        random = np.random.default_rng(options.seed)
        left, values, right = solver.run(lambda: svds(operator, rank, tol=_TOLERANCE, rng=random))

    order = np.argsort(-values)[: np.count_nonzero(values > 1e-5 * values.max())]
    left, values, right = left[:-1, order], values[order], right.T[:-1, order]
    signs = np.sign(left[np.abs(left).argmax(axis=0), np.arange(len(values))])
    spare = options.dim - len(values)
    if spare:
        warn(
            f"The counts have rank {len(values)}, so the last {spare} of {options.dim} dimensions "
            f"are zero. Add text, or choose --dim {len(values)}."
        )
    padded = (
        np.pad((side * signs).astype(np.float32), ((0, 0), (0, spare))) for side in (left, right)
    )
    return Factors(next(padded), np.pad(values, (0, spare)).astype(np.float32), next(padded))
