from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import resolve
from ..runtime.errors import UsageError, counted
from .analysis_flags import INTERVALS, Cluster, Pretrained, Step
from .output import Output, print_table
from .parameters import (
    CorpusFiles,
    Csv,
    HelpAll,
    Json,
    Quiet,
    Raw,
    Words,
    with_options,
    words_or_file,
)


def _file(help: str) -> Any:
    return typer.Option(metavar="FILE", help=help)


@with_options()
def senses(
    corpus: CorpusFiles,
    words: Words = None,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Give the shares in each of its groups.")
    ] = None,
    step: Step = None,
    cluster: Cluster = None,
    kinds: Annotated[int | None, typer.Option(help="How many to sort into. Default: 8.")] = None,
    save_labels: Annotated[Path | None, _file("Write a CSV table in which to name them.")] = None,
    labels: Annotated[Path | None, _file("Follow that table, or one of a few uses.")] = None,
    uses: Annotated[
        Path | None, _file("Write every use with its kind and columns, as CSV.")
    ] = None,
    plot: Annotated[Path | None, _file("Draw the shares here: .png, .svg or .pdf.")] = None,
    model: Pretrained = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Sort a word's uses into kinds, and show how their shares move."""
    from ..reports import figures

    shown, asked = Output(as_json, as_csv, raw), words_or_file(words)
    resolve(options)
    if asked is None:
        raise UsageError("Name the word to sort, with --words.")
    if plot:
        figures.check(plot)

    from ..analysis.questions.senses import senses

    plan: dict[str, Any] = {"by": by, "step": step, "cluster": cluster, "kinds": kinds}
    plan |= {"labels": labels, "save_labels": save_labels, "uses": uses, "model": model}
    result = senses(corpus, asked, progress=not quiet, **plan, **options)
    if as_json or as_csv:
        shown.show_dicts(result.to_dicts())
    else:
        for _, rows in groupby(result, lambda row: row.word):
            _print([list(own) for _, own in groupby(rows, lambda row: row.kind)], by)
        print(INTERVALS)
        if not labels:
            print(
                "These are kinds of use. Only you can say which are senses, and which are topics "
                "or phrases.\nTo name and merge them, edit the table of --save-labels FILE.csv, "
                "and give it as --labels."
            )
    if plot:
        result.plot(plot)


def _figure(row: Any) -> str | None:
    span = "" if row.low is None else f" ({100 * row.low:.0f} to {100 * row.high:.0f})"
    return None if row.share is None else f"{row.share:4.0%}{span}"


def _print(kinds: list[list[Any]], by: str | None) -> None:
    for first, *rest in kinds:
        uses = counted(first.count + sum(row.count for row in rest), "use")
        uses += "" if by else f", {(_figure(first) or '').strip()}"
        repeats = first.repeats + sum(row.repeats for row in rest)
        uses += f", and {repeats:,} more in repeated text" if repeats else ""
        print_table([[f"{first.word}:{first.kind}", uses, ", ".join(map(str, first.words))]])
        print_table([["", *own] for own in zip(first.passages, first.places, strict=True)])
        print()
    if by:
        table = [[by, "uses", *(own[0].kind for own in kinds), ""]]
        for own in zip(*kinds, strict=True):
            size = sum(row.count for row in own)
            table.append([own[0].span, size, *map(_figure, own), own[0].note])
        print_table(table)
        print()
