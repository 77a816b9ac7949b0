"""Decide which of the files behind a path are read, and in what format."""

from contextlib import ExitStack, suppress
from functools import lru_cache
from pathlib import Path

from ..options import Options
from ..runtime.errors import RobustgramError
from .archives import Finder
from .entries import Entry
from .metadata import described_by
from .readers import coca, json_rows
from .readers.foreign import foreign
from .readers.looks import looks_like
from .readers.table import BY_ENDING, FORMATS

_NOT_TEXT = {".ps", ".eps", ".svg", ".doc", ".jpg", ".jpeg", ".png", ".gif", ".tif", ".tiff"}
_NOT_TEXT |= {".model"}
_SUSPECT = {".json", ".npy", ".npz", ".rda", ".rdata", ".rds", ".doc", ".wpd"}  # in a folder
_OF_A_PAGE = {".css", ".js", ".xsl", ".xslt", ".xsd", ".dtd", ".rng", ".rnc", ".sch", ".odd"}
_OF_CONVOKIT = {"conversations.json", "corpus.json", "index.json", "speakers.json", "users.json"}


class Inventory(Finder):
    """`inherited` options are a model's, and may not fit the files."""

    def __init__(self, options: Options, stack: ExitStack, inherited: bool) -> None:
        super().__init__(stack, options.skip_bad_files)
        self.tables: dict[str, Entry] = {}  # those that describe one file each, by its name
        self.speaker_tables: dict[str, Entry] = {}  # ConvoKit's, by their texts' whole path
        self._options, self._inherited = options, inherited
        self.formats: dict[str, str] = {}
        self._head = lru_cache(1)(Entry.head)  # several questions in turn are about one file

    def format_of(self, entry: Entry) -> str:
        if entry.name not in self.formats:
            self.formats[entry.name] = self._format(entry)
        return self.formats[entry.name]

    def _format(self, entry: Entry) -> str:
        told, own = self._options.format, BY_ENDING.get(entry.suffix, "")
        if told != "auto":  # a Word file in a folder stays what it is
            return own if entry.found and own and FORMATS[own].binary else told
        if own:
            return own
        try:
            head = self._head(entry).decode("utf-8-sig", "ignore")
        except RobustgramError:  # a broken file is reported when its turn comes
            return "text"
        if coca.OPENING.match(head):
            return "coca"
        if json_rows.TWITTER_ARCHIVE.match(head) and not entry.found:
            return "json"
        if entry.found or self._inherited or not self._options.column:
            return "text"
        seeming = (looks_like(head.replace("\r", "") + " " * 8000) or ("csv", ""))[0]
        return seeming if seeming in ("json", "jsonl", "conllu", "vrt") else "csv"

    def is_table(self, entry: Entry) -> bool:
        return bool(FORMATS[self.format_of(entry)].table)

    def listed(self, path: Path, metadata: Path | None) -> list[Entry]:
        """The files to read. The rest go to `skipped`."""
        found, column = self.entries(path), self._options.column
        tables = (e for e in found if e.found and e.suffix in (".tsv", ".csv"))
        self.tables |= {key: e for e in tables if (key := described_by(e))}
        found = self._without_convokit_tables(found)
        found = [entry for entry in found if not self._is_wordless(entry)]
        if metadata:
            found = [e for e in found if not (e.path and e.path.samefile(metadata))]
        fit = [entry for entry in found if not entry.found or self._is_text(entry)]
        columned = [e for e in fit if self.is_table(e) or FORMATS[self.format_of(e)].has_columns]
        if column and (columned or not self._inherited):
            chosen, reason = columned, "not a table"
        else:  # a table among texts is likely to describe them, whatever --format says of those
            texts = [e for e in fit if not (self.is_table(e) or self._ends_as_table(e))]
            chosen, reason = texts or fit, "a table, without --column"
        names = {entry.name for entry in chosen} | {entry.name for entry in self.tables.values()}
        self.skipped += [(entry.name, reason) for entry in fit if entry.name not in names]
        if not chosen:
            left = f" Skipped {self.listing()}." if self.skipped else ""
            cure = "Leave out --column, or name" if column else "Name"
            raise RobustgramError(
                f"{path} holds no {'table' if column else 'text file'}.{left} "
                f"{cure} the files' format with --format, or save them as plain text or as a table."
            )
        return chosen

    def _without_convokit_tables(self, found: list[Entry]) -> list[Entry]:
        """ConvoKit keeps its texts in one file. The files beside that one describe them."""
        folders = {e.place.parent for e in found if e.place.name == "utterances.jsonl"}
        rest = []
        for entry in found:
            if entry.place.name not in _OF_CONVOKIT or entry.place.parent not in folders:
                rest.append(entry)
            elif entry.place.name == "speakers.json":
                texts = entry.name.removesuffix("speakers.json") + "utterances.jsonl"
                self.speaker_tables[texts] = entry
        return rest

    def _is_wordless(self, entry: Entry) -> bool:
        """Skip a file of a known format that has no text, or refuse it if it was named."""
        if entry.suffix not in _SUSPECT and entry.found:
            return False
        kind = None
        with suppress(RobustgramError):  # a broken file is reported when its turn comes
            kind = foreign(entry.suffix, entry.head().decode("latin-1"), wordless=True)
        if not kind:
            return False
        if not entry.found:
            raise RobustgramError(f"{entry.name} is {kind}")
        self.skipped.append((entry.name, f"{kind.name}. {kind.cure}"))
        return True

    def _ends_as_table(self, entry: Entry) -> bool:
        return bool(FORMATS[BY_ENDING.get(entry.suffix, "text")].table)

    def _is_text(self, entry: Entry) -> bool:
        if entry.size and (FORMATS[self.format_of(entry)].binary or self._ends_as_table(entry)):
            return True
        try:
            head = self._head(entry)
        except RobustgramError as error:
            if not self._options.skip_bad_files:
                raise
            self.skip(entry, error)
            return False
        wide = head.startswith((b"\xff\xfe", b"\xfe\xff")) or "16" in self._options.encoding
        foreign = entry.suffix in _NOT_TEXT or FORMATS[BY_ENDING.get(entry.suffix, "text")].binary
        if len(head) < 4096 and not head.strip(b"\xef\xbb\xbf\xff\xfe \t\r\n"):
            self.skipped.append((entry.name, "empty"))
        elif foreign or (b"\0" in head and not wide):
            self.skipped.append((entry.name, "not plain text"))
        elif entry.suffix in _OF_A_PAGE and self._options.format != "text":
            self.skipped.append((entry.name, "a script, style sheet or schema"))
        else:
            return True
        return False

    def listing(self) -> str:
        """The first few skipped files with their reasons, for a message."""
        listed = ", ".join(f"{name} ({reason})" for name, reason in self.skipped[:10])
        more = len(self.skipped) - 10
        return listed + (f" and {more:,} more, which `robustgram tokens` lists" if more > 0 else "")
