"""What the benchmarks share: the data, the timing of whole processes, the score, and the tables."""

import json
import lzma
import re
import subprocess
import sys
import time
import warnings
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import numpy as np
import psutil

import robustgram
from robustgram.corpus.vocabulary import Vocabulary
from robustgram.evaluation.evaluate import score as score_test
from robustgram.model.vectors import Vectors
from robustgram.text.word_pairs import read_judgements

ROBUSTGRAM = [sys.executable, "-m", "robustgram"]
# The settings at which we are timed beside other programs, which are called peers.
SETTINGS = "--dim 100 --window 5 --sample 1e-3 --epochs 5 --lr 0.025 --no-center"
TESTS = "EN-WS-353-ALL.txt", "EN-MEN-TR-3k.txt", "EN-RW-STANFORD.txt", "EN-SIMLEX-999.txt"

_SECONDS_BETWEEN_HALTS = 45
_TOKEN = re.compile(r"[^\W_]+")  # a run of letters and digits, such as "café" or "1914"

# This program runs a command, and prints its seconds and peak megabytes as JSON. A child's peak
# memory starts at its parent's, so the command has to be launched by a small process.
_LAUNCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
bytes_per_unit = 1 if sys.platform == "darwin" else 1024
print(json.dumps([seconds, peak / 1e6 * bytes_per_unit]))
sys.exit(status)
"""


@dataclass(frozen=True)
class Run:
    """What one command took."""

    seconds: float
    megabytes: float  # of memory, at the peak
    log: str  # the command's standard error


def run_timed(*command, env=None, meanwhile=None):
    """Run a command and return its `Run`. If the command fails, the benchmarks end.

    `meanwhile` is a function that is called every 45 seconds, while the command is halted. The time
    of those halts is left out of the result.
    """
    arguments = [str(argument) for argument in command]
    timeout = _SECONDS_BETWEEN_HALTS if meanwhile else None
    halted_seconds = 0.0
    with subprocess.Popen(
        [sys.executable, "-c", _LAUNCHER, *arguments],
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as launcher:
        while True:
            try:
                measurements, log = launcher.communicate(timeout=timeout)
                break
            except subprocess.TimeoutExpired:
                halted_seconds += _halt_children_during(launcher, meanwhile)
    if launcher.returncode:
        sys.exit(f"{' '.join(arguments)} failed:\n{log}")
    seconds, megabytes = json.loads(measurements)
    return Run(seconds - halted_seconds, megabytes, log)


def _halt_children_during(process, function):
    """Call `function` while all that `process` started is halted. Return the seconds it took."""
    start = time.perf_counter()
    children = psutil.Process(process.pid).children(recursive=True)
    for child in children:
        child.suspend()
    try:
        function()
    finally:
        for child in children:
            child.resume()
    return time.perf_counter() - start


def median_run(runs):
    """The run that took the median time."""
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def tokenize(text):
    """The lower-cased runs of letters and digits in a text."""
    return _TOKEN.findall(text.lower())


@dataclass(frozen=True)
class Bench:
    """The folders and settings of one sitting. Every benchmark is a function that takes one."""

    data: Path  # the folder that docs/methods/benchmarks.md describes
    work: Path  # a temporary folder
    threads: int
    repeats: int
    glove: Path | None = None  # the folder of Stanford's programs
    pword2vec: Path | None = None  # Intel's program
    release: Path | None = None  # the folder src of an earlier release of robustgram

    @property
    def model(self):
        """The file to which `train` saves, which holds the latest model."""
        return self.work / "benchmark.model"

    def raw(self):
        """The path of the Wikipedia text as it was written."""
        path = self.work / "raw.txt"
        if not path.exists():
            path.write_bytes(lzma.decompress((self.data / "enwiki-15m.txt.xz").read_bytes()))
        return path

    def tokens(self, limit=None, start=0):
        """The path of the Wikipedia text as tokens, with its lines kept. Every program gets this.

        The file has `limit` tokens, or all. It begins with the first line after `start` tokens.
        """
        path = self.work / f"tokens-{limit}-{start}.txt"
        if path.exists():
            return path
        n_to_skip = start
        n_to_write = limit if limit else sys.maxsize
        with self.raw().open(encoding="utf-8") as lines, path.open("w", encoding="utf-8") as out:
            for line in lines:
                words = tokenize(line)
                if n_to_skip > 0:
                    n_to_skip -= len(words)
                    continue
                words = words[:n_to_write]
                print(*words, file=out)
                n_to_write -= len(words)
                if n_to_write == 0:
                    break
        return path

    def train(self, corpus, flags, env=None):
        """Time `robustgram train` with a string of `flags`, and return the `Run`."""
        command = "train", corpus, "-o", self.model, "--threads", self.threads, *flags.split()
        return run_timed(*ROBUSTGRAM, *command, env=env)

    def read_tests(self):
        """The similarity files of TESTS, in lower case."""
        return [read_judgements(self.data / "similarity" / name).lowered() for name in TESTS]

    def score(self, vectors=None, among=None):
        """The mean over TESTS of Spearman × 100. Without `vectors`, the latest model is scored.

        A pair is scored only if the vectors have both its words, and so has `among` if it is given.
        """
        if vectors is None:
            vectors = robustgram.load(self.model)
        return mean(100 * score_test(vectors, test, among).score for test in self.read_tests())


def load_peer_vectors(path, **layout):
    """Another program's vectors. `layout` has gensim's keywords that describe the file."""
    from gensim.models import KeyedVectors

    loaded = KeyedVectors.load_word2vec_format(path, **layout)
    no_counts = np.zeros(len(loaded), int)
    return Vectors(Vocabulary(loaded.index_to_key, no_counts), np.array(loaded.vectors))


def silence_warnings():
    """Keep robustgram's warnings, such as that a sample is small, out of the tables."""
    warnings.simplefilter("ignore", robustgram.RobustgramWarning)


def format_range(values, digits=1):
    """The lowest and the highest value, as in "8.9 to 14.2"."""
    return f"{min(values):.{digits}f} to {max(values):.{digits}f}"


def share_at_most(p_values, level):
    """The share of the p-values that are at most `level`. By chance it is `level` itself."""
    return np.mean(np.array(p_values) <= level)


def print_row(*cells):
    """Print a row of a Markdown table. A float gets one decimal."""
    texts = [f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("| " + " | ".join(texts) + " |", flush=True)


def print_heading(title, *columns):
    """Print a title, and the head of a Markdown table."""
    print(f"\n{title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))
