"""What the docs claim about scores on Wikipedia. `make claims` checks it, in ten minutes."""

import lzma
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from harness import Bench

import robustgram

SCORE = "EN-WS-353-ALL.txt", "EN-MEN-TR-3k.txt", "EN-RW-STANFORD.txt", "EN-SIMLEX-999.txt"
SEEDS = 4, 5, 6  # not those of the docs' table, since the claims should hold for any


@pytest.fixture(scope="module")
def data():
    return Path(os.environ["ROBUSTGRAM_DATA"])


@pytest.fixture(scope="module")
def wikipedia(data, tmp_path_factory):
    """Makes a file of the first so many tokens."""
    return Bench(data, tmp_path_factory.mktemp("text"), 2, 1).tokens


@pytest.fixture(scope="module")
def score(data):
    def score(model, tests=SCORE):
        return 100 * np.mean(
            [robustgram.evaluate(model, data / "similarity" / t).score for t in tests]
        )

    return score


@pytest.fixture(scope="module")
def gains(wikipedia, score):
    """Robust Gram's worst score less skip-gram's best, on a million words.

    The first is of the penalties alone, and the second has the other defaults too.
    """
    corpus, shared = wikipedia(10**6), {"dim": 300, "window": 10, "epochs": 20, "lr": 0.05}

    def scored(options):  # on one thread, so that the seed fixes the result
        return score(robustgram.train(corpus, threads=1, **shared, **options))

    flags = {"shrink": 1.5, "tie": 0.3, "penalty_power": 0.5}
    alone = {"spelling": 0, "sample": 1e-3, "whiten": 0, "learn_count": 0}
    methods = {"method": "sg", "sample": 1e-3}, flags | alone, flags
    with ThreadPoolExecutor(2) as pool:
        runs = pool.map(scored, [{**method, "seed": seed} for method in methods for seed in SEEDS])
        scores = np.reshape(list(runs), (len(methods), -1))
    return scores[1:].min(axis=1) - scores[0].max()


def test_shrink_and_tie_alone_gain_more_than_seed_noise(gains):
    assert gains[0] > 2


def test_the_penalties_gain_five_points_with_the_other_defaults(gains):
    assert gains[1] >= 5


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
    """Articles are dealt to two sides at random, and three pairs of words are swapped on one."""
    with lzma.open(data / "enwiki-15m.txt.xz", "rt", encoding="utf-8") as file:
        articles = np.array(file.read(5_000_000).lower().split("\n\n"), object)
    second = np.random.default_rng(0).random(len(articles)) < 0.5
    swaps = {"city": "water", "king": "system", "book": "army"}
    swaps |= {new: old for old, new in swaps.items()}
    sides = (
        list(articles[~second]),
        [re.sub(r"\w+", lambda w: swaps.get(w[0], w[0]), a) for a in articles[second]],
    )
    found = robustgram.compare(*sides, dim=64, epochs=6, shrink=0.6, spelling=0)
    marked = [change.word for change in found.changes if change.significant]
    assert set(marked[:6]) == set(swaps)
    assert len(marked) <= 0.005 * found.tested
