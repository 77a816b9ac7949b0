"""The words that differ most, each between its neighbours on the two sides."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from ..runtime.tables import firm_first
from . import figures

_MOST, _LETTERS = 14, 36  # rows, and about what a column of neighbours has room for
_FOUND, _UNSURE, _SIDES = "#b5482a", "#77736b", ("#3d5a80", "#2d6a4f")


def _fitting(label: str, neighbours: list[Any], firm: list[Any]) -> str:
    """The label and up to three neighbours, so that no word is cut at the column's edge."""
    lines = [label + firm_first(neighbours[:size], firm) for size in (3, 2, 1)]
    return next((line for line in lines if len(line) <= _LETTERS), lines[-1])


def draw(changes: list[dict[str, Any]], a: str, b: str, path: Path) -> None:
    judged = (row for row in changes if row["change"] is not None)
    rows = sorted(judged, key=lambda row: not row["significant"])[:_MOST]
    figure = Figure(figsize=(11, 1.5 + 0.34 * len(rows)), layout="constrained")
    words, bars, before, after = figure.subplots(
        1, 4, width_ratios=[1.5, 2.2, 3.6, 3.6], sharey=True
    )
    plain: dict[str, Any] = {"parse_math": False, "va": "center", "clip_on": True}
    for at, row in enumerate(rows):
        words.text(
            1,
            at,
            figures.lettering(row["word"]) + ("*" if row["flag"] else ""),
            ha="right",
            weight="bold",
            **plain,
        )
        colour = _FOUND if row["significant"] else _UNSURE
        bars.plot([row["low"], row["high"]], [at, at], color=colour)
        bars.plot(
            row["effect"], at, "o", color=colour, mfc=colour if row["significant"] else "white"
        )
        for axes, side, usual, tint in zip((before, after), "ab", (a, b), _SIDES, strict=True):
            own = f"{row[side]}: " * (row[side] != usual)
            near = _fitting(own, row[f"neighbours_{side}"], row[f"firm_{side}"])
            count = f"{row[f'count_{side}']:,}"
            axes.text(0.12, at, count, ha="right", color="0.4", size=9, **plain)
            axes.text(0.15, at, figures.lettering(near), color=tint, **plain)
    for axes, name, colour in zip((before, after), (a, b), _SIDES, strict=True):
        title = f"{figures.lettering(name)}: uses and neighbours"
        axes.set_title(title, loc="left", color=colour, weight="bold", size=11, parse_math=False)
    for axes in (words, before, after):
        axes.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.6))
        axes.axis("off")
    bars.set_title("Effect", loc="left", size=11)
    bars.axvline(0, color="0.8", zorder=0)
    bars.set_yticks([])
    bars.spines[["top", "right", "left"]].set_visible(False)
    note = "Lines are 95% intervals for another such sample. Filled points are significant."
    note += " *One phrase or a few sources explain it." * any(row.get("flag") for row in rows)
    note += "\nNeighbours before “perhaps” are firm: another such sample would likely have them."
    figure.supxlabel(note, size=9, color="0.35")
    figures.save(figure, path)
