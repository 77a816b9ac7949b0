"""Group means and their cosines, the reference range, pooled words and stable neighbours."""

from itertools import combinations

import numpy as np
import pytest
from scipy.stats import t

from robustgram.analysis.statistics.effects import RIDGE
from robustgram.analysis.statistics.fixed_effects import pool_words
from robustgram.analysis.statistics.group_means import Trajectory
from robustgram.analysis.statistics.moderation import prior_degrees
from robustgram.analysis.statistics.reference_range import ReferenceWords
from robustgram.analysis.statistics.stable_ranks import MULTIPLIERS, stays_on_top
from robustgram.analysis.statistics.trends import ReferenceTrends, Trend, judge_trend
from robustgram.runtime.arrays import unit

import reference.traces
from batches import DIM, alike_words, assert_close, group_means
from reference.least_squares import Word
from reference.noise import half_width

_RANDOM = np.random.default_rng(0)
TO_MODEL = _RANDOM.normal(size=(DIM, 3)).astype(np.float32)
DIRECTIONS = unit(_RANDOM.normal(size=(2, 3)).astype(np.float32))
YEARS = np.array([1800, 1810, 1850, 1860, 1900, 1990], float)
NO_REFERENCES = ReferenceTrends([])


def assert_trace_agrees(observations, word, groups, years, controls=None):
    """`groups` has each observation's group, and `years` has each group's value or NaN."""
    means = group_means(observations, groups, TO_MODEL, controls)
    present_groups = np.unique(groups)
    assert np.array_equal(means.trajectory.groups, present_groups)
    cosines = means.trajectory.cosines(DIRECTIONS)
    half_widths = means.half_widths(DIRECTIONS)
    years = years[present_groups]
    trends = judge_trend(means.trend(years), DIRECTIONS, NO_REFERENCES)

    for column, d in enumerate(DIRECTIONS):
        expected = reference.traces.group_cosines(word, groups, TO_MODEL, d, controls)
        expected_cosines = np.array([group.cosine for group in expected])
        assert cosines[:, column] == pytest.approx(expected_cosines.clip(-1, 1), abs=2e-5)
        assert_close(half_widths[:, column], reference.traces.moderated_half_widths(expected), 1e-4)

        counted = np.flatnonzero(~np.isnan(years))
        change, V, nu = reference.traces.trend([expected[j] for j in counted], years[counted])
        assert trends.change[column] == pytest.approx(change, rel=1e-4, abs=1e-5)
        if abs(expected_cosines).max() < 1:  # beyond that, only a cosine's influences are clipped
            half = half_width(V, nu)
            actual = [trends.low[column], trends.high[column]]
            assert_close(actual, [change - half, change + half], 1e-4)
            p = max(2 * t.sf(abs(change) / np.sqrt(V), nu), 1e-10)
            assert trends.p[column] == pytest.approx(p, rel=1e-3, abs=0)


def test_the_means_of_groups_and_their_scores_follow_the_reference(batch):
    for word in batch.words[::2]:
        means = group_means(batch.observations.of_word(word.number), word.groups, TO_MODEL)
        for row, j in enumerate(np.unique(word.groups)):
            c, scores = reference.traces.group_mean(word, word.groups, j)
            assert_close(means.means[row], c @ word.Y)
            assert_close(means.scores[row], scores.s[:, 0])


def test_cosines_with_controls_held_fixed_follow_the_reference(batch):
    for word in batch.words[1:4]:
        observations = batch.observations.of_word(word.number)
        controls = np.column_stack([word.controls, batch.ages[word.rows] ** 3])
        assert_trace_agrees(observations, word, word.groups, YEARS, controls)


def test_a_group_with_one_cluster_takes_its_noise_from_the_others():
    blocks = np.array([0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9])
    groups = np.array([1, 1, 1, 0, 0, 0, 0, 0, 2, 2, 2, 2])
    y = 0.5 * np.random.default_rng(0).normal(size=(12, DIM)) + 1
    observations = alike_words([y], blocks)
    assert_trace_agrees(observations, Word(y, np.ones(12), blocks), groups, YEARS)
    assert (group_means(observations, groups, TO_MODEL).half_widths(DIRECTIONS) > 0).all()


