"""The contrasts that a question tests, and how the level of the test is shared among them.

A contrast sets a "run" of groups against all the others. If the groups have no order, each is a run
by itself. A timeline also has runs of 2, 4, 8 and more periods, each half over the one before, and
it has the trend. So a word is found whether it drifts, steps, or rises and falls again.

A contrast's p is multiplied by its correction, which is Bonferroni's with weights. The trend gets
half of the level. Each length of run gets an even share of the rest, which its runs divide.
"""

from dataclasses import dataclass

import numpy as np

from ....runtime.arrays import Doubles, Longs
from ...numeric.sizes import FEWEST_CLUSTERS, FEWEST_DOCUMENTS
from .design import CellDesign


@dataclass(frozen=True)
class Contrasts:
    # These are (n_runs,). Of only two groups, the second is the one run.
    firsts: Longs
    lasts: Longs
    corrections: Doubles

    first_of_pair: int | None = None  # the first of only two groups
    first_of_later_half: int | None = None  # the group at which a timeline is halved

    @property
    def trend_correction(self) -> float:
        return 2.0 if len(self.firsts) else 1.0

    def sum_runs(self, values: Doubles) -> Doubles:
        """The sums (n_runs, n) over each run of the groups' `values` (n_groups, n)."""
        return _sum_runs(values, self.firsts, self.lasts)


def choose_contrasts(design: CellDesign, are_ordered: bool) -> Contrasts | None:
    """The contrasts that have several sources on each side, or None if none has."""
    present = np.unique(design.groups)
    cells = (design.by_group @ design.by_source.T).toarray()  # (n_groups, n_sources)
    if len(present) < 2:
        return None
    if len(present) == 2:
        if np.count_nonzero(cells[present], axis=1).min() < FEWEST_CLUSTERS:
            return None
        return Contrasts(present[1:], present[1:], np.ones(1), first_of_pair=int(present[0]))

    starts, lengths = _runs(len(present), longest=len(present) // 2 if are_ordered else 1)
    firsts = present[starts]
    lasts = present[starts + lengths - 1]
    inside = _sum_runs(cells, firsts, lasts)
    outside = cells.sum(axis=0) - inside
    n_sources = np.minimum(np.count_nonzero(inside, axis=1), np.count_nonzero(outside, axis=1))
    is_kept = n_sources >= FEWEST_DOCUMENTS
    _, length_codes, n_runs = np.unique(lengths[is_kept], return_inverse=True, return_counts=True)
    corrections = len(n_runs) * n_runs[length_codes].astype(float)

    if are_ordered and cells.shape[1] >= 2 * FEWEST_CLUSTERS:
        middle = int(present[len(present) // 2])
        return Contrasts(firsts[is_kept], lasts[is_kept], 2 * corrections, None, middle)
    return Contrasts(firsts[is_kept], lasts[is_kept], corrections) if is_kept.any() else None


def _runs(n_groups: int, longest: int) -> tuple[Longs, Longs]:
    """The start and the length (n_runs,) of each run. The last of each length ends the timeline."""
    runs = []
    length = 1
    while length <= longest:
        last_start = n_groups - length
        starts = [*range(0, last_start, max(length // 2, 1)), last_start]
        runs += [(start, length) for start in starts]
        length *= 2
    all_starts, lengths = np.array(runs).T
    return all_starts, lengths


def _sum_runs(values: Doubles, firsts: Longs, lasts: Longs) -> Doubles:
    sums_so_far = values.cumsum(axis=0)
    sums: Doubles = sums_so_far[lasts] - sums_so_far[firsts] + values[firsts]
    return sums
