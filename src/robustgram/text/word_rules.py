"""All that decides a text's tokens. A model stores it, and treats queries and new text alike.

A text becomes words in two steps. The tokenizer cuts it into tokens. Then each token is *refined*
by options such as --hyphens, --replace and --stop-words, which may change, split or drop it.
"""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeAlias

import regex

from ..options import RULES_VERSION, Options
from ..runtime.errors import RobustgramError, import_extra
from .tokenizer import Tokenizer, Unicode, Whitespace
from .word_lists import numbered_lines, read_groups, read_list

TokenizerFunction: TypeAlias = Callable[[str], Iterable[str]]  # a user's own tokenizer
# The name is None if a corpus needs no tokenizer, as with lists of tokens or a table of events.
TOKENIZER_NAMES = "unicode", "whitespace", "custom", None
# A letter of a script that is written without spaces: Chinese, Japanese, Thai and its neighbours.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}]"
LONGEST_PHRASE = 20  # words
_MOST_ON_A_LINE = 100_000  # words of a list

_HAS_UNSPACED = regex.compile(UNSPACED)
_NUMBER = regex.compile(r"[\p{N}.,'_-]+")  # such as "1,200.5" or "1914-18"
# Accents, and Hebrew and Arabic vowel points. The vowel signs of Indic scripts are letters.
_MARKS = "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff]|(?=\\p{Mn})[\u0591-\u06ed]"
# In Cyrillic, a mark usually makes a different letter, as in й and ї, and so must stay.
# Only the marks of stress and the two dots of ё are taken off.
# The acute of ѓ and ќ is part of those letters.
_CYRILLIC_ACCENTS = "(?<![гкГК])[\u0300\u0301]|(?<=[еЕ])\u0308"
_MAQAF = "\u05be"  # Hebrew's hyphen
# Each choice of --letters has two strings. A letter of the first, which other keyboards give, is
# replaced by the letter at the same place in the second.
LETTERS = {
    "persian": ("\u0643\u064a\u0649٠١٢٣٤٥٦٧٨٩", "\u06a9\u06cc\u06cc۰۱۲۳۴۵۶۷۸۹"),
    "romanian": ("şţŞŢ", "șțȘȚ"),
}
# The articles, pronouns and conjunctions that lose their vowel in French, Italian and Catalan,
# such as the l' of l'eau.
ELISION = regex.compile(
    r"\b([cdjlmnst]|(?:jus|lors|puis|quoi)?qu|(?:a|co|da|de|ne|que|su)ll|un|gl|quest|nessun|senz)"
    r"['’](?=[aeiouyhàâäèéêëìíîïòóôöùúûüœæ])",
    regex.IGNORECASE,
)


@dataclass(frozen=True)
class WordRules:
    """A tokenizer, and what is done to its tokens. Most fields are the options of those names."""

    name: str | None = None  # of the tokenizer: one of `TOKENIZER_NAMES`
    keep_case: bool = False
    numbers: str = "keep"
    hyphens: str = "keep"
    strip_accents: bool = False
    segment: bool = False
    replacements: dict[str, list[str]] = field(default_factory=dict)  # the words for each word
    phrases: list[list[str]] = field(default_factory=list)  # the words of each
    turkish: bool = False
    letters: str = "keep"
    elisions: str = "keep"
    kept: list[str] = field(default_factory=list)  # words that hold punctuation, such as C++
    stop_words: list[str] = field(default_factory=list)
    version: int = RULES_VERSION
    function: TokenizerFunction | None = None  # a user's own tokenizer, which is not stored

    @classmethod
    def of(cls, options: Options, function: TokenizerFunction | None = None) -> Self:
        """The rules that the options and their files give. Automatic phrases are added later."""
        rules = cls(
            name="custom" if function else options.tokenizer,
            keep_case=options.keep_case,
            numbers=options.numbers,
            hyphens=options.hyphens,
            strip_accents=options.strip_accents,
            segment=options.segment,
            turkish=options.turkish,
            letters=options.letters,
            elisions=options.elisions,
            version=options.rules,
            function=function,
        )
        if options.segment:
            _segments("")  # A missing extra is reported now, and not after a long read.
        # Each file's words are spelt by the rules so far, so the order matters.
        if options.keep_words:
            rules = replace(rules, kept=_read_kept_words(rules, Path(options.keep_words)))
        if options.replace:
            rules = replace(rules, replacements=_read_replacements(rules, Path(options.replace)))
        if options.stop_words:
            rules = replace(rules, stop_words=read_stop_words(rules, Path(options.stop_words)))
        if options.phrases not in ("", "auto"):
            rules = replace(rules, phrases=_read_phrases(rules, Path(options.phrases)))
        return rules

    def record(self) -> dict[str, Any] | None:
        """What a file stores of the rules: all that is not a default, or None if nothing is."""
        defaults = WordRules()
        changes = {}
        for rule in fields(self):
            value = getattr(self, rule.name)
            if rule.name not in ("function", "version") and value != getattr(defaults, rule.name):
                changes[rule.name] = value
        if not changes:
            return None
        return {"name": self.name, "rules": self.version, **changes}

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
        """Whether this version of the rules joins up a word that is hyphenated at a line's end."""
        return self.version > 1

    @cached_property
    def _stop_word_set(self) -> frozenset[str]:
        return frozenset(self.stop_words)

    @property
    def refines(self) -> bool:
        """Whether `refine` changes anything."""
        if self.strip_accents or self.segment or self.replacements or self.stop_words:
            return True
        return {self.numbers, self.hyphens, self.elisions, self.letters} != {"keep"}

    def refine(self, token: str) -> list[str]:
        """The words, perhaps none, that become of one of the tokenizer's tokens."""
        if self.name not in ("unicode", "whitespace"):  # Such a token may hold spaces.
            return [] if token in self._stop_word_set else [token]

        # A step that splits the token puts spaces in it.
        if self.elisions != "keep" and "'" in token:
            token = ELISION.sub(r"\1 " if self.elisions == "split" else "", token)
        if self.letters != "keep":
            token = token.translate(str.maketrans(*LETTERS[self.letters]))
        if self.strip_accents and not token.isascii():
            unaccented = self.accents.sub("", unicodedata.normalize("NFD", token))
            token = unicodedata.normalize("NFC", unaccented)
        if self.hyphens != "keep":
            for hyphen in self.hyphen_marks:
                token = token.replace(hyphen, " " if self.hyphens == "split" else "")
        if self.segment and _HAS_UNSPACED.search(token):
            token = " ".join(part for part in _segments(token) if any(map(str.isalnum, part)))

        words = []
        for part in token.split(" "):
            for word in self.replacements.get(part, [part]):
                is_dropped_number = self.numbers == "drop" and _NUMBER.fullmatch(word)
                if word and word not in self._stop_word_set and not is_dropped_number:
                    words.append(word)
        return words

    def tokenize(self, text: str) -> list[str]:
        """The words of a text, with phrases not yet joined."""
        tokens = self.function(text) if self.function else self.tokenizer.tokenize(text)
        if not self.refines:
            return list(tokens)
        return [word for token in tokens for word in self.refine(token)]

    def normalise(self, query: str) -> str:
        """The spelling that a word or phrase would have in the vocabulary."""
        spelling = self.tokenizer.normalise(query)
        words = spelling.split() if self.phrases else [spelling]
        if self.refines:
            words = [word for token in words for word in self.refine(token)]
        joint = "_" if self.phrases else " "
        return joint.join(words)


