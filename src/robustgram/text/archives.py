"""Find the files behind a path: the file itself, a folder's tree, or an archive's members."""

import os
import stat
import tarfile
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, TypeAlias

from ..runtime.errors import RobustgramError, warn
from ..runtime.file_names import WORKBENCH_SUFFIX
from .entries import Entry, damaged, explaining, unreadable

# Up to this many bytes of tar archives are kept in memory, so that their members can be read in
# the order of their paths without unpacking the archive again for each.
MOST_BYTES_IN_MEMORY = 64 * 10**6
_ARCHIVE_SUFFIXES = ".zip", ".tar"
_SIZE_OF_LINK = -1  # marks a zip's member as a symbolic link
_ZIP_UTF8_FLAG = 0x800  # says that a member's name is in UTF-8, and not in code page 437
_SYSTEM_FILES = "__MACOSX", "Thumbs.db", "desktop.ini"

_Opener: TypeAlias = Callable[[ExitStack], Any]  # opens an archive, which the stack will close


def _sort_key(path: PurePosixPath | str) -> list[str]:
    """A key that sorts paths alike on every system, though macOS stores é as e and an accent."""
    return unicodedata.normalize("NFC", str(path)).split("/")


def _sorted_by_path(members: list[Entry]) -> list[Entry]:
    return sorted(members, key=lambda member: _sort_key(member.relative_path))


def _is_hidden(name: str) -> bool:
    """Whether a file or folder is one that a program keeps for itself, such as .git or ~$a.docx."""
    if name == "..":
        return False
    return name.startswith((".", "~$")) or name in _SYSTEM_FILES


def _member_entry(archive: Entry, name: str, size: int, open_stored: Any) -> Entry:
    """The entry of the file that has this name within an archive."""
    path = PurePosixPath(name)
    return Entry(
        name=f"{archive.name}/{path}",
        relative_path=path,
        size=size,
        open_stored=open_stored,
        is_in_collection=True,
        archive_allowance=archive.allowance,
    )


class _OpenArchive:
    """Keeps one archive open at a time, since a process may have as few as 256 open files."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack.enter_context(ExitStack())
        self._opener: _Opener | None = None
        self._archive: Any = None

    def get(self, opener: _Opener) -> Any:
        """The archive that `opener` opens. It is opened again if another was asked for since."""
        if opener is not self._opener:
            self._stack.close()
            self._opener = None  # This stays so if the opening fails.
            self._archive = opener(self._stack)
            self._opener = opener
        return self._archive


def zip_members(entry: Entry, stack: ExitStack) -> list[Entry]:
    """The files in a zip, such as a Word file. They can be opened until `stack` closes."""
    return _zip_members(entry, _OpenArchive(stack))


def _zip_members(entry: Entry, open_archive: _OpenArchive) -> list[Entry]:
    """The files in a zip, in the zip's order."""
    opener = partial(_open_zip, entry)

    def open_member(info: zipfile.ZipInfo) -> Any:
        try:
            return open_archive.get(opener).open(info)
        except (RuntimeError, ValueError) as error:  # a password, or a rare method of compression
            raise damaged(entry.name, error) from None

    archive = open_archive.get(opener)
    file_infos = [info for info in archive.infolist() if not info.filename.endswith("/")]
    # This refuses a decompression bomb before any member is unpacked.
    entry.allowance.claim(f"{entry.name}/", sum(info.file_size for info in file_infos))
    members = []
    for info in file_infos:
        unix_mode = info.external_attr >> 16
        size = _SIZE_OF_LINK if stat.S_ISLNK(unix_mode) else info.file_size
        members.append(_member_entry(entry, _zip_name(info), size, partial(open_member, info)))
    return members


def _open_zip(entry: Entry, stack: ExitStack) -> zipfile.ZipFile:
    """Open a zip. One that is compressed or not on disk is read into memory, to allow seeks."""
    with explaining(entry.name):
        content = entry.path if entry.path and not entry.is_compressed else entry.whole()
        try:
            return stack.enter_context(zipfile.ZipFile(content))
        except (NotImplementedError, ValueError) as error:
            raise damaged(entry.name, error) from None


def _zip_name(info: zipfile.ZipInfo) -> str:
    """The name of a zip's member. macOS writes names in UTF-8 without saying so."""
    if not info.flag_bits & _ZIP_UTF8_FLAG:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _open_tar(entry: Entry, stack: ExitStack) -> tarfile.TarFile:
    stream = stack.enter_context(entry.open())
    return stack.enter_context(tarfile.open(fileobj=stream, mode="r:", errors="replace"))


def _check_tar_ending(name: str, archive: Any) -> None:
    """Check that zeros, and nothing else, follow the last member of a tar that has been listed.

    Otherwise damage could pass unseen. `tarfile` takes a damaged header for the end of the archive,
    and never reads as far as the checksum at the end of a compressed file.
    """
    has_ending = False
    has_stray_bytes = False
    with explaining(name):
        archive.fileobj.seek(archive.offset)
        for block in iter(partial(archive.fileobj.read, 1 << 20), b""):
            has_ending = True
            if block.strip(b"\0"):
                has_stray_bytes = True
    if has_stray_bytes:
        raise damaged(name, f"no file starts at byte {archive.offset:,}")
    if not has_ending:
        warn(
            f"The archive {name} lacks the mark with which such a file ends, so it may be cut "
            "short, and some texts may be missing. Copy or download it again."
        )


