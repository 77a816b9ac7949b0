"""Keep a study's paths relative to the study, so that it does not tell of its maker's folders."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any, TypeAlias

from ..options import OPTIONS

Rename: TypeAlias = Callable[[str], str]
_STUDY, _HOME = "<study>/", "<home>/"  # which stand for those folders


def _home() -> Path | None:
    with suppress(RuntimeError):
        return Path.home()
    return None


def to_stored(study: Path) -> Rename:
    """A function from a file's name to the one to store. A relative name stays as it is."""
    folder = Path(os.path.realpath(study)).parent
    home = _home()
    # From outside the home folder, the way into it would spell its owner's name.
    from_outside = home is not None and not folder.is_relative_to(home)

    def stored(name: str) -> str:
        path = PurePath(name)
        if not path.is_absolute():
            return name
        if home and from_outside and path.is_relative_to(home):
            return _HOME + path.relative_to(home).as_posix()
        try:
            return _STUDY + PurePath(os.path.relpath(path, folder)).as_posix()
        except ValueError:  # on Windows, no relative path leads to another drive
            return path.name

    return stored


def from_stored(study: Path) -> Rename:
    """The reverse of `to_stored`, for wherever the study lies now."""
    folder = Path(os.path.realpath(study)).parent
    folders = {_STUDY: folder, _HOME: _home() or folder}

    def restored(name: str) -> str:
        for mark, start in folders.items():
            if name.startswith(mark):
                return os.path.normpath(f"{start}/{name.removeprefix(mark)}")
        return name

    return restored


def _options_renamed(options: Mapping[str, Any], rename: Rename) -> dict[str, Any]:
    files = (name for name in options if name in OPTIONS and OPTIONS[name].file)
    return {**options, **{name: rename(options[name]) for name in files}}


def record_renamed(record: Mapping[str, Any], rename: Rename) -> dict[str, Any]:
    """A study's record, with each file's name passed through `rename`."""
    renamed = dict(record)
    renamed["name"] = rename(record["name"])
    renamed["options"] = _options_renamed(record["options"], rename)
    renamed["skipped"] = [(rename(name), reason) for name, reason in record["skipped"]]
    renamed["paths"] = list(map(rename, record["paths"]))
    renamed["roots"] = list(map(rename, record["roots"]))
    model = record["model"]
    if model:
        corpus = model["corpus"] | {"name": rename(model["corpus"]["name"])}
        options = _options_renamed(model["options"], rename)
        renamed["model"] = model | {"corpus": corpus, "options": options}
    return renamed
