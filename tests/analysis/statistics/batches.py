"""Made-up batches of words, each in two forms: for the fast code, and for the plain reference.

The words of a batch differ in everything that the fast code has to pad: their numbers of
observations, and the blocks, strata and groups in which they occur.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from robustgram.analysis.numeric.sizes import N_BLOCKS
from robustgram.analysis.statistics.baseline import RandomUses, fit_baseline
from robustgram.analysis.statistics.group_means import GroupMeans
from robustgram.analysis.statistics.least_squares import Fit
from robustgram.analysis.statistics.mean_estimates import adjusted_means, plain_means
from robustgram.analysis.statistics.observations import Observations, without_baseline
from robustgram.analysis.statistics.score_bootstrap import random_signs
from robustgram.runtime.parallel import Team

import reference.baseline
import reference.score_bootstrap
from reference.least_squares import Word, hat_matrix, indicators

DIM = 5
N_STRATA = 4
N_DRAWS = 20


@dataclass(frozen=True)
class Case:
    """A kind of corpus and question."""

    name: str
    n_documents: int
    n_clusters: int
    n_groups: int = 6
    has_strata: bool = False
    has_controls: bool = False  # three numeric columns, of which one is the sum of the others
    has_baseline: bool = False

    def __str__(self):
        return self.name


PLAIN = Case("plain", n_documents=60, n_clusters=60)
STRATA = Case("strata", n_documents=90, n_clusters=14, has_strata=True)
BASELINE = Case("baseline", n_documents=72, n_clusters=20, has_baseline=True)
MERGED = Case(
    "merged blocks",
    n_documents=150,
    n_clusters=100,
    has_strata=True,
    has_controls=True,
    has_baseline=True,
)
CASES = [PLAIN, STRATA, BASELINE, MERGED]


def assert_close(actual, expected, tolerance=2e-5):
    """Compare to within a share of the largest expected entry, as single precision allows."""
    expected = np.asarray(expected)
    largest = np.max(abs(expected), where=np.isfinite(expected), initial=0)
    assert np.shape(actual) == expected.shape
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * largest + 1e-12)


def assert_close_and_padded(actual, expected, tolerance=2e-5):
    """The first rows of `actual` are the `expected` ones, and any others are zeros."""
    assert_close(actual[: len(expected)], expected, tolerance)
    assert not actual[len(expected) :].any()


def check_evidence(actual, word, H, C, n_uses):
    """Compare a word's `Evidence` with the reference's, and return the latter.

    The word's `n_uses` pick the row of signs by which its draws are multiplied.
    """
    table = random_signs()
    signs = table[:N_DRAWS] * table[-1 - int(n_uses)]
    expected = reference.score_bootstrap.score_bootstrap(word, H, C, signs)
    assert_close([actual.statistic, *actual.null_statistics], [expected.z, *expected.null_z], 2e-4)
    assert_close(actual.ratio, expected.t, 5e-4)
    assert_close(actual.n_pairs, expected.P)
    assert_close(actual.chance_of_agreement, expected.chance_of_agreement, 1e-4)
    return expected


def alike_words(vectors, blocks=None, weights=None):
    """The `Observations` of `vectors` (n_words, n, dim), with the same blocks and weights (n,)."""
    n_words, n, dim = np.shape(vectors)
    if blocks is None:
        blocks = np.arange(n)
    if weights is None:
        weights = np.ones(n)
    return Observations(
        vectors=np.reshape(vectors, (-1, dim)).astype(np.float32),
        weights=np.tile(weights, n_words),
        n_uses=np.ones(n_words * n),
        scatters=np.zeros(n_words * n),
        documents=np.tile(np.arange(n), n_words),
        clusters=np.tile(blocks, n_words),
        blocks=np.tile(blocks, n_words),
        words=np.repeat(np.arange(n_words), n),
        batch_indices=np.arange(n_words),
        mean_squares=np.ones(n_words),
    )


def group_means(observations, groups, to_model, controls=None):
    """One word's `GroupMeans`, with any `controls` (n_observations, n_controls) held fixed."""
    _, numbers = np.unique(groups, return_inverse=True)
    if controls is None:
        estimates = plain_means(observations, numbers)
    else:
        estimates = adjusted_means(Fit.of_means(observations).controlling_for(controls), numbers)
    return GroupMeans(observations, groups, estimates, to_model)


class Documents:
    """The documents of a corpus. Every array has a row for each, sorted by block and cluster."""

    def __init__(self, case, random):
        n = case.n_documents
        clusters = np.arange(n) % case.n_clusters
        self.clusters = clusters[np.lexsort((clusters, clusters % N_BLOCKS))]
        self.blocks = self.clusters % N_BLOCKS
        self.groups = random.permutation(n) % case.n_groups
        self.strata = random.integers(N_STRATA, size=n)
        self.ages = random.random(n)
        self.controls = np.column_stack([self.ages, self.ages**2, self.ages + self.ages**2])

        # What all the words of a document share: its author's habits, and the language of its time.
        habits = 0.3 * random.normal(size=(case.n_clusters, DIM))
        language = 0.3 * random.normal(size=(case.n_groups, DIM))
        self.subjects = habits[self.clusters] + language[self.groups]

        # The baseline's sparse design has a constant, the groups and a spline with two knots.
        zeros = np.zeros(n, np.int64)
        first_knot = zeros + 1 + case.n_groups
        self.entry_columns = np.column_stack([zeros, 1 + self.groups, first_knot, first_knot + 1])
        self.entry_values = np.column_stack([zeros + 1, zeros + 1, 1 - self.ages, self.ages])
        self.design = np.zeros((n, case.n_groups + 3))
        np.put_along_axis(self.design, self.entry_columns, self.entry_values, axis=1)


