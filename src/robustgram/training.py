"""Wire the stages together: read and encode a corpus, fit a method, and make a model."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from . import guidance
from ._version import __version__
from .arrays import Floats
from .backends import gpu
from .corpus.encoded import Corpus, encode
from .corpus.sources import Source
from .errors import UsageError, counted
from .formats.model_file import Contents
from .kernels.compiler import announcing_compilation
from .methods import defaults
from .methods.fit import Fit, Guidance, Start
from .model import Model, load
from .options import AUTOMATIC, METHODS, WINDOW_METHODS, Options, flag, resolve
from .progress import Progress
from .spelling import serving_map
from .text.folding import Function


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


def train(
    corpus: Source, *, progress: bool | None = None, on_epoch: OnEpoch = None, **options: Any
) -> Model:
    """Learn word vectors from a corpus.

    `corpus` is a path, or an iterable of `Path`s, of texts or of token lists. It is read once.
    `options` are the flags of `robustgram train` with underscores, such as `method="sg"`,
    `dim=300` or `min_count=2`. `progress` is shown by default on a terminal or in a notebook.
    `on_epoch` is called after each epoch with its `number`, `loss` and `model`, and stops the run
    by returning True.
    """
    trainer = Trainer(options, Progress(progress))
    if on_epoch and not trainer.options.epochs:
        raise UsageError(f"{METHODS[trainer.options.method]} has no epochs. Leave out on_epoch.")
    with announcing(trainer.progress):
        encoded = read(corpus, trainer.options, trainer.progress, trainer.function)
        return trainer(encoded, on_epoch=on_epoch)


def announcing(progress: Progress) -> AbstractContextManager[None]:
    notice = "Compiling for this processor. It takes a few seconds, on the first run only."
    return announcing_compilation(lambda: progress.say(notice))


def read(
    source: Source, options: Options, progress: Progress, function: Function | None = None
) -> Corpus:
    if options.device == "cuda":
        gpu.cupy()  # its absence is reported before a long read
    start = time.monotonic()
    corpus = encode(source, options, progress, function)
    progress.say(
        f"Read {counted(corpus.tokens_read, 'token')} in {time.monotonic() - start:.2f} s. "
        f"The vocabulary of {counted(len(corpus.keys), 'word')} covers "
        f"{len(corpus.ids) / corpus.tokens_read:.1%} of them."
    )
    return corpus


def own_tokenizer(given: dict[str, Any]) -> tuple[dict[str, Any], Function | None]:
    """A function cannot be stored among the options, so it is taken out of them."""
    if callable(function := given.get("tokenizer")):
        return {**given, "tokenizer": None}, function
    return given, None


class Trainer:
    """Options, with the files that they name. Those are read once, and before any corpus."""

    def __init__(self, given: dict[str, Any], progress: Progress) -> None:
        given, self.function = own_tokenizer(given)
        init, self.progress = given.get("init"), progress
        self._init = init if isinstance(init, Model) else None
        options = resolve({**given, "init": repr(init)} if self._init is not None else given)
        self._synonyms = guidance.read_synonyms(Path(options.synonyms)) if options.synonyms else []
        if options.init and self._init is None:
            self._init = load(options.init, mmap=True)
        if self._init is not None:
            if options.dim not in (AUTOMATIC, dim := guidance.width(self._init)):
                raise UsageError(f"{options.init} has {dim} dimensions. Leave out --dim.")
            options = replace(options, dim=dim)
        self.options = options

    def __call__(
        self,
        corpus: Corpus,
        options: Options | None = None,
        *,
        start: Start | None = None,
        on_epoch: OnEpoch = None,
    ) -> Model:
        options, synonyms = options or self.options, None
        if self._synonyms or self._init is not None:
            nothing = np.zeros((len(corpus.keys), 0), np.float32)  # a model only to look words up
            words = _model(corpus, options, Fit({"inputs": nothing, "outputs": nothing}))
        if self._synonyms:
            name = options.synonyms
            synonyms = guidance.synonym_pairs(self._synonyms, words._meant, name, self.progress)
        if self._init is not None and not start:
            start = guidance.start_from(
                self._init._as_trained(), corpus.keys, words._meant, options.loss, options.init
            )
            share = corpus.counts[start.rows].sum() / len(corpus.ids)
            self.progress.say(
                f"{options.init} has {len(start.rows):,} of the {counted(len(words), 'word')}, "
                f"which make up {share:.1%} of the text."
            )
        return train_encoded(corpus, options, self.progress, Guidance(start, synonyms), on_epoch)


def _served(fit: Fit, options: Options) -> Floats:
    vectors: Floats = fit.tensors["outputs" if options.vectors == "output" else "inputs"]
    if options.vectors == "concat":
        vectors = np.hstack([vectors, fit.tensors["outputs"]])
    elif options.vectors == "sum":
        vectors = vectors + fit.tensors["outputs"]
    if options.center:
        vectors = vectors - vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
    return vectors


def _model(corpus: Corpus, options: Options, fit: Fit, start: Start | None = None) -> Model:
    record = {
        "version": __version__,
        "options": options.used(),
        "tokenizer": corpus.folding.record(),
        "corpus": {
            "name": corpus.name,
            "tokens": corpus.tokens_read,
            "tokens_in_vocabulary": len(corpus.ids),
            "lines": len(corpus.lines) - 1,
            "documents": len(corpus.documents) - 1,
        },
        "losses": fit.losses,
    }
    counts, served, tensors = corpus.counts.copy(), _served(fit, options), dict(fit.tensors)
    if start and start.counts is not None:
        counts[start.rows] += start.counts
    if "ngram_codes" in tensors:
        tensors["ngram_map"] = serving_map(tensors["inputs"], served)
    contents = Contents(list(corpus.keys), counts, served, tensors, record)
    return Model(contents, corpus.folding.function)


def train_encoded(
    corpus: Corpus,
    given: Options,
    progress: Progress,
    steering: Guidance = Guidance(),  # noqa: B008 (it is frozen)
    on_epoch: OnEpoch = None,
) -> Model:
    options = defaults.choose(corpus, given, progress)
    chosen = [f"{flag(k)} {v:g}" for k, v in vars(options).items() if v != getattr(given, k)]
    place = "the GPU" if options.device == "cuda" else counted(options.threads, "thread")
    choices = f" Chosen for this corpus: {' '.join(chosen)}" if chosen else ""
    progress.say(f"Method: {METHODS[options.method]}, on {place}.{choices}")

    def model(fit: Fit) -> Model:
        return _model(corpus, options, fit, steering.start)

    def watch(number: int, loss: float | None, fit: Callable[[], Fit]) -> bool:
        answer = on_epoch and on_epoch(Epoch(number, options.epochs, loss, lambda: model(fit())))
        return isinstance(answer, bool | np.bool_) and bool(answer)

    name = "window" if options.method in WINDOW_METHODS else options.method
    method = import_module(f".methods.{name}", __package__)
    descent = [replace(steering, watch=watch)] if options.epochs else []
    return model(method.fit(corpus, options, progress, *descent))
