"""Choose which tokens to look at: some uses of a frequent word, or tokens of any word.

No random numbers are drawn. Their part is played by the fractional parts of the multiples of the
golden ratio: 0, 0.618, 0.236, 0.854 and so on. These spread evenly between 0 and 1 and never
repeat, so the sample cannot fall into step with a regular pattern in the text, as taking every
tenth item could.

Only tokens that "count" are chosen. These lie outside the frame's gaps, which are the copied text
and the documents that the question leaves out.
"""

import math
from collections.abc import Iterator

import numpy as np

from ...runtime.arrays import Doubles, Longs
from ...runtime.spool import span_indices
from ..numeric.codes import batch_slices
from .frame import Frame

MOST_USES = 4000  # of one word, in all groups together. More would add time, and little evidence.
_GOLDEN_FRACTION = (math.sqrt(5) - 1) / 2  # 0.618…, the fractional part of the golden ratio


def sampling_rates(sizes: Longs | Doubles, total: float) -> Doubles:
    """The share (n_groups,) to take of groups of these `sizes`, so as to get `total` items.

    Small groups are taken whole, and the others all give the same number, the cap. For the sizes
    10, 100 and 200 and a total of 70, the cap is 30, and the shares are 1, 0.3 and 0.15.
    """
    rising_sizes = np.sort(sizes)
    in_smaller_groups = np.cumsum(rising_sizes) - rising_sizes
    n_not_smaller = np.arange(len(sizes), 0, -1)
    # Candidate k is the cap if the k smallest groups are taken whole, and the others share the rest
    # equally. A wrong k expects some group to give more than it really does, which leaves too
    # little for the others. So the largest candidate is the right one.
    candidate_caps = (total - in_smaller_groups) / n_not_smaller
    cap = candidate_caps.max()
    rates: Doubles = np.minimum(cap / np.maximum(sizes, 1), 1)
    return rates


def thin_evenly(groups: Longs, total: int) -> Longs:
    """The indices of about `total` items, shared evenly among the items' `groups` (n_items,)."""
    rates = sampling_rates(np.bincount(groups), total)
    draws = np.arange(len(groups)) * _GOLDEN_FRACTION % 1
    return np.flatnonzero(draws < rates[groups])


def sample_uses(frame: Frame, offsets: Longs, limit: int | None) -> Longs:
    """Those of the token `offsets` that count, thinned to about `limit` if they are more."""
    if len(frame.gaps):
        offsets = offsets[frame.is_counted(offsets)]
    if limit is None or len(offsets) <= limit:
        return offsets
    return offsets[thin_evenly(frame.groups_at(offsets), limit)]


def sample_tokens(frame: Frame, total: int, batch_size: int) -> Iterator[tuple[Longs, Longs]]:
    """About `total` tokens, spread evenly over each group's text, in batches.

    A batch is two arrays of up to `batch_size` entries: the tokens' offsets, and their documents.
    """
    rates = sampling_rates(frame.group_tokens, total)
    expected_draws = frame.document_lengths * rates[frame.document_groups]
    # Rounding the running sum, and not each document, gives short documents their fair share.
    draws_so_far: Longs = np.cumsum(expected_draws).astype(np.int64)
    n_draws = np.diff(draws_so_far, prepend=0)
    drawn_documents = np.flatnonzero(n_draws)

    # This lists every draw, a block at a time. Two documents with 3 and 2 draws give the draw
    # numbers [0, 1, 2, 0, 1], and the indices [0, 0, 0, 1, 1] into `drawn_documents`.
    draw_blocks = span_indices(np.zeros_like(drawn_documents), n_draws[drawn_documents])
    for draw_numbers, indices in draw_blocks:
        documents = drawn_documents[indices]
        # The draws of a document are at even steps, from a start that differs between documents.
        phases = documents * _GOLDEN_FRACTION % 1
        positions = (draw_numbers + phases) * frame.document_lengths[documents] / n_draws[documents]
        document_starts = frame.corpus.documents[documents]  # token offsets
        offsets = document_starts + positions.astype(np.int64)
        counted = np.flatnonzero(frame.is_counted(offsets))
        for batch in batch_slices(len(counted), batch_size):
            yield offsets[counted[batch]], documents[counted[batch]]
