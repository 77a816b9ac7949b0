"""Make the findings that `report` shows of a corpus.

This opens the corpus, and `survey.py` does most of the work. With --runs, further models are then
trained on resampled text, to check the neighbours of the words that the page features.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...corpus.encoded import Extras
from ...corpus.sources import Source, paths_of
from ...model.model import Model
from ...reports.page_data import Findings, Table, rows_that_fit
from ...runtime.errors import UsageError, logging_warnings
from ...runtime.progress import Progress
from ...text.entries import STANDARD_INPUT
from ..questions.models.stability import stability
from ..senses.finder import QueryFinder
from ..study.choices import VectorArguments
from ..study.opening import StudyRequest, open_study
from .page_rows import neighbour_row
from .scope import name_of_texts
from .survey import SurveyRequest, survey


def survey_corpus(
    corpus: Source,
    given_model: Model | None,
    request: SurveyRequest,
    finder: QueryFinder,
    runs: int | None,
    progress: bool | None,
    options: Mapping[str, Any],
) -> tuple[Model, Findings]:
    """The model that the page shows, which is trained unless one is given, and its findings."""
    if runs and any(map(_is_pipe, paths_of(corpus))):
        raise UsageError(
            "With --runs the corpus is read twice, but text from a pipe can be read only "
            "once. Save the text in a file first, and give that file."
        )
    roles = request.inquiry.roles
    study_request = StudyRequest(
        options,
        Progress(progress),
        Extras(roles.needed_columns, every_column=True, text=True),
        VectorArguments(given_model),
        may_train_on_ray=False,  # any workers of Ray compare words, and do not train
        is_passed_on=True,  # so the page has no trace of documents that --where leaves out
    )
    with logging_warnings() as opening_warnings:
        study = open_study([corpus], study_request)
    # The other warnings of reading name files, which a page must not do.
    picking_warnings = [warning for warning in opening_warnings if warning.startswith("--where")]
    findings = survey(study, request, finder, picking_warnings=picking_warnings)
    model = study.get_model()

    checked_words = [word for word in findings.featured if word in model.key_to_index]
    if runs and checked_words:
        cluster = request.inquiry.grouping_arguments()["cluster"]
        neighbours = stability(
            corpus, checked_words, runs=runs, cluster=cluster, progress=progress, **options
        )
        rows = [neighbour_row(neighbour) for neighbour in neighbours]
        table = Table(rows_that_fit(rows), total=len(rows), texts=name_of_texts(study))
        findings = replace(findings, stability=[table])
    return model, findings


def _is_pipe(path: Path) -> bool:
    """Whether a path can be read only once."""
    return path == STANDARD_INPUT or (path.exists() and not (path.is_file() or path.is_dir()))
