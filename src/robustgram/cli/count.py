from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import COUNT_OPTIONS
from ..runtime.errors import RobustgramError, UsageError
from .output import Output, print_json
from .parameters import CorpusFiles, Csv, Json, Quiet, Raw, with_options

_MOST_SHOWN, _MOST_CELLS = 50, 4_000_000


@with_options(COUNT_OPTIONS, for_methods=False)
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

    shown = Output(as_json, as_csv, raw)
    if output:
        if output.suffix != ".npz" or as_json or as_csv:
            raise UsageError("-o writes an .npz file. Use --csv or --json without it, for a table.")
        destination.check(output, output_kinds.COUNTS)

    from ..runtime.progress import Progress
    from ..training.count import count

    matrix, words = count(corpus, by=by, progress=not quiet, **options)
    rows, columns = matrix.shape
    if output:
        destination.save_somewhere(output, lambda path: counts_file.write(path, matrix, words))
        Progress(not quiet).say(f"Saved {output}: {rows:,} by {columns:,}.")
        return
    if rows * columns > _MOST_CELLS or (columns > _MOST_SHOWN and not (as_json or as_csv)):
        raise RobustgramError(
            f"The counts are {rows:,} by {columns:,}, too many to print. Save them with "
            "-o counts.npz, or raise --min-count."
        )
    labels = words if by == "window" else list(range(1, columns + 1))
    dense = matrix.toarray()
    cells = (dense if (dense % 1).any() else dense.astype(int)).tolist()
    if as_json:
        print_json({"words": words, "columns": labels, "counts": cells})
    else:
        shown.show(["", *labels], [[word, *row] for word, row in zip(words, cells, strict=True)])
