"""The effect of a term, its contrasts and its interval."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from robustgram.analysis.statistics.effects import (
    RIDGE,
    estimate_effects,
    level_contrasts,
    lower_ends,
)
from robustgram.analysis.statistics.least_squares import Fit
from robustgram.analysis.statistics.splits import Splitter

import reference.effects
from batches import alike_words, assert_close, assert_close_and_padded
from reference.least_squares import Word, hat_matrix, indicators

# The four levels of an interaction of two factors, each with two levels.
MAIN_EFFECTS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], float)


def assert_effects_agree(batch, columns, columns_at_levels, shares, main_effects):
    """`columns_at_levels` (n_levels, n_columns) is the same for all words, unlike the `shares`."""
    contrasts = level_contrasts(shares, main_effects)
    tiled_levels = np.tile(columns_at_levels, (len(batch.words), 1, 1))
    effects = estimate_effects(batch.control_fit, columns, tiled_levels, contrasts)
    assert effects.is_estimable.sum() >= len(batch.words) - 2

    for word in batch.words:
        number = word.number
        K = reference.effects.contrasts(shares[number], main_effects)
        assert_close(contrasts[number], K, 1e-10)
        term = (word, word.H_Z, columns[word.rows], columns_at_levels, K)
        assert effects.is_estimable[number] == reference.effects.is_estimable(*term)
        if not effects.is_estimable[number]:
            continue

        expected = reference.effects.effect(*term)
        for name in ("size", "unclipped_size", "half_width", "high", "distance", "signal", "noise"):
            actual = getattr(effects, name)[number]
            assert actual == pytest.approx(getattr(expected, name), rel=2e-5, abs=2e-6), name
        assert_close(effects.level_vectors[number], expected.level_vectors)
        assert_close(effects.contrast_weights[word.rows], expected.contrast_weights, 1e-10)
        for level in np.flatnonzero(shares[number]):
            level_scores = expected.level_scores[:, level] / np.linalg.norm(K[level])
            assert_close_and_padded(effects.level_scores[number, level], level_scores)


def shares_of_levels(batch, columns):
    """Each word's share of weight (n_words, n_levels) in each of the indicator `columns`."""
    return np.array([word.w @ columns[word.rows] / word.w.sum() for word in batch.words])


