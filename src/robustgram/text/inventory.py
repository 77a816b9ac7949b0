"""Decide which of the files behind a path are read, and in what format.

An *entry* is one file. It is *in a collection* if it was found in a folder or archive. Such a file
is skipped if it does not fit, whereas a file that the user named is read or refused.
"""

from contextlib import ExitStack, suppress
from functools import lru_cache
from pathlib import Path

from ..options import Options
from ..runtime.errors import RobustgramError
from .archives import Finder
from .entries import HEAD_BYTES, Entry
from .metadata import companion_tables
from .readers import coca, json_values
from .readers.foreign import detect_foreign_format
from .readers.looks import looks_like
from .readers.table import BY_ENDING, FORMATS, Format

# In a folder or archive, a file with one of these endings is skipped.
_NOT_TEXT = {".ps", ".eps", ".svg", ".doc", ".jpg", ".jpeg", ".png", ".gif", ".tif", ".tiff"}
_NOT_TEXT |= {".model"}
# A file with one of these is skipped if it proves to be of a known format without running text.
_MAY_BE_WORDLESS = {".json", ".npy", ".npz", ".rda", ".rdata", ".rds", ".doc", ".wpd"}
# Scripts, style sheets and schemas are skipped unless --format text is given.
_PAGE_SUPPORT = {".css", ".js", ".xsl", ".xslt", ".xsd", ".dtd", ".rng", ".rnc", ".sch", ".odd"}

# ConvoKit publishes a corpus of conversations as one file of texts, with tables beside it.
_CONVOKIT_TEXTS = "utterances.jsonl"
_CONVOKIT_SPEAKERS = "speakers.json"
_CONVOKIT_TABLES = {"conversations.json", "corpus.json", "index.json", "users.json"}
_CONVOKIT_TABLES |= {_CONVOKIT_SPEAKERS}

_UTF16_MARKS = b"\xff\xfe", b"\xfe\xff"  # byte-order marks
_BLANK_BYTES = b"\xef\xbb\xbf\xff\xfe \t\r\n"  # white space, and the bytes of byte-order marks
_MOST_SKIPPED_SHOWN = 10

TABLE_WITHOUT_COLUMN = "a table, without --column"  # why a table among texts is skipped


def _format_by_ending(entry: Entry) -> Format:
    """The format that a file's ending stands for, whatever --format says."""
    return FORMATS[BY_ENDING.get(entry.suffix, "text")]


def _format_with_columns(head: str) -> str:
    """The format of a file that --column applies to, judged by its start. The default is CSV."""
    # The head's last line may be cut short. `looks_like` ignores the last line only of a long text,
    # so the head is padded to count as one.
    likeness = looks_like(head.replace("\r", "") + " " * 8000)
    if likeness:
        format_name, _ = likeness
        if format_name in ("json", "jsonl", "conllu", "vrt"):
            return format_name
    return "csv"


