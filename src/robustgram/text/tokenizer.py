"""Find the words of a text, and bring each to one spelling."""

import re
import string
import unicodedata
from collections.abc import Sequence
from functools import partial
from typing import Protocol

import regex

from ..options import RULES_VERSION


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
_HEBREW, _POINTED = "[\u05d0-\u05ea]", "[\u05b0-\u05ea]"
_QUOTE = '["\u201c\u201d]'
# After a prefix of one letter, a double quote opens a quotation unless just one letter follows.
_GERSHAYIM = f"(?<={_POINTED})(?:(?<!\\b[והבכלמש]){_QUOTE}(?={_HEBREW})|{_QUOTE}(?={_HEBREW}\\b))"
_CHILLUS = {"ണ": "ൺ", "ന": "ൻ", "ര": "ർ", "ല": "ൽ", "ള": "ൾ", "ക": "ൿ"}
# What is typed in several ways, and its one spelling, under the version of the rules that added it.
_RESPELLINGS = {
    3: {
        "\u2e17": "-",  # Fraktur's hyphen
        _GERSHAYIM: "\u05f4",  # the quotes that are typed for Hebrew's marks
        f"(?<={_POINTED})'(?={_HEBREW})": "\u05f3",
    },
    4: {
        # In these, a zero-width joiner makes a letter that Unicode has a character for too.
        **{f"{consonant}\u0d4d\u200d": chillu for consonant, chillu in _CHILLUS.items()},
        "\u09a4\u09cd\u200d": "\u09ce",  # Bengali's khanda ta
        "\u0930\u094d\u200d": "\u0931\u094d",  # the eyelash ra of Marathi and Nepali
        # Any other joiner in the scripts of India only shapes the type, but for Bengali's ra-phala.
        "(?<=[\u0900-\u0d7f])[\u200c\u200d]+(?!\u09cd)": "",
        "\u0e4d\u0e32": "\u0e33",  # Thai's sara am, typed as its two parts
        "\u05f0": "\u05d5\u05d5",  # Yiddish's ligatures
        "\u05f1": "\u05d5\u05d9",
        "\u05f2": "\u05d9\u05d9",
        "[\u055b\u055c\u055e]": "",  # Armenian's marks of stress and question stand inside a word
    },
}
_MAY_BE_RESPELT = re.compile("[\u055b-\u055e\u05d0-\u05f2\u0e4d\u200c\u200d\u2e17]")


def respellings(version: int) -> dict[str, str]:
    """Each regular expression that this version of the rules replaces, with its replacement."""
    return {
        pattern: spelling
        for since, added in _RESPELLINGS.items()
        if since <= version
        for pattern, spelling in added.items()
    }


def word_pattern(letters: str = "", joiners: str = "") -> str:
    """The regular expression of a word, with any further letters and joiners.

    Hugging Face's tokenizers read it too, so it keeps to the syntax that they share with `regex`.
    """
    part = rf"[\p{{L}}\p{{N}}\p{{M}}{letters}]"
    marks = "-'_\u00b7\u05be\u05f3\u05f4"  # also Catalan's dot, and Hebrew's hyphen and quotes
    joint = f"[{marks}{joiners}]|[\u200c\u200d]+|" + r"(?<=\d)[.,](?=\d)"
    return rf"[\p{{L}}\p{{N}}]{part}*(?:(?:{joint}){part}+)*"


_NOT_ONE_TOKEN = re.compile(rb"(\n[-'_a-zA-Z0-9]*[^-'_a-zA-Z0-9\n].*)")
_DOTTED_I = regex.compile("i\u0307+")


def or_kept(pattern: str, kept: Sequence[str]) -> str:
    """A pattern for words that first tries these, wherever no letter or digit touches them."""
    listed = "|".join(map(regex.escape, sorted(kept, key=len, reverse=True)))
    whole = rf"(?<![\p{{L}}\p{{N}}])(?i:{listed})(?![\p{{L}}\p{{N}}\p{{M}}])"
    return f"{whole}|{pattern}" if kept else pattern


def _lower(word: str) -> str:
    if word.isascii():
        return word.lower()
    word = unicodedata.normalize("NFD", word).lower()
    return unicodedata.normalize("NFC", _DOTTED_I.sub("i", word) if "\u0307" in word else word)


def _lower_turkish(word: str) -> str:
    return _lower(unicodedata.normalize("NFC", word).replace("I", "ı"))


class Unicode:
    def __init__(
        self,
        keep_case: bool = False,
        version: int = RULES_VERSION,
        turkish: bool = False,
        kept: Sequence[str] = (),
    ) -> None:
        """`kept` are words that hold punctuation, such as C++."""
        self.lowers = not (keep_case or turkish)
        self._respellings = respellings(version)
        lower = _lower_turkish if turkish else _lower
        self._case = partial(unicodedata.normalize, "NFC") if keep_case else lower
        # With these, even a raw word of plain letters has to be looked at.
        self._thorough = bool(kept) or (turkish and not keep_case)
        joiners = "-'_.," + '"' * (version > 1)
        inside = {*"".join(kept)}
        self.joiners = "".join(c for c in joiners if c not in inside)
        others = (c for c in map(chr, range(128)) if not (c.isalnum() or c in inside))
        self.separators = "".join(c for c in others if c not in joiners)
        self._word = regex.compile(or_kept(word_pattern(), kept))
        self._word_or_newline = regex.compile(rf"\n|{self._word.pattern}")

    def _respell(self, text: str) -> str:
        if text.isascii():
            return text
        text = _UNSEEN.sub("", text)
        text = _TYPOGRAPHIC.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        text = _HYPHEN.sub("-", _APOSTROPHE.sub("'", text))
        if _MAY_BE_RESPELT.search(text):
            for pattern, spelling in self._respellings.items():
                text = regex.sub(pattern, spelling, text)
        return text

    def tokenize(self, text: str) -> list[str]:
        return [self._case(word) for word in self._word.findall(self._respell(text))]

    def normalise(self, word: str) -> str:
        return self._case(self._respell(word)).strip()

    def split(self, raw_words: bytes) -> bytes:
        if self._thorough:
            found = self._word_or_newline.findall(self._respell(raw_words.decode()))
            return self._case(" ".join(found)).encode()
        parts = _NOT_ONE_TOKEN.split(b"\n" + raw_words)
        found = self._word_or_newline.findall(self._respell(b"".join(parts[1::2]).decode()))
        lines = self._case(" ".join(found)).encode().split(b"\n")[1:]
        parts[1::2] = [b"\n" + line for line in lines]
        return b"".join(parts)[1:]
