"""Show a corpus as training would see it."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..corpus.build import build
from ..corpus.copies.exact import DUPLICATE, warn_of_duplicates
from ..corpus.encoded import Corpus, Extras
from ..corpus.sources import Source
from ..formats import output_kinds
from ..formats.exports import writable_words, write_lines
from ..formats.stored import stored_corpus
from ..options import Options
from ..runtime.errors import warn
from ..runtime.progress import Progress
from .load_corpus import announcing_first_compile, read_every_word

_TOKENS_SHOWN = 30  # of each line in the sample
_WORDS_SHOWN = 12  # of the most frequent words, and of the phrases


def every_token(source: Source, options: Options, progress: Progress) -> Corpus:
    """Read a corpus with all its words, and warn of duplicates as training would."""
    with announcing_first_compile(progress):
        text = read_every_word(source, options, progress)
    warn_of_duplicates(text, options, progress)
    return text


def tokens_and_columns(
    source: Source, options: Options, progress: Progress
) -> tuple[Corpus, dict[str, dict[str, Any]]]:
    """Read a corpus as a study does. Return it as training sees it, and describe its columns."""
    with announcing_first_compile(progress):
        text = stored_corpus(source, options, None)
        if text is None:
            extras = Extras(every_column=True)
            text = build(source, options, progress, keep_every_word=True, extras=extras)
        columns = text.describe_columns()
        text = text.in_reading_order().with_speeches_joined()
    warn_of_duplicates(text, options, progress)
    return text, columns


def _sample_line(text: Corpus, line: int, is_trained: NDArray[np.bool_]) -> dict[str, Any]:
    """A line's first tokens, and those of them that `is_trained` (n_words,) leaves out."""
    word_ids = text.ids[text.lines[line] : text.lines[line + 1]]
    shown_ids = word_ids[:_TOKENS_SHOWN].tolist()
    return {
        "tokens": [text.keys[word_id] for word_id in shown_ids],
        "left_out": [text.keys[word_id] for word_id in shown_ids if not is_trained[word_id]],
        "length": len(word_ids),
    }


def _how_it_was_read(text: Corpus, options: Options) -> dict[str, list[str]]:
    """What reading guessed under each topic, such as the format, and the unit of a line."""
    read_as = {topic: list(facts) for topic, facts in text.facts.items() if topic != "left_out"}
    if text.word_rules.name:  # it is None for lists of tokens, which come in lines already
        read_as["unit"] = [options.unit]
    return read_as


def summary(text: Corpus, options: Options, lines: int) -> dict[str, Any]:
    """What training would make of a `text`, which must still have its rare words.

    `lines` is the number of evenly spaced lines to show as a sample.
    """
    is_trained = text.counts >= options.min_count
    is_trained[: options.drop_top] = False  # the most frequent words have the lowest ids
    if not is_trained.any():
        warn(
            "No word would be trained, since --min-count and --drop-top leave out every word. "
            "Lower --min-count or --drop-top, or add text."
        )
    trained_words = [str(text.keys[word_id]) for word_id in np.flatnonzero(is_trained)]
    phrases = {"_".join(phrase) for phrase in text.word_rules.phrases}
    trained_phrases = [word for word in trained_words if word in phrases]

    n_lines = len(text.lines) - 1
    sampled_lines = np.linspace(0, n_lines - 1, min(lines, n_lines)).astype(int)
    left_out = text.facts.get("left_out", {})
    return {
        "sample": [_sample_line(text, line, is_trained) for line in sampled_lines],
        "documents": text.n_documents - left_out.get(DUPLICATE, 0),
        "lines": n_lines,
        "tokens": len(text.ids),
        "words": len(text.keys),
        "tokens_trained": int(text.counts[is_trained].sum()),
        "words_trained": len(trained_words),
        "most_frequent": trained_words[:_WORDS_SHOWN],
        "phrases": trained_phrases[:_WORDS_SHOWN],
        "read_as": _how_it_was_read(text, options),
        "left_out": dict(left_out),
        "skipped": [{"file": name, "reason": reason} for name, reason in text.skipped],
    }


def write(path: Path, text: Corpus) -> None:
    """Write the tokens, with a line for each stretch of text that windows cover.

    If any document has several lines, every document is followed by a blank line.
    """
    words = [word.encode() for word in writable_words(path, text.keys)]
    document_ends = set(text.documents.tolist())  # as token offsets
    each_line_is_a_document = len(document_ends) >= len(text.lines)
    if each_line_is_a_document:
        document_ends = set()

    def lines() -> Iterator[bytes]:
        for start, stop in pairwise(text.lines.tolist()):
            line = b" ".join([words[word_id] for word_id in text.ids[start:stop].tolist()])
            yield line + (b"\n\n" if stop in document_ends else b"\n")

    write_lines(path, lines(), output_kinds.TOKENS)
