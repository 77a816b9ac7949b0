"""The command `count`, which prints or saves the counts of co-occurrence."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import COUNT_OPTIONS
from ..runtime.errors import RobustgramError, UsageError
from .layout import print_footnotes
from .output import Output, print_json
from .parameters import CorpusFiles, Csv, Json, Quiet, Raw, with_options

_MOST_CELLS = 4_000_000  # a larger matrix is not printed, even as JSON or CSV
_MOST_COLUMNS_FOR_PEOPLE = 50

_WINDOW_COUNTS = (
    "Each number says how often the column's word stands within --window words of the row's word."
)
_DOCUMENT_COUNTS = (
    "Each column is a document, numbered in the order in which they were read. Each number says "
    "how often the row's word occurs in that document."
)
_FRACTIONS = (
    "The counts have fractions because --distance gives less weight to words that are further "
    "apart."
)


@with_options(COUNT_OPTIONS, name_training_methods=False)
def count(
    corpus: CorpusFiles,
    by: Annotated[
        str,
        typer.Option(
            help="With window, count how often each word stands near each other word. With "
            "document, count how often each word occurs in each document."
        ),
    ] = "window",
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE.npz",
            help="Save the counts and their words in this file, as a sparse matrix that SciPy can "
            "read. Give this unless the table is small enough to print.",
        ),
    ] = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Count how often words occur near each other, or in each document.

    A small table is printed. Save a larger one with -o.
    """
    from ..formats import counts_file, destination, output_kinds

    printer = Output(as_json, as_csv, raw)
    if output:
        if output.suffix != ".npz" or as_json or as_csv:
            raise UsageError(
                "-o writes an .npz file, so the name must end in .npz, and --csv and --json cannot "
                "go with it. To print a table as CSV or JSON, leave out -o."
            )
        destination.check(output, output_kinds.COUNTS)

    from ..runtime.progress import Progress
    from ..training.count import count

    matrix, words = count(corpus, by=by, progress=not quiet, **options)
    if output:
        destination.save_somewhere(output, lambda path: counts_file.write(path, matrix, words))
        n_rows, n_columns = matrix.shape
        Progress(not quiet).say(
            f"Saved {output}, with a table of {n_rows:,} by {n_columns:,} counts."
        )
    else:
        _print_counts(matrix, words, by, printer)


def _print_counts(matrix: Any, words: list[Any], by: str, printer: Output) -> None:
    """Print a sparse `matrix`, which is (n_words, n_words) or (n_words, n_documents)."""
    n_rows, n_columns = matrix.shape
    is_too_wide = printer.for_people and n_columns > _MOST_COLUMNS_FOR_PEOPLE
    if n_rows * n_columns > _MOST_CELLS or is_too_wide:
        raise RobustgramError(
            f"The table of counts has {n_rows:,} rows and {n_columns:,} columns, which are too "
            "many to print. Save the counts with -o counts.npz, or raise --min-count to have fewer "
            "words."
        )
    column_names = words if by == "window" else list(range(1, n_columns + 1))
    dense = matrix.toarray()
    has_fractions = (dense % 1).any()
    if not has_fractions:
        dense = dense.astype(int)
    counts = dense.tolist()
    if printer.as_json:
        print_json({"words": words, "columns": column_names, "counts": counts})
    else:
        rows = [[word, *word_counts] for word, word_counts in zip(words, counts, strict=True)]
        printer.show(["", *column_names], rows)
    if printer.for_people:
        notes = [_WINDOW_COUNTS if by == "window" else _DOCUMENT_COUNTS]
        if has_fractions:
            notes.append(_FRACTIONS)
        print()
        print_footnotes(*notes)
