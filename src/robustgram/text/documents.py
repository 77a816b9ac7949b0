"""Turn the paths or the data frame that a user gave into the documents that are wanted.

`Documents` runs the steps: `inventory.py` lists the files, `descriptions.py` finds their metadata,
`records.py` cuts each into documents, `selection.py` picks some, and `cleaning.py` cleans those.

An *entry* is a file to be read. A document's *cells* are its metadata by column, and the document
*carries* those that are handed on with its text. A file may hold several texts, and a text may
consist of *speeches*, as a play does. In a table of *events*, each row has one item in place of a
text, and --group-by gathers the items into sequences.
"""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from io import BytesIO
from itertools import chain, groupby, islice
from pathlib import Path, PurePosixPath
from typing import TypeAlias

from ..options import Options
from ..runtime.errors import RobustgramError, UsageError, counted, list_some, warn
from . import missing
from .archives import MOST_BYTES_IN_MEMORY
from .cleaning import Cleaner
from .descriptions import Descriptions, Request
from .entries import Entry
from .files import Decoding
from .inventory import Inventory
from .readers import frames
from .readers.foreign import detect_foreign_format
from .readers.job import DocumentStart, NoText, ReadingLog, ReadJob
from .readers.table import FORMATS, Format
from .readers.tei_people import People
from .readers.xml import read_xml
from .records import Document, event_flags, rows_of, texts_of
from .selection import Where
from .tables import ColumnTest, Table, any_column, no_column, plain

_NO_COLUMNS: Mapping[str, str] = {}
_DOCUMENTS_SAMPLED = 1000  # of a file, for how they join a table
# The root of a TEI file that may describe the other files, after any declarations and comments,
# as in '<?xml version="1.0"?> <listPerson>'.
_DESCRIBING_ROOT = re.compile(
    r"(?s)(?:[^<]++|<[?!](?:--.*?-->|[^>]*+))*+<(listPerson|listOrg|taxonomy|teiCorpus)\b"
)

# The documents of one file, each with the job that reads the file and takes warnings about it.
_FileDocuments: TypeAlias = Iterator[tuple[ReadJob, Document]]


def _with_speeches_joined(documents: _FileDocuments) -> _FileDocuments:
    """The documents, with the speeches of each text joined into one."""
    for _, speeches in groupby(documents, lambda pair: pair[1].number):
        job, first = next(speeches)
        # This goes on with the same group, and does not read the group again.
        rest = chain.from_iterable(speech.blocks for _, speech in speeches)  # noqa: B031
        yield job, first._replace(blocks=chain(first.blocks, rest))


def _with_cells(documents: _FileDocuments, cells: Mapping[str, str]) -> _FileDocuments:
    """The documents, with these cells added to theirs or in place of theirs."""
    for job, document in documents:
        yield job, document._replace(cells={**document.cells, **cells})


def _rows_with_all_cells(job: ReadJob, table: Table) -> Iterator[Document]:
    """A table's rows, each with its cells in every column of the table and no others."""
    return rows_of(job, table, columns={}, column_test=any_column, file_cells={})


