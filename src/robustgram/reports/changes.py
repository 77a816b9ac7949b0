"""The figure of `compare`: a table of the words whose use differs most between two sides.

A row has a word, its effect with an interval, and its count and neighbours on each side. The rows
of results call a neighbour "firm" if it is stable under resampling of the documents, and the others
are written after the word "perhaps". A row has a `flag` if one phrase or a few sources explain it.
"""

from pathlib import Path
from typing import Any

from matplotlib.axes import Axes

from ..runtime.tables import describe_neighbours
from . import captions, figures
from .estimates import draw_estimate, legend_of_estimates
from .panels import Row

_MOST_ROWS = 30  # as many as the table in the terminal has by default
_CAUTION_MARK = "†"  # a star after a word would look like a pattern
_NEIGHBOURS_WIDTH = 44  # about as many characters as a column of neighbours has room for
_SIDE_COLOURS = {"a": "#3d5a80", "b": "#2d6a4f"}
# The headings of the sides, where each word has sides of its own.
_GENERAL_HEADINGS = {
    "before": "Uses and neighbours before the change",
    "after": "Uses and neighbours after the change",
    "one group": "In the group that differs most",
    "the others": "In all the other groups",
}
_CELL_STYLE: dict[str, Any] = {"parse_math": False, "va": "center", "clip_on": True}


def draw(changes: list[Row], a: str, b: str, by: str, fdr: float, path: Path) -> None:
    """Draw the first of the `changes`, with significant ones first.

    `a` and `b` name the sides. `by` names the column that has the groups, or is "". `fdr` is the
    false discovery rate at which a word is significant.
    """
    tested = [row for row in changes if row["effect"] is not None]
    tested.sort(key=lambda row: not row["significant"])
    rows = tested[:_MOST_ROWS]

    has_own_sides = any((row["a"], row["b"]) != (a, b) for row in rows)
    title = "How much the use of each word differs"
    if not has_own_sides:
        title += f" between {a} and {b}"
    if by:
        title += f", by {by}"
    size = (12.5, 1.1 + 0.34 * len(rows))
    notes = _notes(rows, has_own_sides, n_tested=len(tested))
    legend = legend_of_estimates(rows, "Effect", fdr)
    figure = captions.captioned_figure(size, title, legend, notes)
    word_axes, effect_axes, a_axes, b_axes = figure.subplots(
        1, 4, width_ratios=[1.5, 2.4, 4.3, 4.3], sharey=True
    )
    _draw_words(word_axes, rows)
    _draw_effects(effect_axes, rows)
    _draw_side(a_axes, rows, "a", a, has_own_sides)
    _draw_side(b_axes, rows, "b", b, has_own_sides)
    for text_axes in (word_axes, a_axes, b_axes):
        text_axes.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.6))  # with the first row at the top
        text_axes.axis("off")
    figures.save(figure, path)


def _draw_words(axes: Axes, rows: list[Row]) -> None:
    for y, row in enumerate(rows):
        label = figures.escape(row["word"])
        if row["flag"]:
            label += _CAUTION_MARK
        axes.text(1, y, label, ha="right", weight="bold", **_CELL_STYLE)


def _draw_effects(axes: Axes, rows: list[Row]) -> None:
    for y, row in enumerate(rows):
        draw_estimate(axes, y, row["effect"], row)
    axes.set_title("Effect", loc="left", size=11)
    axes.set_xlabel("0 = same contexts, 1 = unrelated", size=9)
    axes.axvline(0, color="0.8", zorder=0)
    axes.set_xlim(right=max(axes.get_xlim()[1], 1))  # so that a small effect looks small
    axes.set_yticks([])
    axes.spines[["top", "right", "left"]].set_visible(False)


def _draw_side(axes: Axes, rows: list[Row], side: str, side_name: str, has_own_sides: bool) -> None:
    """Write each word's count and neighbours on one `side`, which is "a" or "b"."""
    colour = _SIDE_COLOURS[side]
    for y, row in enumerate(rows):
        count = row[f"count_{side}"]
        neighbours = figures.escape(_neighbours_text(row, side, side_name))
        axes.text(0.15, y, f"{count:,}", ha="right", color="0.4", size=9, **_CELL_STYLE)
        axes.text(0.18, y, neighbours, color=colour, **_CELL_STYLE)
    title = f"Uses and neighbours: {figures.escape(side_name)}"
    if has_own_sides:
        title = _GENERAL_HEADINGS.get(side_name, title)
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


def _notes(rows: list[Row], has_own_sides: bool, n_tested: int) -> list[str]:
    notes = [
        "The effect says how much a word's contexts differ between the two sides.",
        captions.INTERVAL_NOTE,
    ]
    if len(rows) < n_tested:
        notes.insert(0, f"The figure has room for only the first {len(rows)} words of the list.")
    if has_own_sides:
        notes.append(
            "For each word, the texts are divided into the two sides on which that word differs "
            "most. So the sides vary from row to row. The grey numbers count the word's uses."
        )
    notes.append(
        "Neighbours are the words that are used most like the word on that side. Those after "
        "“perhaps” might not come back in another sample of such texts."
    )
    if any(row["flag"] for row in rows):
        notes.append(
            f"A {_CAUTION_MARK} marks a word whose difference may be due to one phrase, one "
            "document or a few sources."
        )
    return notes