class Finder:
    """Lists the files behind paths in a fixed order. Archives stay open until `stack` closes.

    With `skip_bad`, a damaged archive is noted in `skipped`, and is no error.
    """

    def __init__(self, stack: ExitStack, skip_bad: bool = False) -> None:
        self.skipped: list[tuple[str, str]] = []  # each file's name, and the reason
        self._open_archive = _OpenArchive(stack)
        self._skip_bad = skip_bad
        self._bytes_in_memory = 0

    def entries(self, path: Path) -> list[Entry]:
        """The file at a path, or all the files in the folder or archive at that path."""
        with explaining(str(path)[:200]):
            is_folder = path.is_dir()
        if is_folder:
            return list(self._walk(path, PurePosixPath(), set()))
        return self._files_of(Entry.of(path))

    def skip(self, entry: Entry, error: RobustgramError) -> None:
        """Note a broken file, with the error's first sentence, which says what is wrong."""
        message = error.args[0].removeprefix(entry.name)
        first_sentence = message.partition(". ")[0]
        self.skipped.append((entry.name, first_sentence.lstrip(",:/ ").removesuffix(".")))

    def _walk(
        self, folder: Path, relative_path: PurePosixPath, visited: set[Path]
    ) -> Iterator[Entry]:
        """The files below a folder. Links are followed, but not to a folder that was `visited`."""
        visited.add(folder.resolve())
        try:
            items = sorted(os.scandir(folder), key=lambda item: _sort_key(item.name))
        except OSError as error:
            raise unreadable(folder, error) from None
        for item in items:
            path = folder / item.name
            target = path if item.is_symlink() else item  # A loop of links is no error to a Path.
            if _is_hidden(item.name):
                self.skipped.append((str(path), "hidden"))
            elif item.name.endswith(WORKBENCH_SUFFIX) and target.is_dir():
                continue  # it has the user's work in `explore`
            elif target.is_dir() and path.resolve() not in visited:
                yield from self._walk(path, relative_path / item.name, visited)
            elif target.is_file():
                yield from self._files_of(Entry.of(path, relative_path / item.name))
            else:
                self.skipped.append((str(path), "a link or device"))

    def _files_of(self, entry: Entry) -> list[Entry]:
        """An archive's members, or just the entry if it is no archive."""
        if entry.suffix not in _ARCHIVE_SUFFIXES:
            return [entry]
        try:
            if entry.suffix == ".tar":
                members = self._tar_members(entry)
            else:
                members = _sorted_by_path(_zip_members(entry, self._open_archive))
        except RobustgramError as error:
            if not self._skip_bad:
                raise
            self.skip(entry, error)
            return []
        return self._readable(members)

    def _readable(self, members: list[Entry]) -> list[Entry]:
        """The members of an archive that are to be read. The rest go to `skipped`."""
        latest_version = {member.relative_path: member for member in members}
        readable = []
        for member in members:
            if member.size == _SIZE_OF_LINK:
                self.skipped.append((member.name, "a link or device"))
            elif latest_version[member.relative_path] is not member:
                self.skipped.append((member.name, "an earlier version"))
            elif any(map(_is_hidden, member.relative_path.parts)):
                self.skipped.append((member.name, "hidden"))
            elif member.suffix in _ARCHIVE_SUFFIXES:
                self.skipped.append((member.name, "an archive in an archive"))
            else:
                readable.append(member)
        return readable

    def _tar_members(self, entry: Entry) -> list[Entry]:
        """The files in a tar, sorted by path. Those of a small tar are read into memory.

        A large compressed tar keeps its own order, since each step back would unpack it anew.
        """
        archive, members = self._list_tar(entry)
        _check_tar_ending(entry.name, archive)
        size = archive.offset  # After the listing, this is the end of the last member.
        is_too_large = self._bytes_in_memory + size > MOST_BYTES_IN_MEMORY
        # A sparse member is stored without its runs of zeros, so may far exceed the archive's size.
        if is_too_large or any(info.issparse() for info in archive):
            return members if entry.is_compressed else _sorted_by_path(members)
        self._bytes_in_memory += size
        return _sorted_by_path([member.in_memory() for member in members])

    def _list_tar(self, entry: Entry) -> tuple[tarfile.TarFile, list[Entry]]:
        """The open tar, and its files in the order in which they are stored."""
        opener = partial(_open_tar, entry)

        def open_member(info: tarfile.TarInfo) -> Any:
            return self._open_archive.get(opener).extractfile(info)

        members = []
        with explaining(entry.name):
            archive = self._open_archive.get(opener)
            for info in archive:
                if info.isfile():
                    if info.issparse():  # Its holes take no room in the archive.
                        entry.allowance.claim(f"{entry.name}:{info.offset}", info.size)
                    open_stored = partial(open_member, info)
                    members.append(_member_entry(entry, info.name, info.size, open_stored))
                elif not info.isdir():
                    self.skipped.append((f"{entry.name}/{info.name}", "a link or device"))
        return archive, members
