"""The share of the machine's sgemm rate that skip-gram's epochs reach.

sgemm is the product of two float32 matrices in BLAS, which is about as fast as a processor can
multiply and add.
"""

import time
from statistics import median

import numpy as np
from harness import print_heading, print_row
from threadpoolctl import threadpool_limits

from robustgram.backends.batches import lay_windows
from robustgram.backends.task import Job
from robustgram.corpus.chunks import cut_lines, group_into_chunks
from robustgram.methods.window import make_task
from robustgram.options import resolve
from robustgram.runtime.progress import Progress
from robustgram.training.load_corpus import read
from robustgram.training.train import Trainer

_OPTIONS = {
    "method": "sg",
    "dim": 100,
    "window": 5,
    "negative": 5,
    "min_count": 5,
    "lr": 0.025,
    "epochs": 6,
    "deterministic": False,
    "tokenizer": "whitespace",
}
_N_TOKENS = 5 * 10**6
_SAMPLE_TOKENS = 10**6  # whose windows are counted, to stand for those of the whole corpus
# A pair of words takes three products of vectors: one for its score, and one for each gradient.
_PRODUCTS_PER_PAIR = 3


def _sgemm_rate(threads):
    """The multiply-adds a second of a product of two large matrices."""
    matrix = np.ones((2000, 2000), np.float32)
    times = []
    with threadpool_limits(threads):
        for _ in range(9):
            start = time.perf_counter()
            matrix @ matrix
            times.append(time.perf_counter() - start)
    return len(matrix) ** 3 / median(times)


def _multiply_adds(corpus, options):
    """The multiply-adds of an epoch: those that its predictions stand for, and those it does.

    Plain skip-gram would need the first number. Our kernel takes a group of neighbouring windows at
    once, and multiplies all the words that they span by all their centres and shared negatives.
    """
    task = make_task(corpus, options)
    pieces = cut_lines(corpus.lines)
    order = np.random.default_rng(0).permutation(len(pieces))
    chunk = next(group_into_chunks(pieces, order, _SAMPLE_TOKENS))
    job = Job(chunk, first_rate=0.0, last_rate=0.0, window_seed=1, negative_seed=1)
    _, windows = lay_windows(task, job)  # (n_windows, 3): a start, a centre and a stop
    starts = windows[:, 0]
    stops = windows[:, 2]
    n_pairs_stood_for = (stops - starts - 1).sum() * (1 + options.negative)

    n_groups = len(windows) // task.group
    n_grouped = n_groups * task.group
    group_starts = starts[:n_grouped].reshape(n_groups, task.group).min(axis=1)
    group_stops = stops[:n_grouped].reshape(n_groups, task.group).max(axis=1)
    n_words_spanned = (group_stops - group_starts).sum()
    if task.group == 1:  # the centre of a lone window is the context of no word
        n_words_spanned -= n_groups

    # This also scales the sample up to the whole corpus.
    per_pair = _PRODUCTS_PER_PAIR * options.dim * len(corpus.ids) / chunk.tokens
    stood_for = per_pair * n_pairs_stood_for
    done = per_pair * n_words_spanned * (task.group + options.negative)
    return stood_for, done


def _epoch_seconds(corpus, options):
    """The median time of an epoch, not counting the first."""
    end_times = []
    trainer = Trainer({}, Progress())
    trainer(corpus, options, on_epoch=lambda _: end_times.append(time.monotonic()))
    return float(np.median(np.diff(end_times)))


def sgemm(bench):
    cases = {"as beside gensim": {}, "300 dimensions, window 10": {"dim": 300, "window": 10}}
    columns = "Seconds", "sgemm, 10⁹ multiply-adds a second", "Of that, stood for", "Done"
    print_heading("An epoch of 5M words", "Settings", *columns)
    for name, changes in cases.items():
        options = resolve({**_OPTIONS, "threads": bench.threads, **changes})
        corpus = read(bench.tokens(_N_TOKENS), options, Progress())
        rate_before = _sgemm_rate(bench.threads)
        seconds = _epoch_seconds(corpus, options)
        rate_after = _sgemm_rate(bench.threads)
        rate = (rate_before + rate_after) / 2
        shares = [f"{count / seconds / rate:.0%}" for count in _multiply_adds(corpus, options)]
        print_row(name, f"{seconds:.2f}", rate / 1e9, *shares)
