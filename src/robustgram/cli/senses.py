"""The command `senses`, and its description of each kind for people.

A kind is a sense cluster: a set of a word's uses whose contexts are alike. The result has a row, a
`Share`, for each word, kind and group of --by, sorted in that order.
"""

from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..options import resolve
from ..runtime.errors import UsageError, counted
from .analysis_flags import (
    INTERVALS,
    Cluster,
    Control,
    Plot,
    Pretrained,
    Step,
    format_p,
    show_notes,
)
from .layout import print_footnotes, print_line, print_paragraph, print_table
from .output import Output
from .parameters import (
    CorpusFiles,
    Csv,
    HelpAll,
    Json,
    Quiet,
    Raw,
    Words,
    with_options,
    words_or_file,
)

if TYPE_CHECKING:
    from ..analysis.results.senses import Share

_SHARES = "A percentage is the sense cluster's share of the word's uses."
_ADJUSTED_SHARES = (
    "A percentage is an estimate of what the sense cluster's share of the word's uses would be if "
    "the groups were alike in what is held fixed, such as their dates. So it differs from the "
    "share that the table of counts gives."
)
_WIDE_INTERVALS = (
    "It says what other texts of the same sort might have given, so it is wide where a group has "
    "few sources."
)
_Q_VALUES = (
    "A q of 0.05 or less says that the sense cluster's share differs between the groups by more "
    "than chance explains."
)
_NAMING = (
    "A sense cluster is a set of uses that have similar contexts. Only you can say which are "
    "senses, and which are topics or phrases. To name and merge them, give --save-labels FILE.csv, "
    "edit that table, and then give it as --labels FILE.csv."
)


def _file_option(help: str) -> Any:
    return typer.Option(metavar="FILE", help=help)


@with_options()
def senses(
    corpus: CorpusFiles,
    words: Words = None,
    by: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help="Give each sense cluster's share of the uses in every group of this column.",
        ),
    ] = None,
    step: Step = None,
    control: Control = None,
    cluster: Cluster = None,
    kinds: Annotated[
        int | None, typer.Option(help="How many sense clusters to sort the uses into. Default: 8.")
    ] = None,
    save_labels: Annotated[
        Path | None,
        _file_option(
            "Save a CSV table of the sense clusters, in which you can name and merge them."
        ),
    ] = None,
    labels: Annotated[
        Path | None,
        _file_option(
            "Sort the uses as this table says. It may be one that --save-labels wrote, or "
            "one in which you labelled a few uses yourself."
        ),
    ] = None,
    uses: Annotated[
        Path | None,
        _file_option(
            "Save a CSV table of every use, with its sense cluster and its document's columns."
        ),
    ] = None,
    plot: Plot = None,
    model: Pretrained = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Sort a word's uses by their contexts, and show how common each sense is in each group.

    The uses are sorted into sense clusters, which the flags and the columns call kinds.
    """
    from ..reports import figures

    output = Output(as_json, as_csv, raw)
    words_to_sort = words_or_file(words)
    resolve(options)  # a bad option is refused before the slow imports
    if words_to_sort is None:
        raise UsageError("senses needs the word whose uses to sort. Name it, as in --words energy.")
    if plot:
        figures.check(plot)

    from ..analysis.questions.senses.senses import senses

    result = senses(
        corpus,
        words_to_sort,
        by=by,
        step=step,
        control=control,
        cluster=cluster,
        kinds=kinds,
        labels=labels,
        save_labels=save_labels,
        uses=uses,
        model=model,
        progress=not quiet,
        **options,
    )
    show_notes(result.notes, output, quiet)
    if as_json or as_csv:
        output.show_dicts(result.to_dicts())
    else:
        shares = [replace(share, span=result.show_span(share.span)) for share in result]
        _print_for_people(shares, by, labels is not None, result.are_adjusted)
    if plot:
        result.plot(plot)


def _print_for_people(
    shares: list["Share"], by: str | None, has_labels: bool, are_adjusted: bool
) -> None:
    for _, rows_of_word in groupby(shares, lambda share: share.word):
        rows_by_kind = [list(rows) for _, rows in groupby(rows_of_word, lambda share: share.kind)]
        for rows in rows_by_kind:
            _print_kind(rows, shows_share=not by)
        if by:
            _print_counts_by_group(rows_by_kind, by)
            _print_shares_by_group(rows_by_kind, by, are_adjusted)
    footnotes = [_ADJUSTED_SHARES if are_adjusted else _SHARES, f"{INTERVALS} {_WIDE_INTERVALS}"]
    if any(share.q is not None for share in shares):
        footnotes.append(_Q_VALUES)
    if not has_labels:
        footnotes.append(_NAMING)
    print_footnotes(*footnotes)


def _print_kind(rows: list["Share"], shows_share: bool) -> None:
    """Print a kind's size, typical words and passages. `rows` has the kind's row in each group."""
    first = rows[0]  # the words and the passages are the same in every row
    size = counted(sum(row.count for row in rows), "use")
    if shows_share:
        percentage = _percentage(first) or ""
        size += f", which are {percentage.strip()} of all" if percentage else ""
    n_repeats = sum(row.repeats for row in rows)
    if n_repeats:
        size += f", and {n_repeats:,} more in repeated text"
    print_paragraph(f"{first.word}:{first.kind} has {size}.")
    print_paragraph(f"It often stands near: {', '.join(map(str, first.words))}.", indent="  ")
    for passage, place in zip(first.passages, first.places, strict=True):
        print_line(f"  {place}")
        print_paragraph(passage, indent="    ")
    print()


def _heading_of(row: "Share") -> str:
    """A kind's name. One that has only a number is followed by its most telling word."""
    return f"{row.kind} {row.words[0]}" if row.kind.isdecimal() and row.words else row.kind


def _print_counts_by_group(rows_by_kind: list[list["Share"]], by: str) -> None:
    """Print a table for one word, with a row for each group and a column for each kind."""
    table: list[list[Any]] = [[by, "all uses", *(_heading_of(rows[0]) for rows in rows_by_kind)]]
    for rows_of_group in zip(*rows_by_kind, strict=True):
        counts = [row.count for row in rows_of_group]
        table.append([rows_of_group[0].span, sum(counts), *counts])
    print("Counts")
    print_table(table)
    print()


def _print_shares_by_group(rows_by_kind: list[list["Share"]], by: str, are_adjusted: bool) -> None:
    """Print a table like that of the counts, with a last row for the test of each kind."""
    table: list[list[Any]] = [[by, *(_heading_of(rows[0]) for rows in rows_by_kind)]]
    for rows_of_group in zip(*rows_by_kind, strict=True):
        table.append([rows_of_group[0].span, *map(_percentage, rows_of_group)])
    q_values = [rows[0].q for rows in rows_by_kind]
    if any(q is not None for q in q_values):
        table.append(["q (do they differ?)", *map(format_p, q_values)])
    print("Shares, adjusted for what is held fixed" if are_adjusted else "Shares")
    print_table(table)
    for row in rows_by_kind[0]:  # every kind has the same notes
        if row.note:
            print_paragraph(f"{row.span} has no intervals ({row.note}).")
    print()


def _percentage(row: "Share") -> str | None:
    """A share for people, as in " 40% (25 to 57)"."""
    if row.share is None:
        return None
    if row.low is None or row.high is None:
        return f"{row.share:4.0%}"
    return f"{row.share:4.0%} ({100 * row.low:.0f} to {100 * row.high:.0f})"
