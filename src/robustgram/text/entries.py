"""Find the files behind a path: itself, a folder's tree, or an archive's members."""

import bz2
import gzip
import io
import lzma
import sys
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ..runtime.errors import RobustgramError

COMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
EXPANSION, FREE_EXPANSION = 200, 256 * 10**6  # times the packed size, and bytes allowed anyway
STANDARD_INPUT = Path("-")
_DAMAGE = EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, gzip.BadGzipFile


def unreadable(name: object, error: OSError) -> RobustgramError:
    if isinstance(error, FileNotFoundError):
        return RobustgramError(f"{name}: there is no such file. Check the name and the folder.")
    if isinstance(error, IsADirectoryError):
        return RobustgramError(f"{name} is a folder. Name a file in it.")
    return RobustgramError(f"{name} cannot be read: {error.strerror or error}.")


def _damaged(name: object, error: Exception) -> RobustgramError:
    return RobustgramError(
        f"{name} cannot be unpacked ({error}). Copy it again, or unpack it with another program."
    )


def check_expansion(name: object, packed: int, unpacked: int) -> None:
    if unpacked > max(EXPANSION * packed, FREE_EXPANSION):
        raise RobustgramError(
            f"{name} unpacks to over {EXPANSION} times its size, which real text does not. "
            "If you trust it, unpack it yourself."
        )


class _Watched(io.RawIOBase):
    """A stream that tells `seen` how many bytes have been read from it."""

    def __init__(self, file: IO[bytes], seen: Callable[[int], None]) -> None:
        self._file, self._seen, self._total = file, seen, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._file.readinto(buffer)  # type: ignore[attr-defined]
        self._total += size
        self._seen(self._total)
        return size


@dataclass(frozen=True)
class Entry:
    name: str  # for messages
    place: PurePosixPath  # within the folder or archive
    size: int  # as stored; 0 if unknown
    raw: Callable[[], AbstractContextManager[IO[bytes]]]
    found: bool = False  # in a folder or archive, rather than named by the user
    path: Path | None = None

    @classmethod
    def of(cls, path: Path, root: Path | None = None) -> "Entry":
        if path == STANDARD_INPUT:
            return cls(
                "standard input", PurePosixPath("-"), 0, lambda: nullcontext(sys.stdin.buffer)
            )
        try:
            size = path.stat().st_size
        except OSError as error:
            raise unreadable(path, error) from None
        place = PurePosixPath(path.relative_to(root).as_posix() if root else path.name)
        return cls(str(path), place, size, lambda: path.open("rb"), bool(root), path)

    @property
    def packed(self) -> bool:
        return self.place.suffix.lower() in COMPRESSORS

    @property
    def suffix(self) -> str:
        """The file's ending, such as .txt for both a.txt and a.txt.gz."""
        return (self.place.with_suffix("") if self.packed else self.place).suffix.lower()

    @contextmanager
    def open(self, seen: Callable[[int], None] | None = None) -> Iterator[IO[bytes]]:
        """The unpacked bytes. `seen` is told how many of the stored ones have been read."""
        try:
            with self.raw() as file:
                stream: IO[bytes] = io.BufferedReader(_Watched(file, seen)) if seen else file
                if self.packed:
                    unpacked = COMPRESSORS[self.place.suffix.lower()](stream)
                    limit = partial(check_expansion, self.name, self.size)
                    stream = io.BufferedReader(_Watched(unpacked, limit))
                yield stream
        except _DAMAGE as error:
            raise _damaged(self.name, error) from None
        except OSError as error:
            raise unreadable(self.name, error) from None


def _order(place: PurePosixPath) -> list[str]:
    """A key that sorts paths alike on every system, though macOS stores accents apart."""
    return unicodedata.normalize("NFC", str(place)).split("/")


def _hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


class Finder:
    """Lists entries in a fixed order. Archives stay open until `stack` closes."""

    def __init__(self, stack: ExitStack) -> None:
        self.skipped: list[tuple[str, str]] = []  # a name, and the reason
        self._stack = stack

    def entries(self, path: Path) -> list[Entry]:
        if path.is_dir():
            return list(self._tree(path, path, set()))
        return self._opened(Entry.of(path))

    def _tree(self, folder: Path, root: Path, seen: set[Path]) -> Iterator[Entry]:
        seen.add(folder.resolve())
        try:
            paths = sorted(folder.iterdir(), key=lambda path: _order(PurePosixPath(path.name)))
        except OSError as error:
            raise unreadable(folder, error) from None
        for path in paths:
            if _hidden(path.name):
                self.skipped.append((str(path), "hidden"))
            elif path.is_dir() and path.resolve() not in seen:
                yield from self._tree(path, root, seen)
            elif path.is_file():
                yield from self._opened(Entry.of(path, root))
            else:
                self.skipped.append((str(path), "a link or device"))

    def _opened(self, entry: Entry) -> list[Entry]:
        if entry.place.suffix.lower() != ".zip" or not entry.path:
            return [entry]
        try:
            archive = self._stack.enter_context(zipfile.ZipFile(entry.path))
        except (*_DAMAGE, NotImplementedError, UnicodeDecodeError) as error:
            raise _damaged(entry.name, error) from None
        except OSError as error:
            raise unreadable(entry.name, error) from None

        def member(info: zipfile.ZipInfo) -> IO[bytes]:
            try:
                return archive.open(info)
            except (RuntimeError, ValueError) as error:  # a password, or a rare method
                raise _damaged(entry.name, error) from None

        members = [info for info in archive.infolist() if not info.filename.endswith("/")]
        check_expansion(entry.name, entry.size, sum(info.file_size for info in members))
        entries = []
        for info in sorted(members, key=lambda info: _order(PurePosixPath(info.filename))):
            name, place = f"{entry.name}/{info.filename}", PurePosixPath(info.filename)
            if any(map(_hidden, place.parts)):
                self.skipped.append((name, "hidden"))
            elif place.suffix.lower() in (*COMPRESSORS, ".zip"):
                self.skipped.append((name, "an archive in an archive"))
            else:
                entries.append(Entry(name, place, info.file_size, partial(member, info), True))
        return entries
