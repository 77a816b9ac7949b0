"""A word's trace: its similarity in each group to the yardsticks.

The yardsticks are the words of --against, or an axis. If the user names none, two neighbours of the
word stand in for them, and are called its landmarks. They are chosen without regard to the groups.
"""

from collections.abc import Sequence

import numpy as np

from ...runtime.errors import UsageError
from ..queries.query import Query
from ..questions.steps.similar_frequency import octave_of
from ..questions.trace.directions import Yardsticks
from ..questions.trace.tracer import Line, Tracer
from ..results.trace import Point
from .answer import Answer, part_of_view
from .page_rows import point_row
from .scope import Scope

_N_LANDMARKS = 2


def find_yardsticks(scope: Scope) -> Yardsticks:
    inquiry = scope.inquiry
    if bool(inquiry.towards) != bool(inquiry.away_from):
        raise UsageError("An axis has two poles. Give both --towards and --away-from, or neither.")
    return Yardsticks(
        against=scope.finder.find(scope.study, inquiry.against),
        towards=scope.finder.find(scope.study, inquiry.towards),
        away_from=scope.finder.find(scope.study, inquiry.away_from),
    )


def trace_all(
    scope: Scope, queries: Sequence[Query], yardsticks: Yardsticks, with_trends: bool = True
) -> list[list[Point]]:
    """The points of each query."""
    study = scope.study
    tracer = Tracer(study, scope.group_design, scope.inquiry.drift)
    directions, _ = yardsticks.directions_and_poles(study, tracer.observer)
    needs_landmarks = len(scope.groups) > 1 and not directions
    n_landmarks = _N_LANDMARKS if needs_landmarks else 0
    lines = [Line(query.name, [query], directions, n_landmarks, with_trends) for query in queries]
    return tracer.points(lines, study.progress)


def prepare_traces(scope: Scope) -> None:
    """Trace a word of each frequency, so that the study has the reference words of all."""
    corpus = scope.study.corpus
    counts, word_ids = np.unique(corpus.counts, return_index=True)
    word_of_octave = {
        octave_of(count): word_id
        for count, word_id in zip(counts.tolist(), word_ids.tolist(), strict=True)
        if count >= scope.study.options.min_count
    }
    for word_id in word_of_octave.values():
        trace_of(scope, Query.of_word(corpus.keys[word_id], word_id))


@part_of_view
def trace_of(scope: Scope, query: Query) -> Answer:
    yardsticks = find_yardsticks(scope)
    (points,) = trace_all(scope, [query], yardsticks)
    content = {"traces": [scope.table([point_row(point, scope.redaction) for point in points])]}
    if not scope.inquiry.roles.by:  # the command `trace` needs groups
        return Answer(content)

    arguments = scope.inquiry.yardstick_arguments()
    if not any(arguments.values()):
        landmarks = [point.against for point in points if point.against is not None]
        arguments["against"] = list(dict.fromkeys(landmarks))
    queries = [query, *yardsticks.against, *yardsticks.towards, *yardsticks.away_from]
    return Answer(content, [scope.command("trace", queries, words=[query.name], **arguments)])
