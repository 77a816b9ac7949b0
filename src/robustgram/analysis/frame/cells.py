"""Divide a question's text into cells, in which words are counted or documents are scored.

A cell is all the text that has the same source, the same group and like values of the controls. A
source is a cluster of the frame. If the clusters are many, like ones are merged into one source,
which keeps the table of counts small. Merged clusters are still independent of the others.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from ...runtime.arrays import Doubles, Longs
from ..design.factors import Factor, Levels, Numbers
from ..design.splines import choose_knots, positions_among
from ..numeric.codes import (
    combine_codes,
    compact_codes,
    first_occurrences,
    positions_in_runs,
    run_numbers,
    run_starts,
)
from .frame import Frame

_MOST_SOURCES = 256  # More clusters than this are merged into about this many sources.
_FEWEST_SOURCES_ALIKE = 4  # Merging leaves so many in each group and each class of the controls.
_MOST_KNOTS = 24  # of a numeric control: what `choose_knots` allows for _MOST_SOURCES values


@dataclass(frozen=True, eq=False)
class Cells:
    of_units: Longs  # (n_units,): the cell of each unit of the frame

    # These have a row for each cell.
    groups: Longs
    sources: Longs
    strata: Longs  # the levels of the categorical control that has most of them, or else 0
    controls: csr_array  # (n_cells, n_columns): its mean of each of the other controls

    def __len__(self) -> int:
        return len(self.groups)


class _Control(NamedTuple):
    classes: Longs  # (n_units,): the level, or the interval between two knots
    columns: csr_array  # (n_units, n_columns): indicators, or hat functions


def make_cells(frame: Frame, factors: Sequence[Factor], unit_sizes: Doubles) -> Cells:
    """The cells for some controls. `unit_sizes` (n_units,) has each one's tokens or documents."""
    n_units = len(frame.units)
    documents = frame.units.first_documents
    categorical = [factor for factor in factors if isinstance(factor, Levels)]
    largest = max(categorical, key=lambda factor: len(factor.labels), default=None)
    strata = compact_codes(largest.codes[documents]) if largest else np.zeros(n_units, np.int64)
    controls = [_control_of(frame, factor) for factor in factors if factor is not largest]

    class_columns = [frame.unit_groups, strata, *(control.classes for control in controls)]
    classes = combine_codes(class_columns, n_units)
    sources = _merge_clusters(compact_codes(frame.unit_clusters), classes, unit_sizes)
    cells = combine_codes([sources, classes], n_units)

    cell_sizes = np.bincount(cells, unit_sizes)
    shares = unit_sizes / cell_sizes[cells].clip(1)
    means = [
        csr_array((shares, (cells, np.arange(n_units)))) @ control.columns for control in controls
    ]
    no_columns = csr_array((len(cell_sizes), 0))
    first_units = first_occurrences(cells)
    return Cells(
        of_units=cells,
        groups=frame.unit_groups[first_units],
        sources=sources[first_units],
        strata=strata[first_units],
        controls=csr_array(hstack([no_columns, *means])),
    )


def _control_of(frame: Frame, factor: Factor) -> _Control:
    if isinstance(factor, Numbers):
        return _spline_of(frame, factor)
    levels = compact_codes(factor.codes[frame.units.first_documents])
    units = np.arange(len(levels))
    return _Control(levels, csr_array((np.ones(len(levels)), (units, levels))))


def _spline_of(frame: Frame, factor: Numbers) -> _Control:
    """A linear spline, in which each value is shared between the knots on its two sides."""
    values = factor.values[frame.units.first_documents, 0]
    knots = choose_knots(values, frame.unit_clusters)
    if len(knots) > _MOST_KNOTS:
        knots = knots[np.linspace(0, len(knots) - 1, _MOST_KNOTS).round().astype(int)]
    positions = positions_among(knots, values)
    lower_knots = positions.astype(np.int32)
    upper_knots = np.minimum(lower_knots + 1, len(knots) - 1)
    upper_shares = positions - lower_knots

    # Each unit's row has two entries.
    shares = np.column_stack([1 - upper_shares, upper_shares]).ravel()
    columns = np.column_stack([lower_knots, upper_knots]).ravel()
    row_starts = np.arange(0, len(shares) + 1, 2, dtype=np.int32)
    hats = csr_array((shares, columns, row_starts), (len(values), len(knots)))
    return _Control(lower_knots.astype(np.int64), hats)


def _merge_clusters(clusters: Longs, classes: Longs, unit_sizes: Doubles) -> Longs:
    """The source (n_units,) of each unit. All three arguments are (n_units,).

    A cluster is only merged with others of its class, which is that of its longest unit. Each class
    gets sources in proportion to its text. Its clusters are assigned round-robin, by size.
    """
    cluster_sizes = np.bincount(clusters, unit_sizes)
    if len(cluster_sizes) <= _MOST_SOURCES:
        return clusters
    longest_first = np.lexsort((-unit_sizes, clusters))
    cluster_classes = classes[longest_first[run_starts(clusters[longest_first])]]
    class_shares = np.bincount(cluster_classes, cluster_sizes) / cluster_sizes.sum()
    n_sources = np.maximum(np.rint(_MOST_SOURCES * class_shares), _FEWEST_SOURCES_ALIKE)

    order = np.lexsort((cluster_sizes, cluster_classes))
    ranks = np.empty(len(order), np.int64)  # of each cluster within its class
    ranks[order] = positions_in_runs(run_numbers(cluster_classes[order]))
    turns = ranks % n_sources[cluster_classes].astype(np.int64)
    return combine_codes([cluster_classes, turns], len(order))[clusters]
