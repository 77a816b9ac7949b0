"""The cosines of one word's group means with some directions, and the trend of those cosines.

A direction is a unit vector, such as that of another word. A cluster's score is its share of a
mean's error, and its influence is its share of a cosine's error. The clusters here are the N_BLOCKS
blocks of `Observations`.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...runtime.arrays import Doubles, Floats, Longs
from ..numeric.sizes import N_BLOCKS
from .cluster_robust import squared_length
from .effects import RIDGE
from .intervals import half_width
from .mean_estimates import MeanEstimates
from .moderation import prior_degrees
from .observations import Observations
from .trends import Trend

# A trend needs this share of its variance to come from groups that have several clusters.
_LEAST_MEASURED = 0.1


@dataclass(frozen=True)
class Trajectory:
    """A word's direction in each of the groups that have enough of the word."""

    groups: Longs  # (n_groups,)
    weights: Doubles  # (n_groups,): each mean's precision, which is its weight if nothing is fixed
    unit_means: Floats  # (n_groups, model_dim): each mean, divided by its debiased length

    def cosines(self, directions: Floats) -> Doubles:
        """The cosines (n_groups, n_directions) with unit vectors (n_directions, model_dim)."""
        cosines: Doubles = (self.unit_means @ directions.T).astype(float).clip(-1, 1)
        return cosines

    def mean_cosines(self, directions: Floats) -> Doubles:
        """The weighted mean (n_directions,) of the cosines over the groups."""
        means: Doubles = self.weights @ self.cosines(directions) / self.weights.sum()
        return means


