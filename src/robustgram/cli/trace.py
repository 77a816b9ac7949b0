"""The command `trace`, and its tables for people.

The result has a row, a `Point`, for each traced word, each group of --by, and each word or axis
that the traced word is measured against, sorted in that order.
"""

from dataclasses import replace
from itertools import groupby, islice
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from ..options import resolve
from ..runtime.errors import UsageError, counted
from ..runtime.tables import describe_neighbours
from .analysis_flags import (
    INTERVALS,
    NEIGHBOURS,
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
from .layout import print_footnotes, print_paragraph, print_table
from .output import Output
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
_SIMILARITIES = (
    "A similarity says how much the word is used like the word that heads the column. It goes from "
    "−1 to 1, and at or below 0 the two are unrelated."
)
_POSITIONS = (
    'On an axis "A vs B", a number above 0 means that the word is used more like A, and a number '
    "below 0 that it is used more like B. Likewise, a trend above 0 is a move towards A."
)
_STARS = (
    "Most words move a little. A star marks a group in which this word is unusually far from its "
    "average over all the groups. Only 1 in 10 words of similar frequency strays as far."
)
_TRENDS = (
    "A trend is the change from the first group to the last, along the straight line that fits "
    "best. Its p says how often other words of similar frequency have so clear a trend: 0.05 is 5 "
    "words in 100. So a p of 0.05 or less says that the word moved more than is usual."
)


@with_options()
def trace(
    corpus: CorpusFiles,
    by: Annotated[
        str,
        typer.Option(
            metavar="COLUMN",
            help="Follow the words through the groups of this column, such as year.",
        ),
    ],
    words: Words = None,
    step: Step = None,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE|WORD...",
            help="Measure how similar each of the --words is to these words, in every group.",
        ),
    ] = None,
    towards: Towards = None,
    away_from: AwayFrom = None,
    average: Annotated[
        bool,
        typer.Option(
            "--average",
            help="Average all the --words into one line. Every group is averaged over the same mix "
            "of words, so the line does not move merely because one of them became more common.",
        ),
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
    """Follow words through periods or groups, and show which words they are used like.

    Each group gets the word's count, its neighbours, and its similarity to any words of --against.
    """
    from ..reports import figures

    output = Output(as_json, as_csv, raw)
    words_to_follow = words_or_file(words)
    resolve(options)  # a bad option is refused before the slow imports
    if words_to_follow is None:
        raise UsageError("trace needs the words to follow. Name them, as in --words welfare.")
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
        points = [replace(point, span=result.show_span(point.span)) for point in result]
        _print_for_people(points, by, has_axis=bool(towards))
    if plot:
        result.plot(plot)


def _print_for_people(points: list["Point"], by: str, has_axis: bool) -> None:
    """Print the tables and trends of each traced word, and then the footnotes."""
    against = list(dict.fromkeys(point.against for point in points if point.against is not None))
    for word, points_of_word in groupby(points, lambda point: point.word):
        points_by_group = [
            list(rows) for _, rows in groupby(points_of_word, lambda point: point.group)
        ]
        # The counts and the neighbours are the same in every point of a group.
        first_points = [rows[0] for rows in points_by_group]
        print_paragraph(str(word))
        count_rows = map(_counts_and_neighbours, first_points)
        print_table([[by, "uses", "per million", "neighbours"], *count_rows], digits=1)
        n_repeats = sum(point.repeats for point in first_points)
        if n_repeats:
            print(f"The counts leave out {counted(n_repeats, 'use')} in repeated text.")
        for point in first_points:
            if point.note and _is_measured(point):
                print_paragraph(f"Take care with {point.span}: {point.note}.")
        _print_weights(first_points[0].weights)
        print()
        if against:
            similarity_rows = [[rows[0].span, *map(_similarity, rows)] for rows in points_by_group]
            print_table([[by, *against], *similarity_rows])
            _print_trends(points_by_group, has_axis)
            print()

    footnotes = [NEIGHBOURS]
    words_against = against[:-1] if has_axis else against  # an axis comes after the words
    if words_against:
        footnotes.append(_SIMILARITIES)
    if has_axis:
        footnotes.append(_POSITIONS)
    if against:
        footnotes.append(INTERVALS)
    if any(point.usual_low is not None for point in points):
        footnotes.append(_STARS)
    if any(point.trend is not None for point in points):
        footnotes.append(_TRENDS)
    print_footnotes(*footnotes)


def _is_measured(point: "Point") -> bool:
    """Whether a point's note is a caution, and not the reason why the point has no numbers."""
    return bool(point.neighbours) and not point.note.startswith("too few")


def _counts_and_neighbours(point: "Point") -> list[Any]:
    remark = describe_neighbours(point.neighbours, point.firm)
    if point.note and not _is_measured(point):
        remark += f" ({point.note})"
    return [point.span, point.count, point.rate, remark.strip()]


def _similarity(point: "Point") -> str | None:
    """A similarity with its interval, and a star if few similarly frequent words move as far."""
    if point.similarity is None:
        return None
    text = f"{with_interval(point.similarity, point.low, point.high)}"
    if not text.startswith("-"):
        text = f" {text}"  # so that it lines up with those that have a minus
    if point.usual_low is None or point.usual_high is None:
        return text
    is_usual = point.usual_low <= point.similarity <= point.usual_high
    return text if is_usual else f"{text} *"


def _print_trends(points_by_group: list[list["Point"]], has_axis: bool) -> None:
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
        word = "the listed words" if point.weights else point.word
        measure = f"similarity of {word} to {point.against}"
        if has_axis and point is first_points[-1]:  # the axis comes after any words of --against
            measure = f"position of {word} on the axis"
        line = f"The {measure} has a trend of {change} {span}"
        line += f", with p {_equals_p(point.trend_p)}."
        if point.usual_trend is not None:
            others = "random lists" if point.weights else "words"
            line += (
                f" Of {others} of similar frequency, 95% have a trend between "
                f"-{point.usual_trend:.2f} and {point.usual_trend:.2f}."
            )
        if point.trend_parts:
            largest = islice(point.trend_parts.items(), _SHOWN_CARRIERS)
            parts = ", ".join(f"{word} {part:+z.2f}" for word, part in largest)
            line += f" These words carry most of the trend: {parts}."
        print_paragraph(line)


def _equals_p(p: float | None) -> str:
    """What follows "p" in a sentence, as in "= 0.02" or "< 0.0001"."""
    text = str(format_p(p))
    return f"< {text[1:]}" if text.startswith("<") else f"= {text}"


def _print_weights(weights: dict[str, float]) -> None:
    """Print the words that weigh most in an average."""
    if weights:
        heaviest = islice(weights.items(), _SHOWN_CARRIERS)
        shares = ", ".join(f"{word} {share:.0%}" for word, share in heaviest)
        print_paragraph(f"These words weigh most in the average: {shares}.")
