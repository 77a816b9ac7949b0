"""Arrange a word's uses in independent units, and those in strata that hold the controls fixed."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from ..kernels.contrasts import centre_rows, weigh_rows
from ..runtime.arrays import Doubles, Floats, Longs
from .groups import Groups
from .uses import BESIDE, Uses
from .word_sets import WordSet

_MOST = 3000  # documents of a word that are looked at, shared among the groups
_STRATUM = 4  # neighbours in a numeric control that are set side by side
_TESTED_DIM = 64  # principal components of the contexts that the test looks at


@dataclass(frozen=True)
class Units:
    """A row for each document that has a word, or for each cluster's documents in one group."""

    groups: Longs
    strata: Longs  # from 0, and they do not fall
    weights: Doubles  # the root of the uses, since those in one document are alike
    means: Floats  # as in `Embedded`
    uses: Doubles
    documents: Longs  # how many it has
    firsts: Longs  # the first of them

    @property
    def contexts(self) -> Floats:
        return self.means[:, BESIDE:]

    def centred(self, width: int) -> Floats:
        """The first columns of the means, less their stratum's."""
        found, stride = np.empty((len(self.means), width), np.float32), self.means.shape[1]
        centre_rows(self.means.ravel(), stride, self.strata, self.weights, found.ravel(), width)
        return found

    def residuals(self) -> tuple[Floats, Doubles]:
        """What the test looks at, which is the words next to the uses and the main components of
        their contexts, centred and weighted. Their squared lengths come too.
        """
        found = self.centred(min(BESIDE + _TESTED_DIM, self.means.shape[1]))
        weigh_rows(found.ravel(), found.shape[1], self.weights, squares := np.empty(len(found)))
        return found, squares

    def taking(self, rows: Longs) -> "Units":
        return Units(*(array[rows] for array in vars(self).values()))


def sums_by(codes: Longs, weights: Doubles, rows: Floats) -> Floats:
    """The weighted sum of the rows that have each code."""
    if not codes.any():
        return (weights.astype(np.float32) @ rows)[None]
    shape, columns = (codes.max() + 1, len(codes)), np.argsort(codes, kind="stable")
    starts = np.searchsorted(codes[columns], np.arange(shape[0] + 1))
    sums: Floats = csr_array((weights[columns].astype("f"), columns, starts), shape) @ rows
    return sums


def means_by(codes: Longs, weights: Doubles, rows: Floats) -> Floats:
    """The weighted mean of the rows that have each code."""
    return sums_by(codes, weights / np.bincount(codes, weights)[codes], rows)


def _numbered(*columns: Longs) -> Longs:
    """A code from 0 for each distinct row of these columns, in their order."""
    codes = np.zeros_like(columns[0])
    for column in columns:
        codes = np.unique(codes * (column.max() + 2) + column + 1, return_inverse=True)[1]
    return codes


def _matched(strata: Longs, levels: Doubles) -> Longs:
    """Cut strata into a few neighbours in each numeric control. Equal values stay together.

    No line is fitted, so a control may act in any way, even as a step.
    """
    for done, level in enumerate(levels.T):
        order = np.lexsort((level, strata))
        rising, within = level[order], strata[order]
        fresh = np.append(True, (np.diff(rising) != 0) | (np.diff(within) != 0))
        tied_from = np.maximum.accumulate(np.arange(len(order)) * fresh)
        ranks = tied_from - np.searchsorted(within, within)
        pieces = np.maximum(np.bincount(within) / _STRATUM, 1) ** (1 / (levels.shape[1] - done))
        cut = np.empty_like(strata)
        cut[order] = ranks * pieces.astype(int)[within] // np.bincount(within)[within]
        strata = _numbered(strata, cut)
    return strata


def by_clusters(groups: Groups) -> Groups:
    """Move each cluster whole to its middle value, if clusters differ in it more than they vary.

    Authors who each wrote for a few years of a century are then shuffled whole.
    """
    if groups.clusters.max() < 0 or not groups.ordered or len(groups.names) < 3:
        return groups
    clusters = _numbered(groups.clusters)
    middles = (np.bincount(clusters, groups.of) / np.bincount(clusters))[clusters]
    apart = np.var(groups.of - middles) < np.var(middles)
    return replace(groups, of=np.rint(middles).astype(np.int64)) if apart else groups


