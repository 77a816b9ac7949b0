"""The texts that `explore` was started on, and the study that is kept of them.

The user gives one of three things:

- A study. It is used as it is, and is never written over.
- Files of texts. Their study is found again by their paths, and made anew if they have changed.
- Texts that are no files, such as a list in Python. They are read every time, and the work that was
  done on them is found again by their content.
"""

import os
import threading
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..analysis.saving import fingerprint_sources, is_all_files
from ..analysis.study.choices import File, VectorArguments
from ..analysis.study.data import StudyData
from ..analysis.study.holder import StudyHolder, data_of
from ..analysis.study.opening import resolve_options
from ..analysis.study.staleness import describe_changes
from ..corpus.sources import Source, paths_of
from ..formats import destination, study_file, study_paths
from ..formats.stored import stored_file
from ..formats.workbench_file import Notes, folder_of
from ..model.model import Model
from ..options import MACHINE_OPTIONS, OPTIONS, named_files
from ..runtime.errors import RobustgramError, UsageError, logging_warnings
from ..runtime.progress import Progress
from .home import Keys, find_home, folder_for, key_of, make_home, path_for_earlier
from .kept_study import KeptStudy
from .notebook import Notebook
from .parts import Parts, content_key, machine_options, open_whole

# After a look at the files of the texts, the next waits so many times as long as that one took.
_PAUSE_FACTOR = 20


class _Reading(NamedTuple):
    study: StudyData
    warnings: list[str]


