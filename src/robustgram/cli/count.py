"""The command `count`, which prints or saves the counts of co-occurrence."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import COUNT_OPTIONS
from ..runtime.errors import RobustgramError, UsageError
from .output import Output, print_json
from .parameters import CorpusFiles, Csv, Json, Quiet, Raw, with_options

_MOST_CELLS = 4_000_000  # a larger matrix is not printed, even as JSON or CSV
_MOST_COLUMNS_FOR_PEOPLE = 50


@with_options(COUNT_OPTIONS, name_training_methods=False)
def count(
    corpus: CorpusFiles,
    by: Annotated[str, typer.Option(help="window, or document.")] = "window",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.npz", help="Save the counts and words here."),
    ] = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Count co-occurrences. Print a small table, or save a sparse matrix."""
    from ..formats import counts_file, destination, output_kinds

    printer = Output(as_json, as_csv, raw)
    if output:
        if output.suffix != ".npz" or as_json or as_csv:
            raise UsageError("-o writes an .npz file. Use --csv or --json without it, for a table.")
        destination.check(output, output_kinds.COUNTS)

    from ..runtime.progress import Progress
    from ..training.count import count

    matrix, words = count(corpus, by=by, progress=not quiet, **options)
    if output:
        destination.save_somewhere(output, lambda path: counts_file.write(path, matrix, words))
        n_rows, n_columns = matrix.shape
        Progress(not quiet).say(f"Saved {output}: {n_rows:,} by {n_columns:,}.")
    else:
        _print_counts(matrix, words, by, printer)


def _print_counts(matrix: Any, words: list[Any], by: str, printer: Output) -> None:
    """Print a sparse `matrix`, which is (n_words, n_words) or (n_words, n_documents)."""
    n_rows, n_columns = matrix.shape
    is_too_wide = printer.for_people and n_columns > _MOST_COLUMNS_FOR_PEOPLE
    if n_rows * n_columns > _MOST_CELLS or is_too_wide:
        raise RobustgramError(
            f"The counts are {n_rows:,} by {n_columns:,}, too many to print. Save them with "
            "-o counts.npz, or raise --min-count."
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
