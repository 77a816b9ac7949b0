"""Intervals from bootstrap runs, the winner's curse and the WEAT."""

import math

import numpy as np
import pytest

from robustgram.analysis.statistics import weat
from robustgram.analysis.statistics.intervals import resampled_interval
from robustgram.analysis.statistics.picked_neighbours import Luck, measure_luck, picked_interval

import reference.whole_models
from batches import assert_close


@pytest.mark.parametrize("limit", [math.inf, 1])
@pytest.mark.parametrize("centre", [-0.9, 0.2, 0.9])
def test_the_interval_from_runs_follows_the_reference(centre, limit):
    values = np.array([0.3, np.nan, 0.25, 0.4, 0.1, np.nan, 0.33])
    expected = reference.whole_models.run_interval(values, centre, limit)
    assert_close(resampled_interval(values, centre, limit), expected, 1e-12)


def test_one_run_gives_no_interval():
    assert resampled_interval([0.3, math.nan], 0.3) == (None, None)
    assert None not in resampled_interval([0.3, 0.4], 0.3)
    assert measure_luck({7: np.array([0.5, np.nan], np.float32)}, [(0, 7)]) == (0, 0)


def test_the_luck_of_picked_neighbours_follows_the_reference():
    """Each of 8 runs picks its 4 nearest of 15 words. Only one run has the first word."""
    random = np.random.default_rng(0)
    cosines = (random.uniform(0.4, 0.6, 15) + 0.1 * random.normal(size=(8, 15))).astype(np.float32)
    cosines[random.random(cosines.shape) < 0.2] = np.nan
    cosines[:, 0] = [0.99] + [np.nan] * 7
    ranks = np.argsort(-cosines).argsort()  # NaN comes last
    is_picked = ranks < 4

    picks = [(run, neighbour) for run, neighbour in np.argwhere(is_picked)]
    luck = measure_luck({neighbour: cosines[:, neighbour] for _, neighbour in picks}, picks)
    bias, variance = reference.whole_models.luck(cosines.astype(float), is_picked)
    assert luck == pytest.approx((bias, variance), rel=2e-5)
    assert bias > 0


@pytest.mark.parametrize(
    "luck",
    [Luck(0.03, 0.002), Luck(0.4, 0.001), Luck(0.1, 0.9)],
    ids=["usual", "moved below the mean", "clipped"],
)
def test_the_interval_of_a_picked_neighbour_follows_the_reference(luck):
    cosines = np.array([0.5, 0.55, 0.62, 0.48, 0.57], np.float32)
    expected = reference.whole_models.picked_interval(cosines.astype(float), *luck)
    assert_close(picked_interval(cosines, luck), expected)


@pytest.mark.parametrize("lead", [-0.5, 0.5, 9])
def test_the_weat_follows_the_reference(lead):
    random = np.random.default_rng(0)
    first = random.normal(size=4) + lead
    second = random.normal(size=7)
    effect_size = reference.whole_models.weat_effect_size(first, second)
    assert_close(weat.weat_effect_size(first, second), effect_size, 1e-12)
    with_nan = np.append(first, np.nan), np.append(np.nan, second)
    assert_close(weat.weat_effect_size(*with_nan), effect_size, 1e-12)
    p = reference.whole_models.weat_p_value(first, second)
    assert_close(weat.weat_p_value(first, second), p, 1e-12)


def test_random_splits_give_about_the_exact_p_of_the_weat(monkeypatch):
    monkeypatch.setattr(weat, "N_PERMUTATIONS", 900)  # of the 924 ways
    first, second = np.random.default_rng(0).normal(size=(2, 6))
    exact = reference.whole_models.weat_p_value(first, second)
    assert weat.weat_p_value(first, second) == pytest.approx(exact, abs=0.05)


def test_the_weat_has_no_effect_size_where_no_difference_can_be_measured():
    assert math.isnan(weat.weat_effect_size(np.ones(3), np.ones(2)))
    assert math.isnan(weat.weat_effect_size(np.array([np.nan]), np.array([0.1, 0.2])))
