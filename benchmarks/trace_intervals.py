"""Whether the confidence intervals of `trace` hold the true values. `truth.py` says how.

Each check takes the bench, and `shared`: the keywords `model` and `threads`.
"""

from itertools import chain

import numpy as np
from harness import print_heading, silence_warnings
from planted import (
    article_samples,
    articles_by_length,
    choose_swaps,
    swap_in_some,
    widespread_words,
    wikipedia_model,
    write_table,
)
from truth import COVERAGE_COLUMNS, Interval, looking_at_all_uses, print_coverage

import robustgram

_N_PERIODS = 6
_PARTS_PER_AUTHOR = 4


def _nearest_words(model, words):
    """For each word, its nearest neighbour among the 3,000 most frequent words."""
    nearest = []
    for word in words:
        neighbour, _ = model.most_similar(word, topn=1, restrict_vocab=3000)[0]
        nearest.append(neighbour)
    return nearest


def _table_of_samples(bench, samples, **columns):
    """The path of a table of all the samples' articles, whose column "sample" numbers them."""
    numbers = np.repeat(np.arange(len(samples)), [len(articles) for articles in samples])
    return write_table(bench, sample=numbers, **columns, text=list(chain(*samples)))


def _table_of_population(bench, articles):
    """A trace needs two groups, so the last article is set apart. The rest are the sample 0."""
    return _table_of_samples(bench, [articles[:-1], articles[-1:]])


def _true_similarities(bench, articles, keywords):
    """The similarities in all the `articles` together, by word and what it is measured against."""
    path = _table_of_population(bench, articles)
    with looking_at_all_uses():
        points = robustgram.trace(path, by="sample", drift="keep", **keywords)
    return {(point.word, point.against): point.similarity for point in points if point.group == 0}


def _intervals_of(points):
    return [
        Interval((point.word, point.against), point.low, point.high)
        for point in points
        if point.low is not None
    ]


def _print_by_relation(name, points, true_values, related_pairs):
    """Print a row for the `related_pairs`, whose similarities are high, and one for the rest."""
    intervals = _intervals_of(points)
    related = [interval for interval in intervals if interval.key in related_pairs]
    others = [interval for interval in intervals if interval.key not in related_pairs]
    print_coverage(f"{name}, related words", related, true_values)
    print_coverage(f"{name}, other words", others, true_values)


def _check_words(bench, shared):
    """The similarities of words to their nearest neighbours, and to other words."""
    samples = article_samples(bench, 270_000)[:16]
    words = widespread_words(samples[:2], min_texts=8)[::20]
    nearest = _nearest_words(shared["model"], words)
    keywords = {"words": words, "against": list(dict.fromkeys(nearest)), **shared}
    true_values = _true_similarities(bench, articles_by_length(bench), keywords)
    points = robustgram.trace(_table_of_samples(bench, samples), by="sample", **keywords)
    _print_by_relation("270,000 words", points, true_values, set(zip(words, nearest, strict=True)))


def _check_averages(bench, shared):
    """The averages over lists of 25 words, each of which is too rare alone."""
    samples = article_samples(bench, 100_000)[:48]
    rare_words = widespread_words([list(chain(*samples))], min_texts=30)[-1500:]
    study = robustgram.Study(_table_of_samples(bench, samples), **shared)
    population = robustgram.Study(_table_of_population(bench, articles_by_length(bench)), **shared)
    keywords = {
        "by": "sample",
        "average": True,
        "against": ["war", "music", "city"],
        "towards": ["she", "her", "woman"],
        "away_from": ["he", "his", "man"],
    }
    intervals = []
    true_values = {}
    for number in range(12):
        words = rare_words[number::60]
        for point in population.trace(words, drift="keep", **keywords):
            if point.group == 0:
                true_values[number, point.against] = point.similarity
        for point in study.trace(words, **keywords):
            intervals.append(Interval((number, point.against), point.low, point.high))
    print_coverage("`--average`", intervals, true_values)


