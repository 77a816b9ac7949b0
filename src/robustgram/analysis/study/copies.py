"""Find text that repeats earlier text, exactly or nearly, so that it can count once."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ...corpus.encoded import Corpus
from ...kernels.uses import ENTER, LOOK, count_repeats
from ...runtime import spool
from ...runtime.arrays import Longs, read_only
from ...runtime.errors import warn
from ...runtime.progress import Progress
from ...runtime.spool import spanned

_PIECE = 48  # tokens of a line that are judged together
_RUN, _RUN_BITS = 5, 40  # a run has at least so many tokens, and so many bits of information
_FEWEST_RUNS = 6  # in a piece that is judged alone. A shorter one may be a mere formula.
_COPIED_PIECE = 0.4  # the share of its runs that came before. One word in ten changed leaves 0.6.
_COPIED_DOCUMENT = 0.8  # the share of its tokens that lie in copied pieces
_AT_A_TIME = 1 << 12  # pieces, between releases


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
    """Tokens that are too many to come twice by chance. A small vocabulary needs more.

    So does a large text: in Wikipedia, ten times the text makes a run three times as likely to have
    come before, and one more token a third as likely.
    """
    shares = counts[counts > 0] / counts.sum()
    least = max(_RUN, math.ceil(_RUN_BITS / max(-shares @ np.log2(shares), 1)))
    return least + int(math.log10(max(counts.sum() / 1e7, 1)))


def _pieces(corpus: Corpus) -> Iterator[Longs]:
    """The start and stop of each piece, some at a time."""
    for start, ids, ends in corpus.stretches(by_lines=True):
        inside = slice(*corpus.documents.searchsorted([start, start + len(ids)]))
        cuts = np.union1d(np.append(start, start + ends), corpus.documents[inside])
        parts = np.maximum(np.diff(cuts) // _PIECE, 1)
        for part, line in spanned(np.zeros_like(parts), parts):
            sizes = (cuts[line + 1] - cuts[line])[:, None]
            yield cuts[line, None] + sizes * (part[:, None] + [0, 1]) // parts[line, None]


class _Filter:
    """The runs of the pieces that were entered, for a text of so many tokens."""

    def __init__(self, corpus: Corpus, tokens: int) -> None:
        self._corpus, self.size = corpus, _run_length(corpus.counts)
        self._seen = np.zeros(1 << max((tokens // 8).bit_length(), 17), np.uint64)

    def runs(self, pieces: Longs) -> Longs:
        runs: Longs = np.maximum(pieces[:, 1] - pieces[:, 0] - self.size + 1, 0)
        return runs

    def repeats(self, pieces: Longs, steps: int, salts: Longs | None = None) -> Longs:
        found, ids = np.zeros(len(pieces), np.int64), read_only(self._corpus.ids)
        pieces = read_only(pieces)
        salts = np.zeros_like(found) if salts is None else salts
        for at in range(0, len(pieces), _AT_A_TIME):
            part = slice(at, at + _AT_A_TIME)
            count_repeats(ids, pieces[part], salts[part], self.size, self._seen, steps, found[part])
            spool.trim(ids)
        return found


@dataclass(frozen=True, eq=False)
class Repeats:
    """The pieces that are copies or originals, so that a question need look at no others."""

    pieces: Longs
    repeated: Longs  # each one's runs that any earlier text has
    runs: Longs  # each document's
    judged: Longs  # its tokens in pieces that have a run
    openings: Longs  # where the first of those starts

    def copies(self, corpus: Corpus, kinds: Longs | None = None) -> Copies:
        """With `kinds`, only text in documents of the same kind, such as a group, is a copy."""
        pieces, size = self.pieces, len(self.runs)
        owners = corpus.documents.searchsorted(pieces[:, 0], "right") - 1
        lengths, repeated = pieces[:, 1] - pieces[:, 0], self.repeated
        seen = _Filter(corpus, 0 if kinds is None else 4 * int(lengths.sum()))
        if kinds is not None:
            repeated = seen.repeats(pieces, LOOK | ENTER, kinds[owners])
        familiar = repeated >= _COPIED_PIECE * (runs := seen.runs(pieces))
        copied, same = (np.bincount(owners, own, size) for own in (lengths * familiar, repeated))
        # A short document must be an exact copy, since one shared run is most of it.
        whole = (self.runs > 1) & np.where(
            self.runs < _FEWEST_RUNS, same == self.runs, copied >= _COPIED_DOCUMENT * self.judged
        )
        # A document that starts afresh may only be repeating itself, as a song does.
        whole &= np.bincount(owners, familiar & (pieces[:, 0] == self.openings[owners]), size) > 0
        return Copies(whole, pieces[familiar & (runs >= _FEWEST_RUNS) & ~whole[owners]])


def find_repeats(corpus: Corpus) -> Repeats:
    size, seen = len(corpus.documents) - 1, _Filter(corpus, len(corpus.ids))
    totals, judged = np.zeros((2, size), np.int64)
    openings, copies, counts = np.full(size, len(corpus.ids)), [], []
    for pieces in _pieces(corpus):
        pieces = pieces[seen.runs(pieces) > 0]
        owners = corpus.documents.searchsorted(pieces[:, 0], "right") - 1
        repeated, runs = seen.repeats(pieces, LOOK | ENTER), seen.runs(pieces)
        np.add.at(totals, owners, runs)
        np.add.at(judged, owners, pieces[:, 1] - pieces[:, 0])
        np.minimum.at(openings, owners, pieces[:, 0])
        copies.append(pieces[familiar := repeated >= _COPIED_PIECE * runs])
        counts.append(repeated[familiar])
    del seen
    copied = np.concatenate(copies)
    seen, shared = _Filter(corpus, 4 * int(np.diff(copied).sum())), [copied[:0]]
    seen.repeats(copied, ENTER)
    # A copy may straddle two pieces of its original, so half as many runs make a piece one.
    for pieces in _pieces(corpus) if len(copied) else ():
        least = np.maximum(_COPIED_PIECE / 2 * seen.runs(pieces), 1)
        shared.append(pieces[seen.repeats(pieces, LOOK) >= least])
    repeated = np.zeros(len(pieces := np.concatenate(shared)), np.int64)
    repeated[pieces[:, 0].searchsorted(copied[:, 0])] = np.concatenate(counts)
    return Repeats(pieces, repeated, totals, judged, openings)
