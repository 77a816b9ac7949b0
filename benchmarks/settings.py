"""The speed of skip-gram's epochs under other settings, beside gensim and the machine's sgemm."""

import json
import sys
import time
from statistics import median

import numpy as np
from harness import heading, row, timed
from threadpoolctl import threadpool_limits

from robustgram.backends.batches import lay_windows
from robustgram.backends.task import Job
from robustgram.corpus.chunks import cut_lines, deal
from robustgram.methods.window import make_task
from robustgram.options import resolve
from robustgram.runtime.progress import Progress
from robustgram.training.load_corpus import read
from robustgram.training.train import Trainer

GENSIM = """
import json, sys, time
from gensim.models import Word2Vec
given = json.loads(sys.argv[2])
model = Word2Vec(
    sg=1, vector_size=given["dim"], window=given["window"], negative=given["negative"],
    min_count=given["min_count"], workers=given["threads"],
)
model.build_vocab(corpus_file=sys.argv[1])
start = time.perf_counter()
model.train(corpus_file=sys.argv[1], total_words=model.corpus_total_words, epochs=1)
print(time.perf_counter() - start, file=sys.stderr)
"""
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
    chunk = next(deal(pieces, np.random.default_rng(0).permutation(len(pieces)), 10**6))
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


def _rewritten(bench, name, change):
    path = bench.work / name
    with (
        bench.tokens(WORDS).open(encoding="utf-8") as lines,
        path.open("w", encoding="utf-8") as out,
    ):
        for number, line in enumerate(lines):
            out.writelines(" ".join(words) + "\n" for words in change(number, line.split()))
    return path


def settings(bench):
    many = _rewritten(bench, "many.txt", lambda n, words: [[f"{w}_{n % 48}" for w in words]])
    short = _rewritten(bench, "short.txt", lambda _, w: [w[i : i + 3] for i in range(0, len(w), 3)])
    cases = {
        "as beside gensim": (bench.tokens(WORDS), {}),
        "300 dimensions, window 10": (bench.tokens(WORDS), {"dim": 300, "window": 10}),
        "15 negatives": (bench.tokens(WORDS), {"negative": 15}),
        "a large vocabulary": (many, {"min_count": 1}),
        "lines of three tokens": (short, {}),
    }
    columns = "Words", "Epoch s", "gensim s", "Times as fast", "Of sgemm", "Of sgemm, done", "sgemm"
    heading("An epoch of 5M words", "Settings", *columns)
    for name, (path, changes) in cases.items():
        given = {**BASE, "threads": bench.threads, **changes}
        options = resolve({**given, "epochs": 6, "tokenizer": "whitespace"})
        corpus, before = read(path, options, Progress()), _sgemm(bench.threads)
        ours = _epoch_seconds(corpus, options)
        peak = (before + _sgemm(bench.threads)) / 2
        theirs = float(timed(sys.executable, "-c", GENSIM, path, json.dumps(given)).log.split()[-1])
        shares = [f"{count / ours / peak:.0%}" for count in _multiply_adds(corpus, options)]
        row(
            name, f"{len(corpus.keys):,}", f"{ours:.2f}", theirs, theirs / ours, *shares, peak / 1e9
        )
