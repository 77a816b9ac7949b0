"""The flags, notes and formats that the commands of analysis share."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ..runtime.terminal import harmless
from .output import Output, print_line

Step = Annotated[
    str | None,
    typer.Option(
        metavar="N|UNIT",
        help="Cut --by into spans of this size, or of years, or by quarter, month, week or day.",
    ),
]
Cluster = Annotated[
    str | None,
    typer.Option(
        metavar="COLUMN|none",
        help="Documents that share its value count as one source. Default: a column such as an "
        "author, if its documents are alike.",
    ),
]
Control = Annotated[
    list[str] | None,
    typer.Option(
        metavar="COLUMN|none",
        help="Compare only documents that are alike in this column. May be repeated. The date is "
        "held fixed too if the groups overlap in time but differ in it, unless you give none.",
    ),
]
Pretrained = Annotated[
    Path | None,
    typer.Option("--model", metavar="VECTORS", help="Use these vectors, and train none."),
]
Drift = Annotated[
    str,
    typer.Option(
        metavar="remove|keep", help="What to do with the shift that all words of a group share."
    ),
]
Transform = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A matrix for --model: embed uses as conText does."),
]
KindLabels = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Kinds of use from `senses`, to ask of WORD:KIND as a word."),
]
Fdr = Annotated[float, typer.Option(help="The share of discoveries that may be false.")]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Draw the first words here: .png, .svg or .pdf.")
]
Towards = Annotated[
    list[str] | None, typer.Option(metavar="FILE|WORD...", help="The upper pole of an axis.")
]
AwayFrom = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FILE|WORD...", help="Its lower pole, which may have more words or fewer."
    ),
]
Columns = Annotated[
    str | None,
    typer.Option(metavar="A,B", help="The columns of --pairs, by name or number from 1."),
]

# Notes that are printed under a table, to say how to read it.
INTERVALS = "In brackets: the 95% confidence interval."
FIRM = 'Neighbours before "perhaps" are firm: another such sample would likely have them.'
EFFECTS = (
    f"An effect of 0 is the same use, and 1 is unrelated. {INTERVALS} It is not corrected for the "
    "number of words, as q is."
)


def show_notes(notes: Sequence[str], output: Output, quiet: bool) -> None:
    """Say first what counted as a source and what was held fixed.

    Beside JSON and CSV that goes to standard error, so that the data stay clean.
    """
    if notes and output.for_people:
        for note in notes:
            print_line(note)
        print()
    elif not quiet:
        for note in notes:
            print(harmless(note), file=sys.stderr)


def with_interval(value: float | None, low: float | None, high: float | None) -> str | None:
    """A figure for people, as in "0.23 (0.10 to 0.36)"."""
    if value is None:
        return None
    return f"{value:.2f} ({low:.2f} to {high:.2f})"


def format_p(p: float | None) -> str | None:
    """A p or q for people. Of a very small one, only a bound is shown."""
    if p is None:
        return None
    return "<0.0001" if p < 1e-4 else f"{p:.2g}"


def split_columns(columns: str | None) -> list[str] | None:
    """The value of --columns as a list."""
    return columns.split(",") if columns else None
