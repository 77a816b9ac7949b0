"""Parse lines of text that each hold one vector, with or without a word before it."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import TypeAlias

import numpy as np

from ..runtime.arrays import Floats
from ..runtime.errors import RobustgramError, counted

# A number with a decimal point or comma, such as 3, -0.5, 0,5, .5, 1e-3 or nan.
NUMBER = re.compile(r"[-+]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
SAMPLED_LINES = 20  # a file's layout is judged by so many of its first lines

_SEPARATOR = re.compile(r"[ \t]+")
_NUMBERS_PER_BATCH = 1 << 18

NumberedLine: TypeAlias = tuple[int, str]  # a line's number in its file, from 1, and its text


def split_fields(text: str) -> list[str]:
    """The parts of a line between spaces and tabs. Other white space may be part of a word."""
    return _SEPARATOR.split(text.strip(" \t\n"))


def count_trailing_numbers(text: str) -> int:
    """How many numbers a line ends with: 2 for "route 66 north 0.5 1"."""
    numbers = takewhile(NUMBER.fullmatch, reversed(split_fields(text)))
    return len(list(numbers))


def _parse_numbers(texts: list[str], dim: int) -> Floats | None:
    """The texts as vectors (n_texts, dim), or None unless each text is `dim` finite numbers."""
    if not all(map(str.strip, texts)):
        return None
    try:
        with np.errstate(over="ignore"):
            vectors = np.loadtxt(texts, np.float32, comments=None, ndmin=2)
    except ValueError:
        return None
    if vectors.shape != (len(texts), dim) or not np.isfinite(vectors).all():
        return None
    return vectors


def _parse_line(
    file_name: str, line: NumberedLine, dim: int, has_words: bool
) -> tuple[str, Floats]:
    """One line's word and vector (1, dim), or an error that names the line.

    The numbers are counted from the right, since a word may hold spaces.
    """
    line_number, text = line
    text = text.rstrip(" \t\n")
    # The added space makes the first field follow a separator too.
    field_starts = [separator.end() - 1 for separator in _SEPARATOR.finditer(" " + text)]
    vector_start = field_starts[-dim] if len(field_starts) >= dim else 0
    vector = _parse_numbers([text[vector_start:]], dim)

    before_vector = text[:vector_start]
    word = before_vector.rstrip(" \t")
    if not word:  # the word itself is white space, and only the last character is the separator
        word = before_vector[:-1]

    # "route 66" is a word, but "route 0.66" is a word and one number too many.
    later_parts = split_fields(word)[1:]
    has_extra_number = any("." in part and NUMBER.fullmatch(part) for part in later_parts)
    if vector is None or has_extra_number or bool(before_vector) != has_words:
        expected = counted(dim, "finite number")
        if has_words:
            expected = f"a word and {expected}"
        raise RobustgramError(
            f"{file_name}, line {line_number:,}: {text[:60]!r} is not {expected}. "
            "The file is cut short or damaged: copy it again."
        )
    return word, vector


def _parse_batch_quickly(
    batch: list[NumberedLine], dim: int, has_words: bool
) -> tuple[list[str], Floats] | None:
    """The words and vectors (n_lines, dim) of lines in which any word ends at the first space.

    The result is None if any line is not so.
    """
    if has_words:
        parts = [text.partition(" ") for _, text in batch]
        words = [word for word, _, _ in parts]
        if not all(words) or any("\t" in word for word in words):
            return None
        vectors = _parse_numbers([numbers for _, _, numbers in parts], dim)
    else:
        words = []
        vectors = _parse_numbers([text for _, text in batch], dim)
    if vectors is None:
        return None
    return words, vectors


def _parse_batch(
    file_name: str, batch: list[NumberedLine], dim: int, has_words: bool
) -> tuple[list[str], Floats]:
    """The words and vectors (n_lines, dim) of some lines: all at once, or else line by line."""
    words_and_vectors = _parse_batch_quickly(batch, dim, has_words)
    if words_and_vectors is not None:
        return words_and_vectors
    rows = [_parse_line(file_name, line, dim, has_words) for line in batch]
    words = [word for word, _ in rows]
    return words, np.vstack([vector for _, vector in rows])


def _parse_lines(
    file_name: str, lines: Iterator[NumberedLine], dim: int, has_words: bool
) -> tuple[list[str], Floats]:
    """The words and vectors (n_lines, dim) of all the lines, which are parsed in batches."""
    lines_per_batch = 1 + _NUMBERS_PER_BATCH // dim
    words: list[str] = []
    blocks = [np.zeros((0, dim), np.float32)]
    while True:
        batch = list(islice(lines, lines_per_batch))
        if not batch:
            return words, np.concatenate(blocks)
        batch_words, batch_vectors = _parse_batch(file_name, batch, dim, has_words)
        words += batch_words
        blocks.append(batch_vectors)


def parse_words_and_vectors(
    file_name: str, lines: Iterator[NumberedLine], dim: int
) -> tuple[list[str], Floats]:
    """The words and vectors (n_lines, dim) of lines such as "cat 0.5 -1"."""
    return _parse_lines(file_name, lines, dim, has_words=True)


def parse_vectors(file_name: str, lines: Iterator[NumberedLine], dim: int) -> Floats:
    """The vectors (n_lines, dim) of lines that hold only numbers."""
    _, vectors = _parse_lines(file_name, lines, dim, has_words=False)
    return vectors
