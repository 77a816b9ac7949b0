"""A table's named columns as text."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

from ..runtime.errors import RobustgramError, list_some

Row: TypeAlias = tuple[int, Sequence[Any]]  # a line or row number, and the cells
ColumnTest: TypeAlias = Callable[[str], bool]  # whether a column is wanted, by its name
# The usual names of a column of text.
TEXT_COLUMNS = {"text", "texts", "body", "content", "message", "tweet", "full_text", "post"}
TEXT_COLUMNS |= {"review", "comment", "sentence"}
# The usual names of a column of dates, such as "year", "publication date" or "meta.created_at".
_DATE_COLUMN = re.compile(
    r"(?:.*\.)?(?:pub(?:lication|lished)?[ _]?|created[ _]?)?"
    r"(?:date|datetime|year|month|time|timestamp|created(?:_at|_utc)?|published(?:_at)?"
    r"|datum|jahr|jaar|année|fecha|año|anno|ano|rok|år|год|дата)"
)


def plain(name: str) -> str:
    """The form in which names are matched, whatever their case, accents' form and outer spaces."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def any_column(_: str) -> bool:
    """The `ColumnTest` that wants every column."""
    return True


@lru_cache(1024)
def is_date_column(name: str) -> bool:
    """Whether a column has a name that is usual for its documents' dates."""
    return bool(_DATE_COLUMN.fullmatch(plain(name)))


def as_text(cell: Any) -> str:
    """A cell of any type as text. None and NaN are empty, and a list's items are joined."""
    if isinstance(cell, float):
        if cell.is_integer():  # A spreadsheet holds 7 as 7.0.
            return str(int(cell))
        return "" if math.isnan(cell) else str(cell)
    if isinstance(cell, list):
        return "; ".join(map(as_text, cell))
    return "" if cell is None else str(cell)


def plain_cells(cells: Sequence[Any]) -> list[str]:
    """A row's cells in the form in which they are matched with the names of columns."""
    return [plain(as_text(cell)) for cell in cells]


def _give(flag: str) -> str:
    """The start of a piece of advice, which names the flag if there is one."""
    return f"Give {flag}" if flag else "Give"


def no_column(name: str, column: str, columns: Sequence[str], flag: str = "") -> RobustgramError:
    """The error for a `column` that `flag` asks for, and that the table or corpus `name` lacks."""
    if columns:
        advice = f"{_give(flag)} one of {list_some(columns, 30)}."
    else:
        advice = (
            "To give the files columns, describe them in a table and give it with --metadata FILE."
        )
    return RobustgramError(f"{name} has no column named {column!r}. {advice}")


@dataclass(frozen=True)
class Table:
    """A table whose columns are known, and whose rows have yet to be read."""

    name: str
    columns: list[str]
    # Reads the rows, with only their cells in the columns at these indices. Call this only once.
    cells: Callable[[list[int]], Iterable[Row]]
    header: str = ""  # "line 3" or "none", if the header had to be sought
    # In JSON, a column may first appear far down. This reads the whole file to find them all.
    with_later_columns: Callable[[], "Table"] | None = None

    def complete(self) -> "Table":
        """The same table, with all the columns that any row has."""
        return self.with_later_columns() if self.with_later_columns else self

    def indices_of(self, column: str) -> list[int]:
        """The indices of the columns that a user may mean by `column`.

        The exact name is tried first, then the name in any case, and then a number from 1.
        """
        numbered = list(enumerate(self.columns))
        exact_matches = [index for index, name in numbered if name == column]
        if exact_matches:
            return exact_matches
        loose_matches = [index for index, name in numbered if plain(name) == plain(column)]
        if loose_matches:
            return loose_matches
        return [index for index, _ in numbered if str(index + 1) == column]

    def index_of(self, column: str, flag: str = "") -> int:
        """The index of the column that `flag` asks for. A missing or repeated name is an error."""
        indices = self.indices_of(column)
        if not indices:
            raise no_column(self.name, column, self.columns, flag)
        if len(indices) > 1:
            numbers = [index + 1 for index in indices]
            raise RobustgramError(
                f"{self.name} has several columns named {column!r}. {_give(flag)} the number of "
                f"the column that you mean, which is one of {list_some(numbers)}."
            )
        return indices[0]

    def indices_by_name(self) -> dict[str, int]:
        """The index of each column that has a name. Columns that share one go by their numbers."""
        name_counts = Counter(self.columns)
        indices = {}
        for index, name in enumerate(self.columns):
            if name:
                unique_name = name if name_counts[name] == 1 else str(index + 1)
                indices[unique_name] = index
        return indices

    def label_of(self, index: int) -> str:
        """A column's name, or its number from 1 if it has none, for a message."""
        return self.columns[index] or str(index + 1)

    def text_index(self, column: str) -> int:
        """The index of the column of --column, or else of the only one that is named like text."""
        if column:
            return self.index_of(column, "--column")
        candidates = self._indices_among(TEXT_COLUMNS) or self._indices_among({"tokens"})
        if len(candidates) == 1:
            return candidates[0]
        if len(self.columns) == 1 and len(self.columns[0].split()) == 1:
            return 0
        message = (
            f"{self.name} is a table. Say which column holds the texts with --column. The columns "
            f"are {list_some(self.columns, 30)}."
        )
        if self.header:
            message += (
                " If the table has no header with the names of its columns, give the column's "
                "number. If the file is not a table at all, give --format text."
            )
        raise RobustgramError(message)

    def _indices_among(self, plain_names: set[str]) -> list[int]:
        return [index for index, name in enumerate(self.columns) if plain(name) in plain_names]

    def rows(self, indices: list[int]) -> Iterator[tuple[int, list[str]]]:
        """Each row's number, and its cells in the columns at these indices, as text."""
        return ((number, [*map(as_text, cells)]) for number, cells in self.cells(indices))
