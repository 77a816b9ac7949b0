from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import READING_OPTIONS
from .parameters import CorpusFiles, Quiet, with_options


@with_options(READING_OPTIONS)
def encode(
    corpus: CorpusFiles,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Save the encoded corpus in this file."
        ),
    ],
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Read a large corpus once, and save it in a file that opens quickly.

    Give that file to train, tune or stability in place of the texts.
    """
    from ..runtime.progress import Progress
    from ..training.encode import encode

    encode(corpus, output, progress=not quiet, **options)
    Progress(not quiet).say(f"Saved {output}.")
