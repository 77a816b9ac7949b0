"""Whether the intervals of `stability` hold where documents come in clusters.

Each document is a short excerpt of a long article, and the article is its cluster. The excerpts are
shuffled and undated, so their order does not show which of them belong together.
"""

from itertools import permutations

import numpy as np
from harness import print_heading, print_row, silence_warnings
from planted import articles_by_length, widespread_words, write_table

import robustgram

N_SAMPLES = 4
ARTICLES_PER_SAMPLE = 40
EXCERPTS_PER_ARTICLE = 20
EXCERPT_WORDS = 250
N_PAIRS = 150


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


def resampling(bench):
    silence_warnings()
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
    for cluster in (None, "article"):
        rows_by_sample = []
        for sample in samples:
            path = _shuffled_table(bench, sample, random)
            rows = robustgram.stability(path, pairs=pairs, cluster=cluster, threads=bench.threads)
            rows_by_sample.append(rows)
        width = np.mean([pair.high - pair.low for rows in rows_by_sample for pair in rows])
        share_held = _share_held(rows_by_sample)
        print_row(cluster if cluster else "none", N_PAIRS, f"{share_held:.1%}", f"{width:.2f}")
