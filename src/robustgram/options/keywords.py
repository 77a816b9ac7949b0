"""Keyword arguments as types. `make keywords` writes this file from the catalogue."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

Conditions: TypeAlias = str | Sequence[str] | Mapping[str, Any]


class HasVectors(Protocol):
    """Stands for `Model`, which is defined further down the order of imports."""

    @property
    def vectors(self) -> Any: ...


class NextItemOptions(TypedDict, total=False):
    column: str | None
    """The name or number of the column that holds the text, or an event's item."""
    group_by: str | None
    """Rows are events, and this column names their sequence."""
    order_by: str | None
    """The column that orders a sequence's events."""
    format: (
        Literal[
            "auto",
            "text",
            "xml",
            "tei",
            "html",
            "conllu",
            "vrt",
            "tagged",
            "coca",
            "srt",
            "vtt",
            "chat",
            "keyed",
            "wiki",
            "docx",
            "odt",
            "epub",
            "rtf",
            "pdf",
            "csv",
            "tsv",
            "json",
            "jsonl",
            "spreadsheet",
            "parquet",
        ]
        | None
    )
    """The files' format, where their endings do not tell it."""
    encoding: str | None
    """Encoding of files that have no byte-order mark."""
    header: str | None
    """The line that a table's header is on, or none."""
    sheet: str | None
    """The name of a spreadsheet's sheet."""
    dates: Literal["auto", "day-first", "month-first"] | None
    """How to read a date such as 01/02/1800, if its column does not show it."""
    century: int | None
    """The century of years that have two digits, such as 1800 for 1800 to 1899."""
    decimal: Literal["auto", "point", "comma"] | None
    """The decimal mark in a number such as 1.200, if its column does not show it."""


class ConcordanceOptions(TypedDict, total=False):
    tokenizer: Literal["unicode", "whitespace"] | Callable[[str], Iterable[str]] | None
    """unicode finds words and lower-cases them; whitespace only splits."""
    format: (
        Literal[
            "auto",
            "text",
            "xml",
            "tei",
            "html",
            "conllu",
            "vrt",
            "tagged",
            "coca",
            "srt",
            "vtt",
            "chat",
            "keyed",
            "wiki",
            "docx",
            "odt",
            "epub",
            "rtf",
            "pdf",
            "csv",
            "tsv",
            "json",
            "jsonl",
            "spreadsheet",
            "parquet",
        ]
        | None
    )
    """The files' format, where their endings do not tell it."""
    encoding: str | None
    """Encoding of files that have no byte-order mark."""
    skip_bad_bytes: bool | None
    """Pass over bytes that cannot be decoded."""
    skip_bad_files: bool | None
    """Pass over broken files, and list them."""
    links: Literal["keep", "drop"] | None
    """What to do with web and e-mail addresses."""
    elements: str | None
    """Elements of markup: A,B reads only those, +A reads it too, and -A leaves it out."""
    rules: int | None
    """Version of the rules that cut text into words, as a model's options record it."""
    unit: Literal["line", "sentence", "paragraph", "document"] | None
    """Where a window stops."""
    column: str | None
    """The name or number of the column that holds the text, or an event's item."""
    metadata: str | PathLike[str] | None
    """A table with a row for each file, speech or speaker."""
    file_column: str | None
    """The column of --metadata that says which documents a row is about."""
    names: str | None
    """Columns from the files' names, as in {year}-{speaker}."""
    where: Conditions | None
    """Read only documents with COLUMN=VALUE or COLUMN=LOW..HIGH. May be repeated."""
    header: str | None
    """The line that a table's header is on, or none."""
    sheet: str | None
    """The name of a spreadsheet's sheet."""
    dates: Literal["auto", "day-first", "month-first"] | None
    """How to read a date such as 01/02/1800, if its column does not show it."""
    century: int | None
    """The century of years that have two digits, such as 1800 for 1800 to 1899."""
    decimal: Literal["auto", "point", "comma"] | None
    """The decimal mark in a number such as 1.200, if its column does not show it."""
    keep_case: bool | None
    """Tell Bush from bush."""
    turkish: bool | None
    """Lower-case I to the dotless i of Turkish and Azeri."""
    letters: Literal["keep", "persian", "romanian"] | None
    """Give one form to the letters that keyboards for this language type in two ways."""
    keep_words: str | PathLike[str] | None
    """Words such as C++ or .NET to keep whole."""
    elisions: Literal["keep", "split", "drop"] | None
    """What to do with the l' of l'eau, and its like in French, Italian and Catalan."""
    numbers: Literal["keep", "drop"] | None
    """What to do with numbers."""
    hyphens: Literal["keep", "split", "join"] | None
    """What to do with words like anglo-saxon."""
    strip_accents: bool | None
    """Take off accents and vowel points."""
    replace: str | PathLike[str] | None
    """Lines of a word and its replacement."""
    segment: bool | None
    """Find the words of Chinese, Japanese and Thai."""
    stop_words: str | PathLike[str] | None
    """Words to leave out."""


