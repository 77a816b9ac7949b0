"""The flags, notes and formats that the commands of analysis share."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ..runtime.errors import counted
from ..runtime.terminal import harmless
from .layout import print_paragraph
from .output import Output

SHOWN_WORDS = 30  # in a table for people, unless --top or --words says otherwise

By = Annotated[
    str | None,
    typer.Option(
        metavar="COLUMN",
        help="Put the documents into groups by this column, such as year or party.",
    ),
]
Step = Annotated[
    str | None,
    typer.Option(
        metavar="N|UNIT",
        help="Cut the dates or numbers of --by into periods of this length, such as 20 for twenty "
        "years. For shorter periods, give quarter, month, week or day in place of a number. For "
        "periods of unequal length, use --where instead.",
    ),
]
Cluster = Annotated[
    str | None,
    typer.Option(
        metavar="COLUMN|none",
        help="Count all the documents that share a value of this column, such as an author, as one "
        "source. By default robustgram looks for such a column itself. Write --cluster none to "
        "count each document as a separate source.",
    ),
]
Control = Annotated[
    list[str] | None,
    typer.Option(
        metavar="COLUMN|none",
        help="Hold this column fixed: compare only documents that are alike in it. You may repeat "
        "this flag. If you compare groups such as parties, and one wrote earlier than another, the "
        "date is held fixed too. That is not done if --by is itself a date or a year. To turn it "
        "off, write --control none.",
    ),
]
Pretrained = Annotated[
    Path | None,
    typer.Option(
        "--model",
        metavar="VECTORS",
        help="Use this model, or another tool's file of word vectors, instead of training one.",
    ),
]
Drift = Annotated[
    str,
    typer.Option(
        metavar="remove|keep",
        help="The language as a whole differs between periods and groups. With remove, that "
        "general change is subtracted. With keep, it stays in the result.",
    ),
]
Transform = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="You need this only to repeat an analysis that was made with the R package conText. "
        "Give the file of the transformation matrix that came with the vectors of --model.",
    ),
]
KindLabels = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="The table in which you named the sense clusters that the command senses found. You "
        "can then ask about one of them, as in energy:vigour.",
    ),
]
Fdr = Annotated[
    float,
    typer.Option(
        help="The false discovery rate: the share of the significant words that may be so by luck."
    ),
]
Top = Annotated[
    int | None,
    typer.Option(
        min=1,
        help=f"How many words to list. A table lists {SHOWN_WORDS} by default, and --json and "
        "--csv list all.",
    ),
]
Plot = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="Draw a figure, and save it in this file. Its name must end in .png, .svg or .pdf.",
    ),
]
Side = Annotated[
    str,
    typer.Option(
        metavar="both|left|right",
        help="Look on both sides of the word, or only before it (left), or only after it (right).",
    ),
]
Towards = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FILE|WORD...",
        help="The words at the upper end of an axis, such as: she her. Give --away-from too.",
    ),
]
AwayFrom = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FILE|WORD...", help="The words at the lower end of the axis, such as: he his."
    ),
]
Columns = Annotated[
    str | None,
    typer.Option(
        metavar="A,B",
        help="The two columns of the --pairs file that have the words, by their names or their "
        "numbers from 1.",
    ),
]

# Notes that are printed under a table, to say how to read it.
INTERVALS = (
    "The range in brackets is the 95% confidence interval. Such a range holds the true value 95 "
    "times in 100."
)
NEIGHBOURS = (
    "Neighbours are the words whose contexts are most like the word's. They need not stand next to "
    "it, though the other words of a fixed phrase often qualify. Another sample of such texts "
    'would probably have those before "perhaps", but may not have the others.'
)
EFFECTS = (
    "An effect of 0 means that the word has the same contexts on both sides, and an effect of 1 "
    "means that they are unrelated. An effect can pass 1 if the contexts have very little in "
    "common. As a rough guide, an effect under 0.25 is small. "
    f"{INTERVALS}"
)
LOG_RATIOS = (
    "A log ratio of 1 means twice as frequent, 2 means four times, and 3 means eight times. A log "
    "ratio of -1 means half as frequent."
)
ADJUSTED_RATIOS = (
    "The log ratio and the test compare only documents that are alike in what is held fixed. The "
    "counts and rates are the plain ones, so they may show a larger or a smaller difference."
)
REPEATS = "Repeats are further uses in text that copies earlier text. They are not counted."
Q_VALUES = (
    "The smaller q is, the harder it is to put a difference down to chance. If many words are "
    "tested, some seem to differ by luck. The q is corrected for that and the interval is not, so "
    "go by q if the two disagree. At a false discovery rate of 5%, about one in twenty of the "
    "significant words may be so by luck."
)


def show_notes(notes: Sequence[str], output: Output, quiet: bool) -> None:
    """Say first what counted as a source and what was held fixed.

    Beside JSON and CSV that goes to standard error, so that the data stay clean.
    """
    if notes and output.for_people:
        for note in notes:
            print_paragraph(note)
        print()
    elif not quiet:
        for note in notes:
            print(harmless(note), file=sys.stderr)


def describe_discoveries(n_discoveries: int, n_tested: int, fdr: float, noun: str = "word") -> str:
    verb = "differs" if n_discoveries == 1 else "differ"
    return (
        f"{n_discoveries:,} of {counted(n_tested, noun)} {verb} beyond chance, at a false "
        f"discovery rate of {100 * fdr:g}%."
    )


def with_interval(value: float | None, low: float | None, high: float | None) -> str | None:
    """A number for people, as in "0.23 (0.10 to 0.36)"."""
    if value is None:
        return None
    if low is None or high is None:
        return f"{value:z.2f}"
    return f"{value:z.2f} ({low:z.2f} to {high:z.2f})"


def format_p(p: float | None) -> str | None:
    """A p or q for people. Of a very small one, only a bound is shown."""
    if p is None:
        return None
    return "<0.0001" if p < 1e-4 else f"{p:.2g}"


def format_rate(rate: float) -> str:
    """Uses in a million tokens for people: whole from 10 up, and to two digits below that."""
    return f"{rate:,.0f}" if rate >= 10 else f"{round(rate, 4):.2g}"


def split_columns(columns: str | None) -> list[str] | None:
    """The value of --columns as a list."""
    return columns.split(",") if columns else None
