"""Choose the words that a vocabulary keeps, and the share of their tokens that training sees."""

import numpy as np

from ..options import Options
from ..runtime.arrays import Doubles, Longs
from ..runtime.errors import RobustgramError, counted


def keep_chances(counts: Longs, sample: float) -> Doubles:
    """The chance (n_words,) that a token of each word survives word2vec's subsampling.

    `counts` (n_words,) are the words' counts, and `sample` is the threshold --sample.
    """
    if not sample:
        return np.ones(len(counts))
    threshold_over_share = sample * counts.sum() / np.maximum(counts, 1)
    chances: Doubles = np.minimum(np.sqrt(threshold_over_share) + threshold_over_share, 1.0)
    return chances


def choose_words(counts: Longs, options: Options, name: str) -> Longs:
    """The ids of the words that --min-count and --drop-top keep, most frequent first.

    `counts` (n_words,) are the words' counts in the corpus that messages call `name`.
    """
    if not counts.any():
        raise RobustgramError(
            f"Found no words in {name}: it is empty, or holds only punctuation. Check that you "
            "named the right file or folder."
        )
    n_frequent = int(np.count_nonzero(counts >= options.min_count))
    if not n_frequent:
        raise RobustgramError(
            f"The vocabulary is empty: {name} has {counted(counts.sum(), 'token')} of "
            f"{counted(len(counts), 'word')}, and even the most frequent word occurs only "
            f"{counted(counts.max(), 'time')}, which is too rare to be learnt. Lower --min-count "
            f"from {options.min_count}, or add text."
        )
    if options.drop_top >= n_frequent:
        raise RobustgramError(
            f"The vocabulary is empty: {name} has {counted(n_frequent, 'word')} frequent enough "
            f"for --min-count {options.min_count}, and --drop-top {options.drop_top} removes them "
            "all. Lower --min-count or --drop-top."
        )
    by_frequency = np.argsort(-counts, kind="stable")
    return by_frequency[options.drop_top : n_frequent]
