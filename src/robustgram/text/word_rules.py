"""All that decides a text's tokens. A model stores it, and treats queries and new text alike."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeAlias

import regex

from ..options import Options
from ..runtime.errors import RobustgramError, extra
from .tokenizer import RULES_VERSION, Tokenizer, Unicode, Whitespace
from .word_lists import read_groups

Function: TypeAlias = Callable[[str], Iterable[str]]
NAMES = "unicode", "whitespace", "custom", None  # None is for token lists and tables of events
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}]"
LONGEST_PHRASE = 20

_HAS_UNSPACED = regex.compile(UNSPACED)
_NUMBER = regex.compile(r"[\p{N}.,'_-]+")
# Accents, and Hebrew and Arabic vowel points. The vowel signs of Indic scripts are letters.
_ACCENTS = regex.compile(r"[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff]|(?=\p{Mn})[\u0591-\u06ed]")


@dataclass(frozen=True)
class WordRules:
    name: str | None = None
    keep_case: bool = False
    numbers: str = "keep"
    hyphens: str = "keep"
    strip_accents: bool = False
    segment: bool = False
    replacements: dict[str, list[str]] = field(default_factory=dict)
    phrases: list[list[str]] = field(default_factory=list)
    function: Function | None = None  # a user's own tokenizer, which is not stored

    @classmethod
    def of(cls, options: Options, function: Function | None = None) -> Self:
        """The rules that the options and their files give. Automatic phrases are added later."""
        names = "keep_case", "numbers", "hyphens", "strip_accents", "segment"
        settings = {name: getattr(options, name) for name in names}
        rules = cls("custom" if function else options.tokenizer, function=function, **settings)
        if options.segment:
            _segments("")  # a missing extra is reported before a long read
        if options.replace:
            rules = replace(rules, replacements=_read_map(rules, Path(options.replace)))
        if options.phrases not in ("", "auto"):
            rules = replace(rules, phrases=_read_phrases(rules, Path(options.phrases)))
        return rules

    @classmethod
    def stored(cls, record: dict[str, Any] | None) -> Self:
        return cls(**{name: value for name, value in (record or {}).items() if name != "rules"})

    def record(self) -> dict[str, Any] | None:
        plain, names = (
            WordRules(),
            [entry.name for entry in fields(self) if entry.name != "function"],
        )
        changed = {n: getattr(self, n) for n in names if getattr(self, n) != getattr(plain, n)}
        return {"name": self.name, "rules": RULES_VERSION, **changed} if changed else None

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Unicode(self.keep_case) if self.name == "unicode" else Whitespace()

    @property
    def refines(self) -> bool:
        """Whether `refine` changes anything."""
        changes = self.strip_accents, self.segment, self.replacements
        return any(changes) or (self.numbers, self.hyphens) != ("keep", "keep")

    def refine(self, token: str) -> list[str]:
        """The words, perhaps none, that become of one of the tokenizer's tokens."""
        if self.strip_accents and not token.isascii():
            bare = _ACCENTS.sub("", unicodedata.normalize("NFD", token))
            token = unicodedata.normalize("NFC", bare)
        if self.hyphens != "keep":
            token = token.replace("-", " " if self.hyphens == "split" else "")
        if self.segment and _HAS_UNSPACED.search(token):
            token = " ".join(part for part in _segments(token) if any(map(str.isalnum, part)))
        words = (new for word in token.split(" ") for new in self.replacements.get(word, [word]))
        return [w for w in words if w and not (self.numbers == "drop" and _NUMBER.fullmatch(w))]

    def tokenize(self, text: str) -> list[str]:
        """The words of a text, with phrases not yet joined."""
        tokens = self.function(text) if self.function else self.tokenizer.tokenize(text)
        return (
            [word for token in tokens for word in self.refine(token)] if self.refines else [*tokens]
        )

    def normalise(self, query: str) -> str:
        """The spelling that a word or phrase would have in the vocabulary."""
        word = self.tokenizer.normalise(query)
        parts = word.split() if self.phrases else [word]
        refined = (new for part in parts for new in (self.refine(part) if self.refines else [part]))
        return ("_" if self.phrases else " ").join(refined)


def _segments(token: str) -> list[str]:
    breakers = extra("icu4py.breakers", "segment", "Chinese, Japanese and Thai words")
    return list(breakers.WordBreaker(token, ""))


def _read_map(rules: WordRules, path: Path) -> dict[str, list[str]]:
    layout = "Each line needs a word and its replacement, parted by a tab, a comma or a space."
    replacements: dict[str, list[str]] = {}
    for number, pair in read_groups(path, layout, range(2, 3)).items():
        old, new = map(rules.tokenize, pair)
        if len(old) != 1:
            raise RobustgramError(f"{path}, line {number}: {pair[0]!r} is not one word. {layout}")
        if replacements.setdefault(old[0], new) != new:
            raise RobustgramError(
                f"{path}, line {number}: {old[0]!r} has another replacement above. Keep one."
            )
    return replacements


def _read_phrases(rules: WordRules, path: Path) -> list[list[str]]:
    layout = f"Each line needs one phrase of 2 to {LONGEST_PHRASE} words."
    phrases = []
    for number, cells in read_groups(path, layout, range(1, LONGEST_PHRASE + 1)).items():
        phrases.append(rules.tokenize(" ".join(cells).replace("_", " ")))
        if not 0 < len(phrases[-1]) <= LONGEST_PHRASE:
            raise RobustgramError(f"{path}, line {number}: cannot use {cells[0]!r}. {layout}")
    return [words for words in phrases if len(words) > 1]  # one word is whole already
