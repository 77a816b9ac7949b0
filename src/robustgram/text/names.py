"""The columns that a file's name and folder give each of its documents."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date as calendar_date
from pathlib import PurePosixPath

from ..runtime.errors import UsageError, counted, some, warn
from .entries import Entry
from .values import meanings

_YEAR = r"(?<!\d)(1\d{3}|20\d\d)"
_DATE = re.compile(rf"{_YEAR}(?:([-_./]?)([01]\d)\2([0-3]\d)|[-_/]([01]\d))(?!\d)")
_YEARS = re.compile(rf"{_YEAR}(?:[-–_]{_YEAR}|(?<=0)(s)(?![a-z]))?(?!\d)")
_EXAMPLE = 'Write it as in "{year}-{speaker}", with * for a part that is not wanted.'


def _date_in(name: str) -> dict[str, str]:
    """The columns of the one date or year in a name."""
    if len(found := set(_YEARS.findall(name))) > 1:
        return {}
    for year, _, month, day, alone in _DATE.findall(name):
        date = "-".join(filter(None, (year, month or alone, day)))
        if (value := meanings(date)[0]) and value.kind == "date":
            return {"year": year, "date": date}
    years = (f"{first}..{last}" if last else first + decade for first, last, decade in found)
    return dict.fromkeys(("year", "date"), own) if (own := next(years, "")) else {}


def _is_dated(number: str) -> bool:
    """Whether a run of digits may be a year that has come, or a date such as 18540311."""
    year = number[:4]
    is_year = bool(re.fullmatch(_YEAR, year)) and int(year) <= calendar_date.today().year
    return is_year and (len(number) == 4 or bool(_DATE.fullmatch(number)))


def _without_ids(stems: Mapping[str, str]) -> dict[str, str]:
    """The names without the numbers that are IDs, since an ID may look like a year by chance.

    In fic_1851_1907, 1907 is an ID if other names of that shape have, say, 8554 in its place.
    """
    numbers = {name: re.findall(r"\d+", stem) for name, stem in stems.items()}
    by_shape = defaultdict(list)
    for name, stem in stems.items():
        shape = re.sub(r"[^\W\d_]+", "a", re.sub(r"\d+", "0", stem))
        by_shape[shape].append(name)
    masked = dict(stems)
    for names in by_shape.values():
        slots = list(zip(*(numbers[name] for name in names), strict=True))
        dated = [at for at, slot in enumerate(slots) if all(map(_is_dated, slot))]
        if not dated:
            continue
        # Months, days and the ends of ranges such as 1871-72 are short.
        ids = {at for at, slot in enumerate(slots) if at not in dated and max(map(len, slot)) > 3}
        for at in dated:
            # A range does not end before it starts.
            if at - 1 in dated and any(map(str.__lt__, slots[at], slots[at - 1])):
                ids.add(at)
        for name in names if ids else ():
            parts = re.split(r"(\d+)", stems[name])  # numbers are at the odd places
            for at in ids:
                parts[2 * at + 1] = "#"
            masked[name] = "".join(parts)
    return masked


def _pattern(text: str) -> tuple[re.Pattern[str], list[str]]:
    parts = re.split(r"\{([^{}]+)\}", text.replace("\\", "/"))
    if (
        not (names := parts[1::2])
        or len({*names}) < len(names)
        or len(names) + text.count("*") > 12
    ):
        raise UsageError(f"--names {text!r} must name from 1 to 12 parts, each once. {_EXAMPLE}")
    if "" in parts[2:-1:2]:
        raise UsageError(f"--names {text!r} has two parts with nothing between them. {_EXAMPLE}")
    between = ("[^/]*".join(map(re.escape, own.split("*"))) for own in parts[::2])
    return re.compile(f"(?:.*/)?{'([^/]+?)'.join(between)}", re.IGNORECASE), names


def part_names(pattern: str) -> list[str]:
    """The columns that --names gives."""
    return _pattern(pattern)[1] if pattern else []


def _place(entry: Entry) -> PurePosixPath:
    """A file's path within its folder or archive, or else with the folder that it lies in."""
    if entry.place.parent.name:
        return entry.place
    above = os.path.abspath(entry.name)  # noqa: PTH100 (it does not follow links)
    return PurePosixPath(os.path.basename(os.path.dirname(above)), entry.place)  # noqa: PTH119, PTH120


def named_cells(entries: Sequence[Entry], pattern: str) -> dict[str, dict[str, str]]:
    """Each file's cells: its name, its folder, any date in those, and the parts of a pattern."""
    places, cells = {entry.name: _place(entry) for entry in entries}, {}
    stems = {
        name: re.sub(r"(\.[a-z][a-z0-9]{0,6}){1,2}$", "", str(own), flags=re.I)
        for name, own in places.items()
    }
    last_parts = _without_ids({name: stem.rpartition("/")[2] for name, stem in stems.items()})
    dates = {name: _date_in(part) for name, part in last_parts.items()}
    forms = {name: re.sub(r"\d", "0", part) for name, part in last_parts.items()}
    serial = {forms[name] for name, own in dates.items() if not own}  # 1801 among 0001 is no year
    several = len({_folder(place) for place in places.values()}) > 1
    for entry in entries:
        own = {} if forms[entry.name] in serial else dates[entry.name]
        place = places[entry.name]
        own = own or _date_in(_folder(place) if several else "")
        cells[entry.name] = {"file": place.name, "folder": _folder(place)} | own
    if pattern:
        (compiled, names), unfit = _pattern(pattern), []
        for name, stem in stems.items():
            if found := compiled.fullmatch(stem) or compiled.fullmatch(str(places[name])):
                cells[name] |= zip(names, found.groups(), strict=True)
            else:
                unfit.append(str(places[name]))
        if len(unfit) == len(stems):
            raise UsageError(
                f"--names {pattern!r} fits no file, such as {some(unfit, 2)}. {_EXAMPLE}"
            )
        if unfit:
            warn(f"--names {pattern!r} does not fit {counted(len(unfit), 'file')}: {some(unfit)}.")
    return cells


def _folder(place: PurePosixPath) -> str:
    return str(place.parent) if place.parent.name else ""
