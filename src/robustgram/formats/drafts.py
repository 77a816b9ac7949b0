"""Drafts: outputs that are written in a hidden folder beside their target, and then moved there.

A folder of drafts is named `.robustgram-CHECKSUM-PID-RANDOM`, with the checksum of the target's
name and the id of the process that writes. So a later run can find what a killed process left.
"""

import errno
import os
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from ..runtime.errors import RobustgramError

_SYNC_NOT_SUPPORTED = errno.EINVAL, errno.ENOSYS, errno.ENOTSUP  # as some drives answer


def _folder_prefix(target: Path) -> str:
    return f".robustgram-{zlib.crc32(os.fsencode(target.name)):08x}-"


@contextmanager
def folder_beside(target: Path) -> Iterator[Path]:
    """A new folder for drafts beside the target, which is removed afterwards.

    `tempfile` will not do. On Windows it would try for hours where it may not write, and files
    that were moved out of its folders would stay private.
    """
    folder = target.with_name(f"{_folder_prefix(target)}{os.getpid()}-{secrets.token_hex(4)}")
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def remove_abandoned(target: Path) -> None:
    """Remove the drafts of this target that a killed process left."""
    prefix = _folder_prefix(target)
    for folder in target.parent.glob(f"{prefix}*-*"):
        pid = folder.name.split("-")[2]
        if pid.isdecimal() and not psutil.pid_exists(int(pid)):
            shutil.rmtree(folder, ignore_errors=True)


def sync(draft: Path) -> None:
    """Wait until the draft's bytes are on the drive, if the drive can tell."""
    with draft.open("r+b") as file:
        try:
            os.fsync(file.fileno())
        except OSError as error:
            if error.errno not in _SYNC_NOT_SUPPORTED:
                raise


def move_into_place(draft: Path, target: Path, shown_path: Path) -> None:
    """Replace the target by the draft in one step. `shown_path` is the user's name for it."""
    try:
        draft.replace(target)
    except PermissionError:  # as Windows answers for a file that is open
        raise RobustgramError(
            f"Cannot replace {shown_path}, which another program may have open. Close it there, or "
            "choose another name."
        ) from None
