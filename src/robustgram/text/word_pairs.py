"""Read test files: word pairs with a score, or analogy questions.

Such a file tests a model's vectors. A line is "tiger cat 7.35" in a test of similarity, "tiger cat"
in a list of bare pairs, and "man king woman queen" in a test of analogies.

A line that starts with # is a comment, and one that starts with a colon names a section.
"""

import csv
import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from ..runtime.errors import RobustgramError, UsageError, counted, list_some, warn
from .tables import plain
from .word_lists import (
    DELIMITERS,
    MISSING,
    Lines,
    is_number,
    numbered_lines,
    split_cells,
    without_row_numbers,
)

# The header of the first column, such as "Word 1" or "term_a".
_FIRST_NAME = re.compile(r"(word|w|term|item|token|v|x)[ _.-]?1|(word|term|item)[ _.-]?a", re.I)
# The header of the scores, such as "score" or "human mean". That may be a word of a pair too, so
# it counts only in the last column.
_SCORE_NAME = re.compile(r"(\w+[ _])?(scores?|sim|similarity|relatedness|ratings?|mean)", re.I)
_NUMBERED_HEADER = re.compile(r"0\W1(\W2(\W3)?)?")  # "0,1,2", from pandas for unnamed columns
_MOST_HEADER_LINES = 5
_LINES_SAMPLED = 200  # for the delimiter, and for the kind of test
_LAYOUT = (
    "Each line needs two words and perhaps a score, or the four words of an analogy. "
    "Pick them from a wider file with --columns."
)


@dataclass(frozen=True)
class Judgements:
    """The contents of a test file."""

    path: Path
    rows: list[list[str]]  # two words each, or four
    scores: list[float] | None  # None for analogies, and for pairs that are only listed
    sections: Sequence[str] = ()  # of each analogy

    @property
    def kind(self) -> str:
        """The kind of test: "similarity", "analogy", or "pairs" for pairs without scores."""
        if self.scores:
            return "similarity"
        return "analogy" if len(self.rows[0]) == 4 else "pairs"

    def warn_if_thin(self, covered: int) -> None:
        """Warn if `covered`, the number of rows whose words a model knows, is under half of all."""
        if 0 < 2 * covered < len(self.rows):
            noun = "question" if self.kind == "analogy" else "pair"
            warn(
                f"{self.path}: the model's vocabulary covers only {covered:,} of "
                f"{counted(len(self.rows), noun)}. The score comes from those {noun}s alone, which "
                "have frequent words and are easier, so do not compare it with published scores."
            )

    def lowered(self) -> Self:
        """The same test with its words in lower case."""
        return replace(self, rows=[list(map(str.lower, row)) for row in self.rows])


def read_judgements(
    path: Path, columns: Sequence[int | str] | None = None, encoding: str = "utf-8"
) -> Judgements:
    """Read a test file. `columns` picks some of a wider one's, by name or by number from 1."""
    lines = numbered_lines(path, encoding)
    try:
        lines = (
            _pick_columns(path, lines, columns)
            if columns
            else _without_data_frame_labels(path, lines)
        )
        return _parse(path, lines)
    except csv.Error as error:
        raise RobustgramError(f"{path} is not a test file: {error}. {_LAYOUT}") from None


def _line_error(path: Path, number: int, line: str, problem: str) -> RobustgramError:
    return RobustgramError(f"{path}, line {number}: {problem} in {line[:80]!r}. {_LAYOUT}")


def _width_error(path: Path, number: int, line: str, cells: list[str]) -> RobustgramError:
    return _line_error(path, number, line, f"found {counted(len(cells), 'column')}")


def _empty_file_error(path: Path) -> RobustgramError:
    return RobustgramError(f"{path} holds no pairs or questions. {_LAYOUT}")


def _sample_of(lines: Lines) -> list[str]:
    """The first lines that are neither comments nor the names of sections."""
    return [line for line in lines.values() if not line.startswith(("#", ":"))][:_LINES_SAMPLED]


# Cutting a file down to its words and scores


def _without_data_frame_labels(path: Path, lines: Lines) -> Lines:
    """The lines without the row numbers and the header that pandas and R add to a data frame."""
    lines, header_line = without_row_numbers(lines)
    if not header_line and len(lines) > 1:
        first, second = list(lines)[:2]
        # Above more numbers, "0 1" would be a pair of items.
        if _NUMBERED_HEADER.fullmatch(lines[first]) and not lines[second][0].isdecimal():
            header_line = first
    above_header = [line for number, line in lines.items() if number < header_line]
    titles = [line for line in above_header if not line.startswith("#")]
    if titles:
        warn(
            f"{path}: took {list_some(titles)} for a title and left it out, because it stands "
            "above the header. Any pairs must stand below the header."
        )
    return {number: line for number, line in lines.items() if number > header_line}


