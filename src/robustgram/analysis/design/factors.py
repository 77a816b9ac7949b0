"""A design: the terms, controls and clusters of a regression, as arrays over the documents."""

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...runtime.arrays import Doubles, Longs

_MOST_KNOTS, _NONE = 100, np.zeros(0)


@dataclass(frozen=True, eq=False)
class Levels:
    """A column of names."""

    name: str
    labels: list[str]
    codes: Longs  # each document's place among the labels, or −1 if it has none
    explained: NDArray[np.bool_] | None = None  # those left out for a reason that has been told


@dataclass(frozen=True, eq=False)
class Numbers:
    """A numeric column, or the columns of a function such as bs(year, df=4)."""

    name: str
    labels: list[str]  # of the points at which it is described, from its low end to its high end
    values: Doubles  # a row for each document, centred and scaled. NaN if it has none.
    points: Doubles
    width: float  # from the low end to the high end, in the column's own unit
    variables: frozenset[str]
    curved: bool  # it is a plain column, so it is held fixed by a spline and not only by a line
    explained: NDArray[np.bool_] | None = None  # as for `Levels`


Factor: TypeAlias = Levels | Numbers
Term: TypeAlias = tuple[Factor, ...]


def name_of(term: Term) -> str:
    return ":".join(factor.name for factor in term)


