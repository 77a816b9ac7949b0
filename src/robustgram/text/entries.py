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


def _open_zstandard(file: Any, mode: Any = "rb") -> Any:
    """Like `gzip.open`, for Zstandard. It reads windows of up to 2 GB, as Reddit's dumps need."""
    options = {zstd.DecompressionParameter.window_log_max: 31} if "r" in mode else None
    return zstd.open(file, mode, options=options)  # type: ignore[arg-type]


COMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstandard,
}
_TAR_COMPRESSORS = {".tgz": ".gz", ".tbz": ".bz2", ".tbz2": ".bz2", ".txz": ".xz", ".tzst": ".zst"}
# Limits against decompression bombs.
EXPANSION = 200  # A file may unpack to this many times its size.
FREE_EXPANSION = 256 * 10**6  # Any file may unpack to this many bytes.

HEAD_BYTES = 4096  # of a file, from which its format is told
_SMALL_FILE = 1 << 18  # bytes. Such a file counts for progress only when all of it has been read.
_LARGEST_READ = 1 << 22  # bytes
STANDARD_INPUT = Path("-")
_DAMAGE_ERRORS = (
    EOFError,
    lzma.LZMAError,
    zlib.error,
    gzip.BadGzipFile,
    zstd.ZstdError,
    zipfile.BadZipFile,
    tarfile.TarError,
)


def unreadable(name: object, error: OSError) -> RobustgramError:
    """The error for a file that the system cannot open or read."""
    if isinstance(error, FileNotFoundError):
        return RobustgramError(f"{name}: there is no such file. Check the name and the folder.")
    if isinstance(error, IsADirectoryError):
        return RobustgramError(f"{name} is a folder. Name a file in it.")
    return RobustgramError(
        f"{name} cannot be read: {error.strerror or error}. Check that you can open it in another "
        "program."
    )


def damaged(name: object, error: object) -> RobustgramError:
    """The error for a compressed file or an archive that cannot be unpacked."""
    return RobustgramError(
        f"{name} cannot be unpacked ({error}). Copy it again, or unpack it with another program."
    )


@contextmanager
def explaining(name: str) -> Iterator[None]:
    """Turn the errors of reading and unpacking a file into ours."""
    try:
        yield
    except _DAMAGE_ERRORS as error:
        raise damaged(name, error) from None
    except OSError as error:
        raise unreadable(name, error) from None


class Allowance:
    """A limit on the bytes that one file may unpack to, which guards against decompression bombs.

    The members of an archive, and whatever is compressed again inside them, count towards it.
    """

    def __init__(self, name: str, packed_size: int) -> None:
        self._name = name
        self._packed_size = packed_size
        self._part_sizes: dict[str, int] = {}
        self._total_size = 0

    def claim(self, part: str, size: int) -> None:
        """Note that the part with this name unpacks to at least `size`, and fail if over the limit.

        Only the largest size of each part counts, so a part may be read more than once.
        """
        growth = size - self._part_sizes.get(part, 0)
        if growth <= 0:
            return
        if self._total_size + growth > max(EXPANSION * self._packed_size, FREE_EXPANSION):
            raise RobustgramError(
                f"{self._name} unpacks to over {EXPANSION} times its size. Real text never does, "
                "so the file may be damaged or harmful, and reading has stopped. If you trust the "
                "file, unpack it yourself and give the unpacked files."
            )
        self._part_sizes[part] = size
        self._total_size += growth


class _WatchedStream(io.RawIOBase):
    """A stream that calls `report` with its byte offset after each read and before each seek."""

    def __init__(self, file: IO[bytes], report: Callable[[int], None]) -> None:
        self._file = file
        self._report = report
        self._offset = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._offset

    def seek(self, offset: int, whence: int = 0) -> int:
        self._report(offset)
        self._offset = self._file.seek(offset, whence)
        return self._offset

    def readinto(self, buffer: Any) -> int:
        limited_buffer = memoryview(buffer)[:_LARGEST_READ]
        size: int = self._file.readinto(limited_buffer)  # type: ignore[attr-defined]
        self._offset += size
        self._report(self._offset)
        return size


