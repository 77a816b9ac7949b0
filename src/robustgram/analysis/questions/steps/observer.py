"""Turn the uses of words into the observations of a regression.

A unit is a document, or a passage that stands in for one. An observation is the mean vector of a
word's uses in one unit. The baseline is how the uses of all words differ between the groups, which
is subtracted so that only what is particular to the word is left.

An `Observer` joins three stages. The frame says which uses count, the embedder gives each use a
vector, and the statistics weigh the units' means and subtract the baseline.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ....runtime.arrays import Longs
from ....runtime.blas import one_blas_thread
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
from ...numeric.sums import squared_norms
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

# If every group gets a figure of its own, as in a trace, a word's sample may have this many uses
# for each group.
_USES_PER_GROUP = 100
_BASELINE_FACTOR = 50  # the baseline has so many times a word's uses, so that it adds little noise
_BASELINE_BATCH = 6000  # uses that are embedded at a time


@dataclass(frozen=True, eq=False)
class Observer:
    """Makes the observations of any words, for one design.

    An observer holds no study, so it can be sent to other machines with the words that they test.
    """

    frame: Frame
    embedder: Embedder
    baseline: Baseline | None  # None under --drift keep
    neighbours: NeighbourLister
    most_uses: int  # a word with more uses than this is sampled
    is_a_la_carte: bool  # with --transform, all uses weigh the same, as in the R package conText

    def sample(self, offsets: Longs) -> Longs:
        """Those of a word's token `offsets` that count, thinned out if there are very many."""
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
        scatters=means.square_sums - means.n_uses * squared_norms(means.vectors),
        documents=frame.units.first_documents[means.units],
        clusters=frame.unit_clusters[means.units],
        blocks=frame.unit_blocks[means.units],
        words=means.queries,
        batch_indices=np.arange(len(means.use_counts)),
        mean_squares=means.use_squares / means.use_counts.clip(1),
    )
    # Selecting copies every array, so it is done only if some unit or word has no usable use.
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

    `cut_documents` is for a question that gives every group a figure. A group with too few
    documents then gets passages of them as its units. A study keeps its last few observers.
    """
    recent_observers = study.embedder_cache.get(_recent_observers, study)
    key = (design.fingerprint, drift, cut_documents)
    return recent_observers.get(key, lambda: _make_observer(study, design, drift, cut_documents))


def _recent_observers(_: StudyData) -> Recent[Observer]:
    """An empty store. The study's cache calls this function once, and keeps what it returns."""
    return Recent(N_RECENT_DESIGNS)


def _make_observer(study: StudyData, design: Design, drift: Drift, cut_documents: bool) -> Observer:
    frame = frame_of(study, design, cut_documents)
    embedder = embedder_of(study)
    candidates = candidates_of(study)
    neighbours = NeighbourLister(candidates, Presence(frame, study.index, candidates.word_ids))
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

    # A word's weights depart from the baseline's only where a unit holds several of its uses.
    uses_per_unit = MOST_USES * frame.typical_unit_share()
    matrix = design.baseline_matrix(frame.log_unit_lengths() if uses_per_unit > 1 else None)
    dim = len(embedder.to_model)
    with Team(n_threads) as team, one_blas_thread():
        uses = team.map(embed, sample_tokens(frame, n_uses, _BASELINE_BATCH))
        return fit_baseline(matrix.columns, matrix.values, uses, dim, team)
