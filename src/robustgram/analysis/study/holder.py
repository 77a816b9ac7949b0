"""The base class of `robustgram.Study`, by which the lower layers recognise one."""

from pathlib import Path

from ...corpus.encoded import Corpus, Encoded
from .data import StudyData


class StudyHolder(Encoded):
    def __init__(self, study: StudyData) -> None:
        self._unchecked_data = study

    @property
    def _data(self) -> StudyData:
        """The study's data. This raises an error if its mapped file has been written over."""
        study = self._unchecked_data
        if study.opened_file:
            study.opened_file.require_readable()
        return study

    @property
    def _corpus(self) -> Corpus:
        return self._data.corpus

    @property
    def _files(self) -> list[Path]:
        return list(self._data.sources().roots)


def data_of(holder: StudyHolder) -> StudyData:
    return holder._data  # noqa: SLF001 (the class is in this file)
