"""A panel for each kind of a word's use, with its share in each group."""

import textwrap
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..runtime.errors import warn
from . import figures
from .traces import COLOURS, Row, column, ticks

_MOST = 16  # panels


def _panel(axes: Any, x: Any, rows: list[Row], ordered: bool) -> None:
    share, low, high = (column(rows, name) for name in ("share", "low", "high"))
    sure, colour = np.isfinite(low), COLOURS[0]
    # Points on the frame are drawn whole. The layout would take an empty line to be far away.
    points = {"color": colour, "ms": 3.5, "clip_on": False, "in_layout": False}
    axes.plot(x, np.where(sure, share, np.nan), "o-", lw=1.3 * ordered, **points)
    axes.plot(x[~sure], share[~sure], "o", mfc="white", **points)
    lone = ~(np.append(sure[1:], False) | np.append(False, sure[:-1])) | (not ordered)
    axes.vlines(x[lone], low[lone], high[lone], color=colour, lw=1)
    if ordered:
        axes.fill_between(x, low, high, color=colour, alpha=0.15, lw=0)
    words = ", ".join(map(str, rows[0]["words"][:3]))
    title = f"{rows[0]['kind']}: {words}" if rows[0]["kind"].isdecimal() else rows[0]["kind"]
    lines = textwrap.wrap(figures.lettering(title), 24, max_lines=2, placeholder="…")
    axes.set_title("\n".join(lines), loc="left", size=9, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.tick_params(labelsize=8)
    axes.set_ylim(0, 1)


def draw(rows: list[Row], by: str, middles: list[float] | None, path: Path) -> None:
    word, tables = rows[0]["word"], dict[str, list[Row]]()
    for row in (row for row in rows if row["word"] == word):
        tables.setdefault(row["kind"], []).append(row)
    kinds = list(tables.values())[:_MOST]
    if sum(map(len, kinds)) < len(rows):
        warn(f"{path} has only the first word, and {_MOST} kinds at most.")
    numeric = middles is not None and not isinstance(rows[0]["group"], str)
    x = np.array(middles if numeric else range(len(kinds[0])), float)
    down = -(-len(kinds) // 4)
    across = -(-len(kinds) // down)
    figure = Figure(figsize=(max(1.8 * across, 6.5), 1.1 + 1.8 * down), layout="constrained")
    grid = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
    for axes, own in zip(grid, kinds, strict=False):
        _panel(axes, x, own, middles is not None)
        ticks(axes, x, [row["span"] for row in own], numeric, 12 // across)
    for axes in grid[len(kinds) :]:
        axes.set_visible(False)
    title = f"Kinds of use of “{word}”{f', by {by}' if by else ''}"
    figure.suptitle(figures.lettering(title), x=0.01, ha="left", size=11, parse_math=False)
    figure.supylabel("Share of the word's uses", size=9)
    note = f"{sum(row['count'] for own in tables.values() for row in own):,} uses. "
    note += "Shades and bars: 95% intervals for another such sample."
    if any(row["share"] is not None and row["low"] is None for row in kinds[0]):
        note += " Open points: too few documents for one."
    figure.supxlabel(note, size=8, color="0.35")
    figures.save(figure, path)
