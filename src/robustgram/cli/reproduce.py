"""The command `reproduce`, which runs the paper's experiments and prints their summaries."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import resolve
from ..paper.plan import EXPERIMENTS, FULL, QUICK
from ..runtime.errors import UsageError
from .layout import print_table
from .parameters import CorpusFiles, Quiet, with_options


@with_options(["tokenizer", "encoding", "skip_bad_bytes", "threads"], name_training_methods=False)
def reproduce(
    corpus: CorpusFiles,
    tests: Annotated[
        Path,
        typer.Option(
            metavar="FOLDER",
            help="The folder that holds the six files of word similarities that the paper's Table "
            "1 uses.",
        ),
    ],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FOLDER",
            help="Write the tables, as CSV files, and the figures into this folder.",
        ),
    ],
    quick: Annotated[
        bool,
        typer.Option(
            "--quick",
            help="Make fewer and smaller runs, on the first million words, for a quick first look.",
        ),
    ] = False,
    sweep_words: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="To save time, use only this many words of the corpus in the experiments other "
            "than Table 1.",
        ),
    ] = None,
    seeds: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="Train each method of Table 1 this many times, each with another seed. Default: "
            "3.",
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            help=f"Run only this experiment. The choices are {', '.join(EXPERIMENTS)}. You may "
            "repeat this flag."
        ),
    ] = None,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Run the four experiments of the Robust Gram paper on a corpus.

    If the work is interrupted, give the same command again, and it goes on where it stopped.
    """
    experiments = only if only else list(EXPERIMENTS)
    unknown_experiments = set(experiments) - set(EXPERIMENTS)
    if unknown_experiments:
        raise UsageError(
            f"--only takes {', '.join(EXPERIMENTS)}, not {min(unknown_experiments)!r}."
        )
    checked_options = resolve(options)
    plan = QUICK if quick else FULL
    if sweep_words:
        plan = replace(plan, sweep_words=sweep_words)
    if seeds:
        plan = replace(plan, seeds=seeds)

    from ..paper.reproduce import reproduce
    from ..runtime.progress import Progress

    progress = Progress(not quiet)
    results = reproduce(corpus, tests, output, plan, experiments, checked_options, progress)
    for experiment in experiments:
        summary = results.summary(experiment)
        header = list(summary[0])
        rows = [list(row.values()) for row in summary]
        print(f"\n{output / experiment}.csv")
        print_table([header, *rows], digits=1 if experiment == "table1" else 4)
