"""The documents that count for one question, once copies are removed, and their units.

A unit gives one observation of a word. It is a document, or a passage that is joined from short
documents or cut from a long one. A cluster is a set of units that is independent of the others:
all that share a value of --cluster, or else a single unit. A block is a set of clusters. There are
at most N_BLOCKS blocks, so that sums over them are cheap.

A token "counts" unless it lies in a gap: in a document that the question leaves out, or in a copy
of earlier text. A use of a word is given by its token offset in the corpus.
"""

from dataclasses import dataclass

import numpy as np

from ...corpus.copies.spans import is_outside
from ...corpus.encoded import Corpus
from ...runtime.arrays import Bools, Doubles, Longs
from ..design.design import LEFT_OUT
from ..numeric.codes import first_occurrences
from .units import Units


@dataclass(frozen=True, eq=False)
class Frame:
    corpus: Corpus  # only its tokens, so that a frame is cheap to send to another process
    gaps: Longs  # (n_gaps, 2): the start and stop of each stretch of tokens that does not count

    # These have a row for each document.
    design_groups: Longs  # its group in the design, even if it is a copy
    document_groups: Longs  # its group, or LEFT_OUT if the whole document does not count
    document_lengths: Longs  # its tokens, or 0 if it is left out
    # The speeches of a play count as one text. This is None if every document is a text of its own.
    document_texts: Longs | None

    # These have a row for each group.
    group_tokens: Doubles  # the tokens of its documents
    counted_tokens: Doubles  # those outside repeated passages, which rates are based on

    units: Units
    unit_clusters: Longs  # (n_units,)
    unit_blocks: Longs  # (n_units,)
    has_clusters: bool  # the user has named a column of clusters

    @property
    def n_groups(self) -> int:
        return len(self.group_tokens)

    @property
    def unit_groups(self) -> Longs:
        return self.document_groups[self.units.first_documents]

    @property
    def cluster_noun(self) -> str:
        """What messages call the independent pieces of evidence."""
        return "sources" if self.has_clusters else "documents"

    def count_clusters(self, group: int | None = None) -> int:
        """The number of clusters in one group, or in all groups if `group` is None."""
        clusters = self.unit_clusters
        if group is not None:
            clusters = clusters[self.unit_groups == group]
        return len(np.unique(clusters))

    def log_unit_lengths(self) -> Doubles:
        """The logarithm (n_documents,) of the tokens in each document's unit, less its mean.

        The mean is over the tokens. A document that is left out has 0.
        """
        documents, unit_lengths = self._unit_lengths()
        lengths = self.document_lengths[documents]
        logarithms = np.log(unit_lengths)
        centred = np.zeros(len(self.document_lengths))
        centred[documents] = logarithms - np.average(logarithms, weights=lengths)
        return centred

    def typical_unit_share(self) -> float:
        """The share of the whole text that the unit of an average token has."""
        documents, unit_lengths = self._unit_lengths()
        lengths = self.document_lengths[documents]
        return float(np.average(unit_lengths, weights=lengths) / lengths.sum())

    def _unit_lengths(self) -> tuple[Longs, Doubles]:
        """The documents that count, and the number of tokens in each one's unit."""
        documents = np.flatnonzero(self.document_lengths)
        units = self.units.at(self.corpus.documents[documents])
        unit_lengths = np.bincount(units, self.document_lengths[documents]).astype(float)
        return documents, unit_lengths[units]

    def is_counted(self, offsets: Longs) -> Bools:
        """Which token offsets lie in the question's text, and in no copy of an earlier passage."""
        return is_outside(self.gaps, offsets)

    def groups_at(self, offsets: Longs) -> Longs:
        """The group in the design of each token offset."""
        return self.design_groups[self.corpus.documents_at(offsets)]

    def clusters_at(self, offsets: Longs) -> Longs:
        """The cluster of each token offset, which must be counted."""
        return self.unit_clusters[self.units.at(offsets)]

    def count_uses(self, offsets: Longs) -> Longs:
        """For each group (n_groups,), how many of the uses at `offsets` lie outside the gaps."""
        return self._count_by_group(offsets[self.is_counted(offsets)])

    def count_uses_and_repeats(self, offsets: Longs) -> tuple[Longs, Longs]:
        """The `count_uses`, and for each group (n_groups,) how many uses lie in copied text."""
        is_counted = self.is_counted(offsets)
        return self._count_by_group(offsets[is_counted]), self._count_by_group(offsets[~is_counted])

    def count_documents(self, offsets: Longs) -> Longs:
        """For each group (n_groups,), how many documents have a counted use among `offsets`.

        The speeches of one text count as one document here.
        """
        documents = self.corpus.documents_at(offsets[self.is_counted(offsets)])
        texts = documents if self.document_texts is None else self.document_texts[documents]
        one_for_each_text = documents[first_occurrences(texts)]
        return np.bincount(self.document_groups[one_for_each_text], minlength=self.n_groups)

    def _count_by_group(self, offsets: Longs) -> Longs:
        groups = self.groups_at(offsets)
        return np.bincount(groups[groups != LEFT_OUT], minlength=self.n_groups)
