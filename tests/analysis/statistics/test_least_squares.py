"""Weighted least squares, cluster scores and the debiased square."""

from itertools import combinations

import numpy as np
import pytest

from robustgram.analysis.statistics.cluster_robust import cluster_scores, squared_length_of_fit
from robustgram.analysis.statistics.least_squares import Fit

import reference.least_squares
import reference.noise
from batches import alike_words, assert_close, assert_close_and_padded
from reference.least_squares import indicators


def test_the_fit_of_the_controls_follows_the_reference(batch):
    fit = batch.control_fit
    columns = indicators(batch.groups)
    partialled_out = fit.partial_out(columns)
    for word in batch.words:
        basis = fit.basis[word.rows]
        assert_close(basis @ basis.T, word.H_Z, 1e-10)
        assert_close(fit.residuals[word.rows], word.Y - word.H_Z @ word.Y)
        X = word.scaled(columns[word.rows])
        assert_close(partialled_out[word.rows], X - word.H_Z @ X, 1e-10)


def test_the_fit_of_a_term_follows_the_reference(batch):
    """The groups' indicators are collinear with the constant, and some words lack some groups."""
    columns = indicators(batch.groups)
    fit, estimator_weights = batch.control_fit.add_columns(columns)
    coefficients = fit.estimates(estimator_weights)
    for word in batch.words:
        C_beta, H = reference.least_squares.fit_term(word.scaled(columns[word.rows]), word.H_Z)
        assert_close(estimator_weights[word.rows], C_beta, 1e-10)
        assert_close(coefficients[word.number], C_beta.T @ word.Y)
        assert_close(fit.residuals[word.rows], word.Y - H @ word.Y)


def test_a_column_that_the_controls_determine_gets_the_coefficient_zero(batch):
    _, estimator_weights = batch.control_fit.add_columns(np.full((len(batch.groups), 1), 1e6))
    assert not estimator_weights.any()


def test_the_scores_and_the_debiased_square_follow_the_reference(batch):
    columns = indicators(batch.groups)
    fit, estimator_weights = batch.control_fit.add_columns(columns)
    scores, _ = cluster_scores(fit, estimator_weights)
    square = squared_length_of_fit(fit, estimator_weights)
    for word in batch.words:
        number = word.number
        C, H = reference.least_squares.fit_term(word.scaled(columns[word.rows]), word.H_Z)
        expected = reference.noise.cluster_scores(word, H, C)
        assert_close_and_padded(scores.vectors[number], expected.s.reshape(len(expected.s), -1))
        assert_close_and_padded(scores.weight_squares[number], expected.v)
        assert_close_and_padded(scores.adjustments[number], expected.a)

        expected = reference.noise.debiased_square(C.T @ word.Y, expected)
        squares = [square.raw[number], square.debiased[number]]
        assert_close(squares, [expected.debiased + expected.noise, expected.debiased])
        assert_close(square.degrees_of_freedom[number], expected.degrees_of_freedom)
        assert_close_and_padded(square.influences[number], expected.influences)


def test_a_block_that_is_fitted_exactly_or_has_no_weight_gets_no_score():
    """Block 0 is a stratum with both sides, and block 1 is a stratum with only one."""
    blocks = np.array([0, 0, 1, 1, 2, 3, 4, 5])
    strata = np.array([0, 0, 1, 1, 2, 2, 2, 2])
    columns = np.array([[1, 0, 1, 1, 0, 0, 0, 0], [0, 0, 0, 0, 1, 1, 0, 0]], float).T
    y = np.random.default_rng(0).normal(size=(8, 3))
    fit, estimator_weights = Fit.of_means(alike_words([y], blocks), strata).add_columns(columns)
    scores, _ = cluster_scores(fit, estimator_weights)

    word = reference.least_squares.Word(y, np.ones(8), blocks)
    H_Z = reference.least_squares.hat_matrix(indicators(strata))
    C, H = reference.least_squares.fit_term(columns, H_Z)
    expected = reference.noise.cluster_scores(word, H, C)
    assert_close(expected.a, [0, 0, *[np.sqrt(2)] * 4])
    assert_close(scores.adjustments[0], expected.a)
    assert_close(scores.vectors[0], expected.s.reshape(6, -1))


def test_the_degrees_of_freedom_are_at_least_one():
    observations = alike_words(np.ones((1, 2, 1)), weights=np.array([1.0, 9.0]))
    fit = Fit.of_means(observations)
    assert squared_length_of_fit(fit, fit.root_weights[:, None] / 10).degrees_of_freedom == [1]


def test_the_influences_are_near_those_of_a_real_jackknife():
    """The debiased square of a mean is the mean product of two different observations."""

    def mean_product(vectors):
        return np.mean([a @ b for a, b in combinations(vectors, 2)])

    n = 30
    y = np.random.default_rng(0).normal(size=(n, 40)) + 0.2
    square = squared_length_of_fit(Fit.of_means(alike_words([y])), np.full((n, 1), 1 / n))
    assert_close(square.debiased[0], mean_product(y))
    without_one = np.array([mean_product(np.delete(y, row, axis=0)) for row in range(n)])
    jackknife = np.sqrt((n - 1) / n) * (without_one.mean() - without_one)
    assert_close(square.influences[0], jackknife, 0.01)


def test_a_fit_is_weighted_least_squares_with_cluster_robust_noise():
    """The whole design is fitted at once here, with no partialling out."""
    random = np.random.default_rng(0)
    strata = np.arange(24) % 3
    blocks = np.arange(24) // 2
    weights = random.uniform(1, 3, 24)
    y = random.normal(size=(2, 24, 6))
    control, x = random.normal(size=(2, 24, 1))
    fit = Fit.of_means(alike_words(y, blocks, weights), np.tile(strata, 2))
    fit = fit.controlling_for(np.tile(control, (2, 2)))
    fit, estimator_weights = fit.add_columns(np.tile(x, (2, 1)))
    slopes = fit.estimates(estimator_weights)[:, 0]
    square = squared_length_of_fit(fit, estimator_weights)

    root_weights = np.sqrt(weights)[:, None]
    design = root_weights * np.column_stack([x, control, np.eye(3)[strata]])
    slope_weights = np.linalg.pinv(design)[0]
    hat = design @ np.linalg.pinv(design)
    for word, Y in enumerate(root_weights * y):
        slope = slope_weights @ Y
        np.testing.assert_allclose(slopes[word], slope, atol=1e-5)
        noise = 0
        for block in range(12):
            c = slope_weights * (blocks == block)
            noise += c @ c / (c @ c - c @ hat @ c) * np.sum((c @ (Y - hat @ Y)) ** 2)
        assert square.debiased[word] == pytest.approx(slope @ slope - noise, abs=1e-5)