class Design:
    def __init__(self, groups: Groups) -> None:
        self.groups, self.clustered = groups, bool(groups.clusters.max() >= 0)
        self.cells, self._strata = np.arange(len(groups.of)), groups.strata
        if self.clustered:
            clusters = _numbered(groups.clusters)
            self.cells = _numbered(clusters, groups.of)
            # A cluster that is in several groups is set beside itself. The others are set beside
            # clusters whose documents have the same controls.
            spread = np.bincount(clusters[np.unique(self.cells, return_index=True)[1]]) > 1
            held: list[set[int]] = [set() for _ in spread]
            for cluster, stratum in zip(clusters.tolist(), groups.strata.tolist(), strict=True):
                held[cluster].add(stratum)
            kinds: dict[frozenset[int], int] = {}
            codes = np.array([kinds.setdefault(frozenset(each), len(kinds)) for each in held])
            self._strata = _numbered(np.where(spread[clusters], clusters, -1), codes[clusters])
        self._stratified = bool(self._strata.any() or groups.levels.shape[1])

    def strata(self, firsts: Longs, levels: Doubles) -> Longs:
        """The strata of units that start with these documents, and have these numeric controls."""
        strata = self._strata[firsts]
        return _matched(_numbered(strata) if strata.any() else strata, levels)

    def _thinned(self, owners: Longs) -> Longs:
        """Which uses to look at, where a word is in more documents than add to what is known."""
        documents, inverse = np.unique(owners, return_inverse=True)
        of = self.groups.of[documents] * (not self.groups.ordered or len(self.groups.names) == 2)
        sizes = np.bincount(of)
        share = np.minimum(max(_MOST // int(np.count_nonzero(sizes)), 100) / sizes[of], 1)
        scattered = documents * (math.sqrt(5) - 1) / 2 % 1  # even, and in step with no period
        return np.flatnonzero((scattered < share)[inverse])

    def units(self, uses: Uses, word: WordSet, places: Longs) -> Units | None:
        """The units of the uses at these places, or None if none has a context."""
        owners = uses.owners(places)
        if len(places) > _MOST:
            places, owners = places[kept := self._thinned(owners)], owners[kept]
        found = uses.embed(word, places, owners)
        if not len(firsts := found.documents):
            return None
        counts, weights, levels = found.counts, np.sqrt(found.counts), self.groups.levels[firsts]
        both, documents = found.means, np.ones(len(firsts), np.int64)
        if self.clustered:
            held, cells = _numbered(self.groups.strata[firsts]), _numbered(self.cells[firsts])
            both += np.average(both, 0, weights) - means_by(held, weights, both)[held]
            both, documents = means_by(cells, weights, both), np.bincount(cells)
            levels = means_by(cells, weights, levels)  # type: ignore[arg-type, assignment]
            counts = np.bincount(cells, counts).astype(float)
            weights = np.sqrt(np.bincount(cells, weights))
            firsts = firsts[np.unique(cells, return_index=True)[1]]
        strata = self.strata(firsts, levels) if self._stratified else np.zeros_like(firsts)
        units = Units(self.groups.of[firsts], strata, weights, both, counts, documents, firsts)
        return units.taking(np.argsort(strata, kind="stable")) if self._stratified else units


def informative(units: Units, groups: Longs) -> tuple[Units, Longs | slice]:
    """The units in strata that hold more than one of these groups, and their rows."""
    if len(groups) and not units.strata[-1] and groups.min() < groups.max():
        return units, slice(None)
    starts = np.flatnonzero(np.diff(units.strata, prepend=-1))
    mixed = np.minimum.reduceat(groups, starts) < np.maximum.reduceat(groups, starts)
    rows = np.flatnonzero(mixed[units.strata])
    return replace(units.taking(rows), strata=(np.cumsum(mixed) - 1)[units.strata[rows]]), rows
