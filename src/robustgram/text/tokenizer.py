"""Find the words of a text, and bring each to one spelling."""

import re
import string
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

import regex

from ..options import RULES_VERSION


class Tokenizer(Protocol):
    """The rules that make tokens of a text.

    For speed, a compiled scanner first cuts a corpus at ASCII spaces and punctuation. Each piece is
    a *raw word*, which may still hold several tokens or none, as "«oui»—non" does. `split` then
    sees each distinct raw word only once. The three attributes tell the scanner how it may cut.
    """

    separators: str  # ASCII characters that are never part of a token
    joiners: str  # ASCII characters that can only stand inside a token, singly
    lowers: bool  # whether A to Z may be lower-cased beforehand

    def tokenize(self, text: str) -> list[str]:
        """The tokens of a text."""

    def normalise(self, word: str) -> str:
        """A word spelt as a token would be, without cutting it."""

    def split(self, raw_words: bytes) -> bytes:
        """Turn lines of one raw word each into lines of their tokens, parted by spaces."""


class Whitespace:
    """Cuts at ASCII white space and changes nothing, for text that is already tokenized."""

    separators = string.whitespace
    joiners = ""
    lowers = False

    def tokenize(self, text: str) -> list[str]:
        return NOT_SPACE.findall(text)

    def normalise(self, word: str) -> str:
        return word

    def split(self, raw_words: bytes) -> bytes:
        return raw_words


