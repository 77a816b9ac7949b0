from dataclasses import astuple, fields
from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import resolve
from .analysis_flags import Columns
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


@with_options()
def stability(
    corpus: CorpusFiles,
    words: Words = None,
    pairs: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Two words on each line, to give intervals for."),
    ] = None,
    columns: Columns = None,
    runs: Annotated[int, typer.Option(help="Models to train.")] = 20,
    resample: Annotated[
        str, typer.Option(help="What is drawn: document or sentence.")
    ] = "document",
    top: Annotated[int, typer.Option(min=1, help="Neighbours that count as near.")] = 10,
    save_models: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Keep the runs here, as for axis --runs.")
    ] = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Train on many resamples of a corpus, and show which neighbours come back."""
    shown = Output(as_json, as_csv, raw)
    resolve(options)

    from ..analysis.models.stability import Neighbour, stability

    plan: dict[str, Any] = {
        "runs": runs,
        "resample": resample,
        "top": top,
        "columns": columns.split(",") if columns else None,
        "save_models": save_models,
    }
    rows = stability(corpus, words_or_file(words), pairs, progress=not quiet, **plan, **options)
    if as_json or as_csv:
        shown.show([entry.name for entry in fields(Neighbour)], [*map(astuple, rows)])
        return
    for heading, group in _grouped(rows):
        print(heading)
        lines = [
            [
                r.word,
                r.neighbour,
                f"{r.appeared}/{r.existed}",
                r.similarity,
                r.low,
                r.high,
                r.together,
            ]
            for r in group
        ]
        shown.show(
            ["word", "neighbour", f"in top {top}", "similarity", "low", "high", "together"],
            lines,
            2,
        )
        print()


def _grouped(rows: list[Any]) -> list[tuple[str, list[Any]]]:
    groups: dict[str, list[Any]] = {}
    for row in rows:
        heading = f"{row.word!r} existed in {row.existed} of {row.runs} runs."
        groups.setdefault("Pairs" if row.kind == "pair" else heading, []).append(row)
    return list(groups.items())
