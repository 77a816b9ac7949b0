"""The compiled training loop against plain NumPy."""

from itertools import product

import numpy as np
import pytest
from scipy.special import expit

from robustgram.backends.task import Matrix, aligned_zeros
from robustgram.kernels.lanes import AVX, AVX_512, NATIVE, NEON
from robustgram.kernels.steps import Batch, FlatParameters, Penalty, scratch_size
from robustgram.kernels.tile import GROUP, MOST_PREDICTORS, TARGET_COUNTS
from robustgram.kernels.windows import Loss, trainer

WORDS = 9  # so few that rows repeat in most windows


def matrices(random, dim, words=WORDS):
    pair = Matrix.zeros(words, dim), Matrix.zeros(words, dim)
    for matrix in pair:
        matrix.rows[:] = random.normal(0, 1.5 * dim**-0.25, (words, dim))
    return pair


def compiled(
    x, y, steps, average=False, rates=(0.1, 0.1), shrink=0.0, tie=0.0, shares=None,
    biases=None, node_shares=(), stop=0, registers=NATIVE, paces=None,
):  # fmt: skip
    """Each step is (words, its windows in those, targets, labels, each window's weights)."""
    group = len(steps[0][4])
    words, windows, spans, columns = [], [], [], [[] for _ in range(2 + group)]
    for text, own, targets, labels, weights in steps:
        windows += [np.add(window, len(words)) for window in own]
        words += text
        start, padding = len(columns[0]), [0] * (-len(targets) % TARGET_COUNTS[group][0])
        for column, values in zip(columns, [targets, labels, *weights], strict=True):
            column += [*values, *padding]
        spans.append([start, len(columns[0])])
    targets, labels, *weights = (column + [0] * 8 for column in columns)
    words += range(GROUP)
    laid = np.array(words, np.int32)
    loss = Loss(biases is not None, group, registers, paced=paces is not None)
    row_paces = () if paces is None else (paces, paces)
    shares = np.ones(len(x.rows), "f") if shares is None else shares
    aims = np.array(targets, np.int32), np.array(labels, "f"), np.array(weights, "f").ravel()
    given_biases = np.zeros(0, "f") if biases is None else biases
    result = trainer(loss)(
        FlatParameters(x.flat, y.flat, given_biases, x.stride, x.width, *row_paces),
        Batch(laid, np.array(windows, np.int32), np.array(spans), *aims),
        Penalty(shrink, tie, shares, np.array(node_shares, "f"), laid[:0]),
        *(average, *rates, aligned_zeros(scratch_size(x.stride)), np.array([stop], np.uint8)),
    )
    assert laid.tolist() == words
    return result


def lone(words, centre, targets, labels):
    return words, [(0, centre, len(words))], targets, np.array(labels), np.ones((1, len(targets)))


