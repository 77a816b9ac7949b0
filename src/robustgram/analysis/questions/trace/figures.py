"""The figures of one line of a trace: its similarities, their intervals, and their trends.

A line is a word that is followed through the groups. Its similarity in a group is the cosine of its
mean there with a direction, such as another word's vector. `usual_low` and `usual_high` show how
far reference words, which have a similar frequency, move.
"""

import math
from typing import NamedTuple

import numpy as np

from ....options import Options
from ....runtime.arrays import Doubles, Floats, Longs
from ....runtime.errors import list_some, warn
from ...design import far_values
from ...design.design import LEFT_OUT
from ...design.groups import Groups
from ...statistics.group_means import GroupMeans
from ...statistics.trends import judge_trend
from .similar_words import References, trend_of


class Figures(NamedTuple):
    """The figures of one group and one direction. `Point` says what they mean."""

    similarity: float | None = None
    low: float | None = None
    high: float | None = None
    usual_low: float | None = None
    usual_high: float | None = None
    trend: float | None = None
    trend_low: float | None = None
    trend_high: float | None = None
    trend_p: float | None = None
    usual_trend: float | None = None


def figures_by_group(
    means: GroupMeans,
    word_ids: Longs,
    directions: Floats,
    references: References,
    trend_values: Doubles | None,
) -> dict[int, list[Figures]]:
    """For each group that has a mean, the figures of each of the `directions` (n_directions, dim).

    `word_ids` are the line's words, and `trend_values` is as for `trend_of`.
    """
    trajectory = means.trajectory
    cosines = trajectory.cosines(directions)
    half_widths = means.half_widths(directions)
    usual_low, usual_high = references.words.range_around(trajectory, directions)
    similarities = [cosines, cosines - half_widths, cosines + half_widths, usual_low, usual_high]

    # Each of these is (n_groups_with_mean, n_directions), and they are in the order of `Figures`.
    columns = [column.clip(-1, 1) for column in similarities]
    trend = trend_of(means, trend_values)
    if trend and trend_values is not None:
        is_in_trend = ~np.isnan(trend_values[trajectory.groups])
        own_row = references.trend_rows.get(tuple(word_ids.tolist()))
        for figure in judge_trend(trend, directions, references.trends, own_row):
            columns.append(np.where(is_in_trend[:, None], figure, np.nan))

    # Without a trend, the last columns are missing, and those fields of `Figures` stay None.
    table = np.stack(columns, axis=2).tolist()
    return {
        group: list(map(_as_figures, by_direction))
        for group, by_direction in zip(trajectory.groups.tolist(), table, strict=True)
    }


def _as_figures(values: list[float]) -> Figures:
    return Figures(*[value if math.isfinite(value) else None for value in values])


def values_for_trends(groups: Groups, options: Options) -> Doubles | None:
    """The middle (n_groups,) of each group, or None if the groups are not ordered.

    A group that lies so far from the others that it alone would decide a trend has NaN, unless the
    user has chosen the column's values with --where.
    """
    if groups.middles is None or far_values.is_chosen(groups.column_name, options):
        return groups.middles
    is_kept = groups.codes != LEFT_OUT
    codes = groups.codes[is_kept]
    if groups.document_values is None:
        document_values = groups.middles[codes]
    else:
        document_values = groups.document_values[is_kept]
    is_far = far_values.far_values(document_values)
    wholly_far_groups = np.setdiff1d(codes[is_far], codes[~is_far])
    values = groups.middles.astype(float)
    values[wholly_far_groups] = np.nan
    return values


def warn_of_far_groups(groups: Groups, trend_values: Doubles | None) -> None:
    if trend_values is None or not np.isnan(trend_values).any():
        return
    labels = [groups.label(group) for group in np.flatnonzero(np.isnan(trend_values)).tolist()]
    warn(
        f"Trends leave out {list_some(labels)}, since a group that lies so far from all the others "
        f"would alone decide a trend. {far_values.advice(groups.column_name)}"
    )
