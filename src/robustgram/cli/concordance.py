from dataclasses import astuple
from typing import Annotated, Any

import typer
from rich.cells import cell_len

from ..options import CONCORDANCE_OPTIONS
from .output import Output, print_table
from .parameters import CorpusFiles, Csv, Json, Quiet, Raw, with_options


@with_options(CONCORDANCE_OPTIONS)
def concordance(
    corpus: CorpusFiles,
    word: Annotated[str, typer.Argument(metavar="WORD", help="A word, or a phrase in quotes.")],
    near: Annotated[
        str | None, typer.Option(metavar="WORD", help="Only where this word is close by.")
    ] = None,
    window: Annotated[int, typer.Option(min=1, help="How close, in words.")] = 10,
    width: Annotated[int, typer.Option(min=1, help="Characters shown on each side.")] = 50,
    top: Annotated[
        int | None, typer.Option(min=1, help="Show only so many, evenly spaced through the corpus.")
    ] = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Show the passages in which a word occurs, as they were written."""
    from ..analysis.concordance import concordance
    from ..runtime.errors import counted
    from ..runtime.progress import Progress

    shown = Output(as_json, as_csv, raw)
    found = concordance(corpus, word, near, window=window, width=width, **options)
    size = min(top or len(found), len(found))
    picked = [found[(2 * at + 1) * len(found) // (2 * size)] for at in range(size)]
    if as_json or as_csv:
        shown.show(["file", "line", "left", "match", "right"], [*map(astuple, picked)])
    elif picked:
        sides = [(_flat(p.left), _flat(p.match + p.right)) for p in picked]
        widest = max(cell_len(left) for left, _ in sides)
        texts = [" " * (widest - cell_len(left)) + left + rest for left, rest in sides]
        print_table([(f"{p.file}:{p.line}", t) for p, t in zip(picked, texts, strict=True)])
    if found:
        files, cut = len({p.file for p in found}), f" {size:,} are shown." * (size < len(found))
        Progress(not quiet).say(
            f"{counted(len(found), 'passage')} in {counted(files, 'file')}.{cut}"
        )


def _flat(text: str) -> str:
    return text.replace("\n", " ").replace("\t", " ")
