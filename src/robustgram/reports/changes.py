"""The words that differ most, each between its neighbours on the two sides."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from . import figures

_MOST = 14
_BEYOND, _WITHIN, _SIDES = "#b5482a", "#c9c5bd", ("#3d5a80", "#2d6a4f")


def draw(changes: list[dict[str, Any]], a: str, b: str, path: Path) -> None:
    rows = [row for row in changes if row["change"] is not None][:_MOST]
    figure = Figure(figsize=(11, 1.5 + 0.34 * len(rows)), layout="constrained")
    words, bars, before, after = figure.subplots(
        1, 4, width_ratios=[1.3, 2.2, 3.4, 3.4], sharey=True
    )
    plain: dict[str, Any] = {"parse_math": False, "va": "center", "clip_on": True}
    for at, row in enumerate(rows):
        words.text(1, at, str(row["word"]), ha="right", weight="bold", **plain)
        bars.barh(at, row["distance"], 0.6, color=_BEYOND if row["significant"] else "0.55")
        bars.barh(at, min(row["chance"], row["distance"]), 0.6, color=_WITHIN)
        for axes, side, colour in zip((before, after), "ab", _SIDES, strict=True):
            near = ", ".join(map(str, row[f"neighbours_{side}"][:3]))
            axes.text(
                0.1, at, f"{row[f'count_{side}']:,}", ha="right", color="0.45", size=9, **plain
            )
            axes.text(0.14, at, near, color=colour, **plain)
    for axes, name, colour in zip((before, after), (a, b), _SIDES, strict=True):
        title = f"{name}: uses and neighbours"
        axes.set_title(title, loc="left", color=colour, weight="bold", size=11, parse_math=False)
    for axes in (words, before, after):
        axes.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.6))
        axes.axis("off")
    bars.set_title("Distance between its uses", loc="left", size=11)
    bars.set_yticks([])
    bars.spines[["top", "right", "left"]].set_visible(False)
    note = (
        "Pale: what shuffled documents give. Red: significant change. Dark grey: not significant."
    )
    figure.supxlabel(note, size=9, color="0.35")
    figures.save(figure, path)
