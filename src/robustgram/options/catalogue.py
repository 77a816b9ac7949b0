"""The options, in the order in which they are resolved and shown.

To *resolve* options is to check those that a user gave, and to fill in the rest. A model's *served*
vectors are those that queries use, which are made from the matrices that training leaves.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from ..runtime.tables import as_dict
from .declaration import AUTOMATIC, METHODS, WINDOW_METHODS, Option

SOFTMAX_LIMIT = 30_000  # the most words over which an exact softmax is taken
CUDA_DIM_LIMIT = 4096  # the most dimensions that a GPU trains
DETERMINISTIC_TOKENS = 5_000_000  # Up to this size of corpus, --deterministic is the default.
CHECKPOINT_EVERY = 30.0  # seconds
# The oldest and the newest version of the word rules that --rules accepts. A model records the
# version that it was trained with, and cuts all new text by that version.
OLDEST_RULES = 3
RULES_VERSION = 4
# The choices of --weighting for each method that has the option.
WEIGHTINGS = {"svd": ("ppmi", "log", "raw"), "lsa": ("entropy", "tfidf", "ppmi", "log", "raw")}

_FORMATS = (
    "auto text xml tei html conllu vrt tagged coca srt vtt chat keyed wiki docx odt epub rtf "
    "pdf csv tsv json jsonl spreadsheet parquet"
)
_GRADIENT_METHODS = *WINDOW_METHODS, "glove"
_LOSSES_WITH_NEGATIVES = "negative", "euclidean"
_LOSSES_WITH_OUTPUT_VECTORS = *_LOSSES_WITH_NEGATIVES, "softmax"

# The headings under which the help lists the options.
_MODEL = "Model"
_TEXT = "Text"
_TABLES = "Tables"
_CELLS = "Cells"
_WORDS = "Words"
_TRAINING = "Training"
_PENALTIES = "Penalties"
_COUNTS = "Count methods"


def _option(default: Any, group: str, help: str, **details: Any) -> Any:
    """A field of `Options` that carries its declaration. `details` are fields of `Option`."""
    return field(metadata={"option": Option(default, help, group, **details)})


def _penalty(help: str, **details: Any) -> Any:
    """An option for one of Robust Gram's penalties, whose strength is chosen from the corpus."""
    return _option(
        float(AUTOMATIC),
        _PENALTIES,
        help,
        limits=(0, 1e9),
        methods=("rg",),
        automatic="by held-out likelihood",
        **details,
    )


