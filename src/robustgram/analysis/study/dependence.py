"""Join short documents that run on from one another, such as the lines of one article."""

import numpy as np

from ...corpus.encoded import Corpus
from ...runtime.arrays import Longs
from ...runtime.progress import Progress
from .copies import outside

_SIZES = 250, 500, 1000, 2000, 4000, 8000, 16_000  # tokens that documents may be joined up to
_LONG = 2000  # tokens. Documents that are typically longer are taken as they are.
_FEWEST = 12  # passages that a typical group must keep
_RARE = 20  # uses of a word whose coming back shows that a text runs on
_SAMPLE = 2_000_000  # tokens that are looked at
_SPILL = 0.015  # the share of such uses that may come back in the next passage, beyond chance
_NO_GAPS = np.zeros((0, 2), np.int64)


def _rare_uses(corpus: Corpus, gaps: Longs) -> tuple[Longs, Longs]:
    """The words and places of the uses of rare words that come back."""
    start = max(len(corpus.ids) - _SAMPLE, 0) // 2
    ids = corpus.ids[start : start + _SAMPLE]
    kept = outside(gaps, start + np.arange(len(ids)))
    counts = np.bincount(ids[kept], minlength=len(corpus.keys))
    places = np.flatnonzero(((counts > 1) & (counts <= _RARE))[ids] & kept)
    return ids[places].astype(np.int64), start + places


def _spill(words: Longs, places: Longs, starts: Longs) -> float:
    """How many more of these uses come back in the next passage than in one a little further on."""
    passages = np.searchsorted(starts, places, "right")
    size = int(passages[-1] - passages[0]) + 1
    held = np.unique(words * (len(starts) + 10) + passages)
    rates = [
        np.intersect1d(held, held + gap, assume_unique=True).size * size / max(size - gap, 1)
        for gap in (1, 5, 6, 7, 8)
    ]
    return float(rates[0] - np.mean(rates[1:])) / len(words)


def first_documents(
    corpus: Corpus, kinds: Longs, groups: Longs, progress: Progress, gaps: Longs = _NO_GAPS
) -> Longs:
    """The documents that start a passage. Empty ones never do, nor those of group −1.

    Passages grow until rare words no longer run on from one into the next. Only neighbours of the
    same kind are joined. The text in the `gaps` is not looked at.
    """
    sizes = np.where(groups < 0, 0, np.diff(corpus.documents))
    filled = np.flatnonzero(sizes)
    if sizes[sizes > _LONG].sum() > len(corpus.ids) / 2:
        return filled
    starts, rare = corpus.documents[filled], _rare_uses(corpus, gaps)
    if len(rare[0]) < 300:
        return filled
    room = np.median(np.bincount(groups[filled], sizes[filled])) / _FEWEST
    fresh, joined = np.ones(len(filled), bool), 0
    for size in (size for size in _SIZES if size <= room):
        if _spill(*rare, starts[fresh]) <= _SPILL:
            break
        fresh[1:], joined = (np.diff(kinds[filled]) != 0) | (np.diff(starts // size) != 0), size
    if not fresh.all():
        progress.say(
            "Neighbouring documents run on from one another, so they are joined into "
            f"{fresh.sum():,} passages of about {joined:,} tokens."
        )
    return filled[fresh]
