"""The figure of `frequency`: a panel for each word, with its rate in each group."""

from pathlib import Path

import numpy as np

from ..runtime.errors import warn
from . import captions, figures
from .group_axis import GroupAxis
from .group_panels import MOST_PANELS, GroupPanels, draw_estimates, legend_of_groups
from .panels import Row, column


def draw(
    rows: list[Row], by: str, middles: list[float] | None, are_adjusted: bool, path: Path
) -> None:
    """Draw the first words' rates. There is a row for each word and group.

    `by` names the column that has the groups, or is "". `middles` has the middle of each group's
    range of values, or is None if the groups have no order. `are_adjusted` says that the test holds
    some column fixed.
    """
    rows_by_word: dict[object, list[Row]] = {}
    for row in rows:
        rows_by_word.setdefault(row["word"], []).append(row)
    words = list(rows_by_word.values())[:MOST_PANELS]
    if len(words) < len(rows_by_word):
        warn(
            f"The figure {path} has room for only the first {MOST_PANELS} words. To draw others, "
            "ask about them apart."
        )

    groups = GroupAxis.from_rows(words[0], by, middles)
    legend = legend_of_groups(words[0], groups, "rate", "Uses per million tokens")
    notes = [captions.INTERVAL_NOTE]
    if len(words) > 1:
        notes.append("The vertical scale differs from one panel to the next.")
    if any((column(word_rows, "high") > _top_of_scale(word_rows)).any() for word_rows in words):
        notes.append("An interval that reaches the top of its panel goes on beyond it.")
    if are_adjusted:
        notes.append(
            "The rates are the plain ones. The verdict above a panel compares only documents that "
            "are alike in what is held fixed, such as their dates."
        )
    title = f"How often each word is used, by {by}" if by else "How often each word is used"
    panels = GroupPanels(groups, len(words), title, legend, notes, share_scale=False)
    for axes in panels.first_column:
        axes.set_ylabel("Uses per million tokens", size=9)
    for axes, word_rows in zip(panels.axes, words, strict=True):
        draw_estimates(axes, word_rows, "rate", groups)
        panels.label(axes, _title_of(word_rows[0]))
        axes.set_ylim(0, _top_of_scale(word_rows))
        axes.ticklabel_format(axis="y", style="plain")
    figures.save(panels.figure, path)


def _top_of_scale(rows: list[Row]) -> float:
    """Room for most intervals. That of a very small group would squeeze the others flat."""
    highest_rate = np.nan_to_num(column(rows, "rate")).max()
    highs = np.nan_to_num(column(rows, "high"))
    limit = max(2 * highest_rate, np.median(highs))
    top = max(min(highs.max(), limit), highest_rate)
    return float(1.05 * top) or 1.0


def _title_of(row: Row) -> str:
    if row.get("q") is None:
        return str(row["word"])
    verdict = row["difference"] if row["significant"] else "could be chance"
    return f"{row['word']}: {verdict}"
