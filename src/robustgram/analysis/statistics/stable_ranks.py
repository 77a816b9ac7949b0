"""Which of a mean's nearest words another sample of text would list too: a multiplier bootstrap."""

import numpy as np

from ...runtime.arrays import Bools, Floats
from ..numeric.sizes import N_BLOCKS

# A neighbour is stable if it stays listed in this share of the resamples. The share is high because
# being picked flatters a neighbour, so fewer come back in new text.
STABLE_SHARE = 0.95
_N_RESAMPLES = 100

# Two independent samples differ by √2 times the noise of one.
MULTIPLIERS = np.random.default_rng(0).normal(0, 2**0.5, (_N_RESAMPLES, N_BLOCKS))
MULTIPLIERS = MULTIPLIERS.astype(np.float32)


def stays_on_top(similarities: Floats, scores: Floats, n_top: int) -> Bools:
    """Whether each of the first `n_top` candidates (n_means, n_top) stays among the highest.

    `similarities` (n_means, n_candidates) must fall along each row. `scores` (n_means, n_clusters,
    n_candidates) has each cluster's share of their errors. A resample adds the scores with random
    normal multipliers, and ranks the candidates again.
    """
    n_clusters = scores.shape[1]
    # (n_means, n_resamples, n_candidates)
    resampled = similarities[:, None] + MULTIPLIERS[:, :n_clusters] @ scores
    lowest_listed = np.sort(resampled)[:, :, -n_top, None]
    is_listed = resampled[:, :, :n_top] >= lowest_listed
    is_stable: Bools = is_listed.mean(axis=1) >= STABLE_SHARE
    return is_stable
