"""Find the leading eigenvectors of G = Aᵀ A by the block Lanczos method (Golub & Underwood 1977).

They are A's right singular vectors. The method grows an orthonormal basis Q, a panel of vectors at
a time: the next panel is G times the last, less all that the basis already holds. The eigenvectors
of the small matrix Qᵀ G Q then give the best vectors that can be mixed from the basis.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from ..backends.task import round_up
from ..kernels.sparse import PANEL
from ..runtime.arrays import Doubles, Floats
from ..runtime.parallel import Team
from .panel_products import CentredMatrix

_Result = TypeVar("_Result")

_SLICE_ROWS = 2048  # of the basis, which a thread multiplies at a time
# These are squared lengths, as shares of the largest in a panel before the basis was taken out.
_ROUNDING_ERROR = 1e-12  # a direction that is left shorter than this is replaced by a random one
_SAFE_TO_STRETCH = 1e-3  # a shorter one is cleaned again, since its errors are stretched with it


class Eigenvectors(NamedTuple):
    """The best approximations that the basis holds, with the largest eigenvalue first."""

    values: Doubles  # λ (n_vectors,)
    mixes: Doubles  # (size, n_vectors): each vector v is the basis times a column of this
    errors: Doubles  # ‖G v − λ v‖ (n_vectors,)


class Lanczos:
    """The basis Q (n_columns, size), and the matrix Qᵀ G Q (size, size)."""

    def __init__(self, matrix: CentredMatrix, capacity: int, seed: int, team: Team) -> None:
        """The basis can grow to `capacity` vectors, rounded up to whole panels, or to full rank."""
        self._matrix = matrix
        self._team = team
        self._random = np.random.default_rng(seed)
        self.capacity = min(round_up(capacity, PANEL), matrix.n_columns)
        self.size = 0
        # Each vector is a row here, so that room which is never used costs no memory.
        self._basis = np.empty((self.capacity, matrix.n_columns), np.float32)
        self._projection = np.zeros((self.capacity, self.capacity))  # the upper half of Qᵀ G Q
        # What is new in G times the last panel (n_columns, PANEL), and the largest squared length
        # that was taken out of it. The first panel comes from G times random vectors. That gives
        # a far larger eigenvalue a vector to itself, so its rounding errors stay out of the others.
        self._remainder = matrix.gram_times(self._random_vectors(PANEL))
        self._square_taken_out = 0.0

    def _random_vectors(self, n_vectors: int) -> Floats:
        """Random vectors (n_columns, n_vectors), each about 1 long."""
        n_columns = self._matrix.n_columns
        uniform = self._random.random((n_columns, n_vectors), np.float32) - 0.5
        return uniform * np.float32(np.sqrt(12 / n_columns))  # the variance was 1 / 12

    def _on_slices(self, work: Callable[[slice], _Result]) -> list[_Result]:
        """Do the work on each slice of the vectors' n_columns entries."""
        starts = range(0, self._matrix.n_columns, _SLICE_ROWS)
        return list(self._team.map(lambda start: work(slice(start, start + _SLICE_ROWS)), starts))

    def _inner_products(self, vectors: Floats) -> Doubles:
        """vectorsᵀ · vectors (n, n) in double precision, for `vectors` (n_columns, n)."""

        def of_slice(rows: slice) -> Doubles:
            part = vectors[rows].astype(np.float64)
            return part.T @ part

        products: Doubles = np.sum(self._on_slices(of_slice), axis=0)
        return products

    def _mix(self, vectors: Floats, mixes: Doubles) -> Floats:
        """vectors · mixes (n_columns, n), for `vectors` (n_columns, m) and `mixes` (m, n)."""
        factors = mixes.astype(np.float32)
        mixed = np.empty((len(vectors), mixes.shape[1]), np.float32)
        self._on_slices(lambda rows: np.matmul(vectors[rows], factors, out=mixed[rows]))
        return mixed

    def _take_out_basis(self, vectors: Floats, first: int = 0) -> Floats:
        """Subtract from `vectors` (n_columns, n) their parts along the basis from `first` on.

        Returns the lengths (size − first, n) of those parts.
        """
        basis = self._basis[first : self.size].T
        lengths: Floats = np.sum(
            self._on_slices(lambda rows: basis[rows].T @ vectors[rows]), axis=0
        )

        def subtract(rows: slice) -> None:
            vectors[rows] -= basis[rows] @ lengths

        self._on_slices(subtract)
        return lengths

    def _next_panel(self) -> Floats:
        """Orthonormal vectors (n_columns, n) outside the basis, which span the remainder."""
        vectors = self._remainder[:, : self.capacity - self.size]
        squares, axes = np.linalg.eigh(self._inner_products(vectors))
        largest_square = max(squares[-1], self._square_taken_out)
        is_real = squares > _ROUNDING_ERROR * largest_square
        vectors = self._mix(vectors, axes[:, is_real] / np.sqrt(squares[is_real]))
        if squares[0] > _SAFE_TO_STRETCH * largest_square:
            return vectors

        n_lost = int(np.count_nonzero(~is_real))
        vectors = np.hstack([vectors, self._random_vectors(n_lost)])
        for _ in range(2):  # the second pass removes the rounding errors of the first
            self._take_out_basis(vectors)
            # This is Gram and Schmidt's method, which leaves nearly orthogonal vectors as they are.
            triangle = np.linalg.cholesky(self._inner_products(vectors))
            vectors = self._mix(vectors, np.linalg.inv(triangle).T)
        return vectors

    def grow(self) -> None:
        """Add a panel to the basis."""
        panel = self._next_panel()
        new = slice(self.size, self.size + panel.shape[1])
        identity = np.eye(panel.shape[1], dtype=np.float32)  # BLAS transposes faster than NumPy
        self._on_slices(lambda rows: np.matmul(identity, panel[rows].T, out=self._basis[new, rows]))
        self.size = new.stop

        # G times a panel lies mostly along that panel and the one before. Once those are taken out,
        # what is left along the basis is so short that one more pass removes it cleanly.
        self._remainder = self._matrix.gram_times(panel)
        for first in (max(new.start - PANEL, 0), 0):
            self._projection[first : self.size, new] += self._take_out_basis(self._remainder, first)
        self._square_taken_out = np.square(self._projection[:, new]).sum(axis=0).max()

    def leading(self, n_vectors: int) -> Eigenvectors:
        """The eigenvectors with the largest values, as far as the basis holds them."""
        values, mixes = np.linalg.eigh(self._projection[: self.size, : self.size], UPLO="U")
        values = values[::-1][:n_vectors]
        mixes = mixes[:, ::-1][:, :n_vectors]
        # Only the last panel leads out of the basis. So G v − λ v is a mix of the remainder.
        last_mixes = mixes[-self._remainder.shape[1] :]
        squared_errors = (self._inner_products(self._remainder) @ last_mixes * last_mixes).sum(0)
        return Eigenvectors(values, mixes, errors=np.sqrt(np.abs(squared_errors)))

    def vectors(self, eigenvectors: Eigenvectors) -> Floats:
        """The eigenvectors themselves (n_columns, n_vectors)."""
        return self._mix(self._basis[: self.size].T, eigenvectors.mixes)
