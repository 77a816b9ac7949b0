"""Join short documents that run on from one another, such as the lines of one article."""

import numpy as np

from ..corpus.encoded import Corpus
from ..runtime.arrays import Longs
from ..runtime.progress import Progress

_SIZES = 250, 500, 1000, 2000, 4000, 8000, 16_000  # tokens that documents may be joined up to
_LONG = 2000  # tokens. Documents that are typically longer are taken as they are.
_FEWEST = 12  # passages that a typical group must keep
_RARE = 20  # uses of a word whose coming back shows that a text runs on
_SAMPLE = 2_000_000  # tokens that are looked at
_SPILL = 0.02  # the share of such comings back that may cross into the next passage, beyond chance


def _returns(corpus: Corpus) -> Longs:
    """Rows of the places of two uses of a rare word, with no use of it between."""
    start = max(len(corpus.ids) - _SAMPLE, 0) // 2
    ids = corpus.ids[start : start + _SAMPLE]
    places = np.flatnonzero((np.bincount(ids) <= _RARE)[ids])
    places = places[np.argsort(ids[places], kind="stable")]
    same = ids[places[1:]] == ids[places[:-1]]
    pairs: Longs = start + np.stack([places[:-1][same], places[1:][same]], axis=1)
    return pairs


def _spill(returns: Longs, starts: Longs) -> float:
    """How many more of the returns fall in the next passage than in one a little further on."""
    gaps = np.diff(np.searchsorted(starts, returns, "right"), axis=1)
    shares = np.bincount(gaps[gaps < 10], minlength=10) / len(gaps)
    return float(shares[1] - shares[5:].mean())


def first_documents(corpus: Corpus, kinds: Longs, groups: Longs, progress: Progress) -> Longs:
    """The documents that start a passage. Empty ones never do.

    Passages grow until rare words no longer run on from one into the next. Only neighbours of the
    same kind are joined.
    """
    sizes = np.diff(corpus.documents)
    filled = np.flatnonzero(sizes)
    starts, returns = corpus.documents[filled], _returns(corpus)
    if len(returns) < 200 or sizes[sizes > _LONG].sum() > len(corpus.ids) / 2:
        return filled
    room = np.median(np.bincount(groups[filled], sizes[filled])) / _FEWEST
    fresh, joined = np.ones(len(filled), bool), 0
    for size in (size for size in _SIZES if size <= room):
        if _spill(returns, starts[fresh]) <= _SPILL:
            break
        fresh[1:], joined = (np.diff(kinds[filled]) != 0) | (np.diff(starts // size) != 0), size
    if not fresh.all():
        progress.say(
            "Neighbouring documents run on from one another, so they are joined into "
            f"{fresh.sum():,} passages of about {joined:,} tokens."
        )
    return filled[fresh]