def _segments(token: str) -> list[str]:
    """The words that ICU's dictionaries find in a run of a script without spaces."""
    breakers = import_extra("icu4py.breakers", "segment", "Chinese, Japanese and Thai words")
    return list(breakers.WordBreaker(token, ""))


def _read_kept_words(rules: WordRules, path: Path) -> list[str]:
    """The words of --keep-words, without any that the tokenizer keeps whole anyway."""
    layout = (
        "Each line needs one word, such as C++ or .NET. To keep several words together, use "
        "--phrases."
    )
    words = [rules.tokenizer.normalise(word) for word in read_list(path, layout, _MOST_ON_A_LINE)]
    for word in words:
        if len(word.split()) != 1:
            raise RobustgramError(f"{path}: cannot use {word!r}. {layout}")
    return [word for word in dict.fromkeys(words) if rules.tokenizer.tokenize(word) != [word]]


def read_stop_words(rules: WordRules, path: Path) -> list[str]:
    """The words of --stop-words, as these rules spell them, in alphabetical order."""
    layout = "Give a word on each line, or words separated by commas."
    lines = numbered_lines(path).values()
    if any(line.startswith("|") or " | " in line for line in lines):
        items = [line.partition("|")[0] for line in lines]  # Snowball's comments follow a bar.
    else:
        items = read_list(path, layout, _MOST_ON_A_LINE)
    if not rules.name:  # Without a tokenizer, an item is one token even if it holds spaces.
        return sorted(set(items))

    stop_words = set()
    for item in items:
        for word in item.split():
            tokens = rules.tokenize(word)
            # A word that the rules cut in two, such as "e.g.", must not stop its parts elsewhere.
            if len(tokens) == 1:
                stop_words.add(tokens[0])
    return sorted(stop_words)


def _read_replacements(rules: WordRules, path: Path) -> dict[str, list[str]]:
    """Each word of --replace with the words that replace it, as these rules spell them."""
    layout = "Each line needs a word and its replacement, separated by a tab, a comma or a space."
    replacements: dict[str, list[str]] = {}
    for number, (old, new) in read_groups(path, layout, sizes=range(2, 3)).items():
        old_words = rules.tokenize(old)
        new_words = rules.tokenize(new)
        if len(old_words) != 1:
            raise RobustgramError(f"{path}, line {number}: {old!r} is not one word. {layout}")
        word = old_words[0]
        if word in replacements and replacements[word] != new_words:
            raise RobustgramError(
                f"{path}, line {number}: {word!r} has another replacement on an earlier line. "
                "Remove one of the two lines."
            )
        replacements[word] = new_words
    return replacements


def _read_phrases(rules: WordRules, path: Path) -> list[list[str]]:
    """The words of each phrase in the file of --phrases, as these rules spell them."""
    layout = f"Each line needs one phrase of 2 to {LONGEST_PHRASE} words."
    phrases = []
    for number, cells in read_groups(path, layout, sizes=range(1, LONGEST_PHRASE + 1)).items():
        words = rules.tokenize(" ".join(cells).replace("_", " "))
        if not 0 < len(words) <= LONGEST_PHRASE:
            raise RobustgramError(f"{path}, line {number}: cannot use {cells[0]!r}. {layout}")
        if len(words) > 1:  # One word is whole already.
            phrases.append(words)
    return phrases
