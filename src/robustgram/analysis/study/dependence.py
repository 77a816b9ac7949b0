"""Join short documents that run on from one another, such as the lines of one article."""

import numpy as np
from numpy.typing import NDArray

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
    """The words and places of the uses of rare words that come back, in order of both."""
    start = max(len(corpus.ids) - _SAMPLE, 0) // 2
    ids = corpus.ids[start : start + _SAMPLE]
    kept = outside(gaps, start + np.arange(len(ids)))
    counts = np.bincount(ids[kept], minlength=len(corpus.keys))
    places = np.flatnonzero(((counts > 1) & (counts <= _RARE))[ids] & kept)
    words, places = np.divmod(np.sort(ids[places].astype(np.int64) * _SAMPLE + places), _SAMPLE)
    return words, start + places


def _spill(words: Longs, places: Longs, starts: Longs) -> float:
    """How many more of these uses come back in the next passage than in one a little further on."""
    first, last = places.min(), places.max()
    inside = starts[(starts > first) & (starts <= last)]
    passages = np.cumsum(np.bincount(inside - first, minlength=last - first + 1))[places - first]
    size = len(inside) + 1
    held = words * (size + 10) + passages
    held = held[np.diff(held, prepend=-1) > 0]
    pairs = sum(np.bincount((held[k:] - held[:-k]).clip(max=9), minlength=10) for k in range(1, 9))
    rates = [np.take(pairs, gap) * size / max(size - gap, 1) for gap in (1, 5, 6, 7, 8)]
    return float(rates[0] - np.mean(rates[1:])) / len(words)


def first_documents(
    corpus: Corpus, kinds: Longs, groups: Longs, progress: Progress, gaps: Longs = _NO_GAPS
) -> Longs:
    """The documents that start a passage. Empty ones never do, nor those of group −1.

    Passages grow until rare words no longer run on from one into the next. Only neighbours of the
    same kind are joined. The speeches of a text are one if all are of a kind. The text in the
    `gaps` is not looked at.
    """
    filled = np.flatnonzero((groups >= 0) & ((sizes := np.diff(corpus.documents)) > 0))
    sizes, kinds = sizes[filled], kinds[filled]
    if corpus.origins and not (opening := corpus.origins.openings).all():
        firsts = np.flatnonzero(np.diff(opening.cumsum()[filled], prepend=0))
        mixed = np.minimum.reduceat(kinds, firsts) < np.maximum.reduceat(kinds, firsts)
        apart = np.repeat(mixed, np.diff(firsts, append=len(filled)))
        apart[firsts] = True
        sizes, kinds, filled = (
            np.add.reduceat(sizes, apart.nonzero()[0]),
            kinds[apart],
            filled[apart],
        )
    if sizes[sizes > _LONG].sum() > len(corpus.ids) / 2:
        return filled
    starts, rare = corpus.documents[filled], _rare_uses(corpus, gaps)
    if len(rare[0]) < 300:
        return filled

    def fresh(size: int, part: slice = slice(None)) -> NDArray[np.bool_]:
        return np.append(True, (np.diff(kinds[part]) != 0) | (np.diff(starts[part] // size) != 0))

    first, last = starts.searchsorted([rare[1].min(), rare[1].max()], "right")
    seen, joined = slice(max(first - 1, 0), last + 1), 1
    room = np.median(np.bincount(groups[filled], sizes)) / _FEWEST
    for size in (size for size in _SIZES if size <= room):
        if _spill(*rare, starts[seen][fresh(joined, seen)]) <= _SPILL:
            break
        joined = size
    if joined > 1 and len(passages := filled[fresh(joined)]) < len(filled):
        progress.say(
            "Neighbouring documents run on from one another, so they are joined into "
            f"{len(passages):,} passages of about {joined:,} tokens."
        )
        return passages
    return filled
