"""What every question starts from: a corpus, its columns and its model. It never changes."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np

from ...corpus.encoded import Corpus, spanned
from ...corpus.sources import Source
from ...formats.matrix_file import read_square
from ...methods import defaults
from ...model.model import Model, load
from ...model.vectors import vocabulary_of
from ...options import AUTOMATIC, MACHINE_OPTIONS, TEXT_OPTIONS, Options, flag
from ...runtime.arrays import Floats, Key, Longs
from ...runtime.errors import RobustgramError, UsageError, some, warn
from ...runtime.progress import Progress
from ...text.columns import Column, read_column
from ...training.load_corpus import announcing, read
from ...training.train import Trainer, describe_choices
from ..embedders import a_la_carte
from ..embedders.contexts import ContextEmbedder
from ..embedders.neighbours import Neighbours
from ..embedders.protocol import Embedder
from .copies import Copies, find_copies
from .sides import Side, read_sides
from .word_sets import WordSet, find_word_sets

File: TypeAlias = str | os.PathLike[str]
_WITH_MODEL = {*TEXT_OPTIONS, *MACHINE_OPTIONS, "seed"}  # options that matter without training


def by_use_alone(options: Options) -> Options:
    """The options without automatic spelling, which makes words near because they look alike."""
    return replace(options, spelling=0.0) if options.spelling == AUTOMATIC else options


def _pretrained(
    model: Model | File | None, transform: File | None, given: Mapping[str, Any]
) -> tuple[Model | None, Floats | None]:
    if model is None:
        if transform is not None:
            raise UsageError("--transform belongs to some vectors. Give those with --model.")
        return None, None
    used = _WITH_MODEL if transform is None else {*_WITH_MODEL, "window"}
    if unused := [name for name, value in given.items() if value is not None and name not in used]:
        raise UsageError(f"Nothing is trained with --model. Leave out {flag(unused[0])}.")
    vectors = model if isinstance(model, Model) else load(model, mmap=True)
    return vectors, None if transform is None else read_square(Path(transform), vectors.vector_size)


@dataclass(frozen=True, eq=False)
class Study:
    """The model is trained when it is first needed, so a bad question fails before that."""

    sources: Sequence[Source]
    corpus: Corpus  # with every word
    columns: Mapping[str, Column]
    origins: Sequence[str]  # where each document came from, if that is known
    sides: Sequence[Side]  # the corpora, if there are two
    options: Options
    pretrained: Model | None
    transform: Floats | None  # conText's matrix, which asks for its embedder
    train: Callable[[Corpus, Options], Model]
    progress: Progress

    @classmethod
    def read(
        cls,
        sources: Sequence[Source],
        columns: Mapping[str, str],
        model: Model | File | None,
        transform: File | None,
        given: Mapping[str, Any],
        progress: Progress,
    ) -> Self:
        """Read two corpora, or one with these columns, each of which has the flag that names it."""
        trainer = Trainer(given, Progress())
        trainer.require_trainable()
        options, vectors = by_use_alone(trainer.options), _pretrained(model, transform, given)
        if transform is not None and given.get("window") is None:
            options = replace(options, window=a_la_carte.WINDOW)
        every, sides = replace(options, min_count=1, drop_top=0), list[Side]()
        with announcing(progress):
            if sources[1:]:
                corpus, sides = read_sides(sources, options, progress, trainer.function)
            else:
                corpus = read(sources[0], every, progress, trainer.function, columns)
        cells, origins = (
            (corpus.origins.cells, corpus.origins.names) if corpus.origins else ({}, [])
        )
        found = {name: read_column(name, own, options) for name, own in cells.items()}
        corpus = replace(corpus, origins=None)
        return cls(sources, corpus, found, origins, sides, options, *vectors, trainer, progress)

    def find(self, words: list[Key]) -> list[WordSet]:
        """The words and sets that the corpus has. The others get a warning."""
        corpus = self.corpus
        return (
            find_word_sets(corpus.vocabulary, words, corpus.name, self.progress)[0] if words else []
        )

    def place(self, document: int) -> str:
        """Where a document came from, for the user."""
        if self.origins:
            return self.origins[document]
        side = next(side for side in self.sides if document in side.documents)
        return f"document {document - side.documents.start + 1:,} of {side.name}"

    @cached_property
    def copies(self) -> Copies:
        """The text that repeats any earlier text."""
        return find_copies(self.corpus, np.zeros(len(self.corpus.documents) - 1, np.int64))

    @cached_property
    def counts(self) -> Longs:
        """Each word's uses outside the copies."""
        counts = self.corpus.counts.copy()
        for places, _ in spanned(*self.copies.spans(self.corpus).T):
            counts -= np.bincount(self.corpus.ids[places], minlength=len(counts))
        return counts

    @cached_property
    def model(self) -> Model:
        if self.pretrained is not None:
            return self.pretrained
        corpus, given = self.copies.taken_out(self.corpus).limited(self.options), self.options
        with announcing(self.progress):
            chosen = defaults.choose(corpus, given, self.progress)
            self.progress.say(f"Training on all the text.{describe_choices(given, chosen)}")
            return self.train(corpus, chosen)

    @cached_property
    def rows(self) -> Longs:
        """Each word's row in the model, or −1 if it has no vector or --drop-top leaves it out."""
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

    @cached_property
    def embedder(self) -> Embedder:
        corpus, vectors = self.corpus, self.model.vectors
        if self.transform is None:
            return ContextEmbedder(corpus, self.counts, vectors, self.rows)
        window = self.options.window
        return a_la_carte.ALaCarteEmbedder(corpus, vectors, self.rows, self.transform, window)

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self.corpus, np.flatnonzero(self.rows >= 0), self.embedder)
