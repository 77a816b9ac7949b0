"""Which unit each token belongs to.

A unit gives one observation of a word. It is a document, or a passage that is joined from short
documents or cut from a long one.

The text is cut into pieces, each of which lies in one unit. A unit may have several pieces, since
documents of the same date can be joined though others stand between them.
"""

from dataclasses import dataclass

import numpy as np

from ...corpus.encoded import Corpus
from ...runtime.arrays import Longs
from ..design.design import LEFT_OUT
from ..numeric.codes import (
    combine_codes,
    first_occurrences,
    positions_in_runs,
    run_starts,
)
from ..numeric.sizes import FEWEST_DOCUMENTS

_PASSAGE_TOKENS = 1000  # at least, in a passage that is cut from a document


@dataclass(frozen=True, eq=False)
class Units:
    piece_starts: Longs  # (n_pieces,): rising token offsets. A piece runs on to the next one.
    piece_units: Longs  # (n_pieces,)
    first_offsets: Longs  # (n_units,): the token offset at which each unit starts
    first_documents: Longs  # (n_units,): the document that has that token
    are_scattered: bool  # some unit has pieces that are not next to one another
    cut_groups: frozenset[int]  # the groups whose documents were cut into passages

    def __len__(self) -> int:
        return len(self.first_offsets)

    def at(self, offsets: Longs) -> Longs:
        """The unit of each token offset, which must not lie in a document that is left out."""
        return self.piece_units[self.piece_starts.searchsorted(offsets, "right") - 1]


def make_units(corpus: Corpus, document_units: Longs, groups: Longs, cut_documents: bool) -> Units:
    """The units that `document_units` (n_documents,) numbers from 0, or marks as LEFT_OUT.

    `groups` (n_documents,) has each document's group. With `cut_documents`, the units of a group
    that has too few are cut into passages.
    """
    documents = np.flatnonzero(document_units != LEFT_OUT)
    first_of_piece = run_starts(document_units[documents])  # indices into `documents`
    piece_starts = corpus.documents[documents[first_of_piece]]
    piece_units = document_units[documents[first_of_piece]]
    piece_groups = groups[documents[first_of_piece]]

    units_per_group = np.bincount(piece_groups[first_occurrences(piece_units)])
    is_in_small_group = (units_per_group < FEWEST_DOCUMENTS)[piece_groups]
    cut_groups: frozenset[int] = frozenset()
    if cut_documents and is_in_small_group.any():
        lengths = np.diff(corpus.documents)[documents]
        piece_lengths = np.add.reduceat(lengths, first_of_piece)
        n_passages = np.where(is_in_small_group, np.maximum(piece_lengths // _PASSAGE_TOKENS, 1), 1)
        cut_groups = frozenset(piece_groups[n_passages > 1].tolist())

        # From here on, each passage is a piece. Its parent is the piece that it was cut from.
        parents = np.repeat(np.arange(len(n_passages)), n_passages)
        passage_numbers = positions_in_runs(parents)
        # Passage k of a parent that has n passages starts at k / n of the parent's length.
        tokens_into_parent = passage_numbers * piece_lengths[parents] // n_passages[parents]

        # A parent may skip documents that are left out. So a passage's start is first found among
        # the tokens of the kept documents alone, and then turned into an offset in the corpus.
        kept_before = np.cumsum(lengths) - lengths
        kept_offsets = kept_before[first_of_piece][parents] + tokens_into_parent
        containing = kept_before.searchsorted(kept_offsets, "right") - 1  # indices into `documents`
        tokens_into_document = kept_offsets - kept_before[containing]
        piece_starts = corpus.documents[documents[containing]] + tokens_into_document
        piece_units = combine_codes([piece_units[parents], passage_numbers], n_items=len(parents))

    first_offsets = piece_starts[first_occurrences(piece_units)]
    return Units(
        piece_starts,
        piece_units,
        first_offsets,
        first_documents=corpus.documents_at(first_offsets),
        are_scattered=bool((np.diff(piece_units) < 0).any()),
        cut_groups=cut_groups,
    )
