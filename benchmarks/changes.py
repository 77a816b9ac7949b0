"""Whether `compare` finds changes that were planted in real text, and those that people see.

A change is planted by swapping two words in some of the texts. Each case of `swaps` is a function
of the bench and a random generator, which returns the comparison and the swaps that were planted.
"""

from functools import partial
from unittest.mock import patch

import numpy as np
from harness import format_range, print_heading, print_row, silence_warnings
from planted import (
    article_samples,
    choose_swaps,
    demo_messages,
    select,
    split_at_random,
    swap_in_some,
    swap_words,
    widespread_words,
    write_table,
)
from quality import SLICE_STARTS

import robustgram
from robustgram.analysis.questions.steps.observer import Observer
from robustgram.analysis.statistics.observations import unweighted

_N_PAIRS = 20  # of words that are swapped
_MIN_TEXTS = 6  # on each side, that a word must be in to be swapped
_POLITICAL_PAIRS = {"peace": "tax", "army": "school", "money": "health", "trade": "justice"}
_POLITICAL_PAIRS["land"] = "budget"
_POLITICAL_SWAPS = _POLITICAL_PAIRS | {second: first for first, second in _POLITICAL_PAIRS.items()}


def _average_precision(comparison, planted_words):
    """The mean share of planted words in the ranking, from its top down to each planted word."""
    is_planted = np.array([change.word in planted_words for change in comparison.changes])
    precisions = np.cumsum(is_planted) / np.arange(1, len(is_planted) + 1)
    return precisions[is_planted].sum() / len(planted_words)


def _articles(bench):
    return bench.tokens(10**6, start=SLICE_STARTS[1]).read_text("utf-8").split("\n\n")


def _two_sides(bench, random, second_share, changed_share=1):
    """The second side gets `second_share` of the articles, and `changed_share` of those change."""
    first, second = split_at_random(_articles(bench), second_share, random)
    planted = choose_swaps(widespread_words([first, second], _MIN_TEXTS), _N_PAIRS)
    is_changed = random.random(len(second)) < changed_share
    second = swap_in_some(second, planted, is_changed)
    return robustgram.compare(first, second, threads=bench.threads), planted


def _gradual(bench, random):
    """The share of articles that have the swaps rises evenly from none to all over a century."""
    articles = _articles(bench)
    years = random.integers(100, size=len(articles))
    halves = select(articles, years < 50), select(articles, years >= 50)
    planted = choose_swaps(widespread_words(halves, _MIN_TEXTS), _N_PAIRS)
    is_changed = random.random(len(years)) < years / 99
    path = write_table(bench, year=1900 + years, text=swap_in_some(articles, planted, is_changed))
    return robustgram.compare(path, by="year", threads=bench.threads), planted


def _amid_real_change(bench, random):
    """The demo's words are swapped from 1900 on, where many others truly change."""
    texts, years, _, _ = demo_messages(bench)
    early = select(texts, years < 1900)
    late = select(texts, years >= 1900)
    words = widespread_words([early, late], _MIN_TEXTS)
    planted = choose_swaps(words, _N_PAIRS, seed=random.integers(1000))
    late = [swap_words(text, planted) for text in late]
    return robustgram.compare(early, late, threads=bench.threads), planted


SWAPS = {
    "Equal sides": partial(_two_sides, second_share=0.5),
    "Sides of 85% and 15%": partial(_two_sides, second_share=0.15),
    "Swapped in half of one side's articles": partial(
        _two_sides, second_share=0.5, changed_share=0.5
    ),
    "Swapped in ever more articles over a century": _gradual,
    "From 1900 on, in the demo": _amid_real_change,
}


def swaps(bench, cases=SWAPS):
    """How high the swapped words are ranked, and how many of them are discoveries."""
    columns = "Average precision", "Range", "Found, of 40", "Other discoveries"
    print_heading("Twenty pairs of words swapped in 1M words", "Change", *columns)
    silence_warnings()
    for name, run_case in cases.items():
        precisions = []
        planted_discoveries = []
        all_discoveries = []
        for seed in range(bench.repeats):
            comparison, planted = run_case(bench, np.random.default_rng(seed))
            precisions.append(_average_precision(comparison, planted))
            planted_changes = [change for change in comparison.changes if change.word in planted]
            planted_discoveries.append(sum(change.significant for change in planted_changes))
            all_discoveries.append(comparison.discoveries)
        print_row(
            name,
            f"{np.mean(precisions):.2f}",
            format_range(precisions, digits=2),
            np.mean(planted_discoveries),
            np.mean(all_discoveries) - np.mean(planted_discoveries),
        )


