"""Get the study that a question is about: by reading texts, or from a file or a `Study`.

Opening trains nothing. It only settles where the model will come from, if one is needed.

A study is "stored" if it exists already, as a file or as a `Study`. Its model is its "own" if that
is learnt from the study's text, and is not given with --model.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...corpus.encoded import Corpus, Extras
from ...corpus.sources import Source, paths_of
from ...formats import study_file
from ...formats.fingerprints import Sources
from ...formats.matrix_file import read_square
from ...formats.stored import stored_file
from ...model.model import Model, load
from ...options import (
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
from .cache import Cache, Recent
from .choices import A_LA_CARTE_WINDOW, EmbedderChoice, VectorArguments
from .data import ModelSource, StudyData
from .holder import StudyHolder, data_of
from .narrowing import narrow
from .sealing import seal
from .sides import Side, read_sides
from .staleness import check_texts
from .training import StudyTrainer, without_automatic_spelling

if TYPE_CHECKING:
    from ...training.checkpoints import Checkpoint


@dataclass(frozen=True)
class StudyRequest:
    """What a caller needs of a study."""

    options: Mapping[str, Any]  # the options of `train`, as the user gave them
    progress: Progress
    extras: Extras = field(default_factory=Extras)  # the columns, and the text as it was written
    vectors: VectorArguments = field(default_factory=VectorArguments)
    # If this is False, any workers of the library Ray that the options name do not train the model.
    may_train_on_ray: bool = True
    # The study becomes a file or a page for others, so it must keep no trace of the documents that
    # --where leaves out.
    is_passed_on: bool = False
    uses_model: bool = True  # False for a question that only counts
    private_copy: bool = False  # no file stays mapped, so changing a file cannot disturb the study
    warn_if_stale: bool = True  # a stored study warns if its texts have changed
    known_sources: Sources | None = None  # the fingerprints of the texts, if they were taken
    checkpoint: "Checkpoint | None" = None  # for training

    @property
    def stated_options(self) -> dict[str, Any]:
        """The options that the user gave a value for."""
        return {name: value for name, value in self.options.items() if value is not None}

    @property
    def training_options(self) -> dict[str, Any]:
        """The stated options that matter only if a model is trained."""
        other_names = {*TEXT_OPTIONS, *MACHINE_OPTIONS}
        if self.vectors.transform is not None:
            other_names.add("window")  # it is then the window of the embedder
        stated = self.stated_options
        return {name: value for name, value in stated.items() if name not in other_names}


def open_study(
    sources: Sequence[Source], request: StudyRequest, already_read: Corpus | None = None
) -> StudyData:
    """Open one corpus, or two as the sides of a comparison.

    `already_read` is the corpus with every word, if the caller has it. The sources are then not
    read again.
    """
    if request.vectors.embedder:  # a user's embedder is given passages as they were written
        request = replace(request, extras=replace(request.extras, text=True))
    stored = None
    if len(sources) == 1 and not already_read:
        stored = _stored_study(sources[0], request)
    if stored and request.warn_if_stale:
        check_texts(stored.sources(), stored.corpus.name, quick=True)

    # Everything that can be refused is refused before a long read.
    inherited = stored.inherited_options if stored else {}
    given = {**inherited, **request.stated_options}
    options = resolve_options(given)
    if request.vectors.transform is not None and "window" not in request.stated_options:
        options = replace(options, window=A_LA_CARTE_WINDOW)
    trainer = StudyTrainer(given, request.may_train_on_ray, request.checkpoint)
    has_own_model = request.vectors.model is None and (not stored or stored.model_source.is_own)
    _check_model_arguments(request, has_own_model)
    if has_own_model and (request.training_options or options.on_ray):
        trainer.prepare()  # this refuses bad options of training now, and trains nothing
    given_model = _load_given_model(request)

    if stored:
        study = narrow(stored, options, request.progress)
        study = replace(study, inherited_options=_inheritable(given, options))
        if has_own_model:
            study = _keep_or_replace_model(study, stored, request, trainer)
    else:
        sides: list[Side] = []
        if already_read:
            corpus = already_read
        else:
            corpus, sides = _read(sources, options, request)
        files = request.known_sources or Sources(paths_of(sources[0]))
        study = StudyData(
            corpus,
            options,
            request.progress,
            ModelSource(trainer.train, is_own=True),
            inherited_options=_inheritable(given, options),
            sources=lambda: files,
            sides=sides,
        )

    if given_model is not None:
        study = study.with_model(ModelSource(lambda _: given_model, is_own=False))
        study = replace(study, is_sealed=False)
    if request.is_passed_on:
        study = seal(study)
    return _with_embedder(study, request.vectors)


def _stored_study(source: Source, request: StudyRequest) -> StudyData | None:
    """The study that a source is, or None if the source is texts."""
    if isinstance(source, StudyHolder):
        return data_of(source)
    path = stored_file(source)
    if not (path and study_file.is_study(path)):
        return None
    file = study_file.StudyFile(path, request.private_copy)
    model_source = ModelSource(
        get=lambda _: Model(file.model()),
        is_own=file.record["own_model"],
        is_in_file=file.has("model"),
    )
    return StudyData(
        file.corpus(request.extras.text),
        resolve(file.training_options),
        request.progress,
        model_source,
        inherited_options=file.training_options,
        sources=cache(file.sources),
        file=file,
        opened_file=file,
        is_sealed=bool(file.record.get("sealed")),
    )


def resolve_options(given: Mapping[str, Any]) -> Options:
    """Check the options and fill in their defaults. Objects among them are replaced by names."""
    storable, _ = load_corpus.split_off_tokenizer(given)
    if isinstance(storable.get("init"), Model):
        storable["init"] = repr(storable["init"])
    return without_automatic_spelling(resolve(storable))


def _inheritable(given: Mapping[str, Any], options: Options) -> dict[str, Any]:
    """The given options that a study hands on to its later questions."""
    inheritable = {}
    for name in given:
        is_about_this_run = name in READING_OPTIONS or name in MACHINE_OPTIONS
        if not is_about_this_run and not OPTIONS[name].file:
            inheritable[name] = getattr(options, name)
    return inheritable


def _check_model_arguments(request: StudyRequest, has_own_model: bool) -> None:
    unused = [name for name in request.training_options if name != "seed"]
    if unused and not has_own_model:
        raise UsageError(
            "Nothing is trained with --model, so options for training have no effect. Leave out "
            f"{flag(unused[0])}."
        )
    if has_own_model and request.vectors.transform is not None:
        raise UsageError(
            "The matrix of --transform works only with the vectors that it was made for. Give "
            "those vectors with --model."
        )


def _load_given_model(request: StudyRequest) -> Model | None:
    model = request.vectors.model
    if model is None or isinstance(model, Model):
        return model
    return load(model, mmap=not request.private_copy)


def _read(
    sources: Sequence[Source], options: Options, request: StudyRequest
) -> tuple[Corpus, list[Side]]:
    """Read texts with every word kept. Two sources also give their sides."""
    _, tokenizer = load_corpus.split_off_tokenizer(request.options)
    with load_corpus.announcing_first_compile(request.progress):
        if len(sources) > 1:
            return read_sides(sources, options, request.progress, tokenizer, request.extras)
        every_word = replace(options, min_count=1, drop_top=0)
        corpus = load_corpus.read(
            sources[0], every_word, request.progress, tokenizer, request.extras
        )
    return corpus, []


def _keep_or_replace_model(
    study: StudyData, stored: StudyData, request: StudyRequest, trainer: StudyTrainer
) -> StudyData:
    """Keep the stored study's model, unless the request has other options of training.

    `study` is all of `stored`, or the part of it that --where picks.
    """
    for name, value in request.training_options.items():
        if value == stored.inherited_options.get(name):
            continue
        # An option that the study was not given may still equal what its training chose.
        if value != stored.get_model().options.get(name):
            return study.with_model(ModelSource(trainer.train, is_own=True))
    if study.corpus is stored.corpus:
        return study

    # A part keeps the model of the whole. If the part is passed on, `seal` will use `retrain`.
    if request.uses_model and not request.is_passed_on:
        request.progress.say(
            "Only the documents that you picked are counted. The study's model, which knows which "
            "words are used alike, was trained on all its texts and is used as it is."
        )
    return replace(study, model_source=replace(study.model_source, retrain=trainer.train))


def _with_embedder(study: StudyData, vectors: VectorArguments) -> StudyData:
    """The study with the embedder that the arguments ask for."""
    if vectors.transform is not None:
        transform = read_square(Path(vectors.transform), study.get_model().vector_size)
        choice = EmbedderChoice(transform=transform)
        return replace(study, embedder_choice=choice, embedder_cache=Cache())
    if vectors.embedder:
        # A user's function may be slow, so its work is kept for the next question that gives it.
        # The key holds the function itself, so that no other object can get the same id.
        key = (id(vectors.embedder), vectors.embedder)
        last_cache = study.model_cache.get(_cache_of_last_function, study)
        embedder_cache = last_cache.get(key, make=Cache)
        choice = EmbedderChoice(function=vectors.embedder)
        return replace(study, embedder_choice=choice, embedder_cache=embedder_cache)
    return study


def _cache_of_last_function(_: StudyData) -> Recent[Cache]:
    return Recent(capacity=1)
