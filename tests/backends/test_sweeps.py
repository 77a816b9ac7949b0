"""The vocabulary-wide penalties on every back end, against plain NumPy and their objectives."""

import numpy as np
import pytest

from robustgram.backends.cuda import Cuda
from robustgram.backends.task import Matrix, Parameters
from robustgram.backends.threads import Threads
from robustgram.corpus.chunks import WorkSizes
from robustgram.methods.fit import Guidance, InitialVectors
from robustgram.methods.penalties import Penalties
from robustgram.methods.spelling import AGREEMENT_COSINES, LAST_STEP, RIDGE, shared_ngrams
from robustgram.methods.window import make_task
from robustgram.options import resolve
from robustgram.runtime.arrays import unit
from robustgram.runtime.parallel import Team

WORDS = ["walk", "walks", "walked", "talk", "talked", "stalk", "zebra"]
PAIRS = np.array([[0, 3], [0, 6], [2, 4]])


@pytest.fixture
def swept(device, encoded):
    corpus = encoded([[word for i, word in enumerate(WORDS) for _ in range(9 - i)]])

    def sweep(dim, times, guidance=None, nudge=0.0, **given):
        none = {
            "shrink": 0,
            "tie": 0,
            "spelling": 0,
            "sample": 0,
            "window": 1,
            "ngrams": "anywhere",
        }
        options = resolve({**none, "dim": dim, **given})
        state = Parameters(*(Matrix.zeros(len(WORDS), dim) for _ in range(2)), np.zeros(0, "f"))
        before = np.random.default_rng(dim).normal(size=(2, len(WORDS), dim)).astype("f")
        state.inputs.rows[:], state.outputs.rows[:] = before
        penalties = Penalties(corpus, options, guidance or Guidance(), state)
        state.inputs.rows[:] += nudge
        task = make_task(corpus, options)
        with Team(2) as team:
            cpu = device == "cpu"
            backend = (
                Threads(state, task, WorkSizes(9, 9), team) if cpu else Cuda(state, task, corpus, 1)
            )
            sweeps = penalties.sweeps(backend)
            for time in times:
                sweeps.apply(time)
            backend.fetch()
        after = np.array([state.inputs.rows, state.outputs.rows])
        return before.astype(float), after, corpus.counts[:, None] ** 0.5, penalties

    return sweep


def mixing(kind="anywhere"):
    """The matrix that makes s of z, and each word's c⁴."""
    has = shared_ngrams(WORDS, kind).incidence.toarray()
    totals = [[3 * len(word) - 3 if kind == "anywhere" else len(word)] for word in WORDS]
    sizes = has.sum(axis=1, keepdims=True)
    return has / np.sqrt(np.maximum(sizes, 1)), (sizes / totals) ** 4


@pytest.mark.parametrize(("dim", "kind"), [(1, "anywhere"), (17, "starts"), (100, "anywhere")])
def test_spelling_matches_numpy(swept, dim, kind):
    (x, _), after, weights, penalties = swept(dim, [0.02] * 3, spelling=3, ngrams=kind)
    mix, trust = mixing(kind)
    last, weights = LAST_STEP * trust * 100 / (100 + weights**2), weights * trust
    z, steps = np.zeros((mix.shape[1], dim)), 1 / ((mix.T @ (weights * mix)).sum(axis=1) + RIDGE)
    for _ in range(3):
        x = mix @ z + (x - mix @ z) * np.exp(-2 * 3 * weights * 0.02)
        z += steps[:, None] * (mix.T @ (weights * (x - mix @ z)) - RIDGE * z)
    np.testing.assert_allclose(after[0], x, atol=1e-5)
    np.testing.assert_allclose(penalties.spelling.vectors.rows, z, atol=1e-5)
    spelt = mix @ z - (mix @ z).mean(axis=0)
    y = spelt * np.array([[1], [1], [-1], [1], [0], [1], [1]]) + after[1] * spelt.std() / 2
    if kind == "starts":
        cosines = (unit(spelt) * unit(y - y.mean(axis=0))).sum(axis=1, keepdims=True)
        last *= np.clip(
            (cosines - AGREEMENT_COSINES[0]) / (AGREEMENT_COSINES[1] - AGREEMENT_COSINES[0]), 0, 1
        )
    with Team(2) as team:
        penalties.spelling.final_step(after[0], y, z, team)
    np.testing.assert_allclose(after[0], x + last * (mix @ z - x), atol=1e-5)


