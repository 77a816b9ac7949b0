"""The words and pairs that a user asks about, typed or in a file."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from numbers import Integral
from pathlib import Path
from typing import TypeAlias

from ...corpus.vocabulary import Vocabulary
from ...formats.spreadsheet import from_text
from ...model.vectors import listed
from ...runtime.arrays import Key
from ...runtime.errors import UnknownWordError, UsageError, counted, some, warn
from ...text.word_lists import read_list
from ...text.word_pairs import read_judgements

File: TypeAlias = str | os.PathLike[str]
Words: TypeAlias = File | Iterable[Key]
Pairs: TypeAlias = File | Iterable[Iterable[Key]]

MOST = 100_000  # words or pairs
_LAYOUT = "Put one word on each line, or part them with commas."
_PHRASE_OR_LIST = (
    "If it is a phrase, put it on a line of a file, and give that file as --phrases where the "
    "texts are read. If it is several words, put one word on each line, or part them with commas."
)
_FILE_ENDINGS = ".txt", ".csv", ".tsv"


def _from_file(path: Path) -> list[Key]:
    return [from_text(word) for word in read_list(path, _LAYOUT, MOST)]


def read_words(words: Words) -> list[Key]:
    """The words of a list or a file. A lone string is a file if one has that name."""
    # os.path never raises, even for a text too long to be a name.
    if isinstance(words, str) and (os.path.isfile(words) or words.lower().endswith(_FILE_ENDINGS)):  # noqa: PTH113
        words = Path(words)
    found = _from_file(Path(words)) if isinstance(words, os.PathLike) else listed(words)
    if not 0 < len(found) <= MOST or not all(isinstance(word, str | Integral) for word in found):
        raise UsageError(f"--words takes a file, or from 1 to {MOST:,} words.")
    return found


def read_pairs(pairs: Pairs, columns: Sequence[int | str] | None = None) -> list[tuple[Key, Key]]:
    """The pairs of a list or a file. `columns` picks a wider file's, by name or number from 1."""
    rows: list[list[Key]]
    if isinstance(pairs, str | os.PathLike):
        listing = read_judgements(Path(pairs), columns)
        rows = [[from_text(word) for word in row] for row in listing.rows]
    elif columns:
        raise UsageError("--columns picks from a file of pairs. Leave it out for a list.")
    else:
        rows = [listed(pair) for pair in pairs]
    if not 0 < len(rows) <= MOST or any(len(row) != 2 for row in rows):
        raise UsageError(f"--pairs takes from 1 to {MOST:,} pairs, with two words in each.")
    return [(first, second) for first, second in rows]


def lacking(vocabulary: Vocabulary, words: list[Key], name: str) -> str:
    advice = vocabulary.advice(vocabulary.key_for(words[0]))
    if " " in str(words[0]):
        suggestion = f"{advice} " if "mean" in advice else ""
        advice = f"{suggestion}{_PHRASE_OR_LIST}"
    return (
        f"The vocabulary of {name} lacks {counted(len(words), 'word')}: {some(words, 20)}. "
        f"{f'For {words[0]!r}: ' if words[1:] else ''}{advice}"
    )


def known_words(vocabulary: Vocabulary, words: list[Key], name: str) -> tuple[list[int], list[Key]]:
    """Each known word's row, once, and the other words. It is an error if none is known."""
    rows = [vocabulary.find_text(word) for word in words]
    parted: list[int | None] = []
    missing: dict[Key, None] = {}
    for word, row in zip(words, rows, strict=True):
        for part in re.split(r"\s*,\s*", word) if row is None and isinstance(word, str) else [word]:
            parted.append(vocabulary.find_text(part))
            missing |= {part: None} if parted[-1] is None and part != "" else {}
    found = Counter(row for row in parted if row is not None)
    if not found:
        raise UnknownWordError(lacking(vocabulary, list(missing) or words, name))
    if missing:
        warn(lacking(vocabulary, list(missing), name))
    if repeated := [vocabulary.keys[row] for row, times in found.items() if times > 1]:
        warn(f"Listed more than once, and counted once: {some(repeated, 20)}.")
    return list(found), list(missing)


class KnownPairs:
    """The pairs whose two words are both known, as rows. It is an error if there are none."""

    def __init__(self, vocabulary: Vocabulary, pairs: list[tuple[Key, Key]], name: str) -> None:
        found: dict[frozenset[int], tuple[int, int]] = {}
        self.missing: list[tuple[Key, Key]] = []
        self.duplicates: list[tuple[Key, Key]] = []
        for pair in pairs:
            first, second = map(vocabulary.find_text, pair)
            if first is None or second is None:
                self.missing.append(pair)
            elif first == second or (both := frozenset((first, second))) in found:
                self.duplicates.append(pair)
            else:
                found[both] = first, second
        self.rows = list(found.values())
        words = list(
            {w: None for pair in self.missing for w in pair if vocabulary.find_text(w) is None}
        )
        why = lacking(vocabulary, words, name) if words else "Each has the same word twice."
        if not self.rows:
            raise UnknownWordError(f"None of the pairs can be used. {why}")
        if self.missing:
            warn(f"Left out {_shown(self.missing)}. {why}")
        if self.duplicates:
            warn(f"Left out as duplicates {_shown(self.duplicates)}.")


def _shown(pairs: list[tuple[Key, Key]]) -> str:
    return f"{counted(len(pairs), 'pair')}: {some([f'{a} / {b}' for a, b in pairs], 20)}"
