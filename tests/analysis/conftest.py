"""Made-up documents whose words each belong to a topic, and vectors that know the topics."""

import csv
import re
from types import SimpleNamespace

import numpy as np
import pytest

import robustgram

SWAP = {"a1": "b2", "b2": "a1", "c7": "d9", "d9": "c7"}


def documents(seed, number):
    """Each line has one of eight topics, and each document favours some words, as real ones do."""
    random, shares = np.random.default_rng(seed), 1 / np.arange(2, 42)

    def document():
        taste = shares * random.gamma(0.5, size=40)
        ranks = random.choice(40, (16, 12), p=taste / taste.sum())
        topics = random.choice(list("abcdefgh"), 16)
        return "\n".join(
            " ".join(f"{t}{r}" for r in line) for t, line in zip(topics, ranks, strict=True)
        )

    return [document() for _ in range(number)]


def swapped(texts, swaps=SWAP):
    return [re.sub(r"\w+", lambda word: swaps.get(word[0], word[0]), text) for text in texts]


@pytest.fixture(scope="session")
def made_up(tmp_path_factory):
    def table(**columns):
        path = tmp_path_factory.mktemp("table") / "letters.csv"
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
        return path

    model = robustgram.train(documents(999, 200), dim=16, epochs=3, shrink=0.3, spelling=0)
    return SimpleNamespace(documents=documents, swapped=swapped, table=table, model=model)
