"""The names of senses and the moved passages, which are kept in a file of labels beside the study.

It is the same table that `senses --labels` reads, so every command can be given it. A word is
"pinned" once the table lists the uses of its clusters. From then on the clusters stay as they are,
whichever documents a question picks.
"""

import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..analysis.senses.finder import QueryFinder
from ..analysis.senses.following import labels_of_word
from ..analysis.senses.label_table import Row, label_rows, save_rows
from ..analysis.senses.labels import Labels, read_labels
from ..analysis.senses.sorting import SortedUses
from ..analysis.study.data import StudyData
from ..analysis.views.senses import SAVED_LAYOUT, layout_of
from ..runtime.errors import RobustgramError, UsageError, counted
from ..text.tables import plain
from .home import SENSES_FILE, key_of, path_for_earlier
from .notebook import Notebook
from .refusals import ConflictError


def read_given_labels(path: Path) -> Labels:
    """Read a user's own file of labels, in which every row must name its word."""
    labels = read_labels(path)
    for label in labels.rows:
        if not label.word:
            raise RobustgramError(
                f"{path.name}, line {label.line:,}: this row does not say which word it is about. "
                "Add a column named word, and fill it in."
            )
    return labels


class SenseBook:
    def __init__(self, folder: Path, notebook: Notebook) -> None:
        self.path = folder / SENSES_FILE
        self._notebook = notebook
        self._lock = threading.RLock()
        self._last_read: tuple[str, Labels | None] = ("", None)

    def revision(self) -> str:
        """A text that changes whenever the file does, and is empty if there is no file."""
        try:
            status = self.path.stat()
        except OSError:
            return ""
        return f"{status.st_ino} {status.st_mtime_ns} {status.st_size}"

    def labels(self) -> Labels | None:
        """The table as it is now. The user may have edited it in a spreadsheet."""
        with self._lock:
            revision = self.revision()
            if revision != self._last_read[0]:
                self._last_read = (revision, read_labels(self.path) if revision else None)
            return self._last_read[1]

    def named_words(self) -> list[str]:
        labels = self.labels()
        return list(dict.fromkeys(label.word for label in labels.rows)) if labels else []

    def is_pinned(self, study: StudyData, word: str) -> bool:
        return QueryFinder(self.labels()).names_word(study, word)

    # Edits

    def pin(self, study: StudyData, word: str) -> None:
        """Save a word's clusters, with any uses in this `study` that the table lacks."""
        with self._lock:
            self._save(self._sorted_uses(study, word))

    def rename(
        self, study: StudyData, word: str, clusters: Sequence[int], old: str, new: str, layout: str
    ) -> None:
        """Name some clusters. With no new name, each gets its number again."""
        with self._lock:
            sorted_uses = self._sorted_uses(study, word)
            is_as_shown = layout == SAVED_LAYOUT and self.is_pinned(study, word)
            if not (is_as_shown or layout == layout_of(sorted_uses)):
                raise _resorted_error(word)
            _require_clusters(sorted_uses, clusters)

            names = list(sorted_uses.cluster_names)
            for cluster in clusters:
                expected_names = [plain(_name_of(cluster, typed)) for typed in (old, new)]
                if plain(names[cluster]) not in expected_names:
                    raise ConflictError(
                        f"Another tab has named this sense “{names[cluster]}”, so what you typed "
                        "here is not saved. To save yours in its place, press Enter in the field.",
                        present=names[cluster],
                    )
                names[cluster] = _name_of(cluster, new)
            self._save(replace(sorted_uses, cluster_names=names))

    def move(self, study: StudyData, word: str, use_id: str, old: int, new: int) -> None:
        """Move one use, and any other in the same words, from the cluster `old` to `new`."""
        with self._lock:
            sorted_uses = self._sorted_uses(study, word)
            _require_clusters(sorted_uses, [new])
            is_use = sorted_uses.contexts.ids == use_id.encode(errors="replace")
            if not is_use.any() or sorted_uses.context_clusters[is_use][0] not in (old, new):
                raise ConflictError(
                    "Another tab has moved this passage, so it was not moved again. Reload the "
                    "page to see where it is now."
                )
            clusters = np.where(is_use, new, sorted_uses.context_clusters)
            if old not in clusters:
                raise UsageError(
                    "This is the last passage of its cluster, so it cannot be moved by itself. To "
                    "merge the two, give the cluster the name of the other sense."
                )

            # A row of the user's own for this one use must not pull it back.
            labels = self.labels()
            own_lines = [row.line for row in labels.rows if row.ids == [use_id]] if labels else []
            cluster_of_line = dict(sorted_uses.cluster_of_line)
            cluster_of_line.update(dict.fromkeys(cluster_of_line.keys() & own_lines, new))
            self._save(
                replace(sorted_uses, context_clusters=clusters, cluster_of_line=cluster_of_line)
            )
            self._note_move(str(sorted_uses.contexts.query.name), use_id, old, new)

    def forget(self, study: StudyData, word: str) -> Path | None:
        """Take a word out of the table. The result is where the earlier table is kept."""
        with self._lock:
            labels = self.labels()
            if not labels:
                return None
            its_lines = {label.line for label in labels_of_word(labels, study, word)}
            rows = [dict(cells) for line, cells in labels.table if line not in its_lines]
            return self._replace_table(rows, changed_words=[word])

    def take_in(self, given: Labels) -> str:
        """Add the words of another table, in place of their rows here. Say what was done."""
        given_words = {plain(label.word) for label in given.rows}
        with self._lock:
            labels = self.labels()
            rows: list[Row] = []
            if labels:
                rows = [
                    dict(cells)
                    for _, cells in labels.table
                    if plain(cells.get("word", "")) not in given_words
                ]
            rows += [dict(cells) for _, cells in given.table]
            earlier = self._replace_table(rows, [label.word for label in given.rows])
        report = f"robustgram has taken in the senses of {counted(len(given_words), 'word')}."
        return (
            f"{report} The names that you had before are kept in {earlier}." if earlier else report
        )

    def take_in_once(self, given: Labels) -> None:
        """Take in the file of --labels, unless that would only undo what was done since."""
        key = key_of([cells for _, cells in given.table])
        if self._notebook.read().labels_key != key or not self.revision():
            self.take_in(given)
            with self._notebook.editing() as notes:
                notes.labels_key = key

    def _sorted_uses(self, study: StudyData, word: str) -> SortedUses:
        finder = QueryFinder(self.labels())
        return finder.senses_or_clusters(study, finder.find_without_hints(study, [word])[0])

    def _save(self, sorted_uses: SortedUses) -> None:
        labels = self.labels()
        rows = label_rows([sorted_uses], labels)
        if not labels or rows != [cells for _, cells in labels.table]:
            save_rows(self.path, rows)

    def _replace_table(self, rows: list[Row], changed_words: Sequence[str]) -> Path | None:
        earlier = None
        if self.revision():
            earlier = path_for_earlier(self.path.parent, SENSES_FILE)
            earlier.write_bytes(self.path.read_bytes())
        if any(row.get("kind") for row in rows):
            save_rows(self.path, rows)
        else:
            self.path.unlink(missing_ok=True)
        with self._notebook.editing() as notes:
            for word in changed_words:
                notes.moves.pop(word, None)
        return earlier

    def _note_move(self, word: str, use_id: str, old: int, new: int) -> None:
        with self._notebook.editing() as notes:
            first_clusters = notes.moves.setdefault(word, {})
            if first_clusters.setdefault(use_id, old) == new:  # the use is back where it began
                del first_clusters[use_id]


def _name_of(cluster: int, typed: str) -> str:
    """The name that the table gets for what was typed. A cluster without one has its number."""
    return " ".join(typed.split()) or str(cluster + 1)


def _require_clusters(sorted_uses: SortedUses, clusters: Sequence[int]) -> None:
    if not all(0 <= cluster < len(sorted_uses.cluster_names) for cluster in clusters):
        raise _resorted_error(str(sorted_uses.contexts.query.name))


def _resorted_error(word: str) -> ConflictError:
    return ConflictError(
        f"The uses of “{word}” have been sorted anew since this view was drawn, so your change is "
        "not saved. Reload the page, and make the change again."
    )
