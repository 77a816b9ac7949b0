"""Find the values that lie so far from all others that they alone would decide a slope."""

import numpy as np
from numpy.typing import NDArray

from ...options import Options
from ...runtime.arrays import Doubles
from ...text.tables import plain

_MOST_FAR = 0.1  # of the documents. More are a part of the data, such as a second era.
_FEWEST_OTHERS = 3  # distinct values. With fewer, the column is a set of groups.


def _lie_far(values: Doubles, far: NDArray[np.bool_], gap: float) -> bool:
    """Whether the gap is wider than the others' range, and most variance is due to the far."""
    others = values[~far]
    if len(np.unique(others)) < _FEWEST_OTHERS or gap <= np.ptp(others):
        return False
    scale = np.abs(values).max()  # so that no square overflows
    return bool(2 * len(others) * np.var(others / scale) < len(values) * np.var(values / scale))


def far_values(values: Doubles) -> NDArray[np.bool_]:
    """Which of the documents' `values` (n_documents,) lie far off, as the placeholder 9999 does."""
    is_far = np.zeros(len(values), bool)
    while True:
        kept = np.flatnonzero(np.isfinite(values) & ~is_far)
        room = int(_MOST_FAR * np.isfinite(values).sum()) - int(is_far.sum())
        rising = np.sort(values[kept])
        gaps = np.diff(rising)
        if room < 1 or not len(gaps):
            return is_far
        low = int(gaps[:room].argmax())  # the widest gap near each end
        high = len(gaps) - 1 - int(gaps[::-1][:room].argmax())
        below, above = values[kept] <= rising[low], values[kept] > rising[high]
        # With placeholders at both ends, each would hide the other.
        choices = [(above, gaps[high]), (below, gaps[low]), (above | below, min(gaps[[low, high]]))]
        far = next((far for far, gap in choices if _lie_far(values[kept], far, gap)), None)
        if far is None:
            return is_far
        is_far[kept[far]] = True


def is_chosen(column: str, options: Options) -> bool:
    """Whether --where says which values of a column count. Then none is left out as far."""
    return any(plain(condition.partition("=")[0]) == plain(column) for condition in options.where)


def advice(column: str) -> str:
    return f"If such a value is real, keep it with --where {column}=LOW..HIGH."
