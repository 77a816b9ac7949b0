"""Time whole robustgram commands beside their peers. docs/benchmarks.md gives the method."""

import argparse
import os
import re
import tempfile
import time
from pathlib import Path
from statistics import mean

import calibration
import changes
import cores
import designs
import drift
import firmness
import intervals
import quality
import resampling
import scale
import senses
import sequences
import studies
import trust
from arithmetic import sgemm
from harness import ROBUSTGRAM, SETTINGS, Bench, heading, median, row, timed
from peers import COLUMNS, GENSIM, beside, beside_stanford, program, script

from robustgram.options import resolve
from robustgram.runtime.progress import Progress
from robustgram.training.load_corpus import read
from robustgram.training.train import Trainer

SPLIT = f"{SETTINGS} --tokenizer whitespace"


def speed(bench):
    heading("Training on 15M words", *COLUMNS)
    peers = {"gensim": script(bench, GENSIM, '{"sg": 1}')}
    if bench.pword2vec:
        peers["pWord2Vec"] = program(bench, bench.pword2vec, "-batch-size 11")
    whole = beside(bench, "skip-gram", f"--method sg {SPLIT}", peers)
    beside(bench, "CBOW", f"--method cbow {SPLIT}", {"gensim": script(bench, GENSIM, '{"sg": 0}')})

    columns = "Text", "Tokenizer", "Seconds", "Share of the skip-gram run", "Peak MB"
    heading("Reading and encoding 15M words", *columns)
    for text, corpus in (("tokenised", bench.tokens()), ("as written", bench.raw())):
        for tokenizer in ("whitespace", "unicode"):
            flags = f"--method cbow --window 1 --epochs 1 --tokenizer {tokenizer}"
            run = bench.train(corpus, flags)
            seconds = float(re.search(r"tokens in ([\d.]+) s", run.log)[1])
            row(text, tokenizer, seconds, f"{seconds / whole:.0%}", round(run.megabytes))


def penalties(bench):
    shared = "--dim 300 --window 10 --epochs 20 --lr 0.05 --tokenizer whitespace"
    flags = "--method rg --shrink 1.5 --tie 0.3 --penalty-power 0.5"
    methods = {
        "skip-gram": "--method sg --sample 1e-3",
        "the penalties alone": f"{flags} --spelling 0 --sample 1e-3 --whiten 0 --learn-count 0",
    }
    runs, scores = {name: [] for name in methods}, {name: [] for name in methods}
    for seed in range(1, bench.repeats + 1):
        for name, flags in methods.items():
            runs[name].append(bench.train(bench.tokens(10**6), f"{shared} {flags} --seed {seed}"))
            scores[name].append(bench.score())
    heading("The penalties on 1M words", "Method", "Seconds", "Range", "Score", "Range")
    for name in methods:
        times = [run.seconds for run in runs[name]]
        spans = [f"{min(values):.1f} to {max(values):.1f}" for values in (times, scores[name])]
        row(name, median(runs[name]).seconds, spans[0], mean(scores[name]), spans[1])

    # A shared machine drifts by more than the penalties cost, so time short runs back to back.
    def seconds(**options):
        start = time.perf_counter()
        Trainer({}, Progress())(corpus, resolve({**short, **options}))
        return time.perf_counter() - start

    short = {"dim": 300, "window": 10, "epochs": 1, "sample": 1e-3, "threads": bench.threads}
    corpus = read(bench.tokens(10**6), resolve(short), Progress())
    ratios = sorted(
        seconds(shrink=1.5, tie=0.3, spelling=0, whiten=0) / seconds(method="sg") for _ in range(41)
    )
    low, middle, high = (f"{ratios[at] - 1:+.1%}" for at in (10, 20, 30))
    print(f"\nCost of the penalties over 41 pairs of epochs: {middle} (quartiles {low}, {high})")


def glove(bench):
    if not bench.glove:
        print("\nGloVe is left out: --glove names the folder of Stanford's four programs.")
        return
    heading("GloVe on 15M words", *COLUMNS)
    beside_stanford(bench)


def latency(bench):
    heading("Waiting", "What", "Seconds")
    corpus, env = bench.tokens(10_000), {**os.environ, "NUMBA_CACHE_DIR": str(bench.work / "cache")}
    cold, warm = (bench.train(corpus, "", env).seconds for _ in range(2))
    row("compiling, on the first run", cold - warm)
    bench.train(bench.tokens(), "--method cbow --epochs 1")
    for name, *rest in (["--help"], ["similar", bench.model, "king"]):
        runs = [timed(*ROBUSTGRAM, name, *rest) for _ in range(bench.repeats)]
        row(f"`robustgram {name}`", f"{median(runs).seconds:.2f}")


PARTS = {
    part.__name__: part
    for part in (
        *(speed, sgemm, penalties, latency, cores.cores, cores.determinism, glove),
        *(quality.small, quality.large, quality.extensions),
        *(quality.neighbours, quality.languages, sequences.events, sequences.classes),
        *(scale.memory, scale.workers, trust.analyses),
        *(calibration.nulls, designs.designs, drift.drift, drift.trends, intervals.intervals),
        *(changes.swaps, changes.turns, changes.judged, changes.congress, resampling.resampling),
        *(senses.senses, senses.agreement, senses.shares, senses.sorting),
        *(studies.asking, studies.sending, studies.billion, firmness.firmness, changes.transformer),
    )
}


def main():
    usual = [name for name in PARTS if name not in ("billion", "transformer")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data",
        nargs="?",
        type=Path,
        default=os.environ.get("ROBUSTGRAM_DATA"),
        help="folder with enwiki-15m.txt.xz and similarity/ (default: $ROBUSTGRAM_DATA)",
    )
    parser.add_argument("--only", nargs="+", choices=PARTS, default=usual)
    parser.add_argument("--glove", type=Path, help="folder of Stanford GloVe's four programs")
    parser.add_argument("--pword2vec", type=Path, help="Intel's pWord2Vec program")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3, help="runs of each robustgram command")
    arguments = parser.parse_args()
    if not (arguments.data and (arguments.data / "enwiki-15m.txt.xz").is_file()):
        parser.error("name the folder that holds enwiki-15m.txt.xz, or set ROBUSTGRAM_DATA")
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(
            arguments.data,
            Path(work),
            arguments.threads,
            arguments.repeats,
            arguments.glove,
            arguments.pword2vec,
        )
        for flags in ("", "--method glove"):
            bench.train(bench.tokens(10_000), flags)  # warms the compiled cache
        bench.train(bench.tokens(5 * 10**6), f"--method cbow {SPLIT} --epochs 1")
        for part in arguments.only:
            PARTS[part](bench)


if __name__ == "__main__":
    main()
