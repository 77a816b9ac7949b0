"""The unit vectors that a trace measures its words against: other words, and an axis."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ....runtime.arrays import Floats, Key, unit
from ....runtime.errors import RobustgramError, UsageError, counted, list_some, warn
from ...queries.query import Query
from ...queries.uses import offsets_of
from ...study.data import StudyData
from ..steps.batches import Batch, map_in_batches
from ..steps.observer import Observer

Directions: TypeAlias = dict[Key, Floats]  # unit vectors (model_dim,), by what they are called
Poles: TypeAlias = tuple[list[Key], list[Key]]  # the words of --towards, and of --away-from

_FEWEST_USES = 10  # a query with no vector of its own needs so many uses, to be placed by them


@dataclass(frozen=True)
class Yardsticks:
    """The queries of --against, --towards and --away-from."""

    against: Sequence[Query] = ()
    towards: Sequence[Query] = ()
    away_from: Sequence[Query] = ()

    def directions_and_poles(
        self, study: StudyData, observer: Observer
    ) -> tuple[Directions, Poles | None]:
        """A direction for each word of `against`, and one for the axis if it has both its poles.

        The second result has the words that could be placed at each pole, or is None with no axis.
        """
        directions = directions_of(study, observer, self.against)
        if not (self.towards and self.away_from):
            return directions, None

        upper_pole = directions_of(study, observer, self.towards)
        lower_pole = directions_of(study, observer, self.away_from)
        axis = np.mean([*upper_pole.values()], axis=0) - np.mean([*lower_pole.values()], axis=0)
        if not axis.any():
            raise UsageError(
                "The two poles have the same words, so there is no axis between them. Keep each "
                "word in only one of --towards and --away-from."
            )
        name = f"{', '.join(map(str, upper_pole))} vs {', '.join(map(str, lower_pole))}"
        return directions | {name: unit(axis)}, (list(upper_pole), list(lower_pole))


def directions_of(study: StudyData, observer: Observer, queries: Sequence[Query]) -> Directions:
    """Each query's unit vector. One that cannot be placed is left out, with a warning."""

    def place_batch(batch: Batch) -> list[Floats]:
        return [_place(study, observer, uses.query) for uses in batch]

    vectors = map_in_batches(study, observer, queries, place_batch)
    directions = {}
    unplaced = []
    for query, vector in zip(queries, vectors, strict=True):
        if vector.any():
            directions[query.name] = vector
        else:
            unplaced.append(query.name)

    reason = (
        f"the model has no vector for such a word, and it takes {_FEWEST_USES} uses to make one"
    )
    if unplaced and not directions:
        raise RobustgramError(
            f"Nothing can be measured against {list_some(unplaced)}, because {reason}. Measure "
            "against a commoner word."
        )
    if unplaced:
        warn(
            f"Left out {counted(len(unplaced), 'word')} to measure against, because {reason}: "
            f"{list_some(unplaced, 20)}. Choose commoner words."
        )
    return directions


def _place(study: StudyData, observer: Observer, query: Query) -> Floats:
    """A query's unit vector (model_dim,), or zeros.

    A word has its vector in the model, and a set has the mean of its words' vectors, weighted by
    their counts. A phrase, a sense, or a word that the model lacks is placed by its uses.
    """
    embedder = observer.embedder
    if query.offsets is None:  # it is a word or a set
        counts = study.corpus.counts[query.word_ids].astype(np.float32)
        vector = counts @ embedder.word_vectors(query.word_ids)
        if vector.any():
            return unit(vector)
    offsets = observer.sample(offsets_of(query, study.index))
    if len(offsets) < _FEWEST_USES:
        return np.zeros(embedder.to_model.shape[1], np.float32)
    return unit(embedder.embed(offsets, query).sum(axis=0) @ embedder.to_model)
