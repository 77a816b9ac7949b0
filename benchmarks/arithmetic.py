"""The share of the machine's sgemm rate that skip-gram's epochs reach."""

import time
from statistics import median

import numpy as np
from harness import heading, row
from threadpoolctl import threadpool_limits

from robustgram.backends.batches import lay_windows
from robustgram.backends.task import Job
from robustgram.corpus.chunks import cut_lines, group_into_chunks
from robustgram.methods.window import make_task
from robustgram.options import resolve
from robustgram.runtime.progress import Progress
from robustgram.training.load_corpus import read
from robustgram.training.train import Trainer

BASE = {"method": "sg", "dim": 100, "window": 5, "negative": 5, "min_count": 5, "lr": 0.025}
WORDS = 5 * 10**6


def _sgemm(threads):
    """Multiply-adds a second."""
    matrix, times = np.ones((2000, 2000), np.float32), []
    with threadpool_limits(threads):
        for _ in range(9):
            start = time.perf_counter()
            matrix @ matrix
            times.append(time.perf_counter() - start)
    return len(matrix) ** 3 / median(times)


def _multiply_adds(corpus, options):
    """In an epoch: those that its predictions stand for, and those that are done."""
    task, pieces = make_task(corpus, options), cut_lines(corpus.lines)
    chunk = next(
        group_into_chunks(pieces, np.random.default_rng(0).permutation(len(pieces)), 10**6)
    )
    windows = lay_windows(task, Job(chunk, 0.0, 0.0, 1, 1))[1]
    each = 3 * options.dim * len(corpus.ids) / chunk.tokens
    pairs = (windows[:, 2] - windows[:, 0] - 1).sum() * (1 + options.negative)
    groups = windows[: len(windows) // task.group * task.group].reshape(-1, task.group, 3)
    spanned = (groups[..., 2].max(axis=1) - groups[..., 0].min(axis=1)).sum() - (
        task.group == 1
    ) * len(groups)
    return each * pairs, each * spanned * (task.group + options.negative)


def _epoch_seconds(corpus, options):
    marks = []
    Trainer({}, Progress())(corpus, options, on_epoch=lambda _: marks.append(time.monotonic()))
    return float(np.median(np.diff(marks)))


def sgemm(bench):
    cases = {"as beside gensim": {}, "300 dimensions, window 10": {"dim": 300, "window": 10}}
    columns = "Seconds", "sgemm, 10⁹ multiply-adds a second", "Of that, stood for", "Done"
    heading("An epoch of 5M words", "Settings", *columns)
    for name, changes in cases.items():
        given = {**BASE, "threads": bench.threads, **changes}
        options = resolve({**given, "epochs": 6, "deterministic": False, "tokenizer": "whitespace"})
        corpus, before = read(bench.tokens(WORDS), options, Progress()), _sgemm(bench.threads)
        ours = _epoch_seconds(corpus, options)
        peak = (before + _sgemm(bench.threads)) / 2
        shares = [f"{count / ours / peak:.0%}" for count in _multiply_adds(corpus, options)]
        row(name, f"{ours:.2f}", peak / 1e9, *shares)
