"""What is said of documents outside their own text: in files' names, and in tables beside them.

A document's *cells* are its metadata by column, such as {"year": "1854"}. A document *carries* the
cells that are handed on with its text. Names of columns are compared in their *plain* form, which
ignores case and outer spaces. There are three kinds of table:

- The table of --metadata may have a row for each file.
- The table of --metadata may instead have a row for each speech or speaker. Each document then
  finds its row by a *key*, which is one or more cells that the two share, such as a speaker's ID.
- A *companion* table describes the speeches or speakers of just one file, also by a key. Examples
  are a-meta.tsv beside a.txt, and the speakers.json beside ConvoKit's utterances.jsonl. Companion
  tables are not used if --metadata names a table.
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
_FILES_SAMPLED = 20  # About so many files are looked into, to find their documents' key.


class Request(NamedTuple):
    """The files that are to be read, and the metadata that are needed of their documents."""

    entries: list[Entry]
    conditions: Sequence[str]  # of --where, which documents must meet
    columns: Mapping[str, str]  # which documents must carry, each with the flag that names it


def _without_table_flags(options: Options) -> Options:
    """The options without --header and --sheet, for when the user meant them for another table."""
    return replace(options, header="auto", sheet="")


def _companion_stem(entry: Entry) -> str:
    """The name that a file shares with its companion table, such as "a" for a.txt or a.txt.gz."""
    path = entry.relative_path
    if entry.is_compressed:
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


def _with_name_cells(
    document_cells: Mapping[str, str], name_cells: Mapping[str, str]
) -> dict[str, str]:
    """A document's cells, with those of its file's name wherever the document has none."""
    cells = dict(name_cells)
    for name, cell in document_cells.items():
        if cell or name not in name_cells:
            cells[name] = cell
    return cells


def _carried_cells(
    cells: Mapping[str, str], plain_names: Mapping[str, str], column_test: ColumnTest | None
) -> dict[str, str]:
    """The cells in the columns that pass `column_test`, and in those that were asked for by name.

    `plain_names` maps each name that was asked for to its plain form.
    """
    carried = {name: cell for name, cell in cells.items() if column_test and column_test(name)}
    if plain_names:
        by_plain_name = {plain(name): cell for name, cell in cells.items()}
        for name, plain_name in plain_names.items():
            carried[name] = by_plain_name.get(plain_name, "")
    return carried


class Descriptions:
    """The metadata of a corpus's documents.

    Where sources share a column, a table's cell overrides the document's own, and the document's
    own overrides the one from its file's name.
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
        self.known_columns: dict[str, None] = {}  # An ordered set of all columns met so far.
        self._n_without_row = 0  # documents whose key no table has

    @property
    def has_any_keyed_table(self) -> bool:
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
        """A whole table of metadata, read as CSV unless its ending is that of another table.

        `hint` is a column that the table should have, which helps to find its header.
        """
        format_name = BY_ENDING.get(entry.suffix, "csv")
        if not FORMATS[format_name].table:  # The ending is that of a text, such as .xml.
            format_name = "csv"
        read = FORMATS[format_name].table
        assert read
        table = read(ReadJob(entry, options, self._log, hint=hint)).complete()
        self.known_columns |= dict.fromkeys(filter(None, table.columns))
        all_columns = list(range(len(table.columns)))
        return table, list(table.rows(all_columns))

    # Companion tables

    def pair_with_companions(self, entries: Sequence[Entry], folder: Path | None) -> None:
        """Note the companion table of each of these files that has one.

        A table such as a-meta.tsv is sought in `folder` if --metadata names a folder, and otherwise
        among the corpus's files. A plain text that has such a table may hold a speech on each line,
        after the speech's ID and a tab. If so, the text is read in that format from here on.
        """
        self._companions |= self._inventory.speaker_tables  # ConvoKit's, which are already paired
        if folder:
            tables_by_stem = companion_tables(self._inventory.entries(folder))
        else:
            tables_by_stem = self._inventory.companion_tables
        if tables_by_stem:
            for entry in entries:
                stem = _companion_stem(entry)
                if stem in tables_by_stem:
                    self._companions[entry.name] = tables_by_stem[stem]
                    self._inventory.switch_to_keyed_lines_if_fit(entry)
        none_is_named_after_a_text = self._companions == self._inventory.speaker_tables
        if folder and none_is_named_after_a_text:
            raise RobustgramError(
                f"The folder {folder} has no table that is named after a text, as a-meta.tsv is "
                "named after a.txt, so its tables cannot be matched to the texts. Rename the "
                "tables, or give --metadata one table that describes all the texts."
            )

    # The table of --metadata

    def join_table(
        self, metadata: Entry, request: Request, column_test: ColumnTest | None, sampler: Sampler
    ) -> Request:
        """Join the table of --metadata to the files, or failing that to their documents by a key.

        Returns what is left of the request: the files that the table does not rule out, and the
        conditions and columns that remain to be looked up for each document. After a join by a key,
        that is the whole request. Files also take any of the table's columns that pass
        `column_test`.
        """
        options = self._options
        if any(map(self._inventory.is_table, request.entries)):
            # Then --header and --sheet are about the corpus's own tables.
            options = _without_table_flags(options)
        earlier_columns = set(map(plain, self.known_columns))
        table, rows = self._read_table(metadata, options, hint=self._expected_column(request))
        if table.header:
            self._log.note("metadata_header", table.header)
        try:
            file_column, file_rows = match_files(request.entries, table, rows, options.file_column)
        except RobustgramError:
            # No column gives each file one row, so the rows may be of speeches or speakers.
            # If no key fits either, the user is told why the files did not match.
            self._key_join = self._join_by_key(table, rows, request.entries, sampler)
            if not self._key_join:
                raise
            return request
        self._log.note("file_column", file_column)

        formats = (FORMATS[self._inventory.format_of(entry)] for entry in request.entries)
        files_have_cells = any(file_format.has_cells for file_format in formats)

        def is_for_table(name: str) -> bool:
            """Whether a column is to be looked up in the table.

            That includes a column that no source can have, so that the table reports it missing.
            """
            may_be_elsewhere = files_have_cells or plain(name) in earlier_columns
            return bool(table.indices_of(name)) or not may_be_elsewhere

        table_request, remaining_request = _divide(request, is_for_table)
        picked_entries = self._describe_files(table, file_rows, table_request, column_test)
        return remaining_request._replace(entries=picked_entries)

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
        """Note each file's wanted cells from its row, and return the files that --where picks.

        `file_rows` has the row of each of `request.entries`, or None for a file that has no row.
        Such a file gets empty cells, and is picked only if the request has no conditions.
        """

        def cells_in_column(name: str) -> list[str]:
            return [row[table.index_of(name)] for row in file_rows if row]

        # `where.conditions` is keyed by column, and `where` is called with a cell for each key.
        options = replace(self._options, where=tuple(request.conditions))
        where = Where(options, survey=cells_in_column)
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
                is_picked = not where.conditions or where([row[index] for index in tested_indices])
            else:
                cells = dict.fromkeys(carried_indices, "")
                is_picked = not where.conditions
            self.cells_from_table[entry.name] = cells
            if is_picked:
                picked_entries.append(entry)
        where.finish()  # This warns of cells that could not be tested, and fails if none matched.
        return picked_entries

    def _join_by_key(
        self, table: Table, rows: Rows, entries: Sequence[Entry], sampler: Sampler
    ) -> KeyJoin | None:
        """The join of a table of speeches or speakers to these files' documents, if one fits."""
        # A plain text gives its speeches' IDs only if it is read as lines of an ID, a tab and text.
        for entry in entries:
            self._inventory.switch_to_keyed_lines_if_fit(entry)
        join = find_key_join(
            table,
            rows,
            documents=self._sample_documents(entries, sampler),
            name_parts=part_names(self._options.names),  # such as ["year"] for --names "{year}-*"
            stated_column=self._options.file_column,
        )
        if join:
            self._log.note("id_column", f"{join.table_side}, as {join.document_side}")
        return join

    def _sample_documents(
        self, entries: Sequence[Entry], sampler: Sampler
    ) -> list[Mapping[str, str]]:
        """The cells by which some documents from all over the corpus might join a table.

        Of the cells from a file's name, only those are included that the user named in --names or
        --file-column. A year that was merely found in the name would match too many tables.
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
        table. It also keeps `known_columns` up to date, and counts the documents that lack a row.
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
            if companion and not join:
                # The key is sought anew for each document, until one has a row in the companion.
                table, rows = companion
                ids = {name: document_cells[name] for name in ID_COLUMNS if name in document_cells}
                join = find_key_join(table, rows, documents=[ids])

            cells = _with_name_cells(document_cells, name_cells)
            if join:
                row = join.look_up(cells)
                if row:
                    cells = _with_row(cells, row)
                elif all(join.key(cells)):  # A document without a whole key is not missed.
                    self._n_without_row += 1
            elif companion and document_cells.get("who", document_cells.get("id")):
                self._n_without_row += 1  # The document has an ID, and no key was found for it.
            self.known_columns |= dict.fromkeys(cells)
            return _carried_cells(cells, plain_names, column_test)

        return complete_cells

    def finish(self) -> None:
        """Warn of the documents whose key no table had."""
        if self._n_without_row:
            documents = counted(self._n_without_row, "document")
            warn(
                f"The metadata have no row with the ID of {documents}, so the columns of the "
                "metadata are empty for those documents. Add the missing rows, or check that the "
                "IDs are written alike in the texts and in the table."
            )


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
