"""Find the words that fit a pattern, in a vocabulary that may have millions.

All the words are joined into one text, with a line for each. One scan of that text finds the words
that have the pattern's longest literal, such as the "heit" of `fre?heit`. The pattern itself is
then tried on those few.
"""

import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from ...corpus.vocabulary import Vocabulary
from ...runtime.arrays import Longs
from .patterns import WordPattern, fold_sigma


@dataclass(frozen=True)
class _JoinedWords:
    text: str  # starts and ends with a newline
    newlines: Longs  # (n_words + 1,): word i lies between the newlines at these places i and i + 1


# A list of words may have thousands of patterns, so a vocabulary is joined only once.
_JOINED: WeakKeyDictionary[Vocabulary, _JoinedWords] = WeakKeyDictionary()


def words_that_fit(vocabulary: Vocabulary, pattern: WordPattern) -> list[int]:
    """The rising ids of the words that fit the pattern."""
    if vocabulary not in _JOINED:
        _JOINED[vocabulary] = _join(vocabulary)
    joined = _JOINED[vocabulary]

    candidates = _candidates(joined, pattern)
    starts = joined.newlines[candidates] + 1
    stops = joined.newlines[candidates + 1]
    word_ids = []
    for word_id, start, stop in zip(
        candidates.tolist(), starts.tolist(), stops.tolist(), strict=True
    ):
        if pattern.expression.fullmatch(joined.text, start, stop):
            word_ids.append(word_id)
    return word_ids


def _join(vocabulary: Vocabulary) -> _JoinedWords:
    words = list(map(str, vocabulary.keys))
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    text = "\n".join(["", *words, ""])
    return _JoinedWords(fold_sigma(text), np.append(0, np.cumsum(lengths + 1)))


def _candidates(joined: _JoinedWords, pattern: WordPattern) -> Longs:
    """The rising ids of some words, among which are all that fit the pattern."""
    # The first literal must start a line, and the last must end one.
    clues = list(pattern.literals)
    if clues[0]:
        clues[0] = "\n" + clues[0]
    if clues[-1]:
        clues[-1] += "\n"
    clue = max(clues, key=len)
    if not clue:
        return np.arange(len(joined.newlines) - 1)

    matches = re.finditer(re.escape(clue), joined.text)
    places = np.fromiter((match.start() for match in matches), np.int64)
    return np.unique(joined.newlines.searchsorted(places, "right") - 1)
