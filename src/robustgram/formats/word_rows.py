"""Words and vectors as another tool's file gives them, and the repair of those words."""

import codecs
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..runtime.arrays import Floats, Longs
from ..runtime.errors import RobustgramError, counted, list_some, warn

# What a file may claim. Beyond these, it is taken to be damaged.
MOST_WORDS = 100_000_000
MOST_DIMENSIONS = 100_000
LONGEST_WORD = 10_000  # bytes

# What the error handler "surrogateescape" makes of a byte that is not UTF-8: \udce9 for 0xE9.
_BAD_BYTE = re.compile("[\udc80-\udcff]")
_TOLERATED_BAD_WORDS = 10  # more are an error, if they are also over 1% of the words


class WordRows(NamedTuple):
    """What a reader found in a file, in the file's order. Words may repeat."""

    words: list[str]  # a byte that is not UTF-8 is a surrogate
    vectors: Floats  # (n_words, dim)
    format: str  # the name of the file's format, for `info`
    counts: Longs | None = None  # (n_words,), if the file has them
    tensors: Mapping[str, Any] = {}  # fastText's n-grams


def _without_half_character(raw_word: bytes) -> str:
    """A word without the half character that word2vec's C program leaves when it cuts a long one.

    The result is "" if the word has any other bytes that are not UTF-8.
    """
    try:
        # An incremental decoder holds back an unfinished last character, and raises no error.
        return codecs.getincrementaldecoder("utf-8")().decode(raw_word)
    except UnicodeError:
        return ""


def _report_lost_words(file_name: str, lost: dict[int, bytes], n_words: int) -> None:
    """Warn of the words, by row, that are not UTF-8. If there are many, refuse the file."""
    first_row = min(lost)
    example = f"word {first_row + 1:,}: {lost[first_row][:40]!r}"
    if len(lost) == n_words or len(lost) > max(_TOLERATED_BAD_WORDS, n_words / 100):
        raise RobustgramError(f"{file_name}, {example} is not UTF-8. Convert the file to UTF-8.")
    warn(
        f"{file_name}: left out {counted(len(lost), 'word')} with bytes that are not UTF-8, such "
        f"as {example}. If the file is in another encoding, convert it to UTF-8 to keep those "
        "words."
    )


def _decodable_words(file_name: str, words: list[str]) -> dict[int, str]:
    """The words by their rows, with those that are not UTF-8 mended or left out."""
    word_by_row = dict(enumerate(words))
    broken_rows = [
        row for row, word in enumerate(words) if not word.isascii() and _BAD_BYTE.search(word)
    ]
    if not broken_rows:
        return word_by_row

    existing_words = set(words)  # a mended word must not take the place of one of these
    mended_words = []
    lost = {}
    for row in broken_rows:
        raw_word = words[row].encode("utf-8", "surrogateescape")
        mended_word = _without_half_character(raw_word)
        if mended_word and mended_word not in existing_words:
            word_by_row[row] = mended_word
            mended_words.append(mended_word)
        else:
            del word_by_row[row]
            lost[row] = raw_word

    if lost:
        _report_lost_words(file_name, lost, len(words))
    if mended_words:
        warn(
            f"{file_name}: dropped an incomplete character from the end of "
            f"{counted(len(mended_words), 'word')}: {list_some(mended_words)}. The rest of each "
            "word is kept. If the file is in another encoding, convert it to UTF-8."
        )
    return word_by_row


def usable_rows(file_name: str, words: list[str]) -> dict[str, int]:
    """Each word that can be used, with the first row that has it."""
    row_by_word: dict[str, int] = {}
    repeats = []
    for row, word in _decodable_words(file_name, words).items():
        if word in row_by_word:
            repeats.append(word)
        else:
            row_by_word[word] = row
    if repeats:
        warn(
            f"{file_name} repeats {counted(len(repeats), 'word')}: {list_some(repeats)}. Only the "
            "first vector of each such word is used."
        )
    return row_by_word
