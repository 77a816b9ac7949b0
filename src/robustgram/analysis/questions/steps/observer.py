"""Turn the uses of words into the observations of a regression.

This joins three stages. The frame says which uses count, the measurements give a mean vector for
each unit, and the statistics weigh those means and subtract the corpus-wide baseline.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from ....runtime.arrays import Longs
from ....runtime.parallel import Team
from ...design.design import Design
from ...frame.building import N_RECENT_DESIGNS, frame_of
from ...frame.frame import Frame
from ...frame.presence import Presence
from ...frame.sampling import MOST_USES, sample_tokens, sample_uses
from ...measurements.embedders import embedder_of
from ...measurements.nearest_words import candidates_of
from ...measurements.protocol import Embedder
from ...measurements.unit_means import UnitMeans, measure_unit_means
from ...queries.query import Query
from ...statistics.baseline import Baseline, RandomUses, fit_baseline
from ...statistics.observations import (
    Observations,
    unweighted,
    weighted_by_cluster,
    weighted_by_unit,
    without_baseline,
)
from ...study.cache import Recent
from ...study.data import StudyData
from .arguments import Drift
from .neighbours import NeighbourLister

_USES_PER_GROUP = 100  # that a question with a figure for every group may look at
_BASELINE_FACTOR = 50  # the baseline has so many times a word's uses, so that it adds little noise
_BASELINE_BATCH = 6000  # uses


@dataclass(frozen=True, eq=False)
class Observer:
    """It holds no study, so it can be sent to other machines with the words that they test."""

    frame: Frame
    embedder: Embedder
    baseline: Baseline | None  # None under --drift keep
    neighbours: NeighbourLister
    most_uses: int  # that are looked at of one word
    is_a_la_carte: bool  # all uses count alike, as they do in conText

    def sample(self, offsets: Longs) -> Longs:
        """The token offsets of a word that are looked at."""
        # Without a baseline, conText's published figures can be matched, which needs every use.
        takes_every_use = self.is_a_la_carte and self.baseline is None
        return sample_uses(self.frame, offsets, None if takes_every_use else self.most_uses)

    def observe(self, queries: Sequence[Query], offsets_by_query: Sequence[Longs]) -> Observations:
        """An observation for each query and each unit in which it has a use with a context."""
        sampled_offsets = [self.sample(offsets) for offsets in offsets_by_query]
        means = measure_unit_means(self.frame, self.embedder, queries, sampled_offsets)
        observations = observations_of(means, self.frame)
        if self.frame.has_clusters:
            observations = weighted_by_cluster(observations)
        if self.baseline:
            observations = without_baseline(observations, self.baseline)
        return unweighted(observations) if self.is_a_la_carte else observations


def observations_of(means: UnitMeans, frame: Frame) -> Observations:
    """The weighted observations for the means that have a use with a context."""
    observations = Observations(
        vectors=means.vectors,
        weights=means.n_uses,
        n_uses=means.n_uses,
        documents=frame.units.first_documents[means.units],
        clusters=frame.unit_clusters[means.units],
        blocks=frame.unit_blocks[means.units],
        words=means.queries,
        batch_indices=np.arange(len(means.use_counts)),
        mean_squares=means.use_squares / means.use_counts.clip(1),
    )
    if not (means.n_uses.all() and means.use_counts.all()):
        observations = observations.select(means.n_uses > 0)
    kept_words = observations.batch_indices
    return weighted_by_unit(
        observations, means.use_squares[kept_words], means.use_counts[kept_words]
    )


def observer_of(
    study: StudyData, design: Design, drift: Drift, cut_documents: bool = False
) -> Observer:
    """The observer for a design. Making it may have to train the model, so check the frame first.

    `cut_documents` is for a question that has a figure for every group, as in `frame_of`.
    """
    recent_observers = study.embedder_cache.get(_recent_observers, study)
    key = (design.fingerprint, drift, cut_documents)
    return recent_observers.get(key, lambda: _make_observer(study, design, drift, cut_documents))


def _recent_observers(_: StudyData) -> Recent[Observer]:
    return Recent(N_RECENT_DESIGNS)


def _make_observer(study: StudyData, design: Design, drift: Drift, cut_documents: bool) -> Observer:
    frame = frame_of(study, design, cut_documents)
    embedder = embedder_of(study)
    neighbours = NeighbourLister(candidates_of(study), Presence(frame, study.index))
    most_uses = MOST_USES
    if cut_documents:
        most_uses = max(MOST_USES, _USES_PER_GROUP * frame.n_groups)

    baseline = None
    if drift == "remove":
        n_uses = most_uses if embedder.is_costly else _BASELINE_FACTOR * most_uses
        baseline = _fit_baseline(design, frame, embedder, n_uses, study.options.threads)
    is_a_la_carte = study.embedder_choice.is_a_la_carte
    return Observer(frame, embedder, baseline, neighbours, most_uses, is_a_la_carte)


def _fit_baseline(
    design: Design, frame: Frame, embedder: Embedder, n_uses: int, n_threads: int
) -> Baseline:
    """Regress about `n_uses` uses of any word on the design."""

    def embed(tokens: tuple[Longs, Longs]) -> RandomUses:
        offsets, documents = tokens
        blocks = frame.unit_blocks[frame.units.at(offsets)]
        return RandomUses(embedder.embed(offsets), documents, blocks)

    matrix = design.sparse_matrix()
    dim = len(embedder.to_model)
    with Team(n_threads) as team, threadpool_limits(1):
        uses = team.map(embed, sample_tokens(frame, n_uses, _BASELINE_BATCH))
        return fit_baseline(matrix.columns, matrix.values, uses, dim, team)
