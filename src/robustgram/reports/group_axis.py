"""The horizontal axis of the figures that follow a word through periods or other groups."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from ..runtime.arrays import Bools, Doubles
from . import figures
from .panels import Row

_LONGEST_LABEL = 40  # characters of a group's name
_MOST_ORDERED_LABELS = 30  # with more periods than this, only some are labelled
_THINNED_LABELS = 12  # about as many as are then left
_MOST_SLOTS = 45  # for labels, on an axis that is drawn to scale
_SLOT_INCHES = 0.22  # the width that a slanted label needs
_CHARACTER_INCHES = 0.075
_SLANT = 45  # degrees


@dataclass(frozen=True)
class GroupAxis:
    """A horizontal axis with a position for each group of texts, such as a decade or a party."""

    name: str  # of the column that has the groups
    positions: Doubles  # (n_groups,)
    labels: dict[int, str]  # by the number of the group, for those that are labelled
    is_ordered: bool  # the groups are numbers or dates, so a line may join their points

    @classmethod
    def from_rows(cls, rows: list[Row], by: str, middles: list[float] | None) -> "GroupAxis":
        """The axis for `rows`, of which each group has one.

        `middles` has the middle of each group's range of values, or is None if the groups have no
        order. Ordered groups with names, such as "1850-03", are spaced evenly.
        """
        name = figures.escape(by)
        is_ordered = middles is not None
        is_thinned = is_ordered and len(rows) > _MOST_ORDERED_LABELS
        positions = np.arange(len(rows), dtype=float)
        if is_ordered and not isinstance(rows[0]["group"], str):
            values = np.array(middles, float)
            if is_thinned or _count_slots(values) <= _MOST_SLOTS:
                positions = values
            else:  # some groups lie too close together for each to have a label
                name += " (not to scale)"
        labelled = _spread_out(positions) if is_thinned else range(len(rows))
        labels = {group: figures.shorten(rows[group]["span"], _LONGEST_LABEL) for group in labelled}
        return cls(name, positions, labels, is_ordered)

    @property
    def smallest_gap(self) -> float:
        """The least distance between two groups."""
        return _smallest_gap(self.positions)

    @property
    def least_width(self) -> float:
        """The inches that a panel needs, so that its labels do not overlap at a slant."""
        return _SLOT_INCHES * self._n_slots

    @property
    def _n_slots(self) -> float:
        return _count_slots(self.positions[list(self.labels)])

    @property
    def _longest_label_inches(self) -> float:
        return _CHARACTER_INCHES * max(map(len, self.labels.values()))

    def _is_slanted(self, width: float) -> bool:
        return self._longest_label_inches + _CHARACTER_INCHES > width / self._n_slots

    def label_room(self, width: float) -> float:
        """The inches that slanted labels reach down and to the left, in a panel of this `width`."""
        if not self._is_slanted(width):
            return 0.0
        return self._longest_label_inches * float(np.sin(np.radians(_SLANT)))

    def isolated(self, has_point: Bools) -> Bools:
        """For each group, whether no line could join it to the group before or after it.

        `has_point` says which groups have an estimate. It and the result are (n_groups,).
        A band needs two points side by side, so an isolated point's range needs a box.
        """
        if not self.is_ordered:
            return np.ones_like(has_point)
        previous_has_point = np.append(False, has_point[:-1])
        next_has_point = np.append(has_point[1:], False)
        has_neighbour: Bools = previous_has_point | next_has_point
        return ~has_neighbour

    def label(self, axes: Axes, width: float) -> None:
        """Name the groups under a panel that is `width` inches wide, at a slant if need be."""
        ticks = self.positions[list(self.labels)]
        axes.set_xticks(ticks, list(self.labels.values()), size=8, parse_math=False)
        if self._is_slanted(width):
            for text in axes.get_xticklabels():
                text.set(rotation=_SLANT, ha="right", rotation_mode="anchor")
        margin = 0.6 * self.smallest_gap
        axes.set_xlim(self.positions[0] - margin, self.positions[-1] + margin)
        axes.set_xlabel(self.name, size=9, parse_math=False)


def _smallest_gap(positions: Doubles) -> float:
    return float(np.diff(positions).min()) if len(positions) > 1 else 1.0


def _count_slots(positions: Doubles) -> float:
    """How many labels the axis would hold, if all stood as close together as the closest two."""
    return 1 + float(positions[-1] - positions[0]) / _smallest_gap(positions)


def _spread_out(positions: Doubles) -> list[int]:
    """The first group, the last, and some between that lie far enough apart to be labelled."""
    least_distance = (positions[-1] - positions[0]) / _THINNED_LABELS
    chosen = [0]
    for group, position in enumerate(positions):
        is_clear_of_previous = position - positions[chosen[-1]] >= least_distance
        is_clear_of_last = positions[-1] - position >= 0.7 * least_distance
        if is_clear_of_previous and is_clear_of_last:
            chosen.append(group)
    return [*chosen, len(positions) - 1]
