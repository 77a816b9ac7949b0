"""The command `trace`, and its tables for people.

The result has a row, a `Point`, for each traced word, each group of --by, and each word or axis
that the traced word is measured against, sorted in that order.
"""

from itertools import groupby, islice
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from ..options import resolve
from ..runtime.errors import UsageError, counted
from ..runtime.tables import describe_neighbours
from .analysis_flags import (
    FIRM,
    INTERVALS,
    AwayFrom,
    Cluster,
    Control,
    Drift,
    KindLabels,
    Plot,
    Pretrained,
    Step,
    Towards,
    Transform,
    format_p,
    show_notes,
    with_interval,
)
from .output import Output, print_line, print_table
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
    from ..analysis.results.trace import Point

_SHOWN_CARRIERS = 5  # words of an average


@with_options()
def trace(
    corpus: CorpusFiles,
    by: Annotated[str, typer.Option(metavar="COLUMN", help="Its values are the groups.")],
    words: Words = None,
    step: Step = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE|WORD...", help="Give each word's similarity to these."),
    ] = None,
    towards: Towards = None,
    away_from: AwayFrom = None,
    average: Annotated[
        bool,
        typer.Option("--average", help="Give the words one line, which holds their mix fixed."),
    ] = False,
    control: Control = None,
    cluster: Cluster = None,
    model: Pretrained = None,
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
    """Follow words through periods or groups. A word may be a set: 'colour|color' or 'boil*'."""
    from ..reports import figures

    output = Output(as_json, as_csv, raw)
    words_to_follow = words_or_file(words)
    resolve(options)  # a bad option is refused before the slow imports
    if words_to_follow is None:
        raise UsageError("Name the words to follow, with --words.")
    if plot:
        figures.check(plot)

    from ..analysis.questions.trace.trace import trace

    result = trace(
        corpus,
        words_to_follow,
        by=by,
        step=step,
        against=words_or_file(against),
        towards=words_or_file(towards),
        away_from=words_or_file(away_from),
        control=control,
        cluster=cluster,
        model=model,
        drift=cast(Any, drift),  # `trace` checks it
        average=average,
        transform=transform,
        labels=labels,
        progress=not quiet,
        **options,
    )
    show_notes(result.notes, output, quiet)
    if as_json or as_csv:
        output.show_dicts(result.to_dicts())
    else:
        _print_for_people(result, by)
    if plot:
        result.plot(plot)


def _print_for_people(points: list["Point"], by: str) -> None:
    """Print a table for each traced word, with a row for each group, and then the notes."""
    against = list(dict.fromkeys(point.against for point in points if point.against is not None))
    for word, points_of_word in groupby(points, lambda point: point.word):
        points_by_group = [
            list(rows) for _, rows in groupby(points_of_word, lambda point: point.group)
        ]
        print_line(str(word))
        headings = [by, "count", "per million", *against, "neighbours"]
        print_table([headings, *map(_table_row, points_by_group)], digits=1)
        n_repeats = sum(rows[0].repeats for rows in points_by_group)
        if n_repeats:
            print(f"The counts leave out {counted(n_repeats, 'use')} in repeated text.")
        _print_weights(points_by_group[0][0].weights)
        _print_trends(points_by_group)
        print()
    print(FIRM)
    if against:
        print(INTERVALS)
        print(
            "* It is further from its own average here than about 9 in 10 words of like frequency."
        )


def _table_row(points: list["Point"]) -> list[Any]:
    """The cells for a word in one group, from a point for each word that it is measured against."""
    first = points[0]  # the counts and the neighbours are the same in every point
    remark = describe_neighbours(first.neighbours, first.firm)
    if first.note:
        remark += f" ({first.note})"
    similarities = [_similarity(point) for point in points if point.against is not None]
    return [first.span, first.count, first.rate, *similarities, remark.strip()]


def _similarity(point: "Point") -> str | None:
    """A similarity with its interval, and a star if it is outside the usual range.

    That is where the similarity would lie if the word moved as 9 in 10 words of like frequency do.
    """
    if point.similarity is None:
        return None
    text = f"{with_interval(point.similarity, point.low, point.high)}"
    if point.similarity >= 0:
        text = f" {text}"  # so that it lines up with those that have a minus
    if point.usual_low is None or point.usual_high is None:
        return text
    is_usual = point.usual_low <= point.similarity <= point.usual_high
    return text if is_usual else f"{text} *"


def _print_trends(points_by_group: list[list["Point"]]) -> None:
    """Print how each of a word's similarities changed from the first group to the last.

    A trend is a line that was fitted through several groups. The points of each of those groups
    repeat the trend's figures, so the first group's points are enough.
    """
    groups_in_trend = [points for points in points_by_group if points[0].trend is not None]
    if not groups_in_trend:
        return
    first_points = groups_in_trend[0]
    last_points = groups_in_trend[-1]
    span = f"from {first_points[0].span} to {last_points[0].span}"
    for point in first_points:
        change = with_interval(point.trend, point.trend_low, point.trend_high)
        line = f"Trend {span}, {point.against}: {change}, p {format_p(point.trend_p)}."
        if point.usual_trend is not None:
            others = "random lists" if point.weights else "words"
            line += f" Of {others} of like frequency, 95% stay within ±{point.usual_trend:.2f}."
        print_line(line)
        if point.trend_parts:
            largest = islice(point.trend_parts.items(), _SHOWN_CARRIERS)
            parts = ", ".join(f"{word} {part:+.2f}" for word, part in largest)
            print_line(f"    The words that carry most of this trend: {parts}.")


def _print_weights(weights: dict[str, float]) -> None:
    """Print the words that weigh most in an average."""
    if weights:
        heaviest = islice(weights.items(), _SHOWN_CARRIERS)
        shares = ", ".join(f"{word} {share:.0%}" for word, share in heaviest)
        print_line(f"The words that weigh most in the average: {shares}.")