class Texts:
    whole: KeptStudy
    parts: Parts

    def __init__(
        self,
        corpus: Source,
        model: Model | File | None,
        options: Mapping[str, Any],
        progress: Progress,
    ) -> None:
        self._corpus = corpus
        self._model = model
        self._options = {name: value for name, value in options.items() if value is not None}
        self._lock = threading.Lock()
        self._last_changes = ""
        self._time_of_next_look = 0.0
        self.first_where = resolve_options(self._options).where
        self.revision = 0  # it rises whenever the texts are read again
        self.news = ""  # what the user should know of the last reading

        given_study = _study_file_of(corpus)
        self.can_be_reread = not given_study and self._are_files()
        if given_study:
            self._open_given_study(given_study, progress)
        elif self.can_be_reread:
            self._open_files(progress)
        else:
            self._open_other_texts(progress)

    # Opening

    def _are_files(self) -> bool:
        has_objects = isinstance(self._model, Model) or any(
            callable(value) or isinstance(value, Model) for value in self._options.values()
        )
        return is_all_files(self._corpus) and not has_objects

    def _open_given_study(self, path: Path, progress: Progress) -> None:
        path = path.absolute()
        study = open_whole(path, machine_options(self._options), progress)
        self._settle_in(folder_for(path))
        self.whole = KeptStudy(study, path, is_saved=True)
        self.parts = Parts(self.whole, self.folder, self._options, VectorArguments(self._model))
        self.parts.get(self.first_where)  # so that a bad option is refused at once

    def _open_files(self, progress: Progress) -> None:
        first_path = Path(os.path.abspath(paths_of(self._corpus)[0]))  # noqa: PTH100
        stem = first_path.name.partition(".")[0] or "corpus"
        places = [Path.cwd(), first_path.parent]
        path = find_home(stem, places, self._keys_at)
        if path is None:
            # The texts are read first, so that nothing is left behind if they cannot be.
            reading = self._read(self._options, progress)
            path = make_home(stem, places, self._keys_at)
            self._settle_in(folder_of(path))
            self._use_reading(reading, path)
            return

        self._settle_in(folder_of(path))
        changes = ""
        if path.exists():
            try:
                study = open_whole(path, machine_options(self._options), progress)
            except RobustgramError:
                path.replace(path_for_earlier(self.folder, path.name))  # and it is made anew
            else:
                self._use(KeptStudy(study, path, is_saved=True))
                changes = self.changes()
                if not changes:
                    progress.say(f"The texts have not changed, so {path.name} is used again.")
                    return
        reading = self._read(self._with_additions(self.notebook.read()), progress)
        self._put_away(path, changes)
        self._use_reading(reading, path)
        if self.news:
            progress.say(self.news)

    def _open_other_texts(self, progress: Progress) -> None:
        reading = self._read(self._options, progress)
        keys = Keys(texts=content_key(reading.study), options="")
        arguments = ("corpus", [Path.cwd()], lambda _: keys)
        path = find_home(*arguments) or make_home(*arguments)
        self._settle_in(folder_of(path))
        self._use_reading(reading, path)

    def _keys_at(self, study_path: Path) -> Keys:
        """The keys of these texts and options, which stay the same if all are moved together."""
        stored_name = study_paths.to_stored(study_path)

        def relative(path: File) -> str:
            return stored_name(os.path.realpath(path))

        options = {"model": self._model and relative(str(self._model))}
        for name, value in self._options.items():
            if name not in MACHINE_OPTIONS:
                options[name] = relative(value) if OPTIONS[name].file else value
        return Keys(key_of(list(map(relative, paths_of(self._corpus)))), key_of(options))

    def _settle_in(self, folder: Path) -> None:
        self.folder = folder
        self.notebook = Notebook(folder)
        self.notebook.read()  # so that a damaged file is reported at once

    def _use(self, whole: KeptStudy) -> None:
        self.whole = whole
        self.parts = Parts(whole, self.folder, machine_options(self._options), VectorArguments())
        self._time_of_next_look = 0.0
        self._last_changes = ""

    def _use_reading(self, reading: _Reading, path: Path) -> None:
        with self.notebook.editing() as notes:
            notes.reading_warnings = reading.warnings
        self._use(KeptStudy(reading.study, path, is_saved=path.exists()))

    # Reading

    def reread(self, progress: Progress, **additions: Any) -> None:
        """Read the files again. If that fails, everything stays as it was.

        The `additions` replace the notes' `columns_file` or `names_pattern`.
        """
        if not self.can_be_reread:
            raise UsageError(
                "robustgram cannot read these texts again by itself. Start `robustgram explore` "
                "with the folder or the file that holds them."
            )
        with self._lock:
            new_notes = replace(self.notebook.read(), **additions)
            reading = self._read(self._with_additions(new_notes), progress)
            self.whole.close()
            self._time_of_next_look = 0.0
            self._put_away(self.whole.path, self.changes())
            with self.notebook.editing() as notes:
                notes.columns_file = new_notes.columns_file
                notes.names_pattern = new_notes.names_pattern
            self._use_reading(reading, self.whole.path)
            self.revision += 1
        self.whole.start_preparing()

    def _with_additions(self, notes: Notes) -> dict[str, Any]:
        """The options, with the columns that the user has added on the page."""
        options = dict(self._options)
        if notes.columns_file and (self.folder / notes.columns_file).exists():
            options["metadata"] = os.path.normpath(self.folder / notes.columns_file)
        if notes.names_pattern:
            options["names"] = notes.names_pattern
        return options

    def _read(self, options: Mapping[str, Any], progress: Progress) -> _Reading:
        model_files = [] if isinstance(self._model, Model | None) else [Path(self._model)]
        # These are taken before reading, so that a change during the reading is noticed later.
        sources = fingerprint_sources(self._corpus, named_files(options) + model_files)
        vectors = VectorArguments(self._model)
        with logging_warnings() as warnings:
            study = open_whole(
                self._corpus, options, progress, vectors=vectors, known_sources=sources
            )
        return _Reading(study, list(warnings))

    def _put_away(self, path: Path, changes: str) -> None:
        """Make room for a new study. The old one is kept if the texts can no longer give it."""
        self.news = ""
        if not (changes and path.exists()):
            destination.remove(path)
            return
        earlier = path_for_earlier(self.folder, path.name)
        path.replace(earlier)
        self.news = (
            f"The texts have changed since you last worked on them, with {changes}. robustgram has "
            "read them again, so figures may differ from those that you saw before. Your names and "
            f"lists are as you left them, and the earlier study is kept as {earlier}."
        )

    # While the server runs

    def changes(self) -> str:
        """How the files differ from when the study was made, or "" if they do not."""
        start_time = time.monotonic()
        if start_time >= self._time_of_next_look:
            sources = self.whole.study.sources()
            changes = sources.changes(quick=True)
            self._last_changes = describe_changes(sources, changes) if changes else ""
            if changes is None and self.can_be_reread:
                self._last_changes = "none of the earlier files left"
            now = time.monotonic()
            self._time_of_next_look = now + _PAUSE_FACTOR * (now - start_time)
        return self._last_changes

    def close(self) -> None:
        self.whole.close()


def _study_file_of(corpus: Source) -> Path | None:
    """The file of the study that a corpus is, if it is one."""
    if isinstance(corpus, StudyHolder):
        study = data_of(corpus)
        return study.file.path if study.file and study.model_source.is_in_file else None
    path = stored_file(corpus)
    return path if path and study_file.is_study(path) else None
