"""The figure of `trace`: words followed through periods or other groups.

Each word has a panel of bars, with its rate in each group. If the trace compares the words with
targets, which are the words of --against or an axis, a panel above has a line for each target.
Dotted lines beside it show the usual range, in which 90% of words of similar frequency would stay.
"""

from math import ceil
from pathlib import Path
from typing import TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..runtime.arrays import Bools, Doubles, Key
from ..runtime.errors import warn
from . import figures
from .group_axis import GroupAxis
from .panels import COLOURS, NOTE_COLOUR, Row, column

# A word's rows by target, with a row for each group. The only key is None if there are no targets.
_RowsByTarget: TypeAlias = dict[Key | None, list[Row]]

_MOST_WORDS = 9
_MOST_WORDS_ACROSS = 3
_MOST_TARGETS = len(COLOURS)
_MARKERS = "osD^vP"  # one for each colour, so that the lines can be told apart in grey print too


def draw(rows: list[Row], by: str, middles: list[float] | None, drift: str, path: Path) -> None:
    """Draw the first words of a trace, which has a row for each word, group and target.

    `by` names the column that has the groups. `middles` has the middle of each group's range of
    values, or is None if the groups have no order. `drift` is "keep" if the corpus-wide baseline
    was left in the similarities.
    """
    rows_by_word = _split_by_word_and_target(rows)
    words = list(rows_by_word)
    targets = list(rows_by_word[words[0]])
    if len(words) > _MOST_WORDS or len(targets) > _MOST_TARGETS:
        warn(f"{path} has only the first {_MOST_WORDS} words, and {_MOST_TARGETS} of --against.")
    words = words[:_MOST_WORDS]
    targets = targets[:_MOST_TARGETS]
    has_targets = targets != [None]
    groups = GroupAxis.from_rows(rows_by_word[words[0]][targets[0]], middles)

    grid = _Grid(len(words), has_targets)
    for word_number, word in enumerate(words):
        lines = [rows_by_word[word][target] for target in targets]
        is_leftmost = word_number % grid.n_across == 0
        rate_axes = grid.add_rate_panel(word_number)
        _draw_rates(rate_axes, lines[0], groups, by, is_leftmost)
        if has_targets:
            top_axes = grid.add_similarity_panel(word_number, rate_axes)
            _draw_similarities(top_axes, lines, groups, is_leftmost)
        else:
            top_axes = rate_axes
        top_axes.set_title(figures.escape(word), loc="left", style="italic", parse_math=False)
    if has_targets:
        _add_legend(grid.figure, grid.similarity_panels[0], targets)
        grid.figure.supxlabel(_note(drift), size=8, color=NOTE_COLOUR)
    figures.save(grid.figure, path)


def _split_by_word_and_target(rows: list[Row]) -> dict[Key, _RowsByTarget]:
    rows_by_word: dict[Key, _RowsByTarget] = {}
    for row in rows:
        rows_by_target = rows_by_word.setdefault(row["word"], {})
        rows_by_target.setdefault(row["against"], []).append(row)
    return rows_by_word


class _Grid:
    """A figure with room for each word's panels.

    The words fill it from the top left. A tier is one row of words, with one or two panels each.
    """

    def __init__(self, n_words: int, has_targets: bool) -> None:
        n_tiers = ceil(n_words / _MOST_WORDS_ACROSS)
        self.n_across = 2 if n_words == 4 else min(n_words, _MOST_WORDS_ACROSS)
        self.similarity_panels: list[Axes] = []
        if has_targets:
            tier_inches = 3.2
            tier_ratios = [3, 1]  # of the similarities' height to the rates'
        else:
            tier_inches = 1.8
            tier_ratios = [1]
        self._panels_per_word = len(tier_ratios)

        width = max(3.5 * self.n_across, 6.5)
        height = 0.9 + n_tiers * tier_inches
        self.figure = Figure(figsize=(width, height), layout="constrained")
        ratios = tier_ratios * n_tiers
        self._cells = self.figure.add_gridspec(len(ratios), self.n_across, height_ratios=ratios)

    def add_rate_panel(self, word_number: int) -> Axes:
        """Add a word's lower panel, which may be its only one."""
        tier, grid_column = divmod(word_number, self.n_across)
        bottom_row = (tier + 1) * self._panels_per_word - 1
        return self.figure.add_subplot(self._cells[bottom_row, grid_column])

    def add_similarity_panel(self, word_number: int, rate_axes: Axes) -> Axes:
        """Add a word's upper panel. All such panels have one scale, so words can be compared."""
        tier, grid_column = divmod(word_number, self.n_across)
        cell = self._cells[tier * self._panels_per_word, grid_column]
        first_panel = self.similarity_panels[0] if self.similarity_panels else None
        axes = self.figure.add_subplot(cell, sharex=rate_axes, sharey=first_panel)
        self.similarity_panels.append(axes)
        return axes


