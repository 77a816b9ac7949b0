"""The words of a corpus or a model, and how a typed word is found among them."""

import difflib
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..runtime.arrays import Floats, Key, Longs
from ..runtime.errors import UnknownWordError
from ..text.word_rules import WordRules

_SCANS, _SCANNED = 50, 100_000
_SUGGESTED_FROM = 200_000  # the most frequent words, among which a misspelling is sought


@dataclass(frozen=True, eq=False)
class Vocabulary:
    keys: list[Key]  # all strings or all integers, the most frequent first
    counts: Longs  # zeros where they are not known
    word_rules: WordRules = field(default_factory=WordRules)
    vectors: Floats | None = None  # a model's. Some tools write zeros for a word that they lack.
    _lookups: Iterator[int] = field(
        default_factory=lambda: iter(range(1 << 62)), init=False, repr=False
    )

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def rows(self) -> dict[Key, int]:
        return {key: row for row, key in enumerate(self.keys)}

    def find(self, key: Any) -> int | None:
        """The row of a key as it is given, or else as the corpus's rules would spell it."""
        row = self.exact(key)
        if row is None and isinstance(key, str):  # a word may be there that --replace also changes
            row = self.exact(self.word_rules.tokenizer.normalise(key))
        if row is None and isinstance(key, str):
            row = self.exact(self.word_rules.normalise(key))
        return row

    def exact(self, key: Any) -> int | None:
        """A key's row. The first few are sought among the commonest words, which needs no table."""
        if "rows" not in vars(self) and next(self._lookups) < _SCANS and type(key) is str:
            with suppress(ValueError):
                return self.keys.index(key, 0, _SCANNED)
        return self.rows.get(key)

    def row(self, key: Any) -> int:
        """Like `find`, but an unknown key is an error that suggests other spellings."""
        if (row := self.find(key)) is None:
            raise UnknownWordError(f"{key!r} is not in the vocabulary. {self.advice(key)}")
        return row

    def key_for(self, text: Key) -> Key:
        """The key that text from a command line or a file stands for, such as 7 for "7"."""
        numbered = isinstance(text, str) and not isinstance(self.keys[0], str)
        return int(text) if numbered and str(text).removeprefix("-").isdecimal() else text

    def find_text(self, text: Key) -> int | None:
        """Like `find`, for a word from a command line or a file, where integers are text.

        A word whose vector is all zeros is unknown.
        """
        row = self.find(self.key_for(text))
        return None if row is None or self._is_blank(row) else row

    def _is_blank(self, row: int | None) -> bool:
        return not (row is None or self.vectors is None or np.count_nonzero(self.vectors[row]))

    def directed(self, key: Any) -> int:
        """Like `row`, for a word that must have a direction."""
        if self._is_blank(row := self.row(key)):
            raise UnknownWordError(f"{key!r} is not in the vocabulary. {self.advice(key)}")
        return row

    def find_texts(self, texts: Iterable[Key]) -> Longs:
        """The row that `find_text` gives for each word, or −1 where it gives none."""
        return np.array([-1 if row is None else row for row in map(self.find_text, texts)], int)

    def advice(self, key: Any) -> str:
        """A sentence for the user about why a key may be missing."""
        if self._is_blank(self.find(key)):
            return "Its vector is all zeros, which stands for a word that was too rare to learn."
        if isinstance(key, str) != isinstance(self.keys[0], str):
            return f"This model's keys are like {self.keys[0]!r}."
        if near := self._near_spellings(key) if isinstance(key, str) else []:
            return f"Did you mean {', '.join(map(repr, near))}?"
        return "It was not in the corpus, or too rare to be kept."

    def _near_spellings(self, word: str) -> list[str]:
        word = self.word_rules.normalise(word).lower()
        alike = {
            key.lower(): key
            for key in reversed(self.keys[:_SUGGESTED_FROM])
            if isinstance(key, str) and abs(len(key) - len(word)) <= 2
        }

        def remoteness(other: str) -> float:
            # quick_ratio ignores order, which favours swapped letters. Frequent words go first.
            match = difflib.SequenceMatcher(None, other, word)
            rarity = math.log10(10 + self.rows[alike[other]])
            return 0.05 * rarity - match.ratio() - match.quick_ratio()

        found = difflib.get_close_matches(word, alike, n=200, cutoff=0.66)
        return [alike[other] for other in sorted(found, key=remoteness)[:3]]
