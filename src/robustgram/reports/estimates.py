"""A word's estimate as a point on its interval. The point is filled if it is significant."""

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from . import captions
from .panels import Row

_SIGNIFICANT_COLOUR = "#b5482a"
_NOT_SIGNIFICANT_COLOUR = "#77736b"


def draw_estimate(axes: Axes, y: float, estimate: float, row: Row) -> None:
    """Draw at the height `y`. The `row` has the columns low, high and significant."""
    colour = _colour_of(row)
    fill = colour if row["significant"] else "white"
    axes.plot([row["low"], row["high"]], [y, y], color=colour)
    axes.plot(estimate, y, "o", color=colour, markerfacecolor=fill)


def legend_of_estimates(rows: list[Row], name: str, fdr: float) -> dict[str, Artist]:
    """The marks that these rows have, by their labels. `name` is that of the estimate."""
    legend: dict[str, Artist] = {}
    if any(row["significant"] for row in rows):
        label = f"{name} that is significant, at a false discovery rate of {100 * fdr:g}%"
        legend[label] = captions.sample_point(_SIGNIFICANT_COLOUR)
    if not all(row["significant"] for row in rows):
        label = f"{name} that is not significant, and could be chance"
        legend[label] = captions.sample_point(_NOT_SIGNIFICANT_COLOUR, is_open=True)
    legend[captions.INTERVAL_LABEL] = Line2D([], [], color=_colour_of(rows[0]))
    return legend


def _colour_of(row: Row) -> str:
    return _SIGNIFICANT_COLOUR if row["significant"] else _NOT_SIGNIFICANT_COLOUR
