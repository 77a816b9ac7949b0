"""The statistics of counts, against their plain statement and the textbook's special cases."""

import numpy as np
import pytest
from scipy import stats
from scipy.sparse import csr_array

from robustgram.analysis.statistics.cells.contrasts import choose_contrasts
from robustgram.analysis.statistics.cells.design import CellDesign
from robustgram.analysis.statistics.counts import association
from robustgram.analysis.statistics.counts.differences import find_differences
from robustgram.analysis.statistics.counts.model import fit_counts
from robustgram.analysis.statistics.counts.rates import rate_intervals
from robustgram.analysis.statistics.counts.score_test import ScoreTest

from reference import counts as reference


def design_of(groups, tokens=None, sources=None, strata=None, controls=None):
    n_cells = len(groups)
    return CellDesign(
        sizes=np.full(n_cells, 1e5) if tokens is None else tokens,
        groups=np.asarray(groups),
        n_groups=max(groups) + 1,
        sources=np.arange(n_cells) if sources is None else sources,
        strata=np.zeros(n_cells, int) if strata is None else strata,
        controls=csr_array(np.zeros((n_cells, 0)) if controls is None else controls),
    )


def differences(counts, design, are_ordered=False):
    counts = np.asarray(counts, float).reshape(len(design.groups), -1)
    return find_differences(counts, design, choose_contrasts(design, are_ordered))


def bursty_counts(random, means, n_words, shape=1.0):
    return random.poisson(means[:, None] * random.gamma(shape, 1 / shape, (len(means), n_words)))


@pytest.mark.parametrize("n_groups", [2, 6])
@pytest.mark.parametrize("has_spline", [False, True])
@pytest.mark.parametrize("n_strata", [1, 3])
@pytest.mark.parametrize("cells_per_source", [1, 3])
def test_the_test_is_its_plain_statement(n_groups, has_spline, n_strata, cells_per_source):
    random = np.random.default_rng(0)
    n_cells = 60
    groups = random.integers(n_groups, size=n_cells)
    tokens = random.uniform(500, 5000, n_cells)
    sources = np.arange(n_cells) // cells_per_source
    strata = random.integers(n_strata, size=n_cells)
    positions = random.uniform(0, 3, (n_cells, 1))
    controls = np.maximum(1 - abs(positions - np.arange(4 * has_spline)), 0)
    counts = bursty_counts(random, tokens * (1 + groups / n_groups) / 300, 8).astype(float)

    design = design_of(groups, tokens, sources, strata, controls)
    found = ScoreTest(counts, fit_counts(counts, design), design).of(groups[:, None] * 1.0)
    expected = [
        reference.score_test(y, tokens, sources, strata, controls, groups) for y in counts.T
    ]
    assert found.p == pytest.approx(expected, rel=1e-4)


def test_with_normal_rates_and_equal_sources_it_is_students_test():
    random = np.random.default_rng(0)
    groups = np.arange(40) % 2
    shifts = np.linspace(0, 150, 30)
    counts = np.rint(random.normal(1000, 100, (40, 30)) + groups[:, None] * shifts)
    expected = stats.ttest_ind(counts[groups == 0], counts[groups == 1]).pvalue
    assert expected.min() < 1e-5
    assert np.log(differences(counts, design_of(groups)).p) == pytest.approx(
        np.log(expected), rel=0.03, abs=0.02
    )


@pytest.mark.parametrize("burst", [10, 1000, 100_000])
def test_one_sources_favourite_word_marks_no_group(burst):
    counts = np.zeros(100)
    counts[0] = burst
    assert differences(counts, design_of(np.arange(100) >= 10, np.full(100, 1e6))).p > 0.04


def test_no_p_is_below_the_chance_of_the_assignment():
    groups = np.arange(8) % 2
    assert differences(1000 * groups, design_of(groups)).p == pytest.approx(2 * 0.5**8)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("small_share", [0.5, 0.1])
@pytest.mark.parametrize(("mean", "shape"), [(0.5, 0.05), (5, 0.3), (200, 3)])
def test_p_and_the_interval_hold_for_bursty_words(seed, small_share, mean, shape):
    random = np.random.default_rng(seed)
    groups = (np.arange(80) < 80 * small_share).astype(int)
    sizes = random.lognormal(0, 0.6, 80)
    counts = bursty_counts(random, mean * sizes, 4000, shape)
    found = differences(counts[:, counts.any(axis=0)], design_of(groups, 1e5 * sizes))
    assert np.mean(found.p <= 0.05) < 0.07
    assert np.mean(found.p <= 0.001) < 0.004
    assert np.mean((found.lows <= 0) & (found.highs >= 0)) > 0.9


