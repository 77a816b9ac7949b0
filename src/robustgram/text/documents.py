"""Turn the paths or the data frame that a user gave into the documents that are wanted."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath

from ..options import Options
from ..runtime.errors import RobustgramError, UsageError, counted, some, warn
from .archives import HELD
from .entries import Entry
from .files import Decoding
from .inventory import Inventory
from .mending import Hyphenation, without_html, without_licence, without_links
from .metadata import described
from .readers import frames
from .readers.job import Account, Job, NoText
from .readers.looks import garbled, looks_like
from .readers.table import BY_ENDING, FORMATS, Format
from .records import Document, rows_of, texts_of
from .selection import Where, column_of
from .tables import no_column, plain

NO_COLUMNS: Mapping[str, str] = {}
_LOOKED_AT = 20  # files with one ending that are examined closely for signs of another format
_LICENCE = "read only what lies between Project Gutenberg's marks, without the licence."


class Documents:
    """Finds and reads a corpus's files. `inherited` options are a model's, and may not fit."""

    def __init__(
        self,
        options: Options,
        stack: ExitStack,
        inherited: bool = False,
        columns: Mapping[str, str] = NO_COLUMNS,
        every: bool = False,
        reversible: bool = False,
    ) -> None:
        """Each document is to carry the `columns`, each of which has the flag that names it, and
        with `every` all others but its text.

        With `reversible`, words that lines cut are joined in a way that can be undone.
        """
        self._hyphenation = partial(Hyphenation, reversible)
        Decoding(options.encoding)  # an unknown one is refused even if no file needs it
        self._options, self._every, self._asked = options, every, columns
        self._inventory, self.account = Inventory(options, stack, inherited), Account()
        self.skipped = self._inventory.skipped
        self.advance: Callable[[int], None] = lambda _: None  # told of each stored byte read
        self._frame: Format | None = None
        self._entries: list[Entry] = []
        self._described: dict[str, dict[str, str]] = {}  # each file's cells in the metadata
        self._known: dict[str, None] = {}  # the columns that documents have had
        self._blank, self._looks, self._read = 0, Counter[str](), 0
        self._ask(options.where, self._asked)

    def _ask(self, conditions: Sequence[str], carried: Mapping[str, str]) -> None:
        """Settle what the documents themselves have to tell, and for which flag."""
        self._where = Where(replace(self._options, where=tuple(conditions)), self._survey)
        self._columns = dict.fromkeys(self._where.wanted, "--where")
        self._columns |= carried

    def _format(self, entry: Entry) -> Format:
        return self._frame or FORMATS[self._inventory.format_of(entry)]

    def is_table(self, entry: Entry) -> bool:
        return bool(self._format(entry).table)

    def of_frame(self, frame: frames.Frame) -> Entry:
        """The entry that stands for a pandas or Polars frame."""
        self._frame = Format("", table=lambda _: frames.read_frame(frame))
        self._entries.append(Entry(frames.NAME, PurePosixPath(), 1, BytesIO))
        return self._entries[-1]

    def find(self, paths: Iterable[Path]) -> list[Entry]:
        """The entries that are to be read."""
        metadata = Entry.of(Path(self._options.metadata)) if self._options.metadata else None
        listed = (
            self._inventory.listed(path, metadata.path if metadata else None) for path in paths
        )
        entries = [entry for found in listed for entry in found]
        if metadata:
            entries = self._picked(entries, metadata)
        if self._columns and not any(self._format(entry).has_cells for entry in entries):
            raise UsageError(
                f"{min(self._columns.values())} needs a table, or a format that has metadata. "
                "Describe the files with --metadata FILE."
            )
        self._entries += entries
        return entries

    def _picked(self, entries: list[Entry], metadata: Entry) -> list[Entry]:
        """The files that --metadata does not rule out. Its columns go before the files' own."""
        options, conditions = self._options, self._options.where
        if any(map(self.is_table, entries)):  # then these flags are about the corpus
            options = replace(options, header="auto", sheet="")
        hint = options.file_column or next(iter([*map(column_of, conditions), *self._asked]), "")
        read = FORMATS[BY_ENDING.get(metadata.suffix, "csv")].table or FORMATS["csv"].table
        assert read
        table = read(Job(metadata, options, self.account, hint=hint))
        column, rows = described(entries, table, options.file_column)
        self.account.note("file_column", column)
        self.account.note("metadata_header", table.header, bool(table.header))
        self._known |= dict.fromkeys(filter(None, table.columns))
        own = any(self._format(entry).has_cells for entry in entries)

        def is_here(name: str) -> bool:
            return bool(table.places_of(name)) or not own

        def survey(name: str) -> list[str]:
            return [row[table.place(name)] for row in rows if row]

        here = tuple(condition for condition in conditions if is_here(column_of(condition)))
        where = Where(replace(options, where=here), survey)
        tested = [table.place(name, "--where") for name in where.wanted]
        carried = table.named() if self._every else {}
        carried |= {n: table.place(n, flag) for n, flag in self._asked.items() if is_here(n)}
        rest = {name: flag for name, flag in self._asked.items() if not is_here(name)}
        self._ask([c for c in conditions if c not in here], rest)
        picked = []
        for entry, row in zip(entries, rows, strict=True):
            self._described[entry.name] = {n: row[at] if row else "" for n, at in carried.items()}
            picked += [entry] * (not where or bool(row and where([row[at] for at in tested])))
        where.finish()
        return picked

    def _all_of(self, job: Job, kind: Format) -> Iterator[Document]:
        if kind.table:
            return rows_of(job, kind.table(job), self._columns, self._every)
        assert kind.text
        return texts_of(job.entry.name, kind.text(job), [*self._columns], self._every, self._known)

    def _survey(self, column: str) -> Iterator[str]:
        for entry in self._entries:
            with suppress(RobustgramError):  # a broken file is reported when its turn comes
                job = Job(entry, self._options, hint=self._options.column)
                for document in self._all_of(job, self._format(entry)) if entry.size else ():
                    yield document.cells[column]

    def _watcher(self) -> Callable[[int], None]:
        done = 0

        def seen(total: int) -> None:
            nonlocal done
            self.advance(max(total - done, 0))
            done = max(done, total)

        return seen

    def _is_sound(self, job: Job, kind: Format) -> bool:
        """Read a file for nothing, since a part of a broken one could not be taken back."""
        try:
            deque(self._all_of(replace(job, account=Account(), seen=None), kind), 0)
        except RobustgramError as error:
            self._inventory.skip(job.entry, error)
            return False
        return True

    def _wanted(self, entry: Entry) -> Iterator[tuple[Job, Document]]:
        kind, options = self._format(entry), self._options
        checked = options.skip_bad_files and entry.size
        try:
            # A step back in a packed archive would unpack it anew.
            if entry.within and entry.size < HELD and (checked or kind is not FORMATS["text"]):
                entry = entry.in_memory()
        except RobustgramError as error:
            if not checked:
                raise
            self._inventory.skip(entry, error)
            return
        job = Job(entry, options, self.account, self._watcher(), options.column)
        if checked and not self._is_sound(job, kind):
            return
        where, picks, refused = self._where, bool(self._where), 0
        try:
            for document in self._all_of(job, kind):
                if not picks or where([document.cells[column] for column in where.wanted]):
                    yield job, document
                else:
                    refused += 1
        except NoText as error:
            if not entry.found:
                raise
            self._inventory.skip(entry, error)
            return
        self._read += 1
        if refused and not kind.has_cells:
            job.warn("--where leaves out what has no metadata. Describe it with --metadata FILE.")
        job.left_out("a document that --where does not pick", refused)
        self.account.note("format", "frame" if self._frame else self._inventory.format_of(entry))

    def each(self, entry: Entry) -> Iterator[Document]:
        """The wanted documents of an entry that `find` gave, with their text mended."""
        known, kind = self._described.get(entry.name), self._format(entry)
        unescapes = self._options.rules > 1 and self._options.tokenizer != "whitespace"
        plainly = self._options.links == "keep" and not self._joins_lines
        is_plain = kind is FORMATS["text"]
        for count, (job, document) in enumerate(self._wanted(entry)):
            if known:
                document = document._replace(cells={**document.cells, **known})
            if not document.row:
                blocks = self._examined(job, document.blocks, is_plain)
                if kind.book and self._options.rules > 1:
                    blocks = without_licence(blocks, partial(self._licensed, job))
                yield document._replace(blocks=self.mended(blocks))
                continue
            text = "".join(document.blocks)
            self._blank += not (text or document.tokens)
            if count < 1000:
                self._check_spelling(job, text)
            if unescapes and ("&" in text or "<" in text):
                document = document._replace(blocks=(without_html(text),))
            yield document if plainly else document._replace(blocks=self.mended(document.blocks))

    @property
    def _joins_lines(self) -> bool:
        options = self._options
        return options.unit != "line" and options.rules > 1 and options.tokenizer != "whitespace"

    def mended(self, blocks: Iterable[str]) -> Iterable[str]:
        """A text without its links if they are to go, and with the words whole that lines cut."""
        if self._options.links == "drop":
            blocks = without_links(blocks, partial(self.account.note, "left_out", "a link"))
        if not self._joins_lines:
            return blocks
        if isinstance(blocks, tuple | list):
            return [self._hyphenation().mend(text) if "\n" in text else text for text in blocks]
        return self._hyphenation().blocks(blocks)

    def _licensed(self, job: Job) -> None:
        job.left_out("Project Gutenberg's header and licence")
        job.warn(_LICENCE)

    def _examined(self, job: Job, blocks: Iterable[str], is_plain: bool) -> Iterator[str]:
        """The same text, with a warning if its start shows that it is misread."""
        rest = iter(blocks)
        start = next(filter(None, rest), "")
        self._check_spelling(job, start)
        if is_plain and self._options.format == "auto":
            self._looks[job.entry.suffix] += 1
            close = self._looks[job.entry.suffix] <= _LOOKED_AT
            marked = start[:100].lstrip().startswith(("<", "{", "[", "#", "1\n", "1\t", "WEBVTT"))
            if (close or marked) and (seeming := looks_like(start)):
                job.warn(
                    f"this looks like {seeming[1]}, and all of it is taken for words. "
                    f"Give --format {seeming[0]}, or --format text if it is plain text."
                )
        yield start
        yield from rest

    def _check_spelling(self, job: Job, text: str) -> None:
        if garbled(text):
            utf8 = self._options.encoding == "utf-8"
            job.warn(
                "this looks like mojibake, UTF-8 that was read in another encoding, as in "
                "'cafÃ©'. "
                + (
                    "Export it again as UTF-8, or repair it with ftfy."
                    if utf8
                    else "Leave out --encoding."
                )
            )

    def events(self, entry: Entry) -> Iterator[tuple[int, list[str]]]:
        """The line of each wanted and complete row, and its item, group and perhaps time."""
        columns = [*filter(None, (self._options.group_by, self._options.order_by))]
        for _, row in self._wanted(entry):
            cells = [*row.blocks, *(row.cells[column].strip() for column in columns)]
            if all(cells):
                yield row.row or 0, cells
            elif cells[0]:
                self.account.note("empty", columns[cells.index("") - 1])
            else:
                self._blank += 1

    def finish(self) -> None:
        """Say what was left out, and fail if that is everything."""
        if self._entries and not self._read:
            raise RobustgramError(
                f"The corpus holds no text file that can be read. Skipped "
                f"{self._inventory.listing()}. Mend the files, or run OCR on scans."
            )
        if self._entries and not any(map(self.is_table, self._entries)):
            for column, flag in self._columns.items():
                if plain(column) not in map(plain, self._known):
                    raise no_column("The corpus", column, [*self._known], flag)
        self._where.finish()
        self.account.finish()
        if self.skipped:
            warn(f"Skipped {counted(len(self.skipped), 'file')}: {self._inventory.listing()}.")
        empty = {repr(name): rows for name, rows in self.account.facts.pop("empty", {}).items()}
        texts = {some([*self.account.facts["text_column"]]): self._blank} if self._blank else {}
        for column, rows in (texts | empty).items():
            warn(f"Nothing is learnt from {counted(rows, 'row')} where {column} is empty.")
            self.account.note("left_out", f"a row where {column} is empty", rows)
