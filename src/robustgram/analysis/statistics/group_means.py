"""One word's mean in each group, its cosines with some directions, and the trend of those.

A direction is a unit vector, such as that of another word. A cluster's score is its share of a
mean's error, and its influence is its share of a cosine's error. The clusters here are the N_BLOCKS
blocks of `Observations`.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from ...runtime.arrays import Doubles, Floats, Longs
from ..numeric.sizes import N_BLOCKS
from ..numeric.sums import squared_norms, sum_by_code, sum_vectors_by_code
from .cluster_robust import ClusterScores, leverage_adjustments, squared_length
from .effects import RIDGE
from .intervals import half_width
from .observations import Observations
from .score_bootstrap import SMALLEST_P

# A group's variance borrows this many degrees of freedom from the other groups. More would hide
# that groups truly differ in their spread.
BORROWED_DEGREES = 4


@dataclass(frozen=True)
class Trajectory:
    """A word's direction in each of the groups that have enough of the word."""

    groups: Longs  # (n_groups,)
    weights: Doubles  # (n_groups,): the total weight of the word's observations in each group
    unit_means: Floats  # (n_groups, model_dim): each mean, divided by its debiased length

    def cosines(self, directions: Floats) -> Doubles:
        """The cosines (n_groups, n_directions) with unit vectors (n_directions, model_dim)."""
        cosines: Doubles = (self.unit_means @ directions.T).astype(float).clip(-1, 1)
        return cosines

    def mean_cosines(self, directions: Floats) -> Doubles:
        """The weighted mean (n_directions,) of the cosines over the groups."""
        means: Doubles = self.weights @ self.cosines(directions) / self.weights.sum()
        return means


class Trends(NamedTuple):
    """The linear trend of each cosine. Every array is (n_directions,)."""

    change: Doubles  # from the first group to the last, along the fitted line
    low: Doubles
    high: Doubles
    p: Doubles


