"""Find the values that lie so far from all others that they alone would decide a slope.

A "gap" is the distance between two neighbouring distinct values. The values beyond a gap are "far"
if they are few, if the gap is wider than the range of all the other values, and if they cause most
of the variance.
"""

import numpy as np

from ...options import Options
from ...runtime.arrays import Bools, Doubles, Longs
from ...text.selection import column_of
from ...text.tables import plain

# At most this share of the documents can be far. More are a part of the data, such as a second era.
_MOST_FAR = 0.1
# In a column with more distinct values than this, a single far value may exceed that share.
_MANY_OTHERS = 10
# This many distinct values must remain. With fewer, the column is a set of groups.
_FEWEST_OTHERS = 3


def far_values(values: Doubles) -> Bools:
    """Which of the documents' `values` (n_documents,) lie far off, as the placeholder 9999 does."""
    is_far = np.zeros(len(values), bool)
    most_far = int(_MOST_FAR * np.isfinite(values).sum())
    while True:  # once 99999 is left out, 9999 may be far too
        remaining = np.flatnonzero(np.isfinite(values) & ~is_far)
        is_newly_far = _far_at_an_end(values[remaining], most_far - int(is_far.sum()))
        if is_newly_far is None:
            return is_far
        is_far[remaining[is_newly_far]] = True


def _far_at_an_end(values: Doubles, most_far: int) -> Bools | None:
    """Which values, `most_far` at most, lie far beyond one end or both, or None if none does."""
    distinct, counts = np.unique(values, return_counts=True)
    gaps = np.diff(distinct)
    if not len(gaps):
        return None
    from_top = _widest_gap(gaps[::-1], counts[::-1], most_far)
    from_bottom = _widest_gap(gaps, counts, most_far)

    # Each candidate marks some values, and has the gap between those and the rest.
    candidates: list[tuple[Bools, float]] = []
    if from_top is not None:
        candidates.append((values >= distinct[-1 - from_top], gaps[-1 - from_top]))
    if from_bottom is not None:
        candidates.append((values <= distinct[from_bottom], gaps[from_bottom]))
    if len(candidates) == 2:  # with placeholders at both ends, each would hide the other
        (is_above, upper_gap), (is_below, lower_gap) = candidates
        candidates.append((is_above | is_below, min(upper_gap, lower_gap)))

    for is_candidate, gap in candidates:
        if _lie_far(values, is_candidate, gap):
            return is_candidate
    return None


def _widest_gap(gaps: Doubles, counts: Longs, most_far: int) -> int | None:
    """The index of the widest gap that has few enough documents before it, if any has.

    `counts` (n,) has the documents of each distinct value, and `gaps` (n − 1,) lie between those.
    """
    has_few_before = np.cumsum(counts)[:-1] <= most_far
    # One value that stands for "unknown" may be in many documents, as long as they are under half.
    if len(counts) > _MANY_OTHERS and 2 * counts[0] < counts.sum():
        has_few_before[0] = True
    if not has_few_before.any():
        return None
    return int(np.where(has_few_before, gaps, 0).argmax())


def _lie_far(values: Doubles, is_candidate: Bools, gap: float) -> bool:
    """Whether the gap exceeds the other values' range, and the candidates cause most variance."""
    others = values[~is_candidate]
    if len(np.unique(others)) < _FEWEST_OTHERS or gap <= np.ptp(others):
        return False
    scale = np.abs(values).max()  # so that no square overflows
    squares_of_others = len(others) * np.var(others / scale)
    squares_of_all = len(values) * np.var(values / scale)
    return bool(2 * squares_of_others < squares_of_all)


def is_chosen(column: str, options: Options) -> bool:
    """Whether --where says which values of a column count. Then none is left out as far."""
    return any(column_of(condition) == plain(column) for condition in options.where)


def advice(column: str) -> str:
    """The last sentence of a warning about the far values of a column."""
    return f"If such a value is real, keep it with --where {column}=LOW..HIGH."
