"""One small step through the whole back end moves against the loss's numerical gradient."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import log_expit, logsumexp

from robustgram import RobustgramError
from robustgram.backends import batches, threads
from robustgram.backends.cuda import Cuda
from robustgram.backends.task import Job, Matrix, Parameters
from robustgram.corpus.chunks import Chunk, WorkSizes, cut_lines
from robustgram.corpus.huffman import huffman
from robustgram.methods import window
from robustgram.options import resolve
from robustgram.runtime.parallel import Team

DIM, RATE = 3, 1e-4


def path(parents, word):
    """(node, turn) from the word up to the root."""
    step, size = parents[word], (len(parents) + 1) // 2
    while step >= 0:
        yield divmod(step, 2)
        step = parents[size + step // 2]


@pytest.mark.parametrize("loss", ["negative", "hierarchical", "softmax", "euclidean", "groups"])
@pytest.mark.parametrize("method", ["rg", "sg", "cbow"])
def test_the_step_follows_the_gradient(
    encoded, numerical_gradient, cuda_targets, device, loss, method, monkeypatch
):
    if loss == "groups":
        monkeypatch.setattr(window, "GROUPING_TOKENS", 0)
        loss = "negative"
    if device == "cuda" and loss != "negative":
        with pytest.raises(RobustgramError, match="--loss negative"):
            resolve({"method": method, "loss": loss, "device": device})
        return
    penalties = {"shrink": 0.7} if method == "rg" else {}
    penalties |= {"tie": 0.3} if penalties and loss != "hierarchical" else {}
    corpus = encoded([[0, 1, 2, 0, 3, 1, 0, 4], [2, 0, 5]])
    options = resolve({"method": method, "loss": loss, "window": 2, "sample": 0, **penalties})
    task, size = window.make_task(corpus, replace(options, device=device)), len(corpus.keys)
    job = Job(Chunk(cut_lines(corpus.lines), 0, len(corpus.ids)), RATE, RATE, 3, 4)
    words, windows = batches.lay_windows(task, job)
    if device == "cuda":
        targets, weights = cuda_targets(task.against, 4, range(len(windows)), corpus.ids)
        labels = np.eye(6)[0]
    elif options.negative:
        _, targets, labels, weights = batches.choose_targets(task, 4, words, windows)
        labels, each = labels[: task.group + 5], (-1, task.group + 5)
        targets = np.repeat(targets.reshape(each), task.group, axis=0)
        weights = weights.reshape(task.group, *each).swapaxes(0, 1).reshape(each)
    parents = huffman(corpus.counts)

    def cost(h, y, biases, number, word):
        if loss == "softmax":
            return logsumexp(y @ h) - y[word] @ h
        if loss == "hierarchical":
            return -sum(
                log_expit((2 * turn - 1) * y[node] @ h) for node, turn in path(parents, word)
            )
        scores = y @ h if loss == "negative" else biases - ((y - h) ** 2).sum(axis=1)
        return -weights[number] @ log_expit((2 * labels - 1) * scores[targets[number]])

    def fit(point, stretch_from=None):
        (x, y), biases, total = point[:, :, :DIM], point[1, :, DIM], 0
        for number, (start, centre, stop) in enumerate(windows):
            context = np.delete(words[start:stop], centre - start)
            hs = x[context]
            if method == "cbow":  # each word takes the mean's whole step, as in word2vec
                base = stretch_from[0, context, :DIM]
                hs = [base.mean(axis=0) + (hs - base).sum(axis=0)]
            total += sum(cost(h, y, biases, number, words[centre]) for h in hs)
        return total

    def penalty(point):
        x, y = point[:, :, :DIM]
        visits = corpus.counts
        if loss == "hierarchical":
            passed = [node for word in corpus.ids for node, _ in path(parents, word)]
            visits = np.bincount(passed, minlength=size)
        sizes = corpus.counts**0.5 @ (x**2).sum(axis=1) + visits**0.5 @ (y**2).sum(axis=1)
        return options.shrink * sizes + options.tie * corpus.counts**0.5 @ ((x - y) ** 2).sum(
            axis=1
        )

    before = np.random.default_rng(0).normal(0, 0.5, (2, size, DIM + 1)).astype("f").astype(float)
    state = Parameters(
        Matrix.zeros(size, DIM), Matrix.zeros(size, DIM), before[1, :, DIM].astype("f")
    )
    state.inputs.rows[:], state.outputs.rows[:] = before[:, :, :DIM]
    with Team(1) as team:
        backend = (
            Cuda(state, task, corpus, epochs=1)
            if device == "cuda"
            else threads.on_threads(state, task, WorkSizes(100, 100), team)
        )
        (outcome,) = backend.train([job])
        backend.fetch()
    after = before.copy()
    after[0, :, :DIM], after[1, :, :DIM], after[1, :, DIM] = (
        state.inputs.rows,
        state.outputs.rows,
        state.biases,
    )

    gradient = numerical_gradient(lambda point: fit(point, before) + penalty(point), before)
    np.testing.assert_allclose((before - after) / RATE, gradient, rtol=0.02, atol=0.03)
    assert abs(gradient).max() > 1
    assert outcome.loss == pytest.approx(fit(before, before), rel=0.005)
