"""The Typer application, with the commands in the order that --help lists them."""

from typing import Annotated

import typer

from .._version import __version__
from .analogy import analogy
from .axis import axis
from .collocates import collocates
from .compare import compare
from .concordance import concordance
from .count import count
from .demo import demo
from .encode import encode
from .evaluate import evaluate
from .explore import explore
from .export import export
from .frequency import frequency
from .info import info
from .keywords import keywords
from .parsing import MainCommand, Subcommand
from .regress import regress
from .report import report
from .reproduce import reproduce
from .score import score
from .search import search
from .senses import senses
from .similar import similar
from .stability import stability
from .study import study
from .tokens import tokens
from .trace import trace
from .train import train
from .tune import tune
from .update import update
from .variants import variants

app = typer.Typer(
    cls=MainCommand,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"robustgram {__version__}")
        raise typer.Exit


@app.callback()
def _robustgram(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Learn word vectors from your own texts, and see how a word's use differs among them.

    To start in the browser, run: robustgram explore texts/

    To train a model, run: robustgram train texts/ -o my.model
    """


for command in (
    explore,
    train,
    similar,
    analogy,
    evaluate,
    export,
    info,
    demo,
    tokens,
    study,
    frequency,
    keywords,
    collocates,
    trace,
    senses,
    stability,
    compare,
    regress,
    axis,
    score,
    search,
    concordance,
    variants,
    report,
    tune,
    update,
    encode,
    count,
    reproduce,
):
    app.command(cls=Subcommand)(command)
