from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from .output import Output
from .parameters import Csv, Json, ModelFile, Quiet, Raw


def report(
    model: ModelFile,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="PAGE.html", help="Where to write the page.")
    ],
    stability: Annotated[
        Path | None, typer.Option(metavar="FILE.json", help="What stability --json printed.")
    ] = None,
    comparison: Annotated[
        Path | None,
        typer.Option(
            "--comparison", "--compare", metavar="FILE.json", help="What compare --json printed."
        ),
    ] = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
) -> None:
    """Write one web page about a model, which works offline and can be sent to a colleague."""
    from ..reports.report import report
    from ..runtime.progress import Progress

    shown = Output(as_json, as_csv, raw)
    made = report(model, output, stability=stability, comparison=comparison)
    if as_json or as_csv:
        shown.show_dicts([asdict(made)])
    Progress(not quiet).say(
        f"Saved {output} ({made.bytes / 1e6:.1f} MB). It has {made.searchable:,} of the "
        f"{made.words:,} words, and maps {made.mapped:,}."
    )
