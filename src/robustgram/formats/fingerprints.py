"""Tell whether the files that a study was read from are still the same."""

import os
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from ..text.entries import STANDARD_INPUT
from ..text.files import BLOCK
from . import output_kinds

# A quick check looks at so many files, and reads so many bytes of those whose time has changed.
_QUICK_FILES, _QUICK_BYTES = 20_000, 1 << 27


class Fingerprint(NamedTuple):
    checksum: int  # CRC-32
    size: int
    time: int  # of the last change, in nanoseconds


class Changes(NamedTuple):
    changed: list[str]
    new: list[str]
    gone: list[str]


def _files(root: str, seen: set[str]) -> Iterator[str]:
    """The root, or the files under it that are not hidden. Links are followed, as in reading."""
    if os.path.isfile(root):  # noqa: PTH113 (there may be millions, and strings are quicker)
        yield root
    for folder, folders, names in os.walk(root, followlinks=True):
        real_folder = os.path.realpath(folder)
        if real_folder in seen:
            folders.clear()
            continue
        seen.add(real_folder)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if not name.startswith((".", "~$")) and ".checkpoint" not in name:
                yield f"{folder}{os.sep}{name}"


def _listed(roots: Iterable[Path]) -> list[str]:
    files = (_files(whole_path(root), set()) for root in roots if root != STANDARD_INPUT)
    return list(dict.fromkeys(name for names in files for name in names))


def whole_path(path: str | Path) -> str:
    return os.path.abspath(path)  # noqa: PTH100 (it does not follow links)


def _checksum(name: str) -> int:
    total = 0
    try:
        with Path(name).open("rb") as file:
            for block in iter(lambda: file.read(BLOCK), b""):
                total = zlib.crc32(block, total)
    except OSError:  # reading skips such a file, or says why it cannot
        return 0
    return total


def _is_source(path: Path) -> bool:
    """A study may lie among its texts, and is none of them."""
    return path.is_file() and not output_kinds.STUDY.is_one(path)


@dataclass(frozen=True)
class Sources:
    """The files that a study was read from."""

    paths: Sequence[Path]  # of the texts, as they were given
    roots: Sequence[Path] = ()  # those and the files of options, in full
    files: Mapping[str, Fingerprint] = field(default_factory=dict)  # each file under them
    unnamed: int = 0  # further files under them, which --where left out

    @classmethod
    def of(cls, paths: Sequence[Path], of_options: Sequence[Path]) -> Self:
        roots = [Path(whole_path(path)) for path in (*paths, *of_options)]
        files = {}
        for name in _listed(roots):
            if _is_source(Path(name)):
                state = Path(name).stat()
                files[name] = Fingerprint(_checksum(name), state.st_size, state.st_mtime_ns)
        return cls(paths, roots, files)

    def only(self, used: Collection[Path]) -> Self:
        """The sources that name only the `used` files, and the folders and archives of those."""
        wanted = {Path(whole_path(path)) for path in used}
        wanted |= {above for path in wanted for above in path.parents}
        roots = [root for root in self.roots if root in wanted]
        paths = [path for path in self.paths if Path(whole_path(path)) in wanted]
        files = {name: mark for name, mark in self.files.items() if Path(name) in wanted}
        others = (Path(name) for name in self.files if name not in files)
        unnamed = sum(not set(roots).isdisjoint(path.parents) for path in others)
        return replace(self, paths=paths, roots=roots, files=files, unnamed=self.unnamed + unnamed)

    def changes(self, quick: bool) -> Changes | None:
        """What has become of the files, or None if none of them is here.

        A `quick` check trusts a file whose size and time are the same.
        """
        listed = _listed(self.roots)
        present = [name for name in listed if name in self.files]
        if not present:
            return None
        # A model or a figure that is saved beside the texts is no new text.
        endings = {name.rpartition(".")[2] for name in self.files}
        others = [name for name in listed if name not in self.files]
        new = [
            name for name in others if name.rpartition(".")[2] in endings or not Path(name).suffix
        ]
        if len(new) <= self.unnamed:
            new = []
        looked_at = present[:: 1 + len(present) // _QUICK_FILES] if quick else present
        allowance = _QUICK_BYTES if quick else float("inf")
        changed = []
        for name in looked_at:
            then = self.files[name]
            if not Path(name).is_file():
                continue
            now = Path(name).stat()
            if then.size not in (now.st_size, -1):
                changed.append(name)
            elif not (quick and then.time == now.st_mtime_ns) and now.st_size <= allowance:
                allowance -= now.st_size
                if _checksum(name) != then.checksum:
                    changed.append(name)
        gone = sorted(self.files.keys() - set(present))
        return Changes(changed, [name for name in new if _is_source(Path(name))], gone)
