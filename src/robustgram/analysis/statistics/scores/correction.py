"""Estimate what the coding would show for all documents, from a random sample that was coded.

This is prediction-powered inference (Angelopoulos et al. 2023), in the form of Egami et al. (2023).
Every document gets a prediction from its score. A coded document also carries its error, weighted
up to stand for the uncoded ones of its group. The mean of these "pseudo-outcomes" estimates the
mean code however poor the score is. A better score only makes the interval narrower.
"""

import numpy as np
from scipy.special import stdtrit

from ....runtime.arrays import Doubles, Longs
from ..cells.design import TINY
from ..intervals import UPPER_QUANTILE
from .means import GroupMeans


def pseudo_outcomes(scores: Doubles, codes: Doubles, groups: Longs) -> Doubles:
    """All are (n_documents,). An uncoded document has NaN, and each group needs 3 coded ones."""
    is_coded = ~np.isnan(codes)
    coded_groups = groups[is_coded]
    n_documents = np.bincount(groups)
    n_coded = np.bincount(coded_groups, minlength=len(n_documents)).clip(1)
    mean_scores = np.bincount(coded_groups, scores[is_coded], len(n_coded)) / n_coded
    mean_codes = np.bincount(coded_groups, codes[is_coded], len(n_coded)) / n_coded

    # One slope within the groups says how far to trust the score. It is about 0 for a useless one.
    departures = scores - mean_scores[groups]
    coded_departures = departures[is_coded]
    slope = coded_departures @ codes[is_coded] / (coded_departures @ coded_departures + TINY)
    predictions = mean_codes[groups] + slope * departures

    # The errors were measured from a fitted mean and slope, which makes them too small. They sum
    # to 0 in each group, so enlarging them changes only the variance.
    errors = np.where(is_coded, codes - predictions, 0)
    enlargements = np.sqrt(n_coded / np.maximum(n_coded - 2, 1))
    outcomes: Doubles = predictions + errors * (enlargements * n_documents / n_coded)[groups]
    return outcomes


def wilson_intervals(estimates: GroupMeans, n_coded: Longs) -> tuple[Doubles, Doubles]:
    """The intervals (n_groups,) of shares, for the number of documents that each is worth.

    If all of a group's coded documents have the same code, their errors show nothing. The share is
    then worth just those documents.
    """
    shares = estimates.means.clip(0, 1)
    spreads = shares * (1 - shares)
    has_spread = np.minimum(shares, 1 - shares) * n_coded >= 1
    worth = np.where(has_spread, spreads / (estimates.variances + TINY), n_coded.clip(1))
    pull = stdtrit(estimates.degrees, UPPER_QUANTILE) ** 2 / worth
    centres = (shares + pull / 2) / (1 + pull)
    half_widths = np.sqrt(pull * (spreads + pull / 4)) / (1 + pull)
    return centres - half_widths, centres + half_widths
