"""Pool the observations of a list of words, so that every group has the same mix of those words."""

from dataclasses import replace

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ...runtime.arrays import Bools, Longs
from ..numeric.sums import sum_vectors_by_code
from .least_squares import Fit
from .observations import Observations


def is_comparable(observations: Observations, groups: Longs) -> Bools:
    """Which observations are in the groups that `pool_words` can compare with one another.

    Two groups can be compared if a word occurs in both, or if a chain of such groups links them.
    Otherwise their difference cannot be told from that of their words. If the groups fall into
    several linked sets, the set with most weight is taken.
    """
    n_nodes = observations.n_words + groups.max() + 1  # the words, and then the groups
    links = (observations.words, observations.n_words + groups)
    graph = coo_array((np.ones(len(observations)), links), shape=(n_nodes, n_nodes))
    _, set_of_node = connected_components(graph, directed=False)
    sets = set_of_node[observations.words]
    heaviest_set = np.bincount(sets, observations.weights).argmax()
    return np.asarray(sets == heaviest_set)


def pool_words(observations: Observations, groups: Longs) -> tuple[Observations, Longs]:
    """The observations as those of a single word, with each word's fixed effect subtracted.

    The model is y = the word's effect + the group's effect + error, where `groups` is
    (n_observations,). So a group's mean does not move merely because the group has more of one word
    and less of another. All the observations must be comparable, as `is_comparable` says.

    The second result (n_observations,) has the batch index of the word that each one came from.
    """
    if not observations:
        return observations, observations.words
    words = observations.words

    # The groups' effects come from a regression within words.
    within_words = Fit.of_means(observations)
    indicators = (groups[:, None] == np.unique(groups)).astype(float)
    x = within_words.partial_out(indicators)
    if indicators.shape[1] > 1:
        group_effects = np.linalg.lstsq(x.T @ x, x.T @ within_words.residuals, rcond=1e-9)[0]
    else:  # nothing but rounding is left of a single group's indicator
        group_effects = np.zeros((1, observations.vectors.shape[1]))

    # A word's effect is its mean without the groups' effects. The words' effects are centred.
    without_groups = observations.vectors - (indicators @ group_effects).astype(np.float32)
    word_weights = observations.sum_by_word(observations.weights)
    shares = observations.weights / word_weights[words]
    word_effects = sum_vectors_by_code(words, shares, without_groups, observations.n_words)
    word_effects -= word_weights @ word_effects / word_weights.sum()

    mean_square = word_weights @ observations.mean_squares / word_weights.sum()
    pooled = replace(
        observations,
        vectors=observations.vectors - word_effects[words],
        words=np.zeros_like(words),
        mean_squares=np.array([mean_square]),
    )
    order = np.lexsort((observations.clusters, observations.blocks))
    return pooled.select(order), observations.batch_indices[words[order]]