def random_uses(documents, random):
    """Some uses of any word. Some documents have none, and some uses have no context."""
    n_uses = 4 * len(documents.groups)
    owners = random.integers(len(documents.groups), size=n_uses)
    vectors = documents.subjects[owners] + 0.2 * random.normal(size=(n_uses, DIM))
    vectors[::17] = 0
    return RandomUses(vectors.astype(np.float32), owners, documents.blocks[owners])


def both_baselines(documents, uses):
    """The fast `Baseline`, which gets its uses in two batches, and the reference's γ and Γ."""
    batches = [RandomUses(*(array[start::2] for array in uses)) for start in (0, 1)]
    with Team(1) as team:
        fast = fit_baseline(documents.entry_columns, documents.entry_values, batches, DIM, team)
    design = documents.design[uses.documents]
    gamma, scores = reference.baseline.fit_baseline(design, uses.vectors.astype(float), uses.blocks)
    return fast, gamma, scores


@dataclass(frozen=True)
class _Recipe:
    occurs: np.ndarray  # (n_documents,)
    change: float = 0.0  # of the word's vector, between the early and the late groups
    mean: float = 1.0
    noise: float = 0.4
    follows_subjects: bool = True


def _recipes(case, documents, random):
    everywhere = np.ones(case.n_documents, bool)
    luck = random.permutation(case.n_documents) / case.n_documents
    period = documents.groups * 6 // case.n_groups
    return [
        _Recipe(luck < 0.3, change=0.5),
        _Recipe(everywhere),
        _Recipe(everywhere, change=1.5),
        _Recipe((period != 2) & (period != 3), change=0.6),
        _Recipe((documents.strata % 2 == 1) & (period > 0), change=0.4),
        _Recipe(documents.blocks % 3 == 1, change=0.3, follows_subjects=False),
        _Recipe(luck > 0.4, change=0.1, noise=0.05),
        _Recipe(luck > 0.7, mean=0, noise=1.5, follows_subjects=False),
        _Recipe(luck < 0.6, change=3, mean=0),
    ]


def _observations(case, documents, random):
    late = np.where(documents.groups >= case.n_groups / 2, 0.5, -0.5)
    vectors = []
    owners = []
    for recipe in _recipes(case, documents, random):
        y = recipe.noise * random.normal(size=(case.n_documents, DIM))
        y += recipe.mean * random.normal(size=DIM)
        y += recipe.change * np.outer(late, random.normal(size=DIM))
        if recipe.follows_subjects:
            y += documents.subjects
        vectors.append(y[recipe.occurs])
        owners.append(np.flatnonzero(recipe.occurs))
    n_words = len(owners)
    words = np.repeat(np.arange(n_words), [len(rows) for rows in owners])
    owners = np.concatenate(owners)
    return Observations(
        vectors=np.vstack(vectors).astype(np.float32),
        weights=random.uniform(0.3, 3, len(words)),
        n_uses=random.integers(1, 5, len(words)).astype(float),
        scatters=np.zeros(len(words)),
        documents=owners,
        clusters=documents.clusters[owners],
        blocks=documents.blocks[owners],
        words=words,
        batch_indices=2 * np.arange(n_words),
        mean_squares=random.uniform(0.5, 4, n_words),
    )


@dataclass(kw_only=True)
class BatchWord(Word):
    """A word for the reference, with its part of the design."""

    number: int
    rows: np.ndarray  # (n,): the word's rows in the batch
    groups: np.ndarray  # (n,)
    controls: np.ndarray  # (n, n_controls): a constant or the strata, and any numeric controls

    @property
    def H_Z(self):
        return hat_matrix(self.scaled(self.controls))


@dataclass(frozen=True)
class Batch:
    """The arrays have a row for each of the `observations`. Tests must not change them."""

    case: Case
    observations: Observations
    control_fit: Fit
    groups: np.ndarray
    strata: np.ndarray
    ages: np.ndarray
    words: list[BatchWord]


@cache
def make_batch(case, seed=0):
    random = np.random.default_rng(seed)
    documents = Documents(case, random)
    observations = _observations(case, documents, random)
    owners = observations.documents
    y = observations.vectors.astype(float)

    baseline_scores = None
    if case.has_baseline:
        baseline, gamma, baseline_scores = both_baselines(documents, random_uses(documents, random))
        observations = without_baseline(observations, baseline)
        y -= documents.design[owners] @ gamma

    strata = documents.strata[owners]
    numeric = documents.controls[owners] if case.has_controls else np.zeros((len(owners), 0))
    fit = Fit.of_means(observations, strata if case.has_strata else None).controlling_for(numeric)
    constants = indicators(strata) if case.has_strata else np.ones((len(owners), 1))
    controls = np.hstack([constants, numeric])

    groups = documents.groups[owners]
    words = []
    for number in range(observations.n_words):
        rows = np.flatnonzero(observations.words == number)
        word = BatchWord(
            y=y[rows],
            w=observations.weights[rows],
            blocks=observations.blocks[rows],
            mean_square=observations.mean_squares[number],
            baseline_design=documents.design[owners[rows]],
            baseline_scores=baseline_scores,
            number=number,
            rows=rows,
            groups=groups[rows],
            controls=controls[rows],
        )
        words.append(word)
    return Batch(case, observations, fit, groups, strata, documents.ages[owners], words)


def with_groups(case, n_groups):
    return replace(case, name=f"{case}, {n_groups} groups", n_groups=n_groups)
