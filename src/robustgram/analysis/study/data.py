"""What every question starts from: a corpus, its columns and its model. It never changes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import numpy as np

from ...corpus import selection
from ...corpus.encoded import Corpus
from ...formats.fingerprints import Sources
from ...formats.study_file import StudyFile
from ...formats.tensor_file import Tensors
from ...model.model import Model
from ...model.vectors import vocabulary_of
from ...options import Options
from ...runtime import spool
from ...runtime.arrays import Floats, Key, Longs
from ...runtime.errors import RobustgramError, some, warn
from ...runtime.progress import Progress
from ...runtime.spool import spanned
from ...text.columns import Column, read_column
from ..embedders import contexts
from ..embedders.a_la_carte import ALaCarteEmbedder
from ..embedders.functions import Function, FunctionEmbedder
from ..embedders.neighbours import Neighbours, candidates
from ..embedders.protocol import Embedder
from ..passages.quoting import Quoter
from .copies import Copies, Repeats, find_repeats
from .occurrences import Occurrences, index
from .sides import Side
from .word_sets import WordSet, find_word_sets

# The version of the methods that derive arrays from a corpus and its model. A study that was saved
# under another has them worked out again.
DERIVED = 2
_Part = TypeVar("_Part")


def _absent(*_: object) -> Any:
    raise LookupError("a worker has only what a question's regression needs")


@dataclass(frozen=True, eq=False)
class StudyData:
    """Each part is made when it is first needed, so a bad question fails before any training."""

    corpus: Corpus  # with every word
    options: Options
    progress: Progress
    get_model: Callable[["StudyData"], Model]
    own_model: bool  # it is learnt from this text, or from that of a study which this is part of
    given: Mapping[str, Any]  # the options that its questions inherit
    sources: Callable[[], Sources]
    sides: Sequence[Side] = ()  # the corpora, if there are two
    transform: Floats | None = None  # conText's matrix, which asks for its embedder
    function: Function | None = None  # a user's embedder
    file: StudyFile | None = None  # that holds this very corpus
    filed_model: bool = False  # and this model
    opened: StudyFile | None = None  # that holds this corpus, or one that this is a part of
    # What trains on this text alone, if the model was learnt from more.
    retrain: Callable[["StudyData"], Model] | None = None
    may_tell_of_others: bool = True  # of documents that --where left out. See `sealing`.
    of_corpus: dict[Any, Any] = field(default_factory=dict)  # the parts that have been made
    of_model: dict[Any, Any] = field(default_factory=dict)

    def _kept(self, parts: dict[Any, Any], key: Any, make: Callable[[], _Part]) -> _Part:
        if key not in parts:
            parts[key] = make()
        return parts[key]  # type: ignore[no-any-return]

    def _derived(self, name: str, make: Callable[[], Tensors], modelled: bool = True) -> Tensors:
        file = self.file if self.filed_model or not modelled else None
        if file and file.has(name) and file.record["derived"] == DERIVED:
            return self._kept(self.of_corpus, ("filed", name), lambda: file.arrays(name, "places"))
        return self._kept(self.of_model if modelled else self.of_corpus, name, make)

    def derived(self) -> dict[str, Tensors]:
        """All that a study's file holds to save time."""
        groups = {"repeats": vars(self.repeats), "once": {"counts": self.counts}}
        groups |= {"index": vars(self.occurrences), "rows": {"rows": self.rows}}
        return groups | {"contexts": self._contexts(), "neighbours": self._candidates()}

    def for_workers(self) -> Self:
        """What another process needs for a question whose `Sample` has been made."""
        parts = {"embedder": self.embedder, "search": self.neighbours}
        corpus = replace(self.corpus, written=None)
        found = {"index": {"starts": self.occurrences.starts, "places": self.occurrences.whole()}}
        study = replace(self, corpus=corpus, file=None, get_model=_absent, sources=_absent)
        return replace(study, opened=None, retrain=None, of_corpus=found, of_model=parts)

    def find(self, words: list[Key]) -> list[WordSet]:
        """The words and sets that the corpus has. The others get a warning."""
        corpus = self.corpus
        return (
            find_word_sets(corpus.vocabulary, words, corpus.name, self.progress)[0] if words else []
        )

    def places(self, word: WordSet, most: int | None = None) -> Longs:
        """The rising places of a word's uses, or about `most` of a whole word's at even steps."""
        return self.occurrences.of(word.rows, most) if word.places is None else word.places

    def columns(self, asked: Mapping[str, str]) -> dict[str, Column]:
        """Some columns, each of which is asked for with the flag that names it."""
        return {
            name: read_column(name, selection.column(self.corpus, name, flag), self.options)
            for name, flag in asked.items()
        }

    def place(self, document: int) -> str:
        """Where a document came from, for the user."""
        if self.corpus.origins:
            return self.corpus.origins.name(document)
        every = Side(self.corpus.name, range(len(self.corpus.documents)))
        side = next(side for side in (*self.sides, every) if document in side.documents)
        return f"document {document - side.documents.start + 1:,} of {side.name}"

    def document_number(self, document: int) -> int:
        """A document's number from 1, in the order of the files."""
        return 1 + (self.corpus.origins.position(document) if self.corpus.origins else document)

    def listing_order(self, places: Longs) -> Longs:
        """The order for listing some rising places: by date, and then as the files have them."""
        origins = self.corpus.origins
        if not origins or origins.days is None or origins.positions is None:
            return np.arange(len(places))
        documents = self.corpus.documents.searchsorted(places, "right") - 1
        return np.lexsort((origins.positions[documents], origins.days[documents]))

    @property
    def quoter(self) -> Quoter:
        return self._kept(self.of_corpus, "quoter", lambda: Quoter(self.corpus))

    @property
    def occurrences(self) -> Occurrences:
        return Occurrences(**self._derived("index", lambda: index(self.corpus), False))

    @property
    def repeats(self) -> Repeats:
        return Repeats(**self._derived("repeats", lambda: vars(find_repeats(self.corpus)), False))

    @property
    def copies(self) -> Copies:
        """The text that repeats any earlier text."""
        return self._kept(self.of_corpus, "copies", lambda: self.repeats.copies(self.corpus))

    @property
    def counts(self) -> Longs:
        """Each word's uses outside the copies."""

        def count() -> Tensors:
            counts, ids = self.corpus.counts.copy(), self.corpus.ids
            for places, _ in spanned(*self.copies.spans(self.corpus).T):
                np.subtract.at(counts, spool.scattered(ids, places), 1)
            return {"counts": counts}

        return self._derived("once", count, False)["counts"]

    @property
    def model(self) -> Model:
        return self._kept(self.of_model, "model", lambda: self.get_model(self))

    @property
    def _vectors(self) -> Floats:
        """The model's, which can be had from a file without waiting for its words."""
        return self.file.vectors() if self.file and self.filed_model else self.model.vectors

    @property
    def rows(self) -> Longs:
        """Each word's row in the model, or −1 if it has no vector or --drop-top leaves it out."""
        return self._derived("rows", lambda: {"rows": self._rows()})["rows"]

    def _rows(self) -> Longs:
        corpus, model = self.corpus, self.model
        rows = vocabulary_of(model).find_texts(corpus.keys)
        rows[: self.options.drop_top] = -1
        if np.count_nonzero(rows >= 0) < 2:
            raise RobustgramError(
                f"--model has none of the words of {corpus.name}, such as {some(corpus.keys)}. It "
                f"has {some(model.index_to_key)}. Give vectors of the same language."
            )
        covered = corpus.counts[rows >= 0].sum() / corpus.counts[self.options.drop_top :].sum()
        if covered < 0.5:
            warn(f"The vectors cover only {covered:.0%} of {corpus.name}, so contexts are thin.")
        return rows

    def _contexts(self) -> Tensors:
        def fit() -> Tensors:
            words = self._vectors, self.rows
            return contexts.fit(self.corpus, self.counts, *words, self.occurrences)

        return self._derived("contexts", fit)

    def _usual_embedder(self) -> contexts.ContextEmbedder:
        return contexts.ContextEmbedder(self.corpus, self._vectors, self.rows, self._contexts())

    def _candidates(self) -> Tensors:
        words = self.corpus, self.rows
        return self._derived("neighbours", lambda: candidates(*words, self._usual_embedder()))

    @property
    def embedder(self) -> Embedder:
        def make() -> Embedder:
            if self.function:
                usual = self._usual_embedder(), self.rows, self.occurrences
                return FunctionEmbedder(self.function, self.quoter, *usual)
            if self.transform is None:
                return self._usual_embedder()
            parts = self._vectors, self.rows, self.transform, self.options.window
            return ALaCarteEmbedder(self.corpus, *parts)

        return self._kept(self.of_model, "embedder", make)

    @property
    def neighbours(self) -> Neighbours:
        def make() -> Neighbours:
            if self.function or self.transform is not None:
                return Neighbours(self.corpus, **candidates(self.corpus, self.rows, self.embedder))
            return Neighbours(self.corpus, **self._candidates())

        return self._kept(self.of_model, "search", make)

    def embedding(self, transform: Floats | None, function: Function | None) -> Self:
        """The same study with another embedder."""
        parts = {n: p for n, p in self.of_model.items() if n in ("model", "rows", "contexts")}
        shared = replace(self, get_model=lambda _: self.model)
        if (last := self.of_model.get("embedded")) and function and last[0] is function:
            parts = last[1]
        self.of_model["embedded"] = function, parts
        return replace(shared, transform=transform, function=function, of_model=parts)
