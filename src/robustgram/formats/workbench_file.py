"""The folder beside a study in which `explore` keeps the user's work, and the notes in it.

See docs/reference/formats.md.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..runtime.errors import RobustgramError
from ..runtime.file_names import WORKBENCH_SUFFIX
from ..text.files import read_text
from . import destination, output_kinds

FORMAT = 1
NOTES_FILE = "notes.json"


@dataclass
class Notes:
    # What the user says of the texts
    title: str = ""
    description: str = ""
    source: str = ""
    lists: dict[str, str] = field(default_factory=dict)  # of words as they were typed, by name
    # The passages that were moved to another sense: by word and by the use's ID, the number of the
    # cluster that each was in at first
    moves: dict[str, dict[str, int]] = field(default_factory=dict)

    labels_key: str = ""  # a checksum of the last file of --labels that was taken in

    # What was last asked, with the latest first
    question: dict[str, str] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)
    concepts: list[str] = field(default_factory=list)
    searches: list[str] = field(default_factory=list)
    searches_in_other_words: list[str] = field(default_factory=list)

    # Only if `explore` made the study: checksums of which texts were read, and of the options
    texts_key: str = ""
    options_key: str = ""
    # What the user has added on the page: a table's path from this folder, and a pattern
    columns_file: str = ""
    names_pattern: str = ""
    reading_warnings: list[str] = field(default_factory=list)


def folder_of(study_path: Path) -> Path:
    return study_path.with_name(study_path.name.removesuffix(".study") + WORKBENCH_SUFFIX)


def read_notes(folder: Path) -> Notes:
    """The notes in a folder, which are empty if it has none."""
    path = folder / NOTES_FILE
    if not path.exists():
        return Notes()
    try:
        record = json.loads("".join(read_text(path)))
        is_newer = record.pop("format") > FORMAT
        notes = Notes() if is_newer else Notes(**record)
        _check_types(notes)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise RobustgramError(
            f"{path} is damaged{place}. It holds the title and the word lists of your study. "
            "Correct the file, or move it away to start without those. The names of senses are in "
            "another file, and are safe."
        ) from None
    if is_newer:
        raise RobustgramError(f"{path} is from a later robustgram. Install that version to use it.")
    return notes


def _check_types(notes: Notes) -> None:
    empty_notes = asdict(Notes())
    for name, value in asdict(notes).items():
        if type(value) is not type(empty_notes[name]):
            raise TypeError(name)


def write_notes(folder: Path, notes: Notes) -> None:
    text = json.dumps({"format": FORMAT, **asdict(notes)}, indent=2, ensure_ascii=False)
    destination.make_folder(folder)
    with destination.replacing(folder / NOTES_FILE, output_kinds.ANY) as draft:
        # Half of a character, which a browser may send, is written as JSON's own escape.
        draft.write_text(text + "\n", "utf-8", errors="backslashreplace")
