"""Read test files: word pairs with a score, or analogy questions."""

import csv
import math
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from ..errors import RobustgramError, counted, warn
from ..text import word_lists
from ..text.word_lists import DELIMITERS, numbered_lines

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_HEADER = re.compile(r"word.?1|w1|score|similarity|rating", re.IGNORECASE)
_LAYOUT = "Each line needs two words and a score, or the four words of an analogy."


@dataclass(frozen=True)
class Judgements:
    path: Path
    rows: list[list[str]]  # two words each, or four
    scores: list[float] | None  # None for analogies

    def lowered(self) -> Self:
        return replace(self, rows=[[word.lower() for word in row] for row in self.rows])


def _score(cell: str) -> float | None:
    value = float(cell.replace(",", ".").replace("−", "-")) if _is_number(cell) else math.inf
    return value if math.isfinite(value) else None


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.replace("−", "-")))


def _is_pair(cells: list[str]) -> bool:
    return len(cells) == 3 and _score(cells[2]) is not None


def _refuse(path: Path, number: int, line: str, problem: str) -> RobustgramError:
    return RobustgramError(f"{path}, line {number}: {problem} in {line[:80]!r}. {_LAYOUT}")


def _pairs(path: Path, lines: dict[int, str], delimiter: str) -> Judgements:
    rows: list[list[str]] = []
    scores: list[float] = []
    headers = 0
    for number, line in lines.items():
        cells = word_lists.cells(line, delimiter)
        if _is_pair(cells):
            rows.append(cells[:2])
            scores.append(_score(cells[2]) or 0.0)
        elif line.startswith("#"):
            continue
        elif not rows and headers < 5 and (len(cells) == 1 or not _is_number(cells[-1])):
            headers += 1
            if not _HEADER.search(line):
                warn(f"{path}, line {number}: took {line[:80]!r} for a header, as it has no score.")
        elif len(cells) == 3:
            raise _refuse(path, number, line, f"the score {cells[2]!r} is not a number")
        else:
            raise _refuse(path, number, line, f"found {counted(len(cells), 'column')}")
    return Judgements(path, rows, scores)


def _analogies(path: Path, lines: dict[int, str], delimiter: str, sectioned: bool) -> Judgements:
    rows = []
    for number, line in lines.items():
        if not line.startswith(("#", ":")):
            cells = word_lists.cells(line, delimiter)
            if len(cells) != 4:
                raise _refuse(path, number, line, f"found {counted(len(cells), 'column')}")
            numbers = sum(map(_is_number, cells))
            if numbers % 4 and not sectioned:
                raise _refuse(path, number, line, "cannot tell which of 4 columns to use")
            rows.append(cells)
    return Judgements(path, rows, None)


def read_judgements(path: Path) -> Judgements:
    lines = numbered_lines(path)
    sample = [line for line in lines.values() if not line.startswith(("#", ":"))][:200]
    if not sample:
        raise RobustgramError(f"{path} holds no pairs or questions. {_LAYOUT}")
    try:
        split = {mark: [word_lists.cells(line, mark) for line in sample] for mark in DELIMITERS}
        pairs = {mark: sum(map(_is_pair, rows)) for mark, rows in split.items()}
        fours = {mark: sum(len(row) == 4 for row in rows) for mark, rows in split.items()}
        if any(pairs.values()) and 2 * max(pairs.values()) >= max(fours.values()):
            return _pairs(path, lines, max(pairs, key=pairs.__getitem__))
        if not any(fours.values()):
            raise RobustgramError(
                f"{path}: no line has three columns that end in a score, or four words. "
                f"The first is {sample[0][:80]!r}. {_LAYOUT}"
            )
        delimiter = max(fours, key=fours.__getitem__)
        sectioned = any(line.startswith(":") for line in lines.values())
        return _analogies(path, lines, delimiter, sectioned)
    except csv.Error as error:
        raise RobustgramError(f"{path} is not a test file: {error}. {_LAYOUT}") from None
