from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import CHECKPOINT_EVERY, resolve
from .analysis_flags import Pretrained
from .output import Output
from .parameters import CorpusFiles, Csv, HelpAll, Json, Quiet, Raw, with_options


@with_options()
def study(
    corpus: CorpusFiles,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to save the study.")
    ],
    model: Pretrained = None,
    tokens_only: Annotated[
        bool,
        typer.Option(
            "--tokens-only",
            help="Keep no capitals or punctuation, for a smaller file. The text can still be read.",
        ),
    ] = False,
    resume: Annotated[bool, typer.Option(help="Go on from where a stopped build was.")] = True,
    checkpoint_every: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="Time between checkpoints. 0 for none.")
    ] = CHECKPOINT_EVERY,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Read a corpus and train once, into a file that every command takes in place of the texts."""
    shown = Output(as_json, as_csv, raw)
    resolve(options)

    from ..analysis.study.saving import build
    from ..runtime.errors import counted
    from ..runtime.progress import Progress

    progress = Progress(not quiet)
    read = build(corpus, output, model, tokens_only, options, progress, resume, checkpoint_every)
    size, columns = output.stat().st_size, list(read.origins.columns) if read.origins else []
    sizes = {"tokens": len(read.ids), "documents": len(read.documents) - 1}
    if as_json or as_csv:
        shown.show_dicts([{"file": str(output), "bytes": size, **sizes, "columns": columns}])
    progress.say(
        f"Saved {output} ({size / 1e6:,.1f} MB), with {counted(sizes['documents'], 'document')} "
        f"and {'the columns ' + ', '.join(columns) if columns else 'no columns'}."
    )
