"""Follow words through periods or groups: their rates, neighbours and similarities to others."""

from collections.abc import Sequence
from itertools import chain
from typing import Unpack

from ....corpus.sources import Source
from ....model.model import Model
from ....options import listing_options
from ....options.keywords import TrainOptions
from ....runtime.arrays import Key
from ....runtime.errors import RobustgramError, UsageError, warn
from ....runtime.progress import Progress
from ...design.groups import MOST_GROUPS
from ...design.roles import ColumnRoles
from ...queries.lists import Words, read_optional_words, read_words
from ...queries.phrases import may_have_phrase
from ...queries.query import Query
from ...results.result import answers_question
from ...results.trace import Point, Trace
from ...senses.finder import QueryFinder
from ...study.choices import EmbedderFunction, File, VectorArguments
from ...study.opening import StudyRequest, open_study
from ..steps.arguments import Drift, check_drift
from ..steps.groups import extras_for, group_design_of
from .directions import Yardsticks
from .tracer import Line, Tracer

_MOST_ROWS = 1_000_000
_MOST_WARNED = 20  # words that are checked for having nothing to follow


@listing_options()
@answers_question
def trace(
    corpus: Source,
    words: Words,
    *,
    by: str,
    step: float | str | None = None,
    against: Words | None = None,
    towards: Words | None = None,
    away_from: Words | None = None,
    control: str | Sequence[str] | None = None,
    cluster: str | None = None,
    model: Model | File | None = None,
    drift: Drift = "remove",
    average: bool = False,
    transform: File | None = None,
    embedder: EmbedderFunction | None = None,
    labels: File | None = None,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Trace:
    """Follow `words` through the groups of the column `by`, such as years or parties.

    The result has a row for each word, group and word of `against`. In each group, a word gets its
    count, its uses per million tokens, its neighbours, and its similarity to each word of `against`
    with a 95% confidence interval. `step` cuts a column of numbers or dates into periods of that
    length. `towards` and `away_from` are two lists of words that form the poles of an axis. The
    word is then placed on that axis too, where a figure above 0 means that it is used more like the
    words of `towards`.

    Documents that share a value of the column `cluster`, such as an author, count as one source.
    The columns in `control` are held fixed, which means that only documents that are alike in them
    are compared. Both arguments have the same defaults as in `compare`.

    If the groups are in order, each similarity gets a trend, which is its change from the first
    group to the last along the straight line that fits best. The trend's p is the share of words of
    similar frequency whose trend is as clear. So a small p says that the word moved more than is
    usual.

    With `average`, all the `words` together make one line. Every group is averaged over the same
    mix of words, so the line does not move merely because one word became more common. The rows
    then say how much each word weighs in the average, and how much of the trend each word carries.

    A word may also be a set such as "colour|color", a phrase such as "free trade", or a sense
    cluster such as "energy:vigour". A sense cluster needs `labels`, which is the table in which you
    named the clusters that `senses` found.

    With a `model` of pretrained vectors, nothing is trained. If you also give the `transform`
    matrix that belongs to those vectors, each use gets its vector as in the R package conText.
    `embedder` is a function of your own that gives each use a vector, as for `Study.uses`.

    The language as a whole differs between groups. That general change is subtracted, so that the
    result shows only what is particular to each word. Give `drift="keep"` to leave the general
    change in.

    >>> import pathlib, random, robustgram, tempfile
    >>> farm, desk = "cat dog barn hay rat", "screen disk file key chip"
    >>> rows = [(1900, farm + " mouse"), (1900, desk), (2000, farm), (2000, desk + " mouse")] * 50
    >>> lines = [f"{year},{' '.join(random.choices(text.split(), k=40))}" for year, text in rows]
    >>> table = pathlib.Path(tempfile.mkdtemp(), "texts.csv")
    >>> _ = table.write_text("\\n".join(["year,text", *lines]))
    >>> found = robustgram.trace(table, by="year", words="mouse", against="cat", dim=8, sample=0)
    >>> [(point.group, point.similarity > 0) for point in found]
    [(1900, True), (2000, False)]
    """
    if not (by and isinstance(by, str)):
        raise UsageError(
            "trace needs groups to follow the words through. Name the column that has the groups, "
            "with --by."
        )
    if (towards is None) != (away_from is None):
        raise UsageError("An axis has two poles. Give both --towards and --away-from, or neither.")
    check_drift(drift)
    roles = ColumnRoles.of_arguments(by, step, control, cluster)
    typed_words = read_words(words)
    typed_against = read_optional_words(against)
    typed_towards = read_optional_words(towards)
    typed_away = read_optional_words(away_from)
    has_phrase = may_have_phrase(typed_words + typed_against + typed_towards + typed_away)
    request = StudyRequest(
        options,
        Progress(progress),
        extras_for(roles, with_text=has_phrase),
        VectorArguments(model=model, transform=transform, embedder=embedder),
    )
    finder = QueryFinder(labels)

    study = open_study([corpus], request)
    group_design = group_design_of(study, roles)
    n_groups = len(group_design.groups)
    if n_groups > MOST_GROUPS or n_groups * len(typed_words) * len(typed_against) > _MOST_ROWS:
        raise RobustgramError(
            f"{by!r} has {n_groups:,} groups. A trace takes up to {MOST_GROUPS:,} groups, and "
            f"gives up to {_MOST_ROWS:,} rows. Join groups into periods with --step, pick some "
            "groups with --where, or ask about fewer words."
        )
    queries = finder.find(study, typed_words)
    yardsticks = Yardsticks(
        against=finder.find(study, typed_against),
        towards=finder.find(study, typed_towards),
        away_from=finder.find(study, typed_away),
    )

    tracer = Tracer(study, group_design, drift)
    directions, poles = yardsticks.directions_and_poles(study, tracer.observer)
    if average:
        lines = [Line(_name_of_average(queries), queries, directions)]
    else:
        lines = [Line(query.name, [query], directions) for query in queries]
    points = list(chain.from_iterable(tracer.points(lines)))
    _warn_of_empty_traces(points)
    middles = tracer.groups.middles
    result = Trace(points, by, None if middles is None else middles.tolist(), drift, poles)
    result.true_spans = tracer.groups.true_spans
    result.notes = group_design.notes_for_describing()
    if any(point.trend is not None and point.usual_trend is None for point in points):
        result.notes.append(
            "Some trends could not be compared with those of words of similar frequency. The p of "
            "such a trend says only whether the word moved at all, as most words do over a long "
            "time."
        )
    return result


def _name_of_average(queries: list[Query]) -> str:
    n_named = 3
    names = ", ".join(str(query.name) for query in queries[:n_named])
    if len(queries) > n_named:
        names += f" and {len(queries) - n_named:,} more"
    return f"average of {names}"


def _warn_of_empty_traces(points: list[Point]) -> None:
    """Warn of each word that occurs in only one group, or is too rare in every group."""
    points_by_word: dict[Key, list[Point]] = {}
    for point in points:
        points_by_word.setdefault(point.word, []).append(point)
    for word, its_points in list(points_by_word.items())[:_MOST_WARNED]:
        groups_with_word = {point.span for point in its_points if point.count}
        if len(groups_with_word) == 1:
            (group,) = groups_with_word
            warn(f"{word!r} occurs only in {group}, so it cannot be followed through the groups.")
        elif not any(map(_is_described, its_points)):
            warn(
                f"{word!r} has too few uses in every group to be measured. Make the groups larger, "
                "with a longer --step or wider ranges in --where, or add text."
            )


def _is_described(point: Point) -> bool:
    """Whether a group has enough uses and documents of the word to give it a similarity.

    The similarity itself cannot tell, since there is none without --against or an axis.
    """
    return bool(point.neighbours) and not point.note.startswith("too few")
