"""Test a concept's difference between the groups, beside those of random concepts."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....runtime.errors import warn
from ...results.scores import Difference
from ...study.data import StudyData
from ..steps.cells import too_few_sources
from .concept import Concept
from .documents import RawScores, Scale
from .groups import Grouping, sums_along

LEVEL = 0.05


class Verdict(NamedTuple):
    difference: Difference | None
    deciding_seeds: set[int]  # the positions of those without which a finding is lost


def judge_concept(
    study: StudyData, grouping: Grouping, scores: RawScores, scale: Scale, concept: Concept
) -> Verdict:
    if len(grouping.group_design.groups) < 2:
        return Verdict(None, set())
    own_sums = grouping.sum_by_cell(scale.standardise(scores.means[grouping.documents]))
    directions = np.vstack([concept.random_directions, *concept.directions_without.values()])
    other_sums = sums_along(study, grouping, scores, concept, directions)
    found = grouping.differences(np.hstack([own_sums, other_sums]))
    if found is None:
        warn(
            "The groups are scored, but not compared. They may have nothing in common in what is "
            f"held fixed, or their sources may be too few. {too_few_sources(grouping.frame)}"
        )
        return Verdict(None, set())

    # The columns are the concept, the random concepts, and the concept without each seed.
    n_random = len(concept.random_directions)
    random_clearness = found.clearness[1 : 1 + n_random]
    n_as_clear = (random_clearness >= found.clearness[:, None]).sum(axis=1)
    usual_p = (1 + n_as_clear) / (1 + n_random)
    is_remarkable = (found.p <= LEVEL) & (usual_p <= LEVEL)
    difference = replace(
        grouping.describe(found), usual_p=float(usual_p[0]), remarkable=bool(is_remarkable[0])
    )

    # A seed decides a finding if the difference without it could be chance, or is reversed.
    is_alike = (found.groups == found.groups[0]) & (found.estimates * found.estimates[0] > 0)
    is_lost = is_remarkable[0] & ~(is_alike & (found.p <= LEVEL))
    positions = zip(concept.directions_without, is_lost[1 + n_random :], strict=True)
    return Verdict(difference, {position for position, is_decisive in positions if is_decisive})
