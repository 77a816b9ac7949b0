"""The fast code against statsmodels, wherever that has the same estimator.

statsmodels fits one outcome, so it is run on each dimension of the vectors in turn.
"""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm, t
from statsmodels.regression.linear_model import OLS, WLS
from statsmodels.stats.meta_analysis import combine_effects
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from robustgram.analysis.statistics.baseline import RandomUses, fit_baseline
from robustgram.analysis.statistics.cluster_robust import (
    cluster_scores,
    noise_of_independent_uses,
    squared_length_of_fit,
)
from robustgram.analysis.statistics.discoveries import q_values
from robustgram.analysis.statistics.effects import estimate_effects, level_contrasts
from robustgram.analysis.statistics.fixed_effects import pool_words
from robustgram.analysis.statistics.least_squares import Fit
from robustgram.analysis.statistics.observations import weighted_by_cluster
from robustgram.analysis.statistics.shares import estimate_shares
from robustgram.analysis.statistics.splits import Splitter
from robustgram.runtime.parallel import Team

import reference.weights
from batches import DIM, PLAIN, STRATA, Case, alike_words, assert_close, group_means, make_batch
from reference.least_squares import indicators

AXES = np.eye(DIM, dtype=np.float32)


def fits_by_dimension(y, columns, weights, **options):
    return [WLS(outcome, columns, weights).fit(**options) for outcome in y.T]


def fits_with_controls(word, columns, **options):
    """The word's fits on the batch's `columns`, which come first, and then on its controls."""
    design = np.hstack([columns[word.rows], independent_columns(word.controls)])
    return fits_by_dimension(word.y, design, word.w, **options)


def independent_columns(columns):
    """As many columns as the rank, with the same span, since statsmodels wants a full rank."""
    left_vectors, _, _ = np.linalg.svd(columns, full_matrices=False)
    return left_vectors[:, : np.linalg.matrix_rank(columns)]


def two_columns(batch):
    """A term with a step and a slope."""
    return np.column_stack([batch.groups >= 3, batch.groups]).astype(float)


def test_coefficients_and_residuals_are_those_of_wls(batch):
    columns = two_columns(batch)
    fit, estimator_weights = batch.control_fit.add_columns(columns)
    coefficients = fit.estimates(estimator_weights)
    for word in batch.words:
        fits = fits_with_controls(word, columns)
        assert_close(coefficients[word.number].T, [result.params[:2] for result in fits])
        assert_close(fit.residuals[word.rows].T, [result.wresid for result in fits])


def test_with_one_observation_in_each_cluster_the_noise_is_hc2():
    batch = make_batch(Case("single", 60, 60, has_strata=True, has_controls=True))
    columns = two_columns(batch)
    square = squared_length_of_fit(*batch.control_fit.add_columns(columns))
    for word in batch.words:
        fits = fits_with_controls(word, columns, cov_type="HC2")
        noise = sum(np.sum(result.bse[:2] ** 2) for result in fits)
        assert_close(square.raw[word.number] - square.debiased[word.number], noise)


@pytest.mark.parametrize("case", [STRATA, Case("merged", 150, 100, has_controls=True)], ids=str)
def test_without_the_leverage_adjustment_the_scores_give_the_cluster_sandwich(case):
    batch = make_batch(case)
    columns = two_columns(batch)
    scores, _ = cluster_scores(*batch.control_fit.add_columns(columns))
    for word in batch.words:
        n_blocks = len(set(word.blocks))
        adjustments = scores.adjustments[word.number, :n_blocks, None]
        unadjusted = (scores.vectors[word.number, :n_blocks] / adjustments).reshape(-1, 2, DIM)
        sandwich = {"groups": word.blocks, "use_correction": False}
        fits = fits_with_controls(word, columns, cov_type="cluster", cov_kwds=sandwich)
        for dimension, result in enumerate(fits):
            s = unadjusted[:, :, dimension]
            assert_close(s.T @ s, result.cov_params()[:2, :2])