def test_chance_uses_that_ignore_a_control_make_no_discovery():
    """The rate depends on the stratum alone, but what is expected by chance goes by the group."""
    random = np.random.default_rng(0)
    strata = np.arange(80) // 40
    groups = np.array([0] * 30 + [1] * 10 + [0] * 10 + [1] * 30)
    counts = bursty_counts(random, np.where(strata, 40.0, 200), 1000, shape=20).astype(float)
    by_chance = np.tile(np.where(groups, 30.0, 90)[:, None], 1000)
    design = design_of(groups, strata=strata)
    found = find_differences(counts, design, choose_contrasts(design, False), by_chance)
    assert np.mean(found.p <= 0.05) < 0.06


def test_within_strata_the_log_ratio_undoes_simpsons_paradox():
    """The word is twice as frequent in group 1 within each stratum, and rarer there overall."""
    strata = np.arange(80) // 40
    groups = np.array([0] * 36 + [1] * 4 + [0] * 4 + [1] * 36)
    counts = np.where(strata, 100, 2000) * (1 + groups)
    plain = differences(counts, design_of(groups))
    adjusted = differences(counts, design_of(groups, strata=strata))
    assert (plain.firsts, adjusted.firsts) == (0, 1)
    assert adjusted.log_ratios == pytest.approx(1)
    assert adjusted.p < 1e-6


@pytest.mark.parametrize(
    ("rates", "is_trend", "run"),
    [
        ([1, 2, 3, 4, 5, 6, 7, 8], True, (4, 7)),
        ([1, 1, 1, 1, 1, 6, 1, 1], False, (5, 5)),
        ([1, 1, 4, 4, 4, 4, 1, 1], False, (2, 5)),
        ([9, 9, 9, 1, 1, 9, 9, 9], False, (3, 4)),
    ],
)
def test_a_timeline_names_the_shape_of_a_change(rates, is_trend, run):
    groups = np.arange(160) // 20
    counts = bursty_counts(np.random.default_rng(0), 50.0 * np.array(rates)[groups], 20, shape=20)
    found = differences(counts, design_of(groups), are_ordered=True)
    assert set(zip(found.is_trend, found.firsts, found.lasts, strict=True)) == {(is_trend, *run)}
    assert found.p.max() < 1e-6


@pytest.mark.parametrize("are_ordered", [False, True])
@pytest.mark.parametrize("n_groups", [2, 3, 7, 50])
def test_the_contrasts_share_exactly_the_level(n_groups, are_ordered):
    contrasts = choose_contrasts(design_of(np.arange(200) % n_groups), are_ordered)
    has_trend = contrasts.first_of_later_half is not None
    assert has_trend == (are_ordered and n_groups > 2)
    shares = (1 / contrasts.corrections).sum() + has_trend / contrasts.trend_correction
    assert shares == pytest.approx(1)


def test_without_bursts_a_rate_has_garwoods_interval():
    uses = (np.arange(20_000) < 7).astype(float)
    lows, highs = rate_intervals(uses, np.full(20_000, 100.0), np.zeros(20_000, int), 1)
    expected = stats.chi2.ppf([0.025, 0.975], [14, 16]) / 2 / 2e6
    assert [*lows, *highs] == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(("mean", "shape"), [(2, 0.3), (20, 1), (500, 5)])
def test_the_interval_of_a_rate_holds_the_true_rate(mean, shape):
    random = np.random.default_rng(0)
    groups = np.arange(120) % 3
    held = []
    for _ in range(500):
        tokens = 1e4 * random.lognormal(0, 0.5, 120)
        uses = bursty_counts(random, mean * tokens / 1e4, 1, shape)[:, 0]
        lows, highs = rate_intervals(uses.astype(float), tokens, groups, 3)
        held.append((lows <= mean / 1e4) & (mean / 1e4 <= highs))
    assert 0.92 <= np.mean(held) <= 0.98


def test_the_familiar_figures_follow_their_definitions():
    for count, other_count in [(30, 7), (1, 900), (12, 0)]:
        sizes = np.array([count, 2000, other_count, 50_000], float)
        table = [[count, 2000 - count], [other_count, 50_000 - other_count]]
        g2 = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
        assert association.log_likelihood(*sizes) == pytest.approx(g2)
        assert 2 ** association.log_ratio(*sizes) == pytest.approx(
            25 * count / (other_count or 0.5)
        )
    assert association.log_dice(np.array([8.0, 4, 1]), 8, 8) == pytest.approx([14, 13, 11])
