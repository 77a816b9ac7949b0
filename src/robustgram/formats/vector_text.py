"""Read vectors written as text: word2vec, fastText, GloVe, CSV and the projector's files."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice, takewhile
from pathlib import Path
from statistics import median_low
from typing import TypeAlias

import numpy as np

from ..runtime.arrays import Floats
from ..runtime.errors import RobustgramError, counted
from ..text.files import lines_of, read_text
from ..text.word_lists import is_word_name
from .exports import labels_path
from .spreadsheet import from_text
from .vector_table import NUMBER, Layout, is_counting, layout
from .word_rows import WordRows

_BATCH = 1 << 18  # numbers parsed at a time
_QUOTED_WORD = re.compile(r'"([^"\\]|\\.|"")*"[ \t]')
_SPACES = re.compile(r"[ \t]+")
_LABELS = "metadata.tsv", "meta.tsv", "labels.tsv"

Line: TypeAlias = tuple[int, str]  # with its number


def _fields(line: str) -> list[str]:
    return _SPACES.split(line.strip(" \t\n"))


def numbers_ending(line: str) -> int:
    return sum(1 for _ in takewhile(NUMBER.fullmatch, reversed(_fields(line))))


def _parsed(texts: Iterable[str], dim: int) -> Floats | None:
    """The texts as rows of numbers, or None unless each is `dim` finite numbers."""
    rows = list(texts)
    if not all(map(str.strip, rows)):
        return None
    try:
        with np.errstate(over="ignore"):
            values = np.loadtxt(rows, np.float32, comments=None, ndmin=2)
    except ValueError:
        return None
    return values if values.shape == (len(rows), dim) and np.isfinite(values).all() else None


def _careful(name: str, line: Line, dim: int, labelled: bool) -> tuple[str, Floats]:
    """One line's word and vector. Numbers are taken from the right, as a word may hold spaces."""
    text = line[1].rstrip(" \t\n")
    cuts = [0, *(found.end() for found in _SPACES.finditer(" " + text))][1:]
    start = cuts[-dim] - 1 if len(cuts) >= dim else 0
    word, values = text[:start].rstrip(" \t") or text[:start][:-1], _parsed([text[start:]], dim)
    surplus = any("." in part and NUMBER.fullmatch(part) for part in _fields(word)[1:])
    if values is None or surplus or bool(start) != labelled:
        raise RobustgramError(
            f"{name}, line {line[0]:,}: {text[:60]!r} is not {'a word and ' * labelled}"
            f"{counted(dim, 'finite number')}. The file is cut short or damaged: copy it again."
        )
    return word, values


