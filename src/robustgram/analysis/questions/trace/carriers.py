"""Say which words of a list carry its average, and which carry the trend of that average."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....runtime.arrays import Doubles, Floats, Longs
from ...numeric.sums import sum_by_code
from ...queries.query import Query
from .line_uses import LineMeans, LineUses


class Carriers(NamedTuple):
    """Each dictionary has an entry for each word of the list, the largest first."""

    weights: dict[str, float]  # the words' shares of the weight, which add up to 1
    trend_parts: list[dict[str, float]]  # for each direction, the parts that add up to the trend


def carriers_of(
    queries: Sequence[Query],
    uses: LineUses,
    line_means: LineMeans,
    directions: Floats,
    trend_values: Doubles | None,
) -> Carriers:
    """`trend_values` (n_groups,) has the number that the trend is fitted against, if any."""
    assert uses.members is not None
    members = uses.members[line_means.rows]
    weights = uses.observations.weights[line_means.rows]
    shares = _by_word(queries, members, weights / weights.sum())
    if trend_values is None:
        return Carriers(shares, [{} for _ in directions])
    means = line_means.means
    parts = means.parts_of_trend(directions, trend_values[means.trajectory.groups])
    return Carriers(shares, [_by_word(queries, members, column) for column in parts.T])


def _by_word(queries: Sequence[Query], members: Longs, values: Doubles) -> dict[str, float]:
    """Add up the observations' `values` by their words, which `members` gives."""
    totals = sum_by_code(members, values, len(queries))
    largest_first = np.argsort(-abs(totals), kind="stable").tolist()
    return {str(queries[word].name): float(totals[word]) for word in largest_first}
