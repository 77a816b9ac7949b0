"""Choose which tokens to look at: some uses of a frequent word, or tokens of any word.

No random numbers are drawn. Multiples of the golden ratio spread evenly, and fall into step with no
period that a text may have.
"""

import math
from collections.abc import Iterator

import numpy as np

from ...runtime.arrays import Doubles, Longs
from ...runtime.spool import span_indices
from ..numeric.codes import batch_slices
from .frame import Frame

MOST_USES = 4000  # of one word, in all groups together. More would add time, and little evidence.
_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2


def sampling_rates(sizes: Longs | Doubles, total: float) -> Doubles:
    """The share (n_groups,) to take of groups of these `sizes`, so as to get `total` items.

    Small groups are taken whole, and the others all give the same number, the cap.
    """
    rising_sizes = np.sort(sizes)
    in_smaller_groups = np.cumsum(rising_sizes) - rising_sizes
    n_not_smaller = np.arange(len(sizes), 0, -1)
    # Each of these is the cap if just the smaller groups are taken whole. The largest is right.
    cap = ((total - in_smaller_groups) / n_not_smaller).max()
    rates: Doubles = np.minimum(cap / np.maximum(sizes, 1), 1)
    return rates


def thin_evenly(groups: Longs, total: int) -> Longs:
    """The indices of about `total` items, shared evenly among the items' `groups` (n_items,)."""
    rates = sampling_rates(np.bincount(groups), total)
    draws = np.arange(len(groups)) * _GOLDEN_RATIO % 1
    return np.flatnonzero(draws < rates[groups])


def sample_uses(frame: Frame, offsets: Longs, limit: int | None) -> Longs:
    """The token offsets that count, or about `limit` of them if they are more."""
    if len(frame.gaps):
        offsets = offsets[frame.is_counted(offsets)]
    if limit is None or len(offsets) <= limit:
        return offsets
    return offsets[thin_evenly(frame.groups_at(offsets), limit)]


def sample_tokens(frame: Frame, total: int, batch_size: int) -> Iterator[tuple[Longs, Longs]]:
    """About `total` token offsets, spread evenly over each group's text, with their documents."""
    rates = sampling_rates(frame.group_tokens, total)
    expected_draws = frame.document_lengths * rates[frame.document_groups]
    # Rounding the running sum, and not each document, gives short documents their fair share.
    draws_so_far: Longs = np.cumsum(expected_draws).astype(np.int64)
    n_draws = np.diff(draws_so_far, prepend=0)
    drawn_documents = np.flatnonzero(n_draws)

    for draw_numbers, indices in span_indices(
        np.zeros_like(drawn_documents), n_draws[drawn_documents]
    ):
        documents = drawn_documents[indices]
        # The draws of a document are at even steps, from a start that differs between documents.
        phases = documents * _GOLDEN_RATIO % 1
        positions = (draw_numbers + phases) * frame.document_lengths[documents] / n_draws[documents]
        offsets = frame.corpus.documents[documents] + positions.astype(np.int64)
        counted = np.flatnonzero(frame.is_counted(offsets))
        for batch in batch_slices(len(counted), batch_size):
            yield offsets[counted[batch]], documents[counted[batch]]
