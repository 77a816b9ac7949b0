"""Cuts: the rising token offsets, from 0, that divide a corpus into lines or into documents."""

import numpy as np

from ..runtime.arrays import Longs
from ..runtime.spool import Spool


class CutCollector(Spool):
    """Collects cuts a block at a time. The first cut, 0, is there from the start.

    A cut that repeats the one before it makes an empty part, and is dropped unless `keep_empty`.
    """

    def __init__(self, keep_empty: bool = False) -> None:
        super().__init__(np.int64, share=0.25)
        super().append(np.zeros(1))
        self._keep_empty = keep_empty
        self._last_cut = 0

    def append(self, values: Longs) -> None:
        """Add cuts (n,), none of which is below an earlier one."""
        if not len(values):
            return
        if self._keep_empty:
            super().append(values)
        else:
            is_new = np.diff(values, prepend=self._last_cut) > 0
            super().append(values[is_new])
        self._last_cut = values[-1]


def cuts_within(cuts: Longs, start: int, stop: int) -> Longs:
    """Those of `cuts` (n,) that are after `start` and up to `stop`, counted from `start`."""
    first, last = np.searchsorted(cuts, [start, stop], "right")
    return cuts[first:last] - start
