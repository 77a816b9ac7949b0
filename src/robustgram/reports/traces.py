"""The figure of `trace`: words followed through periods or other groups.

Each word has a stack of panels. The lowest has bars, with the word's rate in each group. Above it
is a panel for each target, which is a word of --against or an axis. Such a panel has a line with
confidence intervals, and a grey band in which 90% of words of similar frequency would stay.
"""

import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from ..runtime.arrays import Key
from ..runtime.errors import warn
from . import captions, figures
from .group_axis import GroupAxis
from .panels import COLOURS, Row, column, grid_shape

# A word's rows by target, with a row for each group. The only key is None if there are no targets.
_RowsByTarget: TypeAlias = dict[Key | None, list[Row]]
_Poles: TypeAlias = tuple[list[Key], list[Key]]  # the words of --towards, and of --away-from

_MOST_WORDS = 9
_MOST_WORDS_ACROSS = 3
_MOST_AGAINST = 6
_LINE_COLOUR = COLOURS[0]
_BAND_COLOUR = "0.88"
_RATE_COLOUR = "#d9b679"
# Sizes in inches
_TARGET_HEIGHT = 1.8
_RATE_HEIGHT = 1.2
_NARROWEST_PANEL = 3.4
_WIDEST_TIER = 13.0  # of the panels that stand side by side
_LONE_PANEL = 6.1
_SCALE_WIDTH = 0.9  # of the numbers and the label to the left of a panel
_CHARACTERS_PER_INCH = 12  # of a panel's title


