"""Get a corpus as ids: by reading its text, or from an encoded file or a study.

A study keeps its documents in order of date, with each speech as a document. Training on a study
must give what training on its texts would, so both are undone.
"""

import time
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from ..backends import cluster, gpu
from ..corpus.build import build
from ..corpus.encoded import Corpus, Extras
from ..corpus.sources import Source
from ..corpus.word_choice import choose_words
from ..formats.stored import stored_corpus
from ..kernels.compiler import announcing_compilation
from ..methods.defaults import choose_vocabulary
from ..options import Options
from ..runtime.arrays import Longs
from ..runtime.errors import counted
from ..runtime.progress import Progress
from ..text.lemmas import Lemmas
from ..text.word_rules import TokenizerFunction


def announcing_first_compile(progress: Progress) -> AbstractContextManager[None]:
    """A context in which the user is told, once, if a kernel has to be compiled."""
    notice = (
        "Compiling a part of robustgram's code for this processor. This takes a few seconds, the "
        "first time that each part is needed."
    )
    return announcing_compilation(lambda: progress.say(notice))


def split_off_tokenizer(
    user_options: Mapping[str, Any],
) -> tuple[dict[str, Any], TokenizerFunction | None]:
    """Take a user's tokenizer function out of the options, where it could not be stored.

    Return the other options, and the function if there is one.
    """
    tokenizer = user_options.get("tokenizer")
    if callable(tokenizer):
        return {**user_options, "tokenizer": None}, tokenizer
    return dict(user_options), None


def check_machines(options: Options) -> None:
    """Fail now, and not after a long read, if the GPU or Ray is asked for and absent."""
    # Each of these calls imports a package, and raises an error if the package cannot be used.
    if options.device == "cuda":
        gpu.cupy()
    if options.on_ray:
        cluster.ray()


def _report_reading(counts: Longs, n_tokens: int, start_time: float, progress: Progress) -> None:
    """Say how much was read, and how much of it the vocabulary's `counts` (n_words,) cover."""
    seconds = time.monotonic() - start_time
    reading = f"Read {counted(n_tokens, 'token')} in {seconds:.2f} s."
    if counts.sum() == n_tokens:  # no word was left out, as when a study is read
        progress.say(f"{reading} They are uses of {counted(len(counts), 'different word')}.")
    else:
        progress.say(
            f"{reading} The vocabulary of {counted(len(counts), 'word')} covers "
            f"{counts.sum() / n_tokens:.1%} of them."
        )


def read_every_word(
    source: Source,
    options: Options,
    progress: Progress,
    tokenizer: TokenizerFunction | None = None,
    earlier_lemmas: Lemmas | None = None,
) -> Corpus:
    """Read a corpus, and keep even the words that --min-count and --drop-top would remove."""
    stored = stored_corpus(source, options, tokenizer)
    if stored is not None:
        return stored.in_reading_order().with_speeches_joined()
    return build(
        source, options, progress, tokenizer, keep_every_word=True, earlier_lemmas=earlier_lemmas
    )


def read_and_choose_vocabulary(
    source: Source,
    options: Options,
    progress: Progress,
    tokenizer: TokenizerFunction | None,
    min_count_given: bool,
    earlier_lemmas: Lemmas | None = None,
) -> tuple[Corpus, Options]:
    """Read a corpus. For Robust Gram, also choose --min-count and --learn-count to suit it.

    Return the corpus, and the options with those choices. `min_count_given` says that the user gave
    --min-count. The corpus includes the rare words that only --learn-count keeps, which come last.
    `earlier_lemmas` is the table of lemmas of a run that is being resumed.
    """
    if options.method != "rg":
        return read(source, options, progress, tokenizer, earlier_lemmas=earlier_lemmas), options
    check_machines(options)
    start_time = time.monotonic()
    corpus = read_every_word(source, options, progress, tokenizer, earlier_lemmas)
    options = choose_vocabulary(corpus, options, min_count_given)
    served_ids = choose_words(corpus.counts, options, corpus.name)
    _report_reading(corpus.counts[served_ids], corpus.tokens_read, start_time, progress)

    lowest_count = options.min_count
    if options.learn_count > 0:
        lowest_count = min(options.learn_count, options.min_count)
    return corpus.with_limited_vocabulary(replace(options, min_count=lowest_count)), options


def read(
    source: Source,
    options: Options,
    progress: Progress,
    tokenizer: TokenizerFunction | None = None,
    extras: Extras | None = None,
    earlier_lemmas: Lemmas | None = None,
) -> Corpus:
    """Read a corpus, with the words that the options keep. `tokenizer` is a user's tokenizer.

    `extras` says what to keep besides the tokens. If it is given, the corpus also has its
    `origins`, which are each document's file and metadata.
    """
    check_machines(options)
    start_time = time.monotonic()
    with_text = extras is not None and extras.text
    corpus = stored_corpus(source, options, tokenizer, with_text)
    if corpus is None:
        corpus = build(
            source, options, progress, tokenizer, extras=extras, earlier_lemmas=earlier_lemmas
        )
    else:
        if extras is None:  # a study's documents are then arranged as its texts would give them
            corpus = corpus.in_reading_order().with_speeches_joined()
        corpus = corpus.with_limited_vocabulary(options)
    _report_reading(corpus.counts, corpus.tokens_read, start_time, progress)
    return corpus
