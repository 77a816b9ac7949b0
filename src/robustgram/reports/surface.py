"""The figure of `tune`: a heat map of the trials' gains for each pair of options that varied."""

from itertools import combinations
from math import ceil
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from ..runtime.arrays import Doubles
from . import figures
from .panels import draw_heat_map, text_colour_on_heat_map

# The values of the options that varied, and their gain, which is None if training diverged
_Trial: TypeAlias = tuple[dict[str, Any], float | None]
_Cell: TypeAlias = tuple[int, int]  # a row and a column of a heat map

_MOST_PANELS_ACROSS = 3


def draw(trials: list[_Trial], measure: str, path: Path) -> None:
    """Draw the `trials`, of which the best comes first. `measure` names what the gains are in."""
    best_options, _ = trials[0]
    names = list(best_options)
    panels: list[tuple[str, str | None]]  # the options on each panel's x axis and y axis
    panels = list(combinations(names, 2)) if len(names) > 1 else [(names[0], None)]

    n_across = min(len(panels), _MOST_PANELS_ACROSS)
    n_down = ceil(len(panels) / _MOST_PANELS_ACROSS)
    width = max(4.2 * n_across, 7)
    height = 0.8 + 3.3 * n_down
    figure = Figure(figsize=(width, height), layout="constrained")
    for panel_number, (x_option, y_option) in enumerate(panels, 1):
        axes = figure.add_subplot(n_down, n_across, panel_number)
        _draw_panel(axes, trials, x_option, y_option)
    figure.suptitle(f"Gain in {measure} over the starting options", parse_math=False)
    note = (
        "Each cell shows the gain of its best trial. Blue is a gain, and red is a loss.\n"
        "The best trial of all is in bold. A grey cell with no text was not tried."
    )
    figure.supxlabel(note, size=9)
    figures.save(figure, path)


def _draw_panel(axes: Axes, trials: list[_Trial], x_option: str, y_option: str | None) -> None:
    """Draw the best gain at each pair of two options' values. With no `y_option`, draw one row."""
    x_values, columns = _values_and_indices(trials, x_option)
    _label_axis(axes.xaxis, x_option, x_values)
    if y_option is None:
        rows = [0] * len(trials)
        axes.set_yticks([])
    else:
        y_values, rows = _values_and_indices(trials, y_option)
        _label_axis(axes.yaxis, y_option, y_values)
    cells = list(zip(rows, columns, strict=True))

    gains = _best_gains(trials, cells)
    colour_limit = _colour_limit(trials)
    axes.set_facecolor("0.85")  # which shows through a cell that has no gain
    draw_heat_map(axes, gains, colour_limit)
    for row, column in dict.fromkeys(cells):
        gain = gains[row, column]
        is_winner = (row, column) == cells[0]
        axes.text(
            column,
            row,
            "diverged" if np.isnan(gain) else f"{gain:+.4f}",
            color=text_colour_on_heat_map(gain, colour_limit),
            weight="bold" if is_winner else None,
            ha="center",
            va="center",
            size=9,
        )


def _values_and_indices(trials: list[_Trial], option: str) -> tuple[list[Any], list[int]]:
    """An option's distinct values in order, and the index among them of each trial's value."""
    trial_values = [options[option] for options, _ in trials]
    values = sorted(set(trial_values))
    return values, [values.index(value) for value in trial_values]


def _label_axis(axis: Axis, option: str, values: list[Any]) -> None:
    axis.set_ticks(range(len(values)), [str(value) for value in values])
    axis.set_label_text(option)


def _best_gains(trials: list[_Trial], cells: list[_Cell]) -> Doubles:
    """The best gain (n_rows, n_columns) of each cell's trials, or NaN if none has a gain.

    `cells` has the cell of each trial.
    """
    n_rows = 1 + max(row for row, _ in cells)
    n_columns = 1 + max(column for _, column in cells)
    gains = np.full((n_rows, n_columns), np.nan)
    for cell, (_, gain) in zip(cells, trials, strict=True):
        if gain is not None:
            gains[cell] = np.fmax(gains[cell], gain)
    return gains


def _colour_limit(trials: list[_Trial]) -> float:
    """The gain that gets the deepest colour. A median keeps one bad trial from paling the rest."""
    sizes = [abs(gain) for _, gain in trials if gain is not None and gain != 0]
    return 2 * float(np.median(sizes)) if sizes else 1.0
