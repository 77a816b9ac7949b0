"""Threads' private copies of the first rows, against plain NumPy."""

import numpy as np
import pytest

from robustgram.backends.hot_rows import HotRows
from robustgram.backends.task import Job, Matrix, Parameters
from robustgram.backends.threads import Threads
from robustgram.corpus.chunks import WorkSizes, shuffled
from robustgram.kernels.steps import Batch
from robustgram.methods import window
from robustgram.options import resolve
from robustgram.runtime.parallel import Team


def filled(words, spare):
    matrices = [Matrix.zeros(words, 5, spare) for _ in range(2)]
    for seed, matrix in enumerate(matrices):
        matrix.fill(np.random.default_rng(seed), 0.5)
    return Parameters(*matrices, np.zeros(words, "f"))


@pytest.mark.parametrize("loss", ["negative", "groups", "hierarchical"])
@pytest.mark.parametrize("method", ["rg", "cbow"])
def test_copies_change_nothing_for_jobs_in_turn(encoded, corpus_file, method, loss, monkeypatch):
    monkeypatch.setattr(window, "GROUPING_TOKENS", 0 if loss == "groups" else 10**9)
    given = {"method": method, "loss": loss.replace("groups", "negative"), "window": 3, "sample": 0}
    given |= {"shrink": 0.7} if method == "rg" else {}
    given |= {"tie": 0.3} if method == "rg" and loss != "hierarchical" else {}
    corpus = encoded(corpus_file)
    task = window.make_task(corpus, resolve(given))
    chunks = list(shuffled(corpus, WorkSizes(9, 200), np.random.default_rng(0)))[:4]
    plain, copied = (filled(len(corpus.keys), spare) for spare in (0, 14))
    with Team(2) as team:
        for parameters in (plain, copied):
            backend = Threads(parameters, task, WorkSizes(9, 9), team)
            for chunk in chunks:
                list(backend.train([Job(chunk, 0.02, 0.01, 3, chunk.tokens_before)]))
    assert copied.inputs.whole[len(copied.inputs.flat) :].any()
    np.testing.assert_allclose(copied.inputs.rows, plain.inputs.rows, atol=1e-5)
    np.testing.assert_allclose(copied.outputs.rows, plain.outputs.rows, atol=1e-5)


def test_changes_made_meanwhile_are_merged():
    parameters, random = filled(40, 60), np.random.default_rng(0)
    hot, inputs = HotRows(parameters, 2), parameters.inputs
    before, rows = inputs.copy(), inputs.whole.reshape(-1, inputs.stride)[:, :5]
    own, others = changes = random.normal(0, 0.1, (2, 40, 5)).astype("f")
    own[3] = 0
    words = np.array([*range(40), 0, 1, 2], np.int32)
    with hot.private_copies(Batch(words, None, None, np.zeros(0, np.int32), None, None)):
        assert words.tolist() == [*range(40, 70), *range(30, 40), 0, 1, 2]
        rows[words[:40]] += own
        rows[:40] += others
    total = own + others
    scales = np.minimum(1, (changes**2).sum(axis=(0, 2)) / (total**2).sum(axis=1))
    scales[30:] = 1
    np.testing.assert_allclose(inputs.rows, before + scales[:, None] * total, atol=1e-6)
    assert scales.min() < 0.8
