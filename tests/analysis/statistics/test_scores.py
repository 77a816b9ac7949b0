"""The statistics of scores, against plain statements of them and against known truths."""

import numpy as np
import pytest
from scipy import stats
from scipy.sparse import csr_array

from robustgram.analysis.statistics.cells.contrasts import choose_contrasts
from robustgram.analysis.statistics.cells.design import CellDesign
from robustgram.analysis.statistics.scores import agreement, correction, ridge, standard_errors
from robustgram.analysis.statistics.scores.differences import TREND, find_score_differences
from robustgram.analysis.statistics.scores.means import group_means


def differences(means, groups, sources=None, strata=None, sizes=None, are_ordered=False):
    n_cells = len(groups)
    design = CellDesign(
        sizes=np.ones(n_cells) if sizes is None else sizes,
        groups=groups,
        n_groups=groups.max() + 1,
        sources=np.arange(n_cells) if sources is None else sources,
        strata=np.zeros(n_cells, int) if strata is None else strata,
        controls=csr_array((n_cells, 0)),
    )
    return find_score_differences(means, design, choose_contrasts(design, are_ordered))


def test_the_mean_of_independent_documents_has_students_interval():
    values = np.random.default_rng(0).normal(size=30)
    groups = np.arange(30) % 2
    found = group_means(values, groups, np.arange(30), 3)
    for group in (0, 1):
        low, high = stats.ttest_1samp(values[groups == group], 0).confidence_interval()
        assert found.means[group] == pytest.approx((low + high) / 2)
        assert found.half_widths[group] == pytest.approx((high - low) / 2)
    assert np.isnan([found.means[2], found.half_widths[2]]).all()


def test_copies_within_a_source_add_no_evidence():
    values = np.random.default_rng(0).normal(size=8)
    once = group_means(values, np.zeros(8, int), np.arange(8), 1)
    often = group_means(values.repeat(50), np.zeros(400, int), np.arange(8).repeat(50), 1)
    assert often.half_widths == pytest.approx(once.half_widths)


def test_two_groups_have_welchs_standard_error():
    random = np.random.default_rng(0)
    groups = (np.arange(40) < 10).astype(int)
    values = random.normal(size=(40, 5)) * (1 + 3 * groups[:, None])
    found = differences(values, groups)
    welch = stats.ttest_ind(values[groups == 1], values[groups == 0], equal_var=False)
    estimates = values[groups == 1].mean(axis=0) - values[groups == 0].mean(axis=0)
    assert found.estimates == pytest.approx(estimates)
    quantiles = found.half_widths / abs(estimates / welch.statistic)
    assert quantiles == pytest.approx(quantiles[0])
    assert stats.t.ppf(0.975, 38) < quantiles[0] < stats.t.ppf(0.975, 9)


def test_a_trend_with_a_control_is_that_of_weighted_least_squares():
    random = np.random.default_rng(0)
    groups = random.integers(5, size=60)
    strata = random.integers(3, size=60)
    sizes = random.integers(1, 9, 60).astype(float)
    values = random.normal(size=(60, 4)) + strata[:, None] + groups[:, None]
    matrix = np.column_stack([groups / 4, strata[:, None] == np.arange(3)]) * sizes[:, None] ** 0.5
    slopes = np.linalg.lstsq(matrix, values * sizes[:, None] ** 0.5, rcond=None)[0][0]
    found = differences(values, groups, strata=strata, sizes=sizes, are_ordered=True)
    assert set(found.groups) == {TREND}
    assert found.estimates == pytest.approx(slopes)


@pytest.mark.parametrize("n_groups", [2, 4])
@pytest.mark.parametrize("is_crossed", [False, True])
def test_p_holds_if_sources_have_habits_and_groups_differ_in_noise(n_groups, is_crossed):
    random = np.random.default_rng(0)
    sources = np.arange(96) // 3
    groups = (np.arange(96) if is_crossed else sources) % n_groups
    noise = random.normal(size=(96, 4000)) * (1 + groups[:, None])
    found = differences(noise + random.normal(size=(32, 4000))[sources], groups, sources)
    assert 0.02 < np.mean(found.p <= 0.05) < 0.07
    assert np.array_equal(found.p <= 0.05, abs(found.estimates) >= found.half_widths)