class GroupMeans:
    """A word's mean in each group, carried into the space of the model's word vectors.

    Noise lengthens a mean, which would lower the cosines wherever the word is rare. So each mean is
    divided by its debiased length.

    A few clusters can agree by luck, and would then seem to leave no doubt. So each group's
    variance is drawn towards that of the other groups, as in the moderated t of Smyth (2004). A
    group that has a single cluster takes all that it knows of noise from the others.
    """

    def __init__(
        self, observations: Observations, groups: Longs, estimates: MeanEstimates, to_model: Floats
    ) -> None:
        """`groups` is (n_observations,), and `to_model` (dim, model_dim) maps uses to words."""
        present_groups, group_numbers = np.unique(groups, return_inverse=True)
        n_groups = len(present_groups)
        self.means = estimates.means  # (n_groups, dim)
        self.scores = estimates.scores.vectors  # (n_groups, N_BLOCKS, dim)
        self._observations = observations
        self._coefficients = estimates.coefficients
        self._precisions = estimates.precisions
        self._to_model = to_model

        cells = np.unique(group_numbers * N_BLOCKS + observations.blocks)
        self._degrees = np.bincount(cells // N_BLOCKS) - 1  # (n_groups,): its clusters, less 1

        model_means = self.means @ to_model
        model_scores = self.scores.reshape(n_groups * N_BLOCKS, -1) @ to_model
        model_scores = model_scores.reshape(n_groups, N_BLOCKS, -1)
        model_scores[self._degrees == 0] = 0  # such a group's noise is borrowed whole
        self._model_scores = replace(estimates.scores, vectors=model_scores)
        self._squares = squared_length(model_means, self._model_scores)

        noise = (self._squares.raw - self._squares.debiased)[:, None]
        borrowed_noise = np.where(self._degrees == 0, self._variance_of_others(noise)[:, 0], 0)
        # The ridge keeps a length above 0 where a word's contexts average out to nothing.
        ridge = RIDGE * observations.mean_squares[0] / 2
        self._lengths = np.sqrt(np.maximum(self._squares.debiased - borrowed_noise, 0) + ridge)
        unit_means = model_means / self._lengths.astype(np.float32)[:, None]
        self.trajectory = Trajectory(present_groups, estimates.precisions, unit_means)

    def half_widths(self, directions: Floats) -> Doubles:
        """Half the width (n_groups, n_directions) of each cosine's confidence interval."""
        degrees = self._degrees[:, None]
        unit_variances = np.square(self._model_scores.vectors, dtype=float).sum(axis=1)
        unit_variances *= self._precisions[:, None]
        most_borrowed = prior_degrees(unit_variances, self._degrees)
        borrowed_degrees = np.minimum(degrees.sum() - degrees, most_borrowed)
        pooled_degrees = degrees + borrowed_degrees
        variances = (self._influences(directions) ** 2).sum(axis=1)
        pooled = degrees * variances + borrowed_degrees * self._variance_of_others(variances)
        return half_width(pooled / pooled_degrees, pooled_degrees)

    def trend(self, values: Doubles) -> Trend | None:
        """Regress the unit means on the groups' `values` (n_groups,), such as years.

        A group whose value is NaN does not count. With under two others, there is no trend.
        """
        if np.count_nonzero(~np.isnan(values)) < 2:
            return None
        slope_weights = self._slope_weights(values)
        unit_means = self.trajectory.unit_means

        # By the delta method, a unit mean m / √S moves by dm / √S − (m / √S) · dS / 2S. A cluster
        # may be in several groups, so its influences are added before they are squared.
        through_means = np.tensordot(slope_weights / self._lengths, self._model_scores.vectors, 1)
        lengthening = self._squares.influences * (slope_weights / (2 * self._lengths**2))[:, None]
        influences = through_means - lengthening.T @ unit_means

        # Each group's share of the variance, if all were equally noisy. The groups with a single
        # cluster have no influences, so the variance from the others is scaled up to cover them.
        variance_by_group = slope_weights**2 / self._precisions
        measured = variance_by_group[self._degrees > 0].sum()
        if measured < _LEAST_MEASURED * variance_by_group.sum():
            return None
        influences *= np.sqrt(variance_by_group.sum() / measured)

        # Satterthwaite's effective number of clusters, less the two coefficients of the line.
        measured_by_group = np.where(self._degrees > 0, variance_by_group, 0)
        variance_by_cluster = measured_by_group @ self._model_scores.weight_squares
        effective_clusters = measured**2 / (variance_by_cluster @ variance_by_cluster)
        return Trend(
            change=(slope_weights @ unit_means).astype(np.float32),
            influences=influences.astype(np.float32),
            degrees_of_freedom=max(effective_clusters - 2, 1),
        )

    def parts_of_trend(self, directions: Floats, values: Doubles) -> Doubles:
        """Each observation's part (n_observations, n_directions) of the trend of each cosine.

        An observation adds to a rising trend if it is late and above the mean cosine, or early and
        below it. The parts add up to the trend.
        """
        slope_weights = self._slope_weights(values)
        along_directions = self._observations.vectors @ (self._to_model @ directions.T)
        through_vectors = self._coefficients @ (slope_weights / self._lengths)
        through_constant = self._coefficients @ slope_weights
        mean_cosines = self.trajectory.mean_cosines(directions)
        parts: Doubles = through_vectors[:, None] * along_directions
        parts -= np.outer(through_constant, mean_cosines)
        return parts

    def _slope_weights(self, values: Doubles) -> Doubles:
        """The weights (n_groups,) that give the change from the first group to the last."""
        is_counted = ~np.isnan(values)
        mean_value = np.average(values[is_counted], weights=self._precisions[is_counted])
        x = np.zeros(len(values))
        x[is_counted] = (values[is_counted] - mean_value) / np.ptp(values[is_counted])
        weights: Doubles = self._precisions * x / (self._precisions @ x**2)
        return weights

    def _variance_of_others(self, variances: Doubles) -> Doubles:
        """The `variances` (n_groups, n) that each group would have if it were like the rest.

        A variance times its group's precision is that of one unit of weight, which can be pooled.
        """
        degrees = self._degrees[:, None]
        precisions = self._precisions[:, None]
        sums_of_squares = variances * degrees * precisions
        other_squares = sums_of_squares.sum(axis=0) - sums_of_squares
        other_degrees = degrees.sum() - degrees
        others: Doubles = other_squares / other_degrees.clip(1) / precisions
        return others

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
