from itertools import groupby
from typing import Annotated, Any

import typer
from rich.cells import cell_len

from ..options import CONCORDANCE_OPTIONS
from .analysis_flags import KindLabels, Step
from .output import Output, print_table
from .parameters import CorpusFiles, Csv, HelpAll, Json, Quiet, Raw, with_options

_OF_PLACE = "file", "folder"  # columns that a passage's place already shows


@with_options(CONCORDANCE_OPTIONS)
def concordance(
    corpus: CorpusFiles,
    word: Annotated[
        str, typer.Argument(metavar="WORD", help="A word, a phrase, or a set: 'boil*'.")
    ],
    near: Annotated[
        str | None, typer.Option(metavar="WORD", help="Only where this word is close by.")
    ] = None,
    window: Annotated[int, typer.Option(min=1, help="How close, in words.")] = 10,
    width: Annotated[int, typer.Option(min=1, help="Characters shown on each side.")] = 50,
    top: Annotated[
        int | None, typer.Option(min=1, help="Show only so many, evenly spaced through the corpus.")
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Split by its values. --top is then of each."),
    ] = None,
    step: Step = None,
    labels: KindLabels = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Show the passages in which a word occurs, as they were written."""
    from ..analysis.questions.concordance import concordance
    from ..runtime.errors import counted
    from ..runtime.progress import Progress

    shown = Output(as_json, as_csv, raw)
    plan: dict[str, Any] = {
        "labels": labels,
        "window": window,
        "width": width,
        "by": by,
        "step": step,
    }
    found = concordance(corpus, word, near, top=top, **plan, **options)
    if as_json or as_csv:
        rows = found.to_dicts()
        names = list(rows[0]) if rows else ["file", "line", "left", "match", "right"]
        shown.show(names, [list(row.values()) for row in rows])
    else:
        for span, members in groupby(found, lambda passage: passage.span):
            heading = f"{by} {span or 'not given'}: {counted(found.totals[span], 'passage')}"
            print_table([[""], [heading]] if by else [])
            _print(list(members))
    if total := sum(found.totals.values()):
        cut = f" {len(found):,} are shown." if len(found) < total else ""
        Progress(not quiet).say(
            f"{counted(total, 'passage')} in {counted(found.files, 'file')}.{cut}"
        )


def _print(passages: list[Any]) -> None:
    """Each passage's place, its text with the matches aligned, and its metadata."""
    sides = [(_flat(p.left), _flat(p.match + p.right)) for p in passages]
    widest = max(cell_len(left) for left, _ in sides)
    texts = [" " * (widest - cell_len(left)) + left + rest for left, rest in sides]
    told = [
        ", ".join(
            _flat(cell)[:30] for name, cell in p.metadata.items() if cell and name not in _OF_PLACE
        )
        for p in passages
    ]
    print_table(
        [(f"{p.file}:{p.line}", *rest) for p, *rest in zip(passages, texts, told, strict=True)]
    )


def _flat(text: str) -> str:
    return text.replace("\n", " ").replace("\t", " ")
