"""Follow words through periods or groups: their rates, neighbours and similarities to others."""

from typing import Unpack

from ....corpus.encoded import Extras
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
from ..steps.groups import group_design_of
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
    """Follow `words` through the groups of the column `by`, which `step` cuts if it is numeric.

    Each group gives a word's count, rate and neighbours, and its similarity to each word of
    `against`. `towards` and `away_from` are the poles of an axis to place it on as well. A word may
    be a set, a phrase or a kind, as for `compare`. Documents that share a value of `cluster`, such
    as an author, count as one. With a `model` of pretrained vectors, nothing is trained, and a
    `transform` for them gives conText's embedder. `embedder` is a function of your own, as for
    `Study.uses`.

    What all words share in a group is taken out, unless `drift` is "keep". With `average`, the
    words make one line, which holds their mix fixed.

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
        raise UsageError("Name the column that has the groups, with --by.")
    if (towards is None) != (away_from is None):
        raise UsageError("An axis has two poles. Give both --towards and --away-from, or neither.")
    check_drift(drift)
    roles = ColumnRoles.of_arguments(by, step, cluster=cluster)
    texts = read_words(words)
    against_texts = read_optional_words(against)
    towards_texts = read_optional_words(towards)
    away_texts = read_optional_words(away_from)
    has_phrase = may_have_phrase(texts + against_texts + towards_texts + away_texts)
    request = StudyRequest(
        options,
        Progress(progress),
        Extras(roles.flags, text=has_phrase),
        VectorArguments(model, transform, embedder),
    )
    finder = QueryFinder(labels)

    study = open_study([corpus], request)
    group_design = group_design_of(study, roles)
    n_groups = len(group_design.groups)
    if n_groups > MOST_GROUPS or n_groups * len(texts) * len(against_texts) > _MOST_ROWS:
        raise RobustgramError(
            f"{by!r} has {n_groups:,} groups. A trace takes up to {MOST_GROUPS:,}, and "
            f"{_MOST_ROWS:,} rows. Join some with --step, or pick some with --where."
        )
    queries = finder.find(study, texts)
    yardsticks = Yardsticks(
        against=finder.find(study, against_texts),
        towards=finder.find(study, towards_texts),
        away_from=finder.find(study, away_texts),
    )

    tracer = Tracer(study, group_design, drift)
    directions = yardsticks.directions(study, tracer.observer)
    if average:
        lines = [Line(_name_of_average(queries), queries, directions)]
    else:
        lines = [Line(query.name, [query], directions) for query in queries]
    points = tracer.points(lines)
    _warn_of_empty_traces(points)
    middles = tracer.groups.middles
    return Trace(points, by, None if middles is None else middles.tolist(), drift)


def _name_of_average(queries: list[Query]) -> str:
    n_named = 3
    names = ", ".join(str(query.name) for query in queries[:n_named])
    if len(queries) > n_named:
        names += f" and {len(queries) - n_named:,} more"
    return f"average of {names}"


def _warn_of_empty_traces(points: list[Point]) -> None:
    points_by_word: dict[Key, list[Point]] = {}
    for point in points:
        points_by_word.setdefault(point.word, []).append(point)
    for word, its_points in list(points_by_word.items())[:_MOST_WARNED]:
        groups_with_word = {point.span for point in its_points if point.count}
        if len(groups_with_word) == 1:
            (group,) = groups_with_word
            warn(f"{word!r} occurs only in {group}, so it cannot be followed through the groups.")
        elif not any(map(_is_described, its_points)):
            warn(f"{word!r} has too few uses in every group. Make them larger, as with --step.")


def _is_described(point: Point) -> bool:
    """Whether a group has enough of the word for a figure, had one been asked for."""
    return bool(point.neighbours) and not point.note.startswith("too few")
