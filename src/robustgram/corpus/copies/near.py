"""Find the documents and passages that repeat earlier text, exactly or nearly.

Each line is cut into pieces of about 48 tokens. A shingle is a run of a few tokens in a piece. A
piece is a copy if enough of its shingles came earlier in the corpus. The shingles so far are kept
in a Bloom filter, which is a compact set that now and then claims to hold what it does not.

A document that is mostly made of copied pieces is a copy as a whole. In any other document, each
copied piece that is long enough is a copied *passage*.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...kernels.repeats import ENTER, LOOK, count_repeats
from ...runtime import spool
from ...runtime.arrays import Bools, Longs, read_only
from ..encoded import Corpus
from .exact import exact_copies
from .spans import Copies

_PIECE_TOKENS = 48
# A shingle has at least this many tokens, and enough to carry this many bits of information.
_SHINGLE_TOKENS = 5
_SHINGLE_BITS = 40
_FEWEST_SHINGLES = 6  # in a piece that is judged alone. A shorter piece may be a mere formula.
# A piece is a copy if this share of its shingles came before. If one word in ten is misprinted, 97%
# of pieces keep that share. Copies that are missed would count as independent evidence.
_COPIED_PIECE = 0.3
_COPIED_DOCUMENT = 0.8  # A document is a copy if this share of its tokens lie in copied pieces.
_BATCH_SIZE = 1 << 12  # pieces that are read before the memory of a mapped corpus is given back
_ROOM_FACTOR = 4  # a filter for few pieces can afford to be roomier, and so to err less


@dataclass(frozen=True, eq=False)
class Repeats:
    """The pieces that are copies or their originals, and some totals for each document.

    From these, `copies` can find the copies within any groups of documents, without going through
    the whole corpus again.
    """

    pieces: Longs  # (n_pieces, 2): the first token offset and the stop of each
    seen_shingles: Longs  # (n_pieces,): how many shingles of a copy came earlier, or 0 if no copy
    document_shingles: Longs  # (n_documents,): the number of shingles in each document
    judged_tokens: Longs  # (n_documents,): its tokens in pieces that are long enough for a shingle
    first_piece_starts: Longs  # (n_documents,): where the first such piece starts

    def to_arrays(self) -> dict[str, Longs]:
        """The arrays under the names that a study's file has for them."""
        return {
            "pieces": self.pieces,
            "repeated": self.seen_shingles,
            "runs": self.document_shingles,
            "judged": self.judged_tokens,
            "openings": self.first_piece_starts,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Longs]) -> Self:
        return cls(
            pieces=arrays["pieces"],
            seen_shingles=arrays["repeated"],
            document_shingles=arrays["runs"],
            judged_tokens=arrays["judged"],
            first_piece_starts=arrays["openings"],
        )

    def copies(self, corpus: Corpus, groups: Longs | None = None) -> Copies:
        """The documents and the passages that repeat earlier text.

        With `groups` (n_documents,), only the earlier text of the same group counts.
        """
        documents = corpus.documents_at(self.pieces[:, 0])
        lengths = self.pieces[:, 1] - self.pieces[:, 0]
        n_shingles = _count_shingles(self.pieces, _shingle_length(corpus))
        seen_shingles = self.seen_shingles
        if groups is not None:
            shingles = _ShingleFilter(corpus, _ROOM_FACTOR * int(lengths.sum()))
            seen_shingles = shingles.look_up_and_enter(self.pieces, groups[documents])

        is_copied = seen_shingles >= _COPIED_PIECE * n_shingles
        is_copied_document = self._copied_documents(documents, seen_shingles, is_copied)
        is_copied_document[self._copies_of_short_lines(corpus, groups)] = True
        is_passage = is_copied & (n_shingles >= _FEWEST_SHINGLES) & ~is_copied_document[documents]
        return Copies(is_copied_document, self.pieces[is_passage])

    def _copied_documents(self, documents: Longs, seen_shingles: Longs, is_copied: Bools) -> Bools:
        """Which documents (n_documents,) are copies as a whole.

        The arguments (n_pieces,) give each piece's document, how many of its shingles came earlier,
        and whether the piece is a copy.
        """
        n_documents = len(self.document_shingles)
        starts, stops = self.pieces.T
        copied_tokens = np.bincount(documents, (stops - starts) * is_copied, n_documents)
        is_mostly_copied = copied_tokens >= _COPIED_DOCUMENT * self.judged_tokens
        is_wholly_seen = (
            np.bincount(documents, seen_shingles, n_documents) == self.document_shingles
        )

        # A short document must be an exact copy, since one shared shingle is most of it.
        is_short = self.document_shingles < _FEWEST_SHINGLES
        repeats_enough = np.where(is_short, is_wholly_seen, is_mostly_copied)
        is_copy = (self.document_shingles > 1) & repeats_enough

        # A document that starts with new text may only be repeating itself, as a song does.
        is_copied_opening = is_copied & (starts == self.first_piece_starts[documents])
        opens_with_copy = np.bincount(documents, is_copied_opening, n_documents) > 0
        return is_copy & opens_with_copy

    def _copies_of_short_lines(self, corpus: Corpus, groups: Longs | None) -> list[int]:
        """The exact copies among documents whose lines are too short for shingles, as in verse."""
        is_long_enough = np.diff(corpus.documents) > _shingle_length(corpus)
        candidates = np.flatnonzero(is_long_enough & (self.document_shingles <= 1))
        return exact_copies(corpus, candidates, groups)