def test_with_one_use_in_each_block_the_baseline_is_ols_with_hc2():
    """The baseline's ridge of 1e-5 sets the tolerance."""
    random = np.random.default_rng(0)
    design = np.column_stack([np.ones(50), random.normal(size=(50, 2))])
    vectors = (random.normal(size=(50, DIM)) + 1).astype(np.float32)
    uses = RandomUses(vectors, documents=np.arange(50), blocks=np.arange(50))
    with Team(1) as team:
        baseline = fit_baseline(np.tile(np.arange(3), (50, 1)), design, [uses], DIM, team)
    for dimension in range(DIM):
        result = OLS(vectors[:, dimension].astype(float), design).fit(cov_type="HC2")
        assert_close(baseline.coefficients[:, dimension], result.params, 1e-4)
        s = baseline.scores[:, :, dimension]
        assert_close(s @ s.T, result.cov_params(), 1e-4)


def test_the_levels_are_predictions_and_their_contrast_is_that_of_a_t_test(batch):
    columns = two_columns(batch)
    levels = np.array([[0, 1], [1, 4.5]])
    n_words = len(batch.words)
    contrasts = level_contrasts(np.full((n_words, 2), 0.5), np.zeros((2, 0)))
    fit = batch.control_fit
    effects = estimate_effects(fit, columns, np.tile(levels, (n_words, 1, 1)), contrasts)
    differences = 2 * fit.estimates(effects.contrast_weights)[:, 0]  # the contrast is (½, −½)
    for word in batch.words:
        fits = fits_with_controls(word, columns)
        rows = np.tile(np.average(fits[0].model.exog, axis=0, weights=word.w), (2, 1))
        rows[:, :2] = levels
        assert_close(
            effects.level_vectors[word.number].T, [result.predict(rows) for result in fits]
        )
        expected = [result.t_test(rows[0] - rows[1]).effect.item() for result in fits]
        assert_close(differences[word.number], expected)


def test_a_gain_is_the_fall_in_the_residual_sum_of_squares_less_its_noise():
    """Without controls, the noise is ‖x̃‖² times the HC0 variance, from the null residuals."""
    batch = make_batch(PLAIN)
    gains = Splitter(batch.control_fit, batch.groups, 6, ordered=True).gains()
    side = (batch.groups <= 2)[:, None].astype(float)
    for word in batch.words:
        null_fits = fits_by_dimension(word.y, word.controls, word.w)
        fall = sum(result.ssr for result in null_fits)
        fall -= sum(result.ssr for result in fits_with_controls(word, side))
        x_tilde = WLS(side[word.rows, 0], word.controls, word.w).fit().wresid
        noise = sum(x_tilde**2 @ result.wresid**2 for result in null_fits) / (x_tilde @ x_tilde)
        assert gains[word.number, 2] == pytest.approx(fall - noise, abs=2e-5 * fall)


def test_group_means_are_wls_with_hc2_and_a_trend_is_a_wls_slope():
    batch = make_batch(PLAIN)
    word = batch.words[2]
    means = group_means(batch.observations.of_word(2), word.groups, AXES)
    fits = fits_by_dimension(word.y, indicators(word.groups), word.w, cov_type="HC2")
    assert_close(means.means.T, [result.params for result in fits])
    assert_close(np.sum(means.scores**2, axis=1).T, [result.bse**2 for result in fits])

    years = np.array([1800, 1810, 1850, 1860, 1900, 1990], float)
    line = np.column_stack([years, np.ones(6)])
    fits = fits_by_dimension(means.trajectory.unit_means, line, means.trajectory.weights)
    assert_close(means.trend(years).change, [190 * result.params[0] for result in fits])


def test_group_means_with_a_control_are_the_predictions_of_wls_at_its_mean():
    batch = make_batch(PLAIN)
    word = batch.words[2]
    ages = batch.ages[word.rows, None]
    means = group_means(batch.observations.of_word(2), word.groups, AXES, controls=ages)
    design = np.hstack([indicators(word.groups), ages - np.average(ages[:, 0], weights=word.w)])
    fits = fits_by_dimension(word.y, design, word.w, cov_type="HC2")
    assert_close(means.means.T, [result.params[:6] for result in fits])
    assert_close(np.sum(means.scores**2, axis=1).T, [result.bse[:6] ** 2 for result in fits])


