"""Get a corpus as ids: by reading its text, or from a file that `encode` wrote."""

import os
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any

from .backends import cluster, gpu
from .corpus import encoder
from .corpus.encoded import Corpus
from .corpus.sources import Source
from .errors import UsageError, counted
from .formats import corpus_file, destination
from .kernels.compiler import announcing_compilation
from .options import OPTIONS, READING_OPTIONS, Options, flag, resolve
from .progress import Progress
from .text.folding import Function


def announcing(progress: Progress) -> AbstractContextManager[None]:
    notice = "Compiling for this processor. It takes a few seconds, on the first run only."
    return announcing_compilation(lambda: progress.say(notice))


def own_tokenizer(given: dict[str, Any]) -> tuple[dict[str, Any], Function | None]:
    """A function cannot be stored among the options, so it is taken out of them."""
    if callable(function := given.get("tokenizer")):
        return {**given, "tokenizer": None}, function
    return given, None


def paths_of(source: Source) -> list[Path]:
    """Those that can be seen without using up an iterator."""
    if isinstance(source, str | os.PathLike):
        return [Path(source)]
    listed = source if isinstance(source, Sequence) else []
    return [Path(item) for item in listed if isinstance(item, os.PathLike)]


def encoded_file(source: Source) -> Path | None:
    paths = paths_of(source)
    found = next(filter(corpus_file.is_one, paths), None)
    if found and len(paths) > 1:
        raise UsageError(f"{found} is an encoded corpus. Give it alone, or encode all the texts.")
    return found


def _stored(path: Path, options: Options, function: Function | None) -> Corpus:
    corpus, stored = corpus_file.read(path)
    for name, value in options.used().items():
        if name in READING_OPTIONS and value not in (stored.get(name), OPTIONS[name].default, []):
            raise UsageError(
                f"{path} is already encoded, so {flag(name)} cannot change how it is read. "
                "Leave it out, or give it to `robustgram encode`."
            )
    if function and corpus.folding.name != "custom":
        raise UsageError(f"{path} is already encoded. Leave out the tokenizer.")
    folding = replace(corpus.folding, function=function)
    return replace(corpus, folding=folding, read_with=stored).limited(options)


def check_machines(options: Options) -> None:
    """What is absent is reported before a long read."""
    if options.device == "cuda":
        gpu.cupy()
    if options.on_ray:
        cluster.ray()


def read(
    source: Source, options: Options, progress: Progress, function: Function | None = None
) -> Corpus:
    check_machines(options)
    start, path = time.monotonic(), encoded_file(source)
    if path:
        corpus = _stored(path, options, function)
    else:
        corpus = encoder.encode(source, options, progress, function)
    progress.say(
        f"Read {counted(corpus.tokens_read, 'token')} in {time.monotonic() - start:.2f} s. "
        f"The vocabulary of {counted(len(corpus.keys), 'word')} covers "
        f"{len(corpus.ids) / corpus.tokens_read:.1%} of them."
    )
    return corpus


def encode(
    corpus: Source, path: str | os.PathLike[str], *, progress: bool | None = None, **options: Any
) -> None:
    """Read a corpus once, and save it in a form that `train`, `tune` and others open at once.

    `options` are those that say how text is read. Every word is kept, so `min_count` and
    `drop_top` are given later.
    """
    for name, value in options.items():
        if name not in READING_OPTIONS and value is not None:
            raise UsageError(
                f"Encoding does not use {name}. It takes {', '.join(READING_OPTIONS)}."
            )
    given, function = own_tokenizer(options)
    chosen, display = resolve({**given, "min_count": 1}), Progress(progress)
    destination.check(Path(path), [*paths_of(corpus), *chosen.files()])
    with announcing(display):
        text = read(corpus, chosen, display, function)
    used = chosen.used() | dict(text.read_with)
    corpus_file.write(Path(path), text, {name: used[name] for name in READING_OPTIONS})
