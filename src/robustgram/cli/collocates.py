"""The command `collocates`, and its tables for people."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from ..options import TALLY_OPTIONS
from ..runtime.arrays import Key
from ..runtime.errors import UsageError, counted
from .analysis_flags import (
    LOG_RATIOS,
    By,
    Cluster,
    Control,
    Fdr,
    KindLabels,
    Plot,
    Side,
    Step,
    describe_discoveries,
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
    from ..analysis.results.collocates import Collocate, Collocates

_SHOWN = 20  # collocates of a word
_SHOWN_IN_GROUP = 8
_SHOWN_CHANGES = 20  # of each kind
_FEWEST_SHOWN_USES = 2  # A rare word would otherwise have a list of words that it met just once.

_LOG_DICE = (
    "The collocates are in order of logDice, the share of the two words' use that is together. "
    "It is about 14 if they are always together, and 1 less for half as often. It says nothing of "
    "chance, so do not rely on a collocate that has few uses or few documents."
)
_RATIOS = (
    f"The log ratio compares a collocate's rate near the word with its rate elsewhere. {LOG_RATIOS}"
)
_GROUP_LISTS = (
    "The number after a collocate counts its uses near the word. The lists of two groups always "
    "differ somewhat by chance, so report as changes only those that are named as beyond chance. A "
    "word that merely became more frequent everywhere is not named. --csv gives all the figures."
)


@with_options(TALLY_OPTIONS, name_training_methods=False)
def collocates(
    corpus: CorpusFiles,
    words: Words = None,
    window: Annotated[
        int, typer.Option(min=1, help="How many words away a collocate may stand.")
    ] = 5,
    side: Side = "both",
    by: By = None,
    step: Step = None,
    control: Control = None,
    cluster: Cluster = None,
    top: Annotated[
        int | None,
        typer.Option(
            min=1,
            help=f"How many collocates to list. A table lists {_SHOWN}, or {_SHOWN_IN_GROUP} for "
            "each group, by default. --json and --csv list all.",
        ),
    ] = None,
    fdr: Fdr = 0.05,
    plot: Plot = None,
    labels: KindLabels = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """List the words that stand near a word, and which of them were gained or lost.

    A table lists those that stand there at least twice, and --json and --csv list all. To set
    another limit, give --min-count.
    """
    from ..reports import figures

    output = Output(as_json, as_csv, raw)
    asked_words = words_or_file(words)
    if not asked_words:
        raise UsageError("collocates needs a word to look around. Name it after --words.")
    if plot:
        figures.check(plot)
    if output.for_people:
        top = top or (_SHOWN_IN_GROUP if by else _SHOWN)
        options["min_count"] = options.get("min_count") or _FEWEST_SHOWN_USES

    from ..analysis.questions.counts.collocates import collocates
    from ..analysis.results.collocates import Collocate

    result = collocates(
        corpus,
        asked_words,
        window=window,
        side=cast(Any, side),  # `collocates` checks it
        by=by,
        step=step,
        control=control,
        cluster=cluster,
        top=top,
        fdr=fdr,
        labels=labels,
        progress=not quiet,
        **options,
    )
    show_notes(result.notes, output, quiet)
    if output.for_people:
        _print_for_people(result, by)
        if result:
            arguments = {"window": window, "side": side, "by": by, "step": step, "labels": labels}
            example = max(result, key=lambda row: row.log_dice)
            _print_way_to_passages(example, corpus, arguments, options)
        print_footnotes(_LOG_DICE, _GROUP_LISTS if by else _RATIOS)
    elif result:
        output.show_dicts(result.to_dicts())
    else:  # nothing was found, but a program still needs an empty table
        output.show([field.name for field in fields(Collocate)], [])
    if plot:
        result.plot(plot)


def _print_for_people(result: "Collocates", by: str | None) -> None:
    for word, uses in result.uses.items():
        rows = [row for row in result if row.word == word]
        print_paragraph(f"Collocates of {word!r}, which has {counted(sum(uses.values()), 'use')}:")
        if by:
            _print_groups(result, by, uses, rows)
            _print_changes(result, word)
        else:
            table = [
                [row.collocate, row.count, row.documents, row.log_dice, row.log_ratio]
                for row in rows
            ]
            print_table([["collocate", "uses", "documents", "logDice", "log ratio"], *table], 1)
        print()


def _print_groups(
    result: "Collocates", by: str, uses: Mapping[str, int], rows: list["Collocate"]
) -> None:
    lists: dict[str, list[str]] = {span: [] for span in uses}
    for row in rows:
        lists[row.span].append(f"{row.collocate} ({row.count:,})")
    table = [[result.show_span(span), uses[span], ", ".join(lists[span])] for span in uses]
    print_table([[by, "uses", "collocates"], *table])


def _print_changes(result: "Collocates", word: Key) -> None:
    if not result.tested[word]:
        return
    changes = [change for change in result.changes if change.word == word]
    print()
    print_paragraph(
        describe_discoveries(len(changes), result.tested[word], result.fdr, "collocate")
    )
    lists: dict[str, list[str]] = {}
    for change in changes:
        lists.setdefault(change.change, []).append(str(change.collocate))
    table = []
    for kind, names in sorted(lists.items()):
        listing = ", ".join(names[:_SHOWN_CHANGES])
        if len(names) > _SHOWN_CHANGES:
            listing += f" and {len(names) - _SHOWN_CHANGES:,} more"
        table.append([kind, listing])
    print_table(table)


def _print_way_to_passages(
    row: "Collocate", corpus: list[Path], arguments: dict[str, Any], options: Mapping[str, Any]
) -> None:
    """Print the command that shows the passages of one collocate."""
    from ..analysis.results.result import Question
    from ..analysis.views.commands import CommandWriter

    if arguments["side"] == "both":
        del arguments["side"]
    question = Question("concordance", {"word": row.word, "near": row.collocate, **arguments})
    print_line(f"To read the passages of a collocate, such as {row.collocate!r}, run:")
    print_line(f"  {CommandWriter(corpus, options).line(question)}")
    print()
