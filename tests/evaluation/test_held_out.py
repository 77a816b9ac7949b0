import json

import numpy as np
import pytest
from scipy.special import log_expit, logsumexp

import robustgram
from robustgram import RobustgramError
from robustgram.corpus.huffman import Tree
from robustgram.methods import likelihood

LOSSES = "negative", "hierarchical", "softmax", "euclidean"


def log_odds(model, h):
    """Of each word against the noise, and the noise."""
    tensors, loss = model._contents.tensors, model.options["loss"]
    noise, y = (
        model._contents.counts**0.75 / (model._contents.counts**0.75).sum(),
        tensors["outputs"],
    )
    if loss == "negative":
        return y @ h + np.log(5), noise
    if loss == "euclidean":
        return tensors["output_biases"] - ((y - h) ** 2).sum(axis=1) + np.log(5), noise
    if loss == "softmax":
        return y @ h - logsumexp(y @ h) - np.log(noise), noise
    tree = Tree.of(tensors["tree"])
    steps = tree.weights * log_expit((2 * tree.turns - 1) * (y[tree.nodes] @ h))
    chances = np.array([steps[start:stop].sum() for start, stop in tree.spans])
    assert np.exp(chances).sum() == pytest.approx(1, rel=1e-5)
    return chances - np.log(noise), noise


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("method", ["rg", "cbow"])
def test_it_matches_the_definition(corpus_file, method, loss):
    model = robustgram.train(corpus_file, method=method, loss=loss, dim=5, sample=0, epochs=3)
    found = robustgram.held_out(model, ["King unseen queen\ncat lake"] * 4000)
    sampled, exact = [], []
    for context, word in [("king", "queen"), ("queen", "king"), ("cat", "lake"), ("lake", "cat")]:
        odds, noise = log_odds(
            model, model._contents.tensors["inputs"][model.key_to_index[context]]
        )
        row = model.key_to_index[word]
        sampled.append(log_expit(odds[row]) + noise @ log_expit(-odds))
        exact.append(odds[row] + np.log(noise[row]) - logsumexp(odds, b=noise))
    assert found.exact == pytest.approx(np.mean(exact), rel=1e-4)
    assert found.sampled == pytest.approx(np.mean(sampled), abs=0.03)
    assert (found.covered, found.total) == (16_000, 20_000)


@pytest.mark.parametrize("loss", LOSSES)
def test_a_trained_model_nears_the_true_entropy(corpus_file, topics, loss):
    """Given any word of a line, each of its topic's six words is equally likely."""
    model = robustgram.train(corpus_file, method="sg", loss=loss, sample=0, dim=8)
    random = np.random.default_rng(1)
    unseen = [random.choice(topics[i % 3], 9).tolist() for i in range(600)]
    assert robustgram.held_out(model, unseen).exact == pytest.approx(-np.log(6), abs=0.08)


def test_a_large_vocabulary_is_only_sampled(model, corpus_file, monkeypatch):
    small = robustgram.held_out(model, corpus_file)
    monkeypatch.setattr(likelihood, "SOFTMAX_LIMIT", 10)
    large = robustgram.held_out(model, corpus_file)
    assert (large.exact, large.sampled) == (None, small.sampled)


def test_the_command(command, model, model_file, corpus_file):
    rows = json.loads(command("evaluate", model_file, "--held-out", corpus_file, "--json").stdout)
    found = robustgram.held_out(model, corpus_file)
    assert [row["score"] for row in rows] == pytest.approx([found.sampled, found.exact])
    assert "--held-out" in command("evaluate", model_file, status=2).stderr


def test_what_has_no_likelihood_is_explained(model, corpus_file):
    for text in ("", "unseen words", "king\nqueen"):
        with pytest.raises(RobustgramError, match="nothing to predict"):
            robustgram.held_out(model, [text])
    with pytest.raises(RobustgramError, match="GloVe gives words no probabilities"):
        robustgram.held_out(robustgram.train(corpus_file, method="glove"), corpus_file)
