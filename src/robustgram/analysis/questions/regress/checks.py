"""Refuse a term that could not be estimated even for a word that is in every document.

A term is one part of a formula, such as party or party:gender, and is held as a tuple of its
factors. A factor is either `Levels`, which are categories, or `Numbers`. A unit is a document, or a
passage that stands in for one.
"""

import numpy as np

from ....runtime.errors import RobustgramError, list_some, warn
from ...design.columns import determines_groups
from ...design.design import LEFT_OUT, Design
from ...design.factors import Levels, Numbers, Term, term_name
from ...frame.frame import Frame
from ...frame.sampling import MOST_USES, thin_evenly
from ...measurements.unit_means import average_by_unit
from ...numeric.sizes import FEWEST_CLUSTERS, FEWEST_DOCUMENTS
from ...statistics.observations import Observations
from ..steps.observer import observations_of
from .term_fit import fit_term

_FEWEST_IN_ALL = 2 * FEWEST_CLUSTERS  # the clusters that two levels of a term need together


def check_terms(frame: Frame, design: Design) -> None:
    """Refuse a term that cannot be estimated. This needs no model, so it comes before training."""
    n_clusters = frame.count_clusters()
    if n_clusters < _FEWEST_IN_ALL:
        advice = "Add text"
        if design.clusters:
            advice += ", or give --cluster none and draw conclusions about these texts only"
        raise RobustgramError(
            f"There are too few {_cluster_noun(design)}: the corpus has {n_clusters}, and a "
            f"regression needs {_FEWEST_IN_ALL}. {advice}."
        )
    observations = _word_in_every_unit(frame)
    for term in design.terms:
        _check_term(term, design, observations)


def _cluster_noun(design: Design) -> str:
    return f"sources in {design.clusters.name!r}" if design.clusters else "documents"


def _word_in_every_unit(frame: Frame) -> Observations:
    """The observations of a made-up word that has one use in each unit, or in an even sample."""
    units = thin_evenly(frame.unit_groups, MOST_USES)
    vectors = np.ones((len(units), 1), np.float32)
    means = average_by_unit(frame, vectors, units, queries=np.zeros_like(units))
    return observations_of(means, frame)


def _check_term(term: Term, design: Design, observations: Observations) -> None:
    """Refuse a term with too few levels, or one that the other terms determine.

    The `observations` are those of one word that is everywhere.
    """
    fit = fit_term(observations, term, design.all_terms, min_uses=0)
    if fit is None or not fit.contrasts.any():  # no levels are left to compare
        raise _too_few_levels(term, design)

    # The terms that are held fixed are all but this one and the interactions that contain it.
    other_terms = [other for other in design.all_terms if not set(other) >= set(term)]
    if not fit.effects.is_estimable[0]:
        others = list_some([term_name(other) for other in other_terms])
        raise RobustgramError(
            f"In --formula, {term_name(term)!r} is determined by {others}, so "
            "they cannot be told apart. Leave one of them out."
        )

    # Numbers can determine categories too, as a year does an era. That only gets a warning.
    factor = term[0]
    if len(term) == 1 and isinstance(factor, Levels):
        levels = np.where(design.is_kept, factor.codes, LEFT_OUT)
        main_effects = [other[0] for other in other_terms if len(other) == 1]
        for other in main_effects:
            if isinstance(other, Numbers) and determines_groups(other, levels):
                warn(
                    f"{factor.name!r} is determined by {other.name!r}. So {factor.name!r} is "
                    "judged only by whether a word's use jumps where one of its values gives way "
                    "to the next, and a real difference may be missed. Consider leaving one of "
                    "the two out of --formula."
                )


def _too_few_levels(term: Term, design: Design) -> RobustgramError:
    minimum = f"{FEWEST_DOCUMENTS} documents"
    advice = "Add text, or leave out the term"
    if design.clusters:
        minimum += f" from {FEWEST_CLUSTERS} sources"
        advice += ", or give --cluster none"
    levels = "two of its values" if len(term) == 1 else "four combinations of its values"
    return RobustgramError(
        f"There are too few {_cluster_noun(design)} to judge {term_name(term)!r}. That term needs "
        f"{minimum} at each of {levels}. {advice}."
    )
