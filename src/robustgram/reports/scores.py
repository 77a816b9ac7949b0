"""The figure of `score`: each group's mean score, and beside it any corrected estimate."""

from pathlib import Path

from . import captions, figures
from .group_axis import GroupAxis
from .group_panels import GroupPanels, draw_estimates, legend_of_groups
from .panels import Row

_LEVEL = 0.05
_LONGEST_CONCEPT = 110  # characters


def draw(
    rows: list[Row],
    concept: str,
    counted_code: str,
    by: str,
    middles: list[float] | None,
    path: Path,
) -> None:
    """Draw a row for each group. `counted_code` is the code whose share was estimated, or "".

    `by` names the column that has the groups, or is "". `middles` has the middle of each group's
    range of values, or is None if the groups have no order.
    """
    groups = GroupAxis.from_rows(rows, by, middles)
    is_corrected = "corrected" in rows[0]
    title = f"Scores on {figures.shorten(concept, _LONGEST_CONCEPT)}"
    legend = legend_of_groups(rows, groups, "score", "Mean of the group's documents")
    notes = [
        "A score of 0 is the mean of all documents, and 1 is a standard deviation above it.",
        captions.INTERVAL_NOTE,
    ]
    if "p" in rows[0]:
        notes.append(
            "Almost any concept differs between periods and groups. A difference is remarkable if "
            "it is beyond chance, and also clearer than that of 95% of random concepts."
        )
    if is_corrected:
        notes.append("The corrected estimate is what coding every document would show.")

    panels = GroupPanels(groups, 1 + is_corrected, title, legend, notes, share_scale=False)
    score_axes = panels.axes[0]
    draw_estimates(score_axes, rows, "score", groups)
    score_axes.axhline(0, color="0.8", zorder=0)
    score_axes.set_ylabel("Score", size=9)
    panels.label(score_axes, _verdict(rows[0]))
    if is_corrected:
        estimates = [
            row | {"low": row["corrected_low"], "high": row["corrected_high"]} for row in rows
        ]
        draw_estimates(panels.axes[1], estimates, "corrected", groups)
        name = f"share of “{counted_code}”" if counted_code else "mean code"
        panels.label(panels.axes[1], f"Corrected {name}")
    figures.save(panels.figure, path)


def _verdict(row: Row) -> str:
    if "p" not in row:
        return ""
    if row["p"] > _LEVEL:
        return "The difference could be chance"
    difference = row["difference"][0].upper() + row["difference"][1:]
    return f"{difference}, {'and' if row['remarkable'] else 'but not'} remarkable"