class Inventory(Finder):
    """Lists a corpus's files, and knows the format of each.

    With `inherited`, the options come from a saved model, so its --column may not apply here.
    """

    def __init__(self, options: Options, stack: ExitStack, inherited: bool) -> None:
        super().__init__(stack, options.skip_bad_files)
        self.companion_tables: dict[str, Entry] = {}  # such as a-meta.tsv, under the stem "a"
        self.speaker_tables: dict[str, Entry] = {}  # ConvoKit's, by the name of their texts' entry
        self._options = options
        self._inherited = inherited
        self._formats: dict[str, str] = {}  # by the name of each entry
        self._head = lru_cache(1)(Entry.head)  # Several tests in a row need the same file's start.

    # Formats

    def format_of(self, entry: Entry) -> str:
        """The name of the format in which a file is read."""
        if entry.name not in self._formats:
            self._formats[entry.name] = self._choose_format(entry)
        return self._formats[entry.name]

    def is_table(self, entry: Entry) -> bool:
        return bool(FORMATS[self.format_of(entry)].table)

    def switch_to_keyed_lines_if_fit(self, entry: Entry) -> None:
        """Change a plain text's format to "keyed" if its first line starts with an ID and a tab.

        In that format each line is a speech, whose ID finds its row in a table of metadata.
        """
        first_line = entry.head().lstrip().partition(b"\n")[0]
        if self._options.format != "auto" or self.format_of(entry) != "text":
            return
        first_field, tab, _ = first_line.partition(b"\t")
        if tab and b" " not in first_field:
            self._formats[entry.name] = "keyed"

    def _choose_format(self, entry: Entry) -> str:
        """A file's format by --format, or else by its ending, or else by its start."""
        if self._options.format != "auto":
            # A binary file in a folder, such as a Word file, stays what it is.
            if entry.is_in_collection and _format_by_ending(entry).binary:
                return BY_ENDING[entry.suffix]
            return self._options.format
        if entry.suffix in BY_ENDING:
            return BY_ENDING[entry.suffix]
        try:
            head = self._head(entry).decode("utf-8-sig", "ignore")
        except RobustgramError:  # A broken file is reported when its turn comes.
            return "text"
        if coca.OPENING.match(head):
            return "coca"
        if entry.is_in_collection:
            return "text"
        if json_values.TWITTER_ARCHIVE.match(head):
            return "json"
        if self._options.column and not self._inherited:
            return _format_with_columns(head)
        return "text"

    # Which files are read

    def files_to_read(self, path: Path, metadata: Path | None) -> list[Entry]:
        """The files behind a path that belong to the corpus. The rest go to `skipped`.

        `metadata` is the table of --metadata, which may lie among them.
        """
        entries = self.entries(path)
        tables = [
            entry
            for entry in entries
            if entry.is_in_collection and entry.suffix in (".tsv", ".csv")
        ]
        self.companion_tables |= companion_tables(tables)
        entries = self._without_convokit_tables(entries)
        entries = [entry for entry in entries if not self._skip_if_wordless(entry)]
        if metadata:
            entries = [
                entry for entry in entries if not (entry.path and entry.path.samefile(metadata))
            ]
        # A file that the user named is always tried.
        entries = [
            entry
            for entry in entries
            if not (entry.is_in_collection and self._skip_if_unfit(entry))
        ]
        entries = self._tables_or_texts(entries)
        if not entries:
            raise self._nothing_to_read_error(path)
        return entries

    def _without_convokit_tables(self, entries: list[Entry]) -> list[Entry]:
        """The entries without the tables that ConvoKit keeps beside its one file of texts.

        The table of speakers is noted in `speaker_tables`.
        """
        folders = {
            entry.relative_path.parent
            for entry in entries
            if entry.relative_path.name == _CONVOKIT_TEXTS
        }
        rest = []
        for entry in entries:
            if (
                entry.relative_path.name not in _CONVOKIT_TABLES
                or entry.relative_path.parent not in folders
            ):
                rest.append(entry)
            elif entry.relative_path.name == _CONVOKIT_SPEAKERS:
                texts_name = entry.name.removesuffix(_CONVOKIT_SPEAKERS) + _CONVOKIT_TEXTS
                self.speaker_tables[texts_name] = entry
        return rest

    def _skip_if_wordless(self, entry: Entry) -> bool:
        """Skip a file of a known format that has no text, such as R data, and say if it was one.

        Such a file is refused if the user named it.
        """
        if entry.is_in_collection and entry.suffix not in _MAY_BE_WORDLESS:
            return False
        foreign_format = None
        with suppress(RobustgramError):  # A broken file is reported when its turn comes.
            foreign_format = detect_foreign_format(
                entry.suffix, entry.head().decode("latin-1"), wordless=True
            )
        if not foreign_format:
            return False
        if not entry.is_in_collection:
            raise RobustgramError(f"{entry.name} is {foreign_format}")
        self.skipped.append((entry.name, f"{foreign_format.name}. {foreign_format.advice}"))
        return True

    def _skip_if_unfit(self, entry: Entry) -> bool:
        """Skip a file that is empty or holds no readable text, and say if it was one."""
        if entry.size and (FORMATS[self.format_of(entry)].binary or _format_by_ending(entry).table):
            return False
        try:
            head = self._head(entry)
        except RobustgramError as error:
            if not self._options.skip_bad_files:
                raise
            self.skip(entry, error)
            return True
        reason = self._reason_to_skip(entry, head)
        if reason:
            self.skipped.append((entry.name, reason))
        return bool(reason)

    def _reason_to_skip(self, entry: Entry, head: bytes) -> str:
        """Why a file that starts with these bytes is no text of the corpus, or "" if it is one."""
        if len(head) < HEAD_BYTES and not head.strip(_BLANK_BYTES):
            return "empty"
        is_utf16 = head.startswith(_UTF16_MARKS) or "16" in self._options.encoding
        has_binary_bytes = b"\0" in head and not is_utf16
        if has_binary_bytes or entry.suffix in _NOT_TEXT or _format_by_ending(entry).binary:
            return "not plain text"
        if entry.suffix in _PAGE_SUPPORT and self._options.format != "text":
            return "a script, style sheet or schema"
        return ""

    def _tables_or_texts(self, entries: list[Entry]) -> list[Entry]:
        """The files that have columns if --column is given, or else the texts if there are any."""
        with_columns = [
            entry
            for entry in entries
            if self.is_table(entry) or FORMATS[self.format_of(entry)].has_columns
        ]
        if self._options.column and (with_columns or not self._inherited):
            chosen = with_columns
            reason = "not a table"
        else:
            # A table among texts is likely to describe them, whatever --format says of the texts.
            texts = [
                entry
                for entry in entries
                if not self.is_table(entry) and not _format_by_ending(entry).table
            ]
            chosen = texts or entries
            reason = TABLE_WITHOUT_COLUMN
        used_names = {entry.name for entry in (*chosen, *self.companion_tables.values())}
        self.skipped += [(entry.name, reason) for entry in entries if entry.name not in used_names]
        return chosen

    def _nothing_to_read_error(self, path: Path) -> RobustgramError:
        """The error for a folder or archive all of whose files were skipped."""
        if self._options.column:
            sought = "table"
            advice = "Leave out --column, or name"
        else:
            sought = "text file"
            advice = "Name"
        skipped = f" Skipped {self.describe_skipped()}." if self.skipped else ""
        return RobustgramError(
            f"{path} holds no {sought}.{skipped} {advice} the files' format with --format, or save "
            "the files as plain text or as a table."
        )

    def describe_skipped(self) -> str:
        """The first few skipped files with their reasons, for a message."""
        shown = self.skipped[:_MOST_SKIPPED_SHOWN]
        description = ", ".join(f"{name} ({reason})" for name, reason in shown)
        n_more = len(self.skipped) - len(shown)
        if n_more:
            description += f" and {n_more:,} more, which `robustgram tokens` lists"
        return description
