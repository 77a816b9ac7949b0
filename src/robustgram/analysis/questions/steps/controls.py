"""Fit the controls of a question to the observations of a batch of words.

A control is a column that is held fixed. A stratum is one value of a control that has names as its
values, such as one genre. A split parts the groups into two sides.
"""

from collections.abc import Sequence

import numpy as np

from ....runtime.arrays import Bools
from ...design.factors import Term
from ...design.group_design import GroupDesign
from ...design.terms import Controls, DesignRows, control_matrix
from ...numeric.codes import varies_within
from ...statistics.least_squares import Fit
from ...statistics.observations import Observations
from ...statistics.splits import Splitter


def fit_controls(observations: Observations, terms: Sequence[Term]) -> Fit:
    """Each word's regression on a constant and the `terms`."""
    return _fit(observations, _controls_of(observations, terms))


def make_splitter(
    observations: Observations, group_design: GroupDesign, min_uses: int
) -> tuple[Splitter, Bools]:
    """A splitter with the controls fitted, and the splits (n_words, n_splits) that it can judge."""
    groups = group_design.groups
    codes = groups.codes[observations.documents]
    controls = _controls_of(observations, [(control,) for control in group_design.controls])
    splitter = Splitter(_fit(observations, controls), codes, len(groups), groups.are_ordered)

    # If a word's uses in a stratum are all from one group, they say nothing of how groups differ.
    is_informative = np.ones(len(observations), bool)
    if controls.strata is not None:
        word_strata = observations.words * (controls.strata.max() + 1) + controls.strata
        is_informative = varies_within(word_strata, codes)
    return splitter, splitter.eligible(is_informative, min_uses)


def _controls_of(observations: Observations, terms: Sequence[Term]) -> Controls:
    rows = DesignRows(observations.documents, observations.words, observations.clusters)
    return control_matrix(terms, rows)


def _fit(observations: Observations, controls: Controls) -> Fit:
    return Fit.of_means(observations, controls.strata).controlling_for(controls.columns)
