"""The command `explore`."""

from typing import Annotated, Any

import typer

from ..options import resolve
from .analysis_flags import KindLabels, Pretrained
from .parameters import CorpusFiles, HelpAll, Quiet, with_options


@with_options()
def explore(
    corpus: CorpusFiles,
    port: Annotated[
        int,
        typer.Option(
            help="Serve the page on this port of your computer. With 0, any free port is used."
        ),
    ] = 0,
    browser: Annotated[
        bool,
        typer.Option(
            help="Open the page in your browser. With --no-browser, its address is only printed."
        ),
    ] = True,
    model: Pretrained = None,
    labels: KindLabels = None,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Explore your texts or a study in the browser, where you can look up any word.

    The page works for as long as this command runs. Press Ctrl-C to end it. Your work is saved as
    you go, and the same command finds it again.
    """
    resolve(options)  # a bad option is refused before the slow imports

    from ..explorer.explore import explore

    explore(
        corpus,
        port=port,
        browser=browser,
        model=model,
        labels=labels,
        progress=not quiet,
        **options,
    )
