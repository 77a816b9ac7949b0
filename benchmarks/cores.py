"""What a second thread gains, what stays serial, and what the same vectors every time cost.

The kernels are the compiled functions, which threads can run at once. The time outside them is
serial, since only one thread at a time can run Python.
"""

import math
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import product
from statistics import mean, median, variance
from unittest import mock

from harness import SETTINGS, print_heading, print_row
from quality import LANGUAGES, SLICE_STARTS, language_score, language_tokens

import robustgram
from robustgram.backends import batches, hot_rows, lockstep, threads
from robustgram.methods import window

_OPTIONS = {
    "dim": 100,
    "window": 5,
    "sample": 1e-3,
    "lr": 0.025,
    "tokenizer": "whitespace",
    "epochs": 5,
}
# Each kernel, as the module through which it is called and its name there.
_KERNELS = (
    (batches, "draw_windows"),
    (hot_rows, "lend_rows"),
    (hot_rows, "return_rows"),
    (lockstep, "borrow_rows"),
    (lockstep, "merge_rows"),
    (threads.sweeps, "blend"),
    (threads.sweeps, "relax"),
)
_KERNEL_FACTORIES = ((batches, "trainer"), (batches, "target_drawer"))  # they return kernels


@dataclass
class _Times:
    """The seconds of the latest training."""

    epochs: float = 0.0
    kernel_calls: list[float] = field(default_factory=list)  # each call within those epochs


@contextmanager
def _timing_training():
    """A context that gives a `_Times`, which any training within the context fills in."""
    times = _Times()
    real_descend = window.descend  # which runs all the epochs

    def timed_kernel(kernel):
        def call(*arguments):
            start = time.perf_counter()
            result = kernel(*arguments)
            times.kernel_calls.append(time.perf_counter() - start)
            return result

        return call

    def timed_factory(factory):
        return lambda *arguments: timed_kernel(factory(*arguments))

    def timed_descend(*arguments):
        times.kernel_calls.clear()
        start = time.perf_counter()
        result = real_descend(*arguments)
        times.epochs = time.perf_counter() - start
        return result

    with ExitStack() as stack:
        for module, name in _KERNELS:
            kernel = timed_kernel(getattr(module, name))
            stack.enter_context(mock.patch.object(module, name, kernel))
        for module, name in _KERNEL_FACTORIES:
            factory = timed_factory(getattr(module, name))
            stack.enter_context(mock.patch.object(module, name, factory))
        stack.enter_context(mock.patch.object(window, "descend", timed_descend))
        yield times


def _time_epochs(corpus, options, n_threads):
    with _timing_training() as times:
        robustgram.train(corpus, threads=n_threads, **options)
    return times


def _seconds_outside_epochs(bench, corpus, method):
    """The command's time less that of its five epochs, worked out from a run with only one."""
    flags = f"--method {method} {SETTINGS} --tokenizer whitespace"
    with_five_epochs = bench.train(corpus, flags).seconds
    with_one_epoch = bench.train(corpus, f"{flags} --epochs 1").seconds
    four_epochs = with_five_epochs - with_one_epoch
    return with_five_epochs - four_epochs * 5 / 4


def cores(bench):
    columns = "One thread", "Two", "Gain", "Serial share of the epochs", "Of the whole command"
    print_heading("Seconds of the epochs", "Run", *columns)
    for name, corpus, options in (
        ("Skip-gram, 15M", bench.tokens(), {"method": "sg", **_OPTIONS}),
        ("CBOW, 15M", bench.tokens(), {"method": "cbow", **_OPTIONS}),
        ("The defaults, 1M", bench.tokens(10**6, start=SLICE_STARTS[0]), {}),
    ):
        on_two = _time_epochs(corpus, options, n_threads=2)
        on_one = _time_epochs(corpus, options, n_threads=1)
        serial_share = 1 - sum(on_one.kernel_calls) / on_one.epochs
        whole_command = ""
        if "method" in options:
            # All but the epochs is taken as serial, though two threads share the reading.
            outside = _seconds_outside_epochs(bench, corpus, options["method"])
            serial_seconds = outside + serial_share * on_one.epochs
            whole_command = f"{outside:.1f} s, {serial_seconds / (outside + on_one.epochs):.0%}"
        gain = on_one.epochs / on_two.epochs
        print_row(name, on_one.epochs, on_two.epochs, gain, f"{serial_share:.1%}", whole_command)


def determinism(bench):
    columns = "Seconds", "With --no-deterministic", "Cost", "Range", "Score", "Its score"
    print_heading("The same vectors every time, on 1M words", "Flags", *columns)
    corpus = bench.tokens(10**6, start=SLICE_STARTS[0])
    switches = "--deterministic", "--no-deterministic"
    for flags in ("", "--method sg --epochs 10", "--method cbow"):
        times = {switch: [] for switch in switches}
        scores = {switch: [] for switch in switches}
        for seed in range(1, bench.repeats + 1):
            for switch in switches:
                run = bench.train(corpus, f"{flags} {switch} --seed {seed}")
                times[switch].append(run.seconds)
                scores[switch].append(bench.score())
        paired_times = zip(times["--deterministic"], times["--no-deterministic"], strict=True)
        costs = [with_it / without_it - 1 for with_it, without_it in paired_times]
        print_row(
            flags if flags else "none",
            *(median(times[switch]) for switch in switches),
            f"{median(costs):+.0%}",
            f"{min(costs):+.0%} to {max(costs):+.0%}",
            *(mean(scores[switch]) for switch in switches),
        )
    _determinism_in_other_languages(bench)


def _determinism_in_other_languages(bench):
    """Skip-gram's scores there vary by points between seeds, so the gap comes with its error."""
    n_seeds = 2 * bench.repeats
    columns = "Text", "Score", "With --no-deterministic", "Gap", "Its standard error"
    print_heading(f"Skip-gram at its defaults, over {n_seeds} seeds", *columns)
    for language in LANGUAGES:
        corpus = language_tokens(bench, language)
        scores = {True: [], False: []}
        for seed, deterministic in product(range(1, n_seeds + 1), scores):
            options = {"seed": seed, "deterministic": deterministic, "threads": bench.threads}
            model = robustgram.train(corpus, method="sg", **options)
            scores[deterministic].append(language_score(bench, language, model))
        with_it = mean(scores[True])
        without_it = mean(scores[False])
        error = math.sqrt((variance(scores[True]) + variance(scores[False])) / n_seeds)
        print_row(language, with_it, without_it, with_it - without_it, error)
