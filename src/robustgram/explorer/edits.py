"""Carry out the page's requests that change something. Each is on the disk when it returns."""

import os
import tempfile
import time
from pathlib import Path, PurePath

from ..formats import destination, output_kinds
from ..reports.page_data import Content
from ..runtime.errors import RobustgramError, UsageError
from .asked import Asked, lines_of, number_in
from .jobs import Job
from .overview import tables_among_texts
from .sense_book import read_given_labels
from .workbench import Workbench, prepared_study

_TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".xlsb", ".ods", ".parquet")

# The notes


def describe(workbench: Workbench, _job: Job, asked: Asked) -> Content:
    workbench.notebook.describe(asked.name, asked.old, asked.new)
    return {}


def save_list(workbench: Workbench, _job: Job, asked: Asked) -> Content:
    workbench.notebook.set_list(asked.name, asked.old, asked.new)
    return {}


def keep_question(workbench: Workbench, _job: Job, asked: Asked) -> Content:
    """Have the page open with this question from now on."""
    with workbench.notebook.editing() as notes:
        notes.question = {"by": "", **asked.question}
    return {}


# Senses


def rename(workbench: Workbench, job: Job, asked: Asked) -> Content:
    question = workbench.open_question(asked)
    study = prepared_study(job, question.part)
    clusters = [number_in(line, default=-1) for line in lines_of(asked.clusters)]
    workbench.senses.rename(study, asked.word, clusters, asked.old, asked.new, asked.layout)
    workbench.pin(job, question, asked.word)
    return {}


def move(workbench: Workbench, job: Job, asked: Asked) -> Content:
    question = workbench.open_question(asked)
    study = prepared_study(job, question.part)
    old = number_in(asked.old, default=-1)
    new = number_in(asked.new, default=-1)
    workbench.senses.move(study, asked.word, asked.use, old, new)
    workbench.pin(job, question, asked.word)
    return {}


def forget_senses(workbench: Workbench, _job: Job, asked: Asked) -> Content:
    earlier = workbench.senses.forget(workbench.texts.whole.study, asked.word)
    return {"report": f"The names that you had before are kept in {earlier}." if earlier else ""}


def load_senses(workbench: Workbench, _job: Job, asked: Asked) -> Content:
    with tempfile.TemporaryDirectory(prefix="robustgram-") as folder:
        path = Path(folder, f"names{_ending_of(asked.name)}")
        path.write_bytes(asked.file_content)
        try:
            labels = read_given_labels(path)
        except RobustgramError as error:
            message = error.args[0].replace(str(path), path.name).replace(path.name, asked.name)
            raise RobustgramError(message) from None
    return {"report": workbench.senses.take_in(labels)}


# The texts


def reread(workbench: Workbench, job: Job, _asked: Asked) -> Content:
    workbench.texts.reread(job)
    return {}


def set_names(workbench: Workbench, job: Job, asked: Asked) -> Content:
    """Take columns from the files' names, by a pattern such as {year}-{author}."""
    workbench.texts.reread(job, names_pattern=asked.new.strip())
    return {}


def use_table(workbench: Workbench, job: Job, asked: Asked) -> Content:
    """Take columns from a table that lies among the texts, which the page knows by its number."""
    texts = workbench.texts
    tables = tables_among_texts(texts.whole.study)
    number = number_in(asked.number, default=len(tables))
    if number >= len(tables):
        raise UsageError("That table is no longer among the texts. Reload the page.")
    texts.reread(job, columns_file=os.path.relpath(tables[number], texts.folder))
    return {}


def add_table(workbench: Workbench, job: Job, asked: Asked) -> Content:
    """Take columns from a table that the user has picked. A copy is kept with the work."""
    name = f"columns-{time.strftime('%Y-%m-%d-%H%M%S')}{_ending_of(asked.name)}"
    path = workbench.texts.folder / name
    with destination.writing(path, output_kinds.ANY) as file:
        file.write(asked.file_content)
    try:
        workbench.texts.reread(job, columns_file=name)
    except RobustgramError as error:
        destination.remove(path)
        raise RobustgramError(error.args[0].replace(str(path), asked.name)) from None
    return {}


def _ending_of(file_name: str) -> str:
    ending = PurePath(file_name).suffix.lower()
    if ending not in _TABLE_ENDINGS:
        raise UsageError(f"{file_name} is not a table. Choose a CSV file or a spreadsheet.")
    return ending
