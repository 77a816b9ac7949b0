"""Each kind of file that we write, and how an earlier one is told from a file of the user's."""

import os
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..runtime.errors import RobustgramError
from ..text.entries import Entry

_HEAD, _TAIL = 1 << 14, 1 << 16  # bytes of a file's start and end that are looked at
_MICROSECOND, _SECOND = 10**3, 10**9  # in nanoseconds


@dataclass(frozen=True)
class Kind:
    """A file is known by its start or its end, or else by a stamp that it gets when written."""

    name: str  # for messages
    start: bytes = b""  # a pattern that the unpacked start matches
    end: bytes = b""  # one that is found near the end
    endings: tuple[str, ...] = ()  # of names that no text or table has
    mark: str = ""  # from which its stamp is made. Files hold it, so it cannot change.

    @property
    def is_stamped(self) -> bool:
        """Whether its content cannot show that we wrote it, or that nobody has edited it since."""
        return bool(self.mark)

    def _stamp(self, size: int) -> int:
        return 1 + zlib.crc32(f"{self.mark} {size}".encode()) % (_SECOND // _MICROSECOND - 1)

    def stamp(self, path: Path) -> None:
        """Set the microseconds of the file's time to a checksum. Any editing then changes them."""
        state = path.stat()
        fraction = self._stamp(state.st_size) * _MICROSECOND
        time = state.st_mtime_ns - (state.st_mtime_ns - fraction) % _SECOND
        with suppress(OSError):  # then the file will be taken for the user's
            os.utime(path, ns=(state.st_atime_ns, time))

    def is_one(self, path: Path) -> bool:
        with suppress(OSError, RobustgramError):
            state = path.stat()
            if self.is_stamped:
                return state.st_mtime_ns % _SECOND // _MICROSECOND == self._stamp(state.st_size)
            with Entry.of(path).open() as file:
                if self.start and re.match(self.start, file.read(_HEAD), re.DOTALL):
                    return True
            if self.end:
                with path.open("rb") as file:
                    file.seek(max(state.st_size - _TAIL, 0))
                    return bool(re.search(self.end, file.read()))
        return False


def _of_tensors(name: str, key: str, *endings: str) -> Kind:
    start = rb'.{8}\{"__metadata__":\{"%s":' % key.encode()
    return Kind(name, start, endings=endings)


MODEL = _of_tensors("a model", "robustgram", ".model")
STUDY = _of_tensors("a study", "robustgram study", ".study")
CORPUS = _of_tensors("an encoded corpus", "robustgram corpus")
CHECKPOINT = _of_tensors("a checkpoint", "robustgram checkpoint")
STORED = MODEL, STUDY, CORPUS, CHECKPOINT

VECTORS = Kind("an unedited file of vectors by robustgram", mark="vectors")
COUNTS = Kind("a file of counts", rb"PK.{20,60}format\.npy", endings=(".npz",))
PAGE = Kind("a page by robustgram", rb"<!doctype html>.{0,600}<title>How words are used</title>")
FIGURE = Kind("a figure", rb"(?:\x89PNG|<\?xml).{0,2000}[Mm]atplotlib", rb"/Creator \(Matplotlib")
WORDS = Kind("an unedited list of words by robustgram", mark="words")
TOKENS = Kind("an unedited file of tokens by robustgram", mark="tokens")
USES = Kind("an unedited table of uses by robustgram", mark="uses")
RESULTS = Kind("an unedited table of results by robustgram", mark="results")
STATE = Kind("the state of `reproduce`", rb'\{"inputs":')
ANY = Kind("any file", rb".")  # for a caller that has made sure that nothing would be lost
