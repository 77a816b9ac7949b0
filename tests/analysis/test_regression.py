"""The regression on plain arrays, against plain statements of its mathematics."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import f, false_discovery_control, t

from robustgram.analysis.regression.cosines import GroupMeans
from robustgram.analysis.regression.discoveries import chances_real, q_values
from robustgram.analysis.regression.drift import Drift
from robustgram.analysis.regression.effect import RIDGE, contrasts, effects
from robustgram.analysis.regression.fit import Fit
from robustgram.analysis.regression.rows import Observations
from robustgram.analysis.regression.splits import Splitter
from robustgram.analysis.regression.sums import crossed, times
from robustgram.analysis.regression.wild import wild_test
from robustgram.kernels.regression import chances_positive, pool
from robustgram.runtime.parallel import Team


def observed(vectors, blocks=None, weights=None):
    """A word for each matrix of vectors. All have the same blocks and weights."""
    size, each, width = np.shape(vectors)
    ones, numbers = np.ones(each), np.arange(each)
    blocks, weights = numbers if blocks is None else blocks, ones if weights is None else weights
    columns = [np.tile(own, size) for own in (weights, ones, numbers, blocks, blocks)]
    words, flat = np.repeat(np.arange(size), each), np.reshape(vectors, (-1, width)).astype("f")
    return Observations(flat, *columns, words, np.arange(size), np.ones(size))


def two_sides(held, first):
    return Splitter(held, np.tile(1 - first, held.rows.size), 2, False)


@pytest.mark.parametrize("kind", ["f", "d"])
def test_sums_and_products_by_code(kind):
    random = np.random.default_rng(0)
    codes, columns = (
        random.integers(4, size=30),
        random.normal(size=(30, 3)) * (random.random((30, 3)) < 0.7),
    )
    vectors, matrices = random.random((30, 21), kind), random.random((5, 3, 21), kind)
    expected = [columns[codes == code].T @ vectors[codes == code] for code in range(5)]
    np.testing.assert_allclose(crossed(codes, columns, vectors, 5), expected, atol=1e-5)
    expected = np.einsum("ij,ijk->ik", columns, matrices[codes])
    np.testing.assert_allclose(times(columns, codes, matrices), expected, atol=1e-5)
    pool(vectors, codes, lengths := np.empty(30), sums := np.zeros((5, 21), kind))
    np.testing.assert_allclose(sums, np.eye(5)[codes].T @ vectors, atol=1e-5)
    np.testing.assert_allclose(lengths, (vectors**2).sum(axis=1), atol=1e-5)


@pytest.mark.parametrize(("above", "below"), [(1, 5), (1, 63), (4, 10), (20, 40)])
def test_the_saddlepoint_follows_an_exact_tail_all_the_way_out(above, below):
    """The F distribution is a ratio of quadratic forms too."""
    exact = np.array([0.9, 0.3, 0.05, 1e-3, 1e-6, 1e-10])
    ratios, found = f.isf(exact, above, below)[:, None] * above / below, np.empty(len(exact))
    chances_positive(
        np.hstack([np.ones((6, above)), -ratios * np.ones(below), np.zeros((6, 2))]), found
    )
    assert np.all((0.9 * exact < found) & (found < 1.25 * exact))


def test_the_effect_comes_from_pairs_of_different_documents():
    first = np.repeat([1, 0], [5, 9])
    vectors = (
        np.random.default_rng(0).normal(size=(3, 14, 16))
        + 1
        + 2 * first[:, None] * (np.arange(16) < 8)
    )
    found = two_sides(Fit.of(observed(vectors)), first).effects(np.zeros(3, int))
    for at, (a, b) in enumerate((own[:5], own[5:]) for own in vectors):
        aa, bb = (np.mean([x @ y for x, y in combinations(side, 2)]) for side in (a, b))
        a, b = a.mean(axis=0), b.mean(axis=0)
        assert found.size[at] == pytest.approx((aa + bb - 2 * a @ b) / (aa + bb + RIDGE), abs=1e-5)
        assert found.distance[at] == pytest.approx(
            (a - b) @ (a - b) / (a @ a + b @ b + RIDGE), abs=1e-5
        )


def test_a_fit_is_weighted_least_squares_with_cluster_robust_noise():
    random, strata, blocks = np.random.default_rng(0), np.arange(24) % 3, np.arange(24) // 2
    weights, y = random.uniform(1, 3, 24), random.normal(size=(2, 24, 6))
    control, x = random.normal(size=(2, 24, 1))
    held = Fit.of(observed(y, blocks, weights), np.tile(strata, 2)).holding(
        np.tile(control, (2, 2))
    )
    fit, parts = held.extended(np.tile(x, (2, 1)))
    root = np.sqrt(weights)[:, None]
    design = root * np.column_stack([x, control, np.eye(3)[strata]])
    slope, hat = np.linalg.pinv(design)[0], design @ np.linalg.pinv(design)
    for at, own in enumerate(root * y):
        np.testing.assert_allclose(fit.estimates(parts)[at, 0], slope @ own, atol=1e-5)
        each = [slope * (blocks == block) for block in range(12)]
        noise = sum(
            c @ c / (c @ c - c @ hat @ c) * np.sum((c @ (own - hat @ own)) ** 2) for c in each
        )
        assert fit.square(parts).debiased[at] == pytest.approx(
            np.sum((slope @ own) ** 2) - noise, abs=1e-5
        )


def test_unrelated_levels_have_an_effect_of_one_whatever_their_number_and_shares():
    for shares in ([0.9, 0.1], [0.5, 0.3, 0.2], [0.2] * 5):
        codes, levels = (
            np.repeat(np.arange(len(shares)), np.multiply(shares, 60).astype(int)),
            np.eye(len(shares)),
        )
        held = Fit.of(replace(observed([levels[codes]]), scales=np.zeros(1)))
        found = effects(
            held, levels[codes], levels[None], contrasts(np.array([shares]), levels[:, :0])
        )
        assert found.size == pytest.approx([1], abs=1e-5)
    found = effects(
        held.holding(levels[codes][:, :2]),
        levels[codes],
        levels[None],
        contrasts(np.array([shares]), levels[:, :0]),
    )
    assert not found.known[0]


@pytest.mark.parametrize("sizes", [(4, 4), (12, 12), (6, 40)])
def test_no_quantile_of_p_is_too_low_where_nothing_differs(sizes):
    """The first side is twice as noisy, and the noise has a few large directions."""
    random, first = np.random.default_rng(0), np.repeat([1, 0], sizes)
    noise = random.normal(size=(10_000, len(first), 12)) / np.arange(1, 13) * (1 + first[:, None])
    null = Fit.of(observed(noise))
    p, _ = wild_test(null, null.partial(np.tile(first, len(noise))[:, None]))
    for level in (0.05, 0.01, 0.001):
        assert np.mean(p <= level) <= 1.4 * level + 3 * (level / len(p)) ** 0.5
    assert np.mean(p <= 0.05) > 0.03


def test_the_noise_of_the_drift_is_counted_with_that_of_the_word():
    """A word that follows its documents exactly has no noise of its own, once the drift is out."""
    random, first = np.random.default_rng(0), np.repeat([1, 0], [4, 6])
    means, each = random.normal(size=(10, 8)).astype("f"), np.arange(10)
    drift = Drift.fit(first[:, None], np.ones((10, 1)), [(means, each, each)], 8, Team(1))
    np.testing.assert_allclose(
        drift.coefficients, [means[4:].mean(0), means[:4].mean(0)], atol=1e-4
    )
    rows = replace(observed([means, 0 * means]), drift=drift)
    drift.subtract(rows.documents, rows.vectors)
    fit, parts = Fit.of(rows).extended(np.tile(first, 2)[:, None] * 1.0)
    square = fit.square(parts)
    noise = sum(side.var(axis=0, ddof=1).sum() / len(side) for side in (means[:4], means[4:]))
    assert square.raw - square.debiased == pytest.approx([0, noise], abs=1e-3)


def test_uses_that_repeat_one_another_weigh_less():
    random, sizes = np.random.default_rng(0), np.tile([1, 50], 200)
    units = np.repeat(np.arange(400), sizes)
    for between in (0, 0.5):
        uses = random.normal(size=(len(units), 30)) + between * random.normal(size=(400, 30))[units]
        rows = Observations.of_uses(uses.astype("f"), units, 0 * units, lambda own: (own, own, own))
        np.testing.assert_allclose(rows.vectors[1], uses[1:51].mean(axis=0), atol=1e-5)
        expected = 50 * (1 + between**2) / (1 + 50 * between**2)
        assert rows.weights[1] / rows.weights[0] == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize("ordered", [False, True])
def test_a_split_is_eligible_if_both_sides_have_enough_of_everything(ordered):
    random, outcomes = np.random.default_rng(0), set()
    for _ in range(100):
        groups, blocks = random.integers(4, size=14), np.sort(random.integers(4, size=14))
        telling, least = random.random(14) < 0.9, random.integers(1, 6)
        splitter = Splitter(
            Fit.of(observed(np.ones((2, 14, 1)), blocks)), np.tile(groups, 2), 4, ordered
        )
        sides = [groups <= split if ordered else groups == split for split in range(4)]
        expected = [
            all(
                own.sum() >= max(least, 3) and len(set(blocks[own])) > 1
                for own in (first & telling, ~first & telling)
            )
            for first in sides
        ]
        assert splitter.eligible(np.tile(telling, 2), least).tolist() == [expected] * 2
        outcomes.add(sum(expected))
    assert outcomes >= {0, 1, 2}


def test_the_cosine_of_a_group_has_a_debiased_length_and_a_t_interval():
    vectors = np.random.default_rng(0).normal(size=(1, 6, 8)) + 2 * (np.arange(8) > 0)
    vectors[..., 0] -= vectors[..., 0].mean()
    means, axes = (
        GroupMeans(observed(vectors), np.zeros(6, int), np.eye(8, dtype="f")),
        np.eye(8, dtype="f"),
    )
    length = np.sqrt(np.mean([x @ y for x, y in combinations(vectors[0], 2)]) + RIDGE / 2)
    np.testing.assert_allclose(means.path.cosines(axes), vectors.mean(axis=1) / length, atol=1e-5)
    half = t.ppf(0.975, 5) * np.sqrt(2 * vectors[0, :, 0].var(ddof=1) / 6) / length
    assert means.half_widths(axes)[0, 0] == pytest.approx(half, rel=1e-4)


def test_clusters_that_agree_by_luck_borrow_the_doubt_of_other_groups():
    vectors = np.random.default_rng(0).normal(size=(1, 30, 8)) + 1
    vectors[0, :3] = 1
    axes = np.eye(8, dtype="f")
    half = GroupMeans(observed(vectors), np.arange(30) // 3, axes).half_widths(axes)
    assert (half[0] > 0.5 * np.median(half, axis=0)).all()


def test_many_p_values_together():
    random = np.random.default_rng(0)
    p = np.append(random.random(1900), random.random(100) ** 10)
    np.testing.assert_allclose(q_values(p), false_discovery_control(p, method="by"))
    chances = chances_real(p)
    assert 70 < chances.sum() < 140
    assert (np.diff(chances[p.argsort()]) <= 0).all()
