"""Tell whether the files that a study was read from are still the same."""

import os
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..text.entries import STANDARD_INPUT
from ..text.files import BLOCK
from . import study_file


def _files(root: Path) -> Iterator[Path]:
    """The root, or the files under it that are not hidden."""
    yield root
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(folder, name) for name in sorted(names) if not name.startswith("."))


def _crc(path: Path) -> int:
    total = 0
    try:
        with path.open("rb") as file:
            while block := file.read(BLOCK):
                total = zlib.crc32(block, total)
    except OSError:  # reading skips such a file, or says why it cannot
        return 0
    return total


def fingerprints(roots: Iterable[Path]) -> dict[str, int]:
    """The CRC-32 of each file by its whole path. A study may lie among its texts, and has none."""
    files = (own for root in roots if root != STANDARD_INPUT for own in _files(root.absolute()))
    texts = (own for own in files if own.is_file() and ".checkpoint" not in own.name)
    return {str(path): _crc(path) for path in texts if not study_file.is_one(path)}
