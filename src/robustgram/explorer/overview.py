"""Answer the page's requests about the texts themselves: what was read, and what is amiss."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import numpy as np

from ..analysis.design.design import LEFT_OUT
from ..analysis.results.result import Question
from ..analysis.study.data import StudyData
from ..analysis.views.commands import CommandWriter
from ..analysis.views.document_list import DocumentList
from ..analysis.views.scope import Scope, name_of_texts
from ..analysis.views.wording import for_the_page
from ..reports.page_data import Content, Row
from ..runtime.errors import RobustgramError, UsageError
from ..text.columns import Column
from ..text.inventory import TABLE_WITHOUT_COLUMN
from ..text.tables import is_date_column
from ..training.tokens import summary
from .asked import Asked, number_in
from .first_question import first_question, round_step
from .jobs import Job
from .workbench import Workbench

_N_SPELLINGS = 30_000  # words that the search offers
_N_SAMPLE_LINES = 3
_N_NAMED = 12  # documents of each problem that the overview names
_MOST_CHOICES = 200  # values of a column that the form offers
_MOST_UNJOINED = 30  # numbers or dates, beyond which the form offers to join them into periods
_MOST_READ_VALUES = 100_000  # A column with more distinct values is not searched for its range.
_EXAMPLE_WIDTH = 60  # characters of a column's value
_SHOWN_NOTES = ("title", "description", "source", "lists", "words", "concepts", "searches")


def status(workbench: Workbench, _job: Job, _asked: Asked) -> Content:
    """What may have changed since the page last asked, whether in another tab or on the disk."""
    texts = workbench.texts
    notes = asdict(workbench.notebook.read())
    named_words = []
    alerts = [texts.whole.saving_error]
    try:
        named_words = workbench.senses.named_words()
    except RobustgramError as error:
        alerts.append(f"Your names of senses cannot be used. {error.args[0]}")
    file = texts.whole.study.opened_file
    if file and file.has_changed():
        alerts.append(
            f"{file.path.name} has changed since it was opened. This page goes on with the study "
            "as it was, but the commands that it shows would use the new one. To see the new "
            "study, start `robustgram explore` again. Your work is saved."
        )
    return {name: notes[name] for name in _SHOWN_NOTES} | {
        "searches_in_other_words": notes["searches_in_other_words"],
        "named_words": named_words,
        "texts_revision": texts.revision,
        "senses_revision": workbench.senses.revision(),
        "changes": texts.changes(),
        "news": texts.news,
        "alerts": [alert for alert in alerts if alert],
    }


def overview(workbench: Workbench, _job: Job, _asked: Asked) -> Content:
    """What was read. This needs no model."""
    texts = workbench.texts
    study = texts.whole.study
    corpus = study.corpus
    notes = workbench.notebook.read()
    listing = DocumentList(study)
    question = dict(notes.question) or first_question(study)
    if texts.first_where:
        question["where"] = "\n".join(texts.first_where)
    problems = {}
    for problem, applies in listing.problems.items():
        first = [listing.row(document) for document in np.flatnonzero(applies)[:_N_NAMED].tolist()]
        problems[problem] = {"count": int(applies.sum()), "first": first}
    return {
        "texts": name_of_texts(study),
        "read": summary(corpus, study.options, _N_SAMPLE_LINES) | {"skipped": []},
        "documents": corpus.n_documents,
        "skipped": listing.skipped_files(),
        "problems": problems,
        "has_dates": bool(corpus.origins and corpus.origins.days is not None),
        "columns": [_describe_column(study, name) for name in corpus.describe_columns()],
        "question": question,
        "spellings": [str(key) for key in corpus.keys[:_N_SPELLINGS]],
        "notices": list(map(for_the_page, notes.reading_warnings)),
        "study_path": str(texts.whole.path),
        "folder": str(texts.folder),
        "can_reread": texts.can_be_reread,
        "tables": [path.name for path in tables_among_texts(study)],
        "names_pattern": corpus.read_with.get("names", ""),
        "commands": [CommandWriter([texts.whole.path]).line(Question("info", {}))],
    }


def tables_among_texts(study: StudyData) -> list[Path]:
    """The tables that were skipped, and that may describe the texts."""
    names = [name for name, reason in study.corpus.skipped if reason == TABLE_WITHOUT_COLUMN]
    return [Path(name) for name in names if Path(name).is_file()]


def _describe_column(study: StudyData, name: str) -> Row:
    """A column's examples, and what the form needs: its range, or else its values to tick."""
    about = study.corpus.describe_columns()[name]
    examples = [value[:_EXAMPLE_WIDTH] for value in about["first"]]
    description = {"name": name, "values": about["values"], "first": examples}
    description["is_date"] = is_date_column(name)
    if about["values"] > _MOST_READ_VALUES:
        return description
    with suppress(RobustgramError):  # its dates can be read in two ways
        column = study.columns({name: "--by"})[name]
        if column.kind != "text" and not column.has_codes and np.isfinite(column.exact).any():
            description["range"] = _range_of(column)
            description["step"] = round_step(column) if about["values"] > _MOST_UNJOINED else None
        elif about["values"] <= _MOST_CHOICES:
            n_documents: dict[str, int] = {}
            for value, count in zip(column.names, np.bincount(column.codes).tolist(), strict=False):
                if value and count:
                    n_documents[value] = n_documents.get(value, 0) + count
            description["choices"] = sorted(n_documents.items())
    return description


def _range_of(column: Column) -> list[str]:
    """The lowest and the highest value, as the documents have them."""
    return [column.names[int(pick(column.exact))] for pick in (np.nanargmin, np.nanargmax)]


def documents(workbench: Workbench, job: Job, asked: Asked) -> Content:
    """All the documents, or with a `span` those that the question has in that group."""
    scope = _scope_if_needed(workbench, job, asked)
    listing = DocumentList(scope.study if scope else workbench.texts.whole.study)
    is_wanted = listing.containing(asked.text)
    if scope:
        codes = scope.groups.codes
        is_wanted &= (codes != LEFT_OUT) & asked.chosen_span.groups_among(scope.groups)[codes]
    if asked.problem in listing.problems:
        is_wanted &= listing.problems[asked.problem]
    return listing.listing(is_wanted, asked.paging)


def opening(workbench: Workbench, job: Job, asked: Asked) -> Content:
    """The first words of a document, by its number in a list of `documents`."""
    scope = _scope_if_needed(workbench, job, asked)
    study = scope.study if scope else workbench.texts.whole.study
    document = number_in(asked.number, default=-1)
    if not 0 <= document < study.corpus.n_documents:
        raise UsageError("The texts no longer have that document. Reload the page.")
    return {"text": DocumentList(study).opening(document)}


def _scope_if_needed(workbench: Workbench, job: Job, asked: Asked) -> Scope | None:
    return workbench.scope(job, asked, needs_model=False) if asked.span else None
