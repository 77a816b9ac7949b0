"""What a reader is given, and what it gives."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from ...options import Options
from ...runtime.errors import RobustgramError, counted, some, warn
from ..entries import Entry
from ..files import Decoding, encoding_named, lines_of
from .tei_header import People

LONGEST_LINE = 1_000_000
_SKIP = "pass over such bytes with --skip-bad-bytes."


class Start(NamedTuple):
    """The start of a document, with what its file says of it."""

    cells: Mapping[str, str]
    part: bool = False  # it goes on with the same text, as a speech does


Pieces: TypeAlias = Iterator[Start | str]  # a file's text in blocks, and where documents start


class NoText(RobustgramError):
    """A file that gives no text at all. In a folder it is skipped, as a picture is."""


class Account:
    """What reading guessed and left out, which `tokens` shows, and the warnings that are due."""

    def __init__(self) -> None:
        self.facts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._warnings: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def note(self, topic: str, fact: str, times: int = 1) -> None:
        if times:
            self.facts[topic][fact] += times

    def warn(self, name: str, message: str) -> None:
        """Keep a warning about a file, so that one is given for all the files that share it."""
        self._warnings[message][name] = None

    def finish(self) -> None:
        for message, names in self._warnings.items():
            first, *others = names
            files = f"{counted(len(names), 'file')}, {some([*names], 2, 200)}" if others else first
            warn(f"{files}: {message}")


@dataclass(frozen=True)
class Job:
    entry: Entry
    options: Options
    account: Account = field(default_factory=Account)
    seen: Callable[[int], None] | None = None  # told how many stored bytes have been read
    hint: str = ""  # a column that is expected, which helps to find a header below a title
    people: People = field(default_factory=People)  # whom the corpus's files describe
    files: Set[str] = frozenset()  # the names of those
    cure: str = ""  # for bytes that cannot be decoded, in a file that --encoding is not about

    def part(self, member: Entry) -> "Job":
        """The job of reading a file that lies inside this one, and so has its own encoding."""
        return Job(member, replace(self.options, encoding="utf-8"), self.account)

    def text(self, declared: str = "") -> Iterator[str]:
        """The file's text in blocks, in the encoding that it declares or else in the options'."""
        errors = "ignore" if self.options.skip_bad_bytes else "strict"
        if declared and encoding_named(declared):
            decoding = Decoding(
                declared, errors, f"Correct the encoding that it declares, or {_SKIP}"
            )
        else:
            cure = f"Name the file's encoding, as in --encoding windows-1252, or {_SKIP}"
            decoding = Decoding(self.options.encoding, errors, self.cure or cure)
        return decoding.read(self.entry, self.seen)

    def lines(self) -> Iterator[str]:
        return lines_of(self.text())

    def short_lined(self) -> Iterator[str]:
        """Like `text`, for a format whose lines are short. A very long one is refused."""
        run = 0
        for block in self.text():
            run = 0 if "\n" in block else run + len(block)
            if run > LONGEST_LINE:
                fault = f"a line has over {LONGEST_LINE:,} characters, unlike those of its format"
                raise self.broken(0, fault, "Check --format")
            yield block

    def left_out(self, what: str, times: int = 1) -> None:
        self.account.note("left_out", what, times)

    def warn(self, message: str) -> None:
        self.account.warn(self.entry.name, message)

    def broken(self, line: int, fault: str, cure: str = "Mend it") -> RobustgramError:
        place = f", line {line:,}" if line else ""
        return RobustgramError(
            f"{self.entry.name}{place}: {fault}. {cure}, or give --skip-bad-files."
        )
