"""Read test files: word pairs with a score, or analogy questions."""

import csv
import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from ..runtime.errors import RobustgramError, UsageError, counted, some, warn
from . import word_lists
from .tables import plain
from .word_lists import DELIMITERS, MISSING, is_number, numbered_lines, without_row_numbers

# Headers. A score's name may be a word of a pair too, so it counts only in the last column.
_FIRST_NAME = re.compile(r"(word|w|term|item|token|v|x)[ _.-]?1|(word|term|item)[ _.-]?a", re.I)
_SCORE_NAME = re.compile(r"(\w+[ _])?(scores?|sim|similarity|relatedness|ratings?|mean)", re.I)
_LAYOUT = (
    "Each line needs two words and perhaps a score, or the four words of an analogy. "
    "Pick them from a wider file with --columns."
)


@dataclass(frozen=True)
class Judgements:
    path: Path
    rows: list[list[str]]  # two words each, or four
    scores: list[float] | None  # None for analogies, and for pairs that are only listed
    sections: Sequence[str] = ()  # of each analogy

    @property
    def kind(self) -> str:
        return "similarity" if self.scores else "analogy" if len(self.rows[0]) == 4 else "pairs"

    def warn_if_thin(self, covered: int) -> None:
        """Warn if a score rests on under half of the lines."""
        if 0 < 2 * covered < len(self.rows):
            lines = "question" if self.kind == "analogy" else "pair"
            warn(
                f"{self.path}: the vocabulary covers only {covered:,} of "
                f"{counted(len(self.rows), lines)}. The score rests on the easy {lines}s, of "
                "frequent words, so do not compare it with published scores."
            )

    def lowered(self) -> Self:
        return replace(self, rows=[[word.lower() for word in row] for row in self.rows])


def _score(cell: str) -> float | None:
    cell = unicodedata.normalize("NFKC", cell)  # full-width digits
    value = float(cell.replace(",", ".").replace("−", "-")) if is_number(cell) else math.inf
    return value if math.isfinite(value) else None


def _is_pair(cells: list[str]) -> bool:
    return len(cells) == 3 and _score(cells[2]) is not None


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and bool(_FIRST_NAME.fullmatch(cells[0]))


def _lacks_score(line: str, cells: list[str], delimiter: str) -> bool:
    """Whether the score's cell is there, but empty or marked as missing."""
    if len(cells) == 2:
        return len(word_lists.cells(line, delimiter, keep_empty=True)) > 2
    return len(cells) == 3 and cells[2].lower() in MISSING


def _refuse(path: Path, number: int, line: str, problem: str) -> RobustgramError:
    return RobustgramError(f"{path}, line {number}: {problem} in {line[:80]!r}. {_LAYOUT}")


def _pairs(path: Path, lines: dict[int, str], delimiter: str) -> Judgements:
    rows: list[list[str]] = []
    scores: list[float] = []
    unscored: list[int] = []
    headers = 0
    for number, line in lines.items():
        cells = word_lists.cells(line, delimiter)
        if _is_pair(cells):
            rows.append(cells[:2])
            scores.append(_score(cells[2]) or 0.0)
        elif line.startswith("#"):
            continue
        elif _lacks_score(line, cells, delimiter):
            unscored.append(number)
        elif not rows and headers < 5 and (len(cells) == 1 or not is_number(cells[-1])):
            headers += 1
            if not (_is_header(cells) or (len(cells) != 2 and _SCORE_NAME.fullmatch(cells[-1]))):
                warn(f"{path}, line {number}: took {line[:80]!r} for a header, as it has no score.")
        elif len(cells) == 3:
            raise _refuse(path, number, line, f"the score {cells[2]!r} is not a number")
        else:
            raise _refuse(path, number, line, f"found {counted(len(cells), 'column')}")
    if unscored:
        warn(
            f"{path}: left out {counted(len(unscored), 'pair')} with no score, "
            f"on lines {some(unscored)}."
        )
    return Judgements(path, rows, scores)


def _listed_pairs(path: Path, lines: dict[int, str], delimiter: str) -> Judgements:
    rows: list[list[str]] = []
    for number, line in lines.items():
        cells = word_lists.cells(line, delimiter)
        if line.startswith("#"):
            continue
        if not rows and len(cells) == 1:
            warn(f"{path}, line {number}: took {line[:80]!r} for a title, as it is no pair.")
            continue
        if not rows and _is_header(cells):
            alike = re.compile(rf"\b{re.escape(cells[0][:-1])}\d")  # items may be named item1
            if not any(alike.search(other) for n, other in lines.items() if n > number):
                continue
        if len(cells) != 2:
            raise _refuse(path, number, line, f"found {counted(len(cells), 'column')}")
        if is_number(cells[1]) and not is_number(cells[0]):
            raise _refuse(path, number, line, "found a score but only one word")
        rows.append(cells)
    if not rows:
        raise RobustgramError(f"{path} holds no pairs or questions. {_LAYOUT}")
    return Judgements(path, rows, None)


