"""Find words that are spelt almost alike, and name the change of letters between them.

A *pair* is two words that differ in one place, by at most two letters on each side. Its *change* is
what stands in that place in each word, such as i/y for "frei" and "frey".
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

_MOST_CHANGED = 2  # letters of each word
_FEWEST_SHARED = 2  # letters that the two words have in common
_WORD_START = "\n"  # stands before each word, so that a change can be tied to the start
_JOINERS = "'’-"


class Change(NamedTuple):
    """What the two words of a pair have in the place where they differ, in alphabetical order.

    If one word merely has more letters, both sides start with the letter before those. So "rat"
    and "rath" have the change t/th, which "war" and "wahr" do not share.
    """

    first: str
    second: str

    def __str__(self) -> str:
        return f"{self.first}/{self.second}".replace(_WORD_START, "")


class Pair(NamedTuple):
    first_id: int  # the word that has the first side of the change
    second_id: int
    change: Change
    # The first two letters that the words share. The pairs frei/frey and freiheit/freyheit have
    # the same, and so are not taken for independent evidence.
    family: str

    def other_than(self, word_id: int) -> int:
        return self.second_id if word_id == self.first_id else self.first_id


def is_spelt(word: str) -> bool:
    """Whether a token is a word of letters, and not a number, a joined phrase or the like."""
    if word.isalpha():
        return True
    return word[:1].isalpha() and all(
        unicodedata.category(character)[0] in "LM" or character in _JOINERS for character in word
    )


def pair_of(word_id: int, word: str, other_id: int, other: str) -> Pair | None:
    """The two words as a pair, or None if they differ by more than a small change."""
    start = word[: _length_of_shared_start(word, other)]
    rest = word[len(start) :]
    other_rest = other[len(start) :]
    n_end = _length_of_shared_start(rest[::-1], other_rest[::-1])
    letters = rest[: len(rest) - n_end]
    other_letters = other_rest[: len(other_rest) - n_end]
    shared = start + rest[len(letters) :]
    if len(shared) < _FEWEST_SHARED or not _is_small_change(letters, other_letters):
        return None
    if not (is_spelt(word) and is_spelt(other)):
        return None

    if not (letters and other_letters):
        letter_before = start[-1:] or _WORD_START
        letters = letter_before + letters
        other_letters = letter_before + other_letters
    family = shared[:_FEWEST_SHARED]
    if letters < other_letters:
        return Pair(word_id, other_id, Change(letters, other_letters), family)
    return Pair(other_id, word_id, Change(other_letters, letters), family)


def _length_of_shared_start(text: str, other: str) -> int:
    for position, (letter, other_letter) in enumerate(zip(text, other, strict=False)):
        if letter != other_letter:
            return position
    return min(len(text), len(other))


def _is_small_change(letters: str, other_letters: str) -> bool:
    """Two letters may stand for one or for none, or may swap places, as in "centre"."""
    if len(letters) == len(other_letters) == _MOST_CHANGED:
        return letters == other_letters[::-1]
    return 0 < max(len(letters), len(other_letters)) <= _MOST_CHANGED


class WordList:
    """A stretch of the vocabulary, in which pairs are sought.

    The words are joined into one text, a line for each, since searching that is far quicker than
    a loop over them.
    """

    def __init__(self, words: Sequence[str], first_id: int = 0) -> None:
        if _WORD_START in "".join(words):  # a user's tokenizer may leave line breaks in tokens
            words = [word.replace(_WORD_START, " ") for word in words]
        self._words = words
        self._first_id = first_id
        self._text = _WORD_START + _WORD_START.join(words) + _WORD_START

    @cached_property
    def _id_of_word(self) -> dict[str, int]:
        word_ids = range(self._first_id, self._first_id + len(self._words))
        return dict(zip(self._words, word_ids, strict=True))

    def pairs_of_word(self, word_id: int, word: str) -> list[Pair]:
        """The pairs that a word, which need not be in this list, makes with its words, in order."""
        pairs = []
        line = 0
        counted_up_to = 0
        for match in re.finditer(_pattern_of_similar(word), self._text):
            line += self._text.count(_WORD_START, counted_up_to, match.start())
            counted_up_to = match.start()
            pair = pair_of(word_id, word, self._first_id + line, match[0][1:])
            if pair:
                pairs.append(pair)
        return pairs

    def pairs_with(self, change: Change) -> list[Pair]:
        """The pairs of this list that have a certain change."""
        text = self._text
        id_of_word = self._id_of_word
        sought, replacement = sorted(change, key=text.count)  # the rarer side is quicker to try
        pairs = set()
        position = text.find(sought)
        while 0 <= position < len(text) - 1:
            start = text.rfind(_WORD_START, 0, position + 1)
            stop = text.find(_WORD_START, position + 1)
            other = (text[start:position] + replacement + text[position + len(sought) : stop])[1:]
            if other in id_of_word:
                word = text[start + 1 : stop]
                pairs.add(pair_of(id_of_word[word], word, id_of_word[other], other))
            position = text.find(sought, position + 1)
        return sorted(pair for pair in pairs if pair and pair.change == change)

    def pairs_by_change(self) -> dict[Change, list[Pair]]:
        """Every pair of this list, under its change."""
        pairs: defaultdict[Change, set[Pair]] = defaultdict(set)
        for words in self._words_alike_at_both_ends():
            for word, other in combinations(words, 2):
                pair = pair_of(self._id_of_word[word], word, self._id_of_word[other], other)
                if pair:
                    pairs[pair.change].add(pair)
        return {change: sorted(pairs[change]) for change in sorted(pairs)}

    def _words_alike_at_both_ends(self) -> Iterator[list[str]]:
        """Groups of words that are equal once up to two letters are taken out at one place."""
        words_of_length = defaultdict(list)
        for word in filter(is_spelt, self._words):
            for n_changed in range(_MOST_CHANGED + 1):
                words_of_length[len(word) - n_changed].append(word)
        for n_shared, words in words_of_length.items():
            if n_shared < _FEWEST_SHARED:
                continue
            for n_start in range(n_shared + 1):
                n_end = n_shared - n_start
                groups = defaultdict(list)
                for word in words:
                    groups[word[:n_start] + word[len(word) - n_end :]].append(word)
                yield from (group for group in groups.values() if len(group) > 1)


def _pattern_of_similar(word: str) -> str:
    """A pattern for the lines whose words differ from `word` by up to two letters in one place."""
    choices = []
    for start in range(len(word) + 1):
        for stop in range(start, min(start + _MOST_CHANGED, len(word)) + 1):
            if len(word) - (stop - start) >= _FEWEST_SHARED:
                before = re.escape(word[:start])
                after = re.escape(word[stop:])
                choices.append(f"{before}.{{0,{_MOST_CHANGED}}}{after}")
    # Testing the length first passes over most lines at once.
    length = f"(?=.{{{max(len(word) - _MOST_CHANGED, 0)},{len(word) + _MOST_CHANGED}}}\n)"
    return f"\n{length}(?:{'|'.join(choices)})(?=\n)"
