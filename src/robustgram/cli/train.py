from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import CHECKPOINT_EVERY, resolve
from .parameters import CorpusFiles, Quiet, with_options


@with_options()
def train(
    corpus: CorpusFiles,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="Save the model in this file.")
    ],
    resume: Annotated[
        bool,
        typer.Option(
            "--resume",
            help="Go on with a run that was stopped, from the file MODEL.checkpoint that it left. "
            "Give the same texts and options as before.",
        ),
    ] = False,
    checkpoint_every: Annotated[
        float,
        typer.Option(
            min=0,
            metavar="SECONDS",
            help="Save the work so far at intervals of this many seconds, so that a stopped run "
            "can go on with --resume. Give 0 to save no such checkpoints.",
        ),
    ] = CHECKPOINT_EVERY,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Learn word vectors from your texts, and save them as a model.

    The defaults are chosen to suit the corpus, so the texts and -o are usually all that you need.
    """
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
