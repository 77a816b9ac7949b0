"""Join short documents that run on from one another, such as the lines of one article."""

import numpy as np
from numpy.typing import NDArray

from ...corpus.encoded import Corpus
from ...runtime.arrays import Longs
from ...runtime.progress import Progress
from ..design.factors import combined
from ..regression.splits import FEWEST_DOCUMENTS
from .copies import outside
from .linking import linked

_SIZES = 250, 500, 1000, 2000, 4000, 8000, 16_000  # tokens that documents may be joined up to
_LONG = 2000  # tokens. Documents that are typically longer are taken as they are.
_FEWEST = 12  # passages that a typical group must keep
_ENOUGH_DATES = 24  # for whole dates to serve as the units of a test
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


def texts_of(corpus: Corpus, kinds: Longs, groups: Longs) -> Longs:
    """Each document's text (n_documents,), or −1 for one that is empty or of group −1.

    The speeches of a play or a sitting get one number if they all have the same code in `kinds`.
    Every other document gets a separate number.
    """
    filled = np.flatnonzero((groups >= 0) & (np.diff(corpus.documents) > 0))
    starts_text = np.ones(len(filled), bool)
    if len(filled) and corpus.origins and not corpus.origins.openings.all():
        firsts = np.flatnonzero(np.diff(corpus.origins.openings.cumsum()[filled], prepend=0))
        lowest = np.minimum.reduceat(kinds[filled], firsts)
        highest = np.maximum.reduceat(kinds[filled], firsts)
        starts_text = np.repeat(lowest < highest, np.diff(firsts, append=len(filled)))
        starts_text[firsts] = True
    texts = np.full(len(groups), -1)
    texts[filled] = starts_text.cumsum() - 1
    return texts


def _starts_passage(
    corpus: Corpus, starts: Longs, kinds: Longs, largest: float, gaps: Longs
) -> NDArray[np.bool_]:
    """Which of the texts that have these `starts` begin a passage, when neighbours are joined.

    Passages grow until rare words no longer run on from one into the next.
    """
    words, places = _rare_uses(corpus, gaps)
    if len(words) < 300:
        return np.ones(len(starts), bool)

    def fresh(size: int, part: slice = slice(None)) -> NDArray[np.bool_]:
        return np.append(True, (np.diff(kinds[part]) != 0) | (np.diff(starts[part] // size) != 0))

    first, last = starts.searchsorted([places.min(), places.max()], "right")
    seen = slice(max(first - 1, 0), last + 1)
    joined = 1
    for size in (size for size in _SIZES if size <= largest):
        if _spill(words, places, starts[seen][fresh(joined, seen)]) <= _SPILL:
            break
        joined = size
    return fresh(joined)


def independent_units(
    corpus: Corpus,
    kinds: Longs,
    groups: Longs,
    progress: Progress,
    gaps: Longs = _NO_GAPS,
    pooled: bool = False,
) -> Longs:
    """Each document's unit (n_documents,), or −1 for one that is empty or of group −1.

    Only documents of the same kind are joined. Undated ones are joined to their neighbours, and
    dated ones to others of their date. The text in the `gaps` is not looked at. With `pooled`, the
    question is about runs of groups, so a group need not keep several units.
    """
    lengths = np.diff(corpus.documents)
    units = texts_of(corpus, kinds, groups)
    filled = np.flatnonzero(units >= 0)
    texts = units[filled]
    sizes = np.bincount(texts, lengths[filled])
    if not len(filled) or sizes[sizes > _LONG].sum() > len(corpus.ids) / 2:
        return units
    firsts = filled[np.diff(texts, prepend=-1) > 0]  # each text's first document
    room = (np.bincount(groups[firsts], sizes) / _FEWEST).clip(1, _SIZES[-1])  # by group
    days = corpus.origins.days if corpus.origins else None
    is_dated = np.zeros(len(lengths), bool) if days is None else ~np.isnan(days)
    if not is_dated[firsts].all():
        starts = _starts_passage(
            corpus, corpus.documents[firsts], kinds[firsts], np.median(room), gaps
        )
        units[filled] = np.cumsum(starts | is_dated[firsts])[texts] - 1
    if days is not None:
        # A document of a side that has no dates is a date of its own.
        dates = np.where(is_dated, np.unique(days, return_inverse=True)[1], len(days) + units)
        dates = combined([dates, kinds], len(dates))
        dates_by_group = np.bincount(groups[filled[np.unique(dates[filled], return_index=True)[1]]])
        if dates_by_group.sum() >= _ENOUGH_DATES:
            room[pooled | (dates_by_group >= FEWEST_DOCUMENTS)] = _SIZES[-1]
        units = linked(corpus, units, dates, room[groups], gaps)
    if units.max() + 1 < len(firsts):
        how = "Neighbouring documents" if days is None else "Documents of the same date"
        progress.say(
            f"{how} run on from one another, so they are joined into {units.max() + 1:,} passages "
            f"of about {sizes.sum() / (units.max() + 1):,.0f} tokens."
        )
    return units
