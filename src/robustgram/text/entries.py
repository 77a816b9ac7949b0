"""A file's bytes, wherever it lies, unpacked within limits and never to disk."""

import bz2
import gzip
import io
import lzma
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ..runtime.errors import RobustgramError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def _zstandard(file: Any, mode: Any = "rb") -> Any:
    wide = {zstd.DecompressionParameter.window_log_max: 31}  # as Reddit's dumps need
    return zstd.open(file, mode, options=wide if "r" in mode else None)  # type: ignore[arg-type]


COMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
COMPRESSORS[".zst"] = _zstandard
_TAR_COMPRESSORS = {".tgz": ".gz", ".tbz": ".bz2", ".tbz2": ".bz2", ".txz": ".xz", ".tzst": ".zst"}
EXPANSION, FREE_EXPANSION = 200, 256 * 10**6  # times the packed size, and bytes allowed anyway
_SMALL = 1 << 18  # bytes of a file that counts for progress only when it has been read
STANDARD_INPUT = Path("-")
_DAMAGE = EOFError, lzma.LZMAError, zlib.error, gzip.BadGzipFile, zstd.ZstdError
_BAD_ARCHIVE = zipfile.BadZipFile, tarfile.TarError


def unreadable(name: object, error: OSError) -> RobustgramError:
    if isinstance(error, FileNotFoundError):
        return RobustgramError(f"{name}: there is no such file. Check the name and the folder.")
    if isinstance(error, IsADirectoryError):
        return RobustgramError(f"{name} is a folder. Name a file in it.")
    return RobustgramError(f"{name} cannot be read: {error.strerror or error}.")


def damaged(name: object, error: object) -> RobustgramError:
    return RobustgramError(
        f"{name} cannot be unpacked ({error}). Copy it again, or unpack it with another program."
    )


@contextmanager
def explaining(name: str) -> Iterator[None]:
    """Turn the errors of reading and unpacking a file into ours."""
    try:
        yield
    except (*_DAMAGE, *_BAD_ARCHIVE) as error:
        raise damaged(name, error) from None
    except OSError as error:
        raise unreadable(name, error) from None


def check_expansion(name: object, packed: int, unpacked: int) -> None:
    if unpacked > max(EXPANSION * packed, FREE_EXPANSION):
        raise RobustgramError(
            f"{name} unpacks to over {EXPANSION} times its size, which real text does not. "
            "If you trust it, unpack it yourself."
        )


class Allowance:
    """What a file on disk may unpack to, with all that is packed again inside it."""

    def __init__(self, name: str, packed: int) -> None:
        self._name, self._packed = name, packed
        self._sizes, self._total = dict[str, int](), 0

    def claim(self, part: str, size: int) -> None:
        """Note that a part unpacks to at least this size. Reading it again costs nothing."""
        if (more := size - self._sizes.get(part, 0)) > 0:
            check_expansion(self._name, self._packed, self._total + more)
            self._sizes[part], self._total = size, self._total + more


class _Watched(io.RawIOBase):
    """A stream that tells `seen` how far it has been read."""

    def __init__(self, file: IO[bytes], seen: Callable[[int], None]) -> None:
        self._file, self._seen, self._place = file, seen, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._place

    def seek(self, place: int, whence: int = 0) -> int:
        self._seen(place)
        self._place = self._file.seek(place, whence)
        return self._place

    def readinto(self, buffer: Any) -> int:
        size: int = self._file.readinto(memoryview(buffer)[: 1 << 22])  # type: ignore[attr-defined]
        self._place += size
        self._seen(self._place)
        return size


@dataclass(frozen=True)
class Entry:
    name: str  # for messages
    place: PurePosixPath  # within the folder or archive
    size: int  # as stored; 0 if unknown
    raw: Callable[[], AbstractContextManager[IO[bytes]]]
    found: bool = False  # in a folder or archive, rather than named by the user
    path: Path | None = None
    within: Allowance | None = None  # that of the archive which holds it

    @classmethod
    def of(cls, path: Path, place: PurePosixPath | None = None) -> "Entry":
        """A file that the user named, or that has this place in a folder."""
        if path == STANDARD_INPUT:
            return cls(
                "standard input", PurePosixPath("-"), 0, lambda: nullcontext(sys.stdin.buffer)
            )
        try:
            size = path.stat().st_size
        except OSError as error:
            raise unreadable(path, error) from None
        named = place or PurePosixPath(path.name)
        return cls(str(path), named, size, lambda: path.open("rb"), bool(place), path)

    @cached_property
    def allowance(self) -> Allowance:
        return self.within or Allowance(self.name, self.size)

    @property
    def _compressor(self) -> Callable[..., Any] | None:
        suffix = self.place.suffix.lower()
        return COMPRESSORS.get(_TAR_COMPRESSORS.get(suffix, suffix))

    @property
    def packed(self) -> bool:
        return bool(self._compressor)

    @cached_property
    def suffix(self) -> str:
        """The file's ending, such as .txt for both a.txt and a.txt.gz."""
        if (last := self.place.suffix.lower()) in COMPRESSORS:
            return self.place.with_suffix("").suffix.lower()
        return ".tar" if last in _TAR_COMPRESSORS else last

    @contextmanager
    def open(self, seen: Callable[[int], None] | None = None) -> Iterator[IO[bytes]]:
        """The unpacked bytes. `seen` is told how many of the stored ones have been read."""
        with explaining(self.name), self.raw() as file:
            watched = seen and self.size > _SMALL
            stream: IO[bytes] = (
                io.BufferedReader(_Watched(file, seen)) if seen and watched else file
            )
            if compressor := self._compressor:
                limit = partial(self.allowance.claim, self.name)
                stream = io.BufferedReader(_Watched(compressor(stream), limit))
            yield stream
        if seen and not watched:
            seen(self.size)

    def head(self) -> bytes:
        """The first unpacked bytes, or none of a stream that cannot be read twice."""
        if not self.size:
            return b""
        with self.open() as file:
            return file.read(4096)

    def in_memory(self) -> "Entry":
        """The same file, with its stored bytes read now."""
        with explaining(self.name), self.raw() as file:
            return replace(self, raw=partial(io.BytesIO, file.read()))

    def whole(self) -> io.BytesIO:
        """The unpacked bytes in memory, for a format that is not read from start to end."""
        content = io.BytesIO()
        with self.open() as file:
            content.writelines(iter(partial(file.read, 1 << 22), b""))
        content.seek(0)
        return content
