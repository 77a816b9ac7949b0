"""Whether the confidence intervals of `frequency` hold the true rate.

A collection of texts is the population, and a word's rate in all of it is the truth. Words are
drawn at random, in bands by the number of uses that a group is expected to have.
"""

from collections import Counter
from itertools import chain

import numpy as np
from harness import print_heading, print_row, silence_warnings, tokenize
from planted import articles_by_length, demo_messages, texts_of_language, write_table

import robustgram
from robustgram.analysis.statistics.counts.rates import rate_intervals

_BANDS = (1, 10), (10, 100), (100, 1000), (1000, np.inf)
_WORDS_IN_BAND = 100
_RUNS = 30
_N_GROUPS = 3


def _words_by_band(totals, share, random):
    """Some words of each band, for groups that each have this `share` of the population."""
    for fewest, most in _BANDS:
        words = [word for word, total in totals.items() if fewest <= total * share < most]
        yield random.permutation(words)[:_WORDS_IN_BAND].tolist()


def _describe(holds_truth):
    return f"{np.mean(holds_truth):.1%}" if holds_truth else ""


def _of_articles(bench, articles, totals, n_articles):
    """The coverage in each band, as the command gives it for samples of Wikipedia's articles."""
    random = np.random.default_rng(0)
    bands = list(_words_by_band(totals, n_articles / len(articles), random))
    holds_truth = {word: [] for word in chain(*bands)}
    n_tokens = totals.total()
    for _ in range(_RUNS):
        drawn = random.choice(len(articles), _N_GROUPS * n_articles, replace=False)
        groups = [f"group {number % _N_GROUPS}" for number in range(len(drawn))]
        table = write_table(bench, group=groups, text=[articles[number] for number in drawn])
        for row in robustgram.frequency(
            table, list(holds_truth), by="group", tokenizer="whitespace"
        ):
            holds_truth[row.word].append(row.low <= 1e6 * totals[row.word] / n_tokens <= row.high)
    return [_describe([held for word in band for held in holds_truth[word]]) for band in bands]


def _of_resamples(counts, n_texts):
    """The coverage in each band, for groups that are drawn with replacement from few texts.

    `counts` has a Counter for each text. The command would take a text that is drawn twice for a
    copy, so its function for the intervals is called directly.
    """
    random = np.random.default_rng(0)
    lengths = np.array([count.total() for count in counts], float)
    totals = Counter()
    for count in counts:
        totals.update(count)
    groups = np.arange(_N_GROUPS * n_texts) % _N_GROUPS
    for band in _words_by_band(totals, n_texts / len(counts), random):
        holds_truth = []
        for word in band:
            uses = np.array([count[word] for count in counts], float)
            truth = uses.sum() / lengths.sum()
            for drawn in random.integers(len(counts), size=(_RUNS, len(groups))):
                lows, highs = rate_intervals(uses[drawn], lengths[drawn], groups, _N_GROUPS)
                holds_truth += list((lows <= truth) & (truth <= highs))
        yield _describe(holds_truth)


def rates(bench):
    silence_warnings()
    bands = "1 to 10 uses", "10 to 100", "100 to 1,000", "More"
    print_heading("Intervals of rates that hold the truth", "Sources", "In a group", *bands)
    articles = articles_by_length(bench)
    totals = Counter(word for article in articles for word in article.split())
    for n_articles in (15, 50, 200):
        print_row("Articles", n_articles, *_of_articles(bench, articles, totals, n_articles))

    messages = demo_messages(bench)
    presidents = {speaker: Counter() for speaker in messages.speakers}
    for speaker, text in zip(messages.speakers, messages.texts, strict=True):
        presidents[speaker].update(text.split())
    populations = {"Presidents": list(presidents.values())}
    for name in ("italian-novels", "russian-plays"):
        populations[name] = [Counter(tokenize(text)) for text in texts_of_language(bench, name)]
    for name, counts in populations.items():
        for n_texts in (5, 15, 50):
            print_row(name, n_texts, *_of_resamples(counts, n_texts))
