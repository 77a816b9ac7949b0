"""Pool the observations of a list of words, so that every group has the same mix of those words."""

from dataclasses import replace

import numpy as np

from ...runtime.arrays import Longs
from ..numeric.sums import sum_vectors_by_code
from .least_squares import Fit
from .observations import Observations


def pool_words(observations: Observations, groups: Longs) -> Observations:
    """The observations as those of a single word, with each word's fixed effect subtracted.

    The model is y = the word's effect + the group's effect + error, where `groups` is
    (n_observations,). So a group's mean does not move merely because the group has more of one word
    and less of another.
    """
    if not observations:
        return observations
    words = observations.words

    # The groups' effects come from a regression within words.
    within_words = Fit.of_means(observations)
    indicators = (groups[:, None] == np.unique(groups)).astype(float)
    x = within_words.partial_out(indicators)
    group_effects = np.linalg.lstsq(x.T @ x, x.T @ within_words.residuals, rcond=1e-9)[0]

    # A word's effect is its mean without the groups' effects. The words' effects are centred.
    without_groups = observations.vectors - (indicators @ group_effects).astype(np.float32)
    word_weights = observations.sum_by_word(observations.weights)
    shares = observations.weights / word_weights[words]
    word_effects = sum_vectors_by_code(words, shares, without_groups, observations.n_words)
    word_effects -= word_weights @ word_effects / word_weights.sum()

    pooled = replace(
        observations, vectors=observations.vectors - word_effects[words], words=np.zeros_like(words)
    )
    return pooled.select(np.lexsort((observations.clusters, observations.blocks)))
