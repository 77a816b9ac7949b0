"""Each kind of file that we write, and how an earlier one is told from a file of the user's.

Most kinds are recognised by their content. Plain text and tables cannot be, since a user could have
written or edited them. Such a file gets a stamp: the microseconds of its modification time are set
to a checksum of its kind and size. Any editing sets another time, and so removes the stamp.
"""

import os
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..runtime.errors import RobustgramError
from ..text.entries import Entry

_HEAD_BYTES = 1 << 14  # how much of a file's start is searched
_TAIL_BYTES = 1 << 16  # how much of a file's end is searched
_NANOSECONDS_PER_MICROSECOND = 10**3
_NANOSECONDS_PER_SECOND = 10**9
_LARGEST_STAMP = 999_999  # microseconds


@dataclass(frozen=True)
class Kind:
    """A kind of output, which is recognised by its first or last bytes, or else by a stamp."""

    name: str  # for messages
    head_pattern: bytes = b""  # matches the start of the file, once that is decompressed
    tail_pattern: bytes = b""  # is found near the end of the file
    suffixes: tuple[str, ...] = ()  # such as ".model", which show the kind of a damaged file too
    stamp_seed: str = ""  # goes into the stamp. Files hold stamps, so it cannot change.
    record_key: str = ""  # of a tensor file: the metadata key under which its record is stored

    @property
    def is_stamped(self) -> bool:
        """Whether files of this kind are recognised by a stamp, and not by their content."""
        return bool(self.stamp_seed)

    def _stamp_microseconds(self, file_size: int) -> int:
        """The stamp of a file of this size, from 1 to 999,999."""
        checksum = zlib.crc32(f"{self.stamp_seed} {file_size}".encode())
        return 1 + checksum % _LARGEST_STAMP

    def stamp(self, path: Path) -> None:
        """Move the file's time back by less than a second, so that its fraction is the stamp."""
        status = path.stat()
        fraction_ns = self._stamp_microseconds(status.st_size) * _NANOSECONDS_PER_MICROSECOND
        step_back_ns = (status.st_mtime_ns - fraction_ns) % _NANOSECONDS_PER_SECOND
        with suppress(OSError):  # then the file will be taken for the user's
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns - step_back_ns))

    def matches(self, path: Path) -> bool:
        """Whether the file is of this kind. A file that cannot be read is not."""
        try:
            status = path.stat()
            if self.is_stamped:
                return self._has_stamp(status)
            return self._head_matches(path) or self._tail_matches(path, status.st_size)
        except (OSError, RobustgramError):
            return False

    def _has_stamp(self, status: os.stat_result) -> bool:
        fraction_ns = status.st_mtime_ns % _NANOSECONDS_PER_SECOND
        microseconds = fraction_ns // _NANOSECONDS_PER_MICROSECOND
        return microseconds == self._stamp_microseconds(status.st_size)

    def _head_matches(self, path: Path) -> bool:
        with Entry.of(path).open() as file:
            head = file.read(_HEAD_BYTES)
        return re.match(self.head_pattern, head, re.DOTALL) is not None

    def _tail_matches(self, path: Path, file_size: int) -> bool:
        if not self.tail_pattern:
            return False
        with path.open("rb") as file:
            file.seek(max(file_size - _TAIL_BYTES, 0))
            return re.search(self.tail_pattern, file.read()) is not None


def tensor_header_start(record_key: str) -> bytes:
    """The start of a tensor file's header, which follows the 8 bytes of the header's length."""
    return f'{{"__metadata__":{{"{record_key}":'.encode()


def _tensor_file_kind(name: str, record_key: str, suffixes: tuple[str, ...] = ()) -> Kind:
    head_pattern = rb".{8}" + re.escape(tensor_header_start(record_key))
    return Kind(name, head_pattern, suffixes=suffixes, record_key=record_key)


# The kinds that `tensor_file` writes. Files hold their record keys, so these cannot change.
MODEL = _tensor_file_kind("a model", "robustgram", suffixes=(".model",))
STUDY = _tensor_file_kind("a study", "robustgram study", suffixes=(".study",))
CORPUS = _tensor_file_kind("an encoded corpus", "robustgram corpus")
CHECKPOINT = _tensor_file_kind("a checkpoint", "robustgram checkpoint")
TENSOR_FILES = MODEL, STUDY, CORPUS, CHECKPOINT

# The other kinds that are recognised by their content.
COUNTS = Kind(
    "a file of counts",
    head_pattern=rb"PK.{20,60}format\.npy",  # a zip archive whose first member is format.npy
    suffixes=(".npz",),
)
PAGE = Kind(
    "a page by robustgram",
    head_pattern=rb"<!doctype html>.{0,600}<title>How words are used</title>",
)
FIGURE = Kind(
    "a figure",
    head_pattern=rb"(?:\x89PNG|<\?xml).{0,2000}[Mm]atplotlib",  # Matplotlib's PNG or SVG
    tail_pattern=rb"/Creator \(Matplotlib",  # Matplotlib's PDF
)
STATE = Kind("the state of `reproduce`", head_pattern=rb'\{"inputs":')

# The kinds that are recognised by a stamp.
VECTORS = Kind("an unedited file of vectors by robustgram", stamp_seed="vectors")
WORDS = Kind("an unedited list of words by robustgram", stamp_seed="words")
TOKENS = Kind("an unedited file of tokens by robustgram", stamp_seed="tokens")
USES = Kind("an unedited table of uses by robustgram", stamp_seed="uses")
RESULTS = Kind("an unedited table of results by robustgram", stamp_seed="results")
SCORES = Kind("an unedited table of scores by robustgram", stamp_seed="scores")
MATRIX = Kind("an unedited matrix of counts by robustgram", stamp_seed="matrix")
MATRIX_WORDS = Kind("an unedited table of a matrix's words", stamp_seed="matrix words")
MATRIX_DOCUMENTS = Kind("an unedited table of a matrix's documents", stamp_seed="matrix documents")

# For a caller that has made sure that nothing would be lost.
ANY = Kind("any file", head_pattern=rb".")
