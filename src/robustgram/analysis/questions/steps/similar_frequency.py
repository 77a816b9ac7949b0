"""Find words of about the same frequency. An octave is a range of counts within a factor of two."""

import math

import numpy as np

from ....runtime.arrays import Longs


def octave_of(count: int) -> int:
    return round(math.log2(count))


def words_near(octave: int, counts: Longs, fewest: int) -> Longs:
    """The ids of the words whose counts are within half an octave of 2^octave.

    Word ids go by falling `counts` (n_words,), so these words are one range of ids. A range of
    under `fewest` words is widened on both sides to that many.
    """
    start = int(np.sum(counts > 2 ** (octave + 0.5)))
    stop = int(np.sum(counts > 2 ** (octave - 0.5)))
    start_if_widened = (start + stop - fewest) // 2
    start = max(min(start, start_if_widened), 0)
    stop = min(max(stop, start + fewest), len(counts))
    return np.arange(start, stop)
