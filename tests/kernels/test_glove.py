import numpy as np
import pytest
from scipy.sparse import random_array

from robustgram.kernels.glove import train_entries
from robustgram.methods.glove import shuffled_entries
from robustgram.options import resolve


@pytest.fixture
def counts():
    return 30 * random_array((70, 70), density=0.1, format="csr", rng=0)


def test_shuffling_keeps_every_entry(counts):
    entries = shuffled_entries(counts, resolve({"method": "glove", "x_max": 10, "alpha": 0.5}))
    (i, j), (logs, weights) = entries.T[:2], entries.view("f").T[2:]
    assert len(set(zip(i, j, strict=True))) == len(entries) == counts.nnz
    assert abs(np.corrcoef(i, np.arange(len(i)))[0, 1]) < 0.15
    np.testing.assert_allclose(logs, np.log(counts[i, j]), rtol=1e-6)
    np.testing.assert_allclose(weights, np.minimum(1, (counts[i, j] / 10) ** 0.5), rtol=1e-6)


@pytest.mark.parametrize("dim", [1, 8, 21])
@pytest.mark.parametrize("learn_biases", [False, True])
def test_adagrad_matches_numpy(counts, dim, learn_biases):
    entries = shuffled_entries(counts, resolve({"method": "glove"}))
    width = dim + -dim % 8
    rate = 0.1
    rows, biases = np.zeros((2, 70, 2, width), "f"), np.zeros((2, 70, 2), "f")
    rows[:, :, 0, :dim] = np.random.default_rng(0).normal(0, 0.5, (2, 70, dim))
    vectors, squares = rows[:, :, 0].astype(float), np.ones((2, 70, width))
    b, b_squares, loss = np.zeros((2, 70)), np.ones((2, 70)), 0
    for pair, (log, weight) in zip(entries[:, :2], entries.view("f")[:, 2:], strict=True):
        at = [0, 1], pair
        error = vectors[at].prod(axis=0).sum() + b[at].sum() - log
        loss += weight * error**2 / 2
        steps = rate * weight * error * vectors[at][::-1]
        squares[at] += steps**2
        vectors[at] -= steps / np.sqrt(squares[at])
        b_squares[at] += (weight * error) ** 2
        b[at] -= learn_biases * weight * error / np.sqrt(b_squares[at])

    state = rows[0].ravel(), rows[1].ravel(), width, biases, learn_biases
    found = train_entries(*state, entries, entries.view("f"), rate, np.zeros(1, np.uint8))
    assert found == pytest.approx(loss, rel=1e-4)
    np.testing.assert_allclose(rows[:, :, 0], vectors, atol=1e-4)
    np.testing.assert_allclose(biases[:, :, 0], b, atol=1e-4)
