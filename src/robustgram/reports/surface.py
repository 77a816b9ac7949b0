"""The surface that `tune` explored."""

from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from . import figures


def _panel(axes: Any, trials: list[tuple[dict[str, Any], float | None]], names: list[str]) -> None:
    """Each cell has the best gain among its trials."""
    ticks = [sorted({options[name] for options, _ in trials}) for name in names]
    gains = np.full([len(values) for values in ticks], np.nan)
    cells = [
        tuple(v.index(options[n]) for n, v in zip(names, ticks, strict=True))
        for options, _ in trials
    ]
    for cell, (_, gain) in zip(cells, trials, strict=True):
        gains[cell] = np.fmax(gains[cell], np.nan if gain is None else gain)
    known = [abs(gain) for _, gain in trials if gain]
    reach = 2 * float(np.median(known)) if known else 1.0
    image = gains.reshape(len(gains), -1).T
    axes.set_facecolor("0.85")
    axes.imshow(image, cmap="RdBu", vmin=-reach, vmax=reach, origin="lower", aspect="auto")
    for cell in set(cells):
        axes.text(
            *(*cell, 0)[:2],
            "diverged" if np.isnan(gains[cell]) else f"{gains[cell]:+.4f}",
            color="white" if abs(gains[cell]) > 0.6 * reach else "black",
            weight="bold" if cell == cells[0] else None,
            ha="center",
            va="center",
            size=9,
        )
    axes.set_yticks([])
    for axis, name, values in zip((axes.xaxis, axes.yaxis), names, ticks, strict=False):
        axis.set_ticks(range(len(values)), [str(value) for value in values])
        axis.set_label_text(name)


def draw(trials: list[tuple[dict[str, Any], float | None]], measure: str, path: Path) -> None:
    """`trials` are the varied options and their gain, the best first."""
    names = list(trials[0][0])
    pairs: list[tuple[str, ...]] = list(combinations(names, 2)) or [tuple(names)]
    columns, rows = min(len(pairs), 3), -(-len(pairs) // 3)
    figure = Figure(figsize=(max(4.2 * columns, 7), 0.8 + 3.3 * rows), layout="constrained")
    for number, pair in enumerate(pairs, 1):
        _panel(figure.add_subplot(rows, columns, number), trials, list(pair))
    figure.suptitle(f"Gain in {measure} over the starting options", parse_math=False)
    figure.supxlabel("A cell has its best trial. The winner is bold. Grey was not tried.", size=9)
    figures.save(figure, path)
