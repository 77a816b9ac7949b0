"""The words of a corpus or a model, and how a typed word is found among them."""

import difflib
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..runtime.arrays import Floats, Key, Longs
from ..runtime.errors import UnknownWordError, list_some, warn
from ..text.word_rules import WordRules

# The table of all the words is slow to make. So the first few lookups search the list instead,
# but only among the most frequent words.
_LOOKUPS_WITHOUT_TABLE = 50
_WORDS_SEARCHED_WITHOUT_TABLE = 100_000

# Spellings are suggested from among so many of the most frequent words.
_WORDS_SEARCHED_FOR_SPELLINGS = 200_000
_MOST_LENGTH_DIFFERENCE = 2  # characters
_LEAST_SIMILARITY = 0.66  # difflib's ratio, which is 1 for equal strings
_N_CANDIDATES = 200  # the most similar spellings, which are then ranked by frequency too
_RARITY_PENALTY = 0.05  # what a tenfold rank in frequency takes from a candidate's similarity
_N_SUGGESTIONS = 3

_ASK_FOR_LEMMA = (
    " With --lemmas, only the forms that the texts have lead to their lemma, so try the word's "
    "dictionary form."
)


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Keys and their counts. A key is a word, or an integer that stands for an item in a log.

    A key's position is its word id, and also its row in a model's matrix.
    """

    keys: list[Key]  # all strings or all integers, the most frequent first
    counts: Longs  # (n_words,) with zeros where the counts are not known
    word_rules: WordRules = field(default_factory=WordRules)
    # A model's vectors (n_words, dim). Some tools write zeros for a word that they lack.
    vectors: Floats | None = None
    # This counts the calls of `exact`. It is an iterator, since the fields cannot be assigned to.
    _lookups: Iterator[int] = field(
        default_factory=lambda: iter(range(1 << 62)), init=False, repr=False
    )

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def word_ids(self) -> dict[Key, int]:
        """The table from each key to its word id."""
        return {key: word_id for word_id, key in enumerate(self.keys)}

    def exact(self, key: Any) -> int | None:
        """The word id of a key exactly as it is given, or None."""
        has_table = "word_ids" in self.__dict__  # this is where `cached_property` keeps its value
        if not has_table and next(self._lookups) < _LOOKUPS_WITHOUT_TABLE and type(key) is str:
            with suppress(ValueError):
                return self.keys.index(key, 0, _WORDS_SEARCHED_WITHOUT_TABLE)
        return self.word_ids.get(key)

    def find(self, key: Any) -> int | None:
        """The word id of a key as it is given, or else as the corpus's rules would spell it."""
        word_id = self.exact(key)
        if word_id is not None or not isinstance(key, str):
            return word_id
        # The tokenizer's own changes, such as lower case, are tried before all the rules together.
        # A word that --replace or --lemmas would change may itself be in the vocabulary, and is
        # then the match. German keeps its capitals here, so that "Reden" is not taken for "reden".
        word_id = self.exact(self.word_rules.cutter.normalise(key))
        if word_id is not None:
            return word_id
        lemma_ids = self.find_lemmas(key)
        if lemma_ids:
            return lemma_ids[0]
        return self.exact(self.word_rules.normalise(key))

    def find_lemmas(self, word: str) -> list[int]:
        """Under --lemmas, the ids of the words that a typed word may stand for, likeliest first.

        There may be several: "found" is a form of "find", and is the lemma of "founded".
        """
        word_ids = map(self.exact, self.word_rules.readings(word))
        return [word_id for word_id in word_ids if word_id is not None]

    def warn_if_counted_elsewhere(self, word_ids: Iterable[int]) -> None:
        """Warn if --lemmas counts the spelling of one of a query's words as a word outside it."""
        if not self.word_rules.lemmas:
            return
        words = dict.fromkeys(str(self.keys[word_id]) for word_id in word_ids)
        other_lemma_of = {}
        for word in words:
            lemmas = self.word_rules.lemmas_of_spelling(word)
            if lemmas and words.keys().isdisjoint(lemmas):
                other_lemma_of[word] = lemmas[0]
        if not other_lemma_of:
            return
        word, *further_words = other_lemma_of
        lemma = other_lemma_of[word]
        likewise = f" The same goes for {list_some(further_words)}." if further_words else ""
        warn(
            f"Where the texts have {word!r} itself, --lemmas counts it as a form of {lemma!r}, so "
            f"the result for {word!r} rests only on its other forms. To take in both words, ask "
            f'about "{word}|{lemma}". To keep {word!r} as it is written, list it in the file of '
            f"--keep-words when the texts are read.{likewise}"
        )

    def word_id(self, key: Any) -> int:
        """Like `find`, but an unknown key is an error that suggests other spellings."""
        word_id = self.find(key)
        if word_id is None:
            raise self._unknown_word_error(key)
        return word_id

    def id_with_vector(self, key: Any) -> int:
        """Like `word_id`, but a word whose vector is all zeros, with no direction, is unknown."""
        word_id = self.word_id(key)
        if self._has_zero_vector(word_id):
            raise self._unknown_word_error(key)
        return word_id

    def key_for(self, text: Key) -> Key:
        """The key that text from a command line or a file stands for, such as 7 for "7"."""
        if not isinstance(text, str) or isinstance(self.keys[0], str):
            return text
        return int(text) if text.removeprefix("-").isdecimal() else text

    def find_text(self, text: Key) -> int | None:
        """Like `find`, for a word from a command line or a file, where integers are text.

        A word whose vector is all zeros is unknown.
        """
        word_id = self.find(self.key_for(text))
        if word_id is None or self._has_zero_vector(word_id):
            return None
        return word_id

    def find_texts(self, texts: Iterable[Key]) -> Longs:
        """The word id (n_texts,) that `find_text` gives for each text, or −1 for None."""
        word_ids = map(self.find_text, texts)
        return np.array([-1 if word_id is None else word_id for word_id in word_ids], int)

    def find_words_of(self, other: "Vocabulary") -> Longs:
        """The word id (n_other_words,) that `find_texts` gives for each word of another vocabulary.

        Words that are lemmas already are not looked up as forms again.
        """
        if other.word_rules.lemmas and self.word_rules.lemmas:
            without_lemmas = replace(self, word_rules=replace(self.word_rules, lemmas=None))
            return without_lemmas.find_texts(other.keys)
        return self.find_texts(other.keys)

    def _has_zero_vector(self, word_id: int) -> bool:
        return self.vectors is not None and not np.count_nonzero(self.vectors[word_id])

    def _unknown_word_error(self, key: Any) -> UnknownWordError:
        return UnknownWordError(f"{key!r} is not in the vocabulary. {self.advice(key)}")

    def advice(self, key: Any) -> str:
        """A sentence for the user about why a key may be missing."""
        word_id = self.find(key)
        if word_id is not None and self._has_zero_vector(word_id):
            return (
                "The word's vector is all zeros, which means that the word was too rare to learn."
            )
        if isinstance(key, str) != isinstance(self.keys[0], str):
            return f"This model's keys are like {self.keys[0]!r}, so give a key of that type."
        has_only_words = self.word_rules.name == "unicode" and not self.word_rules.phrases
        if has_only_words and len(str(key).split()) > 1:
            return (
                "A model has no texts in which to search for a phrase. Ask robustgram trace, or "
                "join the phrase with --phrases before you train."
            )
        suggestions = self._near_spellings(key) if isinstance(key, str) else []
        about_lemmas = _ASK_FOR_LEMMA if self.word_rules.lemmas else ""
        if suggestions:
            return f"Did you mean {', '.join(map(repr, suggestions))}?{about_lemmas}"
        return (
            "The word was not in the corpus, or was too rare to be kept. Check its spelling, or "
            f"train with a lower --min-count.{about_lemmas}"
        )

    def _near_spellings(self, word: str) -> list[str]:
        """The few keys that a misspelt word most likely stands for, the likeliest first."""
        word = self.word_rules.normalise(word).lower()
        # Of keys that differ only in case, the most frequent comes last here, and so is kept.
        key_of_lower_case = {
            key.lower(): key
            for key in reversed(self.keys[:_WORDS_SEARCHED_FOR_SPELLINGS])
            if isinstance(key, str) and abs(len(key) - len(word)) <= _MOST_LENGTH_DIFFERENCE
        }

        def distance(candidate: str) -> float:
            # `quick_ratio` ignores the order of the letters, so it favours a candidate in which two
            # are merely swapped. A word id is a rank in frequency, so a rare word is further away.
            matcher = difflib.SequenceMatcher(None, candidate, word)
            rarity = math.log10(10 + self.word_ids[key_of_lower_case[candidate]])
            return _RARITY_PENALTY * rarity - matcher.ratio() - matcher.quick_ratio()

        candidates = difflib.get_close_matches(
            word, key_of_lower_case, n=_N_CANDIDATES, cutoff=_LEAST_SIMILARITY
        )
        candidates.sort(key=distance)
        return [key_of_lower_case[candidate] for candidate in candidates[:_N_SUGGESTIONS]]
