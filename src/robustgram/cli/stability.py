"""The command `stability`, and its tables for people."""

from dataclasses import astuple, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..options import resolve
from .analysis_flags import Cluster, Columns, KindLabels, show_notes, split_columns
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

if TYPE_CHECKING:
    from ..analysis.results.stability import Neighbour

_RANGES = (
    "The columns low and high are the range over resamples. The similarity in another such corpus "
    "would lie in it 95 times in 100."
)


@with_options()
def stability(
    corpus: CorpusFiles,
    words: Words = None,
    pairs: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Two words on each line, to give ranges for."),
    ] = None,
    columns: Columns = None,
    runs: Annotated[int, typer.Option(help="Models to train.")] = 20,
    resample: Annotated[
        str, typer.Option(help="What is drawn: document or sentence.")
    ] = "document",
    cluster: Cluster = None,
    top: Annotated[int, typer.Option(min=1, help="Neighbours that count as near.")] = 10,
    save_models: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Keep the runs here, as for axis --runs.")
    ] = None,
    labels: KindLabels = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Train on many resamples of a corpus, and show which neighbours come back."""
    output = Output(as_json, as_csv, raw)
    resolve(options)  # a bad option is refused before the slow imports

    from ..analysis.questions.models.stability import stability
    from ..analysis.results.stability import Neighbour

    rows = stability(
        corpus,
        words_or_file(words),
        pairs,
        runs=runs,
        resample=resample,
        cluster=cluster,
        top=top,
        columns=split_columns(columns),
        labels=labels,
        save_models=save_models,
        progress=not quiet,
        **options,
    )
    show_notes(rows.notes, output, quiet)
    if as_json or as_csv:
        # There are no rows if only --save-models was given, but the columns are printed even so.
        output.show([field.name for field in fields(Neighbour)], list(map(astuple, rows)))
    else:
        _print_for_people(rows, top)


def _print_for_people(rows: list["Neighbour"], top: int) -> None:
    """Print a table for each word, and one for all the pairs."""
    rows_by_heading: dict[str, list[Neighbour]] = {}
    for row in rows:
        if row.kind == "pair":
            heading = "Pairs"
        else:
            heading = f"{row.word!r} existed in {row.existed} of {row.runs} runs."
        rows_by_heading.setdefault(heading, []).append(row)

    columns = ["word", "neighbour", f"in top {top}", "similarity", "low", "high", "together"]
    for heading, table_rows in rows_by_heading.items():
        print(heading)
        print_table([columns, *map(_table_row, table_rows)], digits=2)
        print()
    if rows:
        print(_RANGES)


def _table_row(row: "Neighbour") -> list[Any]:
    """The cells for a word and a neighbour. "Together" counts the runs that had both words."""
    in_top = f"{row.appeared}/{row.existed}"
    return [row.word, row.neighbour, in_top, row.similarity, row.low, row.high, row.together]
