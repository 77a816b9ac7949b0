"""Decide which pairs of similar words are spellings of one word.

A pair such as freiheit/freyheit must pass two tests.

1. Texts choose between its forms as they do in other pairs with the same change of letters, such
   as bei/bey and zwei/zwey. Those are its *witnesses* (`statistics/habits.py`). This rules out
   king/kings and haus/maus.
2. Its forms stand between the same words, and so do those of the witnesses. This rules out an old
   spelling of one word beside a new spelling of another, such as rath/rate.

A text here is a document, or all the speeches of one play or debate. Each step reads a bounded
number of uses from the index, so the work hardly grows with the corpus.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple, cast

import numpy as np

from ....runtime.arrays import Longs
from ...queries.uses import windows_around
from ...statistics.habits import Choices, Habit, choices_of, fit_habit
from ...statistics.mixing import count_matches, mixing
from ...study.data import StudyData
from .letters import Change, Pair, WordList, is_spelt

_LEAST_CHANCE = 0.95  # that a pair follows the habit
_FEWEST_FOLLOWERS = 2  # among the witnesses
# The mixing of two words' neighbours is near 1 for spellings of one word, and about 0.4 for
# different words. A single pair's is noisy, so less is asked of it than of the witnesses together.
_LEAST_MIXING_OF_CHANGE = 0.75
_LEAST_MIXING_OF_PAIR = 0.5

# These bound the work.
_WORDS_SEARCHED = 200_000  # the most frequent, among which variants are sought
_WORDS_SEARCHED_FOR_WITNESSES = 30_000
_MOST_WITNESSES = 30
_MOST_USES_OF_WITNESS = 5_000  # of each form. All are read, so a commoner word is no witness.
_MOST_USES_OF_PAIR = 50_000  # beyond which the pair that is judged is sampled
_USES_FOR_NEIGHBOURS = 200
_WORDS_REMEMBERED = 2_000


class _SpellingHabit(NamedTuple):
    """A change of letters that has passed both tests."""

    witnesses: list[Pair]
    habit: Habit


def variant_search(study: StudyData) -> "VariantSearch":
    """The study's search, which remembers what it has found out for earlier questions."""
    return study.corpus_cache.get(VariantSearch, study)


class VariantSearch:
    def __init__(self, study: StudyData) -> None:
        self._corpus = study.corpus
        self._index = study.index
        # Items of a log have no spelling, and may be numbers.
        self._words = cast("list[str]", study.corpus.keys) if study.corpus.has_spelling else []
        self._habits: dict[Change, _SpellingHabit | None] = {}
        self._texts_of = lru_cache(_WORDS_REMEMBERED)(self._read_texts)
        self._neighbours_of = lru_cache(_WORDS_REMEMBERED)(self._read_neighbours)

    def pairs_of_word(self, word_id: int, most_tried: int | None = None) -> list[Pair]:
        """The pairs that a word makes with its likely variants, the commonest first.

        A short word is spelt like hundreds of others, and testing a change of letters takes some
        milliseconds. With `most_tried`, only so many of those with similar neighbours are tested.
        """
        if not (self._words and is_spelt(self._words[word_id])):
            return []
        similar = self._candidates.pairs_of_word(word_id, self._words[word_id])
        tried = islice(filter(self._has_same_neighbours, similar), most_tried)
        return [pair for pair in tried if self._follows_habit(pair)]

    def all_pairs(self) -> list[Pair]:
        """Every pair of likely variants in the corpus."""
        found: list[Pair] = []
        for change, pairs in self._possible_witnesses.pairs_by_change().items():
            if change not in self._habits:
                self._habits[change] = self._test_change(pairs)
            if self._habits[change]:
                tried = filter(self._has_same_neighbours, self._candidates.pairs_with(change))
                found += filter(self._follows_habit, tried)
        return found

    # The tests

    def _has_same_neighbours(self, pair: Pair) -> bool:
        return self._mixing([pair]) >= _LEAST_MIXING_OF_PAIR

    def _follows_habit(self, pair: Pair) -> bool:
        if pair.change not in self._habits:
            pairs = self._possible_witnesses.pairs_with(pair.change)
            self._habits[pair.change] = self._test_change(pairs)
        spelling = self._habits[pair.change]
        if not spelling:
            return False
        may_vote = np.array([witness.family != pair.family for witness in spelling.witnesses])
        return spelling.habit.chance_of_following(self._choices(pair), may_vote) > _LEAST_CHANCE

    def _test_change(self, pairs: Sequence[Pair]) -> _SpellingHabit | None:
        """The habit that some pairs with one change show, if it is a habit of spelling."""
        witnesses = self._choose_witnesses(pairs)
        if len(witnesses) < _FEWEST_FOLLOWERS:
            return None
        habit = fit_habit([self._choices(witness) for witness in witnesses])
        followers = np.flatnonzero(habit.witness_chances > _LEAST_CHANCE).tolist()
        if len(followers) < _FEWEST_FOLLOWERS:
            return None
        if self._mixing([witnesses[number] for number in followers]) < _LEAST_MIXING_OF_CHANGE:
            return None
        return _SpellingHabit(witnesses, habit)

    def _choose_witnesses(self, pairs: Sequence[Pair]) -> list[Pair]:
        """The pairs whose rarer form is commonest, with only one from each family."""
        best_of_family: dict[str, Pair] = {}
        for pair in sorted(pairs, key=lambda pair: max(pair.first_id, pair.second_id)):
            best_of_family.setdefault(pair.family, pair)
        return list(best_of_family.values())[:_MOST_WITNESSES]

    def _mixing(self, pairs: Sequence[Pair]) -> float:
        """How alike the neighbours of the two forms are, over all these pairs."""
        matches = [
            count_matches(self._neighbours_of(pair.first_id), self._neighbours_of(pair.second_id))
            for pair in pairs
        ]
        return mixing(matches)

    # Reading the corpus

    @cached_property
    def _candidates(self) -> WordList:
        return WordList(self._words[:_WORDS_SEARCHED])

    @cached_property
    def _possible_witnesses(self) -> WordList:
        first_id = int(np.count_nonzero(self._corpus.counts > _MOST_USES_OF_WITNESS))
        return WordList(self._words[first_id : first_id + _WORDS_SEARCHED_FOR_WITNESSES], first_id)

    @cached_property
    def _text_cuts(self) -> Longs:
        return self._corpus.with_speeches_joined().documents

    def _choices(self, pair: Pair) -> Choices:
        """Which form each text uses. Both forms are sampled at one step, to keep their shares."""
        counts = self._corpus.counts
        step = 1 + int(counts[pair.first_id] + counts[pair.second_id]) // _MOST_USES_OF_PAIR
        return choices_of(self._texts_of(pair.first_id, step), self._texts_of(pair.second_id, step))

    def _read_texts(self, word_id: int, step: int) -> Longs:
        """The text (n_uses,) of every `step`th use of a word."""
        offsets = self._index.of(np.array([word_id]), self._limit(word_id, step))
        return self._text_cuts.searchsorted(offsets, "right")

    def _limit(self, word_id: int, step: int) -> int | None:
        """The limit at which the index gives about every `step`th use of a word."""
        return None if step == 1 else 1 + int(self._corpus.counts[word_id]) // step

    def _read_neighbours(self, word_id: int) -> Longs:
        """A code (2 · n_uses,) for the word before and the word after each of a sample of uses."""
        offsets = self._index.of(np.array([word_id]), _USES_FOR_NEIGHBOURS)
        before, _, after = windows_around(self._corpus, offsets, reach=1).T
        return np.append(2 * before, 2 * after + 1)
