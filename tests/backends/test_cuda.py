"""The CUDA kernel against plain NumPy, and what only this back end does."""

import shutil
import subprocess
import sys
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest
from scipy.special import expit

import robustgram
from robustgram import RobustgramError
from robustgram.backends import cuda
from robustgram.backends.batches import lay_windows
from robustgram.backends.task import Job, Matrix, Parameters
from robustgram.corpus.chunks import Chunk, cut_lines, shuffled
from robustgram.methods.window import make_task
from robustgram.options import resolve

WORDS = 9  # so few that rows repeat in most tiles


def started(corpus, dim, **given):
    task, random = make_task(corpus, resolve(given)), np.random.default_rng(dim)
    x, y = (Matrix.zeros(len(corpus.keys), dim) for _ in range(2))
    x.rows[:], y.rows[:] = random.normal(0, dim**-0.25, (2, *x.rows.shape))
    return cuda.Cuda(Parameters(x, y, np.zeros(0, "f")), task, corpus, epochs=1), task, x, y


def whole(pieces, rates=(0.0, 0.0)):
    return Job(Chunk(pieces, 0, int((pieces[:, 2] - pieces[:, 1]).sum())), *rates, 3, 4)


def plain(x, y, task, job, paces, cuda_targets):
    """Tiles are five context words, or the window's mean, by six targets."""
    loss = predictions = 0
    for i, piece in enumerate(job.chunk.pieces):
        rate = job.first_rate + (job.last_rate - job.first_rate) * i / len(job.chunk.pieces)
        words, windows = lay_windows(task, replace(job, chunk=whole(piece[None]).chunk))
        numbers = piece[1] + np.arange(len(windows))
        drawn = cuda_targets(task.against, job.negative_seed, numbers, words[windows[:, 1]])
        for (start, centre, stop), targets, weights in zip(windows, *drawn, strict=True):
            context, v = np.delete(words[start:stop], centre - start), words[centre]
            labels, height = np.eye(len(targets))[0], 10**6 if task.average else 5
            for rows in (context[j : j + height] for j in range(0, len(context), height)):
                mean = x[rows].mean(axis=0, keepdims=True)
                for k in (slice(k, k + 6) for k in range(0, len(targets), 6)):
                    h, ys = mean if task.average else x[rows], y[targets[k]]
                    scores = h @ ys.T
                    loss += (weights[k] * np.logaddexp(0, scores) - labels[k] * scores).sum()
                    g = rate * (labels[k] - weights[k] * expit(scores))
                    np.add.at(x, rows, paces[rows, None] * (g @ ys))
                    np.add.at(y, targets[k], paces[targets[k], None] * (g.T @ h))
                predictions += len(h)
            time = rate * task.penalty_shares[v] * paces[v]
            total = (x[v] + y[v]) * np.exp(-2 * task.shrink * time)
            difference = (x[v] - y[v]) * np.exp(-(2 * task.shrink + 4 * task.tie) * time)
            x[v], y[v] = (total + difference) / 2, (total - difference) / 2
    return loss, predictions


@pytest.mark.parametrize("dim", [1, 100, 301, 700])
@pytest.mark.parametrize(("negative", "window"), [(1, 1), (5, 5), (6, 40), (15, 3)])
@pytest.mark.parametrize("method", ["rg", "sg", "cbow"])
def test_one_warp_matches_numpy(
    cuda_device, cuda_targets, encoded, monkeypatch, dim, negative, window, method
):
    random = np.random.default_rng([dim, negative])
    corpus = encoded([random.integers(WORDS, size=size) for size in (1, 2, 7, 33, 140)])
    paces = random.uniform(0.5, 1, WORDS).astype("f")
    monkeypatch.setattr(cuda, "paces", lambda *_: paces)
    penalties = {"shrink": 0.7, "tie": 0.3} if method == "rg" else {}
    backend, task, x, y = started(
        corpus, dim, method=method, negative=negative, window=window, sample=0.02, **penalties
    )
    job = whole(random.permutation(cut_lines(corpus.lines, 50)), (0.004, 0.001))
    job = replace(job, turn=negative - 1)
    plain_x, plain_y = x.rows.astype(float), y.rows.astype(float)
    loss, predictions = plain(plain_x, plain_y, task, job, paces, cuda_targets)

    (outcome,) = backend.train([job])
    backend.fetch()
    assert (outcome.loss, outcome.predictions) == (pytest.approx(loss, rel=1e-4), predictions)
    np.testing.assert_allclose(x.rows, plain_x, atol=3e-5)
    np.testing.assert_allclose(y.rows, plain_y, atol=3e-5)
    for matrix in (x, y):
        assert not matrix.flat.reshape(WORDS, -1)[:, dim:].any()