def _delimiter_for(sample: list[str], n_columns: int) -> str:
    """The first of `DELIMITERS` that cuts enough of these lines into `n_columns` cells or more.

    Enough is at least half as many lines as the best delimiter cuts so.
    """
    n_wide_lines = {}
    for delimiter in DELIMITERS:
        widths = [len(split_cells(line, delimiter, keep_empty=True)) for line in sample]
        n_wide_lines[delimiter] = sum(1 for width in widths if width >= n_columns)
    most = max(n_wide_lines.values())
    return next(delimiter for delimiter in DELIMITERS if 2 * n_wide_lines[delimiter] >= most)


def _find_header(
    path: Path, rows: dict[int, list[str]], names: set[str], first_line: str
) -> tuple[int, list[str]]:
    """The number and the plain cells of the first line that has all these names."""
    for number, row in rows.items():
        header = [plain(cell.lstrip("#")) for cell in row]
        if names.issubset(header):
            return number, header
    raise RobustgramError(
        f"{path} has no header with {list_some(sorted(names))}. The file starts "
        f"{first_line[:80]!r}. Give --columns the names in the file's header, or the columns' "
        "numbers, counting from 1."
    )


def _pick_columns(path: Path, lines: Lines, columns: Sequence[int | str]) -> Lines:
    """The lines cut down to these columns, with tabs between the cells."""
    wanted = [plain(str(column)) for column in columns]
    if not 2 <= len(wanted) <= 4 or "0" in wanted:
        raise UsageError("--columns takes 2 to 4 names, or numbers from 1, as in 1,2,4.")
    wanted_numbers = [int(column) for column in wanted if column.isdecimal()]
    wanted_names = {column for column in wanted if not column.isdecimal()}

    sample = _sample_of(lines) or [""]
    delimiter = _delimiter_for(sample, n_columns=max([len(wanted), *wanted_numbers]))
    rows = {number: split_cells(line, delimiter, keep_empty=True) for number, line in lines.items()}
    header_line = 0
    header: list[str] = []
    if wanted_names:
        header_line, header = _find_header(path, rows, wanted_names, sample[0])
    indices = [int(column) - 1 if column.isdecimal() else header.index(column) for column in wanted]

    picked: Lines = {}
    for number, row in rows.items():
        line = lines[number]
        is_title = len(row) == 1 and not picked
        if number <= header_line or line.startswith("#") or is_title:
            continue
        if line.startswith(":"):
            picked[number] = line
        elif len(row) > max(indices) and row[indices[0]] and row[indices[1]]:
            picked[number] = "\t".join(row[index] for index in indices)
        else:
            raise _line_error(path, number, line, "a column of --columns is missing")
    return picked


# Telling the three kinds of test apart, and reading each


def _score(cell: str) -> float | None:
    """The finite number in a cell, with a decimal point or comma, or None."""
    text = unicodedata.normalize("NFKC", cell)  # for full-width digits
    if not is_number(text):
        return None
    score = float(text.replace(",", ".").replace("−", "-"))
    return score if math.isfinite(score) else None


def _is_scored_pair(cells: list[str]) -> bool:
    return len(cells) == 3 and _score(cells[2]) is not None


def _starts_as_header(cells: list[str]) -> bool:
    return len(cells) > 1 and bool(_FIRST_NAME.fullmatch(cells[0]))


def _parse(path: Path, lines: Lines) -> Judgements:
    """The test in these lines. A sample from the top shows its kind and its delimiter."""
    sample = _sample_of(lines)
    if not sample:
        raise _empty_file_error(path)
    # For each delimiter, how many lines would be scored pairs, bare pairs and analogies.
    n_scored = {}
    n_pairs = {}
    n_analogies = {}
    for delimiter in DELIMITERS:
        rows = [split_cells(line, delimiter) for line in sample]
        widths = list(map(len, rows))
        n_scored[delimiter] = sum(1 for cells in rows if _is_scored_pair(cells))
        n_pairs[delimiter] = widths.count(2)
        n_analogies[delimiter] = widths.count(4)
    most_scored = max(n_scored.values())
    most_pairs = max(n_pairs.values())
    most_analogies = max(n_analogies.values())

    if most_scored and 2 * most_scored >= most_analogies:
        return _scored_pairs(path, lines, delimiter=max(DELIMITERS, key=n_scored.__getitem__))
    if 2 * most_pairs > len(sample) and most_pairs >= most_analogies:
        # The first delimiter that fits is taken, since a space makes a pair of a title or a phrase.
        delimiter = next(mark for mark in DELIMITERS if 2 * n_pairs[mark] > len(sample))
        return _bare_pairs(path, lines, delimiter)
    if most_analogies:
        return _analogies(path, lines, delimiter=max(DELIMITERS, key=n_analogies.__getitem__))
    raise RobustgramError(
        f"{path}: no line has three columns that end in a score, or four words. "
        f"The first is {sample[0][:80]!r}. {_LAYOUT}"
    )


