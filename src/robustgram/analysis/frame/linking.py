"""Join dated documents that belong together, such as an article's paragraphs, in any order.

A "unit" is a document, or several that have been joined already. A "passage" is a set of units of
one date, which this module joins so that they give one observation of a word together.

Each unit is linked to the unit that is most like it in its rare words. If those links stay within a
date far more often than chance would have it, the units are not independent, and the units of each
date become one passage. A date that is too long for one passage is divided into several passages of
similar units, by a mixture of multinomials.

An argument whose name ends in `uses` is a sparse matrix (n_units, n_words), in which each entry is
a word's number of uses in a unit, times a weight for the word's rarity.
"""

import numpy as np
from scipy import sparse

from ...corpus.encoded import Corpus
from ...kernels.mixture import reassign_texts
from ...runtime.arrays import Doubles, Longs
from ..design.design import LEFT_OUT
from ..numeric.codes import combine_codes, compact_codes, first_occurrences, positions_in_runs
from ..numeric.sizes import N_BLOCKS
from .rare_words import links_stay_within_dates, rare_word_matrix

_RARE = 100  # uses, at most, of a word that can show that two documents belong together
_MOST_PASSAGES = N_BLOCKS // 2  # of one date. Two dates then fill all the blocks.
_MOST_SWEEPS = 20  # in which units move to other passages


def join_within_dates(
    corpus: Corpus, units: Longs, dates: Longs, size_limits: Doubles, gaps: Longs
) -> Longs:
    """Each document's passage (n_documents,), or `units` unchanged if nothing needs joining.

    `units`, `dates` and `size_limits` are (n_documents,). A document whose unit is LEFT_OUT stays
    so. Only units with the same code in `dates` are joined. A date with more tokens than its
    documents' entry in `size_limits` gets several passages. `gaps` (n_gaps, 2) has the start and
    stop of each stretch of tokens to ignore.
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
    if rare_uses.nnz == 0 or not links_stay_within_dates(rare_uses, unit_dates):
        return units

    unit_sizes = np.bincount(their_units, np.diff(corpus.documents)[documents]).astype(float)
    date_limits = np.empty(n_dates)
    date_limits[unit_dates[their_units]] = size_limits[documents]
    passages_needed = np.ceil(np.bincount(unit_dates, unit_sizes) / date_limits)
    passages_per_date = passages_needed.clip(max=_MOST_PASSAGES).astype(np.int64)
    most_passages = int(passages_per_date.max())

    unit_passages = unit_dates
    if most_passages > 1:
        # The mixture compares a unit only with the few passages of its date, and not with every
        # other unit. So it can afford commoner words.
        highest_count = int(corpus.counts.max())
        uses = rare_word_matrix(corpus, units, gaps, highest_count, most_partners=most_passages)
        unit_passages = _divide_dates(uses, rare_uses, unit_dates, passages_per_date)

    document_passages = np.full(len(units), LEFT_OUT, np.int64)
    document_passages[documents] = unit_passages[their_units]
    return document_passages


def _divide_dates(
    uses: sparse.csr_array, rare_uses: sparse.csr_array, unit_dates: Longs, passages_per_date: Longs
) -> Longs:
    """Each unit's passage (n_units,), if the dates have so many passages (n_dates,).

    The units of a date start in its passages round-robin. Each sweep then moves every unit to the
    passage whose words suit it best. The aim is only that the passages be independent. Further
    sweeps would make those of one date less alike than any others, which would hide differences.
    """
    by_date = unit_dates.argsort(kind="stable")
    numbers = np.empty_like(unit_dates)  # of each unit's passage, within its date
    numbers[by_date] = positions_in_runs(unit_dates[by_date])
    numbers %= passages_per_date[unit_dates]

    entry_units, entry_words = _words_shared_within_dates(uses, unit_dates)
    entry_dates = unit_dates[entry_units]
    row_starts = entry_units.searchsorted(np.arange(len(unit_dates) + 1))
    n_dates = len(passages_per_date)
    words_per_date = np.bincount(entry_dates[first_occurrences(entry_words)], minlength=n_dates)
    word_counts = np.zeros((words_per_date.sum(), passages_per_date.max()), np.int64)
    np.add.at(word_counts, (entry_words, numbers[entry_units]), 1)
    totals = np.zeros((n_dates, passages_per_date.max()), np.int64)
    np.add.at(totals, (entry_dates, numbers[entry_units]), 1)

    for _ in range(_MOST_SWEEPS):
        reassign_texts(
            row_starts,
            entry_words,
            unit_dates,
            passages_per_date,
            words_per_date,
            numbers,
            word_counts,
            totals,
        )
        passages = combine_codes([unit_dates, numbers], n_items=len(unit_dates))
        passage_dates = unit_dates[first_occurrences(passages)]
        if not _are_more_alike_within_dates(_sum_rows(rare_uses, passages), passage_dates):
            break
    return passages


def _words_shared_within_dates(uses: sparse.csr_array, unit_dates: Longs) -> tuple[Longs, Longs]:
    """The unit and the word (n_entries,) of each entry whose word is in another unit of its date.

    The entries are sorted by unit. The words are numbered again, separately for each date.
    """
    entries = uses.tocoo()
    units = entries.row.astype(np.int64)
    words = combine_codes([entries.col, unit_dates[units]], n_items=entries.nnz)
    is_shared = np.bincount(words)[words] > 1
    return units[is_shared], compact_codes(words[is_shared])


def _are_more_alike_within_dates(uses: sparse.csr_array, dates: Longs) -> bool:
    """Whether two passages of one date have a higher mean cosine than two of different dates.

    `uses` has a row for each passage, and `dates` is (n_passages,). The cosines are those of the
    rows' square roots, so that one word that is said many times does not decide.
    """
    lengths = np.sqrt(uses.sum(axis=1))
    has_words = lengths > 0
    vectors = sparse.diags_array(1 / np.where(has_words, lengths, 1)) @ uses.sqrt()

    # The square of a sum of unit vectors has each pair's cosine twice, and 1 for each vector.
    date_sums = _sum_rows(vectors, dates)
    squares_within = (date_sums * date_sums).sum()
    cosines_within = squares_within - has_words.sum()
    cosines_between = np.square(date_sums.sum(axis=0)).sum() - squares_within

    passages_per_date = np.bincount(dates)
    n_within = passages_per_date @ (passages_per_date - 1)
    n_between = passages_per_date @ (len(dates) - passages_per_date)
    return bool(cosines_within * n_between > cosines_between * n_within)


def _sum_rows(matrix: sparse.csr_array, codes: Longs) -> sparse.csr_array:
    """The sums (n_codes, n_columns) of the rows that have the same one of the `codes` (n_rows,)."""
    membership = sparse.csr_array((np.ones(len(codes)), (codes, np.arange(len(codes)))))
    return membership @ matrix