def test_the_parts_of_a_trend_add_up_to_it(batch):
    word = batch.words[2]
    means = group_means(batch.observations.of_word(2), word.groups, TO_MODEL)
    parts = means.parts_of_trend(DIRECTIONS, YEARS)
    assert_close(parts.sum(axis=0), means.trend(YEARS).change @ DIRECTIONS.T, 1e-4)


def test_a_trend_is_judged_among_the_reference_words_as_in_the_reference():
    random = np.random.default_rng(0)
    changes = random.normal(size=(60, 3)).astype(np.float32)
    spreads = random.uniform(0.01, 0.15, (60, 1, 1))
    influences = (spreads * random.normal(size=(60, 64, 3))).astype(np.float32)
    trends = [Trend(*pair, degrees_of_freedom=9) for pair in zip(changes, influences, strict=True)]
    references = ReferenceTrends(trends)
    for row, trend in enumerate(trends):
        figures = judge_trend(trend, DIRECTIONS, references, own_row=row)
        for column, d in enumerate(DIRECTIONS):
            along = changes @ d
            V = np.sum((influences @ d) ** 2, axis=1)
            others = np.arange(60) != row
            expected = reference.traces.trend_p(along[row], V[row], 9, along[others], V[others])
            assert [figures.p[column], figures.usual[column]] == pytest.approx(expected, rel=1e-4)


def test_cosines_with_their_intervals_and_trends_follow_the_reference(batch):
    for word in batch.words:
        observations = batch.observations.of_word(word.number)
        assert_trace_agrees(observations, word, word.groups, YEARS)


def test_a_group_with_a_far_value_does_not_count_in_a_trend(batch):
    word = batch.words[2]
    years = np.append(YEARS[:-1], np.nan)
    assert_trace_agrees(batch.observations.of_word(2), word, word.groups, years)


def test_groups_with_few_clusters_borrow_what_the_others_have():
    """Each group can borrow 2 degrees of freedom at most, and the trend is left with under 1."""
    blocks = np.array([0, 0, 1, 1, 2])
    groups = np.array([0, 1, 0, 1, 1])
    y = np.random.default_rng(0).normal(size=(5, DIM)) + 1
    assert_trace_agrees(alike_words([y], blocks), Word(y, np.ones(5), blocks), groups, YEARS)


def test_the_cosine_of_a_group_has_a_debiased_length_and_a_t_interval():
    y = np.random.default_rng(0).normal(size=(6, 8)) + 2 * (np.arange(8) > 0)
    y[:, 0] -= y[:, 0].mean()
    axes = np.eye(8, dtype=np.float32)
    means = group_means(alike_words([y]), np.zeros(6, int), axes)
    length = np.sqrt(np.mean([a @ b for a, b in combinations(y, 2)]) + RIDGE / 2)
    np.testing.assert_allclose(means.trajectory.cosines(axes), [y.mean(axis=0) / length], atol=1e-5)
    half = t.ppf(0.975, 5) * np.sqrt(y[:, 0].var(ddof=1) / 6) / length
    assert means.half_widths(axes)[0, 0] == pytest.approx(half, rel=1e-4)


