"""Tell whether the files that a study was read from are still the same."""

import math
import os
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

from ..runtime.file_names import WORKBENCH_SUFFIX
from ..text.entries import STANDARD_INPUT
from ..text.files import BLOCK
from . import output_kinds

UNKNOWN = -1  # stands for a size or a time that an old study did not store

_QUICK_CHECK_FILES = 20_000  # a quick check looks at no more files than this
_QUICK_CHECK_BYTES = 1 << 27  # and reads no more than this of the files whose time has changed
_IGNORED_PREFIXES = ".", "~$"  # of hidden files, and of Microsoft Office's lock files


class Fingerprint(NamedTuple):
    checksum: int  # CRC-32
    size: int  # in bytes
    mtime_ns: int  # the time of the last change, in nanoseconds


class Changes(NamedTuple):
    """The names of the files that differ from when a study was made."""

    changed: list[str]
    new: list[str]
    gone: list[str]


def _absolute(path: str | Path) -> str:
    return os.path.abspath(path)  # noqa: PTH100 (it does not follow links)


def _may_hold_texts(folder_name: str) -> bool:
    return not (folder_name.startswith(".") or folder_name.endswith(WORKBENCH_SUFFIX))


def _walk_files(root: str) -> Iterator[str]:
    """The root if it is a file, or else the files under it, apart from hidden ones and checkpoints.

    Links are followed, as they are in reading, but no folder is entered twice.
    """
    if os.path.isfile(root):  # noqa: PTH113 (there may be millions, and strings are quicker)
        yield root
    visited_folders: set[str] = set()
    for folder, subfolders, names in os.walk(root, followlinks=True):
        real_folder = os.path.realpath(folder)
        if real_folder in visited_folders:
            subfolders.clear()
            continue
        visited_folders.add(real_folder)
        subfolders[:] = sorted(filter(_may_hold_texts, subfolders))
        for name in sorted(names):
            if not name.startswith(_IGNORED_PREFIXES) and ".checkpoint" not in name:
                yield f"{folder}{os.sep}{name}"


def _list_files(roots: Iterable[Path]) -> list[str]:
    """The absolute names of the files at or under the roots, each once."""
    names: list[str] = []
    for root in roots:
        if root != STANDARD_INPUT:
            names.extend(_walk_files(_absolute(root)))
    return list(dict.fromkeys(names))


def _file_checksum(name: str) -> int:
    """The CRC-32 of a file, or 0 if it cannot be read."""
    checksum = 0
    try:
        with Path(name).open("rb") as file:
            for block in iter(partial(file.read, BLOCK), b""):
                checksum = zlib.crc32(block, checksum)
    except OSError:  # reading skips such a file, or says why it cannot
        return 0
    return checksum


def _is_source(path: Path) -> bool:
    """Whether a path is a file other than a study, which may lie among its texts."""
    return path.is_file() and not output_kinds.STUDY.matches(path)


@dataclass(frozen=True)
class Sources:
    """The files that a study was read from."""

    paths: Sequence[Path]  # of the texts, as they were given
    roots: Sequence[Path] = ()  # the absolute paths of the texts, and of files that options name
    files: Mapping[str, Fingerprint] = field(default_factory=dict)  # each file under the roots
    n_unnamed_files: int = 0  # the number of further files under the roots, which --where left out

    @classmethod
    def of(cls, paths: Sequence[Path], option_files: Sequence[Path]) -> Self:
        """Take the fingerprints of the texts at `paths`, and of the files that options name."""
        roots = [Path(_absolute(path)) for path in (*paths, *option_files)]
        files = {}
        for name in _list_files(roots):
            path = Path(name)
            if _is_source(path):
                status = path.stat()
                files[name] = Fingerprint(_file_checksum(name), status.st_size, status.st_mtime_ns)
        return cls(paths, roots, files)

    def only(self, used: Collection[Path]) -> Self:
        """A copy that names only the `used` files, and the folders and archives around them.

        A study may be passed on, and must not reveal the names of the files that --where left out.
        Those under the remaining roots are only counted, so that they do not later seem new.
        """
        used_paths = {Path(_absolute(path)) for path in used}
        nameable = set(used_paths)
        for path in used_paths:
            nameable.update(path.parents)
        roots = [root for root in self.roots if root in nameable]
        paths = [path for path in self.paths if Path(_absolute(path)) in nameable]

        root_set = set(roots)
        files = {}
        n_unnamed_files = self.n_unnamed_files
        for name, fingerprint in self.files.items():
            path = Path(name)
            if path in nameable:
                files[name] = fingerprint
            elif not root_set.isdisjoint(path.parents):
                n_unnamed_files += 1
        return replace(self, paths=paths, roots=roots, files=files, n_unnamed_files=n_unnamed_files)

    def changes(self, quick: bool) -> Changes | None:
        """What has become of the files, or None if none of them is here.

        A `quick` check trusts a file whose size and time are the same. It also looks at only a
        sample of very many files, and reads a limited number of bytes, so it may miss a change.
        """
        current_names = _list_files(self.roots)
        present = [name for name in current_names if name in self.files]
        if not present:
            return None
        return Changes(
            changed=self._changed_files(present, quick),
            new=self._new_files(current_names),
            gone=sorted(self.files.keys() - set(present)),
        )

    def _changed_files(self, names: list[str], quick: bool) -> list[str]:
        """Those of the named files whose content is not what it was."""
        bytes_left = math.inf
        if quick:
            step = 1 + len(names) // _QUICK_CHECK_FILES
            names = names[::step]
            bytes_left = _QUICK_CHECK_BYTES
        changed = []
        for name in names:
            path = Path(name)
            if not path.is_file():
                continue
            fingerprint = self.files[name]
            status = path.stat()
            if fingerprint.size not in (status.st_size, UNKNOWN):
                changed.append(name)
                continue
            is_trusted = quick and fingerprint.mtime_ns == status.st_mtime_ns
            if is_trusted or status.st_size > bytes_left:
                continue
            bytes_left -= status.st_size
            if _file_checksum(name) != fingerprint.checksum:
                changed.append(name)
        return changed

    def _new_files(self, current_names: list[str]) -> list[str]:
        """Those of the files under the roots that the study lacks, and that may be texts."""
        # A model or a figure that is saved beside the texts is no new text. So a file counts only
        # if it has the extension of one of the study's files, or none.
        extensions = {name.rpartition(".")[2] for name in self.files}
        candidates = []
        for name in current_names:
            if name in self.files:
                continue
            if name.rpartition(".")[2] in extensions or not Path(name).suffix:
                candidates.append(name)
        if len(candidates) <= self.n_unnamed_files:  # they may all be files that --where left out
            return []
        return [name for name in candidates if _is_source(Path(name))]
