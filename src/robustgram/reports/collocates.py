"""The figure of `collocates`: a table of a word's collocates in each group, shaded by logDice."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..runtime.arrays import Key
from ..runtime.errors import RobustgramError, warn
from . import captions, figures
from .panels import Row

_MOST_GROUPS = 40
_LONGEST_LABEL = 32  # characters
_DARK_SHADE = 0.6  # the share of the scale beyond which black text is hard to read
# Sizes in inches
_CELL_WIDTH = 0.45
_CELL_HEIGHT = 0.22
_MARGINS = (5.0, 1.3)  # for the labels and the scale


def draw(rows: list[Row], uses: Mapping[Key, Mapping[str, int]], by: str, path: Path) -> None:
    """Draw the `rows` of one word. `uses` has each word's uses by the label of each group.

    `by` names the column that has the groups, or is "".
    """
    if not rows:
        raise RobustgramError(f"There are no collocates to draw in {path}. Try a larger --window.")
    word = rows[0]["word"]
    spans = list(uses[word])
    if len(spans) > _MOST_GROUPS:
        raise RobustgramError(
            f"The figure {path} has room for {_MOST_GROUPS} groups, and there are {len(spans):,}. "
            "Join groups into periods with --step, or pick some groups with --where."
        )
    if len(uses) > 1:
        warn(f"The figure {path} shows only {word!r}. To draw another word, ask about it alone.")
    collocates = list(dict.fromkeys(row["collocate"] for row in rows))

    notes = [
        "The shade is the logDice, which is about 14 if the two words are always together, and 1 "
        "less for half as often. The number counts the collocate's uses near the word."
    ]
    if by:
        notes.append(
            "A cell is blank if the collocate seldom or never stands there. The groups always "
            "differ somewhat by chance. A change that is beyond chance is named on the right."
        )
    title = f"Collocates of “{word}”, by {by}" if by else f"Collocates of “{word}”"
    size = (_MARGINS[0] + len(spans) * _CELL_WIDTH, _MARGINS[1] + len(collocates) * _CELL_HEIGHT)
    figure = captions.captioned_figure(size, title, {}, notes)
    axes = figure.subplots()

    scores = np.full((len(collocates), len(spans)), np.nan)
    for row in rows:
        scores[collocates.index(row["collocate"]), spans.index(row["span"])] = row["log_dice"]
    lightest = np.nanmin(scores) - 1  # so that no cell is as white as a blank one
    dark_from = lightest + _DARK_SHADE * (np.nanmax(scores) - lightest)
    image = axes.imshow(scores, cmap="Blues", aspect="auto", vmin=lightest)
    figure.colorbar(image, label="logDice", location="right", shrink=0.6)
    for row in rows:
        colour = "white" if row["log_dice"] > dark_from else "black"
        x = spans.index(row["span"])
        y = collocates.index(row["collocate"])
        axes.text(x, y, f"{row['count']:,}", ha="center", va="center", size=8, color=colour)

    group_labels = [figures.shorten(span, _LONGEST_LABEL) for span in spans]
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if by else {}
    axes.set_xticks(range(len(spans)), group_labels, parse_math=False, **slant)
    labels = [figures.shorten(collocate, _LONGEST_LABEL) for collocate in collocates]
    axes.set_yticks(range(len(collocates)), labels, parse_math=False)
    axes.tick_params(length=0, labelsize=9)

    changes = {row["collocate"]: row["change"] for row in rows}
    change_labels = [
        figures.shorten(changes[collocate], _LONGEST_LABEL) for collocate in collocates
    ]
    right_side = axes.secondary_yaxis("right")
    right_side.set_yticks(range(len(collocates)), change_labels, parse_math=False)
    right_side.tick_params(length=0, labelsize=9)
    figures.save(figure, path)
