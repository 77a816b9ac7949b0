"""What every question starts from: a corpus, its columns, its index and its model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Self

import numpy as np

from ...corpus import selection
from ...corpus.copies.near import Repeats, find_repeats
from ...corpus.copies.spans import Copies
from ...corpus.encoded import Corpus
from ...formats.fingerprints import Sources
from ...formats.study_file import StudyFile
from ...formats.tensor_file import Tensors
from ...model.model import Model
from ...model.vectors import vocabulary_of
from ...options import Options
from ...runtime import spool
from ...runtime.arrays import Floats, Longs
from ...runtime.errors import RobustgramError, list_some, warn
from ...runtime.progress import Progress
from ...text.columns import Column, read_column
from .cache import Cache
from .choices import EmbedderChoice
from .index import WordIndex, build_index
from .quoting import Quoter
from .sides import Side

# The version of the methods behind the stored parts. Raise it when one of them changes. A study
# that was saved under another version has its parts worked out again.
STORED_PARTS_VERSION = 3


class StoredPart(StrEnum):
    """What a study's file holds only to save time. The values are the names in the file."""

    # These depend on the corpus alone.
    REPEATS = "repeats"
    COUNTS_WITHOUT_COPIES = "once"
    INDEX = "index"
    # These depend on the model too.
    MODEL_ROWS = "rows"
    CONTEXT_TABLES = "contexts"
    NEIGHBOUR_CANDIDATES = "neighbours"


_PARTS_OF_CORPUS = (StoredPart.REPEATS, StoredPart.COUNTS_WITHOUT_COPIES, StoredPart.INDEX)


@dataclass(frozen=True)
class ModelSource:
    """Where a study's model comes from."""

    get: Callable[["StudyData"], Model]  # loads or trains the model, and is called once
    is_own: bool  # the model is learnt from this text, or from a study that this text is part of
    is_in_file: bool = False  # the study's `file` holds the model, and the parts that depend on it
    # If the model was learnt from more than this text, this trains one on this text alone.
    retrain: Callable[["StudyData"], Model] | None = None


@dataclass(frozen=True, eq=False)
class StudyData:
    """A study never changes. Each of its parts is made when it is first needed, and then kept.

    The model is such a part, so a bad question fails before any time is spent on training. A study
    that is derived from another, such as one with another model, shares those of its caches that
    are still valid.
    """

    corpus: Corpus  # with every word, however rare
    options: Options
    progress: Progress
    model_source: ModelSource
    # The options that the study was made with. They hold for any question that gives no others.
    inherited_options: Mapping[str, Any]
    sources: Callable[[], Sources]  # the files that the corpus was read from
    sides: Sequence[Side] = ()  # the two corpora, if it was read from two
    embedder_choice: EmbedderChoice = field(default_factory=EmbedderChoice)
    file: StudyFile | None = None  # the file that holds this very corpus
    # The same as `file`, except that it stays set when --where picks a part of that file's corpus.
    opened_file: StudyFile | None = None
    is_sealed: bool = False  # it has no trace of documents that --where left out. See `sealing`.

    # These hold what depends on the corpus alone, on the model too, and on the embedder too.
    corpus_cache: Cache = field(default_factory=Cache)
    model_cache: Cache = field(default_factory=Cache)
    embedder_cache: Cache = field(default_factory=Cache)

    def with_model(self, source: ModelSource) -> Self:
        """The same corpus with another model."""
        return replace(self, model_source=source, model_cache=Cache(), embedder_cache=Cache())

    def stored(self, part: StoredPart) -> Tensors | None:
        """A part's arrays from the study's file, if the file has them and they still hold."""
        file = self.file
        if not (file and file.has(part) and file.record["derived"] == STORED_PARTS_VERSION):
            return None
        if part not in _PARTS_OF_CORPUS and not self.model_source.is_in_file:
            return None
        # "places" is the file's name for the index's token offsets. Naming that large array here
        # has it read and checked a slice at a time, as it is needed.
        return file.arrays(part, "places")

    # The corpus

    @property
    def index(self) -> WordIndex:
        return self.corpus_cache.get(_make_index, self)

    @property
    def quoter(self) -> Quoter:
        return self.corpus_cache.get(_make_quoter, self)

    @property
    def repeats(self) -> Repeats:
        """Which stretches of text are alike. The copies within any groups follow from these."""
        return self.corpus_cache.get(_make_repeats, self)

    @property
    def copies(self) -> Copies:
        """The text that repeats any earlier text."""
        return self.corpus_cache.get(_make_copies, self)

    @property
    def counts_without_copies(self) -> Longs:
        """Each word's uses (n_words,) outside the copies."""
        return self.corpus_cache.get(_count_without_copies, self)

    def columns(self, flag_of_column: Mapping[str, str]) -> dict[str, Column]:
        """Read the columns that the keys of `flag_of_column` name, as in {"year": "--by"}.

        The values are the flags that asked for the columns, which error messages mention.
        """
        columns = {}
        for name, flag in flag_of_column.items():
            cells = selection.column(self.corpus, name, flag)
            columns[name] = read_column(name, cells, self.options)
        return columns

    def document_name(self, document: int) -> str:
        """Where a document came from, for the user."""
        if self.corpus.origins:
            return self.corpus.origins.name(document)
        for side in self.sides:
            if document in side.documents:
                return f"document {document - side.documents.start + 1:,} of {side.name}"
        return f"document {document + 1:,} of {self.corpus.name}"

    def document_number(self, document: int) -> int:
        """A document's number from 1, in the order of the files."""
        origins = self.corpus.origins
        position = origins.position(document) if origins else document
        return position + 1

    def listing_order(self, offsets: Longs) -> Longs:
        """The order in which to list rising token offsets: by date, and then as in the files."""
        origins = self.corpus.origins
        if not origins or origins.days is None or origins.positions is None:
            return np.arange(len(offsets))
        documents = self.corpus.documents_at(offsets)
        return np.lexsort((origins.positions[documents], origins.days[documents]))

    # The model

    def get_model(self) -> Model:
        """The model. The first call loads it, or trains it, which may take long."""
        return self.model_cache.get(_make_model, self)

    def get_vectors(self) -> Floats:
        """The model's vectors. A file gives them without the wait for its words to be decoded."""
        if self.file and self.model_source.is_in_file:
            vectors: Floats = self.file.vectors()
            return vectors
        return self.get_model().vectors

    def get_model_rows(self) -> Longs:
        """Each word's row (n_words,) in the model, or −1 if it has none or --drop-top drops it."""
        return self.model_cache.get(_find_model_rows, self)


