"""Words and vectors as another tool's file gives them, and their repair."""

import codecs
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..runtime.arrays import Floats, Longs
from ..runtime.errors import RobustgramError, counted, some, warn

MOST_WORDS, MOST_DIMENSIONS, LONGEST_WORD = 100_000_000, 100_000, 10_000
_BAD_BYTE = re.compile("[\udc80-\udcff]")


class WordRows(NamedTuple):
    words: list[str]  # a byte that is not UTF-8 is a surrogate
    vectors: Floats
    format: str
    counts: Longs | None = None
    tensors: Mapping[str, Any] = {}


def _stem(raw: bytes) -> str:
    """A word without the half character that word2vec's C program leaves on a long one, or ""."""
    try:
        return codecs.getincrementaldecoder("utf-8")().decode(raw)
    except UnicodeError:
        return ""


def _decodable(name: str, words: list[str]) -> dict[int, str]:
    """The words by their rows, with those that are not UTF-8 mended or left out."""
    kept = dict(enumerate(words))
    broken = {
        row: word.encode("utf-8", "surrogateescape")
        for row, word in kept.items()
        if not word.isascii() and _BAD_BYTE.search(word)
    }
    whole = set(words) if broken else set()  # a cut word must not take the place of one of these
    stems = {row: _stem(raw) for row, raw in broken.items()}
    mended = {row: stem for row, stem in stems.items() if stem and stem not in whole}
    if lost := [row for row in broken if row not in mended]:
        example = f"word {lost[0] + 1:,}: {broken[lost[0]][:40]!r}"
        if len(lost) == len(words) or len(lost) > max(10, len(words) / 100):
            raise RobustgramError(f"{name}, {example} is not UTF-8. Convert the file to UTF-8.")
        warn(
            f"{name}: left out {counted(len(lost), 'word')} with bytes that are not UTF-8, such as "
            f"{example}. If the file is in another encoding, convert it."
        )
    if mended:
        warn(
            f"{name}: dropped half a character from the end of {counted(len(mended), 'word')}: "
            f"{some([*mended.values()])}. If the file is not in UTF-8, convert it."
        )
    for row in lost:
        del kept[row]
    return kept | mended


def usable_rows(name: str, words: list[str]) -> dict[str, int]:
    """Each word that can be used, with its first row."""
    rows: dict[str, int] = {}
    repeats = [w for row, w in _decodable(name, words).items() if rows.setdefault(w, row) != row]
    if repeats:
        warn(f"{name} repeats {counted(len(repeats), 'word')}. The first stays: {some(repeats)}.")
    return rows
