"""The command `explore`."""

from typing import Annotated, Any

import typer

from ..options import resolve
from .analysis_flags import KindLabels, Pretrained
from .parameters import CorpusFiles, HelpAll, Quiet, with_options


@with_options()
def explore(
    corpus: CorpusFiles,
    port: Annotated[int, typer.Option(help="Where to listen. 0 takes any that is free.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the address in your browser.")] = True,
    model: Pretrained = None,
    labels: KindLabels = None,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Open texts or a study in the browser, and ask of any word. Ctrl-C ends it."""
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
