"""What each word's counts would be if the groups did not differ, and how much each cell weighs.

The fit need not be exact. It gives the weights of a weighted regression, and that regression takes
out whatever the controls still explain. So the test is the score test of a log-linear model.
"""

from typing import NamedTuple

import numpy as np

from ....runtime.arrays import Doubles
from ..cells.design import CellDesign
from ..cells.projection import Projection

# The fit adds this share of a word's uses, spread evenly over the text. A word that lives in one
# decade would otherwise be fitted so closely that nothing were left to measure its noise by.
_PRIOR_SHARE = 0.1


class CountFit(NamedTuple):
    means: Doubles  # (n_cells, n_words): the expected counts, which are all above 0
    projection: Projection  # on the controls, with the weight of each cell


def fit_counts(counts: Doubles, design: CellDesign) -> CountFit:
    """Fit the `counts` (n_cells, n_words). Each word must have a use.

    The variance of a source's count is taken to grow as its mean to the power 1.5. That is halfway
    between a rare word, which has Poisson's power of 1, and a common one, whose rate differs from
    source to source and which has 2. A wrong power costs a little precision, and no validity.
    """
    means = _expected_counts(counts, design)
    source_means = design.by_source @ means
    weights = means / np.sqrt(source_means)[design.sources]
    return CountFit(means, Projection(design, weights))


def _expected_counts(counts: Doubles, design: CellDesign) -> Doubles:
    """One round of iterative scaling: first to the strata, and then to the other controls."""
    even_counts = np.outer(design.sizes / design.sizes.sum(), counts.sum(axis=0))
    if not design.has_controls:
        return even_counts
    smoothed = (counts + _PRIOR_SHARE * even_counts) / (1 + _PRIOR_SHARE)
    stratum_factors = (design.by_stratum @ smoothed) / (design.by_stratum @ even_counts)
    means: Doubles = even_counts * stratum_factors[design.strata]
    if design.controls.shape[1]:
        column_factors = (design.controls.T @ smoothed) / (design.controls.T @ means)
        means *= (design.controls @ column_factors) / design.controls.sum(axis=1)[:, None]
    return means
