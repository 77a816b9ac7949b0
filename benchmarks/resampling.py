"""Whether the range that `stability` gives holds the figure of another sample of like text."""

from itertools import chain, permutations
from typing import NamedTuple

import numpy as np
from harness import print_heading, print_row, silence_warnings
from planted import (
    article_samples,
    articles_by_length,
    choose_swaps,
    widespread_words,
    wikipedia_model,
    write_table,
)

import robustgram

N_SAMPLES = 4
ARTICLES_PER_SAMPLE = 40
EXCERPTS_PER_ARTICLE = 20
EXCERPT_WORDS = 250
N_PAIRS = 150


class _Figure(NamedTuple):
    """A value in one sample, with its interval. What could not be worked out is None."""

    value: float | None
    low: float | None
    high: float | None


def _similarity_of(row):
    return _Figure(row.similarity, row.low, row.high)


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


def _about_sixty(words):
    """About 60 of the words, evenly spaced."""
    return words[:: len(words) // 60]


def _pair_with_neighbours(model, words, candidates):
    """Each word with its nearest neighbour among `candidates`, or else with the first of those."""
    candidate_set = set(candidates)
    pairs = []
    for word in words:
        neighbours = [neighbour for neighbour, _ in model.most_similar(word, topn=500)]
        usable = [neighbour for neighbour in neighbours if neighbour in candidate_set]
        pairs.append((word, usable[0] if usable else candidates[0]))
    return pairs


def _check_articles(bench):
    """The similarities of pairs that are asked about, and of neighbours that `stability` picks.

    A figure's key is the kind of its row ("pair" or "neighbour"), and its two words.
    """
    print_heading("Ranges of `stability`", "Figure", "Samples", "Figures", "Hold another sample's")
    samples = article_samples(bench, 270_000, seed=1)[:3]
    common_words = widespread_words(samples, min_texts=8)
    words = _about_sixty(common_words)
    related_pairs = _pair_with_neighbours(
        robustgram.load(wikipedia_model(bench)), words, common_words
    )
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
        _print_coverage(f"{name.title()} pairs", _with_keys(figures, keys))

    picked_keys = {key for key in chain(*figures) if key[0] == "neighbour"}
    picked_figures = [
        _figures_of_picked(picked_keys, sample_figures, models)
        for sample_figures, models in zip(figures, models_by_sample, strict=True)
    ]
    _print_coverage("Picked neighbours", picked_figures)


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


def _excerpts(article):
    words = article.split()
    starts = range(0, EXCERPTS_PER_ARTICLE * EXCERPT_WORDS, EXCERPT_WORDS)
    return [" ".join(words[start : start + EXCERPT_WORDS]) for start in starts]


def _shuffled_table(bench, excerpts_by_article, random):
    texts = [text for excerpts in excerpts_by_article for text in excerpts]
    articles = np.repeat(np.arange(len(excerpts_by_article)), EXCERPTS_PER_ARTICLE)
    order = random.permutation(len(texts))
    return write_table(bench, article=articles[order], text=[texts[index] for index in order])


def _share_held(rows_by_sample):
    """How often one sample's interval for a pair holds the similarity in another sample."""
    outcomes = []
    for rows, other_rows in permutations(rows_by_sample, 2):
        for pair, other in zip(rows, other_rows, strict=True):
            outcomes.append(pair.low <= other.similarity <= pair.high)
    return np.mean(outcomes)


def _check_clusters(bench):
    """Each document is a short excerpt of a long article, and the article is its cluster.

    The excerpts are shuffled and undated, so their order does not show which belong together.
    """
    random = np.random.default_rng(0)
    articles = articles_by_length(bench)[: N_SAMPLES * ARTICLES_PER_SAMPLE]
    samples = [
        [_excerpts(articles[index]) for index in indices]
        for indices in random.permutation(len(articles)).reshape(N_SAMPLES, -1)
    ]
    whole_articles = [[" ".join(excerpts) for excerpts in sample] for sample in samples]
    words = widespread_words(whole_articles, min_texts=10)
    pairs = random.choice(words, (N_PAIRS, 2), replace=False).tolist()

    columns = "--cluster", "Pairs", "Hold another sample's", "Mean width"
    print_heading("`stability` of random pairs, on excerpts of articles", *columns)
    for cluster in ("none", "article"):
        rows_by_sample = []
        for sample in samples:
            path = _shuffled_table(bench, sample, random)
            rows = robustgram.stability(path, pairs=pairs, cluster=cluster, threads=bench.threads)
            rows_by_sample.append(rows)
        width = np.mean([pair.high - pair.low for rows in rows_by_sample for pair in rows])
        share_held = _share_held(rows_by_sample)
        print_row(cluster, N_PAIRS, f"{share_held:.1%}", f"{width:.2f}")


def resampling(bench):
    silence_warnings()
    _check_articles(bench)
    _check_clusters(bench)
