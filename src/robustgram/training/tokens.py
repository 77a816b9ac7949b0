"""Show a corpus as training would see it."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ..corpus.duplicates import DUPLICATE, warn_of_duplicates
from ..corpus.encoded import Corpus
from ..corpus.sources import Source
from ..formats import output_kinds
from ..formats.exports import fitted, write_lines
from ..options import Options
from ..runtime.errors import warn
from ..runtime.progress import Progress
from .load_corpus import announcing, every_word

_SHOWN = 30  # tokens of a line


def every_token(source: Source, options: Options, progress: Progress) -> Corpus:
    with announcing(progress):
        text = every_word(source, options, progress)
    warn_of_duplicates(text, options, progress)
    return text


def summary(text: Corpus, options: Options, lines: int) -> dict[str, Any]:
    kept = text.counts >= options.min_count
    kept[: options.drop_top] = False
    if not kept.any():
        warn("No word would be trained. Lower --min-count or --drop-top, or add text.")

    def sample(line: int) -> dict[str, Any]:
        ids = text.ids[text.lines[line] : text.lines[line + 1]]
        shown = ids[:_SHOWN].tolist()
        rare = [text.keys[word] for word in shown if not kept[word]]
        return {"tokens": [text.keys[w] for w in shown], "left_out": rare, "length": len(ids)}

    words, count = [str(text.keys[word]) for word in np.flatnonzero(kept)], len(text.lines) - 1
    joined = {"_".join(phrase) for phrase in text.word_rules.phrases}
    guesses = {topic: [*facts] for topic, facts in text.facts.items() if topic != "left_out"}
    left_out = text.facts.get("left_out", {})
    return {
        "sample": [sample(n) for n in np.linspace(0, count - 1, min(lines, count)).astype(int)],
        "documents": len(text.documents) - 1 - left_out.get(DUPLICATE, 0),
        "lines": count,
        "tokens": len(text.ids),
        "words": len(text.keys),
        "tokens_trained": int(text.counts[kept].sum()),
        "words_trained": len(words),
        "most_frequent": words[:12],
        "phrases": [word for word in words if word in joined][:12],
        "read_as": guesses | ({"unit": [options.unit]} if text.word_rules.name else {}),
        "left_out": dict(left_out),
        "skipped": [{"file": name, "reason": reason} for name, reason in text.skipped],
    }


def write(path: Path, text: Corpus) -> None:
    """A line for each stretch that windows cover, and a blank one after a document of several."""
    words = [word.encode() for word in fitted(path, text.keys)]
    ends = set(text.documents.tolist()) if len(set(text.documents)) < len(text.lines) else set()

    def lines() -> Iterator[bytes]:
        for start, stop in pairwise(text.lines.tolist()):
            line = b" ".join([words[word] for word in text.ids[start:stop].tolist()])
            yield line + (b"\n\n" if stop in ends else b"\n")

    write_lines(path, lines(), output_kinds.TOKENS)
