"""The choice of a split, its test, and the range of the change point."""

import numpy as np
import pytest

from robustgram.analysis.statistics.least_squares import Fit
from robustgram.analysis.statistics.splits import Splitter, without_rare_words

import reference.effects
import reference.splits
from batches import (
    BASELINE,
    CASES,
    MERGED,
    N_DRAWS,
    PLAIN,
    STRATA,
    alike_words,
    assert_close,
    check_evidence,
    make_batch,
    with_groups,
)
from reference.least_squares import Word, hat_matrix, indicators

MIN_COUNT = 12


def splitter_of(batch, ordered):
    return Splitter(batch.control_fit, batch.groups, batch.case.n_groups, ordered)


def effect_of_side(word, side):
    K = reference.effects.contrasts([0.5, 0.5], np.zeros((2, 0)))
    return reference.effects.effect(word, word.H_Z, side[:, None], np.array([[1], [0]]), K)


@pytest.mark.parametrize("ordered", [False, True])
def test_the_gains_follow_the_reference(batch, ordered):
    gains = splitter_of(batch, ordered).gains()
    for word in batch.words:
        sides = reference.splits.first_sides(word.groups, 6, ordered)
        expected = [reference.splits.gain(word, word.H_Z, side) for side in sides]
        assert_close(gains[word.number], expected)


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("case", [*CASES, with_groups(STRATA, 30)], ids=str)
def test_the_best_split_with_its_effect_and_test_follows_the_reference(case, ordered):
    batch = make_batch(case)
    splitter = splitter_of(batch, ordered)
    is_eligible = splitter.eligible(np.ones(len(batch.groups), bool), MIN_COUNT)
    result = splitter.best(is_eligible, N_DRAWS)
    assert result.is_judged.any()

    for word in batch.words:
        number = word.number
        H_Z = word.H_Z
        n_uses = batch.observations.n_uses[word.rows]
        sides = reference.splits.first_sides(word.groups, case.n_groups, ordered)
        has_enough = [reference.splits.is_eligible(word, side, n_uses, MIN_COUNT) for side in sides]
        assert is_eligible[number].tolist() == has_enough
        gains = np.array([reference.splits.gain(word, H_Z, side) for side in sides])
        eligible_splits = np.flatnonzero(has_enough & np.isfinite(gains)).tolist()
        assert result.is_judged[number] == bool(eligible_splits)
        if not eligible_splits:
            continue

        best = reference.splits.best_split(sides, gains, eligible_splits, ordered)
        assert result.splits[number] == best
        effect = effect_of_side(word, sides[best])
        assert result.effects.half_width[number] == pytest.approx(effect.half_width, rel=1e-4)
        assert_close(result.effects.level_vectors[number], effect.level_vectors)

        tested = reference.splits.splits_to_test(word, sides, eligible_splits, ordered)
        C = reference.splits.unit_columns(word, H_Z, [sides[k] for k in tested])
        evidence = check_evidence(result.evidence[number], word, H_Z, C, n_uses.sum())
        size = reference.splits.unpicked_size(word, effect, C, evidence)
        assert result.effects.unclipped_size[number] == pytest.approx(size, rel=1e-4, abs=1e-5)


@pytest.mark.parametrize("ordered", [False, True])
def test_picking_the_best_split_does_not_inflate_its_effect(ordered):
    """Where nothing differs the picked effect is above 0, and a true effect is kept."""
    n_words = 1000
    groups = np.arange(60) // 10
    y = np.random.default_rng(0).normal(size=(2 * n_words, 60, 20)) + 0.5
    y[n_words:, groups == 5, :10] -= 1  # which makes the last group's mean orthogonal to the rest
    splitter = Splitter(Fit.of_means(alike_words(y)), np.tile(groups, len(y)), 6, ordered)
    best = splitter.best(splitter.eligible(np.ones(60 * len(y), bool), 1), N_DRAWS)
    picked_sizes = splitter.effects(best.splits).unclipped_size
    assert picked_sizes[:n_words].mean() > 0.04
    assert abs(best.effects.unclipped_size[:n_words].mean()) < 0.02
    assert best.effects.unclipped_size[n_words:].mean() == pytest.approx(1, abs=0.1)


def test_two_groups_have_one_split():
    batch = make_batch(with_groups(BASELINE, 2))
    splitter = splitter_of(batch, ordered=False)
    result = splitter.best(splitter.eligible(np.ones(len(batch.groups), bool), 1), N_DRAWS)
    assert not result.splits.any()
    for word in batch.words:
        side = word.groups == 0
        assert result.is_judged[word.number] == (0 < side.mean() < 1)
        if result.is_judged[word.number]:
            C = reference.splits.unit_columns(word, word.H_Z, [side])
            n_uses = batch.observations.n_uses[word.rows].sum()
            check_evidence(result.evidence[word.number], word, word.H_Z, C, n_uses)


@pytest.mark.parametrize("n_groups", [2, 3])
def test_a_word_whose_groups_are_its_strata_is_not_judged(n_groups):
    groups = np.arange(18) % n_groups
    y = np.random.default_rng(0).normal(size=(2, 18, 3))
    strata = np.concatenate([groups, np.zeros_like(groups)])
    splitter = Splitter(Fit.of_means(alike_words(y), strata), np.tile(groups, 2), n_groups, False)
    result = splitter.best(np.ones((2, n_groups), bool), N_DRAWS)
    assert result.is_judged.tolist() == [False, True]


