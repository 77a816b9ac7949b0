"""Words through the groups: their similarities to others with intervals, above their rates."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..runtime.errors import warn
from . import figures

_MOST_WORDS = 9
# Okabe and Ito's colours. With the markers they can be told apart in grey print too.
COLOURS, _MARKERS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#000000"), "osD^vP"

Row = dict[str, Any]


def column(rows: list[Row], name: str) -> Any:
    return np.array([row[name] for row in rows], float)


def _similarities(axes: Any, x: Any, lines: list[list[Row]], ordered: bool) -> None:
    for number, rows in enumerate(lines):
        middle, low, high = (column(rows, name) for name in ("similarity", "low", "high"))
        style = {
            "color": COLOURS[number],
            "marker": _MARKERS[number],
            "ms": 4,
            "lw": 1.4 * ordered,
        }
        shift = 0 if ordered else (number - (len(lines) - 1) / 2) * 0.5 / len(lines)
        axes.plot(x + shift, middle, label=str(number), **style)
        lone = np.isnan(np.append(middle[1:], np.nan)) & np.isnan(np.append(np.nan, middle[:-1]))
        lone |= not ordered
        axes.vlines((x + shift)[lone], low[lone], high[lone], color=style["color"], lw=1)
        for usual in (column(rows, name) for name in ("usual_low", "usual_high")):
            axes.plot(x + shift, usual, ":", color=style["color"], lw=ordered, alpha=0.8)
            axes.hlines(
                usual[lone],
                *(x + shift + np.c_[[-1, 1]] * np.diff(x).min() / 8)[:, lone],
                style["color"],
                ":",
                lw=1,
            )
        if ordered:
            axes.fill_between(x, low, high, color=style["color"], alpha=0.15, lw=0)
    axes.axhline(0, color="0.75", lw=0.8, zorder=0)


def ticks(axes: Any, x: Any, groups: list[Any], numeric: bool, room: int = 6) -> None:
    if numeric:
        axes.xaxis.set_major_locator(MaxNLocator(room, integer=True, steps=[1, 2, 5, 10]))
        axes.ticklabel_format(axis="x", useOffset=False)
        return
    each = slice(None, None, -(-len(groups) // (2 * room + 2)))
    labels = [figures.lettering(group)[:24] for group in groups[each]]
    slanted = {"rotation": 40, "ha": "right"} if sum(map(len, labels)) > 7 * room else {}
    axes.set_xticks(x[each], labels, parse_math=False, **slanted)
    axes.set_xlim(-0.6, len(groups) - 0.4)


def draw(rows: list[Row], by: str, middles: list[float] | None, drift: str, path: Path) -> None:
    tables: dict[Any, dict[Any, list[Row]]] = {}
    for row in rows:
        tables.setdefault(row["word"], {}).setdefault(row["against"], []).append(row)
    words, others = list(tables)[:_MOST_WORDS], list(next(iter(tables.values())))
    if len(tables) > len(words) or len(others) > len(COLOURS):
        warn(f"{path} has only the first {_MOST_WORDS} words, and {len(COLOURS)} of --against.")
    others, groups = others[: len(COLOURS)], [row["group"] for row in tables[words[0]][others[0]]]
    ordered, compared = middles is not None, others != [None]
    numeric = ordered and not isinstance(groups[0], str)
    x, spans = (
        np.array(middles if numeric else range(len(groups)), float),
        [row["span"] for row in tables[words[0]][others[0]]],
    )
    across, down = min(len(words), 2 if len(words) == 4 else 3), -(-len(words) // 3)
    size = max(3.5 * across, 6.5), 0.9 + down * (3.2 if compared else 1.8)
    figure = Figure(figsize=size, layout="constrained")
    heights = ([3, 1] if compared else [1]) * down
    grid, uppers = figure.add_gridspec(len(heights), across, height_ratios=heights), list[Any]()
    for number, word in enumerate(words):
        tier, place = divmod(number, across)
        top = rates = figure.add_subplot(grid[tier * (1 + compared) + compared, place])
        rates.bar(x, column(tables[word][others[0]], "rate"), 0.8 * np.diff(x).min(), color="0.6")
        rates.set_xlabel(figures.lettering(by), parse_math=False)
        rates.set_ylabel("Uses per\nmillion" * (not place))
        ticks(rates, x, spans, numeric)
        if compared:
            shared: dict[str, Any] = {"sharex": rates, "sharey": uppers[0] if uppers else None}
            uppers.append(top := figure.add_subplot(grid[2 * tier, place], **shared))
            _similarities(top, x, [tables[word][other] for other in others], ordered)
            top.set_ylabel("Similarity" * (not place))
            top.tick_params(labelbottom=False)
        top.set_title(figures.lettering(word), loc="left", style="italic", parse_math=False)
        for axes in (top, rates):
            axes.spines[["top", "right"]].set_visible(False)
    if compared:
        corner: Any = "outside upper right"
        labels = [
            f" {figures.lettering(other)}" for other in others
        ]  # a leading underscore would hide one
        handles = uppers[0].get_legend_handles_labels()[0]
        legend = figure.legend(handles, labels, loc=corner, ncols=3, frameon=False)
        for text in legend.get_texts():
            text.set_parse_math(False)
        note = "Shades and bars: 95% intervals for another such sample. A gap: too few uses.\n"
        note += "About 9 in 10 words of like frequency stay within the dotted lines. "
        note += "The drift of all words is " + ("left in." if drift == "keep" else "taken out.")
        figure.supxlabel(note, size=8, color="0.35")
    figures.save(figure, path)
