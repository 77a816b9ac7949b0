"""Find text that repeats earlier text, exactly or nearly, so that it can count once."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ...corpus.encoded import Corpus, spanned
from ...kernels.uses import count_repeats
from ...runtime.arrays import Longs
from ...runtime.errors import warn
from ...runtime.progress import Progress

_PIECE = 48  # tokens of a line that are judged together
_RUN, _RUN_BITS = 5, 40  # a run has at least so many tokens, and so many bits of information
_FEWEST_RUNS = 6  # in a piece that is judged alone. A shorter one may be a mere formula.
_COPIED_PIECE = 0.4  # the share of its runs that came before. One word in ten changed leaves 0.6.
_COPIED_DOCUMENT = 0.8  # the share of its tokens that lie in copied pieces


@dataclass(frozen=True)
class Copies:
    documents: NDArray[np.bool_]  # which documents are copies
    passages: Longs  # (start, stop) of the copied pieces of other documents

    def tell(self, corpus: Corpus, progress: Progress) -> None:
        """Tell the user how much counts only once."""
        whole, tokens = int(self.documents.sum()), int(np.diff(self.passages).sum())
        parts = [f"copies of other documents, exact or near: {whole:,}"] * bool(whole)
        parts += [f"tokens in passages that repeat earlier ones: {tokens:,}"] * bool(tokens)
        if parts:
            say = warn if whole or tokens > len(corpus.ids) / 100 else progress.say
            say(f"Repeated text counts once. Left out {'; '.join(parts)}.")

    def with_documents(self, corpus: Corpus, more: NDArray[np.bool_]) -> "Copies":
        """These copies, and more documents that are to be left out with them."""
        owners = np.searchsorted(corpus.documents, self.passages[:, 0], "right") - 1
        return Copies(self.documents | more, self.passages[~more[owners]])

    def spans(self, corpus: Corpus) -> Longs:
        """The start and stop of each copy, in order."""
        documents = np.stack([corpus.documents[:-1], corpus.documents[1:]], axis=1)
        spans = np.vstack([documents[self.documents], self.passages])
        ordered: Longs = spans[np.lexsort(spans.T[::-1])]
        return ordered

    def taken_out(self, corpus: Corpus) -> Corpus:
        """The corpus without the copies. Its documents keep their places."""
        if not len(gaps := self.spans(corpus)):
            return corpus
        rest = corpus.of_spans(np.append(0, gaps[:, 1]), np.append(gaps[:, 0], len(corpus.ids)))
        gone = np.append(0, np.cumsum(np.diff(gaps)))
        before = gone[np.searchsorted(gaps[:, 1], corpus.documents, "right")]
        return replace(rest, documents=corpus.documents - before)


def outside(gaps: Longs, places: Longs) -> NDArray[np.bool_]:
    """Which places lie in none of some `Copies.spans`."""
    return np.asarray(gaps.ravel().searchsorted(places, "right") % 2 == 0)


def _run_length(counts: Longs) -> int:
    """Tokens that are too many to come twice by chance. A small vocabulary needs more."""
    shares = counts[counts > 0] / counts.sum()
    return max(_RUN, math.ceil(_RUN_BITS / max(-shares @ np.log2(shares), 1)))


def find_copies(corpus: Corpus, kinds: Longs) -> Copies:
    """Only text in documents of the same kind, such as the same group, counts as a copy."""
    cuts = np.union1d(corpus.lines, corpus.documents)
    parts = np.maximum(np.diff(cuts) // _PIECE, 1)
    numbered = list(spanned(np.zeros_like(parts), parts))
    part, line = (np.concatenate(each) for each in zip(*numbered, strict=True))
    starts = cuts[line] + np.diff(cuts)[line] * part // parts[line]
    stops, owners = (
        np.append(starts[1:], cuts[-1]),
        np.searchsorted(corpus.documents, starts, "right") - 1,
    )

    repeats = np.zeros((len(starts), 2), np.int64)
    seen = np.zeros(1 << max((len(corpus.ids) // 8).bit_length(), 17), np.uint64)
    pieces = np.stack([starts, stops], axis=1)
    count_repeats(corpus.ids, pieces, kinds[owners], _run_length(corpus.counts), seen, repeats)
    corpus.release()

    runs, repeated = repeats.T
    familiar, size = (runs > 0) & (repeated >= _COPIED_PIECE * runs), len(corpus.documents) - 1
    judged, copied = (np.bincount(owners, (stops - starts) * x, size) for x in (runs > 0, familiar))
    # A short document must be an exact copy, since one shared run is most of it.
    totals, same = (np.bincount(owners, column, size) for column in (runs, repeated))
    whole = (totals > 1) & np.where(
        totals < _FEWEST_RUNS, same == totals, copied >= _COPIED_DOCUMENT * judged
    )
    # A document that starts afresh may only be repeating itself, as a song does.
    numbers, firsts = np.unique(owners[runs > 0], return_index=True)
    whole[numbers] &= familiar[runs > 0][firsts]
    alone = familiar & (runs >= _FEWEST_RUNS) & ~whole[owners]
    return Copies(whole, pieces[alone])
