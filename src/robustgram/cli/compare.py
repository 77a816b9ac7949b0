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
from ..runtime.errors import UsageError
from ..runtime.tables import describe_neighbours
from .analysis_flags import (
    EFFECTS,
    NEIGHBOURS,
    Q_VALUES,
    REPEATS,
    SHOWN_WORDS,
    By,
    Cluster,
    Control,
    Drift,
    Fdr,
    KindLabels,
    Plot,
    Pretrained,
    Step,
    Top,
    Transform,
    describe_discoveries,
    format_p,
    show_notes,
    with_interval,
)
from .layout import print_footnotes, print_paragraph, print_table
from .output import Output
from .parameters import Csv, HelpAll, Json, Quiet, Raw, Words, with_options, words_or_file

if TYPE_CHECKING:
    from ..analysis.results.comparison import Change, Comparison


_SHOWN_NEIGHBOURS = 4
_CHANGE_POINTS = (
    "The change point is the date or value that best divides the texts into a before and an after, "
    "which are the two sides. If there was one sudden change, it lies in the range in brackets. "
    "But there may have been a slow change, or several, which trace and senses can show."
)
_OUTSTANDING_GROUPS = (
    "Each group in turn is set against all the others together. The group that differs most is the "
    "one for which that difference is clearest. It and the others are the word's two sides."
)
_CAUTIONS = (
    "A caution names a fixed phrase, a document or a few sources that may alone explain a word's "
    "difference. Read the passages before you rely on such a word."
)


@with_options()
def compare(
    corpora: Annotated[
        list[Path],
        typer.Argument(
            metavar="CORPUS",
            help="Two corpora to compare, or one corpus whose groups --by gives. A corpus is a "
            "file, a folder, a table or a study.",
            readable=False,
        ),
    ],
    by: By = None,
    words: Words = None,
    top: Top = None,
    fdr: Fdr = 0.05,
    step: Step = None,
    control: Control = None,
    cluster: Cluster = None,
    model: Pretrained = None,
    reasons: Annotated[
        bool,
        typer.Option(
            "--reasons",
            help="For each word, show the context words that set the two sides apart, and a "
            "typical passage from each side.",
        ),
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
    """Rank words by how much their use differs between corpora, periods or groups.

    With --words, only those words are tested. Otherwise every word is.
    """
    from ..reports import figures
    from ..runtime.progress import Progress

    output = Output(as_json, as_csv, raw)
    resolve(options)  # a bad option is refused before the slow imports
    if not by and len(corpora) != 2:
        raise UsageError(
            "compare needs something to compare. Give two corpora, or one corpus and --by COLUMN. "
            "A folder counts as one corpus."
        )
    if plot:
        figures.check(plot)
    if output.for_people and not (top or words):
        top = SHOWN_WORDS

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
    if result.tested == 1:
        verb = "differs" if result.discoveries else "does not differ"
        return f"The word's use {verb} by more than chance could explain."
    return describe_discoveries(result.discoveries, result.tested, result.fdr)


def _print_for_people(result: "Comparison") -> None:
    """Print the verdict, the figures, each side's neighbours, any reasons, and the footnotes."""
    summary = _summary(result)
    if result.tested > 1 and not result.discoveries:
        summary += " So the order of the words below could be chance, and is not a finding."
    print_paragraph(summary)
    print()

    changes = sorted(result, key=lambda change: not change.significant)
    shows_repeats = any(change.repeats for change in changes)
    rows = [_figures_of(change, result, shows_repeats) for change in changes]
    headings = list(rows[0])
    print_table([headings, *(list(row.values()) for row in rows)])
    print()
    side_rows = [row for change in changes for row in _rows_of_sides(change, result)]
    print_table([["word", "side", "uses", "neighbours"], *side_rows])
    print()

    cautions = [[change.word, _caution_of(change, result)] for change in changes if change.flag]
    if cautions:
        print_table([["word", "caution"], *cautions])
        print()
    for change in changes:
        if change.passage_a:  # only --reasons gives passages
            side_a = result.show_span(change.a)
            side_b = result.show_span(change.b)
            _print_reasons(f"{change.word} ({side_a})", change.drivers_a, change.passage_a)
            _print_reasons(f"{change.word} ({side_b})", change.drivers_b, change.passage_b)
            print()

    footnotes = [EFFECTS, Q_VALUES]
    if "change point" in headings:
        footnotes.append(_CHANGE_POINTS)
    if "group that differs most" in headings:
        footnotes.append(_OUTSTANDING_GROUPS)
    if "repeats" in headings:
        footnotes.append(REPEATS)
    footnotes.append(NEIGHBOURS)
    if any(change.flag for change in changes if change.q is not None):
        footnotes.append(_CAUTIONS)
    print_footnotes(*footnotes)


def _figures_of(change: "Change", result: "Comparison", shows_repeats: bool) -> dict[str, Any]:
    """A word's cells in the first table, by their headings."""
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
        cells["change point"] = _turn_with_range(change) if is_judged else None
    elif has_many_groups:
        cells["group that differs most"] = change.a if is_judged else None
    cells["uses"] = change.count_a + change.count_b
    if shows_repeats:
        cells["repeats"] = change.repeats
    return cells


def _rows_of_sides(change: "Change", result: "Comparison") -> list[list[Any]]:
    """A word's two rows in the table of sides."""
    neighbours_a = describe_neighbours(change.neighbours_a[:_SHOWN_NEIGHBOURS], change.firm_a)
    neighbours_b = describe_neighbours(change.neighbours_b[:_SHOWN_NEIGHBOURS], change.firm_b)
    return [
        [change.word, result.show_span(change.a), change.count_a, neighbours_a],
        ["", result.show_span(change.b), change.count_b, neighbours_b],
    ]


def _caution_of(change: "Change", result: "Comparison") -> str:
    """A word's flag. If that ends with the name of a side, the side is given its true years."""
    for side in (change.a, change.b):
        if change.flag.endswith(f" in {side}"):
            return change.flag.removesuffix(side) + result.show_span(side)
    return change.flag


def _turn_with_range(change: "Change") -> str:
    """The change point, with its range if that is wider, as in "1920 (1900 to 1940)"."""
    if change.turn_low == change.turn_high:
        return str(change.turn)
    return f"{change.turn} ({change.turn_low} to {change.turn_high})"


def _print_reasons(heading: str, context_words: Sequence[object], passage: str) -> None:
    """Print the context words that set one side apart, and a passage from that side."""
    print_paragraph(f"{heading} often stands near: {', '.join(map(str, context_words))}")
    print_paragraph(passage, indent="    ")
