from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..options import resolve
from ..runtime.errors import UsageError, counted
from ..runtime.tables import firm_first
from .analysis_flags import (
    EFFECTS,
    FIRM,
    Cluster,
    Drift,
    Fdr,
    KindLabels,
    Plot,
    Pretrained,
    Step,
    Transform,
    bounded,
    with_interval,
)
from .output import Output, print_table
from .parameters import Csv, HelpAll, Json, Quiet, Raw, Words, with_options, words_or_file

if TYPE_CHECKING:
    from ..analysis.questions.changes import Change
    from ..analysis.questions.compare import Comparison

_SHOWN = 30  # in a table for people, unless --top or --words says otherwise


@with_options()
def compare(
    corpora: Annotated[
        list[Path],
        typer.Argument(metavar="A B", help="Two corpora, or one with --by.", readable=False),
    ],
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Its values are the groups. --where can pick them."),
    ] = None,
    words: Words = None,
    top: Annotated[
        int | None,
        typer.Option(
            min=1, help=f"How many words to list. Default: {_SHOWN}, or all in JSON and CSV."
        ),
    ] = None,
    fdr: Fdr = 0.05,
    step: Step = None,
    control: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="Compare only documents alike in this. May be repeated."
        ),
    ] = None,
    cluster: Cluster = None,
    model: Pretrained = None,
    reasons: Annotated[
        bool, typer.Option("--reasons", help="Show context words and a passage for each side.")
    ] = False,
    drift: Drift = "remove",
    transform: Transform = None,
    plot: Plot = None,
    labels: KindLabels = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Rank words by how much their use differs between corpora, periods or groups."""
    from ..reports import figures
    from ..runtime.progress import Progress

    shown, for_people = Output(as_json, as_csv, raw), not (as_json or as_csv)
    resolve(options)
    if not by and len(corpora) != 2:
        raise UsageError("Give two corpora, or one with --by COLUMN. A folder is one corpus.")
    if plot:
        figures.check(plot)

    from ..analysis.questions.compare import compare

    a, b = (corpora, None) if by else corpora
    top = top or (_SHOWN if for_people and not words else None)
    plan: dict[str, Any] = {
        "labels": labels,
        "by": by,
        "words": words_or_file(words),
        "top": top,
        "fdr": fdr,
    }
    plan |= {"step": step, "control": control, "cluster": cluster, "model": model}
    plan |= {"drift": drift, "transform": transform}
    result = compare(a, b, reasons=reasons, progress=not quiet, **plan, **options)
    verdict = (
        f"{result.discoveries:,} of {counted(result.tested, 'word')} "
        f"differ{'s' * (result.discoveries == 1)} beyond chance, at a false discovery "
        f"rate of {100 * fdr:g}%."
    )
    if for_people:
        _print(result)
        print(f"\n{verdict}{'' if result.discoveries else ' The order above is no finding.'}")
        print(EFFECTS, FIRM)
    else:
        shown.show_dicts(result.to_dicts())
        Progress(not quiet).say(verdict)
    if plot:
        result.plot(plot)


def _cells(row: "Change", result: "Comparison", shows_repeats: bool) -> dict[str, Any]:
    judged = row.q is not None
    cells: dict[str, Any] = {
        "word": row.word,
        "effect": with_interval(row.effect, row.low, row.high),
        "q": bounded(row.q),
        "significant": "yes" if row.significant else "no" if judged else "too rare",
    }
    if len(result.groups) > 2 and result.a == "before":
        unsure = "" if row.turn_low == row.turn_high else f" ({row.turn_low} to {row.turn_high})"
        cells["turn"] = f"{row.turn}{unsure}" if judged else None
    elif len(result.groups) > 2:
        cells["group"] = row.a if judged else None
    cells |= {f"uses {result.a}": row.count_a, f"uses {result.b}": row.count_b}
    if shows_repeats:
        cells["in repeated text"] = row.repeats
    cells[f"near {result.a}"] = firm_first(row.neighbours_a[:4], row.firm_a)
    cells[f"near {result.b}"] = firm_first(row.neighbours_b[:4], row.firm_b)
    return cells | {"flag": row.flag}


def _print(result: "Comparison") -> None:
    changes = sorted(result.changes, key=lambda row: not row.significant)
    shows_repeats = any(row.repeats for row in changes)
    rows = [_cells(row, result, shows_repeats) for row in changes]
    print_table([list(rows[0]), *(list(row.values()) for row in rows)])
    for row in (row for row in changes if row.passage_a):
        print()
        sides = (row.a, row.drivers_a, row.passage_a), (row.b, row.drivers_b, row.passage_b)
        for name, drivers, passage in sides:
            print_table(
                [[f"{row.word}, {name}: {', '.join(map(str, drivers))}"], [f"    {passage}"]]
            )