def find_repeats(corpus: Corpus) -> Repeats:
    """Go through the corpus once for the copies, and once more for their originals."""
    document_shingles = np.zeros(corpus.n_documents, np.int64)
    judged_tokens = np.zeros(corpus.n_documents, np.int64)
    first_piece_starts = np.full(corpus.n_documents, len(corpus.ids))
    copy_batches = []
    seen_batches = []

    shingles = _ShingleFilter(corpus, len(corpus.ids))
    for pieces in _cut_into_pieces(corpus):
        pieces = pieces[_count_shingles(pieces, shingles.length) > 0]
        starts, stops = pieces.T
        documents = corpus.documents_at(starts)
        n_shingles = _count_shingles(pieces, shingles.length)
        n_seen = shingles.look_up_and_enter(pieces)
        np.add.at(document_shingles, documents, n_shingles)
        np.add.at(judged_tokens, documents, stops - starts)
        np.minimum.at(first_piece_starts, documents, starts)
        is_copied = n_seen >= _COPIED_PIECE * n_shingles
        copy_batches.append(pieces[is_copied])
        seen_batches.append(n_seen[is_copied])
    del shingles  # it takes a byte or more for each token

    copied_pieces = np.concatenate(copy_batches)
    pieces = _with_originals(corpus, copied_pieces)
    seen_shingles = np.zeros(len(pieces), np.int64)
    rows_of_copies = pieces[:, 0].searchsorted(copied_pieces[:, 0])
    seen_shingles[rows_of_copies] = np.concatenate(seen_batches)
    return Repeats(pieces, seen_shingles, document_shingles, judged_tokens, first_piece_starts)


def _with_originals(corpus: Corpus, copied_pieces: Longs) -> Longs:
    """Every piece (n_pieces, 2) that shares enough shingles with the `copied_pieces`, in order.

    The result has the copies themselves, and the pieces that they were copied from.
    """
    if not len(copied_pieces):
        return copied_pieces
    shingles = _ShingleFilter(corpus, _ROOM_FACTOR * int(np.diff(copied_pieces).sum()))
    shingles.enter(copied_pieces)
    batches = []
    for pieces in _cut_into_pieces(corpus):
        # A copy may straddle two pieces of its original, so half as many shingles are enough.
        n_needed = np.maximum(_COPIED_PIECE / 2 * _count_shingles(pieces, shingles.length), 1)
        batches.append(pieces[shingles.look_up(pieces) >= n_needed])
    return np.concatenate(batches)


