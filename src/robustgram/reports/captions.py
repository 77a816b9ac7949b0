"""A figure that can be read alone, with a title above its panels and a legend and notes below."""

import textwrap
from collections.abc import Mapping, Sequence

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D

from . import figures
from .panels import NOTE_COLOUR

INTERVAL_LABEL = "95% confidence interval"
INTERVAL_NOTE = "A confidence interval holds the true value 95 times in 100."

_NARROWEST = 7.0  # inches, which the longest entry of a legend needs
_MARGIN = 0.12  # inches
# The heights of one line, in inches
_TITLE_LINE = 0.22
_LEGEND_LINE = 0.19
_NOTE_LINE = 0.15
_TITLE_CHARACTERS_PER_INCH = 10
_NOTE_CHARACTERS_PER_INCH = 15
_LONGEST_NOTE_LINE = 160  # characters


def captioned_figure(
    size: tuple[float, float], title: str, legend: Mapping[str, Artist], notes: Sequence[str]
) -> Figure:
    """An empty figure whose panels will have the width and height `size`, in inches.

    `legend` has a sample of each mark, by its label. The `notes` are sentences.
    """
    width = max(size[0], _NARROWEST)
    title_lines = textwrap.wrap(figures.escape(title), int(width * _TITLE_CHARACTERS_PER_INCH))
    note_width = min(int(width * _NOTE_CHARACTERS_PER_INCH), _LONGEST_NOTE_LINE)
    note_lines = textwrap.wrap(" ".join(notes), note_width)

    above = 1.5 * _MARGIN + _TITLE_LINE * len(title_lines)
    legend_bottom = 1.5 * _MARGIN + _NOTE_LINE * len(note_lines)
    below = legend_bottom + _LEGEND_LINE * len(legend) + _MARGIN
    height = above + size[1] + below
    layout = ConstrainedLayoutEngine(rect=(0, below / height, 1, size[1] / height))
    figure = Figure(figsize=(width, height), layout=layout)

    left = _MARGIN / width
    margin = _MARGIN / height
    figure.text(left, 1 - margin, "\n".join(title_lines), va="top", size=12, parse_math=False)
    if legend:
        figure.legend(
            list(legend.values()),
            list(legend),
            loc="lower left",
            bbox_to_anchor=(left, legend_bottom / height),
            borderaxespad=0,
            fontsize=9,
            frameon=False,
        )
    figure.text(left, margin, "\n".join(note_lines), va="bottom", size=8.5, color=NOTE_COLOUR)
    return figure


def sample_point(colour: str, *, is_joined: bool = False, is_open: bool = False) -> Line2D:
    """A point for a legend, which may lie on a line or be hollow."""
    return Line2D(
        [],
        [],
        color=colour,
        marker="o",
        markersize=5,
        markerfacecolor="white" if is_open else colour,
        linestyle="-" if is_joined else "none",
    )


def sample_bar(colour: str) -> Line2D:
    """A thin upright bar for a legend."""
    return Line2D([], [], color=colour, marker="|", markersize=11, linestyle="none")
