"""Smoothing, spherical k-means and the shares of senses."""

import numpy as np
import pytest

from robustgram.analysis.statistics import kmeans as fast
from robustgram.analysis.statistics.shares import Adjustment, estimate_shares
from robustgram.runtime.arrays import unit
from robustgram.runtime.parallel import Team

import reference.senses
from batches import assert_close


def made_up_uses(n_uses, seed=0):
    """Unit vectors of four senses, which overlap."""
    random = np.random.default_rng(seed)
    centres = random.normal(size=(4, 6))
    vectors = centres[random.integers(4, size=n_uses)] + random.normal(size=(n_uses, 6))
    return unit(vectors.astype(np.float32))


@pytest.mark.parametrize(
    "documents",
    [np.arange(600) % 40, np.arange(40) // 3, np.repeat([0, 1], [9, 3]), np.zeros(8, int)],
    ids=["several batches", "few uses", "too few neighbours", "one document"],
)
def test_smoothing_follows_the_reference(documents, monkeypatch):
    monkeypatch.setattr(fast, "MOST_FITTED", 300)
    vectors = made_up_uses(len(documents))
    with Team(1) as team:
        actual = fast.smooth_over_neighbours(vectors, documents, team)
    assert_close(actual, reference.senses.smoothed(vectors.astype(float), documents, 300))


@pytest.mark.parametrize(("n_uses", "n_clusters"), [(24, 3), (200, 4), (200, 8)])
def test_kmeans_follows_the_reference(n_uses, n_clusters, monkeypatch):
    monkeypatch.setattr(fast, "_MOST_MERGED", 30)
    vectors = made_up_uses(n_uses)
    weights = np.random.default_rng(1).uniform(0.1, 1, n_uses)
    actual = fast.kmeans(vectors, weights, n_clusters)
    expected = reference.senses.kmeans(vectors.astype(float), weights, n_clusters, 30)
    assert_close(sorted(actual.tolist()), sorted(expected.tolist()))  # they may come in any order


def test_an_empty_cluster_gets_no_use():
    centres = np.array([[0, 0], [1, 0]], np.float32)
    assert fast.nearest_centres(np.array([[-1, 0]], np.float32), centres).tolist() == [1]


def assert_shares_agree(senses, groups, clusters, n_groups, n_senses):
    """Return the reference's ρ of each sense."""
    shares = estimate_shares(senses, groups, clusters, n_groups, n_senses)
    has_uses = np.isin(np.arange(n_groups), groups)
    correlations = []
    for sense in range(n_senses):
        cells = []
        for group in np.unique(groups):
            members = [(groups == group) & (clusters == c) for c in set(clusters[groups == group])]
            counts = np.array([np.sum(senses[rows] == sense) for rows in members])
            sizes = np.array([np.sum(rows) for rows in members])
            cells.append((counts, sizes))
            assert shares.counts[group, sense] == counts.sum()
            assert shares.n_clusters[group] == len(members)
        actual = np.column_stack(
            [shares.shares[:, sense], shares.low[:, sense], shares.high[:, sense]]
        )
        assert_close(actual[has_uses], reference.senses.share_intervals(cells), 1e-9)
        assert np.isnan(actual[~has_uses]).all()
        correlations.append(reference.senses.intraclass_correlation(cells))
    return correlations


def test_the_shares_of_senses_follow_the_reference():
    """Group 1 has no uses, group 4 has one cluster, and no use has sense 3."""
    random = np.random.default_rng(0)
    clusters = np.repeat(np.arange(14), random.integers(1, 25, 14))
    groups = np.where(clusters == 0, 4, random.choice([0, 2, 3], len(clusters)))
    tastes = random.dirichlet([1, 1, 1], 14)
    senses = np.array([random.choice(3, p=tastes[cluster]) for cluster in clusters])
    *correlations, of_unused_sense = assert_shares_agree(senses, groups, clusters, 5, 4)
    assert all(0 < rho < 1 for rho in correlations)
    assert of_unused_sense == 1


def test_adjusted_shares_follow_the_reference():
    """Each cluster is one document, and a group's weights add up to 1 over all the uses."""
    random = np.random.default_rng(0)
    clusters = np.repeat(np.arange(14), random.integers(1, 25, 14))
    groups = clusters % 2
    senses = (random.random(len(clusters)) < random.random(14)[clusters]).astype(int)
    coefficients = np.eye(2)[np.arange(14) % 2] + 0.1 * random.normal(size=(14, 2))
    coefficients /= coefficients[clusters].sum(axis=0)
    rho, _ = assert_shares_agree(senses, groups, clusters, 2, 2)
    adjusted = estimate_shares(senses, groups, clusters, 2, 2, Adjustment(clusters, coefficients))
    for group, c in enumerate(coefficients[clusters].T):
        share, n = reference.senses.adjusted_share(c, senses == 0, clusters, rho)
        actual = [adjusted.shares[group, 0], adjusted.low[group, 0], adjusted.high[group, 0]]
        assert_close(actual, [share, *reference.senses.wilson_interval(share, n, nu=12)], 1e-9)


@pytest.mark.parametrize(
    ("senses", "clusters", "rho"),
    [
        pytest.param([0, 1] * 6, np.arange(12) // 4, 0, id="clusters that agree too well"),
        pytest.param(
            [0] * 9 + [1] * 3, np.repeat(range(5), [5, 4, 1, 1, 1]), 1, id="pure clusters"
        ),
        pytest.param([0, 1, 1] * 4, np.arange(12), 1, id="single uses"),
        pytest.param([0, 1, 1] * 4, np.zeros(12, int), 1, id="one cluster"),
    ],
)
def test_the_shares_of_senses_follow_the_reference_at_the_bounds(senses, clusters, rho):
    correlations = assert_shares_agree(np.array(senses), np.zeros(12, int), clusters, 1, 2)
    assert correlations == pytest.approx([rho, rho])
