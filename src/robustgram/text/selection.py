"""Pick documents by what a table says of them.

A cell is *unplaced* if it neither meets a condition nor fails it, as with "unknown" or an empty
cell under year=1850..1859. Its document is left out, with a warning.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from ..options import Options
from ..runtime.errors import RobustgramError, UsageError, counted, list_some, warn
from .column_reading import Reading, warn_of_century
from .conditions import Condition
from .tables import plain

_MOST_CELLS_REMEMBERED = 1000  # of a column, for the message that nothing matches


def column_of(condition: str) -> str:
    """The plain name of the column that a condition of --where tests."""
    column, equals, _ = condition.partition("=")
    if not (plain(column) and equals):
        raise UsageError(f"--where takes COLUMN=VALUE or COLUMN=LOW..HIGH, not {condition!r}.")
    return plain(column)


class Where:
    """The conditions of --where, as a test of documents.

    Conditions on one column are alternatives, and those on different columns must all hold.
    `survey` gives all the cells of a column, should the reading of one cell depend on the others.

    The attribute `conditions` is keyed by the tested columns. Call the object with each document's
    cells in those columns, in that order, and call `finish` after the last document.
    """

    def __init__(self, options: Options, survey: Callable[[str], Iterable[str]]) -> None:
        self._written_conditions = options.where
        self._any_matched = False
        # The rest are by column. The distinct cells are the keys of a dict, to keep their order.
        self._distinct_cells: dict[str, dict[str, None]] = defaultdict(dict)
        self._n_unplaced: Counter[str] = Counter()
        self._unplaced_example: dict[str, str] = {}
        self.conditions: dict[str, list[Condition]] = defaultdict(list)

        readings: dict[str, Reading] = {}
        for condition in options.where:
            column = column_of(condition)
            if column not in readings:
                readings[column] = Reading(column, options, partial(survey, column))
            _, _, wanted_value = condition.partition("=")
            self.conditions[column].append(Condition(wanted_value, readings[column]))

    def __call__(self, cells: Sequence[str], documents: int = 1) -> bool:
        """Whether a document is wanted, given its cell in each column of `conditions`.

        `documents` is how many documents have these cells. A document that fails only because a
        cell cannot be placed is counted, for the warning of `finish`.
        """
        unplaced = []
        for (column, conditions), cell in zip(self.conditions.items(), cells, strict=False):
            if not self._any_matched and len(self._distinct_cells[column]) < _MOST_CELLS_REMEMBERED:
                self._distinct_cells[column][cell] = None
            answers = [condition.met(cell) for condition in conditions]
            if True in answers:
                continue
            if None not in answers:
                return False
            unplaced.append((column, cell))
        if not unplaced:
            self._any_matched = True
            return True

        for column, cell in unplaced:
            self._n_unplaced[column] += documents
            if not self._unplaced_example.get(column):
                self._unplaced_example[column] = cell
        return False

    def finish(self) -> None:
        """Warn of cells that could not be placed or lacked a century, and fail if none matched."""
        for column in self._n_unplaced:
            warn(self._unplaced_message(column))
        for column, conditions in self.conditions.items():
            # A condition that met no short year has "", which is less than any example.
            example = max(condition.short_year_example for condition in conditions)
            if example:
                warn_of_century(column, example)
        if self.conditions and not self._any_matched:
            contents = "; ".join(
                f"{column} has {list_some(list(cells), 8)}"
                for column, cells in self._distinct_cells.items()
            )
            raise RobustgramError(
                f"No document matches --where {' and '.join(self._written_conditions)}: "
                f"{contents or 'the table has no rows'}. Check that the condition uses values that "
                "are in the column."
            )

    def _unplaced_message(self, column: str) -> str:
        """The warning about the documents whose cell in this column could not be placed."""
        documents = counted(self._n_unplaced[column], "document")
        opening = (
            f"--where left out {documents} whose {column!r} cannot be placed inside or outside the "
            "range"
        )
        example = self._unplaced_example[column][:40]
        if not example:
            return (
                f"{opening}, as when the cell is empty. To include such documents, give them a "
                "date or a number."
            )
        return (
            f"{opening}, such as {example!r}. To include such documents, write dates as in "
            "1860-12-31, and numbers as in 1200.5."
        )
