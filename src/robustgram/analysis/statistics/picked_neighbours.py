"""Intervals for the similarity of a neighbour that was picked for being near.

A neighbour is picked partly by luck, which another corpus will not repeat: the winner's curse. The
size of that luck is measured on the bootstrap runs, each of which picks neighbours of its own.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Floats
from .intervals import resampled_half_width


class Luck(NamedTuple):
    """What picking does to the similarities of one word's neighbours."""

    bias: float  # how much nearer a neighbour is in the run that picked it than in the other runs
    variance: float  # of a neighbour's similarity over the runs, averaged over the neighbours


def measure_luck(cosines: Mapping[int, Floats], picks: Iterable[tuple[int, int]]) -> Luck:
    """The luck of one word's neighbours.

    `cosines` has each neighbour's cosine (n_runs,) with the word, which is NaN in a run that lacks
    either. `picks` has a pair of run and neighbour for each time that a run listed a neighbour.
    """
    comparable = {
        neighbour: values
        for neighbour, values in cosines.items()
        if np.count_nonzero(~np.isnan(values)) > 1
    }
    leads = []
    for run, neighbour in picks:
        if neighbour in comparable:
            values = comparable[neighbour]
            leads.append(values[run] - np.nanmean(np.delete(values, run)))
    if not leads:
        return Luck(0.0, 0.0)
    variances = [np.nanvar(values, ddof=1) for values in comparable.values()]
    return Luck(float(np.mean(leads)), float(np.mean(variances)))


def picked_interval(cosines: Floats, luck: Luck) -> tuple[float, float]:
    """The interval of a neighbour, from its `cosines` in two runs or more.

    The interval is moved down by the bias, but always reaches up to the mean. A few runs can also
    agree by luck, so the neighbour's variance is averaged with that of the word's other neighbours.
    """
    mean = float(cosines.mean())
    variance = (cosines.var(ddof=1) + luck.variance) / 2
    half = resampled_half_width(variance, len(cosines))
    low = mean - luck.bias - half
    high = max(mean - luck.bias + half, mean)
    return max(low, -1), min(high, 1)