def test_a_documents_standard_error_is_that_of_its_mean():
    random = np.random.default_rng(0)
    lengths = random.choice([40, 400], 4000)
    weights = np.tile(lengths[:, None] / 4, 4)
    sums = random.normal(size=(4000, 4)) * weights**0.5  # each token has the variance 1
    errors = standard_errors.moderated_errors(
        standard_errors.variances_of_parts(weights, sums), lengths
    )
    assert np.median(errors * lengths**0.5) == pytest.approx(1, abs=0.05)
    assert 0.93 < np.mean(abs(sums.sum(axis=1) / lengths) < 1.96 * errors) < 0.97


def test_the_figures_of_agreement_are_the_usual_ones_and_their_intervals_hold():
    random = np.random.default_rng(0)
    true_auc = stats.norm.cdf(1 / 2**0.5)
    holds = []
    for _ in range(200):
        codes = random.integers(2, size=60).astype(float)
        scores = codes + random.normal(size=60)
        auc = agreement.area_under_curve(scores, codes, np.arange(60))
        pearson = agreement.correlation(scores, codes, np.arange(60))
        holds.append([auc.low < true_auc < auc.high, pearson.low < 0.2**0.5 < pearson.high])
    wins = stats.mannwhitneyu(scores[codes == 1], scores[codes == 0]).statistic
    assert auc.value == pytest.approx(wins / codes.sum() / (60 - codes.sum()))
    assert pearson.value == pytest.approx(stats.pearsonr(scores, codes).statistic)
    assert np.mean(holds, axis=0) == pytest.approx(0.95, abs=0.045)


def test_ridge_solves_its_normal_equations():
    random = np.random.default_rng(0)
    vectors = random.normal(size=(30, 8))
    codes = random.normal(size=30)
    centred = vectors - vectors.mean(axis=0)
    expected = np.linalg.solve(centred.T @ centred + 3 * np.eye(8), centred.T @ codes)
    assert ridge.Ridge(vectors).directions(codes[None], 3)[0] == pytest.approx(expected)


def test_cross_validation_is_not_fooled_by_sources_that_share_a_code():
    random = np.random.default_rng(0)
    sources = np.arange(400) // 10
    correlations = []
    for _ in range(10):
        vectors = random.normal(size=(40, 60))[sources] + 0.1 * random.normal(size=(400, 60))
        codes = random.normal(size=40)[sources]
        learnt = ridge.learn(vectors, codes, sources)
        assert np.corrcoef(vectors @ learnt.direction, codes)[0, 1] > 0.8
        correlations.append(np.corrcoef(learnt.held_out_scores, codes)[0, 1])
    assert np.mean(correlations) < 0.2


@pytest.mark.parametrize("share", [0.5, 0.1])
@pytest.mark.parametrize("signal", [0, 3])
def test_corrected_shares_hold_even_if_the_score_is_biased_by_group(share, signal):
    random = np.random.default_rng(0)
    groups = np.arange(3000) % 2
    holds = []
    widths = []
    for _ in range(400):
        truth = (random.random(3000) < share).astype(float)
        scores = signal * truth + random.normal(size=3000) + 5 * groups
        codes = np.where(random.permutation(3000) < 200, truth, np.nan)
        outcomes = correction.pseudo_outcomes(scores, codes, groups)
        estimates = group_means(outcomes, groups, np.arange(3000), 2)
        lows, highs = correction.wilson_intervals(
            estimates, np.bincount(groups, np.isfinite(codes))
        )
        holds.append((lows <= share) & (share <= highs))
        widths.append(highs - lows)
    assert 0.92 <= np.mean(holds) <= 0.98
    plain_width = 2 * 1.96 * (share * (1 - share) / 100) ** 0.5
    assert np.mean(widths) < plain_width * (0.8 if signal else 1.1)
