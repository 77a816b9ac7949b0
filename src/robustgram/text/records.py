"""Cut one file into its documents: the rows of a table, or the texts that a reader gives.

A reader of text yields *pieces*: blocks of text, with a `DocumentStart` before each document. In a
table of *events*, which --group-by asks for, a row has one item in place of a text.
"""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple

from ..options import Options
from ..runtime.errors import RobustgramError
from . import missing
from .readers.job import DocumentStart, Pieces, ReadJob
from .tables import ColumnTest, Row, Table, any_column, as_text, plain

_SENTENCE = re.compile(
    r"\s\S*[.!?…]\W{0,3}$"  # several words that end as a sentence does: "It rained."
    r"|(?:\s\S+){4}[.!?…]\s"  # a full stop after five words, with more to come
    r"|[。！？]"
)
_MOST_SPACES_IN_A_TOKEN = 5
_ROWS_LOOKED_AT = 200  # for whether their lists hold texts or tokens
_LONGEST_MARKER = max(map(len, missing.MARKERS))
_MOST_BLANK_BLOCKS = 100  # that are held back at a file's start


class Document(NamedTuple):
    """A file, a text in a file that has several, or a table's row."""

    file: str
    row: int | None  # the line of a table's row
    blocks: Iterable[str]  # the text, which can be read once
    cells: Mapping[str, str]  # the document's metadata, in the columns that were asked for
    tokens: list[Any] | None = None  # a cell that is a list, in place of a text
    number: int = 1  # among the texts of its file. The speeches of a text share one number.

    @property
    def name(self) -> str:
        """Where the document is, for a message."""
        if self.row:
            return f"{self.file}, row {self.row:,}"
        return f"{self.file}, document {self.number:,}" if self.number > 1 else self.file


def _as_document_text(table: Table, column_index: int, line: int, cell: Any) -> str:
    """A cell that is no string, such as a number, as a row's text. A nested value is refused."""
    if isinstance(cell, dict | bytes | list):
        raise RobustgramError(
            f"{table.name}, row {line:,}: {table.columns[column_index]!r} holds {repr(cell)[:40]}, "
            "which is not text. Choose another column, or convert the cells of this one to plain "
            "text."
        )
    return as_text(cell)


def _lists_hold_prose(job: ReadJob, cells: Iterable[Any]) -> bool:
    """Whether the lists among these cells hold sentences or pages, and not tokens.

    They do if over half of their characters are in items that look like sentences. If instead
    that much is in items of many words, the items still count as tokens, with a warning.
    """
    items = []
    for cell in cells:
        if type(cell) is list:
            items += [item for item in cell if type(item) is str]
    half_length = sum(map(len, items)) / 2
    if sum(len(item) for item in items if _SENTENCE.search(item)) > half_length:
        return True
    if sum(len(item) for item in items if item.count(" ") > _MOST_SPACES_IN_A_TOKEN) > half_length:
        job.warn(
            "each item of a list is taken for one token, but many items here hold several words, "
            "and are not split. If the items are texts, join each list into one text."
        )
    return False


def event_flags(options: Options) -> dict[str, str]:
    """The columns that make a table one of events, each with the flag that names it."""
    flags = {options.group_by: "--group-by", options.order_by: "--order-by"}
    return {column: flag for column, flag in flags.items() if column}


def _inherited_cells(
    table: Table,
    columns: Iterable[str],
    column_test: ColumnTest | None,
    file_cells: Mapping[str, str],
) -> dict[str, str]:
    """The cells that all rows take from their file, in wanted columns that the table lacks."""
    by_plain_name = {plain(name): cell for name, cell in file_cells.items()}
    cells = {}
    for name in columns:
        if plain(name) in by_plain_name and not table.indices_of(name):
            cells[name] = by_plain_name[plain(name)]
    for name, cell in file_cells.items():
        if column_test and column_test(name) and not table.indices_of(name):
            cells[name] = cell
    return cells


