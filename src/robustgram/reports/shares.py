"""The figure of `senses`: a panel for each sense cluster of a word, with its share in each group.

The rows of results call a sense cluster a "kind".
"""

from pathlib import Path

from matplotlib.ticker import PercentFormatter

from ..runtime.errors import counted, warn
from . import captions, figures
from .group_axis import GroupAxis
from .group_panels import MOST_PANELS, GroupPanels, draw_estimates, legend_of_groups
from .panels import Row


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
    senses = _split_by_sense(word_rows)[:MOST_PANELS]
    n_rows_drawn = sum(len(sense_rows) for sense_rows in senses)
    if n_rows_drawn < len(rows):
        warn(
            f"The figure {path} has room for only the first word, and for {MOST_PANELS} of its "
            "sense clusters. To draw another word, ask about that word alone."
        )

    groups = GroupAxis.from_rows(senses[0], by, middles)
    title = f"Shares of the sense clusters of “{word}”"
    if by:
        title += f", by {by}"
    n_uses = sum(row["count"] for row in word_rows)
    # Any cluster's rows will do for the legend, since all lack the same intervals.
    legend = legend_of_groups(senses[0], groups, "share", "Share of the word's uses")
    notes = _notes(n_uses, senses)
    if are_adjusted:
        notes.append(
            "These are not the counted shares. They are estimates of what the shares would be if "
            "the groups were alike in what is held fixed, such as their dates."
        )
    panels = GroupPanels(groups, len(senses), title, legend, notes, share_scale=True)
    for axes in panels.first_column:
        axes.set_ylabel("Adjusted share" if are_adjusted else "Share of the word's uses", size=9)
    for axes, sense_rows in zip(panels.axes, senses, strict=True):
        draw_estimates(axes, sense_rows, "share", groups)
        panels.label(axes, _title_of(sense_rows[0]))
        axes.yaxis.set_major_formatter(PercentFormatter(xmax=1, decimals=0))
        axes.set_ylim(0, 1)
    figures.save(panels.figure, path)


def _split_by_sense(rows: list[Row]) -> list[list[Row]]:
    """The rows of each sense cluster, in the order in which the clusters first appear."""
    rows_by_sense: dict[str, list[Row]] = {}
    for row in rows:
        rows_by_sense.setdefault(row["kind"], []).append(row)
    return list(rows_by_sense.values())


def _title_of(row: Row) -> str:
    title: str = row["kind"]
    if title.isdecimal():  # The user has not named the cluster, so its distinctive words stand in.
        title += ": " + ", ".join(map(str, row["words"][:3]))
    return title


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