def batches(size):
    """Predictors go six at a time, and the last two batches are about even."""
    start = 0
    while left := size - start:
        stop = start + (left if left <= MOST_PREDICTORS else min(MOST_PREDICTORS, (left + 1) // 2))
        yield slice(start, start := stop)


def step(h, y, biases, targets, labels, weights, rate, paces):
    """Move the targets, one after another; return the loss and the change to the predictors."""
    distances = ((y[targets] - h[:, None]) ** 2).sum(axis=2)
    scores = h @ y[targets].T if biases is None else biases[targets] - distances
    change = np.zeros_like(h)
    for target, g in zip(targets, (rate * weights * (labels - expit(scores))).T, strict=True):
        if biases is None:
            change += g[:, None] * y[target]
            y[target] += paces[target] * (g @ h)
        else:
            change += (pulls := 2 * g[:, None] * (y[target] - h))
            y[target] -= pulls.sum(axis=0)
            biases[target] += g.sum()
    return (weights * (np.logaddexp(0, scores) - labels * scores)).sum(), change


def plain(x, y, steps, average, rates, shrink, tie, shares, biases, paces=None):
    loss = predictions = done = 0
    is_paced = paces is not None
    paces = paces if is_paced else np.ones(len(x))
    for text, windows, targets, labels, weights in steps:
        rate = rates[0] + (rates[1] - rates[0]) * done / sum(len(each[1]) for each in steps)
        text, done, across = np.array(text), done + len(windows), TARGET_COUNTS[len(weights)][-1]
        tiles = [slice(k, k + across) for k in range(0, len(targets), across)]
        places, weights = np.arange(len(text)), weights[: len(windows)]
        held = np.array([(a <= places) & (places < c) & (places != b) for a, b, c in windows])
        sizes = held.sum(axis=1)
        if average:
            means, own = (
                held @ x[text] / np.maximum(sizes, 1)[:, None],
                weights * (sizes > 0)[:, None],
            )
            for tile in tiles:
                cost, change = step(
                    means, y, biases, targets[tile], labels[tile], own[:, tile], rate, paces
                )
                np.add.at(x, text, held.T @ change)
                loss += cost
        elif sizes.any():
            live = np.array(windows)[sizes > 0]
            order = places[live[:, 0].min() : live[:, 2].max()]
            if len(steps[0][4]) == 1:  # the first word takes the centre's place
                order = np.where(order == windows[0][1], order[0], order)[1:]
            for rows in (order[batch] for batch in batches(len(order))):
                for tile in tiles:
                    own = held.T[rows] @ weights[:, tile]
                    cost, change = step(
                        x[text[rows]], y, biases, targets[tile], labels[tile], own, rate, paces
                    )
                    np.add.at(x, text[rows], paces[text[rows], None] * change)
                    loss += cost
        predictions += np.count_nonzero(sizes) if average else sizes.sum()
        centres = [text[centre] for _, centre, _ in windows]
        for v in [centres[0]] * len(centres) if is_paced else centres:
            time = rate * shares[v] * paces[v]
            total = (x[v] + y[v]) * np.exp(-2 * shrink * time)
            difference = (x[v] - y[v]) * np.exp(-(2 * shrink + 4 * tie) * time)
            x[v], y[v] = (total + difference) / 2, (total - difference) / 2
    return loss, predictions


def random_step(random, size, negative, group=1, present=None):
    """`present` windows on so many words. A group's need not overlap, or have any context."""
    text = random.integers(WORDS, size=size).tolist()
    centres = random.integers(size, size=present or group)
    windows = [(random.integers(c + 1), c, random.integers(c, size) + 1) for c in centres]
    windows = windows if group > 1 else [(0, centres[0], size)]
    if len(windows) == GROUP < size and size % 2:  # they slide along a line with one reach
        windows = [(j, j + size // 2 - 1, j + size - 2) for j in range(GROUP)]
    targets = random.integers(WORDS, size=group + negative).tolist()
    weights = np.hstack([np.eye(group), random.random((group, negative)) < 0.9])
    return text, windows, targets, np.arange(group + negative) < group, weights


@pytest.mark.parametrize("dim", [1, 7, 8, 17, 100, 301])
@pytest.mark.parametrize("negative", [1, 2, 3, 5, 6, 15])
@pytest.mark.parametrize("average", [False, True])
@pytest.mark.parametrize(("shrink", "tie"), [(0.0, 0.0), (0.4, 0.0), (0.0, 0.9), (30.0, 7.0)])
@pytest.mark.parametrize(("euclidean", "group"), [(False, 1), (True, 1), (False, GROUP)])
def test_matches_numpy(dim, negative, average, shrink, tie, euclidean, group, registers=NATIVE):
    random = np.random.default_rng([dim, negative])
    x, y = matrices(random, dim)
    steps = [random_step(random, size, negative, group) for size in [*range(1, 16), 24]]
    steps.append(random_step(random, 5, negative, group, present=1))
    settings = average, (0.02, 0.005), shrink, tie, random.random(WORDS, np.float32)
    plain_x, plain_y = x.rows.astype(float), y.rows.astype(float)
    biases = random.normal(4.5 * dim**0.5, 1, WORDS).astype("f") if euclidean else None
    plain_biases = biases.astype(float) if euclidean else None

    loss, predictions = plain(plain_x, plain_y, steps, *settings, plain_biases)
    found = compiled(x, y, steps, *settings, biases, registers=registers)
    assert found == (pytest.approx(loss, rel=1e-4), predictions)
    if euclidean:
        np.testing.assert_allclose(biases, plain_biases, rtol=1e-5, atol=2e-5)
    np.testing.assert_allclose(x.rows, plain_x, atol=2e-5)
    np.testing.assert_allclose(y.rows, plain_y, atol=2e-5)
    for matrix in (x, y):
        assert not matrix.flat.reshape(WORDS, -1)[:, dim:].any()


@pytest.mark.parametrize("dim", [1, 17, 128])
@pytest.mark.parametrize("negative", [1, 5, 15])
@pytest.mark.parametrize("group", [1, GROUP])
def test_paced_steps_match_numpy(dim, negative, group, registers=NATIVE):
    random = np.random.default_rng([dim, negative])
    x, y = matrices(random, dim)
    steps = [random_step(random, size, negative, group) for size in [*range(1, 16), 24]]
    settings = False, (0.02, 0.005), 0.4, 0.9, random.random(WORDS, np.float32)
    paces = 2 * random.random(WORDS, np.float32)
    plain_x, plain_y = x.rows.astype(float), y.rows.astype(float)

    loss, predictions = plain(plain_x, plain_y, steps, *settings, None, paces)
    found = compiled(x, y, steps, *settings, registers=registers, paces=paces)
    assert found == (pytest.approx(loss, rel=1e-4), predictions)
    np.testing.assert_allclose(x.rows, plain_x, atol=2e-5)
    np.testing.assert_allclose(y.rows, plain_y, atol=2e-5)


@pytest.mark.slow
@pytest.mark.parametrize("registers", sorted({NEON, AVX, AVX_512} - {NATIVE}))
def test_the_tiles_of_other_processors_match_numpy(registers):
    for negative, average in product([1, 5, 15], [False, True]):
        test_matches_numpy(48, negative, average, 0.4, 0.9, False, GROUP, registers)
    test_paced_steps_match_numpy(48, 5, 1, registers)


def test_one_pass_descends_the_papers_objective(numerical_gradient):
    """Each word's share is 1 / its count, so a pass applies its penalty exactly once."""
    random, shrink, tie, rate = np.random.default_rng(0), 0.3, 0.7, 2e-4
    x, y = matrices(random, 3, words=4)
    line = [0, 1, 2, 0, 3, 1, 0]
    steps = [
        lone(line[max(i - 1, 0) : i + 2], min(i, 1), [word, (word + 1) % 4], [1, 0])
        for i, word in enumerate(line)
    ]

    def objective(both):
        xs, ys = both
        total = shrink * (both**2).sum() + tie * ((xs - ys) ** 2).sum()
        for window, ((_, centre, _),), (word, noise), *_ in steps:
            h = xs[np.delete(window, centre)]
            total -= np.log(expit(h @ ys[word])).sum() + np.log(expit(-h @ ys[noise])).sum()
        return total

    before = np.array([x.rows, y.rows], float)
    gradient = numerical_gradient(objective, before)
    compiled(x, y, steps, False, (rate, rate), shrink, tie, (1 / np.bincount(line)).astype("f"))
    moved = (before - np.array([x.rows, y.rows])) / rate
    np.testing.assert_allclose(moved, gradient, rtol=0.01, atol=0.02)


@pytest.mark.parametrize("score", [-1e4, -30, -1e-3, 0, 5, 30, 1e4])
def test_extreme_scores_give_the_true_loss(score):
    x, y = Matrix.zeros(2, 1), Matrix.zeros(2, 1)
    x.rows[0], y.rows[1] = 1, score
    loss, _ = compiled(x, y, [lone([0, 1], 1, [1], [1])])
    assert loss == pytest.approx(np.logaddexp(0, -score), rel=1e-5, abs=2e-5)
    assert y.rows[1, 0] == pytest.approx(score + 0.1 * expit(-score), rel=1e-5)


def test_the_stop_flag_ends_the_work():
    random = np.random.default_rng(0)
    assert compiled(*matrices(random, 8), [random_step(random, 4, 5)], stop=1) == (0, 0)


def test_a_read_only_matrix_is_refused():
    random = np.random.default_rng(0)
    x, y = matrices(random, 8)
    y.flat.flags.writeable = False
    with pytest.raises(Exception, match="readonly"):
        compiled(x, y, [random_step(random, 4, 5)])
