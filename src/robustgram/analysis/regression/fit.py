"""Weighted least squares of vectors on columns, with noise that is judged by whole clusters.

Every estimate is linear in the rows: Σ_i c_i y_i, where c_i is called the row's part. A cluster's
score s_g is its share of that sum, with residuals in place of y. The estimate's squared length is
too large by its variance, which is Σ κ_g ‖s_g‖², where κ_g undoes the cluster's leverage (as in
Bell & McCaffrey 2002).
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import stdtrit

from ...runtime.arrays import Doubles, Floats, Longs
from .drift import BLOCKS
from .rows import Observations
from .sums import crossed, firsts, squares, tally, times, within

ROUNDING = 1e-9  # a share of a squared length that is taken for none


def half_width(variance: Doubles, freedom: Any) -> Doubles:
    """Half of an interval that holds the figure of another such sample 95 times in 100."""
    half: Doubles = stdtrit(freedom, 0.975) * np.sqrt(2 * variance)
    return half


@dataclass(frozen=True)
class Square:
    """The squared length of each estimate."""

    raw: Doubles
    debiased: Doubles
    freedom: Doubles
    influences: (
        Doubles  # of each cluster on the debiased one. Their squares add up to its variance.
    )


def unshrinking(sizes: Doubles, fitted: Doubles) -> Floats:
    """√κ = (1 − leverage)^−½, from the squares of each cluster's parts and of their fit.

    It is 0 for a cluster that has no part, or that is fitted exactly.
    """
    left = sizes - fitted
    kappa = sizes / np.where((left > 1e-5 * sizes) & (sizes > 1e-20), left, np.inf)
    return np.sqrt(kappa).astype(np.float32)


@dataclass(frozen=True)
class Scores:
    """Each array has a row for each estimate, and in that one for each cluster."""

    vectors: Floats  # √κ s, less the drift's
    sizes: Doubles  # the squares of the cluster's parts
    scales: Floats  # √κ

    def square(self, estimates: Floats) -> Square:
        noise, raw = squares(self.vectors), squares(estimates)
        shares, bias = self.sizes / (self.sizes.sum(axis=1)[:, None] + 1e-300), noise.sum(axis=1)
        along = (self.vectors @ estimates[:, :, None])[:, :, 0]
        # The jackknife of a U-statistic: a cluster's product with all the others is taken out.
        influences = 2 * (along - self.scales * (noise - shares * bias[:, None]))
        return Square(raw, raw - bias, (1 / (squares(shares) + 1e-300) - 1).clip(1), influences)


def _take_out(basis: Doubles, rows: Observations, vectors: Any) -> Any:
    """Change the vectors to their residuals."""
    return times(-basis, rows.words, crossed(rows.words, basis, vectors, rows.size), vectors)


@dataclass(frozen=True)
class Fit:
    """Rows with some columns held fixed. Its arrays are scaled by the root of the weights."""

    rows: Observations
    root: Doubles
    basis: Doubles  # of each word's columns. Its own are orthonormal, or zeros.
    residuals: Floats

    @classmethod
    def of(cls, rows: Observations, strata: Longs | None = None) -> Self:
        """A fit of the mean alone, or of a mean for each of the strata."""
        root, cells, columns = np.sqrt(rows.weights), rows.words, np.zeros_like(rows.words)
        if strata is not None:
            distinct, cells = np.unique(
                rows.words * (strata.max() + 1) + strata, return_inverse=True
            )
            columns = within(distinct // (strata.max() + 1))[cells]
        basis = np.zeros((len(rows), columns.max() + 1))
        basis[np.arange(len(rows)), columns] = root / np.sqrt(tally(cells, rows.weights))[cells]
        return cls(
            rows, root, basis, _take_out(basis, rows, rows.vectors * root.astype("f")[:, None])
        )

    def partial(self, columns: Any) -> Doubles:
        """What is left of more columns when those that are held are taken out."""
        left: Doubles = _take_out(
            self.basis, self.rows, np.multiply(columns, self.root[:, None], order="C")
        )
        return left

    def extended(self, columns: Doubles) -> tuple[Self, Doubles]:
        """The fit with more columns, and each row's part in each of their coefficients."""
        rows, left = self.rows, self.partial(columns)
        values, axes = np.linalg.eigh(crossed(rows.words, left, left, rows.size))
        kept = values > ROUNDING * rows.totals(rows.weights * squares(columns))[:, None]
        turns = axes / np.sqrt(np.where(kept, values, np.inf))[:, None, :]
        more = times(left, rows.words, turns)
        residuals = _take_out(more, rows, self.residuals.copy())
        fit = type(self)(rows, self.root, np.hstack([self.basis, more]), residuals)
        return fit, times(more, rows.words, turns.transpose(0, 2, 1))

    def holding(self, columns: Doubles) -> Self:
        return self.extended(columns)[0] if columns.shape[1] else self

    def estimates(self, parts: Doubles) -> Floats:
        """For each word, a vector for each column of the rows' parts."""
        rows = self.rows
        found: Floats = crossed(rows.words, parts * self.root[:, None], rows.vectors, rows.size)
        return found

    def scores(self, parts: Doubles, cautious: bool = False) -> tuple[Scores, Doubles]:
        """The scores of each word's `estimates` together, and √κ times the fit of their parts.

        With `cautious`, the drift's scores may add to a word's noise, but not cancel it.
        """
        rows, at = self.rows, firsts(self.rows.clusters)
        places, numbers = within(owners := rows.words[at]), np.bincount(owners)
        shape = rows.size, int(numbers.max())
        cells, size = rows.words * shape[1] + places[rows.clusters], shape[0] * shape[1]
        fits, sizes = crossed(cells, parts, self.basis, size), tally(cells, squares(parts), size)
        scales = unshrinking(sizes, squares(fits).sum(axis=1))
        scores = crossed(cells, parts * scales[cells, None], self.residuals, size)
        if rows.drift:  # a block that lacks the word is merged with one that has it
            drifts = rows.drift.scores_of(rows.documents, rows.words, parts * self.root[:, None])
            homes = np.arange(BLOCKS) % numbers[:, None]
            homes[owners, rows.blocks[at]] = places
            homes += np.arange(shape[0])[:, None] * shape[1]
            codes = (homes[:, None] * parts.shape[1] + np.arange(parts.shape[1])[:, None]).ravel()
            alone = scores.reshape(shape[0], -1).copy() if cautious else scores
            crossed(codes, -np.ones((len(codes), 1)), drifts.reshape(len(codes), -1), 0, scores)
            if cautious:
                scores = scores.reshape(alone.shape)
                scores = np.where((squares(scores) < squares(alone))[:, None], alone, scores)
        found = Scores(scores.reshape(*shape, -1), sizes.reshape(shape), scales.reshape(shape))
        return found, fits.reshape(*shape, -1) * found.scales[:, :, None]

    def square(self, parts: Doubles) -> Square:
        """The sum of the squared lengths of each word's `estimates`."""
        return self.scores(parts)[0].square(self.estimates(parts).reshape(self.rows.size, -1))
