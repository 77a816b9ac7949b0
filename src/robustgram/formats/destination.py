"""Write a file so that it appears whole or not at all, and never in place of the user's work.

An output is first written as a draft in a hidden folder, and then moved into place (`drafts.py`).

Every output passes through `check`, so no output replaces an input or a file of another kind. A
kind is what an output is, such as a model or a figure. Most kinds are recognised by their content.
Plain text and tables are instead stamped, with a mark in the file's time of modification that any
editing removes (`output_kinds.py`).
"""

import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO

from ..runtime.errors import RobustgramError, UsageError, warn
from ..text.entries import COMPRESSORS
from . import drafts, output_kinds
from .output_kinds import Kind

# The outputs that would be read as texts if they lay in a corpus's folder.
_TEXT_SUFFIXES = ".txt", ".html", ".htm", ".vec", ".pdf"
_RESCUED_NAME_LENGTH = 60  # characters that a rescued file keeps of the end of its intended name

_protected_inputs: ContextVar[Sequence[Path]] = ContextVar("inputs", default=())


def _unwritable(path: Path, cause: object) -> RobustgramError:
    return RobustgramError(
        f"Cannot write {path}: {cause}. Put that right, or choose another place for the file."
    )


def _real_path(path: Path) -> Path:
    """The absolute path with links followed. Unlike `Path.resolve`, a loop raises no error."""
    return Path(os.path.realpath(path))


def content_suffix(path: Path) -> str:
    """The suffix in lower case, apart from a compressor's: ".csv" for both a.CSV and a.csv.gz."""
    if path.suffix.lower() in COMPRESSORS:
        path = path.with_suffix("")
    return path.suffix.lower()


@contextmanager
def protecting(inputs: Sequence[Path]) -> Iterator[None]:
    """A context in which no output replaces these files, or a text in these folders."""
    token = _protected_inputs.set([*_protected_inputs.get(), *inputs])
    try:
        yield
    finally:
        _protected_inputs.reset(token)


def require_distinct(outputs: Mapping[str, Path]) -> None:
    """Refuse two flags that name one file to write. `outputs` has the path of each flag."""
    flag_by_file: dict[str, str] = {}
    for flag, path in outputs.items():
        file = os.path.normcase(os.path.realpath(path))
        if file in flag_by_file:
            raise UsageError(
                f"{flag_by_file[file]} and {flag} both name {path}, so one output would replace "
                "the other. Give each option its own file."
            )
        flag_by_file[file] = flag


def _is_replaceable(path: Path, kind: Kind) -> bool:
    """Whether an existing file is empty, or is of this kind by its content or by its suffix."""
    if path.stat().st_size == 0 or kind.matches(path):
        return True
    if content_suffix(path) not in kind.suffixes:
        return False
    # The suffix is not believed if the content shows another kind, as for a study named a.model.
    return not any(other_kind.matches(path) for other_kind in output_kinds.TENSOR_FILES)


def _is_within(path: Path, inputs: Sequence[Path]) -> bool:
    """Whether a path, whose links have been followed, is one of the inputs or lies under one."""
    return any(path.is_relative_to(source.resolve()) for source in inputs)


def _require_no_loss(path: Path, kind: Kind, inputs: Sequence[Path]) -> None:
    """Refuse to replace an existing file, unless it is an earlier output of this kind."""
    if any(source.exists() and path.samefile(source) for source in inputs):
        raise RobustgramError(
            f"{path} is an input of this command, and would be lost if the output were written "
            "over it. Name another file for the output."
        )
    # If the path is a link, either the link or the file that it leads to may be among the texts.
    in_corpus = _is_within(_real_path(path), inputs) or _is_within(path.parent.resolve(), inputs)
    # A stamped file is plain text or a table. If it lies in the corpus's folder, it may by now be
    # one of the corpus's texts, although we wrote it.
    if in_corpus and kind.is_stamped:
        raise RobustgramError(
            f"{path} is in the corpus, and would be lost if the output were written over it. Name "
            "another file for the output."
        )
    if not _is_replaceable(path, kind):
        raise RobustgramError(
            f"{path} already exists and is not {kind.name}. Its contents would be lost if the "
            "output were written over it. Name another file for the output, or remove this file "
            "first."
        )


def _warn_if_among_texts(path: Path) -> None:
    in_corpus = _is_within(path.parent.resolve(), _protected_inputs.get())
    if in_corpus and content_suffix(path) in _TEXT_SUFFIXES:
        warn(
            f"{path} lies among the texts of the corpus, so the next command would read it as one "
            "of them. Move the file to another folder."
        )


