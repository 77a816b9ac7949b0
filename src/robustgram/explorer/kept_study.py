"""A study with the file that holds it, which is the file that the shown commands name."""

import threading
from dataclasses import replace
from pathlib import Path

from ..analysis.measurements.embedders import embedder_of
from ..analysis.measurements.nearest_words import candidates_of
from ..analysis.saving import save_study
from ..analysis.study.data import StudyData
from ..formats import destination
from ..runtime.errors import RobustgramError
from .jobs import Job, SharedWork


class KeptStudy:
    def __init__(self, study: StudyData, path: Path, is_saved: bool) -> None:
        self.study = study
        self.path = path
        self.saving_error = ""  # why the file could not be written, if it could not
        self._is_saved = is_saved
        self._saving_lock = threading.Lock()
        self._preparation = SharedWork(self._prepare)

    def start_preparing(self) -> None:
        self._preparation.start()

    def wait_until_prepared(self, job: Job) -> None:
        """Wait until the model is trained and the study is saved."""
        self._preparation.result(job)

    def close(self) -> None:
        """Stop any training, and wait for any saving. Nothing is written afterwards."""
        self._preparation.cancel()
        with self._saving_lock:
            self._is_saved = True

    def _prepare(self, job: Job) -> None:
        study = replace(self.study, progress=job)
        # These two calls train the model if there is none yet. The study caches their results.
        embedder_of(study)
        candidates_of(study)
        with self._saving_lock:
            if self._is_saved:
                return
            job.stop_if_cancelled()
            try:
                destination.make_folder(self.path.parent)
                save_study(study, self.path, tokens_only=False)
            except RobustgramError as error:
                self.saving_error = (
                    "The study is not saved, so the commands that the page shows will not work. "
                    f"{error.args[0]}"
                )
            self._is_saved = True
