"""Find the words and the numbers in a table of vectors, as R, pandas and spreadsheets save one."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..runtime.errors import some, warn
from ..text.word_lists import is_index_name, is_word_name

NUMBER = re.compile(r"[-+]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
_DIMENSION = re.compile(r"\D*\d+")  # a header such as 0, V1 or dim_1


@dataclass(frozen=True)
class Layout:
    start: int  # the first row of vectors
    word: int  # its column
    numbers: list[int]  # their columns
    width: int


def is_counting(names: list[str]) -> bool:
    """Whether these cells are 0, 1, 2 or 1, 2, 3 and so on, as unnamed columns' headers are."""
    return len(names) > 1 and names in ([str(d + b) for d in range(len(names))] for b in (0, 1))


def _trimmed(row: list[str]) -> list[str]:
    cells = [cell.strip() for cell in row]
    return cells[: max((at + 1 for at, cell in enumerate(cells) if cell), default=0)]


def _is_header(row: list[str], below: list[list[str]]) -> bool:
    numbers = [cell for cell in row[1:] if NUMBER.fullmatch(cell)]
    if not (row[0] and numbers):
        return True
    # A word with the vector 1, 2 looks like unnamed columns, unless the rows have fractions.
    named = is_word_name(row[0]) or any(not c.isdecimal() for r in below for c in r[1:])
    return (named or len(numbers) > 2) and (is_counting(numbers) or is_counting(row[:1] + numbers))


def _is_usual_start(name: str) -> bool:
    return is_index_name(name) or is_word_name(name) or name.isdecimal()


def _worded(rows: list[list[str]], width: int) -> Iterator[int]:
    """The columns that hold text in most rows."""
    for at in range(width):
        cells = [row[at] for row in rows if at < len(row) and row[at] not in ("", "NA")]
        if 2 * sum(not NUMBER.fullmatch(cell) for cell in cells) > len(rows):
            yield at


def _is_no_word(cell: str) -> bool:
    return not cell or bool(re.fullmatch(r"-?\d+[.,]\d\d+(e[-+]?\d+)?", cell, re.IGNORECASE))


def layout(name: str, top: list[list[str]]) -> Layout:
    """The layout of a table that starts with these rows. It raises `csv.Error` if there is none."""
    rows = list(map(_trimmed, top))
    start = next((at for at, row in enumerate(rows) if len(row) > 1), None)
    if start is None:
        raise csv.Error("there is no column of numbers")
    if start:
        warn(f"{name}: took {some([row[0] for row in rows[:start]])} for a title.")
    first, below = rows[start], rows[start + 1 :]
    header = first if _is_header(first, below) else []
    if header and NUMBER.fullmatch(header[-1]) and not _is_usual_start(header[0]):
        warn(f"{name}: took the row of {header[0]!r} for a header, as its numbers count up.")
    if header and below and all(len(row) == len(header) + 1 for row in below):
        header = ["", *header]  # R gives the rows' names no header
    body, width = below if header else rows[start:], len(header or first)
    named = [at for at, cell in enumerate(header) if is_word_name(cell)]
    word = next(iter([*named, *_worded(body, width)]), 0)
    others = [at for at in range(width) if at != word]
    if header:
        others = [at for at in others if not is_index_name(header[at]) or at > word]
        numbered = [at for at in others if _DIMENSION.fullmatch(header[at])]
        if 1 < len(numbered) < len(others):
            unused = [header[at] for at in others if at not in numbered]
            warn(f"{name}: left out the columns {some(unused)}, which are no numbered dimensions.")
            others = numbered
    elif word == 1 and all(row[0].isdecimal() for row in body):
        others = others[1:]  # row numbers
    if body[1:] and all(not row[word:] or _is_no_word(row[word]) for row in body):
        raise csv.Error("there is no column of words")
    if not others:
        raise csv.Error("there is no column of numbers")
    return Layout(start + bool(header), word, others, width)