def test_many_warps_lose_no_change(cuda_device, cuda_targets, encoded, monkeypatch):
    """At so low a rate the order of the steps does not matter, but each of them does."""
    monkeypatch.setattr(cuda, "CROWD", np.inf)
    corpus = encoded(np.random.default_rng(0).integers(WORDS, size=(300, 10)))
    task = make_task(corpus, resolve({"method": "sg", "window": 2, "sample": 0}))
    x, y, expected = Matrix.zeros(WORDS, 100), Matrix.zeros(WORDS, 100), np.zeros((WORDS, 100))
    x.rows[:] = 1
    backend = cuda.Cuda(Parameters(x, y, np.zeros(0, "f")), task, corpus, epochs=10**6)
    job = whole(cut_lines(corpus.lines), (1e-9, 1e-9))
    plain(x.rows.astype(float), expected, task, job, np.ones(WORDS), cuda_targets)
    list(backend.train([job]))
    backend.fetch()
    np.testing.assert_allclose(y.rows, expected, rtol=0.002)


def test_shards_give_the_windows_of_the_whole(cuda_device, encoded, monkeypatch):
    random = np.random.default_rng(0)
    corpus = encoded([random.zipf(1.3, size) % 40 for size in [5, 2500, 3, 700, 40, 900]])

    def totals():
        backend, *_ = started(corpus, 100, method="sg", window=4, sample=0.01)
        chunks = list(shuffled(corpus, backend.work_sizes, random))
        outcomes = list(backend.train(Job(chunk, 0.0, 0.0, 3, 4) for chunk in chunks))
        return len(chunks), np.sum([(o.work, o.loss, o.predictions) for o in outcomes], axis=0)

    count, expected = totals()
    monkeypatch.setattr(cuda, "SHARD", 600)
    monkeypatch.setattr(cuda, "MARGIN", 60)
    shards, found = totals()
    assert (count, shards) == (1, 7)
    np.testing.assert_allclose(found, expected, rtol=1e-9)


def test_only_crowded_words_are_slowed(encoded):
    corpus = encoded([[0] * 5000 + [*range(1, 5001)]])
    task = make_task(corpus, resolve({"sample": 0}))
    assert (cuda.paces(corpus, task, task.against, 1) == 1).all()
    paces = cuda.paces(corpus, task, task.against, 1001)
    assert paces[0] == pytest.approx(cuda.CROWD / 500)
    assert (paces[1:] == 1).all()


@pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no nvcc")
@pytest.mark.parametrize(("chip", "average"), [("sm_75", 0), ("sm_90", 0), ("sm_90", 1)])
def test_nvcc_compiles_the_source(tmp_path, chip, average):
    macros = "-DSTRIDE=112", "-DWIDTH=104", f"-DAVERAGE={average}"
    source = files("robustgram.kernels") / "windows.cu"
    flags = f"-arch={chip}", "-cubin", "-Werror=all-warnings", "-o", tmp_path / "windows.cubin"
    subprocess.run(["nvcc", *flags, *macros, source], check=True)


def fail(error):
    def failing(*_, **__):
        raise error

    return failing


def test_a_missing_cupy_is_reported_before_the_corpus_is_read(monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    with pytest.raises(RobustgramError, match=r"CuPy, which is not installed.*cuda extra"):
        robustgram.train("no such file", device="cuda")


@pytest.mark.parametrize("count", [lambda: 0, fail(RuntimeError("cudaErrorInsufficientDriver"))])
def test_a_missing_gpu_is_reported(host_cupy, corpus_file, count):
    host_cupy.cuda.runtime.getDeviceCount = count
    with pytest.raises(RobustgramError, match=r"no GPU.*nvidia-smi.*--device cpu"):
        robustgram.train(corpus_file, device="cuda")


@pytest.mark.parametrize(
    ("name", "error", "message"),
    [
        ("asarray", MemoryError("for 9 bytes"), "too little free memory .for 9 bytes.*--dim"),
        ("zeros", RuntimeError("cudaErrorMemoryAllocation: out of memory"), "too little free"),
        ("RawKernel", RuntimeError("no libnvrtc"), "CUDA failed .no libnvrtc.*driver"),
    ],
)
def test_cupys_errors_are_explained(host_cupy, corpus_file, name, error, message):
    setattr(host_cupy, name, fail(error))
    with pytest.raises(RobustgramError, match=message):
        robustgram.train(corpus_file, device="cuda")


@pytest.mark.parametrize(
    "cuda_device", [pytest.param("cuda", marks=pytest.mark.gpu)], indirect=True
)
def test_a_real_gpu_that_is_hidden_or_full(
    cuda_device, command, corpus_file, tmp_path, monkeypatch
):
    import cupy

    with cupy.cuda.using_allocator((pool := cupy.cuda.MemoryPool()).malloc):
        pool.set_limit(size=1000)
        with pytest.raises(RobustgramError, match="too little free memory"):
            robustgram.train(corpus_file, device="cuda")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    done = command("train", corpus_file, "-o", tmp_path / "m", "--device", "cuda", status=1)
    assert "found no GPU" in done.stderr


@pytest.mark.parametrize("options", [{"method": "svd"}, {"loss": "hierarchical"}, {"dim": 5000}])
def test_what_the_gpu_cannot_train_is_refused(options):
    with pytest.raises(RobustgramError, match=r"--device cuda t.*--device cpu"):
        robustgram.train("no such file", device="cuda", **options)


def test_the_cpu_never_looks_for_a_gpu(corpus_file, host_cupy):
    host_cupy.cuda = None
    assert len(robustgram.train(corpus_file, epochs=1)) == 18