def rows_of(
    job: ReadJob,
    table: Table,
    columns: Mapping[str, str],
    column_test: ColumnTest | None,
    file_cells: Mapping[str, str],
) -> Iterator[Document]:
    """A table's rows, with their cells in `columns`, and in any others that pass `column_test`.

    `columns` maps each name to the flag that asked for it. `file_cells` are what the name of the
    table's file says.
    """
    options = job.options
    event_columns = event_flags(options)
    needed = filter(None, [options.column, *columns, *event_columns])
    if column_test is any_column or not all(map(table.indices_of, needed)):
        table = table.complete()  # In JSON, a column may first appear far down the file.
    text_index = table.text_index(options.column)
    job.log.note("text_column", table.label_of(text_index))
    if table.header:
        job.log.note("header", table.header)

    inherited_cells = _inherited_cells(table, columns, column_test, file_cells)
    cell_indices = {}
    for name, index in table.indices_by_name().items():
        if column_test and column_test(name) and index != text_index:
            cell_indices[name] = index
    for name, flag in columns.items():
        if name not in inherited_cells:
            cell_indices[name] = table.index_of(name, flag)
    for name, flag in event_columns.items():
        cell_indices[name] = table.index_of(name, flag)
    return _row_documents(job, table, text_index, cell_indices, inherited_cells)


def _row_documents(
    job: ReadJob,
    table: Table,
    text_index: int,
    cell_indices: Mapping[str, int],
    inherited_cells: dict[str, str],
) -> Iterator[Document]:
    """A document for each row, with the text and the cells in the columns at these indices.

    A list in place of a text holds tokens, or else sentences. The first such rows decide for all.
    """
    are_events = bool(job.options.group_by)
    rows = iter(table.cells([text_index, *cell_indices.values()]))
    rows_read_ahead: list[Row] = []  # in reverse, so that `pop` gives the next row
    lists_are_prose: bool | None = None  # None until a list with items has been met
    while True:
        row = rows_read_ahead.pop() if rows_read_ahead else next(rows, None)
        if row is None:
            return
        line, row_cells = row
        content = row_cells[0]
        cells = inherited_cells
        if cell_indices:
            texts = map(as_text, row_cells[1:])
            cells = dict(zip(cell_indices, texts, strict=True), **inherited_cells)

        if type(content) is list and not are_events:
            if content and lists_are_prose is None:
                rows_read_ahead = list(islice(rows, _ROWS_LOOKED_AT))[::-1]
                later_contents = [later_cells[0] for _, later_cells in rows_read_ahead]
                lists_are_prose = _lists_hold_prose(job, [content, *later_contents])
            if not lists_are_prose:
                yield Document(table.name, line, (), cells, content)
                continue
            if content:
                job.log.note("lists", "sentences")
            content = "\n".join(map(as_text, content))

        if type(content) is not str:
            content = _as_document_text(table, text_index, line, content)
        text = content.strip()
        # The length is tested first so that a long text is not hashed.
        if len(text) <= _LONGEST_MARKER and text in missing.MARKERS and not are_events:
            text = ""
        yield Document(table.name, line, (text,), cells)


class _TextCutter:
    """Hands out a reader's pieces as runs of blocks, cut at each `DocumentStart`."""

    def __init__(self, pieces: Pieces) -> None:
        self._pieces = pieces
        # The start that ended the latest run. It is None during a run, and at the end of the file.
        self.next_start: DocumentStart | None = None

    def blocks_to_next_start(self) -> Iterator[str]:
        self.next_start = None
        for piece in self._pieces:
            if isinstance(piece, DocumentStart):
                self.next_start = piece
                return
            yield piece


def _opening_blocks(blocks: Iterator[str]) -> list[str]:
    """Take blocks up to the first that has more than white space, or up to a limit."""
    opening = []
    for block in blocks:
        opening.append(block)
        if (block and not block.isspace()) or len(opening) > _MOST_BLANK_BLOCKS:
            break
    return opening


def texts_of(
    name: str, pieces: Pieces, complete_cells: Callable[[Mapping[str, str]], Mapping[str, str]]
) -> Iterator[Document]:
    """A file's texts, of which there is at least one.

    `complete_cells` turns the cells that the file gives a text into those that it is to carry.
    """
    cutter = _TextCutter(pieces)
    blocks = cutter.blocks_to_next_start()
    opening = _opening_blocks(blocks)
    cells: Mapping[str, str] = {}
    if cutter.next_start:  # Only white space came before the first start, and that is no document.
        cells = cutter.next_start.cells
        opening = []
        blocks = cutter.blocks_to_next_start()

    number = 1
    while True:
        text = chain(opening, blocks)
        yield Document(name, row=None, blocks=text, cells=complete_cells(cells), number=number)
        deque(blocks, maxlen=0)  # This passes over any blocks that the caller did not read.
        start = cutter.next_start
        if not start:
            return
        if not start.part:  # A part, such as a speech, keeps the number of its text.
            number += 1
        cells = start.cells
        opening = []
        blocks = cutter.blocks_to_next_start()
