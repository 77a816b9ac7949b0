"""The rows of a regression: each document's mean use, weighted by how much it tells.

Many words are fitted at once, each on its own rows, since a call costs more than a rare word does.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np

from ...kernels.regression import pool
from ...runtime.arrays import Doubles, Floats, Longs
from .drift import Drift
from .sums import firsts, runs, squares, sums_by, tally

Described: TypeAlias = tuple[Longs, Longs, Longs]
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
    def of_uses(
        cls, vectors: Floats, units: Longs, words: Longs, describe: Callable[[Longs], Described]
    ) -> Self:
        """A row for each word and unit that has a use with a context.

        The uses of each are together. `describe` gives units' documents, clusters and blocks.
        """
        at = firsts(cells := runs(words, units))
        documents, clusters, blocks = describe(units[at])
        order, size = np.lexsort((clusters, blocks, words[at])), words.max(initial=-1) + 1
        means, lengths = np.zeros((len(at), vectors.shape[1]), np.float32), np.empty(len(units))
        pool(vectors, cells := order.argsort()[cells], lengths, means)
        uses, total = tally(cells, lengths > 0, len(at)), tally(words, lengths, size)
        means *= (1 / uses.clip(1)).astype("f")[:, None]
        scales = total / (counts := tally(words, lengths > 0, size)).clip(1)
        own = (each[order] for each in (documents, clusters, blocks, words[at]))
        rows = cls(means, uses, uses, *own, np.arange(size), scales)  # type: ignore[call-arg, arg-type]
        rows = rows if uses.all() and counts.all() else rows.taking(uses > 0)
        spread = total[rows.sources], counts[rows.sources]
        return replace(
            rows, weights=rows.uses * _worth(rows.vectors, rows.uses, rows.words, *spread)
        )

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

    def deflated(self) -> Self:
        """The same rows, weighted by what their units are worth."""
        masses = tally(units := runs(self.words, self.units), self.weights)
        means = sums_by(units, self.weights / masses[units], self.vectors, len(masses))
        spread = self.totals(self.weights * squares(self.vectors)), self.totals(None)
        worth = _worth(means, masses, self.words[firsts(units)], *spread)
        return replace(self, weights=self.weights * worth[units])


def _worth(means: Floats, masses: Doubles, words: Longs, total: Doubles, rows: Doubles) -> Doubles:
    """What each unit is worth for its weight, given each word's sum of squares and its rows.

    A unit's rows are alike. With variances of σ² within units and τ² between them, one of weight W
    is worth σ² / (σ² + W τ²) of that (random effects, by the analysis of variance).
    """
    size = len(total)
    mass, sizes = tally(words, masses, size), tally(words, None, size)
    explained = tally(words, masses * squares(means), size)
    inside = (total - explained) / np.maximum(rows - sizes, 1)
    inside = np.maximum(inside, 1e-5 * explained / mass + 1e-30)  # more than rounding leaves
    between = explained - squares(sums_by(words, masses, means, size)) / mass
    spread = np.maximum(mass - tally(words, masses**2, size) / mass, 1e-9)
    between = np.maximum(between - (sizes - 1) * inside, 0) / spread
    worth = 1 / (1 + masses * (between / inside)[words])
    return worth / (tally(words, worth * masses, size) / sizes)[words]  # so that a unit has 1