@dataclass(frozen=True)
class Options:
    """Every option's value. One that the method does not use is zero, False or empty."""

    method: str = _option("rg", _MODEL, "How to make the vectors.", choices=tuple(METHODS))
    loss: str = _option(
        "negative",
        _MODEL,
        "How a prediction is scored.",
        choices=("negative", "hierarchical", "softmax", "euclidean"),
        methods=WINDOW_METHODS,
    )
    kind: str = _option(
        "auto",
        _MODEL,
        "Whether defaults are chosen for text or for a log of events. Codes make a log.",
        choices=("auto", "text", "events"),
        methods=("rg",),
    )
    weighting: str = _option(
        "ppmi",
        _COUNTS,
        "What is made of the counts before they are factorised.",
        choices=WEIGHTINGS["lsa"],
        methods=("svd", "lsa"),
        defaults={"lsa": "entropy"},
    )
    dim: int = _option(
        AUTOMATIC,
        _MODEL,
        "Numbers in each vector.",
        limits=(1, 100_000),
        automatic="100, or for rg from the size of the corpus",
    )
    window: int = _option(
        10,
        _MODEL,
        "Furthest context word on each side.",
        limits=(1, 10**6),
        methods=(*_GRADIENT_METHODS, "hpca", "svd"),
        defaults={"glove": AUTOMATIC, "rg": AUTOMATIC},
        automatic="from the size of the corpus",
    )
    vectors: str = _option(
        "input",
        _MODEL,
        "Which of a word's two vectors to serve.",
        choices=("input", "output", "sum", "concat"),
        methods=(*_GRADIENT_METHODS, "svd"),
        defaults={"glove": "sum"},
    )
    center: bool = _option(True, _MODEL, "Subtract the mean of the served vectors.")
    whiten: float = _option(
        float(AUTOMATIC),
        _MODEL,
        "Even out the served vectors' spread over directions: 0 not at all, 1 fully.",
        limits=(0, 1),
        methods=("rg",),
        automatic="from the size of the corpus",
    )
    ranking: int = _option(
        AUTOMATIC,
        _MODEL,
        "Passes that turn the served vectors until cosines rank items as they occur together.",
        limits=(0, 10**6),
        methods=("rg",),
        automatic="0 for text, and for events from the number of items",
    )
    init: str = _option(
        "",
        _MODEL,
        "Start from this model or vector file.",
        methods=WINDOW_METHODS,
        file=True,
        in_python="HasVectors",
    )

    tokenizer: str = _option(
        "unicode",
        _TEXT,
        "unicode finds words and lower-cases them; whitespace only splits.",
        choices=("unicode", "whitespace"),
        in_python="Callable[[str], Iterable[str]]",
    )
    format: str = _option(
        "auto",
        _TEXT,
        "The files' format, where their endings do not tell it.",
        choices=tuple(_FORMATS.split()),
    )
    encoding: str = _option("utf-8", _TEXT, "Encoding of files that have no byte-order mark.")
    skip_bad_bytes: bool = _option(False, _TEXT, "Pass over bytes that cannot be decoded.")
    skip_bad_files: bool = _option(False, _TEXT, "Pass over broken files, and list them.")
    duplicates: str = _option(
        "keep",
        _TEXT,
        "What to do with a document that has the same words as an earlier one.",
        choices=("keep", "drop"),
    )
    links: str = _option(
        "keep", _TEXT, "What to do with web and e-mail addresses.", choices=("keep", "drop")
    )
    elements: str = _option(
        "",
        _TEXT,
        "Elements of markup: A,B reads only those, +A reads it too, and -A leaves it out.",
    )
    rules: int = _option(
        RULES_VERSION,
        _TEXT,
        "Version of the rules that cut text into words, as a model's options record it.",
        limits=(OLDEST_RULES, RULES_VERSION),
    )
    unit: str = _option(
        "line",
        _TEXT,
        "Where a window stops.",
        choices=("line", "sentence", "paragraph", "document"),
    )
    column: str = _option(
        "", _TABLES, "The name or number of the column that holds the text, or an event's item."
    )
    group_by: str = _option("", _TABLES, "Rows are events, and this column names their sequence.")
    order_by: str = _option("", _TABLES, "The column that orders a sequence's events.")
    metadata: str = _option(
        "", _TABLES, "A table with a row for each file, speech or speaker.", file=True
    )
    file_column: str = _option(
        "", _TABLES, "The column of --metadata that says which documents a row is about."
    )
    names: str = _option("", _TABLES, "Columns from the files' names, as in {year}-{speaker}.")
    where: tuple[str, ...] = _option(
        (), _TABLES, "Read only documents with COLUMN=VALUE or COLUMN=LOW..HIGH. May be repeated."
    )
    header: str = _option("auto", _CELLS, "The line that a table's header is on, or none.")
    sheet: str = _option("", _CELLS, "The name of a spreadsheet's sheet.")
    dates: str = _option(
        "auto",
        _CELLS,
        "How to read a date such as 01/02/1800, if its column does not show it.",
        choices=("auto", "day-first", "month-first"),
    )
    century: int = _option(
        0,
        _CELLS,
        "The century of years that have two digits, such as 1800 for 1800 to 1899.",
        limits=(0, 2000),
    )
    decimal: str = _option(
        "auto",
        _CELLS,
        "The decimal mark in a number such as 1.200, if its column does not show it.",
        choices=("auto", "point", "comma"),
    )
    keep_case: bool = _option(False, _WORDS, "Tell Bush from bush.")
    turkish: bool = _option(False, _WORDS, "Lower-case I to the dotless i of Turkish and Azeri.")
    letters: str = _option(
        "keep",
        _WORDS,
        "Give one form to the letters that keyboards for this language type in two ways.",
        choices=("keep", "persian", "romanian"),
    )
    keep_words: str = _option("", _WORDS, "Words such as C++ or .NET to keep whole.", file=True)
    elisions: str = _option(
        "keep",
        _WORDS,
        "What to do with the l' of l'eau, and its like in French, Italian and Catalan.",
        choices=("keep", "split", "drop"),
    )
    numbers: str = _option("keep", _WORDS, "What to do with numbers.", choices=("keep", "drop"))
    hyphens: str = _option(
        "keep", _WORDS, "What to do with words like anglo-saxon.", choices=("keep", "split", "join")
    )
    strip_accents: bool = _option(False, _WORDS, "Take off accents and vowel points.")
    replace: str = _option("", _WORDS, "Lines of a word and its replacement.", file=True)
    segment: bool = _option(False, _WORDS, "Find the words of Chinese, Japanese and Thai.")
    stop_words: str = _option("", _WORDS, "Words to leave out.", file=True)
    phrases: str = _option(
        "",
        _WORDS,
        "Join the phrases in this file, as in new_york, or with auto find them.",
        file=True,
    )
    min_count: int = _option(
        5, _TEXT, "Leave out words seen less often. For events, rg chooses.", limits=(1, 2**62)
    )
    drop_top: int = _option(
        0, _TEXT, "Leave out this many of the most frequent words.", limits=(0, 2**62)
    )

    epochs: int = _option(
        AUTOMATIC,
        _TRAINING,
        "Passes over the corpus.",
        limits=(1, 10**6),
        methods=_GRADIENT_METHODS,
        automatic="from the size of the corpus",
    )
    lr: float = _option(
        0.05,
        _TRAINING,
        "Learning rate at the start.",
        limits=(1e-9, 1e9),
        methods=_GRADIENT_METHODS,
        defaults={
            "rg negative": AUTOMATIC,
            "hierarchical": 0.025,
            "euclidean": 0.025,
            "glove": 0.1,
        },
        automatic="from the epochs",
    )
    learn_count: int = _option(
        AUTOMATIC,
        _TRAINING,
        "In train, learn also from words seen this often that --min-count leaves out. 0 for none.",
        limits=(0, 2**62),
        methods=("rg",),
        losses=("negative",),
        automatic="2 for a small corpus of text, or else 0",
    )
    negative: int = _option(
        5,
        _TRAINING,
        "Negatives for each prediction.",
        limits=(1, 10_000),
        methods=WINDOW_METHODS,
        losses=_LOSSES_WITH_NEGATIVES,
    )
    ns_exponent: float = _option(
        0.75,
        _TRAINING,
        "Negatives are drawn in proportion to count^this.",
        limits=(-2, 2),
        methods=WINDOW_METHODS,
        losses=_LOSSES_WITH_NEGATIVES,
    )
    sample: float = _option(
        1e-3,
        _TRAINING,
        "Thin out words above this share of the text. 0 keeps all.",
        limits=(0, 1),
        methods=(*WINDOW_METHODS, "hpca", "svd"),
        defaults={"rg": AUTOMATIC, "hpca": 0.0, "raw": 0.0, "log": 0.0},
        automatic="from the words' counts",
    )
    threads: int = _option(
        AUTOMATIC,
        _TRAINING,
        "Threads to use.",
        limits=(1, 1024),
        automatic="$ROBUSTGRAM_THREADS, or one for each core up to 16",
    )
    deterministic: bool | None = _option(
        None,
        _TRAINING,
        "Make the seed fix the vectors exactly, on any number of threads.",
        automatic=f"up to {DETERMINISTIC_TOKENS // 10**6} million tokens",
    )
    device: str = _option(
        "cpu",
        _TRAINING,
        "cuda trains rg, sg or cbow with negative sampling on an NVIDIA GPU.",
        choices=("cpu", "cuda"),
    )
    ray_workers: int = _option(
        0,
        _TRAINING,
        "Train on this many workers, on a local Ray or at --ray-address.",
        limits=(1, 1024),
    )
    ray_address: str = _option(
        "", _TRAINING, "Join this Ray cluster, with a worker on each node by default."
    )
    seed: int = _option(1, _TRAINING, "Seed of every random choice.", limits=(0, 2**63 - 1))

    shrink: float = _penalty("Penalty on the vectors' size.")
    tie: float = _penalty(
        "Penalty on the gap between a word's input and output vectors.",
        losses=_LOSSES_WITH_OUTPUT_VECTORS,
    )
    spelling: float = _penalty(
        "Penalty on the gap between a word's vector and what its character n-grams predict."
    )
    ngrams: str = _option(
        "auto",
        _PENALTIES,
        "Where in a word the n-grams of --spelling lie. auto takes those that best predict use.",
        choices=("auto", "starts", "ends", "anywhere"),
        methods=("rg",),
    )
    sparsity: float = _option(
        0.0,
        _PENALTIES,
        "Penalty on the sum of absolute values, which sets many of them to zero.",
        limits=(0, 1e9),
        methods=("rg",),
    )
    synonyms: str = _option(
        "",
        _PENALTIES,
        "Pull together the words on each line of this file.",
        methods=("rg",),
        file=True,
    )
    synonym_strength: float = _option(
        10.0,
        _PENALTIES,
        "Penalty on the gap between synonyms.",
        limits=(0, 1e9),
        methods=("rg",),
        needs="synonyms",
    )
    anchor: float = _option(
        2.0,
        _PENALTIES,
        "Penalty on a word's distance from where --init or update started it.",
        limits=(0, 1e9),
        methods=WINDOW_METHODS,
        needs="init",
    )
    penalty_power: float = _option(
        0.5,
        _PENALTIES,
        "A word's penalties are weighted by count^this. 0 is the paper's objective.",
        limits=(0, 1),
        methods=("rg",),
    )

    distance: str = _option(
        "flat",
        _COUNTS,
        "A pair d words apart counts 1, 1/d, or the chance that a random reach covers it.",
        choices=("flat", "harmonic", "linear"),
        methods=("glove", "hpca", "svd"),
        defaults={"glove": "harmonic", "ppmi": "linear"},
    )
    x_max: float = _option(
        10.0, _COUNTS, "Pairs seen less often weigh less.", limits=(1e-9, 1e18), methods=("glove",)
    )
    alpha: float = _option(
        0.75, _COUNTS, "Such a pair weighs (count / x-max)^this.", limits=(0, 2), methods=("glove",)
    )
    biases: bool = _option(True, _COUNTS, "Learn a bias for each vector.", methods=("glove",))
    singular_power: float = _option(
        0.5,
        _COUNTS,
        "The vectors are U times the singular values to this power.",
        limits=(0, 2),
        methods=("hpca", "svd", "lsa"),
    )
    context_min: float = _option(
        1e-5,
        _COUNTS,
        "Least share of the text for a context word.",
        limits=(0, 1),
        methods=("hpca",),
    )
    context_max: float = _option(
        1.0, _COUNTS, "Most share of the text for a context word.", limits=(0, 1), methods=("hpca",)
    )

    @property
    def on_ray(self) -> bool:
        return bool(self.ray_workers or self.ray_address)

    def in_lockstep(self, tokens: int) -> bool:
        """Whether training on this many `tokens` keeps its threads in step.

        Threads in lockstep give the same vectors in every run, which --deterministic asks for.
        """
        if self.device != "cpu" or self.on_ray:
            return False
        if self.deterministic is None:
            return tokens <= DETERMINISTIC_TOKENS
        return self.deterministic

    def files(self) -> list[Path]:
        """The files that these options name."""
        return named_files(as_dict(self))

    def used(self) -> dict[str, Any]:
        """The options that the method uses, in a form that `train` accepts on any machine."""
        values = as_dict(self)
        values["where"] = list(self.where)
        used_values = {}
        for name, option in OPTIONS.items():
            if name in RAY_OPTIONS or values[name] is None or option.excluded_by(values):
                continue
            used_values[name] = values[name]
        return used_values


