"""The truncated SVD, U Σ Vᵀ, of a sparse matrix, which is never made dense.

The matrix comes as blocks of rows, which may be on disk. `lanczos` finds V, and U Σ is the matrix
times V. The result is the same on any number of threads.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..corpus.encoded import Corpus
from ..corpus.row_blocks import Sparse, first_rows
from ..kernels.sparse import PANEL
from ..options import Options
from ..runtime.arrays import Doubles, Floats
from ..runtime.blas import one_blas_thread
from ..runtime.errors import RobustgramError, warn
from ..runtime.parallel import Team
from ..runtime.progress import Progress
from .fit import require_memory
from .lanczos import Eigenvectors, Lanczos
from .panel_products import CentredMatrix
from .weighting import reciprocal

# The basis has so many vectors for each dimension, counting a spare panel among the dimensions.
_USUAL_DEPTH = 3.3  # when the errors are first looked at
_FURTHER_DEPTH = 0.24  # is added between two looks
_GREATEST_DEPTH = 8
_TOLERANCE = 0.03  # for the error of each eigenvector, as a share of its eigenvalue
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


def _basis_size(dim: int, depth: float) -> int:
    return round(depth * (dim + PANEL))


def require_memory_for_svd(n_rows: int, n_columns: int, corpus: Corpus, options: Options) -> None:
    """Refuse a matrix for which the basis, the factors and the model would not fit."""
    n_vectors = min(_basis_size(options.dim, _GREATEST_DEPTH), n_columns)
    basis_bytes = 4 * n_columns * n_vectors
    projection_bytes = 32 * n_vectors**2  # with its eigenvectors, and the room to find them
    result_bytes = 12 * (n_rows + n_columns) * options.dim
    require_memory(basis_bytes + projection_bytes + result_bytes, corpus, options)


def _is_accurate(eigenvectors: Eigenvectors) -> bool:
    negligible_value = _NEGLIGIBLE**2 * eigenvectors.values[0]
    allowed_errors = np.maximum(_TOLERANCE * eigenvectors.values, negligible_value)
    return bool((eigenvectors.errors <= allowed_errors).all())


def _right_vectors(
    matrix: CentredMatrix, options: Options, capacity: int, team: Team, progress: Progress
) -> Floats:
    """V (n_columns, up to dim), from a basis that grows until V is accurate, or to `capacity`."""
    lanczos = Lanczos(matrix, capacity, options.seed, team)
    usual_size = min(_basis_size(options.dim, _USUAL_DEPTH), lanczos.capacity)
    with progress.bar("Factorising", usual_size, "products", keep=False) as advance:
        while lanczos.size < usual_size:
            lanczos.grow()
            advance(PANEL, "")
        eigenvectors = lanczos.leading(options.dim)
        while lanczos.size < lanczos.capacity and not _is_accurate(eigenvectors):
            next_size = lanczos.size + _basis_size(options.dim, _FURTHER_DEPTH)
            while lanczos.size < min(next_size, lanczos.capacity):
                lanczos.grow()
            eigenvectors = lanczos.leading(options.dim)
    return lanczos.vectors(eigenvectors)


def truncated_svd(
    blocks: Sequence[Sparse],
    options: Options,
    progress: Progress,
    mean: Doubles | None = None,
    most_vectors: float = math.inf,
    most_fitted_rows: float = math.inf,
) -> Factors:
    """The SVD, in --dim dimensions, of the float32 matrix (n_rows, n_columns) with these rows.

    `mean` (n_columns,) is first subtracted from each row. Two limits save time, and give a rougher
    result. With `most_vectors` in the basis, the last dimensions are less accurate. With
    `most_fitted_rows`, V is that of the first rows alone.
    """
    capacity = int(min(_basis_size(options.dim, _GREATEST_DEPTH), most_vectors))
    with one_blas_thread(), Team(options.threads) as team:
        fitted_rows = CentredMatrix(list(first_rows(blocks, most_fitted_rows)), mean, team)
        right = _right_vectors(fitted_rows, options, capacity, team, progress)
        del fitted_rows
        left = CentredMatrix(blocks, mean, team).times(right)  # U Σ, until it is divided by Σ
    values = np.sqrt(np.einsum("ij,ij->j", left, left, dtype=np.float64))
    values[values <= _NEGLIGIBLE * values.max()] = 0

    # A singular vector's sign is arbitrary. Make the largest entry in each column of U positive.
    signs = np.where(left.max(axis=0) >= -left.min(axis=0), 1, -1)
    signs[values == 0] = 0
    left *= (signs * reciprocal(values)).astype(np.float32)
    right *= signs.astype(np.float32)
    n_spare = options.dim - len(values)  # the matrix may have fewer columns than --dim
    if n_spare:
        left = np.pad(left, ((0, 0), (0, n_spare)))
        right = np.pad(right, ((0, 0), (0, n_spare)))
    return Factors(left, np.pad(values, (0, n_spare)).astype(np.float32), right)


def factorise(
    blocks: Sequence[Sparse], options: Options, progress: Progress, mean: Doubles | None = None
) -> Factors:
    """`truncated_svd`, with a message for the user if the counts cannot fill the dimensions."""
    if not any(block.data.any() for block in blocks):
        raise RobustgramError(
            "There is nothing to factorise, so no vectors can be made. Every weighted count is "
            "zero, because no word occurs in one context more than in another. Add text, or choose "
            "another --weighting."
        )
    factors = truncated_svd(blocks, options, progress, mean)
    rank = np.count_nonzero(factors.values)
    if rank < options.dim:
        warn(
            f"The counts have rank {rank}, which means that they can fill only that many "
            f"dimensions. The last {options.dim - rank} of {options.dim} dimensions are zero, and "
            f"add nothing. Add text, or choose --dim {rank}."
        )
    return factors
