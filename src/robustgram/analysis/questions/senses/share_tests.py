"""Test whether the share of each of a word's senses differs between the groups.

This is the test of `compare`, with a sense in place of a word. A use's vector is then a single
number, which says whether the use has that sense.
"""

import numpy as np

from ....runtime.arrays import Doubles, Longs
from ...design.group_design import GroupDesign
from ...frame.frame import Frame
from ...frame.sampling import MOST_USES, thin_evenly
from ...measurements.unit_means import average_by_unit
from ...statistics.observations import Observations, weighted_by_cluster
from ...statistics.pooled_null import judge
from ..steps.controls import make_splitter
from ..steps.observer import observations_of

_N_DRAWS = 2048  # of signs, for each sense


def p_values_of_senses(
    frame: Frame, group_design: GroupDesign, offsets: Longs, senses: Longs, n_senses: int
) -> Doubles:
    """Each sense's p (n_senses,), or NaN if the word is too rare or the sense has no rival.

    `senses` has the sense of the use at each of the token `offsets`.
    """
    p = np.full(n_senses, np.nan)
    counted = np.flatnonzero(frame.is_counted(offsets))
    if not len(counted):
        return p
    sampled = counted[thin_evenly(frame.groups_at(offsets[counted]), MOST_USES)]
    tested_senses = np.unique(senses[sampled])
    if len(tested_senses) < 2:
        return p

    observations = _indicator_observations(frame, offsets[sampled], senses[sampled], tested_senses)
    if frame.has_clusters:
        observations = weighted_by_cluster(observations)
    splitter, is_eligible = make_splitter(observations, group_design, min_uses=1)
    best = splitter.best(is_eligible, _N_DRAWS)
    judged = np.flatnonzero(best.is_judged)
    if len(judged):
        p[tested_senses[judged]] = judge([best.evidence[sense] for sense in judged]).p
    return p


def _indicator_observations(
    frame: Frame, offsets: Longs, senses: Longs, wanted_senses: Longs
) -> Observations:
    """The observations of each of the `wanted_senses`: its share of the uses in each unit."""
    units = frame.units.at(offsets)
    by_unit = np.argsort(units, kind="stable")
    has_sense = senses[by_unit] == wanted_senses[:, None]  # (n_wanted, n_uses)
    # A vector of zeros would count as a use without a context, so ±1 stand for 1 and 0.
    vectors = np.where(has_sense, 1, -1).astype(np.float32).reshape(-1, 1)
    queries = np.repeat(np.arange(len(wanted_senses)), len(offsets))
    means = average_by_unit(frame, vectors, np.tile(units[by_unit], len(wanted_senses)), queries)
    return observations_of(means, frame)