class ReadingOptions(ConcordanceOptions, total=False):
    duplicates: Literal["keep", "drop"] | None
    """What to do with a document that has the same words as an earlier one."""
    group_by: str | None
    """Rows are events, and this column names their sequence."""
    order_by: str | None
    """The column that orders a sequence's events."""
    phrases: str | PathLike[str] | None
    """Join the phrases in this file, as in new_york, or with auto find them."""


class CountOptions(ReadingOptions, total=False):
    window: int | None
    """Furthest context word on each side."""
    distance: Literal["flat", "harmonic", "linear"] | None
    """A pair d words apart counts 1, 1/d, or the chance that a random reach covers it."""
    min_count: int | None
    """Leave out words seen less often. For events, rg chooses."""
    drop_top: int | None
    """Leave out this many of the most frequent words."""
    threads: int | None
    """Threads to use."""


class UpdateOptions(NextItemOptions, total=False):
    window: int | None
    """Furthest context word on each side."""
    vectors: Literal["input", "output", "sum", "concat"] | None
    """Which of a word's two vectors to serve."""
    center: bool | None
    """Subtract the mean of the served vectors."""
    whiten: float | None
    """Even out the served vectors' spread over directions: 0 not at all, 1 fully."""
    ranking: int | None
    """Passes that turn the served vectors until cosines rank items as they occur together."""
    skip_bad_bytes: bool | None
    """Pass over bytes that cannot be decoded."""
    skip_bad_files: bool | None
    """Pass over broken files, and list them."""
    duplicates: Literal["keep", "drop"] | None
    """What to do with a document that has the same words as an earlier one."""
    links: Literal["keep", "drop"] | None
    """What to do with web and e-mail addresses."""
    elements: str | None
    """Elements of markup: A,B reads only those, +A reads it too, and -A leaves it out."""
    unit: Literal["line", "sentence", "paragraph", "document"] | None
    """Where a window stops."""
    metadata: str | PathLike[str] | None
    """A table with a row for each file, speech or speaker."""
    file_column: str | None
    """The column of --metadata that says which documents a row is about."""
    names: str | None
    """Columns from the files' names, as in {year}-{speaker}."""
    where: Conditions | None
    """Read only documents with COLUMN=VALUE or COLUMN=LOW..HIGH. May be repeated."""
    min_count: int | None
    """Leave out words seen less often. For events, rg chooses."""
    drop_top: int | None
    """Leave out this many of the most frequent words."""
    epochs: int | None
    """Passes over the corpus."""
    lr: float | None
    """Learning rate at the start."""
    negative: int | None
    """Negatives for each prediction."""
    ns_exponent: float | None
    """Negatives are drawn in proportion to count^this."""
    sample: float | None
    """Thin out words above this share of the text. 0 keeps all."""
    threads: int | None
    """Threads to use."""
    deterministic: bool | None
    """Make the seed fix the vectors exactly, on any number of threads."""
    device: Literal["cpu", "cuda"] | None
    """cuda trains rg, sg or cbow with negative sampling on an NVIDIA GPU."""
    ray_workers: int | None
    """Train on this many workers, on a local Ray or at --ray-address."""
    ray_address: str | None
    """Join this Ray cluster, with a worker on each node by default."""
    seed: int | None
    """Seed of every random choice."""
    shrink: float | None
    """Penalty on the vectors' size."""
    tie: float | None
    """Penalty on the gap between a word's input and output vectors."""
    spelling: float | None
    """Penalty on the gap between a word's vector and what its character n-grams predict."""
    ngrams: Literal["auto", "starts", "ends", "anywhere"] | None
    """Where in a word the n-grams of --spelling lie. auto takes those that best predict use."""
    sparsity: float | None
    """Penalty on the sum of absolute values, which sets many of them to zero."""
    synonyms: str | PathLike[str] | None
    """Pull together the words on each line of this file."""
    synonym_strength: float | None
    """Penalty on the gap between synonyms."""
    anchor: float | None
    """Penalty on a word's distance from where --init or update started it."""
    penalty_power: float | None
    """A word's penalties are weighted by count^this. 0 is the paper's objective."""
    tokenizer: Literal["unicode", "whitespace"] | Callable[[str], Iterable[str]] | None
    """unicode finds words and lower-cases them; whitespace only splits."""


