"""The command `frequency`, and its tables for people."""

from itertools import groupby
from typing import TYPE_CHECKING, Any

from ..options import TALLY_OPTIONS
from ..runtime.errors import UsageError
from .analysis_flags import (
    ADJUSTED_RATIOS,
    INTERVALS,
    LOG_RATIOS,
    REPEATS,
    By,
    Cluster,
    Control,
    Fdr,
    KindLabels,
    Plot,
    Step,
    format_p,
    format_rate,
    show_notes,
    with_interval,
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
    from ..analysis.results.frequencies import Frequencies, Frequency

_RATES = (
    f"A rate is the number of uses in a million tokens (words). {INTERVALS} It allows for a word's "
    "coming in bursts, so it is wide if a few documents have most of the uses."
)
_TESTS = (
    "The smaller q is, the harder it is to put a difference down to chance. The q is corrected for "
    "the number of words that you asked about, and for the number of groups."
)


@with_options(TALLY_OPTIONS, name_training_methods=False)
def frequency(
    corpus: CorpusFiles,
    words: Words = None,
    by: By = None,
    step: Step = None,
    control: Control = None,
    cluster: Cluster = None,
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
    """Count how often words are used in each period or group, and test whether that differs.

    A word may be a phrase such as "free trade", a set such as "colour|color", or a pattern such as
    "boil*".
    """
    from ..reports import figures

    output = Output(as_json, as_csv, raw)
    asked_words = words_or_file(words)
    if not asked_words:
        raise UsageError("frequency needs words to count. Name them after --words.")
    if plot:
        figures.check(plot)

    from ..analysis.questions.counts.frequency import frequency

    result = frequency(
        corpus,
        asked_words,
        by=by,
        step=step,
        control=control,
        cluster=cluster,
        fdr=fdr,
        labels=labels,
        progress=not quiet,
        **options,
    )
    show_notes(result.notes, output, quiet)
    if output.for_people:
        _print_for_people(result, by)
    else:
        output.show_dicts(result.to_dicts())
    if plot:
        result.plot(plot)


def _print_for_people(result: "Frequencies", by: str | None) -> None:
    if by:
        for word, rows_of_word in groupby(result, lambda row: row.word):
            rows = list(rows_of_word)
            print_line(str(word))
            _print_rates(by, [result.show_span(row.span) for row in rows], rows)
            if rows[0].q is not None:
                print_paragraph(_verdict(rows[0]))
            print()
    else:
        _print_rates("word", [str(row.word) for row in result], result)
        print()

    footnotes = [_RATES]
    if any(row.repeats for row in result):
        footnotes.append(REPEATS)
    if any(row.q is not None for row in result):
        footnotes += [LOG_RATIOS, _TESTS]
        if result.are_adjusted:
            footnotes.append(ADJUSTED_RATIOS)
    print_footnotes(*footnotes)


def _print_rates(heading: str, names: list[str], rows: list["Frequency"]) -> None:
    table: list[list[Any]] = [  # a list for each column
        [heading, *names],
        ["uses", *(row.count for row in rows)],
        ["rate", *map(_describe_rate, rows)],
        ["documents", *(f"{row.documents:,} of {row.all_documents:,}" for row in rows)],
    ]
    if any(row.repeats for row in rows):
        table.append(["repeats", *(row.repeats for row in rows)])
    if any(row.note for row in rows):
        table.append(["note", *(row.note for row in rows)])
    print_table(list(zip(*table, strict=True)))


def _describe_rate(row: "Frequency") -> str | None:
    """A rate for people, as in "112 (85 to 150)"."""
    if row.rate is None:
        return None
    rate = format_rate(row.rate)
    if row.low is None or row.high is None:
        return rate
    return f"{rate} ({format_rate(row.low)} to {format_rate(row.high)})"


def _verdict(row: "Frequency") -> str:
    """The test of a word's rates, in sentences."""
    ratio = with_interval(row.log_ratio, row.log_ratio_low, row.log_ratio_high)
    q = f"q is {format_p(row.q)}"
    if row.significant:
        finding = f"The rate is {row.difference}, beyond chance ({q})."
    else:
        finding = (
            f"The rates could differ so by chance ({q}). If anything, the rate is {row.difference}."
        )
    return f"{finding} The log ratio of {row.side} against the rest is {ratio}."
