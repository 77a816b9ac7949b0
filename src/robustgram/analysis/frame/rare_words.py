"""How alike units of text are in their rare words, and whether alike ones share their dates.

A "unit" is a document, or several that have been joined. Each unit is linked to the unit that is
most like it. If the units are independent, a link joins two units of the same date no more often
than chance would have it.
"""

import numpy as np
from scipy import sparse

from ...corpus.copies.spans import is_outside
from ...corpus.encoded import Corpus
from ...runtime.arrays import Longs
from ..design.design import LEFT_OUT

_NONE_NEAR = -1  # the nearest unit of a unit that shares no word with any other

# Comparing units multiplies pairs of uses of the same word. To stay within this many pairs, a large
# corpus makes do with its rarest words.
_MOST_PAIRS = 20_000_000

# Links are "far above chance" if their odds of staying within a date are this many times the odds
# by chance, and if the number that stay is this many standard deviations above that by chance.
_ODDS_RATIO = 1.5
_STANDARD_DEVIATIONS = 3


def rare_word_matrix(
    corpus: Corpus, units: Longs, gaps: Longs, most_uses: int, most_partners: int
) -> sparse.csr_array:
    """The matrix (n_units, n_words) of the uses of rare words, each weighted by its rarity.

    `units` (n_documents,) has each document's unit. `gaps` (n_gaps, 2) has the start and stop of
    each stretch of tokens to ignore. A word is rare if the corpus has from 2 to `most_uses` uses of
    it. That limit is lowered if comparing the units would cost too much. `most_partners` serves
    only to estimate that cost: the caller will compare each use with at most so many others.
    """
    count_limit = _affordable_count(corpus.counts, most_uses, most_partners)
    is_rare = (corpus.counts > 1) & (corpus.counts <= count_limit)

    unit_batches = []
    word_batches = []
    for start, ids, _ in corpus.blocks():
        offsets = start + np.flatnonzero(is_rare[ids])
        offsets = offsets[is_outside(gaps, offsets)]
        their_units = units[corpus.documents_at(offsets)]
        is_kept = their_units != LEFT_OUT
        unit_batches.append(their_units[is_kept])
        word_batches.append(ids[offsets[is_kept] - start].astype(np.int64))
    rows = np.concatenate(unit_batches)
    words = np.concatenate(word_batches)
    rarities = np.log(len(corpus.ids) / corpus.counts[words])
    return sparse.csr_array((rarities, (rows, words)), (units.max() + 1, len(corpus.keys)))


def _affordable_count(word_counts: Longs, most_uses: int, most_partners: int) -> int:
    """The highest count, from 2 to `most_uses`, up to which the words give few enough pairs."""
    counts, words_with_count = np.unique(word_counts, return_counts=True)
    partners_per_use = (counts - 1).clip(max=most_partners)
    pairs_up_to_count = np.cumsum(words_with_count * counts * partners_per_use)
    too_costly = counts[pairs_up_to_count > _MOST_PAIRS]
    return max(2, int(too_costly.min(initial=most_uses + 1)) - 1)


def _rows_of_entries(matrix: sparse.csr_array) -> Longs:
    """The row of each stored entry, to go with `matrix.indices`, which has its column."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def _best_columns(scores: sparse.csr_array) -> Longs:
    """Each row's column with the highest score, or _NONE_NEAR if no score is above 0.

    Of columns that tie, the first wins. The scores are rounded in place, so that a rounding error,
    which depends on the order in which a score was summed, cannot break a tie.
    """
    scores.data = scores.data.round(9).clip(0)
    scores.eliminate_zeros()
    scores.sort_indices()
    row_sizes = np.diff(scores.indptr)
    filled_rows = np.flatnonzero(row_sizes)
    best = np.full(len(row_sizes), _NONE_NEAR)
    if len(filled_rows):
        row_starts = scores.indptr[filled_rows]
        row_maxima = np.maximum.reduceat(scores.data, row_starts)
        best_entries = np.flatnonzero(scores.data == np.repeat(row_maxima, row_sizes[filled_rows]))
        # A row's first best entry is the first of all the best entries from that row's start on.
        first_best_entries = best_entries[best_entries.searchsorted(row_starts)]
        best[filled_rows] = scores.indices[first_best_entries]
    return best


def _nearest_units(uses: sparse.csr_array) -> Longs:
    """Each unit's nearest other unit (n_units,), or _NONE_NEAR.

    Two units are compared by the cosine of the square roots of their rows in `uses`.
    """
    weights = uses.sqrt()  # so that one word that is said many times does not decide
    similarities = sparse.csr_array(weights @ weights.T)
    similarities.data[_rows_of_entries(similarities) == similarities.indices] = 0
    # Dividing by the other unit's length is enough, since a row's own length changes no ranking.
    lengths = np.sqrt(uses.sum(axis=1))
    similarities.data /= lengths[similarities.indices]
    return _best_columns(similarities)


def links_stay_within_dates(uses: sparse.csr_array, dates: Longs) -> bool:
    """Whether the links from units to their nearest stay within dates far more than by chance.

    `uses` is (n_units, n_words), and `dates` is (n_units,).
    """
    nearest = _nearest_units(uses)
    linked = np.flatnonzero(nearest != _NONE_NEAR)
    n_links = len(linked)
    observed = int(np.count_nonzero(dates[nearest[linked]] == dates[linked]))

    # Some units, such as long ones, attract many links. So a link by chance is taken to go to each
    # other unit in proportion to that unit's popularity, the number of links that it receives.
    popularity = np.bincount(nearest[linked], minlength=len(dates))
    of_others_on_date = np.bincount(dates, popularity)[dates] - popularity
    of_all_others = (popularity.sum() - popularity).clip(1)
    chances = (of_others_on_date / of_all_others)[linked]  # that each link stays within its date
    expected = float(chances.sum())
    deviation = float(np.sqrt(chances @ (1 - chances)))

    # The odds are cross-multiplied, since either may have the divisor 0.
    is_large = observed * (n_links - expected) >= _ODDS_RATIO * expected * (n_links - observed)
    is_sure = observed > expected + _STANDARD_DEVIATIONS * max(deviation, 1)
    return is_large and is_sure