def test_the_noise_of_independent_uses_is_the_trace_of_hc1_over_single_uses():
    random = np.random.default_rng(0)
    n_uses = random.integers(1, 6, 20)
    units = np.repeat(np.arange(20), n_uses)
    uses = random.normal(size=(len(units), DIM))
    means = np.array([uses[units == unit].mean(axis=0) for unit in range(20)])
    scatters = np.bincount(units, np.sum((uses - means[units]) ** 2, axis=1))
    observations = alike_words([means], weights=n_uses.astype(float))
    observations = replace(observations, n_uses=n_uses.astype(float), scatters=scatters)
    x = random.random((20, 1))
    fit, estimator_weights = Fit.of_means(observations).add_columns(x)

    design = np.column_stack([x[units], np.ones(len(units))])
    fits = [OLS(outcome, design).fit(cov_type="HC1") for outcome in uses.T]
    expected = sum(result.bse[0] ** 2 for result in fits)
    assert_close(noise_of_independent_uses(fit, estimator_weights), [expected])


def test_pooled_words_differ_between_groups_as_in_a_fit_with_fixed_effects_of_words():
    batch = make_batch(STRATA)
    observations = batch.observations
    group_of_document = np.zeros(STRATA.n_documents, int)
    group_of_document[observations.documents] = batch.groups
    pooled, _ = pool_words(observations, batch.groups)
    means = group_means(pooled, group_of_document[pooled.documents], AXES).means

    design = np.hstack([indicators(batch.groups)[:, 1:], indicators(observations.words)])
    fits = fits_by_dimension(observations.vectors.astype(float), design, observations.weights)
    assert_close((means[1:] - means[0]).T, [result.params[:5] for result in fits])


@pytest.mark.filterwarnings("ignore::RuntimeWarning:statsmodels")
def test_the_weights_of_clusters_come_from_the_analysis_of_variance():
    """σ² is the residual mean square. Given that, τ² is statsmodels' estimate by moments."""
    batch = make_batch(STRATA)
    weights = weighted_by_cluster(batch.observations).weights
    for word in batch.words[1:3]:
        clusters = batch.observations.clusters[word.rows]
        membership = indicators(clusters)
        W = word.w @ membership
        sigma2 = 0
        tau2 = 0
        for result in fits_by_dimension(word.y, membership, word.w):
            sigma2 += result.mse_resid
            tau2 += combine_effects(result.params, result.mse_resid / W, method_re="dl").tau2
        assert tau2 > 0
        assert_close(
            reference.weights.variance_components(word.y, word.w, clusters), [sigma2, tau2]
        )
        precisions = 1 / (sigma2 / W + tau2)
        assert_close(weights[word.rows] @ membership, precisions / precisions.mean())


def test_the_q_values_are_those_of_fdr_bh():
    random = np.random.default_rng(0)
    p = np.concatenate([random.random(150), random.random(50) ** 10, [1e-10, 1e-10, 1]])
    _, expected, _, _ = multipletests(p, method="fdr_bh")
    np.testing.assert_allclose(q_values(p), expected, rtol=1e-12)


@pytest.mark.parametrize("count", [0, 1, 13, 39, 40])
def test_the_interval_of_a_share_is_wilsons(count):
    """Each of 40 uses is a cluster. Wilson's interval takes z, so α is set to make z equal t."""
    senses = (np.arange(40) >= count).astype(int)
    shares = estimate_shares(senses, np.zeros(40, int), np.arange(40), 1, 2)
    alpha = 2 * norm.sf(t.ppf(0.975, 39))
    expected = proportion_confint(count, 40, alpha, method="wilson")
    assert_close([shares.low[0, 0], shares.high[0, 0]], expected, 1e-10)
