from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import UPDATE_OPTIONS
from .parameters import CorpusFiles, ModelFile, Quiet, with_options


@with_options(UPDATE_OPTIONS, inherited=True)
def update(
    model: ModelFile,
    corpus: CorpusFiles,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="NEW", help="Save the updated model in this file."),
    ],
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Go on training a model with more text, and save the result as a new model.

    The model keeps all its words, and gains the new words that occur often enough.
    """
    from ..formats import destination, output_kinds
    from ..runtime.progress import Progress

    destination.check(output, output_kinds.MODEL)

    from ..training.update import update

    updated_model = update(model, corpus, progress=not quiet, **options)
    destination.save_somewhere(output, updated_model.save)
    Progress(not quiet).say(f"Saved {output}.")
