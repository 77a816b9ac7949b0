"""Co-occurrence counts for users."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Unpack

from ..corpus.cooccurrence import by_document, by_window
from ..corpus.row_blocks import Sparse
from ..corpus.sources import Source
from ..options import COUNT_OPTIONS, listing_options, resolve
from ..options.keywords import CountOptions
from ..runtime.arrays import Key
from ..runtime.errors import UsageError, import_extra
from ..runtime.parallel import Team
from ..runtime.progress import Progress
from .load_corpus import announcing_first_compile, read, split_off_tokenizer
from .named_documents import DocumentTable, read_with_documents

_WINDOW_OPTIONS = "window", "distance"  # which counting by document has no use for


class _MatrixAndWords(NamedTuple):
    matrix: Sparse  # a SciPy CSR array of float64: (n_words, n_words) or (n_words, n_documents)
    words: list[Key]  # most frequent first


class Counts(_MatrixAndWords):
    """The result of `count`: a sparse `matrix` of counts, and the `words` of its rows.

    It is a pair, so you can write `matrix, words = count(...)`. Counts by document also have
    `documents`, which is a dictionary of lists with an entry for each column of the matrix. The
    list "document" has the documents' names, and the others are their columns, such as a year.
    `pandas.DataFrame(counts.documents)` makes a table of them.
    """

    documents: DocumentTable | None = None  # the documents' names and columns, as text

    def to_pandas(self) -> Any:
        """The counts that are not zero, as a `DataFrame` of `word`, `column` and `count`.

        `column` is the index of the other word in `words`, or of the document in the corpus. Counts
        by document also have `document`, which is that document's name.
        """
        pandas = import_extra("pandas", "tables", "Data frames")
        entries = self.matrix.tocoo()
        words = pandas.Categorical.from_codes(entries.row, self.words)
        table = pandas.DataFrame({"word": words, "column": entries.col, "count": entries.data})
        if self.documents:
            names = self.documents["document"]
            table["document"] = pandas.Categorical.from_codes(entries.col, names)
        return table


def _check_arguments(by: str, options: Mapping[str, Any]) -> None:
    """Refuse an unknown way of counting, or an option that this way would ignore."""
    if by not in ("window", "document"):
        raise UsageError(f"--by must be window or document, not {by!r}.")
    usable = list(COUNT_OPTIONS)
    if by == "document":
        usable = [name for name in usable if name not in _WINDOW_OPTIONS]
    for name, value in options.items():
        if name not in usable and value is not None:
            raise UsageError(
                f"Counting by {by} does not use {name}, so leave that option out. The options that "
                f"it takes are {', '.join(usable)}."
            )


@listing_options(COUNT_OPTIONS, name_training_methods=False)
def count(
    corpus: Source,
    *,
    by: str = "window",
    progress: bool | None = None,
    **options: Unpack[CountOptions],
) -> Counts:
    """Count how often each word occurs near each other word, or in each document.

    The result is a sparse matrix with a row for each word, and the list of those words. With
    `by="window"` the columns are the same words, and with `by="document"` they are the documents,
    in the order in which they were read. The result's `documents` then has their names and columns.

    `corpus` is as for `train`, and so are the options: `window`, `threads`, those that say how text
    is read, and `distance`, which lets words that are further apart count as less than 1.

    >>> import robustgram
    >>> matrix, words = robustgram.count(["a b a", "b c"], window=1, min_count=1)
    >>> words, matrix.toarray()[0].tolist()
    (['a', 'b', 'c'], [0.0, 2.0, 0.0])
    >>> robustgram.count(["a b a", "b c"], by="document", min_count=1).documents
    {'document': ['text 1', 'text 2']}
    """
    _check_arguments(by, options)
    user_options, tokenizer = split_off_tokenizer(options)
    # These are the counts that the method svd would start from.
    count_options = resolve({**user_options, "method": "svd", "weighting": "raw"})
    display = Progress(progress)
    # The first run on a machine waits for Numba to compile the counting, and the user is told so.
    # The team is one spare thread, for the last step.
    with announcing_first_compile(display), Team(1) as team:
        documents = None
        if by == "window":
            text = read(corpus, count_options, display, tokenizer)
            matrix = by_window(text, count_options, display)
        else:
            text, documents = read_with_documents(corpus, count_options, display, tokenizer)
            matrix = by_document(text, count_options)
        team.run(matrix.sort_indices)  # on another thread, so that Ctrl-C works meanwhile
    counts = Counts(matrix, text.keys)
    counts.documents = documents
    return counts
