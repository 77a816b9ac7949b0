"""Find dated documents that belong together, such as an article's paragraphs, in any order.

Each document is linked to the one with which it shares the most rare words. If documents are
independent, that one has the same date no more often than any other would. If it has far more
often, such documents are joined, and the search goes on with what they have become.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...corpus.encoded import Corpus
from ...runtime.arrays import Doubles, Longs
from .copies import outside

RARE = 20  # uses of a word whose coming back shows that two passages belong together
_MOST_PAIRS = 20_000_000  # of uses of one word. A large corpus gets by with its rarest words.
_ODDS = 2  # times those of chance, for a link to stay within its date
_SURE = 3  # standard deviations above chance
_ENOUGH_DATES = 24  # for whole dates to serve as the units of a test
_LARGEST_DATE = 16_000  # tokens of a date that is one unit
_MOST_ROUNDS = 10


def _rare_uses(corpus: Corpus, gaps: Longs) -> tuple[Longs, Longs]:
    """The word and the document (n_uses,) of each use of a rare word outside the gaps."""
    counts = np.arange(RARE + 1)
    words_with_count = np.bincount(corpus.counts.clip(max=RARE + 1), minlength=RARE + 2)[:-1]
    pairs = np.cumsum(words_with_count * counts * (counts - 1))
    most = max(2, int(np.count_nonzero(pairs <= _MOST_PAIRS)) - 1)
    is_rare = (corpus.counts > 1) & (corpus.counts <= most)
    words, places = [], []
    for start, ids, _ in corpus.stretches():
        offsets = np.flatnonzero(is_rare[ids])
        offsets = offsets[outside(gaps, start + offsets)]
        words.append(ids[offsets])
        places.append(start + offsets)
    documents = corpus.documents.searchsorted(np.concatenate(places), "right") - 1
    return np.concatenate(words).astype(np.int64), documents


def _nearest(words: Longs, units: Longs, n_units: int) -> Longs:
    """Each unit's nearest other one by the cosine of their rare words, or −1 if it shares none.

    `words` and `units` have an entry for each use.
    """
    has_word = sparse.csr_array((np.ones(len(words)), (units, words)), (n_units, words.max() + 1))
    has_word.data[:] = 1
    others_with_word = has_word.sum(axis=0) - 1
    weights = np.where(others_with_word > 0, 1 / others_with_word.clip(1), 0)
    shared_words: Doubles = has_word @ (weights > 0)
    overlaps = sparse.coo_array((has_word * weights) @ has_word.T)
    apart = overlaps.row != overlaps.col
    rows, columns = overlaps.row[apart], overlaps.col[apart]
    cosines = overlaps.data[apart] / np.sqrt(shared_words[columns].clip(1))
    order = np.lexsort((columns, -cosines.round(9), rows))
    best = order[np.diff(rows[order], prepend=-1) > 0]
    nearest = np.full(n_units, -1)
    nearest[rows[best]] = columns[best]
    return nearest


def _beyond_chance(within: NDArray[np.bool_], chances: Doubles) -> bool:
    """Whether links stay `within` their dates far more often than their `chances` of that."""
    found = int(within.sum())
    expected = float(chances.sum())
    spread = float(np.sqrt(chances @ (1 - chances)))
    has_odds = found * (len(within) - expected) >= _ODDS * expected * (len(within) - found)
    return has_odds and found > expected + _SURE * max(spread, 1)


def linked(corpus: Corpus, units: Longs, dates: Longs, largest: float, gaps: Longs) -> Longs:
    """New numbers for the documents' `units` (n_documents,), which are −1 for those left out.

    Only units with the same code in `dates` (n_documents,) are joined, and one of `largest` tokens
    seeks no other.
    """
    kept = np.flatnonzero(units >= 0)
    lengths = np.diff(corpus.documents)[kept]
    dates = np.unique(dates[kept], return_inverse=True)[1]
    n_dates = int(dates.max()) + 1
    if n_dates in (1, units.max() + 1):
        return units
    words, documents = _rare_uses(corpus, gaps)
    counted = units[documents] >= 0
    words, documents = words[counted], documents[counted]
    units = units.copy()
    for round_number in range(_MOST_ROUNDS if len(words) else 0):
        n_units = int(units.max()) + 1
        date_of = np.zeros(n_units, np.int64)
        date_of[units[kept]] = dates
        nearest = _nearest(words, units[documents], n_units)
        seeking = np.flatnonzero((nearest >= 0) & (np.bincount(units[kept], lengths) < largest))
        within = date_of[nearest[seeking]] == date_of[seeking]
        # By chance, a unit is another's nearest as often as it is that of all of them.
        draws = np.bincount(nearest[seeking], minlength=n_units)
        of_date = np.bincount(date_of, draws)[date_of] - draws
        chances = (of_date / (draws.sum() - draws).clip(1))[seeking]
        if not _beyond_chance(within, chances):
            break
        starts, ends = seeking[within], nearest[seeking[within]]
        if round_number == 0 and n_dates >= _ENOUGH_DATES:
            is_short = np.bincount(dates, lengths) <= _LARGEST_DATE
            members = np.flatnonzero(is_short[date_of])
            first_of_date = np.unique(date_of, return_index=True)[1]
            starts = np.append(starts, members)
            ends = np.append(ends, first_of_date[date_of[members]])
        links = sparse.coo_array((np.ones(len(starts)), (starts, ends)), (n_units, n_units))
        units[kept] = connected_components(links, directed=False)[1][units[kept]]
    return units
