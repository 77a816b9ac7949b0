"""A number on the page has the digits that a command prints."""

import numpy as np
import pytest

from robustgram.analysis.views.rounding import shortened


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (0.42503257, 0.42503),
        (-0.65472808, -0.6547),
        (0.0500004, 0.0500004),
        (68123.4, 68123),
        (0.125, 0.125),
        (0.0, 0),
    ],
)
def test_a_number_keeps_as_few_digits_as_it_can(value, expected):
    assert shortened(value) == expected


@pytest.mark.parametrize(("largest", "decimals"), [(2, 2), (1, 3), (10, 1), (100, 0), (100_000, 0)])
def test_rounding_a_shortened_number_gives_what_rounding_the_number_would(largest, decimals):
    for value in np.random.default_rng(0).uniform(-largest, largest, 5000).tolist():
        assert f"{shortened(value):.{decimals}f}" == f"{value:.{decimals}f}"
