"""Whether intervals hold what they say, on independent samples of real text.

Our 95% interval says where the figure of another such sample would lie. So each check works out the
same figures in several samples, and counts how often one sample's interval holds another's value.

Each check takes the bench, and `shared`: the keywords `model` and `threads`.
"""

from itertools import chain, permutations
from typing import NamedTuple

import numpy as np
from harness import print_heading, print_row, silence_warnings
from planted import (
    article_samples,
    articles_by_length,
    choose_swaps,
    split_at_random,
    swap_in_some,
    swap_words,
    widespread_words,
    wikipedia_model,
    write_table,
)

import robustgram


class _Figure(NamedTuple):
    """A value in one sample, with its interval. What could not be worked out is None."""

    value: float | None
    low: float | None
    high: float | None


def _similarity_of(row):
    return _Figure(row.similarity, row.low, row.high)


def _effects_by_word(rows):
    return {row.word: _Figure(row.effect, row.low, row.high) for row in rows}


def _print_coverage(name, samples):
    """Print how often an interval holds the value of another sample.

    Each of `samples` is a dictionary of `_Figure`s. A figure has the same key in every sample.
    """
    outcomes = []
    for figures, other_figures in permutations(samples, 2):
        for key in figures.keys() & other_figures.keys():
            figure = figures[key]
            other_value = other_figures[key].value
            if figure.low is not None and other_value is not None:
                outcomes.append(figure.low <= other_value <= figure.high)
    n_figures = sum(len(figures) for figures in samples)
    print_row(name, len(samples), f"{n_figures:,}", f"{np.mean(outcomes):.1%}")


def _with_keys(samples, keys):
    """The samples, with only the figures of these keys."""
    return [{key: figures[key] for key in figures if key in keys} for figures in samples]


def _without_keys(samples, keys):
    """The samples, less the figures of these keys."""
    return [{key: figures[key] for key in figures if key not in keys} for figures in samples]


def _print_coverage_by_swap(name, samples, swaps):
    """Print a row for the words that were swapped, and one for the others."""
    _print_coverage(f"{name}, swapped words", _with_keys(samples, swaps))
    _print_coverage(f"{name}, other words", _without_keys(samples, swaps))


def _table_of_samples(bench, samples):
    """The path of a table of all the samples' articles, whose column "sample" numbers them."""
    numbers = []
    for number, articles in enumerate(samples):
        numbers += [number] * len(articles)
    return write_table(bench, sample=numbers, text=list(chain(*samples)))


def _nearest_words(model, words):
    """For each word, its nearest neighbour among the 3,000 most frequent words."""
    nearest = []
    for word in words:
        neighbour, _ = model.most_similar(word, topn=1, restrict_vocab=3000)[0]
        nearest.append(neighbour)
    return nearest