class GroupMeans:
    """The regression of one word on the groups alone, which is a weighted mean for each group.

    Noise lengthens a mean, which would lower the cosines wherever the word is rare. So each mean is
    divided by its debiased length.
    """

    def __init__(self, observations: Observations, groups: Longs, to_model: Floats) -> None:
        """`groups` is (n_observations,), and `to_model` (dim, model_dim) maps uses to words."""
        present_groups, group_numbers = np.unique(groups, return_inverse=True)
        n_groups = len(present_groups)
        group_weights = sum_by_code(group_numbers, observations.weights)
        shares = observations.weights / group_weights[group_numbers]

        # (n_groups, dim)
        self.means: Floats = sum_vectors_by_code(
            group_numbers, shares, observations.vectors, n_groups
        )
        scores = _scores_of_means(observations, group_numbers, shares, self.means)
        self.scores: Floats = scores.vectors  # (n_groups, N_BLOCKS, dim)

        # The cosines are taken in the space of the model's word vectors.
        model_means = self.means @ to_model
        model_scores = scores.vectors.reshape(n_groups * N_BLOCKS, -1) @ to_model
        self._model_scores = ClusterScores(
            model_scores.reshape(n_groups, N_BLOCKS, -1), scores.weight_squares, scores.adjustments
        )
        self._squares = squared_length(model_means, self._model_scores)
        # The ridge keeps a length above 0 where a word's contexts average out to nothing.
        ridge = RIDGE * observations.mean_squares[0] / 2
        self._lengths = np.sqrt(np.maximum(self._squares.debiased, 0) + ridge)
        unit_means = model_means / self._lengths.astype(np.float32)[:, None]
        self.trajectory = Trajectory(present_groups, group_weights, unit_means)

    def half_widths(self, directions: Floats) -> Doubles:
        """Half the width (n_groups, n_directions) of each cosine's interval.

        A few clusters can agree by luck, and would then seem to leave no doubt. So each group's
        variance is drawn towards that of the other groups, as in the moderated t of Smyth (2004).
        """
        n_clusters = np.count_nonzero(self._model_scores.weight_squares, axis=1)[:, None]
        degrees = n_clusters - 1
        other_degrees = degrees.sum() - degrees
        borrowed_degrees = np.minimum(other_degrees, BORROWED_DEGREES)

        # A variance times its group's weight is that of one unit of weight, which can be pooled.
        weights = self.trajectory.weights[:, None]
        variances = (self._influences(directions) ** 2).sum(axis=1)
        sums_of_squares = variances * degrees * weights
        other_squares = sums_of_squares.sum(axis=0) - sums_of_squares
        pooled_squares = sums_of_squares + other_squares * borrowed_degrees / other_degrees.clip(1)

        pooled_degrees = degrees + borrowed_degrees
        return half_width(pooled_squares / pooled_degrees / weights, pooled_degrees)

    def trends(self, directions: Floats, values: Doubles) -> Trends:
        """Regress each cosine on the groups' `values` (n_groups,), such as years, with a t-test.

        The groups count by their weights. A group whose value is NaN does not count.
        """
        weights = self.trajectory.weights
        is_counted = ~np.isnan(values)
        mean_value = np.average(values[is_counted], weights=weights[is_counted])

        # With x scaled to the range 1, the slope is the change from the first group to the last.
        x = np.zeros(len(values))
        x[is_counted] = (values[is_counted] - mean_value) / np.ptp(values[is_counted])
        slope_weights = weights * x / (weights @ x**2)
        change = slope_weights @ self.trajectory.cosines(directions)

        # A cluster may be in several groups, so its influences are added before they are squared.
        influences = np.einsum("g,gcd->dc", slope_weights, self._influences(directions))
        variance = squared_norms(influences) + 1e-30

        # Satterthwaite's effective number of clusters, less the two coefficients of the line.
        variance_by_cluster = slope_weights**2 / weights @ self._model_scores.weight_squares
        total = variance_by_cluster.sum()
        effective_clusters = total**2 / (variance_by_cluster @ variance_by_cluster)
        degrees_of_freedom = max(effective_clusters - 2, 1)

        half = half_width(variance, degrees_of_freedom)
        p = 2 * stdtr(degrees_of_freedom, -abs(change) / variance**0.5)
        return Trends(change, change - half, change + half, np.maximum(p, SMALLEST_P))

    def _influences(self, directions: Floats) -> Doubles:
        """Each cluster's influence (n_groups, N_BLOCKS, n_directions) on each cosine.

        By the delta method, the cosine m·d / √S moves by (dm·d) / √S − cosine · dS / 2S, where m is
        the mean and S is its debiased square.
        """
        lengths = self._lengths[:, None, None]
        through_mean = self._model_scores.vectors @ directions.T / lengths
        relative_lengthening = self._squares.influences[:, :, None] / (2 * lengths**2)
        cosines = self.trajectory.cosines(directions)[:, None]
        influences: Doubles = through_mean - cosines * relative_lengthening
        return influences


def _scores_of_means(
    observations: Observations, group_numbers: Longs, shares: Doubles, means: Floats
) -> ClusterScores:
    """The cluster scores of the groups' `means`, with a row for each group in place of a word.

    `shares` (n_observations,) has each observation's share of the weight of its group. For a mean,
    a cluster's leverage is simply the sum of its shares.
    """
    shape = (len(means), N_BLOCKS)
    n_cells = len(means) * N_BLOCKS
    cells = group_numbers * N_BLOCKS + observations.blocks
    cluster_shares = sum_by_code(cells, shares, n_cells)
    adjustments = leverage_adjustments(cluster_shares, cluster_shares**2)
    residuals = observations.vectors - means[group_numbers]
    scores = sum_vectors_by_code(cells, shares * adjustments[cells], residuals, n_cells)
    if observations.baseline:
        baseline_scores = observations.baseline.scores_of(
            observations.documents, group_numbers, shares[:, None]
        )
        scores -= baseline_scores.reshape(scores.shape)
    return ClusterScores(
        scores.reshape(*shape, -1), cluster_shares.reshape(shape), adjustments.reshape(shape)
    )
