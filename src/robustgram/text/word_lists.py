"""Read files that list words: one, a pair or a group on each line."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from ..runtime.errors import RobustgramError, counted, some, warn
from .files import read_text

DELIMITERS = "\t;, "
MISSING = "", "na", "n/a", "nan", "null", "none", "-", "?", "#n/a"  # in place of a number
_WORD_NAMES = "word", "words", "term", "terms"
_ITEM_NAMES = "item", "items", "token", "tokens", "lemma", "keyword", "keywords"
_NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+−]?\d+)?")
_FIGURE = re.compile(r"[-+−(<$£€]*\s*[.,]?\d[\d.,:/'\s-]*([eE][-+]?\d+)?\s*[%)€]?")
_INDEX_NAME = re.compile(r"|unnamed: [\d.]+|index|\.\.\.1", re.IGNORECASE)
_BLANK = re.compile(r'(?:[\t;, \xa0]|"")*|"?sep=."?')  # the last is a hint for Excel
_ROW = re.compile(r'^(?:(?:"(?:[^"]|"")*+"|[^"\t;,\n]*+)(?:[\t;,]|$))+', re.MULTILINE)
_QUOTED = re.compile(r'(?:(?:"[^"]*"|[^\s"]+)(?:\s+|$))+')


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_index_name(name: str) -> bool:
    """Whether pandas or R would give this header to a column of row numbers."""
    return bool(_INDEX_NAME.fullmatch(name))


def is_word_name(name: str) -> bool:
    """Whether this header is a usual one for a column of words."""
    return name.lower() in (*_WORD_NAMES, *_ITEM_NAMES)


def cells(line: str, delimiter: str, keep_empty: bool = False) -> list[str]:
    if delimiter == " ":
        quoted = '"' in line and _QUOTED.fullmatch(line)  # as R writes them
        return [c.strip('"') for c in re.findall(r'"[^"]*"|\S+', line)] if quoted else line.split()
    # Quotes come from a spreadsheet only where they pair up; a lone one is part of a word.
    quote = None if line.count('"') % 2 else '"'
    (row,) = csv.reader([line], delimiter=delimiter, skipinitialspace=True, quotechar=quote)
    return [cell.strip() for cell in row if keep_empty or cell.strip()]


def numbered_lines(path: Path, encoding: str = "utf-8") -> dict[int, str]:
    """The lines of a file that are not blank, by their numbers from 1."""
    text = "".join(read_text(path, encoding))
    if path.suffix.lower() == ".csv":  # a cell's line breaks move below its row, so numbers stay
        text = _ROW.sub(lambda row: row[0].replace("\n", " ") + "\n" * row[0].count("\n"), text)
    numbered = enumerate(text.split("\n"), 1)
    return {number: line.strip(" \xa0") for number, line in numbered if not _BLANK.fullmatch(line)}


def _is_comment(line: str) -> bool:
    return line.strip(DELIMITERS) == "#" or line.strip().startswith("# ")  # a hashtag is a word


def _split(line: str, delimiter: str) -> list[str]:
    try:
        return cells(line, delimiter, keep_empty=True)
    except csv.Error:
        return [line]


def _numbered_from(rows: list[list[str]]) -> int | None:
    """The first row that starts with a row number, if a table has a column of those."""
    at = next((at for at, row in enumerate(rows[:6]) if row[1:] and row[0].isdecimal()), None)
    if at is None or not all(row[1:] and row[0].isdecimal() for row in rows[at:]):
        return None
    header, body = rows[at - 1] if at else [], rows[at:]
    if len(header) == len(body[0]) and is_index_name(header[0]):
        return at
    # R gives the column no header. Then only its counting tells it from a column of items.
    numbers = [int(row[0][:18]) for row in body]
    counting = numbers[0] < 2 and numbers == list(range(numbers[0], numbers[0] + len(body)))
    worded = not any(is_number(row[1]) for row in body)
    return at if counting and worded and len(body) > 1 and len(header) < len(body[0]) else None


def without_row_numbers(lines: dict[int, str]) -> tuple[dict[int, str], int]:
    """The lines without the row numbers that pandas and R add, and their header's line or 0."""
    numbers = [number for number, line in lines.items() if not line.startswith("#")]
    for mark in DELIMITERS:
        top = [_split(lines[number], mark) for number in numbers[:20]]
        if _numbered_from(top) is None:
            continue
        rows = [_split(lines[number], mark) for number in numbers]
        if (at := _numbered_from(rows)) is None:
            continue
        width = len(rows[at]) - 1
        kept = {
            number: row[1:] if place >= at else row[-width:]
            for place, (number, row) in enumerate(zip(numbers, rows, strict=True))
        }
        joined = {number: "\t".join(row) + "\t" * (width == 1) for number, row in kept.items()}
        header = numbers[at - 1] if at and len(rows[at - 1]) >= width else 0
        again = without_row_numbers({n: line for n, line in joined.items() if line.strip()})
        return again[0], header
    return lines, 0


