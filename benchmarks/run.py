"""Time whole robustgram commands beside their peers. See docs/methods/benchmarks.md."""

import argparse
import os
import tempfile
from pathlib import Path

import arithmetic
import calibration
import changes
import cores
import counts
import designs
import drift
import firmness
import frontier
import intervals
import judgements
import lemmas
import quality
import rates
import resampling
import scale
import score_calibration
import scores
import searching
import senses
import sequences
import shares
import speed
import starts
import studies
import trace_intervals
import trust
from harness import Bench

# Each benchmark takes a `Bench` and prints its tables. --only knows it by its function's name.
_BENCHMARKS = (
    speed.speed,
    arithmetic.sgemm,
    speed.penalties,
    speed.latency,
    cores.cores,
    cores.determinism,
    speed.glove,
    quality.small,
    quality.large,
    frontier.frontier,
    starts.starts,
    starts.release,
    quality.extensions,
    quality.neighbours,
    quality.languages,
    lemmas.lemmas,
    sequences.events,
    sequences.classes,
    scale.memory,
    scale.workers,
    trust.analyses,
    calibration.nulls,
    designs.designs,
    designs.defaults,
    drift.drift,
    drift.trends,
    intervals.intervals,
    trace_intervals.similarities,
    changes.swaps,
    changes.parties,
    changes.turns,
    judgements.judged,
    changes.congress,
    resampling.resampling,
    senses.senses,
    senses.agreement,
    shares.shares,
    senses.sorting,
    counts.false_keywords,
    counts.count_designs,
    counts.thinned,
    counts.gained,
    rates.rates,
    scores.concepts,
    score_calibration.remarkable,
    score_calibration.score_designs,
    score_calibration.score_intervals,
    score_calibration.corrected,
    searching.searching,
    studies.asking,
    studies.counting,
    studies.scoring,
    studies.sending,
    studies.billion,
    firmness.firmness,
    judgements.transformer,
)
PARTS = {benchmark.__name__: benchmark for benchmark in _BENCHMARKS}
_ONLY_IF_NAMED = ("billion", "transformer")  # which need a large disk, and PyTorch


def _parse_arguments():
    usual_parts = [name for name in PARTS if name not in _ONLY_IF_NAMED]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data",
        nargs="?",
        type=Path,
        default=os.environ.get("ROBUSTGRAM_DATA"),
        help="folder with enwiki-15m.txt.xz and similarity/ (default: $ROBUSTGRAM_DATA)",
    )
    parser.add_argument("--only", nargs="+", choices=PARTS, default=usual_parts)
    parser.add_argument("--glove", type=Path, help="folder of Stanford GloVe's four programs")
    parser.add_argument("--pword2vec", type=Path, help="Intel's pWord2Vec program")
    parser.add_argument("--release", type=Path, help="the folder src of an earlier release")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3, help="runs of each robustgram command")
    arguments = parser.parse_args()
    if not (arguments.data and (arguments.data / "enwiki-15m.txt.xz").is_file()):
        parser.error("name the folder that holds enwiki-15m.txt.xz, or set ROBUSTGRAM_DATA")
    return arguments


def _warm_compiled_cache(bench):
    """Train a few models, so that no timed run has to compile the kernels."""
    bench.train(bench.tokens(10_000), "")
    bench.train(bench.tokens(10_000), "--method glove")
    bench.train(bench.tokens(10**6), "--epochs 1")
    bench.train(bench.tokens(5 * 10**6), "--epochs 1")
    bench.train(bench.tokens(5 * 10**6), f"--method cbow {speed.TOKENISED_SETTINGS} --epochs 1")


def main():
    arguments = _parse_arguments()
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(
            data=arguments.data,
            work=Path(work),
            threads=arguments.threads,
            repeats=arguments.repeats,
            glove=arguments.glove,
            pword2vec=arguments.pword2vec,
            release=arguments.release,
        )
        _warm_compiled_cache(bench)
        for name in arguments.only:
            PARTS[name](bench)


if __name__ == "__main__":
    main()
