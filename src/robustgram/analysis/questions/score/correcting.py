"""Correct the groups' estimates by a random sample of documents that a person has coded."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr

from ....runtime.arrays import Doubles, Longs
from ....runtime.errors import RobustgramError, list_some, warn
from ...results.scores import Difference
from ...statistics.scores.correction import pseudo_outcomes, wilson_intervals
from .coding import FEWEST_CODED, Coding
from .groups import Grouping

_LEVEL_OF_SUSPICION = 0.01  # that the coded documents are no random sample


class Correction(NamedTuple):
    cells_by_group: list[dict[str, Any]]  # the columns of each group's row, by their names
    test: Difference | None


def correct(grouping: Grouping, scores: Doubles, coding: Coding) -> Correction:
    """`scores` (n_documents,) are standardised. A document that has none is given the mean, 0."""
    groups = grouping.group_design.groups
    is_coded = ~np.isnan(coding.codes[grouping.documents])
    n_coded = np.bincount(grouping.groups[is_coded], minlength=len(groups))
    has_enough = n_coded >= FEWEST_CODED
    if not has_enough.any():
        raise RobustgramError(
            f"A corrected estimate needs {FEWEST_CODED} coded documents in a group, and no group "
            "has so many. Code more documents, or make the groups larger, with a longer --step."
        )
    if not has_enough.all():
        labels = [groups.label(group) for group in np.flatnonzero(~has_enough).tolist()]
        warn(
            f"These groups have fewer than {FEWEST_CODED} coded documents, so they get no "
            f"corrected estimate and are not in its test: {list_some(labels)}. Code more of them."
        )

    grouping = replace(grouping, documents=grouping.documents[has_enough[grouping.groups]])
    own_scores = np.nan_to_num(scores[grouping.documents])
    codes = coding.codes[grouping.documents]
    _warn_if_not_random(own_scores, codes, grouping.groups)
    outcomes = pseudo_outcomes(own_scores, codes, grouping.groups)
    estimates = grouping.means(outcomes)
    # The noise is that of the coded documents, however many others there are.
    estimates = estimates._replace(degrees=np.minimum(estimates.degrees, (n_coded - 2).clip(1)))
    means = estimates.means
    lows = means - estimates.half_widths
    highs = means + estimates.half_widths
    if coding.names:
        means = means.clip(0, 1)
        lows, highs = wilson_intervals(estimates, n_coded)

    columns = {"corrected": means, "corrected_low": lows, "corrected_high": highs}
    cells_by_group = []
    for group in range(len(groups)):
        cells = {name: float_or_none(values[group]) for name, values in columns.items()}
        cells_by_group.append({"coded": int(n_coded[group]), **cells})
    found = grouping.differences(grouping.sum_by_cell(outcomes))
    return Correction(cells_by_group, grouping.describe(found) if found else None)


def float_or_none(value: float) -> float | None:
    return None if np.isnan(value) else float(value)


def _warn_if_not_random(scores: Doubles, codes: Doubles, groups: Longs) -> None:
    """A random sample has about the scores of its groups, in their mean and in their spread."""
    is_coded = ~np.isnan(codes)
    sizes = np.bincount(groups).clip(1)
    shares = (np.bincount(groups, is_coded) / sizes)[groups]
    centred = scores - (np.bincount(groups, scores) / sizes)[groups]
    for values in (centred, abs(centred)):
        departures = values - (np.bincount(groups, values) / sizes)[groups]
        variance = (shares * (1 - shares)) @ departures**2
        if not variance > 0:
            continue
        z = abs(departures @ is_coded) / variance**0.5
        p = 4 * ndtr(-z)  # for two tails in each of the two tests
        if p < _LEVEL_OF_SUSPICION:
            warn(
                "The coded documents do not look like a random sample, since their scores are "
                "unlike those of the others. If they were picked in any other way than by lot, "
                "the corrected estimates are wrong. Then draw documents by lot, and code those."
            )
            return