def _listing(path: Path) -> tuple[dict[int, str], int]:
    lines = numbered_lines(path)
    return without_row_numbers({n: line for n, line in lines.items() if not _is_comment(line)})


def _groups(path: Path, lines: dict[int, str], layout: str, sizes: range) -> dict[int, list[str]]:
    groups = {}
    for number, line in lines.items():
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


def read_groups(path: Path, layout: str, sizes: range) -> dict[int, list[str]]:
    """The words on each line, parted by the first of DELIMITERS that the line has.

    Where a line may hold one word only, spaces do not part it, so that it can be a phrase.
    """
    lines, header = _listing(path)
    return _groups(
        path, {n: line.strip() for n, line in lines.items() if n > header}, layout, sizes
    )


def _grid(lines: dict[int, str]) -> tuple[dict[int, list[str]], list[int]]:
    """The rows, if the lines are a table of several columns, and the lines of its title."""
    best: tuple[int, dict[int, list[str]], list[int]] = 1, {}, []
    for mark in DELIMITERS.strip(" "):
        rows = {number: _split(line, mark) for number, line in lines.items()}
        first = next((number for number, row in rows.items() if sum(map(bool, row)) > 1), 0)
        title = [number for number in rows if number < first]
        body = {number: row for number, row in rows.items() if first and number >= first}
        even = sum(len(row) == len(rows[first]) for row in body.values())
        if len(title) < 4 and even > max(best[0], len(body) / 2):
            width = len(rows[first])
            best = even, {n: row + [""] * (width - len(row)) for n, row in body.items()}, title
    return best[1:]


def _holds_numbers(column: Sequence[str]) -> bool:
    filled = [cell for cell in column if cell.lower() not in MISSING]
    return 2 * sum(1 for cell in filled if _FIGURE.fullmatch(cell)) > len(filled)


def _column_of_words(path: Path, rows: list[list[str]], headed: bool) -> list[str] | None:
    """A table's words, or None if nothing shows that it is more than a list."""
    figured = [any(map(_FIGURE.fullmatch, row)) for row in rows[:3]]
    if figured == [False, False, True] and any(map(is_word_name, rows[1])):
        rows = rows[1:]  # the header has two rows
    first, columns = rows[0], list(zip(*rows[1:], strict=False))
    for names in (_WORD_NAMES, _ITEM_NAMES):
        if named := [at for at, name in enumerate(first) if name.lower() in names]:
            if names is _ITEM_NAMES and not (headed or any(map(_holds_numbers, columns))):
                warn(f"{path}: took the first line for a header, and read {first[named[0]]!r}.")
            return [*columns[named[0]]]
    numeric = [at for at, column in enumerate(columns) if _holds_numbers(column)]
    worded = [at for at, column in enumerate(columns) if at not in numeric and any(column)]
    headed = headed or any(first[at] and not _holds_numbers([first[at]]) for at in numeric)
    if len(worded) == 1 and (headed or numeric):
        return [first[worded[0]]] * (not headed) + [*columns[worded[0]]]
    if headed or (numeric and worded):
        raise RobustgramError(
            f"{path} is a table that starts {some(first, 8)}. Which column has the words? "
            "Give that one the header 'word', or save it alone."
        )
    return None


def read_list(path: Path, layout: str, most: int) -> list[str]:
    """The words of a list, or of a table's column of words."""
    lines, header = _listing(path)
    (rows, title), is_sheet = _grid(lines), path.suffix.lower() in (".csv", ".tsv")
    words = _column_of_words(path, list(rows.values()), bool(header)) if rows else None
    if words is None:
        if is_sheet and len(rows) > 2:
            warn(
                f"{path}: took every column for words, from the first line on. "
                "To use only one, give it the header 'word'."
            )
        groups, title = _groups(path, lines, layout, range(1, most + 1)), []
        for number in list(groups)[: min(4, len(groups) - 1)] if is_sheet and not header else ():
            if is_word_name(name := groups[number][0]) and not groups[number][1:]:
                header = number
                if name.lower() in _ITEM_NAMES:
                    warn(f"{path}: took {name!r} for a header. To keep it, put 'word' above it.")
            if header or " " not in lines[number].strip():  # a lone word is no title
                break
        title = [number for number in groups if number < header]
        words = [word for number, group in groups.items() if number > header for word in group]
    if title:
        warn(f"{path}: took {counted(len(title), 'line')} above the table for a title.")
    if not any(words):
        raise RobustgramError(f"{path} lists no words. {layout}")
    return [word for word in words if word]
