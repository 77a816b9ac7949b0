"""The figure of `keywords`: a panel for each group, with the log ratios of its first words."""

import textwrap
from pathlib import Path

from matplotlib.axes import Axes

from . import captions, figures
from .estimates import draw_estimate, legend_of_estimates
from .panels import Row, grid_shape

MOST_PANELS = 12
_MOST_PANELS_ACROSS = 3
_MOST_WORDS = 15  # in a panel
_LONGEST_WORD = 32  # characters
_TITLE_WIDTH = 36  # characters
# Sizes in inches
_PANEL_WIDTH = 4.0
_WORD_HEIGHT = 0.2
_PANEL_MARGINS = 0.9


def draw(
    rows: list[Row], headings: list[str], by: str, fdr: float, are_adjusted: bool, path: Path
) -> None:
    """Draw the significant words under their `headings`, which each row has as its "heading".

    If no word is significant, the first words are drawn. `by` names the column that has the groups,
    or is "". `are_adjusted` says that the log ratios hold some column fixed.
    """
    candidates = [row for row in rows if row["significant"]] or rows[:_MOST_WORDS]
    panels = []
    for heading in headings or dict.fromkeys(row["heading"] for row in candidates):
        panels.append([row for row in candidates if row["heading"] == heading][:_MOST_WORDS])
    n_lines = max(map(len, panels))

    notes = [
        "A log ratio of 1 means that the word is twice as frequent in the group as in the rest of "
        "the texts, 2 means four times, and −1 means half.",
        captions.INTERVAL_NOTE,
    ]
    if not headings:
        notes.insert(0, "No word differs beyond chance. These come nearest, and are no finding.")
    elif sum(map(len, panels)) < len(candidates):
        notes.insert(0, "The figure has room for only the first of the significant words.")
    if any(row["heading"] == row["group"] for row in candidates):
        notes.append("For a rise or a fall, the group is the later half of the periods.")
    if are_adjusted:
        notes.append("Only documents that are alike in what is held fixed are compared.")

    n_down, n_across = grid_shape(len(panels), _MOST_PANELS_ACROSS)
    size = (n_across * _PANEL_WIDTH, n_down * (_PANEL_MARGINS + n_lines * _WORD_HEIGHT))
    title = f"Key words, by {by}" if by else "Key words of two corpora"
    legend = legend_of_estimates(candidates, "Log ratio", fdr)
    figure = captions.captioned_figure(size, title, legend, notes)
    grid = figure.subplots(n_down, n_across, squeeze=False).ravel()
    for axes, words in zip(grid, panels, strict=False):
        _draw_panel(axes, words, n_lines)
    for spare_axes in grid[len(panels) :]:
        spare_axes.set_visible(False)
    figures.save(figure, path)


def _draw_panel(axes: Axes, rows: list[Row], n_lines: int) -> None:
    for y, row in enumerate(rows):
        draw_estimate(axes, y, row["log_ratio"], row)
    labels = [figures.shorten(row["word"], _LONGEST_WORD) for row in rows]
    axes.set_yticks(range(len(rows)), labels, parse_math=False)
    axes.set_ylim(n_lines - 0.4, -0.6)  # with the first word at the top
    axes.axvline(0, color="0.8", zorder=0)

    heading = figures.escape(rows[0]["heading"])
    lines = textwrap.wrap(heading[0].upper() + heading[1:], _TITLE_WIDTH, max_lines=2)
    axes.set_title("\n".join(lines), loc="left", size=10, parse_math=False)
    axes.set_xlabel("Log ratio", size=9)
    axes.tick_params(labelsize=9)
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right", "left"]].set_visible(False)
