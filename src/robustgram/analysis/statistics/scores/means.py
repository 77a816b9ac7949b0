"""The mean score of each group's documents, with an interval whose evidence is the sources."""

from typing import NamedTuple

import numpy as np

from ....runtime.arrays import Doubles, Longs
from ...numeric.codes import combine_codes, first_occurrences
from ..cells.design import TINY
from ..intervals import half_width


class GroupMeans(NamedTuple):
    """Every array is (n_groups,). A group has no mean without documents, and NaN stands for it."""

    means: Doubles
    variances: Doubles  # NaN if the group has only one source
    degrees: Doubles  # of freedom

    @property
    def half_widths(self) -> Doubles:
        return half_width(self.variances, self.degrees)


def group_means(values: Doubles, groups: Longs, sources: Longs, n_groups: int) -> GroupMeans:
    """The first three arguments are (n_documents,). A "part" is one source's share of one group."""
    parts = combine_codes([groups, sources], len(values))
    part_groups = groups[first_occurrences(parts)]
    sizes = np.bincount(groups, minlength=n_groups)
    means = np.bincount(groups, values, n_groups) / np.where(sizes > 0, sizes, np.nan)

    shares = np.bincount(parts) / sizes[part_groups]  # a part's share is also its leverage
    errors = np.bincount(parts, values - means[groups]) / sizes[part_groups]
    variances = np.bincount(part_groups, errors**2 / (1 - shares + TINY), n_groups)
    degrees = 1 / (np.bincount(part_groups, shares**2, n_groups) + TINY) - 1
    has_several = np.bincount(part_groups, minlength=n_groups) > 1
    return GroupMeans(means, np.where(has_several, variances, np.nan), np.maximum(degrees, 1))
