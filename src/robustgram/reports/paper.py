"""A figure for each of the paper's experiments, drawn from its summary."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..options import METHODS
from . import figures

Row = dict[str, Any]
_COLOURS = {"sg": "#d55e00", "rg": "#0072b2"}
_LEVEL = "Held-out log-likelihood"
_GAIN = "Gain in held-out log-likelihood over skip-gram"


def _column(rows: list[Row], name: str) -> Any:
    return np.array([row[name] for row in rows], float)


def _table(figure: Figure, rows: list[Row]) -> None:
    tests = list(dict.fromkeys(row["test"] for row in rows))
    panels = figure.subplots(2, 3, sharex=True, sharey=True).flat
    for axes, test in zip(panels, tests, strict=True):
        mine = [row for row in rows if row["test"] == test]
        methods, spread = [row["method"] for row in mine], np.nan_to_num(_column(mine, "sd"))
        axes.plot(_column(mine, "paper"), methods, "D", color="0.45", mfc="none", label="The paper")
        ours = {
            "fmt": "o",
            "ms": 4,
            "color": _COLOURS["rg"],
            "label": "This run, ± 1 sd over seeds",
        }
        axes.errorbar(_column(mine, "mean"), methods, xerr=spread, **ours)
        axes.set_title(f"{test} ({mine[0]['pairs']:,} pairs covered)", fontsize=10)
        axes.grid(color="0.92")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    figure.supxlabel("Spearman × 100", fontsize=10)


def _grid(figure: Figure, rows: list[Row]) -> None:
    strengths = sorted({row["shrink"] for row in rows})
    gains = _column(sorted(rows, key=lambda row: (row["tie"], row["shrink"])), "gain")
    gains, axes = gains.reshape(len(strengths), -1), figure.subplots()
    reach = 1.5 * (gains.max() if gains.max() > 0 else -gains.min())
    image = axes.imshow(gains, cmap="RdBu", vmin=-reach, vmax=reach, origin="lower", aspect="auto")
    for (tie, shrink), gain in np.ndenumerate(gains):
        style: dict[str, Any] = {
            "color": "white" if abs(gain) > 0.6 * reach else "black",
            "ha": "center",
            "va": "center",
        }
        axes.text(
            shrink, tie, f"{gain:+.4f}", weight="bold" if gain == gains.max() else None, **style
        )
    labels = [f"{strength:g}" for strength in strengths]
    axes.set_xticks(range(len(labels)), labels)
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlabel="λ1 (shrink)", ylabel="λ2 (tie)", title=f"{_GAIN}, mean of the folds")
    figure.colorbar(image, extend="min")


def _sweep(factor: str, label: str, scale: str) -> Callable[[Figure, list[Row]], None]:
    def draw(figure: Figure, rows: list[Row]) -> None:
        level, gain = figure.subplots(1, 2)
        for method, colour in _COLOURS.items():
            mine = [row for row in rows if row["method"] == method]
            x, style = _column(mine, factor), {"fmt": "o-", "color": colour, "capsize": 3}
            y, spread = _column(mine, "log_likelihood"), _column(mine, "sd")
            level.errorbar(x, y, spread, label=METHODS[method], **style)
        gain.errorbar(x, _column(mine, "gain"), _column(mine, "gain_sd"), **style)
        gain.axhline(0, color=_COLOURS["sg"])
        level.legend()
        for axes, title in ((level, _LEVEL), (gain, "Robust Gram less skip-gram, fold by fold")):
            axes.set(xlabel=label, xscale=scale, title=title)
            axes.set_xticks(x, [f"{value:g}" for value in x])
            axes.minorticks_off()
        figure.supxlabel("Bars are ± 1 sd over the folds. Higher is better.", fontsize=9)

    return draw


_FIGURES = {
    "table1": _table,
    "grid": _grid,
    "missing": _sweep("dropped", "Training documents dropped (%)", "linear"),
    "cutoff": _sweep("min_count", "Least count of a word in the vocabulary", "log"),
}


def draw(experiment: str, rows: list[Row], path: Path) -> None:
    figure = Figure(figsize=(9, 4.5), layout="constrained")
    _FIGURES[experiment](figure, rows)
    figures.save(figure, path)
