"""Estimate and test how the groups' mean scores differ, for many concepts at once.

This is a regression of the cells' means on a contrast and the controls, in which each document has
the same weight. Its variance is cluster-robust, with each source's score adjusted for its leverage.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from ....runtime.arrays import Doubles, Longs
from ..cells.contrasts import Contrasts
from ..cells.design import ROUNDING, TINY, CellDesign
from ..cells.projection import Projection
from ..intervals import UPPER_QUANTILE

TREND = -1  # stands where the group of a contrast would


class ScoreDifferences(NamedTuple):
    """Every array is (n_concepts,)."""

    groups: Longs  # the group that is set against the others, or TREND
    estimates: Doubles  # that group less the others, or the last period less the first
    half_widths: Doubles
    p: Doubles
    clearness: Doubles  # the test's statistic on the normal scale, which orders even tiny p


def find_score_differences(
    means: Doubles, design: CellDesign, contrasts: Contrasts
) -> ScoreDifferences | None:
    """The trend through a timeline, or else each concept's clearest group.

    `means` is (n_cells, n_concepts). The result is None if the controls leave nothing to compare.
    """
    values_by_group = {}
    if contrasts.first_of_later_half is not None:
        values_by_group[TREND] = design.groups / np.ptp(design.groups)
    else:
        for group in contrasts.firsts.tolist():
            values_by_group[group] = (design.groups == group).astype(float)

    projection = Projection(design, design.sizes[:, None])
    residuals = projection.residuals(means)
    trials = []
    for group, values in values_by_group.items():
        contrast = projection.residuals(values[:, None])
        if design.sizes @ contrast[:, 0] ** 2 > ROUNDING * design.sizes.sum():
            trials.append(
                _test(group, contrast, residuals, projection, design, len(values_by_group))
            )
    if not trials:
        return None
    clearest = np.argmax([trial.clearness for trial in trials], axis=0)
    concepts = np.arange(means.shape[1])
    fields = zip(*trials, strict=True)
    return ScoreDifferences(*(np.array(field)[clearest, concepts] for field in fields))


def _test(
    group: int,
    contrast: Doubles,
    residuals: Doubles,
    projection: Projection,
    design: CellDesign,
    n_contrasts: int,
) -> ScoreDifferences:
    """Test one of `n_contrasts`, with Bonferroni's correction of its p and of its interval.

    `contrast` (n_cells, 1) and `residuals` (n_cells, n_concepts) have the controls partialled out.
    """
    weighted = projection.weights * contrast
    information = (weighted * contrast).sum()
    estimates = (weighted * residuals).sum(axis=0) / information
    scores = design.by_source @ (weighted * (residuals - contrast * estimates)) / information

    # These are (n_sources, 1).
    shares = design.by_source @ (weighted * contrast) / information
    shares_left = np.maximum(1 - shares - projection.leverages(contrast), ROUNDING)
    standard_errors = np.sqrt((scores**2 / shares_left).sum(axis=0)) + TINY
    degrees = max(float((shares * shares_left).sum() ** 2 / (shares**2 * shares_left).sum()), 1)

    ratios = abs(estimates) / standard_errors
    tail = (1 - UPPER_QUANTILE) / n_contrasts
    return ScoreDifferences(
        groups=np.full(len(estimates), group),
        estimates=estimates,
        half_widths=stdtrit(degrees, 1 - tail) * standard_errors,
        p=np.minimum(2 * n_contrasts * stdtr(degrees, -ratios), 1),
        clearness=np.sqrt((degrees - 0.5) * np.log1p(ratios**2 / degrees)),
    )
