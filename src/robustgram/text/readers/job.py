"""What a reader is given, and what a reader gives back.

A reader is a function that is given a `ReadJob`. A reader of tables returns a `Table`. A reader of
text yields pieces, each of which is either a block of text or a `DocumentStart`. A document's
metadata is called its cells, as if the document were a row of a table: {"year": "1850"}.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from ...options import Options
from ...runtime.errors import RobustgramError, counted, list_some, warn
from ..entries import Entry
from ..files import Decoding, encoding_named, lines_of
from .tei_people import People

LONGEST_LINE = 1_000_000  # characters, in a format whose lines are short
_SKIP_BAD_BYTES = "give --skip-bad-bytes to leave out the characters that cannot be read."
_CORRECT_DECLARATION = f"Correct the encoding that the file declares, or {_SKIP_BAD_BYTES}"
_NAME_ENCODING = f"Name the file's encoding, as in --encoding windows-1252, or {_SKIP_BAD_BYTES}"


class DocumentStart(NamedTuple):
    """The start of a document. Its `cells` are the metadata that the file gives, by column."""

    cells: Mapping[str, str]
    # Whether the document is a further part of the work that the document before it belongs to,
    # as a speech in a play is. Each part has its own cells, but the parts count as one text.
    part: bool = False


# What a reader of text yields: blocks of text, with a `DocumentStart` before each document.
Pieces: TypeAlias = Iterator[DocumentStart | str]


class NoText(RobustgramError):
    """A file gives no text at all. In a folder such a file is skipped, as a picture is."""


class ReadingLog:
    """Collects what the readers guessed and left out, and the warnings that are yet to be given.

    The command `robustgram tokens` shows the guesses and omissions.
    """

    def __init__(self) -> None:
        # How often each fact was noted, by topic, as in facts["left_out"]["<note>"].
        self.facts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        # The names of the files that each warning is about. The inner dict is an ordered set.
        self._files_by_warning: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def note(self, topic: str, fact: str, times: int = 1) -> None:
        if times:
            self.facts[topic][fact] += times

    def warn(self, name: str, message: str) -> None:
        """Keep a warning about a file, so that all the files that share it get one warning."""
        self._files_by_warning[message][name] = None

    def finish(self) -> None:
        """Give the warnings that were kept."""
        for message, files in self._files_by_warning.items():
            names = list(files)
            if len(names) == 1:
                subject = names[0]
            else:
                subject = (
                    f"In each of {counted(len(names), 'file')} "
                    f"({list_some(names, most=2, width=200)})"
                )
            warn(f"{subject}: {message}")


@dataclass(frozen=True)
class ReadJob:
    """One file to read, with the user's options and a place to report what happened."""

    entry: Entry
    options: Options
    log: ReadingLog = field(default_factory=ReadingLog)
    on_progress: Callable[[int], None] | None = None  # is told how many stored bytes have been read
    hint: str = ""  # the name of a column that is expected, which helps to find a table's header
    people: People = field(default_factory=People)  # whom the corpus's TEI files describe
    files: Set[str] = frozenset()  # the names of all the corpus's files
    decoding_advice: str = ""  # for bytes that cannot be decoded, where --encoding does not apply

    def for_member(self, member: Entry) -> "ReadJob":
        """The job of reading a file inside this one, to which --encoding does not apply."""
        return ReadJob(member, replace(self.options, encoding="utf-8"), self.log)

    @property
    def decoding_errors(self) -> str:
        """The `errors` argument of `bytes.decode` that the options ask for."""
        return "ignore" if self.options.skip_bad_bytes else "strict"

    def text(self, declared: str = "") -> Iterator[str]:
        """The file's text in blocks, which may end anywhere in a line.

        `declared` is the encoding that the file itself names. If it names none, or one that is
        unknown, the encoding in the options is used.
        """
        if declared and encoding_named(declared):
            decoding = Decoding(declared, self.decoding_errors, _CORRECT_DECLARATION)
        else:
            advice = self.decoding_advice if self.decoding_advice else _NAME_ENCODING
            decoding = Decoding(self.options.encoding, self.decoding_errors, advice)
        return decoding.read(self.entry, self.on_progress)

    def lines(self) -> Iterator[str]:
        """The file's lines, each with its line feed."""
        return lines_of(self.text())

    def text_with_short_lines(self) -> Iterator[str]:
        """Like `text`, for a format whose lines are short. A very long line is refused."""
        unbroken_length = 0
        for block in self.text():
            if "\n" in block:
                unbroken_length = 0
            else:
                unbroken_length += len(block)
            if unbroken_length > LONGEST_LINE:
                fault = (
                    f"a line has over {LONGEST_LINE:,} characters, which is too long for this "
                    "format"
                )
                raise self.error(0, fault, "Check --format")
            yield block

    def left_out(self, what: str, times: int = 1) -> None:
        """Count something in the file that was not read as text."""
        self.log.note("left_out", what, times)

    def warn(self, message: str) -> None:
        self.log.warn(self.entry.name, message)

    def error(self, line: int, fault: str, advice: str = "Correct the file") -> RobustgramError:
        """The error to raise for a malformed file. A `line` of 0 means that none is known."""
        location = f", line {line:,}" if line else ""
        return RobustgramError(
            f"{self.entry.name}{location}: {fault}. {advice}, or give --skip-bad-files to go on "
            "without this file."
        )
