"""Find, for each line of a trace, words of similar frequency whose movement it can be set beside.

A line of one word is set beside single words. A line of several is set beside lists that have, for
each of its words, one word of similar frequency.

These are the line's reference words. A trajectory is the direction of a word's mean in each group,
and a movement is a trajectory with its trend. Frequencies are matched by octave, which is a range
of counts within a factor of two.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ....runtime.arrays import Doubles, Longs
from ...queries.query import Query
from ...statistics.group_means import GroupMeans, Trajectory
from ...statistics.reference_range import ReferenceWords
from ...statistics.trends import ReferenceTrends, Trend
from ..steps.similar_frequency import octave_of, words_near
from .line_uses import LineObserver, LineUses

_N_REFERENCES = 120  # words, or lists, for each line. A trend's p is 1 / their number at least.
_OFFSET_LIMIT = 25_000  # about so many uses of a reference word are looked up, and then sampled

_Octaves: TypeAlias = tuple[int, ...]  # the rounded log₂ of the count of each word of a line
_WordList: TypeAlias = tuple[int, ...]  # word ids


class _Movement(NamedTuple):
    trajectory: Trajectory
    trend: Trend | None


# The movements that have been worked out. A list with no figure in any group has None.
KnownMovements: TypeAlias = dict[_WordList, _Movement | None]


class References(NamedTuple):
    """The reference words of a line."""

    words: ReferenceWords
    trends: ReferenceTrends
    trend_rows: Mapping[_WordList, int]  # where each list stands among the `trends`


def references_for(
    lines: Sequence[Sequence[Query]],
    counts: Longs,
    line_observer: LineObserver,
    n_groups: int,
    trend_values: Doubles | None,
    known: KnownMovements,
) -> list[References]:
    """The reference words of each of the `lines`. An empty line gets none.

    `counts` (n_words,) has every word's count, and `trend_values` is as for `trend_of`. The
    movements that are worked out here are added to `known`, so that a later call can reuse them.
    """
    octaves_of_lines = [_octaves_of(queries, counts) for queries in lines]
    lists_by_octaves = {octaves: _draw_lists(octaves, counts) for octaves in set(octaves_of_lines)}

    def movement_of(uses: LineUses) -> _Movement | None:
        line_means = line_observer.group_means(uses)
        if line_means is None:
            return None
        return _Movement(line_means.means.trajectory, trend_of(line_means.means, trend_values))

    all_lists = {word_list for lists in lists_by_octaves.values() for word_list in lists}
    new_lists = sorted(all_lists - known.keys())
    movements = line_observer.map_lines(
        list(map(_as_queries, new_lists)),
        work=lambda batch: list(map(movement_of, batch)),
        offset_limit=_OFFSET_LIMIT,
    )
    known.update(zip(new_lists, movements, strict=True))

    references = {
        octaves: _collect(lists, known, n_groups) for octaves, lists in lists_by_octaves.items()
    }
    return [references[octaves] for octaves in octaves_of_lines]


def trend_of(means: GroupMeans, trend_values: Doubles | None) -> Trend | None:
    """A line's trend, if it has one.

    `trend_values` (n_groups,) has the number, such as the year, that a trend is fitted against. It
    has NaN for a group that trends leave out, and is None if the groups have no order.
    """
    if trend_values is None:
        return None
    return means.trend(trend_values[means.trajectory.groups])


def _collect(word_lists: Sequence[_WordList], known: KnownMovements, n_groups: int) -> References:
    trajectories = []
    trends = {}
    for word_list in word_lists:
        movement = known[word_list]
        if movement:
            trajectories.append(movement.trajectory)
            if movement.trend:
                trends[word_list] = movement.trend
    return References(
        words=ReferenceWords(trajectories, n_groups),
        trends=ReferenceTrends(list(trends.values())),
        trend_rows={word_list: row for row, word_list in enumerate(trends)},
    )


def _octaves_of(queries: Sequence[Query], counts: Longs) -> _Octaves:
    return tuple(octave_of(query.count_uses(counts)) for query in queries)


def _as_queries(word_list: _WordList) -> list[Query]:
    return [Query.of_word("", word_id) for word_id in word_list]


def _draw_lists(octaves: _Octaves, counts: Longs) -> list[_WordList]:
    """Distinct lists, each of which has a word for each of the `octaves`."""
    if not octaves:
        return []
    draws = []
    for position, octave in enumerate(octaves):
        shuffled = np.random.default_rng(position).permutation(
            words_near(octave, counts, _N_REFERENCES)
        )
        draws.append(np.resize(shuffled, _N_REFERENCES))  # if there are too few, they are repeated
    lists = {tuple(sorted(set(words))) for words in np.column_stack(draws).tolist()}
    return sorted(lists)
