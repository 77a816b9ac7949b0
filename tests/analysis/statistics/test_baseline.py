"""The corpus-wide baseline and its CR2 scores."""

import numpy as np
import pytest

from robustgram.analysis.statistics.baseline import RandomUses, fit_baseline
from robustgram.analysis.statistics.cluster_robust import squared_length_of_fit
from robustgram.analysis.statistics.least_squares import Fit
from robustgram.analysis.statistics.observations import without_baseline
from robustgram.runtime.parallel import Team

from batches import (
    BASELINE,
    DIM,
    MERGED,
    Documents,
    alike_words,
    assert_close,
    both_baselines,
    make_batch,
    random_uses,
)


def assert_baselines_agree(documents, uses):
    """The design is singular, so fitted values are compared, and not coefficients."""
    baseline, gamma, scores = both_baselines(documents, uses)
    assert_close(documents.design @ baseline.coefficients, documents.design @ gamma)
    scores_by_block = baseline.scores.transpose(1, 0, 2)
    assert_close(documents.design @ scores_by_block, documents.design @ scores)


@pytest.mark.parametrize("case", [BASELINE, MERGED], ids=str)
def test_the_baseline_follows_the_reference(case):
    random = np.random.default_rng(0)
    documents = Documents(case, random)
    assert_baselines_agree(documents, random_uses(documents, random))


def test_the_fitted_values_are_subtracted_from_a_word():
    batch = make_batch(MERGED)
    for word in batch.words:
        assert_close(batch.observations.vectors[word.rows], word.y)


def test_a_block_that_alone_decides_a_group_is_not_scaled_up_without_bound():
    random = np.random.default_rng(0)
    documents = Documents(BASELINE, random)
    documents.blocks = np.where(documents.groups == 2, 40, documents.blocks)
    assert_baselines_agree(documents, random_uses(documents, random))


def test_the_scores_of_an_estimate_combine_those_of_the_coefficients():
    """No document here is of the first group, so some columns of the design go unused."""
    random = np.random.default_rng(0)
    documents = Documents(MERGED, random)
    baseline, _, scores = both_baselines(documents, random_uses(documents, random))
    rows = random.choice(np.flatnonzero(documents.groups > 0), 40)
    owners = random.integers(3, size=40)
    estimator_weights = random.normal(size=(40, 2))

    actual = baseline.scores_of(rows, owners, estimator_weights)
    assert actual.shape == (3, 2, 64, DIM)
    for owner in range(3):
        C = estimator_weights[owners == owner]
        F = documents.design[rows[owners == owner]]
        assert_close(actual[owner].transpose(1, 0, 2), C.T @ F @ scores)


def test_the_noise_of_the_baseline_is_counted_with_that_of_the_word():
    """A word that follows its documents exactly has no noise left, once the baseline is out."""
    is_first = np.repeat([1, 0], [4, 6])
    means = np.random.default_rng(0).normal(size=(10, 8)).astype(np.float32)
    uses = RandomUses(means, documents=np.arange(10), blocks=np.arange(10))
    with Team(1) as team:
        baseline = fit_baseline(is_first[:, None], np.ones((10, 1)), [uses], 8, team)
    side_means = [means[4:].mean(axis=0), means[:4].mean(axis=0)]
    np.testing.assert_allclose(baseline.coefficients, side_means, atol=1e-4)

    observations = without_baseline(alike_words([means, 0 * means]), baseline)
    column = np.tile(is_first, 2)[:, None].astype(float)
    fit, estimator_weights = Fit.of_means(observations).add_columns(column)
    square = squared_length_of_fit(fit, estimator_weights)
    noise = sum(side.var(axis=0, ddof=1).sum() / len(side) for side in (means[:4], means[4:]))
    assert square.raw - square.debiased == pytest.approx([0, noise], abs=1e-3)
