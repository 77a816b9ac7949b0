import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError
from robustgram.backends import batches

SMALL = {"dim": 13, "sample": 0, "epochs": 5, "threads": 1}


def train(corpus, **options):
    return robustgram.train(corpus, **{**SMALL, **options})


def test_a_seed_fixes_the_result_and_the_options_repeat_it(corpus_file, model):
    assert (robustgram.train(corpus_file, **model.options).vectors == model.vectors).all()
    assert (train(corpus_file, seed=2).vectors != model.vectors).any()
    with ThreadPoolExecutor(3) as pool:
        for other in pool.map(train, [corpus_file] * 3):
            assert (other.vectors == model.vectors).all()


def test_the_start_does_not_depend_on_threads(corpus_file):
    one, many = (train(corpus_file, lr=1e-9, threads=threads) for threads in (1, 4))
    np.testing.assert_allclose(one.vectors, many.vectors, atol=1e-6)


def test_skip_gram_is_robust_gram_without_penalties(corpus_file):
    assert (
        train(corpus_file, shrink=0, tie=0).vectors == train(corpus_file, method="sg").vectors
    ).all()


def test_the_served_vectors(corpus_file, model):
    served = {
        choice: train(corpus_file, vectors=choice, center=False).vectors
        for choice in ("input", "output", "sum", "concat")
    }
    assert (served["sum"] == served["input"] + served["output"]).all()
    assert (served["concat"] == np.hstack([served["input"], served["output"]])).all()
    np.testing.assert_allclose(model.vectors, served["input"] - served["input"].mean(0), atol=1e-6)


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        (["a b c a"], {}, "vocabulary is empty.*4 tokens of 3 words.*--min-count"),
        (["a b"] * 5, {"drop_top": 2}, "vocabulary is empty.*--drop-top"),
        (["a\nb\n"] * 5, {}, "no pairs.*end of a line"),
        (["a a"] * 5, {}, "no pairs.*one word"),
        (["a b"] * 5, {"sample": 1e-12}, "no pairs.*--sample 0"),
        (["a b c"] * 50, {"shrink": 1e6}, "zero.*--shrink"),
        ([range(10**6)], {"dim": 10**5, "min_count": 1, "method": "sg"}, "GB of memory.*--dim"),
    ],
)
def test_hopeless_runs_are_explained(corpus, options, message):
    with pytest.raises(RobustgramError, match=message):
        train(corpus, **options)


def test_a_threads_error_reaches_the_caller_and_no_thread_stays(corpus_file, monkeypatch):
    before = threading.active_count()
    monkeypatch.setattr(batches, "trainer", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        train(corpus_file, threads=4)
    assert threading.active_count() == before


@pytest.mark.parametrize("method", ["rg", "sg", "cbow"])
def test_threads_share_the_top_of_a_tree(corpus_file, topics, method):
    model = train(corpus_file, method=method, threads=3, loss="hierarchical")
    for topic in topics:
        assert {word for word, _ in model.most_similar(topic[0], topn=5)} == set(topic[1:])
