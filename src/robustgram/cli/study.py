"""The command `study`, which saves a corpus with its metadata and a model in one file."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import CHECKPOINT_EVERY, resolve
from .analysis_flags import Pretrained
from .columns import CHECK_COLUMNS, column_rows
from .output import Output
from .parameters import CorpusFiles, Csv, HelpAll, Json, Quiet, Raw, with_options


@with_options()
def study(
    corpus: CorpusFiles,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Save the study in this file.")
    ],
    model: Pretrained = None,
    tokens_only: Annotated[
        bool,
        typer.Option(
            "--tokens-only",
            help="Make the file smaller by keeping no capitals or punctuation. Passages are then "
            "quoted without them. Anyone who has the file can still read the words of the texts.",
        ),
    ] = False,
    resume: Annotated[
        bool,
        typer.Option(
            help="If an earlier run of this command was stopped, go on from where it was. With "
            "--no-resume, start afresh."
        ),
    ] = True,
    checkpoint_every: Annotated[
        float,
        typer.Option(
            min=0,
            metavar="SECONDS",
            help="Save the work so far at intervals of this many seconds, so that a stopped run "
            "can go on. Give 0 to save no such checkpoints.",
        ),
    ] = CHECKPOINT_EVERY,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Save a corpus and its model in one file, so that later questions are answered quickly.

    Give that file, the study, to any command in place of the texts.
    """
    printer = Output(as_json, as_csv, raw)
    resolve(options)  # a bad option is refused before the slow imports

    from ..analysis.saving import build_study
    from ..runtime.errors import counted
    from ..runtime.progress import Progress

    progress = Progress(not quiet)
    saved_corpus = build_study(
        corpus, output, model, tokens_only, options, progress, resume, checkpoint_every
    )
    n_bytes = output.stat().st_size
    columns = saved_corpus.describe_columns()
    if as_json or as_csv:
        row = {
            "file": str(output),
            "bytes": n_bytes,
            "tokens": len(saved_corpus.ids),
            "documents": saved_corpus.n_documents,
            "columns": list(columns),
        }
        printer.show_dicts([row])
    documents = counted(saved_corpus.n_documents, "document")
    described_columns = counted(len(columns), "column") if columns else "no columns"
    progress.say(
        f"Saved {output} ({n_bytes / 1e6:,.1f} MB), with {documents} and {described_columns}."
    )
    for label, description in column_rows(columns):
        progress.say(f"The {label} has {description}.")
    if columns:
        progress.say(CHECK_COLUMNS)
