"""The score bootstrap, and the null distribution that is pooled over words."""

import numpy as np
import pytest

from robustgram.analysis.statistics.discoveries import q_values
from robustgram.analysis.statistics.least_squares import Fit
from robustgram.analysis.statistics.pooled_null import judge
from robustgram.analysis.statistics.score_bootstrap import (
    Evidence,
    draws_per_word,
    random_signs,
    score_bootstrap,
)

import reference.score_bootstrap
from batches import N_DRAWS, alike_words, assert_close, check_evidence
from reference.least_squares import Word, hat_matrix, indicators


@pytest.mark.parametrize("n_columns", [1, 6])
def test_the_evidence_follows_the_reference(batch, n_columns):
    columns = indicators(batch.groups)
    if n_columns == 1:
        columns = columns[:, :3].sum(axis=1, keepdims=True)
    tests = score_bootstrap(batch.control_fit, batch.control_fit.partial_out(columns), N_DRAWS)
    for word in batch.words:
        X = word.scaled(columns[word.rows])
        n_uses = batch.observations.n_uses[word.rows].sum()
        expected = check_evidence(
            tests.evidence[word.number], word, word.H_Z, X - word.H_Z @ X, n_uses
        )
        assert_close(tests.debiased_squares[word.number], expected.S, 2e-4)


def test_blocks_that_say_nothing_of_the_term_do_not_count_as_sources():
    """Three of the nine blocks are in a stratum that has only one side."""
    strata = np.repeat([0, 1], [6, 3])
    column = np.array([[1, 1, 1, 0, 0, 0, 1, 1, 1]], float).T
    y = np.random.default_rng(0).normal(size=(9, 4)) + 3 * column
    fit = Fit.of_means(alike_words([y]), strata)
    (evidence,) = score_bootstrap(fit, fit.partial_out(column), N_DRAWS).evidence
    H = hat_matrix(indicators(strata))
    check_evidence(evidence, Word(y, np.ones(9), np.arange(9)), H, column - H @ column, n_uses=9)

    fit_of_six = Fit.of_means(alike_words([y[:6]]))
    (of_six,) = score_bootstrap(fit_of_six, fit_of_six.partial_out(column[:6]), N_DRAWS).evidence
    assert evidence.chance_of_agreement == pytest.approx(of_six.chance_of_agreement)
    assert evidence.chance_of_agreement >= 1 / 32


def test_the_signs_are_fair():
    assert set(random_signs().ravel()) == {-1, 1}
    assert abs(random_signs().mean()) < 0.01


@pytest.mark.parametrize("n_words", [1, 5, 200])
def test_the_pooled_p_values_follow_the_reference(n_words):
    random = np.random.default_rng(0)
    z = np.round(2 * random.normal(size=n_words) + 1, 1).astype(np.float32)  # with some ties
    null_z = random.normal(size=(n_words, 50)).astype(np.float32)
    chances = 0.5 ** random.integers(1, 12, n_words)
    verdicts = judge(list(map(Evidence, z, null_z, chances, z, np.full(n_words, 30.0))))
    p, least_p = reference.score_bootstrap.pooled_p_values(z, null_z, chances)
    assert_close(verdicts.p, p, 1e-12)
    assert_close(verdicts.least_p, least_p, 1e-12)
    assert (verdicts.p >= verdicts.least_p).all()
    assert np.array_equal(verdicts.needed_shares < 1, p <= 0.05)


def evidence_of_two_sides(vectors, is_first, n_draws):
    """`vectors` is (n_words, n_clusters, dim), and `is_first` is (n_clusters,)."""
    null_fit = Fit.of_means(alike_words(vectors))
    estimator_weights = null_fit.partial_out(np.tile(is_first, len(vectors))[:, None])
    return score_bootstrap(null_fit, estimator_weights, n_draws).evidence


def uneven_noise(n_words, is_first, seed):
    """The first side is twice as noisy, and the noise has a few large directions."""
    noise = np.random.default_rng(seed).normal(size=(n_words, len(is_first), 12))
    return noise / np.arange(1, 13) * (1 + is_first[:, None])


@pytest.mark.parametrize("sizes", [(4, 4), (12, 12), (6, 40)])
def test_no_quantile_of_p_is_too_low_where_nothing_differs(sizes):
    n_words = 10_000
    is_first = np.repeat([1, 0], sizes)
    vectors = uneven_noise(n_words, is_first, seed=0)
    p = judge(evidence_of_two_sides(vectors, is_first, draws_per_word(n_words))).p
    for level in (0.05, 0.01, 0.001):
        assert np.mean(p <= level) <= 1.4 * level + 3 * (level / n_words) ** 0.5
    assert np.mean(p <= 0.05) > 0.03


def test_a_word_that_is_tested_alone_has_a_calibrated_p():
    is_first = np.repeat([1, 0], 12)
    evidence = evidence_of_two_sides(uneven_noise(3000, is_first, seed=1), is_first, n_draws=512)
    p = np.array([judge([word]).p[0] for word in evidence])
    assert 0.03 < np.mean(p <= 0.05) < 0.07


@pytest.mark.parametrize("seed", range(3))
def test_twelve_clusters_are_enough_for_a_few_clear_words_among_thousands(seed):
    """Their own signs could give these words no p below 1 / 2048, whose q would be 0.1."""
    n_words = 2000
    is_first = np.repeat([1, 0], 6)
    vectors = np.random.default_rng(seed).normal(size=(n_words, 12, 30))
    vectors[:10, :6] += 1.5
    p = judge(evidence_of_two_sides(vectors, is_first, draws_per_word(n_words))).p
    is_significant = q_values(p) <= 0.05
    assert is_significant[:10].all()
    assert is_significant[10:].sum() <= 3
