"""Corpora larger than memory, and training on several workers."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from unittest import mock

import numpy as np
from harness import ROBUSTGRAM, SETTINGS, heading, row, timed

import robustgram
from robustgram.backends import cluster, rounds
from robustgram.kernels.merging import BOLDNESS

FLAGS = f"--method sg {SETTINGS} --tokenizer whitespace"


def memory(bench):
    """The text ten times over, so that every word passes --min-count and the model grows too."""
    large, encoded = bench.work / "150m.txt", bench.work / "150m.corpus"
    with large.open("wb") as out:
        for _ in range(10):
            with bench.tokens().open("rb") as text:
                shutil.copyfileobj(text, out)
    heading("150M words", "Run", "Seconds", "Peak MB", "Model MB", "Score")

    def train(name, corpus, flags):
        run = bench.train(corpus, flags)
        row(
            name,
            run.seconds,
            round(run.megabytes),
            round(bench.model.stat().st_size / 1e6),
            bench.score(),
        )

    train("15M, skip-gram", bench.tokens(), FLAGS)
    train("150M, skip-gram", large, FLAGS)
    train("15M, skip-gram", bench.tokens(), FLAGS)
    run = timed(*ROBUSTGRAM, "encode", large, "-o", encoded, "--tokenizer", "whitespace")
    row("150M, `encode`", run.seconds, round(run.megabytes), "", "")
    train("150M encoded, the defaults, one epoch", encoded, "--epochs 1")


class _Here:
    """Stands for Ray's workers, in this process."""

    def __init__(self, options, make):
        self.size, self._threads = options.ray_workers, options.threads
        self._workers = [make(1) for _ in range(self.size)]

    def round(self, jobs, news, _):
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(lambda worker, job: worker(job, news), self._workers, jobs))


def _as_in_lockstep(changes):
    numbers = np.unique(np.concatenate([rows.numbers for rows in changes]))
    values = np.zeros((len(numbers), changes[0].values.shape[1]), np.float32)
    squares = np.zeros(len(numbers), np.float32)
    for rows in changes:
        at = np.searchsorted(numbers, rows.numbers)
        values[at] += rows.values
        squares[at] += np.einsum("ij,ij->i", rows.values, rows.values)
    whole = np.einsum("ij,ij->i", values, values) + 1e-30
    values *= np.minimum(1, BOLDNESS * squares / whole)[:, None]
    return rounds.Changes(numbers, values)


def rules(bench):
    heading("Skip-gram on 15M words, with four workers in one process", "Rule", "Scores", "Mean")
    options = {"method": "sg", "window": 5, "epochs": 5, "lr": 0.025, "center": False}
    for name, size, rule in (
        ("no workers", None, rounds.combined),
        ("Adasum", 4, rounds.combined),
        ("that of lockstep", 4, _as_in_lockstep),
    ):
        with (
            mock.patch.object(cluster, "hired", lambda *given: nullcontext(_Here(*given))),
            mock.patch.object(rounds, "combined", rule),
        ):
            scores = [
                bench.score(
                    robustgram.train(bench.tokens(), ray_workers=size, seed=seed, **options)
                )
                for seed in (1, 2, 3)
            ]
        row(name, ", ".join(f"{score:.1f}" for score in scores), float(np.mean(scores)))


def workers(bench):
    columns = "Workers", "Seconds", "Score", "Rounds", "MB received", "MB sent"
    heading("15M words on a local Ray", "Method", *columns)
    cases = {
        "skip-gram": (FLAGS, 4, 16),
        "CBOW": (FLAGS.replace("sg", "cbow"), 4),
        "the defaults": ("", 4),
    }
    for name, (flags, *sizes) in cases.items():
        row(name, "none", bench.train(bench.tokens(), flags).seconds, bench.score(), "", "", "")
        for size in sizes:
            run = bench.train(bench.tokens(), f"{flags} --ray-workers {size}")
            traffic = re.search(r"did (\S+) rounds.*received (\S+) MB and sent (\S+) MB", run.log)
            row(name, size, run.seconds, bench.score(), *traffic.groups())