def _picked(path: Path, lines: dict[int, str], columns: Sequence[int | str]) -> dict[int, str]:
    """The lines cut down to these columns, with tabs between."""
    names = [plain(str(column)) for column in columns]
    if not 2 <= len(names) <= 4 or "0" in names:
        raise UsageError("--columns takes 2 to 4 names, or numbers from 1, as in 1,2,4.")
    body = [line for line in lines.values() if not line.startswith(("#", ":"))] or [""]
    least = max(len(names), *(int(name) if name.isdecimal() else 0 for name in names))

    def fitting(mark: str) -> int:
        return sum(len(word_lists.cells(line, mark, True)) >= least for line in body[:200])

    delimiter = next(
        mark for mark in DELIMITERS if fitting(mark) >= max(map(fitting, DELIMITERS)) / 2
    )
    rows = {number: word_lists.cells(line, delimiter, True) for number, line in lines.items()}
    header, start = list[str](), 0
    if named := {name for name in names if not name.isdecimal()}:
        headers = ((n, [plain(cell.lstrip("#")) for cell in row]) for n, row in rows.items())
        start, header = next((pair for pair in headers if named <= {*pair[1]}), (0, header))
        if not start:
            raise RobustgramError(
                f"{path} has no header with {some(sorted(named))}. It starts {body[0][:80]!r}. "
                "Give --columns names from it, or numbers from 1."
            )
    places = [int(name) - 1 if name.isdecimal() else header.index(name) for name in names]
    picked: dict[int, str] = {}
    for number, row in rows.items():
        if number <= start or lines[number].startswith("#") or (len(row) == 1 and not picked):
            continue
        if lines[number].startswith(":"):
            picked[number] = lines[number]
        elif len(row) > max(places) and all(row[at] for at in places[:2]):
            picked[number] = "\t".join(row[at] for at in places)
        else:
            raise _refuse(path, number, lines[number], "a column of --columns is missing")
    return picked


def _analogies(path: Path, lines: dict[int, str], delimiter: str, sectioned: bool) -> Judgements:
    rows, sections, section = list[list[str]](), [], ""
    for number, line in lines.items():
        if line.startswith(":"):
            section = line.strip(":" + DELIMITERS)
        elif not line.startswith("#"):
            cells = word_lists.cells(line, delimiter)
            if len(cells) != 4:
                raise _refuse(path, number, line, f"found {counted(len(cells), 'column')}")
            numbers = sum(map(is_number, cells))
            if numbers % 4 and not sectioned:
                raise _refuse(path, number, line, "cannot tell which of 4 columns to use")
            if rows or sectioned or not _is_header(cells):
                rows.append(cells)
                sections.append(section)
            elif cells[2][:-1] != cells[0][:-1]:  # as in word1, word2, kind, note
                raise _refuse(path, number, line, "cannot tell which of 4 columns to use")
    if not rows:
        raise RobustgramError(f"{path} holds no pairs or questions. {_LAYOUT}")
    return Judgements(path, rows, None, sections)


def _bare(path: Path, lines: dict[int, str]) -> dict[int, str]:
    """The lines without the row numbers, and the header, that pandas and R add."""
    lines, header = without_row_numbers(lines)
    first, second, *_ = *lines, 0, 0
    if not header and second and re.fullmatch(r"0\W1(\W2(\W3)?)?", lines[first]):
        header = 0 if lines[second][0].isdecimal() else first  # columns that have no names
    if titles := [line for n, line in lines.items() if n < header and not line.startswith("#")]:
        warn(f"{path}: took {some(titles)} for a title, as it is above the header.")
    return {number: line for number, line in lines.items() if number > header}


def read_judgements(
    path: Path, columns: Sequence[int | str] | None = None, encoding: str = "utf-8"
) -> Judgements:
    lines = numbered_lines(path, encoding)
    try:
        return _judgements(path, _picked(path, lines, columns) if columns else _bare(path, lines))
    except csv.Error as error:
        raise RobustgramError(f"{path} is not a test file: {error}. {_LAYOUT}") from None


def _judgements(path: Path, lines: dict[int, str]) -> Judgements:
    sample = [line for line in lines.values() if not line.startswith(("#", ":"))][:200]
    if not sample:
        raise RobustgramError(f"{path} holds no pairs or questions. {_LAYOUT}")
    split = {mark: [word_lists.cells(line, mark) for line in sample] for mark in DELIMITERS}
    pairs = {mark: sum(map(_is_pair, rows)) for mark, rows in split.items()}
    twos, fours = ({m: sum(len(r) == size for r in split[m]) for m in split} for size in (2, 4))
    if any(pairs.values()) and 2 * max(pairs.values()) >= max(fours.values()):
        return _pairs(path, lines, max(pairs, key=pairs.__getitem__))
    if max(twos.values()) > len(sample) / 2 and max(twos.values()) >= max(fours.values()):
        # A space comes last, since it would make a pair of a title or a phrase.
        return _listed_pairs(path, lines, next(m for m in twos if twos[m] > len(sample) / 2))
    if not any(fours.values()):
        raise RobustgramError(
            f"{path}: no line has three columns that end in a score, or four words. "
            f"The first is {sample[0][:80]!r}. {_LAYOUT}"
        )
    sectioned = any(line.startswith(":") for line in lines.values())
    return _analogies(path, lines, max(fours, key=fours.__getitem__), sectioned)
