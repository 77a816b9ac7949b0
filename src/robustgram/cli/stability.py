"""The command `stability`, and its tables for people."""

from dataclasses import astuple, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..options import resolve
from .analysis_flags import Cluster, Columns, KindLabels, show_notes, split_columns
from .layout import print_footnotes, print_paragraph, print_table
from .output import Output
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

_RUNS = (
    "Each run trains a model on another random draw of the documents. The column 'in top' says in "
    "how many runs the neighbour was among the word's nearest. Quote those that keep coming back."
)
_RANGES = (
    "The similarity is the mean over the runs. In another corpus of the same sort, it would lie "
    "between 'low' and 'high' 95 times in 100. 'Together' counts the runs that had both words."
)


@with_options()
def stability(
    corpus: CorpusFiles,
    words: Words = None,
    pairs: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A file with two words on each line. Each pair gets its similarity, with a range.",
        ),
    ] = None,
    columns: Columns = None,
    runs: Annotated[int, typer.Option(help="How many models to train, each on another draw.")] = 20,
    resample: Annotated[
        str,
        typer.Option(
            help="Whether to draw whole documents, or single sentences. Give document or sentence."
        ),
    ] = "document",
    cluster: Cluster = None,
    top: Annotated[
        int,
        typer.Option(min=1, help="How many of a word's nearest neighbours to look at in each run."),
    ] = 10,
    save_models: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="Save the models in this folder, which axis --runs can then read.",
        ),
    ] = None,
    labels: KindLabels = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Train on many random draws of the documents, and show which neighbours keep coming back."""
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
            heading = (
                f"{row.word!r} was common enough to learn in {row.existed} of {row.runs} runs."
            )
        rows_by_heading.setdefault(heading, []).append(row)

    columns = ["word", "neighbour", f"in top {top}", "similarity", "low", "high", "together"]
    for heading, table_rows in rows_by_heading.items():
        print_paragraph(heading)
        print_table([columns, *map(_table_row, table_rows)], digits=2)
        print()
    if rows:
        print_footnotes(_RUNS, _RANGES)


def _table_row(row: "Neighbour") -> list[Any]:
    """The cells for a word and a neighbour. "Together" counts the runs that had both words."""
    in_top = f"{row.appeared}/{row.existed}"
    return [row.word, row.neighbour, in_top, row.similarity, row.low, row.high, row.together]
