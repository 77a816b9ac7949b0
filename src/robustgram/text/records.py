"""Cut one file into its documents: the rows of a table, or the texts that a reader gives."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple

from ..runtime.errors import RobustgramError
from . import missing
from .readers.job import Job, Pieces, Start
from .tables import ColumnTest, Row, Table, any_column, as_text, plain

# Words that end as a sentence does, or a full stop between two sentences.
_SENTENCE = re.compile(r"\s\S*[.!?…]\W{0,3}$|(?:\s\S+){4}[.!?…]\s|[。！？]")
_ROWS_LOOKED_AT = 200  # for whether their lists hold texts or tokens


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


def _hold_prose(job: Job, cells: Iterable[Any]) -> bool:
    """Whether these lists hold sentences or pages, and not tokens. Most of their text decides."""
    lists = (cell for cell in cells if type(cell) is list)
    items = [item for cell in lists for item in cell if type(item) is str]
    half = sum(map(len, items)) / 2
    if sum(len(item) for item in items if _SENTENCE.search(item)) > half:
        return True
    if sum(len(item) for item in items if item.count(" ") > 5) > half:
        job.warn("each item of a list is taken for one token. Join any that are texts.")
    return False


def rows_of(
    job: Job,
    table: Table,
    columns: Mapping[str, str],
    also: ColumnTest | None,
    outer: Mapping[str, str],
) -> Iterator[Document]:
    """A table's rows, with their cells in these columns, and in any others that pass `also`.

    `columns` has the flag that asked for each. `outer` are the file's own cells.
    """
    options = job.options
    of_events = {options.group_by: "--group-by", options.order_by: "--order-by"}
    of_events.pop("", None)
    needed = filter(None, [options.column, *columns, *of_events])
    if also is any_column or not all(map(table.places_of, needed)):
        table = table.complete()
    at = table.text_place(options.column)
    job.account.note("text_column", table.columns[at] or str(at + 1))
    job.account.note("header", table.header, bool(table.header))
    places = {name: p for name, p in table.named().items() if also and also(name) and p != at}
    named = {plain(name): cell for name, cell in outer.items()}
    shared = {n: named[plain(n)] for n in columns if plain(n) in named and not table.places_of(n)}
    shared |= {n: cell for n, cell in outer.items() if also and also(n) and not table.places_of(n)}
    places |= {
        name: table.place(name, flag) for name, flag in columns.items() if name not in shared
    }
    places |= {name: table.place(name, flag) for name, flag in of_events.items()}
    rows = iter(table.cells([at, *places.values()]))
    ahead: list[Row] = []  # rows that were read early, with the next one last
    is_prose: bool | None = None
    while True:
        line, row = ahead.pop() if ahead else next(rows, (0, ()))
        if not row:
            return
        cell = row[0]
        cells = (
            dict(zip(places, map(as_text, row[1:]), strict=True), **shared) if places else shared
        )
        if type(cell) is list and not options.group_by:
            if cell and is_prose is None:
                ahead = list(islice(rows, _ROWS_LOOKED_AT))[::-1]
                is_prose = _hold_prose(job, [cell, *(later[0] for _, later in ahead)])
            if not is_prose:
                yield Document(table.name, line, (), cells, cell)
                continue
            job.account.note("lists", "sentences", bool(cell))
            cell = "\n".join(map(as_text, cell))
        text = cell if type(cell) is str else _text(table, at, line, cell)
        text = text.strip()
        if len(text) < 8 and text in missing.MARKERS and not options.group_by:
            text = ""
        yield Document(table.name, line, (text,), cells)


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
