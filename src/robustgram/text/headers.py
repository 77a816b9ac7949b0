"""Find the header among a table's top rows, and make a `Table` of the rows below it.

A *hint* is a column that the table is expected to have, by name or by number, or else "". `top` is
the table's first rows, each as its line's number and its cells. The *plain* form of a cell ignores
case and outer spaces.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain, islice
from typing import Any, NamedTuple

from ..runtime.errors import RobustgramError, list_some
from .tables import TEXT_COLUMNS, Row, Table, as_text, plain, plain_cells
from .values import meanings

TOP_ROWS = 30  # rows among which the header is sought
_LATEST_HEADER = 10**6  # the last line on which --header can find one
_MOST_SPACES_IN_A_NAME = 2  # A cell with more is prose.


def expected_columns(hint: str) -> Set[str]:
    """The names, in plain form, that a table's text column may have, given any `hint`."""
    return {plain(hint)} if hint else TEXT_COLUMNS


def has_text_column(columns: Iterable[str], hint: str) -> bool:
    """Whether any of these columns has a name that the text column may have."""
    return not expected_columns(hint).isdisjoint(map(plain, columns))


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
    heads, *rows_below = (plain_cells(cells) for _, cells in top[index:])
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
    if any(column.head in column.body for column in columns):  # A name would not recur as data.
        return False
    if TEXT_COLUMNS.intersection(heads) or has_name_above_prose:
        return True
    return False if has_prose_above_prose else None


def find_header(top: Sequence[Row], hint: str) -> int | None:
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
    if hint.isdecimal():  # A column's number does not show which row has the names.
        return full_rows[0]

    sought = expected_columns(hint)
    naming_rows = [
        index for index, (_, cells) in enumerate(top) if sought & set(plain_cells(cells))
    ]
    candidates = []
    # A row of data may hold a word such as "text" too. So a row below the first full one counts
    # only if it might be a header. In a single column that cannot be told, and only a hint helps.
    for index in naming_rows:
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
    raise RobustgramError(
        f"{name} has no row that starts on line {header}. Give --header the number of the line "
        "that holds the names of the columns."
    )


def _detected_header(name: str, top: Sequence[Row], hint: str) -> int | None:
    """The index in `top` of the header, or None if there is none.

    A table is taken to have a header, unless `hint` asks for one of its columns by number. Then
    the row must differ from those below as a header does, and an unclear case is an error.
    """
    index = find_header(top, hint) or 0
    line, cells = top[index]
    if not (hint.isdecimal() and int(hint) <= len(cells)):
        return index
    is_header = _is_header(top, index)
    if is_header is None:
        raise RobustgramError(
            f"{name}, line {line}: {list_some(cells, 4, 30)} may be a header or a row of data. "
            f"Give --header {line} if these are the names of the columns, or --header none if they "
            "are data."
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
                    f"{name}, line {number:,}: found {len(cells)} cells under {n_columns} columns. "
                    "Probably a cell holds the character that separates the cells, such as a "
                    "comma. Put double quotes around that cell."
                )
            padding = [""] * n_columns
            cells = [*cells, *padding]
        if any(str(cell).strip() for cell in cells):
            yield number, [cells[index] for index in indices]


def table_from_rows(name: str, rows: Iterator[Row], hint: str, header: str) -> Table:
    """A table of rows that may start with a title or a header.

    `hint` is a column that is expected. `header` is that of --header: "auto", "none" or a line.
    """
    n_top_rows = TOP_ROWS
    if header.isdecimal():
        n_top_rows += min(int(header), _LATEST_HEADER)
    top = list(islice(rows, n_top_rows))
    if not any(_count_filled(cells) for _, cells in top):
        raise RobustgramError(f"{name} is empty. Give a table with a header and rows.")

    if header == "auto":
        index = _detected_header(name, top, hint)
    else:
        index = _stated_header(name, top, header)
    if index is None:
        columns = _numbered_columns(top)
        top_of_body = top
        header_location = "none"
    else:
        line, header_cells = top[index]
        columns = [as_text(cell).strip() for cell in header_cells]
        top_of_body = top[index + 1 :]
        header_location = f"line {line}"

    def read_cells(indices: list[int]) -> Iterator[Row]:
        return _picked_cells(name, chain(top_of_body, rows), len(columns), indices)

    return Table(name, columns, read_cells, header_location)
