from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import resolve
from ..runtime.errors import UsageError, counted
from .output import Output, print_table
from .parameters import Csv, Json, Quiet, Raw, Words, with_options, words_or_file

_SHOWN = 30  # in a table for people, unless --top or --words says otherwise


@with_options()
def compare(
    corpora: Annotated[
        list[Path],
        typer.Argument(metavar="A B", help="Two corpora, or one with --by.", readable=False),
    ],
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Its two values are the sides. --where can pick them."),
    ] = None,
    words: Words = None,
    top: Annotated[
        int | None,
        typer.Option(
            min=1, help=f"How many words to list. Default: {_SHOWN}, or all in JSON and CSV."
        ),
    ] = None,
    fdr: Annotated[float, typer.Option(help="The share of discoveries that may be false.")] = 0.05,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Draw the first words here.")
    ] = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Rank words by how much their use differs between two corpora, periods or authors."""
    from ..reports import figures
    from ..runtime.progress import Progress

    shown, for_people = Output(as_json, as_csv, raw), not (as_json or as_csv)
    resolve(options)
    if not by and len(corpora) != 2:
        raise UsageError("Give two corpora, or one with --by COLUMN. A folder is one corpus.")
    if plot:
        figures.check(plot)

    from ..analysis.compare import compare

    a, b = (corpora, None) if by else corpora
    top = top or (_SHOWN if for_people and not words else None)
    plan: dict[str, Any] = {"by": by, "words": words_or_file(words), "top": top, "fdr": fdr}
    result = compare(a, b, progress=not quiet, **plan, **options)
    verdict = (
        f"{result.discoveries:,} of {counted(result.tested, 'word')} differ beyond chance, at a "
        f"false discovery rate of {100 * fdr:g}%."
    )
    if for_people:
        heads = [f"{what} {side}" for what in ("uses", "near in") for side in (result.a, result.b)]
        lines = [
            [c.word, c.change, c.q, "too rare" if c.q is None else "yes" if c.significant else "no"]
            + [c.count_a, c.count_b]
            + [", ".join(map(str, near[:4])) for near in (c.neighbours_a, c.neighbours_b)]
            for c in result.changes
        ]
        print_table([["word", "change", "q at most", "significant", *heads], *lines])
        print(f"\n{verdict}" + " The order above is no finding." * (not result.discoveries))
    else:
        shown.show_dicts(result.to_dicts())
        Progress(not quiet).say(verdict)
    if plot:
        result.plot(plot)