def _lacks_score(line: str, cells: list[str], delimiter: str) -> bool:
    """Whether the score's cell is there, but empty or marked as missing."""
    if len(cells) == 2:
        return len(split_cells(line, delimiter, keep_empty=True)) > 2
    return len(cells) == 3 and cells[2].lower() in MISSING


def _may_be_header(cells: list[str]) -> bool:
    """Whether a line above scored pairs may be a title or a header: it ends in no score."""
    if not cells:  # The line has only spaces, in quotes or of a rare kind.
        return False
    return len(cells) == 1 or not is_number(cells[-1])


def _is_surely_header(cells: list[str]) -> bool:
    names_scores = len(cells) != 2 and bool(_SCORE_NAME.fullmatch(cells[-1]))
    return _starts_as_header(cells) or names_scores


def _scored_pairs(path: Path, lines: Lines, delimiter: str) -> Judgements:
    """Read lines of two words and a score."""
    rows: list[list[str]] = []
    scores: list[float] = []
    unscored_lines: list[int] = []
    n_header_lines = 0
    for number, line in lines.items():
        cells = split_cells(line, delimiter)
        score = _score(cells[2]) if len(cells) == 3 else None
        if score is not None:  # This goes first, since a pair may start with a hashtag.
            rows.append(cells[:2])
            scores.append(score or 0.0)  # −0.0 becomes 0.0.
        elif line.startswith("#"):
            continue
        elif _lacks_score(line, cells, delimiter):
            unscored_lines.append(number)
        elif not rows and n_header_lines < _MOST_HEADER_LINES and _may_be_header(cells):
            n_header_lines += 1
            if not _is_surely_header(cells):
                warn(
                    f"{path}, line {number}: took {line[:80]!r} for a header and left it out, "
                    "because it has no score. If the line is a pair, add its score."
                )
        elif len(cells) == 3:
            raise _line_error(path, number, line, f"the score {cells[2]!r} is not a number")
        else:
            raise _width_error(path, number, line, cells)
    if unscored_lines:
        warn(
            f"{path}: left out {counted(len(unscored_lines), 'pair')} with no score, on lines "
            f"{list_some(unscored_lines)}. To include a pair in the test, add its score."
        )
    return Judgements(path, rows, scores)


def _has_namesakes_below(name: str, number: int, lines: Lines) -> bool:
    """Whether a name such as item1 is an item and no header, since later lines have such names."""
    namesake = re.compile(rf"\b{re.escape(name[:-1])}\d")
    return any(namesake.search(line) for later, line in lines.items() if later > number)


def _bare_pairs(path: Path, lines: Lines, delimiter: str) -> Judgements:
    """Read lines of two words."""
    rows: list[list[str]] = []
    for number, line in lines.items():
        cells = split_cells(line, delimiter)
        if line.startswith("#"):
            continue
        if not rows:
            if len(cells) == 1:
                warn(
                    f"{path}, line {number}: took {line[:80]!r} for a title and left it out, "
                    "because it is not a pair of words. If it should be a pair, add the second "
                    "word."
                )
                continue
            if _starts_as_header(cells) and not _has_namesakes_below(cells[0], number, lines):
                continue
        if len(cells) != 2:
            raise _width_error(path, number, line, cells)
        if is_number(cells[1]) and not is_number(cells[0]):
            raise _line_error(path, number, line, "found a score but only one word")
        rows.append(cells)
    if not rows:
        raise _empty_file_error(path)
    return Judgements(path, rows, None)


def _analogies(path: Path, lines: Lines, delimiter: str) -> Judgements:
    """Read lines of four words.

    A file without sections may instead be a wider table of pairs. Any sign of that is an error.
    """
    has_sections = any(line.startswith(":") for line in lines.values())
    unclear = "cannot tell which of 4 columns to use"
    rows: list[list[str]] = []
    sections = []
    section = ""
    for number, line in lines.items():
        if line.startswith(":"):
            section = line.strip(":" + DELIMITERS)
            continue
        if line.startswith("#"):
            continue
        cells = split_cells(line, delimiter)
        if len(cells) != 4:
            raise _width_error(path, number, line, cells)
        if not has_sections:
            mixes_words_and_numbers = len(set(map(is_number, cells))) > 1
            if mixes_words_and_numbers:
                raise _line_error(path, number, line, unclear)
            if not rows and _starts_as_header(cells):
                # The third name must be the first with another last character, as "word3" is
                # beside "word1". A header such as "word1, word2, kind, note" is that of pairs.
                if cells[2][:-1] != cells[0][:-1]:
                    raise _line_error(path, number, line, unclear)
                continue
        rows.append(cells)
        sections.append(section)
    if not rows:
        raise _empty_file_error(path)
    return Judgements(path, rows, None, sections)
