"""Read the words and the pairs that a user asks about, whether they are typed or in a file."""

import os
import re
from collections.abc import Iterable, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, TypeAlias

from ...formats.spreadsheet import unescape_cell
from ...model.vectors import as_term_list
from ...runtime.arrays import Key
from ...runtime.errors import UsageError, warn
from ...runtime.file_names import names_file_of_words
from ...text.word_lists import read_list
from ...text.word_pairs import read_judgements
from .patterns import split_outside_brackets

# A list within a list of words is a set of forms, so ["colour", "color"] is "colour|color".
Words: TypeAlias = str | os.PathLike[str] | Iterable[Key | Sequence[str]]
Pairs: TypeAlias = str | os.PathLike[str] | Iterable[Iterable[Key]]

MOST_ITEMS = 100_000  # words or pairs
_SEPARATOR = r"[;\n،，、；]|(?<!\d),|,(?!\d{3}\b)"  # but not the comma of 1,000
_IN_QUOTES = re.compile(r"""^["“„«'‘](.+)["”“»'’]$""")
_LAYOUT_ADVICE = "Put one word on each line, or separate the words with commas."


def read_words(words: Words) -> list[Key]:
    """The words of a list or of a file. A lone string is one word, unless it names a file."""
    if isinstance(words, str):
        _warn_if_file_is_passed_over(words)
    if isinstance(words, os.PathLike) or (isinstance(words, str) and names_file_of_words(words)):
        cells = read_list(Path(words), _LAYOUT_ADVICE, MOST_ITEMS)
        keys: list[Key] = [
            unescape_cell(cell) for cell in cells
        ]  # without a spreadsheet's apostrophe
    elif isinstance(words, list | tuple):
        keys = as_term_list([_join_forms(word) for word in words])
    else:
        single_word_or_iterable: Any = words
        keys = as_term_list(single_word_or_iterable)
    if not 0 < len(keys) <= MOST_ITEMS or not all(isinstance(key, str | Integral) for key in keys):
        raise UsageError(f"--words takes a file, or from 1 to {MOST_ITEMS:,} words.")
    return keys


def read_optional_words(words: Words | None) -> list[Key]:
    return [] if words is None else read_words(words)


def split_list(text: str) -> list[str]:
    """The entries of a list that is typed on one line, such as 'liberty, "free trade"; 1,000'.

    A space does not separate entries, since an entry may be a phrase.
    """
    entries = [entry.strip() for entry in split_outside_brackets(text, _SEPARATOR)]
    entries = [_IN_QUOTES.sub(r"\1", entry).strip() for entry in entries]
    return [entry for entry in entries if entry]


def _warn_if_file_is_passed_over(text: str) -> None:
    if os.path.isfile(text) and not names_file_of_words(text):  # noqa: PTH113 (never raises)
        warn(
            f"{text!r} is taken for a word, though a file has that name too. To ask about the "
            f"words in that file, write ./{text}"
        )


def _join_forms(word: Any) -> Any:
    if isinstance(word, list | tuple):
        return "|".join(map(str, word))
    return word


def read_pairs(pairs: Pairs, columns: Sequence[int | str] | None = None) -> list[tuple[Key, Key]]:
    """The pairs of words in a list or in a file.

    If the file has more than two columns, `columns` picks two, by name or by number from 1.
    """
    rows: list[list[Key]] = []
    if isinstance(pairs, str | os.PathLike):
        for cells in read_judgements(Path(pairs), columns).rows:
            rows.append([unescape_cell(cell) for cell in cells])
    elif columns:
        raise UsageError(
            "--columns picks from a file of pairs, but the pairs were given as a "
            "list. Leave out --columns."
        )
    else:
        rows = [as_term_list(pair) for pair in pairs]
    if not 0 < len(rows) <= MOST_ITEMS or any(len(row) != 2 for row in rows):
        raise UsageError(f"--pairs takes from 1 to {MOST_ITEMS:,} pairs, with two words in each.")
    return [(first, second) for first, second in rows]
