"""Choose a few passages of a word. The same study and word always give the same ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...reports.page_data import Row
from ...runtime.arrays import Floats, Longs
from ..numeric.codes import first_occurrences
from ..queries.query import Query
from ..queries.uses import offsets_of, quote_use
from ..questions.compare.comparer import Comparer, Judged
from ..questions.compare.explaining import sides_of
from ..questions.compare.reasons import most_telling_first, telling_directions
from ..questions.steps.batches import Batch, QueryUses, map_in_batches
from .scope import Scope

_PASSAGES_PER_GROUP = 2
_PASSAGES_OF_LONE_GROUP = 6
_WIDTH = 110  # characters on each side


class TellingUses(NamedTuple):
    """The token offsets of the uses that are most like their own side, and least like the other."""

    of_sides: list[int]  # one for each side
    of_groups: list[int]  # a few for each group, in the order in which the groups are shown


def quote_uses(scope: Scope, query: Query, offsets: Sequence[int]) -> list[Row]:
    quoter = scope.study.quoter
    return [
        scope.passage_row(quote_use(quoter, query, offset, _WIDTH), offset) for offset in offsets
    ]


def random_uses(scope: Scope, query: Query) -> list[int]:
    """A few token offsets from each group in turn. Every use in a group has the same chance."""
    study = scope.study
    offsets = offsets_of(query, study.index)
    random = np.random.default_rng([study.options.seed, int(query.word_ids[0])])
    offsets = random.permutation(offsets[scope.frame.is_counted(offsets)])
    their_groups = scope.frame.groups_at(offsets)
    n_drawn = _PASSAGES_PER_GROUP if len(scope.groups) > 1 else _PASSAGES_OF_LONE_GROUP
    drawn = []
    for group in np.unique(their_groups).tolist():
        drawn += sorted(offsets[their_groups == group][:n_drawn].tolist())
    return drawn


def telling_uses(
    scope: Scope, comparer: Comparer, words: Sequence[Judged], in_each_group: bool
) -> list[TellingUses]:
    """For each of the `words`, the uses that show best how its two sides differ."""

    def choose_in_batch(batch: Batch) -> list[TellingUses]:
        splits = np.array([words[uses.number].split for uses in batch])
        splitter, _ = comparer.splitter(comparer.observe(batch))
        side_vectors = splitter.effects(splits).level_vectors  # (n_words, 2, dim)
        return [
            _choose(scope, comparer, uses, split, vectors, in_each_group)
            for uses, split, vectors in zip(batch, splits.tolist(), side_vectors, strict=True)
        ]

    study = scope.study
    queries = [word.query for word in words]
    return map_in_batches(study, comparer.observer, queries, choose_in_batch, study.progress)


def _choose(
    scope: Scope,
    comparer: Comparer,
    uses: QueryUses,
    split: int,
    side_vectors: Floats,
    in_each_group: bool,
) -> TellingUses:
    corpus = scope.study.corpus

    def best_first(offsets: Longs, direction: Floats) -> Longs:
        embedder = comparer.observer.embedder
        return most_telling_first(corpus, embedder, uses.query, offsets, direction)

    of_sides = []
    by_group: dict[int, list[int]] = {}
    sides = sides_of(comparer, uses, split)
    for offsets, direction in zip(sides, telling_directions(side_vectors), strict=True):
        of_sides.append(int(best_first(offsets, direction)[0]))
        if not in_each_group:
            continue
        their_groups = scope.frame.groups_at(offsets)
        for group in np.unique(their_groups).tolist():
            ranked = best_first(offsets[their_groups == group], direction)
            best_of_each_document = np.sort(first_occurrences(corpus.documents_at(ranked)))
            by_group[group] = ranked[best_of_each_document[:_PASSAGES_PER_GROUP]].tolist()
    return TellingUses(of_sides, [use for group in sorted(by_group) for use in by_group[group]])