class Documents:
    """Finds and reads a corpus's files.

    Call `find` or `of_frame` for entries, then `documents_of` or `events` on each entry, and then
    `finish`.
    """

    def __init__(
        self,
        options: Options,
        stack: ExitStack,
        inherited: bool = False,
        columns: Mapping[str, str] = _NO_COLUMNS,
        column_test: ColumnTest | None = None,
        reversible: bool = False,
        speeches: bool = False,
        whole_words: bool = True,
    ) -> None:
        """Archives stay open until `stack` closes.

        With `inherited`, the options come from a saved model, so its --column may not apply here.

        Each document is to carry the `columns`, which map each name to the flag that asked for
        it, and any other columns that pass the test `column_test`.

        With `speeches`, each speech is a document, and otherwise each whole text is. With
        `whole_words`, a word that is hyphenated at the end of a line is joined up. With
        `reversible`, such words are joined in a way that can be undone.
        """
        Decoding(options.encoding)  # An unknown encoding is refused even if no file needs it.
        self._options = options
        self._carried_columns = columns
        self._column_test = column_test
        self._keeps_speeches_apart = speeches

        self.log = ReadingLog()
        self._inventory = Inventory(options, stack, inherited)
        self._descriptions = Descriptions(options, self._inventory, self.log)
        self._cleaner = Cleaner(options, self.log, whole_words, reversible)
        self.skipped = self._inventory.skipped
        self.advance: Callable[[int], None] = lambda _: None  # told of each stored byte read

        self._frame_format: Format | None = None  # if the corpus is a data frame
        self._entries: list[Entry] = []
        # The readers of all files share the speakers that TEI files describe, and the files' names.
        self._people = People()
        self._file_names: set[str] = set()
        self._n_files_read = 0
        self._n_events_without_item = 0
        self._ask_of_documents(options.where, columns)

    def _ask_of_documents(self, conditions: Sequence[str], columns: Mapping[str, str]) -> None:
        """Set the conditions that each document must meet, and the columns that it must have."""
        self._where = Where(replace(self._options, where=tuple(conditions)), survey=self._survey)
        self._needed_columns = dict.fromkeys(self._where.conditions, "--where")
        self._needed_columns |= columns

    @property
    def _needs_cells(self) -> bool:
        return bool(self._needed_columns or self._column_test)

    def _format(self, entry: Entry) -> Format:
        return self._frame_format or FORMATS[self._inventory.format_of(entry)]

    def is_table(self, entry: Entry) -> bool:
        return bool(self._format(entry).table)

    def _job(self, entry: Entry) -> ReadJob:
        """A job of reading a file that reports no progress, and whose warnings are dropped."""
        return ReadJob(
            entry,
            self._options,
            log=ReadingLog(),
            hint=self._options.column,
            people=self._people,
            files=self._file_names,
        )

    # Finding the files

    def of_frame(self, frame: frames.Frame) -> Entry:
        """The entry that stands for a pandas or Polars frame."""
        self._frame_format = Format(endings="", table=lambda _: frames.read_frame(frame))
        entry = Entry(frames.NAME, PurePosixPath(), size=1, open_stored=BytesIO)
        self._entries.append(entry)
        return entry

    def find(self, paths: Iterable[Path]) -> list[Entry]:
        """The files behind these paths that are to be read. Their metadata are found too."""
        # --metadata names either one table, or a folder that has a table for each file.
        metadata = Path(self._options.metadata) if self._options.metadata else None
        table = Entry.of(metadata) if metadata and not metadata.is_dir() else None
        entries = self._list_files(paths, table.path if table else None)
        if self._needs_cells or self._options.names:
            self._descriptions.read_names(entries)
        if table:
            request = Request(entries, self._options.where, self._carried_columns)
            request = self._descriptions.join_table(
                table, request, self._column_test, self._sample_cells
            )
            self._ask_of_documents(request.conditions, request.columns)
            entries = request.entries
        else:
            self._descriptions.pair_with_companions(entries, folder=metadata)
        self._refuse_impossible_columns(entries)
        self._entries += entries
        return entries

    def _list_files(self, paths: Iterable[Path], metadata: Path | None) -> list[Entry]:
        """The corpus's files, without the table at `metadata`.

        XML files that only describe the other files are left out too, unless all files are such.
        """
        entries = []
        for path in paths:
            entries += self._inventory.files_to_read(path, metadata)
        self._file_names.update(entry.relative_path.name for entry in entries)
        with_text = [entry for entry in entries if not self._only_describes(entry)]
        return with_text or entries

    def _only_describes(self, entry: Entry) -> bool:
        """Whether an XML file only lists people or terms. What it says of speakers is noted."""
        if self._format(entry) not in (FORMATS["xml"], FORMATS["tei"]):
            return False
        with suppress(RobustgramError):  # A broken file is reported when its turn comes.
            head = entry.head().decode("utf-8", "ignore")
            foreign_format = detect_foreign_format(suffix="", start=head)
            if foreign_format:
                self.log.warn(entry.name, f"this looks like {foreign_format}")
            match = _DESCRIBING_ROOT.match(head)
            if not match:
                return False
            if self._needs_cells:
                next(read_xml(self._job(entry)), None)  # This adds its people to `self._people`.
            root = match[1]
            if root != "teiCorpus":  # A corpus may hold texts as well.
                self.log.note("lists", f"<{root}>")
                return True
        return False

    def _sample_cells(self, entry: Entry) -> list[Mapping[str, str]]:
        """The cells that a file itself has for its first documents."""
        file_format = self._format(entry)
        if not (file_format.has_cells and entry.size):
            return []
        job = self._job(entry)
        with suppress(RobustgramError):  # A broken file is reported when its turn comes.
            if file_format.table:
                rows = _rows_with_all_cells(job, file_format.table(job))
                return [row.cells for row in islice(rows, _DOCUMENTS_SAMPLED)]
            assert file_format.text
            starts = (piece for piece in file_format.text(job) if isinstance(piece, DocumentStart))
            return [start.cells for start in islice(starts, _DOCUMENTS_SAMPLED)]
        return []

    def _unknown_columns(self) -> list[tuple[str, str]]:
        """The needed columns that nothing has had so far, each with the flag that asked for it."""
        known = set(map(plain, self._descriptions.known_columns))
        return [
            (name, flag) for name, flag in self._needed_columns.items() if plain(name) not in known
        ]

    def _refuse_impossible_columns(self, entries: Sequence[Entry]) -> None:
        """Fail before any reading if a column is needed that nothing in these files can give."""
        if self._descriptions.has_any_keyed_table:
            return
        if any(self._format(entry).has_cells for entry in entries):
            return
        unknown_columns = self._unknown_columns()
        if unknown_columns:
            name, flag = unknown_columns[0]
            known_columns = list(self._descriptions.known_columns)
            raise UsageError(
                f"{flag} needs a table, or a format that has metadata, to supply the column "
                f"{name!r}. The files' names give only {list_some(known_columns)}. Describe the "
                "files in a table and give it with --metadata FILE, or name the parts of the "
                "files' names with --names."
            )

    # Reading a file

    def documents_of(self, entry: Entry) -> Iterator[Document]:
        """The wanted documents of an entry that `find` or `of_frame` gave, with clean text."""
        file_format = self._format(entry)
        documents = self._wanted_documents(entry)
        if not (self._keeps_speeches_apart or file_format.table):
            documents = _with_speeches_joined(documents)
        file_cells = self._descriptions.cells_from_table.get(entry.name)
        if file_cells:
            documents = _with_cells(documents, file_cells)
        return self._cleaner.cleaned(documents, file_format)

    def mended(self, blocks: Iterable[str]) -> Iterable[str]:
        """A text that comes from no file, with its links and cut words treated as a file's are."""
        return self._cleaner.mended(blocks)

    def events(self, entry: Entry) -> Iterator[tuple[int, list[str]]]:
        """The line of each wanted row of a table of events, and its item, group and any time.

        A row that lacks one of these is left out, and is counted for the warnings of `finish`.
        """
        columns = [*filter(None, (self._options.group_by, self._options.order_by))]
        for _, row in self._wanted_documents(entry):
            (item,) = row.blocks
            cells = [item]
            for column in columns:
                cell = row.cells[column].strip()
                cells.append("" if cell in missing.MARKERS else cell)
            if all(cells):
                yield row.row or 0, cells
            elif item:
                empty_column = columns[cells[1:].index("")]
                self.log.note("empty", empty_column)
            else:
                self._n_events_without_item += 1

    def _all_documents(self, job: ReadJob, file_format: Format) -> Iterator[Document]:
        """A file's documents with the cells that are needed, whether or not --where picks them."""
        entry = job.entry
        descriptions = self._descriptions
        if file_format.text:
            complete_cells = descriptions.cell_completer(
                entry, self._needed_columns, self._column_test
            )
            return texts_of(entry.name, file_format.text(job), complete_cells)

        assert file_format.table
        if descriptions.has_keyed_table(entry) and self._needs_cells:
            # Any column may be the key, so all are read.
            columns = [*self._needed_columns, *event_flags(self._options)]
            complete_cells = descriptions.cell_completer(entry, columns, self._column_test)
            rows = _rows_with_all_cells(job, file_format.table(job))
            return (row._replace(cells=complete_cells(row.cells)) for row in rows)
        name_cells = descriptions.cells_from_names.get(entry.name, {})
        return rows_of(
            job, file_format.table(job), self._needed_columns, self._column_test, name_cells
        )

    def _survey(self, column: str) -> Iterator[str]:
        """Every document's cell in a column. All files except standard input are read anew."""
        for entry in self._entries:
            if not entry.size:
                continue
            with suppress(RobustgramError):  # A broken file is reported when its turn comes.
                for document in self._all_documents(self._job(entry), self._format(entry)):
                    yield document.cells[column]

    def _progress_watcher(self) -> Callable[[int], None]:
        """A function that takes offsets in one file, and tells `advance` how many bytes are new."""
        furthest = 0

        def watch(offset: int) -> None:
            nonlocal furthest
            self.advance(max(offset - furthest, 0))
            furthest = max(furthest, offset)

        return watch

    def _prepared(self, entry: Entry, file_format: Format) -> Entry | None:
        """The entry to read, or None if the file is broken and --skip-bad-files is given.

        A small member of an archive is loaded into memory if it may have to be read twice.
        """
        may_skip = self._options.skip_bad_files and entry.size != 0
        is_small_member = entry.archive_allowance is not None and entry.size < MOST_BYTES_IN_MEMORY
        may_be_read_twice = may_skip or file_format is not FORMATS["text"]
        try:
            if is_small_member and may_be_read_twice:
                entry = entry.in_memory()  # A step back in a packed archive would unpack it anew.
            if may_skip:
                # The whole file is read on trial and thrown away. Otherwise a fault might show only
                # after some of the file's documents had gone into the corpus.
                deque(self._all_documents(self._job(entry), file_format), maxlen=0)
        except RobustgramError as error:
            if not may_skip:
                raise
            self._inventory.skip(entry, error)
            return None
        return entry

    def _wanted_documents(self, listed_entry: Entry) -> _FileDocuments:
        """The documents of a file that --where picks. The log is told of the rest."""
        file_format = self._format(listed_entry)
        entry = self._prepared(listed_entry, file_format)
        if not entry:
            return
        job = replace(self._job(entry), log=self.log, on_progress=self._progress_watcher())
        where = self._where
        tested_columns = list(where.conditions)
        n_refused = 0
        try:
            for document in self._all_documents(job, file_format):
                if not tested_columns or where([document.cells[name] for name in tested_columns]):
                    yield job, document
                else:
                    n_refused += 1
        except NoText as error:
            if not entry.is_in_collection:
                raise
            self._inventory.skip(entry, error)
            return

        self._n_files_read += 1
        if n_refused and not file_format.has_cells:
            # All documents of such a file have the same cells, so the loop's last stands for all.
            lacks_cells = not all(map(document.cells.get, tested_columns))
            if lacks_cells:
                job.warn(
                    "--where leaves out this file, because the file has no metadata for the "
                    "condition to test. To include it, describe it in a table and give that with "
                    "--metadata FILE."
                )
        job.left_out("a document that --where does not pick", n_refused)
        format_name = "frame" if self._frame_format else self._inventory.format_of(entry)
        self.log.note("format", format_name)

    # After the last file

    def finish(self) -> None:
        """Say what was left out, and fail if that is everything."""
        self.log.finish()
        self._descriptions.finish()
        if self._entries:
            if not self._n_files_read:
                raise RobustgramError(
                    "The corpus holds no text file that can be read. These files were skipped: "
                    f"{self._inventory.describe_skipped()}. Repair the files, or if they are "
                    "scans, turn them into text with an OCR program."
                )
            self._refuse_unseen_columns()
        self._where.finish()
        if self.skipped:
            files = counted(len(self.skipped), "file")
            warn(
                f"Skipped {files}: {self._inventory.describe_skipped()}. Nothing in a skipped file "
                "counts towards the result, so check that none of your texts is among them."
            )
        self._warn_of_empty_rows()

    def _refuse_unseen_columns(self) -> None:
        """Fail if a column is needed that no document had."""
        for entry in self._entries:
            if self.is_table(entry) and not self._descriptions.has_keyed_table(entry):
                return  # A table that joins no other has already refused a column that it lacks.
        unknown_columns = self._unknown_columns()
        if unknown_columns:
            name, flag = unknown_columns[0]
            raise no_column("The corpus", name, list(self._descriptions.known_columns), flag)

    def _warn_of_empty_rows(self) -> None:
        """Warn of the rows that had no text, and of the events that lacked a cell."""
        n_rows_by_column = {}
        n_without_text = self._cleaner.n_empty_rows + self._n_events_without_item
        if n_without_text:
            text_columns = list_some(list(self.log.facts["text_column"]))
            n_rows_by_column[text_columns] = n_without_text
        for name, n_rows in self.log.facts.pop("empty", {}).items():
            n_rows_by_column[repr(name)] = n_rows
        for column, n_rows in n_rows_by_column.items():
            warn(
                f"Nothing is learnt from {counted(n_rows, 'row')} where {column} is empty. If "
                "those rows should count, fill in their cells."
            )
            self.log.note("left_out", f"a row where {column} is empty", n_rows)
