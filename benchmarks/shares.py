"""Whether the shares of senses have intervals that hold, and a test that is calibrated.

Whole sources are assigned to groups at random, so a kind's true share in every group is its share
in all the texts. A kind is a cluster of a word's uses that `senses` finds.
"""

from collections import defaultdict

import numpy as np
from harness import print_heading, print_row, share_at_most, silence_warnings
from planted import (
    article_samples,
    demo_messages,
    demo_model,
    number_values,
    swap_in_some,
    widespread_words,
    wikipedia_model,
    write_table,
)
from truth import COVERAGE_COLUMNS, Interval, print_coverage

import robustgram

_N_WORDS = 30
_N_SMALL_GROUPS = 4  # beside one large group, which stands for the population
_MERGED_PAIRS = {
    "river": "church",
    "army": "music",
    "ship": "school",
    "island": "language",
    "horse": "film",
}


def _p_of_each_kind(rows):
    """A kind's p is repeated in the row of each group, so one is kept for each word and kind."""
    return list({(row.word, row.kind): row.p for row in rows if row.p is not None}.values())


def _check_intervals(bench, model):
    """Small groups of articles are set beside all the other articles, which give the true share."""
    print_heading("95% intervals of shares", "A group has", *COVERAGE_COLUMNS)
    random = np.random.default_rng(0)
    articles = article_samples(bench, 6 * 10**6)[0]
    words = widespread_words([articles], min_texts=150)[:1000]
    places = random.permutation(len(articles))
    sizes = len(articles) // np.array([200, 60, 20])
    columns = {f"of{size}": np.minimum(places // size, _N_SMALL_GROUPS) for size in sizes}
    study = robustgram.Study(write_table(bench, text=articles, **columns), model=model)
    for name in columns:
        some_words = random.choice(words, _N_WORDS, replace=False).tolist()
        rows = study.senses(some_words, by=name, cluster="none", threads=bench.threads)
        true_shares = {(r.word, r.kind): r.share for r in rows if r.group == _N_SMALL_GROUPS}
        rows = [row for row in rows if row.group < _N_SMALL_GROUPS and row.low is not None]
        intervals = [Interval((row.word, row.kind), row.low, row.high) for row in rows]
        n_documents = np.median([row.documents for row in rows])
        print_coverage(f"{n_documents:.0f} articles with the word", intervals, true_shares)


def _null_columns(messages, random):
    """Made-up columns for the demo, in which nothing differs, and the keywords that they need."""
    speaker_ids = number_values(messages.speakers)
    places = random.permutation(speaker_ids.max() + 1)[speaker_ids]
    chance_of_late = 1 / (1 + np.exp((1905 - messages.years) / 40))
    is_late = random.random(len(places)) < chance_of_late
    return {
        "Presidents in two groups": np.array(["a", "b"])[places % 2],
        "Presidents in four groups": np.array(["a", "b", "c", "d"])[places % 4],
        "Presidents in six periods": places % 6,
        "Messages in two groups that follow the year": np.where(is_late, "late", "early"),
    }


def _check_test(bench, runs):
    """The test of shares in the demo, with no flags, where the groups are made up."""
    messages = demo_messages(bench)
    words = widespread_words([messages.texts], min_texts=100)
    model = robustgram.load(demo_model(bench))
    p_values = defaultdict(list)
    for run in range(runs):
        random = np.random.default_rng(run)
        cases = _null_columns(messages, random)
        columns = {f"x{number}": values for number, values in enumerate(cases.values())}
        path = write_table(
            bench, year=messages.years, speaker=messages.speakers, **columns, text=messages.texts
        )
        study = robustgram.Study(path, model=model)
        some_words = random.choice(words, 10, replace=False).tolist()
        for case, name in zip(cases, columns, strict=True):
            rows = study.senses(some_words, by=name, threads=bench.threads)
            p_values[case] += _p_of_each_kind(rows)

    print_heading("The test of shares, where nothing differs", "Groups", "Kinds", "p ≤ 0.05")
    for case, its_p_values in p_values.items():
        print_row(case, f"{len(its_p_values):,}", f"{share_at_most(its_p_values, 0.05):.1%}")


def _check_power(bench, model):
    """On one side, some articles have one word replaced by another, which so gains a sense."""
    print_heading("The test of shares, where a word gains a sense", "In", "Words", "Significant")
    for share_changed in (0.25, 0.5, 1):
        is_found = []
        for seed, articles in enumerate(article_samples(bench, 10**6)[:4]):
            random = np.random.default_rng(seed)
            is_second = random.random(len(articles)) < 0.5
            is_changed = is_second & (random.random(len(articles)) < share_changed)
            texts = swap_in_some(articles, _MERGED_PAIRS, is_changed)
            path = write_table(bench, side=np.where(is_second, "b", "a"), text=texts)
            words = list(_MERGED_PAIRS.values())
            rows = robustgram.senses(
                path, words=words, by="side", model=model, threads=bench.threads
            )
            found_words = {row.word for row in rows if row.q is not None and row.q <= 0.05}
            is_found += [word in found_words for word in words]
        print_row(f"{share_changed:.0%} of one side", len(is_found), sum(is_found))


def shares(bench, runs=20):
    silence_warnings()
    model = robustgram.load(wikipedia_model(bench))
    _check_intervals(bench, model)
    _check_test(bench, runs)
    _check_power(bench, model)
