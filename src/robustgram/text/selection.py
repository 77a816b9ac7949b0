"""Pick documents by what a table says of them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import PurePosixPath

from ..options import Options
from ..runtime.errors import RobustgramError, UsageError, counted, some, warn
from .columns import Condition, Reading, warn_of_century
from .entries import Entry
from .tables import Table, plain


class Where:
    """Conditions on one column are alternatives, and those on different columns must all hold.

    `survey` gives all the cells of a column, should the reading of one cell depend on the others.
    """

    def __init__(self, options: Options, survey: Callable[[str], Iterable[str]]) -> None:
        self.wanted: dict[str, list[Condition]] = defaultdict(list)
        self._seen: dict[str, dict[str, None]] = defaultdict(dict)
        self._conditions, self._met = options.where, False
        self._unplaced, self._examples = Counter[str](), dict[str, str]()
        readings: dict[str, Reading] = {}
        for condition in options.where:
            column, equals, value = condition.partition("=")
            if not ((column := plain(column)) and equals):
                raise UsageError(
                    f"--where takes COLUMN=VALUE or COLUMN=LOW..HIGH, not {condition!r}."
                )
            readings.setdefault(column, Reading(column, options, partial(survey, column)))
            self.wanted[column].append(Condition(value, readings[column]))

    def places(self, table: Table) -> list[int]:
        return [table.place(column, "--where") for column in self.wanted]

    def __bool__(self) -> bool:
        return bool(self.wanted)

    def __call__(self, cells: Sequence[str]) -> bool:
        """Whether a document is wanted, by its cells in the columns of `wanted`."""
        unplaced = []
        for (column, conditions), cell in zip(self.wanted.items(), cells, strict=False):
            if not self._met and len(self._seen[column]) < 1000:
                self._seen[column][cell] = None
            if True not in (answers := [condition.met(cell) for condition in conditions]):
                if None not in answers:
                    return False
                unplaced.append((column, cell))
        for column, cell in unplaced:
            self._unplaced[column] += 1
            self._examples[column] = self._examples.get(column) or cell
        self._met |= not unplaced
        return not unplaced

    def finish(self) -> None:
        """Warn of the cells that could not be placed, and fail if nothing matched."""
        for column, number in self._unplaced.items():
            example = self._examples[column][:40]
            warn(
                f"--where left out {counted(number, 'document')} whose {column!r} cannot be "
                f"placed, such as {repr(example) if example else 'an empty cell'}."
            )
        for column, conditions in self.wanted.items():
            if cell := max(condition.century_guessed for condition in conditions):
                warn_of_century(column, cell)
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