@pytest.mark.parametrize("dim", [17, 200])
def test_after_a_spectral_start_words_have_paces_and_may_step_back(swept, dim):
    given = {"spelling": 3, "start": "spectral", "epochs": 10}
    (x, _), after, weights, penalties = swept(dim, [0.02] * 2, **given)
    mix, trust = mixing()
    paces = np.minimum(np.sqrt(90 / (10 * weights**2)), 2)
    last = LAST_STEP * trust * 100 / (100 + weights**2)
    weights = weights * trust
    z = np.zeros((mix.shape[1], dim))
    steps = 1 / ((mix.T @ (weights * mix)).sum(axis=1) + RIDGE)
    for time in [0, 0, 0, 0.02, 0.02]:  # three sweeps first fit the n-grams to the start
        x = mix @ z + (x - mix @ z) * np.exp(-2 * 3 * weights * paces * time)
        z += steps[:, None] * (mix.T @ (weights * (x - mix @ z)) - RIDGE * z)
    np.testing.assert_allclose(after[0], x, atol=1e-5)

    spelt = mix @ z - (mix @ z).mean(axis=0)
    y = spelt * np.array([[3], [1], [-1], [1], [0], [1], [1]]) + after[1] * spelt.std() + 5
    centred_y = y - y.mean(axis=0)
    cosines = (unit(spelt) * unit(centred_y)).sum(axis=1, keepdims=True)
    agreement = np.clip((cosines / min(np.sqrt(128 / dim), 1) - 0.5) / 0.4, 0, 1)
    assert agreement.min() == 0
    assert agreement.max() > 0.5
    goal = agreement * (mix @ z) + (1 - agreement) * (centred_y + x.mean(axis=0))
    with Team(2) as team:
        penalties.spelling.final_step(after[0], y, z, team)
    np.testing.assert_allclose(after[0], x + last * (goal - x), atol=1e-5)


def test_the_ngrams_converge_on_the_ridge_regression(swept):
    (x, _), _, weights, penalties = swept(3, [0.0] * 1500, spelling=1)
    mix, trust = mixing()
    normal = mix.T @ (weights * trust * mix) + RIDGE * np.eye(mix.shape[1])
    expected = np.linalg.solve(normal, mix.T @ (weights * trust * x))
    np.testing.assert_allclose(penalties.spelling.vectors.rows, expected, atol=1e-3)


def test_sparsity_is_a_soft_threshold(swept):
    before, after, weights, _ = swept(33, [0.1], sparsity=2)
    expected = np.sign(before) * np.maximum(abs(before) - 2 * weights * 0.1, 0)
    np.testing.assert_allclose(after, expected, atol=1e-6)
    assert ((after == 0) == (expected == 0)).all()


def test_synonyms_descend_their_objective_and_never_cross(swept, numerical_gradient):
    given = {"guidance": Guidance(synonyms=PAIRS), "synonyms": "list", "synonym_strength": 2}
    (x, _), after, weights, _ = swept(3, [1e-4], **given)

    def penalty(x):
        return (
            2 * sum(min(weights[u], weights[v]) * ((x[u] - x[v]) ** 2).sum() for u, v in PAIRS)[0]
        )

    np.testing.assert_allclose((x - after[0]) / 1e-4, numerical_gradient(penalty, x), 0.02, 0.02)
    _, after, _, _ = swept(3, [1e6], **given)
    np.testing.assert_allclose(after[0, [2, 4]], [x[[2, 4]].mean(axis=0)] * 2, atol=1e-6)


def test_the_anchor_draws_only_known_words_back(swept):
    guidance = Guidance(InitialVectors(np.array([1, 5]), {}))
    (x, _), after, weights, _ = swept(5, [0.1], guidance, nudge=1.0, init="earlier", anchor=2)
    left = np.ones_like(weights)
    left[[1, 5]] = np.exp(-2 * 2 * weights[[1, 5]] * 0.1)
    np.testing.assert_allclose(after[0], x + left, atol=1e-6)