def _check_few_sources(bench, shared):
    """Periods of 1 to 10 authors. An author is a long article, which is cut into documents."""
    random = np.random.default_rng(0)
    longest = articles_by_length(bench)[:900]
    articles = [longest[index] for index in random.permutation(len(longest))]
    words = widespread_words([articles], min_texts=600)[:60]
    nearest = _nearest_words(shared["model"], words)
    keywords = {"words": words, "against": list(dict.fromkeys(nearest)), **shared}
    true_values = _true_similarities(bench, articles, keywords)

    authors_by_period = np.tile([1, 2, 3, 5, 10], 30)
    period_of_author = np.repeat(np.arange(len(authors_by_period)), authors_by_period)
    texts = []
    for article in articles[: len(period_of_author)]:
        texts += map(" ".join, np.array_split(article.split(), _PARTS_PER_AUTHOR))
    authors = np.arange(len(texts)) // _PARTS_PER_AUTHOR
    path = write_table(bench, period=period_of_author[authors], author=authors, text=texts)
    points = robustgram.trace(path, by="period", cluster="author", **keywords)
    related_pairs = set(zip(words, nearest, strict=True))
    for n_authors in np.unique(authors_by_period):
        its_points = [point for point in points if authors_by_period[point.group] == n_authors]
        _print_by_relation(f"Periods of {n_authors}", its_points, true_values, related_pairs)


def _check_controls(bench, shared):
    """Words are swapped in one genre, which is a fifth of some samples and four fifths of others.

    With the genre held fixed, every sample should give the figure for half of each genre.
    """
    random = np.random.default_rng(0)
    samples = article_samples(bench, 270_000)[:16]
    swaps = choose_swaps(widespread_words(samples[:2], min_texts=15), n_pairs=80)
    words = list(swaps)
    nearest = _nearest_words(shared["model"], words)
    keywords = {"words": words, "against": list(dict.fromkeys(nearest)), **shared}
    articles = articles_by_length(bench)
    mixed = swap_in_some(articles, swaps, random.random(len(articles)) < 0.5)
    true_values = _true_similarities(bench, mixed, keywords)

    genres = []
    for number, sample in enumerate(samples):
        is_swapped = random.random(len(sample)) < (0.8 if number % 2 else 0.2)
        samples[number] = swap_in_some(sample, swaps, is_swapped)
        genres += np.where(is_swapped, "swapped", "plain").tolist()
    path = _table_of_samples(bench, samples, genre=genres)
    points = robustgram.trace(path, by="sample", control="genre", **keywords)
    _print_by_relation("`--control`", points, true_values, set(zip(words, nearest, strict=True)))


def _trends_of(bench, articles, swaps, keywords, random):
    """The points of one period, where the later an article is, the likelier it has the `swaps`."""
    years = random.integers(_N_PERIODS, size=len(articles))
    is_swapped = random.random(len(articles)) < years / (_N_PERIODS - 1)
    path = write_table(bench, year=years, text=swap_in_some(articles, swaps, is_swapped))
    points = robustgram.trace(path, by="year", **keywords)
    # A trend runs from a word's first period with a figure to its last, so all must have one.
    incomplete_words = {point.word for point in points if point.trend is None}
    return [point for point in points if point.group == 0 and point.word not in incomplete_words]


def _check_trends(bench, shared):
    random = np.random.default_rng(0)
    samples = article_samples(bench, 10**6)[:8]
    words = widespread_words(samples[:2], min_texts=40)[::6]
    swaps = choose_swaps(words, n_pairs=len(words) // 4)
    against = list(dict.fromkeys(_nearest_words(shared["model"], swaps)))[::4]
    keywords = {"words": words, "against": against, **shared}
    with looking_at_all_uses():
        population = articles_by_length(bench)
        true_points = _trends_of(bench, population, swaps, keywords | {"drift": "keep"}, random)
    true_values = {(point.word, point.against): point.trend for point in true_points}

    intervals = {True: [], False: []}  # by whether the word is swapped
    for articles in samples:
        for point in _trends_of(bench, articles, swaps, keywords, random):
            key = point.word, point.against
            intervals[point.word in swaps].append(Interval(key, point.trend_low, point.trend_high))
    print_coverage("Trends, swapped words", intervals[True], true_values)
    print_coverage("Trends, other words", intervals[False], true_values)


CHECKS = _check_words, _check_averages, _check_few_sources, _check_controls, _check_trends


def similarities(bench, checks=CHECKS):
    print_heading("95% intervals of `trace`", "Case", *COVERAGE_COLUMNS)
    silence_warnings()
    for check in checks:
        check(bench, {"model": robustgram.load(wikipedia_model(bench)), "threads": bench.threads})
