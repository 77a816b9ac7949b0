"""Turn the paths that a user gave into documents: files, or the rows of tables."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from ..options import Options
from ..runtime.errors import RobustgramError, UsageError, counted, some, warn
from . import tables
from .entries import Entry, Finder
from .files import Decoding
from .selection import Where, described
from .tables import Table, open_table, plain

_CURE = (
    "Name the file's encoding, as in --encoding windows-1252, "
    "or pass over such bytes with --skip-bad-bytes."
)
_TEXT_COLUMNS = "text texts body content message tweet full_text post review comment sentence"
_NOT_TEXT = ".pdf .rtf .ps .eps .svg .doc .docx .odt .epub .jpg .jpeg .png .gif .tif .tiff .model"
_MARKUP = ".html", ".htm", ".xml", ".tei"


@dataclass(frozen=True)
class Document:
    """A file or a table's row."""

    file: str
    row: int | None  # its line in a table
    blocks: Iterable[str]  # its text, which can be read once
    cells: Mapping[str, str]  # what its table or the metadata says of it, in the columns asked for


class Documents:
    """Finds and reads a corpus's files. `inherited` options are a model's, and may not fit."""

    def __init__(
        self,
        options: Options,
        stack: ExitStack,
        inherited: bool = False,
        columns: Sequence[str] | None = (),
    ) -> None:
        """`columns` are those that each document is to carry, or None for all but its text."""
        self._columns, self._described = columns, dict[str, dict[str, str]]()
        self._options, self._inherited, self._finder = options, inherited, Finder(stack)
        self._decoding = Decoding(
            options.encoding, "ignore" if options.skip_bad_bytes else "strict", _CURE
        )
        self._where, self._blank = Where(options, self._survey), Counter[str]()
        self._surveyed: list[Entry] = []
        self.skipped = self._finder.skipped
        self.advance: Callable[[int], None] = lambda _: None  # told of each stored byte read

    def _survey(self, column: str) -> Iterator[str]:
        for entry in self._surveyed:
            if entry.size:
                table = open_table(entry, self._decoding, column)
                yield from (cells[0] for _, cells in table.rows([table.place(column, "--where")]))

    def is_table(self, entry: Entry) -> bool:
        named = bool(self._options.column) and not (entry.found or self._inherited)
        return named or entry.suffix in tables.SUFFIXES

    def find(self, paths: Iterable[Path]) -> list[Entry]:
        """The entries that are to be read."""
        options, entries = self._options, []
        metadata = Entry.of(Path(options.metadata)) if options.metadata else None
        for path in paths:
            listed = self._finder.entries(path)
            if metadata and metadata.path:
                listed = [e for e in listed if not (e.path and e.path.samefile(metadata.path))]
            fit = [entry for entry in listed if not entry.found or self._is_text(entry)]
            texts = [entry for entry in fit if not self.is_table(entry)]
            if options.column and not (self._inherited and fit == texts):
                chosen, reason = [e for e in fit if self.is_table(e)], "not a table"
            else:  # a table among texts is likely to describe them
                chosen, reason = texts or fit, "a table, without --column"
            names = {entry.name for entry in chosen}
            self.skipped += [(entry.name, reason) for entry in fit if entry.name not in names]
            if not chosen:
                left = f" Skipped {self._listing()}." if self.skipped else ""
                raise RobustgramError(
                    f"{path} holds no {'table' if options.column else 'text file'}.{left} "
                    "Save the texts as plain text or as a table."
                )
            entries += chosen
        if marked := [entry.name for entry in entries if entry.suffix in _MARKUP]:
            warn(f"Tags are read as words. Take them out of {some(marked, 3)}.")
        return self._picked(entries, metadata)

    def _is_text(self, entry: Entry) -> bool:
        if entry.size and entry.suffix in tables.SUFFIXES:
            return True
        with entry.open() as file:
            head = file.read(4096)
        wide = head.startswith((b"\xff\xfe", b"\xfe\xff")) or "16" in self._options.encoding
        if len(head) < 4096 and not head.strip(b"\xef\xbb\xbf\xff\xfe \t\r\n"):
            self.skipped.append((entry.name, "empty"))
        elif entry.suffix in _NOT_TEXT.split() or (b"\0" in head and not wide):
            self.skipped.append((entry.name, "not plain text"))
        else:
            return True
        return False

    def _picked(self, entries: list[Entry], metadata: Entry | None) -> list[Entry]:
        self._surveyed += [metadata] if metadata else entries
        if not metadata:
            if (self._where or self._columns) and not all(map(self.is_table, entries)):
                flag = "--by" if self._columns else "--where"
                raise UsageError(f"{flag} needs a table. Describe the files with --metadata FILE.")
            return entries
        table = open_table(
            metadata, self._decoding, next(iter([*self._where.wanted, *(self._columns or ())]), "")
        )
        where, places = self._where, self._where.places(table)
        carried = self._carried(table)
        rows = list(zip(entries, described(entries, table), strict=True))
        for entry, row in rows:
            self._described[entry.name] = {n: row[at] if row else "" for n, at in carried.items()}
        if where:
            entries = [entry for entry, row in rows if row and where([row[at] for at in places])]
            where.finish()
        self._where = Where(replace(self._options, where=()), self._survey)
        return entries

    def _carried(self, table: Table, text: int = -1) -> dict[str, int]:
        """The places of the columns that documents carry, by their names."""
        if self._columns is None:
            return {name: at for at, name in enumerate(table.columns) if name and at != text}
        return {name: table.place(name, "--by") for name in self._columns}

    def each(self, entry: Entry) -> Iterator[Document]:
        """The wanted documents of an entry that `find` gave."""
        known = self._described.get(entry.name, {})
        if not self.is_table(entry):
            yield Document(entry.name, None, self.text(entry), known)
            return
        for line, (text, *_), cells in self._rows(entry):
            yield Document(entry.name, line, [text], cells | known)

    def _watcher(self) -> Callable[[int], None]:
        done = 0

        def seen(total: int) -> None:
            nonlocal done
            self.advance(total - done)
            done = total

        return seen

    def text(self, entry: Entry) -> Iterator[str]:
        """The text of a file that is no table, in blocks."""
        return self._decoding.read(entry, self._watcher())

    def _text_column(self, table: Table) -> int:
        if self._options.column:
            return table.place(self._options.column, "--column")
        named = [
            at for at, name in enumerate(table.columns) if plain(name) in _TEXT_COLUMNS.split()
        ]
        if len(named) == 1:
            return named[0]
        if len(table.columns) == 1 == len(table.columns[0].split()):
            return 0
        raise RobustgramError(
            f"{table.name} is a table. Pick its text with --column, from {some(table.columns, 30)}."
            " If it has no header, give it one, or a name that ends in .txt."
        )

    def rows(self, entry: Entry) -> Iterator[tuple[int, list[str]]]:
        """The line of each row that is wanted, and its text, or its item, group and time."""
        return ((line, wanted) for line, wanted, _ in self._rows(entry))

    def _rows(self, entry: Entry) -> Iterator[tuple[int, list[str], dict[str, str]]]:
        options = self._options
        table = open_table(entry, self._decoding, options.column, self._watcher())
        places = [self._text_column(table)]
        for column, flag in ((options.group_by, "--group-by"), (options.order_by, "--order-by")):
            places += [table.place(column, flag)] if column else []
        carried = {} if options.metadata else self._carried(table, places[0])
        tested = self._where.places(table)
        for line, cells in table.rows([*places, *tested, *carried.values()]):
            if not self._where or self._where(cells[len(places) :]):
                wanted = [cell.strip() for cell in cells[: len(places)]]
                if not all(wanted):
                    self._blank[f"{table.columns[places[wanted.index('')]]!r}"] += 1
                yield (
                    line,
                    wanted,
                    dict(zip(carried, cells[len(places) + len(tested) :], strict=True)),
                )

    def _listing(self) -> str:
        listed = ", ".join(f"{name} ({reason})" for name, reason in self.skipped[:10])
        more = len(self.skipped) - 10
        return listed + (f" and {more:,} more, which `robustgram tokens` lists" if more > 0 else "")

    def finish(self) -> None:
        """Say what was left out."""
        self._where.finish()
        if self.skipped:
            warn(f"Skipped {counted(len(self.skipped), 'file')}: {self._listing()}.")
        for column, rows in self._blank.items():
            warn(f"Nothing is learnt from {counted(rows, 'row')} where {column} is empty.")