def _open_standard_input() -> AbstractContextManager[IO[bytes]]:
    return nullcontext(sys.stdin.buffer)


@dataclass(frozen=True)
class Entry:
    """A file that can be read: one on disk, a member of an archive, or standard input."""

    name: str  # the whole path, for messages
    relative_path: PurePosixPath  # the path within the folder or archive, or else the bare name
    size: int  # in bytes as stored, or 0 if that is unknown
    open_stored: Callable[[], AbstractContextManager[IO[bytes]]]  # without decompressing
    is_in_collection: bool = False  # in a folder or archive, rather than named by the user
    path: Path | None = None  # if the file is on disk
    archive_allowance: Allowance | None = None  # if the file is a member of an archive

    @classmethod
    def of(cls, path: Path, relative_path: PurePosixPath | None = None) -> "Entry":
        """A file that the user named, or one that has this `relative_path` in a folder."""
        if path == STANDARD_INPUT:
            return cls("standard input", PurePosixPath("-"), 0, _open_standard_input)
        try:
            size = path.stat().st_size
        except OSError as error:
            raise unreadable(path, error) from None
        return cls(
            name=str(path),
            relative_path=relative_path or PurePosixPath(path.name),
            size=size,
            open_stored=lambda: path.open("rb"),
            is_in_collection=relative_path is not None,
            path=path,
        )

    @cached_property
    def allowance(self) -> Allowance:
        """What the file may unpack to. The members of an archive share the archive's allowance."""
        return self.archive_allowance or Allowance(self.name, self.size)

    @property
    def _compressor(self) -> Callable[..., Any] | None:
        suffix = self.relative_path.suffix.lower()
        return COMPRESSORS.get(_TAR_COMPRESSORS.get(suffix, suffix))

    @property
    def is_compressed(self) -> bool:
        """Whether the file is compressed, as a.txt.gz is."""
        return bool(self._compressor)

    @cached_property
    def suffix(self) -> str:
        """The file's ending, such as .txt for both a.txt and a.txt.gz."""
        last_suffix = self.relative_path.suffix.lower()
        if last_suffix in COMPRESSORS:
            return self.relative_path.with_suffix("").suffix.lower()
        return ".tar" if last_suffix in _TAR_COMPRESSORS else last_suffix

    @contextmanager
    def open(self, on_progress: Callable[[int], None] | None = None) -> Iterator[IO[bytes]]:
        """The unpacked bytes. `on_progress` is told how many of the stored ones have been read."""
        is_small = self.size <= _SMALL_FILE
        with explaining(self.name), self.open_stored() as file:
            stream = file
            if on_progress and not is_small:
                stream = io.BufferedReader(_WatchedStream(stream, on_progress))
            compressor = self._compressor
            if compressor:
                claim = partial(self.allowance.claim, self.name)
                stream = io.BufferedReader(_WatchedStream(compressor(stream), claim))
            yield stream
        if on_progress and is_small:
            on_progress(self.size)

    def head(self) -> bytes:
        """The first unpacked bytes. A stream that cannot be read twice gives no bytes."""
        if not self.size:
            return b""
        with self.open() as file:
            return file.read(HEAD_BYTES)

    def in_memory(self) -> "Entry":
        """The same file, with its stored bytes read now."""
        with explaining(self.name), self.open_stored() as file:
            return replace(self, open_stored=partial(io.BytesIO, file.read()))

    def whole(self) -> io.BytesIO:
        """The unpacked bytes in memory, for a format that is not read from start to end."""
        content = io.BytesIO()
        with self.open() as file:
            content.writelines(iter(partial(file.read, _LARGEST_READ), b""))
        content.seek(0)
        return content
