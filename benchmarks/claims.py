"""What the docs claim about scores on Wikipedia. `make claims` checks it, in ten minutes."""

import lzma
import os
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from harness import TESTS, Bench
from planted import split_at_random

import robustgram

SEEDS = 4, 5, 6  # not those of the docs' table, since the claims should hold for any


@pytest.fixture(scope="module")
def data():
    return Path(os.environ["ROBUSTGRAM_DATA"])


@pytest.fixture(scope="module")
def wikipedia(data, tmp_path_factory):
    """A function that gives the path of a file of the first so many tokens."""
    return Bench(data, work=tmp_path_factory.mktemp("text"), threads=2, repeats=1).tokens


@pytest.fixture(scope="module")
def score(data):
    """A function that gives a model's mean of Spearman × 100 over some similarity files."""

    def mean_score(model, tests=TESTS):
        scores = [robustgram.evaluate(model, data / "similarity" / name).score for name in tests]
        return 100 * np.mean(scores)

    return mean_score


@pytest.fixture(scope="module")
def gains(wikipedia, score):
    """Robust Gram's worst score less skip-gram's best, on a million words.

    One gain is that of the penalties alone, and the other is with the rest of the defaults too.
    """
    corpus = wikipedia(10**6)
    shared_options = {"dim": 300, "window": 10, "epochs": 20, "lr": 0.05}
    penalties = {"shrink": 1.5, "tie": 0.3, "penalty_power": 0.5}
    other_defaults_off = {"spelling": 0, "sample": 1e-3, "whiten": 0, "learn_count": 0}
    other_defaults_off["start"] = "random"
    methods = [{"method": "sg", "sample": 1e-3}, penalties | other_defaults_off, penalties]

    def train_and_score(options):  # on one thread, so that the seed fixes the result
        return score(robustgram.train(corpus, threads=1, **shared_options, **options))

    runs = [{**method, "seed": seed} for method, seed in product(methods, SEEDS)]
    with ThreadPoolExecutor(2) as pool:
        scores = list(pool.map(train_and_score, runs))
    skip_gram, alone, with_defaults = np.reshape(scores, (len(methods), len(SEEDS)))
    return {
        "alone": alone.min() - skip_gram.max(),
        "with the defaults": with_defaults.min() - skip_gram.max(),
    }


def test_shrink_and_tie_alone_gain_more_than_seed_noise(gains):
    assert gains["alone"] > 2


def test_the_penalties_gain_five_points_with_the_other_defaults(gains):
    assert gains["with the defaults"] >= 5


def test_the_defaults_beat_tuned_fasttext(wikipedia, score):
    """With 20 epochs and window 10, fastText 0.9.3 scored 46.3 on this text."""
    model = robustgram.train(wikipedia(10**6))
    assert score(model) >= 46.3 + 2
    for word, kin, look_alike in (("small", "large", "smallpox"), ("war", "military", "ward")):
        assert model.similarity(word, kin) > model.similarity(word, look_alike)


@pytest.mark.parametrize(
    ("options", "least"),
    [
        ({"method": "svd"}, 57),
        ({"method": "lsa"}, 48),
        ({"method": "sg", "loss": "hierarchical"}, 45),
        ({"method": "glove"}, 40),
        ({"method": "sg", "loss": "euclidean"}, 40),
        ({"method": "hpca"}, 35),
        ({"method": "cbow", "loss": "hierarchical"}, 35),
    ],
    ids=str,
)
def test_every_method_learns_at_its_defaults(wikipedia, score, options, least):
    model = robustgram.train(wikipedia(3 * 10**6), **options)
    assert score(model, ["EN-MEN-TR-3k.txt"]) >= least


def test_compare_finds_swapped_words(data):
    """Articles go to two sides at random, and three pairs of words are swapped on one side."""
    with lzma.open(data / "enwiki-15m.txt.xz", "rt", encoding="utf-8") as file:
        articles = file.read(5_000_000).lower().split("\n\n")
    first, second = split_at_random(articles, 0.5, np.random.default_rng(0))
    swaps = {"city": "water", "king": "system", "book": "army"}
    swaps |= {new: old for old, new in swaps.items()}

    def swap_word(match):
        return swaps.get(match[0], match[0])

    second = [re.sub(r"\w+", swap_word, article) for article in second]
    comparison = robustgram.compare(first, second, dim=64, epochs=6, shrink=0.6, spelling=0)
    marked = [change.word for change in comparison.changes if change.significant]
    assert set(marked[:6]) == set(swaps)
    assert len(marked) <= 0.005 * comparison.tested
