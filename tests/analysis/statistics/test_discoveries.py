"""False discovery rates, and the ranking."""

import numpy as np
import pytest
from scipy.stats import false_discovery_control

from robustgram.analysis.statistics.discoveries import posterior_chances, q_values, reliabilities

import reference.discoveries

_RANDOM = np.random.default_rng(0)
P_VALUES = {
    "one word": np.array([0.03]),
    "ties and bounds": np.array([0.5, 1e-10, 1, 0.01, 1e-10, 0.01, 0.011]),
    "nothing differs": _RANDOM.random(200),
    "some differ": np.append(_RANDOM.random(150), _RANDOM.random(50) ** 10),
}


@pytest.mark.parametrize("p", P_VALUES.values(), ids=P_VALUES)
def test_the_q_values_follow_the_reference_and_scipy(p):
    np.testing.assert_allclose(q_values(p), reference.discoveries.q_values(p), rtol=1e-12)
    np.testing.assert_allclose(q_values(p), false_discovery_control(p), rtol=1e-12)


@pytest.mark.parametrize("p", P_VALUES.values(), ids=P_VALUES)
def test_the_posterior_chances_follow_the_reference(p):
    expected = reference.discoveries.chances_of_differing(p)
    np.testing.assert_allclose(posterior_chances(p), expected, rtol=1e-9, atol=1e-14)


@pytest.mark.parametrize("typical_signal", [0.001, 0.4])
def test_the_reliabilities_follow_the_reference(typical_signal):
    signals, noises = np.random.default_rng(0).exponential(size=(2, 30))
    signals *= typical_signal
    expected = reference.discoveries.reliabilities(signals, noises)
    np.testing.assert_allclose(reliabilities(signals, noises), expected, rtol=1e-12)


def test_many_p_values_together():
    random = np.random.default_rng(0)
    p = np.append(random.random(1900), random.random(100) ** 10)
    np.testing.assert_allclose(q_values(p), false_discovery_control(p))
    chances = posterior_chances(p)
    assert 70 < chances.sum() < 140
    assert (np.diff(chances[p.argsort()]) <= 0).all()