def draw(
    rows: list[Row],
    by: str,
    middles: list[float] | None,
    drift: str,
    poles: _Poles | None,
    path: Path,
) -> None:
    """Draw the first words of a trace, which has a row for each word, group and target.

    `by` names the column that has the groups. `middles` has the middle of each group's range of
    values, or is None if the groups have no order. `drift` is "keep" if the general change was left
    in the similarities. If there are `poles`, the last target is the axis between them.
    """
    rows_by_word = _split_by_word_and_target(rows)
    words = list(rows_by_word)
    first_rows = rows_by_word[words[0]]
    against = [target for target in first_rows if target is not None]
    axis = against.pop() if poles else None
    if len(words) > _MOST_WORDS or len(against) > _MOST_AGAINST:
        warn(
            f"The figure {path} has room for only the first {_MOST_WORDS} words, and the first "
            f"{_MOST_AGAINST} words of --against. To see the others, draw them in another figure."
        )
    words = words[:_MOST_WORDS]
    groups = GroupAxis.from_rows(next(iter(first_rows.values())), by, middles)
    n_that_fit = int(_WIDEST_TIER // max(groups.least_width, _NARROWEST_PANEL))
    # A tier is one row of words.
    n_tiers, n_across = grid_shape(len(words), min(n_that_fit, _MOST_WORDS_ACROSS))
    width = max(groups.least_width, _NARROWEST_PANEL if n_across > 1 else _LONE_PANEL)
    stack = _Stack(groups, against[:_MOST_AGAINST], axis, poles, width)

    label_room = groups.label_room(width)
    figure_width = n_across * (width + max(_SCALE_WIDTH, label_room))
    figure_height = n_tiers * (sum(stack.heights) + label_room + 0.5)
    drawn_rows = [
        row for word in words for target in stack.targets for row in rows_by_word[word][target]
    ]
    figure = captions.captioned_figure(
        (figure_width, figure_height),
        _title(words, by, has_targets=bool(stack.targets)),
        _legend(stack, drawn_rows),
        _notes(stack, drawn_rows, drift),
    )

    n_panels = len(stack.heights)
    cells = figure.add_gridspec(n_tiers * n_panels, n_across, height_ratios=stack.heights * n_tiers)
    stacks = []
    for word_number, word in enumerate(words):
        tier, grid_column = divmod(word_number, n_across)
        grid_rows = range(tier * n_panels, (tier + 1) * n_panels)
        panels = [figure.add_subplot(cells[grid_row, grid_column]) for grid_row in grid_rows]
        stack.draw(panels, word, rows_by_word[word])
        stacks.append(panels)
    stack.share_scales(stacks)
    figures.save(figure, path)


def _split_by_word_and_target(rows: list[Row]) -> dict[Key, _RowsByTarget]:
    rows_by_word: dict[Key, _RowsByTarget] = {}
    for row in rows:
        rows_by_target = rows_by_word.setdefault(row["word"], {})
        rows_by_target.setdefault(row["against"], []).append(row)
    return rows_by_word


@dataclass(frozen=True)
class _Stack:
    """The panels that each word has, from the top: the words of --against, any axis, the rates."""

    groups: GroupAxis
    against: list[Key]
    axis: Key | None
    poles: _Poles | None
    width: float  # of a panel, in inches

    @property
    def targets(self) -> list[Key]:
        return self.against if self.axis is None else [*self.against, self.axis]

    @property
    def heights(self) -> list[float]:
        if not self.targets:
            return [_TARGET_HEIGHT]  # since the rates are then all that there is to see
        return [_TARGET_HEIGHT] * len(self.targets) + [_RATE_HEIGHT]

    def draw(self, panels: list[Axes], word: Key, rows_by_target: _RowsByTarget) -> None:
        *target_panels, rate_panel = panels
        name = _quote(word, rows_by_target)
        for axes, target in zip(target_panels, self.targets, strict=True):
            axes.sharex(rate_panel)
            axes.tick_params(labelbottom=False)
            _draw_target(axes, rows_by_target[target], self.groups)
            if self.poles and target == self.axis:
                self._label_panel(axes, f"Position of {name} between two poles", "Position")
                self._label_poles(axes, self.poles)
            else:
                self._label_panel(axes, f"Similarity of {name} to “{target}”", "Similarity")

        rates = column(next(iter(rows_by_target.values())), "rate")
        bar_width = 0.8 * self.groups.smallest_gap
        rate_panel.bar(self.groups.positions, rates, width=bar_width, color=_RATE_COLOUR)
        self._label_panel(rate_panel, f"Frequency of {name}", "Uses per\nmillion tokens")
        self.groups.label(rate_panel, self.width)

    def share_scales(self, stacks: list[list[Axes]]) -> None:
        """Give all similarities one scale, and all positions on the axis another."""
        n_against = len(self.against)
        similarity_panels = [axes for panels in stacks for axes in panels[:n_against]]
        limits = [axes.get_ylim() for axes in similarity_panels]
        for axes in similarity_panels:
            axes.set_ylim(np.min(limits), np.max(limits))
        if self.axis is not None:
            axis_panels = [panels[n_against] for panels in stacks]
            # 0 lies in the middle, and each end has room for the name of its pole.
            reach = 1.35 * np.abs([axes.get_ylim() for axes in axis_panels]).max()
            for axes in axis_panels:
                axes.set_ylim(-reach, reach)

    def _label_panel(self, axes: Axes, title: str, measure: str) -> None:
        lines = self._wrap(title, most_lines=2)
        axes.set_title(lines, loc="left", size=10, parse_math=False)
        axes.set_ylabel(measure, size=9)
        axes.tick_params(labelsize=8)
        axes.spines[["top", "right"]].set_visible(False)

    def _label_poles(self, axes: Axes, poles: _Poles) -> None:
        towards, away_from = (", ".join(map(str, pole)) for pole in poles)
        style: dict[str, Any] = {"transform": axes.transAxes, "size": 9, "parse_math": False}
        axes.text(0.01, 0.99, self._wrap(f"↑ More like {towards}", 1), va="top", **style)
        axes.text(0.01, 0.02, self._wrap(f"↓ More like {away_from}", 1), va="bottom", **style)

    def _wrap(self, text: str, most_lines: int) -> str:
        n_characters = int(self.width * _CHARACTERS_PER_INCH)
        one_line = figures.escape(text)
        return textwrap.fill(one_line, n_characters, max_lines=most_lines, placeholder=" …")


def _quote(word: Key, rows_by_target: _RowsByTarget) -> str:
    """A word in quotation marks. An average, which the figure's title spells out, has none."""
    is_average = any(row.get("weights") for rows in rows_by_target.values() for row in rows)
    return "the listed words" if is_average else f"“{word}”"


def _draw_target(axes: Axes, rows: list[Row], groups: GroupAxis) -> None:
    """Draw a word's similarities to one target, with their intervals, on the grey band."""
    x = groups.positions
    axes.use_sticky_edges = False  # or the scale would end at the very edge of a grey box
    _draw_band(axes, rows, groups)
    axes.axhline(0, color="0.6", linewidth=0.6, zorder=1.5)
    axes.vlines(x, column(rows, "low"), column(rows, "high"), color=_LINE_COLOUR, linewidth=0.8)
    line_width = 1.4 if groups.is_ordered else 0
    similarities = column(rows, "similarity")
    axes.plot(x, similarities, "o-", color=_LINE_COLOUR, markersize=4, linewidth=line_width)


def _draw_band(axes: Axes, rows: list[Row], groups: GroupAxis) -> None:
    """Draw the range of words of similar frequency. A group that no band reaches gets a box."""
    x = groups.positions
    low = column(rows, "usual_low")
    high = column(rows, "usual_high")
    if groups.is_ordered:
        axes.fill_between(x, low, high, color=_BAND_COLOUR, linewidth=0)
    has_range = ~np.isnan(low)
    has_box = has_range & groups.isolated(has_range)
    heights = (high - low)[has_box]
    axes.bar(x[has_box], heights, 0.6 * groups.smallest_gap, low[has_box], color=_BAND_COLOUR)


def _title(words: list[Key], by: str, has_targets: bool) -> str:
    measure = "Use and frequency" if has_targets else "Frequency"
    return f"{measure} by {by}: {', '.join(map(str, words))}"


def _has_band(rows: list[Row]) -> bool:
    return any(row["usual_low"] is not None for row in rows)


def _legend(stack: _Stack, rows: list[Row]) -> dict[str, Artist]:
    """The marks of the figure, by their labels. `rows` are those of the targets' panels."""
    legend: dict[str, Artist] = {}
    if stack.targets:
        measures = ["similarity"] if stack.against else []
        if stack.poles:
            measures.append("position between the poles")
        label = " or ".join(measures).capitalize()
        legend[label] = captions.sample_point(_LINE_COLOUR, is_joined=stack.groups.is_ordered)
        legend[captions.INTERVAL_LABEL] = captions.sample_bar(_LINE_COLOUR)
    if _has_band(rows):
        others = "random lists of words" if any(row.get("weights") for row in rows) else "words"
        legend[f"How far 90% of {others} of similar frequency move"] = Patch(color=_BAND_COLOUR)
    legend["Uses per million tokens"] = Patch(color=_RATE_COLOUR)
    return legend


def _notes(stack: _Stack, rows: list[Row], drift: str) -> list[str]:
    """The sentences under the figure. `rows` are those of the targets' panels."""
    notes = []
    if stack.against:
        notes.append(
            "A similarity says how much two words are used alike. It goes from −1 to 1, and at or "
            "below 0 the two are unrelated."
        )
    if stack.poles:
        notes.append(
            "A position of 0 means that a word is used no more like one pole than the other."
        )
    if _has_band(rows):
        notes.append(
            "Most words move a little. The grey band shows where a point would lie if the word "
            "strayed from its average no further than 90% of words of similar frequency do, so a "
            "point outside the band is unusual. Those words are measured in each group, which is "
            "why the band's height and width vary."
        )
    if stack.targets:
        notes.append(captions.INTERVAL_NOTE)
        treatment = "has not been subtracted" if drift == "keep" else "has been subtracted"
        notes.append(f"The general change of the language between the groups {treatment}.")
    if any(row["similarity"] is None for row in rows):
        notes.append("A group has no point if the word has too few uses or documents there.")
    notes.append("A token is one word of running text.")
    return notes
