"""A figure for each of the Robust Gram paper's experiments, drawn from the rows of its summary."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..options import METHODS
from . import figures
from .panels import Row, column, draw_heat_map, text_colour_on_heat_map

_METHOD_COLOURS = {"sg": "#d55e00", "rg": "#0072b2"}  # of skip-gram and Robust Gram


def draw(experiment: str, rows: list[Row], path: Path) -> None:
    figure = Figure(figsize=(9, 4.5), layout="constrained")
    draw_experiment = _DRAWERS[experiment]
    draw_experiment(figure, rows)
    figures.save(figure, path)


def _draw_similarity_scores(figure: Figure, rows: list[Row]) -> None:
    """Draw the paper's Table 1 beside this run's scores, in a panel for each of six test sets."""
    tests = list(dict.fromkeys(row["test"] for row in rows))
    panels = figure.subplots(2, 3, sharex=True, sharey=True).ravel()
    for axes, test in zip(panels, tests, strict=True):
        test_rows = [row for row in rows if row["test"] == test]
        _draw_test_set(axes, test, test_rows)
    handles, labels = panels[-1].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=2)
    figure.supxlabel("Spearman's correlation with people's ratings × 100", fontsize=10)


def _draw_test_set(axes: Axes, test: str, rows: list[Row]) -> None:
    """Draw the scores on one test set, for which there is a row for each method."""
    methods = [row["method"] for row in rows]
    paper_scores = column(rows, "paper")
    axes.plot(paper_scores, methods, "D", color="0.45", markerfacecolor="none", label="The paper")
    axes.errorbar(
        column(rows, "mean"),
        methods,
        xerr=np.nan_to_num(column(rows, "sd")),  # which a single seed lacks
        fmt="o",
        markersize=4,
        color=_METHOD_COLOURS["rg"],
        label="This run, ± 1 standard deviation over the seeds",
    )
    axes.set_title(f"{test} ({rows[0]['pairs']:,} pairs covered)", fontsize=10)
    axes.grid(color="0.92")


def _draw_penalty_grid(figure: Figure, rows: list[Row]) -> None:
    """Draw the gain at each pair of strengths of the two penalties, which take the same values."""
    strengths = sorted({row["shrink"] for row in rows})
    rows_in_order = sorted(rows, key=lambda row: (row["tie"], row["shrink"]))
    gains = column(rows_in_order, "gain").reshape(len(strengths), -1)  # (n_ties, n_shrinks)
    best_gain = gains.max()
    # The scale suits the gains if there are any, and large losses then run off its end.
    colour_limit = 1.5 * (best_gain if best_gain > 0 else -gains.min())

    axes = figure.subplots()
    image = draw_heat_map(axes, gains, colour_limit)
    for (tie_index, shrink_index), gain in np.ndenumerate(gains):
        axes.text(
            shrink_index,
            tie_index,
            f"{gain:+.4f}",
            weight="bold" if gain == best_gain else None,
            color=text_colour_on_heat_map(gain, colour_limit),
            ha="center",
            va="center",
        )
    labels = [f"{strength:g}" for strength in strengths]
    axes.set_xticks(range(len(labels)), labels)
    axes.set_yticks(range(len(labels)), labels)
    axes.set_xlabel("λ1 (shrink)")
    axes.set_ylabel("λ2 (tie)")
    axes.set_title("Gain in held-out log-likelihood over skip-gram, mean of the folds")
    figure.colorbar(image, extend="min")


def _draw_sweep(figure: Figure, rows: list[Row], factor: str, label: str, scale: str) -> None:
    """Draw both methods' likelihoods as the column `factor` varies, and Robust Gram's gain.

    `label` and `scale` are those of the horizontal axes.
    """
    likelihood_axes, gain_axes = figure.subplots(1, 2)
    for method in _METHOD_COLOURS:
        method_rows = [row for row in rows if row["method"] == method]
        likelihood_axes.errorbar(
            column(method_rows, factor),
            column(method_rows, "log_likelihood"),
            yerr=column(method_rows, "sd"),
            label=METHODS[method],
            **_line_style(method),
        )
    likelihood_axes.legend()
    likelihood_axes.set_title("Held-out log-likelihood")

    robust_rows = [row for row in rows if row["method"] == "rg"]
    factor_values = column(robust_rows, factor)
    gains = column(robust_rows, "gain")
    gain_axes.errorbar(
        factor_values, gains, yerr=column(robust_rows, "gain_sd"), **_line_style("rg")
    )
    gain_axes.axhline(0, color=_METHOD_COLOURS["sg"])
    gain_axes.set_title("Gain of Robust Gram over skip-gram")

    for axes in (likelihood_axes, gain_axes):
        axes.set(xlabel=label, xscale=scale)
        axes.set_xticks(factor_values, [f"{value:g}" for value in factor_values])
        axes.minorticks_off()
    note = "The bars show ± 1 standard deviation over the folds. A higher value is better."
    figure.supxlabel(note, fontsize=9)


def _line_style(method: str) -> dict[str, Any]:
    return {"fmt": "o-", "color": _METHOD_COLOURS[method], "capsize": 3}


_DRAWERS: dict[str, Callable[[Figure, list[Row]], None]] = {  # by experiment
    "table1": _draw_similarity_scores,
    "grid": _draw_penalty_grid,
    "missing": partial(
        _draw_sweep, factor="dropped", label="Training documents dropped (%)", scale="linear"
    ),
    "cutoff": partial(
        _draw_sweep,
        factor="min_count",
        label="Minimum count of a word in the vocabulary",
        scale="log",
    ),
}
