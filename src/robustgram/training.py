"""Wire the stages together: read and encode a corpus, fit a method, and make a model."""

import time
from contextlib import AbstractContextManager
from importlib import import_module
from typing import Any

import numpy as np

from ._version import __version__
from .arrays import Floats
from .backends import gpu
from .corpus.encoded import Corpus, encode
from .corpus.sources import Source
from .errors import RobustgramError, counted
from .formats.model_file import Contents
from .kernels.compiler import announcing_compilation
from .methods.fit import Fit, diverged
from .model import Model
from .options import METHODS, WINDOW_METHODS, Options, for_size, resolve
from .progress import Progress
from .text.tokenizer import RULES

_MATRICES = "inputs", "outputs"


def train(corpus: Source, *, progress: bool | None = None, **options: Any) -> Model:
    """Learn word vectors from a corpus.

    `corpus` is a path, or an iterable of `Path`s, of texts or of token lists. It is read once.
    `options` are the flags of `robustgram train` with underscores, such as `method="sg"`,
    `dim=300` or `min_count=2`. `progress` is shown by default on a terminal or in a notebook.
    """
    chosen, display = resolve(options), Progress(progress)
    with announcing(display):
        return train_encoded(read(corpus, chosen, display), chosen, display)


def announcing(progress: Progress) -> AbstractContextManager[None]:
    notice = "Compiling for this processor. It takes a few seconds, on the first run only."
    return announcing_compilation(lambda: progress.say(notice))


def read(source: Source, options: Options, progress: Progress) -> Corpus:
    if options.device == "cuda":
        gpu.cupy()  # its absence is reported before a long read
    start = time.monotonic()
    corpus = encode(source, options, progress)
    progress.say(
        f"Read {counted(corpus.tokens_read, 'token')} in {time.monotonic() - start:.2f} s. "
        f"The vocabulary of {counted(len(corpus.keys), 'word')} covers "
        f"{len(corpus.ids) / corpus.tokens_read:.1%} of them."
    )
    return corpus


def _served(fit: Fit, options: Options) -> Floats:
    vectors: Floats = fit.tensors["outputs" if options.vectors == "output" else "inputs"]
    if options.vectors == "concat":
        vectors = np.hstack([vectors, fit.tensors["outputs"]])
    elif options.vectors == "sum":
        vectors = vectors + fit.tensors["outputs"]
    if options.center:
        vectors = vectors - vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
    return vectors


def _fit(corpus: Corpus, options: Options, progress: Progress) -> Fit:
    name = "window" if options.method in WINDOW_METHODS else options.method
    fit: Fit = import_module(f".methods.{name}", __package__).fit(corpus, options, progress)
    if options.lr:
        largest = np.max([(fit.tensors[m].max(), -fit.tensors[m].min()) for m in _MATRICES])
        if not largest < 1e6:  # the last steps can overshoot after the last loss was measured
            raise diverged(options, options.epochs - 1, float("inf"))
        if largest < 1e-9 and options.shrink:
            raise RobustgramError(
                "Training diverged: the penalty shrank every vector to zero. "
                f"Lower --shrink from {options.shrink:g}, or --lr from {options.lr:g}."
            )
    return fit


def train_encoded(corpus: Corpus, options: Options, progress: Progress) -> Model:
    options = for_size(options, len(corpus.ids))
    sizes = (options.dim, "dimension"), (options.epochs, "epoch")
    described = [METHODS[options.method], *(counted(*size) for size in sizes if size[0])]
    place = "the GPU" if options.device == "cuda" else counted(options.threads, "thread")
    progress.say(f"Method: {', '.join(described)}, on {place}.")
    fit = _fit(corpus, options, progress)
    record = {
        "version": __version__,
        "options": options.used(),
        "tokenizer": {"name": corpus.tokenizer, "rules": RULES} if corpus.tokenizer else None,
        "corpus": {
            "name": corpus.name,
            "tokens": corpus.tokens_read,
            "tokens_in_vocabulary": len(corpus.ids),
            "lines": len(corpus.lines) - 1,
            "documents": len(corpus.documents) - 1,
        },
        "losses": fit.losses,
    }
    return Model(Contents(corpus.keys, corpus.counts, _served(fit, options), fit.tensors, record))
