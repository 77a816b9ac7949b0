"""Training on a real Ray, on this machine's loopback address."""

import re
import sys
from contextlib import nullcontext
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.backends import cluster
from robustgram.backends.changes import Changes, LocalCopy, merge_changes, split_by_owner
from robustgram.backends.task import Matrix, Parameters

pytestmark = pytest.mark.slow
RUN = {"dim": 13, "sample": 0, "epochs": 5, "threads": 1}


def plain_adasum(changes):
    if len(changes) == 1:
        return changes[0]
    a, b = plain_adasum(changes[: len(changes) // 2]), plain_adasum(changes[len(changes) // 2 :])
    ab, aa, bb = ((u * v).sum(axis=1, keepdims=True) for u, v in ((a, b), (a, a), (b, b)))
    return (1 - ab / (2 * aa + 1e-30)) * a + (1 - ab / (2 * bb + 1e-30)) * b


@pytest.mark.parametrize("workers", [1, 2, 3, 7])
@pytest.mark.parametrize("dim", [1, 17])
def test_changes_are_found_and_combined_as_in_numpy(workers, dim):
    random, state = (
        np.random.default_rng(workers),
        Parameters(Matrix.zeros(30, dim), Matrix.zeros(30, dim), np.zeros(30, "f")),
    )
    copy, rows = LocalCopy(state), state.outputs.rows
    rows[:] = before = random.normal(size=rows.shape).astype("f")
    copy.agree(copy.changes())
    steps = random.normal(size=(workers, 30, dim)) * (random.random((workers, 30, 1)) < 0.5)
    changes = []
    for step in steps:
        rows += step
        changes.append(copy.take_back())
        assert changes[-1][1].row_ids.tolist() == np.flatnonzero(step.any(axis=1)).tolist()
        assert np.array_equal(rows, before)
    for owned in zip(*(split_by_owner(own, workers) for own in changes), strict=True):
        copy.agree([merge_changes(each) for each in zip(*owned, strict=True)])
    np.testing.assert_allclose(rows, before + plain_adasum(steps), atol=1e-4)


def test_orthogonal_changes_add_and_parallel_ones_average():
    a, b = np.array([[[1, 0], [2, 0]], [[0, 3], [4, 0]]], "f")
    both = merge_changes([Changes(np.arange(2), a), Changes(np.arange(2), b)])
    assert both.values.tolist() == [[1, 3], [3, 0]]


class Here:
    """Stands for Ray's workers. One of them is replaced before the step number `fatal`."""

    def __init__(self, options, make, fatal):
        self.size, self._make, self._left = options.ray_workers, make, fatal
        self._workers = [make(1) for _ in range(self.size)]

    def round(self, jobs):
        self._left -= 1
        if not self._left:
            self._workers[1] = self._make(1)
        return [worker(job) for worker, job in zip(self._workers, jobs, strict=True)]


@pytest.fixture
def trained_here(monkeypatch):
    def train(text, fatal=0, **options):
        fetches = count(1)
        monkeypatch.setattr(cluster, "start_crew", lambda *given: nullcontext(Here(*given, fatal)))
        monkeypatch.setattr(cluster, "hold", lambda value: value)
        monkeypatch.setattr(
            cluster, "fetch", lambda held: None if next(fetches) == -fatal else held
        )
        return robustgram.train(text, **RUN | options)

    return train


def test_a_loss_at_any_step_of_a_round_changes_nothing(trained_here, corpus_file):
    options = {"ray_workers": 3, "spelling": 2, "epochs": 2}
    calm = trained_here(corpus_file, **options).vectors
    for fatal in (*range(2, 9), *range(-16, -8)):  # a worker dies, or a fetch fails
        assert np.array_equal(trained_here(corpus_file, fatal, **options).vectors, calm)


@pytest.mark.parametrize("method", [{"method": "sg"}, {"spelling": 2, "shrink": 0.5}])
def test_no_process_of_sixteen_moves_twice_a_workers_bytes(trained_here, capsys, method):
    words = np.random.default_rng(0).zipf(1.1, (2000, 40)) % 3000
    text = [[f"word{number}" for number in line] for line in words]
    trained_here(text, ray_workers=16, epochs=2, progress=True, dim=100, **method)
    received, sent, *most = map(float, re.findall(r"([\d.]+) MB", capsys.readouterr().err))
    assert len(most) == 2
    assert 0 < max(most) < 2 * (received + sent)


def test_a_local_ray_stays_on_loopback_and_is_cleared_away(corpus_file, topics):
    seen = {}

    def look(_):
        for process in psutil.Process().children(recursive=True):
            listening = [c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"]
            seen[process] = listening, process.cmdline(), process.environ()

    model = robustgram.train(corpus_file, ray_workers=2, on_epoch=look, **RUN)
    assert {word for word, _ in model.most_similar("cat", topn=5)} == set(topics[0][1:])
    assert {ip.removeprefix("::ffff:") for ips, *_ in seen.values() for ip in ips} == {"127.0.0.1"}
    (line, env), *_ = (rest for _, *rest in seen.values() if "raylet" in rest[0][0])
    assert env["RAY_USAGE_STATS_ENABLED"] == "0"
    assert not any(part.endswith("dashboard.py") for _, line, _ in seen.values() for part in line)
    folder = next(part.split("=")[1] for part in line if part.startswith("--session_dir="))
    assert not Path(folder).exists()
    assert not cluster.ray().is_initialized()


def test_a_ray_without_the_private_names_that_we_patch_is_not_started(monkeypatch, corpus_file):
    monkeypatch.delattr("ray._private.node.Node.start_api_server")
    monkeypatch.setattr(cluster.ray(), "init", lambda *_, **__: pytest.fail("Ray was started"))
    with pytest.raises(RobustgramError, match=r"only this machine can reach it.*--ray-address"):
        robustgram.train(corpus_file, ray_workers=2, **RUN)


@pytest.fixture(scope="module")
def two_nodes():
    """The address of a cluster whose nodes each have their own folders, and one core."""
    from ray.cluster_utils import Cluster

    # The folder has a short name, since those of Ray's sockets are limited.
    with TemporaryDirectory() as top, cluster.on_loopback(), pytest.MonkeyPatch.context() as patch:
        nodes = Cluster()
        for name in "ab":
            (home := Path(top, name)).mkdir()
            patch.chdir(home)
            patch.setenv("TMPDIR", str(home))
            nodes.add_node(num_cpus=1, include_dashboard=False)
        patch.undo()
        yield nodes.address
        nodes.shutdown()


@pytest.fixture
def joined(two_nodes):
    cluster.ray().init(two_nodes)
    yield two_nodes
    cluster.ray().shutdown()


def test_the_command_trains_on_two_nodes_from_no_file(
    command, two_nodes, corpus_file, topics, tmp_path
):
    flags = "--ray-address", two_nodes, "--method", "cbow", "--dim", 13, "--sample", 0
    done = command("train", "-", "-o", tmp_path / "m", *flags, input=corpus_file.read_text("utf-8"))
    assert "2 Ray workers of 1 thread did" in done.stderr
    model = robustgram.load(tmp_path / "m")
    for topic in topics:
        assert {word for word, _ in model.most_similar(topic[0], topn=5)} == set(topic[1:])


def workers():
    return [p for p in psutil.Process().children(recursive=True) if "_Host" in "".join(p.cmdline())]


def test_a_killed_worker_is_replaced_and_changes_nothing(joined, corpus_file):
    options, homes = {"ray_address": joined, "spelling": 2, **RUN}, set()

    def kill_one(epoch):
        if epoch.number == 2:
            homes.update(worker.environ()["TMPDIR"] for worker in workers())
            workers()[0].kill()

    with pytest.warns(RobustgramWarning, match="was lost"):
        shaken = robustgram.train(corpus_file, on_epoch=kill_one, **options)
    assert len(homes) == 2
    assert np.array_equal(shaken.vectors, robustgram.train(corpus_file, **options).vectors)


def test_many_runs_are_spread_and_give_the_same(joined, corpus_file, tmp_path):
    here = robustgram.stability(corpus_file, ["cat"], runs=3, **RUN)
    assert robustgram.stability(corpus_file, ["cat"], runs=3, ray_address=joined, **RUN) == here

    def trials(**ray):
        grid, plan = {"window": [1, 5], "lr": [1e-6, 0.05]}, {"method": "sg", "folds": 2}
        found = robustgram.tune(corpus_file, grid, next_item=corpus_file, **plan, **RUN, **ray)
        return sorted(map(str, found.trials))

    assert trials(ray_address=joined) == trials()


def test_questions_about_all_words_are_spread_and_give_the_same(joined, tmp_path, monkeypatch):
    random, table = np.random.default_rng(0), tmp_path / "t.csv"
    texts = (" ".join(f"w{n}" for n in random.zipf(1.2, 200) % 400) for _ in range(120))
    rows = (f"{1900 + at % 7},{'ab'[at % 2]},{text}\n" for at, text in enumerate(texts))
    table.write_text("".join(["year,side,text\n", *rows]))
    monkeypatch.setattr(cluster, "_JOBS_PER_THREAD", 2)
    rounds, real = [], cluster.Crew.round
    monkeypatch.setattr(cluster.Crew, "round", lambda *a: rounds.append(len(a[1])) or real(*a))
    study = robustgram.study(table, tmp_path / "s", **RUN)
    assert study.compare(by="year", ray_address=joined) == study.compare(by="year")
    assert (rounds[0], len(rounds) > 1) == (2, True)
    spread = robustgram.regress(table, formula="side + year", ray_address=joined, **RUN)
    assert spread == study.regress(formula="side + year")


def test_a_workers_error_is_passed_on(joined, corpus_file):
    with pytest.raises(RobustgramError, match=r"diverged.*--lr"):
        list(robustgram.bootstrap(corpus_file, 2, lr=100, ray_address=joined, **RUN))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "svd"}, "SVD cannot be trained on Ray"),
        ({"device": "cuda"}, "Leave out --device cuda"),
        ({}, 'need ray.*pip install "ray>='),
    ],
)
def test_what_cannot_run_is_refused_before_reading(monkeypatch, options, message):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(RobustgramError, match=message):
        robustgram.train("no such file", ray_workers=2, **options)
