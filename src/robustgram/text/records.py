"""Cut one file into its documents: the rows of a table, or the texts that a reader gives."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from ..runtime.errors import RobustgramError
from .readers.job import Job, Pieces, Start
from .tables import Table, as_text, plain


class Document(NamedTuple):
    """A file, a text in a file that has several, or a table's row."""

    file: str
    row: int | None  # its line in a table
    blocks: Iterable[str]  # its text, which can be read once
    cells: Mapping[str, str]  # what is said of it, in the columns asked for
    tokens: list[Any] | None = None  # a cell that is a list, in place of a text
    number: int = 1  # among the texts of its file

    @property
    def name(self) -> str:
        if self.row:
            return f"{self.file}, row {self.row:,}"
        return f"{self.file}, document {self.number:,}" if self.number > 1 else self.file


def _text(table: Table, place: int, line: int, cell: Any) -> str:
    if isinstance(cell, dict | bytes | list):
        raise RobustgramError(
            f"{table.name}, row {line:,}: {table.columns[place]!r} holds {repr(cell)[:40]}, "
            "not text. Choose another column, or flatten it."
        )
    return as_text(cell)


def rows_of(job: Job, table: Table, columns: Mapping[str, str], every: bool) -> Iterator[Document]:
    """A table's rows, with their cells in these columns, or with `every` in all but the text's.

    `columns` has the flag that asked for each.
    """
    at, events = table.text_place(job.options.column), bool(job.options.group_by)
    job.account.note("text_column", table.columns[at] or str(at + 1))
    job.account.note("header", table.header, bool(table.header))
    places = {name: p for name, p in table.named().items() if every and p != at}
    places |= {name: table.place(name, flag) for name, flag in columns.items()}
    for name, flag in ((job.options.group_by, "--group-by"), (job.options.order_by, "--order-by")):
        places |= {name: table.place(name, flag)} if name else {}
    for line, row in table.cells([at, *places.values()]):
        cell, cells = (
            row[0],
            dict(zip(places, map(as_text, row[1:]), strict=True)) if places else {},
        )
        if type(cell) is str:
            yield Document(table.name, line, (cell.strip(),), cells)
        elif type(cell) is list and not events:
            yield Document(table.name, line, (), cells, cell)
        else:
            yield Document(table.name, line, (_text(table, at, line, cell).strip(),), cells)


def texts_of(
    name: str, pieces: Pieces, columns: Sequence[str], every: bool, known: dict[str, None]
) -> Iterator[Document]:
    """A file's texts, of which there is at least one. `known` gets the columns that they have."""
    following: Start | None = None

    def blocks() -> Iterator[str]:
        nonlocal following
        following = None
        for piece in pieces:
            if isinstance(piece, Start):
                following = piece
                return
            yield piece

    text, cells, number = blocks(), dict[str, str](), 1
    opening = []
    for block in text:
        opening.append(block)
        if (block and not block.isspace()) or len(opening) > 100:
            break
    else:  # white space before the first start is no document
        if following:
            opening, text, cells = [], blocks(), dict(following.cells)
    while True:
        known |= dict.fromkeys(cells)
        named = {plain(column): cell for column, cell in cells.items()} if columns else {}
        asked = {column: named.get(plain(column), "") for column in columns}
        yield Document(
            name, None, chain(opening, text), cells | asked if every else asked, None, number
        )
        deque(text, 0)
        if not following:
            return
        opening, text, cells, number = [], blocks(), dict(following.cells), number + 1
