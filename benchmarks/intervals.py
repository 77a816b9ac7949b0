"""Whether the confidence intervals of `compare` and `regress` hold the true values.

`truth.py` says how. Each check takes the bench, and `shared`: the keywords `model` and `threads`.
"""

from functools import partial

import numpy as np
from harness import print_heading, silence_warnings
from planted import (
    article_samples,
    articles_by_length,
    choose_swaps,
    swap_in_some,
    swap_words,
    widespread_words,
    wikipedia_model,
    write_table,
)
from truth import COVERAGE_COLUMNS, Interval, looking_at_all_uses, print_coverage

import robustgram


def _intervals_of(rows):
    return [Interval(row.word, row.low, row.high, row.p) for row in rows if row.p is not None]


def _print_by_kind(name, rows, true_rows, words_by_kind):
    """Print a row for each kind of word, such as those that were swapped."""
    true_values = {row.word: row.effect for row in true_rows}
    for kind, words in words_by_kind.items():
        its_rows = [row for row in rows if row.word in words]
        print_coverage(f"{name}, {kind}", _intervals_of(its_rows), true_values)


def _deal_swaps(words, n_pairs, n_sets):
    """Sets of `n_pairs` swaps that share no word, with one more set to leave unswapped."""
    entries = list(choose_swaps(words, n_pairs * (n_sets + 1)).items())
    size = 2 * n_pairs  # a pair has two entries, one for each of its words
    return [dict(entries[start : start + size]) for start in range(0, len(entries), size)]


def _check_groups(name, labels, is_changed, bench, shared):
    """Each article gets one of the `labels`, and words are swapped in the groups that `is_changed`.

    Some words are swapped in all of those groups' articles, and others in half of them.
    """
    random = np.random.default_rng(0)
    samples = article_samples(bench, 540_000)[:8]
    whole, half, unswapped = _deal_swaps(widespread_words(samples[:2], min_texts=30), 50, n_sets=2)

    def compare(articles, **keywords):
        groups = random.integers(len(labels), size=len(articles))
        is_swapped = np.array(is_changed)[groups]
        articles = swap_in_some(articles, whole, is_swapped)
        articles = swap_in_some(articles, half, is_swapped & (random.random(len(groups)) < 0.5))
        path = write_table(bench, group=np.array(labels)[groups], text=articles)
        words = [*whole, *half, *unswapped]
        return robustgram.compare(path, by="group", words=words, **keywords, **shared).changes

    with looking_at_all_uses():
        true_rows = compare(articles_by_length(bench), drift="keep")
    rows = [row for articles in samples for row in compare(articles)]
    kinds = {"swapped": whole, "half swapped": half, "other words": unswapped}
    _print_by_kind(name, rows, true_rows, kinds)


