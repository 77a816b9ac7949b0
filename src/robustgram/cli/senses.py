"""The command `senses`, and its description of each kind for people.

A kind is a sense cluster: a set of a word's uses whose contexts are alike. The result has a row, a
`Share`, for each word, kind and group of --by, sorted in that order.
"""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..options import resolve
from ..runtime.errors import UsageError, counted
from .analysis_flags import INTERVALS, Cluster, Control, Pretrained, Step, format_p, show_notes
from .output import Output, print_table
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


def _file_option(help: str) -> Any:
    return typer.Option(metavar="FILE", help=help)


@with_options()
def senses(
    corpus: CorpusFiles,
    words: Words = None,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Give the shares in each of its groups.")
    ] = None,
    step: Step = None,
    control: Control = None,
    cluster: Cluster = None,
    kinds: Annotated[int | None, typer.Option(help="How many to sort into. Default: 8.")] = None,
    save_labels: Annotated[
        Path | None, _file_option("Write a CSV table in which to name them.")
    ] = None,
    labels: Annotated[Path | None, _file_option("Follow that table, or one of a few uses.")] = None,
    uses: Annotated[
        Path | None, _file_option("Write every use with its kind and columns, as CSV.")
    ] = None,
    plot: Annotated[Path | None, _file_option("Draw the shares here: .png, .svg or .pdf.")] = None,
    model: Pretrained = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Sort a word's uses into kinds, and show how their shares move."""
    from ..reports import figures

    output = Output(as_json, as_csv, raw)
    words_to_sort = words_or_file(words)
    resolve(options)  # a bad option is refused before the slow imports
    if words_to_sort is None:
        raise UsageError("Name the word to sort, with --words.")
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
        _print_for_people(result, by, has_labels=labels is not None)
    if plot:
        result.plot(plot)


def _print_for_people(shares: list["Share"], by: str | None, has_labels: bool) -> None:
    for _, rows_of_word in groupby(shares, lambda share: share.word):
        rows_by_kind = [list(rows) for _, rows in groupby(rows_of_word, lambda share: share.kind)]
        for rows in rows_by_kind:
            _print_kind(rows, shows_share=not by)
        if by:
            _print_shares_by_group(rows_by_kind, by)
    print(INTERVALS)
    if not has_labels:
        print(
            "These are kinds of use. Only you can say which are senses, and which are topics "
            "or phrases.\nTo name and merge them, edit the table of --save-labels FILE.csv, "
            "and give it as --labels."
        )


def _print_kind(rows: list["Share"], shows_share: bool) -> None:
    """Print a kind's size, typical words and passages. `rows` has the kind's row in each group."""
    first = rows[0]  # the words and the passages are the same in every row
    size = counted(sum(row.count for row in rows), "use")
    if shows_share:
        percentage = _percentage(first) or ""
        size += f", {percentage.strip()}"
    n_repeats = sum(row.repeats for row in rows)
    if n_repeats:
        size += f", and {n_repeats:,} more in repeated text"
    print_table([[f"{first.word}:{first.kind}", size, ", ".join(map(str, first.words))]])
    passages = zip(first.passages, first.places, strict=True)
    print_table([["", passage, place] for passage, place in passages])
    print()


def _print_shares_by_group(rows_by_kind: list[list["Share"]], by: str) -> None:
    """Print a table for one word, with a row for each group and a column for each kind."""
    kind_names = [rows[0].kind for rows in rows_by_kind]
    table: list[list[Any]] = [[by, "uses", *kind_names, ""]]
    for rows_of_group in zip(*rows_by_kind, strict=True):
        first = rows_of_group[0]
        n_uses = sum(row.count for row in rows_of_group)
        table.append([first.span, n_uses, *map(_percentage, rows_of_group), first.note])
    q_values = [rows[0].q for rows in rows_by_kind]
    is_tested = any(q is not None for q in q_values)
    if is_tested:
        table.append(["q", "", *map(format_p, q_values), ""])
    print_table(table)
    if is_tested:
        print(
            "A q of 0.05 or less says that the kind's share differs by more than chance explains."
        )
    print()


def _percentage(row: "Share") -> str | None:
    """A share for people, as in " 40% (25 to 57)"."""
    if row.share is None:
        return None
    if row.low is None or row.high is None:
        return f"{row.share:4.0%}"
    return f"{row.share:4.0%} ({100 * row.low:.0f} to {100 * row.high:.0f})"
