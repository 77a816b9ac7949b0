"""Whole runs on every back end."""

from functools import partial

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError


@pytest.fixture
def train(device):
    return partial(robustgram.train, device=device, dim=13, sample=0, epochs=5, threads=1)


@pytest.mark.parametrize("method", ["rg", "sg", "cbow"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"threads": 3},
        {"negative": 1, "window": 1},
        {"negative": 20, "window": 50},
    ],
)
def test_neighbours_share_a_topic(train, corpus_file, topics, method, options):
    model = train(corpus_file, method=method, **options)
    for topic in topics:
        assert {word for word, _ in model.most_similar(topic[0], topn=5)} == set(topic[1:])


def test_each_penalty_does_its_job(train, corpus_file):
    def size_and_gap(**penalties):
        both = train(corpus_file, vectors="concat", center=False, **penalties).vectors
        x, y = np.hsplit(both, 2)
        return np.linalg.norm(both), np.linalg.norm(x - y) / np.linalg.norm(both)

    size, gap = size_and_gap(shrink=0, tie=0)
    unweighted = size_and_gap(shrink=10, tie=0, penalty_power=0)[0]
    assert unweighted < 0.9 * size
    assert size_and_gap(shrink=10, tie=0)[0] < 0.9 * unweighted
    assert size_and_gap(shrink=0, tie=100)[1] < 0.5 * gap


def test_the_end_of_a_very_long_line_is_trained(train):
    line = [i % 50 for i in range(30_000)] + [100, 101, 102] * 200
    model = train([line], threads=2)
    assert {key for key, _ in model.most_similar(100, topn=2)} == {101, 102}


@pytest.mark.parametrize("method", ["rg", "sg", "cbow"])
@pytest.mark.parametrize("lr", [3, 100, 1e9])
def test_divergence_is_an_error(train, corpus_file, method, lr):
    with pytest.raises(RobustgramError, match=r"diverged.*--lr"):
        train(corpus_file, method=method, lr=lr)