def _make_index(study: StudyData) -> WordIndex:
    arrays = study.stored(StoredPart.INDEX)
    return WordIndex.from_arrays(arrays) if arrays else build_index(study.corpus)


def _make_quoter(study: StudyData) -> Quoter:
    return Quoter(study.corpus)


def _make_repeats(study: StudyData) -> Repeats:
    arrays = study.stored(StoredPart.REPEATS)
    return Repeats.from_arrays(arrays) if arrays else find_repeats(study.corpus)


def _make_copies(study: StudyData) -> Copies:
    return study.repeats.copies(study.corpus)


def _count_without_copies(study: StudyData) -> Longs:
    arrays = study.stored(StoredPart.COUNTS_WITHOUT_COPIES)
    if arrays:
        return arrays["counts"]
    counts = study.corpus.counts.copy()
    starts, stops = study.copies.spans(study.corpus).T
    for offsets, _ in spool.span_indices(starts, stops):
        np.subtract.at(counts, spool.take_scattered(study.corpus.ids, offsets), 1)
    return counts


def _make_model(study: StudyData) -> Model:
    return study.model_source.get(study)


def _find_model_rows(study: StudyData) -> Longs:
    arrays = study.stored(StoredPart.MODEL_ROWS)
    if arrays:
        return arrays["rows"]
    corpus = study.corpus
    model = study.get_model()
    n_dropped = study.options.drop_top
    rows = vocabulary_of(model).find_words_of(corpus.vocabulary)
    rows[:n_dropped] = -1  # the corpus's words are in order of falling frequency
    if np.count_nonzero(rows >= 0) < 2:
        raise RobustgramError(
            f"--model has none of the words of {corpus.name}, such as {list_some(corpus.keys)}. "
            f"The model has words such as {list_some(model.index_to_key)}. Give vectors of the "
            "same language as the texts."
        )
    coverage = corpus.counts[rows >= 0].sum() / corpus.counts[n_dropped:].sum()
    if coverage < 0.5:
        warn(
            f"The vectors cover only {coverage:.0%} of the tokens of {corpus.name}. The other "
            "tokens are left out of every context, so the results are less reliable. Give a "
            "--model that knows more of these words, or train one on these texts."
        )
    return rows