NOT_SPACE = regex.compile(r"[^ \t\n\r\f\v]+")  # a token of `Whitespace`
# Invisible characters that are dropped, such as a soft hyphen. The first branch drops a zero-width
# space, except after a script without spaces. The second drops zero-width joiners and non-joiners
# after a European letter. The third drops all other invisible characters.
_UNSEEN = regex.compile(
    r"""
      (?<![\p{Line_Break=SA}\p{Han}\p{Hiragana}\p{Katakana}]) \u200b  # There it parts words.
    | (?<=[\p{Latin}\p{Greek}\p{Cyrillic}]) [\u200c\u200d]+           # There they only shape type.
    | [[\p{Default_Ignorable_Code_Point}\u0640]--[\u200b-\u200d]]     # U+0640 stretches Arabic.
    """,
    regex.VERBOSE | regex.V1,
)
# Ligatures, the long s, and presentation, full-width and mathematical forms. NFKC as a whole
# would also turn ™ into letters and flatten the raised letters of spellings such as kʷ.
_TYPOGRAPHIC = regex.compile(
    r"[\u0132\u0133\u017f\u00b5\u01c4-\u01cc\ufb00-\ufdff\ufe70-\ufefc\uff10-\uffdc"
    r"\U0001d400-\U0001d7ff]+"
)
# What is typed for an apostrophe: ’ anywhere, and ʼ, ‘ or ´ between letters.
_APOSTROPHE = regex.compile(r"\u2019|(?<=[\p{L}\p{M}])[\u02bc\u2018\u00b4](?=\p{L})")
_HYPHEN = regex.compile(r"[\u2010\u2011]")  # Unicode's hyphen, and its non-breaking one
_HEBREW = "[\u05d0-\u05ea]"  # a letter
_POINTED = "[\u05b0-\u05ea]"  # a Hebrew letter or vowel point
_QUOTE = '["\u201c\u201d]'
# A double quote that is typed for gershayim, the mark inside a Hebrew abbreviation.
# After a prefix of one letter, a double quote opens a quotation unless just one letter follows.
_GERSHAYIM = f"(?<={_POINTED})(?:(?<!\\b[והבכלמש]){_QUOTE}(?={_HEBREW})|{_QUOTE}(?={_HEBREW}\\b))"
# Malayalam's consonants, and the form that each has without a vowel.
_CHILLUS = {"ണ": "ൺ", "ന": "ൻ", "ര": "ർ", "ല": "ൽ", "ള": "ൾ", "ക": "ൿ"}
# What is typed in several ways, and its one spelling, under the version of the rules that added it.
_RESPELLINGS = {
    3: {
        "\u2e17": "-",  # Fraktur's hyphen
        _GERSHAYIM: "\u05f4",  # the quotes that are typed for Hebrew's marks
        f"(?<={_POINTED})'(?={_HEBREW})": "\u05f3",
    },
    4: {
        # In the next three, a zero-width joiner makes a letter that can be written without one.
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
# Every pattern of `_RESPELLINGS` needs one of these characters, which are quick to seek.
_MAY_BE_RESPELT = re.compile("[\u055b-\u055e\u05d0-\u05f2\u0e4d\u200c\u200d\u2e17]")


def respellings(version: int) -> dict[str, str]:
    """Each regular expression that this version of the rules replaces, with its replacement."""
    spellings = {}
    for first_version, additions in _RESPELLINGS.items():
        if first_version <= version:
            spellings.update(additions)
    return spellings


def word_pattern(letters: str = "", joiners: str = "") -> str:
    """The regular expression of a word, with any further letters and joiners.

    A word is runs of letters and digits with single joints between, as in "mother-in-law's" or
    "3.14". Hugging Face's tokenizers read the expression too, so it keeps to the syntax that they
    share with `regex`.
    """
    letter = rf"[\p{{L}}\p{{N}}\p{{M}}{letters}]"
    marks = "-'_\u00b7\u05be\u05f3\u05f4"  # also Catalan's dot, and Hebrew's hyphen and quotes
    joint = f"[{marks}{joiners}]|[\u200c\u200d]+|" + r"(?<=\d)[.,](?=\d)"
    return rf"[\p{{L}}\p{{N}}]{letter}*(?:(?:{joint}){letter}+)*"


# A newline and the raw word after it, if that has more than ASCII letters, digits and -'_.
# Any other raw word is already one token.
_NOT_ONE_TOKEN = re.compile(rb"(\n[-'_a-zA-Z0-9]*[^-'_a-zA-Z0-9\n].*)")
_DOTTED_I = regex.compile("i\u0307+")  # what Python makes of İ in lower case


def with_kept_words(pattern: str, kept: Sequence[str]) -> str:
    """A pattern for words that first tries those in `kept`, where no letter or digit adjoins."""
    if not kept:
        return pattern
    longest_first = sorted(kept, key=len, reverse=True)
    alternatives = "|".join(map(regex.escape, longest_first))
    return rf"(?<![\p{{L}}\p{{N}}])(?i:{alternatives})(?![\p{{L}}\p{{N}}\p{{M}}])|{pattern}"


def _lower(word: str) -> str:
    """A word in lower case and in NFC, in which İ becomes a plain i."""
    if word.isascii():
        return word.lower()
    word = unicodedata.normalize("NFD", word).lower()
    if "\u0307" in word:
        word = _DOTTED_I.sub("i", word)
    return unicodedata.normalize("NFC", word)


def _lower_turkish(word: str) -> str:
    return _lower(unicodedata.normalize("NFC", word).replace("I", "ı"))


def _scanner_characters(version: int, kept: Sequence[str]) -> tuple[str, str]:
    """The `separators` and the `joiners` of the `Unicode` tokenizer.

    A character of a kept word, such as the + of C++, is neither, and so is scanned as a letter.
    """
    usual_joiners = "-'_.,"
    if version > 1:
        usual_joiners += '"'
    kept_characters = set("".join(kept))
    joiners = "".join(mark for mark in usual_joiners if mark not in kept_characters)
    separators = ""
    for character in map(chr, range(128)):
        if not (character.isalnum() or character in usual_joiners or character in kept_characters):
            separators += character
    return separators, joiners


class Unicode:
    """Finds words in any script, by one version of the rules, and leaves punctuation out."""

    def __init__(
        self,
        keep_case: bool = False,
        version: int = RULES_VERSION,
        turkish: bool = False,
        kept: Sequence[str] = (),
    ) -> None:
        """`kept` are words that hold punctuation, such as C++."""
        self.separators, self.joiners = _scanner_characters(version, kept)
        self.lowers = not (keep_case or turkish)
        self._respellings = respellings(version)
        self._case: Callable[[str], str]  # brings a word to its case, and to NFC
        if keep_case:
            self._case = partial(unicodedata.normalize, "NFC")
        elif turkish:
            self._case = _lower_turkish
        else:
            self._case = _lower
        # Whether `split` must tokenize even a raw word of plain ASCII letters.
        self._tokenizes_every_word = bool(kept) or (turkish and not keep_case)
        self._word = regex.compile(with_kept_words(word_pattern(), kept))
        self._word_or_newline = regex.compile(rf"\n|{self._word.pattern}")

    def _respell(self, text: str) -> str:
        """The text with one spelling for each thing that is typed in several ways."""
        if text.isascii():
            return text
        text = _UNSEEN.sub("", text)
        text = _TYPOGRAPHIC.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        text = _APOSTROPHE.sub("'", text)
        text = _HYPHEN.sub("-", text)
        if _MAY_BE_RESPELT.search(text):
            for pattern, spelling in self._respellings.items():
                text = regex.sub(pattern, spelling, text)
        return text

    def tokenize(self, text: str) -> list[str]:
        return [self._case(word) for word in self._word.findall(self._respell(text))]

    def normalise(self, word: str) -> str:
        return self._case(self._respell(word)).strip()

    def split(self, raw_words: bytes) -> bytes:
        """Turn lines of one raw word each into lines of their tokens, parted by spaces."""
        if self._tokenizes_every_word:
            return self._tokenize_lines(raw_words)
        # The pieces at odd indices are the lines that need work, each after its newline.
        pieces = _NOT_ONE_TOKEN.split(b"\n" + raw_words)
        tokenized = self._tokenize_lines(b"".join(pieces[1::2]))
        lines = tokenized.split(b"\n")[1:]
        pieces[1::2] = [b"\n" + line for line in lines]
        return b"".join(pieces)[1:]

    def _tokenize_lines(self, lines: bytes) -> bytes:
        """The tokens and the newlines of some text, with spaces between all of them."""
        text = self._respell(lines.decode())
        tokens = self._word_or_newline.findall(text)
        return self._case(" ".join(tokens)).encode()
