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
        automatic="chosen by how well the model predicts text that it has not seen",
        **details,
    )


@dataclass(frozen=True)
class Options:
    """Every option's value. One that the method does not use is zero, False or empty."""

    method: str = _option(
        "rg",
        _MODEL,
        "Choose how the vectors are made. Robust Gram (rg) is meant for small corpora. Give "
        "another method to match earlier work: sg and cbow are those of word2vec, and the rest "
        "start from tables of counts.",
        choices=tuple(METHODS),
    )
    loss: str = _option(
        "negative",
        _MODEL,
        "Choose how training scores its predictions of words. Change this only to match another "
        "tool or a paper.",
        choices=("negative", "hierarchical", "softmax", "euclidean"),
        methods=WINDOW_METHODS,
    )
    kind: str = _option(
        "auto",
        _MODEL,
        "Say whether the corpus is text or a log of events, such as clicks, since the two need "
        "different defaults. With auto, a corpus that consists mostly of codes is taken for a log.",
        choices=("auto", "text", "events"),
        methods=("rg",),
    )
    weighting: str = _option(
        "ppmi",
        _COUNTS,
        "Choose how the counts are weighted before they are reduced to vectors. With raw, they are "
        "used as they are.",
        choices=WEIGHTINGS["lsa"],
        methods=("svd", "lsa"),
        defaults={"lsa": "entropy"},
    )
    dim: int = _option(
        AUTOMATIC,
        _MODEL,
        "Set how many numbers each word's vector has. More numbers can hold finer differences, but "
        "need more text, time and memory.",
        limits=(1, 100_000),
        automatic="100, but for rg it is chosen from the size of the corpus",
    )
    window: int = _option(
        10,
        _MODEL,
        "Set how many words on each side of a word count as its context. A small window brings "
        "together words that could replace each other, and a large one words of the same topic.",
        limits=(1, 10**6),
        methods=(*_GRADIENT_METHODS, "hpca", "svd"),
        defaults={"glove": AUTOMATIC, "rg": AUTOMATIC},
        automatic="chosen from the size of the corpus",
    )
    vectors: str = _option(
        "input",
        _MODEL,
        "Training gives each word an input vector and an output vector. Choose which of them the "
        "model uses, or whether they are added (sum) or put end to end (concat).",
        choices=("input", "output", "sum", "concat"),
        methods=(*_GRADIENT_METHODS, "svd"),
        defaults={"glove": "sum"},
    )
    center: bool = _option(
        True,
        _MODEL,
        "Subtract the average vector from every word's vector, so that unrelated words have a "
        "similarity near 0. Turn this off to match a tool that does not do so.",
    )
    whiten: float = _option(
        float(AUTOMATIC),
        _MODEL,
        "Spread the vectors more evenly over all directions, so that no few directions decide "
        "every similarity. 0 leaves the vectors as they are, and 1 evens them out fully.",
        limits=(0, 1),
        methods=("rg",),
        automatic="chosen from the size of the corpus",
    )
    ranking: int = _option(
        AUTOMATIC,
        _MODEL,
        "After training, make this many passes that adjust the vectors, so that the items that "
        "most often occur together become the most similar. This helps to predict the next item in "
        "a log of events.",
        limits=(0, 10**6),
        methods=("rg",),
        automatic="0 for text, and for events it is chosen from the number of items",
    )
    start: str = _option(
        "auto",
        _MODEL,
        "Choose the vectors that training starts from. With spectral, they are first worked out "
        "from counts of which words occur together, so that training needs fewer epochs. With "
        "auto, Robust Gram starts that way if it suits the corpus, and the other methods start "
        "from random vectors. --init takes the place of a spectral start.",
        choices=("auto", "spectral", "random"),
        methods=WINDOW_METHODS,
        losses=("negative",),
    )
    init: str = _option(
        "",
        _MODEL,
        "Start training from the vectors in this model or vector file, instead of from random "
        "ones. This can help if your own corpus is small.",
        methods=WINDOW_METHODS,
        file=True,
        in_python="HasVectors",
    )

    tokenizer: str = _option(
        "unicode",
        _TEXT,
        "Choose how text is cut into words. With unicode, punctuation is removed and words are put "
        "in lower case. With whitespace, the text is only split at spaces, which suits text that "
        "you have prepared yourself.",
        choices=("unicode", "whitespace"),
        in_python="Callable[[str], Iterable[str]]",
    )
    format: str = _option(
        "auto",
        _TEXT,
        "Name the format of the files, if the endings of their names do not show it.",
        choices=tuple(_FORMATS.split()),
    )
    encoding: str = _option(
        "utf-8",
        _TEXT,
        "Name the encoding of the files, such as cp1252, if they cannot be read or their accented "
        "letters come out wrong. A file with a byte-order mark states its own encoding.",
    )
    skip_bad_bytes: bool = _option(
        False,
        _TEXT,
        "Leave out any bytes that are not valid in the encoding, instead of stopping with an "
        "error.",
    )
    skip_bad_files: bool = _option(
        False,
        _TEXT,
        "Leave out any files that cannot be read, and list them, instead of stopping with an "
        "error.",
    )
    duplicates: str = _option(
        "keep",
        _TEXT,
        "Choose whether to keep a document that has the same words as an earlier one. Give drop if "
        "the corpus has several copies of some texts.",
        choices=("keep", "drop"),
    )
    links: str = _option(
        "keep",
        _TEXT,
        "Choose whether to keep web and e-mail addresses. Give drop if the texts are full of them.",
        choices=("keep", "drop"),
    )
    elements: str = _option(
        "",
        _TEXT,
        "Choose which elements of XML or HTML files are read. A,B reads only the elements A and B, "
        "+A reads A as well as the usual ones, and -A leaves A out.",
    )
    rules: int = _option(
        RULES_VERSION,
        _TEXT,
        "Choose the version of the rules that cut text into words. Give this only to repeat an "
        "older model's training, with the number that the command info shows for that model.",
        limits=(OLDEST_RULES, RULES_VERSION),
    )
    unit: str = _option(
        "line",
        _TEXT,
        "Choose the stretch of text beyond which a word's context never reaches. Give paragraph if "
        "your lines end in the middle of sentences, as printed lines do.",
        choices=("line", "sentence", "paragraph", "document"),
    )
    column: str = _option(
        "",
        _TABLES,
        "If the corpus is a table, give the name or number of the column that holds the text. In a "
        "log of events, give the column that holds each event's item.",
    )
    group_by: str = _option(
        "",
        _TABLES,
        "Read each row of a table as one event, and join the rows that share a value of this "
        "column, such as a session, into one sequence.",
    )
    order_by: str = _option(
        "",
        _TABLES,
        "Put the events of each sequence in the order of this column, such as a time. Give "
        "--group-by too.",
    )
    metadata: str = _option(
        "",
        _TABLES,
        "Take facts about the documents, such as year or author, from this table. The table has a "
        "row for each file, speech or speaker.",
        file=True,
    )
    file_column: str = _option(
        "",
        _TABLES,
        "Name the column of --metadata that says which documents a row is about, if robustgram "
        "does not find the right one.",
    )
    names: str = _option(
        "",
        _TABLES,
        "Take facts about the documents from their files' names. The pattern {year}-{speaker} "
        "gives the file 1863-Lincoln.txt a year and a speaker.",
    )
    where: tuple[str, ...] = _option(
        (),
        _TABLES,
        "Read only the documents that meet this condition. It names a column and a value, as in "
        "party=Whig, or a column and a range, as in year=1900..1950. A range may leave out either "
        "end. You may repeat this flag. If you give several ranges of the column of --by, each "
        "becomes a period: --by year --where year=..1924 --where year=1925.. gives one period up "
        "to 1924, and one from 1925 on.",
    )
    header: str = _option(
        "auto",
        _CELLS,
        "Give the number of the line that has the names of a table's columns, or none if the table "
        "has no such line.",
    )
    sheet: str = _option("", _CELLS, "Name the sheet to read, if a spreadsheet has several.")
    dates: str = _option(
        "auto",
        _CELLS,
        "Say whether a date such as 01/02/1800 starts with the day or the month, if the other "
        "dates in its column do not show that.",
        choices=("auto", "day-first", "month-first"),
    )
    century: int = _option(
        0,
        _CELLS,
        "Name the century of years that are written with two digits. Give 1800 for the years from "
        "1800 to 1899.",
        limits=(0, 2000),
    )
    decimal: str = _option(
        "auto",
        _CELLS,
        "Say whether decimals follow a point or a comma, if a column has only numbers such as "
        "1.200, which could be read either way.",
        choices=("auto", "point", "comma"),
    )
    keep_case: bool = _option(
        False, _WORDS, "Keep capital letters, so that Bush and bush are different words."
    )
    turkish: bool = _option(
        False,
        _WORDS,
        "Make the dotless i the lower case of I. Give this for Turkish and Azeri texts.",
    )
    letters: str = _option(
        "keep",
        _WORDS,
        "Keyboards for Persian and Romanian type some letters in two ways. Name the language to "
        "give each such letter one form, so that a word is not counted under two spellings.",
        choices=("keep", "persian", "romanian"),
    )
    keep_words: str = _option(
        "",
        _WORDS,
        "Keep the words in this file whole. Give it for words such as C++ or .NET, which would "
        "otherwise lose their punctuation, and for words that --lemmas must leave alone.",
        file=True,
    )
    elisions: str = _option(
        "keep",
        _WORDS,
        "Choose what happens to shortened words in French, Italian and Catalan. With split, l'eau "
        "becomes the two words l and eau. With drop, it becomes eau.",
        choices=("keep", "split", "drop"),
    )
    numbers: str = _option(
        "keep",
        _WORDS,
        "Choose whether numbers count as words. Give drop if the texts are full of numbers that do "
        "not interest you.",
        choices=("keep", "drop"),
    )
    hyphens: str = _option(
        "keep",
        _WORDS,
        "Choose what happens to words with a hyphen. With split, anglo-saxon becomes two words. "
        "With join, it becomes anglosaxon.",
        choices=("keep", "split", "join"),
    )
    strip_accents: bool = _option(
        False,
        _WORDS,
        "Remove accents and vowel points from letters. Give this if the texts do not use them "
        "consistently.",
    )
    replace: str = _option(
        "",
        _WORDS,
        "Replace words as this file says, for example to modernise spelling. Each line has a word "
        "and its replacement, as in shew,show.",
        file=True,
    )
    segment: bool = _option(
        False,
        _WORDS,
        "Find the words in text that is written without spaces, such as Chinese, Japanese and "
        "Thai.",
    )
    lemmas: str = _option(
        "",
        _WORDS,
        "Count all the forms of a word as its dictionary form, so that était and sont become être. "
        "Give the code of the texts' language, such as fr, de or ru.",
    )
    stop_words: str = _option(
        "",
        _WORDS,
        "Leave out the words that this file lists, as if they were not in the texts.",
        file=True,
    )
    phrases: str = _option(
        "",
        _WORDS,
        "Treat each phrase in this file as one word, so that New York becomes new_york. Give auto "
        "instead of a file to have common phrases found for you.",
        file=True,
    )
    min_count: int = _option(
        5,
        _TEXT,
        "Leave out words that occur fewer times than this. Lower it if the model lacks a word that "
        "you need. In compare, a word needs this many uses on each side. If you train on events "
        "such as purchases, and not on texts, the default is chosen to suit them.",
        limits=(1, 2**62),
    )
    drop_top: int = _option(
        0,
        _TEXT,
        'Leave out this many of the most frequent words, which in English are words such as "the" '
        'and "of".',
        limits=(0, 2**62),
    )

    epochs: int = _option(
        AUTOMATIC,
        _TRAINING,
        "Set how many times training passes through the corpus. A small corpus needs more passes, "
        "and each pass takes time.",
        limits=(1, 10**6),
        methods=_GRADIENT_METHODS,
        automatic="chosen from the size of the corpus",
    )
    lr: float = _option(
        0.05,
        _TRAINING,
        "Set the learning rate, which is the size of the steps at the start of training. Lower it "
        "if training diverges.",
        limits=(1e-9, 1e9),
        methods=_GRADIENT_METHODS,
        defaults={
            "rg negative": AUTOMATIC,
            "hierarchical": 0.025,
            "euclidean": 0.025,
            "glove": 0.1,
        },
        automatic="chosen from the number of epochs",
    )
    learn_count: int = _option(
        AUTOMATIC,
        _TRAINING,
        "When a new model is trained, also learn from words that are too rare for --min-count, if "
        "they occur at least this often. They serve as context, but are not in the model. 0 turns "
        "this off.",
        limits=(0, 2**62),
        methods=("rg",),
        losses=("negative",),
        automatic="2 for a small corpus of text, or else 0",
    )
    negative: int = _option(
        5,
        _TRAINING,
        "Set how many random words (negative samples) training contrasts with each true word. More "
        "of them make training slower.",
        limits=(1, 10_000),
        methods=WINDOW_METHODS,
        losses=_LOSSES_WITH_NEGATIVES,
    )
    ns_exponent: float = _option(
        0.75,
        _TRAINING,
        "Draw the negative samples in proportion to each word's count, raised to this power. With "
        "0, all words are drawn equally often.",
        limits=(-2, 2),
        methods=WINDOW_METHODS,
        losses=_LOSSES_WITH_NEGATIVES,
    )
    sample: float = _option(
        1e-3,
        _TRAINING,
        "In training, skip some uses of each word that makes up more than this share of the text "
        "(subsampling). Give 0 to keep every use, as a very small corpus may need.",
        limits=(0, 1),
        methods=(*WINDOW_METHODS, "hpca", "svd"),
        defaults={"rg": AUTOMATIC, "hpca": 0.0, "raw": 0.0, "log": 0.0},
        automatic="chosen from the words' counts",
    )
    threads: int = _option(
        AUTOMATIC,
        _TRAINING,
        "Set how many threads work at once. Lower it to leave some of the processor free for other "
        "programs.",
        limits=(1, 1024),
        automatic="$ROBUSTGRAM_THREADS, or one for each core up to 16",
    )
    deterministic: bool | None = _option(
        None,
        _TRAINING,
        "Make the same --seed give exactly the same vectors, on any number of threads. Training "
        "may then be slower.",
        automatic=f"on for a corpus of up to {DETERMINISTIC_TOKENS // 10**6} million tokens",
    )
    device: str = _option(
        "cpu",
        _TRAINING,
        "Give cuda to train on an NVIDIA GPU, which is faster for a large corpus. A GPU trains "
        "only rg, sg and cbow, with --loss negative.",
        choices=("cpu", "cuda"),
    )
    ray_workers: int = _option(
        0,
        _TRAINING,
        "Share the training among this many workers of Ray, a system for computing on several "
        "machines. They run on this machine, unless you give --ray-address.",
        limits=(1, 1024),
    )
    ray_address: str = _option(
        "",
        _TRAINING,
        "Train on the Ray cluster at this address. By default, each of its machines runs one "
        "worker.",
    )
    seed: int = _option(
        1,
        _TRAINING,
        "Set the number from which all random choices follow. Try another seed to see whether a "
        "result depends on those choices.",
        limits=(0, 2**63 - 1),
    )

    shrink: float = _penalty(
        "Set the penalty on the size of the vectors. It keeps the model from learning the "
        "accidents of a small corpus. The command tune searches for a good value."
    )
    tie: float = _penalty(
        "Set the penalty that pulls each word's input and output vectors together. The command "
        "tune searches for a good value.",
        losses=_LOSSES_WITH_OUTPUT_VECTORS,
    )
    spelling: float = _penalty(
        "Set the penalty that pulls words with similar spellings together, by the runs of letters "
        "(n-grams) that they share. It helps with rare words, and lets the model place words that "
        "it has never seen. 0 turns it off."
    )
    ngrams: str = _option(
        "auto",
        _PENALTIES,
        "Choose the part of a word from which --spelling takes runs of letters (n-grams). With "
        "auto, a sample of the text shows the part that says most about how words are used.",
        choices=("auto", "starts", "ends", "anywhere"),
        methods=("rg",),
    )
    sparsity: float = _option(
        0.0,
        _PENALTIES,
        "Set a penalty on the sum of each vector's absolute values. Give this if you want vectors "
        "in which many numbers are exactly zero.",
        limits=(0, 1e9),
        methods=("rg",),
    )
    synonyms: str = _option(
        "",
        _PENALTIES,
        "Pull together the vectors of words that you know to mean the same. Each line of this file "
        "has one set of such words.",
        methods=("rg",),
        file=True,
    )
    synonym_strength: float = _option(
        10.0,
        _PENALTIES,
        "Set how strongly the words of --synonyms are pulled together.",
        limits=(0, 1e9),
        methods=("rg",),
        needs="synonyms",
    )
    anchor: float = _option(
        2.0,
        _PENALTIES,
        "Set how strongly each word is held near the vector that it had in --init, or in the model "
        "that is being updated. Lower it to let the new text move the words further.",
        limits=(0, 1e9),
        methods=WINDOW_METHODS,
        needs="init",
    )
    penalty_power: float = _option(
        0.5,
        _PENALTIES,
        "Weight each word's penalties by its count, raised to this power. Give 0 to weight all "
        "words alike, as the Robust Gram paper does.",
        limits=(0, 1),
        methods=("rg",),
    )

    distance: str = _option(
        "flat",
        _COUNTS,
        "Choose how much two words count if they are d words apart. With flat they count 1, with "
        "harmonic they count 1/d, and with linear their weight falls evenly towards the edge of "
        "the window.",
        choices=("flat", "harmonic", "linear"),
        methods=("glove", "hpca", "svd"),
        defaults={"glove": "harmonic", "ppmi": "linear"},
    )
    x_max: float = _option(
        10.0,
        _COUNTS,
        "Give less weight to pairs of words that occur together fewer times than this.",
        limits=(1e-9, 1e18),
        methods=("glove",),
    )
    alpha: float = _option(
        0.75,
        _COUNTS,
        "Set how much less weight a pair below --x-max gets. Its weight is its count divided by "
        "--x-max, raised to this power.",
        limits=(0, 2),
        methods=("glove",),
    )
    biases: bool = _option(
        True,
        _COUNTS,
        "Learn one further number (a bias) for each vector, as the original GloVe does.",
        methods=("glove",),
    )
    singular_power: float = _option(
        0.5,
        _COUNTS,
        "Scale each dimension of the vectors by its singular value, raised to this power. With 0 "
        "all dimensions count equally, and with more the strongest ones count more.",
        limits=(0, 2),
        methods=("hpca", "svd", "lsa"),
    )
    context_min: float = _option(
        1e-5,
        _COUNTS,
        "Use a word as context only if it makes up at least this share of the text.",
        limits=(0, 1),
        methods=("hpca",),
    )
    context_max: float = _option(
        1.0,
        _COUNTS,
        "Use a word as context only if it makes up at most this share of the text.",
        limits=(0, 1),
        methods=("hpca",),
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
    "lemmas",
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
    "start",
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
    *("start", "init", "anchor", "synonyms", "synonym_strength"),
    *("encoding", "skip_bad_bytes", "format", "skip_bad_files", "duplicates", "header", "sheet"),
    *("metadata", "file_column", "names", "where", "dates", "century", "decimal"),
]

# The options that `concordance`, `next_item`, `count` and `update` take, and as TALLY_OPTIONS those
# of `frequency`, `keywords` and `collocates`.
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
TALLY_OPTIONS = [*TEXT_OPTIONS, "threads"]
COUNT_OPTIONS = ["window", "distance", *TALLY_OPTIONS]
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
