"""How far words of similar frequency move, as a yardstick for the movement of one word.

A word's trajectory is the direction of its mean in each group. A word has a figure in a group if it
has enough uses there to get such a mean.
"""

from collections.abc import Sequence

import numpy as np

from ...runtime.arrays import Doubles, Floats
from .group_means import Trajectory

QUANTILES = (0.05, 0.95)
FEWEST_WORDS = 20  # that must have a figure in a group, for the group to get a range


class ReferenceWords:
    """The trajectories of some words of similar frequency."""

    def __init__(self, trajectories: Sequence[Trajectory], n_groups: int) -> None:
        # A word that has a figure in only one group cannot be seen to move.
        trajectories = [trajectory for trajectory in trajectories if len(trajectory.groups) > 1]

        # (n_words, n_groups): each group's share of a word's weight, or 0 if it has no figure
        self._shares = np.zeros((len(trajectories), n_groups))
        for word, trajectory in enumerate(trajectories):
            self._shares[word, trajectory.groups] = trajectory.weights / trajectory.weights.sum()

        # A row for each share that is above 0, in the same order.
        unit_means = [trajectory.unit_means for trajectory in trajectories]
        self._unit_means = np.vstack(unit_means) if unit_means else np.zeros((0, 0), np.float32)

    def range_around(self, trajectory: Trajectory, directions: Floats) -> Doubles:
        """Where a word's cosines would lie, if it moved no more than 9 in 10 of these words do.

        Each reference word's cosine in a group deviates from its mean over all groups. The 5% and
        95% quantiles of those deviations are added to the mean cosine of the `trajectory`.

        The result (2, n_groups, n_directions) has the low ends and then the high ends, for the
        groups of the `trajectory`. A group with too few reference words has NaN.
        """
        has_figure = self._shares > 0
        n_words = has_figure.sum(axis=0)[trajectory.groups]
        if n_words.max() < FEWEST_WORDS:
            return np.full((2, len(trajectory.groups), len(directions)), np.nan)

        cosines = np.zeros((*has_figure.shape, len(directions)))
        cosines[has_figure] = (self._unit_means @ directions.T).clip(-1, 1)
        mean_cosines = self._shares[:, None] @ cosines  # (n_words, 1, n_directions)
        # A word with no figure in a group gets ∞, which sorts behind the words that have one.
        deviations = np.where(has_figure[:, :, None], cosines - mean_cosines, np.inf)
        sorted_deviations = np.sort(deviations[:, trajectory.groups], axis=0)
        sorted_deviations[:, n_words < FEWEST_WORDS] = np.nan

        # These are np.quantile's linear quantiles, with another number of words in each group.
        positions = np.outer(QUANTILES, n_words.clip(FEWEST_WORDS) - 1)  # (2, n_groups)
        whole_positions, fractions = np.divmod(positions, 1)
        ranks = whole_positions.astype(int)
        each_group = np.arange(len(n_words))
        below = sorted_deviations[ranks, each_group]
        above = sorted_deviations[ranks + 1, each_group]
        centre = trajectory.mean_cosines(directions)
        ends: Doubles = centre + below + fractions[:, :, None] * (above - below)
        return ends
