"""Choose words to measure a word against, if the user has named none. These are its landmarks.

A landmark that was picked for being near the word in one group would make the groups look more
different than they are. So the choice is blind to the groups. It looks only at how the word's
documents differ from one another, and a change between groups shows if it is the main such way.
"""

from collections.abc import Sequence

import numpy as np

from ....runtime.arrays import Floats, Key, unit
from ...numeric.sums import squared_norms
from ...statistics.observations import Observations
from ..steps.neighbours import NeighbourLister
from .line_uses import LineUses

_N_ITERATIONS = 10  # of the power method


def landmarks_of(
    batch: Sequence[LineUses], wanted_counts: Sequence[int], lister: NeighbourLister
) -> list[list[Key]]:
    """Each line's landmarks, of which it wants 0, 1 or 2.

    A single landmark is the word that is nearest to all the uses. Two are the nearest to the two
    halves into which the uses fall most plainly.
    """
    vectors_by_line = [
        _means_to_name(uses.observations, count)
        for uses, count in zip(batch, wanted_counts, strict=True)
    ]
    vectors = [vector for line_vectors in vectors_by_line for vector in line_vectors]
    if not vectors:
        return [[] for _ in batch]
    own_words = [
        uses.word_ids
        for uses, line_vectors in zip(batch, vectors_by_line, strict=True)
        for _ in line_vectors
    ]
    no_scores = np.zeros((len(vectors), 1, len(vectors[0])), np.float32)
    every_group = np.ones((len(vectors), len(batch[0].n_uses)), bool)
    listed = iter(lister.list_for(np.array(vectors), no_scores, own_words, every_group))
    return [
        _distinctive([next(listed).words for _ in line_vectors]) for line_vectors in vectors_by_line
    ]


def _means_to_name(observations: Observations, count: int) -> list[Floats]:
    """The mean (dim,) of all the observations, or the sums of the two halves of them."""
    if count == 0 or not observations:
        return []
    shares = (observations.weights / observations.weights.sum()).astype(np.float32)
    mean = shares @ observations.vectors
    if count == 1:
        return [mean]

    # The halves lie on the two sides of the mean, along the first principal component.
    deviations = observations.vectors - mean
    component = deviations[np.argmax(shares * squared_norms(deviations))]
    for _ in range(_N_ITERATIONS):
        component = unit((shares * (deviations @ component)) @ deviations)
    is_above = deviations @ component > 0
    if is_above.all() or not is_above.any():
        return [mean]
    return [(shares * is_in_half) @ observations.vectors for is_in_half in (is_above, ~is_above)]


def _distinctive(neighbour_lists: list[list[Key]]) -> list[Key]:
    """From each list, the first word that no other list has. Failing that, the very first word."""
    all_words = [word for words in neighbour_lists for word in words]
    landmarks = []
    for words in neighbour_lists:
        landmarks += [word for word in words if all_words.count(word) == 1][:1]
    return landmarks or all_words[:1]
