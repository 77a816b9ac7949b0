from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import resolve
from .parameters import CorpusFiles, Quiet, named_files, with_options


@with_options()
def train(
    corpus: CorpusFiles,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="Where to save the model.")
    ],
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Learn word vectors from text files."""
    from ..formats import destination
    from ..progress import Progress

    resolve(options)  # a bad option is reported first, and without waiting for Numba
    destination.check(output, [*corpus, *named_files(options)])

    from .. import training

    training.train(corpus, progress=not quiet, **options).save(output)
    Progress(not quiet).say(f"Saved {output}.")
