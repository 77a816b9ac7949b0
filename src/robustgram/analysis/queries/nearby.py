"""Find the uses of one query that have a use of another close by."""

from typing import Literal, NamedTuple, Self, TypeAlias

import numpy as np

from ...options import whole_number
from ...runtime.errors import UsageError
from ..study.data import StudyData
from .query import Query
from .uses import offsets_of

Side: TypeAlias = Literal["both", "left", "right"]

_WIDEST_WINDOW = 1000


class Reach(NamedTuple):
    """How many tokens before and after a use count as near it."""

    left: int
    right: int

    @classmethod
    def of_arguments(cls, window: int, side: str = "both") -> Self:
        window = whole_number(window, "--window", most=_WIDEST_WINDOW)
        if side not in ("both", "left", "right"):
            raise UsageError(f"--side must be both, left or right, not {side!r}.")
        return cls(left=0 if side == "right" else window, right=0 if side == "left" else window)


def find_nearby(
    study: StudyData, query: Query, other: Query, reach: Reach
) -> dict[int, tuple[int, int]]:
    """The uses of `query` that have a use of `other` within `reach`, in the same passage.

    A key is the offset of such a use, and the keys rise. Its value has the offsets of the first and
    the last token of the nearest use of `other`.
    """
    firsts = offsets_of(query, study.index)
    lasts = query.last_tokens(firsts)
    other_firsts = offsets_of(other, study.index)
    other_lasts = other.last_tokens(other_firsts)
    if not len(other_firsts):
        return {}

    # Each use has two candidates (n_uses, 2) among the uses of `other`: the last before it, and the
    # first after it. Where there is none, clipping picks a use whose distance below is 0 or less,
    # and which is therefore not close.
    before = other_firsts.searchsorted(firsts) - 1
    overlaps = other_lasts[before] >= firsts
    before[overlaps] -= 1
    after = other_firsts.searchsorted(lasts, "right")
    candidates = np.stack([before, after], axis=1).clip(0, len(other_firsts) - 1)

    distances_before = firsts - other_lasts[candidates[:, 0]]
    distances_after = other_firsts[candidates[:, 1]] - lasts
    distances = np.stack([distances_before, distances_after], axis=1)
    is_close = (distances > 0) & (distances <= [reach.left, reach.right])

    nearest = {}
    for use in np.flatnonzero(is_close.any(axis=1)).tolist():
        offset = int(firsts[use])
        for side in distances[use].argsort(kind="stable"):  # the nearer candidate first
            other_first = int(other_firsts[candidates[use, side]])
            other_last = int(other_lasts[candidates[use, side]])
            earlier, later = sorted((offset, other_first))
            if is_close[use, side] and study.quoter.share_passage(earlier, later):
                nearest[offset] = (other_first, other_last)
                break
    return nearest
