import numpy as np
import pytest

import robustgram
from robustgram.options import resolve


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"dim": 0}, "--dim must be a whole number from 1 to 100,000, not 0.*dim="),
        ({"dim": 2.5}, "whole number"),
        ({"dim": True}, "whole number"),
        ({"dim": "5"}, "whole number"),
        ({"min_count": -1}, "--min-count.*from 1 up.*min_count="),
        ({"lr": 0}, "--lr"),
        ({"lr": float("nan")}, "--lr"),
        ({"shrink": float("inf")}, "--shrink"),
        ({"epochs": 0}, "--epochs"),
        ({"center": "no"}, "True or False"),
        ({"where": {"party": []}}, "--where has no value for 'party'"),
        ({"method": "word2vec"}, "one of rg, sg, cbow"),
        ({"method": "sg", "tie": 0.3}, "sg does not use --tie"),
        ({"vector_size": 5}, "it is dim"),
        ({"workers": 2}, "it is threads"),
        ({"alpha": 0.025}, "lr"),
        ({"loss": "hierarchical", "tie": 1}, "does not use --tie.*nodes of a tree"),
        ({"loss": "hierarchical", "vectors": "sum"}, "only with --vectors input"),
        ({"loss": "softmax", "negative": 5}, "softmax does not use --negative"),
        ({"method": "lsa", "window": 5}, "lsa does not use --window"),
        ({"method": "glove", "loss": "negative"}, "glove does not use --loss"),
        ({"method": "svd", "weighting": "tfidf"}, "takes --weighting ppmi"),
        ({"method": "hpca", "context_min": 0.5, "context_max": 0.1}, "must not be above"),
        ({"method": "hpca", "context_min": 0.9}, "No word lies between"),
        ({"sg": 1}, "it is method"),
        ({"hs": 1}, "it is loss"),
        ({"iter": 1}, "it is epochs"),
        ({"windwo": 5}, "Did you mean window"),
        ({"encoding": "klingon"}, "--encoding klingon"),
    ],
)
def test_a_bad_option_is_named(corpus_file, given, message):
    with pytest.raises(robustgram.RobustgramError, match=message):
        robustgram.train(corpus_file, **given)


def test_numpy_numbers_become_plain_ones():
    options = resolve({"dim": np.int32(7), "lr": np.float32(0.5), "shrink": 1, "negative": None})
    values = options.dim, options.lr, options.shrink, options.negative
    assert [(value, type(value)) for value in values] == [
        (7, int),
        (0.5, float),
        (1, float),
        (5, int),
    ]


def test_the_environment_sets_the_usual_threads(monkeypatch):
    monkeypatch.setenv("ROBUSTGRAM_THREADS", "3")
    assert (resolve({}).threads, resolve({"threads": 5}).threads) == (3, 5)
    monkeypatch.setenv("ROBUSTGRAM_THREADS", "many")
    with pytest.raises(robustgram.RobustgramError, match="ROBUSTGRAM_THREADS must be a whole"):
        resolve({})
