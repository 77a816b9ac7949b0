"""The command `keywords`, and its tables for people."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..options import TALLY_OPTIONS
from ..runtime.errors import UsageError
from .analysis_flags import (
    ADJUSTED_RATIOS,
    INTERVALS,
    LOG_RATIOS,
    Q_VALUES,
    By,
    Cluster,
    Control,
    Fdr,
    Plot,
    Step,
    describe_discoveries,
    format_p,
    format_rate,
    show_notes,
    with_interval,
)
from .layout import print_footnotes, print_paragraph, print_table
from .output import Output
from .parameters import Csv, HelpAll, Json, Quiet, Raw, with_options

if TYPE_CHECKING:
    from ..analysis.results.keywords import Keyword, Keywords

_SHOWN_IN_GROUP = 10
_MOST_LISTS = 12
_RATES = (
    "The rate is the word's uses in a million tokens (words) of the group, and the other rate is "
    "that in the rest of the texts. The uses and the documents are those of all the groups."
)
_TRENDS = (
    "For a rising or a falling word, the group is the later half of the periods, which is {span}. "
    "The change need not have been steady. To see its course, ask frequency about the word."
)
_G2 = (
    "G² is the log-likelihood that other programs give. It takes every token as separate evidence, "
    "so it is often large by chance. Go by q."
)


@with_options(TALLY_OPTIONS, name_training_methods=False)
def keywords(
    corpora: Annotated[
        list[Path],
        typer.Argument(
            metavar="CORPUS",
            help="Two corpora to compare, or one corpus whose groups --by gives. A corpus is a "
            "file, a folder, a table or a study.",
            readable=False,
        ),
    ],
    by: By = None,
    step: Step = None,
    control: Control = None,
    cluster: Cluster = None,
    phrase_length: Annotated[
        int,
        typer.Option(
            metavar="N", help="Test the commonest phrases of N words, in place of single words."
        ),
    ] = 1,
    top: Annotated[
        int | None,
        typer.Option(
            min=1,
            help=f"How many words to list for each group. A table lists {_SHOWN_IN_GROUP} by "
            "default, and --json and --csv list all.",
        ),
    ] = None,
    fdr: Fdr = 0.05,
    plot: Plot = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """List the words that mark each group or corpus, or that rise and fall over time."""
    from ..reports import figures
    from ..runtime.progress import Progress

    output = Output(as_json, as_csv, raw)
    if not by and len(corpora) != 2:
        raise UsageError(
            "keywords needs something to compare. Give two corpora, or one corpus and --by COLUMN. "
            "A folder counts as one corpus."
        )
    if plot:
        figures.check(plot)
    if output.for_people and not top:
        top = _SHOWN_IN_GROUP

    from ..analysis.questions.counts.keywords import keywords

    result = keywords(
        a=corpora if by else corpora[0],
        b=None if by else corpora[1],
        by=by,
        step=step,
        control=control,
        cluster=cluster,
        phrase_length=phrase_length,
        top=top,
        fdr=fdr,
        progress=not quiet,
        **options,
    )
    noun = "phrase" if phrase_length > 1 else "word"
    summary = describe_discoveries(result.discoveries, result.tested, result.fdr, noun)
    show_notes(result.notes, output, quiet)
    if output.for_people:
        _print_for_people(result, summary, noun, top)
    else:
        output.show_dicts(result.to_dicts())
        Progress(not quiet).say(summary)
    if plot:
        result.plot(plot)


def _print_for_people(result: "Keywords", summary: str, noun: str, top: int | None) -> None:
    """Print each group's significant words, or if there are none, the words that come nearest."""
    lists = result.by_group(_MOST_LISTS)
    shown = [row for rows in lists.values() for row in rows]
    if len(shown) < result.discoveries:
        summary += " Only the first are shown here. For more, give --top or --csv."
    if not lists:
        summary += f" These {noun}s come nearest, but that could be chance, and is not a finding."
        shown = result[:top]
        for row in shown:
            lists.setdefault(result.heading_of(row), []).append(row)
    print_paragraph(summary)
    print()

    headings = [noun, "log ratio", "rate", "other rate", "uses", "documents", "G²", "q"]
    for heading, rows in lists.items():
        print_paragraph(f"{heading[0].upper()}{heading[1:]}:")
        print_table([headings, *map(_cells_of, rows)], digits=0)
        print()

    footnotes = [f"{LOG_RATIOS} {INTERVALS}", _RATES]
    trends = [row for row in shown if row.group not in result.groups]
    if trends:
        footnotes.append(_TRENDS.format(span=result.show_span(trends[0].span)))
    if result.are_adjusted:
        footnotes.append(ADJUSTED_RATIOS)
    print_footnotes(*footnotes, _G2, Q_VALUES)


def _cells_of(row: "Keyword") -> list[Any]:
    return [
        row.word,
        with_interval(row.log_ratio, row.low, row.high),
        format_rate(row.rate),
        format_rate(row.other_rate),
        row.count + row.other_count,
        row.documents,
        row.g2,
        format_p(row.q),
    ]
