"""The design matrix of a batch of words: the columns that are held fixed, and those of one term.

Each term is fitted beside all the terms that do not contain it. These are the tests of type II, as
in R's car::Anova. A term is a tuple of factors, and contains another if it has all of that one's
factors, as party:year contains party. An observation is one word in one document or passage.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Doubles, Longs
from ..numeric.codes import first_occurrences
from .factors import (
    Factor,
    FactorValues,
    Levels,
    Numbers,
    Term,
    cell_codes,
    interaction_columns,
    plain_numeric_factor,
    values_of,
)
from .splines import WordSplines


class DesignRows(NamedTuple):
    """The observations that a design matrix is for. Each array is (n_observations,)."""

    documents: Longs
    words: Longs  # they rise from 0, and each word gets splines of its own
    clusters: Longs


class Controls(NamedTuple):
    """The part of the design matrix for the terms that are held fixed."""

    # (n_observations,): the codes of the categorical factor that has the most levels. Subtracting
    # the mean of each of its levels, or strata, is much cheaper than fitting a column for each.
    strata: Longs | None
    columns: Doubles  # (n_observations, n_columns): those of the other terms


def control_matrix(
    terms: Sequence[Term], rows: DesignRows, linear_variables: Set[str] = frozenset()
) -> Controls:
    """Hold `terms` fixed. A column of numbers gets a spline, unless it is in `linear_variables`."""
    categorical = [term[0] for term in terms if len(term) == 1 and isinstance(term[0], Levels)]
    largest = max(categorical, key=lambda factor: len(factor.labels), default=None)

    blocks = [np.zeros((len(rows.documents), 0))]
    for term in terms:
        if term == (largest,):  # it becomes the strata
            continue
        numbers = plain_numeric_factor(term)
        if numbers and not numbers.variables & linear_variables:
            blocks.append(_splines_of(numbers, rows).at_observations())
        else:
            blocks.append(
                interaction_columns([values_of(factor, rows.documents) for factor in term])
            )
    strata = largest.codes[rows.documents] if largest else None
    return Controls(strata, np.hstack(blocks))


def _splines_of(numbers: Numbers, rows: DesignRows) -> WordSplines:
    return WordSplines(numbers.values[rows.documents, 0], rows.words, rows.clusters)


class TermLevels:
    """The levels at which a result shows a term's effect.

    A "cell" is a combination of the term's categories that occurs in the `documents`. There is a
    level for each cell at each of the points of the numeric factors. So party:year may have the
    levels "Whig, 1810", "Whig, 1850", "Tory, 1810" and "Tory, 1850".
    """

    def __init__(self, term: Term, documents: Longs) -> None:
        example_of_cell = documents[first_occurrences(cell_codes(term, documents))]
        numeric = [factor for factor in term if isinstance(factor, Numbers)]
        shape = [len(example_of_cell), *(len(factor.points) for factor in numeric)]
        # This lists every combination of a cell with one point of each numeric factor.
        cells, *point_numbers = np.indices(shape).reshape(len(shape), -1)

        self.cells: Longs = cells  # (n_levels,): each level's code, as `cell_codes` has them
        self.example_documents: Longs = example_of_cell[cells]  # (n_levels,): one in each cell

        # For each factor, the index (n_levels,) of its label at each level.
        self._label_numbers: dict[Factor, Longs] = dict(zip(numeric, point_numbers, strict=True))
        for factor in term:
            if isinstance(factor, Levels):
                self._label_numbers[factor] = factor.codes[self.example_documents]

        self.labels: list[str] = []
        for level in range(len(cells)):
            parts = [factor.labels[self._label_numbers[factor][level]] for factor in term]
            self.labels.append(", ".join(parts))

    def values_of(self, factor: Factor) -> FactorValues:
        """The values of one of the term's factors, with a row for each level."""
        label_numbers = self._label_numbers[factor]
        return label_numbers if isinstance(factor, Levels) else factor.points[label_numbers]


@dataclass(frozen=True)
class TermMatrix:
    """The design matrix that estimates one term. The lower terms are those that it contains."""

    levels: TermLevels
    controls: Controls  # the terms that neither contain it nor are contained in it
    lower_columns: Doubles  # (n_observations, n_lower), such as an interaction's main effects
    columns: Doubles  # (n_observations, n_columns): the lower columns, and then the term's own
    columns_at_levels: Doubles  # (n_words, n_levels, n_columns)
    lower_terms_at_levels: Doubles  # (n_levels, n): the lower terms, with lines and not splines


class _Columns(NamedTuple):
    at_observations: Doubles  # (n_observations, n_columns)
    at_levels: Doubles  # (n_words, n_levels, n_columns)


def term_matrix(term: Term, all_terms: Sequence[Term], rows: DesignRows) -> TermMatrix:
    """The columns that estimate `term`, which is one of `all_terms`."""
    levels = TermLevels(term, rows.documents)
    lower_terms = [other for other in all_terms if set(other) < set(term)]
    higher_terms = [other for other in all_terms if set(other) >= set(term)]
    other_terms = [other for other in all_terms if other not in lower_terms + higher_terms]

    # A spline of a variable that the term is made from would leave nothing of the term to test.
    tested_variables: set[str] = set()
    for factor in term:
        if isinstance(factor, Numbers):
            tested_variables |= factor.variables

    lower = [_flexible_columns(lower_term, rows, levels) for lower_term in lower_terms]
    lower_and_term = [*lower, _linear_columns(term, rows, levels)]
    lower_lines = [_linear_columns(lower_term, rows, levels) for lower_term in lower_terms]
    # These let np.hstack give a matrix without columns if there is no lower term.
    no_columns = np.zeros((len(rows.documents), 0))
    no_columns_at_levels = np.zeros((len(levels.cells), 0))
    return TermMatrix(
        levels=levels,
        controls=control_matrix(other_terms, rows, tested_variables),
        lower_columns=np.hstack([no_columns, *(part.at_observations for part in lower)]),
        columns=np.hstack([part.at_observations for part in lower_and_term]),
        columns_at_levels=np.concatenate([part.at_levels for part in lower_and_term], axis=2),
        lower_terms_at_levels=np.hstack(
            [no_columns_at_levels, *(part.at_levels[0] for part in lower_lines)]
        ),
    )


def _flexible_columns(term: Term, rows: DesignRows, levels: TermLevels) -> _Columns:
    """A term's columns, which are a spline if the term is a plain column of numbers."""
    numbers = plain_numeric_factor(term)
    if not numbers:
        return _linear_columns(term, rows, levels)
    splines = _splines_of(numbers, rows)
    points = levels.values_of(numbers)[:, 0]
    return _Columns(splines.at_observations(), splines.at_points(points))


def _linear_columns(term: Term, rows: DesignRows, levels: TermLevels) -> _Columns:
    """A term's columns without any spline, which at the levels are the same for every word."""
    # The observations and the levels are stacked, so that both get the same indicators.
    stacked = [
        np.concatenate([values_of(factor, rows.documents), levels.values_of(factor)])
        for factor in term
    ]
    at_observations, at_levels = np.split(interaction_columns(stacked), [len(rows.documents)])
    n_words = rows.words[-1] + 1
    return _Columns(at_observations, np.broadcast_to(at_levels, (n_words, *at_levels.shape)))
