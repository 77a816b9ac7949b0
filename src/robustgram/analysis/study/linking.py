"""Join dated documents that belong together, such as an article's paragraphs, in any order.

Each document is linked to the one that is most like it in rare words. If documents are independent,
that one has the same date no more often than any other would. If it has far more often, the
documents of each date are sorted into passages of like ones, by spherical k-means.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...corpus.encoded import Corpus
from ...runtime.arrays import Doubles, Longs
from ..design.factors import combined
from .copies import outside

_RARE = 100  # uses of a word that can show that two documents belong together
_TOPICAL = 5e-4  # a word's share of the text. Commoner ones would sort by style, and not by topic.
_MOST_PAIRS = 20_000_000  # that one product may give. A large corpus gets by with its rarest words.
_MOST_ROUNDS = 8
_MOST_GROWTH = 3  # times its first size, for a passage
_ODDS = 1.5  # times those of chance, for a link to stay within its date
_SURE = 3  # standard deviations above chance


def _rare_words(
    corpus: Corpus, units: Longs, gaps: Longs, most: int, partners: int
) -> sparse.csr_array:
    """The uses (n_units, n_words) outside the gaps of words that have up to `most`, by rarity.

    Each use will be paired with others of its word, and with `partners` at most.
    """
    counts = np.arange(most + 1)
    words_with_count = np.bincount(corpus.counts.clip(max=most + 1), minlength=most + 2)[:-1]
    pairs = np.cumsum(words_with_count * counts * (counts - 1).clip(max=partners))
    most = max(2, int(np.count_nonzero(pairs <= _MOST_PAIRS)) - 1)
    is_rare = (corpus.counts > 1) & (corpus.counts <= most)
    found = []
    for start, ids, _ in corpus.stretches():
        places = start + np.flatnonzero(is_rare[ids])
        places = places[outside(gaps, places)]
        owners = units[corpus.documents.searchsorted(places, "right") - 1]
        found.append(np.stack([owners, ids[places - start]])[:, owners >= 0])
    owners, words = np.hstack(found)
    rarities = np.log(len(corpus.ids) / corpus.counts[words])
    return sparse.csr_array((rarities, (owners, words)), (units.max() + 1, len(corpus.keys)))


def _best_columns(scores: sparse.csr_array) -> Longs:
    """Each row's column with the highest score, or −1 if none is above 0."""
    scores.data = scores.data.round(9).clip(0)
    scores.eliminate_zeros()
    scores.sort_indices()
    sizes = np.diff(scores.indptr)
    filled = np.flatnonzero(sizes)
    best = np.full(len(sizes), -1)
    if len(filled):
        highest = np.maximum.reduceat(scores.data, scores.indptr[filled])
        at_highest = np.flatnonzero(scores.data == np.repeat(highest, sizes[filled]))
        best[filled] = scores.indices[at_highest[at_highest.searchsorted(scores.indptr[filled])]]
    return best


def _nearest(uses: sparse.csr_array) -> Longs:
    """Each unit's nearest other one by their cosine, or −1 if it shares no word with any."""
    weights = uses.sqrt()  # so that one word that is said many times does not decide
    overlaps = sparse.csr_array(weights @ weights.T)
    rows = np.repeat(np.arange(uses.shape[0]), np.diff(overlaps.indptr))
    overlaps.data[rows == overlaps.indices] = 0
    overlaps.data /= np.sqrt(uses.sum(axis=1))[overlaps.indices]
    return _best_columns(overlaps)


def _links_within_dates(uses: sparse.csr_array, dates: Longs) -> tuple[int, Doubles]:
    """How many units have the date of their nearest one, and each one's chance of that."""
    nearest = _nearest(uses)
    linked = np.flatnonzero(nearest >= 0)
    found = int(np.count_nonzero(dates[nearest[linked]] == dates[linked]))
    # By chance, a unit is the nearest to one as often as it is the nearest to any.
    draws = np.bincount(nearest[linked], minlength=len(dates))
    draws_of_date = np.bincount(dates, draws)[dates] - draws
    return found, (draws_of_date / (draws.sum() - draws).clip(1))[linked]


def _far_beyond_chance(found: int, chances: Doubles) -> bool:
    expected = float(chances.sum())
    spread = float(np.sqrt(chances @ (1 - chances)))
    has_odds = found * (len(chances) - expected) >= _ODDS * expected * (len(chances) - found)
    return has_odds and found > expected + _SURE * max(spread, 1)


def _apart_by_date(uses: sparse.csr_array, dates: Longs) -> sparse.csr_array:
    """The uses with a column for each word on each date, so that two dates have nothing alike."""
    entries = uses.tocoo()
    words = combined([entries.col, dates[entries.row]], entries.nnz)
    return sparse.csr_array((entries.data, (entries.row, words)), (len(dates), words.max() + 1))


def _members(clusters: Longs) -> sparse.csr_array:
    """The matrix (n_clusters, n_units) that sums the units of each cluster."""
    return sparse.csr_array((np.ones(len(clusters)), (clusters, np.arange(len(clusters)))))


