"""The rows of a regression: each document's mean use, weighted by how much it tells.

Many words are fitted at once, each on its own rows, since a call costs more than a rare word does.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ...runtime.arrays import Doubles, Floats, Longs
from .drift import Drift
from .sums import firsts, runs, squares, sums_by, tally

_OF_ROWS = "vectors", "weights", "uses", "documents", "units", "blocks"


@dataclass(frozen=True)
class Observations:
    """The rows of each word are together, and so are those of each of its blocks and units."""

    vectors: Floats
    weights: Doubles  # inversely as the variances
    uses: Doubles
    documents: Longs
    units: Longs  # what is independent: documents, or the user's clusters
    blocks: Longs  # the units, dealt into so few that every sum over them is cheap
    words: Longs  # numbered from 0
    sources: Longs  # for each word, its place among those that were asked for
    scales: Doubles  # for each word, the mean square of a use
    drift: Drift | None = None  # that was taken out of the vectors

    @classmethod
    def of_uses(cls, vectors: Floats, units: Longs, words: Longs) -> Self:
        """A row for each use that has a context. Its unit stands for its document and block too."""
        lengths, ones, size = squares(vectors), np.ones(len(units)), words.max(initial=-1) + 1
        scales = tally(words, lengths, size) / tally(words, lengths > 0, size).clip(1)
        uses = cls(vectors, ones, ones, units, units, units, words, np.arange(size), scales)
        return uses.taking(slice(None) if lengths.all() else lengths > 0)

    def __len__(self) -> int:
        return len(self.words)

    @property
    def size(self) -> int:
        """The number of words."""
        return len(self.sources)

    @cached_property
    def clusters(self) -> Longs:
        """A number from 0 for each block of each word."""
        return runs(self.words, self.blocks)

    def totals(self, values: Any) -> Doubles:
        """Each word's sum of a value for each row."""
        return tally(self.words, values, self.size)

    def taking(self, kept: Any) -> Self:
        """Only these rows, and the words that have them."""
        words, arrays = self.words[kept], {name: getattr(self, name)[kept] for name in _OF_ROWS}
        own = words[firsts(words)]
        arrays |= {"words": runs(words), "sources": self.sources[own], "scales": self.scales[own]}
        return replace(self, **arrays)

    def of_word(self, word: int) -> Self:
        return self.taking(slice(*self.words.searchsorted([word, word + 1])))

    def _by_unit(self, units: Longs) -> tuple[Floats, Doubles]:
        """Each unit's weighted mean, and each row's weight by what its unit is worth.

        A unit's rows are alike. With variances of σ² within units and τ² between them, one of
        weight W is worth σ² / (σ² + W τ²) of that (random effects, by the analysis of variance).
        """
        masses, words = tally(units, self.weights), self.words[firsts(units)]
        means = sums_by(units, self.weights / masses[units], self.vectors, len(masses))
        mass, sizes = self.totals(self.weights), tally(words, None, self.size)
        explained = tally(words, masses * squares(means), self.size)
        inside = self.totals(self.weights * squares(self.vectors)) - explained
        inside /= np.maximum(self.totals(None) - sizes, 1)
        inside = np.maximum(inside, 1e-5 * explained / mass + 1e-30)  # more than rounding leaves
        between = explained - squares(sums_by(words, masses, means, self.size)) / mass
        spread = np.maximum(mass - tally(words, masses**2, self.size) / mass, 1e-9)
        between = np.maximum(between - (sizes - 1) * inside, 0) / spread
        worth = 1 / (1 + masses * (between / inside)[words])
        worth /= (tally(words, worth * masses, self.size) / sizes)[words]  # so that a unit has 1
        return means, self.weights * worth[units]

    def pooled(self) -> Self:
        """A row for each unit."""
        means, weights = self._by_unit(units := runs(self.words, self.units))
        weights, uses = tally(units, weights), tally(units, self.uses)
        return replace(self.taking(firsts(units)), vectors=means, weights=weights, uses=uses)

    def deflated(self) -> Self:
        """The same rows, weighted by what their units are worth."""
        return replace(self, weights=self._by_unit(runs(self.words, self.units))[1])
