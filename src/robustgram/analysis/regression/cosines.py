"""The cosines of each group's mean with some directions, their intervals, and their trend."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtr

from ...runtime.arrays import Doubles, Floats, Longs
from .drift import BLOCKS
from .effect import RIDGE
from .fit import Fit, Scores, half_width, unshrinking
from .rows import Observations
from .sums import squares, sums_by, tally
from .wild import LEAST_P

_BORROWED = 4  # degrees of freedom. More would hide that groups truly differ in their spread.
USUAL, _FEWEST_ALIKE = (0.05, 0.95), 20  # the quantiles of like words, and how many those need


@dataclass(frozen=True)
class Trajectory:
    """A word's way through the groups that have enough of it."""

    groups: Longs
    weights: Doubles
    units: Floats  # each one's mean over its debiased length

    def cosines(self, directions: Floats) -> Doubles:
        """A row for each group, and a column for each unit vector."""
        found: Doubles = (self.units @ directions.T).astype(float).clip(-1, 1)
        return found

    def level(self, directions: Floats) -> Doubles:
        return self.weights @ self.cosines(directions) / self.weights.sum()  # type: ignore[no-any-return]


class LikeWords:
    """The trajectories of words of like frequency, as arrays by word and group."""

    def __init__(self, paths: list[Trajectory], groups: int) -> None:
        paths = [path for path in paths if len(path.groups) > 1]
        self._weights = np.zeros((len(paths), groups))
        self._units = np.vstack([own.units for own in paths] or [np.zeros(0, "f")])
        for weights, path in zip(self._weights, paths, strict=True):
            weights[path.groups] = path.weights / path.weights.sum()

    def usual_range(self, path: Trajectory, directions: Floats) -> Doubles:
        """The lowest and highest cosines if a word strayed from its own level as most of these do.

        They are NaN in a group that has too few of these.
        """
        has = self._weights > 0
        if (sizes := has.sum(axis=0)[path.groups]).max() < _FEWEST_ALIKE:
            return np.full((2, len(path.groups), len(directions)), np.nan)
        cosines = np.zeros((*has.shape, len(directions)))
        cosines[has] = (self._units @ directions.T).clip(-1, 1)
        cosines -= self._weights[:, None] @ cosines
        strays = np.sort(np.where(has[:, :, None], cosines, np.inf)[:, path.groups], axis=0)
        below, part = np.divmod(np.outer(USUAL, sizes.clip(_FEWEST_ALIKE) - 1), 1)
        strays[:, sizes < _FEWEST_ALIKE] = np.nan
        low, high = (strays[below.astype(int) + step, np.arange(len(sizes))] for step in (0, 1))
        found: Doubles = path.level(directions) + low + part[:, :, None] * (high - low)
        return found


def as_one_word(rows: Observations, groups: Longs) -> Observations:
    """The rows of several words, with what is each word's own taken out (fixed effects).

    So a group's mean does not move just because it has more of one word and less of another.
    """
    if not rows:
        return rows
    fit, present = Fit.of(rows), np.unique(groups)
    columns = (groups[:, None] == present).astype(float)
    left = fit.partial(columns)
    shifts = np.linalg.lstsq(left.T @ left, left.T @ fit.residuals, rcond=1e-9)[0]
    alone = rows.vectors - (columns @ shifts).astype("f")
    masses = rows.totals(rows.weights)
    own = sums_by(rows.words, rows.weights / masses[rows.words], alone, rows.size)
    own -= masses @ own / masses.sum()
    one = replace(rows, vectors=rows.vectors - own[rows.words], words=np.zeros_like(rows.words))
    return one.taking(np.lexsort((rows.units, rows.blocks)))


class GroupMeans:
    """One word's regression on the groups alone, which has a closed form.

    Noise lengthens a mean, which would lower its cosines wherever a word is rare. So its length
    is debiased.
    """

    def __init__(self, rows: Observations, groups: Longs, space: Floats) -> None:
        """`groups` has each row's, and the matrix `space` carries a mean into the model's space."""
        present, of = np.unique(groups, return_inverse=True)
        masses, cells, size = tally(of, rows.weights), of * BLOCKS + rows.blocks, len(present)
        parts = rows.weights / masses[of]
        self.means: Floats = sums_by(of, parts, rows.vectors, size)
        shares, means = tally(cells, parts, size * BLOCKS), self.means @ space
        scales = unshrinking(shares, shares**2)
        scores = sums_by(cells, parts * scales[cells], rows.vectors - self.means[of], len(shares))
        if rows.drift:
            scores -= rows.drift.scores_of(rows.documents, of, parts[:, None]).reshape(scores.shape)
        mapped, shape = scores @ space, (size, BLOCKS)
        self.scores: Floats = scores.reshape(*shape, -1)
        self._scores = Scores(
            mapped.reshape(*shape, -1), shares.reshape(shape), scales.reshape(shape)
        )
        self._square = self._scores.square(means)
        self._lengths = np.sqrt(np.maximum(self._square.debiased, 0) + RIDGE * rows.scales[0] / 2)
        self.path = Trajectory(present, masses, means / self._lengths.astype("f")[:, None])

    def _influences(self, directions: Floats) -> Doubles:
        """Each block's on each cosine, by group, block and direction (the delta method)."""
        scores, lengths = self._scores, self._lengths[:, None, None]
        along = scores.vectors @ directions.T / lengths
        longer = self._square.influences[:, :, None] / (2 * lengths**2)
        influences: Doubles = along - self.path.cosines(directions)[:, None] * longer
        return influences

    def half_widths(self, directions: Floats) -> Doubles:
        """By a moderated t (Smyth 2004): a group's variance is drawn towards that of the others.

        A few clusters can agree by luck, and would then seem to leave no doubt.
        """
        freedom = np.count_nonzero(self._scores.sizes, axis=1)[:, None] - 1
        weights = self.path.weights[:, None]
        own = (self._influences(directions) ** 2).sum(axis=1) * freedom * weights
        borrowed = np.minimum(others := freedom.sum() - freedom, _BORROWED)
        pooled = own + (own.sum(axis=0) - own) * borrowed / others.clip(1)
        return half_width(pooled / (freedom + borrowed) / weights, freedom + borrowed)

    def trends(self, directions: Floats, values: Doubles) -> Doubles:
        """The weighted regression of each cosine on the `values` of the groups, with a t-test.

        Its rows are the change from the first group to the last, its interval's ends, and its p.
        A group whose value is NaN does not count.
        """
        weights, counts = self.path.weights, ~np.isnan(values)
        centred = np.zeros(len(values))
        mean = np.average(values[counts], weights=weights[counts])
        centred[counts] = (values[counts] - mean) / np.ptp(values[counts])
        parts = weights * centred / (weights @ centred**2)
        change = parts @ self.path.cosines(directions)
        variance = squares(np.einsum("j,jgk->kg", parts, self._influences(directions))) + 1e-30
        sizes = parts**2 / weights @ self._scores.sizes
        freedom = max(sizes.sum() ** 2 / (sizes @ sizes) - 2, 1)  # Satterthwaite's
        half, p = half_width(variance, freedom), 2 * stdtr(freedom, -abs(change) / variance**0.5)
        return np.array([change, change - half, change + half, np.maximum(p, LEAST_P)])
