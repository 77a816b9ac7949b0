"""Join dated documents that belong together, such as an article's paragraphs, in any order.

A "unit" is a document, or several that have been joined already. A "passage" is a set of units of
one date, which this module joins so that they give one observation of a word together.

Each unit is linked to the unit that is most like it in its rare words. If those links stay within a
date far more often than chance would have it, the units are not independent, and the units of each
date become one passage. A date that is too long for one passage is divided into several passages of
similar units. Agglomerative clustering gives a first division, and spherical k-means improves it.

An argument whose name ends in `uses` is a sparse matrix (n_units, n_words), in which each entry is
a word's number of uses in a unit, times a weight for the word's rarity.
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
_MOST_GROWTH = 3  # k-means lets a passage grow to this many times its first size


def join_within_dates(
    corpus: Corpus, units: Longs, dates: Longs, size_limits: Doubles, gaps: Longs
) -> Longs:
    """Each document's passage (n_documents,), or `units` unchanged if nothing needs joining.

    `units`, `dates` and `size_limits` are (n_documents,). A document whose unit is LEFT_OUT stays
    so. Only units with the same code in `dates` are joined. A document's passage has about as many
    tokens as its entry in `size_limits`, or all the tokens of its date if those are fewer. `gaps`
    (n_gaps, 2) has the start and stop of each stretch of tokens to ignore.
    """
    documents = np.flatnonzero(units != LEFT_OUT)
    their_units = units[documents]
    n_units = units.max() + 1
    unit_dates = np.zeros(n_units, np.int64)
    unit_dates[their_units] = compact_codes(dates[documents])
    n_dates = int(unit_dates.max()) + 1
    if n_dates == 1:  # every link would stay within the date, which would show nothing
        return units
    if n_dates == n_units:  # no two units have the same date
        return units
    rare_uses = rare_word_matrix(corpus, units, gaps, most_uses=_RARE, most_partners=_RARE)
    if rare_uses.nnz == 0 or not link_units(rare_uses, unit_dates).are_far_above_chance:
        return units

    unit_sizes = np.bincount(their_units, np.diff(corpus.documents)[documents]).astype(float)
    date_limits = np.empty(n_dates)
    date_limits[unit_dates[their_units]] = size_limits[documents]
    passages_per_date = np.ceil(np.bincount(unit_dates, unit_sizes) / date_limits)
    most_passages = int(passages_per_date.max())

    unit_passages = unit_dates
    if most_passages > 1:
        order = _order_by_agglomeration(rare_uses, unit_dates)
        unit_passages = _cut_evenly(order, unit_dates, unit_sizes, passages_per_date)
        # k-means compares a unit only with the few passages of its date, and not with every other
        # unit. So it can afford commoner words.
        most_uses = max(_RARE, int(_TOPICAL * len(corpus.ids)))
        topical_uses = rare_word_matrix(corpus, units, gaps, most_uses, most_partners=most_passages)
        unit_passages = _refine_by_kmeans(
            unit_passages, topical_uses, rare_uses, unit_dates, unit_sizes
        )

    document_passages = np.full(len(units), LEFT_OUT, np.int64)
    document_passages[documents] = unit_passages[their_units]
    return document_passages


def _separate_dates(uses: sparse.csr_array, unit_dates: Longs) -> sparse.csr_array:
    """`uses` with a column for each pair of a word and one of the `unit_dates` (n_units,).

    Units of different dates then share no column, so their similarity is 0.
    """
    entries = uses.tocoo()
    columns = combine_codes([entries.col, unit_dates[entries.row]], n_items=entries.nnz)
    return sparse.csr_array(
        (entries.data, (entries.row, columns)), (len(unit_dates), columns.max() + 1)
    )


def _membership(clusters: Longs) -> sparse.csr_array:
    """The matrix (n_clusters, n_units) with a 1 where a unit belongs to a cluster.

    Its product with a matrix that has a row for each unit sums the rows of each cluster.
    """
    return sparse.csr_array((np.ones(len(clusters)), (clusters, np.arange(len(clusters)))))


def _order_by_agglomeration(uses: sparse.csr_array, unit_dates: Longs) -> Longs:
    """An order (n_units,) of the units by date, in which similar units stand next to one another.

    Each unit starts as a cluster. Each round merges every cluster with its nearest one of the same
    date, until no two clusters of a date share a word. That takes few rounds, since each round at
    least halves the number of the clusters that still have a nearest one.
    """
    uses = _separate_dates(uses, unit_dates)
    clusters = np.arange(len(unit_dates))
    clusters_by_round = [clusters]
    while True:
        nearest = nearest_units(_membership(clusters) @ uses)
        linked = np.flatnonzero(nearest != NONE_NEAR)
        if not len(linked):
            # The last key decides first: the date, then the largest clusters, then those in them.
            return np.lexsort([*clusters_by_round, unit_dates])
        shape = (len(nearest), len(nearest))
        links = sparse.coo_array((np.ones(len(linked)), (linked, nearest[linked])), shape)
        _, merged = connected_components(links, directed=False)
        clusters = merged[clusters]
        clusters_by_round.append(clusters)


def _cut_evenly(
    order: Longs, unit_dates: Longs, sizes: Doubles, passages_per_date: Doubles
) -> Longs:
    """Each unit's passage (n_units,), when each date is cut into parts of about equal size.

    `order` (n_units,) lists the units by rising date, and each part is a stretch of that list.
    `sizes` (n_units,) has the units' tokens, and `passages_per_date` is (n_dates,).
    """
    date_sizes = np.bincount(unit_dates, sizes)
    tokens_before = np.empty(len(order))
    tokens_before[order] = np.cumsum(sizes[order]) - sizes[order]
    in_earlier_dates = np.cumsum(date_sizes) - date_sizes
    tokens_into_date = tokens_before - in_earlier_dates[unit_dates]
    part_numbers = tokens_into_date * passages_per_date[unit_dates] // date_sizes[unit_dates]
    return combine_codes([unit_dates, part_numbers.astype(np.int64)], n_items=len(unit_dates))


def _refine_by_kmeans(
    passages: Longs,
    topical_uses: sparse.csr_array,
    rare_uses: sparse.csr_array,
    unit_dates: Longs,
    sizes: Doubles,
) -> Longs:
    """Move each unit, again and again, to the passage of its date that it is most like.

    `passages`, `unit_dates`, `sizes` and the result are (n_units,). The aim is only that the
    passages be independent. So the moves stop once a passage's nearest passage has the same date no
    more often than by chance, or else after _MOST_ROUNDS.
    """
    uses = _separate_dates(topical_uses, unit_dates)
    self_similarities = (uses * uses).sum(axis=1)
    capacities = _MOST_GROWTH * np.bincount(passages, sizes).astype(float)
    for _ in range(_MOST_ROUNDS):
        membership = _membership(passages)
        passage_dates = unit_dates[first_occurrences(passages)]
        if not link_units(membership @ rare_uses, passage_dates).are_above_chance:
            break
        centres = membership @ uses
        similarities = sparse.csr_array(uses @ centres.T)  # (n_units, n_passages)

        # A unit's own words are taken out of its dot product with its own passage, or else each
        # unit would stay where it is. The passage's length, below, still includes those words.
        unit_of_entry = rows_of_entries(similarities)
        is_own_passage = similarities.indices == passages[unit_of_entry]
        similarities.data[is_own_passage] -= self_similarities[unit_of_entry[is_own_passage]]

        centre_lengths = np.sqrt((centres * centres).sum(axis=1))
        similarities.data /= centre_lengths[similarities.indices]
        passages = _move_units(passages, best_columns(similarities), sizes, capacities)
    return passages


def _move_units(passages: Longs, wishes: Longs, sizes: Doubles, capacities: Doubles) -> Longs:
    """Each unit's passage (n_units,), once it has moved to the one in `wishes` if there is room.

    A wish of NONE_NEAR means to stay. `capacities` (n_passages,) has the most tokens that each
    passage may hold. Without that limit, a large passage, which resembles every unit, would absorb
    all the others.
    """
    movers = np.flatnonzero((wishes != NONE_NEAR) & (wishes != passages))
    movers = movers[wishes[movers].argsort(kind="stable")]
    targets = wishes[movers]

    # The movers queue for their targets. Searching the sorted targets for themselves finds where
    # each mover's queue starts: [2, 2, 5, 5] gives [0, 0, 2, 2].
    queue_starts = targets.searchsorted(targets)
    running_total = np.cumsum(sizes[movers])
    # These are the tokens in a mover's queue, up to and including the mover. They include movers
    # that are refused, so once one mover does not fit, none behind it does.
    queued_tokens = running_total - np.append(0, running_total)[queue_starts]
    fits = np.bincount(passages, sizes)[targets] + queued_tokens <= capacities[targets]
    moved = passages.copy()
    moved[movers[fits]] = targets[fits]

    # A passage that would be left empty gets its units back, which may in turn empty another.
    while True:
        is_emptied = np.bincount(moved, minlength=len(capacities)) == 0
        if not is_emptied.any():
            return moved
        moved = np.where(is_emptied[passages], passages, moved)
