"""Write a file so that it appears whole or not at all."""

import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO

import psutil

from ..runtime.errors import RobustgramError, UsageError
from ..text.entries import COMPRESSORS


def unwritable(path: Path, cause: object) -> RobustgramError:
    return RobustgramError(f"Cannot write {path}: {cause}. Choose another place, or put it right.")


def check(path: Path, sources: Sequence[Path] = ()) -> None:
    """Fail now if `path` could not be written later, or is one of the files being read."""
    try:
        folder = Path(os.path.realpath(path)).parent
        if not folder.is_dir():
            raise unwritable(path, f"there is no folder {path.parent}")
        if path.is_dir():
            raise RobustgramError(f"Cannot write {path}: it is a folder. Name a file in it.")
        if path.exists():
            if not path.is_file():
                raise unwritable(path, "it is not an ordinary file")
            if any(source.exists() and path.samefile(source) for source in sources):
                raise RobustgramError(f"{path} is an input, and would be lost. Name another file.")
            inside = any(folder.is_relative_to(source.resolve()) for source in sources)
            if inside and inner_suffix(path) in (".txt", ".csv", ".tsv"):
                raise RobustgramError(f"{path} is in the corpus, and would be lost. Name another.")
            if not os.access(path, os.W_OK):
                raise unwritable(path, "it is read-only")
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise unwritable(path, error.strerror) from None


def _drafts_mark(target: Path) -> str:
    return f".robustgram-{zlib.crc32(os.fsencode(target.name)):08x}-"


def _remove_drafts(target: Path) -> None:
    """Remove the drafts of this file that a killed process left."""
    for folder in target.parent.glob(f"{_drafts_mark(target)}*-*"):
        owner = folder.name.split("-")[2]
        if owner.isdecimal() and not psutil.pid_exists(int(owner)):
            shutil.rmtree(folder, ignore_errors=True)


def remove(path: Path) -> None:
    _remove_drafts(Path(os.path.realpath(path)))
    with suppress(OSError):
        path.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary path to write to, which then takes the place of `path`.

    It is in a folder of its own, since a writer may put further files beside it.
    """
    check(path)
    target = Path(os.path.realpath(path))
    try:
        _remove_drafts(target)
        prefix = f"{_drafts_mark(target)}{os.getpid()}-"
        with tempfile.TemporaryDirectory(prefix=prefix, dir=target.parent) as folder:
            (draft := Path(folder, "draft")).touch()
            if target.exists():
                shutil.copymode(target, draft)
            mode = draft.stat().st_mode  # a writer may replace the draft with a private file
            yield draft
            draft.chmod(mode)
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.replace(target)
    except OSError as error:
        raise unwritable(path, error.strerror) from None


def inner_suffix(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSORS else path).suffix.lower()


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """Like `replacing`, but open, and compressed if the name asks for it."""
    if path.suffix.lower() == ".zip":
        raise UsageError(f"{path} would not be compressed. End its name in .gz, .bz2 or .xz.")
    with replacing(path) as draft, draft.open("wb") as file:
        pack = COMPRESSORS.get(path.suffix.lower())
        with pack(file, "wb") if pack else nullcontext(file) as packed:
            yield packed


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error.strerror) from None
