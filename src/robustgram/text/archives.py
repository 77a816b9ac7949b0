"""Find the files behind a path: itself, a folder's tree, or an archive's members."""

import os
import stat
import tarfile
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from ..runtime.errors import RobustgramError, warn
from .entries import Entry, damaged, explaining, unreadable

_ARCHIVES = ".zip", ".tar"
_LINK = -1  # the size that marks a zip's member as a symbolic link
HELD = 64 * 10**6  # bytes of tar archives that are kept in memory, so as to be put in order


def _order(place: PurePosixPath | str) -> list[str]:
    """A key that sorts paths alike on every system, though macOS stores accents apart."""
    return unicodedata.normalize("NFC", str(place)).split("/")


def _hidden(name: str) -> bool:
    hidden = name.startswith((".", "~$")) and name != ".."
    return hidden or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def _member(archive: Entry, name: str, size: int, raw: Any) -> Entry:
    place = PurePosixPath(name)
    return Entry(f"{archive.name}/{place}", place, size, raw, True, None, archive.allowance)


class Handles:
    """Keeps one archive open at a time, since a process may have as few as 256 open files."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack, self._opener, self._archive = stack.enter_context(ExitStack()), None, None

    def get(self, opener: Any) -> Any:
        """What `opener` makes of an `ExitStack`, which is made again if another came between."""
        if opener is not self._opener:
            self._stack.close()
            self._opener = None
            self._archive, self._opener = opener(self._stack), opener
        return self._archive


def zip_members(entry: Entry, stack: ExitStack | Handles) -> list[Entry]:
    """The files in a zip, which may be a Word file or its like. They open until `stack` closes."""
    handles = stack if isinstance(stack, Handles) else Handles(stack)

    def archive(stack: ExitStack) -> zipfile.ZipFile:
        with explaining(entry.name):
            content = entry.path if entry.path and not entry.packed else entry.whole()
            try:
                return stack.enter_context(zipfile.ZipFile(content))
            except (NotImplementedError, ValueError) as error:
                raise damaged(entry.name, error) from None

    def opened(info: zipfile.ZipInfo) -> Any:
        try:
            return handles.get(archive).open(info)
        except (RuntimeError, ValueError) as error:  # a password, or a rare method
            raise damaged(entry.name, error) from None

    def member(info: zipfile.ZipInfo) -> Entry:
        name = info.filename
        if not info.flag_bits & 0x800:  # macOS writes UTF-8 without this flag
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        size = _LINK if stat.S_ISLNK(info.external_attr >> 16) else info.file_size
        return _member(entry, name, size, partial(opened, info))

    infos = [info for info in handles.get(archive).infolist() if not info.filename.endswith("/")]
    entry.allowance.claim(f"{entry.name}/", sum(info.file_size for info in infos))
    return list(map(member, infos))


class Finder:
    """Lists entries in a fixed order. Archives stay open until `stack` closes."""

    def __init__(self, stack: ExitStack, skip_bad: bool = False) -> None:
        self.skipped: list[tuple[str, str]] = []  # a name, and the reason
        self._handles, self._skip_bad, self._held = Handles(stack), skip_bad, 0

    def entries(self, path: Path) -> list[Entry]:
        with explaining(str(path)[:200]):
            folder = path.is_dir()
        return (
            list(self._tree(path, PurePosixPath(), set()))
            if folder
            else self._opened(Entry.of(path))
        )

    def skip(self, entry: Entry, error: RobustgramError) -> None:
        """List a broken file, with what is wrong and without the cure."""
        fault = error.args[0].removeprefix(entry.name).partition(". ")[0]
        self.skipped.append((entry.name, fault.lstrip(",:/ ").removesuffix(".")))

    def _tree(self, folder: Path, place: PurePosixPath, seen: set[Path]) -> Iterator[Entry]:
        seen.add(folder.resolve())
        try:
            items = sorted(os.scandir(folder), key=lambda item: _order(item.name))
        except OSError as error:
            raise unreadable(folder, error) from None
        for item in items:
            path = folder / item.name
            kind = path if item.is_symlink() else item  # a loop of links is no error to a Path
            if _hidden(item.name):
                self.skipped.append((str(path), "hidden"))
            elif kind.is_dir() and path.resolve() not in seen:
                yield from self._tree(path, place / item.name, seen)
            elif kind.is_file():
                yield from self._opened(Entry.of(path, place / item.name))
            else:
                self.skipped.append((str(path), "a link or device"))

    def _opened(self, entry: Entry) -> list[Entry]:
        if entry.suffix not in _ARCHIVES:
            return [entry]
        try:
            members = self._tar(entry) if entry.suffix == ".tar" else self._zip(entry)
        except RobustgramError as error:
            if not self._skip_bad:
                raise
            self.skip(entry, error)
            return []
        entries, latest = [], {member.place: member for member in members}
        for member in members:
            if member.size == _LINK:
                self.skipped.append((member.name, "a link or device"))
            elif latest[member.place] is not member:
                self.skipped.append((member.name, "an earlier version"))
            elif any(map(_hidden, member.place.parts)):
                self.skipped.append((member.name, "hidden"))
            elif member.suffix in _ARCHIVES:
                self.skipped.append((member.name, "an archive in an archive"))
            else:
                entries.append(member)
        return entries

    def _zip(self, entry: Entry) -> list[Entry]:
        return sorted(zip_members(entry, self._handles), key=lambda member: _order(member.place))

    def _tar(self, entry: Entry) -> list[Entry]:
        """A large archive keeps its own order, since each step back would unpack it anew."""

        def opened(stack: ExitStack) -> tarfile.TarFile:
            stream = stack.enter_context(entry.open())
            return stack.enter_context(tarfile.open(fileobj=stream, mode="r:", errors="replace"))

        def raw(info: tarfile.TarInfo) -> Any:
            return self._handles.get(opened).extractfile(info)

        members = []
        with explaining(entry.name):
            for info in (archive := self._handles.get(opened)):
                if info.isfile():
                    claimed = info.size * info.issparse()
                    entry.allowance.claim(f"{entry.name}:{info.offset}", claimed)
                    members.append(_member(entry, info.name, info.size, partial(raw, info)))
                elif not info.isdir():
                    self.skipped.append((f"{entry.name}/{info.name}", "a link or device"))
            # tarfile takes a damaged header for the end, and stops short of the checksum.
            archive.fileobj.seek(archive.offset)
            ending = [
                len(block) if not block.strip(b"\0") else -1
                for block in iter(partial(archive.fileobj.read, 1 << 20), b"")
            ]
        if -1 in ending:
            raise damaged(entry.name, f"no file starts at byte {archive.offset:,}")
        if not ending:
            warn(f"{entry.name} lacks the mark of its end, and may be cut short. Copy it again.")
        ordered = sorted(members, key=lambda member: _order(member.place))
        if self._held + archive.offset > HELD or any(map(tarfile.TarInfo.issparse, archive)):
            return members if entry.packed else ordered
        self._held += archive.offset
        held = {id(member): member.in_memory() for member in members}
        return [held[id(member)] for member in ordered]
