"""The command `report`."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from ..options import resolve
from ..runtime.errors import UsageError
from .analysis_flags import Cluster, Control, Drift, KindLabels, Pretrained, Step
from .output import Output
from .parameters import Csv, HelpAll, Json, Quiet, Raw, with_options, words_or_file

# The headings under which --help lists the flags.
_FROM_CORPUS = "With --by"
_FROM_MODEL = "With a model (TEXTS= names the texts that a result is from)"


def _result_option(command: str, is_repeatable: bool = True) -> Any:
    """The flag for the JSON file that another command printed."""
    text = (
        f"Add the results of the command {command} to the page, from a file that holds what "
        f"{command} --json printed."
    )
    if is_repeatable:
        text += " You may repeat this flag."
    return typer.Option(metavar="[TEXTS=]FILE.json", help=text, rich_help_panel=_FROM_MODEL)


def _corpus_option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel=_FROM_CORPUS)


def _files_by_label(values: list[str] | None) -> dict[str, str] | None:
    """The files of a flag such as --trace, by the label that says which texts they are from.

    "Letters=a.json" gives {"Letters": "a.json"}. A file without a label is its own label, so
    "a.json" gives {"a.json": "a.json"}.
    """
    files: dict[str, str] = {}
    for value in values or ():
        # A file's name may have an equals sign too. Unlike Path.is_file, this never raises.
        if os.path.isfile(value):  # noqa: PTH113
            label = value
            file = value
        else:
            label, _, file = value.rpartition("=")
        earlier_file = files.setdefault(label if label else file, file)
        if earlier_file != file:
            raise UsageError(
                f"The label {label!r} names both {earlier_file} and {file}, so the page could not "
                "tell them apart. Give each file a different label."
            )
    return files if files else None


@with_options()
def report(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="MODEL|CORPUS",
            help="The model that the page is about. With --by, give a corpus or a study instead.",
            readable=False,
        ),
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="PAGE.html", help="Write the page to this file."),
    ],
    title: Annotated[
        str | None, typer.Option(help="Put this heading at the top of the page.")
    ] = None,
    description: Annotated[
        str | None,
        typer.Option(help="Tell the page's readers what the texts are, in a sentence or two."),
    ] = None,
    source: Annotated[
        str | None,
        typer.Option(help="Tell the page's readers where the texts come from, such as an archive."),
    ] = None,
    opening_word: Annotated[
        str | None, typer.Option(metavar="WORD", help="Show this word when the page is opened.")
    ] = None,
    passages: Annotated[
        bool,
        typer.Option(
            "--passages",
            help="Quote passages from the texts. Anyone who gets the page can read them, so leave "
            "this out if the texts are private.",
        ),
    ] = False,
    by: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help="Put the documents into groups by this column, such as year or party. The page "
            "then compares the groups, and traces words through them. Give none for no groups.",
        ),
    ] = None,
    step: Step = None,
    cluster: Cluster = None,
    model: Pretrained = None,
    drift: Drift = "remove",
    control: Control = None,
    words: Annotated[
        list[str] | None,
        _corpus_option(
            "FILE|WORD...",
            "Show these words in full, with their collocates and sense clusters. The hundred words "
            "that differ most are always shown so.",
        ),
    ] = None,
    against: Annotated[
        list[str] | None,
        _corpus_option(
            "FILE|WORD...",
            "Show how similar each word is to these words in each group. By default, two of the "
            "word's own neighbours are used.",
        ),
    ] = None,
    towards: Annotated[
        list[str] | None,
        _corpus_option("FILE|WORD...", "Place each word on an axis with these words at its top."),
    ] = None,
    away_from: Annotated[
        list[str] | None,
        _corpus_option("FILE|WORD...", "The words at the bottom of that axis."),
    ] = None,
    score: Annotated[
        list[str] | None,
        _corpus_option(
            "CONCEPT",
            'Score the groups on a concept, such as "war, army", or with its opposite "war, army / '
            'peace". You may repeat this flag.',
        ),
    ] = None,
    search: Annotated[
        list[str] | None,
        _corpus_option(
            "TEXT",
            "Add the passages that are nearest in meaning to this text. You may repeat this flag.",
        ),
    ] = None,
    search_other_words: Annotated[
        list[str] | None,
        _corpus_option("TEXT", "Like --search, but only passages that lack the text's words."),
    ] = None,
    runs: Annotated[
        int | None,
        _corpus_option(
            "N",
            "Check which neighbours are stable, by training this many further models on resampled "
            "documents. Each takes about as long as the first model.",
        ),
    ] = None,
    stability: Annotated[list[str] | None, _result_option("stability")] = None,
    comparison: Annotated[str | None, _result_option("compare", is_repeatable=False)] = None,
    trace: Annotated[list[str] | None, _result_option("trace")] = None,
    concordance: Annotated[list[str] | None, _result_option("concordance")] = None,
    labels: KindLabels = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Write a web page about a corpus or a model, to share with a colleague.

    The page is one file, and needs neither robustgram nor the internet.
    """
    printer = Output(as_json, as_csv, raw)
    resolve(options)  # a bad option is refused before the slow imports
    if not by and (len(inputs) > 1 or model or inputs[0].is_dir()):
        raise UsageError(
            "report cannot tell what the page is to be about. Give one model, or a corpus with "
            "--by COLUMN."
        )

    from ..analysis.report import report
    from ..runtime.progress import Progress

    page = report(
        model=model if by else inputs[0],  # with --by, the inputs are the corpus
        path=output,
        title=title,
        description=description,
        source=source,
        opening_word=opening_word,
        passages=passages,
        stability=_files_by_label(stability),
        comparison=_files_by_label([comparison] if comparison else None),
        trace=_files_by_label(trace),
        concordance=_files_by_label(concordance),
        corpus=inputs if by else None,
        by=by or None,
        step=step,
        control=control or None,
        cluster=cluster,
        words=words_or_file(words),
        against=words_or_file(against),
        towards=words_or_file(towards),
        away_from=words_or_file(away_from),
        score=score or None,
        search=search or None,
        search_other_words=search_other_words or None,
        runs=runs,
        drift=cast(Any, drift),  # `report` checks it
        labels=labels,
        progress=not quiet,
        **options,
    )
    if as_json or as_csv:
        printer.show_dicts([asdict(page)])
    summary = (
        f"Saved {output} ({page.bytes / 1e6:.1f} MB). Readers can look up {page.searchable:,} of "
        f"the {page.words:,} words, and the map shows {page.mapped:,}."
    )
    if passages or concordance:
        summary += " The page quotes the texts, so share it only with people who may read them."
    Progress(not quiet).say(summary)
