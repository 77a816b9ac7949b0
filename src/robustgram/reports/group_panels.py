"""A grid of panels, each of which shows one estimate for each group, with its interval."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from . import captions, figures
from .group_axis import GroupAxis
from .panels import COLOURS, Row, column, grid_shape

MOST_PANELS = 16
_MOST_PANELS_ACROSS = 4
_COLOUR = COLOURS[0]
# Sizes in inches
_NARROWEST_PANEL = 2.0
_WIDEST_TIER = 12.0  # of the panels that stand side by side
_PANEL_HEIGHT = 2.1  # with its title
_CHARACTERS_PER_INCH = 13  # of a panel's title


class GroupPanels:
    """A captioned figure with `n_panels` empty panels, which all have the `groups` across."""

    def __init__(
        self,
        groups: GroupAxis,
        n_panels: int,
        title: str,
        legend: Mapping[str, Artist],
        notes: Sequence[str],
        share_scale: bool,
    ) -> None:
        self._groups = groups
        self._width = max(groups.least_width, _NARROWEST_PANEL)
        n_that_fit = int(_WIDEST_TIER // self._width)
        n_down, n_across = grid_shape(n_panels, min(n_that_fit, _MOST_PANELS_ACROSS))
        label_room = groups.label_room(self._width)
        width = 0.6 + n_across * (self._width + max(label_room, 0.2))
        height = n_down * (_PANEL_HEIGHT + label_room)
        self.figure = captions.captioned_figure((width, height), title, legend, notes)

        grid = self.figure.subplots(n_down, n_across, sharey=share_scale, squeeze=False)
        self.first_column: list[Axes] = list(grid[:, 0])
        self.axes: list[Axes] = list(grid.ravel()[:n_panels])
        for spare_axes in grid.ravel()[n_panels:]:
            spare_axes.set_visible(False)

    def label(self, axes: Axes, title: str) -> None:
        """Give a panel its title, and the names of the groups."""
        n_characters = int(self._width * _CHARACTERS_PER_INCH)
        lines = textwrap.wrap(figures.escape(title), n_characters, max_lines=2, placeholder="…")
        axes.set_title("\n".join(lines), loc="left", size=9, parse_math=False)
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=8)
        self._groups.label(axes, self._width)


def draw_estimates(axes: Axes, rows: list[Row], name: str, groups: GroupAxis) -> None:
    """Draw the column `name` of each group's row. An estimate with no interval is an open point."""
    x = groups.positions
    estimates = column(rows, name)
    low = column(rows, "low")
    high = column(rows, "high")
    has_interval = np.isfinite(low)

    style: dict[str, Any] = {
        "color": _COLOUR,
        "markersize": 3.5,
        "clip_on": False,  # so that a point on the frame is drawn whole
        "in_layout": False,  # since the layout would take an empty line to be far away
    }
    line_width = 1.3 if groups.is_ordered else 0
    axes.plot(x, np.where(has_interval, estimates, np.nan), "o-", linewidth=line_width, **style)
    axes.plot(x[~has_interval], estimates[~has_interval], "o", markerfacecolor="white", **style)
    axes.vlines(x, low, high, color=_COLOUR, linewidth=0.8)


def legend_of_groups(
    rows: list[Row], groups: GroupAxis, name: str, label: str
) -> dict[str, Artist]:
    """The marks that `draw_estimates` makes for the column `name`, which has this `label`."""
    legend: dict[str, Artist] = {
        label: captions.sample_point(_COLOUR, is_joined=groups.is_ordered),
        captions.INTERVAL_LABEL: captions.sample_bar(_COLOUR),
    }
    if any(row[name] is not None and row["low"] is None for row in rows):
        note = f"{name.capitalize()} in a group with too few documents or sources for an interval"
        legend[note] = captions.sample_point(_COLOUR, is_open=True)
    return legend
