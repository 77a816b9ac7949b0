from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import READING_OPTIONS
from .parameters import CorpusFiles, Quiet, with_options


@with_options(READING_OPTIONS)
def encode(
    corpus: CorpusFiles,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to save it.")
    ],
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Read a large corpus once, into a file that train, tune and stability take in its place."""
    from ..runtime.progress import Progress
    from ..training.encode import encode

    encode(corpus, output, progress=not quiet, **options)
    Progress(not quiet).say(f"Saved {output}.")
