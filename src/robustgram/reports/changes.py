"""The figure of `compare`: a table of the words whose use differs most between two sides.

A row has a word, its effect with an interval, and its count and neighbours on each side. The rows
of results call a neighbour "firm" if it is stable under resampling of the documents, and the others
are written after the word "perhaps". A row has a `flag` if one phrase or a few sources explain it.
"""

from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..runtime.tables import describe_neighbours
from . import figures
from .panels import NOTE_COLOUR, Row

_MOST_ROWS = 14
_NEIGHBOURS_WIDTH = 36  # about as many characters as a column of neighbours has room for
_SIGNIFICANT_COLOUR = "#b5482a"
_NOT_SIGNIFICANT_COLOUR = "#77736b"
_SIDE_COLOURS = {"a": "#3d5a80", "b": "#2d6a4f"}
_CELL_STYLE: dict[str, Any] = {"parse_math": False, "va": "center", "clip_on": True}


def draw(changes: list[Row], a: str, b: str, path: Path) -> None:
    """Draw the first of the `changes`, with significant ones first. `a` and `b` name the sides."""
    tested = [row for row in changes if row["effect"] is not None]
    tested.sort(key=lambda row: not row["significant"])
    rows = tested[:_MOST_ROWS]

    figure = Figure(figsize=(11, 1.5 + 0.34 * len(rows)), layout="constrained")
    word_axes, effect_axes, a_axes, b_axes = figure.subplots(
        1, 4, width_ratios=[1.5, 2.2, 3.6, 3.6], sharey=True
    )
    _draw_words(word_axes, rows)
    _draw_effects(effect_axes, rows)
    _draw_side(a_axes, rows, "a", a)
    _draw_side(b_axes, rows, "b", b)
    for text_axes in (word_axes, a_axes, b_axes):
        text_axes.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.6))  # with the first row at the top
        text_axes.axis("off")
    figure.supxlabel(_note(rows), size=9, color=NOTE_COLOUR)
    figures.save(figure, path)


def _draw_words(axes: Axes, rows: list[Row]) -> None:
    for y, row in enumerate(rows):
        label = figures.escape(row["word"])
        if row["flag"]:
            label += "*"
        axes.text(1, y, label, ha="right", weight="bold", **_CELL_STYLE)


def _draw_effects(axes: Axes, rows: list[Row]) -> None:
    """Draw each effect as a point on its interval. The point is filled if it is significant."""
    for y, row in enumerate(rows):
        if row["significant"]:
            colour = _SIGNIFICANT_COLOUR
            fill = colour
        else:
            colour = _NOT_SIGNIFICANT_COLOUR
            fill = "white"
        axes.plot([row["low"], row["high"]], [y, y], color=colour)
        axes.plot(row["effect"], y, "o", color=colour, markerfacecolor=fill)
    axes.set_title("Effect", loc="left", size=11)
    axes.axvline(0, color="0.8", zorder=0)
    axes.set_yticks([])
    axes.spines[["top", "right", "left"]].set_visible(False)


def _draw_side(axes: Axes, rows: list[Row], side: str, side_name: str) -> None:
    """Write each word's count and neighbours on one `side`, which is "a" or "b"."""
    colour = _SIDE_COLOURS[side]
    for y, row in enumerate(rows):
        count = row[f"count_{side}"]
        neighbours = figures.escape(_neighbours_text(row, side, side_name))
        axes.text(0.12, y, f"{count:,}", ha="right", color="0.4", size=9, **_CELL_STYLE)
        axes.text(0.15, y, neighbours, color=colour, **_CELL_STYLE)
    title = f"{figures.escape(side_name)}: uses and neighbours"
    axes.set_title(title, loc="left", color=colour, weight="bold", size=11, parse_math=False)


def _neighbours_text(row: Row, side: str, heading: str) -> str:
    """Up to three neighbours, or fewer if a word would be cut at the column's edge.

    `side` is "a" or "b", and `heading` is its column's title. With over two groups, each word has
    sides of its own, under a general heading such as "before". The text then starts with the name
    of this word's side.
    """
    side_name = row[side]
    prefix = "" if side_name == heading else f"{side_name}: "
    neighbours = row[f"neighbours_{side}"]
    stable_neighbours = row[f"firm_{side}"]
    for n_neighbours in (3, 2, 1):
        text = prefix + describe_neighbours(neighbours[:n_neighbours], stable_neighbours)
        if len(text) <= _NEIGHBOURS_WIDTH:
            break
    return text


def _note(rows: list[Row]) -> str:
    note = "Lines are 95% confidence intervals. Filled points are significant."
    if any(row["flag"] for row in rows):
        note += " *One phrase or a few sources explain it."
    note += "\nNeighbours before “perhaps” are firm: another such sample would likely have them."
    return note
