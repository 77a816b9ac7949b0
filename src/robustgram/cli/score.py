"""The command `score`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from .analysis_flags import By, Cluster, Control, KindLabels, Plot, Pretrained, Step, show_notes
from .output import Output
from .parameters import CorpusFiles, Csv, HelpAll, Json, Quiet, Raw, with_options, words_or_file


@with_options()
def score(
    corpus: CorpusFiles,
    towards: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE|WORD...",
            help="The seed words of the concept, such as: army navy defense. A handful is enough.",
        ),
    ] = None,
    away_from: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE|WORD...", help="The seed words of an opposite pole, if any."),
    ] = None,
    by: By = None,
    step: Step = None,
    control: Control = None,
    cluster: Cluster = None,
    documents: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.csv",
            help="Save each document's score in this table, with its standard error and columns.",
        ),
    ] = None,
    coded: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help="Check the scores against this column, in which you have coded some documents "
            "with numbers, or with two names such as yes and no. Leave the other cells empty.",
        ),
    ] = None,
    learn: Annotated[
        bool,
        typer.Option("--learn", help="Learn the concept from --coded, in place of seed words."),
    ] = False,
    random_sample: Annotated[
        bool,
        typer.Option(
            "--random-sample",
            help="Give this if the documents of --coded were drawn by lot. Each group then gets "
            "an estimate of what coding all its documents would show.",
        ),
    ] = False,
    model: Pretrained = None,
    plot: Plot = None,
    labels: KindLabels = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Score every document on a concept, or between two poles, and compare the groups."""
    from ..formats import destination, output_kinds
    from ..reports import figures

    output = Output(as_json, as_csv, raw and (as_csv or not documents))
    if plot:
        figures.check(plot)
    if documents:
        destination.check(documents, output_kinds.SCORES)

    from ..analysis.questions.score.score import score
    from .score_report import print_scores

    result = score(
        corpus,
        words_or_file(towards),
        words_or_file(away_from),
        by=by,
        step=step,
        control=control,
        cluster=cluster,
        coded=coded,
        learn=learn,
        random_sample=random_sample,
        model=model,
        labels=labels,
        progress=not quiet,
        **options,
    )
    show_notes(result.notes if by or coded else [], output, quiet)
    if output.for_people:
        print_scores(result, by, has_saved_documents=documents is not None)
    else:
        output.show_dicts(result.to_dicts())
    if documents:
        result.documents.save(documents, raw)
    if plot:
        result.plot(plot)
