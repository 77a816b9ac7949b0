"""A concept as a direction among the word vectors, with the directions that it is compared with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ....runtime.arrays import Floats, Longs, unit
from ....runtime.errors import RobustgramError, UsageError, counted, list_some, warn
from ...measurements.embedders import embedder_of
from ...measurements.word_space import WordSpace, signed_squares, word_space_of
from ...queries.query import Query
from ...queries.uses import offsets_of
from ...study.data import StudyData
from ..steps.similar_frequency import octave_of, words_near

N_RANDOM = 200  # concepts. The share of them that reach a difference is known to 1 in 200.
_FEWEST_USES = 10  # a seed with no vector of its own needs so many uses, to be placed by them
_MOST_USES = 4000


class PlacedSeed(NamedTuple):
    query: Query
    sign: int  # +1 for --towards, and −1 for --away-from
    vector: Floats  # (dim,), of length 1


@dataclass(frozen=True, eq=False)
class Concept:
    name: str
    direction: Floats  # (dim,)
    random_directions: Floats  # (N_RANDOM, dim)
    seeds: Sequence[PlacedSeed] = ()  # there are none if the direction was learnt
    # The direction (dim,) without each seed, by its position. A pole's only seed is not left out.
    directions_without: dict[int, Floats] = field(default_factory=dict)

    def values(self, space: WordSpace, directions: Floats, word_ids: Longs) -> Floats:
        """What some words add (n, n_directions) to a score along each of the `directions`."""
        projections = space.project(directions, word_ids)
        return signed_squares(projections) if self.seeds else projections

    def word_values(self, space: WordSpace) -> Floats:
        """What each word (n_words,) adds to the concept's score."""
        return space.for_all_words(self.values(space, self.direction[None], space.word_ids)[:, 0])


def concept_of_seeds(
    study: StudyData, towards: Sequence[Query], away_from: Sequence[Query]
) -> Concept:
    """The mean of the seeds of `towards`, less the mean of those of `away_from`."""
    in_both = {query.name for query in towards} & {query.name for query in away_from}
    if in_both:
        raise UsageError(
            f"Both poles have {list_some(sorted(map(str, in_both)))}. Keep each word in only one "
            "of --towards and --away-from."
        )
    seeds = _place_pole(study, towards, +1, "--towards")
    name = ", ".join(str(seed.query.name) for seed in seeds)
    if away_from:
        lower_seeds = _place_pole(study, away_from, -1, "--away-from")
        name += " against " + ", ".join(str(seed.query.name) for seed in lower_seeds)
        seeds += lower_seeds

    signs = np.array([seed.sign for seed in seeds])
    vectors = np.array([seed.vector for seed in seeds])
    directions_without = {}
    for position, sign in enumerate(signs):
        is_kept = np.arange(len(seeds)) != position
        if sign in signs[is_kept]:
            directions_without[position] = _direction(vectors[is_kept], signs[is_kept])
    random_directions = [_direction(draw, signs) for draw in _random_seeds(study, seeds)]
    direction = _direction(vectors, signs)
    return Concept(name, direction, np.array(random_directions), seeds, directions_without)


def _direction(vectors: Floats, signs: Longs) -> Floats:
    """The unit vector (dim,) of seeds with `vectors` (n_seeds, dim) and `signs` (n_seeds,)."""
    pole_sizes = (signs[:, None] == signs).sum(axis=1)
    return unit((signs / pole_sizes).astype(np.float32) @ vectors)


def _place_pole(
    study: StudyData, queries: Sequence[Query], sign: int, flag: str
) -> list[PlacedSeed]:
    """The seeds of one pole. One that cannot be placed is left out, with a warning."""
    seeds = [PlacedSeed(query, sign, _place(study, query)) for query in queries]
    unplaced = [seed.query.name for seed in seeds if not seed.vector.any()]
    reason = (
        f"the model has no vector for such a word, and it takes {_FEWEST_USES} uses to make one"
    )
    if len(unplaced) == len(seeds):
        raise RobustgramError(
            f"No word of {flag} can be used, because {reason}: {list_some(unplaced, 20)}. Choose "
            "commoner words."
        )
    if unplaced:
        warn(
            f"Left out {counted(len(unplaced), 'word')} of {flag}, because {reason}: "
            f"{list_some(unplaced, 20)}. Choose commoner words."
        )
    return [seed for seed in seeds if seed.vector.any()]


def _place(study: StudyData, query: Query) -> Floats:
    """A query's unit vector (dim,), or zeros.

    A set has the mean of its words' vectors, weighted by their counts. A phrase, a sense, or a word
    that the model lacks is placed by its uses.
    """
    space = word_space_of(study)
    word_ids = query.word_ids[space.weights[query.word_ids] > 0]
    if query.offsets is None and len(word_ids):
        counts = study.corpus.counts[word_ids].astype(np.float32)
        return unit(counts @ unit(space.vectors(word_ids)))
    offsets = offsets_of(query, study.index, _MOST_USES)
    if len(offsets) < _FEWEST_USES:
        return np.zeros_like(space.centre)
    embedder = embedder_of(study)
    sample = offsets[:: 1 + len(offsets) // _MOST_USES]
    return unit(embedder.embed(sample, query).sum(axis=0) @ embedder.to_model)


def _random_seeds(study: StudyData, seeds: Sequence[PlacedSeed]) -> Iterator[Floats]:
    """The unit vectors (n_seeds, dim) of N_RANDOM lists, which match the seeds in frequency."""
    space = word_space_of(study)
    counts = study.corpus.counts[space.word_ids]
    random = np.random.default_rng(0)
    draws = []
    for seed in seeds:
        octave = octave_of(seed.query.count_uses(study.corpus.counts))
        shuffled = random.permutation(space.word_ids[words_near(octave, counts, N_RANDOM)])
        draws.append(np.resize(shuffled, N_RANDOM))  # if there are too few, they are repeated
    for word_ids in np.column_stack(draws):
        yield unit(space.vectors(word_ids))
