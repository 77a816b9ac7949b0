"""Time whole robustgram commands beside their peers. docs/benchmarks.md gives the method."""

import argparse
import json
import os
import re
import sys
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
import numpy as np
import quality
import scale
import senses
import sequences
import studies
import trust
from harness import ROBUSTGRAM, SETTINGS, Bench, heading, median, row, timed
from peers import COLUMNS, FASTTEXT, GENSIM, beside, beside_stanford, program, script
from settings import settings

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


def others(bench):
    heading("Skip-gram on 5M words", *COLUMNS)
    peers = {"fastText": script(bench, FASTTEXT)}
    if bench.word2vec:
        peers["word2vec"] = program(bench, bench.word2vec, "-cbow 0 -hs 0")
    beside(bench, "skip-gram", f"--method sg {SPLIT}", peers, 5 * 10**6)


def penalties(bench):
    shared = "--dim 300 --window 10 --epochs 20 --lr 0.05 --tokenizer whitespace"
    flags = "--method rg --shrink 1.5 --tie 0.3 --penalty-power 0.5"
    methods = {
        "skip-gram": "--method sg --sample 1e-3",
        "the penalties alone": f"{flags} --spelling 0 --sample 1e-3 --whiten 0 --learn-count 0",
        "with the other defaults": flags,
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


def hierarchical(bench):
    heading("The hierarchical softmax on 15M words", *COLUMNS)
    for method, name in (("sg", "skip-gram"), ("cbow", "CBOW")):
        arguments = json.dumps({"sg": int(method == "sg"), "hs": 1, "negative": 0})
        flags = f"--method {method} --loss hierarchical {SPLIT}"
        beside(bench, name, flags, {"gensim": script(bench, GENSIM, arguments)})


def glove(bench):
    if not bench.glove:
        print("\nGloVe is left out: --glove names the folder of Stanford's four programs.")
        return
    heading("GloVe on 15M words", *COLUMNS)
    beside_stanford(bench)


def factorisations(bench):
    heading("The factorisations on 15M words", "Method", "Seconds", "Peak MB", "Score")
    for method in ("svd", "hpca", "lsa"):
        run = bench.train(bench.tokens(), f"--method {method} --dim 100")
        row(method, run.seconds, round(run.megabytes), bench.score())


def defaults(bench):
    heading("The other methods at their defaults on 3M words", "Flags", "Seconds", "MEN", "Score")
    choices = ["sg", "cbow", "sg --loss hierarchical", "cbow --loss hierarchical"]
    for choice in [*choices, "sg --loss euclidean", "glove", "svd", "hpca", "lsa"]:
        run, scores = bench.train(bench.tokens(3 * 10**6), f"--method {choice}"), bench.scores()
        row(f"`--method {choice}`", run.seconds, scores[1], mean(scores))


def loading(bench):
    path, random = bench.work / "vectors.txt", np.random.default_rng(0)
    rows = [" ".join(map("{:.6f}".format, row)) for row in random.normal(0, 0.4, (1000, 300))]
    with path.open("w") as file:
        file.write("400000 300\n")
        file.writelines(f"word{number} {rows[number % 1000]}\n" for number in range(400_000))
    gensim = "from gensim.models import KeyedVectors as K; K.load_word2vec_format(sys.argv[1])"
    heading("Loading 400,000 by 300 numbers as text", "Program", "Seconds", "Peak MB")
    for name, code in (("robustgram", "robustgram.load(sys.argv[1])"), ("gensim", gensim)):
        run = timed(sys.executable, "-c", f"import sys, {name}; {code}", path)
        row(name, run.seconds, round(run.megabytes))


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
        *(speed, others, settings, penalties, loading, latency),
        *(cores.cores, cores.determinism, hierarchical, glove, factorisations, defaults),
        *(quality.small, quality.large, quality.elsewhere, quality.spelling, quality.extensions),
        *(quality.neighbours, quality.languages, sequences.events, sequences.classes),
        *(scale.memory, scale.workers, trust.stability, trust.analyses),
        *(calibration.nulls, designs.designs, drift.drift, drift.trends, intervals.intervals),
        *(changes.swaps, changes.turns, changes.judged, changes.congress),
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
    parser.add_argument("--word2vec", type=Path, help="the original word2vec program")
    parser.add_argument("--pword2vec", type=Path, help="Intel's pWord2Vec program")
    parser.add_argument("--texts", nargs="+", type=Path, default=[], help="for the part elsewhere")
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
            arguments.word2vec,
            arguments.pword2vec,
            tuple(arguments.texts),
        )
        for flags in ("", "--loss euclidean", "--method glove", "--method svd"):
            bench.train(bench.tokens(10_000), flags)  # warms the compiled cache
        bench.train(bench.tokens(5 * 10**6), f"--method cbow {SPLIT} --epochs 1")
        for part in arguments.only:
            PARTS[part](bench)


if __name__ == "__main__":
    main()
