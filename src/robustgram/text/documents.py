"""Turn the paths or the data frame that a user gave into the documents that are wanted."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from io import BytesIO
from itertools import chain, groupby, islice
from pathlib import Path, PurePosixPath

from ..options import Options
from ..runtime.errors import RobustgramError, UsageError, counted, some, warn
from . import missing
from .archives import HELD
from .descriptions import Descriptions
from .entries import Entry
from .files import Decoding
from .inventory import Inventory
from .mending import Hyphenation, without_colours, without_html, without_licence, without_links
from .readers import frames
from .readers.foreign import foreign
from .readers.job import Account, Job, NoText, Start
from .readers.looks import garbled, looks_like
from .readers.table import FORMATS, Format
from .readers.tei_header import People
from .readers.xml import read_xml
from .records import Document, rows_of, texts_of
from .selection import Where
from .tables import ColumnTest, any_column, no_column, plain

NO_COLUMNS: Mapping[str, str] = {}
_LOOKED_AT = 20  # files with one ending that are examined closely for signs of another format
_DOCUMENTS_LOOKED_AT = 1000  # of a file, for how they join a table
_ROOT = re.compile(
    r"(?s)(?:[^<]++|<[?!](?:--.*?-->|[^>]*+))*+<(listPerson|listOrg|taxonomy|teiCorpus)\b"
)
_COLOUR = "a terminal's colour code"
_LICENCE = "read only what lies between Project Gutenberg's marks, without the licence."


def _whole(found: Iterator[tuple[Job, Document]]) -> Iterator[tuple[Job, Document]]:
    """The documents, with the speeches of each text joined."""
    for _, parts in groupby(found, lambda own: own[1].number):
        job, first = next(parts)
        rest = chain.from_iterable(part.blocks for _, part in parts)  # noqa: B031 (it goes on)
        yield job, first._replace(blocks=chain(first.blocks, rest))


class Documents:
    """Finds and reads a corpus's files. `inherited` options are a model's, and may not fit."""

    def __init__(
        self,
        options: Options,
        stack: ExitStack,
        inherited: bool = False,
        columns: Mapping[str, str] = NO_COLUMNS,
        also: ColumnTest | None = None,
        reversible: bool = False,
        speeches: bool = False,
        whole_words: bool = True,
    ) -> None:
        """Each document is to carry the `columns`, each of which has the flag that names it, and
        any others that pass the test `also`.

        With `reversible`, words that lines cut are joined in a way that can be undone. With
        `speeches`, those of a text are documents, and otherwise parts of one. Without
        `whole_words`, the words that lines cut stay in two.
        """
        crosses_lines = options.unit != "line" and options.tokenizer != "whitespace"
        self._joins_lines = whole_words and crosses_lines
        self._hyphenation = partial(Hyphenation, reversible)
        Decoding(options.encoding)  # an unknown one is refused even if no file needs it
        self._options, self._also, self._asked, self._speeches = options, also, columns, speeches
        self._inventory, self.account = Inventory(options, stack, inherited), Account()
        self._described = Descriptions(options, self._inventory, self.account)
        self.skipped = self._inventory.skipped
        self.advance: Callable[[int], None] = lambda _: None  # told of each stored byte read
        self._frame: Format | None = None
        self._entries: list[Entry] = []
        self._people, self._files = People(), set[str]()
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
        options, described = self._options, self._described
        metadata = Path(options.metadata) if options.metadata else None
        table = Entry.of(metadata) if metadata and not metadata.is_dir() else None
        listed = (self._inventory.listed(path, table.path if table else None) for path in paths)
        entries = [entry for found in listed for entry in found]
        self._files |= {entry.place.name for entry in entries}
        entries = [entry for entry in entries if not self._only_describes(entry)] or entries
        if self._columns or self._also or options.names:
            described.name(entries)
        if table:
            entries, *rest = described.join(entries, table, self._asked, self._also, self._sample)
            self._ask(*rest)  # type: ignore[arg-type]
        else:
            described.pair(entries, metadata)
        known = set(map(plain, described.known))
        if not (described.of_speeches or any(self._format(entry).has_cells for entry in entries)):
            for name, flag in (own for own in self._columns.items() if plain(own[0]) not in known):
                raise UsageError(
                    f"{flag} needs a table, or a format that has metadata, since the files' names "
                    f"give only {some(list(described.known))} and no {name!r}. Describe the files "
                    "with --metadata FILE, or name the parts of their names with --names."
                )
        self._entries += entries
        return entries

    def _job(self, entry: Entry, account: Account | None = None) -> Job:
        options, shared = self._options, (self._people, self._files)
        return Job(entry, options, account or Account(), None, options.column, *shared)

    def _only_describes(self, entry: Entry) -> bool:
        """Whether an XML file only lists people or terms. What it says of speakers is noted."""
        if self._format(entry) not in (FORMATS["xml"], FORMATS["tei"]):
            return False
        with suppress(RobustgramError):  # a broken file is reported when its turn comes
            if kind := foreign("", head := entry.head().decode("utf-8", "ignore")):
                self.account.warn(entry.name, f"this looks like {kind}")
            root = _ROOT.match(head)
            if root and (self._columns or self._also):
                next(read_xml(self._job(entry)), None)
            if root and root[1] != "teiCorpus":
                self.account.note("lists", f"<{root[1]}>")
                return True
        return False

    def _sample(self, entry: Entry) -> list[Mapping[str, str]]:
        """The own cells of a file's first documents."""
        kind = self._format(entry)
        if not (kind.has_cells and entry.size):
            return []
        job = self._job(entry)
        with suppress(RobustgramError):  # a broken file is reported when its turn comes
            if kind.table:
                rows = rows_of(job, kind.table(job), {}, any_column, {})
                return [row.cells for row in islice(rows, _DOCUMENTS_LOOKED_AT)]
            assert kind.text
            starts = (piece for piece in kind.text(job) if isinstance(piece, Start))
            return [start.cells for start in islice(starts, _DOCUMENTS_LOOKED_AT)]
        return []

    def _all_of(self, job: Job, kind: Format) -> Iterator[Document]:
        entry = job.entry
        described = self._described
        if kind.text:
            completed = described.completing(entry, self._columns, self._also)
            return texts_of(entry.name, kind.text(job), completed)
        assert kind.table
        if not (described.joins(entry) and (self._columns or self._also)):
            named = described.named.get(entry.name, {})
            return rows_of(job, kind.table(job), self._columns, self._also, named)
        of_events = filter(None, (self._options.group_by, self._options.order_by))
        completed = described.completing(entry, [*self._columns, *of_events], self._also)
        rows = rows_of(job, kind.table(job), {}, any_column, {})
        return (row._replace(cells=completed(row.cells)) for row in rows)

    def _survey(self, column: str) -> Iterator[str]:
        for entry in self._entries:
            with suppress(RobustgramError):  # a broken file is reported when its turn comes
                job = self._job(entry)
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
        job = Job(
            entry, options, self.account, self._watcher(), options.column, self._people, self._files
        )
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
        if refused and not (kind.has_cells or all(map(document.cells.get, where.wanted))):
            job.warn("--where leaves out what has no metadata. Describe it with --metadata FILE.")
        job.left_out("a document that --where does not pick", refused)
        self.account.note("format", "frame" if self._frame else self._inventory.format_of(entry))

    def each(self, entry: Entry) -> Iterator[Document]:
        """The wanted documents of an entry that `find` gave, with their text mended."""
        known, kind = self._described.filed.get(entry.name), self._format(entry)
        unescapes = self._options.tokenizer != "whitespace"
        plainly = self._options.links == "keep" and not self._joins_lines
        is_plain = kind is FORMATS["text"]
        wanted = (
            self._wanted(entry) if self._speeches or kind.table else _whole(self._wanted(entry))
        )
        for count, (job, document) in enumerate(wanted):
            if known:
                document = document._replace(cells={**document.cells, **known})
            if not document.row:
                blocks = document.blocks
                blocks = (
                    self._examined(job, blocks, is_plain, not count) if count < 1000 else blocks
                )
                if unescapes:
                    blocks = without_colours(blocks, partial(job.left_out, _COLOUR))
                if kind.book:
                    blocks = without_licence(blocks, partial(self._licensed, job))
                yield document._replace(blocks=self.mended(blocks))
                continue
            text = "".join(document.blocks)
            self._blank += not (text or document.tokens)
            if count < 1000:
                self._check_spelling(job, text)
            if unescapes and ("&" in text or "<" in text):
                document = document._replace(blocks=(text := without_html(text),))
            if "\x1b" in text and unescapes:
                text = "".join(without_colours([text], partial(job.left_out, _COLOUR)))
                document = document._replace(blocks=(text,))
            yield document if plainly else document._replace(blocks=self.mended(document.blocks))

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

    def _examined(
        self, job: Job, blocks: Iterable[str], is_plain: bool, first: bool
    ) -> Iterator[str]:
        """The same text, with a warning if its start shows that it is misread."""
        rest = iter(blocks)
        start = next(filter(None, rest), "")
        self._check_spelling(job, start)
        if first and self._options.format != "text":
            self._looks[job.entry.suffix] += 1
            close = self._looks[job.entry.suffix] <= _LOOKED_AT
            marked = start[:100].lstrip().startswith(("<", "{", "[", "#", "1\n", "1\t", "WEBVTT"))
            if close and (kind := foreign("", start)):
                job.warn(f"this looks like {kind}")
            elif is_plain and (close or marked) and (seeming := looks_like(start)):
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
            if cells[1] in missing.MARKERS or cells[-1] in missing.MARKERS:
                cells[1:] = ["" if cell in missing.MARKERS else cell for cell in cells[1:]]
            if all(cells):
                yield row.row or 0, cells
            elif cells[0]:
                self.account.note("empty", columns[cells.index("") - 1])
            else:
                self._blank += 1

    def finish(self) -> None:
        """Say what was left out, and fail if that is everything."""
        self.account.finish()
        self._described.finish()
        if self._entries and not self._read:
            raise RobustgramError(
                f"The corpus holds no text file that can be read. Skipped "
                f"{self._inventory.listing()}. Mend the files, or run OCR on scans."
            )
        # A table that joins no other has already refused a column that it lacks.
        checked = (self.is_table(e) and not self._described.joins(e) for e in self._entries)
        if self._entries and not any(checked):
            for column, flag in self._columns.items():
                if plain(column) not in map(plain, known := self._described.known):
                    raise no_column("The corpus", column, [*known], flag)
        self._where.finish()
        if self.skipped:
            warn(f"Skipped {counted(len(self.skipped), 'file')}: {self._inventory.listing()}.")
        empty = {repr(name): rows for name, rows in self.account.facts.pop("empty", {}).items()}
        texts = {some([*self.account.facts["text_column"]]): self._blank} if self._blank else {}
        for column, rows in (texts | empty).items():
            warn(f"Nothing is learnt from {counted(rows, 'row')} where {column} is empty.")
            self.account.note("left_out", f"a row where {column} is empty", rows)
