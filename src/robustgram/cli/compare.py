"""The command `compare`, and its table for people.

Each word is compared between two sides, `a` and `b`. With two corpora or groups, those are the
sides. With more groups, each word has its own sides: if the groups are in order, the texts before
and after the word's change point (its "turn"), and otherwise one group and the rest.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from ..options import resolve
from ..runtime.errors import UsageError, counted
from ..runtime.tables import describe_neighbours
from .analysis_flags import (
    EFFECTS,
    FIRM,
    Cluster,
    Control,
    Drift,
    Fdr,
    KindLabels,
    Plot,
    Pretrained,
    Step,
    Transform,
    format_p,
    show_notes,
    with_interval,
)
from .output import Output, print_line, print_table
from .parameters import Csv, HelpAll, Json, Quiet, Raw, Words, with_options, words_or_file

if TYPE_CHECKING:
    from ..analysis.results.comparison import Change, Comparison


_SHOWN_WORDS = 30  # words in a table for people, unless --top or --words says otherwise
_SHOWN_NEIGHBOURS = 4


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
            min=1, help=f"How many words to list. Default: {_SHOWN_WORDS}, or all in JSON and CSV."
        ),
    ] = None,
    fdr: Fdr = 0.05,
    step: Step = None,
    control: Control = None,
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

    output = Output(as_json, as_csv, raw)
    resolve(options)  # a bad option is refused before the slow imports
    if not by and len(corpora) != 2:
        raise UsageError("Give two corpora, or one with --by COLUMN. A folder is one corpus.")
    if plot:
        figures.check(plot)
    if output.for_people and not (top or words):
        top = _SHOWN_WORDS

    from ..analysis.questions.compare.compare import compare

    result = compare(
        a=corpora if by else corpora[0],
        b=None if by else corpora[1],
        by=by,
        step=step,
        control=control,
        cluster=cluster,
        model=model,
        words=words_or_file(words),
        top=top,
        fdr=fdr,
        reasons=reasons,
        drift=cast(Any, drift),  # `compare` checks it
        transform=transform,
        labels=labels,
        progress=not quiet,
        **options,
    )
    show_notes(result.notes, output, quiet)
    if output.for_people:
        _print_for_people(result)
    else:
        output.show_dicts(result.to_dicts())
        Progress(not quiet).say(_summary(result))
    if plot:
        result.plot(plot)


def _summary(result: "Comparison") -> str:
    verb = "differs" if result.discoveries == 1 else "differ"
    return (
        f"{result.discoveries:,} of {counted(result.tested, 'word')} {verb} beyond chance, at a "
        f"false discovery rate of {100 * result.fdr:g}%."
    )


def _print_for_people(result: "Comparison") -> None:
    """Print the table, with the significant words first, and then any reasons and the notes."""
    changes = sorted(result, key=lambda change: not change.significant)
    shows_repeats = any(change.repeats for change in changes)
    rows = [_table_row(change, result, shows_repeats) for change in changes]
    headings = list(rows[0])
    print_table([headings, *(list(row.values()) for row in rows)])
    for change in changes:
        if change.passage_a:  # only --reasons gives passages
            print()
            _print_reasons(f"{change.word}, {change.a}", change.drivers_a, change.passage_a)
            _print_reasons(f"{change.word}, {change.b}", change.drivers_b, change.passage_b)

    summary = _summary(result)
    if not result.discoveries:
        summary += " The order above is no finding."
    print(f"\n{summary}")
    print(EFFECTS, FIRM)


def _table_row(change: "Change", result: "Comparison", shows_repeats: bool) -> dict[str, Any]:
    """A word's cells, by their headings."""
    is_judged = change.q is not None
    verdict = "yes" if change.significant else "no"
    cells: dict[str, Any] = {
        "word": change.word,
        "effect": with_interval(change.effect, change.low, change.high),
        "q": format_p(change.q),
        "significant": verdict if is_judged else "too rare",
    }
    has_many_groups = len(result.groups) > 2
    groups_are_ordered = result.a == "before"
    if has_many_groups and groups_are_ordered:
        cells["turn"] = _turn_with_range(change) if is_judged else None
    elif has_many_groups:
        cells["group"] = change.a if is_judged else None
    cells[f"uses {result.a}"] = change.count_a
    cells[f"uses {result.b}"] = change.count_b
    if shows_repeats:
        cells["in repeated text"] = change.repeats
    cells[f"near {result.a}"] = describe_neighbours(
        change.neighbours_a[:_SHOWN_NEIGHBOURS], change.firm_a
    )
    cells[f"near {result.b}"] = describe_neighbours(
        change.neighbours_b[:_SHOWN_NEIGHBOURS], change.firm_b
    )
    cells["flag"] = change.flag
    return cells


def _turn_with_range(change: "Change") -> str:
    """The change point, with its range if that is wider, as in "1920 (1900 to 1940)"."""
    if change.turn_low == change.turn_high:
        return str(change.turn)
    return f"{change.turn} ({change.turn_low} to {change.turn_high})"


def _print_reasons(heading: str, context_words: Sequence[object], passage: str) -> None:
    """Print the context words that set one side apart, and a passage from that side."""
    print_line(f"{heading}: {', '.join(map(str, context_words))}")
    print_line(f"    {passage}")
