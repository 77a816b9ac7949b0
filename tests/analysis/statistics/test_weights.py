"""The random-effects weights of units and clusters."""

from dataclasses import replace

import numpy as np
import pytest

from robustgram.analysis.statistics.observations import (
    Observations,
    unweighted,
    weighted_by_cluster,
    weighted_by_unit,
)

import reference.weights
from batches import STRATA, assert_close, make_batch


def weighted_means(words):
    """The observations of some words, each given as its uses (n_uses, dim) and their units."""
    means = []
    n_uses = []
    word_numbers = []
    for number, (uses, units) in enumerate(words):
        for unit in np.unique(units):
            means.append(uses[units == unit].mean(axis=0))
            n_uses.append(np.sum(units == unit))
            word_numbers.append(number)
    use_squares = np.array([np.sum(uses**2) for uses, _ in words])
    use_counts = np.array([len(uses) for uses, _ in words], float)
    row_numbers = np.arange(len(means))
    observations = Observations(
        vectors=np.array(means, np.float32),
        weights=np.full(len(means), np.nan),
        n_uses=np.array(n_uses, float),
        scatters=np.zeros(len(means)),
        documents=row_numbers,
        clusters=row_numbers,
        blocks=np.zeros_like(row_numbers),
        words=np.array(word_numbers),
        batch_indices=np.arange(len(words)),
        mean_squares=use_squares / use_counts,
    )
    return weighted_by_unit(observations, use_squares, use_counts)


def made_up_uses(random, unit_sizes, tau, sigma=1, dim=30):
    units = np.repeat(np.arange(len(unit_sizes)), unit_sizes)
    within = sigma * random.normal(size=(len(units), dim))
    between = tau * random.normal(size=(len(unit_sizes), dim))
    return within + between[units], units


def test_the_weights_of_units_follow_the_reference():
    random = np.random.default_rng(0)
    words = [
        made_up_uses(random, random.integers(1, 9, 25), tau=0.7),
        made_up_uses(random, [2, 30, 1], tau=2),
        made_up_uses(random, [1] * 6, tau=1),  # nothing measures σ²
        made_up_uses(random, [7], tau=1),  # nothing measures τ²
        made_up_uses(random, [3, 1, 8, 2], tau=1, sigma=0),
    ]
    # The means of this word's units agree too well, so the estimate of τ² would be negative.
    words.append((np.array([[1.0] * 30, [-1.0] * 30] * 4) + 1, np.repeat([0, 1], [2, 6])))
    observations = weighted_means(words)
    for number, (uses, units) in enumerate(words):
        expected = reference.weights.unit_weights(uses, units)
        assert_close(observations.weights[observations.words == number], expected)
    assert np.array_equal(unweighted(observations).weights, observations.n_uses)


def test_the_weights_of_clusters_follow_the_reference(batch):
    observations = batch.observations
    weights = weighted_by_cluster(observations).weights
    for word in batch.words:
        clusters = observations.clusters[word.rows]
        assert_close(
            weights[word.rows], reference.weights.cluster_weights(word.y, word.w, clusters)
        )


def test_uses_that_repeat_one_another_weigh_less():
    random = np.random.default_rng(0)
    for tau in (0, 0.5):
        weights = weighted_means([made_up_uses(random, np.tile([1, 50], 200), tau)]).weights
        expected = 50 * (1 + tau**2) / (1 + 50 * tau**2)
        assert weights[1] / weights[0] == pytest.approx(expected, rel=0.1)


def test_a_selection_keeps_what_belongs_to_its_words():
    observations = make_batch(STRATA).observations
    observations = replace(observations, blocks=observations.clusters // 2)  # so that they differ
    is_kept = np.isin(observations.words, [2, 5]) & (observations.documents % 2 == 0)
    selection = observations.select(is_kept)
    assert selection.words.tolist() == np.where(observations.words[is_kept] == 2, 0, 1).tolist()
    for name in ("vectors", "weights", "n_uses", "documents", "clusters", "blocks"):
        assert np.array_equal(getattr(selection, name), getattr(observations, name)[is_kept])
    for name in ("batch_indices", "mean_squares"):
        assert np.array_equal(getattr(selection, name), getattr(observations, name)[[2, 5]])
