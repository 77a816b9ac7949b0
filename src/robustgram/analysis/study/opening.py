"""Get the study that a question is about: by reading texts, or from a file or a `Study`."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from ...corpus.encoded import Corpus, Encoded, Wanted
from ...corpus.sources import Source, paths_of
from ...formats import study_file
from ...formats.fingerprints import Sources
from ...formats.matrix_file import read_square
from ...formats.stored import asked_of, stored_file, with_reading_of
from ...formats.study_file import StudyFile
from ...methods import defaults
from ...model.model import Model, load
from ...options import (
    AUTOMATIC,
    MACHINE_OPTIONS,
    OPTIONS,
    READING_OPTIONS,
    TEXT_OPTIONS,
    Options,
    flag,
    resolve,
)
from ...runtime.errors import UsageError
from ...runtime.progress import Progress
from ...training import load_corpus
from ...training.checkpoints import Checkpoint
from ...training.load_corpus import announcing
from ...training.train import Trainer, describe_choices
from ..embedders import a_la_carte
from ..embedders.functions import Function
from .data import StudyData
from .sealing import sealed
from .sides import Side, read_sides
from .staleness import state_of_texts

File: TypeAlias = str | os.PathLike[str]
_UNTRAINED = {*TEXT_OPTIONS, *MACHINE_OPTIONS}  # options that matter without training


class Opened(Encoded):
    """The base of `robustgram.Study`, which the questions cannot import."""

    def _hold(self, data: StudyData) -> None:
        self._held = data

    @property
    def _data(self) -> StudyData:
        if self._held.opened:
            self._held.opened.require_readable()
        return self._held

    @property
    def _corpus(self) -> Corpus:
        return self._data.corpus

    @property
    def _files(self) -> list[Path]:
        return list(self._data.sources().roots)


def data_of(study: Opened) -> StudyData:
    return study._data  # noqa: SLF001 (the class is in this file)


@dataclass(frozen=True)
class Embedding:
    """What a question says of the vectors, and of how they become uses."""

    model: Model | File | None = None
    transform: File | None = None
    function: Function | None = None

    def __post_init__(self) -> None:
        if not (self.function is None or callable(self.function)):
            raise UsageError("embedder takes a function from passages and spans to vectors.")
        if self.function and self.transform is not None:
            raise UsageError("--transform is an embedder too. Give only one.")

    def training_options(self, given: Mapping[str, Any]) -> dict[str, Any]:
        used = _UNTRAINED if self.transform is None else {*_UNTRAINED, "window"}
        return {n: value for n, value in given.items() if value is not None and n not in used}


def by_use_alone(options: Options) -> Options:
    """The options without automatic spelling, which makes words near because they look alike."""
    return replace(options, spelling=0.0) if options.spelling == AUTOMATIC else options


def _training(trainer: Trainer, checkpointer: Checkpoint | None) -> Callable[[StudyData], Model]:
    def train(study: StudyData) -> Model:
        given, origins = trainer.options, study.corpus.origins
        with announcing(study.progress), checkpointer.running() if checkpointer else nullcontext():
            corpus = replace(study.copies.taken_out(study.corpus), origins=origins)
            corpus = corpus.of_texts().limited(given)
            chosen = defaults.choose(corpus, given, study.progress)
            study.progress.say(f"Training on all the text.{describe_choices(given, chosen)}")
            if checkpointer:
                checkpointer.require_same(chosen)
            trainer.progress = study.progress
            return trainer(corpus, chosen, checkpointer=checkpointer)

    return train


def _held(source: Source, progress: Progress, text: bool, private: bool) -> StudyData | None:
    """The study that a source is, if it is one."""
    if isinstance(source, Opened):
        return data_of(source)
    path = stored_file(source)
    if not (path and study_file.is_one(path)):
        return None
    file = StudyFile(path, private)
    return StudyData(
        file.corpus(text),
        resolve(file.given),
        progress,
        get_model=lambda _: Model(file.model()),
        own_model=file.record["own_model"],
        given=file.given,
        sources=cache(file.sources),
        file=file,
        filed_model=file.has("model"),
        opened=file,
        may_tell_of_others=not file.record.get("sealed"),
    )


def _narrowed(whole: StudyData, options: Options, progress: Progress) -> StudyData:
    """A study as some options ask for it. It shares all the parts that they leave alone."""
    options = with_reading_of(whole.corpus, options)
    study = replace(whole, options=options, progress=progress)
    key = options.where, options.dates, options.century, options.decimal, options.drop_top
    if (last := whole.of_model.get("part")) and last[0] == key:
        asked_of(whole.corpus, replace(options, where=()), None, "study")
        return replace(last[1], options=options, progress=progress)  # type: ignore[no-any-return]
    corpus = asked_of(whole.corpus, options, None, "study")
    if corpus is whole.corpus and options.drop_top == whole.options.drop_top:
        return study
    study = replace(study, get_model=lambda _: whole.model, filed_model=False, of_model={})
    if corpus is not whole.corpus:
        study = replace(study, corpus=corpus, file=None, of_corpus={}, may_tell_of_others=True)
    whole.of_model["part"] = key, study
    return study


def _read(
    sources: Sequence[Source], wanted: Wanted, trainer: Trainer, progress: Progress
) -> tuple[Corpus, list[Side]]:
    options, function = trainer.options, trainer.function
    with announcing(progress):
        if sources[1:]:
            return read_sides(sources, options, progress, function, wanted)
        every = replace(options, min_count=1, drop_top=0)
        return load_corpus.read(sources[0], every, progress, function, wanted), []


def _inherited(given: Mapping[str, Any], options: Options) -> dict[str, Any]:
    """The options of a study that hold for its questions, unless those give others."""
    names = (name for name, value in given.items() if value is not None)
    own = (name for name in names if name not in (*READING_OPTIONS, *MACHINE_OPTIONS))
    return {name: getattr(options, name) for name in own if not OPTIONS[name].file}


def open_study(
    sources: Sequence[Source],
    wanted: Wanted,
    embedding: Embedding,
    given: Mapping[str, Any],
    progress: Progress,
    *,
    spread: bool = False,
    checkpointer: Checkpoint | None = None,
    read: Corpus | None = None,
    known_sources: Sources | None = None,
    private: bool = False,
    is_question: bool = True,
    passed_on: bool = False,
) -> StudyData:
    """Two corpora or one, which may be `read` already. `known_sources` are its files' fingerprints.

    With `spread`, Ray's workers are for the question, and do not train. With `private`, no file
    stays mapped. A question about a study gets a warning if its texts have changed. One that is to
    be `passed_on`, as a file or a page, knows nothing of the documents that --where leaves out.
    """
    wanted, model = replace(wanted, text=wanted.text or bool(embedding.function)), embedding.model
    whole = None if sources[1:] else _held(sources[0], progress, wanted.text, private)
    if whole and is_question:
        state_of_texts(whole.sources(), whole.corpus.name, quick=True)
    asked, stated = (
        embedding.training_options(given),
        {n: v for n, v in given.items() if v is not None},
    )
    trainer = Trainer(given := {**(whole.given if whole else {}), **stated}, Progress())
    options = trainer.options = by_use_alone(trainer.options)
    if spread:
        trainer.options = replace(options, ray_workers=0, ray_address="")
    trainer.require_trainable()
    if embedding.transform is not None and "window" not in stated:
        options = replace(options, window=a_la_carte.WINDOW)
    trained = model is None and (not whole or whole.own_model)
    if not trained and (unused := [name for name in asked if name != "seed"]):
        raise UsageError(f"Nothing is trained with --model. Leave out {flag(unused[0])}.")
    if trained and embedding.transform is not None:
        raise UsageError("--transform belongs to some vectors. Give those with --model.")
    vectors = model if model is None or isinstance(model, Model) else load(model, mmap=not private)

    train, kept = _training(trainer, checkpointer), _inherited(given, options)
    if not whole:
        corpus, sides = (read, []) if read else _read(sources, wanted, trainer, progress)
        files = known_sources or Sources(paths_of(sources[0]))
        study = StudyData(corpus, options, progress, train, True, kept, lambda: files, sides)
    else:
        study = replace(_narrowed(whole, options, progress), given=kept)
        if trained and any(_differs(whole, name, value) for name, value in asked.items()):
            study = replace(study, get_model=train, retrain=None, filed_model=False, of_model={})
        elif trained and study.corpus is not whole.corpus:
            study = replace(study, retrain=train)
            if not passed_on:
                progress.say("The vectors are the study's, which were learnt from all of its text.")
    if vectors is not None:
        parts: dict[str, Any] = {"own_model": False, "filed_model": False, "of_model": {}}
        study = replace(study, get_model=lambda _: vectors, may_tell_of_others=True, **parts)
    if passed_on:
        study = sealed(study)
    if embedding.transform is None:
        return study.embedding(None, embedding.function) if embedding.function else study
    return study.embedding(read_square(Path(embedding.transform), study.model.vector_size), None)


def _differs(study: StudyData, option: str, value: object) -> bool:
    """Whether an option of training is not what a study's model had."""
    return value != study.given.get(option) and value != study.model.options.get(option)
