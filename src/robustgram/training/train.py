"""Train a model: read a corpus, fit a method, and serve its vectors."""

import os
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias, Unpack

import numpy as np

from .._version import __version__
from ..corpus.bands import Sparse
from ..corpus.duplicates import warn_of_duplicates
from ..corpus.encoded import Corpus
from ..corpus.sources import Source
from ..formats.model_file import Contents
from ..methods import defaults
from ..methods.fit import Fit, Guidance, Start
from ..methods.table import FITS
from ..model.model import OWN_TOKENIZER, Model, load_mapped
from ..model.unseen_words import serving_map
from ..options import (
    AUTOMATIC,
    CHECKPOINT_EVERY,
    METHODS,
    WINDOW_METHODS,
    Options,
    flag,
    listing_options,
    resolve,
)
from ..options.keywords import TrainOptions
from ..runtime.errors import UsageError, counted
from ..runtime.progress import Progress
from .checkpoints import Checkpoint
from .load_corpus import announcing, own_tokenizer, read_choosing
from .serving import only_first, ranking_tensors, served
from .synonyms import read_synonyms, synonym_pairs
from .warm_start import WarmStart


@dataclass
class Epoch:
    """What `on_epoch` is given."""

    number: int  # from 1
    epochs: int
    loss: float | None
    _make: Callable[[], Model] = field(repr=False)

    @cached_property
    def model(self) -> Model:
        """A copy of the model so far. Ask for it before `on_epoch` returns."""
        return self._make()


OnEpoch: TypeAlias = Callable[[Epoch], object] | None


@dataclass(frozen=True)
class Extras:
    """What a run is told besides its corpus and options."""

    settled: Mapping[str, Any] = field(default_factory=dict)  # options chosen in reading the text
    words: int | None = None  # how many the model serves, if the rarest are only learnt from
    companions: Sparse | None = None  # an earlier log's counts, under this corpus's vocabulary


_NO_EXTRAS = Extras()


@listing_options()
def train(
    corpus: Source,
    *,
    progress: bool | None = None,
    on_epoch: OnEpoch = None,
    checkpoint: str | os.PathLike[str] | None = None,
    checkpoint_every: float = CHECKPOINT_EVERY,
    resume: bool = False,
    **options: Unpack[TrainOptions],
) -> Model:
    """Learn word vectors from a corpus.

    `corpus` is a path, or an iterable of `Path`s, of texts or of token lists. It is read once.
    `options` are the flags of `robustgram train` with underscores, such as `method="sg"`,
    `dim=300` or `min_count=2`. `progress` is shown by default on a terminal or in a notebook.
    `on_epoch` is called after each epoch with its `number`, `loss` and `model`, and stops the run
    by returning True. The state is saved in the file `checkpoint` every so many seconds, until
    the run ends, and `resume` goes on from there.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> model = robustgram.train(texts, dim=8, sample=0, threads=1)
    >>> model["cat"].shape
    (8,)
    >>> model.similarity("cat", "mouse") > model.similarity("cat", "king")
    True
    """
    if resume and not checkpoint:
        raise UsageError("resume needs the file to go on from. Name it with checkpoint=.")
    display = Progress(progress)
    keeper = Checkpoint(checkpoint, checkpoint_every, resume, display) if checkpoint else None
    model = Trainer(options, display).on_text(corpus, on_epoch, keeper)
    if keeper:
        keeper.remove()
    return model


def _require_given_again(options: Mapping[str, Any]) -> None:
    """Refuse the stand-ins that `Model.options` has for what could not be stored."""
    if options.get("tokenizer") == OWN_TOKENIZER:
        raise UsageError(
            "These options are of a run with a tokenizer function, which is not stored. Give it "
            'again, as in **model.options | {"tokenizer": function}.'
        )
    if isinstance(init := options.get("init"), str) and init.startswith("<robustgram.Model"):
        raise UsageError(
            f"These options are of a run that started from {init}, which is not stored. Give that "
            'model again, as in **model.options | {"init": earlier}.'
        )


