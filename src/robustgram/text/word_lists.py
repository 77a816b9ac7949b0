"""Read files that list words: one, a pair or a group on each line."""

import csv
from pathlib import Path

from ..runtime.errors import RobustgramError
from .files import read_text

DELIMITERS = "\t;, "


def cells(line: str, delimiter: str, keep_empty: bool = False) -> list[str]:
    if delimiter == " ":
        return line.split()
    # Quotes come from a spreadsheet only where they pair up; a lone one is part of a word.
    quote = None if line.count('"') % 2 else '"'
    (row,) = csv.reader([line], delimiter=delimiter, skipinitialspace=True, quotechar=quote)
    return [cell.strip() for cell in row if keep_empty or cell.strip()]


def numbered_lines(path: Path, encoding: str = "utf-8") -> dict[int, str]:
    """The lines of a file that are not blank, by their numbers from 1."""
    numbered = enumerate("".join(read_text(path, encoding)).split("\n"), 1)
    return {
        number: line.strip(" \xa0") for number, line in numbered if line.strip(DELIMITERS + "\xa0")
    }


def read_groups(path: Path, layout: str, sizes: range) -> dict[int, list[str]]:
    """The words on each line, parted by the first of DELIMITERS that the line has.

    Where a line may hold one word only, spaces do not part it, so that it can be a phrase.
    """
    groups = {}
    for number, line in numbered_lines(path).items():
        line = line.strip()
        if line == "#" or line.startswith("# "):  # a hashtag is a word
            continue
        marks = DELIMITERS.strip(" ") if sizes.start == 1 else DELIMITERS
        try:
            groups[number] = cells(line, next((mark for mark in marks if mark in line), "\t"))
        except csv.Error:
            groups[number] = []
        if len(groups[number]) not in sizes:
            raise RobustgramError(f"{path}, line {number}: cannot use {line[:80]!r}. {layout}")
    if not groups:
        raise RobustgramError(f"{path} lists no words. {layout}")
    return groups
