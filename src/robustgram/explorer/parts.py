"""The part of a study that a question's conditions pick.

A page for a colleague may have nothing of the documents that were left out, not even by way of the
model. The screen must show the same figures as that page. So a part gets a model of its own from
the start, and is saved as a study, which the shown commands name.
"""

import threading
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..analysis.study.cache import Recent
from ..analysis.study.choices import VectorArguments
from ..analysis.study.data import StudyData
from ..analysis.study.holder import StudyHolder
from ..analysis.study.opening import StudyRequest, open_study
from ..corpus.encoded import Extras
from ..corpus.sources import Source
from ..options import MACHINE_OPTIONS, named_files
from ..runtime import spool
from ..runtime.errors import logging_warnings
from ..runtime.progress import Progress
from .home import key_of
from .kept_study import KeptStudy

_N_OPEN_PARTS = 4


class Part(NamedTuple):
    kept: KeptStudy
    study: StudyData  # that of `kept`, with the conditions among its options
    warnings: list[str]  # on documents that the conditions could not place


def open_whole(
    source: Source, options: Mapping[str, Any], progress: Progress, **request: Any
) -> StudyData:
    """Open texts or a study with every column and the written text, fit to be passed on."""
    study_request = StudyRequest(
        options,
        progress,
        Extras(every_column=True, text=True),
        private_copy=True,  # so the study's file may be replaced while the server runs
        is_passed_on=True,
        warn_if_stale=False,  # the page says so itself
        **request,
    )
    study = open_study([source], study_request)
    if study.file:  # messages name the texts, as they did before the study was saved
        study = replace(study, corpus=replace(study.corpus, name=study.file.record["name"]))
    return study


def machine_options(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in MACHINE_OPTIONS}


def content_key(study: StudyData) -> str:
    """A checksum of all that a study's results rest on."""
    corpus = study.corpus
    checksum = 0
    for ids in spool.blocks(corpus.ids):
        checksum = zlib.crc32(np.ascontiguousarray(ids).data, checksum)
    arrays: list[Any] = [corpus.documents, corpus.lines]
    columns = corpus.origins.columns if corpus.origins else {}
    arrays += [cells.codes for cells in columns.values()]
    if not study.model_source.is_own:
        arrays.append(study.get_vectors())
    for array in arrays:
        checksum = zlib.crc32(np.ascontiguousarray(array).data, checksum)
    cells = {name: list(column.distinct) for name, column in columns.items()}
    files = sorted(fingerprint.checksum for fingerprint in study.sources().files.values())
    return key_of([checksum, list(corpus.keys), cells, files, dict(study.inherited_options)])


class Parts:
    """`options` and `vectors` are those that the user gave with a study, and that change it."""

    def __init__(
        self, whole: KeptStudy, folder: Path, options: Mapping[str, Any], vectors: VectorArguments
    ) -> None:
        self._whole = whole
        self._folder = folder
        self._options = options
        self._vectors = vectors
        self._open_parts: Recent[Part] = Recent(_N_OPEN_PARTS)
        self._lock = threading.Lock()

    def get(self, where: Sequence[str]) -> Part:
        with self._lock:
            return self._open_parts.get(tuple(where), lambda: self._open(where))

    def _open(self, where: Sequence[str]) -> Part:
        whole = self._whole.study
        options = {**self._options, "where": list(where)}
        with logging_warnings() as warnings:
            study = open_whole(StudyHolder(whole), options, Progress(), vectors=self._vectors)
        # A study with other documents or another model has a cache of its own.
        has_same_options = dict(study.inherited_options) == dict(whole.inherited_options)
        if study.model_cache is whole.model_cache and has_same_options:
            return Part(self._whole, study, list(warnings))

        key = key_of([content_key(study), where, named_files(self._options)])
        path = self._folder / f"part-{key}" / self._whole.path.name
        is_saved = path.exists()
        if is_saved:
            options = {**machine_options(self._options), "where": list(where)}
            study = open_whole(path, options, Progress())
        return Part(KeptStudy(study, path, is_saved), study, list(warnings))