def _check_few_documents(bench, shared):
    """A side is a few long articles, and the words are frequent."""
    longest = articles_by_length(bench)[:900]
    articles = [longest[index] for index in np.random.default_rng(0).permutation(len(longest))]
    swaps, unswapped = _deal_swaps(widespread_words([articles], min_texts=600)[:64], 15, n_sets=1)

    def compare(start, size, **keywords):
        first = articles[start : start + size]
        second = [swap_words(text, swaps) for text in articles[start + size : start + 2 * size]]
        words = [*swaps, *unswapped]
        return robustgram.compare(first, second, words=words, **keywords, **shared).changes

    with looking_at_all_uses():
        true_rows = compare(0, len(articles) // 2, drift="keep")
    for size in (3, 5, 10):
        starts = range(0, 20 * 2 * size, 2 * size)
        rows = [row for start in starts for row in compare(start, size)]
        kinds = {"swapped": swaps, "other words": unswapped}
        _print_by_kind(f"{size} documents a side", rows, true_rows, kinds)


def _table_with_effects(bench, articles, swaps_by_term, random):
    """The path of a table of the articles, whose made-up columns decide which words are swapped.

    Some words are swapped more often as `age` rises, others in one party, and others only by one
    sex within that party.
    """
    n_articles = len(articles)
    ages = random.integers(20, 80, n_articles)
    parties, sexes = random.integers((3, 2), size=(n_articles, 2)).T
    is_changed_by_term = {
        "age": random.random(n_articles) < (ages - 20) / 60,
        "party": parties == 0,
        "party:sex": (parties == 0) & (sexes == 0),
    }
    for term, swaps in swaps_by_term.items():
        articles = swap_in_some(articles, swaps, is_changed_by_term[term])
    return write_table(
        bench,
        age=ages,
        author=np.arange(n_articles) // 2,
        party=np.array(["a", "b", "c"])[parties],
        sex=np.array(["f", "m"])[sexes],
        text=articles,
    )


def _check_regress(bench, shared):
    """The effects of a slope, of a column with three levels, and of an interaction."""
    descriptions = {"age": "A slope", "party": "Three levels", "party:sex": "An interaction"}
    random = np.random.default_rng(0)
    samples = article_samples(bench, 540_000)[:8]
    *swap_sets, unswapped = _deal_swaps(widespread_words(samples[:2], min_texts=30), 40, n_sets=3)
    swaps_by_term = dict(zip(descriptions, swap_sets, strict=True))
    words = [word for swaps in (*swap_sets, unswapped) for word in swaps]

    def regress(articles, **keywords):
        path = _table_with_effects(bench, articles, swaps_by_term, random)
        return robustgram.regress(
            path, formula="party * sex + age", words=words, cluster="author", **keywords, **shared
        )

    with looking_at_all_uses():
        population = articles_by_length(bench)
        shuffled = [population[index] for index in random.permutation(len(population))]
        true_rows = regress(shuffled, drift="keep")
    rows = [row for articles in samples for row in regress(articles)]
    for term, description in descriptions.items():
        _print_by_kind(
            description,
            [row for row in rows if row.term == term],
            [row for row in true_rows if row.term == term],
            {"swapped": swaps_by_term[term], "other words": unswapped},
        )


def _table_with_turns(bench, articles, seed):
    """The path of a table in which 40 pairs of words are each swapped from some year on.

    That year is the pair's turn. The second result has the turn of each of the 80 words.
    """
    random = np.random.default_rng(seed)
    years = random.integers(1900, 2000, len(articles))
    swaps = choose_swaps(widespread_words([articles], min_texts=20), n_pairs=40, seed=seed)
    turns_of_pairs = random.integers(1930, 1971, 40)
    # In `swaps`, the two words of a pair follow one another.
    turn_of_word = dict(zip(swaps, np.repeat(turns_of_pairs, 2), strict=True))
    texts = []
    for article, year in zip(articles, years, strict=True):
        swaps_so_far = {word: swaps[word] for word in swaps if year >= turn_of_word[word]}
        texts.append(swap_words(article, swaps_so_far))
    return write_table(bench, year=years, text=texts), turn_of_word


def _check_turns(bench, shared):
    """The range of a significant word's turn should hold the year from which it is swapped."""
    intervals_by_step = {1: [], 20: []}
    true_turns = {}
    for seed, articles in enumerate(article_samples(bench, 10**6)[:12]):
        path, turn_of_word = _table_with_turns(bench, articles, seed)
        study = robustgram.Study(path, **shared)
        for step, intervals in intervals_by_step.items():
            for change in study.compare(by="year", step=step, words=list(turn_of_word)):
                if change.significant:
                    key = seed, change.word
                    intervals.append(Interval(key, change.turn_low, change.turn_high))
                    true_turns[key] = turn_of_word[change.word]
    print_coverage("`turn`, by years", intervals_by_step[1], true_turns)
    print_coverage("`turn`, by periods of 20 years", intervals_by_step[20], true_turns)


CHECKS = (
    partial(_check_groups, "Two groups", ["a", "b"], [False, True]),
    partial(_check_groups, "Four groups", ["a", "b", "c", "d"], [False, False, False, True]),
    partial(_check_groups, "Ten periods", list(range(10)), [False] * 4 + [True] * 6),
    _check_few_documents,
    _check_regress,
    _check_turns,
)


def intervals(bench, checks=CHECKS):
    print_heading("95% intervals of effects", "Case", *COVERAGE_COLUMNS)
    silence_warnings()
    for check in checks:
        check(bench, {"model": robustgram.load(wikipedia_model(bench)), "threads": bench.threads})
