"""The figure of `senses`: a panel for each sense cluster of a word, with its share in each group.

The rows of results, and the figure's own texts, call a sense cluster a "kind" of use.
"""

import textwrap
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..runtime.errors import warn
from . import figures
from .group_axis import GroupAxis
from .panels import COLOURS, NOTE_COLOUR, Row, column

_MOST_PANELS = 16
_MOST_PANELS_ACROSS = 4
_TICK_INTERVALS_ACROSS = 12  # that the whole figure's width has room for
_TITLE_WIDTH = 24  # characters on a line of a panel's title
_COLOUR = COLOURS[0]


def draw(rows: list[Row], by: str, middles: list[float] | None, path: Path) -> None:
    """Draw the first word's sense clusters. There is a row for each word, cluster and group.

    `by` names the column that has the groups, or is "". `middles` has the middle of each group's
    range of values, or is None if the groups have no order.
    """
    word = rows[0]["word"]
    word_rows = [row for row in rows if row["word"] == word]
    senses = _split_by_sense(word_rows)[:_MOST_PANELS]
    n_rows_drawn = sum(len(sense_rows) for sense_rows in senses)
    if n_rows_drawn < len(rows):
        warn(f"{path} has only the first word, and {_MOST_PANELS} kinds at most.")

    figure = _figure_of_panels(senses, GroupAxis.from_rows(senses[0], middles))
    title = f"Kinds of use of “{word}”"
    if by:
        title += f", by {by}"
    figure.suptitle(figures.escape(title), x=0.01, ha="left", size=11, parse_math=False)
    figure.supylabel("Share of the word's uses", size=9)
    n_uses = sum(row["count"] for row in word_rows)
    figure.supxlabel(_note(n_uses, senses[0]), size=8, color=NOTE_COLOUR)
    figures.save(figure, path)


def _split_by_sense(rows: list[Row]) -> list[list[Row]]:
    """The rows of each sense cluster, in the order in which the clusters first appear."""
    rows_by_sense: dict[str, list[Row]] = {}
    for row in rows:
        rows_by_sense.setdefault(row["kind"], []).append(row)
    return list(rows_by_sense.values())


def _figure_of_panels(senses: list[list[Row]], groups: GroupAxis) -> Figure:
    """A figure with a panel for each sense cluster, in a grid that is as full as it can be."""
    n_down = ceil(len(senses) / _MOST_PANELS_ACROSS)
    n_across = ceil(len(senses) / n_down)
    width = max(1.8 * n_across, 6.5)
    height = 1.1 + 1.8 * n_down
    figure = Figure(figsize=(width, height), layout="constrained")
    panels = figure.subplots(n_down, n_across, sharey=True, squeeze=False).ravel()
    for axes, sense_rows in zip(panels, senses, strict=False):
        _draw_shares(axes, sense_rows, groups)
        _label_panel(axes, sense_rows[0])
        groups.set_ticks(axes, _TICK_INTERVALS_ACROSS // n_across)
    for spare_axes in panels[len(senses) :]:
        spare_axes.set_visible(False)
    return figure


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

    isolated = groups.isolated(has_interval)
    axes.vlines(x[isolated], low[isolated], high[isolated], color=_COLOUR, linewidth=1)
    if groups.is_ordered:
        axes.fill_between(x, low, high, color=_COLOUR, alpha=0.15, linewidth=0)


def _label_panel(axes: Axes, row: Row) -> None:
    """Give a panel the title of this row's sense cluster, and a scale in percent."""
    title = row["kind"]
    if title.isdecimal():  # The user has not named the cluster, so its distinctive words stand in.
        title += ": " + ", ".join(map(str, row["words"][:3]))
    lines = textwrap.wrap(figures.escape(title), _TITLE_WIDTH, max_lines=2, placeholder="…")
    axes.set_title("\n".join(lines), loc="left", size=9, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.yaxis.set_major_formatter(PercentFormatter(xmax=1, decimals=0))
    axes.tick_params(labelsize=8)
    axes.set_ylim(0, 1)


def _note(n_uses: int, sense_rows: list[Row]) -> str:
    """The note below the figure. Any cluster's rows will do, as all lack the same intervals."""
    note = f"{n_uses:,} uses. Shades and bars: 95% confidence intervals."
    if any(row["share"] is not None and row["low"] is None for row in sense_rows):
        note += " Open points: too few documents for one."
    return note
