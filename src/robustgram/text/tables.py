"""A table's named columns as text, and how its header is found."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

from ..runtime.errors import RobustgramError, list_some
from .values import meanings

Row: TypeAlias = tuple[int, Sequence[Any]]  # a line or row number, and the cells
ColumnTest: TypeAlias = Callable[[str], bool]  # whether a column is wanted, by its name
TOP = 30  # rows among which the header is sought
_LATEST_HEADER = 10**6  # the last line on which --header can find one
# The usual names of a column of text.
TEXT_COLUMNS = {"text", "texts", "body", "content", "message", "tweet", "full_text", "post"}
TEXT_COLUMNS |= {"review", "comment", "sentence"}
# The usual names of a column of dates, such as "year", "publication date" or "meta.created_at".
_DATE_COLUMN = re.compile(
    r"(?:.*\.)?(?:pub(?:lication|lished)?[ _]?|created[ _]?)?"
    r"(?:date|datetime|year|month|time|timestamp|created(?:_at|_utc)?|published(?:_at)?"
    r"|datum|jahr|jaar|année|fecha|año|anno|ano|rok|år|год|дата)"
)
_MOST_SPACES_IN_A_NAME = 2  # A cell with more is prose.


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


def names(cells: Sequence[Any]) -> list[str]:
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
        advice = "Describe the files with --metadata FILE."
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

        An exact name goes first, then a name in any case, and then a column's number from 1.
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
                f"{self.name} has several columns named {column!r}. "
                f"{_give(flag)} its number, {list_some(numbers)}."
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
            f"{self.name} is a table. "
            f"Pick its text with --column, from {list_some(self.columns, 30)}."
        )
        if self.header:
            message += (
                " If it has no header, give the column's number. If it is no table, --format text."
            )
        raise RobustgramError(message)

    def _indices_among(self, plain_names: set[str]) -> list[int]:
        return [index for index, name in enumerate(self.columns) if plain(name) in plain_names]

    def rows(self, indices: list[int]) -> Iterator[tuple[int, list[str]]]:
        """Each row's number, and its cells in the columns at these indices, as text."""
        return ((number, [*map(as_text, cells)]) for number, cells in self.cells(indices))


class _SampleColumn(NamedTuple):
    """The top of a column, in plain form."""

    head: str  # the cell that may be the column's name
    body: list[str]  # the cells below that one which are not empty

    @property
    def holds_prose(self) -> bool:
        n_prose_cells = sum(1 for cell in self.body if cell.count(" ") > _MOST_SPACES_IN_A_NAME)
        return 2 * n_prose_cells > len(self.body)

    @property
    def holds_values(self) -> bool:
        """Whether the body is all numbers or dates."""
        return bool(self.body) and all(map(_is_value, self.body))


def _is_value(cell: str) -> bool:
    return any(meanings(cell))


def _count_filled(cells: Sequence[Any]) -> int:
    return sum(1 for cell in cells if as_text(cell).strip())


def _sample_columns(top: Sequence[Row], index: int) -> list[_SampleColumn]:
    """The columns that start at the row `top[index]`."""
    heads, *rows_below = (names(cells) for _, cells in top[index:])
    columns = []
    for column, head in enumerate(heads):
        body = [row[column] for row in rows_below if column < len(row) and row[column]]
        columns.append(_SampleColumn(head, body))
    return columns


def _is_header(top: Sequence[Row], index: int) -> bool | None:
    """Whether `top[index]` differs from the rows below as a header does, or None if unclear."""
    columns = _sample_columns(top, index)
    heads = [column.head for column in columns if column.head]
    if len(columns) > 1 and heads == [str(number) for number in range(len(heads))]:
        return True  # pandas numbers columns that have no names.

    # Above a column of prose, a single word is a name, and many words are more prose.
    spaces = [column.head.count(" ") for column in columns if column.holds_prose]
    has_name_above_prose = bool(spaces) and max(spaces) == 0
    has_prose_above_prose = bool(spaces) and max(spaces) > _MOST_SPACES_IN_A_NAME

    heads_of_values = [column.head for column in columns if column.head and column.holds_values]
    if heads_of_values:
        if all(map(_is_value, heads_of_values)):
            return False
        # Text above numbers is a name, unless it is a row's missing number, such as NaN.
        return None if has_prose_above_prose else True
    if any(column.head in column.body for column in columns):
        return False
    if TEXT_COLUMNS.intersection(heads) or has_name_above_prose:
        return True
    return False if has_prose_above_prose else None


