"""The tokens that stand near the uses of a query.

A window stays within its use's line. It stops at the next use, and where two windows would overlap,
the earlier one has the tokens. So each token near the query counts once, and no use counts as its
neighbour's collocate. These are the surface co-occurrences of Evert (2008).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...runtime import spool
from ...runtime.arrays import Longs
from ..frame.frame import Frame
from ..frame.stretches import Stretches
from ..numeric.codes import batch_slices
from ..queries.nearby import Reach
from ..queries.query import Query


class Windows(NamedTuple):
    """Every array is (n_windows,). A use has one window on its left, and one on its right."""

    starts: Longs
    stops: Longs
    stretches: Longs  # the stretch that each lies in


def windows_of(
    frame: Frame, stretches: Stretches, query: Query, offsets: Longs, reach: Reach
) -> Iterator[Windows]:
    """The windows of the uses that count among the rising `offsets`, in order and in batches."""
    lines = frame.corpus.lines
    taken_up_to = 0  # the end of the last window of the batch before
    for batch in batch_slices(len(offsets), spool.BLOCK):
        next_uses = np.append(offsets[batch.start + 1 : batch.stop + 1], len(frame.corpus.ids))
        is_counted = frame.is_counted(offsets[batch])
        if not is_counted.any():
            continue
        use_starts = offsets[batch][is_counted]
        use_stops = query.last_tokens(use_starts) + 1
        next_uses = next_uses[: len(is_counted)][is_counted]
        homes = stretches.at(use_starts)

        line_starts = lines[lines.searchsorted(use_starts, "right") - 1]
        line_stops = lines[lines.searchsorted(use_stops)]
        limits = np.minimum.reduce([next_uses, line_stops, stretches.stops[homes]])
        right_stops = np.maximum(np.minimum(use_stops + reach.right, limits), use_stops)
        earlier_stops = np.append(taken_up_to, right_stops[:-1])
        limits = np.maximum.reduce([earlier_stops, line_starts, stretches.starts[homes]])
        left_starts = np.maximum(use_starts - reach.left, limits)
        taken_up_to = int(right_stops[-1])

        starts = np.column_stack([left_starts, use_stops]).ravel()
        stops = np.column_stack([use_starts, right_stops]).ravel()
        has_tokens = starts < stops
        yield Windows(starts[has_tokens], stops[has_tokens], homes.repeat(2)[has_tokens])