@pytest.mark.parametrize("n_levels", [2, 6])
def test_the_effect_of_a_factor_follows_the_reference(batch, n_levels):
    columns = indicators(batch.groups * n_levels // 6)
    shares = shares_of_levels(batch, columns)
    assert_effects_agree(batch, columns, np.eye(n_levels), shares, np.zeros((n_levels, 0)))


def test_the_effect_of_a_slope_follows_the_reference(batch):
    years = batch.groups[:, None].astype(float)
    shares = np.full((len(batch.words), 2), 0.5)
    assert_effects_agree(batch, years, np.array([[0.5], [4.5]]), shares, np.zeros((2, 0)))


def test_the_effect_of_an_interaction_follows_the_reference(batch):
    cells = indicators(2 * (batch.groups // 3) + (batch.ages > 0.5))
    columns = np.hstack([cells @ MAIN_EFFECTS, cells])
    columns_at_levels = np.hstack([MAIN_EFFECTS, np.eye(4)])
    shares = shares_of_levels(batch, cells)
    assert_effects_agree(batch, columns, columns_at_levels, shares, MAIN_EFFECTS)


def test_the_lower_ends_follow_the_reference():
    random = np.random.default_rng(0)
    sizes, half_widths = random.exponential(0.3, (2, 200))
    sizes[:10] = 0
    needed_shares = np.where(sizes > 0, random.uniform(0, 1.5, 200).clip(max=1), 1)
    ends = lower_ends(sizes, half_widths, needed_shares)
    expected = list(map(reference.effects.lower_end, sizes, half_widths, needed_shares * sizes))
    assert_close(ends, expected, 1e-9)
    assert np.array_equal(ends > 0, needed_shares < 1)


def test_an_interaction_has_the_contrast_of_a_difference_of_differences_or_none():
    shares = np.array([[0.1, 0.2, 0.3, 0.4], [0.5, 0.2, 0.3, 0]])
    complete, incomplete = level_contrasts(shares, MAIN_EFFECTS)
    difference = np.array([1, -1, -1, 1]) / 2
    assert_close(complete @ complete.T, np.outer(difference, difference), 1e-10)
    assert not incomplete.any()


def test_without_debiasing_the_effect_is_a_ratio_of_sums_over_pairs_of_levels(batch):
    columns = indicators(batch.groups)
    shares = shares_of_levels(batch, columns)
    levels = np.tile(np.eye(6), (len(shares), 1, 1))
    contrasts = level_contrasts(shares, np.zeros((6, 0)))
    effects = estimate_effects(batch.control_fit, columns, levels, contrasts)
    for word in batch.words:
        p = shares[word.number]
        m = effects.level_vectors[word.number]
        numerator = 0
        denominator = 0
        for a, b in combinations(range(6), 2):
            numerator += p[a] * p[b] * np.sum((m[a] - m[b]) ** 2)
            denominator += p[a] * p[b] * (m[a] @ m[a] + m[b] @ m[b] + RIDGE * word.mean_square)
        assert_close(effects.distance[word.number], numerator / denominator)


def test_the_effect_comes_from_pairs_of_different_documents():
    is_first = np.repeat([1, 0], [5, 9])
    vectors = np.random.default_rng(0).normal(size=(3, 14, 16)) + 1
    vectors[:, :5, :8] += 2
    fit = Fit.of_means(alike_words(vectors))
    effects = Splitter(fit, np.tile(1 - is_first, 3), 2, ordered=False).effects(np.zeros(3, int))
    for word, y in enumerate(vectors):
        aa = np.mean([u @ v for u, v in combinations(y[:5], 2)])
        bb = np.mean([u @ v for u, v in combinations(y[5:], 2)])
        a = y[:5].mean(axis=0)
        b = y[5:].mean(axis=0)
        size = (aa + bb - 2 * a @ b) / (aa + bb + RIDGE)
        distance = (a - b) @ (a - b) / (a @ a + b @ b + RIDGE)
        assert effects.size[word] == pytest.approx(size, abs=1e-5)
        assert effects.distance[word] == pytest.approx(distance, abs=1e-5)


@pytest.mark.parametrize("shares", [[0.9, 0.1], [0.5, 0.3, 0.2], [0.2] * 5])
def test_unrelated_levels_have_an_effect_of_one_whatever_their_number_and_shares(shares):
    n_levels = len(shares)
    columns = np.repeat(np.eye(n_levels), np.multiply(shares, 60).astype(int), axis=0)
    levels = np.eye(n_levels)[None]
    contrasts = level_contrasts(np.array([shares]), np.zeros((n_levels, 0)))
    fit = Fit.of_means(replace(alike_words([columns]), mean_squares=np.zeros(1)))
    assert estimate_effects(fit, columns, levels, contrasts).size == pytest.approx([1], abs=1e-5)


def test_a_term_that_the_controls_determine_in_part_is_not_estimable():
    columns = np.repeat(np.eye(5), 12, axis=0)
    contrasts = level_contrasts(np.full((1, 5), 0.2), np.zeros((5, 0)))
    fit = Fit.of_means(alike_words([columns])).controlling_for(columns[:, :2])
    assert not estimate_effects(fit, columns, np.eye(5)[None], contrasts).is_estimable[0]

    word = Word(columns, np.ones(60), np.arange(60))
    H_Z = hat_matrix(np.column_stack([np.ones(60), columns[:, :2]]))
    assert not reference.effects.is_estimable(word, H_Z, columns, np.eye(5), contrasts[0])
