"""The core of `compare` and `trace`, against plain statements of its mathematics."""

from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.stats import t

from robustgram.analysis import shuffling, uses
from robustgram.analysis.contrast import _STEADY, contrast
from robustgram.analysis.dependence import first_documents
from robustgram.analysis.design import Units
from robustgram.analysis.word_sets import WordSet
from robustgram.corpus.encoded import keep_chances
from robustgram.kernels.contrasts import along_drift, fit_splits, moments, shuffle_groups
from robustgram.kernels.uses import count_repeats
from robustgram.runtime.arrays import unit
from robustgram.runtime.progress import Progress


@pytest.mark.parametrize("rows", [[0], [17], [3, 40]])
def test_a_use_is_the_unit_sum_of_its_context(made_up, encoded, rows):
    corpus = encoded(made_up.documents(0, 6))
    found, word = uses.Uses(corpus, made_up.model), WordSet("", np.array(rows))
    (((_, places),),) = found.places([word])
    assert places.tolist() == np.flatnonzero(np.isin(corpus.ids, rows)).tolist()

    keep, units = keep_chances(corpus.counts, uses.SAMPLE), unit(made_up.model[corpus.keys])
    centred, contexts, beside = units - np.average(units, 0, keep * corpus.counts), {}, {}
    for number, lines in enumerate(corpus.ids.reshape(6, 16, 12)):
        for line, at in np.argwhere(np.isin(lines, rows)):
            nearness = np.maximum(uses.WINDOW + 1 - abs(np.arange(12) - at), 0)
            weights = keep[lines[line]] * nearness * ~np.isin(lines[line], rows)
            contexts.setdefault(number, []).append(unit(weights @ centred[lines[line]]))
            around = np.pad(found.rows[lines[line]], 1, constant_values=-1)[[at, at + 2]]
            beside.setdefault(number, []).append(found.neighbours[around].ravel())
    embedded = found.embed(word, places)
    assert embedded.documents.tolist() == list(contexts)
    assert embedded.counts.tolist() == [len(each) for each in contexts.values()]
    for actual, plain in (
        (embedded.contexts @ found.axes.T, contexts),
        (embedded.means[:, : uses.BESIDE], beside),
    ):
        np.testing.assert_allclose(actual, [np.mean(v, axis=0) for v in plain.values()], atol=1e-5)


def _units(random, groups, strata=None, shift=0.0):
    groups, ones = np.array(groups), np.ones(len(groups))
    vectors = (random.normal(size=(len(groups), 16)) + 1 + shift * groups[:, None]).astype("f")
    strata, numbers = np.array(strata or [0] * len(groups)), np.arange(len(groups))
    return Units(
        groups,
        strata,
        ones,
        np.pad(vectors, ((0, 0), (uses.BESIDE, 0))),
        ones,
        ones.astype(int),
        numbers,
    )


@pytest.mark.parametrize("ordered", [False, True])
def test_the_spread_of_groups_and_shuffles_within_strata(ordered):
    units = _units(np.random.default_rng(0), [0, 1, 2, 2, 0, 1, 2], [0, 0, 0, 0, 1, 1, 1])
    x, terms = units.contexts.copy(), shuffling._terms((2, 2, 3), ordered)[0]

    def spread(groups):
        parts = (x[groups <= g if ordered else groups == g] for g in range(len(terms)))
        return sum(
            scale * (part.sum(axis=0) @ part.sum(axis=0) - discount * (part**2).sum())
            for part, (scale, discount) in zip(parts, terms, strict=True)
        )

    ways = {(*a, *b) for a in permutations([0, 1, 2, 2]) for b in permutations([0, 1, 2])}
    possible, spreads = np.array([spread(np.array(way)) for way in ways]), np.empty(7201)
    dealt = units.groups.astype("i"), np.array([0, 0, 0, 0, 4, 4, 4]), terms, ordered, 1
    room = np.empty(48, "f"), np.empty(3)
    shuffle_groups(x.ravel(), (x**2).sum(axis=1).astype(float), 16, *dealt, *room, spreads)
    assert spreads[0] == pytest.approx(spread(units.groups), rel=1e-5)
    gaps = abs(spreads[1:, None] - possible)
    assert gaps.min(axis=1).max() < 1e-3
    expected = 100 * (abs(possible[:, None] - possible) < 1e-3).sum(axis=1)
    assert np.all(abs((gaps < 1e-3).sum(axis=0) - expected) < 5 * np.sqrt(expected))


@pytest.mark.parametrize("ordered", [False, True])
def test_a_split_fits_if_both_sides_have_enough_of_everything(ordered):
    random, outcomes = np.random.default_rng(0), set()
    for _ in range(200):
        groups, least = random.integers(6, size=12), tuple(random.integers(1, (12, 6, 4)).tolist())
        held = np.column_stack([random.integers(1, (6, 3), (12, 2)), np.ones(12, int)])
        sides = {g: groups <= g if ordered else groups == g for g in np.unique(groups)}
        expected = [
            group
            for group, first in sides.items()
            if (np.minimum(held[first].sum(axis=0), held[~first].sum(axis=0)) >= least).all()
        ]
        given, fit = (held[:, 0].astype(float), held[:, 1].copy()), np.empty(6, np.int64)
        size = fit_splits(groups, *given, ordered, least, np.zeros((6, 3)), fit)
        assert fit[:size].tolist() == expected
        outcomes.add(size)
    assert outcomes > {0, 1, 2}


