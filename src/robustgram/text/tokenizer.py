"""Find the words of a text, and bring each to one spelling."""

import re
import string
import unicodedata
from functools import partial
from typing import Protocol

import regex

# Stored with each model. Rules that change get a new number, and old models keep the old rules.
RULES_VERSION = 1


class Tokenizer(Protocol):
    """Besides the rules, three hints let the compiled scanner cut text into raw words first."""

    separators: str  # ASCII characters that are never part of a token
    joiners: str  # ASCII characters that can only stand inside one, singly
    lowers: bool  # whether A to Z may be lower-cased beforehand

    def tokenize(self, text: str) -> list[str]: ...

    def normalise(self, word: str) -> str: ...

    def split(self, raw_words: bytes) -> bytes:
        """Turn lines of one raw word each into lines of their tokens, parted by spaces."""


class Whitespace:
    separators, joiners, lowers = string.whitespace, "", False

    def tokenize(self, text: str) -> list[str]:
        return NOT_SPACE.findall(text)

    def normalise(self, word: str) -> str:
        return word

    def split(self, raw_words: bytes) -> bytes:
        return raw_words


NOT_SPACE = regex.compile(r"[^ \t\n\r\f\v]+")
_UNSEEN = regex.compile(
    r"""
      (?<![\p{Line_Break=SA}\p{Han}\p{Hiragana}\p{Katakana}]) \u200b  # there it parts words
    | (?<=[\p{Latin}\p{Greek}\p{Cyrillic}]) [\u200c\u200d]+           # there they only shape type
    | [[\p{Default_Ignorable_Code_Point}\u0640]--[\u200b-\u200d]]     # U+0640 stretches Arabic
    """,
    regex.VERBOSE | regex.V1,
)
# Ligatures, the long s, and presentation, full-width and mathematical forms. NFKC as a whole
# would also turn ™ into letters and flatten the raised letters of spellings such as kʷ.
_TYPOGRAPHIC = regex.compile(
    r"[\u0132\u0133\u017f\u00b5\u01c4-\u01cc\ufb00-\ufdff\ufe70-\ufefc\uff10-\uffdc"
    r"\U0001d400-\U0001d7ff]+"
)
_APOSTROPHE = regex.compile(r"\u2019|(?<=[\p{L}\p{M}])[\u02bc\u2018\u00b4](?=\p{L})")
_HYPHEN = regex.compile(r"[\u2010\u2011]")


def word_pattern(letters: str = "", joiners: str = "") -> str:
    """The regular expression of a word, with any further letters and joiners.

    Hugging Face's tokenizers read it too, so it keeps to the syntax that they share with `regex`.
    """
    part = rf"[\p{{L}}\p{{N}}\p{{M}}{letters}]"
    marks = "-'_\u00b7\u05be\u05f3\u05f4"  # also Catalan's dot, and Hebrew's hyphen and quotes
    joint = f"[{marks}{joiners}]|[\u200c\u200d]+|" + r"(?<=\d)[.,](?=\d)"
    return rf"[\p{{L}}\p{{N}}]{part}*(?:(?:{joint}){part}+)*"


_WORD = regex.compile(word_pattern())
_NOT_ONE_TOKEN = re.compile(rb"(\n[-'_a-zA-Z0-9]*[^-'_a-zA-Z0-9\n].*)")
_WORD_OR_NEWLINE = regex.compile(rf"\n|{word_pattern()}")
_DOTTED_I = regex.compile("i\u0307+")


def _respell(text: str) -> str:
    if text.isascii():
        return text
    text = _UNSEEN.sub("", text)
    text = _TYPOGRAPHIC.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return _HYPHEN.sub("-", _APOSTROPHE.sub("'", text))


def _lower(word: str) -> str:
    if word.isascii():
        return word.lower()
    word = unicodedata.normalize("NFD", word).lower()
    return unicodedata.normalize("NFC", _DOTTED_I.sub("i", word) if "\u0307" in word else word)


class Unicode:
    joiners = "-'_.,"
    separators = "".join(c for c in map(chr, range(128)) if not c.isalnum() and c not in "-'_.,")

    def __init__(self, keep_case: bool = False) -> None:
        self.lowers = not keep_case
        self._case = partial(unicodedata.normalize, "NFC") if keep_case else _lower

    def tokenize(self, text: str) -> list[str]:
        return [self._case(word) for word in _WORD.findall(_respell(text))]

    def normalise(self, word: str) -> str:
        return self._case(_respell(word)).strip()

    def split(self, raw_words: bytes) -> bytes:
        parts = _NOT_ONE_TOKEN.split(b"\n" + raw_words)
        found = _WORD_OR_NEWLINE.findall(_respell(b"".join(parts[1::2]).decode()))
        lines = self._case(" ".join(found)).encode().split(b"\n")[1:]
        parts[1::2] = [b"\n" + line for line in lines]
        return b"".join(parts)[1:]
