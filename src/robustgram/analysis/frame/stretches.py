"""The text that counts for a question, as stretches of tokens that each lie in one document."""

from dataclasses import dataclass

import numpy as np

from ...runtime.arrays import Doubles, Longs
from .frame import Frame


@dataclass(frozen=True, eq=False)
class Stretches:
    """Every array is (n_stretches,). The stretches are in the order of the corpus."""

    starts: Longs  # token offsets
    stops: Longs
    units: Longs
    texts: Longs  # a number for each document, which the speeches of one text share

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def lengths(self) -> Longs:
        return self.stops - self.starts

    def at(self, offsets: Longs) -> Longs:
        """The stretch of each token offset, which must be one that counts."""
        return self.starts.searchsorted(offsets, "right") - 1

    def unit_tokens(self, n_units: int) -> Doubles:
        """The number (n_units,) of tokens that count in each unit."""
        return np.bincount(self.units, self.lengths, n_units).astype(float)


def stretches_of(frame: Frame) -> Stretches:
    """Cut the corpus wherever a document, a unit or a gap starts or stops, and drop the gaps."""
    corpus = frame.corpus
    # Each of these lists is sorted already, which a stable sort makes use of.
    cuts = np.concatenate([corpus.documents, frame.units.piece_starts, frame.gaps.ravel()])
    cuts.sort(kind="stable")
    starts = cuts[:-1]
    stops = cuts[1:]
    is_kept = (starts < stops) & frame.is_counted(starts)
    starts = starts[is_kept]
    documents = corpus.documents_at(starts)
    texts = documents if frame.document_texts is None else frame.document_texts[documents]
    return Stretches(starts, stops[is_kept], frame.units.at(starts), texts)
