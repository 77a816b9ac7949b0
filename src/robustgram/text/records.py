"""Cut one file into its documents: the rows of a table, or the texts that a reader gives."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, NamedTuple

from ..runtime.errors import RobustgramError
from .readers.job import Job, Pieces, Start
from .tables import Table, as_text, plain

_SENTENCE = re.compile(r"\s.*[.!?…]\W{0,3}$|[。！？]\W{0,3}$", re.S)


class Document(NamedTuple):
    """A file, a text in a file that has several, or a table's row."""

    file: str
    row: int | None  # its line in a table
    blocks: Iterable[str]  # its text, which can be read once
    cells: Mapping[str, str]  # what is said of it, in the columns asked for
    tokens: list[Any] | None = None  # a cell that is a list, in place of a text
    number: int = 1  # among the texts of its file. The speeches of a text share it.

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


def _is_prose(cell: list[Any]) -> bool:
    """Whether a list holds sentences, and not tokens."""
    ended = sum(type(item) is str and bool(_SENTENCE.search(item)) for item in cell)
    return 2 * ended > len(cell)


def rows_of(
    job: Job, table: Table, columns: Mapping[str, str], every: bool, outer: Mapping[str, str]
) -> Iterator[Document]:
    """A table's rows, with their cells in these columns, or with `every` in all but the text's.

    `columns` has the flag that asked for each. `outer` are the file's own cells.
    """
    at, events = table.text_place(job.options.column), bool(job.options.group_by)
    job.account.note("text_column", table.columns[at] or str(at + 1))
    job.account.note("header", table.header, bool(table.header))
    places = {name: p for name, p in table.named().items() if every and p != at}
    named = {plain(name): cell for name, cell in outer.items()}
    shared = {n: named[plain(n)] for n in columns if plain(n) in named and not table.places_of(n)}
    shared |= {n: cell for n, cell in outer.items() if every and not table.places_of(n)}
    places |= {
        name: table.place(name, flag) for name, flag in columns.items() if name not in shared
    }
    prose: bool | None = None
    for name, flag in ((job.options.group_by, "--group-by"), (job.options.order_by, "--order-by")):
        places |= {name: table.place(name, flag)} if name else {}
    for line, row in table.cells([at, *places.values()]):
        cell = row[0]
        cells = (
            dict(zip(places, map(as_text, row[1:]), strict=True), **shared) if places else shared
        )
        if type(cell) is list and cell and not events:
            prose = _is_prose(cell) if prose is None else prose
            cell = "\n".join(map(as_text, cell)) if prose else cell
            if prose:
                job.account.note("lists", "sentences")
            elif all(type(item) is str and item.count(" ") > 5 for item in cell):
                job.warn("each item of a list is taken for one token. Join any that are texts.")
        if type(cell) is str:
            yield Document(table.name, line, (cell.strip(),), cells)
        elif type(cell) is list and not (events or prose):
            yield Document(table.name, line, (), cells, cell)
        else:
            yield Document(table.name, line, (_text(table, at, line, cell).strip(),), cells)


def texts_of(
    name: str, pieces: Pieces, completed: Callable[[Mapping[str, str]], Mapping[str, str]]
) -> Iterator[Document]:
    """A file's texts, one at least. `completed` makes their cells from their own."""
    following: Start | None = None

    def blocks() -> Iterator[str]:
        nonlocal following
        following = None
        for piece in pieces:
            if isinstance(piece, Start):
                following = piece
                return
            yield piece

    text, number = blocks(), 1
    cells: Mapping[str, str] = {}
    opening = []
    for block in text:
        opening.append(block)
        if (block and not block.isspace()) or len(opening) > 100:
            break
    else:  # white space before the first start is no document
        if following:
            opening, text, cells = [], blocks(), following.cells
    while True:
        yield Document(name, None, chain(opening, text), completed(cells), None, number)
        deque(text, 0)
        if not following:
            return
        opening, text, cells, number = [], blocks(), following.cells, number + (not following.part)
