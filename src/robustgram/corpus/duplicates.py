"""Find documents that have the same tokens as an earlier one."""

from dataclasses import replace
from hashlib import blake2b

import numpy as np

from ..options import Options
from ..runtime.arrays import Longs
from ..runtime.errors import warn
from ..runtime.progress import Progress
from .encoded import Corpus

DUPLICATE = "a duplicate document"  # how `Corpus.facts` lists those that were left out
_STEP = 1 << 16  # documents that are looked at between releases
_SAMPLE = 2000  # documents by which the share of duplicates is judged
_SHORTEST = 5  # tokens. A shorter document, such as "thank you", comes twice by chance.
_MANY = 0.1
_ODD = np.uint64(0x9E3779B97F4A7C15)


def _marked(corpus: Corpus, shortest: int, one_in: int) -> tuple[Longs, Longs]:
    """A sample of documents, and a mark for each. Equal ones share a mark, and so their fate."""
    numbers, marks = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
    for first in range(0, len(corpus.documents) - 1, _STEP):
        cuts = corpus.documents[first : first + _STEP + 1]
        long = np.flatnonzero(np.diff(cuts) >= shortest)
        starts, sizes = cuts[long], cuts[long + 1] - cuts[long]
        mark = sizes.astype(np.uint64)
        for place in (starts, starts + sizes // 2, starts + sizes - 1):
            mark = (mark + corpus.ids[place].astype(np.uint64)) * _ODD
        taken = mark <= np.uint64((2**64 - 1) // one_in)
        numbers.append(first + long[taken])
        marks.append(mark[taken].view(np.int64))
        corpus.release()
    return np.concatenate(numbers), np.concatenate(marks)


def _repeats(corpus: Corpus, numbers: Longs, marks: Longs) -> list[int]:
    _, kinds, sizes = np.unique(marks, return_inverse=True, return_counts=True)
    seen, repeats = set[bytes](), []
    for at, number in enumerate(numbers[sizes[kinds] > 1].tolist()):
        tokens = corpus.ids[corpus.documents[number] : corpus.documents[number + 1]]
        if (digest := blake2b(tokens.data, digest_size=16).digest()) in seen:
            repeats.append(number)
        seen.add(digest)
        if len(tokens) > _STEP or not at % 1000:
            corpus.release()
    return repeats


def without_duplicates(corpus: Corpus) -> Corpus:
    """The corpus with its duplicates emptied, so that the other documents keep their places."""
    if not (repeats := _repeats(corpus, *_marked(corpus, 1, 1))):
        return corpus
    wanted = np.ones(len(corpus.documents) - 1, bool)
    wanted[repeats] = False
    rest = corpus.of_documents(wanted)
    left_out = {**corpus.facts.get("left_out", {}), DUPLICATE: len(repeats)}
    return replace(rest, tokens_read=len(rest.ids), facts={**corpus.facts, "left_out": left_out})


def warn_of_duplicates(corpus: Corpus, options: Options, progress: Progress) -> None:
    """Give a hint if many documents of a text are duplicates. Among events that is usual."""
    if options.duplicates == "drop" or not corpus.word_rules.name:
        return
    size = len(corpus.documents) - 1
    numbers, marks = _marked(corpus, _SHORTEST, one_in := 1 + size // _SAMPLE)
    repeats = len(_repeats(corpus, numbers, marks))
    if repeats > 1 and (share := repeats / max(len(numbers), size / one_in)) >= _MANY:
        # A few sentences that are said many times over are somebody's trial, and meant so.
        say = warn if len(numbers) - repeats > 10 else progress.say
        say(
            f"About {share:.0%} of the documents of {corpus.name} repeat an earlier one, rare "
            "words aside, which gives their words more weight. "
            "--duplicates drop leaves copies out."
        )