def _table(name: str, lines: Iterator[Line], dim: int, labelled: bool) -> tuple[list[str], Floats]:
    words: list[str] = []
    blocks = [np.zeros((0, dim), np.float32)]
    while batch := list(islice(lines, 1 + _BATCH // dim)):
        parts = [line.partition(" ") if labelled else ("", "", line) for _, line in batch]
        found, values = [part[0] for part in parts], _parsed((part[2] for part in parts), dim)
        if values is None or (labelled and not all(found)) or any("\t" in word for word in found):
            rows = [_careful(name, line, dim, labelled) for line in batch]
            found, values = [word for word, _ in rows], np.vstack([row for _, row in rows])
        words += found
        blocks.append(values)
    return words, np.concatenate(blocks)


def _csv(name: str, lines: Iterator[Line], delimiter: str) -> WordRows:
    spaced, number = delimiter == " ", 0

    def texts() -> Iterator[str]:
        nonlocal number
        for line in lines:
            number = line[0]
            yield line[1].replace('\\"', '""') if spaced and line[1][0] == '"' else line[1]

    reader = csv.reader(texts(), delimiter=delimiter, skipinitialspace=spaced)
    rows = ((number, row) for row in reader if any(row))
    words: list[str] = []

    def numbers(found: Layout) -> Iterator[Line]:
        for at, row in chain(top[found.start :], rows):
            row += [""] * (found.width - len(row))
            cells = [row[c] for c in found.numbers] + [c for c in row[found.width :] if c.strip()]
            words.append(from_text(row[found.word]))
            yield at, " ".join(cell.strip() or "?" for cell in cells).replace(",", ".")

    try:
        top = list(islice(rows, 20))
        found = layout(name, [row for _, row in top])
        vectors = _table(name, numbers(found), len(found.numbers), False)[1]
    except csv.Error as error:
        raise RobustgramError(f"{name}, line {number:,}: {error}. Save it again.") from None
    return WordRows(words, vectors, "csv")


def _labels(path: Path, rows: int) -> list[str]:
    renamed = path.with_name(re.sub(r"tensors?|vectors|vecs", "metadata", path.name))
    choices = labels_path(path), renamed, *map(path.with_name, _LABELS)
    if not (found := next((c for c in choices if c != path and c.is_file()), None)):
        raise RobustgramError(f"{path} has numbers but no words. List them in {choices[0]}.")
    labels = [line.removesuffix("\n") for line in lines_of(read_text(found))]
    if labels and "\t" in labels[0]:  # only a table of several columns has a header
        labels = [label.partition("\t")[0] for label in labels[1:]]
    while len(labels) > rows and not labels[-1].strip():
        labels.pop()
    if len(labels) != rows:
        raise RobustgramError(
            f"{found} has {counted(len(labels), 'label')} for {counted(rows, 'vector')}, so words "
            "would get the wrong ones. Give a line for each, with no header over a lone column."
        )
    return labels


def _is_unlabelled(path: Path, texts: list[str]) -> bool:
    """Whether the lines are only numbers. Whole ones in the first column may be keys, though."""
    rows = [text.strip().split("\t") for text in texts]
    if not all(NUMBER.fullmatch(cell) and "," not in cell for row in rows for cell in row):
        return False
    return len(rows[0]) == 1 or any("." in row[0] for row in rows) or labels_path(path).is_file()


def _numbers_columns(texts: list[str]) -> bool:
    """Whether the first line is a header such as `word 0 1 2`, and no word's vector."""
    cells = [cell.strip('"') for cell in _fields(texts[0])]
    names = list(dropwhile(lambda cell: not cell or is_word_name(cell), cells))
    return is_counting(names) and (len(names) > 2 or any("." in text for text in texts[1:]))


def _delimiter(texts: list[str]) -> str | None:
    """The separator, if these lines are a table whose rows have a number at or near their end."""
    body, head = texts[1:] or texts, _fields(texts[0])
    quoted = len(texts) > 1 and all(map(_QUOTED_WORD.match, texts))
    sure = quoted or _numbers_columns(texts)
    if numbers_ending(texts[0]) and not sure:
        return None
    # Spaces part a table, such as R's, only if quotes or a header show that it is one.
    spaced = sure or (len(head) > 1 and len(texts) > 1 and not any(map(NUMBER.fullmatch, head)))
    bare = spaced and not {*";\t,"} & {*texts[0]} and all(map(numbers_ending, body))
    for mark in " " if bare else ";\t," + " " * spaced:  # `bare` allows for decimal commas
        ends = (cell for text in body for cell in text.strip().rstrip(mark).split(mark)[1:][-2:])
        numeric = sum(1 for cell in ends if NUMBER.fullmatch(cell.strip(' "')))
        enough = len(body) if mark == " " else 1  # so that prose is no table
        if numeric >= enough and 2 * sum(mark in text for text in texts) > len(texts):
            return mark
    return None


def read(path: Path, blocks: Iterable[str], shape: tuple[int, int] | None) -> WordRows | None:
    """Read vectors, of the `shape` that a header gave, or return None if the text has none."""
    name, numbered = str(path), enumerate(lines_of(blocks), 1)
    rest = (line for line in numbered if not line[1].isspace())
    top = list(islice(rest, 20))
    lines = chain(top, rest)
    if shape:
        return WordRows(*_table(name, islice(lines, 1, None), shape[1], True), "word2vec")
    if not top:
        return None
    texts = [line for _, line in top]
    if _is_unlabelled(path, texts):
        vectors = _table(name, lines, numbers_ending(texts[0]), False)[1]
        return WordRows(_labels(path, len(vectors)), vectors, "projector")
    if delimiter := _delimiter(texts):
        return _csv(name, lines, delimiter)
    # A word may end in a number, and a line may be damaged, so most lines decide.
    widths = [min(numbers_ending(text), len(_fields(text)) - 1) for text in texts]
    dim = median_low(widths)
    return WordRows(*_table(name, lines, dim, True), "glove") if dim else None
