"""Write a file so that it appears whole or not at all, and never in place of the user's work.

Every output passes through `check`. It replaces no input, and no file of another kind.
"""

import errno
import os
import secrets
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO

import psutil

from ..runtime.errors import RobustgramError, UsageError, warn
from ..text.entries import COMPRESSORS
from . import output_kinds
from .output_kinds import Kind

_inputs: ContextVar[Sequence[Path]] = ContextVar("inputs", default=())


def unwritable(path: Path, cause: object) -> RobustgramError:
    return RobustgramError(f"Cannot write {path}: {cause}. Choose another place, or put it right.")


@contextmanager
def protecting(inputs: Sequence[Path]) -> Iterator[None]:
    """A context in which no output replaces these files, or a text in these folders."""
    token = _inputs.set([*_inputs.get(), *inputs])
    try:
        yield
    finally:
        _inputs.reset(token)


def require_distinct(outputs: Mapping[str, Path]) -> None:
    """Refuse two flags that name one file to write."""
    flags: dict[str, str] = {}
    for flag, path in outputs.items():
        other = flags.setdefault(os.path.normcase(os.path.realpath(path)), flag)
        if other != flag:
            raise UsageError(f"{other} and {flag} both name {path}. Give each its own file.")


def _is_replaceable(path: Path, kind: Kind) -> bool:
    if not path.stat().st_size or kind.is_one(path):
        return True
    is_named_so = inner_suffix(path) in kind.endings
    return is_named_so and not any(other.is_one(path) for other in output_kinds.STORED)


def _require_no_loss(path: Path, kind: Kind, inputs: Sequence[Path]) -> None:
    """Refuse to replace an existing file, unless it is an earlier output of this kind."""
    if any(source.exists() and path.samefile(source) for source in inputs):
        raise RobustgramError(f"{path} is an input, and would be lost. Name another file.")
    places = Path(os.path.realpath(path)), path.parent.resolve()
    in_corpus = any(place.is_relative_to(source.resolve()) for source in inputs for place in places)
    # A stamped file is plain text or a table, so among the texts it may have become one of them.
    if in_corpus and kind.is_stamped:
        raise RobustgramError(f"{path} is in the corpus, and would be lost. Name another file.")
    if not _is_replaceable(path, kind):
        raise RobustgramError(
            f"{path} is not {kind.name}, and would be lost. Name another file, or remove that one."
        )


def _warn_if_among_texts(path: Path) -> None:
    folder = path.parent.resolve()
    is_inside = any(folder.is_relative_to(source.resolve()) for source in _inputs.get())
    if is_inside and inner_suffix(path) in (".txt", ".html", ".htm", ".vec", ".pdf"):
        warn(
            f"{path} lies among the texts, and would be read as one of them next time. "
            "Move it to another folder."
        )


def check(path: Path, kind: Kind, inputs: Sequence[Path] = ()) -> None:
    """Fail now if `path` could not be written later, or if that would lose a file."""
    try:
        folder = Path(os.path.realpath(path)).parent
        if not folder.is_dir():
            raise unwritable(path, f"there is no folder {path.parent}")
        if path.is_dir():
            raise RobustgramError(f"Cannot write {path}: it is a folder. Name a file in it.")
        if path.exists():
            if not path.is_file():
                raise unwritable(path, "it is not an ordinary file")
            _require_no_loss(path, kind, [*inputs, *_inputs.get()])
            if not os.access(path, os.W_OK):
                raise unwritable(path, "it is read-only")
        with _drafts(folder / path.name) as drafts:
            (drafts / path.name).touch()  # the drive may refuse the name itself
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


@contextmanager
def _drafts(target: Path) -> Iterator[Path]:
    """A new folder beside the target, which is removed afterwards.

    On Windows, `tempfile` would try for hours where it may not write, and files moved out of its
    folders would stay private.
    """
    folder = target.with_name(f"{_drafts_mark(target)}{os.getpid()}-{secrets.token_hex(4)}")
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _sync(draft: Path) -> None:
    with draft.open("r+b") as file:
        try:
            os.fsync(file.fileno())
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP):  # some drives cannot
                raise


def _replace(draft: Path, target: Path, name: Path) -> None:
    try:
        draft.replace(target)
    except PermissionError:  # as Windows answers for a file that is open
        raise RobustgramError(
            f"Cannot replace {name}, which another program may have open. Close it there, or "
            "choose another name."
        ) from None


def remove(path: Path) -> None:
    _remove_drafts(Path(os.path.realpath(path)))
    with suppress(OSError):
        path.unlink()


@contextmanager
def replacing(path: Path, kind: Kind) -> Iterator[Path]:
    """Give a temporary path to write to, which then takes the place of `path`.

    It is in a folder of its own, since a writer may put further files beside it.
    """
    check(path, kind)
    _warn_if_among_texts(path)
    target = Path(os.path.realpath(path))
    try:
        _remove_drafts(target)
        with _drafts(target) as folder:
            (draft := folder / path.name).touch()  # gzip stores this name
            with suppress(OSError):  # there may be no earlier file, or no modes on this drive
                shutil.copymode(target, draft)
            yield draft
            _sync(draft)
            if kind.is_stamped:
                kind.stamp(draft)
            _replace(draft, target, path)
    except OSError as error:
        raise unwritable(path, error.strerror) from None


def inner_suffix(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSORS else path).suffix.lower()


@contextmanager
def packing(draft: Path) -> Iterator[IO[bytes]]:
    """Open a draft to write in, through the compressor that its name asks for, if any."""
    pack = COMPRESSORS.get(draft.suffix.lower())
    with draft.open("wb") as file, pack(file, "wb") if pack else nullcontext(file) as packed:
        yield packed


@contextmanager
def writing(path: Path, kind: Kind) -> Iterator[IO[bytes]]:
    """Like `replacing`, but open, and compressed if the name asks for it."""
    if path.suffix.lower() == ".zip":
        raise UsageError(f"{path} would not be compressed. End its name in .gz, .bz2 or .xz.")
    with replacing(path, kind) as draft, packing(draft) as file:
        yield file


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error.strerror) from None


def write_folder(folder: Path, files: Mapping[str, bytes], kind: Kind) -> None:
    """Write these files in a folder. None takes its place until all are whole."""
    target = Path(os.path.realpath(folder))
    make_folder(target.parent)
    try:
        if there := target.exists():
            for name in files:
                check(folder / name, kind)
        beside = target / min(files) if there else target  # the folder may be a drive of its own
        _remove_drafts(beside)
        with _drafts(beside) as drafts:
            for name, content in files.items():
                (drafts / name).write_bytes(content)
                _sync(drafts / name)
                kind.stamp(drafts / name)
            if there:
                for name in files:
                    _replace(drafts / name, target / name, folder / name)
            else:
                drafts.rename(target)
    except OSError as error:
        raise unwritable(folder, error.strerror) from None


def save_somewhere(path: Path, save: Callable[[Path], object]) -> None:
    """Save finished work. If that fails, save it elsewhere, and raise an error that says where."""
    try:
        save(path)
    except RobustgramError as error:
        name = f"rescued-{secrets.token_hex(3)}-{path.name[-60:]}"
        for folder in (Path.cwd, Path.home, tempfile.gettempdir):
            try:
                save(spare := Path(folder(), name))
            except (RobustgramError, OSError, RuntimeError):  # the last is for no known home
                continue
            raise RobustgramError(f"{error.args[0]} The work is saved instead in {spare}") from None
        raise
