"""Pick documents by what a table says of them."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from ..runtime.errors import RobustgramError, UsageError, counted, some, warn
from .entries import Entry
from .tables import Table, plain


def _ordered(text: str) -> tuple[float, str] | None:
    try:
        return float(text), ""
    except ValueError:
        return None


def matches(cell: str, wanted: str) -> bool:
    low, dots, high = wanted.partition("..")
    if cell == wanted or not dots or not cell:
        return cell == wanted
    numbers = [_ordered(text) for text in (low or "-inf", cell, high or "inf")]
    if numbers[0] and numbers[1] and numbers[2]:
        return numbers[0] <= numbers[1] <= numbers[2]
    return low <= cell and cell[: len(high)] <= high  # so 1860-12-03 lies in 1790..1860


class Where:
    """Conditions on one column are alternatives, and those on different columns must all hold."""

    def __init__(self, conditions: Sequence[str]) -> None:
        self.wanted: dict[str, list[str]] = defaultdict(list)
        self._seen: dict[str, dict[str, None]] = defaultdict(dict)
        self._conditions, self._met = conditions, False
        for condition in conditions:
            column, equals, value = condition.partition("=")
            if not (column.strip() and equals):
                raise UsageError(
                    f"--where takes COLUMN=VALUE or COLUMN=LOW..HIGH, not {condition!r}."
                )
            self.wanted[plain(column)].append(plain(value))

    def places(self, table: Table) -> list[int]:
        return [table.place(column, "--where") for column in self.wanted]

    def __bool__(self) -> bool:
        return bool(self.wanted)

    def __call__(self, cells: Sequence[str]) -> bool:
        """`cells` are those at `places`."""
        pairs = list(zip(self.wanted.items(), cells, strict=False))
        met = all(any(matches(plain(cell), v) for v in values) for (_, values), cell in pairs)
        self._met |= met
        for (column, _), cell in () if self._met else pairs:
            if len(self._seen[column]) < 1000:
                self._seen[column][cell] = None
        return met

    def require_match(self) -> None:
        if self.wanted and not self._met:
            held = "; ".join(f"{name} has {some(list(v), 8)}" for name, v in self._seen.items())
            raise RobustgramError(
                f"No document matches --where {' and '.join(self._conditions)}: "
                f"{held or 'the table has no rows'}. Check the values."
            )


def _aliases(entry: Entry) -> list[str]:
    """The ways in which a table may name a file, from the most exact."""
    place = entry.place.with_suffix("") if entry.packed else entry.place
    paths = PurePosixPath(entry.name.replace("\\", "/")), entry.place, place
    tails = ["/".join(path.parts[at:]) for path in paths for at in range(len(path.parts))]
    return [plain(name) for name in (*tails, str(place.with_suffix("")), place.stem)]


def described(entries: Sequence[Entry], table: Table) -> list[list[str] | None]:
    """Each entry's row. The column that names the most files is taken to be their names."""
    rows, aliases = list(table.rows(list(range(len(table.columns))))), list(map(_aliases, entries))

    def matched(place: int) -> list[list[int]]:
        named = defaultdict(list)
        for at, (_, cells) in enumerate(rows):
            named[plain(cells[place].replace("\\", "/").removeprefix("./"))].append(at)
        return [next((named[name] for name in names if name in named), []) for names in aliases]

    best = max(map(matched, range(len(table.columns))), key=lambda m: sum(map(bool, m)), default=[])
    if not any(best):
        raise RobustgramError(
            f"{table.name} matches no document: none of its columns, {some(table.columns, 30)}, "
            f"names a file such as {some([str(entry.place) for entry in entries], 2)}. Add one."
        )
    owners: dict[int, Entry] = {}
    for entry, found in zip(entries, best, strict=True):
        if len(found) > 1:
            first, second = (rows[at][0] for at in found[:2])
            raise RobustgramError(
                f"{table.name}, lines {first} and {second}: both name {entry.name}. Remove one."
            )
        if found and (other := owners.setdefault(found[0], entry)) is not entry:
            raise RobustgramError(
                f"{table.name}, line {rows[found[0]][0]}: it may mean {other.name} or "
                f"{entry.name}. Give the folder and the ending too."
            )
    if lacking := [
        str(entry.place) for entry, found in zip(entries, best, strict=True) if not found
    ]:
        warn(f"{table.name} has no row for {counted(len(lacking), 'file')}: {some(lacking)}.")
    if spare := [number for at, (number, _) in enumerate(rows) if at not in owners]:
        warn(
            f"{table.name} names no file of the corpus on {counted(len(spare), 'line')}: "
            f"{some(spare)}."
        )
    return [rows[found[0]][1] if found else None for found in best]