def _draw_rates(axes: Axes, rows: list[Row], groups: GroupAxis, by: str, is_leftmost: bool) -> None:
    axes.bar(groups.positions, column(rows, "rate"), width=0.8 * groups.smallest_gap, color="0.6")
    axes.set_xlabel(figures.escape(by), parse_math=False)
    if is_leftmost:
        axes.set_ylabel("Uses per\nmillion")
    groups.set_ticks(axes)
    axes.spines[["top", "right"]].set_visible(False)


def _draw_similarities(
    axes: Axes, lines: list[list[Row]], groups: GroupAxis, is_leftmost: bool
) -> None:
    """Draw a word's similarities to the targets. `lines` has the rows of each target."""
    for line_number, rows in enumerate(lines):
        x = groups.positions
        if not groups.is_ordered:
            # The targets stand side by side, in half of a group's width, so that no bars overlap.
            steps_from_centre = line_number - (len(lines) - 1) / 2
            x = x + steps_from_centre * 0.5 / len(lines)
        _draw_line(axes, x, rows, groups, line_number)
    axes.axhline(0, color="0.75", linewidth=0.8, zorder=0)
    if is_leftmost:
        axes.set_ylabel("Similarity")
    axes.tick_params(labelbottom=False)
    axes.spines[["top", "right"]].set_visible(False)


def _draw_line(
    axes: Axes, x: Doubles, rows: list[Row], groups: GroupAxis, line_number: int
) -> None:
    """Draw the similarities to one target at the positions `x` (n_groups,), with intervals."""
    colour = COLOURS[line_number]
    similarities = column(rows, "similarity")
    low = column(rows, "low")
    high = column(rows, "high")
    axes.plot(
        x,
        similarities,
        label=str(line_number),  # A line needs some label for `_add_legend` to find it.
        color=colour,
        marker=_MARKERS[line_number],
        markersize=4,
        linewidth=1.4 if groups.is_ordered else 0,
    )
    isolated = groups.isolated(has_point=~np.isnan(similarities))
    axes.vlines(x[isolated], low[isolated], high[isolated], color=colour, linewidth=1)
    for bound in ("usual_low", "usual_high"):
        _draw_dotted_bound(axes, x, column(rows, bound), isolated, groups, colour)
    if groups.is_ordered:
        axes.fill_between(x, low, high, color=colour, alpha=0.15, linewidth=0)


def _draw_dotted_bound(
    axes: Axes, x: Doubles, y: Doubles, isolated: Bools, groups: GroupAxis, colour: str
) -> None:
    """Draw one end of the range in which words of similar frequency move.

    `x`, `y` and `isolated` are (n_groups,). A group that no line reaches gets a short level stroke.
    """
    line_width = 1 if groups.is_ordered else 0
    axes.plot(x, y, ":", color=colour, linewidth=line_width, alpha=0.8)
    half_stroke = groups.smallest_gap / 8
    left = x[isolated] - half_stroke
    right = x[isolated] + half_stroke
    axes.hlines(y[isolated], left, right, colors=colour, linestyles=":", linewidth=1)


def _add_legend(figure: Figure, similarity_axes: Axes, targets: list[Key | None]) -> None:
    lines, _ = similarity_axes.get_legend_handles_labels()
    # The space is there because Matplotlib hides a label that starts with an underscore.
    labels = [f" {figures.escape(target)}" for target in targets]
    legend = figure.legend(lines, labels, loc="outside upper right", ncols=3, frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)


def _note(drift: str) -> str:
    treatment = "left in" if drift == "keep" else "taken out"
    return (
        "Shades and bars: 95% confidence intervals. A gap: too few uses.\n"
        "About 9 in 10 words of like frequency stay within the dotted lines. "
        f"The drift of all words is {treatment}."
    )