def parties(bench):
    """Five pairs of words are swapped in every Republican message of the demo."""
    silence_warnings()
    messages = demo_messages(bench)
    is_kept = np.isin(messages.parties, ["Democratic", "Republican"])
    common_words = widespread_words([select(messages.texts, is_kept)], min_texts=100)
    cases = {"`peace` and `tax`, and four more such pairs": _POLITICAL_SWAPS}
    for seed in range(bench.repeats):
        cases[f"Random pairs of common words, {seed + 1}"] = choose_swaps(common_words, 5, seed)

    print_heading("Ten words swapped between the parties", "Words", "Found", "Other discoveries")
    for name, planted in cases.items():
        texts = swap_in_some(messages.texts, planted, messages.parties == "Republican")
        path = write_table(
            bench,
            year=messages.years[is_kept],
            speaker=messages.speakers[is_kept],
            party=messages.parties[is_kept],
            text=select(texts, is_kept),
        )
        comparison = robustgram.compare(path, by="party", threads=bench.threads)
        n_found = sum(change.significant for change in comparison if change.word in planted)
        print_row(name, n_found, comparison.discoveries - n_found)


def turns(bench):
    """Whether `compare` finds the turn, which is the year from which two words are swapped."""
    columns = "Words", "Uses", "Ranks", "Year", "turn"
    print_heading("Two words swap within a century of 3M words", *columns)
    silence_warnings()
    for seed in range(bench.repeats):
        articles = article_samples(bench, 3 * 10**6)[seed % 4]
        random = np.random.default_rng(seed)
        years = random.integers(1900, 2000, len(articles))
        true_turn = random.integers(1925, 1975)
        planted = choose_swaps(widespread_words([articles], min_texts=80), n_pairs=1, seed=seed)
        texts = swap_in_some(articles, planted, years >= true_turn)
        path = write_table(bench, year=years, text=texts)
        comparison = robustgram.compare(path, by="year", threads=bench.threads)

        cells_by_word = []
        for rank, change in enumerate(comparison.changes, 1):
            if change.word in planted:
                n_uses = change.count_a + change.count_b
                cells_by_word.append([change.word, n_uses, rank, true_turn, change.turn])
        # The two words share one row, in which a value that both have is printed once.
        print_row(*(_join_distinct(values) for values in zip(*cells_by_word, strict=True)))


def _join_distinct(values):
    return ", ".join(str(value) for value in dict.fromkeys(values))


def _with_uses_alike(regress):
    """A version of `regress` that gives every use of a word the same weight, as conText does."""
    real_observe = Observer.observe

    def observe_unweighted(observer, queries, offsets):
        return unweighted(real_observe(observer, queries, offsets))

    def regress_unweighted(**keywords):
        with patch.object(Observer, "observe", observe_unweighted):
            return regress(**keywords)

    return regress_unweighted


def congress(bench):
    """Repeat the quick start of the R package conText, and then test it with clusters.

    That quick start has squared norms of 10.139940 for party and 6.908761 for gender, and debiased
    ones of 8.668 and 5.155.
    """
    silence_warnings()
    folder = bench.data / "congress"
    regress_our_way = partial(
        robustgram.regress,
        folder / "speeches.csv",
        tokenizer="whitespace",
        formula="party + gender",
        model=folder / "glove.txt.xz",
        threads=bench.threads,
    )
    regress_as_context = partial(regress_our_way, transform=folder / "transform.txt.gz")
    norms = "Squared norm", "Debiased"
    print_heading("`immigration` in Congress, by conText's embedder", "Term", *norms)
    for estimate in regress_as_context(words="immigration", drift="keep"):
        print_row(estimate.term, f"{estimate.squared_norm:.6f}", f"{estimate.debiased_norm:.3f}")

    columns = "p of gender for `immigration`", "All words' p ≤ 0.001: party", "Gender"
    print_heading("With speakers as clusters", "Embedder", "Drift", *columns)
    regress_by_embedder = {
        "conText's": regress_as_context,
        "Ours, with uses alike": _with_uses_alike(regress_our_way),
        "Ours": regress_our_way,
    }
    for name, regress in regress_by_embedder.items():
        for drift in ("keep", "remove"):
            p_by_word = {"party": {}, "gender": {}}
            # Every speaker has a score of their own in this column, so it tells them apart.
            for estimate in regress(cluster="nominate_dim1", drift=drift):
                if estimate.p is not None:
                    p_by_word[estimate.term][estimate.word] = estimate.p
            print_row(
                name,
                drift,
                f"{p_by_word['gender']['immigration']:.2g}",
                sum(p <= 0.001 for p in p_by_word["party"].values()),
                sum(p <= 0.001 for p in p_by_word["gender"].values()),
            )
