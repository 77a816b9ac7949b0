"""Join dated documents that belong together, such as an article's paragraphs, in any order.

If units that are alike in their rare words share their dates far more often than chance would have
it, the units of each date become one passage. A date that is too long for one passage is sorted
into several of like units, by spherical k-means from a start by agglomeration.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...corpus.encoded import Corpus
from ...runtime.arrays import Doubles, Longs
from ..design.design import LEFT_OUT
from ..numeric.codes import combine_codes, compact_codes, first_occurrences
from .rare_words import (
    NONE_NEAR,
    best_columns,
    link_units,
    nearest_units,
    rare_word_matrix,
    rows_of_entries,
)

_RARE = 100  # uses, at most, of a word that can show that two documents belong together
_TOPICAL = 5e-4  # a word's share of the text. Commoner words would sort by style, and not by topic.
_MOST_ROUNDS = 8  # of k-means
_MOST_GROWTH = 3  # times its first size, for a passage


def join_within_dates(
    corpus: Corpus, units: Longs, dates: Longs, size_limits: Doubles, gaps: Longs
) -> Longs:
    """New numbers for the documents' `units`. All arrays but the `gaps` are (n_documents,).

    Only units with the same code in `dates` are joined. A document's passage has about as many
    tokens as its entry in `size_limits`, or all the tokens of its date if those are fewer.
    """
    documents = np.flatnonzero(units != LEFT_OUT)
    their_units = units[documents]
    unit_dates = np.zeros(units.max() + 1, np.int64)
    unit_dates[their_units] = compact_codes(dates[documents])
    n_dates = int(unit_dates.max()) + 1
    if n_dates in (1, len(unit_dates)):  # no link could cross dates, or none could stay within one
        return units
    rare_uses = rare_word_matrix(corpus, units, gaps, _RARE, _RARE)
    if not (rare_uses.nnz and link_units(rare_uses, unit_dates).are_far_above_chance):
        return units

    unit_sizes = np.bincount(their_units, np.diff(corpus.documents)[documents]).astype(float)
    date_limits = np.empty(n_dates)
    date_limits[unit_dates[their_units]] = size_limits[documents]
    passages_per_date = np.ceil(np.bincount(unit_dates, unit_sizes) / date_limits)
    most_passages = int(passages_per_date.max())

    passages = unit_dates
    if most_passages > 1:
        order = _order_by_agglomeration(rare_uses, unit_dates)
        passages = _cut_evenly(order, unit_dates, unit_sizes, passages_per_date)
        most_uses = max(_RARE, int(_TOPICAL * len(corpus.ids)))
        topical_uses = rare_word_matrix(corpus, units, gaps, most_uses, most_passages)
        passages = _refine_by_kmeans(passages, topical_uses, rare_uses, unit_dates, unit_sizes)
    return np.append(passages, LEFT_OUT)[units]


def _separate_dates(uses: sparse.csr_array, dates: Longs) -> sparse.csr_array:
    """The uses with a column for each word on each date, so that two dates have nothing alike."""
    entries = uses.tocoo()
    columns = combine_codes([entries.col, dates[entries.row]], entries.nnz)
    return sparse.csr_array((entries.data, (entries.row, columns)), (len(dates), columns.max() + 1))


def _membership(clusters: Longs) -> sparse.csr_array:
    """The matrix (n_clusters, n_units) that sums the units of each cluster."""
    return sparse.csr_array((np.ones(len(clusters)), (clusters, np.arange(len(clusters)))))


def _order_by_agglomeration(uses: sparse.csr_array, dates: Longs) -> Longs:
    """The units in order of date, and within a date as the leaves of a tree of likeness.

    Each round merges every cluster with its nearest one, which at least halves their number.
    """
    uses = _separate_dates(uses, dates)
    clusters = np.arange(len(dates))
    clusters_by_round = [clusters]
    while True:
        nearest = nearest_units(_membership(clusters) @ uses)
        linked = np.flatnonzero(nearest != NONE_NEAR)
        if not len(linked):
            return np.lexsort([*clusters_by_round, dates])
        shape = (len(nearest), len(nearest))
        links = sparse.coo_array((np.ones(len(linked)), (linked, nearest[linked])), shape)
        _, merged = connected_components(links, directed=False)
        clusters = merged[clusters]
        clusters_by_round.append(clusters)


def _cut_evenly(order: Longs, dates: Longs, sizes: Doubles, passages_per_date: Doubles) -> Longs:
    """Each unit's passage, when each date's units are cut in this `order` into even parts."""
    date_sizes = np.bincount(dates, sizes)
    tokens_before = np.empty(len(order))
    tokens_before[order] = np.cumsum(sizes[order]) - sizes[order]
    in_earlier_dates = np.cumsum(date_sizes) - date_sizes
    tokens_into_date = tokens_before - in_earlier_dates[dates]
    part_numbers = tokens_into_date * passages_per_date[dates] // date_sizes[dates]
    return combine_codes([dates, part_numbers.astype(np.int64)], len(dates))


def _refine_by_kmeans(
    passages: Longs,
    topical_uses: sparse.csr_array,
    rare_uses: sparse.csr_array,
    dates: Longs,
    sizes: Doubles,
) -> Longs:
    """Move each unit, again and again, to the passage of its date that it is most like.

    This ends when the passages of one date are no more alike than any other two passages.
    """
    uses = _separate_dates(topical_uses, dates)
    self_similarities = (uses * uses).sum(axis=1)
    capacities = _MOST_GROWTH * np.bincount(passages, sizes).astype(float)
    for _ in range(_MOST_ROUNDS):
        membership = _membership(passages)
        passage_dates = dates[first_occurrences(passages)]
        if not link_units(membership @ rare_uses, passage_dates).are_above_chance:
            break
        centres = membership @ uses
        similarities = sparse.csr_array(uses @ centres.T)  # (n_units, n_passages)

        # A unit is taken out of its own passage, or else each would stay where it is.
        units = rows_of_entries(similarities)
        is_own_passage = similarities.indices == passages[units]
        similarities.data[is_own_passage] -= self_similarities[units[is_own_passage]]

        centre_lengths = np.sqrt((centres * centres).sum(axis=1))
        similarities.data /= centre_lengths[similarities.indices]
        passages = _move_units(passages, best_columns(similarities), sizes, capacities)
    return passages


def _move_units(passages: Longs, wishes: Longs, sizes: Doubles, capacities: Doubles) -> Longs:
    """Move each unit to the passage in `wishes` (n_units,), if that still has room for it.

    Without the `capacities` (n_passages,), a large passage, which is like every unit, would take
    all the others in.
    """
    movers = np.flatnonzero((wishes != NONE_NEAR) & (wishes != passages))
    movers = movers[wishes[movers].argsort(kind="stable")]
    targets = wishes[movers]

    # These are the tokens that have arrived in a mover's target, up to and including the mover.
    running_total = np.cumsum(sizes[movers])
    first_with_target = targets.searchsorted(targets)
    arrived = running_total - np.append(0, running_total)[first_with_target]
    fits = np.bincount(passages, sizes)[targets] + arrived <= capacities[targets]
    moved = passages.copy()
    moved[movers[fits]] = targets[fits]

    while True:  # a passage that would be left empty keeps its units
        is_emptied = np.bincount(moved, minlength=len(capacities)) == 0
        if not is_emptied.any():
            return moved
        moved = np.where(is_emptied[passages], passages, moved)