class Trainer:
    """Trains with fixed options. It reads their synonyms and starting vectors once, at first."""

    def __init__(self, given: Mapping[str, Any], progress: Progress) -> None:
        given, self.function = own_tokenizer(given)
        _require_given_again(given)
        init, self.progress = given.get("init"), progress
        options = resolve({**given, "init": repr(init)} if isinstance(init, Model) else given)
        self._synonyms = read_synonyms(Path(options.synonyms)) if options.synonyms else []
        self._init: WarmStart | None = None
        if options.init:
            earlier = init if isinstance(init, Model) else load_mapped(options.init, whole=True)
            self._init = WarmStart(earlier)
            if options.dim not in (AUTOMATIC, dim := self._init.width):
                raise UsageError(f"{options.init} has {dim} dimensions. Leave out --dim.")
            options = replace(options, dim=dim)
        self.options, self.fixed_count = options, given.get("min_count") is not None

    def require_trainable(self) -> None:
        """Refuse to spread one run over Ray if its method cannot be. Many whole runs always can."""
        if self.options.on_ray and self.options.deterministic:
            raise UsageError("One run on Ray depends on its workers. Leave out --deterministic.")
        if self.options.on_ray and self.options.method not in WINDOW_METHODS:
            name = METHODS[self.options.method]
            raise UsageError(f"{name} cannot be trained on Ray. Choose --method rg, sg or cbow.")

    def on_text(self, source: Source, on_epoch: OnEpoch, keeper: Checkpoint | None) -> Model:
        options, name = self.options, METHODS[self.options.method]
        if on_epoch and not options.epochs:
            raise UsageError(f"{name} has no epochs. Leave out on_epoch.")
        self.require_trainable()
        options = keeper.with_its_rules(options) if keeper else options
        earlier = keeper.require_same(options) if keeper else {}
        with announcing(self.progress), keeper.running() if keeper else nullcontext():
            reading = replace(options, **earlier), self.progress, self.function, self.fixed_count
            corpus, limits = read_choosing(source, *reading)
            warn_of_duplicates(corpus, limits, self.progress)
            settled = {n: v for n, v in vars(limits).items() if v != getattr(options, n)}
            extras = Extras(settled, int(np.count_nonzero(corpus.counts >= limits.min_count)))
            return self(corpus, options, on_epoch=on_epoch, keeper=keeper, extras=extras)

    def __call__(
        self,
        corpus: Corpus,
        options: Options | None = None,
        *,
        start: Start | None = None,
        on_epoch: OnEpoch = None,
        keeper: Checkpoint | None = None,
        extras: Extras = _NO_EXTRAS,
    ) -> Model:
        options, synonyms = options or self.options, None
        words = corpus.vocabulary
        if self._synonyms:
            name = options.synonyms
            synonyms = synonym_pairs(self._synonyms, words, name, self.progress)
        if self._init is not None and not start:
            start = self._init.start(words, options.loss, options.init)
            share = corpus.counts[start.rows].sum() / len(corpus.ids)
            self.progress.say(
                f"{options.init} has {len(start.rows):,} of the {counted(len(words), 'word')}, "
                f"which make up {share:.1%} of the text."
            )
        guidance = Guidance(start, synonyms)
        return train_encoded(corpus, options, self.progress, guidance, on_epoch, keeper, extras)


def _is_deterministic(corpus: Corpus, options: Options) -> bool:
    """Whether any number of threads would have given these very vectors."""
    always = not options.epochs or (options.loss == "softmax" and not options.on_ray)
    return always or options.in_lockstep(len(corpus.ids))


def _model(corpus: Corpus, options: Options, fit: Fit, start: Start | None) -> Model:
    words = len(fit.tensors["inputs"])
    record = {
        "version": __version__,
        "options": options.used() | dict(corpus.read_with),
        "tokenizer": corpus.word_rules.record(),
        "corpus": {
            "name": corpus.name,
            "tokens": corpus.tokens_read,
            "tokens_in_vocabulary": int(corpus.counts[:words].sum()),
            "lines": len(corpus.lines) - 1,
            "documents": len(corpus.documents) - 1,
        },
        "losses": fit.losses,
        "deterministic": _is_deterministic(corpus, options),
    }
    counts, tensors = corpus.counts.copy(), dict(fit.tensors)
    vectors = served(tensors, vars(options))
    if start and start.counts is not None:
        counts[start.rows] += start.counts
    if "ngram_codes" in tensors:
        tensors["ngram_map"] = serving_map(tensors["inputs"], vectors)
    contents = Contents(corpus.keys[:words], counts[:words], vectors, tensors, record)
    return Model(contents, corpus.word_rules.function)


def describe_choices(given: Options, chosen: Options) -> str:
    """A sentence that lists the options chosen from the corpus, after a space, or nothing."""
    idle = {"kind": "text", "ranking": 0, "whiten": 0, "learn_count": 0}
    idle |= {"deterministic": chosen.deterministic}
    idle |= {} if chosen.spelling else {"ngrams": chosen.ngrams}
    flags = [
        f"{flag(name)} {value if isinstance(value, str) else format(value, 'g')}"
        for name, value in vars(chosen).items()
        if value not in (getattr(given, name), idle.get(name))
    ]
    return f" Chosen for this corpus: {' '.join(flags)}" if flags else ""


def train_encoded(
    corpus: Corpus,
    given: Options,
    progress: Progress,
    guidance: Guidance = Guidance(),  # noqa: B008 (it is frozen)
    on_epoch: OnEpoch = None,
    keeper: Checkpoint | None = None,
    extras: Extras = _NO_EXTRAS,
) -> Model:
    asked = keeper.begin(corpus, given, guidance) if keeper else given
    options = defaults.choose(corpus, replace(asked, **extras.settled), progress)
    if keeper:
        keeper.start_clock(options)
    place = "the GPU" if options.device == "cuda" else counted(options.threads, "thread")
    place = "Ray" if options.on_ray else place
    progress.say(
        f"Method: {METHODS[options.method]}, on {place}.{describe_choices(given, options)}"
    )

    def model(fit: Fit, shown: Progress) -> Model:
        tensors = only_first(fit.tensors, extras.words or len(corpus.keys))
        if options.ranking:
            earlier = guidance.start, extras.companions
            tensors |= ranking_tensors(tensors, corpus, options, shown, *earlier)
        fit = replace(fit, tensors=tensors)
        return _model(corpus, options, fit, guidance.start)

    def watch(number: int, loss: float | None, fit: Callable[[], Fit]) -> bool:
        def so_far() -> Model:
            if passed:
                raise UsageError(
                    f"Training has gone past epoch {number}, and its model was not kept. "
                    "Ask for epoch.model inside on_epoch."
                )
            return model(fit(), Progress())

        passed = False
        try:
            answer = on_epoch and on_epoch(Epoch(number, options.epochs, loss, so_far))
        finally:
            passed = True
        return isinstance(answer, bool | np.bool_) and bool(answer)

    watched = replace(guidance, watch=watch, keeper=keeper)
    return model(FITS[options.method](corpus, options, progress, watched), progress)