def test_residuals_drift_and_moments_are_as_numpy_has_them():
    random, strata = np.random.default_rng(0), np.repeat([0, 1], [4, 3])
    units = _units(random, [0, 1, 2, 2, 0, 1, 2], list(strata))
    units = replace(units, weights=(w := random.uniform(1, 3, 7)))
    centres = np.array([np.average(units.means[strata == s], 0, w[strata == s]) for s in (0, 1)])
    expected, (found, squares) = (units.means - centres[strata]) * w[:, None], units.residuals()
    np.testing.assert_allclose(found, expected, atol=1e-5)
    np.testing.assert_allclose(squares, (expected**2).sum(axis=1), rtol=1e-5)
    assert moments(w) == pytest.approx((w.mean(), w.var()))
    parts, styles, means = random.normal(size=(7, 4)), *np.split(random.random((5, 16), "f"), [3])
    drift = (parts[:, 0] - parts[:, 1]) @ styles[units.groups]
    found = along_drift(units.groups, parts, styles.ravel(), means.ravel(), np.zeros(16, "f"))
    assert found == pytest.approx(((means[0] - means[1]) @ drift, drift @ drift), abs=1e-3)


def test_a_p_from_the_fitted_tail_is_not_below_the_true_one():
    ratios = []
    for seed in range(12):
        units = _units(np.random.default_rng(seed), [0] * 8 + [1] * 8, shift=0.65)
        x = units.residuals()[0]
        sums = np.square(x[list(map(list, combinations(range(16), 8)))].sum(axis=1)).sum(axis=1)
        verdict = shuffling.shuffle(units, False, seed)
        ratios += [verdict.p / np.mean(sums >= sums[0] * (1 - 1e-6))] * (not verdict.counted)
    assert len(ratios) > 5
    assert 1 <= np.median(ratios) < 5


def test_the_effect_comes_from_pairs_of_different_documents():
    units = _units(np.random.default_rng(0), [0] * 5 + [1] * 9, shift=1.0)
    a, b = units.contexts[:5], units.contexts[5:]
    aa, bb = (np.mean([x @ y for x, y in combinations(side, 2)]) + _STEADY for side in (a, b))
    found = contrast(units, units.groups == 0, np.zeros((2, 16), "f"))
    assert found.effect == pytest.approx(
        1 - (np.mean(a @ b.T) + _STEADY) / np.sqrt(aa * bb), abs=1e-5
    )
    assert found.distance == pytest.approx(1 - unit(a.mean(0)) @ unit(b.mean(0)), abs=1e-5)
    assert found.own == 1
    assert contrast(units, units.groups == 0, np.stack([a.mean(0), b.mean(0)])).own == 0


def test_the_regression_is_weighted_least_squares_with_errors_from_the_other_units():
    random, strata = np.random.default_rng(0), [0] * 4 + [1] * 3 + [2] * 5
    units = _units(random, [0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 1, 1], strata, shift=1.0)
    units = replace(units, weights=(w := random.uniform(1, 3, 12)))
    x, y = units.groups == 0, units.contexts
    design = np.column_stack([x, np.eye(3)[strata]])

    def fit(weights):
        return np.linalg.solve(design.T * weights @ design, design.T * weights)

    average = np.average(design, 0, w)
    shares = np.array([[1, *average[1:]], [0, *average[1:]]]) @ fit(w)
    errors = np.array([y[i] - design[i] @ fit(w * (np.arange(12) != i)) @ y for i in range(12)])

    def effect(kept):
        means = shares @ y - shares[:, ~kept] @ errors[~kept]
        products = means @ means.T - shares * kept * (y * errors).sum(axis=1) @ shares.T + _STEADY
        return 1 - products[0, 1] / np.sqrt(products[0, 0] * products[1, 1])

    found = contrast(units, x, np.zeros((2, 16), "f"))
    np.testing.assert_allclose(found.means, shares @ y, atol=1e-5)
    without = np.array([effect(np.arange(12) != i) for i in range(12)])
    centre, half = effect(np.ones(12, bool)), t.ppf(0.975, 10) * np.sqrt(2 * 11 * without.var())
    assert [found.low, found.high] == pytest.approx([centre - half, centre + half], abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_repeats_are_runs_that_an_earlier_piece_of_the_same_kind_has(seed):
    random = np.random.default_rng(seed)
    ids, cuts = random.integers(3, size=400).astype("i"), np.sort(random.integers(400, size=30))
    pieces, salts = np.stack([cuts[:-1], cuts[1:]], axis=1), random.integers(2, size=29)
    seen, expected, found = set(), [], np.zeros((29, 2), np.int64)
    for (start, stop), salt in zip(pieces, salts, strict=True):
        runs = [(salt, *ids[at : at + 4]) for at in range(start, stop - 3)]
        expected.append([len(runs), sum(run in seen for run in runs)])
        seen |= set(runs)
    count_repeats(ids, pieces, salts, 4, np.zeros(4096, np.uint64), found)
    assert found.tolist() == expected


def test_lines_of_one_text_are_joined_and_unrelated_lines_are_not(encoded):
    random = np.random.default_rng(0)
    lines = [
        " ".join(f"w{text}x{word}" for word in random.integers(40, size=20))
        for text in range(150)
        for _ in range(20)
    ]
    alike = np.zeros(len(lines), np.int64)
    assert len(first_documents(encoded(lines), alike, alike, Progress())) <= 150
    random.shuffle(lines)
    assert len(first_documents(encoded(lines), alike, alike, Progress())) == len(lines)
