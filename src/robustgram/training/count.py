"""Co-occurrence counts for users."""

from typing import Any, NamedTuple, Unpack

from ..corpus.cooccurrence import by_document, by_window
from ..corpus.row_blocks import Sparse
from ..corpus.sources import Source
from ..options import COUNT_OPTIONS, listing_options, resolve
from ..options.keywords import CountOptions
from ..runtime.arrays import Key
from ..runtime.errors import UsageError, extra
from ..runtime.parallel import Team
from ..runtime.progress import Progress
from .load_corpus import announcing, own_tokenizer, read


class Counts(NamedTuple):
    matrix: Sparse  # a SciPy CSR array of float64, with a row for each word
    words: list[Key]  # most frequent first

    def to_pandas(self) -> Any:
        """The counts that are not zero, as a `DataFrame` of `word`, `column` and `count`.

        `column` is the place of the other word in `words`, or of the document in the corpus.
        """
        entries, pandas = self.matrix.tocoo(), extra("pandas", "tables", "Data frames")
        words = pandas.Categorical.from_codes(entries.row, self.words)
        return pandas.DataFrame({"word": words, "column": entries.col, "count": entries.data})


@listing_options(COUNT_OPTIONS, for_methods=False)
def count(
    corpus: Source,
    *,
    by: str = "window",
    progress: bool | None = None,
    **options: Unpack[CountOptions],
) -> Counts:
    """Count each word beside each other word (`by="window"`), or in each `"document"`.

    `corpus` is as for `train`, and so are the options: `window`, `distance`, `threads`, and those
    that say how text is read.

    >>> import robustgram
    >>> matrix, words = robustgram.count(["a b a", "b c"], window=1, min_count=1)
    >>> words, matrix.toarray()[0].tolist()
    (['a', 'b', 'c'], [0.0, 2.0, 0.0])
    """
    if by not in ("window", "document"):
        raise UsageError(f"--by must be window or document, not {by!r}.")
    usable = [
        name for name in COUNT_OPTIONS if by == "window" or name not in ("window", "distance")
    ]
    for name, value in options.items():
        if name not in usable and value is not None:
            raise UsageError(f"Counting by {by} does not use {name}. It takes {', '.join(usable)}.")
    given, function = own_tokenizer(options)
    chosen, display = resolve({**given, "method": "svd", "weighting": "raw"}), Progress(progress)
    with announcing(display), Team(1) as team:
        encoded = read(corpus, chosen, display, function)
        matrix = (
            by_window(encoded, chosen, display) if by == "window" else by_document(encoded, chosen)
        )
        team.run(matrix.sort_indices)
    return Counts(matrix, encoded.keys)
