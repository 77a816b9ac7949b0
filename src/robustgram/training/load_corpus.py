"""Get a corpus as ids: by reading its text, or from an encoded file or a study."""

import time
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from ..backends import cluster, gpu
from ..corpus.build import build
from ..corpus.encoded import Corpus, Wanted, choose_words
from ..corpus.sources import Source
from ..formats.stored import stored_corpus
from ..kernels.compiler import announcing_compilation
from ..methods.defaults import choose_vocabulary
from ..options import Options
from ..runtime.arrays import Longs
from ..runtime.errors import counted
from ..runtime.progress import Progress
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


def every_word(
    source: Source, options: Options, progress: Progress, function: Function | None = None
) -> Corpus:
    stored = stored_corpus(source, options, function)
    return (
        stored.as_read().of_texts()
        if stored
        else build(source, options, progress, function, every=True)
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
    start, whole = time.monotonic(), every_word(source, options, progress, function)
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
    wanted: Wanted | None = None,
) -> Corpus:
    """Read a corpus. If anything is `wanted`, it has its `origins` too."""
    check_machines(options)
    start = time.monotonic()
    if corpus := stored_corpus(source, options, function, bool(wanted and wanted.text)):
        corpus = (corpus if wanted else corpus.as_read().of_texts()).limited(options)
    else:
        corpus = build(source, options, progress, function, False, wanted)
    _announce(corpus.counts, corpus.tokens_read, start, progress)
    return corpus
