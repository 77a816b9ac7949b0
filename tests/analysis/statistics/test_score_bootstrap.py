"""The score bootstrap."""

import numpy as np
import pytest

from robustgram.analysis.statistics.least_squares import Fit
from robustgram.analysis.statistics.score_bootstrap import SIGNS, score_bootstrap_test

import reference.noise
import reference.score_bootstrap
from batches import BASELINE, CASES, alike_words, make_batch
from reference.least_squares import Word, hat_matrix, indicators


def check_p_values(batch, columns):
    """Test the `columns` (n_observations, n_columns), and return what the reference finds."""
    test = score_bootstrap_test(batch.control_fit, batch.control_fit.partial_out(columns))
    results = []
    for word in batch.words:
        X = word.scaled(columns[word.rows])
        expected = reference.score_bootstrap.score_bootstrap(
            word, word.H_Z, X - word.H_Z @ X, SIGNS
        )
        assert test.p[word.number] == pytest.approx(expected.p, rel=2e-4, abs=0)
        assert test.smallest_possible[word.number] == expected.least_p
        results.append(expected)
    return results


def test_the_p_values_follow_the_reference():
    results = []
    for case in CASES:
        batch = make_batch(case)
        results += check_p_values(batch, indicators(batch.groups)[:, :3].sum(axis=1)[:, None])
        results += check_p_values(batch, indicators(batch.groups))

    # Every way in which p can be decided has been reached.
    assert any(result.p == result.p_sphere < 0.15 for result in results)
    assert any(result.p == result.p_signs > result.least_p for result in results)
    assert any(result.p == result.least_p > 1e-10 for result in results)
    assert any(result.p == 1e-10 for result in results)
    assert any(result.p == result.p_sphere < result.p_signs for result in results)


def test_the_baseline_adds_to_the_noise_of_some_words_and_would_cancel_that_of_others():
    """So the comparison above reaches both sides of that choice."""
    batch = make_batch(BASELINE)
    would_cancel = set()
    for word in batch.words:
        X = word.scaled(indicators(word.groups))
        test = (word, word.H_Z, X - word.H_Z @ X)
        noise_alone = np.sum(reference.noise.scores_of_word_alone(*test).s ** 2)
        would_cancel.add(np.sum(reference.noise.cluster_scores(*test).s ** 2) < noise_alone)
    assert would_cancel == {True, False}


def test_blocks_that_say_nothing_of_the_term_do_not_lower_the_least_p():
    """Three blocks are in a stratum that has only one side."""
    strata = np.repeat([0, 1], [6, 3])
    column = np.array([[1, 1, 1, 0, 0, 0, 1, 1, 1]], float).T
    y = np.random.default_rng(0).normal(size=(9, 4)) + 3 * column
    fit = Fit.of_means(alike_words([y]), strata)
    test = score_bootstrap_test(fit, fit.partial_out(column))

    H = hat_matrix(indicators(strata))
    word = Word(y, np.ones(9), np.arange(9))
    expected = reference.score_bootstrap.score_bootstrap(word, H, column - H @ column, SIGNS)
    assert test.smallest_possible[0] == expected.least_p == 1 / 32
    assert test.p[0] == pytest.approx(expected.p, rel=2e-4)


def test_a_score_from_the_baseline_alone_does_not_lower_the_least_p():
    """The term varies in only 4 of the word's 7 blocks, but the baseline has scores in all."""
    batch = make_batch(BASELINE)
    word = batch.words[5]  # the baseline adds to this word's noise
    observations = batch.observations.of_word(word.number)
    is_early_block = word.blocks < 12
    column = (is_early_block & (word.groups < 3))[:, None].astype(float)
    fit = Fit.of_means(observations, is_early_block.astype(int))
    test = score_bootstrap_test(fit, fit.partial_out(column))

    H = hat_matrix(word.scaled(indicators(is_early_block)))
    X = word.scaled(column)
    expected = reference.score_bootstrap.score_bootstrap(word, H, X - H @ X, SIGNS)
    assert test.smallest_possible[0] == expected.least_p == 1 / 8
    assert test.p[0] == pytest.approx(expected.p, rel=2e-4)


def test_the_signs_are_fair():
    assert SIGNS.shape == (2000, 64)
    assert set(SIGNS.ravel()) == {-1, 1}
    assert abs(SIGNS.mean()) < 0.01


@pytest.mark.parametrize("sizes", [(4, 4), (12, 12), (6, 40)])
def test_no_quantile_of_p_is_too_low_where_nothing_differs(sizes):
    """The first side is twice as noisy, and the noise has a few large directions."""
    n_words = 10_000
    is_first = np.repeat([1, 0], sizes)
    noise = np.random.default_rng(0).normal(size=(n_words, len(is_first), 12))
    null_fit = Fit.of_means(alike_words(noise / np.arange(1, 13) * (1 + is_first[:, None])))
    estimator_weights = null_fit.partial_out(np.tile(is_first, n_words)[:, None])
    p = score_bootstrap_test(null_fit, estimator_weights).p
    for level in (0.05, 0.01, 0.001):
        assert np.mean(p <= level) <= 1.4 * level + 3 * (level / n_words) ** 0.5
    assert np.mean(p <= 0.05) > 0.03
