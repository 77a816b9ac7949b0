"""Co-occurrence counts for users."""

from typing import Any, NamedTuple

from .arrays import Key
from .corpus.bands import Sparse
from .corpus.cooccurrence import by_document, by_window
from .corpus.sources import Source
from .errors import UsageError
from .options import COUNT_OPTIONS, resolve
from .parallel import Team
from .progress import Progress
from .reading import announcing, own_tokenizer, read


class Counts(NamedTuple):
    matrix: Sparse  # a SciPy CSR array of float64, with a row for each word
    words: list[Key]  # most frequent first


def count(
    corpus: Source, *, by: str = "window", progress: bool | None = None, **options: Any
) -> Counts:
    """Count each word beside each other word (`by="window"`), or in each `"document"`.

    `corpus` is as for `train`, and so are the options: `window`, `distance`, `threads`, and those
    that say how text is read.
    """
    if by not in ("window", "document"):
        raise UsageError(f"--by must be window or document, not {by!r}.")
    usable = [
        name for name in COUNT_OPTIONS if by == "window" or name not in ("window", "distance")
    ]
    for name, value in options.items():
        if name not in usable and value is not None:
            raise UsageError(f"Counting by {by} does not use {name}. It takes {', '.join(usable)}.")
    options, function = own_tokenizer(options)
    chosen, display = resolve({**options, "method": "svd", "weighting": "raw"}), Progress(progress)
    with announcing(display), Team(1) as team:
        encoded = read(corpus, chosen, display, function)
        matrix = (
            by_window(encoded, chosen, display) if by == "window" else by_document(encoded, chosen)
        )
        team.run(matrix.sort_indices)
    return Counts(matrix, encoded.keys)