def _about_sixty(words):
    """About 60 of the words, evenly spaced."""
    return words[:: len(words) // 60]


def _check_trace(bench, shared):
    """The similarities of words to their nearest neighbours, and to other words."""
    samples = article_samples(bench, 270_000)[:16]
    words = _about_sixty(widespread_words(samples[:2], min_texts=8))
    nearest = _nearest_words(shared["model"], words)
    path = _table_of_samples(bench, samples)
    figures = [{} for _ in samples]
    for point in robustgram.trace(path, by="sample", words=words, against=nearest, **shared):
        if point.similarity is not None:
            figures[point.group][point.word, point.against] = _similarity_of(point)
    related_pairs = set(zip(words, nearest, strict=True))
    _print_coverage("`trace`, related words", _with_keys(figures, related_pairs))
    _print_coverage("`trace`, other words", _without_keys(figures, related_pairs))


def _check_averages(bench, shared):
    """The averages over lists of 25 words, each of which is too rare alone."""
    samples = article_samples(bench, 100_000)[:48]
    path = _table_of_samples(bench, samples)
    rare_words = widespread_words([list(chain(*samples))], min_texts=30)[-1500:]
    figures = [{} for _ in samples]
    for list_number in range(12):
        points = robustgram.trace(
            path,
            by="sample",
            words=rare_words[list_number::60],
            average=True,
            against=["war", "music", "city"],
            towards=["she", "her", "woman"],
            away_from=["he", "his", "man"],
            **shared,
        )
        for point in points:
            figures[point.group][list_number, point.against] = _similarity_of(point)
    _print_coverage("`trace --average`", figures)


def _check_trends(bench, shared):
    """The trends of single words, over six years that the articles are given at random."""
    words = widespread_words(article_samples(bench, 100_000)[:2], min_texts=10)[::4]
    random = np.random.default_rng(0)
    figures = []
    for articles in article_samples(bench, 10**6)[:8]:
        path = write_table(bench, year=random.integers(6, size=len(articles)), text=articles)
        trends = {}
        for point in robustgram.trace(path, by="year", words=words, against=words[:5], **shared):
            trend = _Figure(point.trend, point.trend_low, point.trend_high)
            trends[point.word, point.against] = trend
        figures.append(trends)
    _print_coverage("`trace`, trends", figures)


def _check_compare(bench, shared):
    """The effects of words, where 100 pairs are swapped on one side."""
    samples = article_samples(bench, 540_000)[:6]
    random = np.random.default_rng(0)
    swaps = choose_swaps(widespread_words(samples[:2], min_texts=12), n_pairs=100)
    figures = []
    for articles in samples:
        first, second = split_at_random(articles, 0.5, random)
        second = [swap_words(text, swaps) for text in second]
        figures.append(_effects_by_word(robustgram.compare(first, second, **shared).changes))
    _print_coverage_by_swap("`compare`", figures, swaps)


def _check_few_documents(bench, shared):
    """`trace` and `compare`, where a sample is a few long articles and the words are frequent."""
    longest = articles_by_length(bench)[:900]
    articles = [longest[index] for index in np.random.default_rng(0).permutation(len(longest))]
    words = widespread_words([articles], min_texts=600)[:60]
    nearest = _nearest_words(shared["model"], words)
    related_pairs = set(zip(words, nearest, strict=True))
    swaps = choose_swaps(words, n_pairs=15)
    for size in (3, 5, 10):
        figures = _trace_small_samples(bench, articles, size, words, nearest[::6], shared)
        name = f"`trace`, {size} documents"
        _print_coverage(name, figures[:60])
        _print_coverage(f"{name}, related words", _with_keys(figures, related_pairs))

        figures = _compare_small_samples(articles, size, words, swaps, shared)
        _print_coverage_by_swap(f"`compare`, {size} documents a side", figures, swaps)


def _trace_small_samples(bench, articles, size, words, against, shared):
    """For each sample of `size` articles, the similarities of the words that all of them have."""
    sample_numbers = np.arange(len(articles)) // size
    path = write_table(bench, sample=sample_numbers, text=articles)
    figures = [{} for _ in set(sample_numbers)]
    for point in robustgram.trace(path, by="sample", words=words, against=against, **shared):
        if point.similarity is not None and point.documents == size:
            figures[point.group][point.word, point.against] = _similarity_of(point)
    return figures


def _compare_small_samples(articles, size, words, swaps, shared):
    """The words' effects in each of 20 samples, which have `size` articles on each side."""
    figures = []
    for start in range(0, 20 * 2 * size, 2 * size):
        first = articles[start : start + size]
        second = [swap_words(text, swaps) for text in articles[start + size : start + 2 * size]]
        comparison = robustgram.compare(first, second, words=words, **shared)
        figures.append(_effects_by_word(comparison.changes))
    return figures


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
    term_descriptions = {"age": "a slope", "party": "three levels", "party:sex": "an interaction"}
    samples = article_samples(bench, 540_000)[:8]
    random = np.random.default_rng(0)
    words = widespread_words(samples[:2], min_texts=30)
    # Each term gets 40 of the pairs, and a pair has two entries, one for each of its words.
    entries = list(choose_swaps(words, n_pairs=120).items())
    swaps_by_term = {
        "age": dict(entries[:80]),
        "party": dict(entries[80:160]),
        "party:sex": dict(entries[160:]),
    }
    figures_by_term = {term: [] for term in swaps_by_term}
    for articles in samples:
        path = _table_with_effects(bench, articles, swaps_by_term, random)
        estimates = robustgram.regress(
            path, formula="party * sex + age", words=words, cluster="author", **shared
        )
        for term, figures in figures_by_term.items():
            figures.append(_effects_by_word(row for row in estimates if row.term == term))
    for term, description in term_descriptions.items():
        name = f"`regress`, {description}"
        _print_coverage_by_swap(name, figures_by_term[term], swaps_by_term[term])


def _table_with_turns(bench, articles, seed):
    """The path of a table in which 40 pairs of words are each swapped from some year on.

    That year is the pair's turn. The second result has the turn of each of the 80 words.
    """
    random = np.random.default_rng(seed)
    years = random.integers(1900, 2000, len(articles))
    swaps = choose_swaps(widespread_words([articles], min_texts=20), n_pairs=40, seed=seed)
    turns_of_pairs = 10 * random.integers(193, 198, 40)  # 1930, 1940 and so on to 1970
    # In `swaps`, the two words of a pair follow one another.
    turn_of_word = dict(zip(swaps, np.repeat(turns_of_pairs, 2), strict=True))
    texts = []
    for article, year in zip(articles, years, strict=True):
        swaps_so_far = {word: swaps[word] for word in swaps if year >= turn_of_word[word]}
        texts.append(swap_words(article, swaps_so_far))
    return write_table(bench, year=years, text=texts), turn_of_word


def _check_turns(bench, shared):
    """Unlike the other intervals, the range of a turn should hold the true year itself."""
    n_samples = 12
    outcomes_by_step = {}
    for seed, articles in enumerate(article_samples(bench, 10**6)[:n_samples]):
        step = 10 if seed % 3 == 2 else 1  # every third sample is compared by decades
        path, turn_of_word = _table_with_turns(bench, articles, seed)
        words = list(turn_of_word)
        for change in robustgram.compare(path, by="year", step=step, words=words, **shared).changes:
            if change.significant:
                holds = change.turn_low <= turn_of_word[change.word] <= change.turn_high
                outcomes_by_step.setdefault(step, []).append(holds)
    for step, outcomes in outcomes_by_step.items():
        unit = "years" if step == 1 else "decades"
        print_row(f"`turn`, by {unit}", n_samples, len(outcomes), f"{np.mean(outcomes):.1%}")


def _pair_with_neighbours(model, words, candidates):
    """Each word with its nearest neighbour among `candidates`, or else with the first of those."""
    candidate_set = set(candidates)
    pairs = []
    for word in words:
        neighbours = [neighbour for neighbour, _ in model.most_similar(word, topn=500)]
        usable = [neighbour for neighbour in neighbours if neighbour in candidate_set]
        pairs.append((word, usable[0] if usable else candidates[0]))
    return pairs


def _check_stability(bench, shared):
    """The similarities of pairs that are asked about, and of neighbours that `stability` picks.

    A figure's key is the kind of its row ("pair" or "neighbour"), and its two words.
    """
    samples = article_samples(bench, 270_000, seed=1)[:3]
    common_words = widespread_words(samples, min_texts=8)
    words = _about_sixty(common_words)
    related_pairs = _pair_with_neighbours(shared["model"], words, common_words)
    other_pairs = list(choose_swaps(common_words, n_pairs=60).items())[::2]  # each pair once

    figures = []
    models_by_sample = []
    for number, articles in enumerate(samples):
        folder = bench.work / f"runs-{number}"
        rows = robustgram.stability(
            articles, words, related_pairs + other_pairs, save_models=folder, threads=bench.threads
        )
        figures.append({(row.kind, row.word, row.neighbour): _similarity_of(row) for row in rows})
        models_by_sample.append([robustgram.load(path) for path in folder.iterdir()])

    for name, pairs in (("related", related_pairs), ("other", other_pairs)):
        keys = {("pair", *pair) for pair in pairs}  # a pair that repeats in reverse has no row
        _print_coverage(f"`stability`, {name} pairs", _with_keys(figures, keys))

    picked_keys = {key for key in chain(*figures) if key[0] == "neighbour"}
    picked_figures = [
        _figures_of_picked(picked_keys, sample_figures, models)
        for sample_figures, models in zip(figures, models_by_sample, strict=True)
    ]
    _print_coverage("`stability`, picked neighbours", picked_figures)


def _figures_of_picked(picked_keys, figures, models):
    """One sample's figures for the neighbours that any sample picked.

    A neighbour that this sample did not pick has no interval here, but its value can be worked out
    from the sample's `models`. It is left out if under half of those have both words.
    """
    picked_figures = {}
    for key in picked_keys:
        _, word, neighbour = key
        similarities = [
            model.similarity(word, neighbour)
            for model in models
            if word in model and neighbour in model
        ]
        if len(similarities) >= len(models) / 2:
            value_alone = _Figure(np.mean(similarities), low=None, high=None)
            picked_figures[key] = figures.get(key, value_alone)
    return picked_figures


CHECKS = (
    _check_trace,
    _check_averages,
    _check_trends,
    _check_compare,
    _check_few_documents,
    _check_regress,
    _check_turns,
    _check_stability,
)


def intervals(bench, checks=CHECKS):
    print_heading("95% intervals", "Figure", "Samples", "Figures", "Hold another sample's")
    silence_warnings()
    for check in checks:
        check(bench, {"model": robustgram.load(wikipedia_model(bench)), "threads": bench.threads})
