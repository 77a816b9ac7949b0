"""Find the values that lie so far from all others that they alone would decide a slope."""

import numpy as np
from numpy.typing import NDArray

from ...options import Options
from ...runtime.arrays import Doubles, Longs
from ...text.selection import column_of
from ...text.tables import plain

_MOST_FAR = 0.1  # of the documents. More are a part of the data, such as a second era.
_MANY_OTHERS = 10  # distinct values, beside which a single far one may be in more documents
_FEWEST_OTHERS = 3  # distinct values. With fewer, the column is a set of groups.


def _lie_far(values: Doubles, far: NDArray[np.bool_], gap: float) -> bool:
    """Whether the gap is wider than the others' range, and most variance is due to the far."""
    others = values[~far]
    if len(np.unique(others)) < _FEWEST_OTHERS or gap <= np.ptp(others):
        return False
    scale = np.abs(values).max()  # so that no square overflows
    return bool(2 * len(others) * np.var(others / scale) < len(values) * np.var(values / scale))


def _far_at_an_end(values: Doubles, room: int) -> NDArray[np.bool_] | None:
    """Which values lie far beyond one end or both, if any do. There is `room` for so many."""
    distinct, counts = np.unique(values, return_counts=True)
    gaps = np.diff(distinct)
    if not len(gaps):
        return None

    def widest(gaps: Doubles, counts: Longs) -> int:
        """The widest of the gaps that have few enough values before them."""
        few = np.cumsum(counts)[:-1] <= room
        # One value that stands for "unknown" may be in many documents.
        few[0] |= len(distinct) > _MANY_OTHERS and 2 * counts[0] < len(values)
        return int(np.where(few, gaps, 0).argmax()) if few.any() else -1

    low = widest(gaps, counts)
    high = widest(gaps[::-1], counts[::-1])
    choices = []  # of the far values, each with their gap from the rest
    if high >= 0:
        choices.append((values >= distinct[-1 - high], gaps[-1 - high]))
    if low >= 0:
        choices.append((values <= distinct[low], gaps[low]))
    if len(choices) == 2:  # with placeholders at both ends, each would hide the other
        (above, upper_gap), (below, lower_gap) = choices
        choices.append((above | below, min(upper_gap, lower_gap)))
    return next((far for far, gap in choices if _lie_far(values, far, gap)), None)


def far_values(values: Doubles) -> NDArray[np.bool_]:
    """Which of the documents' `values` (n_documents,) lie far off, as the placeholder 9999 does."""
    is_far = np.zeros(len(values), bool)
    most = int(_MOST_FAR * np.isfinite(values).sum())
    while True:
        kept = np.flatnonzero(np.isfinite(values) & ~is_far)
        far = _far_at_an_end(values[kept], most - int(is_far.sum()))
        if far is None:
            return is_far
        is_far[kept[far]] = True


def is_chosen(column: str, options: Options) -> bool:
    """Whether --where says which values of a column count. Then none is left out as far."""
    return any(column_of(condition) == plain(column) for condition in options.where)


def advice(column: str) -> str:
    return f"If such a value is real, keep it with --where {column}=LOW..HIGH."