def test_a_split_that_the_controls_determine_takes_no_place_in_the_test():
    """The strata meet at the median, so a split beside them must be tested in place of theirs."""
    groups = np.arange(48) // 2
    strata = groups // 12
    y = np.random.default_rng(0).normal(size=(48, 3))
    y[groups == 12] += 1
    weights = 1 + groups / 1000  # so that no two splits are equally near to a quantile
    splitter = Splitter(Fit.of_means(alike_words([y], weights=weights), strata), groups, 24, True)
    result = splitter.best(np.ones((1, 24), bool), N_DRAWS)

    word = Word(y, weights, np.arange(48))
    H_Z = hat_matrix(word.scaled(indicators(strata)))
    sides = reference.splits.first_sides(groups, 24, ordered=True)
    eligible_splits = [k for k in range(23) if k != 11]
    tested = reference.splits.splits_to_test(word, sides, eligible_splits, ordered=True)
    C = reference.splits.unit_columns(word, H_Z, [sides[k] for k in tested])
    check_evidence(result.evidence[0], word, H_Z, C, n_uses=48)


def expected_range(word, H_Z, groups, n_groups, best):
    sides = reference.splits.first_sides(groups, n_groups, ordered=True)
    gains = np.array([reference.splits.gain(word, H_Z, side) for side in sides])
    posterior = reference.splits.change_point_posterior(word, H_Z, sides, gains, best)
    return reference.splits.change_point_range(posterior, best)


@pytest.mark.parametrize("case", [PLAIN, STRATA, MERGED], ids=str)
def test_the_range_of_the_change_point_follows_the_reference(case):
    """A range is in whole groups, so it takes many groups and words to show a small mistake."""
    n_groups = 40
    widths = set()
    for seed in range(3):
        batch = make_batch(with_groups(case, n_groups), seed)
        splitter = splitter_of(batch, ordered=True)
        result = splitter.best(
            splitter.eligible(np.ones(len(batch.groups), bool), MIN_COUNT), N_DRAWS
        )
        for word in batch.words:
            low, high = result.change_point_ranges[word.number]
            best = result.splits[word.number]
            assert (low, high) == expected_range(word, word.H_Z, word.groups, n_groups, best)
            widths.add(high - low)
    assert len(widths) > 8


def test_the_range_of_the_change_point_follows_the_reference_with_few_observations():
    """Here one degree of freedom matters."""
    random = np.random.default_rng(0)
    groups = np.arange(8)
    blocks = groups // 2
    y = random.normal(size=(150, 8, 2))
    y[:, 4:] += 1
    splitter = Splitter(Fit.of_means(alike_words(y, blocks)), np.tile(groups, 150), 8, True)
    result = splitter.best(splitter.eligible(np.ones(150 * 8, bool), 1), N_DRAWS)
    H_Z = hat_matrix(np.ones((8, 1)))
    for number, best in enumerate(result.splits):
        expected = expected_range(Word(y[number], np.ones(8), blocks), H_Z, groups, 8, best)
        assert tuple(result.change_point_ranges[number]) == expected


def test_the_range_of_the_change_point_holds_a_best_split_with_a_poor_gain():
    """Each word has one eligible split, which may be far from its change or explain nothing."""
    random = np.random.default_rng(0)
    groups = np.arange(30)
    y = random.normal(size=(58, 30, 3))
    y[29:, 15:] += 2
    best_splits = np.tile(np.arange(29), 2)
    splitter = Splitter(Fit.of_means(alike_words(y)), np.tile(groups, 58), 30, True)
    result = splitter.best(best_splits[:, None] == groups, N_DRAWS)
    H_Z = hat_matrix(np.ones((30, 1)))
    for number, best in enumerate(best_splits):
        expected = expected_range(Word(y[number], np.ones(30), groups), H_Z, groups, 30, best)
        assert tuple(result.change_point_ranges[number]) == expected


@pytest.mark.parametrize("ordered", [False, True])
def test_a_split_is_eligible_if_both_sides_have_enough_of_everything(ordered):
    random = np.random.default_rng(0)
    numbers_eligible = set()
    for _ in range(100):
        groups = random.integers(4, size=14)
        blocks = np.sort(random.integers(4, size=14))
        is_informative = random.random(14) < 0.9
        min_uses = random.integers(1, 6)
        fit = Fit.of_means(alike_words(np.ones((2, 14, 1)), blocks))
        splitter = Splitter(fit, np.tile(groups, 2), 4, ordered)

        ones = np.ones(is_informative.sum())
        word = Word(ones[:, None], ones, blocks[is_informative])
        sides = reference.splits.first_sides(groups[is_informative], 4, ordered)
        expected = [reference.splits.is_eligible(word, side, ones, min_uses) for side in sides]
        assert splitter.eligible(np.tile(is_informative, 2), min_uses).tolist() == [expected] * 2
        numbers_eligible.add(sum(expected))
    assert numbers_eligible >= {0, 1, 2}


def test_only_words_that_cannot_have_an_eligible_split_are_dropped_as_rare():
    observations = alike_words(np.ones((4, 8, 1)))
    groups = np.tile([0, 1], 16)
    groups[:8] = 0  # the first word is in one group
    rows = np.r_[0:16, 16:21, 24:30]  # the others have 8, 5 and 6 uses, each in its own document
    observations = observations.select(rows)
    for min_uses, kept_words in [(1, [1, 3]), (4, [1]), (5, [])]:
        kept = without_rare_words(observations, groups[rows], min_uses)
        assert kept.batch_indices.tolist() == kept_words
