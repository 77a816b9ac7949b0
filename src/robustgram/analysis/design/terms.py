"""The arrays that estimate one term of a formula among some documents.

Each term is fitted beside all that do not contain it (type II, as in R's car::Anova).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...runtime.arrays import Doubles, Longs
from .factors import Factor, Levels, Numbers, Term, cells_of, combined, held, product, splines


@dataclass(frozen=True)
class TermArrays:
    strata: Longs | None  # these and the next hold the other terms fixed
    others: Doubles
    lower: Doubles  # the terms that it contains, as an interaction does its main effects
    own: Doubles
    levels: Doubles  # for each word, those two at each level
    lower_levels: Doubles  # the contained terms at each level, with no splines
    cells: Longs  # each level's, as `cells` has them
    examples: Longs  # a document of each level's cell
    labels: list[str]


def cells(term: Term, documents: Longs) -> Longs:
    """A code for each combination of the term's names."""
    return combined([f.codes[documents] for f in term if isinstance(f, Levels)], len(documents))


def term_arrays(
    term: Term, terms: Sequence[Term], documents: Longs, words: Longs, clusters: Longs
) -> TermArrays:
    """A term's levels are each cell of its names, at each point of its numbers."""
    size, numbers = len(documents), [factor for factor in term if isinstance(factor, Numbers)]
    examples = documents[np.unique(cells(term, documents), return_index=True)[1]]
    grid = np.indices([len(examples), *(len(f.points) for f in numbers)]).reshape(
        1 + len(numbers), -1
    )
    picked: dict[Factor, Longs] = dict(zip(numbers, grid[1:], strict=True))
    picked |= {f: f.codes[examples[grid[0]]] for f in term if isinstance(f, Levels)}
    points: dict[Factor, Any] = {
        f: at if isinstance(f, Levels) else f.points[at] for f, at in picked.items()
    }

    def columns(part: Term, curved: bool) -> tuple[Doubles, Doubles]:
        first = part[0]
        if curved and not part[1:] and isinstance(first, Numbers) and first.curved:
            return splines(first.values[documents, 0], words, clusters, points[first][:, 0])
        both = product([np.concatenate([cells_of(f, documents), points[f]]) for f in part])
        return both[:size], np.broadcast_to(both[size:], (words[-1] + 1, *both[size:].shape))

    contained = [other for other in terms if set(other) < set(term)]
    others = [other for other in terms if not (other in contained or set(other) >= set(term))]
    lines = {name for factor in numbers for name in factor.variables}
    lower, (own, levels) = [columns(other, True) for other in contained], columns(term, False)
    return TermArrays(
        *held(others, documents, words, clusters, lines),
        np.hstack([own[:, :0], *(rows for rows, _ in lower)]),
        own,
        np.concatenate([*(at for _, at in lower), levels], axis=2),
        np.hstack([levels[0, :, :0], *(columns(other, False)[1][0] for other in contained)]),
        grid[0],
        examples[grid[0]],
        [", ".join(f.labels[picked[f][at]] for f in term) for at in range(grid.shape[1])],
    )
