"""Pick documents by what a table says of them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from ..options import Options
from ..runtime.errors import RobustgramError, UsageError, counted, some, warn
from .columns import Condition, Reading, warn_of_century
from .tables import plain


def column_of(condition: str) -> str:
    """The column that a condition of --where tests."""
    column, equals, _ = condition.partition("=")
    if not (plain(column) and equals):
        raise UsageError(f"--where takes COLUMN=VALUE or COLUMN=LOW..HIGH, not {condition!r}.")
    return plain(column)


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
            column, value = column_of(condition), condition.partition("=")[2]
            readings.setdefault(column, Reading(column, options, partial(survey, column)))
            self.wanted[column].append(Condition(value, readings[column]))

    def __bool__(self) -> bool:
        return bool(self.wanted)

    def __call__(self, cells: Sequence[str], documents: int = 1) -> bool:
        """Whether documents are wanted, by their cells in the columns of `wanted`."""
        unplaced = []
        for (column, conditions), cell in zip(self.wanted.items(), cells, strict=False):
            if not self._met and len(self._seen[column]) < 1000:
                self._seen[column][cell] = None
            if True not in (answers := [condition.met(cell) for condition in conditions]):
                if None not in answers:
                    return False
                unplaced.append((column, cell))
        for column, cell in unplaced:
            self._unplaced[column] += documents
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
                + (" Write dates as in 1860-12-31, and numbers as in 1200.5." if example else "")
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
