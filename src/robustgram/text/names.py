"""The columns that a file's name and folder give each of its documents.

A file's *cells* are its values in those columns, and its *stem* is its path without the ending.
Wherever a dictionary is keyed by `file`, the key is the file's `Entry.name`.
"""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date as calendar_date
from pathlib import PurePosixPath

from ..runtime.errors import UsageError, counted, list_some, warn
from .entries import Entry
from .values import meanings

_YEAR = r"(?<!\d)(1\d{3}|20\d\d)"  # from 1000 to 2099
# A day such as "1854-03-11" or "18540311", or a month such as "1854_03". The groups are the year,
# the separator, the month and the day, and then the month of a date that has no day.
_DATE = re.compile(rf"{_YEAR}(?:([-_./]?)([01]\d)\2([0-3]\d)|[-_/]([01]\d))(?!\d)")
# "1854", "1854-1860" or "1850s". The groups are the year, the last year, and the "s" of a decade.
_YEARS = re.compile(rf"{_YEAR}(?:[-–_]{_YEAR}|(?<=0)(s)(?![a-z]))?(?!\d)")
_ENDINGS = re.compile(r"(\.[a-z][a-z0-9]{0,6}){1,2}$", re.IGNORECASE)  # ".txt" or ".txt.gz"
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"(\d+)")
_LETTERS = re.compile(r"[^\W\d_]+")
_SHORTEST_ID = 4  # digits. Months, days and the ends of ranges such as 1871-72 are shorter.

_PART = re.compile(r"\{([^{}]+)\}")  # of the pattern of --names, such as "{year}"
_MOST_PARTS = 12
_ADVICE = 'Write the pattern as in "{year}-{speaker}", with * for a part that is not wanted.'


def _date_cells(name: str) -> dict[str, str]:
    """The cells "year" and "date" that a name gives, if it has just one year, range or decade."""
    periods = set(_YEARS.findall(name))
    if len(periods) > 1:
        return {}
    for year, _, month, day, lone_month in _DATE.findall(name):
        date = f"{year}-{month}-{day}" if day else f"{year}-{lone_month}"
        value, _ = meanings(date)
        if value and value.kind == "date":
            return {"year": year, "date": date}
    if not periods:
        return {}
    year, last_year, decade_mark = periods.pop()
    period = f"{year}..{last_year}" if last_year else year + decade_mark
    return {"year": period, "date": period}


def _may_be_date(number: str) -> bool:
    """Whether a run of digits may be a year that has come, or a date such as 18540311."""
    year = number[:4]
    if not re.fullmatch(_YEAR, year) or int(year) > calendar_date.today().year:
        return False
    return len(number) == 4 or bool(_DATE.fullmatch(number))


def _id_slots(stems: Sequence[str]) -> set[int]:
    """The slots that hold IDs, in names of one shape such as fic_1851_1907 and fic_1860_8554.

    Slot 0 is each name's first number, and so on. IDs are sought only if some slot may be a date in
    every name.
    """
    slots = list(zip(*map(_NUMBER.findall, stems), strict=True))
    date_slots = {slot for slot, numbers in enumerate(slots) if all(map(_may_be_date, numbers))}
    if not date_slots:
        return set()
    id_slots = set()
    for slot, numbers in enumerate(slots):
        if slot not in date_slots:
            if max(map(len, numbers)) >= _SHORTEST_ID:
                id_slots.add(slot)
        elif slot - 1 in date_slots:
            # Two dates may be a range, but a range does not end before it starts.
            ranges = zip(slots[slot - 1], numbers, strict=True)
            if any(end < start for start, end in ranges):
                id_slots.add(slot)
    return id_slots


def _without_ids(stems: Mapping[str, str]) -> dict[str, str]:
    """Each file's stem with # for the numbers that are IDs, since an ID may look like a year.

    In fic_1851_1907, 1907 is an ID if other names of that shape have, say, 8554 in its place.
    """
    files_by_shape = defaultdict(list)
    for file, stem in stems.items():
        shape = _LETTERS.sub("a", _NUMBER.sub("0", stem))  # such as "a_0_0"
        files_by_shape[shape].append(file)

    masked_stems = dict(stems)
    for files in files_by_shape.values():
        id_slots = _id_slots([stems[file] for file in files])
        if not id_slots:
            continue
        for file in files:
            pieces = _NUMBER.split(stems[file])  # The numbers are at the odd indices.
            for slot in id_slots:
                pieces[2 * slot + 1] = "#"
            masked_stems[file] = "".join(pieces)
    return masked_stems


