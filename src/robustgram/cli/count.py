"""The command `count`, which prints or saves the counts of co-occurrence."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..options import COUNT_OPTIONS
from ..runtime.errors import RobustgramError, UsageError
from .layout import print_footnotes, print_table
from .output import Output, print_json
from .parameters import CorpusFiles, Csv, Json, Quiet, Raw, with_options

if TYPE_CHECKING:
    from ..training.count import Counts

_MOST_CELLS = 4_000_000  # a larger matrix is not printed, even as JSON or CSV
_MOST_COLUMNS_FOR_PEOPLE = 50

_WINDOW_COUNTS = (
    "Each number says how often the column's word stands within --window words of the row's word."
)
_DOCUMENT_COUNTS = (
    "In the first table, each column is a document, and each number says how often the row's word "
    "occurs in that document. The second table names the documents, in the order in which they "
    "were read."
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
            metavar="FILE",
            help="Save the counts in this file as a sparse matrix, with their words and any "
            "documents' names and columns. End the name in .npz for Python, or in .mtx for R. An "
            ".mtx file gets CSV files beside it. Give this unless the table is small enough to "
            "print.",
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
    from ..formats import counts_file, destination

    files = {}
    if output:
        if output.suffix not in counts_file.SUFFIXES or as_json or as_csv:
            raise UsageError(
                "-o writes a sparse matrix, so the name must end in .npz (for Python) or .mtx (for "
                "R), and --csv and --json cannot go with it. To print a table as CSV or JSON, "
                "leave out -o."
            )
        files = counts_file.files_of(output, has_documents=by == "document")
        for path, kind in files.items():
            destination.check(path, kind)
    printer = Output(as_json, as_csv, raw=raw and not output)  # with -o, --raw is for the files

    from ..runtime.progress import Progress
    from ..training.count import count

    counts = count(corpus, by=by, progress=not quiet, **options)
    if not output:
        _print_counts(counts, printer)
        return

    def save(path: Path) -> None:
        counts_file.write(path, counts.matrix, counts.words, counts.documents, raw)

    destination.save_somewhere(output, save)
    n_rows, n_columns = counts.matrix.shape
    message = f"Saved {output}, with a table of {n_rows:,} by {n_columns:,} counts."
    tables = [str(path) for path in files if path != output]
    if tables:
        message += f" Its rows and columns are named in {' and '.join(tables)}."
    Progress(not quiet).say(message)


def _print_counts(counts: "Counts", printer: Output) -> None:
    """Print the matrix, which is (n_words, n_words) or (n_words, n_documents)."""
    n_rows, n_columns = counts.matrix.shape
    is_too_wide = printer.for_people and n_columns > _MOST_COLUMNS_FOR_PEOPLE
    if n_rows * n_columns > _MOST_CELLS or is_too_wide:
        raise RobustgramError(
            f"The table of counts has {n_rows:,} rows and {n_columns:,} columns, which are too "
            "many to print. Save the counts with -o counts.npz, or raise --min-count to have fewer "
            "words."
        )
    dense = counts.matrix.toarray()
    has_fractions = (dense % 1).any()
    if not has_fractions:
        dense = dense.astype(int)
    documents = counts.documents
    headings: list[Any] = list(range(1, n_columns + 1)) if documents else counts.words
    rows = [[word, *cells] for word, cells in zip(counts.words, dense.tolist(), strict=True)]

    if printer.as_json:
        result = {"words": counts.words, "columns": headings, "counts": dense.tolist()}
        if documents:
            document_rows = zip(*documents.values(), strict=True)
            result["documents"] = [dict(zip(documents, row, strict=True)) for row in document_rows]
        print_json(result)
    elif printer.as_csv:
        printer.show(["", *(documents["document"] if documents else headings)], rows)
    else:  # the documents' names would make the table too wide, so they get one of their own
        printer.show(["", *headings], rows)
        if documents:
            print()
            print_table([["column", "document"], *enumerate(documents["document"], 1)])
        notes = [_DOCUMENT_COUNTS if documents else _WINDOW_COUNTS]
        if has_fractions:
            notes.append(_FRACTIONS)
        print()
        print_footnotes(*notes)
