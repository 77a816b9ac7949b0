"""Cut each word's groups in two where its uses differ most, and measure and test that.

A split's first side is one group, or if the groups are ordered all up to it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...runtime.arrays import Doubles, Longs
from .effect import Effects, effects
from .fit import ROUNDING, Fit
from .rows import Observations
from .sums import firsts, squares, sums_by, tally
from .wild import wild_test

FEWEST_DOCUMENTS, FEWEST_CLUSTERS = 3, 2  # on each side. One cluster gives no measure of its noise.
_TESTED_CUTS = 11  # of ordered groups, at quantiles. Cuts that are closer say the same.
_SIDES, _APART = np.array([[1.0], [0.0]]), np.array([[1.0], [-1.0]]) / np.sqrt(2)


@dataclass(frozen=True)
class Splits:
    """Each array has a row for each word."""

    found: NDArray[np.bool_]  # there is a split with enough on each side
    groups: Longs  # the last of the first side
    effects: Effects
    p: Doubles
    least_p: Doubles
    turns: Longs  # the lowest and highest group that may be the first after the change


def on_first(groups: Longs, split: Any, ordered: bool) -> NDArray[np.bool_]:
    """Which of these groups are on the first side."""
    first: NDArray[np.bool_] = groups <= split if ordered else groups == split
    return first


def enough(uses: Any, documents: Any, clusters: Any, least: int) -> NDArray[np.bool_]:
    fit: NDArray[np.bool_] = (
        (uses >= least) & (documents >= FEWEST_DOCUMENTS) & (clusters >= FEWEST_CLUSTERS)
    )
    return fit


def mixed(owners: Longs, groups: Longs) -> NDArray[np.bool_]:
    """Which rows have an owner whose rows are in several groups."""
    cells, of = np.unique(owners, return_index=True, return_inverse=True)[1:]
    several: NDArray[np.bool_] = tally(of, groups != groups[cells][of])[of] > 0
    return several


def with_two_sides(rows: Observations, groups: Longs, least: int) -> Observations:
    """The rows of the words that are not plainly too rare to split. `groups` are the documents'."""
    common = enough(rows.totals(rows.uses) / 2, rows.totals(None) / 2, FEWEST_CLUSTERS, least)
    kept = common[rows.words] & mixed(rows.words, groups[rows.documents])
    return rows if kept.all() else rows.taking(kept)


