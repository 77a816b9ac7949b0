"""Find where words occur."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...corpus.encoded import Corpus
from ...kernels.uses import list_uses
from ...runtime import spool
from ...runtime.arrays import Longs

_PASSES, _LISTED = 16, 1 << 20  # a sixteenth of all places is held at a time, or so many


def places_of(corpus: Corpus, words: Sequence[Longs]) -> Iterator[list[Longs]]:
    """The rising places of each word's forms, in batches that each take one pass to find."""
    ends = np.cumsum([corpus.counts[forms].sum() for forms in words])
    batches = ends // max(_LISTED, len(corpus.ids) // _PASSES)
    for batch in np.unique(batches):
        chosen = [words[at] for at in np.flatnonzero(batches == batch).tolist()]
        rows = np.unique(np.concatenate(chosen))
        stops, places = np.full(len(corpus.keys), -1), np.empty(corpus.counts[rows].sum(), int)
        stops[rows] = np.cumsum(corpus.counts[rows]) - corpus.counts[rows]
        for number, block in enumerate(spool.blocks(corpus.ids)):
            list_uses(block, number * spool.BLOCK, stops, places)
        starts = stops - corpus.counts
        found = ([places[starts[row] : stops[row]] for row in forms] for forms in chosen)
        yield [np.sort(np.concatenate(own)) if own[1:] else own[0] for own in found]
