"""Where each word occurs: an inverted index."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...corpus.encoded import Corpus
from ...formats.tensor_file import Tensors
from ...kernels.uses import list_uses
from ...runtime import checked, spool
from ...runtime.arrays import Longs

_PASSES, _LISTED = 8, 1 << 22  # an eighth of all places is held at a time, or so many


@dataclass(frozen=True, eq=False)
class Occurrences:
    starts: Longs  # word w has places[starts[w]:starts[w + 1]], which rise
    places: Any

    def whole(self) -> Any:
        return checked.whole(self.places)

    def of(self, words: Longs, most: int | None = None) -> Longs:
        """The rising places of some words, or about `most` of them at even steps."""
        found = [self.places[self.starts[word] : self.starts[word + 1]] for word in words.tolist()]
        step = 1 + sum(map(len, found)) // most if most else 1
        places: Longs = np.concatenate([own[::step] for own in found], dtype=np.int64)
        spool.trim(self.places)
        return np.sort(places) if found[1:] else places


def index(corpus: Corpus) -> Tensors:
    """The arrays of `Occurrences`, by a counting sort that takes some words in each pass."""
    size, starts = len(corpus.ids), np.append(0, np.cumsum(corpus.counts))
    kind = np.int32 if size < 2**31 else np.int64
    places, passes = spool.Spool(kind, share=0.25), starts[:-1] // max(_LISTED, size // _PASSES)
    for number in np.unique(passes):
        words, cursors = np.flatnonzero(passes == number), np.full(len(passes), -1)
        cursors[words] = starts[words] - starts[words[0]]
        found = np.empty(corpus.counts[words].sum(), kind)
        for at, block in enumerate(spool.blocks(corpus.ids)):
            list_uses(block, at * spool.BLOCK, cursors, found)
        places.append(found)
        del found
    return {"starts": starts, "places": places.finish()}
