"""The time of whole commands: beside other programs, with the penalties, and on starting up."""

import os
import re
import time
from statistics import mean

import peers
from harness import (
    ROBUSTGRAM,
    SETTINGS,
    format_range,
    median_run,
    print_heading,
    print_row,
    run_timed,
)

from robustgram.options import resolve
from robustgram.runtime.progress import Progress
from robustgram.training.load_corpus import read
from robustgram.training.train import Trainer

TOKENISED_SETTINGS = f"{SETTINGS} --tokenizer whitespace"

_READING_SECONDS = re.compile(r"tokens in ([\d.]+) s")  # as in the log's "1,000 tokens in 0.8 s"
_PAIRS_OF_EPOCHS = 41  # so that the sorted ratios have their quartiles at 10, 20 and 30


def speed(bench):
    """Time skip-gram and CBOW beside their peers, and then the reading alone."""
    print_heading("Training on 15M words", *peers.COLUMNS)
    skip_gram_peers = {"gensim": peers.gensim(bench, '{"sg": 1}')}
    if bench.pword2vec:
        skip_gram_peers["pWord2Vec"] = peers.pword2vec(bench)
    skip_gram_seconds = peers.run_beside(
        bench, "skip-gram", f"--method sg {TOKENISED_SETTINGS}", skip_gram_peers
    )
    cbow_peers = {"gensim": peers.gensim(bench, '{"sg": 0}')}
    peers.run_beside(bench, "CBOW", f"--method cbow {TOKENISED_SETTINGS}", cbow_peers)
    _time_reading(bench, skip_gram_seconds)


def _time_reading(bench, skip_gram_seconds):
    columns = "Text", "Tokenizer", "Seconds", "Share of the skip-gram run", "Peak MB"
    print_heading("Reading and encoding 15M words", *columns)
    for name, corpus in (("tokenised", bench.tokens()), ("as written", bench.raw())):
        for tokenizer in ("whitespace", "unicode"):
            flags = f"--method cbow --window 1 --epochs 1 --tokenizer {tokenizer}"
            run = bench.train(corpus, flags)
            seconds = float(_READING_SECONDS.search(run.log)[1])
            share = f"{seconds / skip_gram_seconds:.0%}"
            print_row(name, tokenizer, seconds, share, round(run.megabytes))


def penalties(bench):
    """What the penalties shrink and tie gain in score over skip-gram, and cost in time."""
    shared_flags = "--dim 300 --window 10 --epochs 20 --lr 0.05 --tokenizer whitespace"
    flags_by_method = {
        "skip-gram": "--method sg --sample 1e-3",
        "the penalties alone": (
            "--method rg --shrink 1.5 --tie 0.3 --penalty-power 0.5 "
            "--spelling 0 --sample 1e-3 --whiten 0 --learn-count 0 --start random"
        ),
    }
    corpus = bench.tokens(10**6)
    runs = {method: [] for method in flags_by_method}
    scores = {method: [] for method in flags_by_method}
    for seed in range(1, bench.repeats + 1):
        for method, flags in flags_by_method.items():
            runs[method].append(bench.train(corpus, f"{shared_flags} {flags} --seed {seed}"))
            scores[method].append(bench.score())

    print_heading("The penalties on 1M words", "Method", "Seconds", "Range", "Score", "Range")
    for method in flags_by_method:
        print_row(
            method,
            median_run(runs[method]).seconds,
            format_range([run.seconds for run in runs[method]]),
            mean(scores[method]),
            format_range(scores[method]),
        )
    _print_cost_of_penalties(bench)


def _print_cost_of_penalties(bench):
    """Time single epochs back to back, since a machine's speed varies by more than the cost."""
    one_epoch = {"dim": 300, "window": 10, "epochs": 1, "sample": 1e-3, "threads": bench.threads}
    corpus = read(bench.tokens(10**6), resolve(one_epoch), Progress())

    def seconds_with(**options):
        start = time.perf_counter()
        trainer = Trainer({}, Progress())
        trainer(corpus, resolve(one_epoch | options))
        return time.perf_counter() - start

    ratios = []
    for _ in range(_PAIRS_OF_EPOCHS):
        penalised_seconds = seconds_with(shrink=1.5, tie=0.3, spelling=0, whiten=0, start="random")
        ratios.append(penalised_seconds / seconds_with(method="sg"))
    ratios.sort()
    low, middle, high = (f"{ratios[index] - 1:+.1%}" for index in (10, 20, 30))
    print(
        f"\nCost of the penalties over {_PAIRS_OF_EPOCHS} pairs of epochs: {middle} "
        f"(quartiles {low}, {high})"
    )


def glove(bench):
    """Time our GloVe beside Stanford's."""
    if not bench.glove:
        print("\nGloVe is left out: --glove names the folder of Stanford's four programs.")
        return
    print_heading("GloVe on 15M words", *peers.COLUMNS)
    flags = (
        "--method glove --dim 100 --window 10 --epochs 15 --x-max 10 --lr 0.05 --no-center "
        "--tokenizer whitespace"
    )
    peers.run_beside(bench, "GloVe", flags, {"Stanford": peers.stanford_glove(bench)})


def latency(bench):
    """How long a user waits for the first compilation, for the help, and for a query."""
    print_heading("Waiting", "What", "Seconds")
    corpus = bench.tokens(10_000)
    with_new_cache = {**os.environ, "NUMBA_CACHE_DIR": str(bench.work / "cache")}
    cold = bench.train(corpus, "", env=with_new_cache)
    warm = bench.train(corpus, "", env=with_new_cache)
    print_row("compiling, on the first run", cold.seconds - warm.seconds)

    bench.train(bench.tokens(), "--method cbow --epochs 1")  # a model to query
    for command in (["--help"], ["similar", bench.model, "king"]):
        runs = [run_timed(*ROBUSTGRAM, *command) for _ in range(bench.repeats)]
        print_row(f"`robustgram {command[0]}`", f"{median_run(runs).seconds:.2f}")
