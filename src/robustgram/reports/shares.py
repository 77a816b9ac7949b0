"""The figure of `senses`: a panel for each sense cluster of a word, with its share in each group.

The rows of results call a sense cluster a "kind".
"""

import textwrap
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from ..runtime.errors import counted, warn
from . import captions, figures
from .group_axis import GroupAxis
from .panels import COLOURS, Row, column, grid_shape

_MOST_PANELS = 16
_MOST_PANELS_ACROSS = 4
_COLOUR = COLOURS[0]
# Sizes in inches
_NARROWEST_PANEL = 2.0
_WIDEST_TIER = 12.0  # of the panels that stand side by side
_PANEL_HEIGHT = 2.1  # with its title
_CHARACTERS_PER_INCH = 13  # of a panel's title


def draw(
    rows: list[Row], by: str, middles: list[float] | None, path: Path, are_adjusted: bool = False
) -> None:
    """Draw the first word's sense clusters. There is a row for each word, cluster and group.

    `by` names the column that has the groups, or is "". `middles` has the middle of each group's
    range of values, or is None if the groups have no order. `are_adjusted` says that the shares
    are estimated with some column held fixed.
    """
    word = rows[0]["word"]
    word_rows = [row for row in rows if row["word"] == word]
    senses = _split_by_sense(word_rows)[:_MOST_PANELS]
    n_rows_drawn = sum(len(sense_rows) for sense_rows in senses)
    if n_rows_drawn < len(rows):
        warn(
            f"The figure {path} has room for only the first word, and for {_MOST_PANELS} of its "
            "sense clusters. To draw another word, ask about that word alone."
        )

    groups = GroupAxis.from_rows(senses[0], by, middles)
    width = max(groups.least_width, _NARROWEST_PANEL)
    n_that_fit = int(_WIDEST_TIER // width)
    n_down, n_across = grid_shape(len(senses), min(n_that_fit, _MOST_PANELS_ACROSS))
    label_room = groups.label_room(width)
    size = (0.6 + n_across * (width + max(label_room, 0.2)), n_down * (_PANEL_HEIGHT + label_room))
    title = f"Shares of the sense clusters of “{word}”"
    if by:
        title += f", by {by}"
    n_uses = sum(row["count"] for row in word_rows)
    legend = _legend(senses[0], groups)
    notes = _notes(n_uses, senses)
    if are_adjusted:
        notes.append(
            "These are not the counted shares. They are estimates of what the shares would be if "
            "the groups were alike in what is held fixed, such as their dates."
        )
    figure = captions.captioned_figure(size, title, legend, notes)

    grid = figure.subplots(n_down, n_across, sharey=True, squeeze=False)
    for axes in grid[:, 0]:
        axes.set_ylabel("Adjusted share" if are_adjusted else "Share of the word's uses", size=9)
    panels = grid.ravel()
    for axes, sense_rows in zip(panels, senses, strict=False):
        _draw_shares(axes, sense_rows, groups)
        _label_panel(axes, sense_rows[0], width)
        groups.label(axes, width)
    for spare_axes in panels[len(senses) :]:
        spare_axes.set_visible(False)
    figures.save(figure, path)


def _split_by_sense(rows: list[Row]) -> list[list[Row]]:
    """The rows of each sense cluster, in the order in which the clusters first appear."""
    rows_by_sense: dict[str, list[Row]] = {}
    for row in rows:
        rows_by_sense.setdefault(row["kind"], []).append(row)
    return list(rows_by_sense.values())


def _draw_shares(axes: Axes, rows: list[Row], groups: GroupAxis) -> None:
    """Draw a sense cluster's share in each group. A share with no interval is an open point."""
    x = groups.positions
    shares = column(rows, "share")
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
    axes.plot(x, np.where(has_interval, shares, np.nan), "o-", linewidth=line_width, **style)
    axes.plot(x[~has_interval], shares[~has_interval], "o", markerfacecolor="white", **style)
    axes.vlines(x, low, high, color=_COLOUR, linewidth=0.8)


def _label_panel(axes: Axes, row: Row, width: float) -> None:
    """Give a panel, `width` inches wide, the title of this row's cluster and a scale in percent."""
    title = row["kind"]
    if title.isdecimal():  # The user has not named the cluster, so its distinctive words stand in.
        title += ": " + ", ".join(map(str, row["words"][:3]))
    n_characters = int(width * _CHARACTERS_PER_INCH)
    lines = textwrap.wrap(figures.escape(title), n_characters, max_lines=2, placeholder="…")
    axes.set_title("\n".join(lines), loc="left", size=9, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.yaxis.set_major_formatter(PercentFormatter(xmax=1, decimals=0))
    axes.tick_params(labelsize=8)
    axes.set_ylim(0, 1)


def _legend(rows: list[Row], groups: GroupAxis) -> dict[str, Artist]:
    """The marks, by their labels. Any cluster's `rows` will do, as all lack the same intervals."""
    legend: dict[str, Artist] = {
        "Share of the word's uses": captions.sample_point(_COLOUR, is_joined=groups.is_ordered),
        captions.INTERVAL_LABEL: captions.sample_bar(_COLOUR),
    }
    if any(row["share"] is not None and row["low"] is None for row in rows):
        label = "Share in a group with too few documents or sources for an interval"
        legend[label] = captions.sample_point(_COLOUR, is_open=True)
    return legend


def _notes(n_uses: int, senses: list[list[Row]]) -> list[str]:
    notes = [
        f"The word has {counted(n_uses, 'use')}. Each panel is a sense cluster: a set of uses with "
        "similar contexts, which may be a sense, a topic or a fixed phrase."
    ]
    if any(rows[0]["kind"].isdecimal() for rows in senses):
        notes.append("The words after a cluster's number are the context words that set it apart.")
    notes.append(captions.INTERVAL_NOTE)
    if any(row["share"] is None for row in senses[0]):
        notes.append("A group has no point if it has no uses that could be counted.")
    return notes