def header_place(top: Sequence[Row], hint: str) -> int | None:
    """The index of the header among a table's top rows, or None if they are all empty.

    The header is the first row that has the column `hint`, or without a hint a column that is
    named like text. Failing that, it is the first row that is about as full as most rows are.
    """
    widths = [_count_filled(cells) for _, cells in top]
    width_counts = Counter(width for width in widths if width)
    if not width_counts:
        return None
    usual_width, _ = width_counts.most_common(1)[0]
    # A header may lack one name. But a lone cell above several columns is a title.
    least_width = 1 if usual_width == 1 else max(usual_width - 1, 2)
    full_rows = [index for index, width in enumerate(widths) if width >= least_width]
    if hint.isdecimal():
        return full_rows[0]

    sought = {plain(hint)} if hint else TEXT_COLUMNS
    naming_rows = [index for index, (_, cells) in enumerate(top) if sought & set(names(cells))]
    candidates = []
    for index in naming_rows:  # A row of data may hold such a name too.
        if index <= full_rows[0] or (usual_width > 1 and _is_header(top, index) is not False):
            candidates.append(index)
    if not candidates and hint and usual_width == 1:
        candidates = naming_rows

    for index in candidates:
        if index in full_rows:
            return index
    return candidates[0] if candidates else full_rows[0]


def _stated_header(name: str, top: Sequence[Row], header: str) -> int | None:
    """The index in `top` of the row on the line that --header gives, or None for "none"."""
    if header == "none":
        return None
    for index, (line, _) in enumerate(top):
        if str(line) == header:
            return index
    raise RobustgramError(f"{name} has no row that starts on line {header}. Check --header.")


def _detected_header(name: str, top: Sequence[Row], hint: str) -> int | None:
    """The index in `top` of the header, or None if there is none.

    A table is taken to have a header unless `hint` asks for one of its columns by number.
    """
    index = header_place(top, hint) or 0
    line, cells = top[index]
    if not (hint.isdecimal() and int(hint) <= len(cells)):
        return index
    is_header = _is_header(top, index)
    if is_header is None:
        raise RobustgramError(
            f"{name}, line {line}: {list_some(cells, 4, 30)} may be a header or a row. "
            f"Give --header {line}, or --header none."
        )
    return index if is_header else None


def _numbered_columns(top: Sequence[Row]) -> list[str]:
    """The names "1", "2" and so on, for as many columns as most of these rows have."""
    length_counts = Counter(len(cells) for _, cells in top if _count_filled(cells))
    usual_length, _ = length_counts.most_common(1)[0]
    return [str(number) for number in range(1, usual_length + 1)]


def _picked_cells(
    name: str, rows: Iterable[Row], n_columns: int, indices: list[int]
) -> Iterator[Row]:
    """The rows that are not blank, cut down to the columns at these indices.

    A short row is padded with empty cells, and a long one is refused.
    """
    for number, cells in rows:
        if len(cells) != n_columns:
            if _count_filled(cells[n_columns:]):
                raise RobustgramError(
                    f"{name}, line {number:,}: found {len(cells)} cells under {n_columns} "
                    "columns. Put quotes around a cell that holds the separator."
                )
            padding = [""] * n_columns
            cells = [*cells, *padding]
        if any(str(cell).strip() for cell in cells):
            yield number, [cells[index] for index in indices]


def gridded(name: str, rows: Iterator[Row], hint: str, header: str) -> Table:
    """A table of rows that may start with a title or a header.

    `hint` is a column that is expected. `header` is that of --header: "auto", "none" or a line.
    """
    n_top_rows = TOP
    if header.isdecimal():
        n_top_rows += min(int(header), _LATEST_HEADER)
    top = list(islice(rows, n_top_rows))
    if not any(_count_filled(cells) for _, cells in top):
        raise RobustgramError(f"{name} is empty. Give a table with a header and rows.")

    if header == "auto":
        header_index = _detected_header(name, top, hint)
    else:
        header_index = _stated_header(name, top, header)
    if header_index is None:
        columns = _numbered_columns(top)
        top_of_body = top
        header_location = "none"
    else:
        line, header_cells = top[header_index]
        columns = [as_text(cell).strip() for cell in header_cells]
        top_of_body = top[header_index + 1 :]
        header_location = f"line {line}"

    def read_cells(indices: list[int]) -> Iterator[Row]:
        return _picked_cells(name, chain(top_of_body, rows), len(columns), indices)

    return Table(name, columns, read_cells, header_location)
