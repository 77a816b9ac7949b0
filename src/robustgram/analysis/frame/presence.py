"""Which groups of a question have a word at all."""

import numpy as np

from ...runtime.arrays import Bools, Longs
from ..design.design import LEFT_OUT
from ..study.index import WordIndex
from .frame import Frame

# About this many uses of a word are looked at first. For most frequent words, they already show
# that every group has the word, and the other uses need not be read.
_GLANCE = 2000


class Presence:
    """Says which groups have each of some words. A word is looked up when it is first asked for."""

    def __init__(self, frame: Frame, index: WordIndex, word_ids: Longs) -> None:
        self._frame = frame
        self._index = index
        self._has_documents = self._mark(frame.document_groups)  # (n_groups,)
        self._word_ids = word_ids
        self._is_known = np.zeros(len(word_ids), bool)
        self._is_present = np.zeros((len(word_ids), frame.n_groups), bool)

    def __reduce__(self) -> tuple[type["Presence"], tuple[Frame, WordIndex, Longs]]:
        """A copy on another machine starts afresh, since arrays that Ray sends are read-only."""
        return Presence, (self._frame, self._index, self._word_ids)

    def of(self, numbers: Longs) -> Bools:
        """Whether the words with these `numbers` (n, k) among the `word_ids` are in each group.

        The result is (n, k, n_groups).
        """
        for number in np.unique(numbers[~self._is_known[numbers]]).tolist():
            self._is_present[number] = self._look_up(int(self._word_ids[number]))
            self._is_known[number] = True  # only now, since other threads may be reading
        return self._is_present[numbers]

    def _look_up(self, word: int) -> Bools:
        is_present = self._groups_with(word, _GLANCE)
        has_seen_all = self._frame.corpus.counts[word] < _GLANCE
        if has_seen_all or np.array_equal(is_present, self._has_documents):
            return is_present
        return self._groups_with(word, limit=None)

    def _groups_with(self, word: int, limit: int | None) -> Bools:
        """Which groups (n_groups,) have one of about `limit` uses of the word, or of all uses."""
        offsets = self._index.of(np.array([word]), limit)
        documents = self._frame.corpus.documents_at(offsets)
        return self._mark(self._frame.document_groups[documents])

    def _mark(self, groups: Longs) -> Bools:
        """For every group of the frame (n_groups,), whether its code occurs in `groups`."""
        return np.bincount(groups[groups != LEFT_OUT], minlength=self._frame.n_groups) > 0