def _lined_up(uses: sparse.csr_array, dates: Longs) -> Longs:
    """The units in order of date, and within a date as the leaves of a tree of likeness.

    Each round merges every cluster with its nearest one, which at least halves their number.
    """
    uses = _apart_by_date(uses, dates)
    levels = [np.arange(len(dates))]  # each unit's cluster after each round
    while True:
        size = int(levels[-1].max()) + 1
        nearest = _nearest(_members(levels[-1]) @ uses)
        linked = np.flatnonzero(nearest >= 0)
        if not len(linked):
            return np.lexsort([*levels, dates])
        links = sparse.coo_array((np.ones(len(linked)), (linked, nearest[linked])), (size, size))
        levels.append(connected_components(links, directed=False)[1][levels[-1]])


def _even_parts(order: Longs, dates: Longs, sizes: Doubles, largest: Doubles) -> Longs:
    """Each unit's passage, when each date's units are cut in this order into parts of even size."""
    totals = np.bincount(dates, sizes)
    parts = np.ceil(totals / largest)
    before = np.empty(len(order))  # the tokens of its date before each unit
    before[order] = np.cumsum(sizes[order]) - sizes[order]
    before -= (np.cumsum(totals) - totals)[dates]
    return combined([dates, (before * parts[dates] // totals[dates]).astype(np.int64)], len(dates))


def _moved(passages: Longs, wishes: Longs, sizes: Doubles, capacities: Doubles) -> Longs:
    """Each unit's passage, once those have moved whose `wishes` still have room for them.

    Without that limit a large passage, which is like every unit, would take all the others in.
    """
    movers = np.flatnonzero((wishes >= 0) & (wishes != passages))
    movers = movers[wishes[movers].argsort(kind="stable")]
    targets = wishes[movers]
    arriving = np.cumsum(sizes[movers])  # tokens, up to each mover and within its target
    arriving -= np.append(0, arriving)[targets.searchsorted(targets)]
    fits = np.bincount(passages, sizes)[targets] + arriving <= capacities[targets]
    moved = passages.copy()
    moved[movers[fits]] = targets[fits]
    while True:  # no passage may be left empty
        is_emptied = np.bincount(moved, minlength=len(capacities)) == 0
        if not is_emptied.any():
            return moved
        moved = np.where(is_emptied[passages], passages, moved)


def _sorted_by_likeness(
    uses: sparse.csr_array,
    rare_uses: sparse.csr_array,
    dates: Longs,
    sizes: Doubles,
    passages: Longs,
) -> Longs:
    """Each unit's passage, after each has moved again and again to the one that it is most like.

    It ends when the passages of a date are no more alike than any other two.
    """
    uses = _apart_by_date(uses, dates)
    own_squares = (uses * uses).sum(axis=1)
    every_unit = np.arange(len(dates))
    capacities = _MOST_GROWTH * np.bincount(passages, sizes).astype(float)
    for _ in range(_MOST_ROUNDS):
        members = _members(passages)
        date_of_passage = dates[np.unique(passages, return_index=True)[1]]
        found, chances = _links_within_dates(members @ rare_uses, date_of_passage)
        if found <= chances.sum():
            break
        centres = members @ uses
        overlaps = sparse.csr_array(uses @ centres.T)
        rows = np.repeat(every_unit, np.diff(overlaps.indptr))
        is_own = overlaps.indices == passages[rows]
        overlaps.data[is_own] -= own_squares[rows[is_own]]  # or each would stay where it is
        overlaps.data /= np.sqrt((centres * centres).sum(axis=1))[overlaps.indices]
        passages = _moved(passages, _best_columns(overlaps), sizes, capacities)
    return passages


def linked(corpus: Corpus, units: Longs, dates: Longs, room: Doubles, gaps: Longs) -> Longs:
    """New numbers for the documents' `units` (n_documents,), which are −1 for those left out.

    Only units with the same code in `dates` (n_documents,) are joined. A document's passage has
    about as many tokens as its `room` (n_documents,), or all of its date if that is fewer.
    """
    kept = np.flatnonzero(units >= 0)
    date_of_unit = np.zeros(units.max() + 1, np.int64)
    date_of_unit[units[kept]] = np.unique(dates[kept], return_inverse=True)[1]
    n_dates = int(date_of_unit.max()) + 1
    if n_dates in (1, len(date_of_unit)):
        return units
    uses = _rare_words(corpus, units, gaps, _RARE, _RARE)
    if not (uses.nnz and _far_beyond_chance(*_links_within_dates(uses, date_of_unit))):
        return units
    sizes = np.bincount(units[kept], np.diff(corpus.documents)[kept]).astype(float)
    largest = np.empty(n_dates)  # a passage of each date
    largest[date_of_unit[units[kept]]] = room[kept]
    per_date = int(np.ceil(np.bincount(date_of_unit, sizes) / largest).max())
    passages = date_of_unit
    if per_date > 1:
        passages = _even_parts(_lined_up(uses, date_of_unit), date_of_unit, sizes, largest)
        most = max(_RARE, int(_TOPICAL * len(corpus.ids)))
        topical_uses = _rare_words(corpus, units, gaps, most, per_date)
        passages = _sorted_by_likeness(topical_uses, uses, date_of_unit, sizes, passages)
    return np.append(passages, -1)[units]