class Splitter:
    def __init__(self, held: Fit, groups: Longs, size: int, ordered: bool) -> None:
        """`groups` has each row's, of which there are `size`."""
        self._held, self._rows, self._groups = held, held.rows, groups
        self._size, self._ordered = size, ordered

    def _sides(self, values: Any, at: Any = slice(None)) -> tuple[Any, Any]:
        """For each word and split, the sums of some rows' values on the two sides."""
        cells, size = (
            (self._rows.words * self._size + self._groups)[at],
            self._rows.size * self._size,
        )
        own = tally(cells, values, size).reshape(-1, self._size)
        first = own.cumsum(axis=1) if self._ordered else own
        return first, own.sum(axis=1, keepdims=True) - first

    def _first_squares(self, vectors: Any) -> Doubles:
        rows, size = self._rows, self._size
        sums = sums_by(rows.words * size + self._groups, self._held.root, vectors, rows.size * size)
        sums = sums.reshape(rows.size, size, -1)
        for group in range(1, size if self._ordered else 0):  # cumsum is slow along this axis
            sums[:, group] += sums[:, group - 1]
        return squares(sums)

    def eligible(self, telling: NDArray[np.bool_], least: int) -> NDArray[np.bool_]:
        """The splits with `least` uses, in enough documents and clusters, on each side.

        Only the `telling` rows count.
        """
        rows, at = self._rows, np.flatnonzero(telling)
        at = at[np.lexsort((self._groups[at], rows.clusters[at]))]
        lowest = at[firsts(rows.clusters[at])]
        highest = at[::-1][firsts(rows.clusters[at][::-1])]
        if self._ordered:
            clusters = self._sides(None, lowest)[0], self._sides(None, highest)[1]
        else:  # a cluster is on the other side unless that group is its only one
            cells = at[firsts(rows.clusters[at] * self._size + self._groups[at])]
            lone = self._sides(self._groups[lowest] == self._groups[highest[::-1]], lowest)[0]
            clusters = self._sides(None, cells)[0], sum(self._sides(None, lowest)) - lone
        sides = zip(self._sides(rows.uses[at], at), self._sides(None, at), clusters, strict=True)
        fit: NDArray[np.bool_] = np.all([enough(*side, least) for side in sides], axis=0)
        return fit

    def gains(self) -> Doubles:
        """The debiased sum of squares that each split explains, or −∞ if it is held fixed."""
        held, rows = self._held, self._rows
        first, second = self._sides(rows.weights)
        noises, share = (
            self._sides(rows.weights * squares(held.residuals)),
            first / (first + second),
        )
        noise = ((1 - share) ** 2 * noises[0] + share**2 * noises[1]) / (
            first * (1 - share) + 1e-300
        )
        left = first - self._first_squares(held.basis)
        free = left > ROUNDING * (first + second)
        return np.where(
            free, self._first_squares(held.residuals) / np.where(free, left, 1) - noise, -np.inf
        )

    def _parts(self, splits: Longs) -> Doubles:
        """For each word's splits, columns of length 1 at right angles to those that are held."""
        rows = self._rows
        parts = self._held.partial(
            on_first(self._groups[:, None], splits[rows.words], self._ordered)
        )
        lengths = sums_by(rows.words, np.ones(len(rows)), parts**2, rows.size)
        scaled: Doubles = parts / np.sqrt(np.where(lengths > ROUNDING, lengths, np.inf))[rows.words]
        return scaled

    def _tested(self, eligible: NDArray[np.bool_]) -> Longs:
        """Each word's splits under test. A word that has fewer than others gets −1 for the rest."""
        if self._ordered:
            first, second = self._sides(self._rows.weights)
            shares = np.where(eligible, first / (first + second), 9)
            wanted = np.arange(1, _TESTED_CUTS + 1) / (_TESTED_CUTS + 1)
            nearest, eligible = (
                abs(shares[:, :, None] - wanted).argmin(axis=1),
                np.zeros_like(eligible),
            )
            np.put_along_axis(eligible, nearest, True, axis=1)
        splits = np.sort(np.where(eligible, np.arange(self._size), -1), axis=1)
        return splits[:, -max(eligible.sum(axis=1).max(), 1) :]

    def _turns(self, gains: Doubles, best: Longs) -> Longs:
        """The central 95% of the posterior of the first group after the change, with a flat prior.

        Moving a cut adds noise only along the gap between the sides, so that variance is used.
        """
        held, rows, part = self._held, self._rows, self._parts(best[:, None])[:, 0]
        gaps = sums_by(rows.words, part, held.residuals, rows.size)
        along = (
            np.einsum("ij,ij->i", held.residuals, gaps[rows.words])
            - part * squares(gaps)[rows.words]
        )
        together = tally(rows.words[firsts(rows.clusters)], tally(rows.clusters, along) ** 2)
        freedom = np.maximum(rows.totals(1 - squares(held.basis)) - 1, 1)
        variance = np.maximum(rows.totals(along**2), together) / freedom
        known = np.maximum(gains, -1e30)
        sharpness = np.maximum(known[np.arange(rows.size), best], 0) / (2 * variance + 1e-30)
        relative = np.exp((known - known.max(axis=1, keepdims=True)) * sharpness[:, None])
        below = np.where(np.isfinite(gains), relative, 0).cumsum(axis=1)
        ends = (below[:, :, None] < below[:, -1:, None] * np.array([0.025, 0.975])).sum(axis=1)
        return np.column_stack([np.minimum(ends[:, 0], best) + 1, np.maximum(ends[:, 1], best) + 1])

    def effects(self, splits: Longs) -> Effects:
        first, size = (
            on_first(self._groups, splits[self._rows.words], self._ordered),
            self._rows.size,
        )
        levels, among = (np.broadcast_to(own, (size, 2, 1)) for own in (_SIDES, _APART))
        return effects(self._held, first[:, None].astype(float), levels, among)

    def best(self, eligible: NDArray[np.bool_]) -> Splits:
        """The test is of all the splits together, so it allows for the choice."""
        best = np.zeros(self._rows.size, np.int64)
        turns, tested = np.ones((len(best), 2), np.int64), best[:, None]
        if self._size > 2:
            gains = self.gains()
            eligible = eligible & np.isfinite(gains)
            best, tested = np.where(eligible, gains, -np.inf).argmax(axis=1), self._tested(eligible)
        if self._size > 2 and self._ordered:  # the second side starts where the word is next used
            sizes = self._sides(None)[0]
            best = (sizes <= sizes[np.arange(len(best)), best, None]).sum(axis=1) - 1
            turns = self._turns(gains, best)
        found = self.effects(best)
        p, least = wild_test(self._held, self._parts(tested))
        return Splits(eligible.any(axis=1) & found.known, best, found, p, least, turns)
