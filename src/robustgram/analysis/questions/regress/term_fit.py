"""Fit one term of a formula for a batch of words, with the other terms held fixed.

A term is one part of a formula, such as party or party:gender. A cell is one combination of the
term's categories, such as Democrat and female. A level is a cell, taken at one chosen value of each
of the term's numbers if it has any.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ....runtime.arrays import Doubles
from ...design.factors import Term, cell_codes
from ...design.terms import DesignRows, TermMatrix, term_matrix
from ...numeric.codes import first_occurrences
from ...statistics.effects import Effects, estimate_effects, level_contrasts
from ...statistics.least_squares import Fit
from ...statistics.observations import Observations
from ...statistics.splits import has_enough


@dataclass(frozen=True)
class TermFit:
    control_fit: Fit  # of the terms that neither contain this one nor are contained in it
    matrix: TermMatrix
    level_shares: Doubles  # (n_words, n_levels): the share of a word's weight in each level's cell
    contrasts: Doubles  # (n_words, n_levels, n_levels): each column is one comparison of levels
    effects: Effects


def fit_term(
    observations: Observations, term: Term, all_terms: Sequence[Term], min_uses: int
) -> TermFit | None:
    """The fit, or None if no word has enough uses at any of the term's levels."""
    if not observations:
        return None
    observations = _without_thin_cells(observations, term, min_uses)
    if not observations:
        return None
    rows = DesignRows(observations.documents, observations.words, observations.clusters)
    matrix = term_matrix(term, all_terms, rows)

    level_shares = _level_shares(observations, term, matrix)

    controls = matrix.controls
    control_fit = Fit.of_means(observations, controls.strata).controlling_for(controls.columns)
    contrasts = level_contrasts(level_shares, matrix.lower_terms_at_levels)
    effects = estimate_effects(control_fit, matrix.columns, matrix.columns_at_levels, contrasts)
    return TermFit(control_fit, matrix, level_shares, contrasts, effects)


def _level_shares(observations: Observations, term: Term, matrix: TermMatrix) -> Doubles:
    """The share (n_words, n_levels) of each word's weight that lies in each level's cell."""
    cells = cell_codes(term, observations.documents)
    n_cells = cells.max() + 1
    word_cells = observations.words * n_cells + cells
    cell_weights = np.bincount(word_cells, observations.weights, observations.n_words * n_cells)
    level_weights = cell_weights.reshape(-1, n_cells)[:, matrix.levels.cells]
    shares: Doubles = level_weights / observations.sum_by_word(observations.weights)[:, None]
    return shares


def _without_thin_cells(observations: Observations, term: Term, min_uses: int) -> Observations:
    """Drop a word's observations in each cell where it has too few uses, documents or clusters."""
    cells = cell_codes(term, observations.documents)
    n_cells = cells.max() + 1
    word_cells = observations.words * n_cells + cells
    # A block holds whole clusters, and is counted as one cluster here.
    one_for_each_cluster = first_occurrences(observations.word_blocks * n_cells + cells)
    is_enough = has_enough(
        n_uses=np.bincount(word_cells, observations.n_uses),
        n_documents=np.bincount(word_cells),
        n_clusters=np.bincount(word_cells[one_for_each_cluster]),
        min_uses=min_uses,
    )
    return observations.select(is_enough[word_cells])
