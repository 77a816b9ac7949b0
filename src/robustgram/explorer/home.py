"""Find the place of a study that `explore` makes, and of the folder that holds the user's work.

The study of texts/ is texts.study in the working folder, and the work is in texts.workbench. The
notes in that folder have two keys, which say which texts were read and with which options. If the
name belongs to something else, the next is tried, which is texts-2.study.
"""

import glob
import hashlib
import itertools
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..formats import destination
from ..formats.workbench_file import Notes, folder_of, read_notes, write_notes
from ..runtime.errors import RobustgramError, warn
from ..runtime.file_names import WORKBENCH_SUFFIX

SENSES_FILE = "senses.csv"
_EARLIER_FOLDER = "earlier"


class Keys(NamedTuple):
    texts: str
    options: str


def key_of(value: object) -> str:
    """A short checksum of some plain data."""
    text = json.dumps(value, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def find_home(stem: str, places: Sequence[Path], keys_at: Callable[[Path], Keys]) -> Path | None:
    """The path of the study with these keys, if its folder is in one of the `places`.

    `keys_at` gives the keys for a study's path, since they rest on paths relative to the study.
    """
    for path in _existing_homes(stem, places):
        notes = read_notes(folder_of(path))
        if (notes.texts_key, notes.options_key) == keys_at(path):
            return path
    return None


def make_home(stem: str, places: Sequence[Path], keys_at: Callable[[Path], Keys]) -> Path:
    """Make the folder of a new study, and return the study's path.

    If the same texts were explored with other options, the folder starts with a copy of that work.
    """
    relatives = [
        folder_of(path)
        for path in _existing_homes(stem, places)
        if read_notes(folder_of(path)).texts_key == keys_at(path).texts
    ]
    path = _free_path(stem, _writable_place(places))
    _reserve(path, keys_at(path), max(relatives, key=os.path.getmtime, default=None))
    return path


def folder_for(study_path: Path) -> Path:
    """The folder for a study that the user gave. It is beside the study if it can be."""
    name = folder_of(study_path).name
    places = [study_path.parent, Path.cwd()]
    if folder_of(study_path).is_dir() and os.access(folder_of(study_path), os.W_OK):
        return folder_of(study_path)
    return _writable_place(places) / name


def path_for_earlier(folder: Path, name: str) -> Path:
    """A free path at which to keep a file that is about to be replaced."""
    destination.make_folder(folder / _EARLIER_FOLDER)
    moment = time.strftime("%Y-%m-%d-%H%M%S")
    paths = (
        folder / _EARLIER_FOLDER / f"{moment}-{number}-{name}" for number in itertools.count(1)
    )
    return next(path for path in paths if not path.exists())


def _existing_homes(stem: str, places: Sequence[Path]) -> Iterator[Path]:
    for place in dict.fromkeys(places):
        for folder in sorted(place.glob(f"{glob.escape(stem)}*{WORKBENCH_SUFFIX}")):
            name = folder.name.removesuffix(WORKBENCH_SUFFIX)
            if name == stem or name.removeprefix(f"{stem}-").isdecimal():
                yield place / f"{name}.study"


def _writable_place(places: Sequence[Path]) -> Path:
    for place in places:
        with suppress(OSError), tempfile.TemporaryFile(dir=place):
            return place
    place = Path(tempfile.mkdtemp(prefix="robustgram-"))
    warn(
        f"robustgram cannot write in {places[0]}, so your work is saved in {place}, where it will "
        "not be found next time. Start robustgram in a folder that you can write in."
    )
    return place


def _free_path(stem: str, place: Path) -> Path:
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    paths = (place / f"{name}.study" for name in names)
    return next(path for path in paths if not (path.exists() or folder_of(path).exists()))


def _reserve(study_path: Path, keys: Keys, relative: Path | None) -> None:
    folder = folder_of(study_path)
    notes = read_notes(relative) if relative else Notes()
    notes = replace(notes, texts_key=keys.texts, options_key=keys.options, question={})
    write_notes(folder, replace(notes, columns_file="", names_pattern=""))
    if relative and (relative / SENSES_FILE).exists():
        try:
            shutil.copyfile(relative / SENSES_FILE, folder / SENSES_FILE)
        except OSError as error:
            raise RobustgramError(
                f"Cannot copy your names of senses from {relative} to {folder}: {error.strerror}. "
                f"Copy the file {SENSES_FILE} yourself, and start again."
            ) from None
