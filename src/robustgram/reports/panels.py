"""What the panels of several figures share: rows of results, colours and heat maps."""

from math import ceil
from typing import Any, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage

from ..runtime.arrays import Doubles

Row: TypeAlias = dict[str, Any]  # a row of results, by the names of its columns

# Okabe and Ito's colours, which colour-blind readers can tell apart
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#000000")
NOTE_COLOUR = "0.35"  # the grey of the note below a figure
_DARK_CELL = 0.6  # the share of a heat map's limit beyond which black text is hard to read


def column(rows: list[Row], name: str) -> Doubles:
    """A column's values (n_rows,). None becomes NaN, which Matplotlib leaves undrawn."""
    return np.array([row[name] for row in rows], float)


def grid_shape(n_cells: int, most_across: int) -> tuple[int, int]:
    """The numbers of rows and of columns for a grid that is as full as it can be."""
    n_down = ceil(n_cells / max(most_across, 1))
    n_across = ceil(n_cells / n_down)
    return n_down, n_across


def draw_heat_map(axes: Axes, gains: Doubles, limit: float) -> AxesImage:
    """Draw `gains` (n_rows, n_columns) from red at −`limit` to blue at `limit`. Row 0 is lowest."""
    return axes.imshow(gains, cmap="RdBu", vmin=-limit, vmax=limit, origin="lower", aspect="auto")


def text_colour_on_heat_map(gain: float, limit: float) -> str:
    return "white" if abs(gain) > _DARK_CELL * limit else "black"