def ranked(codes: Longs) -> Longs:
    """Each code's place among the distinct ones, which are from 0. Few need no sorting."""
    if len(codes) and codes.max() < len(codes):
        return (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
    return np.unique(codes, return_inverse=True)[1]


def combined(columns: Sequence[Longs], size: int) -> Longs:
    """A code from 0 for each distinct row of these columns, in their order."""
    codes = np.zeros(size, np.int64)
    for column in columns:
        codes = ranked(codes * (column.max() + 2) + column + 1)
    return codes


def knots(values: Doubles, clusters: Longs | None = None) -> Doubles:
    """About 1.5 √n knots, at quantiles.

    Where clusters follow one another along the values, as presidents do in time, a knot for each
    would leave nothing to compare. So there are three changes of cluster for each knot.
    """
    order = np.argsort(values, kind="stable")
    size = min(1.5 * math.sqrt(len(values)), _MOST_KNOTS)
    if clusters is not None:
        size = min(size, (1 + np.count_nonzero(np.diff(clusters[order]))) / 3)
    if len(distinct := np.unique(values)) <= max(size, 2):
        return distinct
    return np.unique(values[order[np.linspace(0, len(values) - 1, max(int(size), 2)).astype(int)]])


def splines(
    values: Doubles, words: Longs, clusters: Longs, more: Doubles = _NONE
) -> tuple[Doubles, Doubles]:
    """A spline of its own for each word's values, and for each word the same at `more` values."""
    starts = words.searchsorted(np.arange(words[-1] + 2)).tolist()
    spans = [slice(*ends) for ends in pairwise(starts)]
    every = [knots(values[span], clusters[span]) for span in spans]
    columns = np.arange(max(map(len, every)))

    def basis(places: Any) -> Doubles:
        return np.maximum(1 - abs(places[..., None] - columns), 0)  # type: ignore[no-any-return]

    own = (
        np.interp(values[span], at, columns[: len(at)])
        for span, at in zip(spans, every, strict=True)
    )
    beside = np.array([np.interp(more, at, columns[: len(at)]) for at in every])
    return basis(np.concatenate(list(own))), basis(beside)


def product(cells: Sequence[NDArray[Any]]) -> Doubles:
    """The columns of an interaction, from its factors' codes or rows of values."""
    codes = combined([own for own in cells if own.ndim == 1], len(cells[0]))
    columns: Doubles = (codes[:, None] == np.arange(codes.max() + 1)).astype(float)
    for values in (own for own in cells if own.ndim == 2):
        columns = (columns[:, :, None] * values[:, None, :]).reshape(len(codes), -1)
    return columns


def cells_of(factor: Factor, documents: Longs | slice = slice(None)) -> NDArray[Any]:
    return factor.codes[documents] if isinstance(factor, Levels) else factor.values[documents]


def held(
    terms: Sequence[Term],
    documents: Longs,
    words: Longs,
    clusters: Longs,
    lines: Set[str] = frozenset(),
) -> tuple[Longs | None, Doubles]:
    """What holds these terms fixed among each word's documents: strata, and further columns.

    The strata are the factor with most levels, which needs no solving. The variables in `lines`
    get no spline.
    """
    plain = [term[0] for term in terms if not term[1:] and isinstance(term[0], Levels)]
    largest = max(plain, key=lambda factor: len(factor.labels), default=None)
    columns = [np.zeros((len(documents), 0))]
    for first, *rest in (term for term in terms if term != (largest,)):
        if isinstance(first, Numbers) and first.curved and not (rest or first.variables & lines):
            columns.append(splines(first.values[documents, 0], words, clusters)[0])
        else:
            columns.append(product([cells_of(factor, documents) for factor in (first, *rest)]))
    return largest.codes[documents] if largest else None, np.hstack(columns)


@dataclass(frozen=True, eq=False)
class Design:
    terms: Sequence[Term]  # all that are tested or held fixed
    clusters: Levels | None
    groups: Longs  # what a word's uses are shared among. A document that is left out has −1.
    timeline: bool = False  # the groups are periods, through which a text may be reprinted

    @cached_property
    def kept(self) -> NDArray[np.bool_]:
        return self.groups >= 0

    def equals(self, other: "Design") -> bool:
        def parts(design: Design) -> list[Any]:
            factors = [*chain(*design.terms), *filter(None, [design.clusters])]
            form = [len(factors), design.timeline, *map(len, design.terms)]
            return [form, design.groups, *(np.nan_to_num(cells_of(f), nan=np.inf) for f in factors)]

        return all(map(np.array_equal, parts(self), parts(other)))

    def kinds(self) -> Longs:
        """A number for each document, which those share that agree in every term."""
        kept = slice(None) if self.kept.all() else self.kept
        size = np.count_nonzero(self.kept)
        every = [self.groups, *map(cells_of, dict.fromkeys(chain(*self.terms)))]
        columns = [column for cells in every for column in cells[kept].reshape(size, -1).T]
        starts_run = np.arange(size) == 0  # only the first of each run of like rows is sorted
        for column in columns:
            starts_run[1:] |= column[1:] != column[:-1]
        codes = [np.unique(column[starts_run], return_inverse=True)[1] for column in columns]
        kinds = np.zeros(len(self.groups), np.int64)
        kinds[kept] = combined(codes, int(starts_run.sum()))[starts_run.cumsum() - 1]
        return kinds

    def sparse(self) -> tuple[Longs, Doubles]:
        """The whole design, with a spline for each number: each document's columns, and values."""
        size = len(self.groups)
        found: list[tuple[Any, Any]] = [(np.zeros((size, 1), np.int32), np.ones((size, 1), "f"))]
        for term in self.terms:
            (codes, weights), *others = map(self._sparse, term)
            for own, values in others:
                codes = (codes[:, :, None] * (own.max() + 1) + own[:, None, :]).reshape(size, -1)
                weights = (weights[:, :, None] * values[:, None, :]).reshape(size, -1)
            ranks = ranked(codes.ravel()).astype(np.int32).reshape(size, -1)
            found.append((ranks + found[-1][0].max() + 1, weights.astype("f", copy=False)))
        return np.hstack([codes for codes, _ in found]), np.hstack([own for _, own in found])

    def _sparse(self, factor: Factor) -> tuple[Longs, Doubles]:
        if isinstance(factor, Levels):
            return factor.codes.clip(0)[:, None], np.ones((len(factor.codes), 1), "f")
        values = np.nan_to_num(factor.values)
        if values.shape[1] == 1:
            at = knots(values[self.kept, 0])
            places = np.interp(values, at, np.arange(len(at)))
            below = places.astype(np.int64)
            return np.hstack([below, below + 1]), np.hstack([below + 1 - places, places - below])
        return np.tile(np.arange(values.shape[1]), (len(values), 1)), values