def _dates_in_names(stems: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """The date cells that each file's own name gives, from each file's path without its ending."""
    names = _without_ids({file: stem.rpartition("/")[2] for file, stem in stems.items()})
    dates = {file: _date_cells(name) for file, name in names.items()}
    # Among names such as 0001 and 0002, 1801 is a serial number too. So a name gives no date if
    # another name that differs only in its digits gives none.
    forms = {file: _DIGIT.sub("0", name) for file, name in names.items()}
    serial_forms = {forms[file] for file, cells in dates.items() if not cells}
    return {file: {} if forms[file] in serial_forms else cells for file, cells in dates.items()}


def _parse_pattern(pattern: str) -> tuple[re.Pattern[str], list[str]]:
    """The pattern of --names as a regular expression, and the column of each of its groups."""
    pieces = _PART.split(pattern.replace("\\", "/"))
    literals = pieces[::2]  # before, between and after the parts
    columns = pieces[1::2]
    repeats_a_column = len(set(columns)) < len(columns)
    if not columns or repeats_a_column or len(columns) + pattern.count("*") > _MOST_PARTS:
        raise UsageError(
            f"--names {pattern!r} must name from 1 to {_MOST_PARTS} parts, each once. {_ADVICE}"
        )
    if "" in literals[1:-1]:
        raise UsageError(
            f"--names {pattern!r} has two parts with nothing between them, so it is unclear where "
            f"the first part ends. {_ADVICE}"
        )
    expression = "([^/]+?)".join(map(_wildcard_expression, literals))
    return re.compile(f"(?:.*/)?{expression}", re.IGNORECASE), columns


def _wildcard_expression(text: str) -> str:
    """The regular expression of a text in which * stands for anything but a slash."""
    return "[^/]*".join(map(re.escape, text.split("*")))


def part_names(pattern: str) -> list[str]:
    """The columns that the pattern of --names gives."""
    if not pattern:
        return []
    _, columns = _parse_pattern(pattern)
    return columns


def _pattern_cells(
    pattern: str, paths: Mapping[str, PurePosixPath], stems: Mapping[str, str]
) -> dict[str, dict[str, str]]:
    """The cells that --names gives each file whose path it fits, with or without the ending."""
    expression, columns = _parse_pattern(pattern)
    cells = {}
    misfits = []
    for file, path in paths.items():
        match = expression.fullmatch(stems[file]) or expression.fullmatch(str(path))
        if match:
            cells[file] = dict(zip(columns, match.groups(), strict=True))
        else:
            misfits.append(str(path))
    if not cells:
        raise UsageError(
            f"--names {pattern!r} fits no file. The files have names such as "
            f"{list_some(misfits, 2)}. {_ADVICE}"
        )
    if misfits:
        warn(
            f"--names {pattern!r} does not fit {counted(len(misfits), 'file')}: "
            f"{list_some(misfits)}. Such files get no values from their names. Rename the files, "
            "or change the pattern."
        )
    return cells


def _path_with_folder(entry: Entry) -> PurePosixPath:
    """A file's path within its folder or archive. A bare name gets the folder that it lies in."""
    if entry.relative_path.parent.name:
        return entry.relative_path
    absolute_path = os.path.abspath(entry.name)  # noqa: PTH100 (it does not follow links)
    folder = os.path.basename(os.path.dirname(absolute_path))  # noqa: PTH119, PTH120
    return PurePosixPath(folder, entry.relative_path)


def _folder_of(path: PurePosixPath) -> str:
    return str(path.parent) if path.parent.name else ""


def named_cells(entries: Sequence[Entry], pattern: str) -> dict[str, dict[str, str]]:
    """Each file's cells: its name, its folder, any date in those, and the parts of a pattern.

    The result is keyed by `Entry.name`. A folder's date counts only if there are several folders.
    """
    paths = {entry.name: _path_with_folder(entry) for entry in entries}
    stems = {file: _ENDINGS.sub("", str(path)) for file, path in paths.items()}
    dates = _dates_in_names(stems)
    has_several_folders = len(set(map(_folder_of, paths.values()))) > 1

    cells = {}
    for file, path in paths.items():
        folder = _folder_of(path)
        date_cells = dates[file]
        if not date_cells and has_several_folders:
            date_cells = _date_cells(folder)
        cells[file] = {"file": path.name, "folder": folder, **date_cells}
    if pattern:
        for file, part_cells in _pattern_cells(pattern, paths, stems).items():
            cells[file] |= part_cells
    return cells
