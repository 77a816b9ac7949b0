"""All that decides a text's tokens. A model stores it, and treats queries and new text alike."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeAlias

import regex

from ..options import RULES_VERSION, Options
from ..runtime.errors import RobustgramError, extra
from .tokenizer import Tokenizer, Unicode, Whitespace
from .word_lists import numbered_lines, read_groups, read_list

Function: TypeAlias = Callable[[str], Iterable[str]]
NAMES = "unicode", "whitespace", "custom", None  # None is for token lists and tables of events
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}]"
LONGEST_PHRASE = 20
_MOST_ON_A_LINE = 100_000

_HAS_UNSPACED = regex.compile(UNSPACED)
_NUMBER = regex.compile(r"[\p{N}.,'_-]+")
# Accents, and Hebrew and Arabic vowel points. The vowel signs of Indic scripts are letters.
_MARKS = "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff]|(?=\\p{Mn})[\u0591-\u06ed]"
# In Cyrillic, a mark usually makes a different letter, as in й and ї, and so must stay.
# Only the marks of stress and the two dots of ё are taken off.
_CYRILLIC_ACCENTS = "(?<![гкГК])[\u0300\u0301]|(?<=[еЕ])\u0308"
_MAQAF = "\u05be"  # Hebrew's hyphen
# Each choice of --letters has two strings. A letter of the first, which other keyboards give, is
# replaced by the letter at the same place in the second.
LETTERS = {
    "persian": ("\u0643\u064a\u0649٠١٢٣٤٥٦٧٨٩", "\u06a9\u06cc\u06cc۰۱۲۳۴۵۶۷۸۹"),
    "romanian": ("şţŞŢ", "șțȘȚ"),
}
# The articles, pronouns and conjunctions that lose their vowel in French, Italian and Catalan.
ELISION = regex.compile(
    r"\b([cdjlmnst]|(?:jus|lors|puis|quoi)?qu|(?:a|co|da|de|ne|que|su)ll|un|gl|quest|nessun|senz)"
    r"['’](?=[aeiouyhàâäèéêëìíîïòóôöùúûüœæ])",
    regex.IGNORECASE,
)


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
    turkish: bool = False
    letters: str = "keep"
    elisions: str = "keep"
    kept: list[str] = field(default_factory=list)  # words that hold punctuation, such as C++
    stop_words: list[str] = field(default_factory=list)
    version: int = RULES_VERSION
    function: Function | None = None  # a user's own tokenizer, which is not stored

    @classmethod
    def of(cls, options: Options, function: Function | None = None) -> Self:
        """The rules that the options and their files give. Automatic phrases are added later."""
        names = "keep_case", "numbers", "hyphens", "strip_accents", "segment", "turkish", "elisions"
        settings = {name: getattr(options, name) for name in names}
        settings |= {"letters": options.letters, "version": options.rules}
        rules = cls("custom" if function else options.tokenizer, function=function, **settings)
        if options.segment:
            _segments("")  # a missing extra is reported before a long read
        if options.keep_words:
            rules = replace(rules, kept=_read_kept(rules, Path(options.keep_words)))
        if options.replace:
            rules = replace(rules, replacements=_read_map(rules, Path(options.replace)))
        if options.stop_words:
            rules = replace(rules, stop_words=read_stop_words(rules, Path(options.stop_words)))
        if options.phrases not in ("", "auto"):
            rules = replace(rules, phrases=_read_phrases(rules, Path(options.phrases)))
        return rules

    def record(self) -> dict[str, Any] | None:
        plain = WordRules()
        names = [entry.name for entry in fields(self) if entry.name not in ("function", "version")]
        changed = {n: getattr(self, n) for n in names if getattr(self, n) != getattr(plain, n)}
        return {"name": self.name, "rules": self.version, **changed} if changed else None

    @cached_property
    def tokenizer(self) -> Tokenizer:
        if self.name != "unicode":
            return Whitespace()
        return Unicode(self.keep_case, self.version, self.turkish, self.kept)

    @cached_property
    def accents(self) -> regex.Pattern[str]:
        """The marks that --strip-accents takes off a word in NFD."""
        if self.version < 4:
            return regex.compile(_MARKS)
        return regex.compile(f"(?<![\u0400-\u052f])(?:{_MARKS})|{_CYRILLIC_ACCENTS}")

    @property
    def hyphen_marks(self) -> str:
        """The characters that --hyphens acts on."""
        return "-" if self.version < 4 else "-" + _MAQAF

    @property
    def mends_hyphens(self) -> bool:
        """Whether a word that a line's end cuts is made whole, where windows cross lines."""
        return self.version > 1

    @cached_property
    def _stopped(self) -> frozenset[str]:
        return frozenset(self.stop_words)

    @property
    def refines(self) -> bool:
        """Whether `refine` changes anything."""
        changes = self.strip_accents, self.segment, self.replacements, self.stop_words
        return any(changes) or {self.numbers, self.hyphens, self.elisions, self.letters} != {"keep"}

    def refine(self, token: str) -> list[str]:
        """The words, perhaps none, that become of one of the tokenizer's tokens."""
        if self.name not in ("unicode", "whitespace"):  # such a token may hold spaces
            return [] if token in self._stopped else [token]
        if self.elisions != "keep" and "'" in token:
            token = ELISION.sub(r"\1 " if self.elisions == "split" else "", token)
        if self.letters != "keep":
            token = token.translate(str.maketrans(*LETTERS[self.letters]))
        if self.strip_accents and not token.isascii():
            bare = self.accents.sub("", unicodedata.normalize("NFD", token))
            token = unicodedata.normalize("NFC", bare)
        if self.hyphens != "keep":
            for hyphen in self.hyphen_marks:
                token = token.replace(hyphen, " " if self.hyphens == "split" else "")
        if self.segment and _HAS_UNSPACED.search(token):
            token = " ".join(part for part in _segments(token) if any(map(str.isalnum, part)))
        words = (new for word in token.split(" ") for new in self.replacements.get(word, [word]))
        words = (word for word in words if word not in self._stopped)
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


def _read_kept(rules: WordRules, path: Path) -> list[str]:
    layout = "Each line needs one word, such as C++ or .NET. For several, there is --phrases."
    words = [rules.tokenizer.normalise(word) for word in read_list(path, layout, _MOST_ON_A_LINE)]
    if spaced := [word for word in words if len(word.split()) != 1]:
        raise RobustgramError(f"{path}: cannot use {spaced[0]!r}. {layout}")
    return [word for word in dict.fromkeys(words) if rules.tokenizer.tokenize(word) != [word]]


def read_stop_words(rules: WordRules, path: Path) -> list[str]:
    """The listed words, as these rules spell them. Snowball's lists have comments after a bar."""
    layout = "Give a word on each line, or words parted by commas."
    lines = numbered_lines(path).values()
    if any(line.startswith("|") or " | " in line for line in lines):
        listed = [line.partition("|")[0] for line in lines]
    else:
        listed = read_list(path, layout, _MOST_ON_A_LINE)
    if not rules.name:  # an event's item may hold spaces
        return sorted(set(listed))
    # A word that the rules cut in two, such as "e.g.", must not take its parts out elsewhere.
    cut = (rules.tokenize(word) for entry in listed for word in entry.split())
    return sorted({words[0] for words in cut if len(words) == 1})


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
