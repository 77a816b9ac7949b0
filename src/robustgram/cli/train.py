from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import CHECKPOINT_EVERY, resolve
from .parameters import CorpusFiles, Quiet, with_options


@with_options()
def train(
    corpus: CorpusFiles,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="Where to save the model.")
    ],
    resume: Annotated[
        bool,
        typer.Option("--resume", help="Go on from MODEL.checkpoint, which a stopped run left."),
    ] = False,
    checkpoint_every: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="Time between checkpoints. 0 for none.")
    ] = CHECKPOINT_EVERY,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Learn word vectors from text files."""
    from ..formats import destination, output_kinds
    from ..runtime.progress import Progress

    resolve(options)  # a bad option is reported first, and without waiting for Numba
    destination.check(output, output_kinds.MODEL)

    from ..training.checkpoints import Checkpoint
    from ..training.train import Trainer

    progress = Progress(not quiet)
    checkpointer = None
    if checkpoint_every or resume:
        checkpointer = Checkpoint(f"{output}.checkpoint", checkpoint_every, resume, progress)
    model = Trainer(options, progress).read_and_train(
        corpus, on_epoch=None, checkpointer=checkpointer
    )
    destination.save_somewhere(output, model.save)
    if checkpointer:  # only now, since saving may fail
        checkpointer.remove()
    progress.say(f"Saved {output}.")