OPTIONS: dict[str, Option] = {entry.name: entry.metadata["option"] for entry in fields(Options)}

# The options that decide a corpus's tokens and vocabulary.
TEXT_OPTIONS = [
    name for name, option in OPTIONS.items() if option.group in (_TEXT, _TABLES, _CELLS, _WORDS)
]
# The options that decide the tokens, before any vocabulary is chosen.
READING_OPTIONS = [name for name in TEXT_OPTIONS if name not in ("min_count", "drop_top")]
# The options that only the built-in tokenizer "unicode" follows.
WORD_OPTIONS = [
    "keep_case",
    "numbers",
    "hyphens",
    "strip_accents",
    "replace",
    "segment",
    "turkish",
    "letters",
    "keep_words",
    "elisions",
]
TABLE_OPTIONS = ["column", "group_by", "order_by"]
RAY_OPTIONS = ["ray_workers", "ray_address"]
MACHINE_OPTIONS = ["threads", "device", *RAY_OPTIONS]

# The options that an update cannot change.
FIXED_OPTIONS = [
    "method",
    "loss",
    "kind",
    "learn_count",
    "dim",
    "tokenizer",
    *WORD_OPTIONS,
    "stop_words",
    "phrases",
    "rules",
]
# The options that an update does not take over from the old model: those about one run of
# training, about the files that guided it, and about how its corpus's files were read.
NOT_INHERITED_OPTIONS = [
    *("epochs", *MACHINE_OPTIONS, "deterministic", "learn_count"),
    *("init", "anchor", "synonyms", "synonym_strength"),
    *("encoding", "skip_bad_bytes", "format", "skip_bad_files", "duplicates", "header", "sheet"),
    *("metadata", "file_column", "names", "where", "dates", "century", "decimal"),
]

# The options that `concordance`, `next_item`, `count` and `update` take.
CONCORDANCE_OPTIONS = [
    name
    for name in READING_OPTIONS
    if name not in ("group_by", "order_by", "phrases", "duplicates")
]
NEXT_ITEM_OPTIONS = [
    *TABLE_OPTIONS,
    "format",
    "encoding",
    "header",
    "sheet",
    "dates",
    "century",
    "decimal",
]
COUNT_OPTIONS = ["window", "distance", *TEXT_OPTIONS, "threads"]
UPDATE_OPTIONS = [
    name
    for name, option in OPTIONS.items()
    if "rg" in option.methods and name not in (*FIXED_OPTIONS, "init")
]


def named_files(values: Mapping[str, Any]) -> list[Path]:
    """The files that some options name, whether or not the options have been resolved."""
    files = []
    for name, value in values.items():
        takes_file = name in OPTIONS and OPTIONS[name].file
        if takes_file and value and isinstance(value, str | os.PathLike):
            files.append(Path(value))
    return files