class TrainOptions(UpdateOptions, total=False):
    method: Literal["rg", "sg", "cbow", "glove", "hpca", "svd", "lsa"] | None
    """How to make the vectors."""
    loss: Literal["negative", "hierarchical", "softmax", "euclidean"] | None
    """How a prediction is scored."""
    kind: Literal["auto", "text", "events"] | None
    """Whether defaults are chosen for text or for a log of events. Codes make a log."""
    weighting: Literal["entropy", "tfidf", "ppmi", "log", "raw"] | None
    """What is made of the counts before they are factorised."""
    dim: int | None
    """Numbers in each vector."""
    init: str | PathLike[str] | HasVectors | None
    """Start from this model or vector file."""
    rules: int | None
    """Version of the rules that cut text into words, as a model's options record it."""
    keep_case: bool | None
    """Tell Bush from bush."""
    turkish: bool | None
    """Lower-case I to the dotless i of Turkish and Azeri."""
    letters: Literal["keep", "persian", "romanian"] | None
    """Give one form to the letters that keyboards for this language type in two ways."""
    keep_words: str | PathLike[str] | None
    """Words such as C++ or .NET to keep whole."""
    elisions: Literal["keep", "split", "drop"] | None
    """What to do with the l' of l'eau, and its like in French, Italian and Catalan."""
    numbers: Literal["keep", "drop"] | None
    """What to do with numbers."""
    hyphens: Literal["keep", "split", "join"] | None
    """What to do with words like anglo-saxon."""
    strip_accents: bool | None
    """Take off accents and vowel points."""
    replace: str | PathLike[str] | None
    """Lines of a word and its replacement."""
    segment: bool | None
    """Find the words of Chinese, Japanese and Thai."""
    stop_words: str | PathLike[str] | None
    """Words to leave out."""
    phrases: str | PathLike[str] | None
    """Join the phrases in this file, as in new_york, or with auto find them."""
    learn_count: int | None
    """In train, learn also from words seen this often that --min-count leaves out. 0 for none."""
    distance: Literal["flat", "harmonic", "linear"] | None
    """A pair d words apart counts 1, 1/d, or the chance that a random reach covers it."""
    x_max: float | None
    """Pairs seen less often weigh less."""
    alpha: float | None
    """Such a pair weighs (count / x-max)^this."""
    biases: bool | None
    """Learn a bias for each vector."""
    singular_power: float | None
    """The vectors are U times the singular values to this power."""
    context_min: float | None
    """Least share of the text for a context word."""
    context_max: float | None
    """Most share of the text for a context word."""
