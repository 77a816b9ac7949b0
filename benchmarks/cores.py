"""What a second thread gains, what stays serial, and what the same vectors every time cost."""

import time
from contextlib import ExitStack, contextmanager
from statistics import mean, median
from unittest import mock

from harness import SETTINGS, heading, row
from quality import SLICES

import robustgram
from robustgram.backends import batches, hot_rows, lockstep, threads
from robustgram.methods import window

OPTIONS = {"dim": 100, "window": 5, "sample": 1e-3, "lr": 0.025, "tokenizer": "whitespace"}


@contextmanager
def _clocks():
    """The seconds of the epochs, and those spent in kernels, which leave the interpreter free."""
    spent = {"epochs": [], "kernels": []}

    def timed(function, name="kernels"):
        def call(*arguments):
            start = time.perf_counter()
            result = function(*arguments)
            spent[name].append(time.perf_counter() - start)
            return result

        return call

    def makes_timed(factory):
        return lambda *arguments: timed(factory(*arguments))

    def descend(*arguments, real=window.descend):
        spent["kernels"].clear()
        return timed(real, "epochs")(*arguments)

    with ExitStack() as stack:
        for owner, name, wrap in (
            (batches, "trainer", makes_timed),
            (batches, "target_drawer", makes_timed),
            (batches, "draw_windows", timed),
            (hot_rows, "lend_rows", timed),
            (hot_rows, "return_rows", timed),
            (lockstep, "borrow_rows", timed),
            (lockstep, "merge_rows", timed),
            (threads.sweeps, "blend", timed),
            (threads.sweeps, "relax", timed),
        ):
            stack.enter_context(mock.patch.object(owner, name, wrap(getattr(owner, name))))
        stack.enter_context(mock.patch.object(window, "descend", descend))
        yield spent


def cores(bench):
    columns = "One thread", "Two", "Gain", "Serial share of the epochs", "Of the whole command"
    heading("Seconds of the epochs", "Run", *columns)
    for name, corpus, options, flags in (
        ("Skip-gram, 15M", bench.tokens(), {"method": "sg", "epochs": 5, **OPTIONS}, SETTINGS),
        ("CBOW, 15M", bench.tokens(), {"method": "cbow", "epochs": 5, **OPTIONS}, SETTINGS),
        ("The defaults, 1M", bench.tokens(10**6, SLICES[0]), {}, ""),
    ):
        seconds = []
        for count in (2, 1):
            with _clocks() as spent:
                robustgram.train(corpus, threads=count, **options)
            seconds.insert(0, spent["epochs"][-1])
        serial = 1 - sum(spent["kernels"]) / seconds[0]
        whole = ""
        if flags:  # all but the epochs is taken as serial, though two threads share the reading
            flags = f"--method {options['method']} {flags} --tokenizer whitespace"
            five = bench.train(corpus, flags).seconds
            rest = five - (five - bench.train(corpus, f"{flags} --epochs 1").seconds) * 5 / 4
            whole = f"{rest:.1f} s, {(rest + serial * seconds[0]) / (rest + seconds[0]):.0%}"
        row(name, *seconds, seconds[0] / seconds[1], f"{serial:.1%}", whole)


def determinism(bench):
    columns = "Seconds", "With --no-deterministic", "Cost", "Range", "Score", "Its score"
    heading("The same vectors every time, on 1M words", "Flags", *columns)
    corpus = bench.tokens(10**6, SLICES[0])
    for flags in ("", "--method sg --epochs 10", "--method cbow"):
        times, scores = ([], []), ([], [])
        for seed in range(1, bench.repeats + 1):
            for at, kind in enumerate(("--deterministic", "--no-deterministic")):
                times[at].append(bench.train(corpus, f"{flags} {kind} --seed {seed}").seconds)
                scores[at].append(bench.score())
        costs = sorted(ours / free - 1 for ours, free in zip(*times, strict=True))
        span = f"{median(costs):+.0%}", f"{costs[0]:+.0%} to {costs[-1]:+.0%}"
        row(flags or "none", *map(median, times), *span, *map(mean, scores))