def check(path: Path, kind: Kind, inputs: Sequence[Path] = ()) -> None:
    """Fail now if `path` could not be written later, or if writing it would lose a file.

    `inputs` are protected as well as those of any enclosing `protecting`.
    """
    try:
        folder = _real_path(path).parent
        if not folder.is_dir():
            raise _unwritable(path, f"there is no folder {path.parent}")
        if path.is_dir():
            raise RobustgramError(f"Cannot write {path}: it is a folder. Name a file in it.")
        if path.exists():
            if not path.is_file():
                raise _unwritable(path, "it is not an ordinary file")
            _require_no_loss(path, kind, [*inputs, *_protected_inputs.get()])
            if not os.access(path, os.W_OK):
                raise _unwritable(path, "it is read-only")
        with drafts.folder_beside(folder / path.name) as draft_folder:
            (draft_folder / path.name).touch()  # a trial, since the drive may refuse the name
    except OSError as error:
        raise _unwritable(path, error.strerror) from None


def remove(path: Path) -> None:
    """Remove an output if it is there, and any drafts of it that a killed process left."""
    drafts.remove_abandoned(_real_path(path))
    with suppress(OSError):
        path.unlink()


@contextmanager
def replacing(path: Path, kind: Kind) -> Iterator[Path]:
    """Give the path of a draft to write to, which afterwards takes the place of `path`.

    The draft is alone in a folder, since a writer may put further files beside it.
    """
    check(path, kind)
    _warn_if_among_texts(path)
    target = _real_path(path)
    try:
        drafts.remove_abandoned(target)
        with drafts.folder_beside(target) as draft_folder:
            draft = draft_folder / path.name  # the final name, since gzip stores it in the file
            draft.touch()
            with suppress(OSError):  # there may be no earlier file, or no modes on this drive
                shutil.copymode(target, draft)
            yield draft
            drafts.sync(draft)
            if kind.is_stamped:
                kind.stamp(draft)
            drafts.move_into_place(draft, target, shown_path=path)
    except OSError as error:
        raise _unwritable(path, error.strerror) from None


@contextmanager
def compressing(draft: Path) -> Iterator[IO[bytes]]:
    """Open a draft to write in, through the compressor that its suffix names, if any."""
    open_compressed = COMPRESSORS.get(draft.suffix.lower())
    with draft.open("wb") as file:
        if open_compressed is None:
            yield file
        else:
            with open_compressed(file, "wb") as compressed_file:
                yield compressed_file


@contextmanager
def writing(path: Path, kind: Kind) -> Iterator[IO[bytes]]:
    """Like `replacing`, but give an open file, which compresses if the suffix asks for that."""
    if path.suffix.lower() == ".zip":
        raise UsageError(
            f"{path} would not be compressed, because robustgram does not write zip files. End the "
            "name in .gz, .bz2 or .xz."
        )
    with replacing(path, kind) as draft, compressing(draft) as file:
        yield file


def make_folder(folder: Path) -> None:
    """Make a folder and those above it, unless they are there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(folder, error.strerror) from None


@contextmanager
def _drafts_of(files: Mapping[str, bytes], kind: Kind, beside: Path) -> Iterator[Path]:
    """A temporary folder that holds a whole, stamped draft of each of the files."""
    drafts.remove_abandoned(beside)
    with drafts.folder_beside(beside) as draft_folder:
        for name, content in files.items():
            draft = draft_folder / name
            draft.write_bytes(content)
            drafts.sync(draft)
            kind.stamp(draft)
        yield draft_folder


def write_folder(folder: Path, files: Mapping[str, bytes], kind: Kind) -> None:
    """Write these files in a folder. No file takes its place until all are whole."""
    target = _real_path(folder)
    make_folder(target.parent)
    try:
        if not target.exists():
            with _drafts_of(files, kind, beside=target) as draft_folder:
                draft_folder.rename(target)
            return
        for name in files:
            check(folder / name, kind)
        # The drafts go inside an existing folder, since it may be on another drive than its parent.
        # They are put beside one of the files: always the same, so that abandoned drafts are found.
        with _drafts_of(files, kind, beside=target / min(files)) as draft_folder:
            for name in files:
                drafts.move_into_place(draft_folder / name, target / name, shown_path=folder / name)
    except OSError as error:
        raise _unwritable(folder, error.strerror) from None


def _rescue(path: Path, save: Callable[[Path], object]) -> Path | None:
    """Save in the current, the home or the temporary folder. Return the path that worked."""
    name = f"rescued-{secrets.token_hex(3)}-{path.name[-_RESCUED_NAME_LENGTH:]}"
    for find_folder in (Path.cwd, Path.home, tempfile.gettempdir):
        try:
            spare_path = Path(find_folder(), name)
            save(spare_path)
        except (RobustgramError, OSError, RuntimeError):  # the last is for an unknown home folder
            continue
        return spare_path
    return None


def save_somewhere(path: Path, save: Callable[[Path], object]) -> None:
    """Call `save(path)`, and do not lose the finished work if that fails.

    After a failure, `save` is called with paths in other folders until one works. An error is
    raised all the same, and says where the work now is.
    """
    try:
        save(path)
    except RobustgramError as error:
        spare_path = _rescue(path, save)
        if spare_path is None:
            raise
        message = f"{error.args[0]} The work is saved instead in {spare_path}"
        raise RobustgramError(message) from None
