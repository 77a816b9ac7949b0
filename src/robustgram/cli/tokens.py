"""The command `tokens`, which shows how a corpus is read, without training on it."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import TEXT_OPTIONS, resolve
from .columns import CHECK_COLUMNS, column_rows
from .layout import print_footnotes, print_paragraph, print_table
from .output import print_json
from .parameters import CorpusFiles, Json, Quiet, with_options

_COUNTS = (
    "Tokens are the running words of the texts, and words are the different words among them. Only "
    "words with at least --min-count uses are trained, which means that they get a vector. A study "
    "counts repeated text once, so it may train a few words fewer."
)
# The labels of the facts whose own names would not be understood.
_LABELS = {"document": "a document is one", "unit": "a context stays within one"}


@with_options(TEXT_OPTIONS)
def tokens(
    corpus: CorpusFiles,
    lines: Annotated[int, typer.Option(min=0, help="How many sample lines to show.")] = 8,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Save the whole text in this file, as tokens."
        ),
    ] = None,
    as_json: Json = False,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Check how your texts are read: see sample lines, counts, and what was left out."""
    from ..formats import destination, output_kinds
    from ..runtime.progress import Progress

    checked_options = resolve(options)
    progress = Progress(not quiet)
    if output:
        destination.check(output, output_kinds.TOKENS)

    from ..training.tokens import every_token, summary, tokens_and_columns, write

    columns: dict[str, dict[str, Any]] = {}
    if output:  # the saved tokens must be cut into documents exactly as `train` cuts them
        text = every_token(corpus, checked_options, progress)
    else:
        text, columns = tokens_and_columns(corpus, checked_options, progress)
    facts = summary(text, checked_options, lines)
    if columns:
        facts["columns"] = columns
    if output:
        write(output, text)
        progress.say(f"Saved {output}.")
    if as_json:
        print_json(facts)
    else:
        _print_samples(facts["sample"])
        print()
        print_table([*_fact_rows(facts), *column_rows(columns)])
        print()
        footnotes = [_COUNTS]
        if columns:
            footnotes.append(CHECK_COLUMNS)
        print_footnotes(*footnotes)


def _print_samples(samples: list[dict[str, Any]]) -> None:
    """Print the start of each sample line, with the words that would not be trained in brackets."""
    left_out: set[Any] = set()
    for sample in samples:
        left_out.update(sample["left_out"])
    for sample in samples:
        words = [f"({key})" if key in left_out else str(key) for key in sample["tokens"]]
        # An item of a table may hold a space, and then spaces would not show where tokens end.
        separator = " | " if any(" " in word for word in words) else " "
        line = separator.join(words)
        n_not_shown = sample["length"] - len(words)
        if n_not_shown > 0:
            line += f" ... and {n_not_shown:,} more"
        print_paragraph(line)
    if left_out:
        print("\nThe words in brackets will get no vector, because of --min-count or --drop-top.")


def _fact_rows(facts: dict[str, Any]) -> list[tuple[str, str]]:
    """A label and a value for each count, each guess at a format, and all that was left out."""
    rows = []
    for name, value in facts.items():
        if isinstance(value, int):
            rows.append((_label(name), f"{value:,}"))
    for name in ("most_frequent", "phrases"):
        if facts[name]:
            rows.append((_label(name), ", ".join(facts[name])))
    for topic, guesses in facts["read_as"].items():
        rows.append((_label(topic), ", ".join(guesses)))
    for description, times in facts["left_out"].items():
        rows.append(("left out", f"{description} ({times:,})"))
    for skipped in facts["skipped"]:
        rows.append(("skipped", f"{skipped['file']} ({skipped['reason']})"))
    return rows


def _label(name: str) -> str:
    return _LABELS.get(name, name.replace("_", " "))
