"""The command `axis`, and its table for people.

An axis is a scale between two poles, each of which is a list of words, as from "he" to "she". The
WEAT (Word Embedding Association Test) asks whether two groups of words differ along the axis.
"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..runtime.errors import counted
from .analysis_flags import AwayFrom, Columns, Towards, split_columns
from .layout import print_paragraph
from .output import Output, print_json
from .parameters import Csv, Json, ModelFile, Raw, Words, words_or_file

if TYPE_CHECKING:
    from ..analysis.results.axis import Axis

_WORDS_SHOWN_PER_POLE = 4


def axis(
    model: ModelFile,
    pairs: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A file that defines the axis. Each line has a word for the upper end and one "
            "for the lower end, such as: she he",
        ),
    ] = None,
    columns: Columns = None,
    towards: Towards = None,
    away_from: AwayFrom = None,
    words: Words = None,
    versus: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE|WORD...",
            help="A second list of words. The Word Embedding Association Test (WEAT) then asks "
            "whether the --words lie higher on the axis than these do.",
        ),
    ] = None,
    runs: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="A folder of models from stability --save-models. Each number then gets the "
            "range in which it would lie in another corpus of the same sort.",
        ),
    ] = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
) -> None:
    """Place words on a scale between two lists of words, such as from he to she."""
    from ..analysis.questions.models.axis import axis

    output = Output(as_json, as_csv, raw)
    result = axis(
        model,
        pairs,
        words=words_or_file(words),
        versus=words_or_file(versus),
        towards=words_or_file(towards),
        away_from=words_or_file(away_from),
        columns=split_columns(columns),
        runs=runs,
    )
    if as_json:
        print_json(_as_plain_data(result))
        return

    headings = ["word", "group", "score"] if versus else ["word", "score"]
    if runs:
        headings += ["low", "high", "runs"]
    rows = []
    for word_row in result.to_dicts():
        rows.append([word_row[heading] for heading in headings])
    if as_csv and result.weat:  # a table has no other place for the test, so every row repeats it
        weat = asdict(result.weat)
        headings += [f"weat_{name}" for name in weat]
        rows = [[*row, *weat.values()] for row in rows]
    output.show(headings, rows)
    if not as_csv:
        print()
        for note in _notes(result):
            print_paragraph(note)


def _as_plain_data(result: "Axis") -> dict[str, Any]:
    return {
        "words": result.to_dicts(),
        "weat": asdict(result.weat) if result.weat else None,
        "pairs": result.pairs,
        "missing_pairs": result.missing_pairs,
        "duplicate_pairs": result.duplicate_pairs,
        "missing_words": result.missing_words,
        "poles": result.poles,
    }


def _notes(result: "Axis") -> list[str]:
    """The lines under the table: what the poles are, and the result of any test."""
    upper_words, lower_words = result.poles
    upper_pole = ", ".join(map(str, upper_words[:_WORDS_SHOWN_PER_POLE]))
    lower_pole = ", ".join(map(str, lower_words[:_WORDS_SHOWN_PER_POLE]))
    notes = [
        f"A word with a score above 0 is used more like: {upper_pole}. A word with a score below 0 "
        f"is used more like: {lower_pole}."
    ]
    if result.pairs:
        notes.append(f"The axis is made from {counted(len(result.pairs), 'pair')} of words.")
    weat = result.weat
    if weat:
        interval = "" if weat.low is None else f" ({weat.low:z.2f} to {weat.high:z.2f})"
        notes.append(
            f"WEAT: effect size {weat.effect_size:z.2f}{interval}, one-sided p = {weat.p:.2g}. The "
            "effect size says by how many standard deviations the --words lie above those of "
            "--versus. p is the share of all ways to divide these words into two such lists that "
            "put the first list so far above the second."
        )
    return notes
