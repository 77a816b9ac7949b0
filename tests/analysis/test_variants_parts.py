"""The parts of the search for spelling variants, each against a plain calculation."""

import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from robustgram.analysis.senses.spelling.letters import WordList, pair_of
from robustgram.analysis.statistics.habits import bayes_factors, choices_of, fit_habit
from robustgram.analysis.statistics.mixing import count_matches


@pytest.mark.parametrize(
    ("word", "other", "change"),
    [
        ("frei", "frey", "i/y"),
        ("rath", "rat", "t/th"),
        ("wahr", "war", "a/ah"),
        ("große", "grosse", "ss/ß"),
        ("centre", "center", "er/re"),
        ("haver", "aver", "/h"),
        ("ist's", "ists", "t/t'"),
        ("heyrath", "heirat", None),  # two places
        ("haus", "hirs", None),
        ("an", "in", None),
        ("1914", "1918", None),
        ("=sum", "=sun", None),  # a spreadsheet would run these
        ("so,", "so", None),
    ],
)
def test_the_change_between_two_words(word, other, change):
    pair = pair_of(0, word, 1, other)
    assert (pair and str(pair.change)) == change
    assert pair == pair_of(1, other, 0, word)


def test_the_three_searches_agree_with_trying_every_pair():
    draw = random.Random(0)
    spellings = {"".join(draw.choices("abß.", k=draw.randint(1, 6))) for _ in range(600)}
    words = sorted(spellings)
    numbered = combinations(enumerate(words, 100), 2)
    expected = {pair_of(*first, *second) for first, second in numbered} - {None}
    assert len(expected) > len(words)

    word_list = WordList(words, first_id=100)
    by_change = word_list.pairs_by_change()
    assert {pair for pairs in by_change.values() for pair in pairs} == expected
    for change, pairs in by_change.items():
        assert word_list.pairs_with(change) == pairs
    for word_id, word in enumerate(words, 100):
        of_word = {pair for pair in expected if word_id in (pair.first_id, pair.second_id)}
        assert set(word_list.pairs_of_word(word_id, word)) == of_word


def test_the_expected_matches_are_the_mean_over_all_ways_to_part_the_items():
    values = np.array([1, 1, 1, 2, 2, 3, 4, 4, 4])
    observed = []
    for chosen in map(list, combinations(range(len(values)), 3)):
        matches = count_matches(values[chosen], np.delete(values, chosen))
        in_second = Counter(np.delete(values, chosen))
        in_both = Counter(values)
        by_item = [in_second[value] / max(in_both[value] - 1, 1) for value in values[chosen]]
        assert matches.observed == pytest.approx(sum(by_item))
        observed.append(matches.observed)
    assert matches.expected == pytest.approx(np.mean(observed))


@pytest.mark.parametrize("table", [[5, 0, 1, 3], [4, 4, 3, 5], [9, 0.5, 0, 2], [0, 0, 0, 0]])
def test_the_bayes_factor_is_that_of_draws_from_the_priors(table):
    in_first, in_second = np.random.default_rng(0).beta(0.5, 0.5, (2, 400_000))

    def likelihood(first, second):
        chances = [1 - first, first, 1 - second, second]
        return np.prod([chance**count for chance, count in zip(chances, table, strict=True)], 0)

    likelihoods = likelihood(in_first, in_second)
    if_following = likelihoods[in_second - in_first > 0.5].mean()
    if_weak = likelihoods[abs(in_second - in_first) <= 0.5].mean()
    if_equal = likelihood(in_first, in_first).mean()
    expected = if_following / ((if_weak + if_equal) / 2)
    # The product sums over a coarse grid, whose edge at a contrast of 0.5 is jagged.
    assert bayes_factors(np.array([table], float))[0] == pytest.approx(expected, rel=0.25)


def test_witnesses_that_keep_to_texts_of_their_own_show_no_habit():
    generator = np.random.default_rng(0)
    n_habits = 0
    for _ in range(200):
        orders = [generator.permutation(60) for _ in range(10)]
        witnesses = [choices_of(order[:25], order[25:35]) for order in orders]
        n_habits += np.count_nonzero(fit_habit(witnesses).witness_chances > 0.95) >= 2
    assert n_habits <= 2
