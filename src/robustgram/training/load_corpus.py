"""Get a corpus as ids: by reading its text, or from a file that `encode` wrote."""

import os
import time
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..backends import cluster, gpu
from ..corpus.build import build
from ..corpus.encoded import Corpus, choose_words
from ..corpus.sources import Source
from ..formats import corpus_file
from ..kernels.compiler import announcing_compilation
from ..methods.defaults import choose_vocabulary
from ..options import OPTIONS, READING_OPTIONS, Options, flag
from ..runtime.arrays import Longs
from ..runtime.errors import UsageError, counted
from ..runtime.progress import Progress
from ..text.documents import NO_COLUMNS
from ..text.word_rules import Function


def announcing(progress: Progress) -> AbstractContextManager[None]:
    """A context in which the user is told, once, if a kernel has to be compiled."""
    notice = "Compiling for this processor. It takes a few seconds, on the first run only."
    return announcing_compilation(lambda: progress.say(notice))


def own_tokenizer(given: Mapping[str, Any]) -> tuple[dict[str, Any], Function | None]:
    """Take a user's tokenizer function out of the options, where it could not be stored."""
    if callable(function := given.get("tokenizer")):
        return {**given, "tokenizer": None}, function
    return dict(given), None


def paths_of(source: Source) -> list[Path]:
    """The paths in a corpus, as far as they can be seen without using up an iterator."""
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
    if function and corpus.word_rules.name != "custom":
        raise UsageError(f"{path} is already encoded. Leave out the tokenizer.")
    word_rules = replace(corpus.word_rules, function=function)
    return replace(corpus, word_rules=word_rules, read_with=stored).limited(options)


def check_machines(options: Options) -> None:
    """Fail now, and not after a long read, if the GPU or Ray is asked for and absent."""
    if options.device == "cuda":
        gpu.cupy()
    if options.on_ray:
        cluster.ray()


def _announce(counts: Longs, tokens: int, start: float, progress: Progress) -> None:
    progress.say(
        f"Read {counted(tokens, 'token')} in {time.monotonic() - start:.2f} s. The vocabulary of "
        f"{counted(len(counts), 'word')} covers {counts.sum() / tokens:.1%} of them."
    )


def read_choosing(
    source: Source, options: Options, progress: Progress, function: Function | None, fixed: bool
) -> tuple[Corpus, Options]:
    """Read a corpus, and choose its vocabulary from it. With `fixed`, --min-count was given.

    The words that only --learn-count keeps come last.
    """
    if options.method != "rg":
        return read(source, options, progress, function), options
    check_machines(options)
    start, every = time.monotonic(), replace(options, min_count=1, drop_top=0)
    if path := encoded_file(source):
        whole = _stored(path, every, function)
    else:
        whole = build(source, options, progress, function, every=True)
    options = choose_vocabulary(whole, options, fixed)
    served = choose_words(whole.counts, options, whole.name)
    _announce(whole.counts[served], whole.tokens_read, start, progress)
    least = min(options.learn_count, options.min_count) if options.learn_count > 0 else None
    return whole.limited(replace(options, min_count=least or options.min_count)), options


def read(
    source: Source,
    options: Options,
    progress: Progress,
    function: Function | None = None,
    columns: Mapping[str, str] = NO_COLUMNS,
) -> Corpus:
    """Read a corpus. With `columns`, its `origins` have each document's cells in those."""
    check_machines(options)
    start, path = time.monotonic(), encoded_file(source)
    if path and columns:
        asking = next(iter(columns.values()))
        raise UsageError(f"{path} is encoded, and has no columns for {asking}. Give its texts.")
    if path:
        corpus = _stored(path, options, function)
    else:
        corpus = build(source, options, progress, function, False, columns)
    _announce(corpus.counts, corpus.tokens_read, start, progress)
    return corpus