def _shingle_length(corpus: Corpus) -> int:
    """How many tokens in a row are too many to come twice by chance.

    A small vocabulary needs more. So does a large text: in Wikipedia, ten times the text makes a
    shingle three times as likely to have come before, and one more token divides that by three.
    """
    n_tokens = corpus.counts.sum()
    shares = corpus.counts[corpus.counts > 0] / n_tokens
    bits_per_token = max(-shares @ np.log2(shares), 1)  # the entropy of the words
    length = max(_SHINGLE_TOKENS, math.ceil(_SHINGLE_BITS / bits_per_token))
    # This is 1 from 100 million tokens on, 2 from 1,000 million, and so on.
    extra_length = int(math.log10(max(n_tokens / 1e7, 1)))
    return length + extra_length


def _count_shingles(pieces: Longs, shingle_length: int) -> Longs:
    """The number of shingles (n,) in each of `pieces` (n, 2). Shingles overlap."""
    counts: Longs = np.maximum(pieces[:, 1] - pieces[:, 0] - shingle_length + 1, 0)
    return counts


def _cut_into_pieces(corpus: Corpus) -> Iterator[Longs]:
    """The start and stop (n_pieces, 2) of every piece, a batch at a time."""
    for start, ids, line_ends in corpus.blocks(by_lines=True):
        # No piece crosses the end of a line or of a document.
        first_document, last_document = corpus.documents.searchsorted([start, start + len(ids)])
        line_bounds = np.append(start, start + line_ends)
        bounds = np.union1d(line_bounds, corpus.documents[first_document:last_document])
        lengths = np.diff(bounds)
        n_pieces = np.maximum(lengths // _PIECE_TOKENS, 1)

        # Piece k of a line that has n pieces goes from k / n to (k + 1) / n of the line's length.
        # Each turn of the loop gives the k of many pieces, and the line that each of them is in.
        for piece_numbers, lines in spool.span_indices(np.zeros_like(n_pieces), n_pieces):
            steps = piece_numbers[:, None] + [0, 1]
            yield bounds[lines, None] + lengths[lines, None] * steps // n_pieces[lines, None]


class _ShingleFilter:
    """A Bloom filter of the shingles of the pieces that have been entered."""

    def __init__(self, corpus: Corpus, n_tokens: int) -> None:
        """`n_tokens` is how many tokens the filter must have room for."""
        self.length = _shingle_length(corpus)
        self._ids = read_only(corpus.ids)
        # The filter has a byte or more for each token, and its length must be a power of two.
        size_exponent = max((n_tokens // 8).bit_length(), 17)
        self._bits = np.zeros(1 << size_exponent, np.uint64)

    def enter(self, pieces: Longs) -> None:
        self._visit(pieces, ENTER)

    def look_up(self, pieces: Longs) -> Longs:
        """How many shingles of each piece have been entered."""
        return self._visit(pieces, LOOK)

    def look_up_and_enter(self, pieces: Longs, groups: Longs | None = None) -> Longs:
        """How many shingles (n,) of each of `pieces` (n, 2) an earlier piece has.

        With `groups` (n,), only the earlier pieces of the same group count.
        """
        return self._visit(pieces, LOOK | ENTER, groups)

    def _visit(self, pieces: Longs, steps: int, groups: Longs | None = None) -> Longs:
        """Take the `steps`, LOOK or ENTER or both. Return each piece's count of shingles found."""
        pieces = read_only(pieces)
        n_seen = np.zeros(len(pieces), np.int64)
        # A piece's salt goes into the hashes of its shingles, so different groups do not match.
        salts = np.zeros_like(n_seen) if groups is None else groups
        for first in range(0, len(pieces), _BATCH_SIZE):
            batch = slice(first, first + _BATCH_SIZE)
            count_repeats(
                self._ids,
                pieces[batch],
                salts[batch],
                self.length,
                self._bits,
                steps,
                n_seen[batch],
            )
            spool.release_if_large(self._ids)
        return n_seen
