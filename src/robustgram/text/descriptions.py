"""What is said of documents outside their own text: in files' names, and in tables beside them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..options import Options
from ..runtime.errors import RobustgramError, counted, warn
from .entries import Entry
from .inventory import Inventory
from .keys import IDS, KeyJoin, joined_by_key
from .metadata import Rows, described, described_by
from .names import named_cells, part_names
from .readers.job import Account, Job
from .readers.table import BY_ENDING, FORMATS
from .readers.tei_header import year_of
from .selection import Where, column_of
from .tables import ColumnTest, Table, plain

Sample = Callable[[Entry], list[Mapping[str, str]]]  # the own cells of a file's first documents
_FILES_LOOKED_AT = 20  # for how their documents join a table


class Descriptions:
    """A table's cells go before a document's own, and those before any from its file's name."""

    def __init__(self, options: Options, inventory: Inventory, account: Account) -> None:
        self._options, self._inventory, self._account = options, inventory, account
        self.named: dict[str, dict[str, str]] = {}  # the cells of each file, by its name
        self.filed: dict[str, dict[str, str]] = {}
        self.known: dict[str, None] = {}  # the columns that documents have had
        self._by_key: KeyJoin | None = None
        self._own_tables: dict[str, Entry] = {}
        self._unjoined = 0

    @property
    def of_speeches(self) -> bool:
        return bool(self._by_key or self._own_tables)

    def joins(self, entry: Entry) -> bool:
        """Whether this file's documents each look up a row in a table."""
        return bool(self._by_key) or entry.name in self._own_tables

    def name(self, entries: Sequence[Entry]) -> None:
        self.named |= (found := named_cells(entries, self._options.names))
        self.known |= dict.fromkeys(name for cells in found.values() for name in cells)

    def _table(self, entry: Entry, options: Options, hint: str = "") -> tuple[Table, Rows]:
        read = FORMATS[BY_ENDING.get(entry.suffix, "csv")].table or FORMATS["csv"].table
        assert read
        table = read(Job(entry, options, self._account, hint=hint)).complete()
        self.known |= dict.fromkeys(filter(None, table.columns))
        return table, list(table.rows(list(range(len(table.columns)))))

    def _key(self, entry: Entry) -> bool:
        """Have a text read as speeches if it starts with an ID and a tab."""
        first = entry.head().lstrip().partition(b"\n")[0]
        plainly = self._options.format == "auto" and self._inventory.format_of(entry) == "text"
        if keyed := plainly and b"\t" in first and b" " not in first.partition(b"\t")[0]:
            self._inventory.formats[entry.name] = "keyed"
        return keyed

    def pair(self, entries: Sequence[Entry], folder: Path | None) -> None:
        """Find the files that have tables of their own, beside them or in a folder."""
        self._own_tables |= self._inventory.speaker_tables
        tables = self._inventory.tables
        if folder:
            tables = {key: e for e in self._inventory.entries(folder) if (key := described_by(e))}
        for entry in entries if tables else ():
            if table := tables.get(
                entry.place.name.partition(entry.suffix)[0].removesuffix(".ana")
            ):
                self._own_tables[entry.name] = table
                self._key(entry)
        if folder and not self._own_tables:
            raise RobustgramError(
                f"{folder} has no table that is named after a text, as a-meta.tsv is after a.txt. "
                "Give --metadata one table."
            )

    def join(
        self,
        entries: list[Entry],
        metadata: Entry,
        asked: Mapping[str, str],
        also: ColumnTest | None,
        sample: Sample,
    ) -> tuple[list[Entry], list[str], dict[str, str]]:
        """The files that --metadata does not rule out, and the conditions and columns left over."""
        options, conditions = self._options, self._options.where
        if any(map(self._inventory.is_table, entries)):  # then these flags are about the corpus
            options = replace(options, header="auto", sheet="")
        hint = options.file_column or next(iter([*map(column_of, conditions), *asked]), "")
        others = {plain(name) for name in self.known}
        table, listed = self._table(metadata, options, hint)
        self._account.note("metadata_header", table.header, bool(table.header))
        try:
            column, rows = described(entries, table, listed, options.file_column)
        except RobustgramError:
            for entry in entries:
                self._key(entry)
            documents = self._first_documents(entries, sample)
            parts = part_names(options.names)
            self._by_key = joined_by_key(table, listed, documents, parts, options.file_column)
            if not self._by_key:
                raise
            names = " and ".join(self._by_key.names)
            self._account.note("id_column", f"{self._by_key.columns}, as {names}")
            return entries, list(conditions), dict(asked)
        self._account.note("file_column", column)
        own = any(FORMATS[self._inventory.format_of(entry)].has_cells for entry in entries)

        def is_here(name: str) -> bool:
            return bool(table.places_of(name)) or not (own or plain(name) in others)

        def survey(name: str) -> list[str]:
            return [row[table.place(name)] for row in rows if row]

        here = tuple(condition for condition in conditions if is_here(column_of(condition)))
        where = Where(replace(options, where=here), survey)
        tested = [table.place(name, "--where") for name in where.wanted]
        carried = {name: at for name, at in table.named().items() if also and also(name)}
        carried |= {name: table.place(name, flag) for name, flag in asked.items() if is_here(name)}
        picked = []
        for entry, row in zip(entries, rows, strict=True):
            self.filed[entry.name] = {n: row[at] if row else "" for n, at in carried.items()}
            picked += [entry] * (not where or bool(row and where([row[at] for at in tested])))
        where.finish()
        rest = {name: flag for name, flag in asked.items() if not is_here(name)}
        return picked, [own for own in conditions if own not in here], rest

    def _first_documents(self, entries: Sequence[Entry], sample: Sample) -> list[Mapping[str, str]]:
        """The cells by which some documents from all over the corpus might join a table.

        A year in a file's name counts only if the user says so, since it fits too many tables.
        """
        told = {*part_names(self._options.names), self._options.file_column}
        step = max(1, len(entries) // _FILES_LOOKED_AT)
        documents: list[Mapping[str, str]] = []
        for at, entry in enumerate(entries):
            named = self.named.get(entry.name, {})
            parts = {name: cell for name, cell in named.items() if name in told}
            own_cells = sample(entry) if at % step == 0 else []
            if parts or own_cells:
                documents += [{**parts, **cells} for cells in own_cells or [{}]]
        return documents

    def completing(
        self, entry: Entry, columns: Iterable[str], also: ColumnTest | None
    ) -> Callable[[Mapping[str, str]], Mapping[str, str]]:
        """A function from the own cells of a file's documents to those that they are to carry."""
        named = self.named.get(entry.name, {})
        join = self._by_key
        asked = list(columns)
        if not (asked or also):
            return lambda _: {}
        table = self._own_tables.get(entry.name)
        plainly = replace(self._options, header="auto", sheet="")
        listed = self._table(table, plainly) if table else None

        def completed(own: Mapping[str, str]) -> Mapping[str, str]:
            nonlocal join
            if listed and not join:
                join = joined_by_key(*listed, [{n: own[n] for n in IDS if n in own}])
            cells = {**named, **{n: cell for n, cell in own.items() if cell or n not in named}}
            row = join.of(cells) if join else None
            if join and not row:
                self._unjoined += all(join.key(cells))
            elif listed and not row:
                self._unjoined += bool(own.get("who", own.get("id")))
            if row:
                spelt = set(map(plain, row))
                cells = {n: cell for n, cell in cells.items() if plain(n) not in spelt} | row
                if "year" not in spelt and (
                    date := next((row[n] for n in row if plain(n) == "date"), "")
                ):
                    cells["year"] = year_of(date)
            self.known |= dict.fromkeys(cells)
            folded = {plain(name): cell for name, cell in cells.items()} if asked else {}
            found = {name: folded.get(plain(name), "") for name in asked}
            return {name: cell for name, cell in cells.items() if also and also(name)} | found

        return completed

    def finish(self) -> None:
        if self._unjoined:
            warn(f"The metadata have no row with the ID of {counted(self._unjoined, 'document')}.")
