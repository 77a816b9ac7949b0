"""Train a model: read a corpus, fit a method, and serve its vectors."""

import os
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeAlias, Unpack

import numpy as np

from .._version import __version__
from ..corpus.duplicates import warn_of_duplicates
from ..corpus.encoded import Corpus
from ..corpus.sources import Source
from ..formats.model_file import Contents
from ..methods import defaults
from ..methods.fit import Fit, Guidance, InitialVectors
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
    checkpointer = Checkpoint(checkpoint, checkpoint_every, resume, display) if checkpoint else None
    model = Trainer(options, display).on_text(corpus, on_epoch, checkpointer)
    if checkpointer:
        checkpointer.remove()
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

    def on_text(self, source: Source, on_epoch: OnEpoch, checkpointer: Checkpoint | None) -> Model:
        options, name = self.options, METHODS[self.options.method]
        if on_epoch and not options.epochs:
            raise UsageError(f"{name} has no epochs. Leave out on_epoch.")
        self.require_trainable()
        options = checkpointer.with_its_rules(options) if checkpointer else options
        earlier = checkpointer.require_same(options) if checkpointer else {}
        with announcing(self.progress), checkpointer.running() if checkpointer else nullcontext():
            reading = replace(options, **earlier), self.progress, self.function, self.fixed_count
            corpus, limits = read_choosing(source, *reading)
            warn_of_duplicates(corpus, limits, self.progress)
            return self(
                corpus, options, on_epoch=on_epoch, checkpointer=checkpointer, limits=limits
            )

    def _guidance(self, corpus: Corpus, options: Options, start: InitialVectors | None) -> Guidance:
        words, synonyms = corpus.vocabulary, None
        if self._synonyms:
            synonyms = synonym_pairs(self._synonyms, words, options.synonyms, self.progress)
        if self._init is not None and not start:
            start = self._init.start(words, options.loss, options.init)
            share = corpus.counts[start.rows].sum() / len(corpus.ids)
            self.progress.say(
                f"{options.init} has {len(start.rows):,} of the {counted(len(words), 'word')}, "
                f"which make up {share:.1%} of the text."
            )
        return Guidance(start, synonyms)

    def __call__(
        self,
        corpus: Corpus,
        given: Options,
        *,
        start: InitialVectors | None = None,
        on_epoch: OnEpoch = None,
        checkpointer: Checkpoint | None = None,
        limits: Options | None = None,
    ) -> Model:
        """Choose the open options, fit the method, and make the model.

        `limits` are the options as `read_choosing` left them, if it read the corpus.
        """
        guidance, progress = self._guidance(corpus, given, start), self.progress
        options = checkpointer.begin(corpus, given, guidance) if checkpointer else given
        read = {n: v for n, v in vars(limits or given).items() if v != getattr(given, n)}
        options = defaults.choose(corpus, replace(options, **read), progress)
        words = np.count_nonzero(corpus.counts >= (limits.min_count if limits else 0))
        if checkpointer:
            checkpointer.start_clock(options)
        place = "the GPU" if options.device == "cuda" else counted(options.threads, "thread")
        place = "Ray" if options.on_ray else place
        progress.say(
            f"Method: {METHODS[options.method]}, on {place}.{describe_choices(given, options)}"
        )

        def model(fit: Fit, shown: Progress) -> Model:
            tensors = only_first(fit.tensors, int(words))
            if options.ranking:
                tensors |= ranking_tensors(tensors, corpus, options, shown, guidance.start)
            return _model(corpus, options, replace(fit, tensors=tensors), guidance.start)

        watch = partial(_after_epoch, on_epoch, options.epochs, model) if on_epoch else None
        guidance = replace(guidance, watch=watch, checkpointer=checkpointer)
        return model(FITS[options.method](corpus, options, progress, guidance), progress)


def _after_epoch(
    on_epoch: Callable[[Epoch], object],
    epochs: int,
    model: Callable[[Fit, Progress], Model],
    number: int,
    loss: float | None,
    fit: Callable[[], Fit],
) -> bool:
    """Call a user's function, and say whether it stops the run."""

    def so_far() -> Model:
        if passed:
            raise UsageError(
                f"Training has gone past epoch {number}, and its model was not kept. "
                "Ask for epoch.model inside on_epoch."
            )
        return model(fit(), Progress())

    passed = False
    try:
        answer = on_epoch(Epoch(number, epochs, loss, so_far))
    finally:
        passed = True
    return isinstance(answer, bool | np.bool_) and bool(answer)


def _is_deterministic(corpus: Corpus, options: Options) -> bool:
    """Whether any number of threads would have given these very vectors."""
    always = not options.epochs or (options.loss == "softmax" and not options.on_ray)
    return always or options.in_lockstep(len(corpus.ids))


def _model(corpus: Corpus, options: Options, fit: Fit, start: InitialVectors | None) -> Model:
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
