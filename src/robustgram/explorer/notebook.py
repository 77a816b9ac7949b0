"""The notes of a study: its title, the word lists, and what was last asked.

The file is read for every request and written at every change, so it is the only copy. An edit says
which value it expects to replace. If another tab has changed that value, the edit is refused.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path

from ..formats.workbench_file import Notes, read_notes, write_notes
from ..runtime.errors import RobustgramError, UsageError
from .refusals import ConflictError

DESCRIPTIONS = ("title", "description", "source")
_MOST_REMEMBERED = 60  # of each sort of thing that was asked


class Notebook:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.RLock()

    def read(self) -> Notes:
        with self._lock:
            return read_notes(self._folder)

    @contextmanager
    def editing(self) -> Iterator[Notes]:
        """The notes, which are saved if the block changes them."""
        with self._lock:
            notes = self.read()
            before = deepcopy(notes)
            yield notes
            if notes != before:
                write_notes(self._folder, notes)

    def describe(self, name: str, old: str, new: str) -> None:
        """Set the title, the description or the source of the texts."""
        if name not in DESCRIPTIONS:
            raise UsageError("robustgram does not know this field. Reload the page.")
        with self.editing() as notes:
            _require_unchanged(f"the {name}", getattr(notes, name), old, new)
            setattr(notes, name, new)

    def set_list(self, name: str, old: str, new: str) -> None:
        """Save a list of words under a name. A list with no words is removed."""
        if not name.strip():
            raise UsageError("A list needs a name. Type one, and save the list again.")
        with self.editing() as notes:
            if not old and notes.lists.get(name, new) != new:
                raise ConflictError(
                    f"There is already a list called “{name}”. Choose another name."
                )
            _require_unchanged(f"the list “{name}”", notes.lists.get(name, ""), old, new)
            notes.lists[name] = new
            if not new:
                del notes.lists[name]

    def remember(self, sort: str, text: str) -> None:
        """Put a text first among the `words`, the `concepts` or the like that were asked about."""
        # An answer is still worth showing if this cannot be saved.
        with suppress(RobustgramError), self.editing() as notes:
            others = [other for other in getattr(notes, sort) if other != text]
            setattr(notes, sort, [text, *others][:_MOST_REMEMBERED])


def _require_unchanged(subject: str, present: str, old: str, new: str) -> None:
    if present in (old, new):
        return
    change = f"changed {subject} to “{present}”" if present else f"removed {subject}"
    raise ConflictError(
        f"Another tab has {change}, so what you typed here is not saved. To save yours in its "
        "place, press Enter in the field.",
        present,
    )
