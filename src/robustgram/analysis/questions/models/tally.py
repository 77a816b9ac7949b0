"""Tally which neighbours each bootstrap run gives a word, and make the rows of `stability`."""

from collections import Counter

import numpy as np

from ....corpus.vocabulary import Vocabulary
from ....model.model import Model
from ....runtime.arrays import Floats, unit
from ....runtime.errors import list_some, warn
from ....runtime.spool import Spool, release
from ...results.stability import Neighbour
from ...statistics.intervals import resampled_interval
from ...statistics.picked_neighbours import Luck, measure_luck, picked_interval

_USUALLY_PRESENT = 0.9  # the share of the runs that should have a word


class NeighbourTally:
    """Counts the neighbours of some words in one run after another.

    Every run's vectors are kept on disk, since only the end shows which neighbours matter.
    """

    def __init__(self, vocabulary: Vocabulary, word_ids: list[int], top: int) -> None:
        self._vocabulary = vocabulary
        self._top = top
        self._n_runs = 0
        self._unit_vectors = Spool(np.float32, share=0)  # no share of memory, so all goes to a file
        self._runs_with_word: Counter[int] = Counter()  # by word id
        # For each word, a pair of run and neighbour for each time that a run listed a neighbour.
        self._picks: dict[int, list[tuple[int, int]]] = {word: [] for word in word_ids}
        self._times_listed = {word: Counter[int]() for word in word_ids}  # of each neighbour

    def add(self, model: Model) -> None:
        """Record one run. A word of the vocabulary that the run lacks gets a vector of NaN."""
        keys = self._vocabulary.keys
        id_of_key = self._vocabulary.word_ids
        unit_vectors = np.full((len(keys), model.vector_size), np.nan, np.float32)
        unit_vectors[[id_of_key[key] for key in model]] = unit(model.vectors)
        self._unit_vectors.append(unit_vectors)

        for word, picks in self._picks.items():
            if keys[word] in model.key_to_index:
                self._runs_with_word[word] += 1
                for neighbour, _ in model.most_similar(keys[word], topn=self._top):
                    picks.append((self._n_runs, id_of_key[neighbour]))
                    self._times_listed[word][id_of_key[neighbour]] += 1
        self._n_runs += 1

    def rows(self, word_ids: list[int], pairs: list[tuple[int, int]]) -> list[Neighbour]:
        """Each word's steadiest neighbours, and then a row for each pair."""
        vectors = self._unit_vectors.finish().reshape(self._n_runs, len(self._vocabulary), -1)
        rows = []
        for word in word_ids:
            rows += self._rows_of_word(vectors, word)
            release(vectors)  # frees the memory of what has been read from the file
        for word, other in pairs:
            rows.append(self._row(word, other, _cosines(vectors, word, other), luck=None))
        self._warn_of_missing_words()
        return rows

    def _rows_of_word(self, vectors: Floats, word: int) -> list[Neighbour]:
        neighbours = list(self._times_listed[word])
        if not neighbours:
            return [self._row_without_neighbour(word)]
        cosines = {neighbour: _cosines(vectors, word, neighbour) for neighbour in neighbours}
        luck = measure_luck(cosines, self._picks[word])
        rows = [self._row(word, neighbour, cosines[neighbour], luck) for neighbour in neighbours]
        rows.sort(key=lambda row: (-row.appeared, -(row.similarity or 0)))
        return rows[: self._top]

    def _row(self, word: int, other: int, cosines: Floats, luck: Luck | None) -> Neighbour:
        """The row of two words, whose `cosines` (n_runs,) are NaN where a run lacks either.

        A neighbour was picked for being near, which flatters it, and its `luck` corrects the
        interval for that. A pair that the user asked about was not picked, so its `luck` is None.
        """
        cosines = cosines[~np.isnan(cosines)]
        similarity = float(cosines.mean()) if len(cosines) else None
        low, high = resampled_interval(cosines.tolist(), similarity or 0, limit=1)
        if luck is not None and len(cosines) > 1:
            low, high = picked_interval(cosines, luck)
        n_appeared = self._times_listed[word][other]
        n_existed = self._runs_with_word[word]
        return Neighbour(
            word=self._vocabulary.keys[word],
            neighbour=self._vocabulary.keys[other],
            kind="pair" if luck is None else "neighbour",
            appeared=n_appeared,
            share=n_appeared / n_existed if n_existed else None,
            similarity=similarity,
            low=low,
            high=high,
            existed=n_existed,
            together=len(cosines),
            runs=self._n_runs,
        )

    def _row_without_neighbour(self, word: int) -> Neighbour:
        return Neighbour(
            word=self._vocabulary.keys[word],
            neighbour=None,
            kind="neighbour",
            appeared=0,
            share=None,
            similarity=None,
            low=None,
            high=None,
            existed=0,
            together=0,
            runs=self._n_runs,
        )

    def _warn_of_missing_words(self) -> None:
        fewest_runs = _USUALLY_PRESENT * self._n_runs
        often_missing = [word for word in self._picks if self._runs_with_word[word] < fewest_runs]
        if often_missing:
            names = list_some([self._vocabulary.keys[word] for word in often_missing], 20)
            warn(
                "These words were missing from over a tenth of the runs, so their results rest on "
                f"a few passages: {names}. Read the passages with `robustgram concordance` before "
                "you rely on these words."
            )


def _cosines(vectors: Floats, word: int, other: int) -> Floats:
    """Two words' cosine in each run of `vectors` (n_runs, n_words, dim), or NaN if it lacks one."""
    cosines: Floats = np.einsum("ij,ij->i", vectors[:, word], vectors[:, other]).clip(-1, 1)
    return cosines
