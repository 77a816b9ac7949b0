"""The horizontal axis of the figures that follow a word through periods or other groups."""

from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..runtime.arrays import Bools, Doubles
from . import figures
from .panels import Row

_LONGEST_LABEL = 24  # characters of a group's name
_CHARACTERS_PER_INTERVAL = 7  # of upright labels, that fit between two ticks of a numeric axis


@dataclass(frozen=True)
class GroupAxis:
    """A horizontal axis with a position for each group of texts, such as a decade or a party."""

    positions: Doubles  # (n_groups,)
    labels: list[str]
    is_ordered: bool  # the groups are numbers or dates, so a line may join their points
    is_numeric: bool  # the positions are the groups' values, and not 0, 1, 2 and so on

    @classmethod
    def from_rows(cls, rows: list[Row], middles: list[float] | None) -> "GroupAxis":
        """The axis for `rows`, of which each group has one.

        `middles` has the middle of each group's range of values, or is None if the groups have no
        order. Ordered groups with names, such as "1850-03", are spaced evenly and keep the names.
        """
        is_ordered = middles is not None
        is_numeric = is_ordered and not isinstance(rows[0]["group"], str)
        positions = np.array(middles if is_numeric else range(len(rows)), float)
        labels = [row["span"] for row in rows]
        return cls(positions, labels, is_ordered, is_numeric)

    @property
    def smallest_gap(self) -> float:
        """The least distance between two groups. There must be two or more."""
        return float(np.diff(self.positions).min())

    def isolated(self, has_point: Bools) -> Bools:
        """For each group, whether no line could join it to the group before or after it.

        `has_point` says which groups have an estimate. It and the result are (n_groups,).
        A shaded band needs two points side by side, so an isolated point's interval needs a bar.
        """
        if not self.is_ordered:
            return np.ones_like(has_point)
        previous_has_point = np.append(False, has_point[:-1])
        next_has_point = np.append(has_point[1:], False)
        has_neighbour: Bools = previous_has_point | next_has_point
        return ~has_neighbour

    def set_ticks(self, axes: Axes, n_intervals: int = 6) -> None:
        """Label a panel that is wide enough for `n_intervals` between numbers such as years."""
        if self.is_numeric:
            locator = MaxNLocator(n_intervals, integer=True, steps=[1, 2, 5, 10])
            axes.xaxis.set_major_locator(locator)
            axes.ticklabel_format(axis="x", useOffset=False)
        else:
            self._set_named_ticks(axes, n_intervals)

    def _set_named_ticks(self, axes: Axes, n_intervals: int) -> None:
        """Name as many of the groups as fit, at a slant if the names would otherwise overlap."""
        most_labels = 2 * (n_intervals + 1)  # twice as many as a numeric axis has
        stride = ceil(len(self.labels) / most_labels)
        labels = [figures.escape(label)[:_LONGEST_LABEL] for label in self.labels[::stride]]
        style: dict[str, Any] = {"parse_math": False}
        if sum(map(len, labels)) > _CHARACTERS_PER_INTERVAL * n_intervals:
            style.update(rotation=40, ha="right")
        axes.set_xticks(self.positions[::stride], labels, **style)
        axes.set_xlim(-0.6, len(self.labels) - 0.4)