def test_clusters_that_agree_by_luck_borrow_the_doubt_of_other_groups():
    vectors = np.random.default_rng(0).normal(size=(1, 30, 8)) + 1
    vectors[0, :3] = 1
    axes = np.eye(8, dtype=np.float32)
    half = group_means(alike_words(vectors), np.arange(30) // 3, axes).half_widths(axes)
    assert (half[0] > 0.5 * np.median(half, axis=0)).all()


@pytest.mark.parametrize("true_degrees", [4, 20])
def test_the_degrees_of_freedom_of_the_groups_variances_are_found(true_degrees):
    random = np.random.default_rng(0)
    degrees = np.tile([0, 1, 4, 30], 5)
    true_variances = true_degrees / random.chisquare(true_degrees, (20, 500))
    luck = random.chisquare(degrees.clip(1)[:, None], (20, 500)) / degrees.clip(1)[:, None]
    assert prior_degrees(true_variances * luck, degrees) == pytest.approx(true_degrees, rel=0.15)
    assert prior_degrees(luck, degrees) > 200


@pytest.mark.parametrize("n_words", [0, 15, 60])
def test_the_reference_range_follows_the_reference(n_words):
    random = np.random.default_rng(0)
    chances = [0.9, 0.1, 0.5, 0.7, 0.4]  # that a word has a figure in each group
    W = random.uniform(1, 9, (n_words, 5)) * (random.random((n_words, 5)) < chances)
    unit_means = (0.6 * random.normal(size=(n_words, 5, 3))).astype(np.float32)
    trajectories = []
    for W_r, means in zip(W, unit_means, strict=True):
        groups = np.flatnonzero(W_r)
        trajectories.append(Trajectory(groups, W_r[groups], means[groups]))
    traced_means = unit(random.normal(size=(4, 3)).astype(np.float32))
    traced = Trajectory(np.array([0, 1, 3, 4]), np.array([1.0, 2, 5, 3]), traced_means)

    ends = ReferenceWords(trajectories, 5).range_around(traced, DIRECTIONS)
    assert np.isfinite(ends).any() == (n_words == 60)
    for column, d in enumerate(DIRECTIONS):
        own_mean = np.average(traced_means @ d, weights=traced.weights)
        cosines = np.clip(unit_means @ d, -1, 1)
        for row, j in enumerate(traced.groups):
            expected = reference.traces.reference_range(own_mean, cosines, W, j)
            assert_close(ends[:, row, column], expected)


@pytest.mark.parametrize("n_words", [19, 20])
def test_a_reference_range_needs_twenty_words(n_words):
    trajectory = Trajectory(np.arange(2), np.ones(2), DIRECTIONS)
    ends = ReferenceWords([trajectory] * n_words, 2).range_around(trajectory, DIRECTIONS)
    assert np.isfinite(ends).all() == (n_words == 20)


def test_pooled_words_follow_the_reference(batch):
    observations = batch.observations
    pooled, members = pool_words(observations, batch.groups)
    y = np.vstack([word.y for word in batch.words])
    w = observations.weights
    expected = reference.traces.without_word_effects(y, w, observations.words, batch.groups)

    assert pooled.n_words == 1
    assert not pooled.words.any()
    order = np.lexsort((observations.clusters, observations.blocks))
    assert_close(pooled.vectors, expected[order])
    assert np.array_equal(members, observations.batch_indices[observations.words[order]])
    assert np.array_equal(pooled.weights, w[order])
    assert np.array_equal(pooled.documents, observations.documents[order])


@pytest.mark.parametrize("n_blocks", [7, 64])
def test_stable_neighbours_follow_the_reference(n_blocks):
    random = np.random.default_rng(0)
    means = random.normal(size=(40, 8))
    scores = 0.2 * random.normal(size=(40, n_blocks, 8)) / np.sqrt(n_blocks)
    words = random.normal(size=(20, 8))
    candidates = words[np.argsort(-means @ words.T)]  # (40, 20, 8), with the nearest first

    similarities = np.einsum("md,mcd->mc", means, candidates).astype(np.float32)
    similarity_scores = np.einsum("mgd,mcd->mgc", scores, candidates).astype(np.float32)
    is_stable = stays_on_top(similarities, similarity_scores, 5)
    for row, b in enumerate(means):
        expected = reference.traces.stable_neighbours(
            b, scores[row], candidates[row], MULTIPLIERS, 5
        )
        assert is_stable[row].tolist() == expected.tolist()
    assert 0.2 < is_stable.mean() < 0.8


def test_the_multipliers_have_the_variance_of_a_difference_between_two_samples():
    assert MULTIPLIERS.shape == (100, 64)
    assert MULTIPLIERS.mean() == pytest.approx(0, abs=0.05)
    assert MULTIPLIERS.var() == pytest.approx(2, abs=0.1)
