"""A seed gives the same vectors on any number of threads."""

from dataclasses import replace

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError
from robustgram.backends import lockstep, softmax
from robustgram.backends.task import Job, Matrix, Parameters
from robustgram.backends.threads import Threads
from robustgram.corpus.chunks import WorkSizes, shuffled
from robustgram.methods import glove, window
from robustgram.options import catalogue, resolve
from robustgram.runtime.parallel import Team
from robustgram.training import checkpoints

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    """Work is shared out among threads as it is for a corpus of millions."""
    monkeypatch.setattr(lockstep, "CHUNK", 64)
    monkeypatch.setattr(lockstep, "_STEPS_PER_STRETCH", 2)
    monkeypatch.setattr(softmax, "_FEWEST_BLOCK_WORDS", 20)
    monkeypatch.setattr(glove, "_CHUNK_ENTRIES", 100)


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    random, path = np.random.default_rng(0), tmp_path_factory.mktemp("text") / "text.txt"
    lines = (random.zipf(1.2, 20) % 40 * 3 + number % 3 for number in range(400))
    path.write_text("\n".join(" ".join(f"word{word}" for word in line) for line in lines))
    return path


@pytest.mark.parametrize("loss", ["negative", "groups", "hierarchical", "euclidean"])
@pytest.mark.parametrize("method", ["rg", "cbow"])
def test_a_step_merges_what_each_job_would_do_alone(
    encoded, text, method, loss, monkeypatch, **further
):
    monkeypatch.setattr(window, "GROUPING_TOKENS", 0 if loss == "groups" else 10**9)
    given = {"method": method, "loss": loss.replace("groups", "negative"), "window": 3, "sample": 0}
    given |= {"shrink": 0.7} if method == "rg" else {}
    given |= {"tie": 0.3} if method == "rg" and loss != "hierarchical" else {}
    corpus, random = encoded(text), np.random.default_rng(0)
    task, size = window.make_task(corpus, resolve(given | further)), len(corpus.keys)
    # The rows share a direction, so that the jobs' changes agree and some have to be damped.
    before = [random.normal(0.5, 0.3, (size, dim)).astype("f") for dim in (5, 5, 1)]

    def changes(backend, jobs):
        state = Parameters(Matrix.zeros(size, 5), Matrix.zeros(size, 5), before[2].flatten())
        state.inputs.rows[:], state.outputs.rows[:] = before[:2]
        with Team(2) as team:
            outcomes = list(backend(state, task, WorkSizes(9, 9), team).train(jobs))
        after = state.inputs.rows, state.outputs.rows, state.biases[:, None]
        return outcomes, [new - old for new, old in zip(after, before, strict=True)]

    chunks = list(shuffled(corpus, WorkSizes(9, 64), random))[: lockstep.replicas_for(task)[0]]
    jobs = [Job(chunk, 0.02, 0.01, 3, chunk.tokens_before) for chunk in chunks]
    alone, (outcomes, merged) = (
        [changes(Threads, [job]) for job in jobs],
        changes(lockstep.Lockstep, jobs),
    )
    assert outcomes == [each[0][0] for each in alone]
    scales = []
    for found, *own in zip(merged, *(each[1] for each in alone), strict=True):
        total, squares = np.sum(own, axis=0), np.square(own).sum(axis=(0, 2))
        scales.append(np.minimum(1, 2 * squares / np.maximum((total**2).sum(axis=1), 1e-20)))
        np.testing.assert_allclose(found, scales[-1][:, None] * total, atol=2e-6)
    assert ((scales[1] > 0) & (scales[1] < 0.9)).any()


@pytest.mark.parametrize("loss", ["negative", "groups"])
def test_the_copies_of_rows_keep_their_paces(encoded, text, loss, monkeypatch):
    paced = {"start": "spectral", "epochs": 1}
    test_a_step_merges_what_each_job_would_do_alone(encoded, text, "rg", loss, monkeypatch, **paced)


@pytest.mark.parametrize(
    "options",
    [
        {"spelling": 2, "sparsity": 0.01},
        {"method": "cbow"},
        {"method": "sg", "loss": "hierarchical"},
        {"loss": "euclidean"},
        {"loss": "softmax"},
        *({"method": method} for method in ("glove", "svd", "hpca", "lsa")),
    ],
    ids=str,
)
def test_threads_do_not_change_the_vectors(text, options):
    options = options | ({} if options.get("method") in ("svd", "hpca", "lsa") else {"epochs": 2})
    first, *others = (robustgram.train(text, dim=9, threads=n, **options) for n in (1, 2, 5))
    for other in others:
        assert np.array_equal(first.vectors, other.vectors)
        assert first.history == other.history
    assert first.info()["deterministic"] is True


def test_a_run_resumed_on_other_threads_gives_the_same(text, tmp_path, monkeypatch):
    options, save = {"dim": 9, "epochs": 2, "spelling": 2}, checkpoints.Checkpoint.save

    def stop_midway(checkpointer, state):
        save(checkpointer, state)
        if state.losses and state.work > 3000:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoints.Checkpoint, "due", lambda _: True)
        patch.setattr(checkpoints.Checkpoint, "save", stop_midway)
        robustgram.train(text, checkpoint=tmp_path / "state", threads=3, **options)
    resumed = robustgram.train(
        text, checkpoint=tmp_path / "state", resume=True, threads=2, **options
    )
    assert np.array_equal(resumed.vectors, robustgram.train(text, threads=1, **options).vectors)


@pytest.mark.filterwarnings("ignore::robustgram.RobustgramWarning")
def test_the_analyses_give_the_same_too(text, tmp_path):
    lines, options = text.read_text().splitlines(), {"dim": 9, "epochs": 2, "shrink": 0.3}
    rows = (f"{1900 + at % 4},{line}" for at, line in enumerate(lines))
    (table := tmp_path / "t.csv").write_text("\n".join(["year,text", *rows]))

    def results(**given):
        return (
            robustgram.stability(text, ["word3"], runs=3, **given),
            robustgram.compare(table, by="year", **given).changes,
            robustgram.trace(table, by="year", words="word3", against="word6", **given),
            robustgram.tune(text, {"tie": [0.1, 1]}, folds=2, **given).trials,
        )

    assert results(**options, threads=1) == results(**options, threads=4)


def test_a_large_corpus_needs_the_flag(text, monkeypatch, command, tmp_path):
    monkeypatch.setattr(catalogue, "DETERMINISTIC_TOKENS", 100)
    options = {"dim": 4, "epochs": 1, "method": "sg"}
    assert robustgram.train(text, **options).info()["deterministic"] is False
    robustgram.train(text, **options, deterministic=True).save(tmp_path / "m")
    assert "any number of threads" in command("info", tmp_path / "m").stdout
    for given in ({"device": "cuda"}, {"ray_workers": 2}):
        with pytest.raises(RobustgramError, match="Leave out --deterministic"):
            robustgram.train(text, **options, **given, deterministic=True)


def test_the_papers_penalties_are_trained_in_the_same_steps_as_their_control(encoded):
    corpus = encoded([[f"w{n}" for n in range(9000)]] * 5)
    corpus = replace(corpus, ids=np.tile(corpus.ids, 40))

    def replicas(shrink, power, lr=0.05):
        given = {"shrink": shrink, "tie": 0, "penalty_power": power, "sample": 0, "lr": lr}
        return lockstep.replicas_for(window.make_task(corpus, resolve(given)))

    assert replicas(0.3, 0) == replicas(0, 0) != replicas(0.3, 0.5)
    assert replicas(0, 0)[1] < replicas(0, 0, lr=0.025)[1]
