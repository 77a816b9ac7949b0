"""Make the findings that `report` shows of a corpus.

This opens the corpus, and `survey.py` does most of the work. With --runs, further models are then
trained on resampled text, to check the neighbours of the words that the page features.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...corpus.sources import Source, paths_of
from ...model.model import Model
from ...reports.page_data import Findings, Table, rows_that_fit
from ...runtime.errors import UsageError
from ...runtime.progress import Progress
from ...text.entries import STANDARD_INPUT
from ..design.roles import NONE
from ..queries.phrases import may_have_phrase
from ..questions.models.stability import stability
from ..questions.steps.groups import extras_for
from ..senses.finder import QueryFinder
from ..study.choices import VectorArguments
from ..study.opening import StudyRequest, open_study
from .page_rows import neighbour_row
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
    needs_text = request.may_quote or may_have_phrase([*request.words, *request.against])
    study_request = StudyRequest(
        options,
        Progress(progress),
        extras_for(request.roles, with_text=needs_text),
        VectorArguments(given_model),
        may_train_on_ray=False,  # any workers of Ray compare words, and do not train
        is_passed_on=True,  # so the page has no trace of documents that --where leaves out
    )
    study = open_study([corpus], study_request)
    findings = survey(study, request, finder)
    model = study.get_model()

    trace = findings.trace[0]  # this table has only the featured words
    featured_words = dict.fromkeys(row["word"] for row in trace.rows)
    checked_words = [word for word in featured_words if word in model.key_to_index]
    if runs and checked_words:
        cluster = request.roles.cluster
        if not request.roles.may_choose_cluster:
            cluster = cluster or NONE
        neighbours = stability(
            corpus, checked_words, runs=runs, cluster=cluster, progress=progress, **options
        )
        rows = [neighbour_row(neighbour) for neighbour in neighbours]
        table = Table(rows_that_fit(rows), total=len(rows), texts=trace.texts)
        findings = replace(findings, stability=[table])
    return model, findings


def _is_pipe(path: Path) -> bool:
    """Whether a path can be read only once."""
    return path == STANDARD_INPUT or (path.exists() and not (path.is_file() or path.is_dir()))
