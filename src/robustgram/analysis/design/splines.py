"""Linear splines, by which a numeric control need not act as a straight line.

The basis has a hat function for each knot: it is 1 at that knot, and falls to 0 at the next ones.
"""

import math
from itertools import pairwise

import numpy as np

from ...runtime.arrays import Doubles, Longs

_MOST_KNOTS = 100
_KNOTS_PER_ROOT = 1.5  # n values get 1.5 √n knots
_CLUSTER_CHANGES_PER_KNOT = 3


def choose_knots(values: Doubles, clusters: Longs | None = None) -> Doubles:
    """The rising knots for `values` (n,), at their quantiles.

    Where `clusters` (n,) follow one another along the values, as presidents do in time, a knot for
    each would leave nothing to compare. So each knot needs several changes of cluster.
    """
    order = np.argsort(values, kind="stable")
    n_knots = min(_KNOTS_PER_ROOT * math.sqrt(len(values)), _MOST_KNOTS)
    if clusters is not None:
        n_stretches = 1 + np.count_nonzero(np.diff(clusters[order]))
        n_knots = min(n_knots, n_stretches / _CLUSTER_CHANGES_PER_KNOT)
    n_knots = max(int(n_knots), 2)

    distinct_values = np.unique(values)
    if len(distinct_values) <= n_knots:
        return distinct_values
    ranks = np.linspace(0, len(values) - 1, n_knots).astype(int)
    return np.unique(values[order[ranks]])


def positions_among(knots: Doubles, values: Doubles) -> Doubles:
    """Where each value lies among the knots. 2.5 is halfway from the third knot to the fourth."""
    return np.interp(values, knots, np.arange(len(knots)))


class WordSplines:
    """A spline for each word of a batch, with knots at the quantiles of that word's own values."""

    def __init__(self, values: Doubles, words: Longs, clusters: Longs) -> None:
        """The arguments are (n_observations,), and the `words` must rise from 0."""
        n_words = words[-1] + 1
        # Word w has the rows from bounds[w] up to bounds[w + 1].
        bounds = words.searchsorted(np.arange(n_words + 1)).tolist()
        rows_by_word = [slice(start, stop) for start, stop in pairwise(bounds)]
        self._values = [values[rows] for rows in rows_by_word]
        self._knots = [choose_knots(values[rows], clusters[rows]) for rows in rows_by_word]
        self._n_columns = max(map(len, self._knots))

    def at_observations(self) -> Doubles:
        """The basis (n_observations, n_columns). A word with fewer knots has columns of zeros."""
        positions = list(map(positions_among, self._knots, self._values))
        return self._hat_functions(np.concatenate(positions))

    def at_points(self, points: Doubles) -> Doubles:
        """Each word's basis (n_words, n_points, n_columns) at the same `points` (n_points,)."""
        positions = [positions_among(knots, points) for knots in self._knots]
        return self._hat_functions(np.array(positions))

    def _hat_functions(self, positions: Doubles) -> Doubles:
        distances = abs(positions[..., None] - np.arange(self._n_columns))
        heights: Doubles = np.maximum(1 - distances, 0)
        return heights
