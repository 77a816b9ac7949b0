"""Keep a study's paths relative to the study, so that it does not tell of its maker's folders."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path, PurePath
from typing import Any, TypeAlias

from ..options import OPTIONS

Rename: TypeAlias = Callable[[str], str]  # from one form of a file's name to another

# At the start of a stored name, these stand for the study's folder and for the home folder.
_STUDY_PREFIX = "<study>/"
_HOME_PREFIX = "<home>/"


def _home_folder() -> Path | None:
    try:
        return Path.home()
    except RuntimeError:
        return None


def _folder_of(study: Path) -> Path:
    return Path(os.path.realpath(study)).parent


def to_stored(study: Path) -> Rename:
    """A function from a file's name to the one to store. A relative name stays as it is."""
    study_folder = _folder_of(study)
    home = _home_folder()
    # If the study lies outside the home folder, a relative path to a file in that folder would
    # reveal its owner's name, as ../home/ann/a.txt does. Such a file is stored as <home>/a.txt.
    is_outside_home = home is not None and not study_folder.is_relative_to(home)

    def stored_name(name: str) -> str:
        path = PurePath(name)
        if not path.is_absolute():
            return name
        if home and is_outside_home and path.is_relative_to(home):
            return _HOME_PREFIX + path.relative_to(home).as_posix()
        try:
            return _STUDY_PREFIX + PurePath(os.path.relpath(path, study_folder)).as_posix()
        except ValueError:  # on Windows, no relative path leads to another drive
            return path.name

    return stored_name


def from_stored(study: Path) -> Rename:
    """The reverse of `to_stored`, for wherever the study lies now."""
    study_folder = _folder_of(study)
    home = _home_folder()
    if home is None:
        home = study_folder
    folder_by_prefix = {_STUDY_PREFIX: study_folder, _HOME_PREFIX: home}

    def restored_name(name: str) -> str:
        for prefix, folder in folder_by_prefix.items():
            if name.startswith(prefix):
                return os.path.normpath(f"{folder}/{name.removeprefix(prefix)}")
        return name

    return restored_name


def _rename_in_options(options: Mapping[str, Any], rename: Rename) -> dict[str, Any]:
    renamed = dict(options)
    for name, value in options.items():
        if name in OPTIONS and OPTIONS[name].file:
            renamed[name] = rename(value)
    return renamed


def rename_in_record(record: Mapping[str, Any], rename: Rename) -> dict[str, Any]:
    """A copy of a study's record, with each file's name passed through `rename`."""
    renamed = dict(record)
    renamed["name"] = rename(record["name"])
    renamed["options"] = _rename_in_options(record["options"], rename)
    renamed["skipped"] = [(rename(name), reason) for name, reason in record["skipped"]]
    renamed["paths"] = list(map(rename, record["paths"]))
    renamed["roots"] = list(map(rename, record["roots"]))
    model = record["model"]
    if model:
        corpus = model["corpus"] | {"name": rename(model["corpus"]["name"])}
        options = _rename_in_options(model["options"], rename)
        renamed["model"] = model | {"corpus": corpus, "options": options}
    return renamed
