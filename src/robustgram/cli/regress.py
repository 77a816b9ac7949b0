from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..options import resolve
from ..runtime.tables import firm_first
from .analysis_flags import (
    EFFECTS,
    FIRM,
    Cluster,
    Drift,
    Fdr,
    KindLabels,
    Pretrained,
    Transform,
    bounded,
    with_interval,
)
from .output import Output, print_table
from .parameters import (
    CorpusFiles,
    Csv,
    HelpAll,
    Json,
    Quiet,
    Raw,
    Words,
    with_options,
    words_or_file,
)

if TYPE_CHECKING:
    from ..analysis.questions.regress import Regression

_SHOWN, _LEVELS = 30, 12  # words, and levels of a term, in a table for people


@with_options()
def regress(
    corpus: CorpusFiles,
    formula: Annotated[
        str, typer.Option(metavar="TERMS", help='Columns, as in "party * gender + age".')
    ],
    words: Words = None,
    cluster: Cluster = None,
    model: Pretrained = None,
    top: Annotated[
        int | None,
        typer.Option(
            min=1, help=f"How many words to list. Default: {_SHOWN}, or all in JSON and CSV."
        ),
    ] = None,
    fdr: Fdr = 0.05,
    drift: Drift = "remove",
    transform: Transform = None,
    save_vectors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save each level's fitted vector here.")
    ] = None,
    labels: KindLabels = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Say how much each term of a formula shapes a word's use, with the others held fixed."""
    from ..formats import destination, output_kinds

    shown, for_people = Output(as_json, as_csv, raw), not (as_json or as_csv)
    resolve(options)
    if save_vectors:
        destination.check(save_vectors, output_kinds.VECTORS)

    from ..analysis.questions.regress import regress

    plan: dict[str, Any] = {
        "labels": labels,
        "formula": formula,
        "words": words_or_file(words),
        "cluster": cluster,
    }
    plan |= {"model": model, "drift": drift, "transform": transform, "fdr": fdr}
    top = top or (_SHOWN if for_people and not words else None)
    result = regress(corpus, top=top, progress=not quiet, **plan, **options)
    if for_people:
        _print(result, norms=transform is not None)
    else:
        shown.show_dicts(result.to_dicts())
    if save_vectors:
        result.save_vectors(save_vectors)


def _print(result: "Regression", norms: bool) -> None:
    """A line for each word and term, and one for each further level's neighbours."""
    table: list[list[Any]] = [
        ["word", "term", "effect", "p", "q", "significant", "squared norm", "level", "neighbours"]
    ]
    for row in result:
        verdict = row.note or ("yes" if row.significant else "no")
        figures = with_interval(row.effect, row.low, row.high), bounded(row.p), bounded(row.q)
        cells = [row.word, row.term, *figures, verdict, row.squared_norm]
        levels = [
            (level, firm_first(near, row.firm[level])) for level, near in row.neighbours.items()
        ]
        if len(levels) > _LEVELS:
            levels[_LEVELS:] = [("...", f"{len(levels) - _LEVELS:,} more are in --json and --csv")]
        for level in levels or [("", "")]:
            table.append([*cells, *level])
            cells = [""] * len(cells)
    print_table([line if norms else line[:6] + line[7:] for line in table], digits=4)
    print(f"\n{EFFECTS} {FIRM}")
