"""What is said of documents outside their own text: in files' names, and in tables beside them.

There are three kinds of table. That of --metadata has a row for each file, or else a row for each
speech or speaker, which documents find by a key. A companion table, such as a-meta.tsv beside
a.txt, has a row for each speech or speaker of one file.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeAlias

from ..options import Options
from ..runtime.errors import RobustgramError, counted, warn
from .entries import Entry
from .inventory import Inventory
from .keys import ID_COLUMNS, KeyJoin, find_key_join
from .metadata import Rows, companion_tables, match_files
from .names import named_cells, part_names
from .readers.job import ReadingLog, ReadJob
from .readers.table import BY_ENDING, FORMATS
from .readers.tei_dates import year_of
from .selection import Where, column_of
from .tables import ColumnTest, Table, plain

# Gives the cells that a file itself has for its first documents.
Sampler: TypeAlias = Callable[[Entry], list[Mapping[str, str]]]
_FILES_SAMPLED = 20  # for how their documents join a table


class Request(NamedTuple):
    """The files that are to be read, and what their documents have to tell."""

    entries: list[Entry]
    conditions: Sequence[str]  # of --where, which documents must meet
    columns: Mapping[str, str]  # which documents must carry, each with the flag that names it


def _without_table_flags(options: Options) -> Options:
    """The options without --header and --sheet, for a table that those flags are not about."""
    return replace(options, header="auto", sheet="")


def _companion_stem(entry: Entry) -> str:
    """The name that a file shares with its companion table, such as "a" for a.txt or a.txt.gz."""
    path = entry.relative_path
    if entry.packed:
        path = path.with_suffix("")
    return path.stem.removesuffix(".ana")  # ParlaMint's a.ana.xml has the same table as a.xml.


def _with_row(cells: Mapping[str, str], row: Mapping[str, str]) -> dict[str, str]:
    """A document's cells, overridden by those of its row. A row's date gives its year too."""
    row_columns = set(map(plain, row))
    merged = {name: cell for name, cell in cells.items() if plain(name) not in row_columns}
    merged.update(row)
    if "date" in row_columns and "year" not in row_columns:
        date = next(cell for name, cell in row.items() if plain(name) == "date")
        if date:
            merged["year"] = year_of(date)
    return merged


class Descriptions:
    """The metadata of a corpus's documents.

    A table's cells go before a document's own, and those before any from its file's name.
    """

    def __init__(self, options: Options, inventory: Inventory, log: ReadingLog) -> None:
        self._options = options
        self._inventory = inventory
        self._log = log
        # These three are keyed by `Entry.name`.
        self.cells_from_names: dict[str, dict[str, str]] = {}
        self.cells_from_table: dict[str, dict[str, str]] = {}  # if --metadata describes files
        self._companions: dict[str, Entry] = {}
        self._key_join: KeyJoin | None = None  # if --metadata describes speeches or speakers
        self.known_columns: dict[str, None] = {}  # all that have been met, in order
        self._n_without_row = 0  # documents whose key no table has

    @property
    def has_keyed_tables(self) -> bool:
        """Whether any documents look up a row in a table."""
        return bool(self._key_join or self._companions)

    def has_keyed_table(self, entry: Entry) -> bool:
        """Whether this file's documents each look up a row in a table."""
        return bool(self._key_join) or entry.name in self._companions

    def read_names(self, entries: Sequence[Entry]) -> None:
        """Take cells from the names and folders of these files."""
        cells_of_files = named_cells(entries, self._options.names)
        self.cells_from_names |= cells_of_files
        for cells in cells_of_files.values():
            self.known_columns |= dict.fromkeys(cells)

    def _read_table(self, entry: Entry, options: Options, hint: str = "") -> tuple[Table, Rows]:
        """A whole table of metadata, read as CSV unless its ending is that of another table."""
        read = FORMATS[BY_ENDING.get(entry.suffix, "csv")].table or FORMATS["csv"].table
        assert read
        table = read(ReadJob(entry, options, self._log, hint=hint)).complete()
        self.known_columns |= dict.fromkeys(filter(None, table.columns))
        all_columns = list(range(len(table.columns)))
        return table, list(table.rows(all_columns))

    # Companion tables

    def pair_with_companions(self, entries: Sequence[Entry], folder: Path | None) -> None:
        """Find the files that have companion tables, in `folder` if it is given, or beside them."""
        self._companions |= self._inventory.speaker_tables
        if folder:
            tables = companion_tables(self._inventory.entries(folder))
        else:
            tables = self._inventory.companion_tables
        if tables:
            for entry in entries:
                stem = _companion_stem(entry)
                if stem in tables:
                    self._companions[entry.name] = tables[stem]
                    self._inventory.detect_keyed_lines(entry)
        none_is_named_after_a_text = self._companions == self._inventory.speaker_tables
        if folder and none_is_named_after_a_text:
            raise RobustgramError(
                f"{folder} has no table that is named after a text, as a-meta.tsv is after a.txt. "
                "Give --metadata one table."
            )

    # The table of --metadata

    def join_table(
        self, metadata: Entry, request: Request, column_test: ColumnTest | None, sampler: Sampler
    ) -> Request:
        """Join the table of --metadata to the files, or failing that to their documents by a key.

        Returns what is left of the request: the files that the table does not rule out, and the
        conditions and columns that the table does not answer. Files also take any of the table's
        columns that pass `column_test`.
        """
        options = self._options
        if any(map(self._inventory.is_table, request.entries)):  # The flags are about the corpus.
            options = _without_table_flags(options)
        earlier_columns = set(map(plain, self.known_columns))
        table, rows = self._read_table(metadata, options, self._expected_column(request))
        if table.header:
            self._log.note("metadata_header", table.header)
        try:
            column, file_rows = match_files(request.entries, table, rows, options.file_column)
        except RobustgramError:
            self._key_join = self._join_by_key(table, rows, request.entries, sampler)
            if not self._key_join:
                raise
            return request
        self._log.note("file_column", column)

        formats = (FORMATS[self._inventory.format_of(entry)] for entry in request.entries)
        files_have_cells = any(file_format.has_cells for file_format in formats)

        def is_for_table(name: str) -> bool:
            """Whether the table must answer for a column: it has it, or nothing else could."""
            may_be_elsewhere = files_have_cells or plain(name) in earlier_columns
            return bool(table.indices_of(name)) or not may_be_elsewhere

        for_table, rest = _divide(request, is_for_table)
        picked_entries = self._describe_files(table, file_rows, for_table, column_test)
        return rest._replace(entries=picked_entries)

    def _expected_column(self, request: Request) -> str:
        """A column that the table should have, which helps to find its header, or else ""."""
        if self._options.file_column:
            return self._options.file_column
        columns = [*map(column_of, request.conditions), *request.columns]
        return columns[0] if columns else ""

    def _describe_files(
        self,
        table: Table,
        file_rows: Sequence[list[str] | None],
        request: Request,
        column_test: ColumnTest | None,
    ) -> list[Entry]:
        """Note each file's wanted cells from its row, and return the files that --where picks."""

        def survey(name: str) -> list[str]:
            return [row[table.index_of(name)] for row in file_rows if row]

        where = Where(replace(self._options, where=tuple(request.conditions)), survey)
        tested_indices = [table.index_of(name, "--where") for name in where.conditions]
        carried_indices = {}
        for name, index in table.indices_by_name().items():
            if column_test and column_test(name):
                carried_indices[name] = index
        for name, flag in request.columns.items():
            carried_indices[name] = table.index_of(name, flag)

        picked_entries = []
        for entry, row in zip(request.entries, file_rows, strict=True):
            if row:
                cells = {name: row[index] for name, index in carried_indices.items()}
                is_picked = not where or where([row[index] for index in tested_indices])
            else:
                cells = dict.fromkeys(carried_indices, "")
                is_picked = not where
            self.cells_from_table[entry.name] = cells
            if is_picked:
                picked_entries.append(entry)
        where.finish()
        return picked_entries

    def _join_by_key(
        self, table: Table, rows: Rows, entries: Sequence[Entry], sampler: Sampler
    ) -> KeyJoin | None:
        """The join of a table of speeches or speakers to these files' documents, if one fits."""
        for entry in entries:
            self._inventory.detect_keyed_lines(entry)
        documents = self._sample_documents(entries, sampler)
        name_parts = part_names(self._options.names)
        join = find_key_join(table, rows, documents, name_parts, self._options.file_column)
        if join:
            self._log.note("id_column", f"{join.table_side}, as {join.document_side}")
        return join

    def _sample_documents(
        self, entries: Sequence[Entry], sampler: Sampler
    ) -> list[Mapping[str, str]]:
        """The cells by which some documents from all over the corpus might join a table.

        A year in a file's name counts only if the user says so, since it fits too many tables.
        """
        stated_columns = {*part_names(self._options.names), self._options.file_column}
        step = max(1, len(entries) // _FILES_SAMPLED)
        documents: list[Mapping[str, str]] = []
        for index, entry in enumerate(entries):
            name_cells = self.cells_from_names.get(entry.name, {})
            name_cells = {name: cell for name, cell in name_cells.items() if name in stated_columns}
            sampled_documents = sampler(entry) if index % step == 0 else []
            if sampled_documents:
                documents += [{**name_cells, **cells} for cells in sampled_documents]
            elif name_cells:
                documents.append(name_cells)
        return documents

    # The cells of each document

    def cell_completer(
        self, entry: Entry, columns: Iterable[str], column_test: ColumnTest | None
    ) -> Callable[[Mapping[str, str]], Mapping[str, str]]:
        """A function from the cells that a file gives a document to those that it is to carry.

        The document carries `columns`, which are empty where nothing fills them, and any others
        that pass `column_test`. The function adds the cells of the file's name, and of a keyed
        table.
        """
        plain_names = {name: plain(name) for name in columns}
        if not plain_names and not column_test:
            return lambda _: {}
        name_cells = self.cells_from_names.get(entry.name, {})
        join = self._key_join
        companion = None
        if entry.name in self._companions:
            options = _without_table_flags(self._options)
            companion = self._read_table(self._companions[entry.name], options)

        def complete_cells(document_cells: Mapping[str, str]) -> Mapping[str, str]:
            """The cells that one document is to carry."""
            nonlocal join
            if companion and not join:  # The first document that has a row shows how to join.
                table, rows = companion
                ids = {name: document_cells[name] for name in ID_COLUMNS if name in document_cells}
                join = find_key_join(table, rows, [ids])

            cells = dict(name_cells)
            for name, cell in document_cells.items():
                if cell or name not in name_cells:
                    cells[name] = cell
            if join:
                row = join.look_up(cells)
                if row:
                    cells = _with_row(cells, row)
                elif all(join.key(cells)):
                    self._n_without_row += 1
            elif companion and document_cells.get("who", document_cells.get("id")):
                self._n_without_row += 1
            self.known_columns |= dict.fromkeys(cells)

            carried = {
                name: cell for name, cell in cells.items() if column_test and column_test(name)
            }
            if plain_names:
                by_plain_name = {plain(name): cell for name, cell in cells.items()}
                for name, plain_name in plain_names.items():
                    carried[name] = by_plain_name.get(plain_name, "")
            return carried

        return complete_cells

    def finish(self) -> None:
        """Warn of the documents whose key no table had."""
        if self._n_without_row:
            documents = counted(self._n_without_row, "document")
            warn(f"The metadata have no row with the ID of {documents}.")


def _divide(request: Request, test: ColumnTest) -> tuple[Request, Request]:
    """The part of a request that is about columns that pass a test, and the rest of it."""
    conditions = [condition for condition in request.conditions if test(column_of(condition))]
    columns = {name: flag for name, flag in request.columns.items() if test(name)}
    other_conditions = [
        condition for condition in request.conditions if condition not in conditions
    ]
    other_columns = {name: flag for name, flag in request.columns.items() if name not in columns}
    return (
        Request(request.entries, conditions, columns),
        Request(request.entries, other_conditions, other_columns),
    )
